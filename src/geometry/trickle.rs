//! The way that a drop takes over a surface.
//!
//! It floats a step above the surface, moves a step along the fall, and is brought back to that height. So it rounds edges
//! and crosses from part to part, with no need to know how triangles are joined.

use super::{Affine, Surface, Vec3, flatten, unit};

/// A drop stays where it is on a slope with less than this sine, and falls off where more than this of its weight pulls it away.
const LEAST_SLOPE: f32 = 0.1;
const MOST_HANGING: f32 = 0.92;

/// All in the world.
#[derive(Clone, Copy)]
pub struct Droplet {
    pub point: Vec3,
    pub normal: Vec3,
}

/// Its places after `start`, about `step` apart, until it comes to rest. `fall` gives the unit way of falling at a point.
pub fn trickle<'a>(
    surface: &'a Surface,
    to_world: Affine,
    start: Droplet,
    step: f32,
    fall: impl Fn(Vec3) -> Vec3 + 'a,
) -> impl Iterator<Item = Droplet> + 'a {
    let (to_model, to_normals) = (to_world.inverse(), to_world.normal_matrix());
    let floating = move |Droplet { point, normal }: &Droplet| point + normal * step * 1.2;
    let next = move |droplet: &Droplet| {
        let (from, down) = (floating(droplet), fall(droplet.point + droplet.normal * step * 0.1));
        let way = flatten(down, droplet.normal)
            .try_normalize(LEAST_SLOPE)
            .filter(|_| droplet.normal.dot(&down) < MOST_HANGING)?;
        let nearest = surface.closest(to_model?.point(from + way * step), f32::MAX)?;
        let next = Droplet { point: to_world.point(nearest.point), normal: unit(to_normals * nearest.outward)? };
        ((floating(&next) - from).dot(&down) > step * LEAST_SLOPE / 2.0).then_some(next)
    };
    std::iter::successors(Some(start), next).skip(1)
}
