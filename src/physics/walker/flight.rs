//! The walker off the ground: jumps, the jetpack, and getting lost.

use super::Walker;
use crate::forces::Pull;
use crate::geometry::{Bounds, Vec3};
use crate::physics::{STEP, World};

/// Metres a second. Collisions are exact up to this speed.
pub const TOP_SPEED: f32 = 150.0;
/// The jetpack's climb, in the walker's heights a second, and the seconds that it takes to reach it.
const CLIMB: f32 = 1.7;
const SPOOL_UP: f32 = 0.2;
const REFUEL_SECONDS: f32 = 1.5;
/// A jump still counts this many seconds after walking off an edge.
const GRACE_SECONDS: f32 = 0.1;
/// It is lost this many metres outside the scene with nothing to pull it back, or after this long outside every field.
const LOST_DISTANCE: f32 = 50.0;
const LOST_SECONDS: f32 = 10.0;

#[derive(Default)]
pub struct Flight {
    /// The share of a full tank.
    spent: f32,
    pub is_thrusting: bool,
    was_held: bool,
    /// The press that began a jump lights the jetpack only at the top, so that a tap is a plain jump.
    is_rising_from_jump: bool,
    /// Up, as it was at the press. Once another world has turned that over, the jetpack would only push back off.
    launch: Vec3,
    grace: f32,
    adrift: f32,
}

impl Walker {
    /// From 0 to 1.
    pub fn fuel(&self) -> f32 {
        1.0 - self.flight.spent
    }

    pub fn is_thrusting(&self) -> bool {
        self.flight.is_thrusting
    }

    pub(super) fn jump_or_fly(&mut self, world: &World, pull: &Pull, is_held: bool) {
        let (up, is_pressed) = (self.up(), is_held && !self.flight.was_held);
        self.flight.was_held = is_held;
        self.flight.grace -= STEP;
        if self.is_grounded() {
            self.flight.spent = (self.flight.spent - STEP / REFUEL_SECONDS).max(0.0);
            self.flight.grace = GRACE_SECONDS;
        }
        if is_pressed && self.flight.grace > 0.0 {
            // Half a step's fall makes up for what the integration loses.
            let gravity = pull.gravity.norm().max(0.5);
            let speed = (2.0 * gravity * self.settings.jump_height).sqrt() + gravity * STEP / 2.0;
            self.velocity += up * (speed - self.velocity.dot(&up).min(0.0));
            self.leave_ground(world);
            (self.flight.grace, self.flight.is_rising_from_jump) = (0.0, true);
        } else if pull.total.dot(&up) > 0.0 {
            self.leave_ground(world);
        }
        let (rising, can_fly) = (self.velocity.dot(&up), self.settings.jetpack && !self.is_grounded());
        let flight = &mut self.flight;
        flight.is_rising_from_jump &= is_held && rising > 0.0;
        flight.launch = if is_pressed { up } else { flight.launch };
        flight.is_thrusting =
            can_fly && is_held && !flight.is_rising_from_jump && flight.launch.dot(&up) > 0.0 && flight.spent < 1.0;
        if flight.is_thrusting {
            flight.spent = (flight.spent + STEP / self.settings.fuel).min(1.0);
            self.velocity += up * (CLIMB * self.settings.height - rising) * STEP / SPOOL_UP;
        }
    }

    pub(super) fn come_back_if_lost(&mut self, world: &World, pull: &Pull) {
        let refuge = world.pose_on(&self.refuge);
        let in_a_field = || world.field.winner(self.centre, &self.settings.receiver(), None, &mut self.near).is_some();
        let is_held = self.ground.is_some() || self.flight.is_thrusting || pull.total.norm() > 0.0 || { in_a_field }();
        self.flight.adrift = if is_held { 0.0 } else { self.flight.adrift + STEP };
        let known = world.bounds.union(Bounds::of([refuge.position])).grown(LOST_DISTANCE);
        let way_back = self.centre.sup(&known.min).inf(&known.max) - self.centre;
        let is_beyond = !known.contains(self.centre) && !self.is_grounded() && pull.total.dot(&way_back) <= 0.0;
        if is_beyond || self.flight.adrift > LOST_SECONDS {
            self.flight = Flight { was_held: self.flight.was_held, ..Flight::default() };
            self.put(world, refuge);
            if !self.is_grounded() {
                let start = world.start(&self.settings);
                let has_gravity = world.gravity_at(start, &self.settings) != Vec3::zeros();
                self.teleport(
                    world,
                    if has_gravity { start } else { world.find_floor(&self.settings).unwrap_or(start) },
                    Vec3::y(),
                );
            }
        }
    }
}
