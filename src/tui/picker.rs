//! A list that is narrowed by typing: of processes, of scenes, of actors, or of saved positions.

use super::prompt::Question;
use crate::formats::positions::SavedPosition;
use crate::game::LiveActor;
use crate::os::ProcessInfo;
use crate::session::{Command, ListedScene, WarpTarget};
use crate::text;
use tui_input::Input;

pub struct Picker {
    pub title: &'static str,
    rows: Vec<PickerRow>,
    pub typed: Input,
    pub cursor: usize,
}

pub struct PickerRow {
    pub label: String,
    /// What is typed must be in one of these, which are in lower case, or be the number.
    names: Vec<String>,
    number: Option<u32>,
    pub choose: Choose,
    pub remove: Option<Command>,
}

#[derive(Clone)]
pub enum Choose {
    Send(Box<Command>),
    /// With the answer to start from.
    Ask(Question, String),
}

impl From<Command> for Choose {
    fn from(command: Command) -> Self {
        Self::Send(Box::new(command))
    }
}

impl Picker {
    fn new(title: &'static str, rows: impl Iterator<Item = PickerRow>) -> Self {
        Self { title, rows: rows.collect(), typed: Input::default(), cursor: 0 }
    }

    pub fn of_processes(processes: &[ProcessInfo]) -> Self {
        let row = |process: &ProcessInfo| PickerRow {
            label: format!("{:>8} {:>6} MiB  {}", process.pid, process.memory >> 20, process.name),
            names: process.names().into_iter().collect(),
            number: Some(process.pid),
            choose: Command::Attach(process.pid).into(),
            remove: None,
        };
        Self::new("Pick the emulator's process", processes.iter().map(row))
    }

    pub fn of_scenes(scenes: &[ListedScene], open: Option<usize>) -> Self {
        let row = |(number, scene): (usize, &ListedScene)| {
            let found = match (scene.errors, scene.warnings) {
                (0, 0) => String::new(),
                (0, warnings) => text::count(warnings, "warning"),
                (errors, _) => text::count(errors, "error"),
            };
            PickerRow {
                label: format!("{:>6} tris {found:>12}  {}", scene.triangles, scene.title),
                names: vec![scene.title.to_lowercase(), found],
                number: None,
                choose: Command::OpenScene(number).into(),
                remove: None,
            }
        };
        Self { cursor: open.unwrap_or(0), ..Self::new("Pick a scene", scenes.iter().enumerate().map(row)) }
    }

    pub fn of_positions(positions: &[SavedPosition], scene_id: u16) -> Self {
        let row = |saved: &SavedPosition| PickerRow {
            label: format!(" {:<22} {}", text::join(saved.at, " "), saved.name),
            names: vec![saved.name.to_lowercase()],
            number: None,
            choose: Command::Warp { to: WarpTarget::Point(saved.at.map(f32::from)), scene_id: Some(scene_id) }.into(),
            remove: Some(Command::ForgetPosition(saved.name.clone())),
        };
        Self::new("Warp to a saved position", positions.iter().map(row))
    }

    pub fn of_actors(actors: &[LiveActor]) -> Self {
        let row = |live: &LiveActor| PickerRow {
            label: format!(" {:<22} {}", text::join(live.actor.position, " "), live.actor.what.title()),
            names: vec![live.actor.what.title().to_lowercase()],
            number: None,
            choose: Choose::Ask(Question::Place(live.at, live.actor.what.id), text::point(live.home.map(f32::round))),
            remove: None,
        };
        Self::new("Move an actor", actors.iter().map(row))
    }

    /// The rows that fit what is typed.
    pub fn rows(&self) -> Vec<&PickerRow> {
        let typed = self.typed.value().to_lowercase();
        let fits = |row: &&PickerRow| {
            row.number.is_some_and(|number| number.to_string() == typed)
                || row.names.iter().any(|name| name.contains(&typed))
        };
        self.rows.iter().filter(fits).collect()
    }

    pub fn chosen(&self) -> Option<&PickerRow> {
        self.rows().get(self.cursor).copied()
    }

    /// Also brings the cursor back among the rows.
    pub fn move_by(&mut self, rows: isize) {
        self.cursor = self.cursor.saturating_add_signed(rows).min(self.rows().len().saturating_sub(1));
    }
}
