//! Everything that the dashboard shows.

use super::camera::Cameras;
use super::editing::Draft;
use super::layout::{self, Panes};
use super::moving::MovingTriangle;
use super::overlay::OverlayControl;
use super::picker::Picker;
use super::prompt::Question;
use super::ruler::Ruler;
use super::selection::TriangleAnchor;
use super::showing::LongCommand;
use super::tab::Tab;
use super::tables::Tables;
use super::theme::Palette;
use crate::Error;
use crate::check::WalkStatus;
use crate::collision::queries::Touch;
use crate::collision::{Finding, Mesh};
use crate::explore::WalkResult;
use crate::game::overlay_block::OverlayMode;
use crate::game::{GameSnapshot, Player};
use crate::patch::Entry;
use crate::playtest::Incident;
use crate::render::ink::{Colouring, Ink};
use crate::session::CurrentScene;
use crate::session::{Event, HeapUse, WalkNews};
use ratatui::layout::Rect;
use tui_input::Input;

#[derive(Default)]
pub enum InputMode {
    #[default]
    Normal,
    Help,
    Prompt(Question, Input),
    Draft(Box<Draft>),
    Picker(Picker),
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Settings {
    pub palette: Palette,
    pub read_only: bool,
    /// Edits go back in when their scene loads again.
    pub keep_edits: bool,
    /// The mode that the overlay starts in.
    pub overlay: Option<OverlayMode>,
    /// The most triangles that it draws, if the user has said.
    pub overlay_triangles: Option<usize>,
    pub is_on_files: bool,
}

/// How far the keys that quit have got, when there are unsaved edits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Quitting {
    #[default]
    No,
    Warned,
    /// The dashboard ends once the session has given the edits up.
    Discarding,
}

/// The triangles' inks, and the legend of them.
#[derive(Default)]
pub struct Inks {
    pub each: Vec<Ink>,
    pub legend: Vec<Ink>,
}

#[derive(Default)]
pub struct State {
    pub(super) settings: Settings,
    pub(super) screen: Rect,
    pub(super) shown: Option<CurrentScene>,
    pub(super) waiting: Option<Error>,
    pub(super) is_frozen: bool,
    /// The latest word on the game that came while the screen was frozen.
    pub(super) held_back: Option<Event>,
    pub(super) held_back_news: Option<Event>,
    pub(super) tab: Tab,
    pub(super) mode: InputMode,
    pub(super) selection: Option<usize>,
    /// In place of `selection`, which is the scene's.
    pub(super) moving_selection: Option<MovingTriangle>,
    /// Set if the last edit that was made here was to a moving mesh. With nothing selected, an undo is for that.
    pub(super) last_edited: Option<MovingTriangle>,
    /// The finding that the selection came from.
    pub(super) finding: Option<usize>,
    /// What the pictures look at, when that is not the player.
    pub(super) focus: Option<[f32; 3]>,
    pub(super) camera: Cameras,
    pub(super) ruler: Ruler,
    pub(super) colouring: Colouring,
    pub(super) inks: Inks,
    pub(super) trail: Vec<[f32; 3]>,
    /// The incident whose path is shown instead of the trail.
    pub(super) incident: Option<usize>,
    pub(super) tables: Tables,
    /// What the user last put each table's cursor on. The cursor goes back there if it has gone and comes again.
    pub(super) chosen_triangle: Option<TriangleAnchor>,
    pub(super) chosen_finding: Option<Finding>,
    /// How many scenes of files have edits that no export has.
    pub(super) unsaved_scenes: usize,
    pub(super) quitting: Quitting,
    /// What fixing every error would do.
    pub(super) remedy: Option<Draft>,
    /// The edits now applied.
    pub(super) history: Vec<Entry>,
    /// The edit that redo would make.
    pub(super) redoable: Option<String>,
    pub(super) heap: Option<HeapUse>,
    pub(super) incidents: Vec<Incident>,
    pub(super) recording: bool,
    pub(super) long_command: LongCommand,
    pub(super) overlay: OverlayControl,
    pub(super) status: StatusLine,
}

#[derive(Default)]
pub struct StatusLine {
    pub words: String,
    pub is_failure: bool,
    /// It comes later than the words on the save or the edit, and goes below them.
    pub walk_news: Option<WalkNews>,
    /// Incidents come unasked, so the latest goes below the words too, and never replaces them.
    pub incident: Option<String>,
}

impl State {
    pub fn new(settings: Settings, columns: u16, rows: u16) -> Self {
        Self {
            settings,
            overlay: OverlayControl::new(settings.overlay, settings.overlay_triangles),
            screen: Rect::new(0, 0, columns, rows),
            camera: Cameras { scale: 16.0, ..Cameras::default() },
            ..Self::default()
        }
    }

    pub(super) fn snapshot(&self) -> Option<&GameSnapshot> {
        self.shown.as_ref()?.game.as_ref()
    }

    pub(super) fn mesh(&self) -> Option<&Mesh> {
        self.shown.as_ref().map(CurrentScene::mesh)
    }

    /// The finished walk of the scene as it now is.
    pub(super) fn walk_result(&self) -> Option<&WalkResult> {
        self.shown.as_ref()?.walk()
    }

    pub(super) fn is_walking(&self) -> bool {
        self.shown.as_ref().is_some_and(|shown| matches!(shown.findings.walk, WalkStatus::UnderWay))
    }

    pub(super) fn findings(&self) -> &[Finding] {
        self.shown.as_ref().map_or(&[], |shown| &shown.findings.listed)
    }

    /// A triangle's findings: the causes of leaks, and then the gravest first.
    pub(super) fn findings_on(&self, triangle: usize) -> impl Iterator<Item = &Finding> {
        let causes = self.shown.iter().flat_map(|shown| &shown.findings.causes);
        causes.chain(self.findings()).filter(move |finding| finding.triangles.binary_search(&triangle).is_ok())
    }

    pub(super) fn player(&self) -> Option<&Player> {
        self.shown.as_ref()?.player()
    }

    pub(super) fn is_demo(&self) -> bool {
        self.snapshot().is_some_and(|snapshot| snapshot.details.profile.as_deref() == Some("plumb64-demo"))
    }

    /// The triangle that the inspector shows and the keys edit: the selection, or else the floor underfoot.
    pub(super) fn target(&self) -> Option<Touch> {
        self.selected().or_else(|| self.player()?.floor)
    }

    pub(super) fn selected(&self) -> Option<Touch> {
        self.selection.map(Touch::Scene).or_else(|| self.touch_of(self.moving_selection?))
    }

    pub(super) fn draft(&self) -> Option<&Draft> {
        if let InputMode::Draft(draft) = &self.mode { Some(draft) } else { None }
    }

    pub(super) fn panes(&self) -> Panes {
        layout::panes(self.screen, self.tab, self.draft().is_some())
    }

    /// The remedy, while the side pane shows it.
    pub(super) fn shown_remedy(&self) -> Option<&Draft> {
        self.remedy
            .as_ref()
            .filter(|_| self.selected().is_none() && !self.settings.read_only && !self.panes().side.is_empty())
    }

    pub(super) fn say(&mut self, words: impl Into<String>) {
        self.status = StatusLine { words: words.into(), ..StatusLine::default() };
    }

    pub(super) fn say_failure(&mut self, words: impl Into<String>) {
        self.status = StatusLine { words: words.into(), is_failure: true, ..StatusLine::default() };
    }
}
