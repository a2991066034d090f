//! The contents of the File, Edit and View menus.

use egui::{Button, Ui};

use super::browser::Purpose;
use super::{Desk, form};
use crate::editor::{Command, ViewOptions};
use crate::formats::EXAMPLES;
use crate::profile::{Comfort, Settings, Turning};
use crate::render::Quality;

fn item(ui: &mut Ui, words: &str, shortcut: &str, enabled: bool) -> bool {
    ui.add_enabled(enabled, Button::new(words).shortcut_text(shortcut)).clicked()
}

pub fn file(ui: &mut Ui, desk: &mut Desk) {
    if item(ui, "New", "Ctrl+N", true) {
        desk.send(Command::New {});
    }
    ui.add_enabled_ui(!desk.editor.recent_files.is_empty(), |ui| ui.menu_button("Recent", |ui| recent(ui, desk)));
    if item(ui, "Save", "Ctrl+S", true) {
        desk.save(None);
    }
    let mut browse = |ui: &mut Ui, words: &str, shortcut: &str, purpose: Purpose| {
        if item(ui, words, shortcut, true) {
            desk.browse(purpose);
        }
    };
    browse(ui, "Save as…", "Ctrl+Shift+S", Purpose::Save { then: None });
    browse(ui, "Save as a TOML scene…", "", Purpose::SaveScene);
    ui.separator();
    browse(ui, "Open…", "Ctrl+O", Purpose::Open);
    browse(ui, "Add a model…", "Ctrl+I", Purpose::Import);
    ui.separator();
    browse(ui, "Export PNG…", "Ctrl+E", Purpose::ExportPng);
    browse(ui, "Export layers (OpenRaster)…", "", Purpose::ExportOra);
    browse(ui, "Export GLB…", "", Purpose::ExportGlb);
    browse(ui, "Export all paint…", "", Purpose::ExportFolder);
    if item(ui, "Export the selection as GLB…", "", desk.editor.selected().is_some()) {
        desk.browse(Purpose::ExportSelection);
    }
    offer(ui, desk, "Export again", "Ctrl+Shift+E", desk.editor.can_export_again().then_some(Command::ExportAgain {}));
    ui.separator();
    ui.menu_button("Examples", |ui| {
        for (name, title) in EXAMPLES {
            if ui.button(title).clicked() {
                desk.send(Command::Example { name: name.into() });
            }
        }
    });
}

fn recent(ui: &mut Ui, desk: &mut Desk) {
    for path in &desk.editor.recent_files {
        if ui
            .button(path.file_name().unwrap_or_default().to_string_lossy())
            .on_hover_text(path.to_string_lossy())
            .clicked()
        {
            desk.send(Command::Open { path: path.clone() });
        }
    }
}

/// A command with its words and its shortcut, if it can be given now.
fn offer(ui: &mut Ui, desk: &mut Desk, words: &str, shortcut: &str, command: Option<Command>) {
    if item(ui, words, shortcut, command.is_some()) {
        desk.commands.extend(command);
    }
}

pub fn edit(ui: &mut Ui, desk: &mut Desk) {
    let (document, selected) = (desk.editor.document(), desk.editor.selected());
    for (verb, label, shortcut, command) in [
        ("Undo", document.undo_label(), "Ctrl+Z", Command::Undo {}),
        ("Redo", document.redo_label(), "Ctrl+Shift+Z", Command::Redo {}),
    ] {
        offer(ui, desk, format!("{verb} {}", label.unwrap_or_default()).trim(), shortcut, label.map(|_| command));
    }
    ui.separator();
    let is_linked = desk.editor.selected_owner().is_some_and(|owner| desk.editor.scene().twins(owner).next().is_some());
    for (words, shortcut, command) in [
        ("Select nothing", "", Command::Select(Default::default())),
        ("Duplicate", "Ctrl+D", Command::Duplicate { object: None, linked: false }),
        ("Duplicate linked", "Ctrl+Shift+D", Command::Duplicate { object: None, linked: true }),
        ("Delete", "Delete", Command::Delete { object: None }),
    ] {
        offer(ui, desk, words, shortcut, selected.map(|_| command));
    }
    offer(
        ui,
        desk,
        "Reload model",
        "Ctrl+R",
        desk.editor.selected_owner().and_then(|owner| owner.source.as_ref()).map(|_| Command::Reload { object: None }),
    );
    offer(ui, desk, "Make unique", "", is_linked.then_some(Command::MakeUnique { object: None }));
    ui.separator();
    play(ui, desk);
    ui.separator();
    ui.menu_button("Memory for undo", |ui| undo_budget(ui, desk));
}

pub fn undo_budget(ui: &mut Ui, desk: &mut Desk) {
    let form = |_: &mut Desk, settings: &mut Settings| {
        for mebibytes in [128, 512, 2048, 8192] {
            ui.radio_value(&mut settings.undo_budget, mebibytes, format!("{mebibytes} MiB for undo"));
        }
    };
    desk.change(&desk.editor.settings, form, Command::Settings);
}

pub fn play(ui: &mut Ui, desk: &mut Desk) {
    offer(ui, desk, "Play from here", "Shift+2", Some(Command::PlayFromHere { position: None }));
    offer(ui, desk, "Restart", "R", Some(Command::Restart {}));
    offer(ui, desk, "Keep the simulated poses", "", desk.editor.has_moved().then_some(Command::Keep {}));
}

pub fn view(ui: &mut Ui, desk: &mut Desk) {
    offer(ui, desk, "Frame the selection", "F", Some(Command::Frame {}));
    let form = |desk: &mut Desk, options: &mut ViewOptions| {
        if desk.editor.rig().is_none() {
            ui.checkbox(&mut options.third_person, "Third person (V)");
        }
        ui.checkbox(&mut options.previews, "Previews of all forces");
        ui.checkbox(&mut options.field, "Field view");
        if options.field {
            ui.indent("types", |ui| {
                ui.radio_value(&mut options.field_type, None, "All that move things");
                for force_type in desk.editor.scene().force_types.all() {
                    ui.radio_value(&mut options.field_type, Some(force_type.name.clone()), &force_type.name);
                }
            });
        }
    };
    desk.change(desk.editor.options(), form, Command::View);
}

pub fn headset(ui: &mut Ui, desk: &mut Desk) {
    let form = |_: &mut Desk, settings: &mut Settings| {
        ui.weak("When up changes");
        ui.radio_value(&mut settings.comfort, Comfort::Blink, "Blink (gentlest)");
        ui.radio_value(&mut settings.comfort, Comfort::Smooth, "Turn smoothly, with a vignette");
        ui.radio_value(&mut settings.comfort, Comfort::Outside, "Stay level, and watch from outside");
        let mut is_smooth = settings.turning == Turning::Smooth;
        form::switches(
            ui,
            [
                (&mut is_smooth, "Smooth turning", "Otherwise the stick turns in steps"),
                (&mut settings.left_handed, "Left-handed", "Swaps the hands"),
            ],
        );
        settings.turning = if is_smooth { Turning::Smooth } else { Turning::Snap };
    };
    desk.change(&desk.editor.settings, form, Command::Settings);
}

pub fn quality(ui: &mut Ui, desk: &mut Desk) {
    let form = |_: &mut Desk, settings: &mut Settings| {
        ui.radio_value(&mut settings.quality, Quality::Auto, "Automatic quality");
        ui.radio_value(&mut settings.quality, Quality::High, "High");
        ui.radio_value(&mut settings.quality, Quality::Medium, "Medium: no smoothed edges");
        ui.radio_value(&mut settings.quality, Quality::Low, "Low: fewer pixels, coarser shadows");
    };
    desk.change(&desk.editor.settings, form, Command::Settings);
    let form = |_: &mut Desk, options: &mut ViewOptions| _ = ui.checkbox(&mut options.frame_times, "Show frame times");
    desk.change(desk.editor.options(), form, Command::View);
}
