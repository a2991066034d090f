//! A graph of the latest frames' times.

use egui::{Rect, Sense, Stroke, Ui, pos2, vec2};

use super::theme;
use crate::editor::FrameTimes;

/// What a headset allows, in milliseconds.
const BUDGET: f32 = 1000.0 / 90.0;

pub fn show(ui: &mut Ui, times: &FrameTimes) {
    egui::Frame::new().fill(theme::WELL).corner_radius(6).inner_margin(6).show(ui, |ui| {
        let ([work, whole], (graph, _)) = (times.summary(), ui.allocate_exact_size(vec2(240.0, 48.0), Sense::hover()));
        let height_of = |time: f32| graph.bottom() - graph.height() * time / whole.1.max(BUDGET * 1.5);
        let step = graph.width() / FrameTimes::KEPT as f32;
        for ([work, whole], age) in times.latest_first().zip(0_u8..) {
            let right = graph.right() - f32::from(age) * step;
            for (time, color) in [(whole, theme::WEAK), (work, theme::ACCENT)] {
                let bar = Rect::from_min_max(pos2(right - step, height_of(time)), pos2(right, graph.bottom()));
                ui.painter().rect_filled(bar, 0.0, color);
            }
        }
        ui.painter().hline(graph.x_range(), height_of(BUDGET), Stroke::new(1.0, theme::TEXT));
        for (words, (mean, longest), color) in [("Work", work, theme::ACCENT), ("Frame", whole, theme::TEXT)] {
            ui.colored_label(color, format!("{words} {mean:.1} ms, at most {longest:.1}"));
        }
    });
}
