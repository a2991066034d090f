//! A triangle among the texels of one tile. A row of texels is the bits of a `u64`.

use nalgebra::Matrix3x2;

use super::lanes::{max, min};
use super::raster::TILE;
use crate::geometry::uv::doubled_area;
use crate::geometry::{Vec2, Vec3};

pub(super) type Rows = [u64; TILE as usize];

pub(super) struct Footprint {
    pub corners: [Vec2; 3],
    /// How each corner's weight changes across and down.
    pub slopes: Matrix3x2<f32>,
    /// From each corner to the edge that faces it.
    heights: Vec3,
}

impl Footprint {
    pub fn new(corners @ [a, b, c]: [Vec2; 3]) -> Self {
        let (edges, area) = ([c - b, a - c, b - a], doubled_area(corners));
        Self {
            corners,
            slopes: Matrix3x2::from_fn(|corner, axis| [-edges[corner].y, edges[corner].x][axis]) / area,
            heights: Vec3::from(edges.map(|edge| area.abs() / edge.norm())),
        }
    }

    /// The corners' weights at a point, which may lie outside.
    #[inline]
    pub fn weights(&self, point: Vec2) -> Vec3 {
        Vec3::x() + self.slopes * (point - self.corners[0])
    }

    /// For each corner, its `weights` at the centres of some texels side by side.
    #[inline(always)]
    pub fn weights_along<const N: usize>(&self, x: usize, y: usize) -> [[f32; N]; 3] {
        let (mut weights, first) = ([[0.0; N]; 3], self.corners[0]);
        for (corner, weights) in weights.iter_mut().enumerate() {
            let (own, down) = (f32::from(corner == 0), self.slopes[(corner, 1)] * (y as f32 + 0.5 - first.y));
            for (lane, weight) in weights.iter_mut().enumerate() {
                *weight = own + (self.slopes[(corner, 0)] * (x as f32 + (lane as f32 + 0.5) - first.x) + down);
            }
        }
        weights
    }

    /// No more than a point's distance from the triangle, and quicker to find.
    #[inline]
    pub fn least_gap(&self, point: Vec2) -> f32 {
        let inside = self.weights(point).component_mul(&self.heights);
        -min(inside.x, min(inside.y, inside.z))
    }

    /// The distance to the outline, and the corners' weights there.
    pub fn nearest_edge_point(&self, point: Vec2) -> (f32, Vec3) {
        let on_edge = |from: usize, to: usize| {
            let (along, away) = (self.corners[to] - self.corners[from], point - self.corners[from]);
            let share = min(max(away.dot(&along) / along.norm_squared(), 0.0), 1.0);
            ((away - along * share).norm_squared(), Vec3::ith(from, 1.0 - share) + Vec3::ith(to, share))
        };
        let nearer = |a: (f32, Vec3), b: (f32, Vec3)| if b.0 < a.0 { b } else { a };
        let (squared, weights) = nearer(nearer(on_edge(0, 1), on_edge(1, 2)), on_edge(2, 0));
        (squared.sqrt(), weights)
    }

    /// The rows that come within `margin`.
    pub fn rows(&self, margin: f32) -> std::ops::Range<usize> {
        let (low, high) = self.reach(1, margin);
        centres_between(low, high)
    }

    /// The texels of a row whose centres lie in the triangle, with its edges and its box moved out by `margin`.
    #[inline]
    pub fn row(&self, y: usize, margin: f32) -> u64 {
        let ((mut low, mut high), weights) = (self.reach(0, margin), self.weights(Vec2::new(0.0, y as f32 + 0.5)));
        for corner in 0..3 {
            let (slope, room) = (self.slopes[(corner, 0)], weights[corner] + margin / self.heights[corner]);
            if slope > 0.0 {
                low = max(-room / slope, low);
            } else if slope < 0.0 {
                high = min(-room / slope, high);
            } else if room < 0.0 {
                return 0;
            }
        }
        let span = centres_between(low, high);
        first_bits(span.end) & !first_bits(span.start)
    }

    #[inline]
    fn reach(&self, axis: usize, margin: f32) -> (f32, f32) {
        let [a, b, c] = [self.corners[0][axis], self.corners[1][axis], self.corners[2][axis]];
        (min(a, min(b, c)) - margin, max(a, max(b, c)) + margin)
    }
}

#[inline]
fn centres_between(low: f32, high: f32) -> std::ops::Range<usize> {
    const SIDE: f32 = TILE as f32;
    let whole = |value: f32| min(max(value, 0.0), SIDE) as u8 as usize;
    TILE as usize - whole(SIDE + 0.5 - low)..whole(high + 0.5)
}

#[inline]
pub(super) fn first_bits(count: usize) -> u64 {
    u64::MAX.unbounded_shr(u64::BITS.saturating_sub(count as u32))
}

/// The index in its tile, and the centre, of each texel of a row that has its bit set.
#[inline]
pub(super) fn texels_of(mut bits: u64, y: usize) -> impl Iterator<Item = (usize, Vec2)> {
    std::iter::from_fn(move || {
        let x = std::num::NonZero::new(bits)?.trailing_zeros() as usize;
        bits &= bits - 1;
        Some((y * TILE as usize + x, Vec2::new(x as f32 + 0.5, y as f32 + 0.5)))
    })
}
