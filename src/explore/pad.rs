//! The controller, as the player's code sees it in one frame.

use crate::collision::Move;
use glam::Vec2;

/// The stick counts up to this far from its dead zone.
pub const FULL_TILT: f32 = 60.0;

#[derive(Debug, Clone, Copy)]
pub struct Pad {
    pub(super) kind: Move,
    /// Where the stick points in the world: a unit vector in x and z.
    pub(super) heading: Vec2,
    /// The move's button goes down in this frame.
    pub(super) is_pressed: bool,
    /// The speeds that the stick asks for.
    pub(super) on_foot: f32,
    pub(super) in_flight: f32,
}

/// How far beyond its dead zone the stick is in a move.
pub fn tilt_of(kind: Move) -> f32 {
    match kind {
        Move::Wait | Move::JumpSlash | Move::LetGo | Move::Door | Move::Crawl | Move::Climb => 0.0,
        Move::Hookshot | Move::Ride | Move::Teleport | Move::Sink | Move::Rise => 0.0,
        Move::Walk => 33.0,
        Move::Jog => 51.0,
        _ => FULL_TILT,
    }
}

impl Pad {
    /// A frame of a move. Its button is pressed in the first.
    pub fn of(kind: Move, heading: Vec2, is_first_frame: bool) -> Self {
        Self { kind, heading, is_pressed: is_first_frame, on_foot: 0.0, in_flight: 0.0 }.tilted(tilt_of(kind))
    }

    /// With the stick this far beyond its dead zone.
    pub fn tilted(self, tilt: f32) -> Self {
        let tilt = tilt.min(FULL_TILT);
        let curve = 1.0 - ((tilt - 20.0) * 450.0 * std::f32::consts::PI / 32768.0).cos();
        let on_foot = if tilt < 20.0 { 0.0 } else { (curve * curve * 30.0 + 7.0) * 0.14 };
        Self { on_foot, in_flight: tilt * 0.8 * 0.14, ..self }
    }

    pub(super) fn is_tilted(&self) -> bool {
        self.in_flight > 0.0
    }
}
