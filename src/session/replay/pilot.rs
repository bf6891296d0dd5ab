//! One try at a script: the controller in each frame, by where Link really is.

use super::referee::{Referee, TryEnd};
use super::script::{Script, Variation};
use super::steered::{SteeredGame, Thumbs};
use crate::check::CheckedScene;
use crate::collision::queries::{LineTest, Point};
use crate::collision::{Finding, Move, Step};
use crate::explore::{CHEST, FULL_TILT, apart, direction, level, moved, tilt_of, yaw_of};
use crate::game::ControllerInput;
use crate::text;
use glam::Vec2;

/// He stands for so many frames before a move, and gets so many to come to that.
const FRAMES_AT_REST: u32 = 4;
const FRAMES_TO_REST: u32 = 80;
/// He draws his sword and swings it in so many.
const FRAMES_TO_DRAW: u32 = 30;
/// From this near, with no wall between, he is set onto the very point at which a move starts.
const ARRIVED: f32 = 16.0;
const NEAR_ENOUGH: f32 = 32.0;
/// He is stuck if he gets nowhere in so many frames.
const PATIENCE: u32 = 24;
/// The game's Link may be slower than the model's, so he keeps the last move up for longer.
const OVERTIME: u32 = 30;
/// On the ground this far beyond the end of the route, he has not got out.
const BEYOND_THE_END: f32 = 120.0;
/// No try takes longer, whatever carries him about.
const MOST_FRAMES: u32 = 3000;
/// At a run he would swing wide in a sharper turn.
const GENTLE_TURN: u16 = 0x1400;
const QUARTER_TURN: i16 = 0x4000;

pub struct Pilot<'a, 'game> {
    game: &'a mut SteeredGame<'game>,
    checked: &'a CheckedScene,
    finding: &'a Finding,
    variation: Variation,
    referee: Referee<'a>,
    frames: u32,
    late_frames: u32,
    /// A move has begun in another frame than it should.
    has_fumbled: bool,
    has_moved: bool,
    is_on_the_stretch: bool,
}

pub struct Tried {
    pub end: TryEnd,
    /// The game got his moves in time, so that it means something if he has not got out.
    pub was_fair: bool,
    /// He got to the end of the approach.
    pub was_on_the_stretch: bool,
}

/// Puts him at a point, and keeps him there until he stands or floats. `false` if he never does.
pub fn settle(game: &mut SteeredGame, at: Point, facing: i16, buttons: u16) -> crate::Result<bool> {
    game.place(at, facing)?;
    let mut at_rest = 0;
    for frame in 0..FRAMES_TO_REST {
        // He stays on a ledge or a ladder wherever he is put, until A has him let go.
        let lets_go = game.now.link.is_hanging() && frame % 2 == 0;
        game.frame(Thumbs { buttons: if lets_go { ControllerInput::A } else { buttons }, ..Thumbs::default() })?;
        let link = game.now.link;
        let is_there =
            level(link.position).distance(level(at)) < NEAR_ENOUGH && (link.position[1] - at[1]).abs() < 60.0;
        at_rest = if link.is_at_liberty() && is_there { at_rest + 1 } else { 0 };
        let has_strayed = !is_there || level(link.position).distance(level(at)) > 0.05 || link.facing != facing;
        if has_strayed {
            game.place(if is_there { [at[0], link.position[1], at[2]] } else { at }, facing)?;
        }
        if at_rest == FRAMES_AT_REST {
            return Ok(true);
        }
    }
    Ok(false)
}

fn is_a_hop(kind: Move) -> bool {
    matches!(kind, Move::SideHop | Move::Backflip | Move::JumpSlash)
}

/// The buttons of a move, in its first frame or a later one.
fn buttons_of(kind: Move, is_first_frame: bool) -> u16 {
    let a_once = if is_first_frame { ControllerInput::A } else { 0 };
    match kind {
        _ if is_a_hop(kind) => ControllerInput::Z | a_once,
        Move::Roll | Move::Spin => a_once,
        Move::GoronRoll | Move::ZoraSwim => ControllerInput::A,
        _ => 0,
    }
}

impl<'a, 'game> Pilot<'a, 'game> {
    pub fn try_once(
        game: &'a mut SteeredGame<'game>,
        checked: &'a CheckedScene,
        finding: &'a Finding,
        script: &Script,
        variation: Variation,
    ) -> Tried {
        let referee = Referee::new(checked, finding, &game.now);
        let mut pilot = Self {
            game,
            checked,
            finding,
            variation,
            referee,
            frames: 0,
            late_frames: 0,
            has_fumbled: false,
            has_moved: false,
            is_on_the_stretch: false,
        };
        let end = pilot.play(script).err().unwrap_or_else(|| pilot.stopped(false));
        Tried {
            end,
            was_fair: !pilot.has_fumbled && 4 * pilot.late_frames <= pilot.frames,
            was_on_the_stretch: pilot.is_on_the_stretch,
        }
    }

    fn play(&mut self, script: &Script) -> Result<(), TryEnd> {
        let legs: Vec<&[Step]> = script.steps.chunk_by(|_, next| !next.from_rest && !next.is_plain_way).collect();
        for (number, leg) in legs.iter().enumerate() {
            let first = leg[0];
            if number > 0 {
                self.run_to(first.from)?;
            }
            self.is_on_the_stretch = number >= script.approach;
            if number == 0 || first.from_rest {
                self.get_ready(&first)?;
            } else if self.game.now.link.facing.wrapping_sub(first.yaw).unsigned_abs() > GENTLE_TURN {
                self.game.place(first.from, first.yaw)?;
            }
            if first.from_rest {
                self.attempt(leg, number + 1 == legs.len())?;
            }
        }
        Ok(())
    }

    fn frame(&mut self, thumbs: Thumbs) -> Result<u32, TryEnd> {
        let before = self.position();
        let frames = self.game.frame(thumbs)?;
        self.frames += frames;
        self.late_frames += if self.game.was_on_time { 0 } else { frames };
        self.has_moved |= thumbs.tilt == 0.0 || apart(before, self.position()) > 0.5;
        self.referee.watch(&self.game.now, self.late_frames == 0)?;
        if self.frames > MOST_FRAMES {
            return Err(self.stopped(false));
        }
        Ok(frames)
    }

    fn position(&self) -> Point {
        self.game.now.link.position
    }

    fn stopped(&self, is_stuck: bool) -> TryEnd {
        if !self.has_moved && !self.referee.has_touched_a_wall() {
            return TryEnd::NotPlayed("Link does not obey the stick; close any menu or text".into());
        }
        self.referee.what_stopped_him(is_stuck)
    }

    fn is_clear(&self, from: Point, to: Point) -> bool {
        let [from, to] = [from, to].map(|p| moved(p, Vec2::ZERO, CHEST));
        self.checked.world.line(from, to, LineTest::WALLS_FROM_EITHER_SIDE, &self.game.now.moving).is_none()
    }

    /// A varied start must be on the same floor, and on the same side of every wall.
    fn start_of(&self, step: &Step) -> Point {
        let (Variation { back, aside, .. }, heading) = (self.variation, direction(step.yaw));
        let varied = moved(step.from, heading.perp() * aside - heading * back, 0.0);
        let floor =
            |p: Point| self.checked.world.floor(moved(p, Vec2::ZERO, 20.0), &self.game.now.moving).map(|hit| hit.y);
        let is_alike = floor(varied).zip(floor(step.from)).is_some_and(|(new, old)| (new - old).abs() < 10.0);
        if step.from_rest && is_alike && self.is_clear(step.from, varied) { varied } else { step.from }
    }

    /// He stands at the start of a step, facing as its move needs.
    fn get_ready(&mut self, step: &Step) -> Result<(), TryEnd> {
        let (at, yaw) = (self.start_of(step), step.yaw.wrapping_add(self.variation.askew));
        let facing = match step.kind {
            Move::SideHop => yaw.wrapping_add(QUARTER_TURN),
            Move::Backflip => yaw.wrapping_add(QUARTER_TURN).wrapping_add(QUARTER_TURN),
            _ => yaw,
        };
        let mut is_ready = settle(self.game, at, facing, 0)?;
        if step.kind == Move::JumpSlash && is_ready {
            for frame in 0..FRAMES_TO_DRAW {
                self.game
                    .frame(Thumbs { buttons: if frame == 0 { ControllerInput::B } else { 0 }, ..Thumbs::default() })?;
                self.game.place(at, facing)?;
            }
        }
        if is_a_hop(step.kind) && is_ready {
            is_ready = settle(self.game, at, facing, ControllerInput::Z)?;
        }
        if !is_ready {
            let at = text::point(at.map(f32::round));
            return Err(TryEnd::NotPlayed(format!("Link does not come to stand at {at}; close any menu or text")));
        }
        if self.frames == 0 {
            self.referee = Referee::new(self.checked, self.finding, &self.game.now);
        }
        Ok(())
    }

    /// In each frame he heads straight for it from where he is.
    fn run_to(&mut self, goal: Point) -> Result<(), TryEnd> {
        let (mut nearest, mut frames_no_nearer) = (f32::MAX, 0);
        loop {
            let (link, way) = (self.game.now.link, level(goal) - level(self.position()));
            let is_level_with_it = link.is_at_liberty() && (link.position[1] - goal[1]).abs() < NEAR_ENOUGH;
            let is_stuck = frames_no_nearer > PATIENCE;
            let reach = if is_stuck { NEAR_ENOUGH } else { ARRIVED };
            if way.length() < reach && is_level_with_it && self.is_clear(link.position, goal) {
                return Ok(());
            }
            if is_stuck {
                return Err(self.stopped(way.length() > NEAR_ENOUGH));
            }
            let frames = self.frame(Thumbs { buttons: 0, yaw: yaw_of(way), tilt: FULL_TILT })?;
            if way.length() < nearest - 2.0 {
                (nearest, frames_no_nearer) = (way.length(), 0);
            } else if link.is_at_liberty() {
                frames_no_nearer += frames;
            }
        }
    }

    /// The steps of one move from rest, each for as many frames as the model has played it.
    fn attempt(&mut self, steps: &[Step], is_last: bool) -> Result<(), TryEnd> {
        let start = self.position();
        let length = self.finding.route.last().map_or(0.0, |&end| level(end).distance(level(start)));
        for (number, step) in steps.iter().enumerate() {
            let ends_it = number + 1 == steps.len();
            let wanted = u32::from(step.frames) + if is_last && ends_it { OVERTIME } else { 0 };
            let (mut played, mut frames_still, mut has_left_the_ground) = (0, 0, false);
            while played < wanted || (ends_it && !self.game.now.link.is_at_liberty()) {
                let before = self.position();
                let frames = self.frame(self.thumbs(step, played))?;
                let link = self.game.now.link;
                self.has_fumbled |=
                    played == 0 && !self.game.was_on_time && (number > 0 || buttons_of(step.kind, true) != 0);
                has_left_the_ground |= !link.on_ground;
                // The model is on top of a ledge at once.
                played += if link.is_carried() && played > 0 { 0 } else { frames };
                frames_still =
                    if apart(before, link.position) < 0.3 && !link.is_carried() { frames_still + frames } else { 0 };
                if is_a_hop(step.kind) && played > 3 && !has_left_the_ground {
                    let why = if step.kind == Move::JumpSlash { "; he may have no sword" } else { "" };
                    return Err(TryEnd::NotPlayed(format!(
                        "Link does not do the move `{}` there{why}",
                        step.kind.name()
                    )));
                }
                let has_run_past =
                    link.on_ground && level(link.position).distance(level(start)) > length + BEYOND_THE_END;
                if is_last && (has_run_past || frames_still > PATIENCE) {
                    return Err(self.stopped(!has_run_past && step.kind != Move::Wait));
                }
            }
        }
        Ok(())
    }

    fn thumbs(&self, step: &Step, played: u32) -> Thumbs {
        let (link, yaw) = (self.game.now.link, step.yaw.wrapping_add(self.variation.askew));
        // Off an edge at a walk he turns round and hangs from it, where the model lets go.
        if link.is_hanging() && direction(link.facing).dot(direction(yaw)) < 0.0 {
            return Thumbs {
                buttons: if self.frames.is_multiple_of(2) { ControllerInput::A } else { 0 },
                ..Thumbs::default()
            };
        }
        Thumbs { buttons: buttons_of(step.kind, played == 0), yaw, tilt: tilt_of(step.kind) }
    }
}
