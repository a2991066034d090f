//! Replacing a file as a whole or not at all.
//!
//! The new bytes go into a hidden draft beside the file, which is flushed and then renamed. The writer holds a lock on
//! its draft, which the system lets go of however the program ends. So a draft whose lock is free was left by a killed
//! program, and the next write to that folder removes it. Libraries name their drafts in ways that a user's own file
//! could be named too, and those could never be removed safely.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, ensure};

use super::files::{NO_FILE, plain};
use super::paths;

const DRAFT_PREFIX: &str = ".planetoid-";
const DRAFT_SUFFIX: &str = ".unfinished";

/// Makes the file's folder if need be. A symbolic link stays, and the file that it leads to is replaced.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Staged::of_bytes(path, bytes)?.commit()
}

/// As [`write`], for bytes that are made as they are written. If `fill` fails, nothing is replaced.
pub fn write_with(path: &Path, fill: impl FnOnce(&File) -> Result<()>) -> Result<()> {
    Staged::new(path, fill)?.commit()
}

/// A file that is written in full, and has replaced nothing yet.
pub struct Staged {
    pub path: PathBuf,
    target: PathBuf,
    draft: Draft,
}

impl Staged {
    pub fn new(path: &Path, fill: impl FnOnce(&File) -> Result<()>) -> Result<Self> {
        let stage = || {
            let target = paths::link_target(path).map_err(plain)?;
            std::fs::create_dir_all(folder_of(&target)).map_err(plain)?;
            let earlier = target.metadata().ok();
            ensure!(earlier.as_ref().is_none_or(|earlier| !earlier.is_dir()), plain(ErrorKind::IsADirectory.into()));
            ensure!(earlier.as_ref().is_none_or(|earlier| earlier.is_file()), NO_FILE);
            remove_abandoned_drafts(folder_of(&target));
            let draft = patiently(|| Draft::create(folder_of(&target))).map_err(plain)?;
            #[cfg(unix)]
            if let Some(earlier) = &earlier {
                draft.take_access_of(earlier);
            }
            fill(&draft.file)?;
            draft.file.sync_all().map_err(plain)?;
            Ok(Self { path: path.to_owned(), target, draft })
        };
        stage().with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn of_bytes(path: &Path, bytes: &[u8]) -> Result<Self> {
        Self::new(path, |mut file| file.write_all(bytes).map_err(plain))
    }

    pub fn commit(self) -> Result<()> {
        let renamed = patiently(|| std::fs::rename(&self.draft.path, &self.target)).map_err(plain);
        renamed.with_context(|| format!("cannot write {}", self.path.display()))?;
        // This makes the new name outlast a power cut. Not every system can flush a folder.
        _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

struct Draft {
    path: PathBuf,
    file: File,
}

impl Draft {
    fn create(folder: &Path) -> io::Result<Self> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        loop {
            let (process, number) = (std::process::id(), NEXT.fetch_add(1, Ordering::Relaxed));
            let path = folder.join(format!("{DRAFT_PREFIX}{process}-{number}{DRAFT_SUFFIX}"));
            let file = match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
                created => created?,
            };
            // Where a file system has no locks, no other program can take this one for free either.
            _ = file.lock();
            // Another program may have taken it for abandoned just before it was locked.
            if path.try_exists()? {
                return Ok(Self { path, file });
            }
        }
    }

    /// As far as the user's rights and the file system allow.
    #[cfg(unix)]
    fn take_access_of(&self, earlier: &std::fs::Metadata) {
        use std::os::unix::fs::MetadataExt;
        _ = std::os::unix::fs::fchown(&self.file, Some(earlier.uid()), Some(earlier.gid()));
        _ = self.file.set_permissions(earlier.permissions());
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // There is nothing under this name once the draft has been renamed.
        _ = std::fs::remove_file(&self.path);
    }
}

/// What cannot be removed now is left for the next write.
fn remove_abandoned_drafts(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_draft = name.to_str().is_some_and(|name| name.starts_with(DRAFT_PREFIX) && name.ends_with(DRAFT_SUFFIX));
        if is_draft
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::open(entry.path())
            && file.try_lock_shared().is_ok()
        {
            _ = std::fs::remove_file(entry.path());
        }
    }
}

/// Tries again for most of a second while another program holds the file.
fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    // A virus scanner or a sync program holds a file for a moment, which Windows reports in either of these ways.
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |error: &io::Error| {
        matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ResourceBusy)
            || cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION)
    };
    let mut result = attempt();
    for milliseconds in [20, 50, 100, 200, 400] {
        if result.as_ref().is_err_and(is_held) {
            std::thread::sleep(std::time::Duration::from_millis(milliseconds));
            result = attempt();
        }
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_file_is_tried_again_and_a_full_disk_is_not() {
        for (kind, wanted) in [(ErrorKind::ResourceBusy, 3), (ErrorKind::StorageFull, 1)] {
            let mut tries = 0;
            _ = patiently(|| {
                tries += 1;
                if tries < 3 { Err(kind.into()) } else { Ok(()) }
            });
            assert_eq!(tries, wanted);
        }
    }

    #[test]
    fn a_write_clears_away_abandoned_drafts_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let names = || {
            let entries = folder.path().read_dir().unwrap();
            entries.map(|entry| entry.unwrap().path()).collect::<std::collections::BTreeSet<_>>()
        };
        let [work, backup, abandoned] = ["work.planetoid", ".work.planetoid.backup", ".planetoid-1-1.unfinished"]
            .map(|name| folder.path().join(name));
        std::fs::write(&backup, "the user's own").unwrap();
        std::fs::write(&abandoned, "half of it").unwrap();
        let in_progress = Draft::create(folder.path()).unwrap();
        write(&work, b"work").unwrap();
        assert_eq!(names(), [work, backup, in_progress.path.clone()].into());
    }
}
