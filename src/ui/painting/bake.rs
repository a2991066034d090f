//! What to bake, and from what.

use egui::{Button, Ui};

use crate::editor::commands::BakeCommand;
use crate::paint::MeshMap;
use crate::scene::Object;
use crate::ui::purpose::Purpose;
use crate::ui::{Desk, form};

const MAPS: [(MeshMap, &str); 7] = [
    (MeshMap::Occlusion, "Occlusion"),
    (MeshMap::Normal, "Normals"),
    (MeshMap::Curvature, "Curvature"),
    (MeshMap::Thickness, "Thickness"),
    (MeshMap::Position, "Position"),
    (MeshMap::WorldNormal, "World normal"),
    (MeshMap::Id, "Part id"),
];

pub fn popup(button: &egui::Response, desk: &mut Desk, owner: &Object) {
    // A popup's own memory, since a list within it would close one that egui remembers.
    let mut is_open = desk.panels.shows_bake ^ button.clicked();
    let popup = egui::Popup::from_response(button).close_behavior(egui::PopupCloseBehavior::IgnoreClicks);
    let is_done = popup.open_bool(&mut is_open).show(|ui| form(ui, desk, owner)).is_some_and(|shown| shown.inner);
    desk.panels.shows_bake = is_open && !is_done;
}

/// Returns whether the user is done with it.
fn form(ui: &mut Ui, desk: &mut Desk, owner: &Object) -> bool {
    ui.set_width(284.0);
    ui.strong(format!("Bake a map of {}", owner.name()));
    let (scene, keys) = (desk.bench.scene(), &mut desk.panels.bake);
    form::choice(ui, "Map", &mut keys.map, &MAPS);
    let others = scene.owners().filter(|other| other.id != owner.id && (other.is_model || !other.parts.is_empty()));
    let sources = Vec::from_iter(
        [(None, "Its own mesh")].into_iter().chain(others.map(|other| (Some(other.name().to_owned()), other.name()))),
    );
    keys.from.take_if(|name| sources.iter().all(|(known, _)| known.as_ref() != Some(name)));
    form::choice(ui, "From", &mut keys.from, &sources);
    let sides =
        [(None, "As its paint"), (Some(512), "512"), (Some(1024), "1024"), (Some(2048), "2048"), (Some(4096), "4096")];
    form::choice(ui, "Resolution", &mut keys.resolution, &sides);
    let casts_rays = matches!(keys.map, MeshMap::Occlusion | MeshMap::Thickness);
    if casts_rays {
        form::choice(
            ui,
            "Samples",
            &mut keys.samples,
            &[(Some(16), "16"), (Some(64), "64"), (Some(256), "256"), (Some(1024), "1024")],
        );
    }
    if casts_rays || keys.from.is_some() {
        let mut is_found = keys.distance.is_none();
        if ui.checkbox(&mut is_found, "Find the rays' distance by itself").changed() {
            keys.distance = (!is_found).then_some(0.1);
        }
        keys.distance
            .iter_mut()
            .for_each(|metres| form::slider(ui, "Distance", metres, 0.001..=50.0, true, (100.0, " cm")));
    }
    if keys.map == MeshMap::Occlusion && keys.from.is_none() {
        ui.checkbox(&mut keys.alone, "Other objects do not darken it");
    }
    let (keys, lacks_source) = (keys.clone(), keys.map == MeshMap::Normal && keys.from.is_none());
    ui.weak(if lacks_source {
        "Normals come from a dense mesh in the same place."
    } else {
        "It is kept as a layer, in the channel of its name."
    });
    let buttons = ui.horizontal(|ui| {
        let [bakes, writes] = [Button::new("Bake").selected(true), Button::new("Bake to a PNG…")]
            .map(|button| ui.add_enabled(!lacks_source, button).clicked());
        if bakes {
            desk.send(BakeCommand::Bake(keys));
        } else if writes {
            desk.browse(Purpose::Bake(keys));
        }
        ui.button("Close").clicked() || bakes || writes
    });
    buttons.inner
}
