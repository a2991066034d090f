//! The sphere unfolded into a square, with +Y in the middle and -Y at the four corners.
//!
//! Cigolle et al. 2014, "A Survey of Efficient Representations for Independent Unit Vectors". `sky.wgsl` does the same.

use crate::geometry::Vec3;

/// From 0 to 1 on both axes.
pub fn place_of(direction: Vec3) -> [f32; 2] {
    let length = direction.x.abs() + direction.y.abs() + direction.z.abs();
    let place = [direction.x / length, direction.z / length];
    if direction.y < 0.0 { folded(place) } else { place }.map(|along| along * 0.5 + 0.5)
}

pub fn direction_at(place: [f32; 2]) -> Vec3 {
    let place = place.map(|along| along * 2.0 - 1.0);
    let y = 1.0 - place[0].abs() - place[1].abs();
    let [x, z] = if y < 0.0 { folded(place) } else { place };
    Vec3::new(x, y, z).normalize()
}

fn folded([x, z]: [f32; 2]) -> [f32; 2] {
    [(1.0 - z.abs()).copysign(x), (1.0 - x.abs()).copysign(z)]
}
