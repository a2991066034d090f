//! What the editor has to tell the user or a script, and to ask of the host.

use std::collections::VecDeque;
use std::path::PathBuf;

use anyhow::{Error, Result};
use serde_json::json;

use super::Command;
use crate::checked::{Keys, keys};
use crate::profile::Settings;
use crate::scene::UndoGroup;

/// Who sent a command, and so who hears how it went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Edits that carry the same group make one undo step.
    Person(Option<UndoGroup>),
    Script,
}

impl Origin {
    pub(super) fn undo_group(self) -> Option<UndoGroup> {
        if let Self::Person(group) = self { group } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Info,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub severity: Severity,
    pub text: String,
    /// Each button's words, and what it does.
    pub offers: Vec<(&'static str, Command)>,
}

impl Notice {
    pub fn new(severity: Severity, text: impl Into<String>) -> Self {
        Self { severity, text: text.into(), offers: Vec::new() }
    }

    pub fn error(error: &Error) -> Self {
        Self::new(Severity::Error, format!("{error:#}"))
    }

    pub fn offering(mut self, words: &'static str, command: impl Into<Command>) -> Self {
        self.offers.push((words, command.into()));
        self
    }
}

/// What only the host can do.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// To be answered through `Outbox::conclude`, as is `Vr`.
    Screenshot(PathBuf, Origin),
    Vr(bool, Origin),
    KeepSettings(Settings),
    KeepKeys,
    /// For the list of recent files.
    Remember(PathBuf),
    /// The tool hand is 0. The strength is from 0 to 1.
    Pulse {
        hand: usize,
        strength: f32,
    },
    Quit,
}

/// The host empties it.
#[derive(Default)]
pub struct Outbox {
    pub answers: VecDeque<Result<Keys>>,
    pub notices: Vec<Notice>,
    pub requests: Vec<Request>,
}

impl Outbox {
    /// A script finds the result among the answers. A person hears only of errors.
    pub fn conclude(&mut self, origin: Origin, result: Result<Keys>) {
        match (origin, result) {
            (Origin::Script, result) => self.answers.push_back(result),
            (Origin::Person(_), Err(error)) => self.notices.push(Notice::error(&error)),
            (Origin::Person(_), Ok(_)) => {}
        }
    }

    pub fn tell(&mut self, severity: Severity, text: impl Into<String>) {
        self.notices.push(Notice::new(severity, text));
    }

    /// Shows them, and returns them as a script is answered.
    pub fn warn(&mut self, warnings: &[String]) -> Keys {
        self.notices.extend(warnings.iter().map(|warning| Notice::new(Severity::Warning, warning)));
        keys(json!({ "warnings": warnings }))
    }
}
