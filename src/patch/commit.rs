//! Carrying out a plan between two frames, and rolling back one that was cut off.

use super::plan::Plan;
use super::rehouse::Move;
use super::shelf::Shelf;
use super::snapshot::{Snapshot, Write};
use crate::Result;
use crate::collision::Engine;
use crate::formats::records::parse_all;
use crate::game::{AttachedGame, is_next_frame};
use crate::memory::{Addr, Medium};
use crate::os::Hold;
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

const PENDING: &str = "pending.json";

static LAST_HOLD_NANOS: AtomicU64 = AtomicU64::new(0);

/// How long the last commit held the emulator, for the benchmark.
pub fn last_hold() -> Duration {
    Duration::from_nanos(LAST_HOLD_NANOS.load(Relaxed))
}

/// A plan whose writes may have begun. It is on disk for as long as that is so.
#[derive(Serialize, Deserialize)]
struct Pending {
    guards: Vec<(Addr, usize)>,
    /// The checksum of the guarded bytes before the plan.
    checksum: u32,
    writes: Vec<Write>,
    relocates: bool,
}

#[derive(PartialEq)]
enum Progress {
    Untouched,
    Partial,
    Landed,
    /// The game is in another state altogether.
    Foreign,
}

fn checksum<'a>(parts: impl Iterator<Item = std::borrow::Cow<'a, [u8]>>) -> u32 {
    let mut crc = flate2::Crc::new();
    parts.for_each(|bytes| crc.update(&bytes));
    crc.sum()
}

impl Pending {
    fn of(plan: &Plan) -> Self {
        Self {
            guards: plan.guards.iter().map(|(at, bytes)| (*at, bytes.len())).collect(),
            checksum: checksum(plan.guards.iter().map(|guard| guard.1[..].into())),
            writes: plan.writes.clone(),
            relocates: plan.relocation.is_some(),
        }
    }

    fn progress(&self, game: &AttachedGame) -> Result<Progress> {
        let spans = self.guards.iter().copied().chain(self.writes.iter().map(Write::span));
        if !spans.clone().all(|(at, length)| game.ram.holds(at, length)) {
            return Ok(Progress::Foreign);
        }
        let mut memory = Snapshot::read(&game.ram, spans)?;
        let begun = memory.play(self.writes.iter().rev().map(Write::backward));
        let guarded = checksum(self.guards.iter().map(|&(at, length)| memory.at(at, length).to_vec().into()));
        Ok(match (guarded == self.checksum, begun) {
            (true, false) => Progress::Untouched,
            (_, true) if has_landed(game, &self.writes)? => Progress::Landed,
            (true, true) => Progress::Partial,
            (false, _) => Progress::Foreign,
        })
    }
}

fn has_landed(game: &AttachedGame, writes: &[Write]) -> Result<bool> {
    Ok(!Snapshot::read(&game.ram, writes.iter().map(Write::span))?.play(writes.iter().map(Write::forward)))
}

/// The game's frame counter, and the words around where the PlayState counts the starts of its updates.
fn counters(game: &AttachedGame) -> Result<(Vec<u32>, u32)> {
    let usual = if game.chain.layout.engine == Engine::Mm { 0x18010 } else { 0x11624 };
    let halves: Vec<u16> = parse_all(&game.ram.view().up_to(game.chain.context + usual - 0x800, 0x1000)?);
    Ok((
        halves.as_chunks().0.iter().map(|&[high, low]| u32::from(high) << 16 | u32::from(low)).collect(),
        game.frames()?,
    ))
}

/// Just after a frame, with the emulator held where that can be done.
pub struct Moment<'a> {
    _hold: Option<Box<dyn Hold + 'a>>,
    pub running: bool,
    since: Instant,
}

impl<'a> Moment<'a> {
    pub fn wait(game: &'a AttachedGame) -> Result<Self> {
        // Fast-forward may leave no idle time at all; the order of the writes is safe then too.
        for tries_left in (0..8).rev() {
            let before = counters(game)?;
            let running = game.wait_for_tick()?;
            let after = counters(game)?;
            let (since, hold) = (Instant::now(), game.ram.port.hold());
            let (words, frames) = counters(game)?;
            // A counter that has gained on the frame counter shows that the actors have started on the next frame.
            let started = |(old_words, old_frames): &(Vec<u32>, u32)| {
                let gain = frames.wrapping_sub(*old_frames).wrapping_add(1);
                words
                    .iter()
                    .zip(old_words)
                    .any(|(&new, &old)| old > 0 && new <= frames.saturating_add(1) && new.wrapping_sub(old) == gain)
            };
            let is_busy = started(&before) || started(&after) || !is_next_frame(after.1, frames);
            if !running || tries_left == 0 || !is_busy {
                return Ok(Self { _hold: hold, running, since });
            }
        }
        unreachable!("the last try returns")
    }
}

impl Drop for Moment<'_> {
    fn drop(&mut self) {
        self._hold = None;
        LAST_HOLD_NANOS.store(self.since.elapsed().as_nanos() as u64, Relaxed);
    }
}

fn borrowed(writes: &[(Addr, Vec<u8>)]) -> impl Iterator<Item = (Addr, &[u8])> {
    writes.iter().map(|(at, bytes)| (*at, &bytes[..]))
}

/// Compares, writes and reads back. On failure the game is as it was, or the next edit makes it so.
pub fn commit(game: &AttachedGame, plan: &Plan, shelf: &Shelf) -> Result<()> {
    let pending = Pending::of(plan);
    if game.ram.medium == Medium::File {
        return write(game, plan, &pending);
    }
    shelf.put(PENDING, &pending)?;
    match write(game, plan, &pending) {
        Ok(()) => shelf.remove(PENDING),
        Err(failure) => recover(game, shelf).map_or(Err(failure.clone()), |_| Err(failure)),
    }
}

fn write(game: &AttachedGame, plan: &Plan, pending: &Pending) -> Result<()> {
    let moment = Moment::wait(game)?;
    let lengths: Vec<usize> = if plan.relocation.is_some() {
        vec![1 << 16]
    } else {
        plan.writes.iter().map(|write| write.new.len()).collect()
    };
    let running = moment.running;
    if running && !game.ram.port.fits_between_frames(&lengths) {
        bail!(
            Later,
            "over the network this edit takes several frames, and the game must not run on half of it. Pause the emulator, and try again"
        );
    }
    if pending.progress(game)? != Progress::Untouched {
        bail!(
            Changed,
            "the game's collision changed meanwhile, by a scene change or a loaded state; nothing was written"
        );
    }
    let [before, after] =
        plan.relocation.as_ref().map_or(Ok(Default::default()), |relocation| relocation.writes(game))?;
    // A new block is read back before anything points at it.
    let block = plan.relocation.as_ref().and_then(|relocation| relocation.block.as_ref());
    let block_holds = || {
        block
            .map_or(Ok(true), |block| Ok::<_, crate::Error>(game.ram.read(block.at, block.bytes.len())? == block.bytes))
    };
    game.ram.write(borrowed(&before))?;
    let landed = block_holds()? && {
        game.ram.write(plan.writes.iter().map(Write::forward).chain(borrowed(&after)))?;
        has_landed(game, &plan.writes)?
    };
    if !landed {
        bail!("the write did not read back, so the edit was taken out again; the emulator may protect its memory");
    }
    drop(moment);
    if game.origin.may_revert && running {
        // A scene that ends meanwhile has taken the edit with it, which is no failure of the write.
        let (first, ticks) = (game.frames(), (0..3).all(|_| game.wait_for_tick().is_ok()));
        if ticks && game.frames().ok() >= first.ok() && !has_landed(game, &plan.writes)? {
            bail!(
                "the edit did not hold: a few frames later the emulator had undone part of it, so it was taken out. \
                 Turn off run-ahead, or with ares use --gdb, which sees through the data cache"
            );
        }
    }
    Ok(())
}

/// Whether an earlier run was cut off in the middle of its writes.
pub fn unfinished(game: &AttachedGame) -> bool {
    let pending = Shelf::of_scene(&game.chain).and_then(|shelf| shelf.get::<Pending>(PENDING));
    pending.is_ok_and(|pending| {
        pending.is_some_and(|pending| pending.progress(game).is_ok_and(|found| found == Progress::Partial))
    })
}

/// Rolls back an unfinished plan and frees what it took. `true` if there was one.
pub fn recover(game: &AttachedGame, shelf: &Shelf) -> Result<bool> {
    let Some(pending) = shelf.get::<Pending>(PENDING)? else { return Ok(false) };
    let mut partial = false;
    if pending.relocates || pending.progress(game)? == Progress::Partial {
        let _moment = Moment::wait(game)?;
        partial = pending.progress(game)? == Progress::Partial;
        if partial {
            // The same states in reverse are as safe as they were going forward.
            game.ram.write(pending.writes.iter().rev().map(Write::backward))?;
        }
        if pending.relocates {
            game.ram.write(borrowed(&Move::tidying(&game.scene()?).writes(game)?.concat()))?;
        }
    }
    if game.ram.medium != Medium::File {
        shelf.remove(PENDING)?;
    }
    Ok(partial)
}
