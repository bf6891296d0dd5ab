//! The changes that an author would make. Each looks at a site, and drafts what it can do for it, which may be nothing.

mod barriers;
mod corners;
mod faces;
mod floors;
mod voids;
mod walls;

use super::change::Draft;
use super::site::Site;
use schemars::JsonSchema;
use serde::Serialize;
use strum::EnumIter;

/// They are tried in this order, which puts first what changes least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumIter, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RepairKind {
    TurnOver,
    /// A plane or a flag.
    Correct,
    Weld,
    WidenVoid,
    FillHole,
    CloseGap,
    FillSlit,
    VoidInPit,
    BluntCorner,
    TwoSided,
    RaiseWall,
    LowerWall,
    RimWall,
    WallAcross,
    WallBehindWall,
    /// It would hide every other leak above it, so it is left until those have had their turn.
    VoidPlane,
}

impl RepairKind {
    pub(super) fn draft(self, site: &Site) -> Draft {
        let mut draft = Draft::of(&site.world.mesh, site.world.engine.game());
        let repair: fn(&Site, &mut Draft) = match self {
            Self::TurnOver => faces::turn_over,
            Self::Correct => faces::correct,
            Self::Weld => floors::weld,
            Self::WidenVoid => voids::widen,
            Self::FillHole => floors::fill_holes,
            Self::CloseGap => walls::close_gaps,
            Self::FillSlit => floors::fill_slits,
            Self::VoidInPit => voids::in_pit,
            Self::BluntCorner => corners::blunt,
            Self::WallBehindWall => corners::wall_behind,
            Self::TwoSided => faces::make_two_sided,
            Self::RaiseWall => walls::raise,
            Self::LowerWall => walls::lower,
            Self::RimWall => walls::along_rims,
            Self::WallAcross => barriers::across,
            Self::VoidPlane => voids::below,
        };
        repair(site, &mut draft);
        draft
    }

    /// As an order, such as "weld the slit".
    pub fn words(self) -> &'static str {
        match self {
            Self::TurnOver => "turn the face over",
            Self::Correct => "correct the triangle",
            Self::Weld => "weld the slit",
            Self::WidenVoid => "widen the void plane",
            Self::FillHole => "fill the hole",
            Self::CloseGap => "close the gap between the walls",
            Self::FillSlit => "carry the floor across",
            Self::VoidInPit => "put a void plane in the pit",
            Self::BluntCorner => "blunt the corner",
            Self::WallBehindWall => "put a second wall behind the wall",
            Self::TwoSided => "give the face a back",
            Self::RaiseWall => "raise the wall",
            Self::LowerWall => "bring the wall down to the ground",
            Self::RimWall => "put a wall along the rim",
            Self::WallAcross => "put a wall across his way",
            Self::VoidPlane => "put a void plane below",
        }
    }
}
