//! The tool, its material or colour, and all of its settings.

use egui::{Button, Ui};

use super::material::{self, Holder};
use super::{decal, generator, masks, presets};
use crate::editor::commands::BrushCommand;
use crate::editor::tools::DecalTool;
use crate::material::Srgb;
use crate::paint::{Align, Axis, BUILT_IN_TIPS, Brush, BrushKind, Extent, Role, height};
use crate::ui::purpose::Purpose;
use crate::ui::theme::{self, Icon};
use crate::ui::{Desk, color, form};

const TOOLS: [(BrushKind, Icon, &str, &str); 8] = [
    (BrushKind::Brush, Icon::Paintbrush, "Brush", "Brush (<brush>)"),
    (BrushKind::Eraser, Icon::Eraser, "Eraser", "Eraser (<eraser>)"),
    (BrushKind::Fill, Icon::PaintBucket, "Fill", "Fill (<fill>)"),
    (BrushKind::Eyedropper, Icon::Pipette, "Pick", "Eyedropper (<eyedropper>, or Ctrl+click)"),
    (BrushKind::Smudge, Icon::Pointer, "Smudge", "Drag the paint along"),
    (BrushKind::Blur, Icon::Droplet, "Blur", "Soften the paint"),
    (BrushKind::Clone, Icon::Stamp, "Clone", "Copy the paint from another place on the object"),
    (BrushKind::Limit, Icon::SquareDashed, "Limit", "Choose islands or faces that every tool keeps to"),
];

const PERCENT: (f32, &str) = (100.0, " %");

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let tool = &desk.bench.brushes;
    TOOLS.chunks(4).for_each(|row| _ = ui.horizontal(|ui| tools(ui, desk, row)));
    if tool.limit.is_some()
        && ui.add_sized([ui.available_width(), 22.0], Button::new(theme::worded(Icon::X, "Lift the limit"))).clicked()
    {
        desk.send(BrushCommand::ClearLimit {});
    }
    crate::ui::animation::section(ui, desk, false);
    if tool.kind != BrushKind::Limit {
        what_is_laid(ui, desk);
    }
    if desk.editor.tools.is_in_hand::<DecalTool>(desk.bench) {
        return;
    }
    let form = |desk: &mut Desk, brush: &mut Brush| match tool.kind {
        BrushKind::Brush | BrushKind::Eraser | BrushKind::Smudge | BrushKind::Blur => settings(ui, desk, brush),
        BrushKind::Clone => {
            let words = if tool.source.is_some() { "Choose another source" } else { "Press on the model for a source" };
            desk.send_any(
                ui.add_enabled(tool.source.is_some(), Button::new(words)).clicked().then(BrushCommand::forget_source),
            );
            settings(ui, desk, brush);
        }
        BrushKind::Limit => limit(ui, brush),
        BrushKind::Fill => fill(ui, brush),
        BrushKind::Eyedropper => _ = ui.weak("Press on any surface to take what it has."),
    };
    desk.change(tool.in_hand(), form, BrushCommand::change);
    ui.separator();
    crate::ui::bars::launcher(ui, desk);
}

/// The active fill's material; or else the brush's material or colour, unless its strokes go into a mask.
fn what_is_laid(ui: &mut Ui, desk: &mut Desk) {
    let (brushes, project) = (&desk.bench.brushes, &desk.bench.project);
    if let Some(destination) = brushes.destination() {
        ui.weak(destination.description);
        return;
    }
    let (layer, erases) = (project.active_layer(), brushes.kind == BrushKind::Eraser);
    let is_on_mask = layer.is_some_and(|layer| project.active.edits_mask_of(layer));
    if let Some(layer) = layer {
        generator::show(ui, desk, layer);
        decal::show(ui, desk, layer);
    }
    match (layer.and_then(|layer| Some((layer, layer.fill()?))), brushes.material()) {
        (Some((layer, fill)), _) => material::show(ui, desk, fill, Holder::Fill(layer.id), &layer.name),
        _ if is_on_mask => {}
        (None, Some(held)) if erases => material::switches_alone(ui, desk, held, "It erases these channels:"),
        (None, Some(held)) if brushes.kind.retouches() => {
            material::switches_alone(ui, desk, held, "It works on these channels:")
        }
        (None, Some(held)) => material::show(ui, desk, held, Holder::Brush, "Material"),
        (None, None) if erases || brushes.kind.retouches() => {}
        (None, None) => {
            let form = |desk: &mut Desk, brush: &mut Brush| color_alone(ui, desk, &mut brush.color);
            desk.change(brushes.in_hand(), form, BrushCommand::change);
        }
    }
    match layer {
        Some(_) if is_on_mask => {
            _ = ui.colored_label(theme::ACCENT, "On the mask, the brush reveals and the eraser hides.")
        }
        Some(layer) if layer.fill().is_some() && layer.decal.is_none() => masks::offer(ui, desk, layer),
        _ => {}
    }
}

/// For the active channel.
fn color_alone(ui: &mut Ui, desk: &Desk, color: &mut Srgb) {
    let role = desk.bench.project.active_channel().map_or(Role::BaseColor, |(_, channel)| channel.role);
    let Srgb([grey, ..]) = Role::Roughness.ink(*color);
    let (shown, range, unit) = match role {
        Role::Height => (height::of_grey(grey), -height::METRES_OF_WHITE..=height::METRES_OF_WHITE, (1000.0, " mm")),
        _ if role.is_scalar() => (f32::from(grey) / 255.0, 0.0..=1.0, (1.0, "")),
        _ => return color::picker(ui, color, desk.bench.brushes.recent_colors()),
    };
    let mut value = shown;
    form::slider(ui, "Value", &mut value, range, false, unit);
    if value != shown {
        *color = Srgb([if role == Role::Height { height::grey_of(value) } else { (value * 255.0).round() as u8 }; 3]);
    }
}

fn tools(ui: &mut Ui, desk: &mut Desk, row: &[(BrushKind, Icon, &str, &str)]) {
    (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 2.0);
    let width = ((ui.available_width() - 9.0) / 4.0).floor();
    for &(kind, icon, words, meaning) in row {
        let button = Button::new(format!("{} {words}", char::from(icon))).selected(desk.bench.brushes.kind == kind);
        if ui.add_sized([width, 26.0], button).on_hover_text(form::spell(ui, meaning)).clicked() {
            desk.send(BrushCommand::take_up(kind));
        }
    }
}

fn settings(ui: &mut Ui, desk: &mut Desk, brush: &mut Brush) {
    presets::show(ui, desk);
    let unit = if brush.size < 1.0 { (100.0, " cm") } else { (1.0, " m") };
    form::slider(ui, "Size", &mut brush.size, 0.001..=20.0, true, unit);
    if desk.bench.viewpoint.options.uv {
        form::slider(ui, "In UV view", &mut brush.uv_size, 1.0..=1024.0, true, (1.0, " px"));
        brush.uv_size = brush.uv_size.max(1.0);
    }
    symmetry(ui, brush);
    ui.add_enabled_ui(brush.tip.is_none(), |ui| form::share(ui, "Hardness", &mut brush.hardness));
    form::share(ui, "Opacity", &mut brush.opacity);
    form::share(ui, "Flow", &mut brush.flow);
    if desk.bench.brushes.kind == BrushKind::Brush {
        form::slider(ui, "Drips", &mut brush.drip, 0.0..=(brush.size * 20.0).clamp(1.0, 1000.0), false, (100.0, " cm"));
    }
    form::section(ui, "Tip", false, |ui| tip(ui, desk, brush));
    form::section(ui, "Stroke", false, |ui| stroke(ui, brush));
    form::section(ui, "Scatter and jitter", false, |ui| chance(ui, brush));
}

fn tip(ui: &mut Ui, desk: &mut Desk, brush: &mut Brush) {
    const IMAGE: &str = "An image…";
    let present = brush
        .tip
        .as_deref()
        .map_or("round", |name| BUILT_IN_TIPS.into_iter().find(|known| *known == name).unwrap_or("your image"));
    let all =
        ["round"].into_iter().chain(BUILT_IN_TIPS).chain((present == "your image").then_some(present)).chain([IMAGE]);
    let mut chosen = present;
    form::choice(ui, "Tip", &mut chosen, &all.map(|name| (name, name)).collect::<Vec<_>>());
    match chosen {
        IMAGE => desk.browse(Purpose::Tip),
        _ if chosen != present => brush.tip = (chosen != "round").then(|| chosen.into()),
        _ => {}
    }
    form::slider(ui, "Tip rotation", &mut brush.tip_rotation, -180.0..=180.0, false, (1.0, "°"));
    form::slider(ui, "Width", &mut brush.width, 0.01..=1.0, false, PERCENT);
    form::slider(ui, "Angle", &mut brush.angle, -180.0..=180.0, false, (1.0, "°"));
    form::switches(ui, [(&mut brush.follow, "The angle follows the stroke", "It counts from the stroke's direction")]);
}

fn stroke(ui: &mut Ui, brush: &mut Brush) {
    let mut align = brush.align.unwrap_or(Align::View);
    form::choice(
        ui,
        "Dabs",
        &mut align,
        &[(Align::Surface, "Follow the surface"), (Align::View, "Project from the view")],
    );
    if (align == Align::Surface) != brush.follows_surface() {
        brush.align = Some(align);
    }
    form::slider(ui, "Spacing", &mut brush.spacing, 0.0..=2.0, false, PERCENT);
    form::slider(ui, "Stabiliser", &mut brush.stabiliser, 0.0..=8.0, false, (1.0, " ×"));
    form::row(ui, "Pressure", |ui, _| {
        [(&mut brush.pressure_size, "Size"), (&mut brush.pressure_flow, "Flow")]
            .map(|(is_on, words)| ui.checkbox(is_on, words))
    });
    form::slider(ui, "Its curve", &mut brush.pressure_curve, 0.25..=4.0, false, (1.0, ""));
}

fn symmetry(ui: &mut Ui, brush: &mut Brush) {
    form::row(ui, "Symmetry", |ui, _| {
        for (axis, words) in [(Axis::X, "X"), (Axis::Y, "Y"), (Axis::Z, "Z")] {
            let mut is_on = brush.symmetry.contains(&axis);
            let meaning = "Mirror the brush, the eraser and the fill across this axis of the object (<symmetry>)";
            if ui.checkbox(&mut is_on, words).on_hover_text(form::spell(ui, meaning)).changed() {
                brush.symmetry.retain(|other| *other != axis);
                brush.symmetry.extend(is_on.then_some(axis));
            }
        }
    });
}

fn fill(ui: &mut Ui, brush: &mut Brush) {
    form::row(ui, "Fill", |ui, _| {
        ui.horizontal_wrapped(|ui| {
            for (extent, words, meaning) in [
                (Extent::Object, "All", "All that is selected"),
                (Extent::Part, "Part", "One node of the model"),
                (Extent::Material, "Material", "Every surface with the same material"),
                (Extent::Color, "Colour", "All that is like the colour under the pointer"),
                (Extent::Island, "Island", "A UV island. Drag over several"),
                (Extent::Face, "Face", "A flat face. Drag over several"),
            ] {
                ui.selectable_value(&mut brush.fill, extent, words).on_hover_text(meaning);
            }
        })
    });
    if brush.fill == Extent::Color {
        form::share(ui, "Tolerance", &mut brush.tolerance);
    }
    form::share(ui, "Opacity", &mut brush.opacity);
    symmetry(ui, brush);
}

fn limit(ui: &mut Ui, brush: &mut Brush) {
    form::row(ui, "Choose", |ui, _| {
        for (is_flat, words) in [(false, "Islands"), (true, "Faces")] {
            if ui.selectable_label((brush.fill == Extent::Face) == is_flat, words).clicked() {
                brush.fill = if is_flat { Extent::Face } else { Extent::Island };
            }
        }
    });
    ui.weak("Press on the model to choose one, and again to let it go. Then take up any tool.");
}

fn chance(ui: &mut Ui, brush: &mut Brush) {
    form::slider(ui, "Across", &mut brush.scatter_across, 0.0..=4.0, false, PERCENT);
    form::slider(ui, "Along", &mut brush.scatter_along, 0.0..=4.0, false, PERCENT);
    let mut count = f32::from(brush.count);
    form::slider(ui, "Count", &mut count, 1.0..=32.0, false, (1.0, " dabs"));
    brush.count = count.round() as u8;
    ui.weak("Jitter of");
    for (label, jitter) in [
        ("Size", &mut brush.jitter_size),
        ("Width", &mut brush.jitter_width),
        ("Hardness", &mut brush.jitter_hardness),
        ("Angle", &mut brush.jitter_angle),
        ("Tip rotation", &mut brush.jitter_tip_rotation),
        ("Count", &mut brush.jitter_count),
    ] {
        form::share(ui, label, jitter);
    }
}
