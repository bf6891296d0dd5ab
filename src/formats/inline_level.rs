//! The spawns, doors, actors and objects that an editor sends with a mesh.

use super::c;
use crate::collision::{Game, Vertex};
use crate::level::{Actor, ActorTable, ActorType, Door, DoorKind, Spawn};
use crate::{Result, text};
use serde::Deserialize;

/// A number, or C for one: an expression, or the constant of an actor or an object.
#[derive(Debug, Clone, Deserialize)]
#[serde(untagged)]
pub enum NameOrNumber {
    Number(u16),
    Name(String),
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InlineSpawn {
    position: Vertex,
    #[serde(default)]
    yaw: i16,
    room: Option<u8>,
}

/// With an `actor`, that tells its kind.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InlineDoor {
    position: Vertex,
    yaw: i16,
    rooms: [i8; 2],
    kind: Option<String>,
    actor: Option<NameOrNumber>,
    parameters: Option<NameOrNumber>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InlineActor {
    actor: NameOrNumber,
    position: Vertex,
    #[serde(default)]
    yaw: i16,
    room: Option<u8>,
    parameters: Option<NameOrNumber>,
}

impl NameOrNumber {
    fn number(&self) -> std::result::Result<u16, String> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Name(text) => c::evaluate(text).map(|number| number as u16).ok_or_else(|| text.trim().to_owned()),
        }
    }

    fn actor_type(&self, parameters: Option<&Self>, game: Game) -> ActorType {
        let (id, parameters) = (self.number(), parameters.and_then(|parameters| parameters.number().ok()));
        ActorType::new(id.clone().ok(), id.err(), parameters, game)
    }

    pub fn object(&self, game: Game) -> String {
        self.number().map_or_else(|constant| constant, |id| ActorTable::of(game).object_name(id))
    }
}

impl InlineSpawn {
    pub fn spawn(&self) -> Spawn {
        Spawn { position: self.position, yaw: self.yaw, room: self.room, ..Spawn::default() }
    }
}

impl InlineDoor {
    pub fn door(&self, game: Game) -> Result<Door> {
        let what = self.actor.as_ref().map(|actor| actor.actor_type(self.parameters.as_ref(), game));
        let kinds = [DoorKind::Hinged, DoorKind::Sliding, DoorKind::Plane, DoorKind::Other];
        let named = kinds.into_iter().find(|kind| self.kind.as_deref() == Some(kind.name()));
        let Some(kind) = what.as_ref().map(DoorKind::of).or(named) else {
            let (kinds, given) =
                (text::join(kinds.map(DoorKind::name), ", "), self.kind.as_deref().unwrap_or_default());
            bail!("a door's kind is one of {kinds}, not `{given}`");
        };
        let Self { position, yaw, rooms, .. } = *self;
        Ok(Door { kind, what: what.unwrap_or_default(), position, yaw, rooms, cameras: [-1; 2] })
    }
}

impl InlineActor {
    pub fn actor(&self, game: Game) -> Actor {
        let Self { position, yaw, room, .. } = *self;
        Actor { what: self.actor.actor_type(self.parameters.as_ref(), game), position, yaw, room }
    }
}
