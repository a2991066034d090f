//! A material's switches and values: the brush's, or a fill's.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Button, Sense, Ui, Vec2};

use super::{ball, library, words_of};
use crate::editor::Command;
use crate::editor::commands::{BrushCommand, LayerChange, LayerCommand, LayerName, MaterialChoice, NewLayer};
use crate::paint::{ChannelValue, ImageSource, LayerId, PaintMaterial, Recipe, Role, Tiling};
use crate::ui::number::Number;
use crate::ui::purpose::Purpose;
use crate::ui::theme::{Icon, worded};
use crate::ui::{Desk, color, form};

/// These always have their controls. The others have them only in a material that came with them.
const USUAL: [Role; 5] = [Role::BaseColor, Role::Roughness, Role::Metallic, Role::Emissive, Role::Height];
const LABEL_WIDTH: f32 = 84.0;

/// What a material is chosen for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holder {
    Brush,
    Fill(LayerId),
    NewFill,
}

impl Holder {
    pub fn command(self, choice: MaterialChoice) -> Command {
        let fill = Some(choice);
        match self {
            Self::Brush => BrushCommand::hold(fill).into(),
            Self::Fill(id) => {
                LayerCommand::SetLayer(LayerChange { layer: Some(LayerName::Row(id)), fill, ..LayerChange::default() })
                    .into()
            }
            Self::NewFill => LayerCommand::AddLayer(NewLayer { fill, ..NewLayer::default() }).into(),
        }
    }
}

/// The same material with an image in one channel, which repeats as its others do.
pub fn with_image(material: &PaintMaterial, role: Role, path: PathBuf) -> MaterialChoice {
    let (mut recipe, size) = (Recipe::of(material), material.tilings().next().map_or(1.0, |tiling| tiling.size));
    recipe.0.set(role, ChannelValue::Image(Tiling::new(ImageSource::File(path), size)));
    MaterialChoice::Recipe(recipe)
}

/// Lets a form change a copy, and sends it if it differs afterwards.
fn change(
    desk: &mut Desk,
    material: &Arc<PaintMaterial>,
    holder: Holder,
    form: impl FnOnce(&mut Desk, &mut PaintMaterial),
) {
    let mut changed = PaintMaterial::clone(material);
    form(desk, &mut changed);
    if changed != **material && changed.laid().next().is_some() {
        desk.send(holder.command(MaterialChoice::Ready(Arc::new(changed))));
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk, material: &Arc<PaintMaterial>, holder: Holder, title: &str) {
    heading(ui, desk, material, holder, title);
    change(desk, material, holder, |desk, changed| {
        let shown = changed.color().unwrap_or(changed.mean_color());
        let mut picked = shown;
        color::wells(ui, &mut picked, desk.bench.brushes.recent_colors());
        if picked != shown {
            changed.values.entry(Role::BaseColor).or_insert(ChannelValue::Color(picked));
            changed.set_color(picked);
            changed.switched_off.remove(&Role::BaseColor);
        }
        for role in roles_of(material) {
            ui.push_id(role.name(), |ui| ui.horizontal(|ui| channel_row(ui, desk, changed, role, holder)));
        }
        repeat(ui, changed);
    });
}

/// For a tool that has no use for the values.
pub fn switches_alone(ui: &mut Ui, desk: &mut Desk, material: &Arc<PaintMaterial>, words: &str) {
    ui.weak(words);
    change(desk, material, Holder::Brush, |_, changed| {
        ui.horizontal_wrapped(|ui| roles_of(material).for_each(|role| _ = switch(ui, changed, role)));
    });
}

fn roles_of(material: &PaintMaterial) -> impl Iterator<Item = Role> {
    USUAL.into_iter().chain(material.values.keys().copied().filter(|role| !USUAL.contains(role)))
}

fn heading(ui: &mut Ui, desk: &mut Desk, material: &Arc<PaintMaterial>, holder: Holder, title: &str) {
    let recipe = Recipe::of(material);
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(Vec2::splat(34.0), Sense::empty());
        ball::show(ui, desk, rect, egui::Id::unique(("held", holder == Holder::Brush)), &recipe);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let button = ui.button(worded(Icon::LayoutGrid, "Library")).on_hover_text("Choose or save a material");
            library::popup(&button, desk, holder, Some(material));
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(egui::Label::new(egui::RichText::new(title).strong()).truncate())
            });
        });
    });
}

fn switch(ui: &mut Ui, material: &mut PaintMaterial, role: Role) -> egui::Response {
    let mut is_on = material.laid_value(role).is_some();
    let response = ui.checkbox(&mut is_on, words_of(role));
    if response.changed() && is_on {
        material.set(role, material.values.get(&role).cloned().unwrap_or(ChannelValue::usual(role)));
    } else if response.changed() {
        material.switched_off.insert(role);
    }
    response
}

/// Changing a value switches its channel on.
fn channel_row(ui: &mut Ui, desk: &mut Desk, material: &mut PaintMaterial, role: Role, holder: Holder) {
    ui.spacing_mut().item_spacing.x = 4.0;
    let start = ui.cursor().left();
    let label = switch(ui, material, role).id;
    ui.add_space((start + LABEL_WIDTH + 6.0 - ui.cursor().left()).max(0.0));
    if material.laid_value(role).is_none() {
        ui.multiply_opacity(0.45);
    }
    let shown = material.values.get(&role).cloned().unwrap_or(ChannelValue::usual(role));
    let (mut value, width) = (shown.clone(), ui.available_width() - 32.0);
    match &mut value {
        ChannelValue::Color(own) if role == Role::BaseColor => color::hex(ui, own, width).labelled_by(label),
        ChannelValue::Color(own) => color::well(ui, own, width).labelled_by(label),
        ChannelValue::Number(metres) if role == Role::Height => millimetres(ui, metres, width).labelled_by(label),
        ChannelValue::Number(share) => {
            ui.spacing_mut().slider_width = width - 58.0;
            ui.add(egui::Slider::new(share, 0.0..=1.0).show_value(false).clamping(egui::SliderClamping::Edits));
            number(ui, share, (100.0, " %"), 0.0..=100.0, 54.0).labelled_by(label)
        }
        ChannelValue::Image(tiling) if role == Role::Height => {
            millimetres(ui, &mut tiling.depth, width).labelled_by(label)
        }
        ChannelValue::Image(Tiling { image, .. }) => {
            let name = Path::new(&image.name).file_name().unwrap_or_default().to_string_lossy();
            let name =
                if image.file.is_none() || name.starts_with("library:") { "From the library".into() } else { name };
            ui.add_sized([width, 22.0], Button::new(name).truncate().sense(Sense::hover()))
        }
    };
    if let ChannelValue::Image(_) = shown {
        if form::icon_button(ui, Icon::ImageOff, "A plain value in place of the image", true) {
            value = if role == Role::BaseColor {
                ChannelValue::Color(material.mean_color())
            } else {
                ChannelValue::usual(role)
            };
        }
    } else if form::icon_button(ui, Icon::Image, "An image in place of the value", true) {
        desk.browse(Purpose::MaterialImage { holder, material: Arc::new(material.clone()), role });
    }
    if value != shown {
        material.set(role, value);
    }
}

/// The rail goes by the cube root, so that it serves a scratch and a ridge alike.
fn millimetres(ui: &mut Ui, metres: &mut f32, width: f32) -> egui::Response {
    const MOST_ON_RAIL: f32 = 0.05;
    let mut place = (*metres / MOST_ON_RAIL).cbrt();
    ui.spacing_mut().slider_width = width - 70.0;
    let rail = egui::Slider::new(&mut place, -1.0..=1.0).show_value(false).trailing_fill(false);
    if ui.add(rail.clamping(egui::SliderClamping::Edits)).changed() {
        *metres = (place.powi(3) * MOST_ON_RAIL * 1e5).round() / 1e5;
    }
    number(ui, metres, (1000.0, " mm"), -1e4..=1e4, 66.0)
}

fn number(
    ui: &mut Ui,
    value: &mut f32,
    (shown, suffix): (f32, &str),
    range: std::ops::RangeInclusive<f32>,
    width: f32,
) -> egui::Response {
    let mut scaled = *value * shown;
    let response = ui.add_sized([width, 22.0], Number { value: &mut scaled, suffix, range });
    if response.changed() {
        *value = scaled / shown;
    }
    response
}

/// One size for all of its images, whose relief grows with it.
fn repeat(ui: &mut Ui, material: &mut PaintMaterial) {
    let Some(shown) = material.tilings().next().map(|tiling| tiling.size) else { return };
    let mut size = shown;
    form::slider(
        ui,
        "Repeats at",
        &mut size,
        0.01..=50.0,
        true,
        if shown < 1.0 { (100.0, " cm") } else { (1.0, " m") },
    );
    for value in material.values.values_mut().filter(|_| size != shown) {
        if let ChannelValue::Image(tiling) = value {
            tiling.size *= size / shown;
            tiling.depth = (tiling.depth * size / shown).clamp(-10.0, 10.0);
        }
    }
}
