//! The one table of keys, which drives dispatch, the key bar and the help.

use crossterm::event::KeyCode::{self, *};
use crossterm::event::{KeyEvent, KeyModifiers};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum KeyAction {
    Quit,
    Help,
    NextTab,
    PreviousTab,
    GoToTab,
    Move,
    Page,
    Camera(CameraAction),
    Back,
    Show,
    NextFinding,
    Accept,
    Replay,
    Mend,
    Filter,
    Sort,
    Colour,
    Overlay,
    Freeze,
    Fix,
    FixErrors,
    Flip,
    TypeNormal,
    Tilt,
    Nudge,
    Surface,
    Undo,
    Redo,
    KeepEdits,
    Export,
    Warp,
    MoveActor,
    SavePosition,
    Positions,
    Ruler,
    Record,
    Mark,
    Pick,
    DemoScene,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CameraAction {
    Zoom,
    Fit,
    Grid,
    Water,
    Storey,
    Layers,
}

impl KeyAction {
    pub fn needs_a_game(self) -> bool {
        use KeyAction::*;
        matches!(self, Replay | MoveActor | Overlay | KeepEdits | SavePosition | Positions | Record | Mark | DemoScene)
    }
}

/// Where a key is offered in the key bar.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bar {
    Always,
    Scene,
    /// A scene in a running game.
    Game,
    Files,
    Picture,
    Table,
    /// The table of findings.
    Findings,
    Waiting,
    Never,
}

pub struct Key {
    pub codes: &'static [KeyCode],
    pub label: &'static str,
    pub action: KeyAction,
    pub short: &'static str,
    pub help: &'static str,
    pub bar: Bar,
}

const fn key(
    codes: &'static [KeyCode],
    label: &'static str,
    action: KeyAction,
    bar: Bar,
    short: &'static str,
    help: &'static str,
) -> Key {
    Key { codes, label, action, short, help, bar }
}

const ARROWS: &[KeyCode] = &[Left, Down, Up, Right, Char('h'), Char('j'), Char('k'), Char('l')];
const DIGITS: &[KeyCode] = &[Char('1'), Char('2'), Char('3'), Char('4'), Char('5'), Char('6'), Char('7')];

/// In the order of the key bar. A key with no help is told of in the row before it.
#[rustfmt::skip]
pub const KEYS: &[Key] = &[
    key(&[Char('?'), F(1)], "?", KeyAction::Help, Bar::Always, "help", "this help"),
    key(&[Char('q')], "q", KeyAction::Quit, Bar::Always, "quit", "quit"),
    key(&[Tab], "Tab", KeyAction::NextTab, Bar::Scene, "view", "next view; Shift goes back"),
    key(&[BackTab], "", KeyAction::PreviousTab, Bar::Never, "", ""),
    key(DIGITS, "1-7", KeyAction::GoToTab, Bar::Never, "", "go to a view"),
    key(&[Char('p')], "p", KeyAction::Pick, Bar::Waiting, "pick a process", "pick a process, or a scene"),
    key(&[Char('p')], "p", KeyAction::Pick, Bar::Files, "scenes", ""),
    key(&[Char('n')], "n", KeyAction::NextFinding, Bar::Picture, "finding", "select the next finding"),
    key(&[Enter], "Enter", KeyAction::Show, Bar::Table, "show", "show the row on the map"),
    key(&[Char('a')], "a", KeyAction::Accept, Bar::Findings, "accept", "accept the finding, and say why"),
    key(&[Char('/')], "/", KeyAction::Filter, Bar::Table, "filter", "filter: wall, error, exit=2"),
    key(&[Char('s')], "s", KeyAction::Sort, Bar::Table, "sort", "sort by the next column"),
    key(&[Char('f')], "f", KeyAction::Fix, Bar::Scene, "fix", "fix the selection; F all errors"),
    key(&[Char('F')], "", KeyAction::FixErrors, Bar::Never, "", ""),
    key(&[Char('y')], "y", KeyAction::Replay, Bar::Game, "replay", "Link replays the finding"),
    key(&[Char('M')], "M", KeyAction::Mend, Bar::Scene, "mend", "mend the finding, or all"),
    key(&[Char('x')], "x", KeyAction::Flip, Bar::Scene, "flip", "flip the triangle"),
    key(&[Char('u')], "u", KeyAction::Undo, Bar::Scene, "undo", "undo; U redoes"),
    key(&[Char('U')], "", KeyAction::Redo, Bar::Never, "", ""),
    key(&[Char('w')], "w", KeyAction::Warp, Bar::Game, "warp", "warp there; a file: walk from it"),
    key(&[Char('w')], "w", KeyAction::Warp, Bar::Files, "walk", ""),
    key(&[Char('o')], "o", KeyAction::Overlay, Bar::Game, "overlay", "draw in the game: next mode"),
    key(&[Char('r')], "r", KeyAction::Ruler, Bar::Picture, "ruler", "measure between two points"),
    key(&[Char('['), Char(']')], "[ ]", KeyAction::Camera(CameraAction::Storey), Bar::Picture, "storey", "a storey down, up"),
    key(&[Char('L')], "L", KeyAction::Camera(CameraAction::Layers), Bar::Picture, "layers", "next layers of the level"),
    key(&[Char('c')], "c", KeyAction::Colour, Bar::Picture, "colour", "colour by something else"),
    key(&[Char('+'), Char('='), Char('-')], "+ -", KeyAction::Camera(CameraAction::Zoom), Bar::Picture, "zoom", "zoom in, out (or the wheel)"),
    key(&[Char('z')], "z", KeyAction::Camera(CameraAction::Fit), Bar::Picture, "fit", "fit what is shown"),
    key(ARROWS, "hjkl", KeyAction::Move, Bar::Never, "", "or arrows: pan, orbit, rows"),
    key(&[PageUp, PageDown, Home, End], "PgUp", KeyAction::Page, Bar::Never, "", "PgDn, Home, End: far in a table"),
    key(&[Esc], "Esc", KeyAction::Back, Bar::Picture, "follow", "deselect, follow Link"),
    key(&[Char('e')], "e", KeyAction::TypeNormal, Bar::Scene, "normal", "type a normal"),
    key(&[Char('t')], "t", KeyAction::Tilt, Bar::Scene, "tilt", "tilt the normal by keys"),
    key(&[Char('v')], "v", KeyAction::Nudge, Bar::Scene, "vertex", "nudge a vertex"),
    key(&[Char('S')], "S", KeyAction::Surface, Bar::Scene, "surface", "edit flags and surface"),
    key(&[Char('E')], "E", KeyAction::Export, Bar::Scene, "export", "export a patch, mesh or cheat"),
    key(&[Char('K')], "K", KeyAction::KeepEdits, Bar::Never, "", "edits outlive reloads: on, off"),
    key(&[Char('A')], "A", KeyAction::MoveActor, Bar::Never, "", "move an actor"),
    key(&[Char('P')], "P", KeyAction::SavePosition, Bar::Never, "", "save his position; G goes to one"),
    key(&[Char('G')], "G", KeyAction::Positions, Bar::Never, "", ""),
    key(&[Char('R')], "R", KeyAction::Record, Bar::Game, "record", "start or stop writing a log"),
    key(&[Char('m')], "m", KeyAction::Mark, Bar::Never, "", "mark this place as an incident"),
    key(&[Char('g')], "g", KeyAction::Camera(CameraAction::Grid), Bar::Never, "", "show the lookup grid; b water"),
    key(&[Char('b')], "b", KeyAction::Camera(CameraAction::Water), Bar::Never, "", ""),
    key(&[Char(' ')], "Space", KeyAction::Freeze, Bar::Never, "", "freeze the screen"),
    key(&[Char('N')], "N", KeyAction::DemoScene, Bar::Never, "", "demo only: change scene"),
];

pub fn action(code: KeyCode) -> Option<KeyAction> {
    KEYS.iter().find(|key| key.codes.contains(&code)).map(|key| key.action)
}

/// Whether Control is held. AltGr, which types `\` on many keyboards, arrives on Windows as Control and Alt.
pub fn has_control(key: KeyEvent) -> bool {
    key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT)
}

/// The character that a key types.
pub fn character(key: KeyEvent) -> Option<char> {
    key.code.as_char().filter(|_| !has_control(key))
}

/// Right and down, for the arrows and hjkl.
pub fn direction(code: KeyCode) -> Option<(i32, i32)> {
    ARROWS.iter().position(|&arrow| arrow == code).map(|k| [(-1, 0), (0, 1), (0, -1), (1, 0)][k % 4])
}
