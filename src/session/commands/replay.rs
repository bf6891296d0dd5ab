//! `replay`: choosing the findings, and following the game while Link plays them.

use super::inline;
use super::mend::{FindingName, WalkedScene};
use crate::check::{self, CheckedScene, FindingFilter, Findings, Progress, WalkOptions, WalkStatus, finding_with_id};
use crate::collision::diff::Diff;
use crate::collision::{Finding, Mesh, Rule};
use crate::explore::WalkResult;
use crate::formats::inline_mesh::InlineMesh;
use crate::game::{AttachedGame, Cameras, PadManager, Profiles, Source, attach};
use crate::level::Scene;
use crate::patch::History;
use crate::session::command::FindingChoice;
use crate::session::documents::IncidentRow;
use crate::session::event::Event;
use crate::session::live::follow::FollowedGame;
use crate::session::replay::{ReplayNews, Replayed, SteeredGame, ToReplay, Verdict, replay_each};
use crate::session::source::OpenSource;
use crate::session::workspace::Workspace;
use crate::{Result, text};
use glam::Vec3;
use schemars::JsonSchema;
use serde::Serialize;
use std::sync::mpsc::{self, RecvTimeoutError};

/// The findings that edits have ended are looked for before so many of the last ones.
const MOST_EDITS: usize = 8;

#[derive(Serialize, JsonSchema)]
pub struct ReplayDocument {
    pub replays: Vec<ReplayRow>,
    #[serde(skip)]
    pub notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct ReplayRow {
    #[serde(flatten)]
    pub finding: FindingName,
    /// An edit has ended it, and this is the route that it had.
    pub mended: bool,
    pub verdict: Verdict,
    /// How he got out, what stopped him, or why it could not be tried.
    pub reason: String,
    pub tries: usize,
    /// If it happened: what the recorder makes of it.
    pub incident: Option<IncidentRow>,
}

impl ReplayDocument {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.replays.iter().filter(|row| row.verdict == verdict).count()
    }

    /// Such as "2 happened, 1 did not happen".
    pub fn summary(&self) -> String {
        let verdicts = [Verdict::Happened, Verdict::DidNotHappen, Verdict::NotTried].into_iter();
        let counts = verdicts
            .filter(|&verdict| self.count(verdict) > 0)
            .map(|verdict| format!("{} {}", self.count(verdict), verdict.words()));
        text::join(counts, ", ")
    }
}

impl ReplayRow {
    pub fn words(&self) -> String {
        format!("{}{}: {}", self.verdict.words(), if self.mended { " after its mend" } else { "" }, self.reason)
    }
}

pub fn replay(
    workspace: &mut Workspace,
    following: &mut FollowedGame,
    choice: &FindingChoice,
    sent: Option<&InlineMesh>,
) -> Result<ReplayDocument> {
    workspace.follow()?;
    let game = workspace.game_to_write()?;
    game.origin.in_process()?;
    PadManager::find(&game)
        .and_then(|_| Cameras::find(&game.ram.view(), &game.chain))
        .map_err(|why| error!("Link cannot be steered in this build: {why}"))?;
    let source = OpenSource::of_game(game.clone());
    let in_game = WalkedScene::of(workspace, &source, choice, following.findings.last_walk().as_deref())?;
    let checked = CheckedScene::new(in_game.scene.clone(), String::new());
    let walked = match sent {
        Some(mesh) => as_sent(workspace, mesh, &in_game.scene, choice)?,
        None => in_game,
    };
    let search = FindingSearch { workspace, walked: &walked, choice };
    let now = search.walk(&walked.scene, None)?;
    let walk = match &now {
        WalkStatus::Failed(why) => bail!("the scene was not walked, as {why}"),
        status => status.result().ok_or_else(|| error!("the scene was not walked"))?,
    };
    let link = source.player()?;
    if let Some(body) = link.and_then(|link| link.body).filter(|&body| body != walk.body) {
        bail!("these are the findings of the {} body, and Link now has the {} one", walk.body.name(), body.name());
    }
    let history = source.history(workspace, &walked.scene).ok().flatten().filter(|_| sent.is_none());
    let wanted = search.wanted(&now, history)?;
    let notes = link.map_or(Vec::new(), |link| in_other_rooms(walk, link.position, &wanted));

    let replayed = play(workspace, following, &game, &checked, &wanted, choice)?;
    if choice.interrupt.is_requested() {
        bail!("stopped before the end; Link is back where he stood, and the controller is yours");
    }
    let row = |(one, replayed): (&ToReplay, Replayed)| ReplayRow {
        finding: FindingName::of(&one.finding),
        mended: one.is_mended,
        verdict: replayed.verdict,
        reason: replayed.reason,
        tries: replayed.tries,
        incident: replayed.incident.as_ref().map(IncidentRow::of),
    };
    let document = ReplayDocument { replays: wanted.iter().zip(replayed).map(row).collect(), notes };
    if !wanted.is_empty() && document.count(Verdict::NotTried) == wanted.len() {
        let reasons = document.replays.iter().map(|row| format!("{} {}", row.finding, row.words()));
        bail!("{}", text::join(reasons, "\n"));
    }
    Ok(document)
}

/// An editor's mesh has its own spawns and actors, and so its own findings and ids.
fn as_sent(workspace: &Workspace, mesh: &InlineMesh, in_game: &Scene, choice: &FindingChoice) -> Result<WalkedScene> {
    let (scene, _) = inline::scene_of(workspace, mesh)?;
    // An exporter computes its planes before it rounds, so only which way they face counts.
    let Diff { added, removed, changed, .. } = Diff::between(&in_game.mesh, &scene.mesh);
    let is_turned = |&(old, new): &(usize, usize)| {
        let [old, new] = [in_game.mesh.triangles[old], scene.mesh.triangles[new]].map(|one| one.plane.floats());
        Vec3::from(old).dot(new.into()) <= 0.0
    };
    if !added.is_empty() || !removed.is_empty() || changed.iter().any(is_turned) {
        bail!("the game does not have this mesh, so it cannot show its findings; load it first");
    }
    WalkedScene::of_scene(workspace, scene, choice.walk.clone())
}

/// Is the process that a replay starts to give the controller back.
pub fn be_the_guard() {
    crate::patch::guard_controller();
}

/// Link is steered from a thread of its own, which must miss no frame. This one keeps the front end and the overlay current.
fn play(
    workspace: &mut Workspace,
    following: &mut FollowedGame,
    game: &AttachedGame,
    checked: &CheckedScene,
    wanted: &[ToReplay],
    choice: &FindingChoice,
) -> Result<Vec<Replayed>> {
    let (journal, profiles, (sender, news)) = (workspace.journal()?, workspace.profiles.clone(), mpsc::channel());
    let (profiles, origin, chain, (pid, _)): (&Profiles, _, _, _) =
        (&profiles, &game.origin, game.chain, game.origin.in_process()?);
    let steer = move || {
        let tell = |news: ReplayNews| _ = sender.send(news);
        let take = || {
            let game = attach::attach(&Source::Pid(pid), profiles, Some(origin))?;
            if game.chain != chain || game.collision()?.mesh.vertices != checked.scene.mesh.vertices {
                bail!(Changed, "the scene has changed meanwhile");
            }
            SteeredGame::take(game, &journal, &choice.interrupt, &tell)
        };
        replay_each(take, checked, wanted, &tell)
    };
    let replayed = std::thread::scope(|scope| {
        let pilot = scope.spawn(steer);
        loop {
            match news.recv_timeout(following.interval()) {
                Ok(ReplayNews::Begins(number)) => {
                    workspace.tell(Event::Progress(Progress::Replaying { done: number, total: wanted.len() }));
                    following.overlay.show_route(game, &wanted[number].finding.route);
                }
                Ok(ReplayNews::Paused) => workspace.note(super::waiting_for_paused(&game.origin)),
                Err(RecvTimeoutError::Timeout) => following.poll(workspace),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        pilot.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    workspace.tell(Event::Progress(Progress::Replaying { done: wanted.len(), total: wanted.len() }));
    following.overlay.end_route(workspace);
    replayed
}

/// A warp loads no room.
fn in_other_rooms(walk: &WalkResult, link: [f32; 3], wanted: &[ToReplay]) -> Vec<String> {
    let loaded = walk.footholds.room_at(link);
    let note = |ToReplay { finding, .. }: &ToReplay| {
        let start = finding.walked.moves.iter().rfind(|step| step.from_rest)?.from;
        let room = walk.footholds.room_at(start).filter(|&room| loaded.is_some_and(|loaded| loaded != room))?;
        let (name, start) = (FindingName::of(finding), text::point(start.map(f32::round)));
        Some(format!(
            "{name} was replayed without the actors and the water of its room {room}; `enter --at {start}` loads that"
        ))
    };
    wanted.iter().filter_map(note).collect()
}

struct FindingSearch<'a> {
    workspace: &'a Workspace,
    walked: &'a WalkedScene,
    choice: &'a FindingChoice,
}

impl FindingSearch<'_> {
    fn walk(&self, scene: &Scene, later: Option<&WalkResult>) -> Result<WalkStatus> {
        let WalkedScene { options, filter, .. } = self.walked;
        let earlier = later.map_or(options.earlier.clone(), |walk| walk.trail.clone());
        let options = WalkOptions { keeps_trail: true, earlier, ..options.clone() };
        let progress = |progress| self.workspace.tell(Event::Progress(progress));
        check::walk(scene, &filter.project, options, &self.choice.interrupt, &progress)
    }

    /// The leaks and clips that are listed. Ids may name any finding.
    fn findings(&self, scene: &Scene, walk: WalkStatus) -> Vec<Finding> {
        let filter = &self.walked.filter;
        if !self.choice.ids.is_empty() {
            let unfiltered = FindingFilter::allowing_nothing(filter.project.clone());
            return Findings::of_scene(scene, walk, &unfiltered).with_causes();
        }
        let mut listed = Findings::of_scene(scene, walk, filter).listed;
        listed.retain(|finding| matches!(finding.rule, Rule::Leak | Rule::Clip));
        listed
    }

    /// Besides the present ones: with no ids those that `mend` has ended, and otherwise those that any edit has.
    fn wanted(&self, now: &WalkStatus, mut history: Option<History>) -> Result<Vec<ToReplay>> {
        let (ids, mut all) = (&self.choice.ids, self.findings(&self.walked.scene, now.clone()));
        let present = all.len();
        for _ in 0..MOST_EDITS {
            let Some(edited) = history.take().filter(|history| history.position > 0) else { break };
            let is_a_mend = edited.entries().last().is_some_and(|entry| entry.label.starts_with("mend "));
            if (ids.is_empty() && is_a_mend) || ids.iter().any(|id| finding_with_id(&all, id).is_err()) {
                let mesh = Mesh {
                    water_boxes: self.walked.scene.mesh.water_boxes.clone(),
                    ..edited.mesh_at(edited.parent())?
                };
                let scene = self.walked.scene.with_mesh(mesh);
                let mut earlier = self.findings(&scene, self.walk(&scene, now.result())?);
                earlier.retain(|old| all.iter().all(|known| known.listing.id != old.listing.id));
                all.extend(earlier);
            }
            history = Some(edited.at(edited.parent()));
        }
        let to_replay =
            |finding: &Finding| ToReplay { finding: finding.clone(), is_mended: !all[..present].contains(finding) };
        if ids.is_empty() {
            return Ok(all.iter().map(to_replay).collect());
        }
        ids.iter().map(|id| finding_with_id(&all, id).map(to_replay)).collect()
    }
}
