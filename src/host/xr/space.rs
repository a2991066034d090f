//! The play space, and what the runtime says about poses and times, checked before anything relies on it.

use anyhow::Result;
use openxr as xr;

use crate::geometry::{Pose, Quat, Vec3, is_finite, looking, tangent, vector};
use crate::render::View;

/// Without a floor to go by, the head starts this many metres above one.
const SEATED_EYE_HEIGHT: f32 = 1.6;
/// A stage that cannot place the head in this many frames in which the runtime can has not been set up.
const PATIENCE: u32 = 30;

pub struct PlaySpace {
    pub space: xr::Space,
    /// From `space` to the play space.
    offset: Pose,
    floor: f32,
    /// When the user is to be put in the middle: at once on entering, and after that when they ask.
    recentre_at: Option<xr::Time>,
    frames_unplaced: u32,
}

impl PlaySpace {
    /// The room's floor if the runtime knows it, and otherwise one below the head.
    pub fn new(session: &xr::Session<xr::Vulkan>, is_seated: bool) -> Result<Self> {
        let has_stage = !is_seated && session.enumerate_reference_spaces()?.contains(&xr::ReferenceSpaceType::STAGE);
        let (kind, floor) = if has_stage {
            (xr::ReferenceSpaceType::STAGE, 0.0)
        } else {
            (xr::ReferenceSpaceType::LOCAL, -SEATED_EYE_HEIGHT)
        };
        let offset = Pose::new(-Vec3::y() * floor, Quat::identity());
        let space = session.create_reference_space(kind, xr::Posef::IDENTITY)?;
        Ok(Self { space, offset, floor, recentre_at: Some(xr::Time::from_nanos(i64::MIN)), frames_unplaced: 0 })
    }

    /// For a frame in which the eyes were not found in this space.
    pub fn do_without_stage_if_unusable(&mut self, session: &xr::Session<xr::Vulkan>, time: xr::Time) -> Result<()> {
        if self.floor != 0.0 {
            return Ok(());
        }
        let seated = Self::new(session, true)?;
        let (flags, views) = session.locate_views(super::VIEW_TYPE, time, &seated.space)?;
        self.frames_unplaced = if eyes_of(flags, &views).is_some() { self.frames_unplaced + 1 } else { 0 };
        if self.frames_unplaced > PATIENCE {
            log::warn!("the runtime's floor is not set up, so one is taken to be {SEATED_EYE_HEIGHT} m below the head");
            *self = seated;
        }
        Ok(())
    }

    pub fn recentre_at(&mut self, time: xr::Time) {
        self.recentre_at = Some(time);
    }

    /// Runtimes leave the stage where it is when they recentre, so the play space is moved under the head here.
    pub fn recentre_if_due(&mut self, now: xr::Time, head: Pose) -> bool {
        let is_due = self.recentre_at.take_if(|time| time.as_nanos() <= now.as_nanos()).is_some();
        if is_due {
            let under_head = vector![head.position.x, self.floor, head.position.z];
            self.offset = Pose::new(under_head, looking(tangent(head.forward(), Vec3::y()), Vec3::y())).inverse();
        }
        is_due
    }

    pub fn within(&self, pose: Pose) -> Pose {
        self.offset * pose
    }
}

/// `None` unless it is finite and its rotation is of unit length.
pub fn pose_of(pose: xr::Posef) -> Option<Pose> {
    let (position, turn) = (vector![pose.position.x, pose.position.y, pose.position.z], pose.orientation);
    let rotation = nalgebra::Quaternion::new(turn.w, turn.x, turn.y, turn.z);
    (is_finite(&position) && (rotation.norm() - 1.0).abs() < 0.01)
        .then(|| Pose::new(position, Quat::new_normalize(rotation)))
}

/// Both eyes, in the runtime's own space, if they can be drawn from.
pub fn eyes_of(flags: xr::ViewStateFlags, views: &[xr::View]) -> Option<[View; 2]> {
    let eye = |view: &xr::View| {
        let xr::Fovf { angle_left, angle_right, angle_up, angle_down } = view.fov;
        let (least, most) =
            (vector![angle_left, angle_down].map(f32::tan), vector![angle_right, angle_up].map(f32::tan));
        (least.x < most.x && least.y < most.y).then_some(View {
            pose: pose_of(view.pose)?,
            least,
            most,
            near: 0.03,
            orthographic: None,
        })
    };
    let is_valid = flags.contains(xr::ViewStateFlags::ORIENTATION_VALID | xr::ViewStateFlags::POSITION_VALID);
    match views {
        [left, right] if is_valid => Some([eye(left)?, eye(right)?]),
        _ => None,
    }
}

/// From one frame's display time to the next, within reason.
pub fn seconds_between(last: Option<xr::Time>, frame: &xr::FrameState) -> f32 {
    let nanos = last.map_or(frame.predicted_display_period.as_nanos(), |last| {
        frame.predicted_display_time.as_nanos().saturating_sub(last.as_nanos())
    });
    (nanos as f32 * 1e-9).clamp(1e-3, 0.25)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invalid_view_is_not_drawn_from() {
        let fov = xr::Fovf { angle_left: -0.8, angle_right: 0.7, angle_up: 0.8, angle_down: -0.8 };
        let (good, valid) = (
            xr::View { pose: xr::Posef::IDENTITY, fov },
            xr::ViewStateFlags::ORIENTATION_VALID | xr::ViewStateFlags::POSITION_VALID,
        );
        assert!(eyes_of(valid, &[good, good]).is_some());
        assert!(eyes_of(xr::ViewStateFlags::POSITION_VALID, &[good, good]).is_none());
        let nowhere = xr::Posef { position: xr::Vector3f { x: f32::NAN, y: 0.0, z: 0.0 }, ..good.pose };
        for bad in [
            xr::View { pose: nowhere, fov },
            xr::View { pose: xr::Posef::default(), fov },
            xr::View { fov: xr::Fovf::default(), ..good },
        ] {
            assert!(eyes_of(valid, &[good, bad]).is_none());
        }
    }

    #[test]
    fn an_absurd_display_period_is_clamped() {
        let frame = |time, period| xr::FrameState {
            predicted_display_time: xr::Time::from_nanos(time),
            predicted_display_period: xr::Duration::from_nanos(period),
            should_render: true,
        };
        assert_eq!(seconds_between(None, &frame(0, i64::MAX)), 0.25);
        assert_eq!(seconds_between(None, &frame(0, -5)), 0.001);
        assert_eq!(seconds_between(Some(xr::Time::from_nanos(i64::MAX)), &frame(i64::MIN, 0)), 0.001);
        assert!((seconds_between(Some(xr::Time::from_nanos(1_000_000)), &frame(12_000_000, 0)) - 0.011).abs() < 1e-6);
    }
}
