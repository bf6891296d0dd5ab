//! Saved positions. Each scene id of each game has one file, so they outlast a rebuild of the ROM.

use crate::collision::Game;
use crate::error::{Context, Result};
use crate::files;
use crate::formats::encoding;
use crate::formats::positions::{self, SavedPosition};
use std::path::PathBuf;

const MOST: usize = 200;

pub struct ScenePositions {
    path: PathBuf,
    /// The one that was saved last comes first.
    pub positions: Vec<SavedPosition>,
}

impl ScenePositions {
    pub fn read((game, scene_id): (Game, u16)) -> Result<Self> {
        let path = files::state_dir()?.join("positions").join(format!("{}-{scene_id:04x}.toml", game.id()));
        let mut positions = Vec::new();
        if path.exists() {
            positions = positions::parse(&encoding::read(&path)?).context(path.display())?;
        }
        Ok(Self { path, positions })
    }

    /// It replaces one of the same name.
    pub fn save(&mut self, position: SavedPosition) -> Result<()> {
        self.positions.retain(|old| old.name != position.name);
        if self.positions.len() >= MOST {
            bail!("This scene has {MOST} saved positions, which is the most; remove one first.");
        }
        self.positions.insert(0, position);
        self.write()
    }

    pub fn forget(&mut self, name: &str) -> Result<()> {
        self.positions.retain(|old| old.name != name);
        self.write()
    }

    fn write(&self) -> Result<()> {
        let folder = files::folder_of(&self.path);
        std::fs::create_dir_all(folder).context(folder.display())?;
        files::write(&self.path, positions::write(&self.positions)?.as_bytes())
    }
}
