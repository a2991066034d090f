//! Work on other threads, with progress and cancelling.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread::JoinHandle;

use anyhow::{Result, anyhow, ensure};

/// Shared by a job and whoever started it.
#[derive(Default)]
pub struct Progress {
    share: AtomicU32,
    cancelled: AtomicBool,
}

impl Progress {
    pub fn share_done(&self) -> f32 {
        f32::from_bits(self.share.load(Ordering::Relaxed))
    }

    /// Records the share of the work that is done. Fails once the job is cancelled, so that `?` ends it.
    pub fn reach(&self, share: f32) -> Result<()> {
        self.share.store(share.to_bits(), Ordering::Relaxed);
        ensure!(!self.cancelled.load(Ordering::Relaxed), "cancelled");
        Ok(())
    }
}

/// A result on its way. Dropping the job cancels it.
pub struct Job<T> {
    thread: JoinHandle<Result<T>>,
    progress: CancelOnDrop,
}

struct CancelOnDrop(Arc<Progress>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancelled.store(true, Ordering::Relaxed);
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn spawn(work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let progress = Arc::new(Progress::default());
        let shared = progress.clone();
        // With threads of its own, or a frame's parallel work would queue behind the job's.
        let work = move || rayon::ThreadPoolBuilder::new().build()?.install(|| work(&shared));
        Self { thread: std::thread::spawn(work), progress: CancelOnDrop(progress) }
    }

    pub fn share_done(&self) -> f32 {
        self.progress.0.share_done()
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits for the result. A panic in the job becomes an error, so the user's work outlives it.
    pub fn wait(self) -> Result<T> {
        self.thread.join().map_err(|_| anyhow!("an internal error stopped the work"))?
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dropping_a_job_stops_it() {
        let (sender, receiver) = std::sync::mpsc::channel();
        drop(Job::spawn(move |progress| {
            while progress.reach(0.5).is_ok() {
                std::thread::yield_now();
            }
            Ok(sender.send("stopped")?)
        }));
        assert_eq!(receiver.recv(), Ok("stopped"));
    }
}
