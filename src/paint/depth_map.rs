//! What a projected dab can see: a small depth buffer across its cylinder.

use super::lanes::{max, min, vectorised};
use crate::geometry::Vec3;

/// Across the dab's diameter.
pub(super) const CELLS: usize = 32;
/// In one radius.
pub(super) const HALF: f32 = CELLS as f32 / 2.0;
/// So many corners of a row are worked out at once.
const STRIDE: usize = 8;
/// The widest box of cells that `shows` looks at.
const WINDOW: usize = 4;

type Corners = [[f32; CELLS + STRIDE]; CELLS + 1];

/// For each cell, the depth of the nearest surface at the furthest of its corners.
type Cells = [f32; CELLS * CELLS + WINDOW];

pub(super) struct DepthMap(Option<Box<Cells>>);

impl DepthMap {
    /// One in which nothing is hidden.
    pub const CLEAR: Self = Self(None);

    /// Of triangles in the dab's frame, as far as they lie beyond `near`.
    pub fn of(triangles: &[[Vec3; 3]], near: f32) -> Self {
        let mut cells = Box::new([0.0; _]);
        draw(triangles, near, &mut cells);
        Self(Some(cells))
    }

    #[inline(always)]
    pub fn is_clear(&self) -> bool {
        self.0.is_none()
    }

    #[inline(always)]
    pub fn at(&self, cell: usize) -> f32 {
        self.0.as_ref().map_or(f32::INFINITY, |cells| cells[cell % (CELLS * CELLS)])
    }

    /// Whether a plane lies before the map all over a small box, which is given by its middle and its half size. The
    /// plane's depth is `depth` at that middle, and grows by `slopes` each way.
    #[inline(always)]
    pub fn shows(&self, middle: [f32; 2], half: [f32; 2], depth: f32, slopes: [f32; 2]) -> bool {
        let Some(cells) = &self.0 else { return true };
        let cell = |at: f32| min(max(at * HALF + HALF, 0.0), CELLS as f32 - 1.0) as u8 as usize;
        let span = |axis: usize| (cell(middle[axis] - half[axis] - 1e-4), cell(middle[axis] + half[axis] + 1e-4));
        let ((left, right), (top, bottom)) = (span(0), span(1));
        if right - left >= WINDOW || bottom - top >= WINDOW {
            return false;
        }
        // At the furthest corner of the first cell.
        let steps = [slopes[0] / HALF, slopes[1] / HALF];
        let from_middle = |cell: usize, axis: usize| (cell as f32 - HALF - middle[axis] * HALF) * steps[axis];
        let first = depth + from_middle(left, 0) + from_middle(top, 1) + max(steps[0], 0.0) + max(steps[1], 0.0);
        let mut plane: [f32; WINDOW] =
            std::array::from_fn(|x| if x <= right - left { first + x as f32 * steps[0] } else { f32::MIN });
        let mut is_shown = true;
        for y in top..=bottom {
            for (plane, nearest) in plane.iter_mut().zip(&cells[y * CELLS + left..][..WINDOW]) {
                is_shown &= *plane <= *nearest;
                *plane += steps[1];
            }
        }
        is_shown
    }
}

vectorised! {
    fn draw(triangles: &[[Vec3; 3]], near: f32, map: &mut Cells) {
        let mut corners: Corners = [[f32::INFINITY; _]; _];
        for triangle in triangles {
            draw_triangle(triangle, near, &mut corners);
        }
        for (cells, rows) in map.as_chunks_mut::<CELLS>().0.iter_mut().zip(corners.windows(2)) {
            for (x, cell) in cells.iter_mut().enumerate() {
                *cell = max(max(rows[0][x], rows[0][x + 1]), max(rows[1][x], rows[1][x + 1]));
            }
        }
    }
}

#[inline(always)]
fn draw_triangle(&[a, b, c]: &[Vec3; 3], near: f32, corners: &mut Corners) {
    let in_cells = |place: Vec3| [(place.x + 1.0) * HALF, (place.y + 1.0) * HALF];
    let ([ax, ay], [bx, by], [cx, cy]) = (in_cells(a), in_cells(b), in_cells(c));
    let span = |a: f32, b: f32, c: f32| {
        let whole = |value: f32| min(max(value, 0.0), CELLS as f32 + 1.0) as u8 as usize;
        CELLS + 1 - whole(CELLS as f32 + 1.0 - min(a, min(b, c)))..whole(max(a, max(b, c)) + 1.0)
    };
    let (across, down) = (span(ax, bx, cx), span(ay, by, cy));
    if across.is_empty() {
        return;
    }
    let area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
    let [bx, by, cx, cy] = [(bx - ax) / area, (by - ay) / area, (cx - ax) / area, (cy - ay) / area];
    for y in down {
        for first in across.clone().step_by(STRIDE) {
            for (corner, lane) in corners[y][first..][..STRIDE].iter_mut().zip(0_u8..) {
                let (x, y) = (first as f32 + f32::from(lane) - ax, y as f32 - ay);
                let (of_b, of_c) = (x * cy - y * cx, bx * y - by * x);
                let depth = a.z + (b.z - a.z) * of_b + (c.z - a.z) * of_c;
                let is_on = (min(min(of_b, of_c), 1.0 - of_b - of_c) >= -1e-4) & (depth >= near);
                *corner = min(if is_on { depth } else { f32::INFINITY }, *corner);
            }
        }
    }
}
