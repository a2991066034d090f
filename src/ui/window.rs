//! The panels as they lie around the scene in a window.

use egui::{Align, Align2, Color32, Id, Layout, Panel, Rect, Stroke, Ui, UiBuilder, vec2};

use super::theme::{self, Icon, worded};
use super::{
    Desk, bars, browser, gizmo, help, inspector, menus, notices, object_menu, objects, painting, questions, shortcuts,
    tour,
};
use crate::editor::Mode;
use crate::editor::commands::AppCommand;
use crate::editor::extract::{FUEL_BLUE, field_reading};
use crate::editor::tools::{Hint, Launcher, hands};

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
    heads_up(ui, desk, free);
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
                if ui.add(egui::Button::new("Quit").shortcut_text("Ctrl+Q")).clicked() {
                    desk.send(AppCommand::Quit {});
                }
            });
            ui.menu_button("Edit", |ui| menus::edit(ui, desk));
            ui.menu_button("View", |ui| {
                menus::view(ui, desk);
                ui.separator();
                ui.menu_button("Quality", |ui| menus::quality(ui, desk));
                ui.menu_button("Headset", |ui| menus::headset(ui, desk));
            });
            ui.menu_button("Help", |ui| {
                desk.panels.shows_help |= ui.add(egui::Button::new("Controls").shortcut_text("F1")).clicked();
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
            ui.label(action);
            ui.add_space(16.0);
            ui.add(egui::Label::new(egui::RichText::new(keys).weak()).truncate());
        });
    });
}

/// The crosshair, the fuel bar and the field's reading, which lie over the scene and take no input.
fn heads_up(ui: &Ui, desk: &Desk, free: Rect) {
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
    if let Some(object) = hands::within_reach(desk.bench).filter(|_| are_hands_free) {
        let words = painter.layout_no_wrap(
            format!("Pick up {}", object.name()),
            egui::TextStyle::Body.resolve(ui.style()),
            theme::TEXT,
        );
        let place = Rect::from_center_size(middle + vec2(0.0, 32.0), words.size());
        painter.rect_filled(place.expand(4.0), 4.0, theme::WELL.gamma_multiply(0.85));
        painter.galley(place.min, words, theme::TEXT);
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
        let shown = modal("help").show(ui.ctx(), |ui| {
            ui.set_width(840.0);
            let height = ui.ctx().content_rect().height() - 100.0;
            egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height.min(420.0)).show(ui, help::show);
            ui.separator();
            ui.button("Close").clicked()
        });
        desk.panels.shows_help = !shown.inner && !shown.should_close();
    }
}
