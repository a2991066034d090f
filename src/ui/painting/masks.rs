//! What can be done to a layer's mask.

use egui::{Button, Ui};

use super::generator;
use crate::checked::Change;
use crate::editor::commands::{LayerCommand, LayerName, MaskChange, MaskStart, ViewCommand};
use crate::editor::view::ViewOptions;
use crate::paint::{Generator, Layer};
use crate::ui::Desk;
use crate::ui::theme::{Icon, worded};

fn of(layer: &Layer) -> MaskChange {
    MaskChange { layer: Some(LayerName::Row(layer.id)), ..MaskChange::default() }
}

/// Makes the layer the active one, with strokes going into its mask or else onto itself.
pub fn editing(layer: &Layer, is_on: bool) -> LayerCommand {
    LayerCommand::Mask(MaskChange { edit: Some(is_on), ..of(layer) })
}

fn starting(layer: &Layer, start: MaskStart) -> LayerCommand {
    LayerCommand::Mask(MaskChange { start: Some(start), edit: Some(true), ..of(layer) })
}

/// For a fill, which takes paint in no other way.
pub fn offer(ui: &mut Ui, desk: &mut Desk, layer: &Layer) {
    let (words, command) = match layer.mask {
        Some(_) => ("Paint its mask", editing(layer, true)),
        None => ("Mask it, and paint where it shows", starting(layer, MaskStart::Black)),
    };
    if ui.add_sized([ui.available_width(), 22.0], Button::new(worded(Icon::Contrast, words))).clicked() {
        desk.send(command);
    }
}

pub fn menu(ui: &mut Ui, desk: &mut Desk, layer: &Layer) {
    let Some(mask) = &layer.mask else {
        for (words, start) in [
            ("Add a black mask, which hides all", MaskStart::Black),
            ("Add a white mask, which shows all", MaskStart::White),
        ] {
            if ui.button(words).clicked() {
                desk.send(starting(layer, start));
            }
        }
        return generators(ui, desk, layer);
    };
    let [mut is_edited, mut is_alone, mut is_enabled] =
        [desk.bench.project.active.edits_mask_of(layer), desk.bench.viewpoint.options.mask, mask.is_enabled];
    if ui.checkbox(&mut is_edited, "Paint the mask").changed() {
        desk.send(editing(layer, is_edited));
    }
    if ui.checkbox(&mut is_alone, "View it alone").changed() {
        desk.send(ViewCommand::View(Change::<ViewOptions>::of(|options| options.mask = Some(is_alone))));
    }
    if ui.checkbox(&mut is_enabled, "Switched on").changed() {
        desk.send(LayerCommand::Mask(MaskChange { enabled: Some(is_enabled), ..of(layer) }));
    }
    for (words, change) in [
        ("Invert the mask", MaskChange { invert: true, ..of(layer) }),
        ("Apply the mask", MaskChange { apply: true, ..of(layer) }),
        ("Remove the mask", MaskChange { remove: true, ..of(layer) }),
    ] {
        if ui.button(words).clicked() {
            desk.send(LayerCommand::Mask(change));
        }
    }
    generators(ui, desk, layer);
}

fn generators(ui: &mut Ui, desk: &mut Desk, layer: &Layer) {
    ui.separator();
    if layer.mask.as_ref().is_some_and(|mask| mask.generator.is_some()) {
        let removing = LayerCommand::Mask(MaskChange { generator: Some(None), ..of(layer) });
        return desk.send_any(ui.button("Remove its generator").clicked().then_some(removing));
    }
    for (kind, words) in generator::KINDS {
        if ui.button(worded(Icon::Sparkles, words)).on_hover_text("A mask that is generated, and stays live").clicked()
        {
            let generator = Some(Some(Change::<Generator>::of(|own| own.kind = Some(kind))));
            desk.send(LayerCommand::Mask(MaskChange { generator, edit: Some(true), ..of(layer) }));
        }
    }
}
