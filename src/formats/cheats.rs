//! GameShark codes, and the cheat files of Project64 and mupen64plus.

use super::rom::Identity;
use crate::{Result, text};

/// Project64 1.6 drops a cheat's lines after this many.
const LEGACY_LINES: usize = 100;
/// RetroArch's mupen64plus-next has room for this many in a cheat.
const RETROARCH_LINES: usize = 128;
const CREDIT: &str = "Made by plumb64";

/// Project64 3.x files every ROM of this name and region that its database does not list under one key.
struct SharedKey {
    rom_name: &'static str,
    key: &'static str,
}

const SHARED_KEYS: [SharedKey; 2] = [
    SharedKey { rom_name: "THE LEGEND OF ZELDA", key: "11223344-55667788-C:45" },
    SharedKey { rom_name: "OOT+MM COMBO", key: "44332211-44332211-C:45" },
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CheatSyntax {
    GameShark,
    /// Version 3.0 and later.
    Project64,
    /// Versions 1.6 and 2.x.
    Project64Legacy,
    Mupen64plus,
}

/// One line, on the halfword at an address.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Code {
    Write(u32, u16),
    IfEqual(u32, u16),
    IfDiffers(u32, u16),
}

impl Code {
    fn line(&self) -> String {
        let (kind, address, value) = match *self {
            Self::Write(address, value) => (0x81, address, value),
            Self::IfEqual(address, value) => (0xD1, address, value),
            Self::IfDiffers(address, value) => (0xD3, address, value),
        };
        format!("{kind:02X}{:06X} {value:04X}", address & 0xFF_FFFF)
    }
}

pub fn write(syntax: CheatSyntax, rom: &Identity, title: &str, codes: &[Code]) -> Result<String> {
    let (key, game, title) = (&rom.key, plain_name(&rom.name), format!("Collision\\{}", plain_name(title)));
    let lines = |indent: &str| codes.iter().map(|code| format!("{indent}{}\n", code.line())).collect::<String>();
    Ok(match syntax {
        CheatSyntax::GameShark => lines(""),
        CheatSyntax::Project64 => {
            // Which key it looks under depends on the user's database. An empty line ends a cheat.
            let keys = std::iter::once(key.as_str()).chain(shared_key(rom));
            text::join(keys.map(|key| format!("[{key}]\nName={game}\n\n${title}\nNote={CREDIT}\n{}", lines(""))), "\n")
        }
        CheatSyntax::Project64Legacy => {
            if codes.len() > LEGACY_LINES {
                bail!(
                    "the cheat has {} lines, and Project64 1.6 drops those after the first {LEGACY_LINES}, so only part \
                     of the fix would run; use Project64 3.x and --format project64, or export a patch or C",
                    codes.len()
                );
            }
            let codes = text::join(codes.iter().map(Code::line), ",");
            format!("[{key}]\nName={game}\nCheat0=\"{title}\",{codes}\nCheat0_N={CREDIT}\n")
        }
        CheatSyntax::Mupen64plus => format!("crc {key}\ngn {game}\n cn {title}\n  cd {CREDIT}\n{}", lines("  ")),
    })
}

/// Where the file belongs, and what else its user should know.
pub fn advice(syntax: CheatSyntax, rom: &Identity, codes: &[Code]) -> Vec<String> {
    let mut notes = Vec::new();
    match syntax {
        CheatSyntax::GameShark => {}
        CheatSyntax::Project64 => {
            notes.push(
                "put it in Config\\Cheats-User in Project64's folder (for Luna's Project64, in \
                 %APPDATA%\\Luna-Project64), and restart Project64. It hides the stock cheats and any other cheat file \
                 for this ROM. For 1.6 or 2.x, give --format project64-legacy"
                    .into(),
            );
            if let Some(key) = shared_key(rom) {
                notes.push(format!(
                    "Project64 files all unlisted hacks of this name under {key}, so the cheat is there too; turn it \
                     off before playing another hack"
                ));
            }
        }
        CheatSyntax::Project64Legacy => notes.push(
            "add its lines to Project64.cht, which is in Config or beside the program; replacing that file loses the \
             stock cheats. If it has this ROM already, give Cheat0 the next free number there"
                .into(),
        ),
        CheatSyntax::Mupen64plus => notes.push(
            "name it mupencheat.txt, and start mupen64plus with --datadir FOLDER --cheats all. It hides the stock cheats"
                .into(),
        ),
    }
    if codes.len() > RETROARCH_LINES && matches!(syntax, CheatSyntax::GameShark | CheatSyntax::Mupen64plus) {
        let lines = codes.len();
        notes.push(format!(
            "the cheat has {lines} lines, and RetroArch's mupen64plus-next takes only {RETROARCH_LINES}"
        ));
    }
    notes
}

fn shared_key(rom: &Identity) -> Option<&'static str> {
    let shared = SHARED_KEYS.iter().find(|shared| rom.name.eq_ignore_ascii_case(shared.rom_name))?;
    (rom.key.ends_with("-C:45") && rom.key != shared.key).then_some(shared.key)
}

/// A backslash would make a folder, a slash could start a comment, and a quote would end the name.
fn plain_name(name: &str) -> String {
    const LONGEST: usize = 60;
    let plain: String = text::one_line(name).replace(['\\', '/', '"', '\u{FFFD}'], " ").chars().take(LONGEST).collect();
    if plain.trim().is_empty() { "Unnamed".into() } else { plain.trim().into() }
}
