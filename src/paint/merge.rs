//! Turning layers into pixels: merging them, and applying a mask.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::flatten::TileStack;
use super::raster::{TILE_TEXELS, tile_grid};
use super::{
    BaseLayer, Blend, Channel, ChannelId, Content, Layer, LayerId, PaintStack, Ply, Role, Sheet, flatten, height,
};

/// Makes a channel's base layer on one of the materials.
pub type Bases<'a> = &'a dyn Fn(&Channel, usize) -> BaseLayer;

/// Joins a layer with the one below, in one channel's list or else in the whole stack. A folder's layers are joined with
/// each other, and a base layer is turned into pixels. Returns the layer that is left.
pub fn merge_down(stack: &mut PaintStack, id: LayerId, within: Option<ChannelId>, bases: Bases) -> Result<LayerId> {
    let upper = stack.layers.get(id).context("the layer is gone")?;
    let mut merged = vec![upper.clone()];
    if matches!(upper.content, Content::Pixels | Content::Fill { .. }) {
        let [_, lower] = stack.layers.neighbours(id, within);
        merged.push(lower.with_context(|| format!("there is no layer below {} to merge with", upper.name))?.clone());
    }
    let (sheets, kept) = (sheets_of(stack, &merged, bases)?, merged[merged.len() - 1].clone());
    let kept = Layer { opacity: 1.0, mask: None, decal: None, sheets, content: Content::Pixels, ..kept };
    // It goes where no layer between the two would come to lie on its other side.
    let is_crossed = {
        let below = stack.layers.all().skip_while(|layer| layer.id != id).skip(1);
        below.take_while(|layer| layer.id != kept.id).any(|layer| layer.shares_channel_with(upper))
    };
    let stays_low = !is_crossed && merged[merged.len() - 1].content != Content::Base;
    let (kept_id, [place, gone]) = (kept.id, if stays_low { [kept.id, id] } else { [id, kept.id] });
    if gone != place {
        stack.layers.remove(gone)?;
    }
    stack.layers.change(place, |layer| *layer = kept).map(|()| kept_id)
}

/// What the mask hides is erased, and the mask goes. A fill or a folder becomes pixels.
pub fn apply_mask(stack: &mut PaintStack, id: LayerId, bases: Bases) -> Result<()> {
    let mut layer = Layer { opacity: 1.0, ..stack.layers.get(id).context("the layer is gone")?.clone() };
    layer.mask.iter_mut().for_each(|mask| mask.is_enabled = true);
    let sheets = sheets_of(stack, &[layer], bases)?;
    stack.layers.change(id, |layer| {
        (layer.mask, layer.decal, layer.sheets, layer.content) = (None, None, sheets, Content::Pixels)
    })
}

/// In each channel, the lowest of these layers gives its blend mode.
fn sheets_of(stack: &PaintStack, layers: &[Layer], bases: Bases) -> Result<Vec<Sheet>> {
    for (layer, _) in Layer::walk(layers) {
        stack.layers.check_unlocked(layer.id)?;
        ensure!(layer.is_visible, "{} is hidden; show it or delete it before merging", layer.name);
    }
    let sheet = |channel: &Channel| {
        let blend = layers.iter().rev().find_map(|layer| layer.sheet(channel.id))?.blend;
        let raster = |texture_set: usize| {
            let mut plies = Ply::of(layers, channel, texture_set);
            plies.last_mut().into_iter().for_each(|lowest| lowest.blend = Blend::Normal);
            Arc::new(flatten(&plies, &bases(channel, texture_set), false).without_clear_tiles())
        };
        Some(Sheet { blend, ..Sheet::new(channel.id, (0..channel.sizes.len()).map(raster).collect()) })
    };
    Ok(stack.channels.iter().filter_map(sheet).collect())
}

/// Whether two stacks with the same channels give the same pictures, but for rounding.
pub fn look_alike(a: &PaintStack, b: &PaintStack, bases: Bases) -> bool {
    let is_image_alike = |channel: &Channel, texture_set: usize| {
        let ([these, those], base) =
            ([a, b].map(|stack| stack.plies(channel, texture_set)), bases(channel, texture_set));
        let agrees = |stack: TileStack| {
            let texels = |plies| stack.composite(plies, false).map_or([[0; 4]; TILE_TEXELS], |tile| *tile);
            stack.lays_alike(&these, &those)
                || texels(&these).into_iter().zip(texels(&those)).all(|(a, b)| is_near(channel.role, a, b))
        };
        let tiles = tile_grid(base.size()).iter().product::<u32>() as usize;
        (0..tiles).into_par_iter().all(|tile| agrees(TileStack { base: &base, tile }))
    };
    a.channels.iter().all(|channel| (0..channel.sizes.len()).all(|texture_set| is_image_alike(channel, texture_set)))
}

fn is_near(role: Role, a: [u8; 4], b: [u8; 4]) -> bool {
    if role == Role::Height {
        let [a, b] = [a, b].map(height::of_texel);
        return (a - b).abs() <= 1e-7 + 1e-3 * a.abs();
    }
    let premultiplied = |texel: [u8; 4]| texel.map(|value| u16::from(value) * u16::from(texel[3]) / 255);
    premultiplied(a).into_iter().zip(premultiplied(b)).all(|(a, b)| a.abs_diff(b) <= 3)
}
