//! `mend`: working out the mends, and saying what they are.

use super::{edit, inline, target};
use crate::Result;
use crate::check::{FindingFilter, Project, WalkOptions};
use crate::collision::delta::{Delta, fingerprint};
use crate::collision::surface::FIELDS;
use crate::collision::{Finding, Flag, Plane, Rule, Triangle, Vertex};
use crate::formats::inline_mesh::{InlineMesh, SentTriangle};
use crate::formats::obj;
use crate::level::Scene;
use crate::mend::{Mend, Mended, Mender, NewTriangle, RepairKind};
use crate::patch::{Edit, Report};
use crate::session::background_walk::FinishedWalk;
use crate::session::command::{EditCommand, EditOptions, FindingChoice};
use crate::session::documents::{EditDocument, Outcome};
use crate::session::event::Event;
use crate::session::open_scenes::OpenScene;
use crate::session::source::{OpenSource, start_at};
use crate::session::workspace::Workspace;
use crate::text;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct MendDocument {
    pub mended: Vec<MendRow>,
    pub not_mended: Vec<NotMendedRow>,
    /// All of them as one edit.
    #[serde(skip)]
    pub edit: Edit,
}

/// With a mesh that an editor has sent, triangles and vertices are numbered as they were sent.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct MendRow {
    #[serde(flatten)]
    pub finding: FindingName,
    /// The other findings that it ends.
    pub also_ends: Vec<FindingName>,
    pub repairs: Vec<RepairKind>,
    pub added: Vec<AddedTriangle>,
    pub flipped: Vec<usize>,
    pub moved: Vec<MovedCorner>,
    /// Triangles whose plane or flags it has corrected.
    pub corrected: Vec<usize>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct FindingName {
    pub id: String,
    pub rule: Rule,
    pub position: [f32; 3],
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct AddedTriangle {
    pub corners: [Vertex; 3],
    pub surface_words: [u32; 2],
    /// The same as the fields of `set --surface`.
    pub fields: BTreeMap<&'static str, u32>,
    pub flags: Vec<&'static str>,
    /// Its surface and flags as SharpOcarina's tags.
    pub tags: String,
    /// With a mesh that an editor has sent: a triangle of the same class, surface and flags that has a corner of this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub like: Option<usize>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct MovedCorner {
    pub vertices: BTreeSet<usize>,
    pub from: Vertex,
    pub to: Vertex,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct NotMendedRow {
    #[serde(flatten)]
    pub finding: FindingName,
    pub reason: String,
}

impl FindingName {
    pub fn of(finding: &Finding) -> Self {
        Self { id: finding.listing.id.to_string(), rule: finding.rule, position: finding.position }
    }
}

impl std::fmt::Display for FindingName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {} at {}", self.rule.name(), self.id, text::point(self.position.map(f32::round)))
    }
}

impl MendRow {
    fn of(Mend { ends, repairs, change }: Mend) -> Self {
        let added = |new: &NewTriangle| AddedTriangle {
            corners: new.corners,
            surface_words: new.surface.0,
            fields: FIELDS.iter().map(|field| (field.name, field.get(new.surface))).collect(),
            flags: Flag::names(&new.record),
            tags: obj::tags(new.surface, &new.record),
            like: None,
        };
        let moved = |&(vertex, [from, to]): &(usize, [Vertex; 2])| MovedCorner { vertices: [vertex].into(), from, to };
        Self {
            finding: FindingName::of(&ends[0]),
            also_ends: ends[1..].iter().map(FindingName::of).collect(),
            repairs,
            added: change.added.iter().map(added).collect(),
            moved: change.moved.iter().map(moved).collect(),
            flipped: change.flipped,
            corrected: change.corrected,
        }
    }

    /// Such as "raise the wall: 2 new triangles".
    pub fn words(&self) -> String {
        let counts = [
            (self.added.len(), "new triangle", ""),
            (self.flipped.len(), "triangle", " flipped"),
            (self.corrected.len(), "triangle", " corrected"),
            (self.moved.len(), "vertex", " moved"),
        ];
        let counts = counts
            .into_iter()
            .filter(|(count, ..)| *count > 0)
            .map(|(count, noun, verb)| text::count(count, noun) + verb);
        format!("{}: {}", text::join(self.repairs.iter().map(|kind| kind.words()), ", and "), text::join(counts, ", "))
    }

    fn number_as_sent(&mut self, scene: &Scene, origins: &[SentTriangle]) {
        for triangles in [&mut self.flipped, &mut self.corrected] {
            *triangles = triangles.iter().filter_map(|&index| Some(origins.get(index)?.sent_triangle)).collect();
        }
        for added in &mut self.added {
            let class = Plane::through(added.corners).map(|plane| plane.class()).ok();
            let is_alike = |&(index, record, corners): &(usize, &Triangle, [Vertex; 3])| {
                corners.iter().any(|corner| added.corners.contains(corner))
                    && Some(record.plane.class()) == class
                    && obj::tags_of(&scene.mesh, index) == added.tags
            };
            added.like = scene.mesh.whole().find(is_alike).map(|(index, ..)| origins[index].sent_triangle);
        }
        for moved in &mut self.moved {
            let corners = scene
                .mesh
                .whole()
                .flat_map(|(index, _, corners)| origins[index].sent_vertices.into_iter().flatten().zip(corners));
            moved.vertices = corners.filter(|&(_, corner)| corner == moved.from).map(|(number, _)| number).collect();
        }
    }
}

/// A scene as it is to be walked, with its project's settings.
pub struct WalkedScene {
    pub scene: Scene,
    pub options: WalkOptions,
    pub filter: FindingFilter,
}

impl WalkedScene {
    /// As `explore` has it. `shown` is the walk that the session's front end shows, whose findings are then the ones meant.
    pub fn of(
        workspace: &Workspace,
        source: &OpenSource,
        choice: &FindingChoice,
        shown: Option<&FinishedWalk>,
    ) -> Result<Self> {
        let (mut scene, player) = source.with_actors(source.scene()?)?;
        let is_shown = |walk: &&FinishedWalk| choice.walk == WalkOptions::default() && walk.is_of(&scene);
        let options = match shown.filter(is_shown) {
            Some(walk) => {
                (scene.moving, scene.mesh.water_boxes) = (walk.moving.clone(), walk.water.clone());
                walk.options_again()
            }
            None => WalkOptions { player: player.map(start_at), ..choice.walk.clone() },
        };
        // A block of the heap has as many nodes as it needs, and a real build has only the scene's.
        if let (Some(lookup), Some((game, collision))) = (&mut scene.lookup, source.in_memory()?) {
            lookup.nodes = game.node_gauge(collision)?.capacity;
        }
        Self::of_scene(workspace, scene, options)
    }

    pub fn of_scene(workspace: &Workspace, mut scene: Scene, options: WalkOptions) -> Result<Self> {
        options.tell_game(&mut scene);
        let project = scene.source.path.as_deref().map_or_else(Project::of_current_folder, Project::of_file);
        Ok(Self { scene, options, filter: workspace.filter_or_none(project.and_then(FindingFilter::of_project)) })
    }

    /// The mends, and what the user should know of them.
    fn mend(&self, workspace: &Workspace, choice: &FindingChoice) -> Result<(MendDocument, Vec<String>)> {
        let mender = Mender::new(self.scene.clone(), &self.filter, &self.options, &choice.interrupt)?;
        let Mended { mesh, mends, not_mended, why_not_walked } =
            mender.mend(&choice.ids, &|progress| workspace.tell(Event::Progress(progress)))?;
        let names = mends
            .iter()
            .flat_map(|mend| &mend.ends)
            .map(|finding| format!("{} {}", finding.rule.name(), finding.listing.id));
        let label = match names.clone().count() {
            1..=3 => format!("mend {}", text::join(names, ", ")),
            count => format!("mend {}", text::count(count, "finding")),
        };
        let edit = Edit::Mend { label, delta: Box::new(Delta::between(&self.scene.mesh, &mesh)) };
        let not_mended = not_mended
            .into_iter()
            .map(|one| NotMendedRow { finding: FindingName::of(&one.finding), reason: one.reason });
        let note = why_not_walked.map(|why| {
            format!(
                "the scene was not walked, as {why}; so leaks were not looked for, and only the rules prove these mends"
            )
        });
        Ok((
            MendDocument {
                mended: mends.into_iter().map(MendRow::of).collect(),
                not_mended: not_mended.collect(),
                edit,
            },
            Vec::from_iter(note),
        ))
    }

    fn command_for(&self, document: &MendDocument) -> EditCommand {
        EditCommand::Previewed { edit: document.edit.clone(), fingerprint: fingerprint(&self.scene.mesh) }
    }
}

fn with_mends(edit: EditDocument, (document, notes): (MendDocument, Vec<String>)) -> Outcome {
    Outcome::Edit(Box::new(EditDocument { mend: Some(document), notes: [notes, edit.notes.clone()].concat(), ..edit }))
}

pub fn mend(
    workspace: &mut Workspace,
    choice: &FindingChoice,
    options: &EditOptions,
    shown: Option<&FinishedWalk>,
) -> Result<Outcome> {
    let source = target::open(workspace, options.output.as_deref(), options.dry_run)?.with_rooms();
    let walked = WalkedScene::of(workspace, &source, choice, shown)?;
    let mends = walked.mend(workspace, choice)?;
    match edit::edit_source(workspace, &source, &walked.command_for(&mends.0), options, &|_| Vec::new())? {
        Outcome::Edit(edit) => Ok(with_mends(*edit, mends)),
        other => Ok(other),
    }
}

/// In a dashboard on files, which shows the mends before it asks for them to be made.
pub fn of_open_scene(
    workspace: &Workspace,
    open: &OpenScene,
    choice: &FindingChoice,
    shown: Option<&FinishedWalk>,
) -> Result<Outcome> {
    let scene = open.checked.scene.clone();
    let unwalked = WalkOptions { from: Vec::from_iter(open.start), ..WalkOptions::default() };
    let options = shown.filter(|walk| walk.is_of(&scene)).map_or(unwalked, FinishedWalk::options_again);
    Ok(only_said(WalkedScene::of_scene(workspace, scene, options)?.mend(workspace, choice)?))
}

/// For an editor, which makes the mends in its own mesh.
pub fn of_inline_mesh(workspace: &Workspace, mesh: &InlineMesh, choice: &FindingChoice) -> Result<Outcome> {
    let (scene, origins) = inline::scene_of(workspace, mesh)?;
    of_sent_scene(workspace, &WalkedScene::of_scene(workspace, scene, choice.walk.clone())?, &origins, choice)
}

pub fn of_sent_scene(
    workspace: &Workspace,
    walked: &WalkedScene,
    origins: &[SentTriangle],
    choice: &FindingChoice,
) -> Result<Outcome> {
    let mut mends = walked.mend(workspace, choice)?;
    mends.0.mended.iter_mut().for_each(|row| row.number_as_sent(&walked.scene, origins));
    Ok(only_said(mends))
}

fn only_said(mends: (MendDocument, Vec<String>)) -> Outcome {
    with_mends(EditDocument::new(mends.0.edit.to_string(), Report::default(), true), mends)
}
