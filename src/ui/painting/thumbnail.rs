//! The small pictures of a layer's paint and of its mask.

use std::sync::Arc;

use egui::{Color32, ColorImage, Rect, Ui};

use super::{WHOLE_IMAGE, cached_texture, checks, color_of};
use crate::paint::{Layer, Mask, PaintStack, Raster, Role, TILE, height};

const SIDE: u32 = 40;

/// Of the first channel in which it has paint, and of just the part of the image that has it.
pub fn of_paint(ui: &Ui, rect: Rect, stack: &PaintStack, layer: &Layer) {
    checks(ui, rect, 4.0);
    let painted = |channel| layer.sheet(channel)?.rasters.iter().find(|raster| !raster.is_empty());
    let each = stack.channels.iter().filter_map(|channel| Some((channel.role, painted(channel.id)?)));
    if let Some((role, raster)) = each.min_by_key(|(role, _)| *role) {
        let shown = |texel: [u8; 4]| match role {
            Role::Height if texel[3] > 0 => {
                if height::of_texel(texel) > 0.0 {
                    [230, 230, 230, 255]
                } else {
                    [20, 20, 20, 255]
                }
            }
            Role::Height => [0; 4],
            _ => texel,
        };
        show(ui, rect, egui::Id::unique(("thumbnail", layer.id)), raster, shown);
    }
}

pub fn of_mask(ui: &Ui, rect: Rect, layer: &Layer, mask: &Mask) {
    ui.painter().rect_filled(rect, 0.0, if mask.is_white { Color32::WHITE } else { Color32::BLACK });
    if let Some((generator, made)) = mask.generator.zip(mask.generated.as_ref().and_then(|made| made.rasters.first())) {
        let grey = |[signal, noise, ..]: [u8; 4]| {
            let grey = (generator.value(f32::from(signal) / 255.0, f32::from(noise) / 255.0) * 255.0) as u8;
            [grey, grey, grey, 255]
        };
        let version = (Version(Arc::downgrade(made)), generator);
        let texture = cached_texture(ui, egui::Id::unique(("generated", layer.id)), version, || thumbnail(made, grey));
        ui.painter().image(texture.id(), rect, WHOLE_IMAGE, Color32::WHITE);
    }
    if let Some(raster) = mask.rasters.iter().find(|raster| !raster.is_empty()) {
        show(ui, rect, egui::Id::unique(("mask", layer.id)), raster, |texel| texel);
    }
    if !mask.is_enabled {
        ui.painter().line_segment([rect.left_bottom(), rect.right_top()], (2.5, crate::ui::theme::ERROR));
    }
}

fn show(ui: &Ui, rect: Rect, id: egui::Id, raster: &Arc<Raster>, shown: impl Fn([u8; 4]) -> [u8; 4]) {
    let texture = cached_texture(ui, id, Version(Arc::downgrade(raster)), || thumbnail(raster, shown));
    ui.painter().image(texture.id(), rect, WHOLE_IMAGE, Color32::WHITE);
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
fn thumbnail(raster: &Raster, shown: impl Fn([u8; 4]) -> [u8; 4]) -> ColorImage {
    const TAPS: u32 = 3;
    let ([first, end], size) = (raster.painted_box(), raster.size());
    let side = (end[0] - first[0]).max(end[1] - first[1]).max(TILE.min(size[0]));
    let start = [0, 1].map(|axis| (first[axis] + end[axis]).saturating_sub(side) / 2);
    let pixel = |index: u32| {
        let tap = |tap: u32| {
            let steps = [index % SIDE * TAPS + tap % TAPS, index / SIDE * TAPS + tap / TAPS];
            let [x, y] = [0, 1].map(|axis| start[axis] + steps[axis] * side / (SIDE * TAPS));
            if x < size[0] && y < size[1] { shown(raster.texel(x, y)) } else { [0; 4] }
        };
        color_of((0..TAPS * TAPS).map(tap).max_by_key(|texel| texel[3]).unwrap_or_default())
    };
    ColorImage::new([SIDE as usize; 2], (0..SIDE * SIDE).map(pixel).collect())
}
