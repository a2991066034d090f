//! Adding a decal, and the settings of one that its frame cannot reach.

use egui::Ui;

use crate::editor::commands::{DecalKeys, LayerChange, LayerCommand, LayerName, NewLayer};
use crate::paint::{Layer, LayerId};
use crate::ui::purpose::Purpose;
use crate::ui::theme::{Icon, worded};
use crate::ui::{Desk, form};

/// For a decal that there is, or else for a new one.
pub fn command(layer: Option<LayerId>, keys: DecalKeys) -> LayerCommand {
    let decal = Some(Box::new(keys));
    match layer {
        Some(id) => {
            LayerCommand::SetLayer(LayerChange { layer: Some(LayerName::Row(id)), decal, ..LayerChange::default() })
        }
        None => LayerCommand::AddLayer(NewLayer { decal, ..NewLayer::default() }),
    }
}

pub fn menu(ui: &mut Ui, desk: &mut Desk) {
    if ui.button(worded(Icon::Type, "A line of text")).clicked() {
        desk.send(command(None, DecalKeys { text: Some("Text".into()), ..DecalKeys::default() }));
    }
    if ui.button(worded(Icon::Image, "An image…")).clicked() {
        desk.browse(Purpose::Decal(None));
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk, layer: &Layer) {
    let Some((decal, owner)) = layer.decal.as_ref().zip(desk.bench.project.selected_owner()) else { return };
    let mut keys = DecalKeys::default();
    match decal.artwork.text() {
        Some(text) => keys.text = form::text(ui, "Text", text),
        None if form::row(ui, "Image", |ui, _| ui.button("Choose another…").clicked()) => {
            desk.browse(Purpose::Decal(Some(layer.id)))
        }
        None => {}
    }
    let shown = decal.placed(&desk.bench.layout().placement(owner.id).affine()).scale.z;
    let mut depth = shown;
    form::slider(ui, "Reaches", &mut depth, 0.001..=20.0, true, (100.0, " cm"));
    keys.depth = (depth != shown).then_some(depth);
    desk.send_any((keys != DecalKeys::default()).then(|| command(Some(layer.id), keys)));
    ui.separator();
}
