//! What the user is asked before something is lost: to save first, to replace a model's file, and to recover.

use std::path::PathBuf;

use egui::{Align, Button, Layout, Ui};

use super::Desk;
use crate::editor::Command;
use crate::editor::commands::FileCommand;
use crate::editor::project::Project;

pub enum Question {
    SaveFirst,
    ReplaceSources(Vec<PathBuf>),
}

impl Question {
    pub fn about(command: &Command, project: &Project) -> Option<Self> {
        if command.leaves_scene() {
            return project.is_unsaved().then_some(Self::SaveFirst);
        }
        let Command::File(command) = command else { return None };
        let sources = command.replaced_sources(project);
        (!sources.is_empty()).then_some(Self::ReplaceSources(sources))
    }
}

/// Returns the answer that was given. The first is the safe one, and Escape gives `escape`.
fn ask<T: Copy>(ui: &mut Ui, title: &str, text: &str, answers: &[(T, &str)], escape: T) -> Option<T> {
    ui.heading(title);
    ui.label(text);
    ui.add_space(8.0);
    let mut given = ui.input(|input| input.key_pressed(egui::Key::Escape)).then_some(escape);
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (index, (answer, words)) in answers.iter().enumerate() {
                if ui.add(Button::new(*words).selected(index == 0)).clicked() {
                    given = Some(*answer);
                }
            }
        })
    });
    given
}

#[derive(Clone, Copy)]
enum Answer {
    SaveAndGoOn,
    GoOn,
    Cancel,
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let Some((question, command)) = desk.panels.held_back.take() else { return offer_recovery(ui, desk) };
    let answer = match &question {
        Question::SaveFirst => {
            let answers = [(Answer::SaveAndGoOn, "Save"), (Answer::GoOn, "Don't save"), (Answer::Cancel, "Cancel")];
            ask(ui, "Save your work first?", "This scene has changes that are not saved.", &answers, Answer::Cancel)
        }
        Question::ReplaceSources(sources) => {
            let names: Vec<_> =
                sources.iter().filter_map(|path| path.file_name()).map(|name| name.to_string_lossy()).collect();
            let text = format!(
                "This scene reads its model from {}. The export already has the scene's scale and position in it, so \
                 reading it again would apply them twice.",
                names.join(", ")
            );
            let answers = [(Answer::Cancel, "Cancel"), (Answer::GoOn, "Replace it")];
            ask(ui, "Replace the model's own file?", &text, &answers, Answer::Cancel)
        }
    };
    match answer {
        Some(Answer::SaveAndGoOn) => desk.save(Some(command)),
        Some(Answer::GoOn) => desk.send_unasked(command),
        Some(Answer::Cancel) => {}
        None => desk.panels.held_back = Some((question, command)),
    }
}

fn offer_recovery(ui: &mut Ui, desk: &mut Desk) {
    let decline = |discard| FileCommand::DeclineRecovery { discard };
    let (recover, discard, later) = (FileCommand::Recover {}, decline(true), decline(false));
    let answers = [(&recover, "Recover"), (&discard, "Discard"), (&later, "Later")];
    let text = "Planetoid ended before its last scene was saved.";
    desk.send_any(ask(ui, "Recover your work?", text, &answers, &later).cloned());
}
