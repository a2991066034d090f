//! The editor's camera. It orbits like a turntable, but may go on over the poles, so it neither flips nor locks.

use crate::geometry::{Bounds, Pose, Quat, Vec3, looking, turn_about, vector};
use crate::input::Input;
use crate::render::View;

/// From the bottom of the view to its top, in radians.
const VIEW_ANGLE: f32 = 50.0 * std::f32::consts::PI / 180.0;

#[derive(Clone, Copy, Debug)]
pub struct FreeCamera {
    pub pose: Pose,
    /// To the point that it orbits.
    pub distance: f32,
}

impl Default for FreeCamera {
    fn default() -> Self {
        Self::looking_at(vector![2.4, 1.9, 4.0], Vec3::zeros())
    }
}

impl FreeCamera {
    pub fn looking_at(eye: Vec3, target: Vec3) -> Self {
        let is_vertical = (target - eye).xz().norm() < 1e-4 * (target - eye).norm();
        let up = if is_vertical { Vec3::z() * (target - eye).y.signum() } else { Vec3::y() };
        Self { pose: Pose::new(eye, looking(target - eye, up)), distance: (target - eye).norm().max(1e-4) }
    }

    pub fn pivot(&self) -> Vec3 {
        self.pose.ray().at(self.distance)
    }

    pub fn view(&self, aspect: f32) -> View {
        View::symmetric(self.pose, VIEW_ANGLE, aspect, (self.distance * 0.002).min(0.05))
    }

    /// Moves, without turning, until the box fills the view's height, or its width if that is less.
    pub fn frame(&mut self, bounds: Bounds, aspect: f32) {
        let (bounds, tangent) = (bounds.or_unit(), (VIEW_ANGLE / 2.0).tan() * aspect.min(1.0) * 0.85);
        let needed = |corner: Vec3| {
            let seen = self.pose.rotation.inverse() * (corner - bounds.centre());
            seen.z + seen.xy().amax() / tangent
        };
        self.distance = bounds.edges().flatten().map(needed).fold(1e-3, f32::max);
        self.pose.position = bounds.centre() - self.pose.forward() * self.distance;
    }

    /// Orbits, pans and zooms; or, while the view is being turned and a key is held, flies.
    pub fn steer(&mut self, input: &Input) {
        let steering = &input.steering;
        let movement = if steering.is_turning { input.movement } else { Vec3::zeros() };
        if steering.turn.norm() + steering.pan.norm() + steering.zoom.abs() + movement.norm() == 0.0 {
            return;
        }
        let mut pivot = self.pivot();
        let yaw = turn_about(Vec3::y(), -steering.turn.x * self.pose.up().y.signum());
        self.pose.rotation =
            Quat::new_normalize((yaw * self.pose.rotation * turn_about(Vec3::x(), steering.turn.y)).into_inner());
        if movement != Vec3::zeros() {
            let speed = self.distance * if input.run { 2.0 } else { 0.6 };
            pivot = self.pivot()
                + self.pose.rotation * vector![movement.x, movement.y, -movement.z] * speed * input.seconds;
        }
        pivot -= self.pose.rotation * steering.pan.push(0.0) * self.distance * 2.0 * (VIEW_ANGLE / 2.0).tan();
        self.distance = (self.distance / steering.zoom.exp2()).clamp(1e-3, 1e6);
        self.pose.position = pivot - self.pose.forward() * self.distance;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Steering;

    #[test]
    fn it_goes_under_and_round_without_a_flip() {
        let mut camera = FreeCamera::default();
        let input =
            Input { steering: Steering { turn: vector![0.004, 0.02], ..Steering::default() }, ..Input::default() };
        let mut lowest = f32::MAX;
        for _ in 0..400 {
            let before = camera.pose.rotation;
            camera.steer(&input);
            assert!((0.015..0.025).contains(&before.angle_to(&camera.pose.rotation)));
            lowest = lowest.min(camera.pose.position.y / camera.distance);
        }
        assert!(lowest < -0.99 && camera.pivot().norm() < 1e-3);
    }
}
