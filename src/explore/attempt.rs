//! One move from a standstill, played out frame by frame. All that is more than plain running is found this way, so a
//! player can repeat it.

use super::actions::{Action, ROLL_FRAMES};
use super::outcome::{Clip, Fall, Outcome, Played};
use super::pad::Pad;
use super::runner::{Ending, Runner, Stance};
use super::terrain::{Terrain, apart, direction, level, moved, to_a_hundredth, yaw_of};
use super::{climbing, rooms};
use crate::collision::queries::{Hit, Point};
use crate::collision::{Item, Move, Step};
use glam::Vec2;

/// From the top of the world to the void takes fewer frames.
const LONGEST: u16 = 1500;
/// He goes on up a slope for as long as this.
const LONGEST_ASCENT: u16 = 400;
/// Having come through a wall, he runs on for this long to see whether he falls out.
const BEYOND_A_WALL: u16 = 30;
/// No hop or jump on level ground lifts him higher.
const A_HOP: f32 = 40.0;
const A_LONG_FALL: f32 = 100.0;
/// Fewer frames in the air are only a step down.
const SHORTEST_FLIGHT: u16 = 5;
/// He rolls again if an attempt has this many frames left.
pub(super) const ROLL: u16 = ROLL_FRAMES as u16;
/// He is stuck if he gets no further than this in so many frames.
const NOWHERE: f32 = 24.0;
const PATIENCE: u16 = 48;
/// A player is this far out in where he starts, to the side and back, and in his heading.
const SLOPPINESS: [(f32, f32, i16); 6] =
    [(2.0, 0.0, 0), (-2.0, 0.0, 0), (0.0, 2.5, 0), (0.0, 5.0, 0), (0.0, 0.0, 256), (0.0, 0.0, -256)];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Attempt {
    pub from: Point,
    pub stance: Stance,
    pub room: Option<u8>,
    pub yaw: i16,
    /// How far up he aims the hookshot.
    pub pitch: i16,
    pub item: Option<Item>,
    /// A door, a crawl, a climb, a lift or a teleporter has put him at `from`, and he does no more.
    pub kind: Move,
    /// Frames of running before the move begins.
    pub run_up: u8,
    /// In the air he holds the stick so many quarter turns from `yaw`.
    pub steer: i8,
    /// Unless something comes of it sooner, he keeps it up for this long.
    pub frames: u16,
}

impl Attempt {
    /// From where he is, to a hundredth of a unit.
    pub fn new(runner: &Runner, kind: Move, heading: Vec2, frames: u16) -> Self {
        let from = to_a_hundredth(runner.position);
        let (&Runner { stance, room, item, .. }, yaw) = (runner, yaw_of(heading));
        Self { from, stance, room, yaw, pitch: 0, item, kind, run_up: 0, steer: 0, frames }
    }

    pub fn heading(&self) -> Vec2 {
        direction(self.yaw)
    }

    /// Whether the game has brought him to its start.
    pub fn follows_a_set_path(&self) -> bool {
        matches!(self.kind, Move::Door | Move::Crawl | Move::Climb | Move::Ride | Move::Teleport)
    }

    /// Whether it takes an item or an actor.
    pub fn is_helped(&self) -> bool {
        self.item.is_some() || matches!(self.kind, Move::Ride | Move::Teleport)
    }

    /// Him as it begins.
    pub fn runner(&self, terrain: &Terrain) -> Runner {
        let at_rest = Runner::new(terrain, self.from, self.stance, self.room);
        let mut runner = Runner { heading: self.heading(), item: self.item, ..at_rest };
        match self.kind {
            Move::Hookshot => _ = runner.shoot(terrain, self.pitch),
            Move::Leap => runner.leap(terrain.body.jump.unwrap_or(0.0), runner.run_speed(terrain)),
            Move::Sink => runner.leap(0.0, 0.0),
            _ => {}
        }
        runner
    }

    /// `watch` sees him before each frame, with the move and the yaw that he is given in it.
    pub fn play(&self, terrain: &Terrain, mut watch: impl FnMut(&Runner, Move, i16)) -> Played {
        let (mut play, heading, mut progress) = (Play::new(*self, terrain), self.heading(), 0.0f32);
        if self.kind == Move::Ride {
            return Played {
                outcome: Outcome::Reached(play.runner),
                takeoff: None,
                has_climbed: false,
                came_through: None,
                progress,
            };
        }
        while play.frame < LONGEST {
            play.choose_input();
            watch(&play.runner, play.pad.kind, play.yaw);
            progress = progress.max((level(play.runner.position) - level(self.from)).dot(heading));
            if let Some(mut outcome) = play.next_frame(terrain) {
                // An author has put that plane there for this fall, and the walk goes on from those that it catches.
                if matches!(outcome, Outcome::Reached(runner) if play.grazed_in.is_some() && runner.room == play.grazed_in)
                {
                    outcome = Outcome::Nothing;
                }
                let Play { takeoff, has_climbed, came_through, .. } = play;
                return Played { outcome, takeoff, has_climbed, came_through, progress };
            }
        }
        Played { outcome: Outcome::Nothing, takeoff: None, has_climbed: false, came_through: None, progress }
    }

    pub fn outcome(&self, terrain: &Terrain) -> Outcome {
        self.play(terrain, |_, _, _| {}).outcome
    }

    pub fn steps(&self, terrain: &Terrain) -> Vec<Step> {
        let mut steps: Vec<Step> = Vec::new();
        self.play(terrain, |runner, kind, yaw| match steps.last_mut() {
            Some(last) if (last.kind, last.yaw) == (kind, yaw) => last.frames += 1,
            _ => {
                let from = to_a_hundredth(runner.position);
                let (from_rest, pitch) = (steps.is_empty(), (kind == Move::Hookshot).then_some(self.pitch));
                steps.push(Step { kind, from, yaw, frames: 1, from_rest, is_plain_way: false, item: self.item, pitch });
            }
        });
        steps
    }

    /// Whether it mostly comes to the same for a player who aims less well.
    pub fn forgives(&self, terrain: &Terrain, is_the_same: impl Fn(&Outcome) -> bool) -> bool {
        if self.follows_a_set_path()
            || matches!(self.stance, Stance::Climbing | Stance::Air)
            || self.kind == Move::Hookshot
        {
            return true;
        }
        let (start, heading) = (Runner::new(terrain, self.from, self.stance, self.room), self.heading());
        let fails = |&&(aside, back, askew): &&(f32, f32, i16)| {
            let start = start.step_towards(terrain, level(self.from) + heading.perp() * aside - heading * back);
            let sloppy =
                Self { from: start.position, yaw: self.yaw.wrapping_add(askew), frames: self.frames + 20, ..*self };
            !is_the_same(&sloppy.outcome(terrain))
        };
        SLOPPINESS.iter().filter(fails).nth(1).is_none()
    }

    /// How much harder it is to do than a plain run, as a distance that he would rather walk.
    pub fn difficulty(&self) -> f32 {
        let steering = if self.steer == 0 { 0.0 } else { 150.0 };
        let item = if self.item.is_some() { 2000.0 } else { 0.0 };
        steering
            + item
            + match self.kind {
                Move::Walk => 60.0,
                Move::Jog => 100.0,
                Move::SideHop | Move::Backflip => 160.0,
                Move::Roll | Move::GoronRoll | Move::Spin | Move::ZoraSwim | Move::Dive => 200.0,
                Move::JumpSlash => 300.0,
                Move::Sprint => 600.0,
                _ => 0.0,
            }
    }

    /// Such as "with a backflip".
    pub fn words(&self) -> &'static str {
        match self.kind {
            _ if self.steer != 0 => "with a jump that he steers in the air",
            Move::Run | Move::Steer => "at a run",
            Move::Walk => "at a walk",
            Move::Jog => "at a jog",
            Move::Wait => "where he stands",
            Move::Roll => "with a roll",
            Move::SideHop => "with a side hop",
            Move::Backflip => "with a backflip",
            Move::JumpSlash => "with a jump slash",
            Move::GoronRoll => "with the Goron's roll",
            Move::Spin => "with the Deku's spin",
            Move::Swim => "swimming",
            Move::ZoraSwim => "with the Zora's fast swim",
            Move::Dive => "after a dive",
            Move::Climb => "after a climb",
            Move::LetGo => "when he lets go",
            Move::Crawl => "after a crawl",
            Move::Door => "after a door",
            Move::Hookshot => "after a shot",
            Move::Ride => "on a lift",
            Move::Leap => "with a jump off a lift",
            Move::Teleport => "after a teleporter",
            Move::Sink => "as he sinks",
            Move::Rise => "as he floats up",
            Move::Sprint => "at the speed of --speed",
        }
    }
}

/// An attempt under way.
struct Play {
    attempt: Attempt,
    runner: Runner,
    pad: Pad,
    yaw: i16,
    frame: u16,
    frames_in_the_air: u16,
    frames_still: u16,
    takeoff: Option<Point>,
    has_flown: bool,
    has_climbed: bool,
    came_through: Option<(usize, Point)>,
    /// The move is over, and he only waits to come to rest.
    is_resting: bool,
    /// Where he last had got somewhere, and in which frame.
    milestone: (Point, u16),
    last_floor: Option<Hit>,
    /// Where he last stood, or swam above a floor.
    last_footing: Point,
    was_swimming: bool,
    began_adrift: bool,
    /// His first position with no floor below it, and the wall that he had then been pushed behind.
    lost: Option<(Point, Option<usize>)>,
    /// His last position in front of every wall.
    in_front: Point,
    /// The room that he had as he fell just past a level loading plane.
    grazed_in: Option<u8>,
    /// With the frame in which he came through.
    clip: Option<(Clip, u16)>,
}

impl Play {
    fn new(attempt: Attempt, terrain: &Terrain) -> Self {
        let heading = attempt.heading();
        let runner = attempt.runner(terrain);
        Self {
            attempt,
            runner,
            pad: Pad::of(Move::Wait, heading, false),
            yaw: attempt.yaw,
            frame: 0,
            frames_in_the_air: 0,
            frames_still: 0,
            takeoff: None,
            has_flown: false,
            has_climbed: false,
            came_through: None,
            is_resting: false,
            milestone: (attempt.from, 0),
            last_floor: runner.floor.filter(|_| runner.stance != Stance::Water),
            was_swimming: runner.stance == Stance::Water,
            last_footing: attempt.from,
            began_adrift: runner.is_adrift(),
            lost: None,
            in_front: attempt.from,
            grazed_in: None,
            clip: None,
        }
    }

    fn choose_input(&mut self) {
        let (Attempt { kind, yaw, steer, .. }, runner) = (self.attempt, &self.runner);
        let plain = runner.plain_move();
        let is_idle = matches!(runner.action, Action::Stand | Action::Run | Action::Land { .. } | Action::Swim);
        let (kind, yaw) = match kind {
            _ if self.frame < u16::from(self.attempt.run_up) => (plain, yaw),
            _ if self.clip.is_some() && runner.stance != Stance::Air => (plain, yaw),
            _ if self.is_resting || self.attempt.follows_a_set_path() => (Move::Wait, yaw),
            _ if self.frame == u16::from(self.attempt.run_up) => (kind, yaw),
            Move::Hookshot | Move::Leap if runner.stance != Stance::Air => (Move::Wait, yaw),
            _ if runner.stance == Stance::Air && steer != 0 && runner.velocity_y > 0.0 => {
                (Move::Steer, yaw.wrapping_add(i16::from(steer) * 0x4000))
            }
            _ if runner.stance == Stance::Air => (self.pad.kind, self.yaw),
            Move::Roll if runner.action == Action::Run && self.frame + ROLL < self.attempt.frames => (kind, yaw),
            Move::Roll | Move::Spin | Move::SideHop | Move::Backflip | Move::JumpSlash if is_idle => (plain, yaw),
            Move::Dive if self.pad.kind != kind || runner.progress_from(self.attempt.from) > 60.0 => (plain, yaw),
            Move::Run | Move::Swim => (plain, yaw),
            _ if self.pad.kind == plain => (plain, yaw),
            _ => (kind, yaw),
        };
        if (kind, yaw) == (self.pad.kind, self.yaw) {
            self.pad.is_pressed = false;
        } else {
            (self.pad, self.yaw) = (Pad::of(kind, direction(yaw), true), yaw);
        }
    }

    fn next_frame(&mut self, terrain: &Terrain) -> Option<Outcome> {
        let (before, stance) = (self.runner.position, self.runner.stance);
        let ending = self.runner.frame(terrain, &self.pad);
        self.frame += 1;
        self.keep_track(before, stance);
        self.note_clip(terrain, ending);
        let Runner { position, room, .. } = self.runner;
        if position[1] < self.last_footing[1] - A_LONG_FALL && rooms::grazes_a_plane(&terrain.planes, position, room) {
            self.grazed_in = room;
        }
        if let Some((clip, _)) = self.clip.as_mut().filter(|_| self.runner.stance != Stance::Air) {
            clip.landing.get_or_insert(self.runner.position);
        }
        if let Some((clip, since)) = self.clip {
            // The walk does not go on from behind a wall. This only finds out whether he falls out from there.
            let has_run_on = self.frame > since + BEYOND_A_WALL && self.runner.stance != Stance::Air;
            let falls_out = ending == Some(Ending::FellOut);
            return (ending.is_some() || has_run_on).then_some(Outcome::Clipped(Clip { falls_out, ..clip }));
        }
        match ending {
            Some(Ending::FellOut) => Some(Outcome::Fell(Fall {
                attempt: self.attempt,
                takeoff: self.last_footing,
                last_floor: self.last_floor,
                was_swimming: self.was_swimming,
                lost_at: self.lost.map_or(self.runner.position, |(at, _)| at),
            })),
            Some(way_on) => Some(Outcome::Left(way_on, self.runner.floor)),
            None if self.runner.behind.is_some() => self.is_stuck().then_some(Outcome::Nothing),
            None => self.ladder(terrain).or_else(|| self.rest(terrain)),
        }
    }

    fn keep_track(&mut self, before: Point, stance: Stance) {
        let runner = &self.runner;
        let has_mantled = runner.action == Action::Mantle;
        if stance != Stance::Air && (runner.stance == Stance::Air || has_mantled) {
            self.takeoff = Some(before);
            self.has_climbed = has_mantled || (runner.speed <= 2.5 && runner.velocity_y > 0.0);
        }
        if self.lost.is_none() {
            self.came_through = self.came_through.or(runner.came_through.map(|wall| (wall, before)));
        }
        self.frames_in_the_air = if runner.stance == Stance::Air { self.frames_in_the_air + 1 } else { 0 };
        self.has_flown |= has_mantled || self.frames_in_the_air >= SHORTEST_FLIGHT;
        let is_getting_ready = runner.frames_at_ledge > 0 || matches!(runner.action, Action::Curl(_));
        let is_still = apart(before, runner.position) < 0.1 && !is_getting_ready;
        self.frames_still = if is_still { self.frames_still + 1 } else { 0 };
        if apart(self.milestone.0, runner.position) > NOWHERE {
            self.milestone = (runner.position, self.frame);
        }

        // Water that he only passes through on his way down is not where he got out.
        if runner.floor.is_some() || (runner.stance == Stance::Water && self.began_adrift) {
            self.last_footing = if runner.stance == Stance::Air { self.last_footing } else { runner.position };
            self.last_floor = runner.floor.filter(|_| runner.stance != Stance::Water);
            self.was_swimming = runner.stance == Stance::Water;
            self.lost = None;
        } else if self.lost.is_none() {
            self.lost = Some((runner.position, runner.behind));
        }
        if runner.behind.is_none() && self.lost.is_none() {
            self.in_front = runner.position;
        }
    }

    fn note_clip(&mut self, terrain: &Terrain, ending: Option<Ending>) {
        let runner = &self.runner;
        let is_through = |&wall: &usize| {
            let chest = moved(runner.position, Vec2::ZERO, terrain.body.shape.check_height);
            runner.wall.and_then(|touch| touch.scene()) != Some(wall)
                && terrain.world.faces[wall].distance(chest) < -4.0
        };
        // Less than 4 behind a wall he is pushed back, unless he has dropped out under it by then.
        let dropped_behind = self.lost.and_then(|(_, behind)| behind).filter(|_| ending == Some(Ending::FellOut));
        if let Some(wall) = runner.behind.filter(is_through).or(dropped_behind).filter(|_| self.clip.is_none()) {
            let (attempt, before, beyond) = (self.attempt, self.in_front, runner.position);
            let floor = terrain.world.floor(moved(before, Vec2::ZERO, 20.0), terrain.moving);
            let is_in_flight = runner.stance == Stance::Air && floor.is_none_or(|floor| before[1] - floor.y > A_HOP);
            let clip = Clip { attempt, wall, before, beyond, falls_out: false, is_in_flight, landing: None };
            self.clip = Some((clip, self.frame));
        }
    }

    /// He catches hold of a ladder or vines that he runs or falls against.
    fn ladder(&self, terrain: &Terrain) -> Option<Outcome> {
        let has_his_hands_free = matches!(self.runner.action, Action::Run | Action::Fall { .. } | Action::Swim);
        let means_to = self.pad.kind == Move::Hookshot || (self.pad.is_tilted() && self.pad.kind != Move::Dive);
        let may_climb = has_his_hands_free && means_to;
        let way = climbing::way_on(terrain, self.runner.wall_ahead.filter(|_| may_climb)?, &self.runner)?;
        (way.stance == Stance::Climbing).then_some(Outcome::Reached(way))
    }

    /// Where he has come to, if the move is over and he can stay there.
    fn rest(&mut self, terrain: &Terrain) -> Option<Outcome> {
        let (runner, attempt) = (&self.runner, &self.attempt);
        let is_waiting_to_start = self.frame <= u16::from(attempt.run_up) + 2;
        let is_stopped = (self.frames_still > 2 && !is_waiting_to_start) || matches!(runner.action, Action::Bonk(_));
        if runner.stance == Stance::Air {
            return self.is_stuck().then_some(Outcome::Nothing);
        }
        if matches!(attempt.kind, Move::Dive | Move::Rise) {
            return self.surface(terrain, is_stopped);
        }
        let is_cut_short = is_stopped || (self.has_flown && attempt.kind != Move::GoronRoll);
        if !is_cut_short && !self.is_resting && self.frame < attempt.frames {
            return None;
        }
        let is_sinking_or_rising = runner.stance == Stance::Water && runner.velocity_y.abs() > 0.3 && !is_stopped;
        if !is_sinking_or_rising && !runner.is_on_a_slope(terrain) {
            return Some(Outcome::Reached(*runner));
        }
        let is_sliding = matches!(runner.action, Action::Slide { .. });
        let has_tried_enough = self.frame > LONGEST_ASCENT || self.is_stuck();
        if !self.is_resting && (is_cut_short || is_sliding || is_sinking_or_rising || has_tried_enough) {
            (self.is_resting, self.frames_still, self.milestone) = (true, 0, (runner.position, self.frame));
        }
        self.is_stuck().then_some(Outcome::Reached(self.runner))
    }

    /// Between slopes or walls he may be thrown to and fro for ever.
    fn is_stuck(&self) -> bool {
        self.frames_still > 4 || self.frame > self.milestone.1 + PATIENCE
    }

    /// A dive ends where he has come up, with air above him.
    fn surface(&self, terrain: &Terrain, is_stopped: bool) -> Option<Outcome> {
        let (runner, tall) = (&self.runner, terrain.body.shape.ceiling_height + 4.0);
        let is_up = !runner.is_diving
            && runner.velocity_y.abs() < 0.1
            && terrain.world.ceiling(runner.position, tall, terrain.moving).is_none();
        match runner.stance == Stance::Ground || is_up {
            true => Some(Outcome::Reached(*runner)),
            false => (is_stopped || self.is_stuck()).then_some(Outcome::Nothing),
        }
    }
}
