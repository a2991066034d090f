//! Making do with less when the graphics card runs out of memory.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use anyhow::{Result, ensure};

const MOST_HALVINGS: u32 = 4;
/// A texture is not halved below this side, since that would save next to nothing.
const SMALL_SIDE: u32 = 256;

#[derive(Default)]
pub struct Memory {
    has_run_out: AtomicBool,
    halvings: AtomicU32,
}

impl Memory {
    pub fn note_run_out(&self) {
        self.has_run_out.store(true, Relaxed);
    }

    /// If so, some of what was made on the device is unusable, and all of it should be made again.
    pub fn has_run_out(&self) -> bool {
        self.has_run_out.load(Relaxed)
    }

    /// Halves the textures that are made from now on. Returns what to tell the user.
    pub fn economise(&self) -> Result<String> {
        let halvings = self.halvings.load(Relaxed) + 1;
        ensure!(halvings <= MOST_HALVINGS, "the graphics card has too little memory, even with the smallest textures");
        self.halvings.store(halvings, Relaxed);
        self.has_run_out.store(false, Relaxed);
        Ok(format!(
            "The graphics card ran out of memory, so textures are shown at 1/{} of their size. What is saved and exported \
             keeps its full size",
            1 << halvings
        ))
    }

    /// For another device on the same card.
    pub fn learn_from(&self, earlier: &Self) {
        self.halvings.store(earlier.halvings.load(Relaxed), Relaxed);
    }

    /// How many of the largest mipmaps a texture of this size does without.
    pub(super) fn skipped_levels(&self, [width, height]: [u32; 2]) -> u32 {
        self.halvings.load(Relaxed).min((width.max(height) / SMALL_SIDE).max(1).ilog2())
    }

    /// Draws until there is memory enough. `draw` must keep nothing on the device from a try that ran out.
    pub fn until_it_fits<T>(&self, mut draw: impl FnMut() -> Result<T>) -> Result<T> {
        loop {
            let result = draw();
            if !self.has_run_out() {
                return result;
            }
            eprintln!("warning: {}", self.economise()?);
        }
    }
}
