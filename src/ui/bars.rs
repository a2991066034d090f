//! The rows of buttons that are always there, and the line that says what the tool will do.

use egui::{Button, Ui};

use super::Desk;
use super::form::icon_button;
use super::theme::{Icon, worded};
use crate::editor::{Command, Editor, Mode};
use crate::paint::BrushKind;

pub const MODE_WIDTH: f32 = 88.0;

pub fn modes(ui: &mut Ui, desk: &mut Desk, width: f32) {
    ui.spacing_mut().item_spacing.x = 3.0;
    let modes = [
        (Mode::Edit, Icon::Move3d, "Edit"),
        (Mode::Walk, Icon::Footprints, "Walk"),
        (Mode::Paint, Icon::Paintbrush, "Paint"),
    ];
    for ((mode, icon, words), key) in modes.into_iter().zip(1..) {
        let button = Button::new(worded(icon, words)).selected(desk.editor.mode() == mode);
        if ui.add_sized([width, 26.0], button).on_hover_text(format!("{words} ({key})")).clicked() {
            desk.send(Command::Mode { mode });
        }
    }
}

pub fn history(ui: &mut Ui, desk: &mut Desk) {
    let document = desk.editor.document();
    if icon_button(ui, Icon::Undo2, "Undo (Ctrl+Z)", document.undo_label().is_some()) {
        desk.send(Command::Undo {});
    }
    if icon_button(ui, Icon::Redo2, "Redo (Ctrl+Shift+Z)", document.redo_label().is_some()) {
        desk.send(Command::Redo {});
    }
}

/// Play and Reset; or on foot, where the world always runs, Restart.
pub fn simulation(editor: &Editor) -> Vec<(String, &'static str, Option<Command>)> {
    if editor.walker().is_some() {
        return vec![(worded(Icon::RotateCcw, "Restart"), "Back to the start (R)", Some(Command::Restart {}))];
    }
    let play = if editor.is_playing() { worded(Icon::Pause, "Pause") } else { worded(Icon::Play, "Play") };
    vec![
        (play, "Let bodies move, or hold them (P)", Some(Command::Simulate { on: !editor.is_playing() })),
        (worded(Icon::RotateCcw, "Reset"), "Put the bodies back", editor.has_moved().then_some(Command::Reset {})),
    ]
}

pub fn buttons(
    ui: &mut Ui,
    desk: &mut Desk,
    buttons: impl IntoIterator<Item = (String, &'static str, Option<Command>)>,
) {
    for (words, meaning, command) in buttons {
        if ui.add_enabled(command.is_some(), Button::new(words)).on_hover_text(meaning).clicked() {
            desk.commands.extend(command);
        }
    }
}

pub fn launcher(ui: &mut Ui, desk: &mut Desk) {
    let mut on = desk.editor.launcher().is_on;
    if ui.checkbox(&mut on, "Shoot paintballs").on_hover_text("They carry this brush (Q)").changed() {
        desk.send(Command::Launcher { on });
    }
}

pub fn vr(editor: &Editor) -> (String, &'static str, Option<Command>) {
    let on = editor.xr_state.is_none();
    (
        worded(Icon::RectangleGoggles, if on { "Enter VR" } else { "Leave VR" }),
        "The same sandbox in an OpenXR headset",
        Some(Command::Vr { on }),
    )
}

/// What the tool will do, and the keys that go with it.
pub fn hint<'a>(desk: &Desk<'a>) -> (&'a str, &'static str) {
    let editor = desk.editor;
    match (editor.mode(), editor.walker()) {
        _ if editor.xr_state.is_some() => ("In the headset", "The panels here work too"),
        (Mode::Edit, _) if editor.is_gesturing() || editor.selected().is_some() => {
            (editor.frame_hint(), "Shift: select more     Alt: from the centre     Ctrl: snap     Esc: cancel")
        }
        (Mode::Edit, _) => (editor.frame_hint(), "Right drag: orbit     Middle drag: pan     Wheel: zoom     F: frame"),
        (Mode::Paint, _) if editor.is_armed() => ("Press to shoot", "Q: back to the brush     [ ]: size     E: eraser"),
        (Mode::Walk, _) if editor.held().is_some() => ("Click to throw", "Right drag: turn it     E: put it down"),
        (Mode::Walk, _) if editor.is_armed() && desk.panels.is_mouse_captured => {
            ("Press to shoot", "Q: back to your hands     [ ]: size     3: choose the brush     Esc: free the mouse")
        }
        (Mode::Paint, walker) => {
            let action = match editor.brush_tool().kind {
                BrushKind::Brush if editor.brush_tool().is_gravity() => "Drag to paint a path",
                BrushKind::Brush => "Drag to paint",
                BrushKind::Eraser => "Drag to erase",
                BrushKind::Fill => "Click to fill",
                BrushKind::Eyedropper => "Click to pick a colour",
            };
            let on_foot = "[ ]: size     E: eraser     Shift: straight line     Ctrl: pick a colour     WASD: walk     Right drag: look";
            let free = "[ ]: size     E: eraser     Shift: straight line     Ctrl: pick a colour     Right or Alt drag: orbit     Wheel: zoom";
            (action, if walker.is_some() { on_foot } else { free })
        }
        (Mode::Walk, Some(walker)) if walker.area().is_some() => (
            "A and D to walk, G to reverse gravity",
            "Space: jump     Shift: run     R: restart     Esc: free the mouse",
        ),
        (Mode::Walk, _) if desk.panels.is_mouse_captured => (
            "WASD to walk",
            "Space: jump, hold to fly     Shift: run     Click: pick up     Q: paintballs     V: third person     R: restart     Esc: free the mouse",
        ),
        (Mode::Walk, _) => (
            "Click to look around, WASD to walk",
            "Space: jump, hold to fly     Shift: run     V: third person     R: restart",
        ),
    }
}
