//! The level's layers on the pictures.

use super::shown::Shown;
use super::state::State;
use crate::collision::Class;
use crate::collision::surface::EXIT;
use crate::level::Actor;
use crate::render::layers::Pin;
use crate::render::{ink, layers};
use crate::session::Command;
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
    pub live_actors: Vec<crate::level::Actor>,
    /// The session has been asked to read them.
    pub is_reading_actors: bool,
}

impl Layer {
    pub fn next(self) -> Self {
        match self {
            Self::Level => Self::Actors,
            Self::Actors => Self::Reach,
            Self::Reach => Self::Bare,
            Self::Bare => Self::Level,
        }
    }
}

impl State {
    pub(super) fn next_layer(&mut self) {
        self.camera.layers.shown = self.camera.layers.shown.next();
        self.camera.layers.live_actors.clear();
        self.refresh_scene();
        let is_file = self.shown.as_ref().and_then(Shown::file).is_some();
        self.say(match (self.camera.layers.shown, self.exploration()) {
            (Layer::Level, _) => "Layer: spawns, exits, and doors with the room on each side.".into(),
            (Layer::Actors, _) if !is_file => "Layer: the actors that exist now.".into(),
            (Layer::Actors, _) if self.placed_actors().is_none() => {
                "Layer: actors. None are known, as they are in the rooms' files, which were not found.".into()
            }
            (Layer::Actors, _) => {
                format!("Layer: {} of the rooms.", text::count(self.placed_actors().map_or(0, <[_]>::len), "actor"))
            }
            (Layer::Reach, Some(walk)) => {
                format!("Layer: reach. The walk reached {} of the floor.", text::percent(walk.coverage.share))
            }
            (Layer::Reach, None) => "Layer: reach. It shows once a walk of this scene has ended.".into(),
            (Layer::Bare, _) => "Layer: none, only the collision.".into(),
        });
    }

    fn placed_actors(&self) -> Option<&[Actor]> {
        self.shown.as_ref()?.level().headers.first()?.actors.as_deref()
    }

    /// The command that starts or stops the reading of a running game's actors, once.
    pub(super) fn command_for_actors(&mut self) -> Option<Command> {
        let wanted = self.camera.layers.shown == Layer::Actors && !self.settings.is_on_files;
        (std::mem::replace(&mut self.camera.layers.is_reading_actors, wanted) != wanted)
            .then_some(Command::ShowActors(wanted))
    }

    pub(super) fn see_actors(&mut self, actors: Vec<Actor>) {
        // The player has a mark of his own.
        self.camera.layers.live_actors = actors.into_iter().filter(|actor| actor.id != Some(0)).collect();
        if !self.is_frozen {
            self.place_pins();
        }
    }

    pub(super) fn place_pins(&mut self) {
        let Some(shown) = &self.shown else { return };
        let mut pins = match self.camera.layers.shown {
            Layer::Level | Layer::Reach => layers::ways_in_and_out(shown.mesh(), shown.level()),
            Layer::Actors => {
                layers::actors(self.placed_actors().unwrap_or(&self.camera.layers.live_actors), shown.game())
            }
            Layer::Bare => Vec::new(),
        };
        let walk = self.exploration().filter(|_| self.camera.layers.shown != Layer::Bare);
        pins.extend(walk.into_iter().flat_map(|walk| layers::walked(&walk.findings)));
        self.camera.layers.pins = pins;
    }

    /// Gives the layer's own inks to the triangles that have no finding to show.
    pub(super) fn ink_layer(&mut self) {
        let mut inks = std::mem::take(&mut self.inks.each);
        let Some(mesh) = self.mesh() else { return };
        for (i, ink) in inks.iter_mut().enumerate().filter(|(_, ink)| !ink.is_alarm()) {
            let is_floor = mesh.triangles[i].plane.class() == Class::Floor;
            let is_unreached = || self.exploration().is_some_and(|walk| walk.coverage.reached.get(i) == Some(&false));
            *ink = match self.camera.layers.shown {
                Layer::Bare => *ink,
                _ if self.camera.mesh_cache.outlines[i].is_upside_down => ink::UPSIDE_DOWN,
                Layer::Level if EXIT.get(mesh.surface(i).unwrap_or_default()) != 0 => ink::EXIT,
                Layer::Reach if is_floor && is_unreached() => ink::UNREACHED,
                _ => *ink,
            };
        }
        self.inks.legend = ink::legend(&inks);
        self.inks.each = inks;
    }
}
