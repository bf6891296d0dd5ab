//! An OBJ's lines as a mesh.

use super::door;
use super::face::{ObjFace, fits_a_vertex, rounded};
use super::tags::{GroupTags, TagTable};
use crate::collision::{Bounds, Game, MAX_TRIANGLES, MAX_VERTICES, Mesh, Surface, Triangle, Vertex, triangulate};
use crate::error::{Context, Result};
use crate::level::{FileKind, FileLine, Scene};
use crate::text;
use glam::DVec3;
use rustc_hash::FxHashMap;
use std::sync::Arc;

const LONGEST_NAME: usize = 4096;
const MOST_CORNERS: usize = 256;
const MOST_UNKNOWN_TAGS: usize = 12;

/// Whether text has a vertex line. C never starts a line that way.
pub fn looks_like(text: &[u8]) -> bool {
    let starts = std::iter::once(0).chain(memchr::memchr2_iter(b'\n', b'\r', text).map(|at| at + 1));
    starts.into_iter().any(|start| {
        let mut rest = text[start..].iter().skip_while(|byte| matches!(byte, b' ' | b'\t'));
        matches!((rest.next(), rest.next()), (Some(b'v' | b'V'), Some(b' ' | b'\t')))
            && matches!(rest.find(|byte| !matches!(byte, b' ' | b'\t')), Some(b'0'..=b'9' | b'-' | b'+' | b'.'))
    })
}

struct UnknownTag {
    name: String,
    first_line: usize,
}

/// An OBJ's mesh, and the lines that it comes from.
pub struct Model {
    pub file: Scene,
    /// Scaled: those of the `v` lines, and then the corners of the doors' walls.
    pub positions: Vec<DVec3>,
    pub position_lines: Vec<usize>,
    /// One for each triangle.
    pub faces: Vec<ObjFace>,
    /// The triangles from this one on are the walls of doors.
    pub first_door: usize,
    /// The faces that those walls are made from.
    pub doors: Vec<ObjFace>,
}

#[derive(Default)]
struct Reader {
    scale: f64,
    /// Scaled, but not yet known to fit: only those that collision uses have to.
    positions: Vec<DVec3>,
    position_lines: Vec<usize>,
    group: GroupTags,
    group_name: Arc<str>,
    object_name: Arc<str>,
    faces: Vec<ObjFace>,
    /// The faces of each `#Door` group. SharpOcarina puts their walls after all other faces.
    doors: Vec<Vec<ObjFace>>,
    /// How many the mesh will have, with both walls of each door.
    triangles: usize,
    surfaces: FxHashMap<Surface, u16>,
    unknown_tags: Vec<UnknownTag>,
    polytypes: bool,
    tagged_objects: bool,
}

/// `game` is the one whose values the tags have.
pub fn read(text: &str, name: &str, scale: f64, game: Game) -> Result<Scene> {
    read_model(text, name, scale, game).map(|model| model.file)
}

pub fn read_model(text: &str, name: &str, scale: f64, game: Game) -> Result<Model> {
    let tags = TagTable::of(game)?;
    let mut reader = Reader { scale, ..Reader::default() };
    let mut joined = String::new();
    for (line, number) in text.lines().zip(1..) {
        let line = line.trim();
        if let Some(part) = line.strip_suffix('\\').filter(|_| !joined.is_empty() || line.starts_with(['f', 'v'])) {
            joined.extend([part, " "]);
            continue;
        }
        let whole =
            if joined.is_empty() { line.into() } else { std::borrow::Cow::from(std::mem::take(&mut joined) + line) };
        reader.line(&whole, number, &tags).context(format_args!("{name}:{number}"))?;
    }
    reader.finish(name).context(name)
}

impl Reader {
    fn line(&mut self, line: &str, number: usize, tags: &TagTable) -> Result<()> {
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let mut words = rest.split('#').next().unwrap_or_default().split_whitespace();
        match keyword {
            "v" | "V" => {
                let mut coordinate = || {
                    let word = words.next().ok_or_else(|| error!("a vertex needs three numbers"))?;
                    let value = word.parse::<f64>().ok().filter(|value| value.is_finite());
                    value.ok_or_else(|| error!("`{word}` is not a number; decimals take a point"))
                };
                self.positions.push(DVec3::new(coordinate()?, coordinate()?, coordinate()?) * self.scale);
                self.position_lines.push(number);
            }
            "g" | "G" if rest.len() > LONGEST_NAME => bail!("a group's name is longer than {LONGEST_NAME} bytes"),
            "g" | "G" => {
                self.group_name = rest.trim().into();
                self.open_group(tags.group(rest), number);
            }
            "o" | "O" => {
                self.object_name = rest[..rest.floor_char_boundary(LONGEST_NAME)].trim().into();
                self.tagged_objects |= rest.contains('#') || rest.contains("TAG_");
            }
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

    fn open_group(&mut self, group: GroupTags, line: usize) {
        if group.is_door && self.doors.last().is_none_or(|door| !door.is_empty()) {
            self.doors.push(Vec::new());
        }
        for name in group.unknown_tags.iter().filter(|_| !group.no_collision) {
            let is_new = self.unknown_tags.iter().all(|known| known.name != *name);
            if is_new && self.unknown_tags.len() <= MOST_UNKNOWN_TAGS {
                self.unknown_tags.push(UnknownTag { name: name.clone(), first_line: line });
            }
        }
        self.group = group;
    }

    fn corner(&self, word: &str) -> Result<usize> {
        let count = self.positions.len() as i64;
        let index: i64 =
            word.split('/').next().unwrap_or(word).parse().map_err(|_| error!("`{word}` is not a vertex index"))?;
        let at = if index < 0 { count + index } else { index - 1 };
        if !(0..count).contains(&at) {
            bail!("the face names vertex {index}, but {count} have been given so far");
        }
        let position = self.positions[at as usize].round();
        if !fits_a_vertex(position) {
            bail!("vertex {index} comes to {position}, outside -32768..32767; check --scale");
        }
        Ok(at as usize)
    }

    fn face(&mut self, corners: &[usize], line: usize) -> Result<()> {
        if !(3..=MOST_CORNERS).contains(&corners.len()) {
            bail!("a face needs 3 to {MOST_CORNERS} corners");
        }
        let next = self.surfaces.len() as u16;
        let surface = *self.surfaces.entry(self.group.surface.unwrap_or_default()).or_insert(next);
        let record = Triangle { surface, ..self.group.flags };
        let is_tagged = self.group.surface.is_some();
        self.polytypes |= self.group.has_polytype;
        let vertices: Vec<Vertex> = corners.iter().map(|&at| rounded(self.positions[at])).collect();
        let group = if self.group_name.is_empty() { &self.object_name } else { &self.group_name };
        for triangle in triangulate(&vertices) {
            let face = ObjFace {
                corners: triangle.map(|k| corners[k]),
                slots: triangle,
                record,
                is_tagged,
                group: group.clone(),
                line,
            };
            match self.doors.last_mut().filter(|_| self.group.is_door) {
                Some(door) => door.push(face),
                None => self.faces.push(face),
            }
            self.triangles += if self.group.is_door { 2 } else { 1 };
        }
        if self.triangles > MAX_TRIANGLES {
            bail!("the mesh has more than the {MAX_TRIANGLES} triangles that the game can index; simplify it");
        }
        Ok(())
    }

    /// Adds the doors' walls to the faces, now that their corners cannot be taken for the file's own.
    fn add_doors(&mut self) -> Result<()> {
        for door in &self.doors {
            for wall in door::walls(door, &mut self.positions, self.scale) {
                if !wall.corners.iter().all(|&at| fits_a_vertex(self.positions[at])) {
                    bail!("the #Door of line {} moves outside -32768..32767; check --scale", wall.line);
                }
                self.faces.push(wall);
            }
        }
        Ok(())
    }

    fn finish(mut self, name: &str) -> Result<Model> {
        let first_door = self.faces.len();
        self.add_doors()?;
        if self.faces.is_empty() {
            bail!("it has no faces that give collision");
        }
        let mut used: Vec<usize> = self.faces.iter().flat_map(|face| face.corners).collect();
        used.sort_unstable();
        let mut mesh = Mesh::default();
        let mut welded: FxHashMap<Vertex, usize> = FxHashMap::default();
        for vertex in used.into_iter().map(|at| rounded(self.positions[at])) {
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
        for face in &self.faces {
            let mut record = Triangle { plane: face.plane(&self.positions), ..face.record };
            record.set_words(face.vertices(&self.positions).map(|vertex| welded[&vertex] as u16), record.flag_bits());
            mesh.triangles.push(record);
        }
        let mut file = Scene::new(FileKind::Obj, mesh);
        let name: Arc<str> = name.into();
        file.source.lines = self.faces.iter().map(|face| FileLine { file: name.clone(), line: face.line }).collect();
        file.source.groups = self.faces.iter().map(|face| face.group.clone()).collect();
        file.source.untagged = (0..self.faces.len()).filter(|&i| !self.faces[i].is_tagged).collect();
        file.source.lacks_water = true;
        file.source.notes = self.notes();
        let Self { positions, position_lines, faces, doors, .. } = self;
        Ok(Model { file, positions, position_lines, faces, first_door, doors: doors.concat() })
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.unknown_tags.is_empty() {
            let shown = self.unknown_tags.iter().take(MOST_UNKNOWN_TAGS);
            let tags = text::join(shown.map(|tag| format!("#{} (line {})", tag.name, tag.first_line)), ", ");
            let more = if self.unknown_tags.len() > MOST_UNKNOWN_TAGS { " and more" } else { "" };
            notes.push(format!(
                "unknown tags are ignored: {tags}{more}. Check their spelling, their numbers and --game, or use #Raw"
            ));
        }
        if self.polytypes {
            let note = "#Polytype names a surface of the SharpOcarina project, which the OBJ does not hold; use #Raw";
            notes.push(note.into());
        }
        if self.tagged_objects {
            notes.push("tags on `o` lines are ignored, as in SharpOcarina; export with object groups".into());
        }
        notes
    }
}
