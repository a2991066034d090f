//! Axis-aligned boxes.

use parry3d::bounding_volume::Aabb;

use super::{Affine, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self =
        Self { min: Vec3::new(f32::MAX, f32::MAX, f32::MAX), max: Vec3::new(f32::MIN, f32::MIN, f32::MIN) };

    pub fn around(centre: Vec3, half_size: Vec3) -> Self {
        Self { min: centre - half_size, max: centre + half_size }
    }

    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    /// These bounds, or a one-metre cube in place of empty ones.
    pub fn or_unit(self) -> Self {
        if self.is_empty() { Self::around(Vec3::zeros(), Vec3::repeat(0.5)) } else { self }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.inf(&other.min), max: self.max.sup(&other.max) }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min.add_scalar(-margin), max: self.max.add_scalar(margin) }
    }

    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    pub fn half_size(&self) -> Vec3 {
        (self.max - self.min) / 2.0
    }

    pub fn radius(&self) -> f32 {
        self.half_size().norm()
    }

    /// The point that lies at -1 to 1 across the box on each axis.
    pub fn at(&self, place: Vec3) -> Vec3 {
        self.centre() + self.half_size().component_mul(&place)
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.overlaps(&Self { min: point, max: point })
    }

    /// Whether a ray enters it within `reach`.
    pub fn meets(&self, ray: &super::Ray, reach: f32) -> bool {
        let (mut enters, mut leaves) = (0.0_f32, reach);
        for axis in 0..3 {
            let [low, high] = [self.min, self.max].map(|side| (side[axis] - ray.origin[axis]) / ray.direction[axis]);
            (enters, leaves) = (enters.max(low.min(high)), leaves.min(low.max(high)));
        }
        enters <= leaves
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    pub fn transformed(&self, by: &Affine) -> Self {
        if self.is_empty() { *self } else { Self::around(by.point(self.centre()), by.linear.abs() * self.half_size()) }
    }

    /// The twelve edges, each as its two ends.
    pub fn edges(&self) -> impl Iterator<Item = [Vec3; 2]> + use<> {
        let bounds = *self;
        (0..12).map(move |edge| {
            let axis = edge / 4;
            let sign = |bit: usize| if edge & bit == 0 { -1.0 } else { 1.0 };
            let middle = Vec3::ith((axis + 1) % 3, sign(1)) + Vec3::ith((axis + 2) % 3, sign(2));
            [-1.0, 1.0].map(|end| bounds.at(middle + Vec3::ith(axis, end)))
        })
    }
}

impl From<Aabb> for Bounds {
    fn from(aabb: Aabb) -> Self {
        Self { min: aabb.mins.into(), max: aabb.maxs.into() }
    }
}

impl From<Bounds> for Aabb {
    fn from(bounds: Bounds) -> Self {
        Self::new(bounds.min.into(), bounds.max.into())
    }
}
