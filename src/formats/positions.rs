//! The places that a user has saved in one scene, to warp back to.

use super::encoding;
use crate::Result;
use crate::collision::Vertex;
use serde::{Deserialize, Serialize};

const VERSION: i64 = 1;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedPosition {
    pub name: String,
    pub at: Vertex,
}

#[derive(Serialize, Deserialize)]
struct PositionsFile {
    version: i64,
    #[serde(default, rename = "position")]
    positions: Vec<SavedPosition>,
}

pub fn parse(text: &str) -> Result<Vec<SavedPosition>> {
    encoding::require_version(text, VERSION)?;
    encoding::from_toml::<PositionsFile>(text).map(|file| file.positions)
}

pub fn write(positions: &[SavedPosition]) -> Result<String> {
    toml::to_string(&PositionsFile { version: VERSION, positions: positions.to_vec() }).map_err(|why| error!("{why}"))
}
