//! What each state of an OpenXR session asks of the application.

use openxr::SessionState as State;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Stay,
    Begin,
    End,
    Leave,
    Lose,
}

pub struct Life(State);

impl Default for Life {
    fn default() -> Self {
        Self(State::IDLE)
    }
}

impl Life {
    pub fn enter(&mut self, state: State) -> Step {
        self.0 = state;
        match state {
            State::READY => Step::Begin,
            State::STOPPING => Step::End,
            State::EXITING => Step::Leave,
            State::LOSS_PENDING => Step::Lose,
            _ => Step::Stay,
        }
    }

    /// Frame calls are allowed only while it is.
    pub fn is_running(&self) -> bool {
        matches!(self.0, State::READY | State::SYNCHRONIZED | State::VISIBLE | State::FOCUSED)
    }

    pub fn has_focus(&self) -> bool {
        self.0 == State::FOCUSED
    }

    pub fn name(&self) -> &'static str {
        match self.0 {
            State::IDLE => "idle",
            State::READY => "ready",
            State::SYNCHRONIZED => "synchronized",
            State::VISIBLE => "visible",
            State::FOCUSED => "focused",
            State::STOPPING => "stopping",
            State::LOSS_PENDING => "loss_pending",
            State::EXITING => "exiting",
            _ => "unknown",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn taking_the_headset_off_stops_frames_until_it_is_on_again() {
        let mut life = Life::default();
        for (state, step, is_running, has_focus) in [
            (State::READY, Step::Begin, true, false),
            (State::FOCUSED, Step::Stay, true, true),
            (State::VISIBLE, Step::Stay, true, false),
            (State::STOPPING, Step::End, false, false),
            (State::IDLE, Step::Stay, false, false),
            (State::READY, Step::Begin, true, false),
            (State::LOSS_PENDING, Step::Lose, false, false),
        ] {
            assert_eq!(
                (life.enter(state), life.is_running(), life.has_focus()),
                (step, is_running, has_focus),
                "{state:?}"
            );
        }
    }
}
