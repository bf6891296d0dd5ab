//! Telling a player who cannot get away from one who does not want to.

use crate::check::CheckedScene;
use crate::collision::Remedy;
use crate::collision::queries::Point;
use crate::collision::surface::Special;
use crate::explore::{Body, Cause, Diagnosis, Start, Walk, apart};
use crate::game::Player;
use glam::Vec3;

/// He is wedged after so many frames in the air within so small a distance.
const WEDGED_FRAMES: u32 = 100;
const WEDGE: f32 = 20.0;
/// A drop of less than this is a step.
const DROP: f32 = 40.0;
/// He may be trapped after so many frames this near to where he landed, in which he has tried walls on three sides.
const TRAPPED_FRAMES: u32 = 200;
const PIT: f32 = 500.0;
/// A walk from there that finds more places than this is of no pit.
const PLACES_OF_A_PIT: usize = 3000;
/// An exit or a void plane this close to a pit is a way out of it.
const BESIDE: f32 = 100.0;
/// The bit of stateFlags1.
const SWIMMING: u32 = 1 << 27;

#[derive(Default)]
pub struct StuckWatch {
    last_floor: Option<(usize, Point)>,
    /// Where he hangs in the air, and for how many frames he has.
    hanging: Option<(Point, u32)>,
    landing: Option<Landing>,
}

struct Landing {
    /// The floor that he dropped from, and where he left it.
    from: (usize, Point),
    at: Point,
    frames: u32,
    /// A bit for each quarter of the compass that he has faced at a wall.
    sides_tried: u8,
}

impl StuckWatch {
    /// `frames` have passed since `before`. They count only if he has stirred, as he does not in the pause menu.
    pub fn judge(&mut self, checked: &CheckedScene, before: &Player, now: &Player, frames: u32) -> Option<Diagnosis> {
        if (before.position, before.facing) == (now.position, now.facing) {
            return None;
        }
        if now.on_ground || now.state[0] & SWIMMING != 0 {
            self.hanging = None;
            return self.on_the_ground(checked, now, frames);
        }
        let (at, before) = self.hanging.filter(|(at, _)| apart(*at, now.position) < WEDGE).unwrap_or((now.position, 0));
        let hung = before.saturating_add(frames);
        self.hanging = Some((at, hung));
        let wall = now.wall.and_then(|wall| wall.scene());
        // With his state unknown, he may be swimming or climbing.
        (before < WEDGED_FRAMES && hung >= WEDGED_FRAMES && now.fields.state_flags.is_some()).then(|| {
            let message = "He has hung in the air here for five seconds, and can neither land nor fall.";
            Diagnosis::new(
                Cause::Trap,
                at,
                Vec::from_iter(wall),
                message,
                Remedy::advice("Fill the wedge, or cover it with a floor."),
            )
        })
    }

    fn on_the_ground(&mut self, checked: &CheckedScene, now: &Player, frames: u32) -> Option<Diagnosis> {
        // An actor that he stands on may take him anywhere.
        let Some(floor) = now.floor.and_then(|floor| floor.scene()) else {
            *self = Self::default();
            return None;
        };
        if let Some(from) = self.last_floor.replace((floor, now.position))
            && from.1[1] - now.position[1] > DROP
            && self.landing.as_ref().is_none_or(|landing| now.position[1] < landing.at[1] - DROP)
        {
            self.landing = Some(Landing { from, at: now.position, frames: 0, sides_tried: 0 });
        }
        self.landing.take_if(|landing| apart(landing.at, now.position) > PIT || now.position[1] >= landing.from.1[1]);
        let landing = self.landing.as_mut()?;
        landing.frames = landing.frames.saturating_add(frames);
        if now.wall.is_some() {
            landing.sides_tried |= 1 << ((now.facing as u16).wrapping_add(0x2000) >> 14);
        }
        let landing = self.landing.take_if(|it| it.frames >= TRAPPED_FRAMES && it.sides_tried.count_ones() >= 3)?;
        let floors = floors_of_the_pit(checked, now, &landing)?;
        let depth = landing.from.1[1] - landing.at[1];
        let message = format!("He dropped {depth:.0} into a place that no move of his gets him out of.");
        let remedy = Remedy::advice("Add a way out, or make its floor a void plane.");
        Some(Diagnosis::new(Cause::Trap, landing.from.1, floors, message, remedy))
    }
}

/// `None` if `explore`'s player gets back from where he is, or on to anywhere else.
fn floors_of_the_pit(checked: &CheckedScene, now: &Player, landing: &Landing) -> Option<Vec<usize>> {
    let (mesh, game, faces) = (&checked.scene.mesh, checked.scene.engine().game(), &checked.world.faces);
    let starts = vec![Start { position: now.position, yaw: now.facing, room: None }];
    let from_the_spawns = Walk::new(checked.scene.clone(), now.body.unwrap_or(Body::usual(game)));
    let walk = Walk { starts, most_places: PLACES_OF_A_PIT, ..from_the_spawns }.explore(&mut |_| true).ok()??;
    if walk.is_cut_short || walk.coverage.reached.get(landing.from.0) != Some(&false) {
        return None;
    }
    let floors: Vec<usize> = (0..faces.len()).filter(|&i| walk.coverage.reached[i]).collect();
    let low = floors.iter().map(|&i| Vec3::from(faces[i].min)).reduce(Vec3::min)? - BESIDE;
    let high = floors.iter().map(|&i| Vec3::from(faces[i].max)).reduce(Vec3::max)? + BESIDE;
    let leads_out = |i: usize| {
        let special = mesh.surface(i).and_then(|surface| Special::of(surface, game));
        let is_beside =
            Vec3::from(faces[i].min).cmple(high).all() && Vec3::from(faces[i].max).cmpge(low.with_y(f32::MIN)).all();
        is_beside && matches!(special, Some(Special::Exit | Special::Void))
    };
    (!(0..faces.len()).any(leads_out)).then_some(floors)
}
