//! Sharing one progress bar out among the phases of reading a file.

use std::ops::Range;

use anyhow::Result;

use crate::jobs::Progress;

/// Whoever hears how far the whole work has come. An error ends the work.
pub trait Listener: Sync {
    fn hear(&self, share: f32) -> Result<()>;
}

impl Listener for Progress {
    fn hear(&self, share: f32) -> Result<()> {
        self.reach(share)
    }
}

/// A stretch of the whole work. Each phase counts from 0 to 1 in its own, whatever comes before and after it.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    listener: &'a dyn Listener,
    start: f32,
    end: f32,
}

impl<'a> Stage<'a> {
    pub fn whole(listener: &'a dyn Listener) -> Self {
        Self { listener, start: 0.0, end: 1.0 }
    }

    pub fn part(self, shares: Range<f32>) -> Self {
        Self { start: self.of_whole(shares.start), end: self.of_whole(shares.end), ..self }
    }

    /// One of `count` equal parts.
    pub fn nth(self, index: usize, count: usize) -> Self {
        let count = count.max(1) as f32;
        self.part(index as f32 / count..(index + 1) as f32 / count)
    }

    /// Fails once the work is cancelled.
    pub fn reach(self, share: f32) -> Result<()> {
        self.listener.hear(self.of_whole(share))
    }

    fn of_whole(self, share: f32) -> f32 {
        (self.start + (self.end - self.start) * share).min(self.end)
    }
}
