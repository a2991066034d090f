//! The list in which keys are changed.

use egui::{Button, Event, Ui};

use super::{Desk, shortcuts};
use crate::editor::bindings::keys::{CONTROLS, Control};
use crate::editor::commands::AppCommand;
use crate::input::{Assignment, Chord, Key, NamedKey, for_this_keyboard};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    listen(ui, desk);
    ui.heading("Keys");
    ui.weak("Click one, then press its new key. A right click brings the stock key back.");
    ui.separator();
    ui.columns_const(|columns: &mut [Ui; 3]| {
        for (index, (title, controls)) in CONTROLS.iter().enumerate() {
            columns[index.div_ceil(2)].strong(*title);
            rows(&mut columns[index.div_ceil(2)], desk, title, controls);
        }
    });
}

pub fn show_for_game(ui: &mut Ui, desk: &mut Desk) {
    listen(ui, desk);
    for (title, controls) in CONTROLS.iter().filter(|(title, _)| *title == "Walk") {
        rows(ui, desk, title, controls);
    }
    offer_reset(ui, desk);
}

pub fn offer_reset(ui: &mut Ui, desk: &mut Desk) {
    if ui.add_enabled(!desk.editor.preferences.keymap.changes().is_empty(), Button::new("Reset all keys")).clicked() {
        desk.send(AppCommand::Bind { shortcut: None, key: None });
    }
}

fn rows(ui: &mut Ui, desk: &mut Desk, title: &str, controls: &[Control]) {
    let (keymap, is_game) = (&desk.editor.preferences.keymap, desk.bench.game.is_some());
    let is_listed = |own: &&Assignment| !(own.is_fixed() || is_game && own.name == "play_from_here");
    egui::Grid::new(("keys", title)).min_col_width(130.0).spacing([6.0, 2.0]).show(ui, |ui| {
        for assignment in controls.iter().flat_map(|control| control.assignments(keymap)).filter(is_listed) {
            let is_listening = desk.panels.rebinding.is_some_and(|own| own.name == assignment.name);
            let words = if is_listening { "Press a key".into() } else { for_this_keyboard(&assignment.keys()) };
            let words = match assignment.is_changed() && !is_listening {
                true => egui::RichText::new(words).color(super::theme::ACCENT),
                false => words.into(),
            };
            let label = ui.label(assignment.title());
            let button = ui.add_sized([110.0, 20.0], Button::new(words).selected(is_listening)).labelled_by(label.id);
            if button.clicked() {
                desk.panels.rebinding = Some(*assignment).filter(|_| !is_listening);
            } else if button.secondary_clicked() {
                desk.send(AppCommand::Bind { shortcut: Some(assignment.name.into()), key: None });
            }
            ui.end_row();
        }
    });
    ui.add_space(6.0);
}

/// The key is kept from the widgets, which would take Space for a click and Escape for closing the list.
fn listen(ui: &Ui, desk: &mut Desk) {
    let Some(assignment) = desk.panels.rebinding else { return };
    let chord_of = |event: &Event| match *event {
        Event::Key { key, physical_key, pressed: true, .. } if assignment.is_held => {
            shortcuts::key_of(physical_key.unwrap_or(key)).map(Chord::plain)
        }
        _ => shortcuts::typed_chord(event),
    };
    let Some(chord) = ui.input(|input| input.events.iter().find_map(chord_of)) else { return };
    ui.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Key { pressed: true, .. })));
    desk.panels.rebinding = None;
    if chord.key != Key::Named(NamedKey::Escape) {
        desk.send(AppCommand::Bind { shortcut: Some(assignment.name.into()), key: Some(chord.to_string()) });
    }
}
