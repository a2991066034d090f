//! The settings of a mask's generator.

use egui::Ui;

use crate::editor::commands::{LayerCommand, LayerName, MaskChange};
use crate::paint::{Generator, GeneratorKind, Layer, NoisePattern};
use crate::ui::{Desk, form};

pub const KINDS: [(GeneratorKind, &str); 5] = [
    (GeneratorKind::Edges, "Edges"),
    (GeneratorKind::Cavities, "Cavities"),
    (GeneratorKind::Noise, "Noise"),
    (GeneratorKind::Settled, "Where things settle"),
    (GeneratorKind::Runoff, "Where water runs"),
];

const PATTERNS: [(NoisePattern, &str); 4] = [
    (NoisePattern::Clouds, "Clouds"),
    (NoisePattern::Cells, "Cells"),
    (NoisePattern::Scratches, "Scratches"),
    (NoisePattern::Grain, "Grain"),
];

pub fn show(ui: &mut Ui, desk: &mut Desk, layer: &Layer) {
    let Some(generator) = layer.mask.as_ref().and_then(|mask| mask.generator) else { return };
    let form = |_: &mut Desk, own: &mut Generator| {
        form::choice(ui, "Generator", &mut own.kind, &KINDS);
        form::share(ui, "Amount", &mut own.amount);
        form::share(ui, "Contrast", &mut own.contrast);
        ui.add_enabled_ui(own.kind != GeneratorKind::Noise, |ui| form::share(ui, "Break-up", &mut own.breakup));
        form::section(ui, "Its noise", false, |ui| noise(ui, own));
    };
    let command = |change| {
        let (layer, generator) = (Some(LayerName::Row(layer.id)), Some(Some(change)));
        LayerCommand::Mask(MaskChange { layer, generator, ..MaskChange::default() })
    };
    desk.change(&generator, form, command);
    ui.separator();
}

fn noise(ui: &mut Ui, generator: &mut Generator) {
    form::choice(ui, "Pattern", &mut generator.pattern, &PATTERNS);
    ui.horizontal(|ui| {
        let mut suits = generator.size == 0.0;
        if ui.checkbox(&mut suits, "Its size suits the object").changed() {
            generator.size = if suits { 0.0 } else { 0.1 };
        }
        generator.seed = generator.seed.wrapping_add(ui.button("Reshuffle").clicked().into());
    });
    if generator.size > 0.0 {
        form::slider(ui, "Noise size", &mut generator.size, 0.005..=20.0, true, (100.0, " cm"));
    }
}
