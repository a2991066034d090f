//! The sheet of controls.

use egui::Ui;

const SHEETS: [(&str, &[(&str, &str)]); 4] = [
    (
        "Everywhere",
        &[
            ("1, 2, 3", "Edit, Walk, Paint"),
            ("Ctrl+Z", "Undo; with Shift, redo"),
            ("Ctrl+O, Ctrl+S", "Open, save"),
            ("Ctrl+E", "Export PNG; with Shift, again"),
            ("P", "Play or pause"),
            ("Esc", "Cancel"),
        ],
    ),
    (
        "The view",
        &[
            ("Right drag", "Orbit; with WASD, Q, E, fly"),
            ("Middle drag", "Pan"),
            ("Shift + right drag", "Pan"),
            ("Wheel, pinch", "Zoom"),
            ("F", "Frame the selection"),
        ],
    ),
    (
        "Edit and Paint",
        &[
            ("Left button", "Use the tool"),
            ("Alt", "Scale from the centre"),
            ("Ctrl", "Snap; pick a colour"),
            ("[ and ]", "Brush size"),
            ("B, E, K, I", "Brush, eraser, fill, pick"),
            ("Shift", "Select more; straight line"),
            ("U", "UV view"),
        ],
    ),
    (
        "Walk",
        &[
            ("WASD, Shift", "Walk, run"),
            ("Space", "Jump; hold to fly"),
            ("V", "Third person"),
            ("G", "Reverse gravity, side-on"),
            ("R", "Restart"),
            ("Shift+2", "Play from here"),
        ],
    ),
];

pub fn show(ui: &mut Ui) {
    ui.heading("Controls");
    for pair in SHEETS.chunks(2) {
        ui.separator();
        ui.columns(2, |columns| {
            for (ui, (title, rows)) in columns.iter_mut().zip(pair) {
                ui.strong(*title);
                egui::Grid::new(title).min_col_width(105.0).min_row_height(18.0).show(ui, |ui| {
                    for (keys, meaning) in *rows {
                        ui.colored_label(super::theme::ACCENT, *keys);
                        ui.label(*meaning);
                        ui.end_row();
                    }
                });
            }
        });
    }
}
