//! The rows of buttons that are always there, and the line that says what the tool will do.

use egui::{Button, Ui};

use super::Desk;
use super::form::{icon_button, spell, with_shortcut};
use super::theme::{Icon, worded};
use crate::editor::commands::{AppCommand, FileCommand, SimulationCommand, ToolCommand};
use crate::editor::tools::{Hint, Launcher, hands};
use crate::editor::{Command, Editor, Mode};

pub const MODE_WIDTH: f32 = 88.0;

pub fn modes(ui: &mut Ui, desk: &mut Desk, width: f32) {
    ui.spacing_mut().item_spacing.x = 3.0;
    let modes = [
        (Mode::Edit, Icon::Move3d, "Edit"),
        (Mode::Walk, Icon::Footprints, "Walk"),
        (Mode::Paint, Icon::Paintbrush, "Paint"),
    ];
    for ((mode, icon, words), key) in modes.into_iter().zip(["<edit_mode>", "<walk_mode>", "<paint_mode>"]) {
        let button = Button::new(worded(icon, words)).selected(desk.bench.mode() == mode);
        if ui.add_sized([width, 26.0], button).on_hover_text(with_shortcut(ui, words, key)).clicked() {
            desk.send(ToolCommand::Mode { mode });
        }
    }
}

pub fn history(ui: &mut Ui, desk: &mut Desk) {
    let document = &desk.bench.project.document;
    if icon_button(ui, Icon::Undo2, "Undo (<undo>)", document.undo_label().is_some()) {
        desk.send(FileCommand::Undo {});
    }
    if icon_button(ui, Icon::Redo2, "Redo (<redo>)", document.redo_label().is_some()) {
        desk.send(FileCommand::Redo {});
    }
}

/// A button's words, what it means, and its command if it can be given now.
pub type Offer = (String, &'static str, Option<Command>);

/// Play and Reset; or on foot, where the world always runs, Restart.
pub fn simulation(editor: &Editor) -> Vec<Offer> {
    let simulation = &editor.bench.simulation;
    if simulation.is_on_foot() {
        let restart = SimulationCommand::Restart {};
        return vec![(worded(Icon::RotateCcw, "Restart"), "Back to the start (<restart>)", Some(restart.into()))];
    }
    let play = if simulation.is_playing { worded(Icon::Pause, "Pause") } else { worded(Icon::Play, "Play") };
    let toggle = SimulationCommand::Simulate { on: !simulation.is_playing };
    let reset = simulation.world().has_moved().then_some(SimulationCommand::Reset {}.into());
    vec![
        (play, "Let bodies move, or hold them (<play>)", Some(toggle.into())),
        (worded(Icon::RotateCcw, "Reset"), "Put the bodies back", reset),
    ]
}

pub fn buttons(ui: &mut Ui, desk: &mut Desk, buttons: impl IntoIterator<Item = Offer>) {
    for (words, meaning, command) in buttons {
        if ui.add_enabled(command.is_some(), Button::new(words)).on_hover_text(spell(ui, meaning)).clicked() {
            desk.send_any(command);
        }
    }
}

pub fn launcher(ui: &mut Ui, desk: &mut Desk) {
    let mut on = desk.editor.tools.get::<Launcher>().is_on;
    if ui
        .checkbox(&mut on, "Shoot paintballs")
        .on_hover_text(spell(ui, "They carry this brush (<paintballs>)"))
        .changed()
    {
        desk.send(ToolCommand::Launcher { on });
    }
}

pub fn vr(editor: &Editor) -> Offer {
    let on = editor.bench.viewpoint.xr_state.is_none();
    (
        worded(Icon::RectangleGoggles, if on { "Enter VR" } else { "Leave VR" }),
        "The same sandbox in an OpenXR headset",
        Some(AppCommand::Vr { on }.into()),
    )
}

/// What the tool will do, and the keys that go with it.
pub fn hint(desk: &Desk) -> Hint {
    let bench = desk.bench;
    let needs_mouse =
        bench.mode() == Mode::Walk && bench.simulation.walker().area().is_none() && hands::held(bench).is_none();
    if bench.viewpoint.xr_state.is_some() {
        Hint::new("In the headset", "The panels here work too")
    } else if needs_mouse && !desk.panels.is_mouse_captured {
        Hint::new(
            "Click to look around, <walking> to walk",
            "<jump>: jump, hold to fly     Shift: run     <third_person>: third person     <restart>: restart",
        )
    } else {
        desk.editor.tools.hint(bench)
    }
}
