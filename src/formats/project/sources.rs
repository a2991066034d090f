//! Finding a project's model files after its folder was copied or moved.
//!
//! A project holds the absolute path of each, which may be another system's, so paths are taken apart as text here.

use std::path::{Path, PathBuf};

use crate::formats::files;

/// How many folders above the project's own are searched.
const LEVELS_UP: usize = 2;
/// How many of the last names of a stored path are tried.
const LONGEST_ENDING: usize = 32;

/// Where a project is, and where it was when it was saved, if it says.
pub struct Whereabouts {
    pub folder: PathBuf,
    pub saved_in: Option<String>,
}

impl Whereabouts {
    /// A file that came along with the project is preferred to the one at the stored path, which is the last resort.
    pub fn find(&self, stored: &str) -> PathBuf {
        let stored_path = PathBuf::from(stored);
        let has_stayed = self.saved_in.as_ref().is_some_and(|saved_in| Path::new(saved_in) == self.folder);
        if files::is_built_in(&stored_path) || has_stayed && (is_remote(&stored_path) || stored_path.is_file()) {
            return stored_path;
        }
        let names = names_in(stored);
        self.at_same_relative_place(&names).or_else(|| self.by_ending(&names)).unwrap_or(stored_path)
    }

    /// Unless that is the stored file itself, which tells nothing of what came along.
    fn at_same_relative_place(&self, names: &[&str]) -> Option<PathBuf> {
        let saved_in = names_in(self.saved_in.as_ref()?);
        let shared = saved_in.iter().zip(names).take_while(|(a, b)| a == b).count();
        let base = self.folder.ancestors().nth(saved_in.len() - shared)?;
        file_at(base, &names[shared..]).filter(|found| names_in(&found.to_string_lossy()) != names)
    }

    /// The nearest folder wins, and in it the longest ending: `models/rock.glb` before `rock.glb`.
    fn by_ending(&self, names: &[&str]) -> Option<PathBuf> {
        let starts = names.len().saturating_sub(LONGEST_ENDING)..names.len();
        let within = |base: &Path| starts.clone().find_map(|start| file_at(base, &names[start..]));
        self.folder.ancestors().take(1 + LEVELS_UP).find_map(within)
    }
}

/// Merely opening a project must not call on another machine, which two slashes name on Windows.
pub fn is_remote(path: &Path) -> bool {
    matches!(path.as_os_str().as_encoded_bytes(), [b'\\', b'\\', ..] | [b'/', b'/', ..])
}

fn file_at(base: &Path, names: &[&str]) -> Option<PathBuf> {
    let mut path = base.to_owned();
    path.extend(names);
    // On Windows, a name such as `C:` starts the path anew.
    (path.starts_with(base) && path.is_file()).then_some(path)
}

/// The folders and the file of a path with either kind of slash.
fn names_in(path: &str) -> Vec<&str> {
    let mut names = Vec::new();
    // Windows puts this before a path without links.
    for name in path.trim_start_matches(r"\\?\").split(['/', '\\']) {
        match name {
            "" | "." => {}
            ".." => _ = names.pop(),
            name => names.push(name),
        }
    }
    names
}
