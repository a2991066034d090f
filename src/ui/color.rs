//! The colour picker: a square of saturation and value, a bar of hue, swatches and hex.

use egui::ecolor::{hsv_from_rgb, rgb_from_hsv};
use egui::{Color32, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};

use super::{form, theme};
use crate::material::Srgb;

const SWATCHES: [u32; 12] = [
    0xffffff, 0x8b8fa3, 0x15161d, 0x8a5a3c, 0xe5484d, 0xff8a3d, 0xffd43b, 0x58c25b, 0x2fc4b2, 0x3d8bff, 0x8e5cf0,
    0xf277c6,
];

/// On the stored values, as in image editors.
fn from_hsv([hue, saturation, value]: [f32; 3]) -> Srgb {
    Srgb(rgb_from_hsv((hue, saturation, value)).map(|share| (share * 255.0).round() as u8))
}

pub fn picker(ui: &mut Ui, color: &mut Srgb, recent: &[Srgb]) {
    wells(ui, color, recent);
    form::row(ui, "Hex", |ui, label| hex(ui, color, ui.available_width()).labelled_by(label));
}

pub fn hex(ui: &mut Ui, color: &mut Srgb, width: f32) -> egui::Response {
    let (response, typed) = form::text_field(ui, "Hex", &String::from(*color), width);
    *color = typed.and_then(|typed| Srgb::try_from(typed).ok()).unwrap_or(*color);
    response
}

/// The picker without its hex. The row of recent colours is there even while it is empty, so nothing below it moves.
pub fn wells(ui: &mut Ui, color: &mut Srgb, recent: &[Srgb]) {
    // Grey has no hue, and black no saturation, so the picker remembers its own.
    let id = ui.scope_id().with("hsv");
    let remembered = ui.data(|data| data.get_temp::<[f32; 3]>(id)).filter(|hsv| from_hsv(*hsv) == *color);
    let mut hsv = remembered.unwrap_or_else(|| hsv_from_rgb(color.0.map(|stored| f32::from(stored) / 255.0)).into());
    let hue = hsv[0];
    if let Some(place) =
        field(ui, "Saturation and value", 76.0, vec2(hsv[1], 1.0 - hsv[2]), |at| from_hsv([hue, at.x, 1.0 - at.y]))
    {
        (hsv[1], hsv[2]) = (place.x, 1.0 - place.y);
        *color = from_hsv(hsv);
    }
    if let Some(place) = field(ui, "Hue", 14.0, vec2(hue, 0.5), |at| from_hsv([at.x, 1.0, 1.0])) {
        hsv[0] = place.x;
        *color = from_hsv(hsv);
    }
    ui.data_mut(|data| data.insert_temp(id, hsv));
    swatches(ui, color, &SWATCHES.map(Srgb::hex));
    let recent: Vec<Srgb> = recent.iter().copied().filter(|own| !SWATCHES.map(Srgb::hex).contains(own)).collect();
    ui.push_id("recent", |ui| swatches(ui, color, &recent)).response.on_hover_text("Recent colours");
}

fn swatches(ui: &mut Ui, color: &mut Srgb, swatches: &[Srgb]) {
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), 17.0),
        egui::Layout::left_to_right(egui::Align::Center),
        |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let side = ((ui.available_width() + 3.0) / SWATCHES.len() as f32 - 3.0).floor();
            for &swatch in swatches {
                let (rect, response) = ui.allocate_exact_size(vec2(side, 17.0), Sense::click());
                response.widget_info(|| WidgetInfo::labeled(Role::Button, true, String::from(swatch)));
                let stroke = if swatch == *color { Stroke::new(2.0, theme::TEXT) } else { ui.visuals().window_stroke };
                ui.painter().rect(rect, 4.0, theme::color(swatch), stroke, StrokeKind::Middle);
                if response.clicked() {
                    *color = swatch;
                }
            }
            for _ in swatches.len()..SWATCHES.len() {
                let (rect, _) = ui.allocate_exact_size(vec2(side, 17.0), Sense::empty());
                ui.painter().rect_filled(rect, 4.0, theme::WELL);
            }
        },
    );
}

/// A gradient with a ring at `marker`. Returns where it is pressed, from 0 to 1 across and down.
fn field(ui: &mut Ui, name: &str, height: f32, marker: Vec2, color_at: impl Fn(Vec2) -> Srgb) -> Option<Vec2> {
    const CELLS: u32 = 12;
    let (rect, response): (Rect, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::ColorWell, true, name));
    let mut mesh = egui::Mesh::default();
    for index in 0..(CELLS + 1).pow(2) {
        let (column, row) = (index % (CELLS + 1), index / (CELLS + 1));
        let place = vec2(column as f32, row as f32) / CELLS as f32;
        mesh.colored_vertex(rect.lerp_inside(place), theme::color(color_at(place)));
        if column < CELLS && row < CELLS {
            mesh.add_triangle(index, index + 1, index + CELLS + 1);
            mesh.add_triangle(index + 1, index + CELLS + 2, index + CELLS + 1);
        }
    }
    ui.painter().add(mesh);
    ui.painter().circle_stroke(rect.lerp_inside(marker), 6.5, Stroke::new(1.0, Color32::BLACK));
    ui.painter().circle(
        rect.lerp_inside(marker),
        4.5,
        theme::color(color_at(marker)),
        Stroke::new(2.0, Color32::WHITE),
    );
    response
        .interact_pointer_pos()
        .map(|pointer| ((pointer - rect.min) / rect.size()).clamp(Vec2::ZERO, Vec2::splat(1.0)))
}

/// A row of a form with a swatch that opens the picker.
pub fn row(ui: &mut Ui, label: &str, color: &mut Srgb) {
    form::row(ui, label, |ui, label| well(ui, color, ui.available_width()).labelled_by(label));
}

/// A swatch that opens the picker.
pub fn well(ui: &mut Ui, color: &mut Srgb, width: f32) -> egui::Response {
    let response = ui.add(egui::Button::new("").fill(theme::color(*color)).min_size(vec2(width, 22.0)));
    let popup = egui::Popup::from_toggle_button_response(&response);
    popup.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(250.0);
        picker(ui, color, &[]);
    });
    response
}
