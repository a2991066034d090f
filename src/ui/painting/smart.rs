//! The smart materials, as balls to click or to drag onto an object.

use egui::{LayerId, Order, Rect, Sense, Ui, Vec2};

use super::{ball, library};
use crate::editor::Command;
use crate::editor::commands::{LayerCommand, MaterialCommand, NewLayer};
use crate::paint::SmartMaterial;
use crate::ui::Desk;
use crate::ui::dropped::Dropped;
use crate::ui::theme::{Icon, worded};

fn adding(name: &str) -> LayerCommand {
    LayerCommand::AddLayer(NewLayer { smart: Some(name.into()), ..NewLayer::default() })
}

pub fn popup(button: &egui::Response, desk: &mut Desk) {
    let popup =
        egui::Popup::from_toggle_button_response(button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    popup.show(|ui| {
        library::grid(ui, desk.bench.library.smart(), |ui, (smart, is_own)| cell(ui, desk, smart, *is_own));
        ui.weak("Drag one onto an object, or click it for the selection.");
        let folder = desk.bench.project.active_layer().filter(|layer| layer.is_folder());
        let save =
            ui.add_enabled(folder.is_some(), egui::Button::new(worded(Icon::Save, "Save the active folder as one")));
        if let Some(folder) = folder.filter(|_| save.clicked()) {
            desk.send(MaterialCommand::SaveSmartMaterial { name: folder.name.clone(), layer: None });
        }
    });
    finish_drop(button, desk);
}

fn cell(ui: &mut Ui, desk: &mut Desk, smart: &SmartMaterial, is_own: bool) {
    let (response, picture) = library::cell(ui, desk, &smart.name, is_own, Sense::click_and_drag());
    let id = egui::Id::unique(("smart", &smart.name, is_own));
    ball::show_smart(ui, desk, picture, id, smart);
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
        let mut above = ui.new_child(
            egui::UiBuilder::new().layer_id(LayerId::new(Order::Tooltip, id)).max_rect(ui.ctx().content_rect()),
        );
        above.set_clip_rect(ui.ctx().content_rect());
        ball::show_smart(&above, desk, Rect::from_center_size(pointer, Vec2::splat(40.0)), id, smart);
    }
    if response.drag_stopped() {
        desk.panels.dropped = Dropped::new(smart.name.clone());
        ui.close();
    } else if response.clicked() {
        desk.send(adding(&smart.name));
        ui.close();
    }
}

/// Gives what was let go of to the object under the pointer.
fn finish_drop(button: &egui::Response, desk: &mut Desk) {
    let (bench, scene, pointer) = (desk.bench, desk.bench.scene(), desk.editor.tools.pointer());
    let under = || scene.get(scene.get(bench.under(pointer?, false, |_| true)?.object)?.owner());
    if let Some((name, owner)) = desk.panels.dropped.land(&button.ctx, under) {
        desk.send(Command::select(owner.name()));
        desk.send(adding(&name));
    }
}
