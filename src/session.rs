//! The way in for other Rust programs.

use std::error::Error;
use std::path::{Path, PathBuf};

use crate::editor::{Command, Origin};
use crate::host::Headless;
use crate::host::{cli, script};

/// An editor with no window, driven by script steps.
///
/// ```
/// let mut session = planetoid::Session::open::<&str>(&[])?;
/// let answer = session.step(r#"{"do": "probe", "point": [0, 9, 0]}"#);
/// assert!(answer.starts_with(r#"{"ok":true,"acceleration":[0.0,-9.81,0.0]"#));
/// # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
/// ```
pub struct Session(pub(crate) Headless);

impl Session {
    /// Opens models and scenes as the command line would. With none, the welcome scene opens.
    pub fn open<P: AsRef<Path>>(files: &[P]) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let files: Vec<PathBuf> = files.iter().map(|file| file.as_ref().to_owned()).collect();
        Ok(Self(Headless::new(cli::open_editor(&files, &Default::default()).map_err(|error| format!("{error:#}"))?)))
    }

    /// Carries out one step, given as JSON, and returns its answer as JSON once its work is complete.
    pub fn step(&mut self, step: &str) -> String {
        script::answer(Command::parse(step).and_then(|command| {
            self.0.editor.send(command, Origin::Script);
            self.0.run_until_answered();
            self.0.editor.outbox.answers.pop_front().unwrap_or_else(|| Ok(Default::default()))
        }))
    }
}
