//! The presets, each with a picture of its stroke.

use egui::{Button, ColorImage, Ui, vec2};

use super::{cached_texture, color_of};
use crate::editor::commands::BrushCommand;
use crate::paint::{Brush, Preset};
use crate::ui::theme::{Icon, worded};
use crate::ui::{Desk, form};

const PREVIEW: [u32; 2] = [240, 56];

/// Colour, size and symmetry are the user's, whichever preset is in hand.
fn is_in_hand(preset: &Preset, brush: &Brush) -> bool {
    let Brush { color, size, uv_size, fill, tolerance, align, .. } = *brush;
    Brush { color, size, uv_size, fill, tolerance, align, symmetry: brush.symmetry.clone(), ..preset.brush.clone() }
        == *brush
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let (presets, brush) = (desk.bench.brushes.presets(), desk.bench.brushes.in_hand());
    let in_hand = presets.iter().rfind(|preset| is_in_hand(preset, brush));
    form::row(ui, "Preset", |ui, label| {
        let list = egui::ComboBox::from_id_salt("presets")
            .selected_text(in_hand.map_or("Changed", |preset| &preset.name))
            .width(ui.available_width());
        let list = list.height(430.0).truncate().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        let shown = list.show_ui(ui, |ui| {
            ui.set_width(262.0);
            ui.spacing_mut().item_spacing.y = 2.0;
            presets.iter().for_each(|preset| {
                entry(ui, desk, preset, in_hand.is_some_and(|in_hand| std::ptr::eq(in_hand, preset)))
            });
            ui.separator();
            let suggested = || {
                (1..)
                    .map(|number| format!("My brush {number}"))
                    .find(|name| presets.iter().all(|preset| preset.name != *name))
            };
            let typed = form::text(ui, "Save as", "");
            let name = typed.or(ui.button(worded(Icon::Save, "Save this brush")).clicked().then(suggested).flatten());
            desk.send_any(name.map(|name| BrushCommand::SavePreset { name }));
        });
        shown.response.labelled_by(label);
    });
}

fn entry(ui: &mut Ui, desk: &mut Desk, preset: &Preset, is_in_hand: bool) {
    let texture =
        cached_texture(ui, egui::Id::unique(("preset", &preset.name, preset.is_own)), preset.brush.clone(), || {
            ColorImage::new(
                PREVIEW.map(|side| side as usize),
                preset.preview(PREVIEW).to_image().pixels().map(|pixel| color_of(pixel.0)).collect(),
            )
        });
    ui.horizontal(|ui| {
        let picture = egui::Image::new((texture.id(), vec2(120.0, 28.0)));
        let button = Button::selectable(is_in_hand, (picture, preset.name.as_str(), egui::Atom::grow()))
            .image_tint_follows_text_color(true);
        if ui.add_sized([230.0, 30.0], button.truncate()).clicked() {
            desk.send(BrushCommand::Preset { name: preset.name.clone() });
            ui.close();
        }
        if preset.is_own && form::icon_button(ui, Icon::Trash2, "Delete this preset", true) {
            desk.send(BrushCommand::DeletePreset { name: preset.name.clone() });
        }
    });
}
