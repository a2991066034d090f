//! The same panels as they ride on the off hand in a headset: one at a time, under tabs.

use egui::{Align, Align2, Button, Layout, Ui, Vec2, vec2};

use super::theme::{self, Icon};
use super::{Desk, bars, browser, form, keypad, menus, notices, objects, painting, questions, window};
use crate::checked::Change;
use crate::editor::Mode;
use crate::editor::commands::ViewCommand;
use crate::editor::extract::field_reading;
use crate::editor::view::ViewOptions;

/// In points.
pub const WRIST_SIZE: Vec2 = vec2(340.0, 460.0);
const MARGIN: f32 = 8.0;
const PAGE_HEIGHT: f32 = 350.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    /// On foot the hands should be nearly empty, so this one has no page there.
    #[default]
    Tool,
    Layers,
    Uv,
    Objects,
    Files,
    View,
    Walker,
}

/// It grows upwards from the hand.
pub fn show(ui: &mut Ui, desk: &mut Desk) {
    // The list of files has keys of its own.
    if desk.panels.browser.open.is_none() {
        keypad::show(ui);
    }
    let area = egui::Area::new(egui::Id::unique("wrist")).pivot(Align2::LEFT_BOTTOM).fixed_pos([0.0, WRIST_SIZE.y]);
    let shown = area.show(ui.ctx(), |ui| {
        egui::Frame::new().fill(theme::PANEL).corner_radius(10).inner_margin(MARGIN).show(ui, |ui| {
            ui.set_width(WRIST_SIZE.x - 2.0 * MARGIN);
            let has_page = desk.has_question()
                || desk.panels.browser.open.is_some()
                || desk.bench.mode() != Mode::Walk
                || desk.panels.tab != Tab::Tool;
            if has_page {
                ui.allocate_ui(vec2(ui.available_width(), PAGE_HEIGHT), |ui| page(ui, desk));
                ui.separator();
            } else {
                super::heads_up::tally(desk.bench).map(|tally| ui.heading(tally));
                notices::show(ui, desk);
            }
            ui.horizontal(|ui| tabs(ui, desk));
            ui.horizontal(|ui| {
                bars::modes(ui, desk, 82.0);
                bars::history(ui, desk);
            });
        });
    });
    desk.panels.area = Some(shown.response.rect);
}

fn tabs(ui: &mut Ui, desk: &mut Desk) {
    (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 3.0);
    let own = match desk.bench.mode() {
        Mode::Edit => vec![(Tab::Objects, "Objects")],
        Mode::Walk => vec![(Tab::Walker, "Walker")],
        Mode::Paint => vec![(Tab::Layers, "Layers"), (Tab::Uv, "UV"), (Tab::Objects, "Objects")],
    };
    let tabs = [
        &[(Tab::Tool, "Tool")],
        own.as_slice(),
        &[(Tab::Files, if desk.bench.project.is_unsaved() { "Files*" } else { "Files" }), (Tab::View, "View")],
    ]
    .concat();
    let letters = tabs.iter().map(|(_, words)| words.len() + 2).sum::<usize>() as f32;
    if tabs.iter().all(|(tab, _)| *tab != desk.panels.tab) {
        desk.panels.tab = Tab::Tool;
    }
    for (tab, words) in tabs {
        if ui
            .add_sized(
                [290.0 * (words.len() + 2) as f32 / letters, 24.0],
                Button::selectable(desk.panels.tab == tab, words),
            )
            .clicked()
        {
            (desk.panels.tab, desk.panels.browser.open) = (tab, None);
            desk.send_any(
                (tab == Tab::Uv)
                    .then(|| ViewCommand::View(Change::<ViewOptions>::of(|options| options.uv = Some(true)))),
            );
        }
    }
    let (icon, words) =
        if desk.panels.is_pinned { (Icon::PinOff, "Back to the hand") } else { (Icon::Pin, "Pin here") };
    desk.panels.is_pinned ^= form::icon_button(ui, icon, words, true);
}

fn page(ui: &mut Ui, desk: &mut Desk) {
    ui.set_height(PAGE_HEIGHT);
    notices::show(ui, desk);
    if desk.bench.viewpoint.options.field {
        ui.label(field_reading(desk.bench, &desk.editor.tools).unwrap_or_default());
    }
    if desk.has_question() {
        return questions::show(ui, desk);
    }
    if desk.panels.browser.open.is_some() {
        return browser::show(ui, desk, (ui.available_height() - 115.0).max(44.0));
    }
    let list = |ui: &mut Ui, contents: &mut dyn FnMut(&mut Ui)| {
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| ui.with_layout(Layout::top_down_justified(Align::Min), contents));
    };
    match desk.panels.tab {
        Tab::Tool | Tab::Walker => window::tool_panel(ui, desk),
        Tab::Uv if desk.bench.viewpoint.options.uv => painting::uv_view::show(ui, desk),
        Tab::Layers | Tab::Uv => painting::layers::show(ui, desk),
        Tab::Objects => {
            if desk.bench.mode() == Mode::Edit && !desk.bench.shelf.is_empty() {
                ui.allocate_ui(vec2(ui.available_width(), super::shelf::HEIGHT), |ui| super::shelf::show(ui, desk));
            }
            objects::show(ui, desk)
        }
        Tab::Files => list(ui, &mut |ui| menus::file(ui, desk)),
        Tab::View => list(ui, &mut |ui| {
            ui.horizontal(|ui| {
                bars::buttons(ui, desk, bars::simulation(desk.editor).into_iter().chain([bars::vr(desk.editor)]))
            });
            menus::play(ui, desk);
            menus::view(ui, desk);
            ui.separator();
            menus::headset(ui, desk);
            ui.separator();
            menus::quality(ui, desk);
            menus::volume(ui, desk);
            ui.separator();
            menus::undo_budget(ui, desk);
            ui.separator();
            super::tour::offer(ui, desk);
            (0..2).for_each(|hand| super::help::show_controller(ui, hand, desk.bench));
        }),
    }
}
