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
            ("4, 5, 6", "Front, side, top; Shift: opposite"),
            ("O, Z", "Orthographic, wireframe"),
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
            ("U, X", "UV view, symmetry"),
            ("Ctrl+D, Delete", "Copy, delete: object or layer"),
        ],
    ),
    (
        "Walk",
        &[
            ("WASD, Shift", "Walk, run"),
            ("Space", "Jump; hold to fly"),
            ("Click", "Pick up; throw"),
            ("Right drag, E", "Turn it; put it down"),
            ("Q", "Paintballs"),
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
            columns.iter_mut().zip(pair).for_each(|(ui, (title, rows))| sheet(ui, title, rows));
        });
    }
}

const HEADSET: [(&str, &str); 9] = [
    ("Trigger", "Use the tool; shoot"),
    ("Grip", "Carry, throw; drag the world"),
    ("Both grips", "Turn and scale"),
    ("Tool stick", "Turn; teleport; brush size"),
    ("A", "Jump, fly; pick a colour"),
    ("B", "Paintballs; eraser"),
    ("Other stick", "Walk or fly"),
    ("X, Y", "Undo, redo"),
    ("Other trigger", "Hide or show these panels"),
];

pub fn show_on_wrist(ui: &mut Ui) {
    sheet(ui, "Controls", &HEADSET);
}

fn sheet(ui: &mut Ui, title: &str, rows: &[(&str, &str)]) {
    ui.strong(title);
    egui::Grid::new(title).min_col_width(105.0).min_row_height(18.0).show(ui, |ui| {
        for (keys, meaning) in rows {
            ui.colored_label(super::theme::ACCENT, *keys);
            ui.label(*meaning);
            ui.end_row();
        }
    });
}
