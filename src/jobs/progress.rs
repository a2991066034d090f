//! How far a job has come, and whether it should go on.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use anyhow::Result;

/// The error of work that was stopped on purpose. `error.is::<Cancelled>()` finds it under any context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

impl std::fmt::Display for Cancelled {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("cancelled")
    }
}

impl std::error::Error for Cancelled {}

/// Shared by a job and whoever started it.
pub struct Progress {
    state: Arc<State>,
    /// Where its own work starts in the whole, and how much of that it is.
    span: [f32; 2],
}

#[derive(Default)]
struct State {
    share: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Default for Progress {
    fn default() -> Self {
        Self { state: Arc::default(), span: [0.0, 1.0] }
    }
}

impl Progress {
    /// For one of so many equal parts of the work, which counts from 0 to 1 by itself.
    pub fn part(&self, index: usize, count: usize) -> Self {
        let length = self.span[1] / count as f32;
        Self { state: self.state.clone(), span: [self.span[0] + length * index as f32, length] }
    }

    /// From 0 to 1. It never steps back.
    pub fn share_done(&self) -> f32 {
        f32::from_bits(self.state.share.load(Ordering::Relaxed))
    }

    /// Records that at least this share of the work is done. Fails with [`Cancelled`] once the job is, so that `?`
    /// ends it.
    pub fn reach(&self, share: f32) -> Result<()> {
        // The bits of positive floats sort as their values do.
        if share > 0.0 {
            self.state.share.fetch_max((self.span[0] + share.min(1.0) * self.span[1]).to_bits(), Ordering::Relaxed);
        }
        if self.state.is_cancelled.load(Ordering::Relaxed) { Err(Cancelled.into()) } else { Ok(()) }
    }

    pub(super) fn cancel(&self) {
        self.state.is_cancelled.store(true, Ordering::Relaxed);
    }
}
