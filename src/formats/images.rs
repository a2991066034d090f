//! Images in and out.

use std::borrow::Cow;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, anyhow, bail, ensure};
use image::codecs::bmp::BmpDecoder;
use image::codecs::jpeg::JpegDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::tga::TgaDecoder;
use image::codecs::tiff::TiffDecoder;
use image::codecs::webp::WebPDecoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, RgbaImage};
use rayon::prelude::*;

use super::baker::HeightMap;
use super::stage::Stage;
use super::{files, replace};
use crate::limits;
use crate::material::Image;
use crate::paint::{Artwork, Motif, Pattern};

/// A decoder holds tables that can be a thousand times the size of a tiny image's file, so only so many wait at once.
const MOST_WAITING_DECODERS: usize = 4096;

#[derive(Clone, Copy)]
enum Format {
    Png,
    Jpeg,
    WebP,
    Ktx2,
    Bmp,
    Tiff,
    Tga,
}

/// A TGA has no signature, so it is known by the few values that its header can have.
fn is_tga(bytes: &[u8]) -> bool {
    matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..]) && matches!(bytes.get(16), Some(8 | 15 | 16 | 24 | 32))
}

fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    let by_signature = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    by_signature.or(is_tga(bytes).then_some(ImageFormat::Tga))
}

impl Format {
    fn of(bytes: &[u8]) -> Result<Self> {
        Ok(match format_of(bytes) {
            Some(ImageFormat::Png) => Self::Png,
            Some(ImageFormat::Jpeg) => Self::Jpeg,
            Some(ImageFormat::WebP) => Self::WebP,
            Some(ImageFormat::Bmp) => Self::Bmp,
            Some(ImageFormat::Tiff) => Self::Tiff,
            Some(ImageFormat::Tga) => Self::Tga,
            _ if bytes.starts_with(b"\xabKTX 20\xbb") => Self::Ktx2,
            _ => bail!("it is not a PNG, JPEG, WebP, TGA, BMP, TIFF or KTX2 image"),
        })
    }
}

/// It has read the header, and waits at the pixels.
enum Decoder<'a> {
    Plain(Box<dyn ImageDecoder + Send + 'a>),
    Basis(Box<basisu::Transcoder<'a>>),
}

impl<'a> Decoder<'a> {
    fn new(bytes: &'a [u8], format: Format) -> Result<Self> {
        Ok(match format {
            Format::Png => Self::Plain(Box::new(PngDecoder::new(Cursor::new(bytes))?)),
            Format::Jpeg => Self::Plain(Box::new(JpegDecoder::new(Cursor::new(bytes))?)),
            Format::WebP => Self::Plain(Box::new(WebPDecoder::new(Cursor::new(bytes))?)),
            Format::Bmp => Self::Plain(Box::new(BmpDecoder::new(Cursor::new(bytes))?)),
            Format::Tiff => Self::Plain(Box::new(TiffDecoder::new(Cursor::new(bytes))?)),
            Format::Tga => Self::Plain(Box::new(TgaDecoder::new(Cursor::new(bytes))?)),
            Format::Ktx2 => Self::Basis(Box::new(basisu::Transcoder::new(bytes).map_err(damaged)?)),
        })
    }

    fn size(&self) -> (u32, u32) {
        match self {
            Self::Plain(decoder) => decoder.dimensions(),
            Self::Basis(transcoder) => transcoder.base_dimensions(),
        }
    }

    fn into_pixels(self) -> Result<RgbaImage> {
        let (width, height) = self.size();
        match self {
            Self::Plain(decoder) => Ok(DynamicImage::from_decoder(decoder)?.into_rgba8()),
            Self::Basis(transcoder) => {
                let texels = transcoder.transcode(0, basisu::TargetFormat::Rgba32, basisu::DecodeFlags::NONE);
                let pixels = RgbaImage::from_vec(width, height, texels.map_err(damaged)?);
                pixels.filter(|pixels| !pixels.is_empty()).context("it is cut off")
            }
        }
    }
}

/// An image of which only the header has been read, so that no memory has been taken for its pixels.
pub struct Encoded<'a> {
    bytes: &'a [u8],
    format: Format,
    size: (u32, u32),
    /// Without it, the header has to be read again.
    decoder: Option<Decoder<'a>>,
}

impl<'a> Encoded<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let format = Format::of(bytes)?;
        let decoder = Decoder::new(bytes, format)?;
        Ok(Self { bytes, format, size: decoder.size(), decoder: Some(decoder) })
    }

    fn within_limit(bytes: &'a [u8]) -> Result<Self> {
        let encoded = Self::new(bytes)?;
        limits::IMAGE_SIDE.check(encoded.size.0.max(encoded.size.1))?;
        ensure!(encoded.pixel_count() > 0, "it has no pixels");
        Ok(encoded)
    }

    pub fn pixel_count(&self) -> u64 {
        u64::from(self.size.0) * u64::from(self.size.1)
    }

    pub fn into_pixels(self) -> Result<RgbaImage> {
        match self.decoder {
            Some(decoder) => decoder.into_pixels(),
            None => Decoder::new(self.bytes, self.format)?.into_pixels(),
        }
    }

    fn into_image(self) -> Result<Image> {
        let portable_file = matches!(self.format, Format::Png | Format::Jpeg).then_some(self.bytes);
        Ok(Image { pixels: self.into_pixels()?, file: portable_file.map(<[u8]>::to_vec) })
    }
}

fn damaged(error: basisu::Error) -> anyhow::Error {
    anyhow!("it is damaged, or is a KTX2 image without Basis compression ({error:?})")
}

/// Each of a file's images, or why it cannot be read. If they are too large together, none is decoded.
pub fn decode_all<B: AsRef<[u8]>>(
    files: impl Iterator<Item = Result<B>>,
    stage: Stage,
) -> Result<Vec<Result<Arc<Image>>>> {
    let (mut held, mut bytes) = (Vec::new(), 0);
    for file in files {
        stage.reach(0.0)?;
        // What is no image at all is let go of at once.
        let file = file.and_then(|file| Format::of(file.as_ref()).map(|_| file));
        bytes += file.as_ref().map_or(0, |file| file.as_ref().len());
        limits::UNPACKED_BYTES.check(bytes)?;
        held.push(file);
    }

    let (mut measured, mut pixels) = (Vec::new(), 0);
    for file in &held {
        let mut encoded = match file {
            Ok(file) => Encoded::within_limit(file.as_ref()),
            Err(error) => Err(anyhow!("{error:#}")),
        };
        if let Ok(encoded) = &mut encoded {
            pixels += encoded.pixel_count();
            limits::PIXELS.check(pixels)?;
            if measured.len() >= MOST_WAITING_DECODERS {
                encoded.decoder = None;
            }
        }
        measured.push(encoded);
    }

    let pixels_done = AtomicU64::new(0);
    let decode = |encoded: Result<Encoded>| {
        stage.reach(pixels_done.load(Ordering::Relaxed) as f32 / pixels.max(1) as f32)?;
        let own_pixels = encoded.as_ref().map_or(0, Encoded::pixel_count);
        let image = encoded.and_then(Encoded::into_image).map(Arc::new);
        pixels_done.fetch_add(own_pixels, Ordering::Relaxed);
        Ok(image)
    };
    measured.into_par_iter().map(decode).collect()
}

pub fn read_image(path: &Path) -> Result<RgbaImage> {
    let read = || Encoded::within_limit(&files::read(path)?)?.into_pixels();
    read().with_context(|| path.display().to_string())
}

/// With all of its bits. Its size is checked before any memory is taken for its pixels.
fn decode_deep(file: &[u8]) -> Result<DynamicImage> {
    let format = format_of(file).context("it is not a PNG, JPEG, WebP, TGA, BMP, TIFF or EXR image")?;
    let mut reader = image::ImageReader::with_format(Cursor::new(file), format);
    reader.no_limits();
    let decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    limits::IMAGE_SIDE.check(width.max(height))?;
    ensure!(width.min(height) > 0, "it has no pixels");
    Ok(DynamicImage::from_decoder(decoder)?)
}

pub fn read_deep_image(path: &Path) -> Result<DynamicImage> {
    files::read(path).and_then(|file| decode_deep(&file)).with_context(|| path.display().to_string())
}

pub fn decode_pattern(name: String, file: Vec<u8>) -> Result<Pattern> {
    let pixels = decode_deep(&file)?;
    Ok(Pattern::new(name, Some(file), [pixels.width(), pixels.height()], move || pixels))
}

pub fn read_artwork(path: &Path) -> Result<Artwork> {
    let read = || {
        artwork_of(Arc::new(decode_pattern(
            std::path::absolute(path)?.to_string_lossy().into(),
            files::read(path)?.into_owned(),
        )?))
    };
    read().with_context(|| path.display().to_string())
}

/// A pattern has no alpha, so its file is decoded again.
pub fn artwork_of(pattern: Arc<Pattern>) -> Result<Artwork> {
    let pixels = decode_deep(&encode_pattern(&pattern)?.0)?.into_rgba8();
    Ok(Artwork::new(Motif::Image(pattern), pixels))
}

/// Its own file, or else a PNG; and the extension for that.
pub fn encode_pattern(pattern: &Pattern) -> Result<(Cow<'_, [u8]>, &'static str)> {
    let bytes = match &pattern.file {
        Some(file) => Cow::Borrowed(file.as_slice()),
        None => {
            let mut bytes = Cursor::new(Vec::new());
            pattern.pixels().write_to(&mut bytes, ImageFormat::Png)?;
            Cow::Owned(bytes.into_inner())
        }
    };
    let extension = format_of(&bytes).context("it is no image")?.extensions_str()[0];
    Ok((bytes, extension))
}

/// With the heights for which black and white stand, in metres, as a text chunk.
pub fn encode_heights(HeightMap { greys, range }: &HeightMap) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, greys.width(), greys.height());
    encoder.set_color(png::ColorType::Grayscale);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.set_compression(png::Compression::Fast);
    encoder.add_text_chunk("Range".into(), format!("{} {} m", range[0], range[1]))?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(Vec::from_iter(greys.iter().map(|grey| grey.to_be_bytes())).as_flattened())?;
    writer.finish()?;
    Ok(bytes)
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
    replace::write(path, &encode_png(pixels)?)
}
