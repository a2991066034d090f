//! How steeply height rises along U and along V, as two 16-bit floats in a texel.
//!
//! Differences are taken here and not in the shader, because only here is it known where an island ends. A gutter holds
//! its edge's height, so a difference that reached into it would flatten the edge, and every seam would show as a line.

use std::sync::{Arc, LazyLock};

use half::f16;
use half::slice::HalfFloatSliceExt;

use super::raster::{TILE, TILE_TEXELS, tiles_around};
use super::{Atlas, Raster, Tile, height};
use crate::geometry::Vec2;

/// How far beyond its island a texel still takes the slope of the edge.
const REACH: i32 = 3;
const MARGIN: usize = REACH as usize + 1;
const CORE: usize = TILE as usize;
const SIDE: usize = CORE + 2 * MARGIN;

pub fn of_texel(texel: [u8; 4]) -> Vec2 {
    bytemuck::cast::<_, [f16; 2]>(texel).map(f16::to_f32).into()
}

pub fn texel_of(slope: Vec2) -> [u8; 4] {
    bytemuck::cast([slope.x, slope.y].map(f16::from_f32))
}

/// A tile with a margin from its neighbours.
struct Window {
    heights: [[f32; SIDE]; SIDE],
    /// A bit for each texel that lies on an island.
    inside: [u128; SIDE],
}

impl Window {
    fn around(heights: &Raster, atlas: &Atlas, tile: usize) -> Self {
        let mut window = Self { heights: [[0.0; SIDE]; SIDE], inside: [0; SIDE] };
        for (near, step) in tiles_around(heights.size(), tile) {
            // Where the part that is wanted starts in that tile and in the window, and how long it is.
            let [(from_x, to_x, width), (from_y, to_y, rows)] = step.map(|step| match step {
                -1 => (CORE - MARGIN, 0, MARGIN),
                0 => (0, MARGIN, CORE),
                _ => (0, MARGIN + CORE, MARGIN),
            });
            let inside = atlas.islands(near);
            for row in 0..rows {
                window.inside[to_y + row] |= (u128::from(inside[from_y + row]) >> from_x & ((1 << width) - 1)) << to_x;
                if let Some(texels) = &heights.tiles()[near] {
                    let texels = &texels[(from_y + row) * CORE + from_x..][..width];
                    let own = &mut window.heights[to_y + row][to_x..][..width];
                    own.iter_mut().zip(texels).for_each(|(own, texel)| *own = height::of_texel(*texel));
                }
            }
        }
        window
    }

    fn is_inside(&self, x: usize, y: usize) -> bool {
        self.inside[y] >> x & 1 == 1
    }

    /// For each texel. At an island's edge the difference is taken on one side only.
    fn slope_within_island(&self, x: usize, y: usize) -> [f32; 2] {
        [(1, 0), (0, 1)].map(|(across, down)| {
            let [back, on] =
                [self.is_inside(x - across, y - down), self.is_inside(x + across, y + down)].map(usize::from);
            let rise = self.heights[y + down * on][x + across * on] - self.heights[y - down * back][x - across * back];
            rise / (back + on).max(1) as f32
        })
    }

    fn slope_of_nearest_island(&self, x: usize, y: usize) -> [f32; 2] {
        static OUTWARDS: LazyLock<Vec<(i32, i32)>> = LazyLock::new(|| {
            let mut steps: Vec<_> = (-REACH..=REACH).flat_map(|y| (-REACH..=REACH).map(move |x| (x, y))).collect();
            steps.sort_by_key(|(x, y)| x * x + y * y);
            steps
        });
        let mut near = OUTWARDS.iter().map(|(across, down)| ((x as i32 + across) as usize, (y as i32 + down) as usize));
        near.find(|&(x, y)| self.is_inside(x, y)).map_or([0.0; 2], |(x, y)| self.slope_within_island(x, y))
    }

    /// One row of the tile, for each texel.
    fn row(&self, y: usize, slopes: &mut [[f32; 2]]) {
        let [above, own, below] = [y - 1, y, y + 1].map(|y| &self.heights[y]);
        for (slope, x) in slopes.iter_mut().zip(MARGIN..MARGIN + CORE) {
            *slope = [(own[x + 1] - own[x - 1]) / 2.0, (below[x] - above[x]) / 2.0];
        }
        let inside = self.inside[y];
        let mut unsure =
            !((inside & inside << 1 & inside >> 1 & self.inside[y - 1] & self.inside[y + 1]) >> MARGIN) as u64;
        let rows_near = self.inside[y - REACH as usize..=y + REACH as usize].iter().fold(0, |any, row| any | row);
        let near = (1..=REACH).fold(rows_near, |any, step| any | rows_near << step | rows_near >> step);
        while unsure != 0 {
            let x = unsure.trailing_zeros() as usize + MARGIN;
            slopes[x - MARGIN] = if near >> x & 1 == 1 { self.slope_of_nearest_island(x, y) } else { [0.0; 2] };
            unsure &= unsure - 1;
        }
    }
}

/// `None` where it is level.
pub(super) fn of_tile(heights: &Raster, atlas: &Atlas, tile: usize) -> Option<Arc<Tile>> {
    let size = heights.size();
    if tiles_around(size, tile).all(|(near, _)| heights.tiles()[near].is_none()) {
        return None;
    }
    let (window, mut slopes) = (Window::around(heights, atlas, tile), [[0.0; 2]; TILE_TEXELS]);
    slopes.chunks_mut(CORE).zip(MARGIN..).for_each(|(row, y)| window.row(y, row));
    if slopes.as_flattened().iter().all(|slope| *slope == 0.0) {
        return None;
    }
    for slope in &mut slopes {
        *slope = [0, 1].map(|axis| (slope[axis] * size[axis] as f32).clamp(-6e4, 6e4));
    }
    let mut halves = [[f16::ZERO; 2]; TILE_TEXELS];
    halves.as_flattened_mut().convert_from_f32_slice(slopes.as_flattened());
    Some(Arc::new(bytemuck::cast(halves)))
}
