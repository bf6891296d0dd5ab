//! A quick look at a file that a search has found, to tell whether it is worth reading.

use crate::files;
use crate::formats::encoding::{self, TEXT_LIMIT};
use crate::formats::sharpocarina_scene::{self, CollisionModel};
use crate::formats::{foreign, obj, zscene};
use memchr::memmem;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub enum FileContents {
    Nothing,
    /// Also a file that cannot be read, so that reading it says why.
    Collision,
    Model {
        looks_like_collision: bool,
    },
    SharpOcarinaScene(CollisionModel),
}

#[derive(Clone, Copy)]
pub enum Extension {
    C,
    Scene,
    Object,
    Obj,
    Xml,
    /// A port's mod, which is refused by its name so that it does not pass for checked.
    Mod,
    /// A port's loose files have none.
    None,
}

impl Extension {
    pub fn of(path: &Path) -> Option<Self> {
        let Some(extension) = path.extension() else { return Some(Self::None) };
        match extension.to_str()?.to_ascii_lowercase().as_str() {
            "c" | "h" | "inc" => Some(Self::C),
            "zscene" => Some(Self::Scene),
            "zobj" => Some(Self::Object),
            "obj" | "objex" => Some(Self::Obj),
            "xml" => Some(Self::Xml),
            "o2r" | "otr" => Some(Self::Mod),
            _ => None,
        }
    }
}

pub fn sniff(path: &Path) -> FileContents {
    let Some(extension) = Extension::of(path) else { return FileContents::Nothing };
    let read = || files::read(path, TEXT_LIMIT);
    match extension {
        Extension::Scene | Extension::Mod => FileContents::Collision,
        Extension::None => {
            let mut start = [0; 64];
            let is_read = File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
            if is_read && foreign::is_collision_of_a_port(&start) {
                FileContents::Collision
            } else {
                FileContents::Nothing
            }
        }
        Extension::C => read().map_or(FileContents::Collision, |bytes| sniff_c(&encoding::unmark(&bytes).bytes)),
        Extension::Object => match read().map(|bytes| zscene::Binary::object(&bytes)) {
            Ok(object) if !object.as_ref().is_some_and(zscene::Binary::has_real_mesh) => FileContents::Nothing,
            _ => FileContents::Collision,
        },
        Extension::Obj => match read() {
            Ok(bytes) => sniff_obj(path, &encoding::unmark(&bytes).bytes),
            Err(_) => FileContents::Model { looks_like_collision: is_named_as_collision(path) },
        },
        Extension::Xml => {
            let model = encoding::read(path).ok().and_then(|xml| sharpocarina_scene::collision_model(&xml));
            model.map_or(FileContents::Nothing, FileContents::SharpOcarinaScene)
        }
    }
}

fn sniff_c(text: &[u8]) -> FileContents {
    const TYPE: &[u8] = b"CollisionHeader";
    let defines_one = |at: usize| {
        let ends_a_longer_name = text[..at].last().is_some_and(|&byte| is_in_name(byte));
        !ends_a_longer_name && is_definition(&text[at + TYPE.len()..])
    };
    if memmem::find_iter(text, TYPE).any(defines_one) { FileContents::Collision } else { FileContents::Nothing }
}

/// Whether a type's name is followed by a definition, and not by a pointer, a declaration or a call.
fn is_definition(after_type: &[u8]) -> bool {
    const LONGEST_DECLARATOR: usize = 512;
    if after_type.first().is_none_or(|&byte| is_in_name(byte)) || after_type.trim_ascii_start().starts_with(b"*") {
        return false;
    }
    let end = after_type.iter().take(LONGEST_DECLARATOR).position(|byte| b"=;{,".contains(byte));
    let value = end.and_then(|end| after_type[end..].strip_prefix(b"="));
    // A comment or a directive may stand before the brace.
    value.is_some_and(|value| matches!(value.trim_ascii_start(), [b'{' | b'/' | b'#', ..]))
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// A model that is to be seen has textures. One that is to be walked on has SharpOcarina's tags, or no textures.
fn sniff_obj(path: &Path, text: &[u8]) -> FileContents {
    let lines = || text.split(|byte| matches!(byte, b'\n' | b'\r'));
    let has_faces = || lines().any(|line| matches!(line.trim_ascii_start(), [b'f' | b'F', b' ' | b'\t', ..]));
    if !obj::looks_like(text) || !has_faces() {
        return FileContents::Nothing;
    }
    let has_tag = |line: &[u8]| line.contains(&b'#') || memmem::find(line, b"TAG_").is_some();
    let has_tags = lines().filter(|line| line.starts_with(b"g ")).any(has_tag);
    let has_textures = lines().any(|line| line.starts_with(b"vt "));
    FileContents::Model { looks_like_collision: has_tags || !has_textures || is_named_as_collision(path) }
}

fn is_named_as_collision(path: &Path) -> bool {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    name.contains("collision") || name.split(|c: char| !c.is_alphabetic()).any(|word| word == "col")
}
