//! A layer as one image has it: in one channel, on one material. Compositing knows no more of a stack than this.

use std::sync::Arc;

use super::mask::Stencil;
use super::{Adjustment, Blend, Channel, Content, Decal, Layer, LayerId, Mask, Pigment, Raster};

#[derive(Clone, PartialEq)]
pub struct Ply {
    pub(super) id: LayerId,
    pub blend: Blend,
    pub opacity: f32,
    pub(super) adjustment: Adjustment,
    pub(super) stencil: Option<Stencil>,
    pub(super) source: Source,
}

#[derive(Clone, PartialEq)]
pub(super) enum Source {
    Base,
    Pixels(Arc<Raster>),
    Fill(Pigment),
    Decal(Decal, Pigment),
    Folder(Vec<Ply>),
}

impl Ply {
    /// Those of these layers that are shown and have the channel, top first.
    pub fn of(layers: &[Layer], channel: &Channel, texture_set: usize) -> Vec<Self> {
        let ply = |layer: &Layer| {
            let sheet = layer.sheet(channel.id).filter(|_| layer.is_visible)?;
            let source = match &layer.content {
                Content::Base => Source::Base,
                Content::Pixels => Source::Pixels(sheet.rasters[texture_set].clone()),
                Content::Fill { material, scale } => {
                    let pigment = Pigment::of(material.values.get(&channel.role)?, channel.role, *scale);
                    match &layer.decal {
                        Some(decal) => Source::Decal(decal.clone(), pigment),
                        None => Source::Fill(pigment),
                    }
                }
                Content::Folder(children) => Source::Folder(Self::of(children, channel, texture_set)),
            };
            let stencil = layer.mask.as_ref().filter(|mask| mask.is_enabled).map(|mask| mask.stencil(texture_set));
            let (blend, adjustment) = (sheet.blend, sheet.adjustment);
            Some(Self { id: layer.id, blend, opacity: layer.opacity, adjustment, stencil, source })
        };
        layers.iter().filter_map(ply).collect()
    }

    /// What shows a layer's mask as an image.
    pub fn of_mask(layer: LayerId, mask: &Mask, texture_set: usize) -> Vec<Self> {
        let [white, black] = [[255; 4], [0, 0, 0, 255]].map(|texel| Source::Fill(Pigment::Even(texel)));
        vec![Self { stencil: Some(mask.stencil(texture_set)), ..Self::plain(layer, white) }, Self::plain(layer, black)]
    }

    /// What shows the material's own look alone.
    pub fn of_base() -> Vec<Self> {
        vec![Self::plain(Layer::new("", Content::Base).id, Source::Base)]
    }

    fn plain(id: LayerId, source: Source) -> Self {
        Self { id, blend: Blend::Normal, opacity: 1.0, adjustment: Adjustment::default(), stencil: None, source }
    }

    pub(super) fn children(&self) -> &[Self] {
        if let Source::Folder(children) = &self.source { children } else { &[] }
    }

    /// These and all within them, top first, each with how deep it lies.
    pub(super) fn walk(plies: &[Self]) -> impl Iterator<Item = (&Self, usize)> {
        let mut pending: Vec<_> = plies.iter().rev().map(|ply| (ply, 0)).collect();
        std::iter::from_fn(move || {
            let (ply, depth) = pending.pop()?;
            pending.extend(ply.children().iter().rev().map(|child| (child, depth + 1)));
            Some((ply, depth))
        })
    }

    /// Whether it is laid over what is below just as it is.
    pub(super) fn is_plain(&self) -> bool {
        self.opacity == 1.0 && self.blend == Blend::Normal && self.stencil.is_none() && self.adjustment.is_neutral()
    }

    /// Whether the last is the material's own look, untouched, so that the rest can be laid over the material.
    pub fn lie_on_base(plies: &[Self]) -> bool {
        plies.last().is_some_and(|bottom| bottom.source == Source::Base && bottom.is_plain())
    }

    /// How many plies two lists have in common at their bottom.
    pub(super) fn common_bottom(these: &[Self], those: &[Self]) -> usize {
        these.iter().rev().zip(those.iter().rev()).take_while(|(a, b)| a == b).count()
    }

    pub fn have_fill(plies: &[Self]) -> bool {
        Self::walk(plies).any(|(ply, _)| matches!(ply.source, Source::Fill(_) | Source::Decal(..)))
    }

    pub(super) fn have_pattern(plies: &[Self]) -> bool {
        Self::walk(plies).any(|(ply, _)| matches!(ply.source, Source::Fill(Pigment::Projected(_)) | Source::Decal(..)))
    }

    /// Whether two lists differ in nothing but the pixels of their layers and masks.
    pub fn are_built_alike(these: &[Self], those: &[Self]) -> bool {
        let ground = |ply: &Self| ply.stencil.as_ref().map(|stencil| stencil.ground.clone());
        let is_alike = |(a, b): (&Self, &Self)| {
            (a.id, a.blend, a.opacity, a.adjustment, ground(a)) == (b.id, b.blend, b.opacity, b.adjustment, ground(b))
                && match (&a.source, &b.source) {
                    (Source::Pixels(_), Source::Pixels(_)) => true,
                    (Source::Folder(a), Source::Folder(b)) => Self::are_built_alike(a, b),
                    (a, b) => a == b,
                }
        };
        these.len() == those.len() && these.iter().zip(those).all(is_alike)
    }

    /// For a smaller image, quickly and roughly.
    pub fn shrunk(&self, size: [u32; 2]) -> Self {
        let shrink = |raster: &Raster| Arc::new(raster.thinned(size));
        let source = match &self.source {
            Source::Pixels(raster) => Source::Pixels(shrink(raster)),
            Source::Folder(children) => Source::Folder(children.iter().map(|child| child.shrunk(size)).collect()),
            other => other.clone(),
        };
        let stencil =
            self.stencil.as_ref().map(|stencil| Stencil { raster: shrink(&stencil.raster), ..stencil.clone() });
        Self { source, stencil, ..*self }
    }
}
