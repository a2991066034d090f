//! Copies of unsaved work. Each running program has one of its own, and holds a lock beside it, which the system lets
//! go of however the program ends. A copy whose lock is free was left by a crash.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};

use super::Profile;
use crate::formats;

pub struct RecoveryCopy {
    pub path: PathBuf,
    _lock: File,
}

impl RecoveryCopy {
    fn lock(path: PathBuf) -> Result<Self> {
        let lock = File::create(path.with_extension("lock")).map_err(formats::plain)?;
        lock.try_lock()?;
        Ok(Self { path, _lock: lock })
    }

    fn note_path(&self) -> PathBuf {
        self.path.with_extension("origin")
    }

    /// Records which file the work belongs to, if any, so that it can be saved there again once it is recovered.
    pub fn note_project(&self, project: Option<&Path>) -> Result<()> {
        let note = self.note_path();
        let Some(project) = project else {
            return match std::fs::remove_file(&note) {
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
                removed => removed.map_err(formats::plain).with_context(|| format!("cannot remove {}", note.display())),
            };
        };
        // The next program may start in another folder.
        let project = std::path::absolute(project).map_err(formats::plain)?;
        if self.project().as_ref() == Some(&project) {
            return Ok(());
        }
        // As the system's own string, because a path need not be Unicode.
        formats::write(&note, &serde_json::to_vec(project.as_os_str())?)
    }

    /// The file that the work belongs to, if one was noted.
    pub fn project(&self) -> Option<PathBuf> {
        let note = std::fs::read(self.note_path()).ok()?;
        serde_json::from_slice::<OsString>(&note).ok().map(PathBuf::from)
    }

    /// Dropping it instead leaves the copy to be offered at the next start.
    pub fn discard(self) {
        for path in [self.path.clone(), self.note_path(), self.path.with_extension("lock")] {
            // If the copy cannot be removed, the worst that follows is that it is offered again.
            _ = std::fs::remove_file(path);
        }
    }
}

pub fn new_recovery_copy(profile: &Profile) -> Result<RecoveryCopy> {
    let (folder, now) =
        (profile.folder.join("recovery"), SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis());
    let make = || {
        std::fs::create_dir_all(&folder).map_err(formats::plain)?;
        RecoveryCopy::lock(folder.join(format!("{now}-{}.planetoid", std::process::id())))
    };
    make().with_context(|| format!("no recovery copy can be kept in {}", folder.display()))
}

/// The latest that no running program holds. It is this one's from now on.
pub fn left_recovery_copy(profile: &Profile) -> Option<RecoveryCopy> {
    let entries = std::fs::read_dir(profile.folder.join("recovery")).ok()?.flatten().map(|entry| entry.path());
    let mut copies: Vec<PathBuf> = entries.filter(|path| formats::extension_of(path) == formats::PROJECT).collect();
    let written = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    copies.sort_by_cached_key(|path| written(path));
    copies.into_iter().rev().find_map(|path| RecoveryCopy::lock(path).ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_offered_only_once_its_program_is_gone() {
        let folder = tempfile::tempdir().unwrap();
        let profile = Profile::at(folder.path());
        let running = new_recovery_copy(&profile).unwrap();
        std::fs::write(&running.path, "work").unwrap();
        assert!(left_recovery_copy(&profile,).is_none());
        drop(running);
        left_recovery_copy(&profile).unwrap().discard();
        assert_eq!(std::fs::read_dir(folder.path().join("recovery")).unwrap().count(), 0);
    }

    #[test]
    fn a_copy_remembers_its_project_for_the_next_program() {
        let folder = tempfile::tempdir().unwrap();
        let profile = Profile::at(folder.path());
        let running = new_recovery_copy(&profile).unwrap();
        std::fs::write(&running.path, "work").unwrap();
        running.note_project(Some(Path::new("earlier.planetoid"))).unwrap();
        running.note_project(None).unwrap();
        running.note_project(None).unwrap();
        assert_eq!(running.project(), None);
        running.note_project(Some(Path::new("work.planetoid"))).unwrap();
        drop(running);
        let left = left_recovery_copy(&profile).unwrap();
        assert_eq!(left.project(), Some(std::env::current_dir().unwrap().join("work.planetoid")));
        left.discard();
        assert_eq!(std::fs::read_dir(folder.path().join("recovery")).unwrap().count(), 0);
    }
}
