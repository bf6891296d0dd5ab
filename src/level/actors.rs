//! The actors that a scene places: those of its rooms, and its doors.

use super::actor_facts::{ActorFacts, ActorKind, LoadingPlane};
use super::actor_table::ActorTable;
use crate::collision::{Game, Vertex};
use crate::text;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Which actor an entry asks for, and what is known of that.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ActorType {
    /// `None` where C names it by a constant of the build.
    pub id: Option<u16>,
    #[serde(skip)]
    pub constant: Option<String>,
    pub parameters: Option<u16>,
    /// For these parameters. `None` if nothing tells what the actor is.
    #[serde(skip)]
    pub facts: Option<Arc<ActorFacts>>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Actor {
    pub what: ActorType,
    pub position: Vertex,
    pub yaw: i16,
    pub room: Option<u8>,
}

/// A transition actor. Playtest logs store it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Door {
    pub kind: DoorKind,
    #[serde(flatten)]
    pub what: ActorType,
    pub position: Vertex,
    pub yaw: i16,
    /// Of the side behind it or above it, and of the other; -1 for none.
    pub rooms: [i8; 2],
    pub cameras: [i8; 2],
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum DoorKind {
    /// It carries the player through whatever wall is there, as a sliding one does.
    Hinged,
    Sliding,
    /// An invisible plane that only changes the room.
    Plane,
    #[default]
    Other,
}

impl ActorType {
    /// With what the unmodified game has under its id or its constant.
    pub fn new(id: Option<u16>, constant: Option<String>, parameters: Option<u16>, game: Game) -> Self {
        let mut actor = Self { id, constant, parameters, facts: None };
        actor.facts = actor.stock_facts(game).map(|facts| Arc::new(facts.clone().for_parameters(parameters)));
        actor
    }

    /// Its id in the unmodified game.
    pub fn stock_id(&self, game: Game) -> Option<u16> {
        self.id.or_else(|| ActorTable::of(game).id_of(self.constant.as_deref()?))
    }

    /// For any parameters.
    pub fn stock_facts(&self, game: Game) -> Option<&'static ActorFacts> {
        ActorTable::of(game).actor(self.stock_id(game)?)
    }

    pub fn kind(&self) -> ActorKind {
        self.facts.as_ref().map_or(ActorKind::Unknown, |facts| facts.kind.unwrap_or(ActorKind::Other))
    }

    pub fn name(&self) -> Option<&str> {
        self.facts.as_ref()?.name.as_deref()
    }

    /// By its title or its constant, in any case.
    pub fn is_called(&self, name: &str, game: Game) -> bool {
        let numbered = name.to_lowercase().strip_prefix("actor ").and_then(|number| text::number(number).ok());
        let id = numbered.or_else(|| ActorTable::of(game).id_of(&name.to_uppercase()));
        self.title().eq_ignore_ascii_case(name) || (id.is_some() && id == self.id)
    }

    /// What a message calls it.
    pub fn title(&self) -> String {
        match (self.name().or(self.constant.as_deref()), self.id) {
            (Some(name), _) => text::one_line(name),
            (None, Some(id)) => format!("actor {id:#06X}"),
            (None, None) => "an actor".into(),
        }
    }

    pub fn needs_ground(&self) -> bool {
        self.facts.as_ref().is_some_and(|facts| facts.ground == Some(true))
    }

    /// The index of the path that it follows.
    pub fn path(&self) -> Option<usize> {
        self.facts.as_ref()?.path?.index(self.parameters?)
    }
}

impl Actor {
    /// Such as "En_Box in room 1".
    pub fn title(&self) -> String {
        self.what.title() + &self.room.map_or(String::new(), |room| format!(" in room {room}"))
    }
}

impl Door {
    /// Whether it carries him to its other side.
    pub fn opens(&self) -> bool {
        let is_shut = self.what.facts.as_ref().is_some_and(|facts| facts.opens == Some(false));
        matches!(self.kind, DoorKind::Hinged | DoorKind::Sliding) && !is_shut
    }

    /// Whether opening it loads the room beyond.
    pub fn loads(&self) -> bool {
        self.what.facts.as_ref().is_none_or(|facts| facts.loads != Some(false))
    }

    pub fn plane(&self) -> Option<LoadingPlane> {
        let known = self.what.facts.as_ref().and_then(|facts| facts.plane);
        (self.kind == DoorKind::Plane).then(|| known.unwrap_or(LoadingPlane::USUAL))
    }

    /// Side 0 is behind it, and side 1 is the one that it faces.
    pub fn room(&self, side: usize) -> Option<u8> {
        u8::try_from(self.rooms[side]).ok()
    }

    /// The point that is `distance` from it on one side.
    pub fn beside(&self, side: usize, distance: f32) -> [f32; 3] {
        offset(self.position, self.yaw, [0.0, 0.0, if side == 0 { -distance } else { distance }])
    }

    /// Such as "Door 3".
    pub fn title(&self, index: usize) -> String {
        format!("{} {index}", if self.kind == DoorKind::Plane { "Plane" } else { "Door" })
    }
}

/// A point that is given from an actor's position, with +z the way that it faces.
pub fn offset(position: Vertex, yaw: i16, [aside, up, ahead]: [f32; 3]) -> [f32; 3] {
    let (sin, cos) = (f32::from(yaw) * std::f32::consts::PI / 32768.0).sin_cos();
    let [x, y, z] = position.map(f32::from);
    [x + aside * cos + ahead * sin, y + up, z - aside * sin + ahead * cos]
}

impl DoorKind {
    pub fn of(actor: &ActorType) -> Self {
        match actor.kind() {
            ActorKind::HingedDoor => Self::Hinged,
            ActorKind::SlidingDoor => Self::Sliding,
            ActorKind::Plane => Self::Plane,
            _ => Self::Other,
        }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}
