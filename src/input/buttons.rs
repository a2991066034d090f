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
