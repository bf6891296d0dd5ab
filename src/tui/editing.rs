//! The keys that lead to a write, and the draft that shows an edit, and lets keys adjust it, before it is written.

use super::keys::{self, KeyAction};
use super::prompt::Question;
use super::state::{InputMode, State};
use crate::Result;
use crate::collision::delta::changed_triangles;
use crate::collision::queries::Touch;
use crate::collision::surface::FIELDS;
use crate::collision::{Finding, Flag, Mesh, Rule, centre};
use crate::patch::{Assignment, Edit, Edited, warp};
use crate::session::CurrentScene;
use crate::session::{Command, EditCommand, EditOptions, WarpTarget};
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use glam::{DQuat, DVec3};
use tui_input::Input;

pub struct Draft {
    pub edit: Edit,
    pub outcome: Result<Edited>,
    pub changed: Vec<usize>,
    /// The triangle that it started from.
    pub triangle: usize,
    /// The corner that is nudged, or the row of the surface editor.
    pub cursor: usize,
    /// Of the mesh that it was made on.
    pub fingerprint: String,
    /// For `mend`: each finding, and its repair.
    pub mends: Vec<[String; 2]>,
}

/// The rows of the surface editor: the flags, then the fields, with their values on a triangle.
pub fn surface_rows(mesh: &Mesh, i: usize) -> Vec<Assignment> {
    let triangle = &mesh.triangles[i];
    let surface = mesh.surface(i).unwrap_or_default();
    let flags = Flag::IN_BOTH_GAMES.map(|flag| Assignment::Flag(flag, flag.on(triangle)));
    flags.into_iter().chain(FIELDS.map(|field| Assignment::Field(field, field.get(surface)))).collect()
}

impl Draft {
    pub fn new(shown: &CurrentScene, edit: Edit, triangle: usize, cursor: usize) -> Self {
        let mesh = shown.mesh();
        let outcome = edit.apply(mesh, shown.checked.scene.engine());
        let changed = outcome.as_ref().map_or(Vec::new(), |edited| changed_triangles(mesh, &edited.mesh));
        Self {
            edit,
            outcome,
            changed,
            triangle,
            cursor,
            fingerprint: shown.checked.fingerprint.clone(),
            mends: Vec::new(),
        }
    }

    pub fn tilt(shown: &CurrentScene, triangle: usize) -> Self {
        let mesh = shown.mesh();
        let computed = || mesh.computed_plane(triangle).ok()?.direction().try_normalize();
        let direction =
            mesh.triangles[triangle].plane.direction().try_normalize().or_else(computed).unwrap_or(DVec3::Y).to_array();
        Self::new(shown, Edit::Normal { triangle, direction, dist: None }, triangle, 0)
    }

    pub fn nudge(shown: &CurrentScene, triangle: usize, corner: usize) -> Self {
        let mesh = shown.mesh();
        let index = usize::from(mesh.triangles[triangle].indices()[corner]);
        Self::new(
            shown,
            Edit::MoveVertex { index, to: mesh.vertices.get(index).copied().unwrap_or_default() },
            triangle,
            corner,
        )
    }

    /// The keys that adjust this kind of draft.
    pub fn hint(&self) -> &'static str {
        match self.edit {
            Edit::Normal { .. } => "arrows tilt 1° (Shift 10°)",
            Edit::MoveVertex { .. } => "arrows x z, PgUp PgDn y (Shift 10), Tab corner",
            Edit::Surface { .. } => "↑↓ field, ←→ value",
            _ => "",
        }
    }

    pub fn adjusted(&self, shown: &CurrentScene, key: KeyEvent) -> Option<Self> {
        let step = if key.modifiers.contains(KeyModifiers::SHIFT) { 10 } else { 1 };
        let code = if let KeyCode::Char(c) = key.code { KeyCode::Char(c.to_ascii_lowercase()) } else { key.code };
        let arrow = keys::direction(code);
        let mut edit = self.edit.clone();
        let mut cursor = self.cursor;
        match (&mut edit, code) {
            (Edit::MoveVertex { .. }, KeyCode::Tab) => {
                return Some(Self::nudge(shown, self.triangle, (cursor + 1) % 3));
            }
            (Edit::MoveVertex { to, .. }, KeyCode::PageUp) => to[1] = to[1].saturating_add(step),
            (Edit::MoveVertex { to, .. }, KeyCode::PageDown) => to[1] = to[1].saturating_sub(step),
            (Edit::MoveVertex { to, .. }, _) => {
                let (right, down) = arrow?;
                to[0] = to[0].saturating_add(right as i16 * step);
                to[2] = to[2].saturating_add(down as i16 * step);
            }
            (Edit::Normal { direction, .. }, _) => {
                let (right, down) = arrow?;
                let normal = DVec3::from_array(*direction).try_normalize()?;
                // A floor leans the way that the arrow points on the map; a wall turns, or leans back and forth.
                let axis = match (normal.y.abs() > 0.5, right) {
                    (true, _) => DVec3::new(down.into(), 0.0, (-right).into()) * normal.y.signum(),
                    (false, 0) => DVec3::Y.cross(normal).normalize() * f64::from(down),
                    (false, _) => DVec3::Y * f64::from(right),
                };
                *direction = (DQuat::from_axis_angle(axis, f64::from(step).to_radians()) * normal).to_array();
            }
            (Edit::Surface { assignments, .. }, _) => {
                let (right, down) = if code == KeyCode::Char(' ') { (1, 0) } else { arrow? };
                let original = surface_rows(shown.mesh(), self.triangle);
                let mut rows =
                    surface_rows(self.outcome.as_ref().map_or(shown.mesh(), |edited| &edited.mesh), self.triangle);
                cursor = (cursor as i32 + down).rem_euclid(rows.len() as i32) as usize;
                match &mut rows[cursor] {
                    Assignment::Flag(_, on) => *on ^= right != 0,
                    Assignment::Field(field, value) => *value = value.wrapping_add_signed(right) & field.most(),
                }
                rows.retain(|row| !original.contains(row));
                *assignments = rows;
            }
            _ => return None,
        }
        Some(Self::new(shown, edit, self.triangle, cursor))
    }
}

impl State {
    pub(super) fn write(&self, edit: Edit) -> Option<Command> {
        let fingerprint = self.shown.as_ref()?.checked.fingerprint.clone();
        Some(Command::Edit(EditCommand::Previewed { edit, fingerprint }, EditOptions::default()))
    }

    /// Drops an edit in the making, whose triangle may be gone.
    pub(super) fn drop_draft(&mut self) {
        if matches!(self.mode, InputMode::Draft(_) | InputMode::Prompt(Question::Normal(_), _)) {
            self.mode = InputMode::Normal;
        }
    }

    pub(super) fn change(&mut self, action: KeyAction) -> Option<Command> {
        // In a table, the row under the cursor is meant even before the cursor has moved.
        if !self.tab.is_picture()
            && self.selection.is_none()
            && !matches!(action, KeyAction::Undo | KeyAction::Redo | KeyAction::FixErrors)
        {
            self.select_row(self.tab);
        }
        let shown = self.shown.clone()?;
        let fixes_errors = action == KeyAction::FixErrors || (action == KeyAction::Fix && self.selection.is_none());
        let draft = match (action, self.target()) {
            (KeyAction::Undo, _) => {
                return Some(Command::Edit(EditCommand::Undo { all: false }, EditOptions::default()));
            }
            (KeyAction::Redo, _) => return Some(Command::Edit(EditCommand::Redo, EditOptions::default())),
            (KeyAction::KeepEdits, _) => {
                self.settings.keep_edits ^= true;
                return Some(Command::KeepEdits(self.settings.keep_edits));
            }
            (KeyAction::Warp, _) if self.settings.is_on_files => {
                let Some(corners) = self.selection.and_then(|i| shown.mesh().corners(i)) else {
                    return self.refuse("Select a floor to walk from.");
                };
                let [x, y, z] = centre(corners);
                return Some(Command::WalkFrom([x, y + 2.0, z]));
            }
            (KeyAction::Warp, _) => {
                let to = WarpTarget::Point(self.warp_point()?);
                return Some(Command::Warp { to, scene_id: Some(shown.game.as_ref().and(shown.checked.scene.id)?) });
            }
            // The side pane is already showing what this does.
            _ if fixes_errors && self.shown_remedy().is_some() => return self.write(Edit::FixErrors),
            _ if fixes_errors && self.remedy.is_some() => Draft::new(&shown, Edit::FixErrors, 0, 0),
            _ if fixes_errors => {
                return self.refuse("There is no error that fix can mend. Select a triangle to recompute it.");
            }
            (_, None) => return self.refuse("Select a triangle first: click one, or press n."),
            (_, Some(Touch::Moving { .. })) => {
                return self.refuse("Moving collision cannot be edited: its actor rebuilds it every frame.");
            }
            (_, Some(Touch::Scene(i))) => {
                self.selection = Some(i);
                match action {
                    KeyAction::Flip => Draft::new(&shown, Edit::Flip(vec![i]), i, 0),
                    KeyAction::Tilt => Draft::tilt(&shown, i),
                    KeyAction::Nudge => Draft::nudge(&shown, i, 0),
                    KeyAction::Surface => {
                        Draft::new(&shown, Edit::Surface { triangles: vec![i], assignments: Vec::new() }, i, 0)
                    }
                    KeyAction::TypeNormal => {
                        self.mode = InputMode::Prompt(Question::Normal(i), Input::default());
                        return None;
                    }
                    _ => Draft::new(&shown, Edit::Fix(vec![i]), i, 0),
                }
            }
        };
        self.mode = InputMode::Draft(draft.into());
        None
    }

    /// Asks for a name for where the player stands. He is put a unit above that, so that he is over the floor.
    pub(super) fn save_position(&mut self) {
        let Some([x, y, z]) = self.player().map(|player| player.position) else {
            return self.say_failure("The player was not found in this scene.");
        };
        let at = [x.round(), y.floor() + 1.0, z.round()].map(|coordinate| coordinate as i16);
        self.mode = InputMode::Prompt(Question::Position(at), Input::default());
    }

    fn refuse<T>(&mut self, why: &str) -> Option<T> {
        self.say_failure(why);
        None
    }

    fn warp_point(&mut self) -> Option<[f32; 3]> {
        let finding = self.finding.and_then(|k| self.findings().get(k));
        let gap = finding.filter(|finding| finding.rule == Rule::Gap || finding.triangles.is_empty());
        let point = self
            .incident
            .map(|k| self.incidents[k].before)
            .or(finding.and_then(run_up))
            .or(gap.map(|finding| finding.position));
        if point.is_some() {
            return point;
        }
        let Some(triangle) = self.selection else {
            return self.refuse("Select a triangle, a finding or an incident to warp to.");
        };
        match warp::spot(&self.snapshot()?.details.collision, triangle) {
            Ok(point) => Some(point),
            Err(why) => self.refuse(&why.to_string()),
        }
    }
}

/// The last point of a walked finding's route at which the player is still safe.
fn run_up(finding: &Finding) -> Option<[f32; 3]> {
    let unsafe_points = match finding.rule {
        Rule::Leak => 2,
        Rule::Clip => 1,
        _ => 0,
    };
    finding.route.iter().rev().nth(unsafe_points).or(finding.route.first()).copied()
}
