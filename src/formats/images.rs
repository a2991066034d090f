//! Images in and out.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use image::{ImageFormat, ImageReader, RgbaImage};
use rayon::prelude::*;

use super::files;
use crate::jobs::Progress;
use crate::limits;
use crate::material::Image;

const KTX2: &[u8] = b"\xabKTX 20\xbb";

/// An image of which only the header has been read, so that no memory has been taken for its pixels.
pub struct Encoded<'a> {
    bytes: &'a [u8],
    /// `None` for KTX2.
    format: Option<ImageFormat>,
    size: (u32, u32),
}

impl<'a> Encoded<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        if bytes.starts_with(KTX2) {
            return Ok(Self { bytes, format: None, size: transcoder(bytes)?.base_dimensions() });
        }
        let format = image::guess_format(bytes)
            .ok()
            .filter(ImageFormat::reading_enabled)
            .context("it is not a PNG, JPEG, WebP or KTX2 image")?;
        Ok(Self { bytes, format: Some(format), size: reader(bytes, format).into_dimensions()? })
    }

    fn within_limit(bytes: &'a [u8]) -> Result<Self> {
        let encoded = Self::new(bytes)?;
        limits::IMAGE_SIDE.check(encoded.size.0.max(encoded.size.1)).map(|()| encoded)
    }

    pub fn pixel_count(&self) -> u64 {
        u64::from(self.size.0) * u64::from(self.size.1)
    }

    pub fn decode(&self) -> Result<Image> {
        let pixels = match self.format {
            Some(format) => reader(self.bytes, format).decode()?.into_rgba8(),
            None => {
                let texels = transcoder(self.bytes)?
                    .transcode(0, basisu::TargetFormat::Rgba32, basisu::DecodeFlags::NONE)
                    .map_err(damaged)?;
                let pixels = RgbaImage::from_vec(self.size.0, self.size.1, texels);
                pixels.filter(|pixels| !pixels.is_empty()).context("it is cut off")?
            }
        };
        let is_portable = matches!(self.format, Some(ImageFormat::Png | ImageFormat::Jpeg));
        Ok(Image { pixels, file: is_portable.then(|| self.bytes.to_vec()) })
    }
}

fn reader(bytes: &[u8], format: ImageFormat) -> ImageReader<Cursor<&[u8]>> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    reader
}

fn transcoder(bytes: &[u8]) -> Result<basisu::Transcoder<'_>> {
    basisu::Transcoder::new(bytes).map_err(damaged)
}

fn damaged(error: basisu::Error) -> anyhow::Error {
    anyhow!("it is damaged, or is a KTX2 image without Basis compression ({error:?})")
}

/// Each of a file's images, or why it cannot be read. If they are too large together, none is decoded.
pub fn decode_all<B: AsRef<[u8]> + Send>(
    files: impl Iterator<Item = Result<B>>,
    progress: &Progress,
) -> Result<Vec<Result<Arc<Image>>>> {
    let (mut measured, mut pixels, mut bytes) = (Vec::new(), 0, 0);
    for file in files {
        measured.push(file.and_then(|file| {
            pixels += Encoded::within_limit(file.as_ref())?.pixel_count();
            bytes += file.as_ref().len();
            Ok(file)
        }));
        limits::PIXELS.check(pixels)?;
        limits::UNPACKED_BYTES.check(bytes)?;
    }
    let decode = |file: Result<B>| Encoded::new(file?.as_ref())?.decode().map(Arc::new);
    measured.into_par_iter().map(|file| progress.reach(0.7).map(|()| decode(file))).collect()
}

pub fn read_image(path: &Path) -> Result<RgbaImage> {
    files::read(path)
        .and_then(|bytes| Encoded::within_limit(&bytes)?.decode())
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
