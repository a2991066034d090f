//! Commands that wait their turn.

use std::collections::VecDeque;

use super::{AppCommand, Command, Origin, ToolCommand};

/// What decides whether a command can run now.
pub struct Readiness {
    /// A gesture or a job is changing the scene.
    pub is_editing: bool,
    /// A stroke in the UV view is waiting for its next points.
    pub is_held_in_image: bool,
    pub is_saving: bool,
    pub has_world: bool,
    pub stale: StaleMasks,
}

/// Which objects have generated masks that are out of date.
#[derive(Clone, Copy, Default)]
pub struct StaleMasks {
    pub any: bool,
    /// The one that is being painted.
    pub in_hand: bool,
    /// One whose paint pulls.
    pub pulling: bool,
}

#[derive(Default)]
pub struct Queue(VecDeque<(Command, Origin)>);

impl Queue {
    pub fn push(&mut self, command: Command, origin: Origin) {
        self.0.push_back((command, origin));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Edits keep their order. Harmless commands, such as Cancel, pass those that are waiting.
    pub fn take_ready(&mut self, readiness: &Readiness) -> Option<(Command, Origin)> {
        let is_ready = |index: usize, command: &Command| match command {
            Command::Tool(ToolCommand::UvDrag(_)) if readiness.is_held_in_image => true,
            Command::App(AppCommand::Quit {}) => !readiness.is_saving,
            _ if command.needs_world() && !readiness.has_world => false,
            _ if command.would_read(readiness.stale) => false,
            _ => command.is_harmless() || index == 0 && !readiness.is_editing,
        };
        let index = self.0.iter().enumerate().position(|(index, (command, _))| is_ready(index, command))?;
        self.0.remove(index)
    }
}
