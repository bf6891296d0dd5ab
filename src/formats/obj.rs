//! Wavefront OBJ, plain or with SharpOcarina's tags in group names.

use super::{FileKind, MeshFile, Place};
use crate::collision::surface::*;
use crate::collision::{Bounds, Flag, MAX_TRIANGLES, MAX_VERTICES, Mesh, Triangle, Vertex, cross, vector};
use crate::error::{Context, Result};
use crate::text;
use glam::DVec3;
use rustc_hash::FxHashMap;
use std::fmt::Write;

const MOST_CORNERS: usize = 256;

#[rustfmt::skip]
const TAGS: [(&str, Field, u32); 38] = [
    ("dirt", MATERIAL, 0), ("sand", MATERIAL, 1), ("stone", MATERIAL, 2), ("wetstone", MATERIAL, 3),
    ("shallowwater1", MATERIAL, 4), ("shallowwater2", MATERIAL, 5), ("tallgrass", MATERIAL, 6), ("lava", MATERIAL, 7),
    ("snow", MATERIAL, 8), ("plankwood", MATERIAL, 9), ("wood", MATERIAL, 10), ("grass", MATERIAL, 11),
    ("ceramic", MATERIAL, 12), ("carpet", MATERIAL, 13),
    ("noledgeclimb", WALL_TYPE, 1), ("ladder", WALL_TYPE, 2), ("topladder", WALL_TYPE, 3), ("climbable", WALL_TYPE, 4),
    ("crawl", WALL_TYPE, 5),
    ("grounddamage", FLOOR_TYPE, 2), ("lava", FLOOR_TYPE, 3), ("quicksand", FLOOR_TYPE, 4), ("ice", FLOOR_TYPE, 5),
    ("nofalldamage", FLOOR_TYPE, 6), ("jabujabu", FLOOR_TYPE, 8), ("killinglava", FLOOR_TYPE, 9),
    ("killingquicksand", FLOOR_TYPE, 12),
    ("smallvoid", FLOOR_PROPERTY, 5), ("autograbclimb", FLOOR_PROPERTY, 6), ("noledgejump", FLOOR_PROPERTY, 9),
    ("dive", FLOOR_PROPERTY, 11), ("void", FLOOR_PROPERTY, 12),
    ("steep", FLOOR_EFFECT, 1), ("hookshot", HOOKSHOT, 1), ("walldamage", WALL_DAMAGE, 1),
    ("grounddamage", WALL_DAMAGE, 1), ("blockepona", HORSE_BLOCKED, 1), ("lower1unit", SOFT, 1),
];

/// Tags with a hex number: its digits, its field, and the factor and offset that make the field's value.
#[rustfmt::skip]
const NUMBERED: [(&str, usize, Field, u32, u32); 7] = [
    ("exit", 2, EXIT, 1, 1), ("camera", 1, CAMERA, 1, 0), ("echo", 2, ECHO, 1, 0), ("indoorenv", 2, LIGHT_SETTING, 1, 0),
    ("environment", 1, LIGHT_SETTING, 4, 0), ("speed", 1, CONVEYOR_SPEED, 1, 0), ("direction", 2, CONVEYOR_DIRECTION, 1, 0),
];

const FLAG_TAGS: [(&str, Flag); 4] = [
    ("IgnoreCamera", Flag::IGNORE_CAMERA),
    ("IgnoreActors", Flag::IGNORE_ACTORS),
    ("IgnoreProjectiles", Flag::IGNORE_PROJECTILES),
    // Adds nothing to the speed that #Raw gives, and sets the flag.
    ("Speed0", Flag::CONVEYOR),
];

/// What a group's name says about its faces.
#[derive(Default)]
struct Group {
    surface: Surface,
    flags: Triangle,
    no_collision: bool,
    two_sided: bool,
    polytype: bool,
}

impl Group {
    fn named(name: &str) -> Self {
        let name = name.to_ascii_lowercase().replace("tag_", "#");
        let after = |tag: &str| name.split('#').skip(1).find_map(|part| part.strip_prefix(tag));
        let has = |tag: &str| after(tag).is_some();
        let number = |tag: &str, digits: usize| {
            let rest = after(tag)?;
            let length = rest.bytes().take(digits).take_while(u8::is_ascii_hexdigit).count();
            u64::from_str_radix(&rest[..length], 16).ok()
        };
        let raw = number("raw", 16).unwrap_or(0);
        let mut group = Self {
            surface: Surface([(raw >> 32) as u32, raw as u32]),
            no_collision: has("nocollision") || has("blackplane"),
            two_sided: has("door"),
            polytype: has("polytype"),
            ..Self::default()
        };
        let plain = TAGS.into_iter().filter(|(tag, ..)| has(tag)).map(|(_, field, value)| (field, value));
        let numbered = NUMBERED.into_iter().filter_map(|(tag, digits, field, factor, offset)| {
            Some((field, number(tag, digits)? as u32 * factor + offset))
        });
        plain.chain(numbered).for_each(|(field, value)| group.surface.0[field.word] |= field.bits(value));
        FLAG_TAGS.iter().for_each(|(tag, flag)| flag.set(&mut group.flags, has(&tag.to_ascii_lowercase())));
        let moves = number("speed", 1).or(number("direction", 2)).is_some();
        Flag::CONVEYOR.set(&mut group.flags, moves && !has("waterstream"));
        group
    }
}

/// Whether text has a vertex line. C never starts a line that way.
pub fn looks_like(text: &[u8]) -> bool {
    let starts = std::iter::once(0).chain(memchr::memchr2_iter(b'\n', b'\r', text).map(|at| at + 1));
    starts.into_iter().any(|start| {
        let mut rest = text[start..].iter().skip_while(|byte| matches!(byte, b' ' | b'\t'));
        matches!((rest.next(), rest.next()), (Some(b'v' | b'V'), Some(b' ' | b'\t')))
            && matches!(rest.find(|byte| !matches!(byte, b' ' | b'\t')), Some(b'0'..=b'9' | b'-' | b'+' | b'.'))
    })
}

struct Face {
    /// Indices into the file's positions.
    corners: [usize; 3],
    /// With its surface and flags, but no vertices or plane yet.
    record: Triangle,
    line: usize,
}

#[derive(Default)]
struct Reader {
    /// Scaled and rounded, but not yet known to fit: only those that collision uses have to.
    positions: Vec<DVec3>,
    group: Group,
    faces: Vec<Face>,
    surfaces: FxHashMap<Surface, u16>,
    polytypes: bool,
    tagged_objects: bool,
}

pub fn read(text: &str, name: &str, scale: f64, _game: crate::collision::Game) -> Result<MeshFile> {
    let mut reader = Reader::default();
    let mut joined = String::new();
    for (line, number) in text.lines().zip(1..) {
        let line = line.trim();
        if let Some(part) = line.strip_suffix('\\').filter(|_| !joined.is_empty() || line.starts_with(['f', 'v'])) {
            joined.extend([part, " "]);
            continue;
        }
        let whole =
            if joined.is_empty() { line.into() } else { std::borrow::Cow::from(std::mem::take(&mut joined) + line) };
        reader.line(&whole, number, scale).context(format_args!("{name}:{number}"))?;
    }
    reader.finish(name).context(name)
}

impl Reader {
    fn line(&mut self, line: &str, number: usize, scale: f64) -> Result<()> {
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let mut words = rest.split('#').next().unwrap_or_default().split_whitespace();
        match keyword {
            "v" | "V" => {
                let mut coordinate = || {
                    let word = words.next().ok_or_else(|| error!("a vertex needs three numbers"))?;
                    let value = word.parse::<f64>().ok().filter(|value| value.is_finite());
                    value.ok_or_else(|| error!("`{word}` is not a number; decimals take a point"))
                };
                self.positions.push((DVec3::new(coordinate()?, coordinate()?, coordinate()?) * scale).round());
            }
            "g" | "G" => self.group = Group::named(rest),
            "o" | "O" => self.tagged_objects |= rest.contains('#'),
            "f" | "F" if !self.group.no_collision => {
                let corners: Vec<usize> =
                    words.take(MOST_CORNERS + 1).map(|word| self.corner(word)).collect::<Result<_>>()?;
                self.face(&corners, number)?;
            }
            _ if keyword.starts_with(['v', 'f']) && keyword.contains([',', ';']) => {
                bail!("OBJ separates values with spaces, not with commas or semicolons");
            }
            _ => {}
        }
        Ok(())
    }

    fn corner(&self, word: &str) -> Result<usize> {
        let count = self.positions.len() as i64;
        let index: i64 =
            word.split('/').next().unwrap_or(word).parse().map_err(|_| error!("`{word}` is not a vertex index"))?;
        let at = if index < 0 { count + index } else { index - 1 };
        if !(0..count).contains(&at) {
            bail!("the face names vertex {index}, but {count} have been given so far");
        }
        let position = self.positions[at as usize];
        if position.min_element() < -32768.0 || position.max_element() > 32767.0 {
            bail!("vertex {index} comes to {position}, outside -32768..32767; check --scale");
        }
        Ok(at as usize)
    }

    fn vertex(&self, at: usize) -> Vertex {
        self.positions[at].to_array().map(|v| v as i16)
    }

    fn face(&mut self, corners: &[usize], line: usize) -> Result<()> {
        if !(3..=MOST_CORNERS).contains(&corners.len()) {
            bail!("a face needs 3 to {MOST_CORNERS} corners");
        }
        let next = self.surfaces.len() as u16;
        let record = Triangle { surface: *self.surfaces.entry(self.group.surface).or_insert(next), ..self.group.flags };
        self.polytypes |= self.group.polytype;
        for [a, b, c] in triangulate(&corners.iter().map(|&at| self.vertex(at)).collect::<Vec<_>>()) {
            self.faces.push(Face { corners: [corners[a], corners[b], corners[c]], record, line });
            if self.group.two_sided {
                self.faces.push(Face { corners: [corners[a], corners[c], corners[b]], record, line });
            }
        }
        if self.faces.len() > MAX_TRIANGLES {
            bail!("the mesh has more than the {MAX_TRIANGLES} triangles that the game can index; simplify it");
        }
        Ok(())
    }

    fn finish(self, name: &str) -> Result<MeshFile> {
        if self.faces.is_empty() {
            bail!("it has no faces that give collision");
        }
        let mut used: Vec<usize> = self.faces.iter().flat_map(|face| face.corners).collect();
        used.sort_unstable();
        let mut mesh = Mesh::default();
        let mut welded: FxHashMap<Vertex, usize> = FxHashMap::default();
        for vertex in used.into_iter().map(|at| self.vertex(at)) {
            welded.entry(vertex).or_insert_with(|| {
                mesh.vertices.push(vertex);
                mesh.vertices.len() - 1
            });
        }
        if mesh.vertices.len() > MAX_VERTICES {
            mesh.within_limits()?;
        }
        mesh.bounds = Bounds::around(mesh.vertices.iter().copied());
        mesh.surfaces = vec![Surface::default(); self.surfaces.len()];
        self.surfaces.iter().for_each(|(&surface, &index)| mesh.surfaces[usize::from(index)] = surface);
        for &Face { corners, mut record, .. } in &self.faces {
            let corners = corners.map(|at| self.vertex(at));
            record.set_words(corners.map(|corner| welded[&corner] as u16), record.flag_bits());
            // Where `dist` does not fit, the normal is still right, and `check` names the overflow.
            let direction = || crate::Plane::facing(cross(corners), [0; 3]);
            record.plane = crate::Plane::through(corners).or_else(|_| direction()).unwrap_or_default();
            mesh.triangles.push(record);
        }
        let mut file = MeshFile::new(FileKind::Obj, mesh);
        let name: std::sync::Arc<str> = name.into();
        file.places = self.faces.iter().map(|face| Place { file: name.clone(), line: face.line }).collect();
        if self.polytypes {
            let note = "#Polytype names a surface of the SharpOcarina project, which the OBJ does not hold; use #Raw";
            file.notes.push(note.into());
        }
        if self.tagged_objects {
            file.notes.push("tags on `o` lines are ignored, as in SharpOcarina; export with object groups".into());
        }
        Ok(file)
    }
}

/// A fan, as SharpOcarina makes, unless the face is concave and a fan would cover what the face does not.
fn triangulate(corners: &[Vertex]) -> Vec<[usize; 3]> {
    let fan = |ring: &[usize]| (1..ring.len() - 1).map(|k| [ring[0], ring[k], ring[k + 1]]).collect::<Vec<_>>();
    let area = |t: [usize; 3]| cross(t.map(|k| corners[k]));
    let mut ring: Vec<usize> = (0..corners.len()).collect();
    let normal: DVec3 = fan(&ring).into_iter().map(area).sum();
    let turn = |t: [usize; 3]| area(t).dot(normal);
    let mut triangles = Vec::new();
    while fan(&ring).into_iter().any(|t| turn(t) < 0.0) {
        let around = |k: usize| [ring[(k + ring.len() - 1) % ring.len()], ring[k], ring[(k + 1) % ring.len()]];
        let is_ear = |&k: &usize| {
            let [a, b, c] = around(k);
            let apart = |p: usize| [a, b, c].iter().all(|&corner| vector(corners[corner]) != vector(corners[p]));
            let within = |p: usize| [[a, b, p], [b, c, p], [c, a, p]].into_iter().all(|t| turn(t) >= 0.0);
            turn([a, b, c]) > 0.0 && !ring.iter().any(|&p| apart(p) && within(p))
        };
        let Some(ear) = (0..ring.len()).find(is_ear).filter(|_| ring.len() > 3) else { break };
        triangles.push(around(ear));
        ring.remove(ear);
    }
    triangles.extend(fan(&ring));
    triangles
}

/// An OBJ that keeps corners, order, surfaces and flags. It has no place for planes or water.
pub fn write(mesh: &Mesh) -> Result<String> {
    let mut out = String::from("# Collision exported by plumb64. Scale 1, y is up.\n");
    out.extend(mesh.vertices.iter().map(|vertex| format!("v {}\n", text::join(vertex, " "))));
    out += "vt 0 0\nvn 0 1 0\n";
    let mut last = String::new();
    for (i, triangle) in mesh.triangles.iter().enumerate() {
        if mesh.corners(i).is_none() {
            bail!("triangle {i} has a vertex index past the array, which an OBJ cannot hold");
        }
        let [first, second] = mesh.surface(i).unwrap_or_default().0;
        let flags: String =
            FLAG_TAGS.iter().filter(|(_, flag)| flag.on(triangle)).map(|(tag, _)| format!("#{tag}")).collect();
        let tags = format!("#Raw{first:08X}{second:08X}{flags}");
        if tags != last {
            let _ = writeln!(out, "g Collision{i}{tags}");
            last = tags;
        }
        let _ = writeln!(out, "f {}", text::join(triangle.indices().map(|v| format!("{}/1/1", v + 1)), " "));
    }
    Ok(out)
}
