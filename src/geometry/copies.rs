//! Many placements of one thing.

use super::{Affine, Bounds, Ray, Vec3};

pub struct Copies {
    pub placements: Vec<Affine>,
    /// Around them all.
    pub bounds: Bounds,
    /// The middle and the radius of a ball around each.
    balls: Vec<(Vec3, f32)>,
}

impl Default for Copies {
    fn default() -> Self {
        Self::new(Vec::new(), Bounds::EMPTY)
    }
}

impl Copies {
    /// `own` is around the thing, in its own space.
    pub fn new(placements: Vec<Affine>, own: Bounds) -> Self {
        let each = || placements.iter().map(|placed| own.or_unit().transformed(placed));
        let balls = each().map(|bounds| (bounds.centre(), bounds.radius())).collect();
        Self { bounds: each().fold(Bounds::EMPTY, Bounds::union), balls, placements }
    }

    /// The indices of those that the line of a ray may meet.
    pub fn along(&self, ray: Ray) -> impl Iterator<Item = usize> {
        let way = ray.direction.normalize();
        self.with_ball(move |centre, radius| (centre - ray.origin).cross(&way).norm_squared() <= radius * radius)
    }

    /// Of those that may be within `reach` of a point.
    pub fn around(&self, point: Vec3, reach: f32) -> impl Iterator<Item = usize> {
        self.with_ball(move |centre, radius| (centre - point).norm_squared() <= (radius + reach).powi(2))
    }

    fn with_ball(&self, test: impl Fn(Vec3, f32) -> bool) -> impl Iterator<Item = usize> {
        self.balls
            .iter()
            .enumerate()
            .filter(move |(_, (centre, radius))| test(*centre, *radius))
            .map(|(index, _)| index)
    }
}
