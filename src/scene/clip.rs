//! An animation: keys for the transforms and morph weights of a model's nodes.

use std::sync::Arc;

use anyhow::{Result, ensure};
use nalgebra::Quaternion;

use crate::checked::LARGEST;
use crate::geometry::{Quat, Transform};

#[derive(Clone)]
pub struct Clip {
    pub name: String,
    /// Its place among its file's animations.
    pub number: usize,
    pub tracks: Vec<Track>,
    /// The time of its last key, in seconds.
    pub duration: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    Linear,
    /// Each value has the slope before it and the slope after it on either side.
    CubicSpline,
}

/// Only one that has passed [`Track::check`] may be sampled.
#[derive(Clone)]
pub struct Track {
    /// A node's number in its file.
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    pub times: Arc<[f32]>,
    pub values: Arc<[f32]>,
}

impl Clip {
    pub fn new(name: String, number: usize, tracks: Vec<Track>) -> Self {
        let duration = tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max);
        Self { name, number, tracks, duration }
    }
}

impl Track {
    pub fn check(&self) -> Result<()> {
        ensure!(!self.times.is_empty(), "has no keys");
        let is_in_order = self.times[0] >= 0.0 && self.times.array_windows().all(|[earlier, later]| earlier < later);
        ensure!(is_in_order, "has keys that are out of order");
        let width = match self.property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::Weights => self.width().max(1),
        };
        ensure!(self.values.len() == self.times.len() * self.rows() * width, "lacks values for its keys");
        let is_sane = |number: &f32| number.abs() <= LARGEST;
        ensure!(self.times.iter().chain(&*self.values).all(is_sane), "has a key that is not finite");
        Ok(())
    }

    /// How many values each key has.
    pub fn rows(&self) -> usize {
        if self.interpolation == Interpolation::CubicSpline { 3 } else { 1 }
    }

    /// How many numbers make one value.
    pub fn width(&self) -> usize {
        self.values.len() / (self.times.len() * self.rows())
    }

    /// Before its first key and after its last, it keeps their values.
    pub fn apply(&self, time: f32, transform: &mut Transform, weights: &mut [f32]) {
        let next = self.times.partition_point(|key| *key <= time);
        let (from, to) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let span = self.times[to] - self.times[from];
        let is_held = from == to || self.interpolation == Interpolation::Step;
        let share = if is_held { 0.0 } else { (time - self.times[from]) / span };
        let width = self.width();
        let number = |part: usize| {
            let at = |row: usize| self.values[row * width + part];
            if self.interpolation != Interpolation::CubicSpline {
                return at(from) + (at(to) - at(from)) * share;
            }
            let (rest, [start, end]) = (1.0 - share, [from, to].map(|key| at(3 * key + 1)));
            let slopes = at(3 * from + 2) * rest - at(3 * to) * share;
            start + (end - start) * share * share * (3.0 - 2.0 * share) + slopes * share * rest * span
        };
        let turn = |parts: [f32; 4]| Quat::try_new(Quaternion::from(parts), 1e-9).unwrap_or_default();
        match self.property {
            Property::Translation => transform.position = std::array::from_fn(number).into(),
            Property::Scale => transform.scale = std::array::from_fn(number).into(),
            Property::Rotation if self.interpolation == Interpolation::Linear && !is_held => {
                let [start, end] = [from, to].map(|key| turn(std::array::from_fn(|part| self.values[4 * key + part])));
                transform.rotation = turned_towards(start, end, share);
            }
            Property::Rotation => transform.rotation = turn(std::array::from_fn(number)),
            Property::Weights => {
                weights.iter_mut().take(width).enumerate().for_each(|(part, weight)| *weight = number(part))
            }
        }
    }
}

/// The short way round. Between keys that are close, as nearly all are, a straight line is as good and needs no sines.
fn turned_towards(start: Quat, end: Quat, share: f32) -> Quat {
    let cosine = start.dot(&end);
    let straight = || Quat::new_normalize(start.lerp(&Quat::new_unchecked(*end * cosine.signum()), share));
    if cosine.abs() > 0.999 { straight() } else { start.try_slerp(&end, share, 1e-6).unwrap_or_else(straight) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Vec3, turn_about};

    fn sampled(property: Property, interpolation: Interpolation, values: &[f32], time: f32) -> (Transform, f32) {
        let track = Track { node: 0, property, interpolation, times: [1.0, 3.0].into(), values: values.into() };
        let (mut transform, mut weights) = (Transform::default(), [0.0]);
        track.check().unwrap();
        track.apply(time, &mut transform, &mut weights);
        (transform, weights[0])
    }

    #[test]
    fn each_interpolation_gives_the_values_that_gltf_defines() {
        let at = |interpolation, values: &[f32]| {
            [0.0, 1.5, 2.0, 9.0].map(|time| sampled(Property::Weights, interpolation, values, time).1)
        };
        assert_eq!(at(Interpolation::Step, &[2.0, 6.0]), [2.0, 2.0, 2.0, 6.0]);
        assert_eq!(at(Interpolation::Linear, &[2.0, 6.0]), [2.0, 3.0, 4.0, 6.0]);
        assert_eq!(at(Interpolation::CubicSpline, &[9.0, 2.0, 1.0, -3.0, 6.0, 9.0]), [2.0, 3.1875, 5.0, 6.0]);
    }

    #[test]
    fn a_rotation_goes_the_short_way_at_an_even_pace() {
        for angle in [0.05, 2.5] {
            let end = -turn_about(Vec3::y(), angle).coords;
            let values = [&[0.0, 0.0, 0.0, 1.0], end.as_slice()].concat();
            let (found, _) = sampled(Property::Rotation, Interpolation::Linear, &values, 1.5);
            assert!((found.rotation * Vec3::x() - turn_about(Vec3::y(), angle / 4.0) * Vec3::x()).norm() < 1e-5);
        }
    }
}
