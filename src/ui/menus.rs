//! The contents of the File, Edit and View menus.

use egui::Ui;

use super::purpose::Purpose;
use super::{Desk, form, gizmo, object_menu};
use crate::editor::commands::{
    AppCommand, FileCommand, LayerCommand, ModelCommand, SceneCommand, SimulationCommand, ViewCommand,
};
use crate::editor::view::ViewOptions;
use crate::editor::{Command, Mode};
use crate::formats::EXAMPLES;
use crate::profile::{Comfort, Settings, Turning};
use crate::render::Quality;
use crate::scene::links;

fn item(ui: &mut Ui, words: &str, shortcut: &str, enabled: bool) -> bool {
    ui.add_enabled(enabled, form::menu_item(ui, words, shortcut)).clicked()
}

pub fn file(ui: &mut Ui, desk: &mut Desk) {
    if item(ui, "New", "<new>", true) {
        desk.send(FileCommand::New {});
    }
    ui.add_enabled_ui(!desk.editor.preferences.recent_files.is_empty(), |ui| {
        ui.menu_button("Recent", |ui| recent(ui, desk))
    });
    if item(ui, "Save", "<save>", true) {
        desk.save(None);
    }
    let (onto, is_avatar) = (desk.bench.eye().ray(), crate::formats::is_avatar(desk.bench.scene()));
    let mut browse = |ui: &mut Ui, words: &str, shortcut: &str, purpose: Purpose| {
        if item(ui, words, shortcut, true) {
            desk.browse(purpose);
        }
    };
    browse(ui, "Save as…", "<save_as>", Purpose::Save { then: None });
    browse(ui, "Save as a TOML scene…", "", Purpose::SaveScene);
    ui.separator();
    browse(ui, "Open…", "<open>", Purpose::Open);
    browse(ui, "Add a model…", "<add_model>", Purpose::Import { onto });
    ui.separator();
    browse(ui, "Export textures for an engine…", "", Purpose::ExportTextures);
    browse(ui, "Export as a game…", "", Purpose::ExportGame);
    browse(ui, "Export GLB…", "", Purpose::ExportGlb);
    if is_avatar {
        browse(ui, "Export VRM…", "", Purpose::ExportVrm);
    }
    browse(ui, "Export OBJ…", "", Purpose::ExportObj);
    browse(ui, "Export PNG…", "<export_png>", Purpose::ExportPng);
    browse(ui, "Export layers (OpenRaster)…", "", Purpose::ExportOra);
    browse(ui, "Export all paint…", "", Purpose::ExportFolder);
    if item(ui, "Export the selection as GLB…", "", desk.bench.project.selected().is_some()) {
        desk.browse(Purpose::ExportSelection);
    }
    offer(
        ui,
        desk,
        "Export again",
        "<export_again>",
        desk.bench.project.last_export.is_some().then_some(FileCommand::ExportAgain {}),
    );
    ui.separator();
    ui.menu_button("Examples", |ui| {
        for (name, title) in EXAMPLES {
            if ui.button(title).clicked() {
                desk.send(FileCommand::Example { name: name.into() });
            }
        }
    });
}

fn recent(ui: &mut Ui, desk: &mut Desk) {
    for path in &desk.editor.preferences.recent_files {
        if ui
            .button(path.file_name().unwrap_or_default().to_string_lossy())
            .on_hover_text(path.to_string_lossy())
            .clicked()
        {
            desk.send(FileCommand::Open { path: path.clone() });
        }
    }
}

/// A command with its words and its shortcut, if it can be given now.
pub fn offer(ui: &mut Ui, desk: &mut Desk, words: &str, shortcut: &str, command: Option<impl Into<Command>>) {
    if item(ui, words, shortcut, command.is_some()) {
        desk.send_any(command);
    }
}

pub fn edit(ui: &mut Ui, desk: &mut Desk) {
    let (document, selected) = (&desk.bench.project.document, desk.bench.project.selected());
    for (verb, label, shortcut, command) in [
        ("Undo", document.undo_label(), "<undo>", FileCommand::Undo {}),
        ("Redo", document.redo_label(), "<redo>", FileCommand::Redo {}),
    ] {
        offer(ui, desk, format!("{verb} {}", label.unwrap_or_default()).trim(), shortcut, label.map(|_| command));
    }
    ui.separator();
    let is_linked = desk
        .bench
        .project
        .selected_owner()
        .is_some_and(|owner| links::twins(desk.bench.scene(), owner).next().is_some());
    let select_nothing = SceneCommand::Select { object: None, objects: Vec::new(), toggle: false };
    offer(ui, desk, "Select nothing", "", selected.map(|_| select_nothing));
    if desk.bench.mode() == Mode::Paint {
        let layer = desk.bench.project.active_layer();
        offer(
            ui,
            desk,
            "Duplicate the layer",
            "<duplicate>",
            layer.map(|_| LayerCommand::DuplicateLayer { layer: None }),
        );
        offer(ui, desk, "Delete the layer", "<delete>", layer.map(|_| LayerCommand::DeleteLayer { layer: None }));
    } else {
        object_menu::show(ui, desk);
    }
    offer(
        ui,
        desk,
        "Reload model",
        "<reload_model>",
        desk.bench
            .project
            .selected_owner()
            .and_then(|owner| owner.source.as_ref())
            .map(|_| ModelCommand::RELOAD_SELECTION),
    );
    offer(ui, desk, "Make unique", "", is_linked.then_some(SceneCommand::MakeUnique { object: None }));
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
    desk.change(&desk.editor.preferences.settings, form, AppCommand::Settings);
}

pub fn play(ui: &mut Ui, desk: &mut Desk) {
    offer(ui, desk, "Play from here", "<play_from_here>", Some(SimulationCommand::PlayFromHere { position: None }));
    offer(ui, desk, "Restart", "<restart>", Some(SimulationCommand::Restart {}));
    offer(
        ui,
        desk,
        "Keep the simulated poses",
        "",
        desk.bench.simulation.world().has_moved().then_some(SimulationCommand::Keep {}),
    );
}

pub fn view(ui: &mut Ui, desk: &mut Desk) {
    offer(ui, desk, "Frame the selection", "<frame>", Some(ViewCommand::Frame {}));
    let has_free_camera = desk.bench.mode() != Mode::Walk;
    ui.menu_button("Look from", |ui| {
        for (side, name, key) in gizmo::SIDES {
            offer(ui, desk, name, key, has_free_camera.then(|| ViewCommand::look_from(side)));
        }
    });
    let mut is_orthographic = desk.bench.viewpoint.camera.is_orthographic;
    if has_free_camera
        && desk.bench.viewpoint.rig().is_none()
        && ui.checkbox(&mut is_orthographic, form::with_shortcut(ui, "Orthographic", "<orthographic>")).changed()
    {
        desk.send(ViewCommand::orthographic(is_orthographic));
    }
    third_person(ui, desk);
    let form = |desk: &mut Desk, options: &mut ViewOptions| {
        ui.checkbox(&mut options.wireframe, form::with_shortcut(ui, "Wireframe", "<wireframe>"));
        ui.checkbox(&mut options.previews, "Previews of all forces");
        ui.checkbox(&mut options.jumps, form::with_shortcut(ui, "Jumps from the pointer", "<show_jumps>"));
        ui.checkbox(&mut options.field, "Field view");
        if options.field {
            ui.indent("types", |ui| {
                ui.radio_value(&mut options.field_type, None, "All that move things");
                for force_type in desk.bench.scene().force_types.all() {
                    ui.radio_value(&mut options.field_type, Some(force_type.name.clone()), &force_type.name);
                }
            });
        }
    };
    desk.change(&desk.bench.viewpoint.options, form, ViewCommand::View);
}

pub fn third_person(ui: &mut Ui, desk: &mut Desk) {
    let form = |desk: &mut Desk, options: &mut ViewOptions| {
        if desk.bench.viewpoint.rig().is_none() {
            ui.checkbox(&mut options.third_person, form::with_shortcut(ui, "Third person", "<third_person>"));
        }
    };
    desk.change(&desk.bench.viewpoint.options, form, ViewCommand::View);
}

pub fn volume(ui: &mut Ui, desk: &mut Desk) {
    let form = |_: &mut Desk, settings: &mut Settings| {
        ui.allocate_ui(egui::vec2(270.0, 22.0), |ui| form::share(ui, "Volume", &mut settings.volume));
    };
    desk.change(&desk.editor.preferences.settings, form, AppCommand::Settings);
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
    desk.change(&desk.editor.preferences.settings, form, AppCommand::Settings);
    if desk.bench.viewpoint.has_passthrough {
        let form = |_: &mut Desk, options: &mut ViewOptions| {
            ui.checkbox(&mut options.passthrough, "Show my room in the place of the sky");
        };
        desk.change(&desk.bench.viewpoint.options, form, ViewCommand::View);
    }
}

pub fn quality(ui: &mut Ui, desk: &mut Desk) {
    let form = |_: &mut Desk, settings: &mut Settings| {
        ui.radio_value(&mut settings.quality, Quality::Auto, "Automatic quality");
        ui.radio_value(&mut settings.quality, Quality::High, "High");
        ui.radio_value(&mut settings.quality, Quality::Medium, "Medium: no smoothed edges");
        ui.radio_value(&mut settings.quality, Quality::Low, "Low: fewer pixels, plainer light");
    };
    desk.change(&desk.editor.preferences.settings, form, AppCommand::Settings);
    let form = |_: &mut Desk, options: &mut ViewOptions| _ = ui.checkbox(&mut options.frame_times, "Show frame times");
    desk.change(&desk.bench.viewpoint.options, form, ViewCommand::View);
}
