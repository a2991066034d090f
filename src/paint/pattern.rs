//! An image that repeats over a surface, with its mipmaps.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use image::DynamicImage;

use crate::geometry::{Vec2, Vec3};

type Levels = Vec<DynamicImage>;

pub struct Pattern {
    pub(super) id: u64,
    /// The path that it was read from, or its name in the library.
    pub name: String,
    /// As it was read, which is how a project keeps it. One that is made by code has none.
    pub file: Option<Vec<u8>>,
    size: [u32; 2],
    /// Greys have 16 bits, since height needs them, and colours 8.
    levels: LazyLock<Levels, Box<dyn FnOnce() -> Levels + Send>>,
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl std::fmt::Debug for Pattern {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        to.write_str(&self.name)
    }
}

impl Pattern {
    /// `make` is called when the pixels are first needed.
    pub fn new(
        name: String,
        file: Option<Vec<u8>>,
        size: [u32; 2],
        make: impl FnOnce() -> DynamicImage + Send + 'static,
    ) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let levels = move || {
            let halved = |larger: &DynamicImage| {
                let (width, height) = (larger.width(), larger.height());
                (width.max(height) > 1).then(|| larger.thumbnail_exact((width / 2).max(1), (height / 2).max(1)))
            };
            std::iter::successors(Some(grey_or_color(make())), halved).collect()
        };
        Self { id: NEXT.fetch_add(1, Ordering::Relaxed), name, file, size, levels: LazyLock::new(Box::new(levels)) }
    }

    pub fn is_ready(&self) -> bool {
        LazyLock::get(&self.levels).is_some()
    }

    /// Slow, until it is ready.
    pub fn pixels(&self) -> &DynamicImage {
        &self.levels[0]
    }

    pub fn pixel_count(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// About, once it is ready.
    pub fn byte_size(&self) -> usize {
        self.file.as_ref().map_or(0, Vec::len) + self.pixel_count() as usize * 4
    }

    /// Its height over its width.
    pub(super) fn aspect(&self) -> f32 {
        self.size[1] as f32 / self.size[0] as f32
    }

    /// The mipmap to read, for samples that lie this share of its width apart.
    pub(super) fn level_for(&self, spacing: f32) -> &DynamicImage {
        let level = (spacing * self.size[0] as f32).log2().round().max(0.0) as usize;
        &self.levels[level.min(self.levels.len() - 1)]
    }
}

fn grey_or_color(image: DynamicImage) -> DynamicImage {
    let color = image.to_rgb8();
    if color.pixels().all(|pixel| pixel[0] == pixel[1] && pixel[1] == pixel[2]) {
        image.into_luma16().into()
    } else {
        color.into()
    }
}

/// Stored values from 0 to 1, between the four nearest texels of a mipmap. UVs wrap.
#[inline]
pub(super) fn sample(level: &DynamicImage, uv: Vec2) -> Vec3 {
    let between = |along: f32, side: u32| {
        let at = (along - along.floor()) * side as f32 + 0.5;
        let next = (at as u32).min(side);
        (if next == 0 { side - 1 } else { next - 1 }, if next == side { 0 } else { next }, at - next as f32)
    };
    let ((left, right, across), (top, bottom, down)) = (between(uv.x, level.width()), between(uv.y, level.height()));
    let texel = |x: u32, y: u32| match level {
        DynamicImage::ImageLuma16(greys) => Vec3::repeat(f32::from(greys[(x, y)][0]) / 65535.0),
        DynamicImage::ImageRgb8(colors) => Vec3::from(colors[(x, y)].0.map(f32::from)) / 255.0,
        _ => Vec3::zeros(),
    };
    let row = |y: u32| texel(left, y).lerp(&texel(right, y), across);
    row(top).lerp(&row(bottom), down)
}
