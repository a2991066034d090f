//! What the panels want the system's file dialog to ask.

use std::path::PathBuf;

#[derive(Debug, PartialEq)]
pub struct FileQuestion {
    pub title: &'static str,
    pub choice: Choice,
    /// Where it starts.
    pub folder: PathBuf,
    pub extensions: Vec<&'static str>,
}

#[derive(Debug, PartialEq)]
pub enum Choice {
    File,
    Folder,
    NewFile { name: String },
}
