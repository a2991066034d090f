//! How long the latest frames took, as the host measured them.

use std::collections::VecDeque;
use std::time::Duration;

/// For each, in milliseconds and the latest last: the program's own work, and all of it with the wait for the display.
#[derive(Default)]
pub struct FrameTimes(VecDeque<[f32; 2]>);

impl FrameTimes {
    pub const KEPT: usize = 120;

    pub fn record(&mut self, work: Duration, whole: Duration) {
        self.0.drain(..self.0.len().saturating_sub(Self::KEPT - 1));
        self.0.push_back([work, whole].map(|time| time.as_secs_f32() * 1e3));
    }

    pub fn latest_first(&self) -> impl Iterator<Item = [f32; 2]> {
        self.0.iter().rev().copied()
    }

    /// The mean and the longest, of the work and of the whole.
    pub fn summary(&self) -> [(f32, f32); 2] {
        [0, 1].map(|part| {
            let times = || self.0.iter().map(|frame| frame[part]);
            (times().sum::<f32>() / self.0.len().max(1) as f32, times().fold(0.0, f32::max))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_latest_frames_count() {
        let mut times = FrameTimes::default();
        (1..=200).rev().for_each(|time| times.record(Duration::from_millis(time), Duration::from_secs(1)));
        let [(mean, longest), whole] = times.summary();
        assert!((mean - 60.5).abs() < 1e-3 && (longest - 120.0).abs() < 1e-3 && whole == (1000.0, 1000.0));
    }
}
