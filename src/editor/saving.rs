//! Saving, knowing what is unsaved, and keeping a recovery copy of that.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::tasks::{Arrival, Task};
use super::{Command, Editor, Notice, Request, Severity};
use crate::formats;
use crate::jobs::{Job, Progress};
use crate::profile::RecoveryCopy;
use crate::scene::Scene;

/// From a change to the start of its recovery copy. That leaves 20 of the promised 30 seconds for writing it.
const AUTOSAVE_DELAY: Duration = Duration::from_secs(10);
const AUTOSAVE_POLL: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Saving {
    /// Where Save writes.
    pub file: Option<PathBuf>,
    /// The scene as it was opened or saved. `None` if no file has it.
    kept: Option<Scene>,
    copy: Option<RecoveryCopy>,
    /// A crashed program's copy, until the user decides.
    pub offered: Option<RecoveryCopy>,
    /// The scene in the recovery copy, or on its way there.
    copied: Option<Scene>,
    job: Option<Job<()>>,
    due: Option<Instant>,
}

impl Saving {
    pub fn start_over(&mut self, kept: Option<&Scene>, file: Option<&Path>) {
        (self.kept, self.file) = (kept.cloned(), file.filter(|file| formats::is_saveable(file)).map(Path::to_owned));
    }
}

impl Editor {
    pub fn file(&self) -> Option<&Path> {
        self.saving.file.as_deref()
    }

    pub fn is_unsaved(&self) -> bool {
        self.saving.kept.as_ref().is_none_or(|kept| !kept.is_same(self.scene()))
    }

    /// Says where the scene that it started with came from.
    pub fn note_file(&mut self, file: &Path) {
        self.saving.start_over(Some(&self.document.scene), Some(file));
        self.requests.push(Request::Remember(file.to_owned()));
    }

    pub(super) fn start_save(&self, path: Option<PathBuf>, then: Option<Box<Command>>) -> Result<Task> {
        let path = path.or(self.saving.file.clone()).context("this scene has no file yet, so `save` needs a `path`")?;
        let (scene, written) = (self.scene().clone(), path.clone());
        Ok(Task::Save {
            job: Job::spawn(move |progress| formats::save(&scene, &written, progress).map(|()| scene)),
            path,
            then,
        })
    }

    pub(super) fn note_saved(&mut self, scene: &Scene, path: &Path) {
        self.saving.start_over(Some(scene), Some(path));
        self.notices.push(Notice::new(Severity::Info, format!("Saved {}", path.display())));
        self.requests.push(Request::Remember(path.to_owned()));
    }

    /// Looks for work that a crash left behind.
    pub fn offer_recovery(&mut self) {
        self.saving.offered = self.saving.offered.take().or_else(|| self.profile.as_ref()?.left_recovery_copy());
    }

    pub fn has_recovery_offer(&self) -> bool {
        self.saving.offered.is_some()
    }

    pub(super) fn start_recovery(&mut self) -> Result<Task> {
        self.offer_recovery();
        let copy = self.saving.offered.take().context("there is no work to recover")?;
        Ok(Task::open(&copy.path.clone(), Arrival::Recovered(copy)))
    }

    /// The crashed program's copy becomes this one's, so the work is never without one.
    pub(super) fn note_recovered(&mut self, copy: RecoveryCopy) {
        self.forget_recovery_copy();
        self.saving.start_over(None, None);
        (self.saving.copy, self.saving.copied) = (Some(copy), Some(self.scene().clone()));
    }

    fn copy_path(&mut self) -> Result<PathBuf> {
        let copy = match self.saving.copy.take() {
            Some(copy) => copy,
            None => self
                .profile
                .as_ref()
                .context("there is no folder of the user's own for a recovery copy")?
                .new_recovery_copy()?,
        };
        Ok(self.saving.copy.insert(copy).path.clone())
    }

    /// Keeps the recovery copy up to date. Returns when it next needs to be called, if the scene stays as it is.
    pub fn autosave(&mut self, now: Instant) -> Option<Instant> {
        let mut failure = self.saving.job.take_if(|job| job.is_finished()).and_then(|job| job.wait().err());
        if self.saving.job.is_none() && !self.is_unsaved() {
            self.forget_recovery_copy();
        } else if self.saving.copied.as_ref().is_none_or(|copied| !copied.is_same(self.scene())) {
            let due = *self.saving.due.get_or_insert(now + AUTOSAVE_DELAY);
            if due <= now && self.saving.job.is_none() {
                let scene = self.scene().clone();
                (self.saving.copied, self.saving.due) = (Some(scene.clone()), None);
                match self.copy_path() {
                    Ok(path) => {
                        self.saving.job = Some(Job::spawn(move |progress| formats::save(&scene, &path, progress)))
                    }
                    Err(error) => failure = Some(error),
                }
            }
        } else {
            self.saving.due = None;
        }
        self.notices.extend(failure.map(|error| Notice::new(Severity::Warning, format!("Autosave failed: {error:#}"))));
        self.saving.job.as_ref().map(|_| now + AUTOSAVE_POLL).or(self.saving.due)
    }

    /// Writes the recovery copy at once, because the program is in trouble.
    pub fn rescue(&mut self) {
        _ = self.saving.job.take().map(Job::wait);
        if self.is_unsaved() {
            match self
                .copy_path()
                .and_then(|path| formats::save(self.scene(), &path, &Progress::default()).map(|()| path))
            {
                Ok(path) => eprintln!("warning: a copy of the unsaved work is in {}", path.display()),
                Err(error) => eprintln!("error: {error:#}"),
            }
        }
    }

    /// For when the work is saved, or the user has chosen to leave it.
    pub fn forget_recovery_copy(&mut self) {
        _ = self.saving.job.take().map(Job::wait);
        self.saving.copy.take().into_iter().for_each(RecoveryCopy::discard);
        (self.saving.copied, self.saving.due) = (None, None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::Origin;
    use crate::profile::Profile;

    #[test]
    fn a_rescue_leaves_the_unsaved_work_for_the_next_start() {
        let (folder, mut editor) = (tempfile::tempdir().unwrap(), Editor::new(Default::default()));
        editor.use_profile(Profile::at(folder.path()));
        editor.send(Command::Add(Default::default()), Origin::Script);
        editor.rescue();
        drop(editor);
        let copy = Profile::at(folder.path()).left_recovery_copy().unwrap();
        assert!(formats::open(&[copy.path], &Progress::default()).unwrap().scene.find("Object").is_ok());
    }
}
