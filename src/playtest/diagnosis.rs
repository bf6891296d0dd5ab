//! What let the player out, where, and what to mend.

use crate::collision::queries::Point;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    FlippedFace,
    MissingFloor,
    Slit,
    OpenWall,
    Clip,
    BadExit,
    /// The triangle's record, or the game's lists, do not fit its corners.
    BadTriangle,
    /// The game crashed or hung, and the collision is not known to be at fault.
    Halt,
    Trap,
}

impl Cause {
    #[rustfmt::skip]
    pub fn name(self) -> &'static str {
        const NAMES: [&str; 9] = [
            "flipped-face", "missing-floor", "slit", "open-wall", "clip", "bad-exit", "bad-triangle", "halt", "trap",
        ];
        NAMES[self as usize]
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Diagnosis {
    pub cause: Cause,
    /// Where he left the floor, crossed the wall or touched the exit.
    pub pin: Point,
    /// Those to mend, or those around what is missing.
    pub triangles: Vec<usize>,
    /// Of a slit, a hole or an opening between walls.
    pub width: Option<f32>,
    pub exit: Option<u8>,
    pub message: String,
    pub remedy: String,
}

pub(super) fn to_a_tenth(value: f32) -> f32 {
    (value * 10.0).round() / 10.0 + 0.0
}

impl Diagnosis {
    pub(super) fn new(
        cause: Cause,
        pin: Point,
        mut triangles: Vec<usize>,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        triangles.sort_unstable();
        triangles.dedup();
        let (pin, message, remedy) = (pin.map(to_a_tenth), message.into(), remedy.into());
        Self { cause, pin, triangles, width: None, exit: None, message, remedy }
    }

    pub(super) fn with_width(self, width: f32) -> Self {
        Self { width: Some(to_a_tenth(width)), ..self }
    }

    pub fn words(&self) -> String {
        format!("{} {}", self.message, self.remedy).trim_end().to_owned()
    }
}
