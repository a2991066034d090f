//! Keys for typing a file's name in a headset.

use egui::{Button, Ui};

use super::form;
use super::theme::Icon;

/// What is typed goes in front of the extension.
pub fn show(ui: &mut Ui, name: &mut String, extension: &str) {
    let ending = if extension.is_empty() { String::new() } else { format!(".{extension}") };
    let stem = name.strip_suffix(&ending).unwrap_or(name).to_owned();
    for row in ["1234567890", "qwertyuiop", "asdfghjkl-", "zxcvbnm_"] {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for key in row
                .chars()
                .filter(|key| ui.add_sized([30.0, 22.0], Button::new(key.to_string())).clicked())
                .collect::<Vec<_>>()
            {
                *name = format!("{stem}{key}{ending}");
            }
            if row.starts_with('z') && form::icon_button(ui, Icon::Delete, "Take the last letter away", true) {
                *name = format!("{}{ending}", &stem[..stem.floor_char_boundary(stem.len().saturating_sub(1))]);
            }
            if row.starts_with('z') && form::icon_button(ui, Icon::X, "Clear the name", true) {
                name.clone_from(&ending);
            }
        });
    }
}
