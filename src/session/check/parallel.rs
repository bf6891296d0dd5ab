//! Work on all cores whose results keep their order.

use super::options::Interrupt;
use crate::Result;
use rayon::prelude::*;
use std::sync::mpsc;

/// `progress` is called on this thread, with the number of items that are done.
pub fn map<Item: Sync, Output: Send>(
    items: &[Item],
    interrupt: &Interrupt,
    work: impl Fn(&Item) -> Output + Sync,
    progress: impl Fn(usize),
) -> Result<Vec<Output>> {
    if items.len() <= 1 {
        return Ok(items.iter().map(work).collect());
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
