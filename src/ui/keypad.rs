//! Keys for whichever field is being typed into, where there is no keyboard.

use egui::{Align2, Area, Button, Event, Frame, Id, Key, Order, Rect, Sense, SurrenderFocusOn, Ui, pos2};

use super::WRIST_SIZE;
use super::theme::{self, Icon};

const DIGITS: [&str; 4] = ["789+", "456-", "123*", "0./"];
const LETTERS: [&str; 4] = ["1234567890", "qwertyuiop", "asdfghjkl#", "zxcvbnm- "];

/// A number field says this while it has the focus.
pub fn ask_for_digits(ui: &Ui, field: Id) {
    ui.data_mut(|data| data.insert_temp(Id::unique("number in focus"), field));
}

/// It must come before the fields, which then find its keys among the frame's events.
pub fn show(ui: &Ui) {
    let (context, id) = (ui.ctx(), Id::unique("keypad"));
    let focused = context.memory(|memory| memory.focused()).filter(|_| context.text_edit_focused());
    let mut pad = Rect::NOTHING;
    if let Some(field) = focused {
        let is_number = ui.data(|data| data.get_temp(Id::unique("number in focus"))) == Some(field);
        let is_field_low = context.read_response(field).is_some_and(|field| field.rect.center().y > WRIST_SIZE.y / 2.0);
        let (pivot, y) = if is_field_low { (Align2::CENTER_TOP, 24.0) } else { (Align2::CENTER_BOTTOM, WRIST_SIZE.y) };
        let area = Area::new(id.with(is_number))
            .order(Order::Tooltip)
            .sense(Sense::CLICK)
            .pivot(pivot)
            .fixed_pos(pos2(WRIST_SIZE.x / 2.0, y));
        pad = area.show(context, |ui| Frame::popup(ui.style()).show(ui, |ui| keys(ui, is_number))).response.rect;
    }
    let is_on_pad = context.pointer_latest_pos().is_some_and(|place| pad.contains(place));
    let surrender = if is_on_pad { SurrenderFocusOn::Never } else { SurrenderFocusOn::default() };
    context.options_mut(|options| options.input_options.surrender_focus_on = surrender);
}

fn keys(ui: &mut Ui, is_number: bool) {
    let (rows, size) = if is_number { (DIGITS, [52.0, 30.0]) } else { (LETTERS, [29.0, 28.0]) };
    let press =
        |key: Key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Default::default() };
    ui.spacing_mut().item_spacing = egui::vec2(2.0, 2.0);
    let key = |ui: &mut Ui, words: String, size: [f32; 2], event: Event| {
        if ui.add_sized(size, Button::new(words).sense(Sense::CLICK)).clicked() {
            ui.input_mut(|input| input.events.push(event));
        }
    };
    let capitals_id = Id::unique("keypad capitals");
    let mut has_capitals = ui.data(|data| data.get_temp(capitals_id)) == Some(true);
    for row in rows {
        ui.horizontal(|ui| {
            let letters = if has_capitals { row.to_uppercase() } else { row.to_owned() };
            letters.chars().for_each(|letter| key(ui, letter.to_string(), size, Event::Text(letter.into())));
            if row == rows[3] {
                key(ui, theme::glyph(Icon::Delete), size, press(Key::Backspace));
            }
        });
    }
    let width = ui.min_rect().width();
    ui.horizontal(|ui| {
        if !is_number {
            let capitals = Button::new("Capitals").selected(has_capitals).sense(Sense::CLICK);
            has_capitals ^= ui.add_sized([width / 3.0, size[1]], capitals).clicked();
        }
        key(ui, "Enter".into(), [width - ui.min_rect().width(), size[1]], press(Key::Enter));
    });
    ui.data_mut(|data| data.insert_temp(capitals_id, has_capitals));
}
