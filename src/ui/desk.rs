//! What a panel reads from and writes to.

use super::Panels;
use super::purpose::Purpose;
use super::questions::Question;
use crate::checked::{Change, Patchable};
use crate::editor::commands::FileCommand;
use crate::editor::tools::Workbench;
use crate::editor::{Command, Editor};

pub struct Desk<'a> {
    pub editor: &'a Editor,
    /// The editor's, which is most of what panels show.
    pub bench: &'a Workbench,
    pub panels: &'a mut Panels,
    commands: Vec<Command>,
}

impl<'a> Desk<'a> {
    pub fn new(editor: &'a Editor, panels: &'a mut Panels) -> Self {
        Self { editor, bench: &editor.bench, panels, commands: Vec::new() }
    }

    pub fn into_commands(self) -> Vec<Command> {
        self.commands
    }

    /// The user is asked first about a command that would lose something.
    pub fn send(&mut self, command: impl Into<Command>) {
        let command = command.into();
        match Question::about(&command, &self.bench.project).filter(|_| self.bench.game.is_none()) {
            Some(question) => self.panels.held_back = Some((question, command)),
            None => self.send_unasked(command),
        }
    }

    pub fn send_unasked(&mut self, command: impl Into<Command>) {
        self.commands.push(command.into());
    }

    pub fn send_any(&mut self, command: Option<impl Into<Command>>) {
        if let Some(command) = command {
            self.send(command);
        }
    }

    /// Lets a form change a copy of `value`, and sends the fields that differ afterwards.
    pub fn change<T: Patchable + PartialEq, C: Into<Command>>(
        &mut self,
        value: &T,
        form: impl FnOnce(&mut Self, &mut T),
        command: impl FnOnce(Change<T>) -> C,
    ) {
        let mut changed = value.clone();
        form(self, &mut changed);
        if changed != *value {
            self.send(command(Change::between(value, changed)));
        }
    }

    pub fn browse(&mut self, purpose: Purpose) {
        self.panels.browser.begin(purpose, self.editor);
    }

    /// Saves, asking where if need be, and does `then` only if that works.
    pub fn save(&mut self, then: Option<Command>) {
        let then = then.map(Box::new);
        match self.bench.project.file() {
            Some(_) => self.send(FileCommand::Save { path: None, then }),
            None => self.browse(Purpose::Save { then }),
        }
    }

    pub fn has_question(&self) -> bool {
        self.panels.held_back.is_some() || self.bench.project.recovery.has_offer()
    }
}
