//! Noise that repeats over the unit square, as an image that tiles needs it to.

use crate::geometry::{Vec2, smoothstep};

/// From 0 to 1, for a cell of a grid that wraps.
pub fn chance([x, y]: [i32; 2], [across, down]: [i32; 2], seed: u32) -> f32 {
    let mut bits = (x.rem_euclid(across) as u32).wrapping_mul(0x9e37_79b1)
        ^ (y.rem_euclid(down) as u32).wrapping_mul(0x85eb_ca77)
        ^ seed.wrapping_add(1).wrapping_mul(0xc2b2_ae3d);
    bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ bits >> 13).wrapping_mul(0x297a_2d39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

fn cell_of(uv: Vec2, cells: [i32; 2]) -> ([i32; 2], Vec2) {
    let at = Vec2::new(uv.x * cells[0] as f32, uv.y * cells[1] as f32);
    let corner = at.map(f32::floor);
    ([corner.x as i32, corner.y as i32], at - corner)
}

/// Perlin's gradient noise, from about -1 to 1.
pub fn smooth(uv: Vec2, cells: [i32; 2], seed: u32) -> f32 {
    let ([x, y], within) = cell_of(uv, cells);
    let corner = |across: i32, down: i32| {
        let slope = Vec2::from_fn(|axis, _| chance([x + across, y + down], cells, seed * 2 + axis as u32) - 0.5);
        slope.dot(&(within - Vec2::new(across as f32, down as f32))) * 4.0
    };
    let shares = within.map(smoothstep);
    let row = |down: i32| corner(0, down) * (1.0 - shares.x) + corner(1, down) * shares.x;
    row(0) * (1.0 - shares.y) + row(1) * shares.y
}

/// Each octave is twice as fine as the last, and weaker.
pub fn clouds(uv: Vec2, cells: [i32; 2], octaves: u32, seed: u32) -> f32 {
    let octave =
        |index: u32| smooth(uv, cells.map(|count| count << index), seed * 8 + index) * 0.55_f32.powi(index as i32);
    (0..octaves).map(octave).sum::<f32>() * 0.75
}

/// Worley's cells: how far inside its cell the point is, in cells, and a chance that is the same all over that cell.
pub fn cells(uv: Vec2, count: i32, seed: u32) -> (f32, f32) {
    let (([x, y], within), grid) = (cell_of(uv, [count; 2]), [count; 2]);
    let (mut nearest, mut second, mut own) = (f32::MAX, f32::MAX, [0; 2]);
    for [across, down] in (0..9).map(|index| [index % 3 - 1, index / 3 - 1]) {
        let cell = [x + across, y + down];
        let point = Vec2::new(across as f32 + chance(cell, grid, seed), down as f32 + chance(cell, grid, seed + 99));
        let distance = (point - within).norm();
        second = second.min(distance.max(nearest));
        if distance < nearest {
            (nearest, own) = (distance, cell);
        }
    }
    (second - nearest, chance(own, grid, seed + 7))
}
