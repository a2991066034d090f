//! Copies of unsaved work. Each running program has one of its own, and holds a lock beside it, which the system lets
//! go of however the program ends. A copy whose lock is free was left by a crash.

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

    /// Dropping it instead leaves the copy to be offered at the next start.
    pub fn discard(self) {
        // A copy that stays is only offered once more.
        [self.path.clone(), self.path.with_extension("lock")].iter().for_each(|path| _ = std::fs::remove_file(path));
    }
}

impl Profile {
    pub fn new_recovery_copy(&self) -> Result<RecoveryCopy> {
        let (folder, now) =
            (self.folder.join("recovery"), SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis());
        let make = || {
            std::fs::create_dir_all(&folder).map_err(formats::plain)?;
            RecoveryCopy::lock(folder.join(format!("{now}-{}.planetoid", std::process::id())))
        };
        make().with_context(|| format!("no recovery copy can be kept in {}", folder.display()))
    }

    /// The latest that no running program holds. It is this one's from now on.
    pub fn left_recovery_copy(&self) -> Option<RecoveryCopy> {
        let entries = std::fs::read_dir(self.folder.join("recovery")).ok()?.flatten().map(|entry| entry.path());
        let mut copies: Vec<PathBuf> = entries.filter(|path| formats::extension_of(path) == formats::PROJECT).collect();
        let written = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        copies.sort_by_cached_key(|path| written(path));
        copies.into_iter().rev().find_map(|path| RecoveryCopy::lock(path).ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_offered_only_once_its_program_is_gone() {
        let folder = tempfile::tempdir().unwrap();
        let profile = Profile::at(folder.path());
        let running = profile.new_recovery_copy().unwrap();
        std::fs::write(&running.path, "work").unwrap();
        assert!(profile.left_recovery_copy().is_none());
        drop(running);
        profile.left_recovery_copy().unwrap().discard();
        assert_eq!(std::fs::read_dir(folder.path().join("recovery")).unwrap().count(), 0);
    }
}
