//! The player's moves, as a walked finding tells them.

use super::Item;
use schemars::JsonSchema;
use serde::Serialize;

/// What he does with the controller. Jumps off edges and ledges come by themselves, in whatever move takes him there.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    JsonSchema,
    strum::IntoStaticStr,
    strum::EnumString,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Move {
    /// The stick is all the way over.
    Run,
    /// The stick is half way over.
    Walk,
    /// The stick is at about three quarters.
    Jog,
    /// Nothing is pressed: he stops, falls, slides or is carried.
    Wait,
    /// In the air, the stick is held this way.
    Steer,
    Roll,
    SideHop,
    Backflip,
    JumpSlash,
    /// A is held, from standing.
    GoronRoll,
    /// The Deku's.
    Spin,
    Swim,
    /// The Zora's fast swim.
    ZoraSwim,
    /// Down a wall in the water, under it, and up again.
    Dive,
    /// On a ladder or vines.
    Climb,
    /// Of a ladder or vines.
    LetGo,
    Crawl,
    Door,
    /// He fires it or the longshot, and is pulled.
    Hookshot,
    /// He gets onto a lift, or it carries him.
    Ride,
    /// A running jump off a lift.
    Leap,
    Teleport,
    /// He puts on the iron boots in the water.
    Sink,
    /// He takes them off.
    Rise,
    /// A run at the speed of `--speed`.
    Sprint,
}

/// One move of a route.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct Step {
    #[serde(rename = "move")]
    pub kind: Move,
    pub from: [f32; 3],
    /// The way that he goes, which in a side hop or a backflip is not the way that he faces. A full turn is 65536, and
    /// 0 is +z.
    pub yaw: i16,
    /// Of the game's, at 20 a second.
    pub frames: u16,
    /// He is at rest as it begins. This step and those after it, up to the next plain way, were played in the model
    /// exactly as they stand. The plain ways between such stretches give only a heading and about how long it takes.
    pub from_rest: bool,
    /// It is such a plain way.
    #[serde(skip)]
    pub is_plain_way: bool,
    /// What he uses in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<Item>,
    /// How far up he aims the hookshot, in the same angles as `yaw`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pitch: Option<i16>,
}

impl Move {
    pub fn name(self) -> &'static str {
        self.into()
    }
}
