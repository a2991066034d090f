//! Being a command in a terminal, and a plain app when started from the desktop.

use std::io::IsTerminal;

/// Windows before 11 24H2 ignores the manifest, and gives a program that is started from the desktop a console of its own.
#[cfg(windows)]
pub fn close_if_own() {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
    let mut sharers = [0; 2];
    // SAFETY: the list is as long as it is said to be. With no console, what is printed is dropped.
    unsafe {
        if GetConsoleProcessList(sharers.as_mut_ptr(), sharers.len() as u32) == 1 {
            FreeConsole();
        }
    }
}

#[cfg(not(windows))]
pub fn close_if_own() {}

/// An app that ends on an error must not just vanish. Linux desktops keep what it prints in their journal.
pub fn show_if_unseen(error: &anyhow::Error) {
    if cfg!(not(target_os = "linux")) && !std::io::stderr().is_terminal() {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Planetoid");
        dialog.set_description(format!("{error:#}")).show();
    }
}
