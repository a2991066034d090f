//! Rows of a form: a label on the left, and a control with its unit that fills the rest.

use std::ops::RangeInclusive;

use egui::{Align, Button, Layout, Response, RichText, Role, Ui, WidgetInfo, vec2};

use super::number::Number;
use super::theme::{self, Icon};
use crate::geometry::Vec3;
use crate::input::Keymap;

const LABEL_WIDTH: f32 = 84.0;

pub fn row<T>(ui: &mut Ui, label: &str, control: impl FnOnce(&mut Ui, egui::Id) -> T) -> T {
    let row = ui.horizontal(|ui| {
        let label = ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, 22.0), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.add(egui::Label::new(RichText::new(label).weak()).truncate())
        });
        control(ui, label.inner.id)
    });
    row.inner
}

pub fn number(ui: &mut Ui, label: &str, value: &mut f32, unit: &str, range: RangeInclusive<f32>) -> Response {
    row(ui, label, |ui, label| {
        ui.add_sized([ui.available_width(), 22.0], Number { value, suffix: unit, range }).labelled_by(label)
    })
}

pub fn numbers(ui: &mut Ui, label: &str, values: &mut [f32], unit: &str, range: RangeInclusive<f32>) {
    row(ui, label, |ui, label| {
        let count = values.len() as f32;
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 1.0);
        let width = ((ui.available_width() - 3.0 * (count - 1.0)) / count).floor();
        for (value, axis) in values.iter_mut().zip(if count == 2.0 { "XZ" } else { "XYZ" }.chars()) {
            ui.add_sized([width, 22.0], Number { value, suffix: unit, range: range.clone() })
                .labelled_by(label)
                .on_hover_text(axis.to_string());
        }
    });
}

pub fn vector(ui: &mut Ui, label: &str, value: &mut Vec3, unit: &str) {
    numbers(ui, label, value.as_mut_slice(), unit, -1e6..=1e6);
}

/// A rail, and beside it the number as `shown` times the value.
pub fn slider(
    ui: &mut Ui,
    label: &str,
    value: &mut f32,
    range: RangeInclusive<f32>,
    logarithmic: bool,
    (shown, unit): (f32, &str),
) {
    row(ui, label, |ui, label| {
        ui.spacing_mut().slider_width = ui.available_width() - 68.0;
        let rail = egui::Slider::new(value, range.clone()).logarithmic(logarithmic).show_value(false);
        ui.add(rail.clamping(egui::SliderClamping::Edits)).labelled_by(label);
        let mut scaled = *value * shown;
        let limits = if logarithmic { 1e-4 * shown..=1e4 * shown } else { range.start() * shown..=range.end() * shown };
        if ui
            .add_sized([62.0, 22.0], Number { value: &mut scaled, suffix: unit, range: limits })
            .labelled_by(label)
            .changed()
        {
            *value = scaled / shown;
        }
    });
}

pub fn share(ui: &mut Ui, label: &str, value: &mut f32) {
    slider(ui, label, value, 0.0..=1.0, false, (100.0, " %"));
}

pub fn choice<T: PartialEq + Clone>(ui: &mut Ui, label: &str, value: &mut T, options: &[(T, &str)]) {
    row(ui, label, |ui, label_id| {
        let chosen = options.iter().find(|(option, _)| option == value).map_or("", |(_, words)| words);
        let list = egui::ComboBox::from_id_salt(label)
            .selected_text(chosen)
            .width(ui.available_width())
            .height(300.0)
            .truncate();
        let shown = list.show_ui(ui, |ui| {
            options.iter().for_each(|(option, words)| _ = ui.selectable_value(value, option.clone(), *words))
        });
        shown.response.labelled_by(label_id);
    });
}

/// Check boxes side by side, each with its words and what it means.
pub fn switches<const N: usize>(ui: &mut Ui, switches: [(&mut bool, &str, &str); N]) {
    ui.horizontal_wrapped(|ui| {
        for (value, words, meaning) in switches {
            ui.checkbox(value, words).on_hover_text(spell(ui, meaning));
        }
    });
}

/// A button with only an icon, whose words are its tooltip and what a screen reader says. Its keys follow them in brackets.
pub fn icon_button(ui: &mut Ui, icon: Icon, words: &str, enabled: bool) -> bool {
    let words =
        words.split_once(" (").filter(|(_, keys)| shortcut(ui, keys).is_empty()).map_or(words, |(words, _)| words);
    let response = ui.add_enabled(enabled, Button::new(theme::glyph(icon)).frame_when_inactive(false));
    let words = spell(ui, words);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, enabled, &words));
    response.on_hover_text(words).clicked()
}

/// As `icon_button`, for one that stays lit or opens a popup.
pub fn icon_toggle(ui: &mut Ui, icon: Icon, words: &str, is_on: bool) -> Response {
    let response = ui.add(Button::selectable(is_on, theme::glyph(icon)));
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), words));
    response.on_hover_text(words)
}

pub fn section(ui: &mut Ui, title: &str, is_open: bool, contents: impl FnOnce(&mut Ui)) {
    ui.separator();
    egui::CollapsingHeader::new(RichText::new(title).strong()).default_open(is_open).show_unindented(ui, contents);
}

/// A line of text that takes effect when the typing is done. Returns the new text then.
pub fn text(ui: &mut Ui, label: &str, value: &str) -> Option<String> {
    row(ui, label, |ui, label_id| {
        let (response, typed) = text_field(ui, label, value, ui.available_width());
        response.labelled_by(label_id);
        typed
    })
}

/// The same without a row, or a label on show.
pub fn text_field(ui: &mut Ui, name: &str, value: &str, width: f32) -> (Response, Option<String>) {
    let id = ui.scope_id().with((name, value));
    let mut typed = ui.data_mut(|data| data.get_temp::<String>(id)).unwrap_or_else(|| value.into());
    let response = ui.add(egui::TextEdit::singleline(&mut typed).desired_width(width));
    if response.gained_focus() {
        select_all(ui, response.id, &typed);
    }
    let has_focus = response.has_focus();
    ui.data_mut(|data| if has_focus { _ = data.insert_temp(id, typed.clone()) } else { data.remove::<String>(id) });
    let is_done = response.lost_focus() && typed != value && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    (response, is_done.then_some(typed))
}

/// So that typing replaces the text of this field.
pub fn select_all(ui: &Ui, field: egui::Id, text: &str) {
    let mut state = egui::TextEdit::load_state(ui.ctx(), field).unwrap_or_default();
    let [start, end] = [0, text.chars().count()].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
    state.store(ui.ctx(), field);
}

pub fn use_keymap(ui: &Ui, keymap: &Keymap) {
    ui.data_mut(|data| data.insert_temp(egui::Id::unique("keymap"), std::sync::Arc::new(keymap.clone())));
}

/// With the user's keys in the place of `<undo>` and its like.
pub fn spell(ui: &Ui, words: &str) -> String {
    let keymap = ui.data(|data| data.get_temp::<std::sync::Arc<Keymap>>(egui::Id::unique("keymap")));
    keymap.unwrap_or_default().spell(words)
}

/// For panels that are used without a keyboard.
pub fn hide_shortcuts(ui: &Ui) {
    ui.data_mut(|data| data.insert_temp(egui::Id::unique("no shortcuts"), ()));
}

/// Nothing, where there is no keyboard.
fn shortcut<'a>(ui: &Ui, keys: &'a str) -> &'a str {
    ui.data(|data| data.get_temp::<()>(egui::Id::unique("no shortcuts"))).map_or(keys, |()| "")
}

pub fn with_shortcut(ui: &Ui, words: &str, keys: &str) -> String {
    if shortcut(ui, keys).is_empty() { words.into() } else { format!("{words} ({})", spell(ui, keys)) }
}

pub fn menu_item<'a>(ui: &Ui, words: &'a str, keys: &'a str) -> Button<'a> {
    match shortcut(ui, keys) {
        "" => Button::new(words),
        keys => Button::new(words).shortcut_text(spell(ui, keys)),
    }
}
