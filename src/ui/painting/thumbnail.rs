//! A layer's small picture.

use std::sync::Arc;

use egui::{Color32, ColorImage, Rect, Ui};

use super::{cached_texture, checks, color_of};
use crate::geometry;
use crate::paint::{LayerId, Raster};

const THUMBNAIL_SIDE: usize = 24;

pub fn show(ui: &Ui, rect: Rect, layer: LayerId, raster: &Arc<Raster>) {
    let (id, version) = (egui::Id::unique(("thumbnail", layer)), Version(Arc::downgrade(raster)));
    let texture = cached_texture(ui, id, version, || thumbnail(raster));
    checks(ui, rect, 5.5);
    ui.painter().image(texture.id(), rect, Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)), Color32::WHITE);
}

/// The weak pointer keeps the address from being used again, and not the tiles alive.
#[derive(Clone)]
struct Version(std::sync::Weak<Raster>);

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

/// Each pixel is the most opaque of a few texels, so that a thin line still shows.
fn thumbnail(raster: &Raster) -> ColorImage {
    const TAPS: usize = 6;
    let pixel = |index: usize| {
        let tap = |tap: usize| {
            let uv = geometry::Vec2::new(
                (index % THUMBNAIL_SIDE * TAPS + tap % TAPS) as f32,
                (index / THUMBNAIL_SIDE * TAPS + tap / TAPS) as f32,
            ) / (THUMBNAIL_SIDE * TAPS) as f32;
            raster.texel((uv.x * raster.size()[0] as f32) as u32, (uv.y * raster.size()[1] as f32) as u32)
        };
        color_of((0..TAPS * TAPS).map(tap).max_by_key(|texel| texel[3]).unwrap_or_default())
    };
    ColorImage::new([THUMBNAIL_SIDE; 2], (0..THUMBNAIL_SIDE.pow(2)).map(pixel).collect())
}
