//! Keys, and files dropped on the window, as commands.

use egui::{Key, Modifiers, Ui};
use serde_json::json;

use super::Desk;
use super::browser::Purpose;
use crate::checked::keys;
use crate::editor::{BrushKeys, Command, Mode};
use crate::paint::BrushKind;

pub fn read(ui: &Ui, desk: &mut Desk) {
    let dropped =
        ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect::<Vec<_>>());
    for (index, path) in dropped.into_iter().enumerate() {
        desk.send(if index == 0 { Command::Open { path } } else { Command::Import { path } });
    }
    if ui.ctx().text_edit_focused() || desk.panels.is_modal() {
        return;
    }
    for event in ui.input(|input| input.events.clone()) {
        if let egui::Event::Key { key, physical_key, pressed: true, modifiers, repeat } = event {
            // The number row types other things on many layouts, and with Shift.
            let key = physical_key.filter(|key| matches!(key, Key::Num1 | Key::Num2 | Key::Num3)).unwrap_or(key);
            let is_flying = ui.input(|input| input.pointer.secondary_down());
            if !is_flying && (!repeat || matches!(key, Key::Z | Key::Y | Key::OpenBracket | Key::CloseBracket)) {
                press(desk, key, modifiers);
            }
        }
    }
}

fn press(desk: &mut Desk, key: Key, modifiers: Modifiers) {
    let (editor, mode) = (desk.editor, desk.editor.mode());
    let brush = |tool, changes| Command::Brush(BrushKeys { tool, keys: keys(changes) });
    let resized = |factor: f32| match editor.brush_tool().brush() {
        now if desk.panels.lens.is_hovered && editor.options().uv => {
            brush(None, json!({ "uv_size": (now.uv_size * factor).clamp(1.0, 16384.0) }))
        }
        now => brush(None, json!({ "size": (now.size * factor).clamp(1e-4, 1e4) })),
    };
    let command = match (key, modifiers.command) {
        (Key::O, true) => return desk.browse(Purpose::Open),
        (Key::N, true) => Command::New {},
        (Key::S, true) if modifiers.shift => return desk.browse(Purpose::Save { then: None }),
        (Key::S, true) => return desk.save(None),
        (Key::I, true) => return desk.browse(Purpose::Import),
        (Key::E, true) if modifiers.shift => Command::ExportAgain {},
        (Key::E, true) => return desk.browse(Purpose::ExportPng),
        (Key::F1, _) => return desk.panels.shows_help = true,
        (Key::Z, true) if !modifiers.shift => Command::Undo {},
        (Key::Z | Key::Y, true) => Command::Redo {},
        (Key::D, true) if editor.selected().is_some() => Command::Duplicate { object: None, linked: modifiers.shift },
        (Key::R, true) => Command::Reload { object: None },
        (Key::Q, true) => Command::Quit {},
        (Key::Escape, _) => Command::Cancel {},
        (_, true) => return,
        (Key::Num1, _) => Command::Mode { mode: Mode::Edit },
        (Key::Num2, _) if modifiers.shift && mode != Mode::Walk => Command::PlayFromHere { position: None },
        (Key::Num2, _) => Command::Mode { mode: Mode::Walk },
        (Key::Num3, _) => Command::Mode { mode: Mode::Paint },
        (Key::F, _) => Command::Frame {},
        (Key::P, _) => Command::Simulate { on: !editor.is_playing() },
        (Key::V, _) => Command::View(keys(json!({ "third_person": !editor.options().third_person }))),
        (Key::R, _) if editor.walker().is_some() => Command::Restart {},
        (Key::G, _) if editor.walker().is_some_and(|walker| walker.area().is_some()) => Command::ReverseGravity {},
        (Key::B, _) if mode == Mode::Paint => brush(Some(BrushKind::Brush), json!({})),
        (Key::E, _) if mode == Mode::Paint => brush(Some(editor.brush_tool().kind.other()), json!({})),
        (Key::K, _) if mode == Mode::Paint => brush(Some(BrushKind::Fill), json!({})),
        (Key::I, _) if mode == Mode::Paint => brush(Some(BrushKind::Eyedropper), json!({})),
        (Key::U, _) if mode == Mode::Paint => Command::View(keys(json!({ "uv": !editor.options().uv }))),
        (Key::Q, _) if mode != Mode::Edit => Command::Launcher { on: !editor.launcher().is_on },
        (Key::E, _) if mode == Mode::Walk => Command::PutDown {},
        (Key::OpenBracket, _) if mode != Mode::Edit => resized(0.8),
        (Key::CloseBracket, _) if mode != Mode::Edit => resized(1.25),
        (Key::Delete, _) if mode == Mode::Edit && editor.selected().is_some() => Command::Delete { object: None },
        _ => return,
    };
    desk.send(command);
}
