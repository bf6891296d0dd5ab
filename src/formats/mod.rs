//! Bytes to and from meshes and RAM images; one file per format.

mod archive;
pub mod baseline;
pub mod c;
pub mod cheats;
pub mod commands;
mod document;
pub mod encoding;
pub mod foreign;
mod free_space;
pub mod hack;
pub mod image;
mod inline_level;
pub mod inline_mesh;
pub mod moves;
pub mod obj;
mod order;
pub mod outputs;
pub mod patch_file;
pub mod points;
pub mod positions;
pub mod records;
pub mod rom;
mod rom_tables;
pub mod rooms;
mod scene_folder;
pub mod scene_level;
pub mod settings;
pub mod sharpocarina_scene;
pub mod table;
pub mod yaz0;
pub mod zscene;

pub use document::{Choice, Document};
pub use order::ByteOrder;
