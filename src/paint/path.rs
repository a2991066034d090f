//! The pointer's path over a surface, as evenly spaced touches.

use std::collections::VecDeque;

use super::{Brush, PaintTarget};
use crate::geometry::{Affine, Ray, Vec3, unit};

/// The most rays that are cast to follow the surface between two input samples.
const MOST_PROBES: f32 = 20_000.0;
/// Dabs are never closer than this share of the model's radius, which is under a texel at any resolution.
const LEAST_STEP: f32 = 1.5e-4;

#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub ray: Ray,
    pub pressure: f32,
    /// The way that the stroke is going, once that is known.
    pub heading: Option<Vec3>,
}

impl Touch {
    fn towards(&self, other: &Self, share: f32) -> Self {
        let direction = unit(self.ray.direction.lerp(&other.ray.direction, share)).unwrap_or(other.ray.direction);
        let pressure = self.pressure + (other.pressure - self.pressure) * share;
        Self { ray: Ray::new(self.ray.origin.lerp(&other.ray.origin, share), direction), pressure, heading: None }
    }

    /// How far the ray moves, at this depth, on its way to another.
    fn sweep(&self, other: &Self, depth: f32) -> f32 {
        (other.ray.origin - self.ray.origin).norm() + (other.ray.direction - self.ray.direction).norm() * depth
    }
}

pub(super) struct Path {
    brush: Brush,
    to_world: Affine,
    /// The last input, and where it met the surface.
    last: Option<(Touch, Option<Vec3>)>,
    /// The way that is left to the next dab.
    remaining: f32,
    least_step: f32,
    queued: VecDeque<Touch>,
}

impl Path {
    pub fn new(brush: Brush, to_world: Affine) -> Self {
        Self { brush, to_world, last: None, remaining: 0.0, least_step: 0.0, queued: VecDeque::new() }
    }

    /// How many touches wait.
    pub fn queued(&self) -> usize {
        self.queued.len()
    }

    pub fn lift(&mut self) {
        self.last = None;
    }

    pub fn extend(&mut self, target: &PaintTarget, ray: Ray, pressure: f32) {
        let Some(to_model) = self.to_world.inverse() else { return };
        let meet = |touch: &Touch| target.hit(&to_model, &touch.ray).map(|hit| touch.ray.at(hit.distance));
        let mut to = Touch { ray, pressure, heading: None };
        let size = self.brush.size;
        let model = target.surface.bounds().transformed(&self.to_world);
        self.least_step = model.radius() * LEAST_STEP;
        let Some((from, start)) = self.last else {
            self.last = Some((to, meet(&to)));
            if meet(&to).is_some() {
                self.queue(to);
            }
            return;
        };
        let depth_of = |hit: Option<Vec3>| {
            hit.map_or((model.centre() - ray.origin).norm() + model.radius(), |hit| (hit - ray.origin).norm())
        };
        // The brush is on a rope, and moves only when the pointer pulls that tight.
        let rope = self.brush.stabiliser * size;
        if rope > 0.0 {
            let Some(taut) = Some(1.0 - rope / from.sweep(&to, depth_of(start))).filter(|taut| *taut > 0.0) else {
                return;
            };
            to = Touch { pressure, ..from.towards(&to, taut) };
        }
        let end = meet(&to);
        self.last = Some((to, end));
        if self.brush.spacing == 0.0 {
            if let Some(end) = end {
                let heading = start.and_then(|start| unit(end - start));
                self.queue(Touch { heading, ..to });
            }
            return;
        }
        let swept = from.sweep(&to, depth_of(start).max(depth_of(end)));
        let probes = (swept / (size / 8.0).max(self.least_step)).ceil().clamp(1.0, MOST_PROBES);
        let longest_step = (2.0 * size).max(16.0 * swept / probes);
        let (mut previous, mut previous_hit) = (from, start);
        for probe in 1..=probes as u32 {
            let touch = from.towards(&to, probe as f32 / probes);
            let hit = meet(&touch);
            match (previous_hit, hit) {
                (Some(a), Some(b)) if (b - a).norm() <= longest_step => self.travel(&previous, &touch, b - a),
                // After a miss or a jump in depth, the line starts afresh.
                (_, Some(_)) => self.queue(touch),
                (_, None) => {}
            }
            previous = touch;
            previous_hit = hit;
        }
    }

    fn travel(&mut self, from: &Touch, to: &Touch, way: Vec3) {
        let (length, heading) = (way.norm(), unit(way));
        // A line's first touch learns its heading only once the line moves on.
        if let Some(latest) = self.queued.back_mut() {
            latest.heading = latest.heading.or(heading);
        }
        // Rounding must not decide whether a line that is a whole number of steps long gets its last dab.
        let slack = self.brush.size * 1e-3;
        let mut covered = 0.0;
        while length > 0.0 && covered + self.remaining <= length + slack {
            covered += self.remaining;
            self.queue(Touch { heading, ..from.towards(to, (covered / length).min(1.0)) });
        }
        self.remaining -= length - covered;
    }

    fn queue(&mut self, touch: Touch) {
        self.remaining = self.brush.size_under(touch.pressure) * self.brush.spacing.max(0.01);
        self.remaining = self.remaining.max(self.least_step);
        self.queued.push_back(touch);
    }

    /// A line's first dab waits to learn which way the line goes, if that matters to it.
    pub fn next_touch(&mut self) -> Option<Touch> {
        let brush = &self.brush;
        let may_learn = (brush.follow || brush.scatter_across != brush.scatter_along)
            && self.queued.len() == 1
            && self.last.is_some();
        self.queued.pop_front_if(|touch| touch.heading.is_some() || !may_learn)
    }
}
