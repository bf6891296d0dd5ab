//! Work on all cores whose results keep their order.

use super::options::Interrupt;
use crate::Result;
use rayon::prelude::*;
use std::sync::mpsc;

/// The same as [`map`], for work that must stay on this thread.
pub fn in_turn<Item, Output>(
    items: &[Item],
    interrupt: &Interrupt,
    work: impl Fn(&Item) -> Output,
    progress: impl Fn(usize),
) -> Result<Vec<Output>> {
    let mut outputs = Vec::new();
    for item in items {
        outputs.push(work(item));
        interrupt.fail_if_requested()?;
        if items.len() > 1 {
            progress(outputs.len());
        }
    }
    Ok(outputs)
}

/// `progress` is called on this thread, with the number of items that are done.
pub fn map<Item: Sync, Output: Send>(
    items: &[Item],
    interrupt: &Interrupt,
    work: impl Fn(&Item) -> Output + Sync,
    progress: impl Fn(usize),
) -> Result<Vec<Output>> {
    if items.len() <= 1 {
        return in_turn(items, interrupt, work, progress);
    }
    let mut outputs = Ok(Vec::new());
    let (sender, finished) = mpsc::channel();
    rayon::in_place_scope(|scope| {
        let (outputs, work) = (&mut outputs, &work);
        scope.spawn(move |_| {
            let one = |item: &Item| {
                interrupt.fail_if_requested()?;
                let output = work(item);
                let _ = sender.send(());
                Ok(output)
            };
            // Files differ much in size, so each is a job of its own.
            *outputs = items.par_iter().with_max_len(1).map(one).collect();
        });
        for (index, ()) in finished.iter().enumerate() {
            progress(index + 1);
        }
    });
    outputs
}
