//! The Edit panel: the selection's transform, material, body and forces; or, with none, the scene's own settings.

mod forces;
mod frame;
mod level;
pub mod lighting;
mod scatter;
mod world;

use egui::Ui;
pub use scatter::Covering;
pub use world::walker;

use super::theme::Icon;
use super::{Desk, animation, color, form, object_menu};
use crate::editor::commands::{ModelCommand, SceneCommand, Unit, UpAxis};
use crate::forces::LayerIndex;
use crate::geometry::{Shape, Vec3, degrees_of, rotation_of};
use crate::scene::links;
use crate::scene::{BodyKind, ColliderKind, Light, LightKind, Object, Properties, Source};

const LENGTHS: std::ops::RangeInclusive<f32> = 0.001..=1e5;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let Some(object) = desk.bench.project.selected() else { return world::show(ui, desk) };
    let form = |desk: &mut Desk, properties: &mut Properties| {
        let others = desk.bench.project.selection.all().len() - 1;
        if others > 0 {
            ui.weak(format!("The frame holds this and {others} more."));
        }
        transform(ui, properties, &mut desk.panels.is_scale_free);
        if let Some(own) = &mut properties.light {
            form::section(ui, "Light", true, |ui| light(ui, own));
        }
        if object.model.is_some() {
            ui.weak("Material, body and forces belong to the whole model. Click it once more to select it.");
            return animation::section(ui, desk, true);
        }
        actions(ui, desk, object, properties);
        let twins = links::twins(desk.bench.scene(), object).count();
        if twins > 0 {
            ui.horizontal(|ui| {
                ui.weak(format!("Linked to {twins} more"));
                if ui.button("Make unique").on_hover_text("Give it a mesh and paint of its own").clicked() {
                    desk.send(SceneCommand::MakeUnique { object: None });
                }
            });
        }
        animation::section(ui, desk, true);
        if let Some(source) = &object.source {
            form::section(ui, "Model file", false, |ui| file(ui, desk, object, source));
        }
        let acts = object.properties.is_sensor() || object.properties.sound.is_some();
        ui.push_id(acts, |ui| form::section(ui, "In the level", acts, |ui| level::show(ui, desk, object, properties)));
        if !desk.bench.scene().own_bounds(object.id).is_empty() {
            form::section(ui, "Scatter", false, |ui| scatter::show(ui, desk, object));
        }
        form::section(ui, "Dragging", false, |ui| frame::show(ui, desk));
        if let Some(own) = &mut properties.shape {
            form::section(ui, own.label(), false, |ui| shape(ui, own));
        }
        if let Some(area) = &mut properties.side_on {
            form::section(ui, "Side-on area", true, |ui| {
                form::numbers(ui, "Size", &mut area.size, " m", LENGTHS);
                form::numbers(ui, "Camera", &mut area.camera.0, " m", -1e5..=1e5);
            });
        }
        let has_surface = !desk.bench.scene().own_bounds(object.id).is_empty();
        if has_surface {
            form::section(ui, "Material", true, |ui| material(ui, object, properties));
        }
        let collides = has_surface || !properties.collider_shapes.is_empty();
        if collides || properties.light.is_none() && !properties.start {
            form::section(ui, "Body", has_surface, |ui| body(ui, properties, collides));
        }
        form::section(ui, "Forces", true, |ui| forces::show(ui, desk, object, has_surface));
    };
    desk.change(&object.properties, form, |change| SceneCommand::set(object.name(), change));
}

fn transform(ui: &mut Ui, properties: &mut Properties, is_scale_free: &mut bool) {
    if let Some(name) = form::text(ui, "Name", &properties.name) {
        properties.name = name;
    }
    form::vector(ui, "Position", &mut properties.position, " m");
    let mut degrees = degrees_of(properties.rotation);
    form::vector(ui, "Rotation", &mut degrees, "°");
    if degrees != degrees_of(properties.rotation) {
        properties.rotation = rotation_of(degrees);
    }
    let before = properties.scale;
    let row = ui.scope(|ui| form::vector(ui, "Scale", &mut properties.scale, "×")).response.rect;
    let link = egui::Rect::from_min_size(row.min + egui::vec2(58.0, 0.0), egui::vec2(26.0, row.height()));
    let (icon, words) =
        if *is_scale_free { (Icon::Unlink, "Link the three scales") } else { (Icon::Link, "Scale each axis alone") };
    *is_scale_free ^= form::icon_button(&mut ui.new_child(egui::UiBuilder::new().max_rect(link)), icon, words, true);
    let factor =
        (0..3).find(|&axis| properties.scale[axis] != before[axis]).map(|axis| properties.scale[axis] / before[axis]);
    // A negative factor is a mirroring, which is of one axis.
    if let Some(factor) = factor.filter(|factor| !*is_scale_free && factor.is_finite() && *factor > 0.0) {
        properties.scale = before * factor;
    }
    if properties.shear != Vec3::zeros() {
        form::vector(ui, "Shear", &mut properties.shear, "×");
    }
}

fn file(ui: &mut Ui, desk: &mut Desk, model: &Object, source: &Source) {
    form::row(ui, "Units", |ui, _| {
        for (unit, words) in Unit::ALL {
            if ui.selectable_label(model.properties.scale == unit.scale(), words).clicked() {
                desk.send(ModelCommand::Units { object: None, unit: Some(unit), up: None });
            }
        }
    });
    form::row(ui, "Up", |ui, _| {
        for (up, words) in [(UpAxis::Y, "Y"), (UpAxis::Z, "Z")] {
            if ui.selectable_label(model.properties.rotation.angle_to(&up.rotation()) < 1e-3, words).clicked() {
                desk.send(ModelCommand::Units { object: None, unit: None, up: Some(up) });
            }
        }
    });
    let meaning = format!(
        "Read {} again, keeping the paint (<reload_model>). A change to the file does so too",
        source.path.display()
    );
    if form::row(ui, "", |ui, _| ui.button("Reload model").on_hover_text(form::spell(ui, &meaning)).clicked()) {
        desk.send(ModelCommand::RELOAD_SELECTION);
    }
}

fn actions(ui: &mut Ui, desk: &mut Desk, object: &Object, properties: &mut Properties) {
    ui.horizontal(|ui| {
        ui.checkbox(&mut properties.locked, "Locked")
            .on_hover_text("The pointer passes through it, and it takes no paint");
        ui.menu_button("Duplicate", |ui| {
            for (linked, words) in [(false, "As a copy"), (true, "Linked, sharing mesh and paint")] {
                if ui.button(words).clicked() {
                    desk.send(SceneCommand::Duplicate { object: None, linked });
                }
            }
        });
        object_menu::make_planet(ui, desk, object);
    });
}

fn light(ui: &mut Ui, light: &mut Light) {
    form::choice(
        ui,
        "Kind",
        &mut light.kind,
        &[(LightKind::Point, "Point"), (LightKind::Spot, "Spot"), (LightKind::Directional, "Directional")],
    );
    color::row(ui, "Colour", &mut light.color);
    let is_far = light.kind == LightKind::Directional;
    form::number(ui, "Intensity", &mut light.intensity, if is_far { " lx" } else { " cd" }, 0.0..=1e6);
    if !is_far {
        form::number(ui, "Range", &mut light.range, " m", 0.0..=1e5).on_hover_text("0 has no end");
    }
    if light.kind == LightKind::Spot {
        form::number(ui, "Inner angle", &mut light.inner_angle, "°", 0.0..=light.outer_angle);
        form::number(ui, "Outer angle", &mut light.outer_angle, "°", light.inner_angle..=90.0);
    }
    form::row(ui, "", |ui, _| ui.checkbox(&mut light.shadows, "Casts shadows"));
}

fn shape(ui: &mut Ui, shape: &mut Shape) {
    let mut length = |label: &str, value: &mut f32| _ = form::number(ui, label, value, " m", LENGTHS);
    match shape {
        Shape::Sphere { radius } => length("Radius", radius),
        Shape::Capsule { radius, height } => {
            [("Radius", radius), ("Height", height)].into_iter().for_each(|(label, value)| length(label, value))
        }
        Shape::Torus { radius, tube } => {
            [("Radius", radius), ("Tube", tube)].into_iter().for_each(|(label, value)| length(label, value))
        }
        Shape::Box { size } => form::numbers(ui, "Size", size, " m", LENGTHS),
        Shape::Plane { size } => form::numbers(ui, "Size", size, " m", LENGTHS),
    }
}

fn material(ui: &mut Ui, object: &Object, properties: &mut Properties) {
    let named = object.variant_names().into_iter().map(|name| (Some(name.to_owned()), name));
    let variants: Vec<_> = std::iter::once((None, "As in the file")).chain(named).collect();
    if variants.len() > 1 {
        form::choice(ui, "Variant", &mut properties.variant, &variants);
    }
    color::row(ui, "Colour", &mut properties.color);
    let own = object.slots.first().map(|_| object.material(0).factors);
    let factors = [
        ("Roughness", &mut properties.roughness, own.map(|own| own.roughness)),
        ("Metallic", &mut properties.metallic, own.map(|own| own.metallic)),
    ];
    for (label, set, own) in factors {
        let shown = set.or(own).unwrap_or_default();
        let mut value = shown;
        form::share(ui, label, &mut value);
        if value != shown {
            *set = Some(value);
        }
    }
    form::share(ui, "Opacity", &mut properties.opacity);
}

fn body(ui: &mut Ui, properties: &mut Properties, collides: bool) {
    let kinds = [
        (BodyKind::Fixed, "Fixed"),
        (BodyKind::Dynamic, "Dynamic"),
        (BodyKind::Kinematic, "Kinematic"),
        (BodyKind::None, "None"),
    ];
    form::choice(ui, "Kind", &mut properties.body, &kinds);
    if properties.body != BodyKind::None && collides {
        use ColliderKind::*;
        let colliders = [
            (Auto, "Automatic"),
            (Mesh, "Mesh"),
            (Hull, "Convex hull"),
            (Compound, "A hull for each mesh"),
            (Box, "Box"),
            (Sphere, "Sphere"),
            (Capsule, "Capsule"),
        ];
        if properties.collider_shapes.is_empty() {
            form::choice(ui, "Collider", &mut properties.collider, &colliders);
        } else if form::row(ui, "Collider", |ui, _| {
            ui.button("Drop the file's own shapes").on_hover_text("Collide as it is drawn instead").clicked()
        }) {
            properties.collider_shapes.clear();
        }
        form::number(ui, "Friction", &mut properties.friction, " ×", 0.0..=10.0);
        form::share(ui, "Bounce", &mut properties.bounce);
    }
    match properties.body {
        BodyKind::Dynamic => {
            form::number(ui, "Mass", &mut properties.mass, " kg", 0.001..=1e6);
            form::number(ui, "Gravity", &mut properties.gravity_factor, " ×", -100.0..=100.0);
            form::vector(ui, "Velocity", &mut properties.velocity, " m/s");
            layer(ui, &mut properties.layer);
            form::switches(
                ui,
                [
                    (&mut properties.receives_forces, "Feels forces", "Off, no producer moves it"),
                    (&mut properties.ignore_masks, "Ignores masks", "Every producer acts on it, whatever its layers"),
                ],
            );
        }
        BodyKind::Kinematic => {
            form::vector(ui, "Spin", &mut properties.spin, "°/s");
            form::vector(ui, "Travel", &mut properties.travel, " m");
            form::number(ui, "Period", &mut properties.period, " s", 0.1..=1e4).on_hover_text("There and back");
        }
        BodyKind::Fixed | BodyKind::None => {}
    }
}

fn layer(ui: &mut Ui, layer: &mut LayerIndex) {
    let numbers: Vec<String> = LayerIndex::all().map(|layer| layer.number().to_string()).collect();
    form::choice(ui, "Layer", layer, &LayerIndex::all().zip(numbers.iter().map(String::as_str)).collect::<Vec<_>>());
}
