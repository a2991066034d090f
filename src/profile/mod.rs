//! What the user keeps between runs.

pub mod materials;
pub mod presets;
pub mod recovery;
pub mod smart_materials;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use macro_rules_attribute::macro_rules_derive;
#[cfg(feature = "internals")]
pub use presets::read_preset;
pub use presets::read_tip;
pub use recovery::RecoveryCopy;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::checked::Patchable;
use crate::formats;
use crate::render::Quality;

/// How a headset's view follows the walker's up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Comfort {
    /// The horizon never moves while the eyes are open.
    #[default]
    Blink,
    /// It follows all the time, behind a vignette.
    Smooth,
    /// It stays level, and the user steers the figure from outside.
    Outside,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Turning {
    #[default]
    Snap,
    Smooth,
}

#[macro_rules_derive(Patchable!)]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub left_handed: bool,
    pub comfort: Comfort,
    pub turning: Turning,
    /// The mebibytes that earlier steps may keep alive.
    pub undo_budget: u32,
    pub quality: Quality,
    #[serde(deserialize_with = "crate::checked::share")]
    pub volume: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            left_handed: false,
            comfort: Comfort::default(),
            turning: Turning::default(),
            undo_budget: 512,
            quality: Quality::default(),
            volume: 0.8,
        }
    }
}

/// How the user left things.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WindowState {
    /// In points.
    pub window: Option<[u32; 2]>,
    pub maximized: bool,
    /// The tour has been offered.
    pub toured: bool,
    /// The latest first.
    pub recent: Vec<PathBuf>,
}

impl WindowState {
    pub fn remember(&mut self, file: &Path) {
        const MOST_RECENT: usize = 10;
        let Some(file) = std::path::absolute(file).ok().filter(|file| file.is_file() && file.to_str().is_some()) else {
            return;
        };
        self.recent.retain(|other| *other != file);
        self.recent.insert(0, file);
        self.recent.truncate(MOST_RECENT);
    }
}

/// The user's own folder.
#[derive(Clone)]
pub struct Profile {
    folder: PathBuf,
}

impl Profile {
    /// In one of its folders, in order.
    fn toml_files(&self, folder: &str) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(self.folder.join(folder)).into_iter().flatten().flatten();
        let mut paths: Vec<PathBuf> =
            entries.map(|entry| entry.path()).filter(|path| formats::extension_of(path) == "toml").collect();
        paths.sort();
        paths
    }

    /// The TOML files that a thing of this name could have in one of its folders, the plainest first.
    fn paths_for(&self, folder: &str, name: &str) -> impl Iterator<Item = PathBuf> + use<> {
        let (folder, stem) = (self.folder.join(folder), formats::file_stem_for(name));
        (1_u32..).map(move |number| match number {
            1 => folder.join(format!("{stem}.toml")),
            _ => folder.join(format!("{stem}-{number}.toml")),
        })
    }

    pub fn of_user() -> Option<Self> {
        directories::ProjectDirs::from("", "", "Planetoid").map(|folders| Self::at(folders.config_dir()))
    }

    pub fn at(folder: &Path) -> Self {
        Self { folder: folder.to_owned() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn settings(&self) -> Result<Settings> {
        self.read("settings.toml")
    }

    /// Each shortcut that the user has changed, with its key.
    pub fn keys<T>(&self, check: impl FnOnce(&BTreeMap<String, String>) -> Result<T>) -> Result<T> {
        check(&self.read("keys.toml")?).with_context(|| self.folder.join("keys.toml").display().to_string())
    }

    pub fn keep_keys(&self, keys: &BTreeMap<String, String>) -> Result<()> {
        formats::write(&self.folder.join("keys.toml"), toml::to_string(keys)?.as_bytes())
    }

    pub fn window_state(&self) -> Result<WindowState> {
        self.read("workplace.toml")
    }

    pub fn keep_window_state(&self, window_state: &WindowState) -> Result<()> {
        formats::write(&self.folder.join("workplace.toml"), toml::to_string(window_state)?.as_bytes())
    }

    fn read<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T> {
        let path = self.folder.join(name);
        if !path.exists() {
            return Ok(T::default());
        }
        formats::read_toml(&path).with_context(|| path.display().to_string())
    }

    pub fn keep_settings(&self, settings: &Settings) -> Result<()> {
        formats::write(&self.folder.join("settings.toml"), toml::to_string(settings)?.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_there_at_the_next_start() {
        let folder = tempfile::tempdir().unwrap();
        let settings = Settings {
            volume: 0.5,
            left_handed: true,
            comfort: Comfort::Outside,
            turning: Turning::Smooth,
            undo_budget: 64,
            quality: Quality::Low,
        };
        assert_eq!(Profile::at(folder.path()).settings().unwrap(), Settings::default());
        Profile::at(folder.path()).keep_settings(&settings).unwrap();
        assert_eq!(Profile::at(folder.path()).settings().unwrap(), settings);
        let stored = std::fs::read_to_string(folder.path().join("settings.toml")).unwrap();
        assert_eq!(
            stored,
            "left_handed = true\ncomfort = \"outside\"\nturning = \"smooth\"\nundo_budget = 64\nquality = \"low\"\nvolume = 0.5\n"
        );
    }
}
