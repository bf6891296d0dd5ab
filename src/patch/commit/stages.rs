//! Writing stages in order, and telling afterwards what has become of them.

use crate::Result;
use crate::game::{Stop, Timing, Window};
use crate::memory::{Medium, Rdram};
use crate::patch::plan::{MemoryCopy, Write};

/// With no hold, the game may wake between two stages, and whatever it began then has to end before the next. A plan
/// for `Window::MidUpdate` is safe without that, and RetroArch takes all the writes at once.
pub fn write(timing: &Timing, stop: &Stop, planned_for: Window, stages: &[Vec<Write>]) -> Result<()> {
    let ram = &timing.game().ram;
    let game_may_wake = stop.running && !stop.is_held() && ram.medium == Medium::Process;
    if !game_may_wake || planned_for == Window::MidUpdate {
        return ram.write(stages.iter().flatten().map(Write::forward));
    }
    for (number, stage) in stages.iter().enumerate() {
        if number > 0 {
            timing.wait_for_routines()?;
        }
        ram.write(stage.iter().map(Write::forward))?;
    }
    Ok(())
}

/// Whether memory is as these writes leave it.
pub fn have_landed<'a>(ram: &Rdram, writes: impl Iterator<Item = &'a Write> + Clone) -> Result<bool> {
    let found = MemoryCopy::read(ram, writes.clone().map(Write::span))?;
    let mut wanted = found.clone();
    writes.for_each(|write| wanted.put(write.at, &write.new));
    Ok(found == wanted)
}

/// Whether memory is as these writes expect to find it.
pub fn are_untouched(ram: &Rdram, stages: &[Vec<Write>]) -> Result<bool> {
    let found = MemoryCopy::read(ram, stages.iter().flatten().map(Write::span))?;
    let mut expected = found.clone();
    stages.iter().flatten().rev().for_each(|write| expected.put(write.at, &write.old));
    Ok(found == expected)
}
