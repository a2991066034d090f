//! How the walker's figure stands and strides. It is only for show.

use crate::geometry::{Quat, Vec3, flatten, tangent, turn_between};
use crate::physics::{STEP, Walker};

#[derive(Default)]
pub struct Gait {
    /// The way that it last moved, which need not be the way that the camera looks.
    facing: Option<Vec3>,
    /// Radians through its stride.
    phase: f32,
    /// The furthest that a leg swings, in radians.
    swing: f32,
}

impl Gait {
    pub fn facing(&self, walker: &Walker, up: Vec3) -> Vec3 {
        tangent(self.facing.unwrap_or(walker.forward()), up)
    }

    /// The angle of the right leg, forward of hanging straight.
    pub fn leg_angle(&self) -> f32 {
        self.phase.sin() * self.swing
    }

    pub(super) fn step(&mut self, walker: &Walker) {
        let up = walker.up();
        let facing = self.facing(walker, up);
        let moving = flatten(walker.velocity(), up);
        let wanted = moving.try_normalize(0.2).unwrap_or(facing);
        let turn = turn_between(facing, wanted, up).scaled_axis() * 12.0 * STEP;
        self.facing = Some(Quat::from_scaled_axis(turn) * facing);
        let pace = if walker.is_grounded() { moving.norm() / walker.settings().height } else { 0.0 };
        self.phase = (self.phase + pace.sqrt() * 7.0 * STEP) % std::f32::consts::TAU;
        self.swing += ((pace * 0.4).min(0.9) - self.swing) * 10.0 * STEP;
    }
}
