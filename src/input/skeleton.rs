//! A bare hand's joints, read as a controller.
//!
//! The thumb on the index finger is the trigger, and a fist the grip. The thumb on the middle finger takes hold of a stick,
//! which the hand then pushes; on the ring and the little finger it presses the two buttons.

use super::Hand;
use crate::geometry::{Pose, Vec2, Vec3, looking, tangent, unit, vector};

/// In metres: fingertips touch within the first of these, and go on touching up to the second.
const PINCH: [f32; 2] = [0.022, 0.036];
/// The same for a curled finger, whose tip is this share of its length from its base in the palm.
const CURLED: [f32; 2] = [0.55, 0.68];
const STRAIGHT: f32 = 0.9;
/// The metres that push the stick all the way.
const STICK_TRAVEL: f32 = 0.08;
/// Of the right shoulder from the head. The ray runs from there through the knuckle, which a pinch does not move.
const SHOULDER: [f32; 3] = [0.15, -0.2, 0.05];

/// The 26 joints in OpenXR's order: the palm, the wrist, and then each finger from its base to its tip.
#[derive(Clone, Copy, Debug)]
pub struct Skeleton {
    pub joints: [Vec3; 26],
    /// The index finger is out and the others are curled, so that its tip presses what it touches.
    pub is_pointing: bool,
    /// Where the hand took hold of the stick.
    stick_origin: Option<Vec3>,
}

impl Skeleton {
    pub fn new(joints: [Vec3; 26]) -> Self {
        Self { joints, is_pointing: false, stick_origin: None }
    }

    pub fn wrist(&self) -> Vec3 {
        self.joints[1]
    }

    /// The thumb is 0.
    pub fn finger(&self, finger: usize) -> &[Vec3] {
        if finger == 0 { &self.joints[2..6] } else { &self.joints[1 + finger * 5..][..5] }
    }

    fn tip(&self, finger: usize) -> Vec3 {
        self.joints[5 + finger * 5]
    }

    /// 1 for a straight finger.
    fn reach(&self, finger: usize) -> f32 {
        let joints = self.finger(finger);
        (self.tip(finger) - joints[0]).norm() / joints.windows(2).map(|bone| (bone[1] - bone[0]).norm()).sum::<f32>()
    }

    /// `last` is this hand in the frame before.
    pub fn as_hand(mut self, head: Pose, is_left: bool, last: Option<&Hand>) -> Hand {
        let (before, last) = (last.and_then(|last| last.skeleton), last.copied().unwrap_or_default());
        let are_curled = |fingers: std::ops::Range<usize>, were: bool| {
            fingers.into_iter().all(|own| self.reach(own) < CURLED[usize::from(were)])
        };
        let grip = are_curled(1..5, last.grip);
        let is_pointing = self.reach(1) > STRAIGHT && are_curled(2..5, before.is_some_and(|own| own.is_pointing));
        let origin = before.and_then(|own| own.stick_origin);
        let was_pinched = [last.trigger > 0.0, origin.is_some(), last.lower, last.upper];
        let gap = |finger: usize| (self.tip(finger) - self.tip(0)).norm();
        let held = (1..5).find(|&finger| was_pinched[finger - 1] && gap(finger) < PINCH[1]);
        let nearest = (1..5).min_by(|a, b| gap(*a).total_cmp(&gap(*b))).filter(|&finger| gap(finger) < PINCH[0]);
        let pinched = held.or(nearest).filter(|_| !grip && !is_pointing);
        let (palm, knuckle) = (self.joints[0], self.finger(1)[1]);
        (self.is_pointing, self.stick_origin) = (is_pointing, (pinched == Some(2)).then(|| origin.unwrap_or(palm)));

        let body = looking(tangent(head.forward(), Vec3::y()), Vec3::y());
        let push = self.stick_origin.map_or(Vec3::zeros(), |origin| body.inverse() * (palm - origin) / STICK_TRAVEL);
        let shoulder = head.position
            + body * Vec3::from(SHOULDER).component_mul(&vector![if is_left { -1.0 } else { 1.0 }, 1.0, 1.0]);
        let (ahead, thumb_side) = (unit(knuckle - shoulder).unwrap_or(head.forward()), knuckle - self.finger(4)[1]);
        // The middle of a fist, the tip that points, or where a pinch closes.
        let position = if grip {
            palm
        } else if is_pointing {
            self.tip(1)
        } else {
            self.tip(1).lerp(&self.tip(0), 0.5)
        };
        // A fist keeps the place that it closed at, or what it takes would jump.
        let position = before.filter(|_| grip).map_or(position, |before| last.aim.position + palm - before.joints[0]);
        Hand {
            aim: Pose::new(position, looking(ahead, tangent(thumb_side, ahead))),
            trigger: f32::from(pinched == Some(1)),
            grip,
            stick: Vec2::new(push.x, -push.z).cap_magnitude(1.0),
            stick_click: false,
            lower: pinched == Some(3),
            upper: pinched == Some(4),
            skeleton: Some(self),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Flat before the head, with straight fingers and the thumb's tip this far from one of theirs.
    fn hand(place: Vec3, finger: usize, gap: f32, last: Option<&Hand>) -> Hand {
        let mut joints = [place; 26];
        for (index, joint) in joints.iter_mut().enumerate().skip(6) {
            *joint += vector![((index - 1) / 5) as f32 * 0.03, 0.0, ((index - 1) % 5) as f32 * -0.04];
        }
        joints[5] = joints[5 + finger * 5] - Vec3::y() * gap;
        Skeleton::new(joints).as_hand(Pose::default(), false, last)
    }

    #[test]
    fn a_pinch_holds_until_the_fingers_are_well_apart() {
        let place = vector![0.1, -0.2, -0.4];
        let mut last = None;
        for (gap, trigger) in [(0.03, 0.0), (0.015, 1.0), (0.03, 1.0), (0.04, 0.0)] {
            assert_eq!(last.insert(hand(place, 1, gap, last.clone().as_ref())).trigger, trigger, "{gap}");
        }
    }

    #[test]
    fn the_middle_finger_holds_a_stick_and_the_ring_finger_is_a_button() {
        let place = vector![0.1, -0.2, -0.4];
        let held = hand(place, 2, 0.01, None);
        let pushed = hand(place + vector![0.0, 0.0, -0.04], 2, 0.01, Some(&held));
        assert!(held.stick == Vec2::zeros() && (pushed.stick - Vec2::y() * 0.5).norm() < 1e-4 && pushed.trigger == 0.0);
        assert!(hand(place, 3, 0.01, None).lower);
    }
}
