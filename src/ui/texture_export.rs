//! The part of the file list that chooses an engine's set of textures, and lists the files before they are written.

use std::path::{Path, PathBuf};

use egui::Ui;

use super::{form, theme};
use crate::editor::commands::FileCommand;
use crate::editor::project::Project;
use crate::formats::{Engine, ExportPreset};

const ENGINES: [(Engine, &str); 5] = [
    (Engine::Gltf, "glTF"),
    (Engine::Unreal, "Unreal"),
    (Engine::UnityUrp, "Unity URP"),
    (Engine::UnityHdrp, "Unity HDRP"),
    (Engine::Godot, "Godot"),
];

/// What it takes of the list of files' height.
pub const HEIGHT: f32 = 150.0;

/// Of the selection, or with none of everything.
pub fn command(
    ExportPreset { engine, resolution, with_height }: ExportPreset,
    folder: PathBuf,
    project: &Project,
) -> FileCommand {
    let selection = project.selected().is_some();
    FileCommand::Export {
        game: false,
        path: folder,
        pack: false,
        selection,
        preset: Some(engine),
        resolution,
        height: with_height,
    }
}

pub fn show(ui: &mut Ui, preset: &mut ExportPreset, folder: &Path, project: &Project) {
    form::choice(ui, "For", &mut preset.engine, &ENGINES);
    let sides = [
        (None, "As it is painted"),
        (Some(512), "512"),
        (Some(1024), "1024"),
        (Some(2048), "2048"),
        (Some(4096), "4096"),
    ];
    form::row(ui, "Resolution", |ui, label| {
        let chosen = sides.into_iter().find(|(side, _)| *side == preset.resolution).map_or("", |(_, words)| words);
        let list = egui::ComboBox::from_id_salt("resolution").selected_text(chosen).width(ui.available_width() - 100.0);
        let list =
            list.show_ui(ui, |ui| sides.map(|(side, words)| ui.selectable_value(&mut preset.resolution, side, words)));
        list.response.labelled_by(label);
        ui.checkbox(&mut preset.with_height, "Height too").on_hover_text("Painted height as a 16-bit image of its own");
    });
    let files = command(*preset, folder.to_owned(), project).listing(project);
    egui::Frame::new().fill(theme::WELL).corner_radius(4).inner_margin(4).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let list = egui::ScrollArea::vertical()
            .id_salt("textures")
            .auto_shrink(false)
            .max_height(82.0)
            .min_scrolled_height(82.0);
        list.show_rows(ui, ui.text_style_height(&egui::TextStyle::Body), files.len(), |ui, range| {
            for path in &files[range] {
                let name = path.file_name().unwrap_or_default().display();
                ui.add(match path.exists() {
                    true => egui::Label::new(egui::RichText::new(format!("Replaces {name}")).color(theme::ACCENT))
                        .truncate(),
                    false => egui::Label::new(name.to_string()).truncate(),
                });
            }
        });
    });
}
