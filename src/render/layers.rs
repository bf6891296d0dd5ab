//! What a level holds besides its triangles, as named marks on a picture.

use super::ink::{self, Ink};
use super::{Form, Paper, ScreenPoint, ScreenShape, heading, on_top, pointer};
use crate::collision::surface::EXIT;
use crate::collision::{Finding, Mesh, centre};
use crate::level::{Actor, Level, SceneHeader};
use crate::text;
use glam::{Vec2, Vec3};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

const LONGEST_NAME: usize = 24;

#[derive(Debug, Clone, PartialEq)]
pub struct Pin {
    pub position: [f32; 3],
    pub ink: Ink,
    pub name: String,
    pub kind: PinKind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PinKind {
    Plain,
    Facing(i16),
    /// With the rooms behind it and before it.
    Door {
        yaw: i16,
        rooms: [i8; 2],
    },
}

/// The main header's spawns and doors, and the exits. The later of two marks on one spot is the one that shows.
pub fn ways_in_and_out(mesh: &Mesh, level: &Level) -> Vec<Pin> {
    let header = level.headers.first();
    let doors = header.and_then(|header| header.doors.as_ref()).into_iter().flatten().map(|door| Pin {
        position: door.position.map(f32::from),
        ink: ink::DOOR,
        name: String::new(),
        kind: PinKind::Door { yaw: door.yaw, rooms: door.rooms },
    });
    let spawns = header.into_iter().flat_map(SceneHeader::placed_spawns).map(|(number, spawn)| Pin {
        position: spawn.position.map(f32::from),
        ink: ink::SPAWN,
        name: format!("spawn {number}"),
        kind: PinKind::Facing(spawn.yaw),
    });
    doors.chain(exits(mesh)).chain(spawns).collect()
}

/// One pin for each exit, on the triangle that is nearest to the middle of them all.
fn exits(mesh: &Mesh) -> impl Iterator<Item = Pin> {
    let mut exits: BTreeMap<u32, Vec<Vec3>> = BTreeMap::new();
    for (i, _, corners) in mesh.whole() {
        let exit = EXIT.get(mesh.surface(i).unwrap_or_default());
        if exit != 0 {
            exits.entry(exit).or_default().push(centre(corners).into());
        }
    }
    exits.into_iter().filter_map(|(exit, centres)| {
        let middle = centres.iter().sum::<Vec3>() / centres.len() as f32;
        let nearest = centres.into_iter().min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)))?;
        Some(Pin { position: nearest.into(), ink: ink::EXIT, name: format!("exit {exit}"), kind: PinKind::Plain })
    })
}

/// What a walk has found, the gravest last.
pub fn walked(findings: &[&Finding]) -> impl Iterator<Item = Pin> {
    findings.iter().rev().map(|finding| Pin {
        position: finding.position,
        ink: ink::of_severity(finding.severity),
        name: finding.rule.name().into(),
        kind: PinKind::Plain,
    })
}

pub fn actors(actors: &[Actor]) -> Vec<Pin> {
    let pin = |actor: &Actor| {
        let known = actor.what.name().or(actor.what.constant.as_deref());
        let name = known.map(|name| name.trim_start_matches("ACTOR_").into());
        let name: String = name.or(actor.what.id.map(|id| format!("{id:#06X}"))).unwrap_or_default();
        // A name from a file takes one cell for each letter, whatever it holds.
        let letters = text::one_line(&name).chars().take(LONGEST_NAME).collect::<Vec<_>>();
        let name = letters.into_iter().map(|letter| if letter.is_ascii_graphic() { letter } else { '?' }).collect();
        Pin { position: actor.position.map(f32::from), ink: ink::ACTOR, name, kind: PinKind::Plain }
    };
    actors.iter().map(pin).collect()
}

/// Draws every pin's mark, and each name that has room beside its mark.
pub fn draw<'a>(
    pins: impl Iterator<Item = &'a Pin>,
    paper: Paper,
    project: &impl Fn([f32; 3]) -> ScreenPoint,
    draw: &mut impl FnMut(ScreenShape),
) {
    let is_on_paper = |at: &ScreenPoint| (0..2).all(|k| (0.0..paper.size[k]).contains(&at[k]));
    let pins: Vec<_> = pins.map(|pin| (pin, on_top(project(pin.position)))).filter(|pin| is_on_paper(&pin.1)).collect();
    let mut lettering = Lettering { paper, taken: FxHashSet::default() };
    for &(pin, at) in &pins {
        let facing = if let PinKind::Facing(yaw) = pin.kind { Some(yaw) } else { None };
        let arrow = facing.map(|yaw| pointer(at, heading(pin.position, yaw, project), pin.ink, paper));
        for shape in arrow.into_iter().chain([ScreenShape { form: Form::Mark(at), ink: pin.ink, triangle: None }]) {
            if let Form::Mark([x, y, _]) = shape.form {
                // In pixels a mark is wider than a letter.
                let overhang = if paper.is_fine { paper.letter[0] / 2.0 } else { 0.0 };
                let places = [-overhang, overhang].map(|aside| lettering.place_of(Vec2::new(x + aside, y)));
                lettering.taken.extend(places);
            }
            draw(shape);
        }
    }
    let mut named_rooms = Vec::new();
    for &(pin, [x, y, _]) in pins.iter().rev() {
        let at = Vec2::new(x, y);
        if let PinKind::Door { yaw, rooms } = pin.kind {
            let ahead = heading(pin.position, yaw, project) * Vec2::from(paper.letter) * Vec2::new(2.5, 1.2);
            for (room, side) in rooms.into_iter().zip([-1.0, 1.0]).filter(|(room, _)| *room >= 0) {
                let [column, row] = lettering.place_of(at + ahead * side);
                let name = format!("r{room}");
                let column = if ahead.x * side < 0.0 { column + 1 - name.len() as i32 } else { column };
                // In cells there is room to name each room only once.
                if (paper.is_fine || !named_rooms.contains(&room))
                    && lettering.write(&name, [column, row], pin.ink, draw)
                {
                    named_rooms.push(room);
                }
            }
        } else {
            let ([column, row], length) = (lettering.place_of(at), pin.name.len() as i32);
            let places = [[2, 0], [-1 - length, 0], [-length / 2, 1], [-length / 2, -1]];
            places.iter().any(|[right, down]| lettering.write(&pin.name, [column + right, row + down], pin.ink, draw));
        }
    }
}

/// The picture as a grid of letters, of which none is written over.
struct Lettering {
    paper: Paper,
    taken: FxHashSet<[i32; 2]>,
}

impl Lettering {
    fn place_of(&self, point: Vec2) -> [i32; 2] {
        (point / Vec2::from(self.paper.letter)).floor().to_array().map(|place| place as i32)
    }

    /// Returns whether there was room.
    fn write(&mut self, words: &str, [column, row]: [i32; 2], ink: Ink, draw: &mut impl FnMut(ScreenShape)) -> bool {
        let ([columns, rows], end) = (self.place_of(self.paper.size.into()), column + words.len() as i32);
        let is_inside = column >= 0 && end <= columns && (0..rows).contains(&row);
        // Names may cover only so much of the map.
        let is_crowded = self.taken.len() as i32 > columns * rows / 7;
        if !is_inside || is_crowded || (column..end).any(|column| self.taken.contains(&[column, row])) {
            return false;
        }
        self.taken.extend((column - 1..=end).map(|column| [column, row]));
        for (glyph, column) in words.chars().zip(column..) {
            let at = (Vec2::new(column as f32, row as f32) + 0.5) * Vec2::from(self.paper.letter);
            draw(ScreenShape {
                form: Form::Letter(on_top([at.x, at.y, 0.0])),
                ink: Ink { glyph, ..ink },
                triangle: None,
            });
        }
        true
    }
}
