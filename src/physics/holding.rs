//! Bodies in a hand. They stay dynamic and are steered by their velocity, so they still collide.

use super::{STEP, World};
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

impl World {
    /// The pose and the centre of mass of a body that can be picked up.
    pub fn holdable(&self, id: ObjectId) -> Option<(Pose, Vec3)> {
        let mover = self.mover(id).filter(|mover| mover.is_dynamic())?;
        Some((mover.pose, self.rapier.bodies[mover.handle].center_of_mass().into()))
    }

    /// These take the place of all earlier ones. The walker passes through what is held.
    pub fn hold(&mut self, holds: impl Iterator<Item = Hold>) {
        self.holds.clear();
        self.holds.extend(holds);
    }

    pub(super) fn is_held(&self, carrier: Option<ObjectId>) -> bool {
        self.holds.iter().any(|hold| Some(hold.id) == carrier)
    }

    pub(super) fn steer_held(&mut self) {
        for hold in self.holds.clone() {
            let Some((handle, now)) = self.mover(hold.id).map(|mover| (mover.handle, mover.pose)) else { continue };
            let body = &mut self.rapier.bodies[handle];
            let middle = Vec3::from(body.center_of_mass());
            let (way, turn) =
                (hold.pose.point(now.local_point(middle)) - middle, hold.pose.rotation * now.rotation.inverse());
            body.reset_forces(false);
            body.set_linvel((hold.velocity + (way * EAGERNESS / STEP).cap_magnitude(MOST_SPEED)).into(), true);
            body.set_angvel((turn.scaled_axis() * EAGERNESS / STEP).cap_magnitude(MOST_SPIN).into(), true);
        }
    }

    pub fn launch(&mut self, id: ObjectId, velocity: Vec3, spin: Vec3) {
        self.holds.retain(|hold| hold.id != id);
        if let Some(handle) = self.mover(id).map(|mover| mover.handle) {
            let body = &mut self.rapier.bodies[handle];
            body.set_linvel(velocity.into(), true);
            body.set_angvel(spin.cap_magnitude(MOST_SPIN).into(), true);
            body.enable_ccd(true);
        }
    }
}
