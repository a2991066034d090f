//! The drives that a list of files can start from.

use std::path::PathBuf;

/// None of them is looked into, since a network drive that is gone takes long to say so.
#[cfg(windows)]
pub fn drives() -> Vec<PathBuf> {
    // SAFETY: the call has no preconditions.
    let present = unsafe { windows_sys::Win32::Storage::FileSystem::GetLogicalDrives() };
    ('A'..='Z')
        .zip(0..)
        .filter(|(_, bit)| present & 1 << bit != 0)
        .map(|(letter, _)| format!("{letter}:\\").into())
        .collect()
}

/// The root, and what desktops have mounted.
#[cfg(not(windows))]
pub fn drives() -> Vec<PathBuf> {
    let user = std::env::var("USER").unwrap_or_default();
    let folders = ["/Volumes".into(), format!("/media/{user}"), format!("/run/media/{user}")];
    let mounted = folders.iter().flat_map(std::fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let mut drives = Vec::from_iter(mounted.chain(["/".into()]));
    drives.sort();
    drives
}
