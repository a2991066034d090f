//! Tracked hands in the world, and what their grip buttons are doing.

use super::{Grasp, Pointer};
use crate::geometry::{Pose, Transform};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grip {
    Open,
    /// It was open in the last frame.
    Closing,
    Closed,
    Opening,
}

#[derive(Clone, Copy)]
pub struct TrackedHand {
    pub aim: Pose,
    /// The same in the play space, where a swing is measured.
    pub in_room: Pose,
    pub pointer: Pointer,
    pub grip: Grip,
}

/// One frame of both hands.
pub struct Grips {
    /// The tool hand, then the other.
    pub hands: [Option<TrackedHand>; 2],
    /// From the play space to the world.
    pub room: Transform,
    pub seconds: f32,
}

impl Grips {
    pub fn tracked(&self) -> impl Iterator<Item = (usize, &TrackedHand)> {
        self.hands.iter().enumerate().filter_map(|(index, hand)| Some((index, hand.as_ref()?)))
    }

    pub fn closing(&self) -> impl Iterator<Item = (usize, &TrackedHand)> {
        self.tracked().filter(|(_, hand)| hand.grip == Grip::Closing)
    }

    /// The hands that grip, in the world.
    pub fn grasp(&self) -> Option<Grasp> {
        Grasp::of(self.gripping().map(|hand| Some(hand?.aim)))
    }

    pub fn grasp_in_room(&self) -> Option<Grasp> {
        Grasp::of(self.gripping().map(|hand| Some(hand?.in_room)))
    }

    fn gripping(&self) -> [Option<TrackedHand>; 2] {
        self.hands.map(|hand| hand.filter(|hand| matches!(hand.grip, Grip::Closing | Grip::Closed)))
    }
}
