//! Something that went wrong in a playtest, with its evidence.

use crate::collision::Game;
use crate::text;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum IncidentKind {
    FellThrough,
    WallClip,
    NoFloor,
    OutOfBounds,
    OnFinding,
    Freeze,
    Mark,
}

impl IncidentKind {
    pub fn name(self) -> &'static str {
        ["fell-through", "wall-clip", "no-floor", "out-of-bounds", "on-finding", "freeze", "mark"][self as usize]
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Incident {
    pub kind: IncidentKind,
    pub game: Game,
    pub scene_id: u16,
    pub frame: u32,
    pub position: [f32; 3],
    pub triangles: Vec<usize>,
    /// The finding of `check` that most likely explains it.
    pub cause: Option<String>,
    pub note: Option<String>,
    /// Where he stood shortly before.
    pub before: [f32; 3],
    /// His positions in the seconds before, the oldest first.
    pub path: Vec<[f32; 3]>,
}

impl Incident {
    pub fn summary(&self) -> String {
        let triangles =
            if self.triangles.is_empty() { String::new() } else { format!(", {}", text::triangles(&self.triangles)) };
        let why = self
            .note
            .as_ref()
            .or(self.cause.as_ref())
            .map_or(String::new(), |why| format!(": {}", text::one_line(why)));
        format!("{} at {}{triangles}{why}", self.kind.name(), text::point(self.position.map(f32::round)))
    }

    pub fn warp_command(&self) -> String {
        format!("plumb64 warp {}", text::point(self.before))
    }
}
