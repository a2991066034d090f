//! The editor's camera. It orbits like a turntable, but may go on over the poles, so it neither flips nor locks.

use serde::Deserialize;

use crate::geometry::{Bounds, Pose, Quat, Vec2, Vec3, looking, turn_about, vector};
use crate::input::Input;
use crate::render::{Focus, Slab, View};

/// From the bottom of the view to its top, in radians.
const VIEW_ANGLE: f32 = 50.0 * std::f32::consts::PI / 180.0;
/// To the pivot, in metres.
const NEAREST: f32 = 1e-3;

/// Of a model as glTF has it, with its front towards +Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Front,
    Back,
    Left,
    Right,
    Top,
    Bottom,
}

impl Side {
    /// From the model towards whoever sees this side.
    pub fn outward(self) -> Vec3 {
        match self {
            Self::Front => Vec3::z(),
            Self::Back => -Vec3::z(),
            Self::Left => -Vec3::x(),
            Self::Right => Vec3::x(),
            Self::Top => Vec3::y(),
            Self::Bottom => -Vec3::y(),
        }
    }

    pub(super) fn rotation(self) -> Quat {
        FreeCamera::looking_at(self.outward(), Vec3::zeros()).pose.rotation
    }
}

/// The point of the world that the pointer has hold of while it steers.
#[derive(Clone, Copy)]
pub enum Anchor {
    OnSurface(Vec3),
    /// As far away as the pivot. The view zooms towards it, but orbits the pivot.
    InAir(Vec3),
}

#[derive(Clone, Copy, Debug)]
pub struct FreeCamera {
    pub pose: Pose,
    /// To its pivot. An orthographic view shows everything at the size that it would have there.
    pub distance: f32,
    pub is_orthographic: bool,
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
        Self {
            pose: Pose::new(eye, looking(target - eye, up)),
            distance: (target - eye).norm().max(1e-4),
            is_orthographic: false,
        }
    }

    pub fn focus(&self) -> Focus {
        Focus { centre: self.pivot(), radius: self.distance * 0.7, contact: self.distance * 0.45 }
    }

    pub fn pivot(&self) -> Vec3 {
        self.pose.ray().at(self.distance)
    }

    /// An orthographic view sees all of `scene`, even what lies behind the camera.
    pub fn view(&self, aspect: f32, scene: &Bounds) -> View {
        let view = View::symmetric(self.pose, VIEW_ANGLE, aspect, (self.distance * 0.002).min(0.05));
        if !self.is_orthographic {
            return view;
        }
        let depth = (scene.centre() - self.pose.position).dot(&self.pose.forward());
        let margin = scene.radius() * 2.0 + self.distance;
        view.flattened(
            self.distance,
            Slab { behind: (margin - depth).max(0.0), ahead: depth.max(self.distance) + margin },
        )
    }

    /// Goes round the pivot.
    pub fn look_from(&mut self, side: Side) {
        self.pose = Pose::new(self.pivot() + side.outward() * self.distance, side.rotation());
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
    pub fn steer(&mut self, input: &Input, anchor: Option<Anchor>) {
        let steering = &input.steering;
        let movement = if steering.is_turning { input.movement } else { Vec3::zeros() };
        if movement != Vec3::zeros() {
            self.turn_about(self.pose.position, steering.turn);
            let speed = self.distance * if input.run { 2.0 } else { 0.6 };
            self.pose.position +=
                self.pose.rotation * vector![movement.x, movement.y, -movement.z] * speed * input.seconds;
        } else if steering.turn.norm() + steering.pan.norm() + steering.zoom.abs() > 0.0 {
            let (orbited, approached) = match anchor {
                Some(Anchor::OnSurface(point)) => {
                    self.bring_pivot_level_with(point);
                    (point, point)
                }
                Some(Anchor::InAir(point)) => (self.pivot(), point),
                None => (self.pivot(), self.pivot()),
            };
            self.turn_about(orbited, steering.turn);
            self.zoom_towards(approached, steering.zoom);
            self.pose.position -=
                self.pose.rotation * steering.pan.push(0.0) * self.distance * 2.0 * (VIEW_ANGLE / 2.0).tan();
        }
    }

    /// The picture stays as it is, and a pan then keeps the point under the pointer.
    fn bring_pivot_level_with(&mut self, point: Vec3) {
        let depth = (point - self.pose.position).dot(&self.pose.forward());
        if self.is_orthographic {
            self.pose.position += self.pose.forward() * (depth - self.distance);
        } else {
            self.distance = depth.max(NEAREST);
        }
    }

    fn turn_about(&mut self, point: Vec3, turn: Vec2) {
        let yaw = turn_about(Vec3::y(), -turn.x * self.pose.up().y.signum());
        let rotation = Quat::new_normalize((yaw * self.pose.rotation * turn_about(Vec3::x(), turn.y)).into_inner());
        self.pose = Pose::new(point - rotation * self.pose.local_point(point), rotation);
    }

    /// Each step takes a share of the way that is left, so it never gets there.
    fn zoom_towards(&mut self, point: Vec3, zoom: f32) {
        let distance = (self.distance / zoom.exp2()).clamp(NEAREST, 1e6);
        self.pose.position = point.lerp(&self.pose.position, distance / self.distance);
        self.distance = distance;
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
            camera.steer(&input, None);
            assert!((0.015..0.025).contains(&before.angle_to(&camera.pose.rotation)));
            lowest = lowest.min(camera.pose.position.y / camera.distance);
        }
        assert!(lowest < -0.99 && camera.pivot().norm() < 1e-3);
    }
}
