//! Whether he gets up a wall when he runs straight at it, and which rule decides.

use super::floors::steepest_floor;
use super::trial::{self, Trial};
use super::words::{Why, beside, degrees, link, passes, stops, tenths, unknown};
use crate::collision::Move;
use crate::collision::queries::{Face, LineHit, LineTest, Point, Touch};
use crate::collision::surface::WALL_TYPE;
use crate::collision::{Class, Plane};
use crate::explore::body::{Body, InDeepWater};
use crate::explore::climbing::{self, LADDER, VINES};
use crate::explore::ledge::{CLEARANCE, DEPTH, HAND_HEIGHT, Ledge, NoLedge, UPRIGHT};
use crate::explore::probes::Fence;
use crate::explore::runner::{Runner, Stance};
use crate::explore::terrain::{Terrain, facing, level, moved};
use glam::Vec2;

/// The longest leap and grab take fewer.
const FRAMES_TO_GET_UP: usize = 60;
/// No more triangles than this are followed up a wall, or down a bank.
const MOST_COURSES: usize = 24;
/// A wall that is steeper than this was meant as one, and not as a ramp.
const NEARLY_UPRIGHT: f32 = 80.0;

pub(super) fn class(face: &Face) -> Class {
    Plane { normal: face.stored.map(|v| v as i16), dist: 0 }.class()
}

/// For him on the highest floor that lies in front of the wall's point `at`, and no higher than that.
pub(super) fn wall(terrain: &Terrain, body: Body, wall: Touch, at: Point) -> Why {
    let face = terrain.face(wall);
    let Some(runner) = in_front(terrain, &face, at) else {
        return too_steep(&face).unwrap_or(unknown("no floor lies in front of this wall"));
    };
    let approach = RunAtWall { terrain, body, runner };
    let sight = moved(runner.position, Vec2::ZERO, HAND_HEIGHT);
    let length = (face.distance(sight).abs() / face.flat).min(terrain.body.shape.radius * 4.0) + DEPTH;
    match terrain.world.line(sight, moved(sight, runner.heading * length, 0.0), LineTest::WALLS, terrain.moving) {
        Some(hit) => approach.meet(hit),
        None if upper_edge(&face, at) <= sight[1] => approach.step(&face, at),
        None => too_steep(&face).unwrap_or_else(|| {
            unknown(format!(
                "he passes under this wall: he meets walls at {HAND_HEIGHT} above the floor, and there is none"
            ))
        }),
    }
}

/// For a wall that looks like a ramp.
fn too_steep(face: &Face) -> Option<Why> {
    let (slope, limit) = (degrees(face.stored[1]), steepest_floor());
    let words = || format!("{} degrees: a wall, not a floor; floors end at {limit}", beside(slope, limit));
    (slope < NEARLY_UPRIGHT).then(|| stops(words()))
}

/// Him at rest before a wall, facing it. A wall that leans back is followed down to its foot.
pub(super) fn in_front(terrain: &Terrain, face: &Face, at: Point) -> Option<Runner> {
    let (outward, radius) = (facing(face), terrain.body.shape.radius);
    let to_the_foot = (at[1] - face.min[1]) * face.normal[1].max(0.0) / face.flat;
    let is_a_bank = |runner: &Runner| {
        let floor = runner.floor.filter(|_| runner.stance == Stance::Ground);
        floor.is_some_and(|floor| class(&terrain.face(floor.touch)) == Class::Wall)
    };
    let places = (1..=MOST_COURSES).map(|steps| moved(at, outward * (to_the_foot + radius * steps as f32), 0.0));
    let runner = places.map_while(|place| trial::at_rest(terrain, place)).find(|runner| !is_a_bank(runner))?;
    Some(Runner { heading: -outward, ..runner })
}

/// The height of a wall triangle's upper edge, straight above its point `at`.
fn upper_edge(face: &Face, at: Point) -> f32 {
    let aside = |corner: Point| (level(corner) - level(at)).perp_dot(facing(face));
    let crossings = [(0, 1), (1, 2), (2, 0)].into_iter().filter_map(|(from, to)| {
        let (a, b) = (face.corners[from], face.corners[to]);
        let part = aside(a) / (aside(a) - aside(b));
        (0.0..=1.0).contains(&part).then(|| a[1] + (b[1] - a[1]) * part)
    });
    crossings.fold(at[1], f32::max)
}

/// The point of a wall just under its upper edge, straight up its face from `at`.
pub(super) fn near_the_top(face: &Face, at: Point) -> Point {
    let rise = (upper_edge(face, at) - at[1] - 0.5).max(0.0);
    let lean = if face.flat > 0.0 { face.normal[1] / face.flat } else { 0.0 };
    moved(at, -facing(face) * lean * rise, rise)
}

struct RunAtWall<'a> {
    terrain: &'a Terrain<'a>,
    body: Body,
    runner: Runner,
}

impl RunAtWall<'_> {
    /// Whether a run takes him past the point `at` of the wall, and how high he then is.
    fn rise_past(&self, at: Point) -> Option<f32> {
        let Self { terrain, runner, .. } = *self;
        let is_past = |runner: &Runner| (level(runner.position) - level(at)).dot(self.runner.heading) > 0.0;
        let steer = |now: &Runner| (!is_past(now)).then_some(runner.heading);
        let trial = Trial::run(terrain, runner, Move::Run, FRAMES_TO_GET_UP, steer);
        // Other walls may have led him round it.
        let aside = (level(trial.runner.position) - level(at)).perp_dot(runner.heading).abs();
        (is_past(&trial.runner) && aside < terrain.body.shape.radius)
            .then_some(trial.runner.position[1] - runner.position[1])
    }

    fn flips_over(&self, wall: LineHit) -> bool {
        let (terrain, runner) = (self.terrain, self.runner.step_towards(self.terrain, level(wall.at)));
        Fence::of(terrain, &runner, &terrain.face(wall.touch)).is_some_and(|fence| {
            let mut flips = fence.attempts(terrain, &runner, Move::Backflip);
            flips.any(|flip| fence.is_cleared(&flip.outcome(terrain)))
        })
    }

    /// A wall that ends below his hands.
    fn step(&self, face: &Face, at: Point) -> Why {
        let feet = self.runner.position[1];
        let top = if face.max[1] - feet <= HAND_HEIGHT { face.max[1] } else { upper_edge(face, at) };
        let height = (top - feet).round();
        match self.rise_past(at) {
            _ if height <= 0.0 && self.runner.stance == Stance::Ground => unknown("this wall is under the floor"),
            None if self.runner.stance == Stance::Water => unknown("this wall is under water"),
            Some(_) if self.runner.stance == Stance::Water => passes("this wall is under water: he swims over it"),
            Some(_) => passes(format!("a step of {height}: he walks up any as high as {HAND_HEIGHT}")),
            None => stops(format!("a step of only {height}, but he finds no room beyond it")),
        }
    }

    fn meet(&self, wall: LineHit) -> Why {
        if let Some(why) = self.ladder_or_crawlspace(wall) {
            return why;
        }
        let Self { terrain, runner, .. } = *self;
        let ledge = Ledge::or_why_not(terrain, wall, runner.position, runner.heading);
        // Playing the run is most of the work, and a wall that is no ledge stops him unless it is very low.
        let top = terrain.face(wall.touch).max[1] - runner.position[1];
        let is_worth_a_run = ledge.is_ok() || top < terrain.body.shape.check_height;
        match (ledge, is_worth_a_run.then(|| self.rise_past(wall.at)).flatten()) {
            (Ok(ledge), rise) if runner.stance == Stance::Water => self.out_of_water(ledge.height, rise.is_some()),
            (Ok(ledge), Some(_)) => passes(self.how_he_takes(ledge.height)),
            (Ok(ledge), None) => stops(self.no_room(ledge)),
            (Err(_), Some(rise)) if rise > 0.0 => passes("this wall is low enough for him to run over it"),
            (Err(_), _) if self.flips_over(wall) => passes("this wall is no ledge, but low enough for a backflip"),
            (Err(reason), _) => self.refusal(wall, reason),
        }
    }

    fn ladder_or_crawlspace(&self, wall: LineHit) -> Option<Why> {
        let Self { terrain, runner, .. } = *self;
        let (link, wall_type) = (link(self.body), terrain.wall_type(wall.touch));
        let way = climbing::way_on(terrain, wall, &runner);
        if terrain.world.engine.facts().crawlspace_wall_types.contains(&wall_type)
            && (way.is_some() || self.rise_past(wall.at).is_none())
        {
            return Some(match way {
                Some(_) => passes(format!("a crawlspace: {link} crawls through it")),
                None if terrain.body.crawls => stops("a crawlspace with no way out at its far end"),
                None => stops(format!("a crawlspace: {link} does not crawl")),
            });
        }
        let name = [(LADDER, "a ladder"), (VINES, "a climbable wall")].iter().find(|kind| kind.0 == wall_type)?.1;
        let (top, within) = (trial::climb_up(terrain, way?), terrain.body.climbs_off_within);
        let height = top.position[1] - runner.position[1];
        let head = moved(top.position, Vec2::ZERO, terrain.body.shape.ceiling_height / 2.0);
        Some(match trial::headroom(terrain, head, terrain.body.shape.ceiling_height) {
            _ if top.stance == Stance::Ground => passes(format!("{name}: {link} climbs it to a floor {height:.0} up")),
            Some(_) => stops(format!("{name} with no top: a ceiling stops him {height:.0} up")),
            None => stops(format!("{name} with no top: he gets {height:.0} up; no floor is within {within}")),
        })
    }

    fn how_he_takes(&self, height: f32) -> String {
        let (link, abilities) = (link(self.body), self.terrain.body);
        let (verb, limit) = match height {
            _ if height < abilities.hops_under => ("hops onto", abilities.hops_under),
            _ if height < abilities.leaps_from => ("climbs", abilities.reach),
            _ => ("leaps for", abilities.reach),
        };
        format!("this ledge is {} high: {link} {verb} it, as any under {limit}", beside(height, limit))
    }

    fn no_room(&self, ledge: Ledge) -> String {
        let (height, tall) = (ledge.height, self.terrain.body.shape.ceiling_height);
        let on_top = moved(ledge.top, ledge.heading * DEPTH, 0.0);
        match trial::headroom(self.terrain, on_top, tall) {
            Some(room) => format!("this ledge has {room:.0} of headroom; {} needs {tall}", link(self.body)),
            None => format!("this ledge is only {height:.0} high, but he finds no room to get onto it"),
        }
    }

    /// `height` is above his feet, and an author thinks of it from the surface.
    fn out_of_water(&self, height: f32, gets_up: bool) -> Why {
        let depth = self.runner.water.map_or(0.0, |surface| surface - self.runner.position[1]);
        let reach = match self.terrain.body.in_deep_water {
            InDeepWater::Swims(swimming) => tenths(swimming.reach - depth),
            InDeepWater::Hops(_) => 0.0,
        };
        let (link, above) = (link(self.body), beside(height - depth, reach));
        let side = if above < 0.0 { "under" } else { "above" };
        let ledge = format!("this ledge is {} {side} the water", above.abs());
        match gets_up {
            true => passes(format!("{ledge}: {link} climbs out, as far as {reach}")),
            false if above >= reach => stops(format!("{ledge}; afloat, {link} reaches {reach}")),
            false => stops(format!("{ledge}, and he cannot take it while afloat")),
        }
    }

    fn refusal(&self, wall: LineHit, reason: NoLedge) -> Why {
        let (terrain, link) = (self.terrain, link(self.body));
        let face = terrain.face(wall.touch);
        if let Some(why) = too_steep(&face) {
            return why;
        }
        stops(match reason {
            NoLedge::Forbidden => {
                let wall_type = terrain.wall_type(wall.touch);
                let meaning = WALL_TYPE.meaning(wall_type, self.body.game()).unwrap_or_default();
                format!("wall-type {wall_type} ({meaning}): he takes no ledge here, at any height")
            }
            NoLedge::Leans => {
                let (lean, most) = (tenths((degrees(face.stored[1]) - 90.0).abs()), tenths(90.0 - degrees(UPRIGHT)));
                format!("this wall leans {lean} degrees; he takes a ledge only if it leans {most} or less")
            }
            NoLedge::NotFaced => "another wall stands in front of this one".into(),
            NoLedge::NoFloorInReach => return self.out_of_reach(wall, None),
            NoLedge::UnderCeiling { height } => {
                let needed = height + CLEARANCE;
                let room = trial::headroom(terrain, self.runner.position, needed).unwrap_or(needed);
                format!("the ceiling is {room:.0} up; for this ledge of {height:.0} he needs {needed:.0}")
            }
            NoLedge::WallGoesOn { height } => return self.out_of_reach(wall, Some(height)),
            NoLedge::TopSlopes { normal_y } => {
                let limit = degrees(terrain.world.engine.facts().least_ledge_normal);
                let slope = beside(degrees(normal_y), limit);
                format!("this ledge's top slopes {slope} degrees; {link} holds on to {}", tenths(limit))
            }
        })
    }

    /// Follows the wall up to its top, and looks for a floor there. `hidden` is the height of a lower one behind it.
    fn out_of_reach(&self, mut wall: LineHit, hidden: Option<f32>) -> Why {
        let Self { terrain, runner: Runner { position: feet, heading, stance, .. }, .. } = *self;
        let mut top = 0.0;
        for _ in 0..MOST_COURSES {
            top = upper_edge(&terrain.face(wall.touch), wall.at) - feet[1];
            match terrain.wall_ahead(feet, heading, top + 2.0) {
                Some(higher) => wall = higher,
                None => break,
            }
        }
        let behind = moved([wall.at[0], feet[1], wall.at[2]], heading * DEPTH, top + DEPTH);
        let floor = terrain.world.floor(behind, terrain.moving).map(|floor| floor.y - feet[1]);
        let (link, reach) = (link(self.body), terrain.body.reach);
        let is_on_top = |&height: &f32| height > top - DEPTH && height >= reach;
        match (floor.filter(is_on_top), hidden) {
            (Some(height), _) if stance == Stance::Water => self.out_of_water(height, false),
            (Some(height), _) => {
                let (height, nearly) = (beside(height, reach), if height < reach + 0.05 { "just under " } else { "" });
                stops(format!("this ledge is {height} high; {link} reaches {nearly}{reach}"))
            }
            (None, Some(height)) => {
                stops(format!("a floor is {height:.0} up behind this wall, which goes on above it"))
            }
            _ => stops(format!("this wall is {top:.0} high and no ledge: no floor lies {DEPTH} behind its top")),
        }
    }
}
