//! The keys that lead to a write, and the draft that shows an edit, and lets keys adjust it, before it is written.

use super::keys::{self, KeyAction};
use super::moving::MovingTriangle;
use super::prompt::Question;
use super::state::{InputMode, State};
use crate::Result;
use crate::collision::delta::{changed_triangles, fingerprint};
use crate::collision::queries::Touch;
use crate::collision::surface::FIELDS;
use crate::collision::{Finding, Flag, Mesh, Repair, Rule, centre};
use crate::level::ActorMesh;
use crate::patch::{Assignment, Edit, Edited, MovingMesh, warp};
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
    /// Of the mesh that it was made on, which is the scene's unless it has a slot.
    pub fingerprint: String,
    pub slot: Option<usize>,
    /// For `mend`: each finding, and its repair.
    pub mends: Vec<[String; 2]>,
}

/// The scene's mesh, or a moving one.
#[derive(Clone, Copy)]
pub struct EditedMesh<'a> {
    shown: &'a CurrentScene,
    moving: Option<&'a ActorMesh>,
}

impl<'a> EditedMesh<'a> {
    pub fn scene(shown: &'a CurrentScene) -> Self {
        Self { shown, moving: None }
    }

    pub fn mesh(self) -> &'a Mesh {
        self.moving.map_or(self.shown.mesh(), |moving| &moving.mesh)
    }

    fn apply(self, edit: &Edit) -> Result<Edited> {
        let (mesh, engine) = (self.mesh(), self.shown.checked.scene.engine());
        match self.moving {
            Some(moving) => MovingMesh { mesh, transforms: &[moving.transform], engine }.edited(edit),
            None => edit.apply(mesh, engine),
        }
    }

    fn fingerprint(self) -> String {
        self.moving.map_or_else(|| self.shown.checked.fingerprint.clone(), |moving| fingerprint(&moving.mesh))
    }
}

/// The rows of the surface editor: the flags, then the fields, with their values on a triangle.
pub fn surface_rows(mesh: &Mesh, i: usize) -> Vec<Assignment> {
    let triangle = &mesh.triangles[i];
    let surface = mesh.surface(i).unwrap_or_default();
    let flags = Flag::IN_BOTH_GAMES.map(|flag| Assignment::Flag(flag, flag.on(triangle)));
    flags.into_iter().chain(FIELDS.map(|field| Assignment::Field(field, field.get(surface)))).collect()
}

impl Draft {
    pub fn new(on: EditedMesh, edit: Edit, triangle: usize, cursor: usize) -> Self {
        let mesh = on.mesh();
        let outcome = on.apply(&edit);
        let changed = outcome.as_ref().map_or(Vec::new(), |edited| changed_triangles(mesh, &edited.mesh));
        Self {
            edit,
            outcome,
            changed,
            triangle,
            cursor,
            fingerprint: on.fingerprint(),
            slot: on.moving.map(|moving| moving.slot),
            mends: Vec::new(),
        }
    }

    fn for_key(on: EditedMesh, action: KeyAction, i: usize) -> Self {
        match action {
            KeyAction::Flip => Self::new(on, Edit::Flip(vec![i]), i, 0),
            KeyAction::Tilt => Self::tilt(on, i),
            KeyAction::Nudge => Self::nudge(on, i, 0),
            KeyAction::Surface => Self::new(on, Edit::Surface { triangles: vec![i], assignments: Vec::new() }, i, 0),
            _ => Self::new(on, Edit::Fix(vec![i]), i, 0),
        }
    }

    pub fn tilt(on: EditedMesh, triangle: usize) -> Self {
        let mesh = on.mesh();
        let computed = || mesh.computed_plane(triangle).ok()?.direction().try_normalize();
        let direction =
            mesh.triangles[triangle].plane.direction().try_normalize().or_else(computed).unwrap_or(DVec3::Y).to_array();
        Self::new(on, Edit::Normal { triangle, direction, dist: None }, triangle, 0)
    }

    pub fn nudge(on: EditedMesh, triangle: usize, corner: usize) -> Self {
        let mesh = on.mesh();
        let index = usize::from(mesh.triangles[triangle].indices()[corner]);
        Self::new(
            on,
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

    pub fn adjusted(&self, on: EditedMesh, key: KeyEvent) -> Option<Self> {
        let step = if key.modifiers.contains(KeyModifiers::SHIFT) { 10 } else { 1 };
        let code = if let KeyCode::Char(c) = key.code { KeyCode::Char(c.to_ascii_lowercase()) } else { key.code };
        let arrow = keys::direction(code);
        let mut edit = self.edit.clone();
        let mut cursor = self.cursor;
        match (&mut edit, code) {
            (Edit::MoveVertex { .. }, KeyCode::Tab) => {
                return Some(Self::nudge(on, self.triangle, (cursor + 1) % 3));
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
                let original = surface_rows(on.mesh(), self.triangle);
                let mut rows =
                    surface_rows(self.outcome.as_ref().map_or(on.mesh(), |edited| &edited.mesh), self.triangle);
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
        Some(Self::new(on, edit, self.triangle, cursor))
    }
}

impl State {
    pub(super) fn edited_mesh(&self, slot: Option<usize>) -> Option<EditedMesh<'_>> {
        let moving = slot.map_or(Some(None), |slot| self.actor_mesh(slot).map(Some))?;
        Some(EditedMesh { shown: self.shown.as_ref()?, moving })
    }

    pub(super) fn write(&mut self, Draft { edit, fingerprint, slot, .. }: Draft) -> Option<Command> {
        self.last_edited = slot.and(self.moving_selection);
        Some(Command::Edit(EditCommand::Previewed { edit, fingerprint }, EditOptions::default()).in_slot(slot))
    }

    /// Makes the draft again, on the mesh as it now is.
    pub(super) fn refresh_draft(&mut self) {
        let Some(old) = self.draft() else { return };
        let again =
            |on| Draft { mends: old.mends.clone(), ..Draft::new(on, old.edit.clone(), old.triangle, old.cursor) };
        self.mode = self.edited_mesh(old.slot).map_or(InputMode::Normal, |on| InputMode::Draft(again(on).into()));
    }

    /// An undo or a redo is for the selection's mesh, or else for the one that was last edited.
    fn in_history(&self, command: EditCommand) -> Option<Command> {
        let moving = self.moving_selection.or(self.last_edited).filter(|_| self.selection.is_none());
        Some(Command::Edit(command, EditOptions::default()).in_slot(moving.map(|moving| moving.slot)))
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
            && self.selected().is_none()
            && !matches!(action, KeyAction::Undo | KeyAction::Redo | KeyAction::FixErrors)
        {
            self.select_row(self.tab);
        }
        let shown = self.shown.clone()?;
        let scene = EditedMesh::scene(&shown);
        let fixes_errors = action == KeyAction::FixErrors || (action == KeyAction::Fix && self.selected().is_none());
        let draft = match (action, self.target()) {
            (KeyAction::Undo, _) => return self.in_history(EditCommand::Undo { all: false }),
            (KeyAction::Redo, _) => return self.in_history(EditCommand::Redo),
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
            _ if fixes_errors && self.shown_remedy().is_some() => {
                return self.write(Draft::new(scene, Edit::FixErrors, 0, 0));
            }
            _ if fixes_errors && self.remedy.is_some() => Draft::new(scene, Edit::FixErrors, 0, 0),
            _ if fixes_errors => {
                return self.refuse("There is no error that fix can mend. Select a triangle to recompute it.");
            }
            (_, None) => return self.refuse("Select a triangle first: click one, or press n."),
            (KeyAction::Fix | KeyAction::Tilt | KeyAction::TypeNormal, Some(Touch::Moving { .. })) => {
                return self.refuse("The game recomputes a moving mesh's planes; x flips it, v moves a corner.");
            }
            (_, Some(touch @ Touch::Moving { .. })) => {
                self.moving_selection = Some(self.moving_triangle_at(touch)?);
                let MovingTriangle { slot, index, .. } = self.moving_selection?;
                self.draft_for_key(self.edited_mesh(Some(slot))?, action, index)
            }
            (KeyAction::TypeNormal, Some(Touch::Scene(i))) => {
                (self.selection, self.mode) = (Some(i), InputMode::Prompt(Question::Normal(i), Input::default()));
                return None;
            }
            (_, Some(Touch::Scene(i))) => {
                self.selection = Some(i);
                self.draft_for_key(scene, action, i)
            }
        };
        self.mode = InputMode::Draft(draft.into());
        None
    }

    /// With a finding chosen, `x` turns over all that its remedy does.
    fn draft_for_key(&self, on: EditedMesh, action: KeyAction, triangle: usize) -> Draft {
        let chosen = self.finding.and_then(|k| self.findings().get(k)).zip(self.shown.as_ref());
        let at_fault = chosen.map(|(finding, shown)| shown.findings.cause_of(finding).unwrap_or(finding));
        match at_fault.and_then(|finding| finding.remedy.command.as_ref()) {
            Some(Repair::Flip(all) | Repair::FlipInSlot(all, _))
                if action == KeyAction::Flip && all.contains(&triangle) =>
            {
                Draft::new(on, Edit::Flip(all.clone()), triangle, 0)
            }
            _ => Draft::for_key(on, action, triangle),
        }
    }

    /// Asks for a name for where the player stands. He is put a unit above that, so that he is over the floor.
    pub(super) fn save_position(&mut self) {
        let Some([x, y, z]) = self.player().map(|player| player.position) else {
            return self.say_failure("Link was not found in this scene.");
        };
        let at = [x.round(), y.floor() + 1.0, z.round()].map(|coordinate| coordinate as i16);
        self.mode = InputMode::Prompt(Question::Position(at), Input::default());
    }

    fn refuse<T>(&mut self, why: &str) -> Option<T> {
        self.say_failure(why);
        None
    }

    fn warp_point(&mut self) -> Option<[f32; 3]> {
        if let Some([x, y, z]) = self.moving_selection.and_then(|moving| self.corners_in_world(moving)).map(centre) {
            return Some([x, y + 2.0, z]);
        }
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
