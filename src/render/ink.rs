//! What things are drawn with. Every ink has a glyph as well as a colour, so that colour alone tells nothing.

use crate::collision::surface::{MATERIAL, Special};
use crate::collision::{Class, Finding, Game, Mesh, Severity, Stage};

pub type Rgb = [u8; 3];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ink {
    pub name: &'static str,
    pub rgb: Rgb,
    pub glyph: char,
}

const fn ink(name: &'static str, rgb: u32, glyph: char) -> Ink {
    Ink { name, rgb: [(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8], glyph }
}

pub const BACKDROP: Rgb = [0x12, 0x16, 0x1D];
pub const ERROR: Ink = ink("error", 0xE5383B, 'X');
pub const WARNING: Ink = ink("warning", 0xE0A526, '!');
pub const FLOOR: Ink = ink("floor", 0x4F7F68, '·');
pub const WALL: Ink = ink("wall", 0xC9CFDB, '#');
pub const CEILING: Ink = ink("ceiling", 0x9B7FD1, '^');
/// It is as far as a colour gets from [`BACK`], beside which it is seen in the game.
pub const MOVING: Ink = ink("moving", 0x19E6C8, 'm');
pub const WATER: Ink = ink("water", 0x58C4FF, '≈');
pub const GRID: Ink = ink("grid", 0x6B7689, '+');
pub const TRAIL: Ink = ink("trail", 0xFFE9A8, '.');
pub const PLAYER: Ink = ink("player", 0xFFE14D, '@');
pub const SELECTED: Ink = ink("selected", 0xFFFFFF, 'A');
pub const STORED: Ink = ink("stored normal", 0xDDE6F5, '↑');
pub const COMPUTED: Ink = ink("should be", 0x5DF08C, '◆');
pub const BACK: Ink = ink("back", 0xFF00D0, 'b');
/// What the overlay's `solid` puts where it has run out of triangles.
pub const FOG: Ink = ink("fog", 0x8E97A6, ' ');
pub const ADDED: Ink = ink("added", 0x5DF08C, '+');
pub const GONE: Ink = ink("gone", 0x900000, '-');
pub const UNREACHED: Ink = ink("not reached", 0x565E70, '╱');
pub const HELPED: Ink = ink("with help", 0x3C8C9E, '╲');
pub const BELOW: Ink = ink("below", 0x262D39, '`');
pub const UPSIDE_DOWN: Ink = ink("faces down", 0xB5489F, 'v');
pub const SPAWN: Ink = ink("spawn", 0x7CF29A, 'S');
pub const EXIT: Ink = ink("exit", 0x3FB8AF, 'E');
pub const DOOR: Ink = ink("door", 0xFFCE85, 'D');
pub const ACTOR: Ink = ink("actor", 0xFF9ECF, 'a');
pub const ROUTE: Ink = ink("route", 0xFF8A3D, '◆');
pub const RULER: Ink = ink("ruler", 0x6FF3FF, '1');

fn of_special(special: Special) -> Ink {
    match special {
        Special::Exit => EXIT,
        Special::Void => ink("void", 0x5A3E8C, 'V'),
        Special::Lava => ink("lava", 0xE8742C, '*'),
        Special::Climbable => ink("climbable", 0x8FD14F, 'H'),
        Special::Hookshot => ink("hookshot", 0xE86FB5, 'o'),
    }
}

#[rustfmt::skip]
const MATERIALS: [(u32, char); 16] = [
    (0x8A6B4A, '.'), (0xC2A968, ':'), (0x77808F, '·'), (0xB5707F, '%'), (0x3F7FA8, '~'), (0x2D5A94, 'w'), (0x3E7A3A, '"'),
    (0xD9692A, '*'), (0x4C8A4F, '\''), (0xA37D4F, '='), (0x96693B, '-'), (0x70573D, ','), (0x8FCBDB, '/'), (0x9E4A6B, '+'),
    (0xC4CFD9, 's'), (0x666666, '?'),
];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, strum::FromRepr, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum Colouring {
    // An overlay's block stores these numbers.
    #[default]
    Material = 0,
    Class = 1,
    Special = 2,
    Findings = 3,
}

impl Colouring {
    pub fn next(self) -> Self {
        Self::from_repr(self as u8 + 1).unwrap_or(Self::Material)
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// An ink for each triangle. Errors show whatever the colouring.
    pub fn inks(self, mesh: &Mesh, game: Game, findings: &[Finding]) -> Vec<Ink> {
        let of = |i: usize| {
            let (class, surface) = (mesh.triangles[i].plane.class(), mesh.surface(i).unwrap_or_default());
            let by_class = match class {
                Class::Floor => FLOOR,
                Class::Ceiling if self == Self::Class => CEILING,
                Class::Wall | Class::Ceiling => WALL,
            };
            let material = MATERIAL.get(surface);
            let (rgb, glyph) = MATERIALS[material as usize];
            match self {
                Self::Material if class == Class::Floor => {
                    ink(MATERIAL.meaning(material, game).unwrap_or("unknown"), rgb, glyph)
                }
                Self::Special => Special::of(surface, game).map_or(by_class, of_special),
                _ => by_class,
            }
        };
        let mut inks: Vec<Ink> = (0..mesh.triangles.len()).map(of).collect();
        // The triangles around a leak are sound, and may be whole floors, so they are coloured only on request.
        let is_at_fault =
            |finding: &Finding| finding.severity == Severity::Error && finding.rule.facts().stage != Stage::Walk;
        for finding in findings.iter().rev().filter(|finding| self == Self::Findings || is_at_fault(finding)) {
            finding.triangles.iter().for_each(|&i| inks[i] = of_severity(finding.severity));
        }
        inks
    }
}

pub fn of_severity(severity: Severity) -> Ink {
    if severity == Severity::Error { ERROR } else { WARNING }
}

/// The inks in use, errors first.
pub fn legend(inks: &[Ink]) -> Vec<Ink> {
    let mut legend: Vec<Ink> = Vec::new();
    for ink in inks {
        if !legend.iter().any(|known| known.glyph == ink.glyph) {
            legend.push(*ink);
        }
    }
    legend.sort_by_key(|ink| (*ink != ERROR, *ink != WARNING));
    legend
}

pub fn shade(rgb: Rgb, factor: f32) -> Rgb {
    rgb.map(|channel| (f32::from(channel) * factor) as u8)
}

/// `part` of the way from one colour to another.
pub fn blend(from: Rgb, to: Rgb, part: f32) -> Rgb {
    [0, 1, 2].map(|k| (f32::from(from[k]) + (f32::from(to[k]) - f32::from(from[k])) * part) as u8)
}

impl Ink {
    pub fn shaded(self, factor: f32) -> Self {
        Self { rgb: shade(self.rgb, factor), ..self }
    }

    /// Drawn in every cell, and at any scale.
    pub fn is_alarm(&self) -> bool {
        self.glyph == ERROR.glyph || self.glyph == WARNING.glyph || self.name == ADDED.name
    }
}
