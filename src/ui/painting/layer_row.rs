//! One row of the list of layers: its eye, its pictures, its name and its lock.

use std::sync::Arc;

use egui::{Align, Layout, Rect, Response, Sense, Stroke, Ui, Vec2, vec2};

use super::{ball, layers, masks, thumbnail, words_for};
use crate::editor::commands::{LayerCommand, LayerName, Way};
use crate::paint::{Content, Layer, LayerId, PaintStack, Recipe};
use crate::ui::theme::{self, Icon, glyph};
use crate::ui::{Desk, form};

pub const HEIGHT: f32 = 36.0;
const PICTURE: f32 = 32.0;

struct Dragged(LayerId);

fn closed_id(layer: &Layer) -> egui::Id {
    egui::Id::unique(("closed", layer.id))
}

pub fn is_closed(ui: &Ui, folder: &Layer) -> bool {
    ui.data(|data| data.get_temp(closed_id(folder)).unwrap_or(false))
}

pub fn show(ui: &mut Ui, desk: &mut Desk, stack: &PaintStack, layer: &Layer, depth: u8) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click_and_drag());
    let is_active = desk.bench.project.active_layer().is_some_and(|active| active.id == layer.id);
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_active, &layer.name));
    if !ui.is_rect_visible(rect) {
        return;
    }
    if is_active {
        ui.painter().rect_filled(rect, 4.0, theme::ACCENT.gamma_multiply(0.2));
    }
    if response.clicked() || response.secondary_clicked() || response.drag_started() {
        // What has no pixels of its own takes paint in its mask.
        let has_only_mask = layer.mask.is_some() && layer.content != Content::Pixels && layer.decal.is_none();
        let select = LayerCommand::SelectLayer { layer: LayerName::Row(layer.id) };
        desk.send(if has_only_mask { masks::editing(layer, true) } else { select });
    }
    drag_and_drop(ui, desk, layer, &response);
    let mut starts_renaming = response.double_clicked();
    response.context_menu(|ui| starts_renaming = layers::menu(ui, desk, stack, layer));
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)));
    ui.spacing_mut().button_padding.x = 4.0;
    layers::change(desk, layer, |desk, settings| {
        let eye = if settings.visible { Icon::Eye } else { Icon::EyeOff };
        settings.visible ^= form::icon_button(ui, eye, "Show or hide the layer", true);
        ui.add_space(f32::from(depth.min(6)) * 10.0);
        pictures(ui, desk, stack, layer, is_active);
        ui.add_space(6.0);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let (lock, color) = match settings.locked {
                true => (Icon::Lock, theme::ACCENT),
                false => (Icon::LockOpen, theme::WEAK.gamma_multiply(0.6)),
            };
            ui.visuals_mut().override_text_color = Some(color);
            settings.locked ^= form::icon_button(ui, lock, "Lock or unlock the layer", true);
            ui.visuals_mut().override_text_color = None;
            let lines = ui.available_rect_before_wrap().shrink2(vec2(0.0, 2.0));
            let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(lines).layout(Layout::top_down(Align::Min)));
            name(ui, &mut settings.name, starts_renaming);
            ui.add(
                egui::Label::new(egui::RichText::new(caption(stack, layer)).weak()).truncate().sense(Sense::empty()),
            );
        });
    });
}

fn caption(stack: &PaintStack, layer: &Layer) -> String {
    if layer.is_untouched_base() {
        return "The model's own look".into();
    }
    stack.channels_in(layer).map(words_for).collect::<Vec<_>>().join(", ")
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

/// Its own, and its mask's. The one that takes paint has a frame, and a click on either makes it that one.
fn pictures(ui: &mut Ui, desk: &mut Desk, stack: &PaintStack, layer: &Layer, is_active: bool) {
    let is_on_mask = desk.bench.project.active.edits_mask_of(layer);
    let frame = |ui: &Ui, rect: Rect| {
        ui.painter().rect_stroke(rect, 2.0, Stroke::new(1.5, theme::ACCENT), egui::StrokeKind::Outside)
    };
    let icon = |ui: &Ui, rect: Rect, icon: Icon| {
        ui.painter().text(
            rect.center(),
            egui::Align2::CENTER_CENTER,
            glyph(icon),
            egui::FontId::proportional(20.0),
            theme::WEAK,
        )
    };
    let takes_click = layer.is_folder() || layer.mask.is_some() && layer.content == Content::Pixels;
    let (rect, own) =
        ui.allocate_exact_size(Vec2::splat(PICTURE), if takes_click { Sense::click() } else { Sense::empty() });
    match &layer.content {
        Content::Base => _ = icon(ui, rect, Icon::Package),
        _ if let Some(decal) = &layer.decal => {
            _ = icon(ui, rect, decal.artwork.text().map_or(Icon::Sticker, |_| Icon::Type))
        }
        Content::Fill { material, .. } => {
            ball::show(ui, desk, rect, egui::Id::unique(("fill", layer.id)), &Recipe::of(material))
        }
        Content::Folder(_) => {
            let is_closed = is_closed(ui, layer);
            icon(ui, rect, if is_closed { Icon::Folder } else { Icon::FolderOpen });
            own.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, "Open or close the folder"));
            ui.data_mut(|data| data.insert_temp(closed_id(layer), is_closed != own.clicked()));
        }
        Content::Pixels => {
            thumbnail::of_paint(ui, rect, stack, layer);
            if is_active && !is_on_mask {
                frame(ui, rect);
            }
            desk.send_any(own.clicked().then(|| masks::editing(layer, false)));
        }
    }
    if let Some(mask) = &layer.mask {
        ui.add_space(4.0);
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(PICTURE), Sense::click());
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("The mask of {}", layer.name)));
        thumbnail::of_mask(ui, rect, layer, mask);
        if is_active && is_on_mask {
            frame(ui, rect);
        }
        desk.send_any(response.clicked().then(|| masks::editing(layer, true)));
    }
}

/// A layer drops above or below a row, or into the middle of a folder's.
fn drag_and_drop(ui: &Ui, desk: &mut Desk, layer: &Layer, response: &Response) {
    response.dnd_set_drag_payload(Dragged(layer.id));
    let is_other = |dragged: &Arc<Dragged>| dragged.0 != layer.id;
    let Some((_, pointer)) =
        response.dnd_hover_payload::<Dragged>().filter(is_other).zip(ui.ctx().pointer_interact_pos())
    else {
        return;
    };
    let (rect, stroke) = (response.rect, Stroke::new(2.0, theme::ACCENT));
    let to = match (pointer.y - rect.top()) / rect.height() {
        0.25..0.75 if layer.is_folder() => Way::Into,
        ..0.5 => Way::Above,
        _ => Way::Below,
    };
    match to {
        Way::Into => ui.painter().rect_stroke(rect, 4.0, stroke, egui::StrokeKind::Inside),
        _ => ui.painter().hline(rect.x_range(), if to == Way::Above { rect.top() } else { rect.bottom() }, stroke),
    };
    if let Some(dragged) = response.dnd_release_payload::<Dragged>() {
        let [layer, target] = [dragged.0, layer.id].map(|id| Some(LayerName::Row(id)));
        desk.send(LayerCommand::MoveLayer { layer, to, target, whole_stack: false });
    }
}
