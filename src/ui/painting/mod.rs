//! The Paint panels: the brush, its material and presets, channels and layers, and the UV view.

mod bake;
mod ball;
pub mod brush;
pub mod channels;
pub mod decal;
mod generator;
mod layer_row;
pub mod layers;
pub mod library;
mod masks;
pub mod material;
mod presets;
mod smart;
mod thumbnail;
pub mod uv_view;

use egui::{Color32, ColorImage, TextureHandle, TextureOptions, Ui};

use crate::paint::{Channel, Role};

/// A texture that is made again when `version` changes. It lives in the context, which goes when its device does.
fn cached_texture<V: Clone + PartialEq + Send + Sync + 'static>(
    ui: &Ui,
    id: egui::Id,
    version: V,
    make: impl FnOnce() -> ColorImage,
) -> TextureHandle {
    let kept = ui.data(|data| data.get_temp::<(V, TextureHandle)>(id)).filter(|(kept, _)| *kept == version);
    kept.map(|(_, texture)| texture).unwrap_or_else(|| {
        let texture = ui.ctx().load_texture("picture", make(), TextureOptions::LINEAR);
        ui.data_mut(|data| data.insert_temp(id, (version, texture.clone())));
        texture
    })
}

/// What the panels call a channel.
fn words_for(channel: &Channel) -> &str {
    if channel.name == channel.role.name() && channel.role != Role::Free {
        words_of(channel.role)
    } else {
        &channel.name
    }
}

fn words_of(role: Role) -> &'static str {
    match role {
        Role::BaseColor => "Colour",
        Role::Emissive => "Glow",
        Role::Roughness => "Rough",
        Role::Metallic => "Metal",
        Role::Occlusion => "Occlusion",
        Role::Normal => "Normal",
        Role::Height => "Height",
        Role::Free => "Free",
    }
}

pub const WHOLE_IMAGE: egui::Rect = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));

fn color_of([red, green, blue, alpha]: [u8; 4]) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

/// What shows through where there is no paint.
fn checks(ui: &Ui, rect: egui::Rect, side: f32) {
    let id = egui::Id::unique("checks");
    let texture = ui.data(|data| data.get_temp::<TextureHandle>(id)).unwrap_or_else(|| {
        let image = ColorImage::new([2, 2], [0x70, 0x58, 0x58, 0x70].map(Color32::from_gray).into());
        let texture = ui.ctx().load_texture("checks", image, TextureOptions::NEAREST_REPEAT);
        ui.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    });
    ui.painter().image(
        texture.id(),
        rect,
        egui::Rect::from_min_size(egui::Pos2::ZERO, rect.size() / side / 2.0),
        Color32::WHITE,
    );
}
