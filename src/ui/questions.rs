//! The two things that the user is asked: whether to save first, and whether to recover.

use egui::{Align, Button, Layout, Ui};

use super::Desk;
use super::browser::Purpose;
use crate::editor::Command;

impl Desk<'_> {
    pub fn has_question(&self) -> bool {
        self.panels.held_back.is_some() || self.editor.has_recovery_offer()
    }

    /// Saves, asking where if need be, and does `then` only if that works.
    pub fn save(&mut self, then: Option<Command>) {
        match self.editor.file() {
            Some(_) => self.commands.push(Command::Save { path: None, then: then.map(Box::new) }),
            None => self.browse(Purpose::Save { then: then.map(Box::new) }),
        }
    }
}

/// Returns which of the answers was given. The first is the safe one.
fn ask(ui: &mut Ui, title: &str, text: &str, answers: [&str; 3]) -> Option<usize> {
    ui.heading(title);
    ui.label(text);
    ui.add_space(8.0);
    let buttons = |ui: &mut Ui| {
        (0..3).filter(|&answer| ui.add(Button::new(answers[answer]).selected(answer == 0)).clicked()).last()
    };
    let clicked = ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner).inner;
    clicked.or(ui.input(|input| input.key_pressed(egui::Key::Escape)).then_some(2))
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    if desk.panels.held_back.is_some() {
        let Some(answer) = ask(
            ui,
            "Save your work first?",
            "This scene has changes that are not saved.",
            ["Save", "Don't save", "Cancel"],
        ) else {
            return;
        };
        match (answer, desk.panels.held_back.take()) {
            (0, then) => desk.save(then),
            (1, then) => desk.commands.extend(then),
            _ => {}
        }
    } else if let Some(answer) = ask(
        ui,
        "Recover your work?",
        "Planetoid ended before its last scene was saved.",
        ["Recover", "Discard", "Later"],
    ) {
        desk.commands.push(if answer == 0 {
            Command::Recover {}
        } else {
            Command::DeclineRecovery { discard: answer == 1 }
        });
    }
}
