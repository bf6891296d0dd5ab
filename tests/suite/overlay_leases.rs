//! The overlay's updates with no hold, in an emulator whose mishaps come just between two of the writes.

use crate::support::*;
use plumb64::formats::ByteOrder;
use plumb64::game::attach::attach;
use plumb64::game::overlay_block::{OverlayBlock, OverlayMode, OverlaySettings};
use plumb64::game::{AttachedGame, Origin, Profiles, Source};
use plumb64::memory::{Addr, Medium, Port, Rdram};
use plumb64::os::Hold;
use plumb64::patch::{JournalFolder, Overlay, Picture};
use plumb64::{Kind, Result};
use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_millis(10);
const SETTINGS: OverlaySettings = OverlaySettings { mode: OverlayMode::All, colouring: 0, budget: 8, is_kept: true };
/// Where a PlayState says that its scene goes on.
const RUNNING: usize = 0x9B;

/// A list for the committer alone: each triangle is one byte of this value, and so one write of an update.
struct Dots(u8);

impl Picture for Dots {
    fn triangles(&self) -> usize {
        SETTINGS.budget
    }

    fn size(capacity: usize) -> usize {
        64 * capacity
    }

    fn lists(&self, _: Addr, capacity: usize, _: &[u8]) -> Vec<u8> {
        [&[self.0][..], &[0; 63]].concat().repeat(capacity)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Mishap {
    SceneEnds,
    /// A state from before the overlay is loaded, whose frame counter is so far ahead.
    StateIsLoaded(i32),
    /// The system stops plumb64, and meanwhile the emulator begins to read a state's file.
    Stall,
}

struct Machine {
    ram: Vec<u8>,
    before_the_overlay: Vec<u8>,
    play: usize,
    frames_at: usize,
    /// `None` while no frames are made.
    last_frame: Option<Instant>,
    frames_at_once: i32,
    is_held: bool,
    /// For each write, whether the emulator was held.
    writes: Vec<bool>,
    /// It comes after this many writes, unless the emulator is held then.
    mishap: Option<(usize, Mishap)>,
}

impl Machine {
    fn frames(&self) -> u32 {
        u32::from_be_bytes(self.ram[self.frames_at..][..4].try_into().unwrap())
    }

    fn set_frames(&mut self, frames: u32) {
        poke(&mut self.ram, self.frames_at, &frames.to_be_bytes());
    }

    fn suffer(&mut self, mishap: Mishap) {
        match mishap {
            Mishap::SceneEnds => self.ram[self.play + RUNNING] = 0,
            Mishap::StateIsLoaded(ahead) => {
                let frames = self.frames().wrapping_add_signed(ahead);
                self.ram = self.before_the_overlay.clone();
                self.set_frames(frames);
            }
            Mishap::Stall => {
                self.last_frame = None;
                std::thread::sleep(FRAME);
            }
        }
    }
}

#[derive(Clone)]
struct Emulator(Rc<RefCell<Machine>>);

struct Held(Emulator);

impl Hold for Held {}

impl Drop for Held {
    fn drop(&mut self) {
        self.0.0.borrow_mut().is_held = false;
    }
}

impl Port for Emulator {
    fn read(&self, offset: usize, buffer: &mut [u8]) -> Result<()> {
        let mut machine = self.0.borrow_mut();
        if !machine.is_held && machine.last_frame.is_some_and(|at| at.elapsed() > FRAME) {
            let frames = machine.frames().wrapping_add_signed(machine.frames_at_once);
            machine.set_frames(frames);
            machine.last_frame = Some(Instant::now());
        }
        buffer.copy_from_slice(&machine.ram[offset..][..buffer.len()]);
        Ok(())
    }

    fn write(&self, writes: &[(usize, Vec<u8>)]) -> Result<()> {
        let machine = &mut *self.0.borrow_mut();
        for (offset, bytes) in writes {
            poke(&mut machine.ram, *offset, bytes);
            machine.writes.push(machine.is_held);
            let is_due = |(after, _): &mut (usize, Mishap)| *after == machine.writes.len() && !machine.is_held;
            if let Some((_, mishap)) = machine.mishap.take_if(is_due) {
                machine.suffer(mishap);
            }
        }
        Ok(())
    }

    fn hold(&self) -> Option<Box<dyn Hold + '_>> {
        self.0.borrow_mut().is_held = true;
        Some(Box::new(Held(self.clone())))
    }
}

/// A running game that shows `Dots(1)`.
struct Shown {
    machine: Rc<RefCell<Machine>>,
    overlay: Overlay,
    _sandbox: Sandbox,
}

fn with_slow_state_loads() -> Origin {
    Origin { slow_state_loads: true, ..Origin::default() }
}

impl Shown {
    fn new(origin: Origin) -> Self {
        let (sandbox, ram) = (Sandbox::new(), ram("engine/engine-oot-standing"));
        let (chain, size) = (game_of(&ram).chain, ram.len());
        let machine = Rc::new(RefCell::new(Machine {
            before_the_overlay: ram.clone(),
            ram,
            play: chain.play.offset(),
            frames_at: chain.frames_at().offset(),
            last_frame: Some(Instant::now()),
            frames_at_once: 1,
            is_held: false,
            writes: Vec::new(),
            mishap: None,
        }));
        let port = Box::new(Emulator(machine.clone()));
        let ram = Rc::new(Rdram { port, medium: Medium::Process, order: ByteOrder::Big, size });
        let journal = JournalFolder::in_state_folder(&sandbox.path("state"));
        let overlay = Overlay::of(&AttachedGame { ram, origin, chain }, &journal).unwrap();
        overlay.draw(SETTINGS, &Dots(1)).unwrap();
        Self { machine, overlay, _sandbox: sandbox }
    }

    /// Draws the dots, sees that all are there, and returns for each write whether the emulator was held.
    #[track_caller]
    fn update(&self, dots: Dots) -> Vec<bool> {
        self.machine.borrow_mut().writes.clear();
        self.overlay.draw(SETTINGS, &dots).unwrap();
        self.assert_shows(dots);
        self.machine.borrow().writes.clone()
    }

    #[track_caller]
    fn assert_shows(&self, dots: Dots) {
        let (game, view) = (self.overlay.game(), self.overlay.game().ram.view());
        let block = OverlayBlock::find(&view, &game.heap(&view).unwrap()).unwrap().unwrap();
        let lists = dots.lists(block.lists(), block.capacity, &[]);
        assert!(view.bytes(block.lists(), lists.len()).unwrap() == lists);
    }

    /// Updates it until the mishap has come after so many writes of one update, and returns that update's outcome.
    /// On a slow machine, an update may be held by then.
    fn update_with(&self, after: usize, mishap: Mishap) -> Result<()> {
        let (mut value, mut outcome) = (1, Ok(()));
        until("an update with no hold", || {
            value ^= 3;
            self.machine.borrow_mut().writes.clear();
            self.machine.borrow_mut().mishap = Some((after, mishap));
            outcome = self.overlay.draw(SETTINGS, &Dots(value)).map(|_| self.assert_shows(Dots(value)));
            self.machine.borrow().mishap.is_none()
        });
        outcome
    }
}

#[test]
fn a_running_game_is_updated_with_no_hold() {
    let (shown, mut value) = (Shown::new(with_slow_state_loads()), 1);
    until("an update with no hold", || {
        value ^= 3;
        shown.overlay.take_holds();
        shown.update(Dots(value)) == [false; 8] && shown.overlay.take_holds().in_all.is_zero()
    });
}

#[test]
fn nothing_more_is_written_once_the_scene_is_ending() {
    for after in [1, 4, 7] {
        let shown = Shown::new(with_slow_state_loads());
        assert_eq!(shown.update_with(after, Mishap::SceneEnds).unwrap_err().kind(), Kind::NoScene);
        assert_eq!(shown.machine.borrow().writes.len(), after);
    }
}

#[test]
fn the_rest_of_an_update_does_not_land_in_a_loaded_state() {
    for ahead in [-5, 1, 5, 1000] {
        let shown = Shown::new(with_slow_state_loads());
        shown.update_with(3, Mishap::StateIsLoaded(ahead)).unwrap();
        // The next write is the head of a new block, and a block is only ever taken under a hold.
        assert_eq!(shown.machine.borrow().writes[..4], [false, false, false, true], "{ahead} frames ahead");
    }
}

#[test]
fn a_stall_ends_the_lease_and_a_hold_covers_the_rest() {
    let shown = Shown::new(with_slow_state_loads());
    shown.update_with(3, Mishap::Stall).unwrap();
    assert_eq!(shown.machine.borrow().writes, [false, false, false, true, true, true, true, true]);
}

#[test]
fn a_game_that_is_paused_or_skips_frames_or_has_a_data_cache_is_held() {
    let paused = Shown::new(with_slow_state_loads());
    paused.machine.borrow_mut().last_frame = None;
    let skipping = Shown::new(with_slow_state_loads());
    skipping.machine.borrow_mut().frames_at_once = 2;
    let cached = Shown::new(Origin { may_revert: true, ..with_slow_state_loads() });
    for shown in [paused, skipping, cached] {
        assert_eq!(shown.update(Dots(2)), [true; 8]);
    }
}

#[test]
fn an_emulator_that_may_load_a_state_at_once_is_held() {
    assert_eq!(Shown::new(Origin::default()).update(Dots(2)), [true; 8]);
}

#[test]
fn the_profile_says_whether_state_loads_are_slow() {
    let sandbox = Sandbox::new();
    let game = sandbox.stand_in("");
    let has_slow_loads = || {
        let profiles = Profiles::with_folder(Some(&sandbox.path("config"))).unwrap();
        attach(&Source::Pid(game.pid), &profiles, None).unwrap().origin.slow_state_loads
    };
    assert!(has_slow_loads());

    sandbox.write("config/emulators/other.toml", "version = 1\nname = \"other\"\nprocesses = [\"plumb64\"]\n");
    assert!(!has_slow_loads());
}
