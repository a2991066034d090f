//! A number field. It is dragged or typed into, and says so when it cannot read what was typed.

use std::cell::Cell;
use std::ops::RangeInclusive;
use std::time::Duration;

use egui::{Align2, Area, DragValue, Frame, Order, Response, StrokeKind, Ui, Widget, vec2};

use super::{keypad, quantity, theme};

const COMPLAINT_SECONDS: f64 = 4.0;

pub struct Number<'a> {
    pub value: &'a mut f32,
    /// As it is shown after the number. Its first word is the unit.
    pub suffix: &'a str,
    pub range: RangeInclusive<f32>,
}

impl Widget for Number<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        let unit = self.suffix.split_whitespace().next().unwrap_or_default();
        let refusal = Cell::new(None);
        let exact = f64::from(*self.value);
        let read = |typed: &str| {
            // What is shown is rounded, and leaving the field as it was must not round the value.
            let read = if typed == digits(exact, unit) { Ok(exact) } else { quantity::read(typed, unit) };
            read.map_err(|error| refusal.set(Some(error.to_string()))).ok()
        };
        // It changes faster the larger it is.
        let speed = if unit.starts_with(['°', '%']) { 0.5 } else { (self.value.abs() * 0.005).max(0.01) };
        let field = DragValue::new(self.value).speed(speed).range(self.range).clamp_existing_to_range(false);
        let field = field.custom_formatter(|value, _| digits(value, unit)).custom_parser(read).suffix(self.suffix);
        let response = ui.add(field.update_while_editing(false).clip_text(true));
        if response.has_focus() {
            keypad::ask_for_digits(ui, response.id);
        }
        complain(ui, &response, refusal.take());
        response
    }
}

fn digits(value: f64, unit: &str) -> String {
    let decimals = match value.abs() {
        ..0.1 => 3,
        10.0..100.0 if matches!(unit, "cm" | "mm") => 1,
        ..100.0 => 2,
        _ => 0,
    };
    format!("{}", format!("{value:.decimals$}").parse::<f64>().unwrap_or(value) + 0.0)
}

/// Shows a new refusal, or a recent one, under the field.
fn complain(ui: &Ui, field: &Response, refusal: Option<String>) {
    let (id, now) = (field.id.with("complaint"), ui.input(|input| input.time));
    if let Some(words) = refusal {
        ui.data_mut(|data| data.insert_temp(id, (words, now + COMPLAINT_SECONDS)));
    }
    let kept = ui.data(|data| data.get_temp::<(String, f64)>(id));
    let Some((words, until)) = kept.filter(|(_, until)| now < *until && !field.has_focus()) else { return };
    ui.ctx().request_repaint_after(Duration::from_secs_f64(until - now));
    ui.painter().rect_stroke(field.rect, 4.0, (1.5, theme::ERROR), StrokeKind::Inside);
    let area = Area::new(id).order(Order::Tooltip).interactable(false).pivot(Align2::RIGHT_TOP);
    area.fixed_pos(field.rect.right_bottom() + vec2(0.0, 4.0)).show(ui.ctx(), |ui| {
        ui.set_max_width(270.0);
        Frame::popup(ui.style()).show(ui, |ui| ui.colored_label(theme::ERROR, format!("Not changed: {words}")));
    });
}
