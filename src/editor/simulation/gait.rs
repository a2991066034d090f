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
    footfalls: u32,
    /// How much it is standing, walking, running, jumping and falling.
    movements: [f32; 5],
    seconds: f32,
    seconds_in_air: f32,
}

impl Gait {
    pub fn facing(&self, walker: &Walker, up: Vec3) -> Vec3 {
        tangent(self.facing.unwrap_or(walker.forward()), up)
    }

    /// The angle of the right leg, forward of hanging straight.
    pub fn leg_angle(&self) -> f32 {
        self.phase.sin() * self.swing
    }

    pub fn footfalls(&self) -> u32 {
        self.footfalls
    }

    /// The weights of standing, walking, running, jumping and falling.
    pub fn movements(&self) -> [f32; 5] {
        self.movements
    }

    pub fn seconds(&self) -> f32 {
        self.seconds
    }

    /// How far it is through a clip of this length that shows one of those. Walking and running keep in step.
    pub fn time_in(&self, movement: usize, duration: f32) -> f32 {
        match movement {
            1 | 2 => self.phase / std::f32::consts::TAU * duration,
            3 => (self.seconds_in_air + duration * 0.3).min(duration),
            _ => self.seconds % duration.max(1e-3),
        }
    }

    fn wanted_movements(walker: &Walker, speed: f32) -> [f32; 5] {
        let settings = walker.settings();
        if !walker.is_grounded() {
            let rising = f32::from(walker.velocity().dot(&walker.up()) > 0.0 && !walker.is_thrusting());
            return [0.0, 0.0, 0.0, rising, 1.0 - rising];
        }
        let moving = (speed / (settings.walk_speed * 0.4).max(1e-3)).min(1.0);
        let running =
            ((speed - settings.walk_speed) / (settings.run_speed - settings.walk_speed).max(1e-3)).clamp(0.0, 1.0);
        [1.0 - moving, moving * (1.0 - running), moving * running, 0.0, 0.0]
    }

    pub(super) fn step(&mut self, walker: &Walker) {
        let up = walker.up();
        let facing = self.facing(walker, up);
        let moving = flatten(walker.velocity(), up);
        let wanted = moving.try_normalize(0.2).unwrap_or(facing);
        let turn = turn_between(facing, wanted, up).scaled_axis() * 12.0 * STEP;
        self.facing = Some(Quat::from_scaled_axis(turn) * facing);
        let pace = if walker.is_grounded() { moving.norm() / walker.settings().height } else { 0.0 };
        let earlier = self.phase;
        self.phase = (self.phase + pace.sqrt() * 7.0 * STEP) % std::f32::consts::TAU;
        self.footfalls += u32::from(pace > 0.1 && earlier.cos() * self.phase.cos() < 0.0);
        self.seconds += STEP;
        self.seconds_in_air = if walker.is_grounded() { 0.0 } else { self.seconds_in_air + STEP };
        for (weight, wanted) in self.movements.iter_mut().zip(Self::wanted_movements(walker, moving.norm())) {
            *weight += (wanted - *weight) * 12.0 * STEP;
        }
        self.swing += ((pace * 0.4).min(0.9) - self.swing) * 10.0 * STEP;
    }
}
