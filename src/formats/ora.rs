//! OpenRaster: one material's image of a channel, with its layers and folders, for Krita and GIMP.

use std::fmt::Write as _;
use std::io::{Cursor, Write};

use anyhow::Result;
use image::imageops;
use zip::write::SimpleFileOptions;

use super::images::encode_png;
use crate::paint::{BaseLayer, Blend, Channel, Content, Layer, LayerSettings, flatten};

const THUMBNAIL_SIDE: u32 = 256;

struct Writer<'a> {
    base: &'a BaseLayer,
    texture_set: usize,
    stack: String,
    files: Vec<(String, Vec<u8>)>,
}

pub fn write_ora(channel: &Channel, base: &BaseLayer, texture_set: usize) -> Result<Vec<u8>> {
    let mut writer = Writer { base, texture_set, stack: String::new(), files: Vec::new() };
    writer.layers(&channel.layers)?;
    let ([width, height], merged) = (base.size, flatten(&channel.layers, base, texture_set, false).to_image());
    let [small_width, small_height] =
        base.size.map(|side| (side * THUMBNAIL_SIDE / width.max(height).max(THUMBNAIL_SIDE)).max(1));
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
            let attributes = attributes(&layer.settings);
            if let Content::Folder(children) = &layer.content {
                let isolation = if layer.settings.blend == Blend::Normal { "auto" } else { "isolate" };
                writeln!(self.stack, "<stack {attributes} isolation=\"{isolation}\">")?;
                self.layers(children)?;
                writeln!(self.stack, "</stack>")?;
            } else {
                let bare = Layer { settings: LayerSettings::default(), ..layer.clone() };
                let (image, [x, y]) = flatten(&[bare], self.base, self.texture_set, false).to_cropped_image();
                let source = format!("data/{}.png", self.files.len());
                writeln!(self.stack, "<layer {attributes} src=\"{source}\" x=\"{x}\" y=\"{y}\"/>")?;
                self.files.push((source, encode_png(&image)?));
            }
        }
        Ok(())
    }
}

fn attributes(&LayerSettings { ref name, visible, locked, opacity, alpha_lock, blend }: &LayerSettings) -> String {
    // XML cannot hold these at all.
    let name = quick_xml::escape::escape(
        name.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " "),
    );
    let operation = match blend {
        Blend::Normal => "src-over",
        Blend::Multiply => "multiply",
        Blend::Screen => "screen",
        Blend::Overlay => "overlay",
        Blend::Add => "plus",
    };
    let visibility = if visible { "visible" } else { "hidden" };
    format!(
        "name=\"{name}\" opacity=\"{opacity}\" visibility=\"{visibility}\" composite-op=\"svg:{operation}\" edit-locked=\"{locked}\" alpha-preserve=\"{alpha_lock}\""
    )
}
