//! The kinds of file that plumb64 writes, and whether an existing file is its own of that kind.
//!
//! A file is told by its content, in the form that any release has written. One that an author has added to, as
//! exported C gets a camera table and a cheat file gets more cheats, has become his.

use super::baseline;
use super::cheats::CheatSyntax;
use super::image::{Image, ImageKind, UNPACKED_LIMIT};
use super::records::words;
use super::{ByteOrder, Document, encoding};
use crate::files;
use crate::level::FileKind;
use std::io::Cursor;
use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutputKind {
    AddOn,
    Map,
    Report,
    Dump,
    Baseline,
    Log,
    Patch,
    C,
    Obj,
    Zscene,
    Zobj,
    Cheats(CheatSyntax),
    /// An edited copy of an input, with its [`Document::kind`].
    CopyOf(Option<FileKind>),
}

impl OutputKind {
    /// Whether the file at `path` may be replaced without `--force`. `defines` are those that the input is read with.
    pub fn may_replace(self, path: &Path, defines: &[String]) -> bool {
        if let Self::CopyOf(Some(kind)) = self {
            // Opening a scene's file of commands leads to another file, which has its collision.
            let is_of_kind = |document: Document| document.path == path && document.kind() == Some(kind);
            return Document::open_with(path, defines).is_ok_and(is_of_kind);
        }
        files::read(path, UNPACKED_LIMIT).is_ok_and(|bytes| self.is_own(&bytes))
    }

    fn is_own(self, bytes: &[u8]) -> bool {
        let is_text_that =
            |fits: &dyn Fn(&str) -> bool| std::str::from_utf8(&encoding::unmark(bytes).bytes).is_ok_and(fits);
        match self {
            Self::AddOn => is_add_on(bytes),
            Self::Map => is_text_that(&is_map),
            Self::Report => is_text_that(&is_report),
            Self::Dump => is_dump(bytes),
            Self::Baseline => is_text_that(&|text| baseline::parse(text).is_ok()),
            Self::Patch => is_text_that(&|text| text.starts_with("# Collision edits; `plumb64 apply`")),
            Self::C => is_text_that(&is_exported_c),
            Self::Obj => is_text_that(&is_exported_obj),
            Self::Zscene => is_exported_scene(bytes),
            Self::Zobj => bytes.starts_with(super::zscene::OBJECT_MARK),
            Self::Cheats(syntax) => is_text_that(&|text| is_cheat_file(text, syntax)),
            Self::Log | Self::CopyOf(_) => false,
        }
    }

    /// What [`Self::may_replace`] accepts, for a refusal.
    pub fn replaces(self) -> &'static str {
        match self {
            Self::AddOn => "an add-on that plumb64 wrote",
            Self::Map => "a map that plumb64 wrote",
            Self::Report => "a report that plumb64 wrote",
            Self::Dump => "a RAM dump that plumb64 wrote",
            Self::Baseline => "a baseline that this plumb64 can read",
            Self::Log => "empty",
            Self::Patch => "a patch that plumb64 wrote",
            Self::C => "C as plumb64 exported it",
            Self::Obj => "an OBJ as plumb64 exported it",
            Self::Zscene => "a scene file as plumb64 exported it",
            Self::Zobj => "an object as plumb64 exported it",
            Self::Cheats(_) => "a cheat file of this format as plumb64 exported it",
            Self::CopyOf(_) => "a file of the input's kind",
        }
    }
}

fn is_add_on(bytes: &[u8]) -> bool {
    let Ok(zip) = zip::ZipArchive::new(Cursor::new(bytes)) else { return false };
    // An earlier release's has no program.
    let marks = ["made_by.json", "bin/plumb64", "bin/plumb64.exe"];
    marks.iter().any(|mark| zip.index_for_name(&format!("plumb64_blender/{mark}")).is_some())
        && zip.file_names().all(|name| name.is_ok_and(|name| name.starts_with("plumb64_blender/")))
}

fn is_map(text: &str) -> bool {
    text.starts_with("<svg xmlns=") && text.contains("; x to the right, z down</text>")
}

fn is_report(text: &str) -> bool {
    text.starts_with("<!DOCTYPE html>") && text.contains(r#"href="data:,"><title>Playtest report</title>"#)
}

/// A dump has no room for a mark, so any that is raw and big-endian counts.
fn is_dump(bytes: &[u8]) -> bool {
    matches!(Image::parse(bytes), Ok(Some(Image { kind: ImageKind::Dump, order: ByteOrder::Big, .. })))
}

fn is_exported_c(text: &str) -> bool {
    const NO_CAMERAS: &str = "    0, /* cameras */";
    const OPENINGS: [&str; 5] = ["Vec3s ", "CollisionPoly ", "SurfaceType ", "WaterBox ", "CollisionHeader "];
    let is_exported = |line: &str| {
        let is_opening = OPENINGS.iter().any(|opening| line.starts_with(opening)) && line.ends_with(" = {");
        let is_row = line.starts_with("    ") && !line.contains('/');
        is_opening || is_row || matches!(line, "" | "};" | NO_CAMERAS)
    };
    let is_preamble = |line: &&str| line.is_empty() || line.starts_with(['#', '/']);
    text.starts_with("/* Collision exported by plumb64.")
        && text.contains(NO_CAMERAS)
        && text.lines().skip_while(is_preamble).all(is_exported)
}

fn is_exported_obj(text: &str) -> bool {
    const OPENINGS: [&str; 5] = ["v ", "vt 0 0", "vn 0 1 0", "g Collision", "f "];
    let is_exported = |line: &str| OPENINGS.iter().any(|opening| line.starts_with(opening));
    text.starts_with("# Collision exported by plumb64.") && text.lines().skip(1).all(is_exported)
}

/// Its only command names the collision header, and the cameras come right after that.
fn is_exported_scene(bytes: &[u8]) -> bool {
    const CAMERA_POINTER: std::ops::Range<usize> = 0x30..0x34;
    bytes.starts_with(&words(&[0x0300_0000, 0x0200_0010, 0x1400_0000, 0]))
        && bytes.get(CAMERA_POINTER) == Some(&words(&[0x0200_0040]))
}

fn is_cheat_file(text: &str, syntax: CheatSyntax) -> bool {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let (codes, headings): (Vec<&str>, Vec<&str>) = lines.partition(|line| is_code(line));
    // A bare list of codes has no credit, but each of plumb64's writes comes after three tests.
    let are_guarded = repeats(&codes, &["D1", "D3", "D1", "81"]);
    match syntax {
        CheatSyntax::GameShark => are_guarded && headings.is_empty(),
        CheatSyntax::Project64 => {
            are_guarded && repeats(&headings, &["[", "Name=", "$Collision\\", "Note=Made by plumb64"])
        }
        CheatSyntax::Project64Legacy => {
            repeats(&headings, &["[", "Name=", "Cheat0=\"Collision\\", "Cheat0_N=Made by plumb64"])
        }
        CheatSyntax::Mupen64plus => {
            are_guarded && repeats(&headings, &["crc ", "gn ", "cn Collision\\", "cd Made by plumb64"])
        }
    }
}

fn is_code(line: &str) -> bool {
    let is_hex = |word: &str, digits: usize| word.len() == digits && word.chars().all(|c| c.is_ascii_hexdigit());
    line.split_once(' ').is_some_and(|(address, value)| is_hex(address, 8) && is_hex(value, 4))
}

/// Whether the lines open with `openings`, in turn, once or several times over.
fn repeats(lines: &[&str], openings: &[&str]) -> bool {
    !lines.is_empty()
        && lines.len().is_multiple_of(openings.len())
        && lines.iter().zip(openings.iter().cycle()).all(|(line, opening)| line.starts_with(opening))
}
