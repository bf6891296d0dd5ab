//! The level of the scene in play.

use super::offsets::{HOME, POSITION};
use super::{AttachedGame, LiveCollision, Player};
use crate::Result;
use crate::formats::records::Fields;
use crate::formats::rooms;
use crate::formats::scene_level::SceneBytes;
use crate::level::{Actor, ActorType, FileKind, GameLookup, Level, Scene};
use crate::memory::{Addr, View};

/// Where an actor has its parameters.
const PARAMETERS: usize = 0x1C;
/// Where an actor has the number of its room, which is negative if it outlives every room.
const ROOM: usize = 3;

/// An actor that exists now.
#[derive(Debug, Clone, PartialEq)]
pub struct LiveActor {
    pub at: Addr,
    pub actor: Actor,
    /// Where it was spawned, unless it has changed that. Many move about this place, or go back to it.
    pub home: [f32; 3],
}

impl AttachedGame {
    /// What the scene's commands say, and those of its room if it has only one. A block from `load` keeps the scene file's cameras.
    pub fn level(&self, scene: &LiveCollision) -> Level {
        let view = self.ram.view();
        let fetch = |at: u32, length: usize| view.up_to(Addr(at), length).unwrap_or_default();
        let context = scene.block.map_or(scene.context, |block| block.scene_file);
        let bytes = SceneBytes { base: self.chain.scene_base.0, fetch: &fetch, engine: scene.engine() };
        let mut level = bytes.level(context.header.0);
        // Of several rooms only the loaded one could be read, and findings would depend on where the player stands.
        if level.headers.iter().all(|header| header.rooms == Some(1)) {
            let in_room = |pointer: u32, length: usize| {
                self.chain.resolve(&view, pointer).and_then(|at| view.up_to(at, length)).unwrap_or_default()
            };
            level.add_rooms(|room| rooms::headers(&in_room, room, scene.engine()));
        }
        level
    }

    /// With no moving collision, which changes in every frame.
    pub fn scene_of(&self, collision: &LiveCollision) -> Scene {
        let (grid, nodes) = (collision.context.grid, collision.context.capacity.into());
        Scene {
            level: self.level(collision),
            engine: Some(collision.engine()),
            id: Some(self.chain.scene_id),
            lookup: Some(GameLookup { grid, lists: collision.lists.clone(), nodes }),
            ..Scene::new(FileKind::Dump, collision.mesh.clone())
        }
    }

    /// The actors that exist now, the player too; `None` if he is not found, as he leads to their lists.
    pub fn live_actors(&self, scene: &LiveCollision) -> Result<Option<Vec<Actor>>> {
        let view = self.ram.view();
        let Some(player) = Player::read(&view, scene)? else { return Ok(None) };
        Ok(Some(self.actors_around(&view, &player)?.into_iter().map(|live| live.actor).collect()))
    }

    /// In the order in which `level` lists them.
    pub fn actors_around(&self, view: &View, player: &Player) -> Result<Vec<LiveActor>> {
        let position_at = player.fields.position.unwrap_or(POSITION);
        let mut actors = Vec::new();
        for address in player.actors(view)? {
            let bytes = view.bytes(address, position_at.max(PARAMETERS) + 12)?;
            let actor = Actor {
                what: ActorType::new(Some(bytes.u16_at(0)), None, Some(bytes.u16_at(PARAMETERS)), self.chain.key().0),
                yaw: 0,
                position: bytes.f32s_at(position_at).map(|value| value.round() as i16),
                room: u8::try_from(bytes[ROOM] as i8).ok(),
            };
            actors.push(LiveActor { at: address, actor, home: bytes.f32s_at(player.fields.home.unwrap_or(HOME)) });
        }
        Ok(actors)
    }
}
