//! What the player may carry that changes where he gets.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantNames};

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
    Deserialize,
    JsonSchema,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Item {
    Hookshot,
    Longshot,
    HoverBoots,
    IronBoots,
    SilverScale,
    GoldenScale,
}

impl Item {
    pub const ALL: [Self; 6] =
        [Self::Hookshot, Self::Longshot, Self::HoverBoots, Self::IronBoots, Self::SilverScale, Self::GoldenScale];

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Such as "the hover boots".
    pub fn words(self) -> String {
        format!("the {}", self.name().replace('-', " "))
    }
}
