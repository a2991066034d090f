//! Keys and gamepad buttons that stand for commands.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// A capital letter, a digit or a sign.
    Character(char),
    Named(NamedKey),
    Function(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub enum NamedKey {
    #[strum(to_string = "Esc", serialize = "Escape")]
    Escape,
    Delete,
    Backspace,
    Insert,
    Enter,
    Space,
    Home,
    End,
    PageUp,
    PageDown,
    Up,
    Down,
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord {
    pub key: Key,
    /// Ctrl, or Cmd on a Mac.
    pub command: bool,
    pub shift: bool,
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Character(character) => write!(out, "{character}"),
            Self::Named(name) => write!(out, "{name}"),
            Self::Function(number) => write!(out, "F{number}"),
        }
    }
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let character = name.parse().ok().filter(char::is_ascii_graphic);
        let number = name.strip_prefix(['F', 'f']).and_then(|number| number.parse().ok());
        (character.map(|character| Self::Character(character.to_ascii_uppercase())))
            .or(number.filter(|number| (1..=24).contains(number)).map(Self::Function))
            .or(name.parse().ok().map(Self::Named))
            .with_context(|| format!("`{name}` is no key: name one as in K, 7, [, F5, Space or PageUp"))
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.modifiers(), self.key)
    }
}

impl FromStr for Chord {
    type Err = Error;

    fn from_str(words: &str) -> Result<Self> {
        let (mut rest, mut command, mut shift) = (words.trim(), false, false);
        while let Some((modifier, after)) = rest.split_once('+').filter(|_| rest != "+") {
            match modifier.trim().to_ascii_lowercase().as_str() {
                "ctrl" | "cmd" => command = true,
                "shift" => shift = true,
                _ => bail!("`{words}`: only Ctrl and Shift can go before a key"),
            }
            rest = after.trim();
        }
        Ok(Self { key: rest.parse()?, command, shift })
    }
}

impl Chord {
    pub const fn plain(key: Key) -> Self {
        Self { key, command: false, shift: false }
    }

    /// As they are written before its key.
    pub fn modifiers(self) -> &'static str {
        match (self.command, self.shift) {
            (false, false) => "",
            (true, false) => "Ctrl+",
            (false, true) => "Shift+",
            (true, true) => "Ctrl+Shift+",
        }
    }
}

/// The four on the right are named by where they lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadButton {
    North,
    East,
    LeftBumper,
    Down,
    Select,
    Start,
}

/// Words about keys, as this system's keyboard has them.
pub fn for_this_keyboard(words: &str) -> String {
    if cfg!(target_os = "macos") { words.replace("Ctrl", "Cmd").replace("Alt", "Option") } else { words.into() }
}
