//! The selection's layers as a tree, top first, and what can be done to them.
//!
//! With a material in hand it is the whole stack, and otherwise the active channel's list.

use egui::{Ui, vec2};

use super::material::Holder;
use super::{bake, channels, decal, layer_row, library, masks, smart, words_for};
use crate::editor::commands::{LayerChange, LayerCommand, LayerName, NewLayer, Way};
use crate::paint::{Blend, Channel, ChannelId, Content, Layer, LayerSettings, PaintStack, Role};
use crate::scene::Object;
use crate::ui::number::Number;
use crate::ui::purpose::Purpose;
use crate::ui::theme::{self, Icon};
use crate::ui::{Desk, form};

/// Below the list: three rows of buttons.
const FOOT_HEIGHT: f32 = 86.0;

const BLENDS: [(Blend, &str); 12] = [
    (Blend::Normal, "Normal"),
    (Blend::Darken, "Darken"),
    (Blend::Multiply, "Multiply"),
    (Blend::ColorBurn, "Colour burn"),
    (Blend::Lighten, "Lighten"),
    (Blend::Screen, "Screen"),
    (Blend::ColorDodge, "Colour dodge"),
    (Blend::Add, "Add"),
    (Blend::Subtract, "Subtract"),
    (Blend::Overlay, "Overlay"),
    (Blend::SoftLight, "Soft light"),
    (Blend::Color, "Colour"),
];

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let Some(owner) = desk.bench.project.selected_owner() else {
        ui.weak("The first stroke selects what it hits.");
        makers(ui, desk, None);
        return channels::exports(ui, desk);
    };
    channels::show(ui, desk, owner);
    let (stack, active) = (&*owner.paint, desk.bench.project.active_layer());
    ui.horizontal(|ui| match active {
        Some(layer) => {
            let channel = layer.channel_like(active_channel(desk));
            let channel = stack.channels.iter().find(|own| Some(own.id) == channel);
            change(desk, layer, |_, settings| blending(ui, settings, channel));
        }
        None => _ = ui.add_enabled_ui(false, |ui| blending(ui, &mut LayerSettings::default(), None)),
    });
    let height = (ui.available_height() - FOOT_HEIGHT - 4.0).max(layer_row::HEIGHT);
    if let Some(share) = desk.bench.project.generators.share_done() {
        let (room, stroke) = (ui.available_rect_before_wrap(), (2.0, theme::ACCENT));
        ui.painter().hline(room.left()..=room.left() + room.width() * share.max(0.03), room.top() - 2.0, stroke);
    }
    egui::Frame::new().fill(theme::WELL).corner_radius(4).inner_margin(2).show(ui, |ui| {
        let area = egui::ScrollArea::vertical().id_salt("layers").auto_shrink(false);
        area.max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(0.0, 1.0);
            list(ui, desk, stack, stack.layers.top(), 0);
            if stack.channels.is_empty() {
                ui.weak(format!(" The first stroke on {} makes its layers.", owner.name()));
            }
        });
    });
    makers(ui, desk, Some(owner));
    ui.horizontal(|ui| buttons(ui, desk, stack, active));
    channels::exports(ui, desk);
}

fn makers(ui: &mut Ui, desk: &mut Desk, owner: Option<&Object>) {
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.columns_const(|[first, second, third]: &mut [Ui; 3]| {
        let button = |ui: &mut Ui, icon: Icon, words: &str, is_enabled: bool, meaning: &str| {
            let button = egui::Button::new(theme::worded(icon, words)).min_size(vec2(ui.available_width(), 24.0));
            ui.add_enabled(is_enabled, button).on_hover_text(meaning)
        };
        smart::popup(
            &button(first, Icon::Sparkles, "Smart", true, "Materials that wear and weather by themselves"),
            desk,
        );
        let decals = button(second, Icon::Sticker, "Decal", owner.is_some(), "Project an image or a line of text");
        egui::Popup::menu(&decals).show(|ui| decal::menu(ui, desk));
        let bakes =
            button(third, Icon::Flame, "Bake", owner.is_some(), "Occlusion, normals from a dense mesh, and other maps");
        owner.into_iter().for_each(|owner| bake::popup(&bakes, desk, owner));
    });
}

fn active_channel(desk: &Desk) -> Option<ChannelId> {
    desk.bench.project.active_channel().map(|(_, channel)| channel.id)
}

fn shows_whole_stack(desk: &Desk) -> bool {
    desk.bench.brushes.material().is_some()
}

pub fn change(desk: &mut Desk, layer: &Layer, form: impl FnOnce(&mut Desk, &mut LayerSettings)) {
    let command = |change| {
        LayerCommand::SetLayer(LayerChange { layer: Some(LayerName::Row(layer.id)), change, ..LayerChange::default() })
    };
    desk.change(&layer.settings(active_channel(desk)), form, command);
}

/// The blend mode and the adjustments are those of `channel`.
fn blending(ui: &mut Ui, settings: &mut LayerSettings, channel: Option<&Channel>) {
    ui.spacing_mut().item_spacing.x = 3.0;
    let (words, adds) = (channel.map_or("", words_for), channel.is_some_and(|channel| channel.role == Role::Height));
    let shown = if adds && settings.blend != Blend::Subtract { Blend::Add } else { settings.blend };
    let chosen = BLENDS.into_iter().find(|(blend, _)| *blend == shown).map_or("", |(_, words)| words);
    let list = egui::ComboBox::from_id_salt("blend").selected_text(chosen).width(ui.available_width() - 132.0);
    let list = list.height(340.0).truncate().show_ui(ui, |ui| {
        for (blend, words) in
            BLENDS.into_iter().filter(|(blend, _)| !adds || [Blend::Add, Blend::Subtract].contains(blend))
        {
            ui.selectable_value(&mut settings.blend, blend, words);
        }
    });
    list.response.on_hover_text(format!("Blend mode, in {words}"));
    let mut percent = (settings.opacity * 100.0).round();
    let opacity = Number { value: &mut percent, suffix: " %", range: 0.0..=100.0 };
    if ui.add_sized([62.0, 22.0], opacity).on_hover_text("Opacity").changed() {
        settings.opacity = percent / 100.0;
    }
    settings.alpha_lock ^=
        form::icon_toggle(ui, Icon::Grid2x2, "Alpha lock: paint only where this layer has paint", settings.alpha_lock)
            .clicked();
    ui.add_enabled_ui(!adds, |ui| adjustments(ui, settings, words));
}

fn adjustments(ui: &mut Ui, settings: &mut LayerSettings, channel: &str) {
    let LayerSettings { black_point, white_point, gamma, hue, saturation, .. } = LayerSettings::default();
    let neutral = LayerSettings { black_point, white_point, gamma, hue, saturation, ..settings.clone() };
    let button = form::icon_toggle(ui, Icon::SlidersHorizontal, "Levels and hue", *settings != neutral);
    let popup = egui::Popup::from_toggle_button_response(&button);
    popup.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(284.0);
        ui.strong(format!("Levels and hue of {}, in {channel}", settings.name));
        form::share(ui, "Black point", &mut settings.black_point);
        form::share(ui, "White point", &mut settings.white_point);
        form::slider(ui, "Gamma", &mut settings.gamma, 0.1..=10.0, true, (1.0, ""));
        settings.gamma = settings.gamma.clamp(0.1, 10.0);
        form::slider(ui, "Hue shift", &mut settings.hue, -180.0..=180.0, false, (1.0, "°"));
        form::slider(ui, "Saturation", &mut settings.saturation, 0.0..=2.0, false, (100.0, " %"));
        if ui.add_enabled(*settings != neutral, egui::Button::new("Put them back")).clicked() {
            *settings = neutral;
        }
    });
}

/// Each channel has a base layer. In the whole stack, the active channel's stands for all that are untouched.
fn list(ui: &mut Ui, desk: &mut Desk, stack: &PaintStack, layers: &[Layer], depth: u8) {
    let (channel, is_whole) = (active_channel(desk), shows_whole_stack(desk));
    let active = desk.bench.project.active_layer().map(|layer| layer.id);
    let is_listed = |layer: &&Layer| {
        channel.is_some_and(|channel| layer.has(channel))
            || Some(layer.id) == active
            || is_whole && !layer.is_untouched_base()
    };
    for layer in layers.iter().filter(is_listed) {
        ui.push_id(layer.id, |ui| layer_row::show(ui, desk, stack, layer, depth));
        if !layer_row::is_closed(ui, layer) {
            list(ui, desk, stack, layer.children(), depth + 1);
        }
    }
}

/// An icon, words, a key, and the command if it can be given now.
type Deed = (Icon, &'static str, &'static str, Option<LayerCommand>);

fn deeds(desk: &Desk, stack: &PaintStack, subject: Option<&Layer>) -> [Deed; 7] {
    let (layer, whole_stack) = (|| subject.map(|layer| Some(LayerName::Row(layer.id))), shows_whole_stack(desk));
    let shift = |to: Way| {
        let within =
            active_channel(desk).filter(|channel| !whole_stack && subject.is_some_and(|own| own.has(*channel)));
        to.place(&stack.layers, subject?.id, within, None)?;
        Some(LayerCommand::MoveLayer { layer: layer()?, to, target: None, whole_stack })
    };
    let merging = match subject.map(|layer| &layer.content) {
        Some(Content::Folder(_)) => "Merge the folder into one layer",
        Some(Content::Base) => "Turn into pixels",
        _ => "Merge down",
    };
    [
        (Icon::Copy, "Duplicate", "<duplicate>", layer().map(|layer| LayerCommand::DuplicateLayer { layer })),
        (Icon::ArrowDownToLine, merging, "", layer().map(|layer| LayerCommand::MergeDown { layer, whole_stack })),
        (Icon::ChevronUp, "Move up", "", shift(Way::Up)),
        (Icon::ChevronDown, "Move down", "", shift(Way::Down)),
        (Icon::FolderInput, "Move into the folder beside it", "", shift(Way::Into)),
        (Icon::FolderOutput, "Move out of its folder", "", shift(Way::Out)),
        (Icon::Trash2, "Delete the layer", "<delete>", layer().map(|layer| LayerCommand::DeleteLayer { layer })),
    ]
}

/// Returns whether the layer is to be renamed.
pub fn menu(ui: &mut Ui, desk: &mut Desk, stack: &PaintStack, layer: &Layer) -> bool {
    let renames = ui.button(theme::worded(Icon::Pencil, "Rename")).clicked();
    for (icon, words, key, command) in deeds(desk, stack, Some(layer)) {
        if ui.add_enabled(command.is_some(), form::menu_item(ui, &theme::worded(icon, words), key)).clicked() {
            desk.send_any(command);
        }
    }
    ui.separator();
    masks::menu(ui, desk, layer);
    renames
}

fn buttons(ui: &mut Ui, desk: &mut Desk, stack: &PaintStack, active: Option<&Layer>) {
    const COUNT: f32 = 12.0;
    let spacing = ui.spacing_mut();
    (spacing.item_spacing.x, spacing.interact_size.x) = (0.0, 0.0);
    ui.spacing_mut().button_padding.x = ((ui.available_width() / COUNT - 14.0) / 2.0).floor();
    let add = |folder| LayerCommand::AddLayer(NewLayer { folder, ..NewLayer::default() });
    if form::icon_button(ui, Icon::Plus, "Add a layer", true) {
        desk.send(add(false));
    }
    library::popup(&form::icon_toggle(ui, Icon::PaintBucket, "Add a fill", false), desk, Holder::NewFill, None);
    if form::icon_button(ui, Icon::FolderPlus, "Add a folder", true) {
        desk.send(add(true));
    }
    if form::icon_button(ui, Icon::ImagePlus, "Add an image as a layer", true) {
        let last = desk.bench.project.selected_owner().map_or(0, |owner| owner.slots.len().saturating_sub(1));
        desk.browse(Purpose::ImageLayer { material: desk.bench.viewpoint.options.uv_material.min(last) });
    }
    let button = ui.add_enabled_ui(active.is_some(), |ui| form::icon_toggle(ui, Icon::Contrast, "Mask", false)).inner;
    egui::Popup::menu(&button).show(|ui| active.into_iter().for_each(|layer| masks::menu(ui, desk, layer)));
    for (icon, words, _, command) in deeds(desk, stack, active) {
        if form::icon_button(ui, icon, words, command.is_some()) {
            desk.send_any(command);
        }
    }
}
