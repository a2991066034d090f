//! All that a game shows: what lies over the scene, and the pause menu.

use egui::{Align, Align2, Button, Id, Layout, Ui, vec2};

use super::theme::{self, Icon, worded};
use super::{Desk, bars, form, heads_up, help, key_list, menus, notices, shortcuts};
use crate::editor::Command;
use crate::editor::commands::{AppCommand, SimulationCommand};

/// For how many seconds of play the controls are hinted at.
const HINTING: f32 = 8.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Main,
    Controls,
    Keys,
    Comfort,
}

fn is_paused(desk: &Desk) -> bool {
    desk.bench.game.as_ref().is_some_and(|game| game.is_paused)
}

pub fn in_window(ui: &mut Ui, desk: &mut Desk) {
    shortcuts::read_keys(ui, desk);
    let free = ui.available_rect_before_wrap();
    desk.panels.area = Some(free);
    if !desk.panels.notices.is_empty() {
        let area = egui::Area::new(Id::unique("notices"))
            .pivot(Align2::RIGHT_TOP)
            .fixed_pos(free.right_top() + vec2(-12.0, 12.0));
        area.show(ui.ctx(), |ui| {
            ui.set_width(380.0);
            notices::show(ui, desk);
        });
    }
    if is_paused(desk) {
        let frame = egui::Frame::popup(ui.style()).inner_margin(18);
        egui::Modal::new(Id::unique("pause")).frame(frame).show(ui.ctx(), |ui| {
            ui.set_width(290.0);
            menu(ui, desk);
        });
        return;
    }
    (desk.panels.page, desk.panels.rebinding) = (Page::Main, None);
    heads_up::show(ui, desk, free);
    let (level, is_side_on) = (&desk.bench.simulation.level, desk.bench.simulation.walker().area().is_some());
    let hint = match (level.has_won, desk.panels.uses_gamepad, is_side_on) {
        (true, true, _) => "Select: play again      Start: menu",
        (true, false, _) => "<restart>: play again      Esc: menu",
        (false, true, _) => "Left stick: walk      South: jump      West: run      Start: menu",
        (false, false, true) => "<left>, <right>: walk      <jump>: jump      Shift: run      Esc: menu",
        (false, false, false) => "<walking>: walk      Mouse: look      <jump>: jump      Shift: run      Esc: menu",
    };
    if level.has_won || level.seconds() < HINTING {
        heads_up::plaque(
            ui,
            free.center_bottom() - vec2(0.0, 52.0),
            Align2::CENTER_BOTTOM,
            form::spell(ui, hint),
            14.0,
        );
    }
}

pub fn on_wrist(ui: &mut Ui, desk: &mut Desk) {
    let area = egui::Area::new(Id::unique("wrist")).pivot(Align2::LEFT_BOTTOM).fixed_pos([0.0, super::WRIST_SIZE.y]);
    let shown = area.show(ui.ctx(), |ui| {
        egui::Frame::new().fill(theme::PANEL).corner_radius(10).inner_margin(8).show(ui, |ui| {
            ui.set_width(super::WRIST_SIZE.x - 16.0);
            if is_paused(desk) {
                return menu(ui, desk);
            }
            desk.panels.page = Page::Main;
            heads_up::tally(desk.bench).map(|tally| ui.heading(tally));
            if item(ui, worded(Icon::Pause, "Pause")).clicked() {
                desk.send(AppCommand::Pause { on: true });
            }
        });
    });
    desk.panels.area = Some(shown.response.rect);
}

fn item(ui: &mut Ui, words: String) -> egui::Response {
    ui.add_sized([ui.available_width(), 34.0], Button::new(words))
}

/// Something always has the focus, so that the arrow keys and a gamepad can go on from there.
fn menu(ui: &mut Ui, desk: &mut Desk) {
    ui.with_layout(Layout::top_down(Align::Center), |ui| {
        ui.heading(desk.bench.game.as_ref().map_or("", |game| &game.title))
    });
    ui.add_space(6.0);
    let page = desk.panels.page;
    let first =
        item(ui, if page == Page::Main { worded(Icon::Play, "Resume") } else { worded(Icon::ArrowLeft, "Back") });
    if ui.memory(|memory| memory.focused().is_none()) {
        first.request_focus();
        ui.ctx().request_repaint();
    }
    match page {
        Page::Main => {
            desk.send_any(first.clicked().then_some(AppCommand::Pause { on: false }));
            return main_page(ui, desk);
        }
        Page::Controls if desk.panels.is_on_wrist => {
            (0..2).for_each(|hand| help::show_controller(ui, hand, desk.bench))
        }
        Page::Controls => {
            help::show_for_game(ui, &desk.editor.preferences.keymap, desk.panels.uses_gamepad);
            if !desk.panels.uses_gamepad && item(ui, "Change keys".into()).clicked() {
                desk.panels.page = Page::Keys;
            }
        }
        Page::Keys => key_list::show_for_game(ui, desk),
        Page::Comfort => {
            menus::volume(ui, desk);
            menus::third_person(ui, desk);
            ui.separator();
            menus::headset(ui, desk);
            ui.separator();
            menus::quality(ui, desk);
        }
    }
    if first.clicked() {
        desk.panels.page = Page::Main;
    }
}

fn main_page(ui: &mut Ui, desk: &mut Desk) {
    let offer = |ui: &mut Ui, desk: &mut Desk, words: String, command: Option<Command>| {
        let is_clicked = item(ui, words).clicked();
        desk.send_any(command.filter(|_| is_clicked));
    };
    offer(ui, desk, worded(Icon::RotateCcw, "Restart"), Some(SimulationCommand::Restart {}.into()));
    for (icon, words, page) in
        [(Icon::Gamepad2, "Controls", Page::Controls), (Icon::SlidersHorizontal, "Comfort and sound", Page::Comfort)]
    {
        if item(ui, worded(icon, words)).clicked() {
            desk.panels.page = page;
        }
    }
    let (words, _, command) = bars::vr(desk.editor);
    offer(ui, desk, words, command);
    offer(ui, desk, worded(Icon::X, "Quit"), Some(AppCommand::Quit {}.into()));
}
