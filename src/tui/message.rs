//! What reaches the dashboard, and what it asks of its session.

use crate::Error;
use crate::formats::positions::SavedPosition;
use crate::game::GameSnapshot;
use crate::os::ProcessInfo;
use crate::patch::{Edit, Entry};
use crate::playtest::Incident;
use crate::render::ink::Colouring;
use crate::session::documents::OverlayDocument;
use crate::session::{FileScene, ListedScene, OverlayOptions, WalkNews, WalkStatus};
use crossterm::event::Event;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Debug)]
pub enum Message {
    Input(Event),
    Snapshot(Box<GameSnapshot>),
    FileScene(Arc<FileScene>),
    Scenes(Vec<ListedScene>),
    UnsavedScenes(usize),
    /// Those of the scene with this id.
    Positions(Vec<SavedPosition>, u16),
    /// There is no scene, and why.
    Waiting(Error),
    /// The edits now applied, and the one that redo would make.
    History(Vec<Entry>, Option<String>),
    /// Free and total bytes of the actor heap.
    Heap(Option<(usize, usize)>),
    /// Those that exist in the game now.
    Actors(Vec<crate::level::Actor>),
    Walk(WalkStatus, Option<WalkNews>),
    Done(String),
    Failed(String),
    Overlay(OverlayDocument),
    OverlayTakenOver,
    Recording(bool),
    Incident(Incident),
    Processes(Vec<ProcessInfo>),
    Quit,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Request {
    /// With the fingerprint of the mesh that the user saw it on.
    Edit(Edit, String),
    Undo,
    Redo,
    /// To a point in the scene with this id.
    Warp([f32; 3], u16),
    Export(PathBuf),
    Record(Option<PathBuf>),
    Mark(String),
    KeepEdits(bool),
    ShowActors(bool),
    /// `None` turns it off.
    Overlay(Option<OverlayOptions>),
    /// The selection and the colouring.
    OverlayFollows(Option<usize>, Colouring),
    SavePosition(SavedPosition),
    ForgetPosition(String),
    ListPositions,
    ListScenes,
    OpenScene(usize),
    WalkFrom([f32; 3]),
    ListProcesses,
    Attach(u32),
    NextDemoScene,
    Quit,
}
