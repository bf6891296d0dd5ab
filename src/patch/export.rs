//! Taking a fix back to the author's project: as a patch, a mesh file or a cheat.

use super::{Editor, cheat};
use crate::collision::{Flag, Mesh};
use crate::formats::cheats::{self, Style};
use crate::formats::patch_file::Patch;
use crate::formats::rom::Identity;
use crate::formats::{c, obj, zscene};
use crate::{Result, files, text};
use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Patch,
    C,
    Obj,
    Zscene,
    Gameshark,
    Project64,
    Mupen64plus,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        Ok(match name.rsplit('.').next().unwrap_or_default() {
            "patch" | "toml" => Self::Patch,
            "c" => Self::C,
            "obj" => Self::Obj,
            "zscene" => Self::Zscene,
            "cht" => Self::Project64,
            "txt" if name.contains("mupen") => Self::Mupen64plus,
            "txt" | "gs" => Self::Gameshark,
            _ => bail!(
                "the format of {} is not known; end it in .patch, .c, .obj, .zscene, .gs or .cht, or give --format",
                path.display()
            ),
        })
    }
}

/// Writes the file, and returns its size and what the user should know about it. `rom` keys a cheat file.
pub fn export(editor: &Editor, path: &Path, format: Format, rom: Option<Identity>) -> Result<(usize, Vec<String>)> {
    const CAMERAS: &str = "the scene's camera table is not exported; keep your own";
    let (mesh, name) = (&editor.mesh, path.file_stem().unwrap_or_default().to_string_lossy());
    mesh.within_limits()?;
    let edits = || editor.journal().and_then(|journal| Ok((journal.mesh_at(0)?, journal.mesh_at(journal.position)?)));
    let mut notes = Vec::new();
    let bytes = match format {
        Format::C | Format::Zscene => {
            notes.push(CAMERAS.into());
            if format == Format::C { c::write(mesh, &name).into_bytes() } else { zscene::write(mesh) }
        }
        Format::Obj => {
            notes.extend(lost_in_obj(mesh));
            obj::write(mesh)?.into_bytes()
        }
        Format::Patch => {
            let (original, edited) = edits()?;
            notes.extend((original == edited).then(|| "no edits are applied, so the patch is empty".into()));
            Patch::between(&original, &edited).to_text().into_bytes()
        }
        Format::Gameshark => cheat_file(editor, edits()?, Style::GameShark, rom, &name, &mut notes)?,
        Format::Project64 => cheat_file(editor, edits()?, Style::Project64, rom, &name, &mut notes)?,
        Format::Mupen64plus => cheat_file(editor, edits()?, Style::Mupen64plus, rom, &name, &mut notes)?,
    };
    files::write(path, &bytes).map(|()| (bytes.len(), notes))
}

fn lost_in_obj(mesh: &Mesh) -> Option<String> {
    let unnamed = |t: &&crate::Triangle| t.flag_bits()[1] != u16::from(Flag::CONVEYOR.on(t)) || t.flag_bits()[2] != 0;
    let planes = (0..mesh.triangles.len()).filter(|&i| mesh.computed_plane(i) != Ok(mesh.triangles[i].plane)).count();
    let lost = [
        (planes, "stored plane"),
        (mesh.water_boxes.len(), "water box"),
        (mesh.triangles.iter().filter(unnamed).count(), "unnamed flag"),
    ];
    let lost: Vec<String> = lost.into_iter().filter(|part| part.0 > 0).map(|(n, what)| text::count(n, what)).collect();
    (!lost.is_empty()).then(|| format!("an OBJ cannot hold {}; C and .zscene can", lost.join(" and ")))
}

fn cheat_file(
    editor: &Editor,
    (original, edited): (Mesh, Mesh),
    style: Style,
    rom: Option<Identity>,
    name: &str,
    notes: &mut Vec<String>,
) -> Result<Vec<u8>> {
    let (Some(game), Some(scene)) = (editor.game(), editor.scene()) else {
        bail!("a cheat needs the scene's addresses, which only a running game, a dump or a save state has");
    };
    let codes = cheat::codes(&scene.home(&game.ram.view())?, &original, &edited)?;
    if codes.is_empty() {
        bail!("no edits are applied, so there is nothing to make a cheat of; `fix` first");
    }
    if codes.len() > 128 {
        notes.push(format!("the cheat has {} lines, and RetroArch's mupen64plus-next takes only 128", codes.len()));
    }
    let rom = rom.or_else(|| game.origin.rom.clone()).unwrap_or_else(|| {
        notes.extend(
            (style != Style::GameShark)
                .then(|| "the ROM's checksum is not known, so the key is zero; give --rom".into()),
        );
        Identity { key: "00000000-00000000-C:45".into(), name: "Unknown ROM".into() }
    });
    Ok(cheats::write(style, &rom, name, &codes).into_bytes())
}
