//! What a headset shows away from the wrist, to be read and not pressed: messages, and the labels of a controller.

use egui::{Align2, Area, Frame, Id, Ui, Vec2, pos2, vec2};

pub use super::heads_up::said_by_level;
use super::{help, notices, theme};
use crate::editor::Notice;
use crate::editor::tools::Workbench;

/// In points.
pub const SIZE: Vec2 = vec2(340.0, 150.0);

pub fn message(ui: &mut Ui, notice: &Notice) {
    card(ui, |ui| notices::words(ui, notice));
}

pub fn controller(ui: &mut Ui, hand: usize, bench: &Workbench) {
    card(ui, |ui| help::show_controller(ui, hand, bench));
}

/// It stands on the middle of the bottom edge.
fn card(ui: &Ui, contents: impl FnOnce(&mut Ui)) {
    let area = Area::new(Id::unique("placard")).pivot(Align2::CENTER_BOTTOM).fixed_pos(pos2(SIZE.x / 2.0, SIZE.y));
    area.fade_in(false).show(ui.ctx(), |ui| {
        ui.set_max_width(SIZE.x - 20.0);
        Frame::new().fill(theme::RAISED).corner_radius(8).inner_margin(8).show(ui, contents);
    });
}
