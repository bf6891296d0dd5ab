//! From declarations to a mesh, remembering which text gave each number.

use super::bulk::without_bulk;
use super::defines::Define;
use super::expression::{CValue, Parser, Scalar};
use super::level::LevelText;
use super::lexer::SourceSpan;
use super::neighbours::{self, Neighbours};
use super::preprocess::{self, PreprocessOptions};
use super::unit::{Declaration, LeftOut, Names, RecordType, Unit};
use super::{game, includes, table};
use crate::collision::{Bounds, Engine, Game, Mesh, Plane, Surface, Triangle, WaterBox};
use crate::formats::encoding::{self, ByteOrderMark, TEXT_LIMIT};
use crate::formats::rooms;
use crate::formats::scene_folder::{self, COMMAND_ENDINGS};
use crate::level::{FileKind, Level, Scene, SceneSource};
use crate::{Error, Result, files, text};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Where a header's values have these pointers.
const TRIANGLES: usize = 9;
const SURFACES: usize = 10;
const CAMERAS: usize = 11;

pub struct CFile {
    pub(super) unit: Unit,
    neighbours: Neighbours,
    /// The file beside it that has its scene's commands.
    scene_path: Option<PathBuf>,
    scene: Option<Unit>,
    pub(super) defines: Vec<Define>,
    pub(super) mark: ByteOrderMark,
    pub(super) is_lossy: bool,
}

/// The values of the bounds, vertices, triangles, surface types and water boxes.
pub(super) type Scalars = [Vec<Scalar>; 5];

/// A scene's or a room's file of commands.
fn read_commands(path: &Path, defines: &[Define], drops_bulk: bool) -> Result<Unit> {
    let (bytes, mut unit) = (files::read(path, TEXT_LIMIT)?, Unit::default());
    let text = encoding::unmark(&bytes).bytes;
    let text = if drops_bulk { without_bulk(&text) } else { text.into_owned() };
    let options = PreprocessOptions { defines, word_arrays: &Names::new(), only: None, with_level: true };
    preprocess::run(&mut unit, path, text, options)?;
    Ok(unit)
}

/// How many spawns the scene has whose commands are in this file.
pub fn spawn_count(path: &Path) -> Option<usize> {
    LevelText { units: vec![&read_commands(path, &[], true).ok()?], engine: Engine::default() }.spawn_count()
}

impl CFile {
    pub fn parse(path: &Path, bytes: &[u8], defines: &[Define]) -> Result<Self> {
        let unknown_level = |failure: Error| format!("the level is unknown, as it could not be read: {failure}");
        let mut file = Self::parse_alone(path, bytes, defines, true).or_else(|failure| {
            let mut file = Self::parse_alone(path, bytes, defines, false)?;
            file.unit.notes.push(unknown_level(failure));
            Ok::<_, Error>(file)
        })?;
        file.scene_path = scene_folder::commands_beside(path);
        match file.scene_path.as_ref().map(|scene| read_commands(scene, defines, false)) {
            Some(Ok(unit)) => file.scene = Some(unit),
            Some(Err(failure)) => file.unit.notes.push(unknown_level(failure)),
            None => {}
        }
        Ok(file)
    }

    fn parse_alone(path: &Path, bytes: &[u8], defines: &[Define], with_level: bool) -> Result<Self> {
        let text = encoding::unmark(bytes);
        let mut unit = Unit::default();
        let options = PreprocessOptions { defines, word_arrays: &Names::new(), only: None, with_level };
        preprocess::run(&mut unit, path, text.bytes.into_owned(), options)?;

        // Only the header, which comes last, tells which `u32` array holds surface types.
        let undefined = neighbours::undefined_arrays(&unit);
        let options = PreprocessOptions { word_arrays: &undefined, ..options };
        if !undefined.is_empty() {
            let own_text = std::mem::take(&mut unit.sources.files[0].bytes);
            unit = Unit::default();
            preprocess::run(&mut unit, path, own_text, options)?;
        }
        let neighbours = neighbours::link(&mut unit, PreprocessOptions { with_level: false, ..options })?;
        Ok(Self {
            unit,
            neighbours,
            scene_path: None,
            scene: None,
            defines: defines.to_vec(),
            mark: text.mark,
            is_lossy: text.is_lossy,
        })
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        let mut paths = includes::every_file(&self.unit.sources.files);
        let mut others = self.neighbours.paths.clone();
        others.extend(self.scene_path.clone());
        others.extend(self.scene.iter().flat_map(|scene| includes::every_file(&scene.sources.files)));
        if self.scene_path.is_some() || !self.unit.tables.is_empty() {
            others.extend(rooms::all_beside(&paths[0], &COMMAND_ENDINGS));
        }
        for other in others {
            if !paths.contains(&other) {
                paths.push(other);
            }
        }
        paths
    }

    fn units(&self) -> Vec<&Unit> {
        std::iter::once(&self.unit).chain(&self.scene).collect()
    }

    /// The game whose names this file and its scene's use.
    pub fn game(&self) -> Option<Game> {
        game::game_of(&self.units())
    }

    /// What this file and its scene's say of the level around a header. What cannot be understood is unknown.
    pub fn level(&self, name: Option<&str>, engine: Engine, with_actors: bool) -> Level {
        let sources = &self.unit.sources;
        let Ok(header) = self.header(name) else { return Level::default() };
        let Ok(values) = Parser::initialiser(&self.unit, header) else { return Level::default() };
        let text = LevelText { units: self.units(), engine };
        let level = text.headers(sources.text(header.name));
        let cameras = match values[CAMERAS].value {
            CValue::Name(table) => text.cameras(sources.text(table)),
            // With no scene around it, a null pointer may be `export`'s, for the author to fill in.
            CValue::Int(0) if !level.headers.is_empty() => Some(Vec::new()),
            _ => None,
        };
        let surface_count = self.surface_count(values[SURFACES]);
        let mut level = Level { cameras, surface_count, ..level };
        level.forget_placeholder_cameras();
        if with_actors {
            level.add_rooms(|room| {
                let path = rooms::beside(&sources.files[0].path, room, &COMMAND_ENDINGS);
                let unit = path.and_then(|path| read_commands(&path, &self.defines, true).ok());
                unit.map(|unit| LevelText { units: vec![&unit], engine }.room_headers(room)).unwrap_or_default()
            });
        }
        level
    }

    fn surface_count(&self, pointer: Scalar) -> Option<usize> {
        let CValue::Name(name) = pointer.value else { return None };
        let array = self.unit.find(name)?;
        let written = Parser::initialiser(&self.unit, array).ok()?.len() / RecordType::Surface.width();
        // An array of plain words states twice as many, and has no braced records.
        let stated = table::stated_length(&self.unit, array).filter(|_| array.records > 0);
        Some(written.max(stated.unwrap_or(0)))
    }

    /// The name of a header's array of triangles.
    fn triangle_array(&self, name: Option<&str>) -> Result<Arc<str>> {
        let pointer = Parser::initialiser(&self.unit, self.header(name)?)?[TRIANGLES];
        let span = if let CValue::Name(array) = pointer.value { array } else { pointer.site };
        Ok(self.unit.sources.quote(span).into())
    }

    pub fn header_names(&self) -> Vec<String> {
        self.unit.headers().map(|header| String::from_utf8_lossy(self.unit.sources.text(header.name)).into()).collect()
    }

    /// The headers that only another build has.
    fn headers_left_out(&self) -> impl Iterator<Item = &LeftOut> {
        let unit = &self.unit;
        unit.left_out.iter().filter(|found| found.kind == RecordType::Header && unit.find(found.name).is_none())
    }

    fn notes(&self) -> Vec<String> {
        let of_other_builds =
            self.headers_left_out().filter(|header| self.unit.tested_name(header.condition).is_some());
        let mut notes = self.unit.notes.clone();
        notes.extend(of_other_builds.map(|header| self.unit.explain(header).to_string()));
        notes
    }

    /// Why there is no array `name`, which the header names at `site`.
    fn undefined(&self, name: SourceSpan, site: SourceSpan) -> Error {
        let sources = &self.unit.sources;
        if let Some(left_out) = self.unit.find_left_out(sources.text(name)) {
            return self.unit.explain(left_out);
        }
        let why = match self.neighbours.failures.get(sources.text(name)) {
            Some(why) => why,
            None => "is not defined in this file or in a .c file beside it; #include the file that has it",
        };
        sources.fail(site, format!("`{}` {why}", sources.quote(name)))
    }

    pub(super) fn header(&self, name: Option<&str>) -> Result<&Declaration> {
        let sources = &self.unit.sources;
        let headers: Vec<&Declaration> = self.unit.headers().collect();
        let left_out = match name {
            Some(name) => self.headers_left_out().find(|header| sources.text(header.name) == name.as_bytes()),
            None => self.headers_left_out().find(|_| headers.is_empty()),
        };
        if let Some(left_out) = left_out {
            return Err(self.unit.explain(left_out));
        }
        let (file, names) =
            (&sources.files[0].name, text::join(headers.iter().take(40).map(|found| sources.quote(found.name)), ", "));
        match (name, &headers[..]) {
            (_, []) => bail!(
                "{file} has neither a CollisionHeader nor OBJ vertices; fast64 puts collision in a file that ends in _col.c"
            ),
            (None, [only]) => Ok(only),
            (None, _) => bail!("{file} has {} collision headers; choose one with --name: {names}", headers.len()),
            (Some(name), _) => match headers.iter().find(|found| sources.text(found.name) == name.as_bytes()) {
                Some(found) => Ok(found),
                None => bail!("{file} has no collision header `{name}`, only {names}"),
            },
        }
    }

    /// The array that `pointer` names, cut to `count` records.
    fn array(&self, kind: RecordType, pointer: Scalar, count: Option<Scalar>) -> Result<Vec<Scalar>> {
        let sources = &self.unit.sources;
        let values = |name| match self.unit.find(name) {
            Some(array) => Ok((array.kind, Parser::initialiser(&self.unit, array)?)),
            None => Err(self.undefined(name, pointer.site)),
        };
        let (found, mut all) = match pointer.value {
            CValue::Name(name) => values(name)?,
            CValue::Int(0) => (kind, Vec::new()),
            _ => return Err(sources.fail(pointer.site, format!("expected the name of a {} array", kind.name()))),
        };
        if found != kind {
            return Err(
                sources.fail(pointer.site, format!("expected an array of {}, found {}", kind.name(), found.name()))
            );
        }
        let have = all.len() / kind.width();
        let wanted = match (count, pointer.value) {
            (None, _) => have,
            (Some(Scalar { value: CValue::Count(of), .. }), CValue::Name(name))
                if sources.text(of) == sources.text(name) =>
            {
                have
            }
            (Some(Scalar { value: CValue::Count(of), .. }), _) => {
                values(of).map(|(kind, all)| all.len() / kind.width())?
            }
            (Some(count), _) => self.integer(count, 0, 0xFFFF)? as usize,
        };
        if wanted > have {
            let why = format!("the header counts {wanted} of {}, but the array has {have}", kind.name());
            return Err(sources.fail(pointer.site, why));
        }
        all.truncate(wanted * kind.width());
        Ok(all)
    }

    pub(super) fn scalars(&self, name: Option<&str>) -> Result<Scalars> {
        let h = Parser::initialiser(&self.unit, self.header(name)?)?;
        Ok([
            h[..6].to_vec(),
            self.array(RecordType::Vertex, h[7], Some(h[6]))?,
            self.array(RecordType::Triangle, h[TRIANGLES], Some(h[8]))?,
            self.array(RecordType::Surface, h[SURFACES], None)?,
            self.array(RecordType::Water, h[13], Some(h[12]))?,
        ])
    }

    fn integer(&self, scalar: Scalar, least: i64, most: i64) -> Result<i64> {
        let value = Parser::number_in(&self.unit, scalar.value, Some(scalar.site))?;
        if !(least as f64..=most as f64).contains(&value.trunc()) {
            return Err(self.unit.sources.fail(scalar.site, format!("{value} does not fit in {least}..{most}")));
        }
        Ok(value as i64)
    }

    /// Sixteen bits, signed or not.
    fn halves<const N: usize>(&self, scalars: &[Scalar]) -> Result<[i16; N]> {
        let mut halves = [0; N];
        for (half, &scalar) in halves.iter_mut().zip(scalars) {
            *half = self.integer(scalar, -0x8000, 0xFFFF)? as i16;
        }
        Ok(halves)
    }

    /// A position may be a hex pattern, but a decimal past 32767 would wrap to the other side of the world.
    fn position(&self, scalars: &[Scalar]) -> Result<[i16; 3]> {
        for &scalar in &scalars[..3] {
            if !self.unit.sources.text(scalar.site).iter().any(|byte| byte.eq_ignore_ascii_case(&b'x')) {
                self.integer(scalar, -0x8000, 0x7FFF)?;
            }
        }
        self.halves(scalars)
    }

    fn word(&self, scalar: Scalar) -> Result<u32> {
        Ok(self.integer(scalar, i32::MIN.into(), u32::MAX.into())? as u32)
    }

    pub fn read(&self, name: Option<&str>) -> Result<Scene> {
        let [bounds, vertices, triangles, surfaces, water] = self.scalars(name)?;
        let triangle = |scalars: &[Scalar]| {
            let [surface, a, b, c, x, y, z, dist] = self.halves(scalars)?;
            Ok(Triangle {
                surface: surface as u16,
                words: [a, b, c].map(|v| v as u16),
                plane: Plane { normal: [x, y, z], dist },
            })
        };
        let water_box = |s: &[Scalar]| {
            Ok(WaterBox { corner: self.position(s)?, size: self.halves(&s[3..])?, properties: self.word(s[5])? })
        };
        let mesh = Mesh {
            bounds: Bounds { min: self.position(&bounds)?, max: self.position(&bounds[3..])? },
            vertices: vertices.chunks(3).map(|s| self.position(s)).collect::<Result<_>>()?,
            triangles: triangles.chunks(8).map(triangle).collect::<Result<_>>()?,
            surfaces: surfaces
                .chunks(2)
                .map(|s| Ok(Surface([self.word(s[0])?, self.word(s[1])?])))
                .collect::<Result<_>>()?,
            water_boxes: water.chunks(6).map(water_box).collect::<Result<_>>()?,
        };
        let places = triangles.chunks(8).map(|scalars| self.unit.sources.place(scalars[0].site)).collect();
        let groups = vec![self.triangle_array(name)?; mesh.triangles.len()];
        let header = self.unit.sources.text(self.header(name)?.name);
        let owner = self.unit.usage.owner_of(header).unwrap_or_default();
        let name = Some(String::from_utf8_lossy(header).into_owned());
        let notes = self.notes();
        let source = SceneSource { kind: FileKind::C, lines: places, groups, name, notes, ..SceneSource::default() };
        Ok(Scene { mesh, owner, source, ..Scene::default() })
    }
}
