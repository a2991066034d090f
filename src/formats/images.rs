//! Images in and out.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use image::{ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::files;
use crate::limits;
use crate::material::Image;

const KTX2: &[u8] = b"\xabKTX 20\xbb";

pub fn decode_image(bytes: &[u8]) -> Result<Image> {
    decode(bytes, |width, height| limits::IMAGE_SIDE.check(width.max(height)))
}

/// `check` sees the width and the height before any memory is taken for them.
pub fn decode(bytes: &[u8], check: impl FnOnce(u32, u32) -> Result<()>) -> Result<Image> {
    if bytes.starts_with(KTX2) {
        let damaged =
            |error: basisu::Error| anyhow!("it is damaged, or is a KTX2 image without Basis compression ({error:?})");
        let transcoder = basisu::Transcoder::new(bytes).map_err(damaged)?;
        let (width, height) = transcoder.base_dimensions();
        check(width, height)?;
        let texels =
            transcoder.transcode(0, basisu::TargetFormat::Rgba32, basisu::DecodeFlags::NONE).map_err(damaged)?;
        let pixels = RgbaImage::from_vec(width, height, texels).filter(|pixels| !pixels.is_empty());
        return Ok(Image { pixels: pixels.context("it is cut off")?, file: None });
    }
    let format = image::guess_format(bytes)
        .ok()
        .filter(ImageFormat::reading_enabled)
        .context("it is not a PNG, JPEG, WebP or KTX2 image")?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let decoder = reader.into_decoder()?;
    check(decoder.dimensions().0, decoder.dimensions().1)?;
    let pixels = image::DynamicImage::from_decoder(decoder)?.into_rgba8();
    Ok(Image { pixels, file: matches!(format, ImageFormat::Png | ImageFormat::Jpeg).then(|| bytes.to_vec()) })
}

pub fn read_image(path: &Path) -> Result<RgbaImage> {
    files::read(path)
        .and_then(|bytes| decode_image(&bytes))
        .map(|image| image.pixels)
        .with_context(|| path.display().to_string())
}

pub fn encode_png(pixels: &RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    pixels.write_to(&mut bytes, ImageFormat::Png)?;
    Ok(bytes.into_inner())
}

pub fn write_png(path: &Path, pixels: &RgbaImage) -> Result<()> {
    ensure!(
        super::extension_of(path) == "png",
        "{}: a picture is written as PNG, so its name must end in .png",
        path.display()
    );
    files::write(path, &encode_png(pixels)?)
}
