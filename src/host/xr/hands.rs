//! Bare hands, and whether a hand or its controller has the say.

use openxr as xr;

use super::space::{PlaySpace, pose_of};
use crate::geometry::{Pose, Vec3};
use crate::input::{Hand, Skeleton};

/// A controller that is this many metres from the wrist has been put down.
const PUT_DOWN: f32 = 0.3;

pub struct BareHand {
    tracker: Option<xr::HandTracker>,
    is_left: bool,
    last: Option<Hand>,
    has_the_say: bool,
}

impl BareHand {
    pub fn new(session: &xr::Session<xr::Vulkan>, side: xr::Hand) -> Self {
        let tracker = session.create_hand_tracker(side).inspect_err(|error| log::info!("no bare hands: {error}")).ok();
        Self { tracker, is_left: side == xr::Hand::LEFT, last: None, has_the_say: false }
    }

    fn locate(&self, space: &PlaySpace, time: xr::Time) -> Option<Skeleton> {
        let mut joints = [Vec3::zeros(); xr::HAND_JOINT_COUNT];
        for (joint, located) in
            joints.iter_mut().zip(space.space.locate_hand_joints(self.tracker.as_ref()?, time).ok()??)
        {
            located.location_flags.contains(xr::SpaceLocationFlags::POSITION_VALID).then_some(())?;
            *joint =
                space.within(pose_of(xr::Posef { orientation: xr::Quaternionf::IDENTITY, ..located.pose })?).position;
        }
        Some(Skeleton::new(joints))
    }

    /// Some runtimes make up joints for a hand that holds a controller. So one that is tracked keeps the say until it is
    /// left behind, or the hand makes a sign with no finger on it; and takes it back at a touch.
    pub fn or_controller(
        &mut self,
        space: &PlaySpace,
        time: xr::Time,
        head: Pose,
        (controller, is_handled): (Option<Hand>, bool),
    ) -> Option<Hand> {
        self.last = self.locate(space, time).map(|skeleton| skeleton.as_hand(head, self.is_left, self.last.as_ref()));
        self.has_the_say = !is_handled
            && self.last.is_some_and(|hand| {
                let is_far =
                    |own: Hand| hand.skeleton.is_some_and(|bare| (bare.wrist() - own.aim.position).norm() > PUT_DOWN);
                self.has_the_say || hand.is_doing_something() || hand.is_pointing() || controller.is_none_or(is_far)
            });
        if self.has_the_say { self.last } else { controller }
    }
}
