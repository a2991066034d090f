//! What lies over the scene and takes no input: the crosshair, the fuel, a level's count and words, the field's reading.

use egui::{Align2, Color32, FontId, Pos2, Rect, Stroke, Ui, vec2};

use super::Desk;
use super::theme::{self, Icon, worded};
use crate::editor::Mode;
use crate::editor::extract::{FUEL_BLUE, field_reading};
use crate::editor::simulation::Level;
use crate::editor::tools::{Launcher, Workbench, hands};

pub fn show(ui: &Ui, desk: &Desk, free: Rect) {
    let (painter, middle) = (ui.painter_at(free), ui.ctx().content_rect().center());
    if let Some(reading) = field_reading(desk.bench, &desk.editor.tools) {
        let place = ui.ctx().pointer_hover_pos().filter(|_| desk.bench.mode() != Mode::Walk).unwrap_or(middle)
            + vec2(18.0, 18.0);
        let words = painter.layout_no_wrap(reading, egui::TextStyle::Body.resolve(ui.style()), theme::TEXT);
        painter.rect_filled(Rect::from_min_size(place, words.size()).expand(4.0), 4.0, theme::RAISED);
        painter.galley(place, words, theme::TEXT);
    }
    let Some(walker) = desk.bench.simulation.on_foot() else { return };
    if desk.bench.mode() == Mode::Walk && walker.area().is_none() && desk.bench.viewpoint.rig().is_none() {
        for way in [vec2(1.0, 0.0), vec2(-1.0, 0.0), vec2(0.0, 1.0), vec2(0.0, -1.0)] {
            painter.line_segment(
                [middle + way * 2.5, middle + way * 8.5],
                Stroke::new(3.5, Color32::from_black_alpha(110)),
            );
            painter.line_segment([middle + way * 3.0, middle + way * 8.0], Stroke::new(1.5, Color32::WHITE));
        }
    }
    let are_hands_free = hands::held(desk.bench).is_none() && !desk.editor.tools.get::<Launcher>().is_on;
    let usable = hands::usable(desk.bench, &desk.bench.gaze()).map(|object| ("Use", object));
    if let Some((verb, object)) =
        usable.or_else(|| Some(("Pick up", hands::within_reach(desk.bench)?))).filter(|_| are_hands_free)
    {
        let words = painter.layout_no_wrap(
            format!("{verb} {}", object.name()),
            egui::TextStyle::Body.resolve(ui.style()),
            theme::TEXT,
        );
        let place = Rect::from_center_size(middle + vec2(0.0, 32.0), words.size());
        painter.rect_filled(place.expand(4.0), 4.0, theme::WELL.gamma_multiply(0.85));
        painter.galley(place.min, words, theme::TEXT);
    }
    if let Some(tally) = tally(desk.bench) {
        plaque(ui, free.left_top() + vec2(24.0, 20.0), Align2::LEFT_TOP, tally, 20.0);
    }
    if let Some(words) = said_by_level(desk.bench) {
        let size = if desk.bench.simulation.level.has_won { 26.0 } else { 18.0 };
        plaque(ui, egui::pos2(middle.x, free.top() + free.height() * 0.17), Align2::CENTER_CENTER, words, size);
    }
    if walker.settings().jetpack {
        let bar = Rect::from_center_size(egui::pos2(middle.x, free.bottom() - 22.0), vec2(220.0, 10.0));
        painter.rect_filled(bar.expand(6.0).with_min_x(bar.left() - 44.0), 11.0, theme::WELL.gamma_multiply(0.85));
        painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * walker.fuel()), 5.0, theme::color(FUEL_BLUE));
        painter.text(
            bar.left_center() - vec2(8.0, 0.0),
            Align2::RIGHT_CENTER,
            "Fuel",
            egui::TextStyle::Body.resolve(ui.style()),
            theme::TEXT,
        );
    }
}

pub fn plaque(ui: &Ui, place: Pos2, anchor: Align2, words: String, size: f32) {
    let words =
        ui.painter().layout(words, FontId::proportional(size), theme::TEXT, ui.ctx().content_rect().width() * 0.7);
    let rect = anchor.anchor_size(place, words.size());
    ui.painter().rect_filled(rect.expand2(vec2(12.0, 7.0)), 9.0, theme::WELL.gamma_multiply(0.8));
    ui.painter().galley(rect.min, words, theme::TEXT);
}

fn clock(seconds: f32) -> String {
    format!("{}:{:02}", seconds as u32 / 60, seconds as u32 % 60)
}

/// The count and the clock, in a scene that has anything to count or to win.
pub fn tally(bench: &Workbench) -> Option<String> {
    bench.scene().notable_owners().find(|owner| owner.properties.role.is_some())?;
    let (level, total) = (&bench.simulation.level, Level::total(bench.scene()));
    let count = (total > 0).then(|| worded(Icon::Gem, &format!("{} / {total}      ", level.collected())));
    Some(count.unwrap_or_default() + &worded(Icon::Timer, &clock(level.seconds())))
}

/// The finish; or a trigger's words, for as long as it takes to read them.
pub fn said_by_level(bench: &Workbench) -> Option<String> {
    let level = &bench.simulation.level;
    let said = level
        .message
        .as_ref()
        .filter(|(words, age)| *age < 3.0 + words.len() as f32 / 15.0)
        .map(|(words, _)| words.clone());
    let finish = level.has_won.then(|| {
        let total = Level::total(bench.scene());
        let count = if total > 0 { format!(", with {} of {total}", level.collected()) } else { String::new() };
        format!("Finished in {}{count}", clock(level.seconds()))
    });
    said.into_iter().chain(finish).reduce(|said, finish| format!("{said}\n{finish}"))
}
