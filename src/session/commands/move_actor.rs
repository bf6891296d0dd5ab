//! `move-actor`.

use super::edit::Resolved;
use crate::game::{AttachedGame, LiveActor, Player};
use crate::memory::Addr;
use crate::patch::move_actor::{self, Afterwards};
use crate::session::workspace::Workspace;
use crate::{Result, text};
use glam::{Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::Serialize;

/// An actor may drop its home to the floor, or shift it a little, as it starts.
const NEAR: f32 = 50.0;

#[derive(Debug, Clone)]
pub struct MoveActorOptions {
    pub actor: ActorChoice,
    pub to: [f32; 3],
    pub yaw: Option<i16>,
}

#[derive(Debug, Clone)]
pub enum ActorChoice {
    /// Its place in the list of `level`.
    Index(usize),
    /// Of the actors with this name or constant, the only one, or the one whose home is at one of these places.
    Named { name: String, near: Vec<[f32; 3]> },
    /// One that the dashboard has shown, by its address and its id.
    Shown(Addr, Option<u16>),
}

#[derive(Serialize, JsonSchema)]
pub struct MoveActorDocument {
    /// Its place in the list of `level`.
    pub actor: usize,
    pub name: String,
    pub from: [f32; 3],
    pub position: [f32; 3],
    /// Whether it was going back by itself a few frames later. `None` if the game is paused, or the actor has gone.
    pub went_back: Option<bool>,
    pub bytes_written: usize,
    pub notes: Vec<String>,
}

impl MoveActorDocument {
    pub fn summary(&self) -> String {
        let [from, to] = [self.from.map(f32::round), self.position].map(text::point);
        format!("{} from {from} to {to}", self.name)
    }
}

/// The actors that exist now, and the player, by whom they are found.
pub fn list(game: &AttachedGame) -> Result<(Vec<LiveActor>, Player)> {
    let Some(player) = game.actors(&game.collision()?)?.1 else {
        bail!("Link was not found, and without him neither are the actors");
    };
    Ok((game.actors_around(&game.ram.view(), &player)?, player))
}

pub fn move_actor(workspace: &mut Workspace, options: &MoveActorOptions) -> Result<MoveActorDocument> {
    let game = workspace.game_to_write()?;
    Resolved::require_scene(workspace, Some(game.chain.scene_id))?;
    let (actors, player) = list(&game)?;
    let index = choose(&game, &actors, &options.actor)?;
    let moved = move_actor::move_actor(&game, &player, &actors[index], options.to, options.yaw)?;
    let name = actors[index].actor.what.title();
    let (went_back, note) = match moved.afterwards {
        Afterwards::Stays => (Some(false), None),
        Afterwards::GoesBack(at) => {
            let at = text::point(at.map(f32::round));
            (
                Some(true),
                Some(format!("{name} goes back by itself, and is at {at}: it follows a path, or its code places it")),
            )
        }
        Afterwards::Gone => (None, Some(format!("{name} has gone since"))),
        Afterwards::Unknown => {
            let words = "the game is paused, so it is not known whether the actor stays there";
            (None, Some(game.origin.with_pause_advice(words)))
        }
    };
    let (from, bytes_written, notes) = (moved.from, moved.bytes_written, Vec::from_iter(note));
    Ok(MoveActorDocument { actor: index, name, from, position: options.to, went_back, bytes_written, notes })
}

fn choose(game: &AttachedGame, actors: &[LiveActor], choice: &ActorChoice) -> Result<usize> {
    match choice {
        ActorChoice::Index(index) if *index < actors.len() => Ok(*index),
        ActorChoice::Index(index) => {
            bail!("there is no actor {index}; `level` lists {}, numbered from 0", actors.len())
        }
        ActorChoice::Shown(at, id) => {
            let found = actors.iter().position(|live| live.at == *at && live.actor.what.id == *id);
            found.ok_or_else(|| error!("That actor has gone."))
        }
        ActorChoice::Named { name, near } => {
            let is_called_so = |index: &usize| actors[*index].actor.what.is_called(name, game.chain.key().0);
            let (named, name) = (Vec::from_iter((0..actors.len()).filter(is_called_so)), text::one_line(name));
            match named[..] {
                [] => bail!(Later, "there is no {name} now; `level` lists the actors"),
                [only] if near.is_empty() => Ok(only),
                _ if near.is_empty() => {
                    bail!("actors {} are all {name}; give a number, or --near", text::join(named, ", "))
                }
                _ => at_home(actors, &named, near).ok_or_else(|| error!(Later, "no {name} has its home near there")),
            }
        }
    }
}

/// Of several, the nearest to any of the places; if they are as near, that at the earlier place.
fn at_home(actors: &[LiveActor], among: &[usize], places: &[[f32; 3]]) -> Option<usize> {
    let away = |place: [f32; 3], index: usize| Vec3::from(actors[index].home) - Vec3::from(place);
    let pairs = places.iter().flat_map(|&place| among.iter().map(move |&index| (index, away(place, index))));
    let near = pairs.filter(|(_, away)| away.xz().length() <= NEAR);
    near.min_by(|a, b| a.1.length().total_cmp(&b.1.length())).map(|(index, _)| index)
}
