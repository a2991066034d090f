//! The walker off the ground: jumps, the jetpack, and getting lost.

use super::body::Body;
use crate::forces::{Neighbourhood, Pull};
use crate::geometry::{Bounds, Vec3};
use crate::physics::world::receiver_of;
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
    is_thrusting: bool,
    was_held: bool,
    /// The press that began a jump lights the jetpack only at the top, so that a tap is a plain jump.
    is_rising_from_jump: bool,
    /// Up, as it was at the press. Once another world has turned that over, the jetpack would only push back off.
    launch: Vec3,
    grace: f32,
    adrift: f32,
}

impl Flight {
    /// From 0 to 1.
    pub fn fuel(&self) -> f32 {
        1.0 - self.spent
    }

    pub fn is_thrusting(&self) -> bool {
        self.is_thrusting
    }

    /// A button that is still held does not count as pressed again.
    pub fn restart(&mut self) {
        *self = Self { was_held: self.was_held, ..Self::default() };
    }

    pub fn jump_or_fly(&mut self, body: &mut Body, world: &World, pull: &Pull, is_held: bool) {
        let up = body.up();
        let is_pressed = is_held && !self.was_held;
        self.was_held = is_held;
        self.grace -= STEP;
        if body.is_grounded() {
            self.spent = (self.spent - STEP / REFUEL_SECONDS).max(0.0);
            self.grace = GRACE_SECONDS;
        }
        if is_pressed && self.grace > 0.0 {
            // Half a step's fall makes up for what the integration loses.
            let gravity = pull.gravity.norm().max(0.5);
            let speed = (2.0 * gravity * body.settings.jump_height).sqrt() + gravity * STEP / 2.0;
            body.velocity += up * (speed - body.velocity.dot(&up).min(0.0));
            body.leave_ground(world);
            self.grace = 0.0;
            self.is_rising_from_jump = true;
        } else if pull.total.dot(&up) > 0.0 {
            body.leave_ground(world);
        }

        let rising = body.velocity.dot(&up);
        self.is_rising_from_jump &= is_held && rising > 0.0;
        if is_pressed {
            self.launch = up;
        }
        let can_fly = body.settings.jetpack && !body.is_grounded() && self.spent < 1.0;
        self.is_thrusting = can_fly && is_held && !self.is_rising_from_jump && self.launch.dot(&up) > 0.0;
        if self.is_thrusting {
            self.spent = (self.spent + STEP / body.settings.fuel).min(1.0);
            body.velocity += up * (CLIMB * body.settings.height - rising) * STEP / SPOOL_UP;
        }
    }

    /// Call it once in each step, because it counts the time adrift.
    pub fn is_lost(&mut self, body: &Body, world: &World, pull: &Pull, near: &mut Neighbourhood) -> bool {
        let is_held = body.is_grounded()
            || self.is_thrusting
            || pull.total.norm() > 0.0
            || world.field().winner(body.centre, &receiver_of(&body.settings), None, near).is_some();
        self.adrift = if is_held { 0.0 } else { self.adrift + STEP };
        let known = world.bounds().union(Bounds::of([body.refuge(world).position])).grown(LOST_DISTANCE);
        let way_back = body.centre.sup(&known.min).inf(&known.max) - body.centre;
        let is_beyond = !known.contains(body.centre) && !body.is_grounded() && pull.total.dot(&way_back) <= 0.0;
        is_beyond || self.adrift > LOST_SECONDS
    }
}
