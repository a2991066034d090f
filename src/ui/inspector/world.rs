//! Settings of the scene as a whole: the walker, and the types that forces come in.

use egui::Ui;

use crate::checked::{Change, Numbers};
use crate::editor::commands::{ForceCommand, SceneCommand, TypeChange};
use crate::forces::{ForceMode, ForceType};
use crate::scene::{Avatar, Player, Properties, level};
use crate::ui::purpose::Purpose;
use crate::ui::theme::{Icon, worded};
use crate::ui::{Desk, color, form};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    ui.heading("Scene");
    ui.weak("Click an object to change it.");
    form::section(ui, "Walker", true, |ui| walker(ui, desk));
    form::section(ui, "Force types", false, |ui| force_types(ui, desk));
}

pub fn walker(ui: &mut Ui, desk: &mut Desk) {
    let form = |desk: &mut Desk, player: &mut Player| {
        form::number(ui, "Height", &mut player.height, " m", 0.01..=100.0);
        form::number(ui, "Mass", &mut player.mass, " kg", 0.01..=1e5);
        form::number(ui, "Walk speed", &mut player.walk_speed, " m/s", 0.0..=100.0);
        form::number(ui, "Run speed", &mut player.run_speed, " m/s", 0.0..=100.0);
        form::number(ui, "Jump height", &mut player.jump_height, " m", 0.0..=1000.0);
        form::share(ui, "Air control", &mut player.air_control);
        form::number(ui, "Slope limit", &mut player.slope_limit, "°", 1.0..=89.0);
        super::layer(ui, &mut player.layer);
        form::row(ui, "", |ui, _| ui.checkbox(&mut player.jetpack, "Jetpack"));
        ui.add_enabled_ui(player.jetpack, |ui| form::number(ui, "Fuel", &mut player.fuel, " s", 0.1..=1e4));
        player.position.iter_mut().for_each(|start| form::numbers(ui, "Start", &mut start.0, " m", -1e6..=1e6));
        if let Some(walker) = desk.bench.simulation.on_foot()
            && ui.button(worded(Icon::MapPin, "Start here from now on")).clicked()
        {
            player.position = Some(Numbers::from(walker.feet()));
        }
    };
    desk.change(&desk.bench.scene().player, form, SceneCommand::player);
    figure(ui, desk);
}

fn figure(ui: &mut Ui, desk: &mut Desk) {
    let avatar = level::avatar(desk.bench.scene());
    form::row(ui, "Figure", |ui, _| {
        let words = worded(Icon::PersonStanding, avatar.map_or("Choose a model…", |(model, _)| model.name()));
        if ui.button(words).clicked() {
            desk.browse(Purpose::Avatar);
        }
        if avatar.is_some() && form::icon_button(ui, Icon::X, "Back to the built-in figure", true) {
            desk.send(SceneCommand::avatar(None));
        }
    });
    let Some((model, avatar)) = avatar else { return };
    let form = |_: &mut Desk, properties: &mut Properties| {
        let Some(changed) = &mut properties.avatar else { return };
        let options =
            Vec::from_iter(model.clips().iter().enumerate().map(|(index, clip)| (Some(index), clip.name.as_str())));
        for ((label, found), named) in Avatar::MOVEMENTS
            .into_iter()
            .zip(avatar.clips(model))
            .zip(changed.named_mut())
            .filter(|_| !options.is_empty())
        {
            let mut chosen = found;
            form::choice(ui, label, &mut chosen, &options);
            if chosen != found {
                *named = chosen.map(|index| model.clips()[index].name.clone());
            }
        }
        form::row(ui, "", |ui, _| ui.checkbox(&mut changed.turned, "Faces the other way"));
    };
    desk.change(&model.properties, form, |change| SceneCommand::set(model.name(), change));
}

fn force_types(ui: &mut Ui, desk: &mut Desk) {
    let types = &desk.bench.scene().force_types;
    for force_type in types.all() {
        let form = |_: &mut Desk, changed: &mut ForceType| {
            egui::CollapsingHeader::new(&force_type.name).show(ui, |ui| {
                color::row(ui, "Colour", &mut changed.color);
                let modes = [
                    (ForceMode::Acceleration, "Acceleration"),
                    (ForceMode::Force, "Force"),
                    (ForceMode::Impulse, "Impulse"),
                    (ForceMode::VelocityChange, "Velocity change"),
                    (ForceMode::None, "Moves nothing"),
                ];
                form::choice(ui, "Mode", &mut changed.mode, &modes);
                form::switches(ui, [(&mut changed.gravity, "Is gravity", "The walker stands up against it")]);
                ui.weak("May be masked by");
                for other in types.all() {
                    if ui.checkbox(&mut force_type.is_masked_by(&other.name), &other.name).changed() {
                        let masks = types
                            .all()
                            .iter()
                            .filter(|each| force_type.is_masked_by(&each.name) != (each.name == other.name));
                        changed.masked_by = Some(masks.map(|each| each.name.clone()).collect());
                    }
                }
            });
        };
        let named = |change| ForceCommand::ForceType(TypeChange { name: force_type.name.clone(), change });
        desk.change(force_type, form, named);
    }
    let typed = form::text(ui, "New type", "");
    let suggested = || (1..).map(|number| format!("type {number}")).find(|name| types.index_of(name).is_err());
    if let Some(name) = typed.or(ui.button(worded(Icon::Plus, "Add type")).clicked().then(suggested).flatten()) {
        desk.send(ForceCommand::ForceType(TypeChange { name, change: Change::default() }));
    }
}
