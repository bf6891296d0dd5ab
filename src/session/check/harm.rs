//! How much a finding matters to a player, which a severity alone does not tell.

use crate::collision::lint::{Finding, Rule, Severity};

/// The worst comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm {
    Error,
    /// The player falls, or passes through a wall.
    LosesThePlayer,
    /// The player is stuck, or cannot get somewhere, unless an actor or an item helps him.
    MayStrandThePlayer,
    /// The camera, the water or a surface is not what was meant.
    Misbehaves,
    /// It takes a narrow slit, the edge of the scene or a full table to notice it.
    Rare,
    /// No player notices it.
    Housekeeping,
}

impl Harm {
    pub fn of(finding: &Finding) -> Self {
        match finding.rule {
            _ if finding.severity == Severity::Error => Self::Error,
            Rule::Duplicate | Rule::ZeroArea | Rule::LowestCorner | Rule::Opposed | Rule::OffPlane => {
                Self::Housekeeping
            }
            Rule::Gap | Rule::OutsideBounds | Rule::NodeBudget => Self::Rare,
            Rule::BadCamera | Rule::BadSurface | Rule::BadWater => Self::Misbehaves,
            Rule::Trap | Rule::UnreachableExit => Self::MayStrandThePlayer,
            _ => Self::LosesThePlayer,
        }
    }
}
