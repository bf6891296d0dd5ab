//! A mesh that an editor sends inside a request of `serve`, as its modeller has it: not welded, and with no planes.

use super::baseline::{self, BaselineEntry};
use super::c;
use super::inline_level::{InlineActor, InlineDoor, InlineSpawn, NameOrNumber};
use super::obj::{ObjFace, TagTable, door_walls, fits_a_vertex, rounded};
use crate::collision::surface::{FIELDS, MATERIAL, MATERIALS};
use crate::collision::{Bounds, Flag, Game, MAX_TRIANGLES, Mesh, Surface, Triangle, Vertex, WaterBox, cross};
use crate::error::{Context, Result};
use crate::level::{Camera, Exit, FileKind, Level, Scene, SceneHeader, SceneSource};
use crate::text;
use glam::DVec3;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A byte counts each list of a scene.
const MOST_OF_A_LIST: usize = 255;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct InlineMesh {
    /// x, y and z of each in turn, with y up.
    vertices: Vec<f64>,
    /// What the vertices are multiplied by.
    pub scale: Option<f64>,
    /// Three vertex numbers for each.
    triangles: Vec<usize>,
    surfaces: Vec<InlineSurface>,
    /// One number into `surfaces` for each triangle.
    triangle_surfaces: Vec<usize>,
    /// `None` leaves the running scene its own.
    water: Option<Vec<InlineWater>>,
    spawns: Option<Vec<InlineSpawn>>,
    doors: Option<Vec<InlineDoor>>,
    /// These three are the lengths of the scene's lists.
    exits: Option<u8>,
    cameras: Option<u8>,
    rooms: Option<u8>,
    /// Those of all rooms.
    actors: Option<Vec<InlineActor>>,
    /// A list for each room in turn.
    objects: Vec<Vec<NameOrNumber>>,
    /// What the scene loads for all its rooms.
    keep: Option<Vec<NameOrNumber>>,
    indoor_rooms: Vec<u8>,
    paths: Option<Vec<Vec<Vertex>>>,
    /// The text of a baseline that the editor keeps with the mesh.
    baseline: String,
}

/// With `fields`, those and `flags` give the surface. Without, SharpOcarina's tags in its name do.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct InlineSurface {
    name: String,
    fields: Option<BTreeMap<String, serde_json::Value>>,
    flags: Vec<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct InlineWater {
    corner: Vertex,
    size: [i16; 2],
    properties: u32,
}

/// What one of the sent surfaces makes of its triangles.
#[derive(Default)]
struct Treatment {
    name: Arc<str>,
    /// `None` if nothing gives it.
    surface: Option<Surface>,
    flags: Triangle,
    no_collision: bool,
    is_door: bool,
}

/// Where a triangle of the mesh came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SentTriangle {
    pub sent_triangle: usize,
    /// The sent vertices at its corners; `None` for a wall of a `#Door`, which lies elsewhere.
    pub sent_vertices: Option<[usize; 3]>,
}

impl InlineMesh {
    pub fn at_scale(&self, scale: Option<f64>) -> Self {
        Self { scale, ..self.clone() }
    }

    pub fn baseline(&self) -> Result<Vec<BaselineEntry>> {
        if self.baseline.is_empty() { Ok(Vec::new()) } else { baseline::parse(&self.baseline).context("`baseline`") }
    }

    /// The mesh, with an [`SentTriangle`] for each triangle. Those that have no area are left out, as exporters do.
    pub fn read(&self, game: Game) -> Result<(Scene, Vec<SentTriangle>)> {
        let mut notes = Vec::new();
        let treatments = self.treatments(game, &mut notes)?;
        let mut positions = self.positions()?;
        let sent_vertices = positions.len();
        let (mut faces, mut doors): (Vec<ObjFace>, BTreeMap<usize, Vec<ObjFace>>) = Default::default();
        let mut surfaces: Vec<Surface> = Vec::new();
        let mut numbers: FxHashMap<Surface, u16> = FxHashMap::default();
        for (triangle, corners) in self.corners(sent_vertices)?.iter().enumerate() {
            let number = self.triangle_surfaces.get(triangle).copied().unwrap_or(0);
            let Some(treatment) = treatments.get(number) else {
                bail!("triangle {triangle} has surface {number}, and `surfaces` has {}", self.surfaces.len());
            };
            if treatment.no_collision {
                continue;
            }
            let surface = *numbers.entry(treatment.surface.unwrap_or_default()).or_insert_with_key(|&surface| {
                surfaces.push(surface);
                surfaces.len() as u16 - 1
            });
            let (record, is_tagged) = (Triangle { surface, ..treatment.flags }, treatment.surface.is_some());
            let group = treatment.name.clone();
            let face = ObjFace { corners: *corners, slots: [0, 1, 2], record, is_tagged, group, line: triangle };
            if treatment.is_door { doors.entry(number).or_default() } else { &mut faces }.push(face);
        }
        for door in doors.values() {
            faces.extend(door_walls(door, &mut positions, self.scale.unwrap_or(1.0)));
        }
        if let Some(&vertex) = faces.iter().flat_map(|face| &face.corners).find(|&&at| !fits_a_vertex(positions[at])) {
            bail!("vertex {vertex} comes to {}, outside -32768..32767; check the scale", positions[vertex].round());
        }
        faces.retain(|face| cross(face.vertices(&positions)) != DVec3::ZERO);
        // Ocarina of Time takes a level triangle's first corner for its lowest, so exporters put that one first.
        for face in &mut faces {
            let corners = face.vertices(&positions);
            face.corners.rotate_left((0..3).min_by_key(|&k| corners[k][1]).unwrap_or(0));
        }
        if faces.is_empty() {
            bail!("the mesh has no triangles that give collision");
        }

        let water_boxes = self.water.iter().flatten().map(InlineWater::water_box).collect();
        let mesh = Mesh { surfaces, water_boxes, ..welded(&faces, &positions)? };
        mesh.within_limits()?;
        let origin = |face: &ObjFace| SentTriangle {
            sent_triangle: face.line,
            sent_vertices: Some(face.corners).filter(|corners| corners[0] < sent_vertices),
        };
        let source = SceneSource {
            kind: FileKind::Inline,
            groups: faces.iter().map(|face| face.group.clone()).collect(),
            untagged: (0..faces.len()).filter(|&i| !faces[i].is_tagged).collect(),
            sent_triangles: faces.iter().map(|face| face.line).collect(),
            lacks_water: self.water.is_none(),
            notes,
            ..SceneSource::default()
        };
        let scene = Scene { mesh, level: self.level(game)?, source, ..Scene::default() };
        Ok((scene, faces.iter().map(origin).collect()))
    }

    fn positions(&self) -> Result<Vec<DVec3>> {
        let scale = self.scale.unwrap_or(1.0);
        let (points, []) = self.vertices.as_chunks::<3>() else {
            bail!("`vertices` has {} numbers, and needs three for each", self.vertices.len());
        };
        if scale <= 0.0 {
            bail!("`scale` must be a number above 0");
        }
        Ok(points.iter().map(|&point| DVec3::from(point) * scale).collect())
    }

    fn corners(&self, vertices: usize) -> Result<&[[usize; 3]]> {
        let (triangles, []) = self.triangles.as_chunks::<3>() else {
            bail!("`triangles` has {} numbers, and needs three for each", self.triangles.len());
        };
        if triangles.len() > MAX_TRIANGLES {
            bail!("the mesh has more than the {MAX_TRIANGLES} triangles that the game can index; simplify it");
        }
        if let Some(at) = self.triangles.iter().position(|&vertex| vertex >= vertices) {
            bail!("triangle {} names vertex {}, and the mesh has {vertices}", at / 3, self.triangles[at]);
        }
        if !self.triangle_surfaces.is_empty() && self.triangle_surfaces.len() != triangles.len() {
            bail!("`triangle_surfaces` has {} numbers for {} triangles", self.triangle_surfaces.len(), triangles.len());
        }
        Ok(triangles)
    }

    fn treatments(&self, game: Game, notes: &mut Vec<String>) -> Result<Vec<Treatment>> {
        if self.surfaces.is_empty() {
            return Ok(vec![Treatment::default()]);
        }
        let (tags, mut treatments, mut unknown_tags) = (TagTable::of(game)?, Vec::new(), Vec::new());
        for (number, sent) in self.surfaces.iter().enumerate() {
            let name = sent.name.as_str().into();
            if let Some(fields) = &sent.fields {
                let about = || format!("surface {number} ({})", sent.name);
                let (surface, flags) = (surface_of(fields).context(about())?, flags_of(&sent.flags).context(about())?);
                treatments.push(Treatment { name, surface: Some(surface), flags, ..Treatment::default() });
                continue;
            }
            let group = tags.group(&sent.name);
            unknown_tags.extend(group.unknown_tags.iter().map(|tag| format!("#{tag}")));
            let (surface, flags, no_collision, is_door) =
                (group.surface, group.flags, group.no_collision, group.is_door);
            treatments.push(Treatment { name, surface, flags, no_collision, is_door });
        }
        if !unknown_tags.is_empty() {
            notes.push(format!("unknown tags are ignored: {}", text::join(unknown_tags.iter().take(8), ", ")));
        }
        Ok(treatments)
    }

    fn level(&self, game: Game) -> Result<Level> {
        let most = MOST_OF_A_LIST * self.rooms.map_or(1, usize::from).max(1);
        if self.actors.as_ref().is_some_and(|actors| actors.len() > most) {
            bail!("there are more than {most} actors, and a room has at most {MOST_OF_A_LIST}");
        }
        let objects = |list: &Vec<NameOrNumber>| list.iter().map(|object| object.object(game)).collect();
        let header = SceneHeader {
            spawns: self.spawns.as_ref().map(|spawns| spawns.iter().map(InlineSpawn::spawn).collect()),
            exits: self.exits.map(|count| vec![Exit::default(); count.into()]),
            doors: self.doors.as_ref().map(|doors| doors.iter().map(|door| door.door(game)).collect()).transpose()?,
            rooms: self.rooms.map(usize::from),
            actors: self.actors.as_ref().map(|actors| actors.iter().map(|actor| actor.actor(game)).collect()),
            objects: (0..=u8::MAX).zip(self.objects.iter().map(objects)).collect(),
            keep: self.keep.as_ref().map(objects),
            indoor_rooms: self.indoor_rooms.clone(),
            paths: self.paths.clone(),
            ..SceneHeader::default()
        };
        let cameras = self.cameras.map(|count| vec![Camera::default(); count.into()]);
        Ok(Level { headers: Vec::from_iter(header.unless_blank()), cameras, ..Level::default() })
    }
}

/// Corners in the same place become one vertex, in the order of their first use.
fn welded(faces: &[ObjFace], positions: &[DVec3]) -> Result<Mesh> {
    let (mut mesh, mut numbers) = (Mesh::default(), FxHashMap::<Vertex, usize>::default());
    for face in faces {
        let indices = face.corners.map(|corner| {
            *numbers.entry(rounded(positions[corner])).or_insert_with_key(|&vertex| {
                mesh.vertices.push(vertex);
                mesh.vertices.len() - 1
            })
        });
        let mut record = Triangle { plane: face.plane(positions), ..face.record };
        record.set_words(indices.map(|index| index as u16), record.flag_bits());
        mesh.triangles.push(record);
    }
    mesh.within_limits()?;
    mesh.bounds = Bounds::around(mesh.vertices.iter().copied());
    Ok(mesh)
}

/// A value is a number, or a name that `set --surface` or the decompilations' headers have.
fn surface_of(fields: &BTreeMap<String, serde_json::Value>) -> Result<Surface> {
    let mut surface = Surface::default();
    for (name, value) in fields {
        let Some(field) = FIELDS.into_iter().find(|field| field.name == name) else {
            bail!("there is no field `{name}`, only {}", text::join(FIELDS.map(|field| field.name), ", "));
        };
        let of_word = |word: &str| {
            let material = MATERIALS
                .iter()
                .position(|known| field == MATERIAL && known.eq_ignore_ascii_case(word.trim()))
                .map(|at| at as u64);
            material.or(text::number(word).ok()).or(c::constant(word.trim().as_bytes()).map(|value| value as u64))
        };
        let number = value.as_u64().or(value.as_bool().map(u64::from)).or(value.as_str().and_then(of_word));
        match number.filter(|&number| number <= field.most().into()) {
            Some(number) => field.set(&mut surface, number as u32),
            None => bail!("{name} is {value}, and must be a number from 0 to {}", field.most()),
        }
    }
    Ok(surface)
}

fn flags_of(names: &[String]) -> Result<Triangle> {
    let mut flags = Triangle::default();
    for name in names {
        let Some(flag) = Flag::ALL.into_iter().find(|flag| flag.name == name) else {
            bail!("there is no flag `{name}`, only {}", text::join(Flag::ALL.map(|flag| flag.name), ", "));
        };
        flag.set(&mut flags, true);
    }
    Ok(flags)
}

impl InlineWater {
    fn water_box(&self) -> WaterBox {
        WaterBox { corner: self.corner, size: self.size, properties: self.properties }
    }
}
