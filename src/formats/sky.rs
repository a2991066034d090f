//! Skies from Radiance HDR and OpenEXR files.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use image::codecs::hdr::HdrDecoder;
use image::codecs::openexr::OpenExrDecoder;
use image::{DynamicImage, ImageDecoder};

use super::files;
use crate::limits;
use crate::sky::{Panorama, SkyImage};

pub const SKIES: [&str; 2] = ["hdr", "exr"];
const DAMAGED: &str = "it is damaged";

pub fn is_sky(path: &Path) -> bool {
    SKIES.contains(&super::extension_of(path).as_str())
}

pub fn read_sky(path: &Path) -> Result<Arc<SkyImage>> {
    let read = || decode(files::read(path)?.into_owned(), std::path::absolute(path)?);
    read().with_context(|| path.display().to_string())
}

/// Its size is checked before any memory is taken for its pixels.
pub fn decode(file: Vec<u8>, source: PathBuf) -> Result<Arc<SkyImage>> {
    let decoder: Box<dyn ImageDecoder> = match file.as_slice() {
        // Only the lenient reader takes `#?RGBE`, which some programs write in place of `#?RADIANCE`.
        [b'#', b'?', ..] => Box::new(HdrDecoder::new_nonstrict(Cursor::new(&file)).context(DAMAGED)?),
        [0x76, 0x2f, 0x31, 0x01, ..] => Box::new(OpenExrDecoder::new(Cursor::new(&file)).context(DAMAGED)?),
        _ => bail!("it is not a Radiance HDR or OpenEXR image"),
    };
    let (width, height) = decoder.dimensions();
    limits::IMAGE_SIDE.check(width.max(height))?;
    ensure!(
        height > 0 && width == height * 2,
        "it is {width} by {height} pixels, and a sky must be an equirectangular image, twice as wide as it is high"
    );
    let pixels = DynamicImage::from_decoder(decoder).ok().context("it is damaged, or cut off")?.into_rgb32f();
    let panorama = Panorama::new(width as usize, pixels.pixels().map(|pixel| pixel.0.into()).collect());
    drop(pixels);
    Ok(Arc::new(SkyImage::new(panorama, file, source)))
}
