//! The painted part of a surface, for a force that pulls only there.

use std::sync::Arc;

use crate::geometry::{Mesh, Nearest, Surface, Vec2, Vec3};
use crate::paint::Raster;

/// A run of a surface's triangles that came from one mesh.
#[derive(Clone)]
pub struct PaintedMaskPart {
    pub mesh: Arc<Mesh>,
    /// Which of the rasters lies on it.
    pub texture_set: usize,
    /// Its triangles were turned round when they were merged.
    pub is_mirrored: bool,
    pub double_sided: bool,
}

#[derive(Clone)]
pub struct PaintedMask {
    /// Each with the index of its first triangle.
    parts: Vec<(u32, PaintedMaskPart)>,
    /// Empty while nothing is painted.
    rasters: Vec<Arc<Raster>>,
}

impl PaintedMask {
    pub fn new(parts: impl Iterator<Item = PaintedMaskPart>) -> Self {
        let mut count = 0;
        let numbered = |part: PaintedMaskPart| {
            let next = count + part.mesh.triangles.len() as u32;
            (std::mem::replace(&mut count, next), part)
        };
        Self { parts: parts.map(numbered).collect(), rasters: Vec::new() }
    }

    /// Returns whether the paint differs from what it had.
    pub(super) fn repaint(&mut self, rasters: Vec<Arc<Raster>>) -> bool {
        let earlier = std::mem::replace(&mut self.rasters, rasters);
        !earlier.iter().map(Arc::as_ptr).eq(self.rasters.iter().map(Arc::as_ptr))
    }

    fn part_of(&self, triangle: u32) -> &(u32, PaintedMaskPart) {
        &self.parts[self.parts.partition_point(|(first, _)| *first <= triangle) - 1]
    }

    fn value(&self, triangle: u32, weights: Vec3) -> Option<f32> {
        let (first, PaintedMaskPart { mesh, texture_set, is_mirrored, .. }) = self.part_of(triangle);
        let weights = if *is_mirrored { weights.xzy() } else { weights };
        let corners = mesh.triangles[(triangle - first) as usize].into_iter().zip(&weights);
        let uv: Option<Vec2> =
            corners.map(|(vertex, weight)| Some(mesh.paint_uvs.get(vertex as usize)? * *weight)).sum();
        let [red, green, blue, alpha] = self.rasters.get(*texture_set)?.sample(uv?);
        Some(f32::from(red.max(green).max(blue)) * f32::from(alpha) / (255.0 * 255.0)).filter(|value| *value > 0.0)
    }

    /// The nearest painted spot that the point lies straight above, and the paint's value there, up to 1.
    pub(super) fn below(&self, surface: &Surface, point: Vec3, reach: f32) -> Option<(Nearest, f32)> {
        if self.rasters.is_empty() {
            return None;
        }
        let has_back = |triangle| self.part_of(triangle).1.double_sided;
        surface.nearest_foothold(point, reach, has_back, |triangle, weights| self.value(triangle, weights))
    }
}
