//! An object's paint from its record. Every index and length is checked before anything relies on it.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::assemble::Entries;
use super::paint_records::*;
use crate::checked::Numbers;
use crate::formats::images;
use crate::geometry::{Affine, Mat3};
use crate::material::Srgb;
use crate::paint::{
    Artwork, Channel, ChannelValue, Content, Decal, Layer, LayerTree, MAX_RESOLUTION, Mask, PaintMaterial, PaintStack,
    Raster, Role, Sheet, Tiling,
};

struct Assembly<'a> {
    channels: &'a [Channel],
    materials: usize,
    entries: &'a mut dyn Entries,
}

pub fn stack(record: PaintRecord, materials: usize, entries: &mut dyn Entries) -> Result<PaintStack> {
    let (mut channels, mut names, mut roles) = (Vec::new(), HashSet::new(), HashSet::new());
    for ChannelRecord { name, role, sizes } in record.channels {
        let role = Role::from(role);
        ensure!(names.insert(name.clone()), "it has two channels named {name}");
        ensure!(role == Role::Free || roles.insert(role), "it has two channels for {}", role.name());
        ensure!(are_sound(&sizes, materials), "the channel {name} has a size that cannot be");
        channels.push(Channel::new(&name, role, sizes));
    }
    let layers = Assembly { channels: &channels, materials, entries }.layers(record.layers)?;
    Ok(PaintStack { channels, layers: LayerTree::of(layers)? })
}

fn are_sound(sizes: &[[u32; 2]], materials: usize) -> bool {
    sizes.len() == materials && sizes.iter().flatten().all(|side| (1..=MAX_RESOLUTION).contains(side))
}

impl Assembly<'_> {
    fn layers(&mut self, records: Vec<LayerRecord>) -> Result<Vec<Layer>> {
        let layer = |record: LayerRecord| {
            let name = record.name.clone();
            self.layer(record).with_context(|| format!("the layer {name}"))
        };
        records.into_iter().map(layer).collect()
    }

    fn layer(&mut self, record: LayerRecord) -> Result<Layer> {
        let content = match record.content {
            ContentRecord::Look => Content::Base,
            ContentRecord::Pixels => Content::Pixels,
            ContentRecord::Folder(children) => Content::Folder(self.layers(children)?),
            ContentRecord::Fill { values, off, scale } => {
                let values = values.into_iter().map(|(role, value)| Ok((role.into(), self.value(value)?)));
                let (values, switched_off) =
                    (values.collect::<Result<_>>()?, off.into_iter().map(Into::into).collect());
                Content::Fill { material: Arc::new(PaintMaterial { values, switched_off }), scale: scale.vector() }
            }
        };
        let mut layer = Layer {
            is_visible: record.visible,
            is_locked: record.locked,
            opacity: record.opacity,
            has_alpha_lock: record.alpha_lock,
            mask: record.mask.map(|mask| self.mask(mask)).transpose()?,
            decal: record.decal.map(|decal| self.decal(decal)).transpose()?,
            ..Layer::new(&record.name, content)
        };
        for SheetRecord { channel, blend, adjustment, rasters } in record.sheets {
            let channel = self.channels.get(channel).context("it has a channel that the object lacks")?;
            ensure!(!layer.has(channel.id), "it has the channel {} twice", channel.name);
            let rasters = self.rasters(rasters, if layer.content == Content::Pixels { &channel.sizes } else { &[] })?;
            let adjustment = adjustment.map(Into::into).unwrap_or_default();
            layer.sheets.push(Sheet { channel: channel.id, blend: blend.into(), adjustment, rasters });
        }
        Ok(layer)
    }

    fn mask(&mut self, MaskRecord { white, enabled, sizes, rasters, generator }: MaskRecord) -> Result<Mask> {
        ensure!(are_sound(&sizes, self.materials), "its mask has a size that cannot be");
        Ok(Mask {
            is_white: white,
            is_enabled: enabled,
            rasters: self.rasters(rasters, &sizes)?,
            generator,
            generated: None,
        })
    }

    fn decal(&mut self, DecalRecord { motif, axes, position, aspect }: DecalRecord) -> Result<Decal> {
        let artwork = match motif {
            MotifRecord::Image { image, source } => images::artwork_of(self.entries.pattern(&image, &source)?)?,
            MotifRecord::Text(text) => Artwork::of_text(&text)?,
        };
        let frame = Affine { linear: Mat3::from_columns(&axes.map(Numbers::vector)), translation: position.vector() };
        Ok(Decal { artwork: Arc::new(artwork), frame, aspect })
    }

    fn rasters(&mut self, records: Vec<Option<RasterRecord>>, sizes: &[[u32; 2]]) -> Result<Vec<Arc<Raster>>> {
        ensure!(records.len() == sizes.len(), "it is for other materials");
        let raster = |(record, &size): (Option<RasterRecord>, &[u32; 2])| match record {
            Some(record) => self.entries.raster(record, size),
            None => Ok(Arc::new(Raster::new(size))),
        };
        records.into_iter().zip(sizes).map(raster).collect()
    }

    fn value(&mut self, record: ValueRecord) -> Result<ChannelValue> {
        Ok(match record {
            ValueRecord::Color(color) => ChannelValue::Color(Srgb(color)),
            ValueRecord::Number(number) => ChannelValue::Number(number),
            ValueRecord::Image(TilingRecord { image, source, size, depth, tint, component, inverted }) => {
                ensure!(component.is_none_or(|index| index < 3), "it reads a component that {image} cannot have");
                let image = self.entries.pattern(&image, &source)?;
                ChannelValue::Image(Tiling { image, size, depth, tint: Srgb(tint), component, is_inverted: inverted })
            }
        })
    }
}
