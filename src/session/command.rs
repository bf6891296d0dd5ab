//! What a front end can ask of a session.

use super::commands::move_actor::MoveActorOptions;
use super::selection::Selection;
use super::slot_choice::SlotChoice;
use crate::check::{AcceptOptions, CheckOptions, Interrupt, WalkOptions};
use crate::collision::Vertex;
use crate::explore::Body;
use crate::formats::Choice;
use crate::formats::inline_mesh::InlineMesh;
use crate::formats::positions::SavedPosition;
use crate::game::overlay_block::{OverlayMode, OverlaySettings};
use crate::patch::export::ExportFormat;
use crate::patch::{Assignment, Edit};
use crate::render::ink::Colouring;
use std::path::PathBuf;

#[derive(Debug, Clone)]
pub enum Command {
    Doctor,
    Info,
    Level,
    List {
        triangles: Option<Selection>,
        filter: Option<String>,
    },
    Probe([f32; 3]),
    /// The points of a table.
    ProbeTable(PathBuf),
    /// The moves of a table.
    ProbeMoves(PathBuf),
    Check(CheckOptions),
    /// The findings are those that the session shows, or else those that such a check finds.
    Accept(AcceptOptions, Option<Box<CheckOptions>>),
    Diff(PathBuf),
    Inline(InlineCommand, Box<InlineMesh>),
    Model(ModelCommand),
    /// A command with options of its own, in place of the session's.
    With {
        choice: Choice,
        slot: Option<SlotChoice>,
        read_only: bool,
        force: bool,
        command: Box<Command>,
    },
    History,
    Edit(EditCommand, EditOptions),
    Mend(FindingChoice, EditOptions),
    /// With an editor's mesh, which the game must have, the findings are that one's.
    Replay(FindingChoice, Option<Box<InlineMesh>>),
    Enter(EnterOptions),
    Warp {
        to: WarpTarget,
        /// The scene that the user had in view; in another, nothing is done.
        scene_id: Option<u16>,
    },
    MoveActor(MoveActorOptions),
    /// For the dashboard, which lets the user choose one to move.
    ListActors,
    Export {
        path: PathBuf,
        format: Option<ExportFormat>,
        rom: Option<PathBuf>,
    },
    Map {
        path: PathBuf,
        options: MapOptions,
    },
    Dump(PathBuf),
    /// Writes the Blender add-on's zip. Needs no source.
    AddOn {
        path: PathBuf,
        /// The Windows build that it is to hold, in place of this program.
        for_windows: Option<PathBuf>,
    },
    Overlay(OverlayCommand),
    /// Needs no source.
    Report {
        logs: Vec<PathBuf>,
        page: Option<PathBuf>,
    },
    /// Loads a file now and on every save.
    Watch {
        path: PathBuf,
        fix: bool,
    },
    StartRecording(PathBuf),
    StopRecording,
    Mark(String),
    /// Whether edits go back in when their scene loads again.
    KeepEdits(bool),
    /// Whether to tell the front end of the running game's actors, once a second.
    ShowActors(bool),
    /// These three are about the scene in play.
    SavePosition(SavedPosition),
    ForgetPosition(String),
    ListPositions,
    /// Turns to the session's files and folders, whose scenes are then opened and edited in memory.
    OpenFiles,
    ListScenes,
    /// By its place in the list.
    OpenScene(usize),
    /// Walks the open scene from this point, in place of its spawns.
    WalkFrom([f32; 3]),
    /// Gives up the edits to files that no export has. Without it they are kept for the next session.
    DiscardEdits,
    ListProcesses,
    Attach(u32),
    /// The game that is attached now, or else the next, takes the place of one that has ended.
    ChooseGame,
}

/// What is to be done with a mesh that an editor has sent.
#[derive(Debug, Clone)]
pub enum InlineCommand {
    /// `name` is what the history calls it.
    Load {
        name: String,
        fix: bool,
        dry_run: bool,
    },
    Check(CheckOptions),
    Mend(FindingChoice),
    Pull,
    Underfoot,
}

/// For the mesh that an editor is working on, which the session keeps.
#[derive(Debug, Clone)]
pub enum ModelCommand {
    /// Takes the place of the last one. With no options it is checked, and not walked.
    Follow(Box<InlineMesh>, Option<WalkOptions>),
    Accept(AcceptOptions),
    Mend(FindingChoice),
    /// By its number as it was sent.
    Why(usize, Option<Body>),
    Ruler([[f32; 3]; 2], Option<Body>),
}

#[derive(Debug, Clone)]
pub enum EditCommand {
    /// With no selection, the planes that `check` calls errors.
    Fix(Option<Selection>),
    FixAll,
    SetNormal {
        triangle: Selection,
        direction: [f64; 3],
        dist: Option<i16>,
    },
    SetSurface(Selection, Vec<Assignment>),
    Flip(Selection),
    MoveVertex {
        index: usize,
        to: Vertex,
    },
    /// An edit that was previewed or proved, with the fingerprint of the mesh that it was worked out for.
    Previewed {
        edit: Edit,
        fingerprint: String,
    },
    Undo {
        all: bool,
    },
    Redo,
    Apply(PathBuf),
    Load {
        path: PathBuf,
        fix: bool,
    },
    LoadInline {
        mesh: Box<InlineMesh>,
        name: String,
        fix: bool,
    },
}

/// The findings that a command is for, and the walk that finds them.
#[derive(Debug, Clone, Default)]
pub struct FindingChoice {
    /// With none, all that it can be for.
    pub ids: Vec<String>,
    pub walk: WalkOptions,
    pub interrupt: Interrupt,
}

#[derive(Debug, Clone)]
pub struct EnterOptions {
    /// A number, or a name in a project. With none, the present one.
    pub entrance: Option<String>,
    pub at: Option<[f32; 3]>,
    pub interrupt: Interrupt,
}

#[derive(Debug, Clone, Default)]
pub struct EditOptions {
    pub dry_run: bool,
    /// For a file: where the edited copy goes.
    pub output: Option<PathBuf>,
}

#[derive(Debug, Clone)]
pub struct MapOptions {
    pub colouring: Colouring,
    /// The scene is walked too, if it has a start.
    pub explore: Option<WalkOptions>,
    pub interrupt: Interrupt,
}

#[derive(Debug, Clone)]
pub enum OverlayCommand {
    /// Draws it from the next poll on, until it is turned off or the session ends.
    Keep(OverlayOptions),
    /// Draws it and leaves it there. `output` is for a dump: where the changed copy goes.
    Once {
        options: OverlayOptions,
        output: Option<PathBuf>,
    },
    Off {
        output: Option<PathBuf>,
    },
    /// What the dashboard has selected, and how it colours.
    Follow {
        selection: Option<usize>,
        colouring: Colouring,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OverlayOptions {
    pub mode: OverlayMode,
    pub colouring: Colouring,
    /// The most that are drawn.
    pub triangles: usize,
}

impl OverlayOptions {
    /// So many take 81 KiB of the game's heap.
    pub const USUAL_TRIANGLES: usize = 500;
    pub const MOST_TRIANGLES: usize = 10_000;

    pub(super) fn of(settings: OverlaySettings) -> Self {
        let colouring = Colouring::from_repr(settings.colouring).unwrap_or_default();
        Self { mode: settings.mode, colouring, triangles: settings.budget.clamp(1, Self::MOST_TRIANGLES) }
    }
}

#[derive(Debug, Clone)]
pub enum WarpTarget {
    Point([f32; 3]),
    Triangle(Selection),
}

impl Command {
    /// The same for the moving mesh in a slot, if one is given.
    pub fn in_slot(self, slot: Option<usize>) -> Self {
        let Some(slot) = slot.map(SlotChoice::Number) else { return self };
        Self::With {
            choice: Choice::default(),
            slot: Some(slot),
            read_only: false,
            force: false,
            command: Box::new(self),
        }
    }
}
