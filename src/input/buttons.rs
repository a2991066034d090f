//! Keys and gamepad buttons that stand for commands.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// A capital letter, a digit or a sign.
    Character(char),
    Escape,
    Delete,
    Function(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord {
    pub key: Key,
    /// Ctrl, or Cmd on a Mac.
    pub command: bool,
    pub shift: bool,
}

impl std::fmt::Display for Key {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Character(character) => write!(out, "{character}"),
            Self::Escape => write!(out, "Esc"),
            Self::Delete => write!(out, "Delete"),
            Self::Function(number) => write!(out, "F{number}"),
        }
    }
}

impl Chord {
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
