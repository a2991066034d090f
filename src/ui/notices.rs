//! Results and errors, shown for a while without blocking anything.

use std::time::Duration;

use egui::{Align, Layout, RichText, Ui};

use super::theme::{self, Icon};
use super::{Desk, form};
use crate::editor::commands::AppCommand;
use crate::editor::{Notice, Severity};

const MOST_SHOWN: usize = 3;

/// Each with the time when it was first seen.
#[derive(Default)]
pub struct Notices(Vec<(Notice, Option<f64>)>);

impl Notices {
    pub fn add(&mut self, notice: Notice) {
        self.0.retain(|(shown, _)| *shown != notice);
        self.0.push((notice, None));
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// In a scope of their own, or the controls below would get other ids, and lose a click, when one comes or goes.
pub fn show(ui: &mut Ui, desk: &mut Desk) {
    ui.push_id("notices", |ui| {
        if desk.panels.is_on_wrist {
            super::tour::show(ui, desk);
            if desk.bench.viewpoint.options.frame_times {
                super::frame_times::show(ui, &desk.editor.frame_times);
            }
        }
        cards(ui, desk)
    });
}

fn cards(ui: &mut Ui, desk: &mut Desk) {
    // Nothing may slide away from under a press.
    let (now, is_pressed) = ui.input(|input| (input.time, input.pointer.any_down() || input.pointer.any_released()));
    let mut notices = std::mem::take(&mut desk.panels.notices.0);
    notices.retain_mut(|(notice, since)| {
        let left = *since.get_or_insert(now) - now
            + if notice.severity == Severity::Info && notice.offers.is_empty() { 6.0 } else { 15.0 };
        ui.ctx().request_repaint_after(Duration::from_secs_f64(left.max(0.0)));
        (left > 0.0 || is_pressed) && card(ui, |ui| line(ui, desk, notice))
    });
    desk.panels.notices.0 = notices;
    if let Some(busy) = desk.editor.busy() {
        card(ui, |ui| {
            if form::icon_button(ui, Icon::X, "Cancel (Esc)", true) {
                desk.send(AppCommand::Cancel {});
            }
            ui.add(egui::ProgressBar::new(busy.share).desired_width(90.0).desired_height(8.0));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(egui::Label::new(busy.words + "…").truncate())
            });
        });
    }
}

/// Filled from the right.
fn card<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let frame =
        egui::Frame::new().fill(theme::RAISED).stroke(ui.visuals().window_stroke).corner_radius(6).inner_margin(6);
    frame
        .show(ui, |ui| ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), contents).inner).inner)
        .inner
}

/// Returns whether the notice stays.
fn line(ui: &mut Ui, desk: &mut Desk, notice: &Notice) -> bool {
    let mut stays = !form::icon_button(ui, Icon::X, "Dismiss", true);
    for (words, command) in notice.offers.iter().rev() {
        if ui.button(*words).clicked() {
            desk.send(command.clone());
            stays = false;
        }
    }
    words(ui, notice);
    stays
}

pub fn words(ui: &mut Ui, notice: &Notice) {
    let (icon, color) = match notice.severity {
        Severity::Info => (Icon::Info, theme::WEAK),
        Severity::Warning => (Icon::TriangleAlert, theme::ACCENT),
        Severity::Error => (Icon::CircleX, theme::ERROR),
    };
    ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
        ui.label(RichText::new(theme::glyph(icon)).color(color));
        ui.add(egui::Label::new(&notice.text).wrap());
    });
}
