//! The materials to choose from: those that are built in, and the user's own.

use anyhow::{Result, anyhow};

use crate::checked;
use crate::paint::{Recipe, library};
use crate::profile::materials::OwnMaterial;

pub struct Entry {
    pub name: String,
    pub recipe: Recipe,
    pub is_own: bool,
}

pub struct Library(Vec<Entry>);

impl Default for Library {
    fn default() -> Self {
        let entry =
            |(name, material): &(&str, _)| Entry { name: (*name).into(), recipe: Recipe::of(material), is_own: false };
        Self(library::built_in().iter().map(entry).collect())
    }
}

impl Library {
    pub fn entries(&self) -> &[Entry] {
        &self.0
    }

    /// In any letter case, and with `_` for a space. The user's own comes before a built-in one of the same name.
    pub fn find(&self, name: &str) -> Result<&Recipe> {
        let plain = |name: &str| name.trim().replace('_', " ").to_lowercase();
        let found = self.0.iter().rfind(|entry| plain(&entry.name) == plain(name)).map(|entry| &entry.recipe);
        found.ok_or_else(|| anyhow!(checked::unknown("material", name, self.0.iter().map(|entry| entry.name.as_str()))))
    }

    /// It takes the place of the user's own of that name.
    pub fn add(&mut self, (name, recipe): OwnMaterial) {
        self.remove_own(&name);
        self.0.push(Entry { name, recipe, is_own: true });
    }

    pub fn remove_own(&mut self, name: &str) {
        self.0.retain(|entry| !entry.is_own || entry.name != name);
    }
}
