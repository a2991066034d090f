//! One piece of work away from the frame.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::thread::JoinHandle;

use anyhow::{Result, anyhow};

use super::{Progress, threads};

const PANICKED: &str = "an internal error stopped the work";

/// A result on its way. Dropping the job cancels it.
pub struct Job<T> {
    thread: JoinHandle<Result<T>>,
    progress: CancelOnDrop,
}

struct CancelOnDrop(Arc<Progress>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn spawn(work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let progress = Arc::new(Progress::default());
        let shared = progress.clone();
        let thread = std::thread::spawn(move || {
            threads::mark_as_job();
            work(&shared)
        });
        Self { thread, progress: CancelOnDrop(progress) }
    }

    pub fn share_done(&self) -> f32 {
        self.progress.0.share_done()
    }

    /// Asks it to stop, without letting go of it.
    pub fn cancel(&self) {
        self.progress.0.cancel();
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits for the result. A panic in the job becomes an error, so the user's work outlives it.
    pub fn wait(self) -> Result<T> {
        self.thread.join().map_err(|_| anyhow!(PANICKED))?
    }
}

/// For a part of a job whose failure must not end the other parts.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T> {
    std::panic::catch_unwind(AssertUnwindSafe(work)).map_err(|_| anyhow!(PANICKED))
}
