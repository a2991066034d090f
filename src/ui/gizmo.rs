//! The world's axes in a corner of the view. A click on one looks from that side.

use egui::{Align2, Color32, FontId, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

use super::{Desk, theme};
use crate::editor::commands::ViewCommand;
use crate::editor::tools::AXIS_COLORS;
use crate::editor::view::Side;

pub const WIDTH: f32 = 88.0;
const BALL: f32 = 9.0;

/// Opposite sides are neighbours, in the order of the axes. Each has its name and its key.
pub const SIDES: [(Side, &str, &str); 6] = [
    (Side::Right, "Right", "<look_from_right>"),
    (Side::Left, "Left", "<look_from_left>"),
    (Side::Top, "Top", "<look_from_top>"),
    (Side::Bottom, "Bottom", "<look_from_bottom>"),
    (Side::Front, "Front", "<look_from_front>"),
    (Side::Back, "Back", "<look_from_back>"),
];

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let camera = desk.bench.viewpoint.camera;
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(WIDTH), Sense::hover());
    ui.painter().circle_filled(rect.center(), WIDTH / 2.0, theme::WELL.gamma_multiply(0.55));
    let seen = |index: usize| camera.pose.rotation.inverse() * SIDES[index].0.outward();
    let mut far_to_near: Vec<usize> = (0..SIDES.len()).collect();
    far_to_near.sort_by(|&a, &b| seen(a).z.total_cmp(&seen(b).z));
    for index in far_to_near {
        let ((side, name, key), way) = (SIDES[index], seen(index));
        let centre = rect.center() + vec2(way.x, -way.y) * (WIDTH / 2.0 - BALL - 3.0);
        let ball = Rect::from_center_size(centre, Vec2::splat(BALL * 2.0));
        let response = ui.interact(ball, ui.scope_id().with(name), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{name} view")));
        let color = if response.hovered() { Color32::WHITE } else { theme::color(AXIS_COLORS[index / 2]) };
        if index % 2 == 0 {
            ui.painter().line_segment([rect.center(), centre], (2.0, color));
            ui.painter().circle_filled(centre, BALL, color);
            ui.painter().text(
                centre,
                Align2::CENTER_CENTER,
                ["X", "Y", "Z"][index / 2],
                FontId::proportional(12.0),
                theme::WELL,
            );
        } else {
            ui.painter().circle(centre, BALL - 2.0, theme::RAISED, (1.5, color));
        }
        if response.on_hover_text(format!("{name} ({key})")).clicked() {
            // The side that is in view hides its opposite, so a second click goes there.
            desk.send(ViewCommand::look_from(if way.z > 0.9999 { SIDES[index ^ 1].0 } else { side }));
        }
    }
    let words = egui::RichText::new(if camera.is_orthographic { "Orthographic" } else { "Perspective" }).size(11.0);
    let meaning = super::form::spell(ui, "Change the projection (<orthographic>)");
    if ui.add_sized([WIDTH, 18.0], egui::Button::new(words)).on_hover_text(meaning).clicked() {
        desk.send(ViewCommand::orthographic(!camera.is_orthographic));
    }
}
