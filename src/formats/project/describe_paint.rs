//! An object's paint as its record, with its rasters and patterns written on the way.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::paint_records::*;
use super::write::Writer;
use crate::paint::{Channel, ChannelValue, Content, Decal, Layer, Mask, Motif, Raster, Sheet, Tiling};
use crate::scene::Object;

pub fn paint(writer: &mut Writer, owner: &Object) -> Result<PaintRecord> {
    let channel = |Channel { name, role, sizes, .. }: &Channel| ChannelRecord {
        name: name.clone(),
        role: (*role).into(),
        sizes: sizes.clone(),
    };
    let udims = Vec::from_iter(owner.slots.iter().map(|slot| slot.udim));
    Ok(PaintRecord {
        uvs: owner.slots.iter().map(|slot| slot.paint_uvs.map(Into::into)).collect(),
        udims: if udims.iter().any(Option::is_some) { udims } else { Vec::new() },
        channels: owner.paint.channels.iter().map(channel).collect(),
        layers: layers(writer, owner.paint.layers.top(), &owner.paint.channels)?,
    })
}

fn layers(writer: &mut Writer, layers: &[Layer], channels: &[Channel]) -> Result<Vec<LayerRecord>> {
    let record = |layer: &Layer| {
        Ok(LayerRecord {
            name: layer.name.clone(),
            visible: layer.is_visible,
            locked: layer.is_locked,
            opacity: layer.opacity,
            alpha_lock: layer.has_alpha_lock,
            mask: layer.mask.as_ref().map(|own| mask(writer, own)).transpose()?,
            decal: layer.decal.as_ref().map(|own| decal(writer, own)).transpose()?,
            sheets: layer.sheets.iter().map(|own| sheet(writer, own, channels)).collect::<Result<_>>()?,
            content: content(writer, &layer.content, channels)?,
        })
    };
    layers.iter().map(record).collect()
}

fn content(writer: &mut Writer, content: &Content, channels: &[Channel]) -> Result<ContentRecord> {
    Ok(match content {
        Content::Base => ContentRecord::Look,
        Content::Pixels => ContentRecord::Pixels,
        Content::Folder(children) => ContentRecord::Folder(layers(writer, children, channels)?),
        Content::Fill { material, scale } => {
            let values = material.values.iter().map(|(role, own)| Ok(((*role).into(), value(writer, own)?)));
            ContentRecord::Fill {
                values: values.collect::<Result<_>>()?,
                off: material.switched_off.iter().map(|role| (*role).into()).collect(),
                scale: (*scale).into(),
            }
        }
    })
}

fn value(writer: &mut Writer, value: &ChannelValue) -> Result<ValueRecord> {
    Ok(match *value {
        ChannelValue::Color(color) => ValueRecord::Color(color.0),
        ChannelValue::Number(number) => ValueRecord::Number(number),
        ChannelValue::Image(Tiling { ref image, size, depth, tint, component, is_inverted }) => {
            let (source, image) = (image.name.clone(), writer.pattern(image)?);
            ValueRecord::Image(TilingRecord {
                image,
                source,
                size,
                depth,
                tint: tint.0,
                component,
                inverted: is_inverted,
            })
        }
    })
}

fn sheet(writer: &mut Writer, sheet: &Sheet, channels: &[Channel]) -> Result<SheetRecord> {
    Ok(SheetRecord {
        channel: channels
            .iter()
            .position(|channel| channel.id == sheet.channel)
            .context("a layer's channel is gone")?,
        blend: sheet.blend.into(),
        adjustment: (!sheet.adjustment.is_neutral()).then(|| sheet.adjustment.into()),
        rasters: rasters(writer, &sheet.rasters)?,
    })
}

fn mask(writer: &mut Writer, mask: &Mask) -> Result<MaskRecord> {
    let rasters = rasters(writer, &mask.rasters)?;
    Ok(MaskRecord {
        white: mask.is_white,
        enabled: mask.is_enabled,
        sizes: mask.sizes(),
        rasters,
        generator: mask.generator,
    })
}

fn decal(writer: &mut Writer, Decal { artwork, frame, aspect }: &Decal) -> Result<DecalRecord> {
    let motif = match &artwork.motif {
        Motif::Image(pattern) => MotifRecord::Image { image: writer.pattern(pattern)?, source: pattern.name.clone() },
        Motif::Text(text) => MotifRecord::Text(text.clone()),
    };
    let axes = [0, 1, 2].map(|axis| frame.linear.column(axis).into_owned().into());
    Ok(DecalRecord { motif, axes, position: frame.translation.into(), aspect: *aspect })
}

fn rasters(writer: &mut Writer, rasters: &[Arc<Raster>]) -> Result<Vec<Option<RasterRecord>>> {
    rasters.iter().map(|raster| writer.raster(raster)).collect()
}
