//! The Paint panel: what takes paint, the brush, its colour, and the way out.

use egui::{Button, Ui};

use super::browser::Purpose;
use super::theme::{Icon, worded};
use super::{Desk, color, form};
use crate::paint::BrushKind;
use crate::sandbox::{BrushKeys, Command};
use crate::scene::{Object, UvChoice};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let tool = desk.sandbox.brush_tool();
    ui.columns_const(|columns: &mut [Ui; 2]| {
        let kinds =
            [(BrushKind::Brush, Icon::Paintbrush, "Brush", "B"), (BrushKind::Eraser, Icon::Eraser, "Eraser", "E")];
        for (ui, (kind, icon, words, key)) in columns.iter_mut().zip(kinds) {
            let button = Button::new(worded(icon, words)).selected(tool.kind == kind);
            if ui.add_sized([ui.available_width(), 26.0], button).on_hover_text(format!("{words} ({key})")).clicked() {
                desk.send(Command::Brush(BrushKeys { tool: Some(kind), keys: Default::default() }));
            }
        }
    });
    let form = |_: &mut Desk, brush: &mut crate::paint::Brush| {
        if tool.kind == BrushKind::Brush {
            color::picker(ui, &mut brush.color);
        }
        ui.separator();
        let unit = if brush.size < 1.0 { (100.0, " cm") } else { (1.0, " m") };
        form::slider(ui, "Size", &mut brush.size, 0.001..=20.0, true, unit);
        form::share(ui, "Hardness", &mut brush.hardness);
        form::share(ui, "Opacity", &mut brush.opacity);
        form::share(ui, "Flow", &mut brush.flow);
        form::share(ui, "Spacing", &mut brush.spacing);
    };
    desk.change(tool.brush(), form, |keys| Command::Brush(BrushKeys { tool: None, keys }));
    ui.separator();
    match desk.sandbox.selected_owner() {
        Some(owner) => canvas(ui, desk, owner),
        None => _ = ui.weak("The first stroke selects what it hits."),
    }
    ui.columns_const(|[left, right]: &mut [Ui; 2]| {
        for (ui, words, purpose) in
            [(left, "Export PNG", Purpose::ExportPng), (right, "Export GLB", Purpose::ExportGlb)]
        {
            if ui.add_sized([ui.available_width(), 26.0], Button::new(worded(Icon::Download, words))).clicked() {
                desk.browse(purpose);
            }
        }
    });
}

fn canvas(ui: &mut Ui, desk: &mut Desk, owner: &Object) {
    form::row(ui, "Painting", |ui, _| ui.add(egui::Label::new(owner.name()).truncate()));
    let Some(canvas) = owner.slots.iter().find_map(|slot| slot.canvas.as_ref()) else { return };
    let ([width, height], mut unwrapped) = (canvas.layer.size(), canvas.unwrapped);
    let mut sizes: Vec<[u32; 2]> =
        [512, 1024, 2048, 4096, 8192].map(|side| [side; 2]).into_iter().chain([[width, height]]).collect();
    sizes.sort_unstable();
    sizes.dedup();
    let words: Vec<String> = sizes.iter().map(|[width, height]| format!("{width} × {height} px")).collect();
    let mut size = [width, height];
    form::choice(
        ui,
        "Resolution",
        &mut size,
        &sizes.into_iter().zip(words.iter().map(String::as_str)).collect::<Vec<_>>(),
    );
    if owner.properties.shape.is_none() {
        form::choice(ui, "UVs", &mut unwrapped, &[(false, "The model's own"), (true, "New, for the paint")]);
    }
    let resolution = (size != [width, height]).then_some(size[0]);
    let uv = (unwrapped != canvas.unwrapped).then_some(if unwrapped { UvChoice::Unwrap } else { UvChoice::Keep });
    if resolution.is_some() || uv.is_some() {
        desk.send(Command::Canvas { object: Some(owner.name().into()), channel: None, resolution, uv });
    }
}
