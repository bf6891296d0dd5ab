//! Where and how the player gets out, as a walk has seen it. `mend` goes by this.

use glam::{Vec2, Vec3};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EscapeWay {
    ThroughFloor,
    BehindWall,
    OverWall,
    UnderWall,
    BetweenWalls,
    /// Into nothing.
    OffAnEdge,
    OutOfWater,
    /// Off an edge, to somewhere outside the level.
    Leap,
    Slope,
    Door,
    /// One wall pushes him through another.
    Clip,
    /// He falls from a place that he was never meant to be in.
    Beyond,
}

/// One spot of a leak or a clip.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Escape {
    pub way: EscapeWay,
    /// At the height of the last floor that was below him.
    pub at: Vec3,
    /// In x and z.
    pub outward: Vec2,
    /// The highest that his feet are as he passes.
    pub feet: f32,
    /// The wall or the floor that fails to stop him.
    pub triangle: Option<usize>,
}
