//! Choosing a triangle of an actor's collision, and moving an actor.

use super::picker::Picker;
use super::state::{InputMode, State};
use crate::collision::queries::Touch;
use crate::collision::{Vertex, centre};
use crate::game::{LiveActor, Slot};
use crate::level::ActorMesh;
use crate::memory::Addr;
use crate::session::{ActorChoice, Command, MoveActorOptions};
use crate::text;
use glam::Vec3;

/// It stays the same triangle while the actor moves, and while other slots come and go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MovingTriangle {
    pub slot: usize,
    actor: (Addr, Option<u16>),
    /// In the actor's own mesh.
    pub index: usize,
}

impl State {
    pub(super) fn slot(&self, number: usize) -> Option<&Slot> {
        self.snapshot()?.pools.slot(number)
    }

    pub(super) fn actor_mesh(&self, slot: usize) -> Option<&ActorMesh> {
        self.snapshot()?.actor_meshes.in_slot(slot)
    }

    /// `None` unless the slot has such a triangle.
    pub(super) fn moving_triangle(&self, slot: usize, index: usize) -> Option<MovingTriangle> {
        let Slot { actor, actor_id, .. } = *self.slot(slot)?;
        (index < self.actor_mesh(slot)?.mesh.triangles.len()).then_some(MovingTriangle {
            slot,
            actor: (actor, actor_id),
            index,
        })
    }

    pub(super) fn moving_triangle_at(&self, touch: Touch) -> Option<MovingTriangle> {
        let Touch::Moving { slot, triangle } = touch else { return None };
        self.moving_triangle(slot, self.slot(slot)?.in_model(triangle)?)
    }

    pub(super) fn touch_of(&self, moving: MovingTriangle) -> Option<Touch> {
        Some(Touch::Moving { slot: moving.slot, triangle: self.slot(moving.slot)?.first_triangle + moving.index })
    }

    /// Where its actor has it now, or with a draft on it would.
    pub(super) fn corners_in_world(&self, moving: MovingTriangle) -> Option<[Vertex; 3]> {
        let drafted =
            self.draft().filter(|draft| draft.slot == Some(moving.slot)).and_then(|draft| draft.outcome.as_ref().ok());
        let mesh = drafted.map_or(&*self.actor_mesh(moving.slot)?.mesh, |edited| &edited.mesh);
        let transform = self.slot(moving.slot)?.transform;
        Some(mesh.corners(moving.index)?.map(|corner| transform.vertex(corner)))
    }

    pub(super) fn select_moving(&mut self, moving: Option<MovingTriangle>) {
        self.select(None);
        self.moving_selection = moving;
        if let Some(corners) = moving.and_then(|moving| self.corners_in_world(moving)) {
            self.look_at(centre(corners));
        }
    }

    /// Lets go of what was chosen in a slot whose actor has gone, as another may get that slot.
    pub(super) fn follow_moving_selection(&mut self) {
        let is_there =
            |state: &Self, moving: &MovingTriangle| state.moving_triangle(moving.slot, moving.index) == Some(*moving);
        self.last_edited = self.last_edited.filter(|moving| is_there(self, &MovingTriangle { index: 0, ..*moving }));
        if self.moving_selection.is_some_and(|moving| !is_there(self, &moving)) {
            (self.moving_selection, self.focus) = (None, None);
            self.drop_draft();
        }
    }

    /// The one whose collision is meant comes first, and then the nearest.
    pub(super) fn choose_an_actor(&mut self, mut actors: Vec<LiveActor>) {
        let meant = self.target().and_then(Touch::slot).and_then(|slot| self.slot(slot)).map(|slot| slot.actor);
        let here = Vec3::from(self.focus.or(self.player().map(|player| player.position)).unwrap_or_default());
        actors.retain(|live| self.player().is_none_or(|player| player.at != live.at));
        actors.sort_by_key(|live| {
            (Some(live.at) != meant, here.distance(live.actor.position.map(f32::from).into()) as u32)
        });
        match actors.is_empty() {
            true => self.say("There is no actor here but Link."),
            false => self.mode = InputMode::Picker(Picker::of_actors(&actors)),
        }
    }

    pub(super) fn move_actor(&mut self, at: Addr, id: Option<u16>, typed: &str) -> Option<Command> {
        let options =
            typed_place(typed).map(|(to, yaw)| MoveActorOptions { actor: ActorChoice::Shown(at, id), to, yaw });
        if options.is_none() {
            self.say_failure("A place is three numbers, and may be followed by a yaw, such as 0x4000 or 90deg.");
        }
        options.map(Command::MoveActor)
    }
}

/// `X Y Z [YAW]`.
fn typed_place(typed: &str) -> Option<([f32; 3], Option<i16>)> {
    let words: Vec<&str> = typed.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    let (point, yaw) = match words[..] {
        [x, y, z] => ([x, y, z], None),
        [x, y, z, yaw] => ([x, y, z], Some(text::yaw(yaw).ok()?)),
        _ => return None,
    };
    let [x, y, z] = point.map(|word| word.parse::<f32>().ok().filter(|value| value.abs() <= 32767.0));
    Some(([x?, y?, z?], yaw))
}
