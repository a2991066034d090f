//! The eye's height, which follows the body's rises and drops on the ground without their jolts.

use crate::physics::STEP;

/// Seconds, of each of two filters in a row. Together they leave a tenth of the ripple of a stair at walking pace.
const LAG: f32 = 0.08;
/// In the walker's heights. It never trails by more.
const SLACK: f32 = 0.35;

/// Each is in metres above where the body would have it.
#[derive(Default)]
pub struct EyeLag {
    first: f32,
    second: f32,
    previous: f32,
}

impl EyeLag {
    pub fn step(&mut self, rise: f32, height: f32) {
        let (share, slack) = (STEP / LAG, height * SLACK);
        self.previous = self.second;
        self.first = ((self.first - rise) * (1.0 - share)).clamp(-slack, slack);
        self.second = ((self.second - rise) * (1.0 - share) + self.first * share).clamp(-slack, slack);
    }

    pub fn offset(&self, share: f32) -> f32 {
        self.previous + (self.second - self.previous) * share
    }
}
