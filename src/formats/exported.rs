//! The files of one export. They are all written before any takes the place of an earlier one.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use image::RgbaImage;

use super::baker::HeightMap;
use super::replace::Staged;
use super::{images, write_glb};
use crate::jobs::Progress;
use crate::scene::Scene;

/// Each draft is an open file, and systems allow only so many.
const MOST_STAGED: usize = 200;

#[derive(Default)]
pub struct Exported {
    pub paths: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// For each image of height, the metres for which black and white stand.
    pub ranges: Vec<(PathBuf, [f32; 2])>,
    staged: Vec<Staged>,
}

impl Exported {
    pub(super) fn put(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        if self.staged.len() == MOST_STAGED {
            self.commit()?;
        }
        self.staged.push(Staged::of_bytes(path, bytes)?);
        Ok(())
    }

    pub(super) fn put_png(&mut self, path: &Path, image: &RgbaImage) -> Result<()> {
        self.put(path, &images::encode_png(image)?)
    }

    pub(super) fn put_heights(&mut self, path: &Path, heights: &HeightMap) -> Result<()> {
        self.ranges.push((path.to_owned(), heights.range));
        self.put(path, &images::encode_heights(heights)?)
    }

    pub(super) fn put_glb(&mut self, path: &Path, scene: &Scene, progress: &Progress) -> Result<()> {
        let bytes = write_glb(scene, &mut self.warnings, progress).with_context(|| path.display().to_string())?;
        self.put(path, &bytes)
    }

    pub fn commit(&mut self) -> Result<()> {
        for staged in self.staged.drain(..) {
            let path = staged.path.clone();
            staged.commit()?;
            self.paths.push(path);
        }
        Ok(())
    }
}
