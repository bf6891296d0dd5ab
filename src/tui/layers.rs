//! The level's layers on the pictures.

use crate::collision::surface::EXIT;
use crate::collision::{Class, Mesh};
use crate::explore::WalkResult;
use crate::level::Actor;
use crate::render::ink::{self, Ink};
use crate::render::layers::{self, Pin};
use crate::render::outlines::Outline;
use crate::session::Command;
use crate::session::CurrentScene;
use crate::text;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Layer {
    /// Spawns, exits, and doors with their rooms.
    #[default]
    Level,
    Actors,
    /// The floor that the walk did not reach.
    Reach,
    Bare,
}

#[derive(Default)]
pub struct Layers {
    pub shown: Layer,
    pub pins: Vec<Pin>,
    /// Those of a running game, as last read.
    pub live_actors: Vec<Actor>,
    /// The session has been asked to read them.
    is_reading_actors: bool,
}

impl Layer {
    fn next(self) -> Self {
        match self {
            Self::Level => Self::Actors,
            Self::Actors => Self::Reach,
            Self::Reach => Self::Bare,
            Self::Bare => Self::Level,
        }
    }
}

impl Layers {
    pub fn show_next(&mut self) {
        self.shown = self.shown.next();
        self.live_actors.clear();
    }

    /// What the layer shows, for the status line.
    pub fn describe(&self, shown: &CurrentScene) -> String {
        match (self.shown, placed_actors(shown), shown.walk()) {
            (Layer::Level, ..) => "Layer: spawns, exits, and doors with the room on each side.".into(),
            (Layer::Actors, ..) if shown.game.is_some() => "Layer: the actors that exist now.".into(),
            (Layer::Actors, None, _) => {
                "Layer: actors. None are known, as they are in the rooms' files, which were not found.".into()
            }
            (Layer::Actors, Some(actors), _) => format!("Layer: {} of the rooms.", text::count(actors.len(), "actor")),
            (Layer::Reach, _, Some(walk)) => format!("Layer: reach. The walk {}.", walk.coverage.in_words()),
            (Layer::Reach, _, None) => "Layer: reach. It shows once a walk of this scene has ended.".into(),
            (Layer::Bare, ..) => "Layer: none, only the collision.".into(),
        }
    }

    /// The command that starts or stops the reading of a running game's actors, once.
    pub fn command_for_actors(&mut self) -> Option<Command> {
        let wanted = self.shown == Layer::Actors;
        (std::mem::replace(&mut self.is_reading_actors, wanted) != wanted).then_some(Command::ShowActors(wanted))
    }

    pub fn see_actors(&mut self, actors: Vec<Actor>) {
        // The player has a mark of his own.
        self.live_actors = actors.into_iter().filter(|actor| actor.what.id != Some(0)).collect();
    }

    pub fn pins_for(&self, shown: &CurrentScene) -> Vec<Pin> {
        let mut pins = match self.shown {
            Layer::Level | Layer::Reach => layers::ways_in_and_out(shown.mesh(), &shown.checked.scene.level),
            Layer::Actors => layers::actors(placed_actors(shown).unwrap_or(&self.live_actors)),
            Layer::Bare => return Vec::new(),
        };
        pins.extend(layers::walked(&shown.findings.of_walk()));
        pins
    }

    /// Gives the layer's own inks to the triangles that have no finding to show.
    pub fn ink(&self, inks: &mut [Ink], mesh: &Mesh, outlines: &[Outline], walk: Option<&WalkResult>) {
        for (i, ink) in inks.iter_mut().enumerate().filter(|(_, ink)| !ink.is_alarm()) {
            let is_floor = mesh.triangles[i].plane.class() == Class::Floor;
            let is_unreached = walk.is_some_and(|walk| walk.coverage.reached.get(i) == Some(&false));
            *ink = match self.shown {
                Layer::Bare => *ink,
                _ if outlines[i].is_upside_down => ink::UPSIDE_DOWN,
                Layer::Level if EXIT.get(mesh.surface(i).unwrap_or_default()) != 0 => ink::EXIT,
                Layer::Reach if is_floor && is_unreached => ink::UNREACHED,
                _ => *ink,
            };
        }
    }
}

fn placed_actors(shown: &CurrentScene) -> Option<&[Actor]> {
    shown.checked.scene.level.headers.first()?.actors.as_deref()
}
