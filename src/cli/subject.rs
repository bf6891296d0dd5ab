//! What a command works on: a game, live or from a file, or a file's mesh.

use super::args::Common;
use super::output::note;
use crate::collision::lint::{self, Finding};
use crate::collision::{Engine, Mesh};
use crate::error::{Context, Result};
use crate::formats::{Choice, Document, MeshFile};
use crate::game::moving::Pools;
use crate::game::{AttachedGame, Player, Profiles, Scene, attach};
use crate::patch::{self, Editor};
use std::path::Path;

pub enum Subject {
    Game(AttachedGame, Box<Scene>),
    File(Box<MeshFile>),
}

/// The source's file, if it is one.
pub fn document(common: &Common) -> Result<Option<Document>> {
    common.file.first().map(|path| Document::open(path)).transpose()
}

/// The game in the source; `None` if that is a file with no game in it.
pub fn game(common: &Common, document: Option<&Document>, profiles: &Profiles) -> Result<Option<AttachedGame>> {
    match document {
        None => attach::attach(&common.source(), profiles, None).map(Some),
        Some(document) => document
            .image()
            .map(|image| AttachedGame::of_image(image, profiles).context(document.path.display()))
            .transpose(),
    }
}

impl Subject {
    pub fn open(common: &Common) -> Result<Self> {
        Self::of(common, document(common)?.as_ref(), &common.choice(), &Profiles::load()?)
    }

    pub fn of(common: &Common, document: Option<&Document>, choice: &Choice, profiles: &Profiles) -> Result<Self> {
        let Some(game) = game(common, document, profiles)? else {
            let file = document.map(|document| document.mesh(choice)).transpose()?.unwrap_or_default();
            file.notes.iter().for_each(|words| note(words));
            return Ok(Self::File(Box::new(MeshFile { engine: common.game.or(file.engine), ..file })));
        };
        if patch::unfinished(&game) {
            note(
                "an earlier edit was cut off and is unfinished; the next editing command, such as `fix`, rolls it back",
            );
        }
        let scene = game.scene()?;
        Ok(Self::Game(game, Box::new(scene)))
    }

    /// The second file of `load` or `diff`. From a ROM, it is the subject's own scene unless `--scene` says otherwise.
    pub fn other(common: &Common, path: &Path, scene: Option<u16>) -> Result<MeshFile> {
        let document = Document::open(path)?;
        match document.image() {
            Some(image) => Ok(MeshFile::new(
                crate::formats::FileKind::Dump,
                AttachedGame::of_image(image, &Profiles::default())
                    .and_then(|game| game.scene())
                    .context(path.display())?
                    .mesh,
            )),
            None => document.mesh(&Choice { scene: common.scene.or(scene), ..common.choice() }),
        }
    }

    pub fn mesh(&self) -> &Mesh {
        match self {
            Self::Game(_, scene) => &scene.mesh,
            Self::File(file) => &file.mesh,
        }
    }

    pub fn engine(&self) -> Engine {
        match self {
            Self::Game(_, scene) => scene.engine(),
            Self::File(file) => file.engine.unwrap_or_default(),
        }
    }

    pub fn scene_id(&self) -> Option<u16> {
        match self {
            Self::Game(game, _) => Some(game.chain.scene_id),
            Self::File(file) => file.scene_id,
        }
    }

    pub fn actors(&self) -> Result<(Pools, Option<Player>)> {
        match self {
            Self::Game(game, scene) => game.actors(scene),
            Self::File(_) => Ok(Default::default()),
        }
    }

    pub fn findings(&self, common: &Common) -> Vec<Finding> {
        match self {
            Self::Game(_, scene) => scene.check(),
            Self::File(file) => lint::check(&file.mesh, &file.setting(common.game, common.scene)),
        }
    }

    /// An editor that writes nothing, for the journal.
    pub fn reader(&self) -> Result<Editor> {
        match self {
            Self::Game(game, _) => Editor::on_game(game, true),
            Self::File(file) => Editor::on_file(file, true),
        }
    }
}
