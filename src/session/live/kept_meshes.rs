//! Remembering the edits to actors' meshes. They go back in when an object is loaded again, and to actors that spawn later.

use super::watch::RETRY;
use crate::collision::Game;
use crate::collision::delta::fingerprint;
use crate::error::{Kind, Result};
use crate::game::{AttachedGame, GameSnapshot, LiveActorMesh, Player, Slot, Stamp};
use crate::memory::Addr;
use crate::patch::{Change, GameHistories, History, MovingEditor};
use crate::session::workspace::Workspace;
use std::collections::HashMap;
use std::time::Instant;

/// What tells a mesh from all others, wherever its object is loaded and whichever slots its actors get.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MeshIdentity {
    /// Those that were seen to have it.
    actor_ids: Vec<Option<u16>>,
    /// The fingerprint that it had before any edit.
    original: String,
}

#[derive(Clone)]
struct KeptMesh {
    identity: MeshIdentity,
    own_header: Addr,
    /// Where it was last seen. One that the mesh has left stays, at position 0, for a redo.
    history: History,
}

#[derive(Default)]
pub struct KeptMeshes {
    by_scene: HashMap<(Game, u16), Vec<KeptMesh>>,
    reviewed: Option<Vec<Slot>>,
    /// Set while something has to wait for the game.
    retry_at: Option<Instant>,
    /// The failures of the last review, which are not told again.
    told: Vec<String>,
}

/// One of the headers that the actors of one kind point at, with its history if it has one.
struct Found {
    live: LiveActorMesh,
    history: Option<History>,
}

impl MeshIdentity {
    pub fn of(live: &LiveActorMesh, history: Option<&History>) -> Self {
        let present = || fingerprint(&live.present.mesh);
        Self {
            actor_ids: live.sharing.iter().map(|slot| slot.actor_id).collect(),
            original: history.map_or_else(present, |history| history.fingerprint_at(0).to_owned()),
        }
    }

    pub fn has_actor(&self, id: Option<u16>) -> bool {
        self.actor_ids.contains(&id)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.original == other.original && other.actor_ids.iter().any(|&id| self.has_actor(id))
    }
}

impl Found {
    fn position(&self) -> usize {
        self.history.as_ref().map_or(0, |history| history.position)
    }

    fn is_in(&self, history: &History) -> bool {
        self.history.as_ref().is_some_and(|own| own.is_same(history))
    }

    /// Whether it has only some of the edits that lead to `expected`, or none.
    fn lags_behind(&self, expected: &History) -> bool {
        let is_of_it = self.is_in(expected) || (self.history.is_none() && expected.is_of(&self.live.present));
        is_of_it && self.position() != expected.position && expected.at(self.position()).leads_to(expected.position)
    }
}

impl KeptMeshes {
    pub fn last_seen(&self, game: &AttachedGame) -> Vec<History> {
        self.by_scene.get(&game.chain.key()).into_iter().flatten().map(|kept| kept.history.clone()).collect()
    }

    /// Notes where this session has just put a mesh, in case its object goes before the next review.
    pub fn remember(&mut self, scene: (Game, u16), live: &LiveActorMesh, history: History) {
        let (identity, own_header) = (MeshIdentity::of(live, Some(&history)), live.slot.own_header);
        let kept = self.by_scene.entry(scene).or_default();
        let is_replaced = |old: &mut KeptMesh| {
            old.history.is_same(&history) || (old.identity.is_same(&identity) && old.own_header == own_header)
        };
        let mut actor_ids: Vec<_> = kept.extract_if(.., is_replaced).flat_map(|old| old.identity.actor_ids).collect();
        actor_ids.extend(identity.actor_ids);
        actor_ids.sort_unstable();
        actor_ids.dedup();
        kept.insert(0, KeptMesh { identity: MeshIdentity { actor_ids, ..identity }, own_header, history });
    }

    /// Has the next poll review the meshes, as a command may have changed them.
    pub fn expire(&mut self) {
        self.reviewed = None;
    }

    /// `watched` are the meshes whose edits go back in whatever the settings say.
    pub fn step(
        &mut self,
        workspace: &mut Workspace,
        game: &AttachedGame,
        snapshot: &GameSnapshot,
        watched: &[MeshIdentity],
    ) {
        let slots = &snapshot.pools.slots;
        let is_as_reviewed = self.reviewed.as_ref().is_some_and(|old| Slot::have_same_contents(old, slots))
            && !snapshot.frame_status.entered;
        let is_due = self.retry_at.take_if(|at| *at <= Instant::now()).is_some();
        let is_touched =
            slots.iter().any(|slot| slot.stamp != Stamp::default()) || self.by_scene.contains_key(&game.chain.key());
        let Some(player) = snapshot.player.filter(|_| is_touched && (is_due || !is_as_reviewed)) else { return };
        self.reviewed = Some(slots.clone());
        let mut failures = Vec::new();
        if let Err(failure) = self.review(workspace, game, &player, slots, watched, &mut failures) {
            self.retry_at = Some(Instant::now() + RETRY);
            failures.extend((failure.kind() == Kind::Other).then(|| failure.to_string()));
        }
        failures.iter().filter(|words| !self.told.contains(words)).for_each(|words| workspace.note(words));
        self.told = failures;
    }

    fn review(
        &mut self,
        workspace: &mut Workspace,
        game: &AttachedGame,
        player: &Player,
        slots: &[Slot],
        watched: &[MeshIdentity],
        failures: &mut Vec<String>,
    ) -> Result<()> {
        let may_write = !workspace.settings.read_only && !workspace.chosen_game_has_ended();
        let journal = workspace.journal()?;
        // A command saves its step before it writes the game, so one that is under way has to finish first.
        let editor = MovingEditor::open(game, &journal)?;
        let histories = GameHistories::of(&journal, &game.chain).of_actors();
        let mut found: Vec<Found> = Vec::new();
        for slot in slots.iter().filter(|slot| !slot.is_deleted) {
            if found.iter().any(|known| known.live.present.at == slot.header_at) {
                continue;
            }
            match game.actor_mesh(player, slot.number) {
                Ok(live) => found.push(Found {
                    history: histories.find_stamped(live.present.stamp, &live.present.mesh).ok().flatten(),
                    live,
                }),
                Err(failure) if failure.kind() == Kind::Other => {}
                Err(_) => self.retry_at = Some(Instant::now() + RETRY),
            }
        }
        found.sort_by_key(|one| (one.live.slot.own_header, std::cmp::Reverse(one.position())));

        let scene = game.chain.key();
        for family in found.chunk_by(|a, b| a.live.slot.own_header == b.live.slot.own_header) {
            let Some(expected) = self.expected(scene, family, &found) else { continue };
            let lead = &family[0];
            // A state may have been loaded that is further on, or on another branch.
            let is_elsewhere =
                lead.is_in(&expected) && lead.position() != expected.position && !lead.lags_behind(&expected);
            let mut history = if is_elsewhere { expected.at(lead.position()) } else { expected };
            if let Some(behind) = family.iter().find(|one| one.lags_behind(&history)) {
                let is_lost = lead.position() != history.position;
                let identity = MeshIdentity::of(&lead.live, Some(&history));
                let is_wanted =
                    !is_lost || workspace.settings.keep_edits || watched.iter().any(|one| one.is_same(&identity));
                let name = behind.live.title();
                if !may_write || !is_wanted {
                    history = history.at(lead.position());
                    failures.extend(is_lost.then(|| format!("{name} has loaded again without its edits")));
                } else {
                    match editor.make(&behind.live, Change::GoTo(history.position), Some(&history)) {
                        Ok(made) => {
                            (history, self.reviewed) = (made.history, None);
                            workspace.note(match is_lost {
                                true => format!("{name} has loaded again, and its edits went back in"),
                                false => format!("another {name} has appeared, and has got the edited mesh"),
                            });
                        }
                        Err(failure) if failure.kind().may_pass() => self.retry_at = Some(Instant::now() + RETRY),
                        Err(failure) => failures.push(format!("the edits to {name} could not go in: {failure}")),
                    }
                }
            }
            self.remember(scene, &lead.live, history);
        }
        if may_write && self.by_scene.contains_key(&scene) { editor.tidy() } else { Ok(()) }
    }

    /// Where the last command left this family's mesh, if it has been edited.
    fn expected(&self, scene: (Game, u16), family: &[Found], all: &[Found]) -> Option<History> {
        let (kept, lead) = (self.by_scene.get(&scene).map_or(&[][..], Vec::as_slice), &family[0]);
        if let Some(history) = &lead.history {
            let known = kept.iter().find(|kept| kept.history.is_same(history));
            return Some(known.map_or_else(|| history.clone(), |known| known.history.read_again()));
        }
        // One actor may have two headers with the same mesh, of which only one was edited.
        let identity = MeshIdentity::of(&lead.live, None);
        let is_free = |kept: &&KeptMesh| {
            let is_at_home = |one: &Found| {
                one.live.slot.own_header == kept.own_header && MeshIdentity::of(&one.live, None).is_same(&kept.identity)
            };
            !all.iter().any(|one| one.is_in(&kept.history) || (is_at_home(one) && !std::ptr::eq(one, lead)))
        };
        let mut fitting =
            kept.iter().filter(|kept| kept.identity.is_same(&identity) && kept.history.is_of(&lead.live.present));
        fitting.find(is_free).map(|kept| kept.history.read_again())
    }
}
