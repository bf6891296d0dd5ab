//! Taking a fix back to the author's project: as a patch, a mesh file or a cheat.

use super::history::History;
use super::plan::cheat;
use crate::collision::Mesh;
use crate::formats::cheats::{self, CheatSyntax};
use crate::formats::outputs::OutputKind;
use crate::formats::patch_file::PatchFile;
use crate::formats::rom::Identity;
use crate::formats::{c, obj, zscene};
use crate::game::{AttachedGame, LiveCollision};
use crate::{Result, text};
use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ExportFormat {
    Patch,
    C,
    Obj,
    Zscene,
    Zobj,
    Gameshark,
    Project64,
    Project64Legacy,
    Mupen64plus,
}

impl ExportFormat {
    pub fn of(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        Ok(match name.rsplit('.').next().unwrap_or_default() {
            "patch" | "toml" => Self::Patch,
            "c" => Self::C,
            "obj" => Self::Obj,
            "zscene" => Self::Zscene,
            "zobj" => Self::Zobj,
            "cht" => Self::Project64,
            "txt" if name.contains("mupen") => Self::Mupen64plus,
            "txt" | "gs" => Self::Gameshark,
            _ => bail!(
                "the format of {} is not known; end it in .patch, .c, .obj, .zscene, .zobj, .gs or .cht, or give --format",
                path.display()
            ),
        })
    }

    pub fn output_kind(self) -> OutputKind {
        match self {
            Self::Patch => OutputKind::Patch,
            Self::C => OutputKind::C,
            Self::Obj => OutputKind::Obj,
            Self::Zscene => OutputKind::Zscene,
            Self::Zobj => OutputKind::Zobj,
            Self::Gameshark => OutputKind::Cheats(CheatSyntax::GameShark),
            Self::Project64 => OutputKind::Cheats(CheatSyntax::Project64),
            Self::Project64Legacy => OutputKind::Cheats(CheatSyntax::Project64Legacy),
            Self::Mupen64plus => OutputKind::Cheats(CheatSyntax::Mupen64plus),
        }
    }
}

/// What there is to export.
pub struct ExportSource<'a> {
    pub mesh: &'a Mesh,
    /// It is a moving mesh of the game, and not its scene's.
    pub is_moving: bool,
    /// `None` with no edits applied; a failure matters only to the formats that hold edits.
    pub history: Result<Option<History>>,
    /// A cheat needs the game's addresses.
    pub game: Option<(&'a AttachedGame, &'a LiveCollision)>,
    /// What a cheat file is keyed by, if not by the running ROM.
    pub rom: Option<Identity>,
}

pub struct Exported {
    pub bytes: Vec<u8>,
    /// What the user should know about it.
    pub notes: Vec<String>,
}

/// The mesh before and after the edits now applied. Both come from the history, and so lack what the game has changed.
struct Edits {
    original: Mesh,
    edited: Mesh,
}

impl ExportSource<'_> {
    /// `name` is what C's symbols and a cheat are called.
    pub fn export(&self, format: ExportFormat, name: &str) -> Result<Exported> {
        let of_a_scene = Some("the scene's camera table is not exported; keep your own").filter(|_| !self.is_moving);
        let cameras = || Vec::from_iter(of_a_scene.map(String::from));
        let mesh = self.mesh;
        mesh.within_limits()?;
        Ok(match format {
            ExportFormat::C => Exported { bytes: c::write(mesh, name).into_bytes(), notes: cameras() },
            ExportFormat::Zscene => Exported { bytes: zscene::write(mesh), notes: cameras() },
            ExportFormat::Zobj => Exported {
                bytes: zscene::write_object(mesh),
                notes: vec![format!(
                    "the object has only collision, with its header at {:#010X}",
                    zscene::OBJECT_HEADER
                )],
            },
            ExportFormat::Obj => Exported {
                bytes: obj::write(mesh)?.into_bytes(),
                notes: lost_in_obj(mesh, self.is_moving).into_iter().collect(),
            },
            ExportFormat::Patch => {
                let Edits { original, edited } = self.edits()?;
                let mut notes = Vec::new();
                if original == edited {
                    notes.push("no edits are applied, so the patch is empty".into());
                }
                Exported { bytes: PatchFile::between(&original, &edited).to_text().into_bytes(), notes }
            }
            ExportFormat::Gameshark => self.cheat_file(CheatSyntax::GameShark, name)?,
            ExportFormat::Project64 => self.cheat_file(CheatSyntax::Project64, name)?,
            ExportFormat::Project64Legacy => self.cheat_file(CheatSyntax::Project64Legacy, name)?,
            ExportFormat::Mupen64plus => self.cheat_file(CheatSyntax::Mupen64plus, name)?,
        })
    }

    fn edits(&self) -> Result<Edits> {
        Ok(match self.history.as_ref().map_err(Clone::clone)? {
            Some(history) => Edits { original: history.mesh_at(0)?, edited: history.mesh_at(history.position)? },
            None => Edits { original: self.mesh.clone(), edited: self.mesh.clone() },
        })
    }

    fn cheat_file(&self, syntax: CheatSyntax, name: &str) -> Result<Exported> {
        if self.is_moving {
            bail!(
                "an actor's object lies elsewhere in each room, so a cheat cannot change its collision; export it as C"
            );
        }
        let Edits { original, edited } = self.edits()?;
        let Some((game, scene)) = self.game else {
            bail!("a cheat needs the scene's addresses, which only a running game, a dump or a save state has");
        };
        let codes = cheat::codes(&scene.in_scene_file(&game.ram.view())?, &original, &edited)?;
        if codes.is_empty() {
            bail!("no edits are applied, so there is nothing to make a cheat of; `fix` first");
        }
        let mut notes = Vec::new();
        let rom = self.rom.clone().or_else(|| game.origin.rom.clone());
        if rom.is_none() && syntax != CheatSyntax::GameShark {
            notes.push("the ROM's checksum is not known, so the key is zero; give --rom".into());
        }
        let rom = rom.unwrap_or_else(|| Identity { key: "00000000-00000000-C:45".into(), name: "Unknown ROM".into() });
        notes.extend(cheats::advice(syntax, &rom, &codes));
        Ok(Exported { bytes: cheats::write(syntax, &rom, name, &codes)?.into_bytes(), notes })
    }
}

fn lost_in_obj(mesh: &Mesh, is_moving: bool) -> Option<String> {
    let unnamed = |t: &&crate::Triangle| t.flag_bits()[2] != 0;
    let planes = (0..mesh.triangles.len()).filter(|&i| mesh.computed_plane(i) != Ok(mesh.triangles[i].plane)).count();
    let lost = [
        (if is_moving { 0 } else { planes }, "stored plane"),
        (mesh.water_boxes.len(), "water box"),
        (mesh.triangles.iter().filter(unnamed).count(), "unnamed flag"),
    ];
    let lost: Vec<String> = lost.into_iter().filter(|part| part.0 > 0).map(|(n, what)| text::count(n, what)).collect();
    (!lost.is_empty()).then(|| format!("an OBJ cannot hold {}; C and .zscene can", lost.join(" and ")))
}
