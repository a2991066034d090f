//! How far a job has come, and whether it should go on.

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
#[derive(Default)]
pub struct Progress {
    share: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// From 0 to 1. It never steps back.
    pub fn share_done(&self) -> f32 {
        f32::from_bits(self.share.load(Ordering::Relaxed))
    }

    /// Records that at least this share of the work is done. Fails with [`Cancelled`] once the job is, so that `?`
    /// ends it.
    pub fn reach(&self, share: f32) -> Result<()> {
        // The bits of positive floats sort as their values do.
        if share > 0.0 {
            self.share.fetch_max(share.min(1.0).to_bits(), Ordering::Relaxed);
        }
        if self.is_cancelled.load(Ordering::Relaxed) { Err(Cancelled.into()) } else { Ok(()) }
    }

    pub(super) fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}
