//! Which of the level's layers the pictures show.

use crate::render::layers::Pin;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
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
        [Self::Actors, Self::Reach, Self::Bare, Self::Level][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["level", "actors", "reach", "bare"][self as usize]
    }
}
