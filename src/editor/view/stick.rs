//! The tool hand's stick, which does one thing sideways and another up and down, and never both.

use crate::geometry::Vec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum StickUse {
    #[default]
    Resting,
    /// From -1 at the left to 1.
    Sideways {
        push: f32,
        is_new: bool,
    },
    Upright {
        push: f32,
    },
}

#[derive(Default)]
pub struct Stick(StickUse);

impl Stick {
    /// The way in which the stick first leaves the middle holds until it comes back.
    pub fn read(&mut self, stick: Vec2) -> StickUse {
        self.0 = match self.0 {
            _ if stick.norm() < 0.3 => StickUse::Resting,
            StickUse::Resting if stick.norm() < 0.45 => StickUse::Resting,
            StickUse::Resting if stick.x.abs() > stick.y.abs() => StickUse::Sideways { push: stick.x, is_new: true },
            StickUse::Sideways { push, .. } => StickUse::Sideways { push: stick.x, is_new: push * stick.x < -0.2 },
            StickUse::Resting | StickUse::Upright { .. } => StickUse::Upright { push: stick.y },
        };
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stick_that_wanders_keeps_its_first_use() {
        let mut stick = Stick::default();
        let uses =
            [[0.2, 0.1], [0.1, 0.8], [0.9, 0.3], [0.0, 0.0], [0.8, 0.5], [0.3, 0.9]].map(|at| stick.read(at.into()));
        let sideways = |push, is_new| StickUse::Sideways { push, is_new };
        let upright = |push| StickUse::Upright { push };
        assert_eq!(
            uses,
            [
                StickUse::Resting,
                upright(0.8),
                upright(0.3),
                StickUse::Resting,
                sideways(0.8, true),
                sideways(0.3, false)
            ]
        );
    }
}
