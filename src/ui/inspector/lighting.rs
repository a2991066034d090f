//! The sky, the sun and the exposure. Every mode's panel ends with them.

use std::path::Path;

use egui::Ui;

use crate::checked::{Change, MOST_STOPS};
use crate::editor::commands::LightCommand;
use crate::geometry::Vec3;
use crate::material::Srgb;
use crate::scene::{Background, Environment, SkyName, SunSettings};
use crate::sky::BuiltIn;
use crate::ui::purpose::Purpose;
use crate::ui::theme::{Icon, worded};
use crate::ui::{Desk, color, form};

const SKIES: [(BuiltIn, &str); 4] =
    [(BuiltIn::Space, "Space"), (BuiltIn::Studio, "Studio"), (BuiltIn::Day, "Day"), (BuiltIn::Sunset, "Sunset")];

pub fn show(ui: &mut Ui, desk: &mut Desk, is_open: bool) {
    ui.push_id(is_open, |ui| {
        form::section(ui, "Sky", is_open, |ui| {
            choice_of_sky(ui, desk);
            environment(ui, desk);
        });
    });
    form::section(ui, "Sun", false, |ui| sun(ui, desk));
}

fn choice_of_sky(ui: &mut Ui, desk: &mut Desk) {
    let current = &desk.bench.scene().lighting.environment.sky;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let width = (ui.available_width() - 9.0) / 4.0;
        for (sky, words) in SKIES.map(|(sky, words)| (SkyName::BuiltIn(sky), words)) {
            if ui.add_sized([width, 22.0], egui::Button::new(words).selected(sky == *current)).clicked() {
                desk.send(LightCommand::use_sky(sky));
            }
        }
    });
    let own = match current {
        SkyName::File(path) => Path::new(path).file_name().map(|name| name.to_string_lossy()),
        SkyName::BuiltIn(_) => None,
    };
    let words = worded(Icon::Image, own.as_deref().unwrap_or("An image of your own…"));
    let button = egui::Button::new(words).selected(own.is_some()).truncate();
    if ui.add_sized([ui.available_width(), 22.0], button).on_hover_text("An equirectangular .hdr or .exr").clicked() {
        desk.browse(Purpose::Sky);
    }
}

fn environment(ui: &mut Ui, desk: &mut Desk) {
    let form = |desk: &mut Desk, environment: &mut Environment| {
        form::slider(ui, "Turn", &mut environment.rotation, -180.0..=180.0, false, (1.0, "°"));
        form::slider(ui, "Brightness", &mut environment.intensity, 0.0..=4.0, false, (100.0, " %"));
        let shown = environment.exposure.unwrap_or_default();
        let (mut stops, reach) = (shown, (shown.abs() / 8.0 + 0.125).ceil() * 8.0);
        let reach = reach.min(MOST_STOPS);
        form::slider(ui, "Exposure", &mut stops, -reach..=reach, false, (1.0, " EV"));
        if stops != shown {
            environment.exposure = Some(stops);
        }
        if form::row(ui, "", |ui, _| ui.button("Meter the light").on_hover_text("Choose the exposure for me").clicked())
        {
            let unset = Change::<Environment>::of(|environment| environment.exposure = Some(None));
            desk.send(LightCommand::Environment(unset));
        }
        let plain = match environment.background {
            Background::Color(color) => color,
            Background::Sky | Background::Blurred => Srgb::hex(0x303030),
        };
        let backgrounds =
            [(Background::Sky, "The sky"), (Background::Blurred, "Blurred"), (Background::Color(plain), "One colour")];
        form::choice(ui, "Background", &mut environment.background, &backgrounds);
        if let Background::Color(color) = &mut environment.background {
            color::row(ui, "Its colour", color);
        }
    };
    desk.change(&desk.bench.scene().lighting.environment, form, LightCommand::Environment);
}

fn sun(ui: &mut Ui, desk: &mut Desk) {
    let lighting = &desk.bench.scene().lighting;
    let form = |_: &mut Desk, settings: &mut SunSettings| {
        let (direction, shown_color, shown_lux) = lighting.sun_keys();
        let shown_angles = [direction.y.clamp(-1.0, 1.0).asin(), direction.x.atan2(direction.z)].map(f32::to_degrees);
        let ([mut height, mut bearing], mut color, mut lux) = (shown_angles, shown_color, shown_lux);
        form::number(ui, "Strength", &mut lux, " lx", 0.0..=1e6);
        color::row(ui, "Tint", &mut color);
        // Straight up has no bearing.
        form::slider(ui, "Elevation", &mut height, -89.0..=89.0, false, (1.0, "°"));
        form::slider(ui, "Bearing", &mut bearing, -180.0..=180.0, false, (1.0, "°"));
        if [height, bearing] != shown_angles {
            let [(up, level), (x, z)] = [height, bearing].map(|degrees| degrees.to_radians().sin_cos());
            settings.direction = Some(Vec3::new(x * level, up, z * level).into());
        }
        if color != shown_color {
            settings.color = Some(color);
        }
        if lux != shown_lux {
            settings.intensity = Some(lux);
        }
        let reset = egui::Button::new("As the sky has it");
        if form::row(ui, "", |ui, _| ui.add_enabled(lighting.sun != SunSettings::default(), reset).clicked()) {
            *settings = SunSettings::default();
        }
    };
    desk.change(&lighting.sun, form, LightCommand::Sun);
}
