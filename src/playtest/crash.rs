//! Telling a game that has crashed or hung from one that is paused or loading.

use crate::check::CheckedScene;
use crate::collision::queries::Point;
use crate::collision::{Remedy, Rule};
use crate::explore::{Cause, Diagnosis};
use crate::game::{AttachedGame, Chain, GameThread, Halt};
use crate::memory::{Medium, Rdram};
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

/// A game with no frames is looked at after this long, and then this often. A pause makes the looks rarer.
const LOOK_EVERY: Duration = Duration::from_millis(500);
const LOOK_EVERY_IN_A_PAUSE: Duration = Duration::from_secs(3);
/// The game hangs if the console has run on before so many looks in a row. Stepping a paused emulator by hand gives
/// a frame well before that.
const LOOKS_OF_A_HANG: u32 = 10;
/// A crash this long after the scene has ended is not that scene's.
const LONGEST_LOAD: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct CrashWatch {
    /// Weak, since a debug server takes no new client while the old one is kept.
    game: Option<(Weak<Rdram>, Chain)>,
    /// `None` until it has been searched for.
    thread: Option<Option<GameThread>>,
    stall: Stall,
}

/// What has been seen since the last frame.
#[derive(Default)]
struct Stall {
    next_look: Duration,
    pulse: Option<u32>,
    beats: u32,
    no_scene_since: Option<Instant>,
    is_reported: bool,
}

/// An exit that the player has touched.
#[derive(Clone, Copy)]
pub struct ExitTouch {
    pub exit: u8,
    pub triangle: usize,
    pub at: Point,
}

impl CrashWatch {
    /// A new frame has been seen. This reads nothing.
    pub fn runs(&mut self, game: &AttachedGame) {
        let ram = Rc::downgrade(&game.ram);
        if !self.game.as_ref().is_some_and(|(known, _)| known.ptr_eq(&ram)) {
            self.thread = None;
        }
        (self.game, self.stall) = (Some((ram, game.chain)), Stall::default());
    }

    fn thread(&mut self) -> Option<(Rc<Rdram>, GameThread)> {
        let (ram, chain) = self.game.as_ref().filter(|_| !self.stall.is_reported)?;
        let ram = ram.upgrade()?;
        let thread = (*self.thread.get_or_insert_with(|| GameThread::find(&ram, chain).ok().flatten()))?;
        Some((ram, thread))
    }

    fn report(&mut self, halt: Option<Halt>) -> Option<Halt> {
        self.stall.is_reported = halt.is_some();
        halt
    }

    pub fn between_scenes(&mut self) -> Option<Halt> {
        if self.stall.no_scene_since.get_or_insert_with(Instant::now).elapsed() > LONGEST_LOAD {
            return None;
        }
        let (ram, thread) = self.thread()?;
        // A reset stops threads too, and a menu runs with no scene, so only a fault counts here.
        self.report(thread.halt(&ram).filter(|halt| matches!(halt, Halt::Fault { .. })))
    }

    /// The scene is in play, and its frame counter has stood `still`.
    pub fn stands_still(&mut self, still: Duration) -> Option<Halt> {
        if still < self.stall.next_look.max(LOOK_EVERY) {
            return None;
        }
        let (ram, thread) = self.thread()?;
        let pulse = if ram.medium == Medium::Process { thread.pulse(&ram) } else { None };
        let earlier = std::mem::replace(&mut self.stall.pulse, pulse);
        let is_paused = earlier == pulse;
        self.stall.beats = if is_paused { 0 } else { self.stall.beats + 1 };
        self.stall.next_look = still + if is_paused { LOOK_EVERY_IN_A_PAUSE } else { LOOK_EVERY };
        self.report(thread.halt(&ram).or((self.stall.beats >= LOOKS_OF_A_HANG).then_some(Halt::Hang)))
    }
}

/// `exit` is one that he has touched in the last seconds, and `touched` are his last floor and wall.
pub fn diagnose(
    checked: &CheckedScene,
    halt: Halt,
    exit: Option<ExitTouch>,
    at: Point,
    touched: &[usize],
) -> Diagnosis {
    let what = match halt {
        Halt::Fault { exception, pc } => format!("The game crashed ({exception} at {pc})"),
        Halt::Stopped => "The game's thread stopped".to_owned(),
        Halt::Hang => "The game hung".to_owned(),
    };
    let Some(ExitTouch { exit, triangle, at }) = exit else {
        let remedy = Remedy::advice("He had touched no exit, so look at these triangles and at the actors near them.");
        return Diagnosis::new(Cause::Halt, at, touched.to_vec(), format!("{what}."), remedy);
    };
    let diagnosis = match checked.findings_on(triangle).find(|finding| finding.rule == Rule::BadExit) {
        Some(finding) => {
            let message = format!("{what} after he touched exit {exit}, which is past the scene's exit list.");
            Diagnosis::new(Cause::BadExit, at, finding.triangles.clone(), message, finding.remedy.clone())
        }
        None => {
            let message = format!("{what} after he touched exit {exit}.");
            let remedy = Remedy::advice("Look at the entrance that it names, and at that scene's spawns and rooms.");
            Diagnosis::new(Cause::BadExit, at, vec![triangle], message, remedy)
        }
    };
    Diagnosis { exit: Some(exit), ..diagnosis }
}
