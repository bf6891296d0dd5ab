//! GameShark codes, and the cheat files of Project64 and mupen64plus.

use super::rom::Identity;
use crate::text::one_line;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CheatSyntax {
    GameShark,
    Project64,
    Mupen64plus,
}

/// One line, on the halfword at an address.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Code {
    Write(u32, u16),
    IfEqual(u32, u16),
    IfDiffers(u32, u16),
}

pub fn write(syntax: CheatSyntax, rom: &Identity, title: &str, codes: &[Code]) -> String {
    // A backslash would make a folder, and a slash could start a comment.
    let plain = |text: &str| one_line(text).replace(['\\', '/', '\u{FFFD}'], " ").chars().take(60).collect::<String>();
    let (key, game, title) = (&rom.key, plain(&rom.name), plain(title));
    let (mut out, indent) = match syntax {
        CheatSyntax::GameShark => (String::new(), ""),
        CheatSyntax::Project64 => (format!("[{key}]\nName={game}\n\n$Collision\\{title}\nNote=Made by plumb64\n"), ""),
        CheatSyntax::Mupen64plus => {
            (format!("crc {key}\ngn {game}\n cn Collision\\{title}\n  cd Made by plumb64\n"), "  ")
        }
    };
    for code in codes {
        let (kind, address, value) = match *code {
            Code::Write(address, value) => (0x81, address, value),
            Code::IfEqual(address, value) => (0xD1, address, value),
            Code::IfDiffers(address, value) => (0xD3, address, value),
        };
        out += &format!("{indent}{kind:02X}{:06X} {value:04X}\n", address & 0xFF_FFFF);
    }
    out
}
