//! The panels as they lie around the scene in a window.

use egui::{Align, Align2, Id, Layout, Panel, Rect, Ui, UiBuilder, vec2};

use super::theme::{self, Icon, worded};
use super::{
    Desk, bars, browser, form, gizmo, heads_up, help, inspector, key_list, menus, notices, object_menu, objects,
    painting, questions, shelf, shortcuts, tour,
};
use crate::editor::Mode;
use crate::editor::commands::AppCommand;
use crate::editor::tools::Hint;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    shortcuts::read(ui, desk);
    let frame = egui::Frame::new().fill(theme::PANEL).inner_margin(egui::Margin::symmetric(8, 4));
    Panel::top("top").frame(frame).exact_size(36.0).resizable(false).show(ui, |ui| top_bar(ui, desk));
    Panel::bottom("bottom").frame(frame).exact_size(28.0).resizable(false).show(ui, |ui| bottom_line(ui, desk));
    let (mode, frame) = (desk.bench.mode(), frame.inner_margin(8));
    if mode == Mode::Edit {
        Panel::left("left").frame(frame).exact_size(200.0).resizable(false).show(ui, |ui| objects::show(ui, desk));
    } else if mode == Mode::Paint {
        Panel::left("painted")
            .frame(frame)
            .exact_size(280.0)
            .resizable(false)
            .show(ui, |ui| objects_and_layers(ui, desk));
    }
    if mode != Mode::Walk || desk.panels.shows_walker {
        Panel::right("right").frame(frame).exact_size(300.0).resizable(false).show(ui, |ui| tool_panel(ui, desk));
    }
    if mode == Mode::Edit && !desk.bench.shelf.is_empty() {
        Panel::bottom("shelf")
            .frame(frame)
            .exact_size(shelf::HEIGHT + 16.0)
            .resizable(false)
            .show(ui, |ui| shelf::show(ui, desk));
    }
    if mode == Mode::Paint && desk.bench.viewpoint.options.uv {
        Panel::bottom("uv")
            .frame(frame)
            .default_size(ui.available_height() * 0.62)
            .size_range(120.0..=(ui.available_height() - 60.0).max(120.0))
            .resizable(true)
            .show(ui, |ui| {
                ui.set_min_size(ui.available_size());
                painting::uv_view::show(ui, desk);
            });
    }
    let free = ui.available_rect_before_wrap();
    desk.panels.area = Some(free);
    heads_up::show(ui, desk, free);
    if mode == Mode::Edit {
        object_menu::in_view(ui, desk, free);
    }
    if !desk.bench.simulation.is_on_foot() && desk.bench.viewpoint.rig().is_none() && free.height() > 140.0 {
        let corner = free.right_top() + vec2(-gizmo::WIDTH - 10.0, 10.0);
        egui::Area::new(Id::unique("gizmo")).fixed_pos(corner).show(ui.ctx(), |ui| gizmo::show(ui, desk));
    }
    if !desk.panels.notices.is_empty() || desk.editor.busy().is_some() {
        egui::Area::new(Id::unique("notices"))
            .pivot(Align2::CENTER_BOTTOM)
            .fixed_pos(free.center_bottom() - vec2(0.0, if is_target_high(desk) { 130.0 } else { 44.0 }))
            .show(ui.ctx(), |ui| {
                ui.set_width((free.width() - 24.0).clamp(200.0, 560.0));
                notices::show(ui, desk);
            });
    }
    if desk.editor.tour.goal().is_some() {
        let area = egui::Area::new(Id::unique("tour"));
        let area = if is_target_high(desk) {
            area.pivot(Align2::CENTER_BOTTOM).fixed_pos(free.center_bottom() - vec2(0.0, 44.0))
        } else {
            area.pivot(Align2::CENTER_TOP).fixed_pos(free.center_top() + vec2(0.0, 12.0))
        };
        area.show(ui.ctx(), |ui| {
            ui.set_width((free.width() - 2.0 * gizmo::WIDTH - 40.0).clamp(200.0, 440.0));
            tour::show(ui, desk);
        });
    }
    if desk.bench.viewpoint.options.frame_times {
        let area = egui::Area::new(Id::unique("frame times")).pivot(Align2::LEFT_CENTER).interactable(false);
        let place = free.left_center() + vec2(8.0, 0.0);
        area.fixed_pos(place).show(ui.ctx(), |ui| super::frame_times::show(ui, &desk.editor.frame_times));
    }
    dialogs(ui, desk);
}

/// The layers get room for nine rows before the objects get any beyond their first few.
fn objects_and_layers(ui: &mut Ui, desk: &mut Desk) {
    let room = ui.available_height();
    let wanted = (room * 0.62).max(490.0).min(room - 110.0).max(120.0);
    let top_margin = egui::Frame::new().inner_margin(egui::Margin { top: 7, ..Default::default() });
    let height = if desk.bench.project.selected().is_some() { wanted } else { 84.0 };
    let layers = Panel::bottom("layers").frame(top_margin).exact_size(height).resizable(false);
    layers.show(ui, |ui| painting::layers::show(ui, desk));
    objects::show(ui, desk);
}

/// Whether the tour's target is in the top of the view, where its card would cover it.
fn is_target_high(desk: &Desk) -> bool {
    let view = desk.editor.view();
    desk.editor.tour.target(desk.bench).is_some_and(|target| {
        let seen = view.pose.local_point(target.centre());
        seen.z < 0.0 && seen.y > 0.0 && seen.y + target.radius() > -seen.z * view.most.y * 0.62
    })
}

pub fn tool_panel(ui: &mut Ui, desk: &mut Desk) {
    egui::ScrollArea::vertical().id_salt(desk.bench.mode() as u8).auto_shrink(false).show(ui, |ui| {
        match desk.bench.mode() {
            Mode::Edit => inspector::show(ui, desk),
            Mode::Paint => painting::brush::show(ui, desk),
            Mode::Walk => {
                bars::launcher(ui, desk);
                inspector::walker(ui, desk)
            }
        }
        let is_of_scene = desk.bench.mode() == Mode::Edit && desk.bench.project.selected().is_none();
        inspector::lighting::show(ui, desk, is_of_scene);
    });
}

fn top_bar(ui: &mut Ui, desk: &mut Desk) {
    let whole = ui.max_rect();
    let part = |rect: Rect, layout: Layout| UiBuilder::new().max_rect(rect).layout(layout);
    let middle = Rect::from_center_size(whole.center(), vec2(bars::MODE_WIDTH * 3.0 + 6.0, whole.height()));
    ui.scope_builder(part(whole.with_max_x(middle.left()), Layout::left_to_right(Align::Center)), |ui| {
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding = vec2(6.0, 3.0);
            ui.menu_button("File", |ui| {
                menus::file(ui, desk);
                if ui.add(form::menu_item(ui, "Quit", "<quit>")).clicked() {
                    desk.send(AppCommand::Quit {});
                }
            });
            ui.menu_button("Edit", |ui| menus::edit(ui, desk));
            ui.menu_button("View", |ui| {
                menus::view(ui, desk);
                ui.separator();
                ui.menu_button("Quality", |ui| menus::quality(ui, desk));
                ui.menu_button("Sound", |ui| menus::volume(ui, desk));
                ui.menu_button("Headset", |ui| menus::headset(ui, desk));
            });
            ui.menu_button("Help", |ui| {
                desk.panels.shows_help |= ui.add(form::menu_item(ui, "Controls", "<controls>")).clicked();
                if ui.button("Change keys…").clicked() {
                    (desk.panels.shows_help, desk.panels.shows_keys) = (true, true);
                }
                tour::offer(ui, desk);
            });
            ui.separator();
            bars::history(ui, desk);
        });
    });
    ui.scope_builder(part(middle, Layout::left_to_right(Align::Center)), |ui| bars::modes(ui, desk, bars::MODE_WIDTH));
    ui.scope_builder(part(whole.with_min_x(middle.right()), Layout::right_to_left(Align::Center)), |ui| {
        bars::buttons(ui, desk, [bars::vr(desk.editor)]);
        ui.add_space(10.0);
        bars::buttons(ui, desk, bars::simulation(desk.editor).into_iter().rev());
        if desk.bench.mode() == Mode::Walk {
            let button =
                egui::Button::new(worded(Icon::SlidersHorizontal, "Walker")).selected(desk.panels.shows_walker);
            desk.panels.shows_walker ^=
                ui.add(button).on_hover_text("Change the walker's settings while playing").clicked();
        }
    });
}

fn bottom_line(ui: &mut Ui, desk: &mut Desk) {
    let Hint { action, keys } = bars::hint(desk);
    let name = desk.bench.project.file().and_then(|file| file.file_name()).map(|name| name.to_string_lossy());
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        match (desk.bench.project.is_unsaved(), name) {
            (true, name) => {
                _ = ui.colored_label(theme::ACCENT, name.map_or("Unsaved".into(), |name| format!("{name}: unsaved")))
            }
            (false, Some(name)) => _ = ui.weak(format!("{name}: saved")),
            (false, None) => {}
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.label(form::spell(ui, &action));
            ui.add_space(16.0);
            ui.add(egui::Label::new(egui::RichText::new(form::spell(ui, keys)).weak()).truncate());
        });
    });
}

fn dialogs(ui: &Ui, desk: &mut Desk) {
    let modal = |name: &str| egui::Modal::new(Id::unique(name)).frame(egui::Frame::popup(ui.style()).inner_margin(12));
    if desk.has_question() {
        modal("question").show(ui.ctx(), |ui| {
            ui.set_width(340.0);
            questions::show(ui, desk);
        });
    } else if desk.panels.browser.open.is_some() {
        let shown = modal("browser").show(ui.ctx(), |ui| {
            ui.set_width(520.0);
            browser::show(ui, desk, (ui.ctx().content_rect().height() - 240.0).clamp(80.0, 320.0));
        });
        desk.panels.browser.open.take_if(|_| shown.should_close());
    }
    if desk.panels.shows_help {
        let shown = modal(if desk.panels.shows_keys { "keys" } else { "help" }).show(ui.ctx(), |ui| {
            ui.set_width(840.0);
            let (height, shows_keys) = (ui.ctx().content_rect().height() - 100.0, desk.panels.shows_keys);
            let area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            area.show(ui, |ui| match shows_keys {
                true => key_list::show(ui, desk),
                false => help::show(ui, &desk.editor.preferences.keymap),
            });
            ui.separator();
            let buttons = ui.horizontal(|ui| {
                let is_closed = ui.button("Close").clicked();
                desk.panels.shows_keys ^= ui.button(if shows_keys { "Back" } else { "Change keys…" }).clicked();
                if shows_keys {
                    key_list::offer_reset(ui, desk);
                }
                is_closed
            });
            buttons.inner
        });
        desk.panels.shows_help = !shown.inner && !shown.should_close();
        desk.panels.shows_keys &= desk.panels.shows_help;
        desk.panels.rebinding.take_if(|_| !desk.panels.shows_keys);
    }
}
