//! Which key stands for what: the stock ones, and those that the user has chosen in their place.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, ensure};

use super::{Chord, Key, NamedKey, for_this_keyboard};
use crate::checked;

const NO_KEY: &str = "none";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keymap(Vec<Assignment>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Assignment {
    /// In `keys.toml`, in the `bind` step, and between angle brackets in words that tell of a key.
    pub name: &'static str,
    pub stock: Chord,
    pub chord: Option<Chord>,
    /// It acts for as long as it is down, and is known by its place on the keyboard.
    pub is_held: bool,
}

impl Assignment {
    /// Escape always gets the user out.
    pub fn is_fixed(&self) -> bool {
        self.stock.key == Key::Named(NamedKey::Escape)
    }

    pub fn is_changed(&self) -> bool {
        self.chord != Some(self.stock)
    }

    pub fn keys(&self) -> String {
        self.chord.map_or(NO_KEY.into(), |chord| chord.to_string())
    }

    /// Its name, as a person would write it.
    pub fn title(&self) -> String {
        let word = |(index, word): (usize, &str)| match word {
            "png" | "uv" | "x" | "y" | "z" => word.to_uppercase(),
            _ if index == 0 => word[..1].to_uppercase() + &word[1..],
            _ => word.into(),
        };
        Vec::from_iter(self.name.split('_').enumerate().map(word)).join(" ")
    }
}

impl Keymap {
    pub fn new(assignments: Vec<Assignment>) -> Self {
        Self(assignments)
    }

    pub fn get(&self, name: &str) -> Option<&Assignment> {
        self.0.iter().find(|own| own.name == name)
    }

    /// Without its modifiers.
    pub fn key(&self, name: &str) -> Option<Key> {
        Some(self.get(name)?.chord?.key)
    }

    pub fn uses(&self, key: Key) -> bool {
        self.0.iter().any(|own| own.chord == Some(Chord::plain(key)))
    }

    pub fn changes(&self) -> BTreeMap<String, String> {
        self.0.iter().filter(|own| own.is_changed()).map(|own| (own.name.into(), own.keys())).collect()
    }

    pub fn with_changes(mut self, changes: &BTreeMap<String, String>) -> Result<Self> {
        for (name, key) in changes {
            self.bind(name, Some(key))?;
        }
        Ok(self)
    }

    pub fn reset(&mut self) {
        self.0.iter_mut().for_each(|own| own.chord = Some(own.stock));
    }

    /// With no `key`, the stock one. Returns those that lose it: all that had it, unless they share it by stock.
    pub fn bind(&mut self, name: &str, key: Option<&str>) -> Result<Vec<Assignment>> {
        let free = || self.0.iter().filter(|own| !own.is_fixed());
        let bound = *(free().find(|own| own.name == name))
            .ok_or_else(|| anyhow!(checked::unknown("shortcut", name, free().map(|own| own.name))))?;
        let chord = match key {
            Some(key) if key.trim().eq_ignore_ascii_case(NO_KEY) => None,
            Some(key) => Some(key.parse::<Chord>().context(bound.name)?),
            None => Some(bound.stock),
        };
        if let Some(chord) = chord {
            ensure!(chord.key != Key::Named(NamedKey::Escape), "{name}: Esc always cancels");
            ensure!(!bound.is_held || chord.modifiers().is_empty(), "{name} is held, so it takes no Ctrl or Shift");
        }
        let mut losers = Vec::new();
        for own in &mut self.0 {
            let is_shared_by_stock = own.stock == bound.stock && chord == Some(bound.stock);
            if own.name == name {
                own.chord = chord;
            } else if chord.is_some() && own.chord == chord && !is_shared_by_stock {
                own.chord = None;
                losers.push(*own);
            }
        }
        Ok(losers)
    }

    /// Puts keys in for `<undo>` and its like, and the four that walk for `<walking>`.
    pub fn spell(&self, words: &str) -> String {
        let is_letter = |name| matches!(self.key(name), Some(Key::Character(_)));
        let between = if ["forward", "left", "back", "right"].into_iter().all(is_letter) { "" } else { ", " };
        let words = words.replace("<walking>", &["<forward>", "<left>", "<back>", "<right>"].join(between));
        let spelled = words.split('<').enumerate().map(|(index, part)| {
            match part.split_once('>').and_then(|(name, rest)| Some((self.get(name)?, rest))) {
                _ if index == 0 => part.to_owned(),
                Some((assignment, rest)) => assignment.keys() + rest,
                None => format!("<{part}"),
            }
        });
        for_this_keyboard(&spelled.collect::<String>())
    }
}
