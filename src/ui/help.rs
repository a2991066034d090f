//! The sheet of controls, and the labels of a headset's controllers.

use egui::Ui;

use crate::editor::Mode;
use crate::editor::bindings::keys::CONTROLS;
use crate::editor::tools::Workbench;
use crate::input::{Keymap, for_this_keyboard};

pub fn show(ui: &mut Ui, keymap: &Keymap) {
    ui.heading("Controls");
    ui.separator();
    ui.columns_const(|columns: &mut [Ui; 3]| {
        for (index, (title, controls)) in CONTROLS.iter().enumerate() {
            sheet(
                &mut columns[index.div_ceil(2)],
                title,
                controls.iter().map(|control| (control.keys(keymap), control.meaning)),
            );
        }
    });
}

/// What the buttons of one controller do now. The tool hand is 0.
fn buttons(hand: usize, mode: Mode) -> &'static [(&'static str, &'static str)] {
    match (hand, mode) {
        (0, Mode::Edit) => &[("Trigger", "Select, drag"), ("Grip", "Carry; drag the world"), ("Stick", "Turn")],
        (0, Mode::Walk) => &[
            ("Trigger", "Use; shoot"),
            ("Grip", "Carry, throw"),
            ("Stick", "Turn; teleport"),
            ("Lower button", "Jump; hold to fly"),
            ("Upper button", "Paintballs"),
        ],
        (0, Mode::Paint) => &[
            ("Trigger", "Paint"),
            ("Grip", "Turn the view"),
            ("Stick", "Turn; brush size"),
            ("Lower button", "Pick a colour"),
            ("Upper button", "Eraser"),
        ],
        _ => &[
            ("Trigger", "Hide or show the panels"),
            ("Both grips", "Turn and scale"),
            ("Stick", "Walk or fly"),
            ("Lower button", "Undo"),
            ("Upper button", "Redo"),
        ],
    }
}

pub fn show_controller(ui: &mut Ui, hand: usize, bench: &Workbench) {
    let in_game: &[_] = &[
        ("Trigger", "Hide or show the panel"),
        ("Grip", "Carry, throw"),
        ("Stick", "Walk; click to run"),
        ("Upper button", "Pause"),
    ];
    let rows = if hand == 1 && bench.game.is_some() { in_game } else { buttons(hand, bench.mode()) }
        .iter()
        .map(|(button, meaning)| (button.to_string(), *meaning));
    sheet(ui, ["Tool hand", "Panel hand"][hand], rows);
}

/// What a player needs, on the device that they hold.
pub fn show_for_game(ui: &mut Ui, keymap: &Keymap, uses_gamepad: bool) {
    const PAD: [(&str, &str); 8] = [
        ("Sticks", "Walk, look"),
        ("South", "Jump; hold to fly"),
        ("West", "Run"),
        ("Right bumper", "Use, pick up; throw"),
        ("Left bumper", "Paintballs"),
        ("North", "Third person"),
        ("East", "Reverse gravity, side-on"),
        ("Start", "Pause"),
    ];
    if uses_gamepad {
        return sheet(ui, "Gamepad", PAD.iter().map(|(button, meaning)| (button.to_string(), *meaning)));
    }
    let walking = CONTROLS.iter().filter(|(title, _)| *title == "Walk").flat_map(|(_, controls)| *controls);
    let rows = walking
        .filter(|control| control.meaning != "Play from here")
        .map(|control| (control.keys(keymap), control.meaning));
    sheet(ui, "Keyboard and mouse", rows.chain([("Esc".into(), "Pause")]));
}

fn sheet(ui: &mut Ui, title: &str, rows: impl Iterator<Item = (String, &'static str)>) {
    ui.strong(title);
    egui::Grid::new(title).min_col_width(88.0).min_row_height(16.0).spacing([6.0, 3.0]).show(ui, |ui| {
        for (keys, meaning) in rows {
            ui.colored_label(super::theme::ACCENT, for_this_keyboard(&keys));
            ui.label(meaning);
            ui.end_row();
        }
    });
    ui.add_space(6.0);
}
