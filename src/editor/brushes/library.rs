//! The materials to choose from: those that are built in, and the user's own.

use anyhow::{Result, anyhow};

use crate::checked;
use crate::paint::{Recipe, SmartMaterial, library};
use crate::profile::materials::OwnMaterial;

pub struct Entry {
    pub name: String,
    pub recipe: Recipe,
    pub is_own: bool,
}

pub struct Library {
    plain: Vec<Entry>,
    /// Each with whether it is the user's own.
    smart: Vec<(SmartMaterial, bool)>,
}

impl Default for Library {
    fn default() -> Self {
        let entry =
            |(name, material): &(&str, _)| Entry { name: (*name).into(), recipe: Recipe::of(material), is_own: false };
        let smart = SmartMaterial::built_in().iter().map(|smart| (smart.clone(), false));
        Self { plain: library::built_in().iter().map(entry).collect(), smart: smart.collect() }
    }
}

impl Library {
    pub fn entries(&self) -> &[Entry] {
        &self.plain
    }

    /// The user's own comes before a built-in one of the same name.
    pub fn find(&self, name: &str) -> Result<&Recipe> {
        let found = self
            .plain
            .iter()
            .filter(|entry| checked::is_alike(&entry.name, name))
            .max_by_key(|entry| entry.name == name)
            .map(|entry| &entry.recipe);
        found.ok_or_else(|| {
            anyhow!(checked::unknown("material", name, self.plain.iter().map(|entry| entry.name.as_str())))
        })
    }

    /// It takes the place of the user's own of that name.
    pub fn add(&mut self, (name, recipe): OwnMaterial) {
        self.plain.retain(|entry| !entry.is_own || entry.name != name);
        self.plain.push(Entry { name, recipe, is_own: true });
    }

    pub fn smart(&self) -> &[(SmartMaterial, bool)] {
        &self.smart
    }

    pub fn find_smart(&self, name: &str) -> Result<&SmartMaterial> {
        SmartMaterial::find(self.smart.iter().map(|(smart, _)| smart), name)
    }

    pub fn add_smart(&mut self, smart: SmartMaterial) {
        self.smart.retain(|(other, is_own)| !is_own || other.name != smart.name);
        self.smart.push((smart, true));
    }

    /// A plain one, or else a smart one.
    pub fn remove_own(&mut self, name: &str) {
        if self.plain.extract_if(.., |entry| entry.is_own && entry.name == name).count() == 0 {
            self.smart.retain(|(smart, is_own)| !is_own || smart.name != name);
        }
    }
}
