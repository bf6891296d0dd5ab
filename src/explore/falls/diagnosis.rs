//! What went wrong for a tester, where, and what to mend. Logs store these.

use crate::collision::Remedy;
use crate::collision::queries::Point;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Cause {
    FlippedFace,
    /// He passed through the back of a sound wall or ceiling.
    OneSided,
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
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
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
    /// What to do, in words.
    pub remedy: String,
    /// The words of the plumb64 command that mends it, if one is known to.
    pub command: Option<Vec<String>>,
}

pub(super) fn to_a_tenth(value: f32) -> f32 {
    (value * 10.0).round() / 10.0 + 0.0
}

impl Diagnosis {
    pub fn new(
        cause: Cause,
        pin: Point,
        mut triangles: Vec<usize>,
        message: impl Into<String>,
        remedy: Remedy,
    ) -> Self {
        triangles.sort_unstable();
        triangles.dedup();
        let (pin, message, command) = (pin.map(to_a_tenth), message.into(), remedy.command.map(Vec::from));
        Self { cause, pin, triangles, width: None, exit: None, message, remedy: remedy.advice, command }
    }

    pub fn words(&self) -> String {
        format!("{} {}", self.message, self.remedy).trim_end().to_owned()
    }
}
