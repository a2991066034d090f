//! A pale hare on a plinth: blended blobs, meshed by surface nets.

use std::collections::HashMap;

use planetoid::internals::{Affine, Bounds, Mesh, Srgb, Vec2, Vec3, closest_on_segment, vector};

use crate::kit::{Kit, lathe};

const CELL: f32 = 0.036;
const PLINTH: f32 = 0.35;

/// About the distance to the hare, who sits at the origin and faces +Z.
fn distance(point: Vec3) -> f32 {
    let point = vector![point.x.abs(), point.y, point.z];
    let blob = |centre: [f32; 3], radii: [f32; 3]| {
        ((point - Vec3::from(centre)).component_div(&Vec3::from(radii)).norm() - 1.0) * Vec3::from(radii).min()
    };
    let limb = |from: Vec3, to: Vec3, radius: f32| {
        (point - from.lerp(&to, closest_on_segment(point, from, to))).norm() - radius
    };
    let ear = |inset: f32, radii: Vec3| {
        let leaning = point - vector![0.1 + (point.y - 1.3) * 0.22, 1.66, 0.1 - (point.y - 1.3) * 0.2 + inset];
        (leaning.component_div(&radii).norm() - 1.0) * radii.min()
    };
    let pieces = [
        (blob([0.0, 0.42, -0.1], [0.38, 0.44, 0.42]), 0.1),
        (blob([0.0, 0.74, 0.06], [0.26, 0.34, 0.27]), 0.14),
        (blob([0.0, 1.17, 0.17], [0.24, 0.22, 0.25]), 0.08),
        (blob([0.0, 1.11, 0.35], [0.14, 0.11, 0.14]), 0.1),
        (blob([0.0, 1.15, 0.48], [0.045, 0.035, 0.035]), 0.02),
        (blob([0.15, 1.23, 0.33], [0.045, 0.05, 0.045]), 0.01),
        (ear(0.0, vector![0.105, 0.38, 0.07]).max(-ear(0.065, vector![0.06, 0.28, 0.05])), 0.05),
        (blob([0.29, 0.27, -0.04], [0.17, 0.27, 0.31]), 0.04),
        (blob([0.31, 0.06, 0.2], [0.1, 0.08, 0.25]), 0.03),
        (limb(vector![0.14, 0.7, 0.22], vector![0.11, 0.1, 0.34], 0.068), 0.05),
        (blob([0.11, 0.05, 0.39], [0.08, 0.07, 0.11]), 0.04),
        (blob([0.0, 0.2, -0.55], [0.14, 0.14, 0.14]), 0.03),
    ];
    let blend = |so_far: f32, (piece, softness): (f32, f32)| {
        so_far.min(piece) - (softness - (so_far - piece).abs()).max(0.0).powi(2) / (4.0 * softness)
    };
    pieces.into_iter().fold(f32::MAX, blend)
}

/// A vertex in each cell that the surface crosses, slid onto it, and a quad around each edge of the grid that it cuts.
fn surface_net(bounds: Bounds) -> Mesh {
    type Cell = nalgebra::Vector3<i32>;
    let (mut mesh, mut vertices) = (Mesh::default(), HashMap::new());
    let corner = |cell: Cell| bounds.min + cell.cast::<f32>() * CELL;
    let counts = (bounds.half_size() * 2.0 / CELL).map(|count| count as i32);
    let cells =
        (0..counts.x).flat_map(|x| (0..counts.y).flat_map(move |y| (0..counts.z).map(move |z| Cell::new(x, y, z))));
    for (cell, axis) in cells.flat_map(|cell| (0..3).map(move |axis| (cell, axis))) {
        let [along, u, v] = [0, 1, 2].map(|turn| Cell::ith((axis + turn) % 3, 1));
        let is_inside = distance(corner(cell)) < 0.0;
        if is_inside != (distance(corner(cell + along)) < 0.0) {
            let [a, b, c, d] = [cell - u - v, cell - v, cell, cell - u].map(|cell| {
                *vertices.entry(cell).or_insert_with(|| {
                    mesh.positions
                        .push((0..4).fold(corner(cell).add_scalar(CELL / 2.0), |point, _| onto_surface(point)));
                    mesh.positions.len() as u32 - 1
                })
            });
            mesh.triangles.extend(if is_inside { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
        }
    }
    mesh
}

fn onto_surface(point: Vec3) -> Vec3 {
    let slope =
        Vec3::from_fn(|axis, _| distance(point + Vec3::ith(axis, 0.01)) - distance(point - Vec3::ith(axis, 0.01)));
    point - (slope.normalize() * distance(point)).cap_magnitude(CELL / 3.0)
}

pub fn hare() -> Mesh {
    let mut kit = Kit::default();
    let body = surface_net(Bounds { min: vector![-0.648, -0.2, -0.85], max: vector![0.648, 2.2, 0.7] });
    kit.add(&body, Affine { translation: Vec3::y() * PLINTH, ..Affine::default() }, Srgb::hex(0xf4f1ea));
    let profile =
        [[0.0, PLINTH], [0.68, PLINTH], [0.72, PLINTH - 0.04], [0.72, 0.12], [0.8, 0.1], [0.8, -0.15], [0.0, -0.15]];
    kit.add(&lathe(&profile.map(Vec2::from), 8), Affine::default(), Srgb::hex(0xcfd0dc));
    kit.finish(0.75)
}
