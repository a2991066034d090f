//! Work on the device that a frame does not wait for.

use crate::jobs::Job;

/// It must make things and never submit them: in a headset, the queue is shared with the runtime.
pub struct Errand<T: Send + 'static>(Option<Job<T>>);

impl<T: Send + 'static> Errand<T> {
    pub fn idle() -> Self {
        Self(None)
    }

    pub fn is_idle(&self) -> bool {
        self.0.is_none()
    }

    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Some(Job::spawn(|_| Ok(work()))))
    }

    /// Its result, once.
    pub fn take_if_done(&mut self) -> Option<T> {
        self.0.take_if(|job| job.is_finished())?.wait().inspect_err(|error| log::error!("graphics: {error}")).ok()
    }
}

impl<T: Send + 'static> Drop for Errand<T> {
    /// A driver must not be left at work while its device, or the program, goes.
    fn drop(&mut self) {
        _ = self.0.take().map(Job::wait);
    }
}
