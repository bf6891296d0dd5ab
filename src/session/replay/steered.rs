//! A game whose controller plumb64 holds, one frame at a time.

use crate::check::Interrupt;
use crate::collision::queries::{Moving, Point};
use crate::explore::{FULL_TILT, direction};
use crate::game::{AttachedGame, Cameras, ControllerInput, GameThread, LiveCollision, PAUSED_AFTER, Player, Stamp};
use crate::patch::{JournalFolder, Steering, warp};
use crate::{Result, text};
use glam::Vec2;
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_micros(250);
/// A game that stands still for this long is said to be paused.
pub const SAY_PAUSED_AFTER: Duration = Duration::from_millis(750);
/// He gets so many frames to land, or to come out of a door.
const FRAMES_TO_COME_TO_REST: u32 = 120;
/// Fast-forward skips fewer frames between two looks.
const MOST_MISSED: u32 = 600;

/// What the user is told meanwhile.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReplayNews {
    /// With the number of the finding.
    Begins(usize),
    Paused,
}

/// What the thumbs do in one frame.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Thumbs {
    pub buttons: u16,
    /// The way in the world that the stick points, and how far it is beyond its dead zone.
    pub yaw: i16,
    pub tilt: f32,
}

/// The game as a frame has left it.
#[derive(Debug, Clone)]
pub struct Moment {
    pub frame: u32,
    pub link: Player,
    pub moving: Moving,
    input_yaw: i16,
    /// All of it is of that one frame.
    is_whole: bool,
}

/// Follows a game's frames. It writes nothing.
struct FrameWatch<'a> {
    game: AttachedGame,
    scene: LiveCollision,
    thread: GameThread,
    cameras: Cameras,
    interrupt: &'a Interrupt,
    tell: &'a dyn Fn(ReplayNews),
    /// He is being put back, which an interrupt does not stop and a pause does.
    is_ending: bool,
}

pub struct SteeredGame<'a> {
    watch: FrameWatch<'a>,
    steering: Steering,
    /// Link as he was before.
    pub home: Player,
    pub now: Moment,
    /// The last frame was the very next, and had the input that was meant for it.
    pub was_on_time: bool,
}

impl Thumbs {
    /// A stick has whole positions, so at full tilt the one is chosen whose angle is nearest.
    fn input(self, input_yaw: i16) -> ControllerInput {
        let way = direction(self.yaw.wrapping_sub(input_yaw)) * Vec2::new(-1.0, 1.0);
        let further = if self.tilt >= FULL_TILT { 1..20 } else { 0..1 };
        let positions = further.map(|more| (way * (self.tilt + more as f32)).round());
        let askew = |position: &Vec2| position.normalize_or_zero().perp_dot(way).abs();
        let best = positions.min_by(|a, b| askew(a).total_cmp(&askew(b))).unwrap_or_default();
        ControllerInput { buttons: self.buttons, stick: best.to_array().map(|value| value as i8) }
    }
}

impl FrameWatch<'_> {
    fn is_still_after(&self, frame: u32) -> Result<bool> {
        Ok(self.thread.is_between_frames(&self.game)? && self.game.frames()? == frame)
    }

    fn read(&self, frame: u32) -> Result<Moment> {
        let was_between_frames = self.is_still_after(frame)?;
        let view = self.game.ram.view();
        if Stamp::of_context(&view, &self.game.chain)? != self.scene.stamp {
            bail!(Changed, "the collision was changed meanwhile");
        }
        let (pools, link) = self.game.actors(&self.scene)?;
        let link = link.ok_or_else(|| error!("Link was not found in this scene"))?;
        let input_yaw = self.cameras.input_yaw(&view)?;
        Ok(Moment {
            frame,
            link,
            moving: pools.moving,
            input_yaw,
            is_whole: was_between_frames && self.is_still_after(frame)?,
        })
    }

    /// The end of a frame after `last`. A game that never waits is read as it runs.
    fn next(&self, last: u32, mut meanwhile: impl FnMut() -> Result<()>) -> Result<Moment> {
        let (start, mut has_said_paused) = (Instant::now(), false);
        loop {
            let waited = start.elapsed();
            meanwhile()?;
            let frame = self.game.frames()?;
            match frame.wrapping_sub(last) {
                MOST_MISSED.. => bail!(Changed, "the scene or a state was loaded meanwhile"),
                2.. => return self.read(frame),
                1 if self.thread.is_between_frames(&self.game)? => return self.read(frame),
                _ if self.is_ending && waited > PAUSED_AFTER => bail!(Later, "the game is paused"),
                _ if self.is_ending => {}
                _ if self.interrupt.is_requested() => bail!("stopped before the end"),
                _ if waited > SAY_PAUSED_AFTER && !has_said_paused => {
                    if self.thread.halt(&self.game.ram).is_some() {
                        bail!("the game has crashed");
                    }
                    has_said_paused = true;
                    (self.tell)(ReplayNews::Paused);
                }
                _ => {}
            }
            std::thread::sleep(if has_said_paused { 8 * POLL } else { POLL });
        }
    }
}

impl<'a> SteeredGame<'a> {
    /// Waits for the game to run and for Link to stand, and only then takes the controller.
    pub fn take(
        game: AttachedGame,
        journal: &JournalFolder,
        interrupt: &'a Interrupt,
        tell: &'a dyn Fn(ReplayNews),
    ) -> Result<Self> {
        let thread =
            GameThread::find(&game.ram, &game.chain)?.ok_or_else(|| error!("the game's thread was not found"))?;
        let (scene, cameras, first) =
            (game.collision()?, Cameras::find(&game.ram.view(), &game.chain)?, game.frames()?);
        let watch = FrameWatch { game, scene, thread, cameras, interrupt, tell, is_ending: false };
        let mut now = watch.next(first, || Ok(()))?;
        while !now.link.is_at_liberty() {
            if now.frame.wrapping_sub(first) > FRAMES_TO_COME_TO_REST {
                let at = text::point(now.link.position.map(f32::round));
                bail!(Later, "Link is not free to move at {at}; let him stand on a floor, out of any cutscene or talk");
            }
            now = watch.next(now.frame, || Ok(()))?;
        }
        let steering = Steering::take(&watch.game, journal)?;
        let mut steered = Self { watch, steering, home: now.link, now, was_on_time: false };
        steered.frame(Thumbs::default())?;
        steered.frame(Thumbs::default())?;
        Ok(steered)
    }

    /// Plays one frame, and returns how many the game has made: more, if some went by unseen.
    pub fn frame(&mut self, thumbs: Thumbs) -> Result<u32> {
        let (input, last) = (thumbs.input(self.now.input_yaw), self.now.frame);
        if !self.watch.is_ending && self.watch.interrupt.is_requested() {
            bail!("stopped before the end");
        }
        self.steering.hold(input)?;
        let was_in_time = self.now.is_whole && self.watch.is_still_after(last)?;
        self.now = self.watch.next(last, || self.steering.keep())?;
        let frames = self.now.frame.wrapping_sub(last);
        let is_as_written = ControllerInput::of_last_frame(&self.watch.game)? == input;
        self.was_on_time = was_in_time && frames == 1 && is_as_written;
        Ok(frames)
    }

    /// Puts him at rest at a point, as of the next frame.
    pub fn place(&self, at: Point, facing: i16) -> Result<()> {
        warp::place(&self.watch.game, &self.watch.scene, at, facing)
    }

    /// From now on an interrupt is not heeded, and a pause is not waited out. The collision may be another by now.
    pub fn begin_to_end(&mut self) {
        self.watch.is_ending = true;
        if let Ok(scene) = self.watch.game.collision() {
            self.watch.scene = scene;
        }
    }

    /// Whether this is still the visit to the scene in which the controller was taken.
    pub fn is_in_the_same_play(&mut self) -> bool {
        let is_later = |frame: u32| frame.wrapping_sub(self.now.frame) < MOST_MISSED;
        self.watch.game.frames().is_ok_and(is_later) && self.steering.keep().is_ok()
    }
}
