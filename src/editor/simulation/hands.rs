//! The walker's hands, which hold bodies and throw them. That is play, not editing: the scene stays as it is.

use std::collections::VecDeque;

use crate::geometry::{Pose, Quat, Vec3};
use crate::physics::{Hold, Walker, World};
use crate::scene::ObjectId;

/// A throw takes the hand's mean velocity over this many seconds, which smooths the tracking.
const SWING_SECONDS: f32 = 0.05;
/// A body that is stuck this many of the walker's heights from the hand is dropped.
const TETHER: f32 = 2.5;

struct Held {
    id: ObjectId,
    /// Its pose in the hand, and its centre of mass there.
    grip: Pose,
    middle: Vec3,
}

#[derive(Default)]
struct Hand {
    held: Option<Held>,
    /// In the walker's own frame, so that it keeps up between frames.
    pose: Pose,
    /// Where it has lately been in the room, each with the seconds since the one before. The latest is last.
    trail: VecDeque<(Pose, f32)>,
}

/// The tool hand, which is the only one at a desk, and the other.
#[derive(Default)]
pub struct Hands([Hand; 2]);

impl Hands {
    pub fn held(&self, hand: usize) -> Option<ObjectId> {
        self.0[hand].held.as_ref().map(|held| held.id)
    }

    pub fn place(&mut self, hand: usize, in_walker: Pose) {
        self.0[hand].pose = in_walker;
    }

    pub fn track(&mut self, hand: usize, in_room: Pose, seconds: f32) {
        let trail = &mut self.0[hand].trail;
        trail.push_back((in_room, seconds));
        while trail.iter().skip(2).map(|(_, seconds)| seconds).sum::<f32>() >= SWING_SECONDS {
            trail.pop_front();
        }
    }

    /// The velocity and the spin of what a tracked hand holds, in the room.
    pub fn swing(&self, hand: usize) -> (Vec3, Vec3) {
        let trail = &self.0[hand].trail;
        let Some(((from, _), (to, _))) = trail.front().zip(trail.back()) else { return Default::default() };
        let seconds = trail.iter().skip(1).map(|(_, seconds)| seconds).sum::<f32>().max(1e-3);
        ((to.position - from.position) / seconds, (to.rotation * from.rotation.inverse()).scaled_axis() / seconds)
    }

    /// Takes it, from the other hand if need be. With `middle`, it is drawn to that place in the hand.
    pub fn take(&mut self, hand: usize, id: ObjectId, (body, centre): (Pose, Vec3), from: Pose, middle: Option<Vec3>) {
        self.0[1 - hand].held.take_if(|held| held.id == id);
        let (mut grip, now) = (from.inverse() * body, from.local_point(centre));
        let middle = middle.unwrap_or(now);
        grip.position += middle - now;
        self.0[hand].held = Some(Held { id, grip, middle });
    }

    /// About its middle, in the hand's axes.
    pub fn turn(&mut self, hand: usize, turn: Quat) {
        if let Some(Held { grip, middle, .. }) = &mut self.0[hand].held {
            *grip = Pose::new(*middle + turn * (grip.position - *middle), Quat::new_normalize(*(turn * grip.rotation)));
        }
    }

    pub(super) fn release(&mut self, hand: usize) -> Option<ObjectId> {
        self.0[hand].held.take().map(|held| held.id)
    }

    /// Before each step of the world.
    pub(super) fn steer(&mut self, world: &mut World, walker: &Walker) {
        let stance = walker.stance(1.0);
        let velocity = walker.world_velocity(world);
        let tether = walker.settings().height * TETHER;
        let holds = self.0.each_mut().map(|hand| {
            let held = hand.held.as_ref()?;
            let wanted = stance * hand.pose * held.grip;
            let is_near =
                world.holdable(held.id).is_some_and(|(now, _)| (now.position - wanted.position).norm() < tether);
            if !is_near {
                hand.held = None;
                return None;
            }
            Some(Hold { id: held.id, pose: wanted, velocity })
        });
        world.hold(holds.into_iter().flatten());
    }
}
