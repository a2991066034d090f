//! What a gamepad's buttons do when they go down. Those that are held, such as jump, are part of the frame's input.

use super::actions::{self, Action, Binding, Situation, send};
use crate::editor::commands::{Command, SimulationCommand, ToolCommand};
use crate::editor::tools::Mode;
use crate::input::PadButton;

const BUTTONS: [(PadButton, Binding); 6] = [
    (PadButton::LeftBumper, actions::toggle_launcher),
    (PadButton::Down, |_| send(ToolCommand::PutDown {})),
    (PadButton::East, actions::reverse_gravity),
    (PadButton::North, actions::toggle_third_person),
    (PadButton::Select, |_| send(SimulationCommand::Restart {})),
    (PadButton::Start, |now| {
        let mode = if now.bench.mode() == Mode::Walk { Mode::Edit } else { Mode::Walk };
        actions::toggle_pause(now).or_else(|| send(ToolCommand::Mode { mode }))
    }),
];

pub fn command(button: PadButton, now: Situation) -> Option<Command> {
    let (_, binding) = BUTTONS.iter().find(|(bound, _)| *bound == button)?;
    binding(now).and_then(Action::into_command)
}
