//! What belongs to the user, and not to any one project.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::input::Keymap;
use crate::profile::{Profile, Settings};

pub struct Preferences {
    pub settings: Settings,
    pub keymap: Keymap,
    /// As the host lists them, the latest first.
    pub recent_files: Vec<PathBuf>,
    profile: Option<Profile>,
}

impl Preferences {
    pub fn new(keymap: Keymap) -> Self {
        Self { settings: Settings::default(), keymap, recent_files: Vec::new(), profile: None }
    }

    pub fn keep_in(&mut self, profile: Profile) {
        self.profile = Some(profile);
    }

    pub fn preset_folder(&self) -> Result<Profile> {
        self.profile.clone().context("there is no folder of the user's own to keep presets and materials in")
    }

    pub fn undo_budget_bytes(&self) -> usize {
        (self.settings.undo_budget as usize).saturating_mul(1 << 20)
    }
}
