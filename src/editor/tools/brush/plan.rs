//! What one stroke changes in a stack: which layer, and what it lays in each channel or in the mask.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use crate::editor::brushes::Paint;
use crate::editor::project::ActiveLayers;
use crate::geometry::Vec3;
use crate::material::Srgb;
use crate::paint::{
    BrushKind, Channel, ChannelId, ChannelValue, Content, Layer, LayerId, Mask, PaintStack, Pigment, Ply, Raster, Role,
};
use crate::scene::Object;

/// Where in a layer one coat goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Canvas {
    Sheet(ChannelId),
    Mask,
}

impl Canvas {
    pub fn rasters(self, layer: &Layer) -> Option<&Vec<Arc<Raster>>> {
        match self {
            Self::Sheet(channel) => layer.sheet(channel).map(|sheet| &sheet.rasters),
            Self::Mask => layer.mask.as_ref().map(|mask| &mask.rasters),
        }
    }

    /// What shows where it has no paint, on one material.
    pub fn plies_under(self, stack: &PaintStack, layer: &Layer, texture_set: usize) -> Vec<Ply> {
        let plies = match self {
            Self::Sheet(id) => stack
                .channels
                .iter()
                .find(|channel| channel.id == id)
                .map(|channel| stack.plies_below(layer.id, channel, texture_set)),
            Self::Mask => layer.mask.as_ref().map(|mask| {
                Ply::of_mask(
                    layer.id,
                    &Mask { rasters: Mask::new(false, &mask.sizes()).rasters, ..mask.clone() },
                    texture_set,
                )
            }),
        };
        plies.unwrap_or_default()
    }

    pub fn rasters_mut(self, layer: &mut Layer) -> Option<&mut Vec<Arc<Raster>>> {
        match self {
            Self::Sheet(channel) => layer.sheet_mut(channel).map(|sheet| &mut sheet.rasters),
            Self::Mask => layer.mask.as_mut().map(|mask| &mut mask.rasters),
        }
    }
}

/// The coats of one resolution, which share their coverage.
pub struct Pass {
    pub sizes: Vec<[u32; 2]>,
    pub coats: Vec<(Canvas, Pigment, Role)>,
}

pub struct Plan {
    /// With the channels that the object and the layer lacked.
    pub stack: PaintStack,
    pub layer: LayerId,
    pub is_on_mask: bool,
    pub passes: Vec<Pass>,
}

/// The layer that this paint would go on, with whether it goes on its mask; or why there is none.
pub fn layer_for<'a>(
    paint: &Paint,
    owner: &'a Object,
    channel: &Channel,
    active: &ActiveLayers,
) -> Result<(&'a Layer, bool)> {
    let layer = if paint.destination.is_some() { active.layer_in(&owner.paint, channel) } else { active.layer(owner) };
    let layer = layer.with_context(|| format!("{} has no layer to paint on; add one", channel.name))?;
    let (name, is_on_mask) = (&layer.name, paint.destination.is_none() && active.edits_mask_of(layer));
    match layer.content {
        _ if is_on_mask => {}
        Content::Folder(_) => bail!("{name} is a folder; choose a layer with pixels"),
        Content::Base => bail!("{name} is the model's own look; paint on a layer above it, or turn it into pixels"),
        Content::Fill { .. } if layer.decal.is_some() => bail!("{name} is a decal; paint on a layer above it"),
        Content::Fill { .. } => bail!("{name} is a fill; edit its mask, or paint on a layer above it"),
        Content::Pixels => {
            let may_erase = !layer.has_alpha_lock || paint.ink.kind != BrushKind::Eraser;
            ensure!(may_erase, "{name} has its alpha locked, so it cannot be erased");
        }
    }
    owner.paint.layers.check_shown(layer.id)?;
    owner.paint.layers.check_unlocked(layer.id)?;
    Ok((layer, is_on_mask))
}

impl Plan {
    /// `channel` is the active one, and `scale` the object's.
    pub fn new(paint: &Paint, owner: &Object, channel: &Channel, active: &ActiveLayers, scale: Vec3) -> Result<Self> {
        let (layer, is_on_mask) = layer_for(paint, owner, channel, active)?;
        let mut plan = Self { stack: PaintStack::clone(&owner.paint), layer: layer.id, is_on_mask, passes: Vec::new() };
        let erases = paint.ink.kind == BrushKind::Eraser;
        if let Some(mask) = layer.mask.as_ref().filter(|_| is_on_mask) {
            let pigment = Pigment::of_color(if erases { Srgb([0; 3]) } else { Srgb::WHITE });
            plan.add(&mask.sizes(), (Canvas::Mask, pigment, Role::Free));
            return Ok(plan);
        }
        let color = ChannelValue::Color(paint.ink.brush.color);
        let values: Vec<(Channel, &ChannelValue)> = match &paint.material {
            None => vec![(channel.clone(), &color)],
            Some(material) if erases || paint.ink.kind.retouches() => material
                .laid()
                .filter_map(|(role, value)| Some((owner.paint.channel_of(role)?.clone(), value)))
                .collect(),
            Some(material) => {
                let provided =
                    material.laid().map(|(role, value)| Ok((plan.stack.provide(role, &channel.sizes)?, value)));
                provided.collect::<Result<_>>()?
            }
        };
        // A retouch also takes the channels that the layer has paint in, so that a material moves as a whole.
        let is_other = |own: &&Channel| layer.has(own.id) && values.iter().all(|(known, _)| known.id != own.id);
        let is_off =
            |own: &&Channel| paint.material.as_ref().is_none_or(|material| material.switched_off.contains(&own.role));
        let others =
            owner.paint.channels.iter().filter(|own| paint.ink.kind.retouches() && is_other(own) && !is_off(own));
        let others = Vec::from_iter(others.map(|own| (own.clone(), &color)));
        for (channel, value) in values.into_iter().chain(others).filter(|(channel, _)| !erases || layer.has(channel.id))
        {
            if !layer.has(channel.id) {
                plan.stack.layers.change(layer.id, |layer| layer.take_on(&channel))?;
            }
            plan.add(
                &channel.sizes,
                (Canvas::Sheet(channel.id), Pigment::of(value, channel.role, scale), channel.role),
            );
        }
        Ok(plan)
    }

    fn add(&mut self, sizes: &[[u32; 2]], coat: (Canvas, Pigment, Role)) {
        match self.passes.iter_mut().find(|pass| pass.sizes == sizes) {
            Some(pass) => pass.coats.push(coat),
            None => self.passes.push(Pass { sizes: sizes.to_vec(), coats: vec![coat] }),
        }
    }
}
