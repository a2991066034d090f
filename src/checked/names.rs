//! Names that must differ from each other, and names of files.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer};

/// Names that are taken.
#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
    /// Letter case does not count, and a number follows a dash.
    are_files: bool,
}

impl Names {
    pub fn of<'a>(taken: impl IntoIterator<Item = &'a str>) -> Self {
        Self { taken: taken.into_iter().map(Into::into).collect(), are_files: false }
    }

    pub fn of_files() -> Self {
        Self { are_files: true, ..Self::default() }
    }

    pub fn has(&self, name: &str) -> bool {
        self.taken.contains(&self.key(name))
    }

    fn key(&self, name: &str) -> String {
        if self.are_files { name.to_lowercase() } else { name.into() }
    }

    /// `wanted`, or `wanted 2` and so on if that is taken.
    pub fn claim(&mut self, wanted: &str) -> String {
        let joint = if self.are_files { '-' } else { ' ' };
        let numbered = |number: usize| if number == 1 { wanted.to_owned() } else { format!("{wanted}{joint}{number}") };
        // Doubling, then halving, keeps ten thousand nodes of one name from taking a hundred million tries.
        let (mut taken, mut free) = (0, 1);
        while self.has(&numbered(free)) {
            (taken, free) = (free, free * 2);
        }
        while free - taken > 1 {
            let middle = taken.midpoint(free);
            *(if self.has(&numbered(middle)) { &mut taken } else { &mut free }) = middle;
        }
        self.taken.insert(self.key(&numbered(free)));
        numbered(free)
    }
}

/// `Tree` for `Tree 2`, and `None` for a name that does not end in a number.
pub fn without_number(name: &str) -> Option<&str> {
    name.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok()).map(|(stem, _)| stem)
}

/// With either kind of slash.
pub fn typed_path(text: &str) -> PathBuf {
    text.replace('\\', std::path::MAIN_SEPARATOR_STR).into()
}

pub fn path<'de, D: Deserializer<'de>>(from: D) -> Result<PathBuf, D::Error> {
    String::deserialize(from).map(|text| typed_path(&text))
}

pub fn optional_path<'de, D: Deserializer<'de>>(from: D) -> Result<Option<PathBuf>, D::Error> {
    Ok(Option::<String>::deserialize(from)?.as_deref().map(typed_path))
}
