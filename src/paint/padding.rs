//! Where the space between islands takes its paint from, when paint is seen from far away.
//!
//! The gutter keeps seams clean down to an eighth of the size. Below that, a mipmap would mix in the bare space beyond
//! it, and the surface under the paint would show along every seam. So the small mipmaps are padded in full.

use super::Piece;
use super::bake::spread;
use super::raster::{TILE, tile_grid};
use crate::geometry::Vec2;
use crate::geometry::uv::barycentric;

pub struct Padding {
    /// For each texel of the mipmap at `LEVEL`, row by row, the nearest one that lies on an island.
    pub sources: Vec<u32>,
    /// For each tile, the box of that mipmap's texels that take their paint from it: the first and just past the last.
    pub reaches: Vec<[[u32; 2]; 2]>,
    size: [u32; 2],
}

impl Padding {
    pub const LEVEL: u32 = 3;

    pub(super) fn new(pieces: &[Piece], size: [u32; 2]) -> Self {
        let [width, height] = size.map(|side| (side >> Self::LEVEL).max(1) as i32);
        let mut sources = vec![u32::MAX; (width * height) as usize];
        let mut cover = |x: i32, y: i32| {
            let index = y.rem_euclid(height) * width + x.rem_euclid(width);
            sources[index as usize] = index as u32;
        };
        for mesh in pieces.iter().map(|piece| &piece.mesh).filter(|mesh| !mesh.paint_uvs.is_empty()) {
            for triangle in &mesh.triangles {
                let uvs = triangle.map(|vertex| mesh.paint_uvs[vertex as usize]);
                let repeat = Vec2::new(floor(uvs[0].x) as f32, floor(uvs[0].y) as f32);
                let [a, b, c] = uvs.map(|uv| (uv - repeat).component_mul(&Vec2::new(width as f32, height as f32)));
                // An island that is smaller than a texel here still needs one of its own.
                let (middle, low, high) = ((a + b + c) / 3.0, a.inf(&b).inf(&c), a.sup(&b).sup(&c));
                cover(floor(middle.x), floor(middle.y));
                let span =
                    |axis: usize, side: i32| (floor(low[axis] + 0.5)..floor(high[axis] + 0.5)).take(side as usize + 1);
                for (x, y) in span(1, height).flat_map(|y| span(0, width).map(move |x| (x, y))) {
                    if barycentric(Vec2::new(x as f32 + 0.5, y as f32 + 0.5), [a, b, c]).min() >= 0.0 {
                        cover(x, y);
                    }
                }
            }
        }
        spread(&mut sources, width as usize);
        let ([across, down], width) = (tile_grid(size), width as u32);
        let mut reaches = vec![[[u32::MAX; 2], [0; 2]]; (across * down) as usize];
        for (source, index) in sources.iter().zip(0..).filter(|(source, _)| **source != u32::MAX) {
            let [column, row] = [source % width, source / width].map(|at| (at << Self::LEVEL) / TILE);
            let [first, end] = &mut reaches[(row * across + column) as usize];
            for (axis, at) in [index % width, index / width].into_iter().enumerate() {
                first[axis] = first[axis].min(at);
                end[axis] = end[axis].max(at + 1);
            }
        }
        Self { sources, reaches, size }
    }

    /// For a texel at the full size, one on or beside the nearest island.
    pub(super) fn source_of(&self, texel: [u32; 2]) -> Option<[u32; 2]> {
        let sides = self.size.map(|side| (side >> Self::LEVEL).max(1));
        let [x, y] = [0, 1].map(|axis| (texel[axis] >> Self::LEVEL).min(sides[axis] - 1));
        let source = Some(self.sources[(y * sides[0] + x) as usize]).filter(|source| *source != u32::MAX)?;
        let middle = |cell: u32, axis: usize| (2 * cell + 1) * self.size[axis] / (2 * sides[axis]);
        Some([middle(source % sides[0], 0), middle(source / sides[0], 1)])
    }
}

/// `f32::floor` is a call into the C library on the oldest x86-64.
fn floor(value: f32) -> i32 {
    (value as i32).saturating_sub((value < value as i32 as f32).into())
}
