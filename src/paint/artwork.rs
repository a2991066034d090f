//! What a decal shows: an image with its alpha, or a line of text.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ab_glyph::{Font, FontRef, ScaleFont};
use anyhow::{Result, ensure};
use image::{RgbaImage, imageops};

use super::Pattern;
use crate::geometry::Vec2;
use crate::limits;

/// The most pixels that a line of text has, along it and across it.
const TEXT_SIZE: [f32; 2] = [8192.0, 256.0];
/// What a letter's strokes gain on each side, as a share of the line's height. The font is too light for paint.
const BOLDNESS: f32 = 0.02;

pub enum Motif {
    /// It has the image's file.
    Image(Arc<Pattern>),
    Text(String),
}

pub struct Artwork {
    pub(super) id: u64,
    pub motif: Motif,
    /// Premultiplied mipmaps.
    levels: Vec<RgbaImage>,
}

impl PartialEq for Artwork {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Artwork {
    pub fn new(motif: Motif, mut pixels: RgbaImage) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        for image::Rgba([color @ .., alpha]) in pixels.pixels_mut() {
            *color = color.map(|part| ((u16::from(part) * u16::from(*alpha) + 127) / 255) as u8);
        }
        let halved = |larger: &RgbaImage| {
            let (width, height) = larger.dimensions();
            (width.max(height) > 1).then(|| imageops::thumbnail(larger, (width / 2).max(1), (height / 2).max(1)))
        };
        Self {
            id: NEXT.fetch_add(1, Ordering::Relaxed),
            motif,
            levels: std::iter::successors(Some(pixels), halved).collect(),
        }
    }

    /// In white.
    pub fn of_text(text: &str) -> Result<Self> {
        limits::LETTERS.check(text.chars().count())?;
        ensure!(!text.trim().is_empty(), "a decal's text needs a letter");
        ensure!(!text.contains(['\n', '\r']), "a decal's text is one line");
        let font = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT)?;
        for letter in text.chars() {
            let (shown, code) = (if letter.is_control() { ' ' } else { letter }, u32::from(letter));
            ensure!(
                font.glyph_id(letter).0 != 0 && !letter.is_control(),
                "the font has no letter {shown} (U+{code:04X})"
            );
        }
        let font = font.as_scaled(TEXT_SIZE[1].min(TEXT_SIZE[0] / text.chars().count() as f32));
        let (gain, mut outlines, mut pen, mut before) = (font.height() * BOLDNESS, Vec::new(), 0.0, None);
        for id in text.chars().map(|letter| font.glyph_id(letter)) {
            pen += before.replace(id).map_or(0.0, |before| font.kern(before, id)) + gain;
            for turn in (0..12_u8).map(|index| f32::from(index) * std::f32::consts::TAU / 12.0) {
                let place = (pen + gain * (2.0 + turn.cos()), font.ascent() + gain * (2.0 + turn.sin()));
                outlines.extend(font.outline_glyph(id.with_scale_and_position(font.scale, place)));
            }
            pen += font.h_advance(id) + gain;
        }
        let [width, height] = [pen, font.height()].map(|side| (side + gain * 4.0).ceil() as u32);
        let mut pixels = RgbaImage::from_pixel(width, height, [255, 255, 255, 0].into());
        for outline in outlines {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, covered| {
                let (x, y) = (x.wrapping_add_signed(corner.x as i32), y.wrapping_add_signed(corner.y as i32));
                pixels
                    .get_pixel_mut_checked(x, y)
                    .into_iter()
                    .for_each(|pixel| pixel[3] = pixel[3].max((covered * 255.0) as u8));
            });
        }
        Ok(Self::new(Motif::Text(text.into()), pixels))
    }

    /// Its height over its width.
    pub fn aspect(&self) -> f32 {
        self.levels[0].height() as f32 / self.levels[0].width() as f32
    }

    pub fn text(&self) -> Option<&str> {
        if let Motif::Text(text) = &self.motif { Some(text) } else { None }
    }

    pub fn image(&self) -> Option<&Arc<Pattern>> {
        if let Motif::Image(pattern) = &self.motif { Some(pattern) } else { None }
    }

    /// The mipmap to read, for samples that lie this share of its width apart.
    pub fn level_for(&self, spacing: f32) -> &RgbaImage {
        let level = ((spacing * self.levels[0].width() as f32).log2() + 0.3).max(0.0) as usize;
        &self.levels[level.min(self.levels.len() - 1)]
    }
}

/// With straight alpha.
pub(super) fn sample(level: &RgbaImage, uv: Vec2) -> [u8; 4] {
    let [color @ .., alpha] =
        imageops::sample_bilinear(level, uv.x.clamp(0.0, 1.0), uv.y.clamp(0.0, 1.0)).map_or([0; 4], |pixel| pixel.0);
    let [red, green, blue] = color.map(|part| (u16::from(part) * 255 / u16::from(alpha.max(1))).min(255) as u8);
    [red, green, blue, alpha]
}
