//! What a key or a button can stand for, and the actions that more than one table has.

use crate::checked::Change;
use crate::editor::commands::{AppCommand, BrushCommand, Command, SimulationCommand, ToolCommand, ViewCommand};
use crate::editor::tools::{Launcher, Mode, Toolbox, Workbench};
use crate::editor::view::ViewOptions;

#[expect(clippy::large_enum_variant, reason = "one is made for a key press, and never kept")]
pub enum Action {
    Send(Command),
    /// Only the panels can show one.
    Open(Dialog),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    Open,
    Import,
    /// Only if the scene has no file yet.
    Save,
    SaveAs,
    ExportPng,
    Help,
}

/// All that a binding may depend on.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub bench: &'a Workbench,
    pub tools: &'a Toolbox,
    /// The pointer is over the UV view.
    pub is_over_image: bool,
}

impl<'a> Situation<'a> {
    pub fn new(bench: &'a Workbench, tools: &'a Toolbox) -> Self {
        Self { bench, tools, is_over_image: false }
    }

    /// For a binding that means something only in this mode.
    pub(super) fn in_mode(self, mode: Mode, command: impl Into<Command>) -> Option<Action> {
        send(command).filter(|_| self.bench.mode() == mode)
    }
}

/// `None` where it means nothing now.
pub(super) type Binding = fn(Situation) -> Option<Action>;

pub(super) fn send(command: impl Into<Command>) -> Option<Action> {
    Some(Action::Send(command.into()))
}

impl Action {
    pub(super) fn into_command(self) -> Option<Command> {
        if let Self::Send(command) = self { Some(command) } else { None }
    }
}

pub(super) fn change_view(now: Situation, change: impl FnOnce(&mut ViewOptions)) -> Command {
    let mut options = now.bench.viewpoint.options.clone();
    change(&mut options);
    ViewCommand::View(Change::between(&now.bench.viewpoint.options, options)).into()
}

pub(super) fn toggle_third_person(now: Situation) -> Option<Action> {
    send(change_view(now, |options| options.third_person ^= true))
}

pub(super) fn toggle_launcher(now: Situation) -> Option<Action> {
    send(ToolCommand::Launcher { on: !now.tools.get::<Launcher>().is_on })
}

pub(super) fn toggle_eraser(now: Situation) -> Option<Action> {
    now.in_mode(Mode::Paint, BrushCommand::take_up(now.bench.brushes.kind.other()))
}

pub(super) fn reverse_gravity(now: Situation) -> Option<Action> {
    now.bench.simulation.on_foot()?.area()?;
    send(SimulationCommand::ReverseGravity {})
}

pub(super) fn toggle_pause(now: Situation) -> Option<Action> {
    send(AppCommand::Pause { on: !now.bench.game.as_ref()?.is_paused })
}
