//! Scattering the selected object: with the brush, or over the whole of another.

use egui::Ui;

use crate::editor::commands::{DressingCommand, Scatter};
use crate::editor::tools::ScatterBrush;
use crate::paint::Role;
use crate::scene::Object;
use crate::scene::scatter::Upright;
use crate::ui::theme::{Icon, worded};
use crate::ui::{Desk, form};

/// What the Cover button would do.
pub struct Covering {
    on: String,
    mask: Option<String>,
    count: f32,
    seed: u64,
}

impl Default for Covering {
    fn default() -> Self {
        Self { on: String::new(), mask: None, count: 100.0, seed: 0 }
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk, object: &Object) {
    let usual = ScatterBrush::default().planting(object.id).spacing_in(desk.bench.scene());
    let form = |_: &mut Desk, brush: &mut ScatterBrush| {
        ui.horizontal(|ui| {
            for (icon, words, erases) in [(Icon::Sprout, "Plant by brush", false), (Icon::Eraser, "Erase", true)] {
                let is_on = brush.object.as_deref() == Some(object.name()) && brush.erase == erases;
                if ui.add(egui::Button::new(worded(icon, words)).selected(is_on)).clicked() {
                    (brush.object, brush.erase) = ((!is_on).then(|| object.name().into()), erases);
                }
            }
        });
        form::slider(ui, "Radius", &mut brush.radius, 0.1..=50.0, true, (1.0, " m"));
        let mut spacing = brush.spacing.unwrap_or(usual);
        if form::number(ui, "Spacing", &mut spacing, " m", 0.0..=1e4).changed() {
            brush.spacing = Some(spacing);
        }
        let [least, most] = &mut brush.scale;
        form::number(ui, "Smallest", least, " ×", 0.01..=*most);
        form::number(ui, "Largest", most, " ×", *least..=100.0);
        form::choice(
            ui,
            "Stand",
            &mut brush.up,
            &[(Upright::Gravity, "Against gravity"), (Upright::Surface, "On the surface")],
        );
        form::row(ui, "", |ui, _| {
            ui.checkbox(&mut brush.solid, "Solid").on_hover_text("The copies collide, and cost more")
        });
    };
    desk.change(&desk.bench.scatter_brush, form, DressingCommand::ScatterBrush);
    ui.separator();
    cover(ui, desk, object);
}

fn cover(ui: &mut Ui, desk: &mut Desk, object: &Object) {
    let (scene, covering) = (desk.bench.scene(), &mut desk.panels.covering);
    let is_ground = |own: &&Object| {
        (own.is_model || !own.parts.is_empty()) && !own.properties.scattered && !scene.is_within(own.id, object.id)
    };
    let grounds = Vec::from_iter(scene.notable_owners().map(|owner| &**owner).filter(is_ground));
    let chosen = grounds.iter().find(|own| own.name() == covering.on);
    let Some(on) = chosen.or(grounds.iter().find(|own| Some(own.id) == object.parent)).or(grounds.first()) else {
        return;
    };
    covering.on = on.name().into();
    form::choice(
        ui,
        "Or all over",
        &mut covering.on,
        &Vec::from_iter(grounds.iter().map(|own| (own.name().to_owned(), own.name()))),
    );
    let channels = on.paint.channels.iter().filter(|channel| channel.role != Role::Height);
    let masks = Vec::from_iter(
        [(None, "Everywhere")].into_iter().chain(channels.map(|own| (Some(own.name.clone()), own.name.as_str()))),
    );
    covering.mask.take_if(|name| on.paint.channel(name).is_none());
    form::choice(ui, "Painted in", &mut covering.mask, &masks);
    form::number(ui, "Count", &mut covering.count, "", 1.0..=1e5);
    let (covers, clears) =
        form::row(ui, "", |ui, _| (ui.button("Cover it").clicked(), ui.button("Erase all").clicked()));
    let (ScatterBrush { spacing, scale, up, solid, .. }, name) =
        (desk.bench.scatter_brush.clone(), object.name().to_owned());
    covering.seed += u64::from(covers);
    let (on, mask, count, seed) = (covering.on.clone(), covering.mask.clone(), covering.count as usize, covering.seed);
    if covers {
        desk.send(DressingCommand::Scatter(Scatter { object: name, on, count, seed, spacing, scale, mask, up, solid }));
    } else if clears {
        desk.send(DressingCommand::Unscatter { object: Some(name), on: Some(on) });
    }
}
