//! Moving platforms. Their collision is in the game's own files, so each is a row of stops from which he can leap.

use super::attempt::Attempt;
use super::runner::{Runner, Stance};
use super::scout::{Scout, headings};
use super::terrain::{Terrain, apart, level, moved};
use crate::collision::Move;
use crate::collision::queries::{LineTest, Point};
use crate::level::{Actor, ActorKind, SceneHeader, offset};
use glam::{Vec2, Vec3};

/// No loading plane is thinner.
const BETWEEN_STOPS: f32 = 40.0;
const MOST_STOPS: usize = 400;
/// For a platform whose size is not known.
const USUAL_HALF_WIDTH: f32 = 80.0;
/// He boards across a gap this wide, and from so far above.
const WIDEST_GAP: f32 = 135.0;
const LONGEST_DROP: f32 = 300.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Lift {
    pub(super) actor: Actor,
    /// The corners of its way, at the height of its top.
    way: Vec<Point>,
    /// The author has drawn that way. Any other is the game's own, which a hack's walls may cut short.
    is_on_a_path: bool,
    half_width: f32,
}

/// A point of a lift's way.
#[derive(Debug, Clone)]
pub(super) struct Stop {
    pub at: Point,
    pub half_width: f32,
    /// Its number among the walk's lifts.
    pub lift: usize,
}

impl Lift {
    pub fn of(actor: &Actor, header: &SceneHeader) -> Option<Self> {
        let facts = actor.what.facts.as_ref().filter(|_| actor.what.kind() == ActorKind::Lift)?;
        let path = actor.what.path().and_then(|path| header.paths.as_ref()?.get(path)).filter(|path| !path.is_empty());
        let ends = facts.moves.as_deref().filter(|ends| !ends.is_empty()).unwrap_or(&[[0; 3]]);
        let way: Vec<Point> = match path {
            Some(path) => path.iter().map(|point| point.map(f32::from)).collect(),
            None => ends.iter().map(|end| offset(actor.position, actor.yaw, end.map(f32::from))).collect(),
        };
        Some(Self {
            actor: actor.clone(),
            way: way.into_iter().map(|point| moved(point, Vec2::ZERO, facts.top.unwrap_or(0).into())).collect(),
            is_on_a_path: path.is_some(),
            half_width: facts.half_width.map_or(USUAL_HALF_WIDTH, f32::from),
        })
    }

    /// In their order along its way. `number` is its own.
    pub(super) fn stops(&self, terrain: &Terrain, number: usize) -> Vec<Stop> {
        let mut points = vec![self.way[0]];
        for leg in self.way.windows(2) {
            let count = (apart(leg[0], leg[1]) / BETWEEN_STOPS).ceil().min(MOST_STOPS as f32);
            points.extend(
                (1..=count as usize).map(|k| Point::from(Vec3::from(leg[0]).lerp(leg[1].into(), k as f32 / count))),
            );
            points.truncate(MOST_STOPS);
        }
        let home = self.actor.position.map(f32::from);
        points.retain(|&point| self.is_on_a_path || terrain.is_clear(home, point));
        points.into_iter().map(|at| Stop { at, half_width: self.half_width, lift: number }).collect()
    }
}

impl Stop {
    pub fn reach(&self) -> f32 {
        self.half_width + WIDEST_GAP
    }

    pub fn can_be_boarded_from(&self, terrain: &Terrain, runner: &Runner) -> bool {
        let (feet, rise) = (runner.position, self.at[1] - runner.position[1]);
        let over_it = moved(self.at, Vec2::ZERO, (-rise).max(0.0));
        terrain.has_actors_of(terrain.lifts[self.lift].actor.room, runner.room)
            && (-LONGEST_DROP..terrain.body.reach).contains(&rise)
            && terrain.is_clear(feet, over_it)
            && terrain.is_clear(over_it, self.at)
    }

    /// He is carried there.
    pub fn ride(&self, terrain: &Terrain, from: &Runner) -> Attempt {
        let room = terrain.room_after(from.position, self.at, from.room);
        Attempt::new(
            &Runner::new(terrain, self.at, Stance::Air, room),
            Move::Ride,
            level(self.at) - level(from.position),
            0,
        )
    }
}

impl Scout<'_> {
    /// He rides on to the next stop either way, and jumps and drops off all round.
    pub(super) fn leave_lift(&mut self, rider: &Runner) {
        let (terrain, stops) = (self.terrain, &self.terrain.stops);
        for (index, stop) in
            stops.iter().enumerate().filter(|(_, stop)| self.is_in_bin_of(rider, stop.at)).collect::<Vec<_>>()
        {
            let neighbours = stops[index.saturating_sub(1)..stops.len().min(index + 2)].iter();
            for next in neighbours.filter(|next| next.lift == stop.lift && next.at != stop.at) {
                self.attempt(next.ride(terrain, rider));
            }
            for heading in headings(8) {
                let has_room = |width: &f32| {
                    terrain.is_clear(stop.at, moved(stop.at, heading * (width + terrain.body.shape.radius), 0.0))
                };
                let width = [stop.half_width, stop.half_width / 2.0].into_iter().find(has_room);
                let rim = width.map(|width| moved(stop.at, heading * width, 0.0));
                if let Some(rim) = rim.filter(|&rim| !is_under_a_floor(terrain, rim)) {
                    let leaper = Runner::new(terrain, rim, Stance::Air, rider.room);
                    [Move::Leap, Move::Walk]
                        .into_iter()
                        .for_each(|kind| self.attempt(Attempt::new(&leaper, kind, heading, 0)));
                }
            }
        }
    }
}

/// A platform may sink into the ground, and he stays on that.
fn is_under_a_floor(terrain: &Terrain, feet: Point) -> bool {
    const FLOORS: LineTest = LineTest { floors: true, walls: false, ceilings: false, one_sided: false };
    let head = moved(feet, Vec2::ZERO, terrain.body.shape.ceiling_height);
    terrain.world.line(head, moved(feet, Vec2::ZERO, 20.0), FLOORS, terrain.moving).is_some()
}
