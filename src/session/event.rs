//! What a session tells its front end unasked, and on the way to a command's outcome.

use super::current::CurrentScene;
use super::documents::{EditDocument, Outcome, OverlayDocument};
use super::model::ModelDocument;
use super::open_scenes::ListedScene;
use super::walk_news::WalkNews;
use crate::Error;
use crate::formats::positions::SavedPosition;
use crate::patch::Entry;
use crate::playtest::Incident;
use std::path::PathBuf;

pub enum Event {
    /// Something that the user should know, whether or not the command then succeeds.
    Note(String),
    Progress(crate::check::Progress),
    /// A command that was sent to a `SessionThread` has ended.
    Done(Result<Outcome, Error>),
    /// There is no scene, and why.
    Waiting(Error),
    /// The game that the user chose or was first shown has ended. Nothing goes into another until he chooses that.
    ChosenGameEnded,
    /// The scene, its findings, or the player and the actors in it have changed.
    Scene(Box<CurrentScene>),
    /// The scenes of the files, to choose from.
    Scenes(Vec<ListedScene>),
    /// How many of them have edits that no export has.
    UnsavedScenes(usize),
    /// The saved positions of the scene with this id.
    Positions(Vec<SavedPosition>, u16),
    History {
        applied: Vec<Entry>,
        /// The label of the step that a redo would make.
        redoable: Option<String>,
    },
    Heap(Option<HeapUse>),
    /// Those that exist now, after `Command::ShowActors`.
    Actors(Vec<crate::level::Actor>),
    /// A scene that had edits has loaded again.
    Reloaded(Reload),
    /// The watched file was loaded, or refused; then the game keeps the mesh that it has.
    Watched {
        path: PathBuf,
        result: Result<Box<EditDocument>, Error>,
    },
    /// The findings of an editor's mesh have changed.
    Model(Box<ModelDocument>),
    /// A walk in the background has ended.
    WalkNews(WalkNews),
    /// What the overlay that the session keeps now shows, or why it cannot be drawn. The session goes on trying.
    Overlay(Result<OverlayDocument, Error>),
    /// Another plumb64 has been asked to draw or remove the overlay, so this session keeps it no longer.
    OverlayTakenOver,
    Incident(Box<Incident>),
    RecordingStopped(Error),
}

/// Bytes of the game's actor heap.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HeapUse {
    pub free: usize,
    pub total: usize,
}

pub enum Reload {
    EditsWentBackIn(Box<EditDocument>),
    AnotherMesh,
    /// The session is not to put them back.
    EditsLeftOut,
    /// The game that the user chose has ended, and this is another.
    AnotherProcess,
    Failed(Error),
}
