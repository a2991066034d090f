//! Bodies in a hand. They stay dynamic and are steered by their velocity, so they still collide.

use rapier3d::dynamics::RigidBody;

use super::STEP;
use crate::geometry::{Pose, Vec3};
use crate::scene::ObjectId;

/// The share of the way to the hand that is made up in a step.
const EAGERNESS: f32 = 0.3;
/// Metres and radians a second. Faster, a held body would force its way through what it is pressed against.
const MOST_SPEED: f32 = 12.0;
const MOST_SPIN: f32 = 20.0;

#[derive(Clone, Copy)]
pub struct Hold {
    pub id: ObjectId,
    /// Where the hand would have it, and how fast whoever holds it is moving.
    pub pose: Pose,
    pub velocity: Vec3,
}

impl Hold {
    /// Sends a body that is at `now` towards the hand.
    pub(super) fn steer(&self, body: &mut RigidBody, now: Pose) {
        let middle = Vec3::from(body.center_of_mass());
        let way = self.pose.point(now.local_point(middle)) - middle;
        let turn = self.pose.rotation * now.rotation.inverse();
        body.reset_forces(false);
        body.set_linvel((self.velocity + (way * EAGERNESS / STEP).cap_magnitude(MOST_SPEED)).into(), true);
        body.set_angvel((turn.scaled_axis() * EAGERNESS / STEP).cap_magnitude(MOST_SPIN).into(), true);
    }
}

pub fn launch(body: &mut RigidBody, velocity: Vec3, spin: Vec3) {
    body.set_linvel(velocity.into(), true);
    body.set_angvel(spin.cap_magnitude(MOST_SPIN).into(), true);
    body.enable_ccd(true);
}
