//! One or two hands holding something, and how they have moved it.

use crate::geometry::{Pose, Quat, Transform, Vec3, turn_between, unit};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grasp {
    One { hand: usize, pose: Pose },
    Two([Vec3; 2]),
}

/// A turn and a scaling about `from`, which then goes to `to`.
#[derive(Clone, Copy, Debug)]
pub struct GraspChange {
    pub from: Vec3,
    pub to: Vec3,
    pub turn: Quat,
    pub factor: f32,
}

impl Grasp {
    /// From the poses of the hands that grip.
    pub fn of(grips: [Option<Pose>; 2]) -> Option<Self> {
        match grips {
            [Some(a), Some(b)] => Some(Self::Two([a.position, b.position])),
            [Some(pose), None] => Some(Self::One { hand: 0, pose }),
            [None, Some(pose)] => Some(Self::One { hand: 1, pose }),
            [None, None] => None,
        }
    }

    /// Whether this hand is one of those that hold.
    pub fn uses(&self, wanted: usize) -> bool {
        match *self {
            Self::One { hand, .. } => hand == wanted,
            Self::Two(_) => true,
        }
    }

    /// `None` once other hands are holding, and the hold has to begin again.
    pub fn change_to(&self, now: &Self) -> Option<GraspChange> {
        match (*self, *now) {
            (Self::One { hand, pose: from }, Self::One { hand: same, pose: to }) if hand == same => Some(GraspChange {
                from: from.position,
                to: to.position,
                turn: to.rotation * from.rotation.inverse(),
                factor: 1.0,
            }),
            (Self::Two([a, b]), Self::Two([c, d])) => Some(GraspChange {
                from: (a + b) / 2.0,
                to: (c + d) / 2.0,
                turn: unit(b - a)
                    .zip(unit(d - c))
                    .map(|(from, to)| turn_between(from, to, Vec3::y()))
                    .unwrap_or_default(),
                factor: (d - c).norm().max(1e-6) / (b - a).norm().max(1e-6),
            }),
            _ => None,
        }
    }
}

impl GraspChange {
    pub fn transform(&self) -> Transform {
        Transform::even(Pose::new(Vec3::zeros(), self.turn), self.factor).pinned(self.from, self.to)
    }
}
