//! Keeping a copy of unsaved work, and taking up one that a crash left behind.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::formats;
use crate::jobs::{Job, Progress};
use crate::profile::recovery;
use crate::profile::{Profile, RecoveryCopy};
use crate::scene::Scene;

/// From a change to the start of its recovery copy. That leaves 20 of the promised 30 seconds for writing it.
const DELAY: Duration = Duration::from_secs(10);
/// How often a copy that is being written is asked whether it is done.
const POLL: Duration = Duration::from_millis(200);

/// Work that no file has, and the file that Save would write it to.
pub struct Unsaved {
    pub scene: Scene,
    pub workspace: Option<String>,
    pub file: Option<PathBuf>,
}

impl Unsaved {
    fn write(&self, path: &Path, progress: &Progress) -> Result<()> {
        formats::save_with_workspace(&self.scene, self.workspace.as_deref(), path, progress)
    }
}

#[derive(Default)]
pub struct Recovery {
    profile: Option<Profile>,
    copy: Option<RecoveryCopy>,
    /// A crashed program's copy, until the user decides.
    offered: Option<RecoveryCopy>,
    /// The scene in the copy, or on its way there.
    copied: Option<Scene>,
    writing: Option<Job<()>>,
    due: Option<Instant>,
}

impl Recovery {
    pub fn keep_in(&mut self, profile: Profile) {
        self.profile = Some(profile);
    }

    /// Looks for work that a crash left behind.
    pub fn look_for_offer(&mut self) {
        if self.offered.is_none() {
            self.offered = self.profile.as_ref().and_then(recovery::left_recovery_copy);
        }
    }

    pub fn has_offer(&self) -> bool {
        self.offered.is_some()
    }

    pub fn take_offer(&mut self) -> Option<RecoveryCopy> {
        self.look_for_offer();
        self.offered.take()
    }

    /// The crashed program's copy becomes this one's, so the work is never without one.
    pub fn adopt(&mut self, copy: RecoveryCopy, scene: Scene) {
        self.discard();
        self.copy = Some(copy);
        self.copied = Some(scene);
    }

    /// For when the work is saved, or the user has chosen to leave it.
    pub fn discard(&mut self) {
        self.finish_writing();
        if let Some(copy) = self.copy.take() {
            copy.discard();
        }
        self.copied = None;
        self.due = None;
    }

    /// Whether `keep_up` may begin a copy.
    pub fn is_due(&self, now: Instant) -> bool {
        self.due.is_some_and(|due| due <= now)
    }

    /// When `keep_up` next has something to do, if the scene stays as it is.
    pub fn next_due(&self, now: Instant) -> Option<Instant> {
        if self.writing.is_some() { Some(now + POLL) } else { self.due }
    }

    pub(super) fn keep_up(&mut self, unsaved: Option<Unsaved>, now: Instant) -> Result<()> {
        if let Some(job) = self.writing.take_if(|job| job.is_finished()) {
            job.wait()?;
        }
        let is_idle = self.writing.is_none();
        match unsaved {
            None if is_idle => self.discard(),
            Some(unsaved) if self.copied.as_ref().is_none_or(|copied| !copied.is_same(&unsaved.scene)) => {
                let due = *self.due.get_or_insert(now + DELAY);
                if is_idle && due <= now {
                    self.copied = Some(unsaved.scene.clone());
                    self.due = None;
                    let path = self.path_for(&unsaved)?;
                    self.writing = Some(Job::spawn(move |progress| unsaved.write(&path, progress)));
                }
            }
            _ => self.due = None,
        }
        Ok(())
    }

    pub(super) fn write_now(&mut self, unsaved: Option<Unsaved>) -> Result<Option<PathBuf>> {
        self.finish_writing();
        let Some(unsaved) = unsaved else { return Ok(None) };
        let path = self.path_for(&unsaved)?;
        unsaved.write(&path, &Progress::default())?;
        Ok(Some(path))
    }

    /// Whatever comes next replaces or removes the copy, so how its writing went no longer matters.
    fn finish_writing(&mut self) {
        _ = self.writing.take().map(Job::wait);
    }

    fn path_for(&mut self, unsaved: &Unsaved) -> Result<PathBuf> {
        let copy = match &self.copy {
            Some(copy) => copy,
            None => {
                let profile = self.profile.as_ref();
                let profile = profile.context("there is no folder of the user's own for a recovery copy")?;
                self.copy.insert(recovery::new_recovery_copy(profile)?)
            }
        };
        copy.note_project(unsaved.file.as_deref())?;
        Ok(copy.path.clone())
    }
}
