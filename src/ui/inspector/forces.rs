//! An object's forces, each as a card with every setting.

use egui::{Align, Layout, Ui};

use crate::checked::Change;
use crate::editor::brushes::Destination;
use crate::editor::commands::{ForceChange, ForceCommand, NewForce};
use crate::forces::{Curve, Force, ForceKind, ForceMode, ForceTypes, LayerIndex};
use crate::geometry::{Shape, Vec3};
use crate::scene::Object;
use crate::ui::number::Number;
use crate::ui::purpose::Purpose;
use crate::ui::theme::{self, Icon, worded};
use crate::ui::{Desk, form};

const KINDS: [(ForceKind, &str); 5] = [
    (ForceKind::Surface, "Surface"),
    (ForceKind::Collider, "Collider"),
    (ForceKind::Zone, "Zone"),
    (ForceKind::Point, "Point"),
    (ForceKind::Global, "Global"),
];

pub fn show(ui: &mut Ui, desk: &mut Desk, object: &Object, has_surface: bool) {
    for (index, force) in object.properties.forces.iter().enumerate() {
        let card = egui::Frame::new().fill(theme::RAISED).corner_radius(6).inner_margin(6);
        let form = |desk: &mut Desk, force: &mut Force| {
            ui.push_id(index, |ui| card.show(ui, |ui| Card { desk, object, index, has_surface }.show(ui, force)));
        };
        desk.change(force, form, |change| {
            ForceCommand::Force(ForceChange { object: object.name().into(), index, change })
        });
    }
    if ui.button(worded(Icon::Plus, "Add force")).clicked() {
        let kind = if has_surface { ForceKind::Surface } else { ForceKind::Point };
        let change = Change::between(&Force::default(), Force { kind, preview: true, ..Force::default() });
        desk.send(ForceCommand::AddForce(NewForce { object: object.name().into(), change }));
    }
}

struct Card<'a, 'b> {
    desk: &'a mut Desk<'b>,
    object: &'a Object,
    index: usize,
    has_surface: bool,
}

impl Card<'_, '_> {
    fn show(&mut self, ui: &mut Ui, force: &mut Force) {
        let (object, index, types) = (self.object.name().to_owned(), self.index, &self.desk.bench.scene().force_types);
        ui.horizontal(|ui| {
            ui.checkbox(&mut force.enabled, "Enabled");
            ui.checkbox(&mut force.preview, "Preview").on_hover_text("Show its shape, its reach and its direction");
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if form::icon_button(ui, Icon::X, "Remove this force", true) {
                    self.desk.send(ForceCommand::RemoveForce { object: object.clone(), index });
                }
                let flip = egui::Button::new(worded(Icon::ArrowUpDown, "Flip")).selected(force.invert);
                if ui.add(flip).on_hover_text("Reverse its direction").clicked() {
                    self.desk.send(ForceCommand::Flip { object, index });
                }
            });
        });
        let kinds: Vec<_> =
            KINDS.into_iter().filter(|(kind, _)| self.has_surface || *kind != ForceKind::Collider).collect();
        form::choice(ui, "Kind", &mut force.kind, &kinds);
        let names: Vec<_> = types.all().iter().map(|known| (known.name.clone(), known.name.as_str())).collect();
        form::choice(ui, "Type", &mut force.type_name, &names);
        let unit = unit_of(types, force);
        form::number(ui, "Strength", &mut force.strength, unit, -1e6..=1e6);
        if force.has_direction() {
            let before = force.direction;
            form::numbers(ui, "Direction", force.direction.as_mut_slice(), "", -1.0..=1.0);
            force.direction = if force.direction == Vec3::zeros() { before } else { force.direction };
        } else {
            form::number(ui, "Range", &mut force.range, " m", 0.0..=1e6).on_hover_text("Full strength up to here");
            form::choice(
                ui,
                "Curve",
                &mut force.curve,
                &[(Curve::Linear, "Linear"), (Curve::InverseSquare, "Inverse square")],
            );
        }
        if force.kind != ForceKind::Global {
            form::number(ui, "Falloff", &mut force.falloff, " m", 0.0..=1e6)
                .on_hover_text("How much further it reaches");
        }
        if force.has_shape() {
            self.shape(ui, force);
        }
        if force.kind == ForceKind::Surface && force.shape.is_none() && force.model.is_none() {
            let mut names: Vec<&str> = self.object.paint.channels.iter().map(|channel| channel.name.as_str()).collect();
            let present = force.paint.clone();
            for name in present.as_deref().into_iter().chain([Destination::GRAVITY.channel]) {
                names.extend((!names.contains(&name)).then_some(name));
            }
            let options: Vec<_> = [(None, "All over")]
                .into_iter()
                .chain(names.into_iter().map(|name| (Some(name.to_owned()), name)))
                .collect();
            form::choice(ui, "Only on", &mut force.paint, &options);
        } else {
            force.paint = None;
        }
        if !force.within.is_empty()
            && form::row(ui, "Within", |ui, _| {
                ui.button("Drop the file's own volume").on_hover_text("It acts only inside that volume").clicked()
            })
        {
            force.within.clear();
        }
        order(ui, force);
    }

    fn shape(&mut self, ui: &mut Ui, force: &mut Force) {
        const OWN: &str = "The object's own";
        const MODEL: &str = "A simpler mesh…";
        let present = force.shape.map_or(if force.model.is_some() { MODEL } else { OWN }, |shape| shape.label());
        let all =
            self.has_surface.then_some(OWN).into_iter().chain(Shape::ALL.map(|shape| shape.label())).chain([MODEL]);
        let mut chosen = present;
        form::choice(ui, "Shape", &mut chosen, &all.map(|words| (words, words)).collect::<Vec<_>>());
        if chosen == MODEL && present != MODEL {
            self.desk.browse(Purpose::StandIn { object: self.object.name().into(), index: self.index });
        } else if chosen != present {
            (force.shape, force.model) = (Shape::ALL.into_iter().find(|shape| shape.label() == chosen), None);
        } else if present == OWN && !self.has_surface {
            force.shape = Some(Shape::Box { size: [4.0; 3] });
        }
        force.shape.iter_mut().for_each(|shape| super::shape(ui, shape));
        force
            .model
            .iter()
            .for_each(|path| _ = form::row(ui, "Mesh", |ui, _| ui.add(egui::Label::new(path).truncate())));
    }
}

/// How it stands among the other producers, and whom it acts on.
fn order(ui: &mut Ui, force: &mut Force) {
    let mut importance = force.importance() as f32;
    form::row(ui, "Importance", |ui, label| {
        let response = ui
            .add_sized([ui.available_width(), 22.0], Number { value: &mut importance, suffix: "", range: -1e6..=1e6 });
        if response.labelled_by(label).on_hover_text("1 wins over 2, then come -1, -2, and 0 last").changed() {
            force.importance = Some(importance.round() as i32);
        }
    });
    let numbers =
        |layers: &Vec<LayerIndex>| layers.iter().map(|layer| layer.number().to_string()).collect::<Vec<_>>().join(", ");
    form::row(ui, "Layers", |ui, label| {
        let words = force
            .layers
            .as_ref()
            .map_or("All".into(), |layers| if layers.is_empty() { "None".into() } else { numbers(layers) });
        let response =
            ui.add_sized([ui.available_width(), 22.0], egui::Button::new(words).truncate()).labelled_by(label);
        let popup = egui::Popup::from_toggle_button_response(&response)
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        popup.show(|ui| layer_mask(ui, &mut force.layers));
    });
    form::switches(
        ui,
        [
            (&mut force.overrides, "Override", "Always has the last word"),
            (&mut force.additive, "Additive", "Adds to the others, masks nothing and is never masked"),
            (&mut force.invert, "Invert", "Pushes where it would pull"),
        ],
    );
    if force.has_direction() {
        form::switches(ui, [(&mut force.world_axes, "World axes", "The direction does not turn with the object")]);
    }
}

fn layer_mask(ui: &mut Ui, mask: &mut Option<Vec<LayerIndex>>) {
    ui.horizontal(|ui| {
        for (words, chosen) in [("All", None), ("None", Some(Vec::new()))] {
            ui.selectable_value(mask, chosen, words);
        }
    });
    egui::Grid::new("layers").spacing([3.0, 3.0]).min_col_width(28.0).show(ui, |ui| {
        for layer in LayerIndex::all() {
            let has = |other: &LayerIndex| mask.as_ref().is_none_or(|layers| layers.contains(other));
            if ui
                .add(egui::Button::new(layer.number().to_string()).selected(has(&layer)).min_size([28.0, 22.0].into()))
                .clicked()
            {
                *mask = Some(LayerIndex::all().filter(|other| has(other) != (*other == layer)).collect());
            }
            if layer.number() % 8 == 7 {
                ui.end_row();
            }
        }
    });
}

fn unit_of(types: &ForceTypes, force: &Force) -> &'static str {
    match types.index_of(&force.type_name).map(|index| types.all()[index].mode) {
        Ok(ForceMode::Force) => " N",
        Ok(ForceMode::Acceleration) => " m/s²",
        Ok(ForceMode::Impulse) => " N·s a step",
        Ok(ForceMode::VelocityChange) => " m/s a step",
        Ok(ForceMode::None) | Err(_) => "",
    }
}
