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
use crate::input::{Chord, Key};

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
        let Some((chord, repeat)) = chord_of(&event, desk.bench.simulation.is_on_foot()) else { continue };
        match keys::action(chord, repeat, Situation { is_over_image, ..Situation::new(desk.bench, &desk.editor.tools) })
        {
            Some(Action::Send(command)) => desk.send(command),
            Some(Action::Open(dialog)) if desk.bench.game.is_none() => open(desk, dialog),
            Some(Action::Open(_)) | None => {}
        }
    }
}

/// With whether it is a held key's repeat. egui has made events of their own of the clipboard's three.
///
/// Walking goes by where a key lies. So on foot the keys that walk are no shortcuts, whatever they type, and the two beside
/// them go by their places too.
fn chord_of(event: &Event, is_on_foot: bool) -> Option<(Chord, bool)> {
    use egui::Key::{A, D, E, Q, S, W};
    let ctrl = |letter: char| Some((Chord { key: Key::Character(letter), command: true, shift: false }, false));
    match event {
        Event::Copy => ctrl('C'),
        Event::Cut => ctrl('X'),
        Event::Paste(_) | Event::PasteImage(_) => ctrl('V'),
        &Event::Key {
            physical_key: Some(place @ (W | A | S | D | Q | E)), pressed: true, modifiers, repeat, ..
        } if is_on_foot && !modifiers.command => {
            let key = key_of(place, None).filter(|_| matches!(place, Q | E))?;
            Some((Chord { key, command: false, shift: modifiers.shift }, repeat))
        }
        &Event::Key { key, physical_key, pressed: true, modifiers, repeat } => Some((
            Chord { key: key_of(key, physical_key)?, command: modifiers.command, shift: modifiers.shift },
            repeat,
        )),
        _ => None,
    }
}

fn key_of(typed: egui::Key, physical: Option<egui::Key>) -> Option<Key> {
    let character = |key: egui::Key| key.symbol_or_name().parse::<char>().ok();
    // The number row types other things on many layouts, and with Shift.
    let digit = physical.and_then(character).filter(char::is_ascii_digit);
    match typed {
        egui::Key::Escape => Some(Key::Escape),
        egui::Key::Delete => Some(Key::Delete),
        egui::Key::Backspace if cfg!(target_os = "macos") => Some(Key::Delete),
        egui::Key::F1 => Some(Key::Function(1)),
        _ => digit.or(character(typed)).map(Key::Character),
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
