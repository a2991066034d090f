//! Frames of any length as steps of one length, and the steps that a script has asked for.

use std::collections::VecDeque;

use crate::physics::{Intent, STEP};

/// A frame that took longer than this many steps slows the world down, or slow frames would breed slower ones.
const MOST_STEPS: f32 = 24.0;

#[derive(Default)]
pub struct Clock {
    /// Those in which time passed.
    frames: u64,
    steps: u64,
    /// Seconds that have passed and not been stepped yet.
    lag: f32,
    /// A tap of the jump button waits for a step to see it.
    jump_is_due: bool,
    /// What `walk` holds, or `None` for `wait`, with the steps that are left of it.
    scripted: VecDeque<(Option<Intent>, u32)>,
}

impl Clock {
    pub fn frames(&self) -> u64 {
        self.frames
    }

    pub fn count_frame(&mut self, seconds: f32) {
        self.frames += u64::from(seconds > 0.0);
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn seconds(&self) -> f64 {
        self.steps as f64 / f64::from(STEP.recip().round())
    }

    /// How far through the last step things are drawn.
    pub fn share(&self) -> f32 {
        if self.lag > 0.0 { (self.lag / STEP).min(1.0) } else { 1.0 }
    }

    /// Lets this much time pass even if the world is paused. Without an intent, the user's own input goes on.
    pub fn script(&mut self, intent: Option<Intent>, seconds: f32) {
        if seconds > 0.0 {
            self.scripted.push_back((intent, ((seconds / STEP).round() as u32).max(1)));
        }
    }

    pub fn is_scripted(&self) -> bool {
        !self.scripted.is_empty()
    }

    pub(super) fn stand_still(&mut self) {
        self.lag = 0.0;
    }

    pub(super) fn advance(&mut self, seconds: f32, live: Intent) {
        self.jump_is_due |= live.jump;
        self.lag = (self.lag + seconds).min(MOST_STEPS * STEP);
    }

    /// Takes a step if one is due, and returns what the walker is to do in it.
    pub(super) fn take_step(&mut self, live: Intent) -> Option<Intent> {
        if self.lag < STEP {
            return None;
        }
        self.lag -= STEP;
        self.steps += 1;
        let live = Intent { jump: std::mem::take(&mut self.jump_is_due) || live.jump, ..live };
        let Some((scripted, steps_left)) = self.scripted.front_mut() else { return Some(live) };
        let intent = scripted.unwrap_or(live);
        *steps_left -= 1;
        if *steps_left == 0 {
            // The script's next step must see the world exactly as this one left it.
            self.scripted.pop_front();
            self.lag = 0.0;
        }
        Some(intent)
    }
}
