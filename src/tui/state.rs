//! Everything that the dashboard shows.

use super::draft::Draft;
use super::layout::{self, Panes};
use super::tab::Tab;
use super::tables::TableView;
use super::theme::Palette;
use crate::Error;
use crate::collision::lint::Finding;
use crate::collision::queries::Touch;
use crate::game::overlay_block::OverlayMode;
use crate::game::{CheckedScene, GameSnapshot, Player};
use crate::os::ProcessInfo;
use crate::patch::Entry;
use crate::playtest::Incident;
use crate::render::ink::{Colouring, Ink};
use crate::render::map::MapView;
use crate::render::orbit::Orbit;
use crate::render::raster::Raster;
use crate::render::{Drawing, PlayerMark};
use crate::session::documents::OverlayDocument;
use crate::session::{WalkNews, WalkStatus};
use ratatui::layout::{Position, Rect};
use std::cell::RefCell;
use tui_input::Input;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Asking {
    Filter,
    Normal(usize),
    Export,
    Record,
    Mark,
}

#[derive(Default)]
pub enum InputMode {
    #[default]
    Normal,
    Help,
    Prompt(Asking, Input),
    Draft(Box<Draft>),
    Picker {
        processes: Vec<ProcessInfo>,
        typed: Input,
        cursor: usize,
    },
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Settings {
    pub palette: Palette,
    pub read_only: bool,
    /// Edits go back in when their scene loads again.
    pub keep_edits: bool,
    pub overlay: Option<OverlayMode>,
    /// The most triangles that it draws, if the user has said.
    pub overlay_triangles: Option<usize>,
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
    pub(super) snapshot: Option<GameSnapshot>,
    pub(super) waiting: Option<Error>,
    pub(super) is_frozen: bool,
    /// The latest word on the game that came while the screen was frozen.
    pub(super) held_back: Option<super::Message>,
    pub(super) held_back_walk: Option<super::Message>,
    pub(super) walk: WalkStatus,
    /// Those of `check`, and those of the walk unless it is out of date.
    pub(super) findings: Vec<Finding>,
    pub(super) tab: Tab,
    pub(super) mode: InputMode,
    pub(super) selection: Option<usize>,
    /// The finding that the selection came from.
    pub(super) finding: Option<usize>,
    /// What the pictures look at, when that is not the player.
    pub(super) focus: Option<[f32; 3]>,
    /// The middle of the map, which lags behind the player so that the picture seldom has to move.
    pub(super) centre: [f32; 2],
    /// The height that he last stood at; the storeys above it are cut away.
    pub(super) ground: f32,
    pub(super) scale: f32,
    pub(super) whole: WholeMap,
    pub(super) orbit: Orbit,
    pub(super) colouring: Colouring,
    pub(super) inks: Inks,
    pub(super) show_grid: bool,
    pub(super) hide_water: bool,
    pub(super) trail: Vec<[f32; 3]>,
    /// The incident whose path is shown instead of the trail.
    pub(super) incident: Option<usize>,
    pub(super) tables: [TableView; 7],
    /// What fixing every error would do.
    pub(super) remedy: Option<Draft>,
    /// The edits now applied.
    pub(super) history: Vec<Entry>,
    /// The edit that redo would make.
    pub(super) redoable: Option<String>,
    /// Free and total bytes of the actor heap.
    pub(super) heap: Option<(usize, usize)>,
    pub(super) incidents: Vec<Incident>,
    pub(super) recording: bool,
    /// What the game's window shows.
    pub(super) overlay: Option<OverlayDocument>,
    /// The selection and the colouring that the overlay knows of.
    pub(super) told_overlay: Option<(Option<usize>, Colouring)>,
    pub(super) status: StatusLine,
    pub(super) drag: Option<Drag>,
    /// The scene's part of each picture, kept while only the player moves.
    pub(super) backdrops: RefCell<[Option<Backdrop>; 2]>,
}

/// The middle and the scale at which the map holds the whole scene.
#[derive(Default)]
pub struct WholeMap {
    pub centre: [f32; 2],
    pub scale: f32,
}

#[derive(Default)]
pub struct StatusLine {
    pub words: String,
    pub is_failure: bool,
    /// It comes later than the words on the save or the edit, and goes below them.
    pub walk_news: Option<WalkNews>,
}

/// The left mouse button is down in a picture.
pub struct Drag {
    /// Where the mouse last was.
    pub at: Position,
    pub has_moved: bool,
}

/// The still part of a picture.
pub struct Backdrop {
    viewpoint: Viewpoint,
    raster: Raster,
}

/// What the still part of a picture depends on, beside the scene and its inks.
#[derive(PartialEq)]
enum Viewpoint {
    Map { map: MapView, canvas: Rect },
    Orbit { orbit: Orbit, selection: Option<usize>, canvas: Rect },
}

impl State {
    pub fn new(settings: Settings, columns: u16, rows: u16) -> Self {
        Self { settings, screen: Rect::new(0, 0, columns, rows), scale: 16.0, ..Self::default() }
    }

    pub(super) fn checked(&self) -> Option<&CheckedScene> {
        self.snapshot.as_ref().map(|snapshot| &*snapshot.checked)
    }

    pub(super) fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// A triangle's findings, the gravest first.
    pub(super) fn findings_on(&self, triangle: usize) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.triangles.binary_search(&triangle).is_ok())
    }

    pub(super) fn player(&self) -> Option<&Player> {
        self.snapshot.as_ref()?.player.as_ref()
    }

    pub(super) fn is_demo(&self) -> bool {
        self.checked().is_some_and(|checked| checked.profile.as_deref() == Some("plumb64-demo"))
    }

    /// The triangle that the inspector shows and the keys edit: the selection, or else the floor underfoot.
    pub(super) fn target(&self) -> Option<Touch> {
        self.selection.map(Touch::Scene).or(self.player()?.floor)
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
            .filter(|_| self.selection.is_none() && !self.settings.read_only && !self.panes().side.is_empty())
    }

    pub(super) fn say(&mut self, words: impl Into<String>) {
        self.status = StatusLine { words: words.into(), is_failure: false, walk_news: None };
    }

    pub(super) fn complain(&mut self, words: impl Into<String>) {
        self.status = StatusLine { words: words.into(), is_failure: true, walk_news: None };
    }

    pub(super) fn map_view(&self) -> MapView {
        let level = self.focus.map(|focus| focus[1]).or(self.player().map(|_| self.ground));
        let grid = self.checked().filter(|_| self.show_grid).map(|checked| checked.scene.context.grid);
        let cut = level.map_or(f32::MAX, |y| (y / 20.0).ceil() * 20.0 + 120.0);
        MapView { centre: self.centre, scale: self.scale, cut, water: !self.hide_water, grid }
    }

    /// A picture at the size of `canvas`. A draft is drawn as it would be.
    pub(super) fn picture(&self, tab: Tab, canvas: Rect) -> Raster {
        let Some(snapshot) = &self.snapshot else { return Raster::new(canvas.width, canvas.height) };
        let drafted = self.draft().and_then(|draft| draft.outcome.as_ref().ok()).map(|edited| &edited.mesh);
        let path = self.incident.and_then(|k| self.incidents.get(k)).map(|incident| &incident.path[..]);
        let drawing = Drawing {
            mesh: drafted.unwrap_or(&snapshot.checked.scene.mesh),
            inks: &self.inks.each,
            moving: &snapshot.pools.moving,
            selection: self.selection,
            player: snapshot.player.map(|player| PlayerMark { position: player.position, facing: player.facing }),
            trail: path.unwrap_or(&self.trail),
        };
        let map = self.map_view();
        let size = [f32::from(canvas.width), 2.0 * f32::from(canvas.height)];
        let viewpoint = match tab {
            Tab::Map => Viewpoint::Map { map, canvas },
            _ => Viewpoint::Orbit { orbit: self.orbit, selection: self.selection, canvas },
        };
        let kept = &mut self.backdrops.borrow_mut()[tab as usize];
        let still = match kept.take() {
            Some(backdrop) if backdrop.viewpoint == viewpoint && drafted.is_none() => backdrop.raster,
            _ => {
                let mut raster = Raster::new(canvas.width, canvas.height);
                let draw = &mut |shape| raster.draw(shape);
                match tab {
                    Tab::Map => map.draw_scene(&drawing, size, 1.6, draw),
                    _ => self.orbit.draw_scene(&drawing, size, draw),
                }
                raster
            }
        };
        let mut raster = still.clone();
        if drafted.is_none() {
            *kept = Some(Backdrop { viewpoint, raster: still });
        }
        let draw = &mut |shape| raster.draw(shape);
        match tab {
            Tab::Map => map.draw_actors(&drawing, size, 1.6, draw),
            _ => self.orbit.draw_actors(&drawing, size, draw),
        }
        raster
    }
}
