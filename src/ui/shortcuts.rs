//! Keys, and files dropped on the window, as commands.

use egui::{Event, Ui};

use super::Desk;
use super::painting::material::Holder;
use super::purpose::Purpose;
use crate::editor::Command;
use crate::editor::bindings::keys;
use crate::editor::bindings::{Action, Dialog, Situation};
use crate::editor::commands::{FileCommand, MapFolder, MaterialChoice};
use crate::formats;
use crate::input::{Chord, Key, Keymap, NamedKey};

pub fn read(ui: &Ui, desk: &mut Desk) {
    let dropped =
        ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect::<Vec<_>>());
    let (folders, dropped): (Vec<_>, Vec<_>) = dropped.into_iter().partition(|path| path.is_dir());
    for folder in folders {
        let holder = if desk.bench.project.selected().is_some() { Holder::NewFill } else { Holder::Brush };
        desk.send(holder.command(MaterialChoice::Folder(MapFolder::at(folder))));
    }
    let (skies, others): (Vec<_>, Vec<_>) = dropped.into_iter().partition(|path| formats::is_sky(path));
    for (index, path) in others.into_iter().enumerate() {
        desk.send(if index == 0 {
            FileCommand::Open { path }
        } else {
            FileCommand::Import { path, onto: Some(desk.bench.eye().ray()) }
        });
    }
    desk.send_any(skies.into_iter().next().map(Command::open));
    read_keys(ui, desk);
}

pub fn read_keys(ui: &Ui, desk: &mut Desk) {
    let is_flying = ui.input(|input| input.pointer.secondary_down());
    if is_flying || ui.ctx().text_edit_focused() || desk.panels.is_modal() {
        return;
    }
    let is_over_image = desk.panels.lens.is_hovered && desk.bench.viewpoint.options.uv;
    for event in ui.input(|input| input.events.clone()) {
        let keymap = &desk.editor.preferences.keymap;
        let Some(chord) = chord_of(&event, keymap, desk.bench.simulation.is_on_foot()) else { continue };
        let now = Situation { is_over_image, ..Situation::new(desk.bench, &desk.editor.tools) };
        match keys::action(keymap, chord, matches!(event, Event::Key { repeat: true, .. }), now) {
            Some(Action::Send(command)) => desk.send(command),
            Some(Action::Open(dialog)) if desk.bench.game.is_none() => open(desk, dialog),
            Some(Action::Open(_)) | None => {}
        }
    }
}

/// Walking goes by where a key lies. So on foot the keys that walk are no shortcuts, whatever they type, and the two that
/// fly go by their places too.
fn chord_of(event: &Event, keymap: &Keymap, is_on_foot: bool) -> Option<Chord> {
    let typed = typed_chord(event)?;
    let place = match *event {
        Event::Key { physical_key: Some(place), .. } if is_on_foot && !typed.command => key_of(place),
        _ => None,
    };
    let is_for = |names: &[&str], place: Key| names.iter().any(|name| keymap.key(name) == Some(place));
    match place {
        Some(place) if is_for(&["forward", "left", "back", "right", "jump"], place) => None,
        Some(place) if is_for(&["fly_down", "fly_up"], place) => Some(Chord { key: place, ..typed }),
        _ => Some(typed),
    }
}

/// egui has made events of their own of the clipboard's three.
pub fn typed_chord(event: &Event) -> Option<Chord> {
    let ctrl = |letter: char| Some(Chord { key: Key::Character(letter), command: true, shift: false });
    match *event {
        Event::Copy => ctrl('C'),
        Event::Cut => ctrl('X'),
        Event::Paste(_) | Event::PasteImage(_) => ctrl('V'),
        Event::Key { key, physical_key, pressed: true, modifiers, .. } => {
            // The number row types other things on many layouts, and with Shift.
            let digit = physical_key.and_then(key_of).filter(|place| matches!(place, Key::Character('0'..='9')));
            Some(Chord { key: digit.or(key_of(key))?, command: modifiers.command, shift: modifiers.shift })
        }
        _ => None,
    }
}

pub fn key_of(key: egui::Key) -> Option<Key> {
    match key {
        // A Mac's keyboard says "delete" on this one.
        egui::Key::Backspace if cfg!(target_os = "macos") => Some(Key::Named(NamedKey::Delete)),
        egui::Key::Minus => Some(Key::Character('-')),
        _ => key.symbol_or_name().parse().or_else(|_| key.name().parse()).ok(),
    }
}

fn open(desk: &mut Desk, dialog: Dialog) {
    match dialog {
        Dialog::Open => desk.browse(Purpose::Open),
        Dialog::Import => desk.browse(Purpose::Import { onto: desk.bench.eye().ray() }),
        Dialog::Save => desk.save(None),
        Dialog::SaveAs => desk.browse(Purpose::Save { then: None }),
        Dialog::ExportPng => desk.browse(Purpose::ExportPng),
        Dialog::Help => desk.panels.shows_help = true,
    }
}
