//! The active channel's layers as a tree, top first, and what can be done to them.

use std::sync::Arc;

use egui::{Align, Layout, Response, Sense, Stroke, Ui, Vec2, vec2};

use super::{channels, thumbnail};
use crate::editor::commands::{LayerChange, LayerCommand, NewLayer, Way};
use crate::paint::{Blend, Channel, Content, Layer, LayerSettings};
use crate::ui::browser::Purpose;
use crate::ui::number::Number;
use crate::ui::theme::{self, Icon, glyph};
use crate::ui::{Desk, form};

const ROW_HEIGHT: f32 = 26.0;
/// Below the list: the buttons that act on a layer, and those that export.
const FOOT_HEIGHT: f32 = 58.0;

const BLENDS: [(Blend, &str); 5] = [
    (Blend::Normal, "Normal"),
    (Blend::Multiply, "Multiply"),
    (Blend::Screen, "Screen"),
    (Blend::Overlay, "Overlay"),
    (Blend::Add, "Add"),
];

/// The name of the layer that is being dragged.
struct Dragged(String);

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let Some(owner) = desk.bench.project.selected_owner() else {
        ui.weak("The first stroke selects what it hits.");
        return channels::exports(ui, desk);
    };
    channels::show(ui, desk, owner);
    let (channel, active) =
        (desk.bench.project.active_channel().map(|(_, channel)| &**channel), desk.bench.project.active_layer());
    active.into_iter().for_each(|layer| change(desk, layer, |settings| blending(ui, settings)));
    let height = (ui.available_height() - FOOT_HEIGHT - 4.0).max(ROW_HEIGHT);
    egui::Frame::new().fill(theme::WELL).corner_radius(4).inner_margin(2).show(ui, |ui| {
        egui::ScrollArea::vertical()
            .id_salt("layers")
            .auto_shrink(false)
            .max_height(height)
            .min_scrolled_height(height)
            .show(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(0.0, 1.0);
                match channel {
                    Some(channel) => list(ui, desk, &channel.layers, 0),
                    None => _ = ui.weak(format!(" The first stroke on {} makes its layers.", owner.name())),
                }
            });
    });
    ui.horizontal(|ui| buttons(ui, desk, channel.zip(active)));
    channels::exports(ui, desk);
}

fn change(desk: &mut Desk, layer: &Layer, form: impl FnOnce(&mut LayerSettings)) {
    desk.change(
        &layer.settings,
        |_, settings| form(settings),
        |change| LayerCommand::SetLayer(LayerChange { layer: Some(layer.name().into()), change }),
    );
}

fn blending(ui: &mut Ui, settings: &mut LayerSettings) {
    ui.horizontal(|ui| {
        let chosen = BLENDS.into_iter().find(|(blend, _)| *blend == settings.blend).map_or("", |(_, words)| words);
        let list = egui::ComboBox::from_id_salt("blend").selected_text(chosen).width(86.0);
        list.show_ui(ui, |ui| BLENDS.map(|(blend, words)| ui.selectable_value(&mut settings.blend, blend, words)))
            .response
            .on_hover_text("Blend mode");
        let mut percent = (settings.opacity * 100.0).round();
        let opacity = Number { value: &mut percent, suffix: " % opaque", range: 0.0..=100.0 };
        if ui.add_sized([96.0, 22.0], opacity).changed() {
            settings.opacity = percent / 100.0;
        }
        ui.checkbox(&mut settings.alpha_lock, "Alpha lock").on_hover_text("Paint only where this layer has paint");
    });
}

fn list(ui: &mut Ui, desk: &mut Desk, layers: &[Layer], depth: u8) {
    for layer in layers {
        let closed = egui::Id::unique(("closed", layer.id));
        ui.push_id(layer.id, |ui| row(ui, desk, layer, depth, closed));
        if !ui.data(|data| data.get_temp(closed).unwrap_or(false)) {
            list(ui, desk, layer.children(), depth + 1);
        }
    }
}

fn row(ui: &mut Ui, desk: &mut Desk, layer: &Layer, depth: u8, closed: egui::Id) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click_and_drag());
    let is_active = desk.bench.project.active_layer().is_some_and(|active| active.id == layer.id);
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_active, layer.name()));
    if is_active {
        ui.painter().rect(
            rect,
            4.0,
            theme::ACCENT.gamma_multiply(0.16),
            Stroke::new(1.0, theme::ACCENT),
            egui::StrokeKind::Inside,
        );
    }
    if response.clicked() || response.secondary_clicked() || response.drag_started() {
        desk.send(LayerCommand::SelectLayer { layer: layer.name().into() });
    }
    drag_and_drop(ui, desk, layer, &response);
    let mut starts_renaming = response.double_clicked();
    response.context_menu(|ui| starts_renaming = menu(ui, desk, layer));
    let ui = &mut ui.new_child(
        egui::UiBuilder::new().max_rect(rect.shrink2(vec2(1.0, 0.0))).layout(Layout::left_to_right(Align::Center)),
    );
    ui.spacing_mut().button_padding.x = 4.0;
    change(desk, layer, |settings| {
        settings.visible ^= form::icon_button(
            ui,
            if settings.visible { Icon::Eye } else { Icon::EyeOff },
            "Show or hide the layer",
            true,
        );
        ui.add_space(f32::from(depth.min(8)) * 12.0);
        picture(ui, layer, closed);
        ui.add_space(6.0);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.visuals_mut().override_text_color =
                Some(if settings.locked { theme::ACCENT } else { theme::WEAK.gamma_multiply(0.6) });
            settings.locked ^= form::icon_button(
                ui,
                if settings.locked { Icon::Lock } else { Icon::LockOpen },
                "Lock or unlock the layer",
                true,
            );
            ui.visuals_mut().override_text_color = None;
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| name(ui, &mut settings.name, starts_renaming));
        });
    });
}

/// A double click turns it into a line to type on.
fn name(ui: &mut Ui, name: &mut String, starts_renaming: bool) {
    let id = ui.scope_id().with("renaming");
    let Some(mut typed) = ui.data(|data| data.get_temp::<String>(id)).or(starts_renaming.then(|| name.clone())) else {
        ui.add(egui::Label::new(name.as_str()).truncate().sense(Sense::empty()));
        return;
    };
    let response = ui.text_edit_singleline(&mut typed);
    if starts_renaming {
        response.request_focus();
        form::select_all(ui, response.id, &typed);
    }
    if response.lost_focus() {
        ui.data_mut(|data| data.remove::<String>(id));
        *name = if ui.input(|input| input.key_pressed(egui::Key::Escape)) { name.clone() } else { typed };
    } else {
        ui.data_mut(|data| _ = data.insert_temp(id, typed));
    }
}

fn picture(ui: &mut Ui, layer: &Layer, closed: egui::Id) {
    if let Content::Folder(_) = layer.content {
        let is_closed = ui.data(|data| data.get_temp(closed).unwrap_or(false));
        if form::icon_button(
            ui,
            if is_closed { Icon::Folder } else { Icon::FolderOpen },
            "Open or close the folder",
            true,
        ) {
            ui.data_mut(|data| data.insert_temp(closed, !is_closed));
        }
        return;
    }
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(22.0), Sense::empty());
    let Some(raster) = layer.rasters().iter().find(|raster| !raster.is_empty()).or(layer.rasters().first()) else {
        ui.painter().text(
            rect.center(),
            egui::Align2::CENTER_CENTER,
            glyph(Icon::Package),
            egui::FontId::proportional(16.0),
            theme::WEAK,
        );
        return;
    };
    thumbnail::show(ui, rect, layer.id, raster);
}

/// A layer drops above or below a row, or into the middle of a folder's.
fn drag_and_drop(ui: &Ui, desk: &mut Desk, layer: &Layer, response: &Response) {
    response.dnd_set_drag_payload(Dragged(layer.name().into()));
    let is_other = |dragged: &Arc<Dragged>| dragged.0 != layer.name();
    let Some((_, pointer)) =
        response.dnd_hover_payload::<Dragged>().filter(is_other).zip(ui.ctx().pointer_interact_pos())
    else {
        return;
    };
    let (rect, stroke) = (response.rect, Stroke::new(2.0, theme::ACCENT));
    let to = match (pointer.y - rect.top()) / rect.height() {
        0.25..0.75 if matches!(layer.content, Content::Folder(_)) => Way::Into,
        ..0.5 => Way::Above,
        _ => Way::Below,
    };
    match to {
        Way::Into => ui.painter().rect_stroke(rect, 4.0, stroke, egui::StrokeKind::Inside),
        _ => ui.painter().hline(rect.x_range(), if to == Way::Above { rect.top() } else { rect.bottom() }, stroke),
    };
    if let Some(dragged) = response.dnd_release_payload::<Dragged>() {
        desk.send(LayerCommand::MoveLayer { layer: Some(dragged.0.clone()), to, target: Some(layer.name().into()) });
    }
}

/// An icon, words, a key, and the command if it can be given now.
type Deed = (Icon, &'static str, &'static str, Option<LayerCommand>);

fn deeds(subject: Option<(&Channel, &Layer)>) -> [Deed; 9] {
    let layer = || subject.map(|(_, layer)| Some(layer.name().to_owned()));
    let shift = |to: Way| {
        let place = subject.and_then(|(channel, layer)| to.place(channel, layer.id, None));
        place.and(layer()).map(|layer| LayerCommand::MoveLayer { layer, to, target: None })
    };
    let merging = match subject.map(|(_, layer)| &layer.content) {
        Some(Content::Folder(_)) => "Merge the folder into one layer",
        Some(Content::Base) => "Turn into pixels",
        _ => "Merge down",
    };
    let add = |folder| Some(LayerCommand::AddLayer(NewLayer { folder, ..NewLayer::default() }));
    [
        (Icon::Plus, "Add a layer", "", add(false)),
        (Icon::FolderPlus, "Add a folder", "", add(true)),
        (Icon::Copy, "Duplicate", "Ctrl+D", layer().map(|layer| LayerCommand::DuplicateLayer { layer })),
        (Icon::ArrowDownToLine, merging, "", layer().map(|layer| LayerCommand::MergeDown { layer })),
        (Icon::ChevronUp, "Move up", "", shift(Way::Up)),
        (Icon::ChevronDown, "Move down", "", shift(Way::Down)),
        (Icon::FolderInput, "Move into the folder beside it", "", shift(Way::Into)),
        (Icon::FolderOutput, "Move out of its folder", "", shift(Way::Out)),
        (Icon::Trash2, "Delete the layer", "Delete", layer().map(|layer| LayerCommand::DeleteLayer { layer })),
    ]
}

/// Returns whether the layer is to be renamed.
fn menu(ui: &mut Ui, desk: &mut Desk, layer: &Layer) -> bool {
    let renames = ui.button(theme::worded(Icon::Pencil, "Rename")).clicked();
    let subject = desk.bench.project.active_channel().map(|(_, channel)| (&**channel, layer));
    for (icon, words, key, command) in deeds(subject) {
        if ui.add_enabled(command.is_some(), form::menu_item(ui, &theme::worded(icon, words), key)).clicked() {
            desk.send_any(command);
        }
    }
    renames
}

fn buttons(ui: &mut Ui, desk: &mut Desk, active: Option<(&Channel, &Layer)>) {
    (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) =
        (0.0, (ui.available_width() / 10.0 - 14.0) / 2.0);
    if form::icon_button(ui, Icon::ImagePlus, "Add an image as a layer", true) {
        let last = desk.bench.project.selected_owner().map_or(0, |owner| owner.slots.len().saturating_sub(1));
        desk.browse(Purpose::ImageLayer { material: desk.bench.viewpoint.options.uv_material.min(last) });
    }
    for (icon, words, _, command) in deeds(active) {
        if form::icon_button(ui, icon, words, command.is_some()) {
            desk.send_any(command);
        }
    }
}
