//! Any file that plumb64 reads, told apart by content.

use super::c::{CFile, Define};
use super::encoding::{self, TEXT_LIMIT};
use super::image::{self, Image, ImageKind, UNPACKED_LIMIT};
use super::rom::{self, Rom};
use super::{archive, foreign, obj, rooms, scene_folder, zscene};
use crate::collision::lint::Owner;
use crate::collision::{Engine, Game, Mesh};
use crate::error::{Context, Result};
use crate::files;
use crate::level::{FileKind, Scene};
use std::path::{Path, PathBuf};

const MOST_HEADERS: usize = 256;

/// Which of a file's meshes to read, and how.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// The collision header, where there are several: a C name, or an offset such as `0x06001234`.
    pub name: Option<String>,
    /// The scene of a ROM.
    pub scene: Option<u16>,
    /// What an OBJ's positions are multiplied by; 1 if not given.
    pub scale: Option<f64>,
    /// The engine that the file is for, by which an OBJ's tags are read. If not given, it is the one that the file
    /// shows, or else Ocarina of Time.
    pub engine: Option<Engine>,
    /// What the build defines for C, each as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Whose collision it is, whatever the file says.
    #[doc(hidden)]
    pub owner: Option<Owner>,
    /// Whether the scene's rooms are read too, for their actors and objects and for which are indoors.
    #[doc(hidden)]
    pub with_actors: bool,
}

impl Choice {
    /// Gives a scene what the user has said of it.
    pub(crate) fn apply_to(&self, scene: &mut Scene) {
        scene.owner = self.owner.unwrap_or(scene.owner);
        scene.named_engine = self.engine;
        scene.named_id = self.scene;
    }

    fn obj_scale(&self) -> f64 {
        self.scale.unwrap_or(1.0)
    }

    /// The engine to read a file for, given the game that the file shows.
    fn engine_for(&self, shown: Option<Game>) -> Engine {
        self.engine.or(shown.map(Game::engine)).unwrap_or_default()
    }
}

enum Content {
    Image(Image),
    Binary(zscene::Binary),
    Rom(Rom),
    C(Box<CFile>),
    Obj { text: String, bytes: Vec<u8>, game: Option<Game> },
}

pub struct Document {
    pub path: PathBuf,
    content: Content,
    wrapping: Wrapping,
}

#[derive(Clone, Copy, PartialEq)]
enum Wrapping {
    None,
    Gzip,
    Zip,
}

impl Document {
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_with(path, &[])
    }

    /// `defines` are those of a [`Choice`]. A scene's folder, or its C file of commands, leads to its collision's file.
    pub fn open_with(path: &Path, defines: &[String]) -> Result<Self> {
        let defines = Define::parse_all(defines)?;
        let open = |path: &Path| Self::parse_with(path, files::read(path, UNPACKED_LIMIT)?, &defines);
        let document = if path.is_dir() { open(&scene_folder::scene_in(path)?)? } else { open(path)? };
        if matches!(&document.content, Content::C(c) if c.header_names().is_empty())
            && let Some(collision) = scene_folder::collision_beside(&document.path)
        {
            return open(&collision);
        }
        Ok(document)
    }

    /// `path` names the file in messages, and is where its includes are looked for.
    pub fn parse(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        Self::parse_with(path, bytes, &[])
    }

    fn parse_with(path: &Path, bytes: Vec<u8>, defines: &[Define]) -> Result<Self> {
        let (wrapping, unpacked) = match &bytes[..] {
            [b'P', b'K', 3, 4, ..] => (Wrapping::Zip, Some(archive::unzip(&bytes))),
            packed if image::is_gzip(packed) => (Wrapping::Gzip, Some(image::gunzip(packed))),
            _ => (Wrapping::None, None),
        };
        let document = |content, wrapping| Self { path: path.to_owned(), content, wrapping };
        let plain = match unpacked {
            None => bytes,
            Some(Ok(plain)) => {
                drop(bytes);
                plain
            }
            Some(Err(failure)) => {
                let object = zscene::Binary::object(&bytes).filter(zscene::Binary::has_real_mesh);
                let object = object.ok_or(failure).context(path.display())?;
                return Ok(document(Content::Binary(object), Wrapping::None));
            }
        };
        Ok(document(Self::content(path, plain, defines)?, wrapping))
    }

    /// An object may open with any bytes, so it is what a file is that does not live up to its opening.
    fn content(path: &Path, bytes: Vec<u8>, defines: &[Define]) -> Result<Content> {
        let object = zscene::Binary::object(&bytes);
        let is_real_object = object.as_ref().is_some_and(zscene::Binary::has_real_mesh);
        let by_opening = if let Some(order) = rom::order_of(&bytes) {
            Rom::parse(bytes, order).map(Content::Rom).context(path.display())
        } else if let Some(image) = Image::parse(&bytes).transpose() {
            image.map(Content::Image).context(path.display())
        } else if let Some(scene) =
            zscene::Binary::scene(&bytes).filter(|scene| !is_real_object || scene.has_real_mesh())
        {
            Ok(Content::Binary(scene))
        } else if let Err(refusal) = foreign::refuse(path, &bytes) {
            Err(refusal)
        } else {
            return object.map_or_else(|| Self::text(path, &bytes, defines), |object| Ok(Content::Binary(object)));
        };
        by_opening.or_else(|failure| object.filter(|_| is_real_object).map(Content::Binary).ok_or(failure))
    }

    fn text(path: &Path, bytes: &[u8], defines: &[Define]) -> Result<Content> {
        let name = path.display();
        let is_text = !encoding::unmark(&bytes[..bytes.len().min(4096)]).bytes.contains(&0);
        if bytes.is_empty() {
            bail!("{name} is empty");
        }
        if !is_text {
            let hint = match bytes.len() {
                0x40_0000 | 0x80_0000 => "it has the size of a RAM dump, but lacks the console's exception vectors",
                length if length > zscene::SEGMENT_SIZE => {
                    "it is no ROM or save state that plumb64 knows, and is past the limit of 16 MiB for a scene or an object"
                }
                _ if bytes.iter().filter(|&&byte| byte == 0).count() * 20 < bytes.len()
                    && std::str::from_utf8(bytes).is_ok() =>
                {
                    "it has NUL bytes, which text does not; save it again as plain text"
                }
                _ => {
                    "it is not a scene, an object with collision, a ROM, a RAM dump or a save state that plumb64 knows"
                }
            };
            bail!("{name}: {hint}");
        }
        if bytes.len() > TEXT_LIMIT {
            bail!("{name} is larger than the limit of {} MiB for text", TEXT_LIMIT / files::MIB);
        }
        let is_obj = obj::looks_like(&encoding::unmark(bytes).bytes);
        Ok(if is_obj {
            let text = encoding::clean_within_limit(path, bytes)?;
            Content::Obj { game: obj::game_of(&text)?, text, bytes: bytes.to_vec() }
        } else {
            Content::C(Box::new(CFile::parse(path, bytes, defines)?))
        })
    }

    pub fn image(&self) -> Option<&Image> {
        if let Content::Image(image) = &self.content { Some(image) } else { None }
    }

    /// `None` for what no edit is written as: a zip, a save state, or text with no collision in it.
    pub fn kind(&self) -> Option<FileKind> {
        match &self.content {
            _ if self.wrapping == Wrapping::Zip => None,
            Content::Image(image) => (image.kind == ImageKind::Dump).then_some(FileKind::Dump),
            Content::Binary(binary) => Some(binary.kind()),
            Content::Rom(_) => Some(FileKind::Rom),
            Content::C(c) => (!c.header_names().is_empty()).then_some(FileKind::C),
            Content::Obj { .. } => Some(FileKind::Obj),
        }
    }

    /// The scenes that a command covers: all of a ROM's unless one is chosen.
    pub fn choices(&self, choice: &Choice) -> Vec<Choice> {
        match &self.content {
            Content::Rom(rom) if choice.scene.is_none() => {
                rom.scene_ids().into_iter().map(|id| Choice { scene: Some(id), ..choice.clone() }).collect()
            }
            _ => vec![choice.clone()],
        }
    }

    /// This file, then the others of its scene and every file that they include, whether or not the mesh comes from it.
    pub fn paths(&self) -> Vec<PathBuf> {
        if let Content::C(c) = &self.content { c.paths() } else { vec![self.path.clone()] }
    }

    pub fn mesh(&self, choice: &Choice) -> Result<Scene> {
        let mut file = self.read(choice)?;
        if !file.source.alternates.is_empty() {
            let others = file.source.alternates.join(", ");
            file.source.notes.push(format!("alternate headers have other collision, which --name chooses: {others}"));
        }
        Ok(file)
    }

    /// Reads each header of the file, or of the chosen scene of a ROM, unless one is chosen by name.
    pub fn for_each_mesh(&self, choice: &Choice, mut visit: impl FnMut(Result<Scene>)) {
        let mut names = match &self.content {
            Content::C(c) if choice.name.is_none() => c.header_names(),
            Content::Binary(binary) if choice.name.is_none() => binary.header_names(),
            _ => Vec::new(),
        };
        if names.len() > MOST_HEADERS {
            let path = self.path.display();
            return visit(Err(error!("{path} has more than {MOST_HEADERS} collision headers; choose one with --name")));
        }
        if names.len() <= 1 {
            // A ROM's scene shows its alternates only once it is unpacked.
            let first = self.read(choice);
            names = first.as_ref().map_or(Vec::new(), |file| file.source.alternates.clone());
            visit(first);
        }
        for name in names {
            visit(self.read(&Choice { name: Some(name), ..choice.clone() }));
        }
    }

    fn read(&self, choice: &Choice) -> Result<Scene> {
        let (path, name) = (self.path.display(), choice.name.as_deref());
        let mut file = match &self.content {
            Content::Image(image) => {
                bail!("{path} is a {}; `export` takes its scene's collision out first", image.kind)
            }
            Content::Binary(binary) => {
                let mut file = binary.read_with_level(name, choice.engine).context(&path)?;
                if choice.with_actors {
                    let engine = choice.engine.or(file.engine).unwrap_or_default();
                    rooms::add_to(&mut file.level, engine, |room| rooms::read_binary_beside(&self.path, room));
                }
                file
            }
            Content::Rom(rom) => rom.read(choice.scene, name, choice.with_actors).context(&path)?,
            Content::C(c) => {
                let game = c.game();
                let level = c.level(name, choice.engine_for(game), choice.with_actors);
                Scene { level, engine: game.map(Game::engine), ..c.read(name)? }
            }
            Content::Obj { text, game, .. } => {
                let file = obj::read(text, &path.to_string(), choice.obj_scale(), choice.engine_for(*game).game())?;
                Scene { engine: game.map(Game::engine), ..file }
            }
        };
        file.mesh.within_limits().context(path)?;
        file.source.path = Some(self.path.clone());
        choice.apply_to(&mut file);
        Ok(file)
    }

    /// The file's bytes with these meshes in it and all else kept.
    pub fn rewrite(&self, meshes: &[(Choice, Mesh)]) -> Result<Vec<u8>> {
        let Some((choice, mesh)) = meshes.first() else { return files::read(&self.path, UNPACKED_LIMIT) };
        let name = choice.name.as_deref();
        let bytes = match &self.content {
            Content::Binary(binary) => binary.rewrite(name, mesh),
            Content::Rom(rom) => {
                rom.rewrite(&meshes.iter().map(|(choice, mesh)| (choice.scene, mesh)).collect::<Vec<_>>(), name)
            }
            Content::C(c) => c.rewrite(name, mesh),
            Content::Obj { bytes, game, .. } => {
                obj::rewrite(bytes, choice.obj_scale(), choice.engine_for(*game).game(), mesh).map(|obj| obj.bytes)
            }
            Content::Image(image) => Err(error!("a {} is edited as a game is", image.kind)),
        };
        self.wrap(bytes.context(self.path.display())?)
    }

    /// The mesh that this file will give once `mesh` is written into it. Only an OBJ numbers and bounds it anew.
    pub fn as_stored(&self, choice: &Choice, mesh: &Mesh) -> Result<Mesh> {
        let Content::Obj { bytes, game, .. } = &self.content else { return Ok(mesh.clone()) };
        Ok(obj::rewrite(bytes, choice.obj_scale(), choice.engine_for(*game).game(), mesh)
            .context(self.path.display())?
            .mesh)
    }

    /// `bytes` packed as this file was.
    pub fn wrap(&self, bytes: Vec<u8>) -> Result<Vec<u8>> {
        match self.wrapping {
            Wrapping::None => Ok(bytes),
            Wrapping::Gzip => Ok(image::gzip(&bytes)),
            Wrapping::Zip => bail!("{} is a zip, which plumb64 does not write; unpack it first", self.path.display()),
        }
    }
}
