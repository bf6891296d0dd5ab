//! Running a walk beside the session. Nothing ever waits for one.

use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, OnceLock};
use std::task::Poll;

/// Dropping it tells the work to stop.
pub struct WalkThread<T> {
    result: Receiver<T>,
    is_wanted: Arc<AtomicBool>,
}

impl<T: Send + 'static> WalkThread<T> {
    /// `work` is given a function that says whether to go on.
    pub fn start(work: impl FnOnce(&dyn Fn() -> bool) -> Option<T> + Send + 'static) -> Self {
        let ((sender, result), is_wanted) = (mpsc::channel(), Arc::new(AtomicBool::new(true)));
        let flag = is_wanted.clone();
        let run = move || sender.send(pool()?.install(|| work(&|| flag.load(Ordering::Relaxed)))?).ok();
        // A thread that cannot start drops the sender, which reads as work with no result.
        let _ = std::thread::Builder::new().name("walk".into()).spawn(run);
        Self { result, is_wanted }
    }

    pub fn poll(&self) -> Poll<Option<T>> {
        match self.result.try_recv() {
            Err(TryRecvError::Empty) => Poll::Pending,
            ended => Poll::Ready(ended.ok()),
        }
    }
}

impl<T> Drop for WalkThread<T> {
    fn drop(&mut self) {
        self.is_wanted.store(false, Ordering::Relaxed);
    }
}

/// It leaves a core to the emulator, and the global pool to the checks that a reload waits for.
fn pool() -> Option<&'static ThreadPool> {
    static POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();
    let threads = std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
    POOL.get_or_init(|| ThreadPoolBuilder::new().num_threads(threads).build().ok()).as_ref()
}
