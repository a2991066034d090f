//! OpenRaster: one material's image of a channel, with its layers and folders, for Krita and GIMP.

use std::fmt::Write as _;
use std::io::{Cursor, Write};

use anyhow::{Result, ensure};
use image::imageops;
use zip::write::SimpleFileOptions;

use super::images::encode_png;
use crate::paint::{BaseLayer, Blend, Channel, Layer, LayerSettings, PaintStack, Ply, Role, flatten};

const THUMBNAIL_SIDE: u32 = 256;

struct Writer<'a> {
    channel: &'a Channel,
    base: &'a BaseLayer,
    texture_set: usize,
    stack: String,
    files: Vec<(String, Vec<u8>)>,
}

pub fn write_ora(paint: &PaintStack, channel: &Channel, base: &BaseLayer, texture_set: usize) -> Result<Vec<u8>> {
    ensure!(channel.role != Role::Height, "OpenRaster cannot hold height; export it as a PNG");
    let mut writer = Writer { channel, base, texture_set, stack: String::new(), files: Vec::new() };
    writer.layers(paint.layers.top())?;
    let ([width, height], merged) = (base.size(), flatten(&paint.plies(channel, texture_set), base, false).to_image());
    let [small_width, small_height] =
        base.size().map(|side| (side * THUMBNAIL_SIDE / width.max(height).max(THUMBNAIL_SIDE)).max(1));
    let stack = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<image version=\"0.0.5\" w=\"{width}\" h=\"{height}\">\n<stack>\n{}</stack>\n</image>\n",
        writer.stack
    );
    // The format wants `mimetype` first and uncompressed. The rest is PNG, which would not shrink.
    let head = [
        ("mimetype", b"image/openraster".to_vec()),
        ("stack.xml", stack.into_bytes()),
        ("mergedimage.png", encode_png(&merged)?),
        ("Thumbnails/thumbnail.png", encode_png(&imageops::thumbnail(&merged, small_width, small_height))?),
    ];
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in head.map(|(name, bytes)| (name.to_owned(), bytes)).into_iter().chain(writer.files) {
        archive.start_file(name, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored))?;
        archive.write_all(&bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

impl Writer<'_> {
    fn layers(&mut self, layers: &[Layer]) -> Result<()> {
        for layer in layers {
            let Some(sheet) = layer.sheet(self.channel.id) else { continue };
            let attributes = attributes(&layer.settings(Some(self.channel.id)));
            // The format has no masks, fills or adjustments, so what has any becomes pixels.
            if layer.is_folder() && layer.mask.is_none() && sheet.adjustment.is_neutral() {
                let isolation = if sheet.blend == Blend::Normal { "auto" } else { "isolate" };
                writeln!(self.stack, "<stack {attributes} isolation=\"{isolation}\">")?;
                self.layers(layer.children())?;
                writeln!(self.stack, "</stack>")?;
            } else {
                let bare = Layer { is_visible: true, opacity: 1.0, ..layer.clone() };
                let mut plies = Ply::of(&[bare], self.channel, self.texture_set);
                plies.iter_mut().for_each(|ply| ply.blend = Blend::Normal);
                let (image, [x, y]) = flatten(&plies, self.base, false).to_cropped_image();
                let source = format!("data/{}.png", self.files.len());
                writeln!(self.stack, "<layer {attributes} src=\"{source}\" x=\"{x}\" y=\"{y}\"/>")?;
                self.files.push((source, encode_png(&image)?));
            }
        }
        Ok(())
    }
}

fn attributes(&LayerSettings { ref name, visible, locked, opacity, alpha_lock, blend, .. }: &LayerSettings) -> String {
    // XML cannot hold these at all.
    let name = quick_xml::escape::escape(
        name.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " "),
    );
    let operation = match blend {
        Blend::Normal => "svg:src-over",
        Blend::Multiply => "svg:multiply",
        Blend::Screen => "svg:screen",
        Blend::Overlay => "svg:overlay",
        Blend::Add => "svg:plus",
        Blend::Darken => "svg:darken",
        Blend::Lighten => "svg:lighten",
        Blend::SoftLight => "svg:soft-light",
        Blend::ColorDodge => "svg:color-dodge",
        Blend::ColorBurn => "svg:color-burn",
        Blend::Subtract => "krita:subtract",
        Blend::Color => "svg:color",
    };
    let visibility = if visible { "visible" } else { "hidden" };
    format!(
        "name=\"{name}\" opacity=\"{opacity}\" visibility=\"{visibility}\" composite-op=\"{operation}\" edit-locked=\"{locked}\" alpha-preserve=\"{alpha_lock}\""
    )
}
