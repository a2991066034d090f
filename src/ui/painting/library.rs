//! The library, as balls to choose from.

use std::sync::Arc;

use egui::{Align2, Rect, Sense, Ui, vec2};

use super::ball;
use super::material::Holder;
use crate::editor::brushes::Entry;
use crate::editor::commands::{MaterialChoice, MaterialCommand};
use crate::paint::PaintMaterial;
use crate::ui::purpose::Purpose;
use crate::ui::theme::{self, Icon, worded};
use crate::ui::{Desk, form};

const COLUMNS: usize = 4;
const CELL: egui::Vec2 = vec2(76.0, 74.0);

/// Under a button. `current` is what Save would keep.
pub fn popup(button: &egui::Response, desk: &mut Desk, holder: Holder, current: Option<&Arc<PaintMaterial>>) {
    let popup =
        egui::Popup::from_toggle_button_response(button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    popup.show(|ui| {
        grid(ui, desk.bench.library.entries(), |ui, entry| plain_cell(ui, desk, entry, holder));
        ui.separator();
        ui.horizontal(|ui| {
            let meaning =
                "Images named *_Color, *_Roughness, *_NormalGL and so on. You can also drop the folder on the window";
            if ui.button(worded(Icon::FolderOpen, "A folder of maps…")).on_hover_text(meaning).clicked() {
                desk.browse(Purpose::MapFolder(holder));
                ui.close();
            }
            match current {
                Some(material) if ui.button(worded(Icon::Save, "Save this one")).clicked() => {
                    let is_free = |name: &String| desk.bench.library.find(name).is_err();
                    let name = (1..).map(|number| format!("My material {number}")).find(is_free);
                    desk.send_any(name.map(|name| saving(name, material)));
                }
                None if ui.button(worded(Icon::Paintbrush, "The brush's")).clicked() => {
                    desk.send(holder.command(MaterialChoice::Ready(desk.bench.brushes.last_material().clone())));
                    ui.close();
                }
                _ => {}
            }
        });
        if let Some(material) = current {
            desk.send_any(form::text(ui, "Save as", "").map(|name| saving(name, material)));
        }
    });
}

fn saving(name: String, material: &Arc<PaintMaterial>) -> MaterialCommand {
    MaterialCommand::SaveMaterial { name, material: Some(MaterialChoice::Ready(material.clone())) }
}

pub(super) fn grid<T>(ui: &mut Ui, entries: &[T], mut cell: impl FnMut(&mut Ui, &T)) {
    ui.set_width(CELL.x * COLUMNS as f32 + 8.0);
    egui::ScrollArea::vertical().max_height(CELL.y * 4.3).min_scrolled_height(CELL.y * 4.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        for row in entries.chunks(COLUMNS) {
            ui.horizontal(|ui| row.iter().for_each(|entry| cell(ui, entry)));
        }
    });
}

fn plain_cell(ui: &mut Ui, desk: &mut Desk, entry: &Entry, holder: Holder) {
    let (response, picture) = cell(ui, desk, &entry.name, entry.is_own, Sense::click());
    ball::show(ui, desk, picture, egui::Id::unique(("library", &entry.name, entry.is_own)), &entry.recipe);
    if response.clicked() {
        desk.send(holder.command(MaterialChoice::Named(entry.name.clone())));
        ui.close();
    }
}

/// All but its ball, for which it returns the place.
pub fn cell(ui: &mut Ui, desk: &mut Desk, name: &str, is_own: bool, sense: Sense) -> (egui::Response, Rect) {
    let (rect, response) = ui.allocate_exact_size(CELL, sense);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
    if response.hovered() {
        ui.painter().rect_filled(rect, 4.0, ui.visuals().widgets.hovered.weak_bg_fill);
    }
    let mut words =
        egui::text::LayoutJob::simple_singleline(name.into(), egui::TextStyle::Body.resolve(ui.style()), theme::TEXT);
    words.wrap = egui::text::TextWrapping::truncate_at_width(CELL.x - 2.0);
    let words = ui.painter().layout_job(words);
    let corner = Align2::CENTER_BOTTOM.anchor_size(rect.center_bottom() - vec2(0.0, 2.0), words.size()).min;
    ui.painter().galley(corner, words, theme::TEXT);
    if is_own {
        let corner = Rect::from_min_size(rect.right_top() - vec2(22.0, 4.0), vec2(26.0, 22.0));
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(corner).id_salt(name));
        if form::icon_button(ui, Icon::X, "Delete this material", true) {
            desk.send(MaterialCommand::DeleteMaterial { name: name.into() });
        }
    }
    (response.on_hover_text(name), Rect::from_center_size(rect.center_top() + vec2(0.0, 29.0), vec2(52.0, 52.0)))
}
