//! The light that comes from all around: a built-in sky or a photographed one, and the sun in it.
//!
//! A sun is taken out of its sky and lights the scene by itself, so that it can cast a shadow. The rest is blurred once
//! for each roughness, and a pixel then needs only a few lookups. That is done here and not on the GPU: in a headset the
//! runtime shares the device's queue, so only the frame's thread may give it work.

mod built_in;
mod octahedral;
mod panorama;
mod prefilter;
mod sun;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub use built_in::BuiltIn;
pub use panorama::{HalfImage, Panorama};
pub use sun::Sun;

use crate::geometry::Vec3;

#[derive(Clone)]
pub enum Sky {
    BuiltIn(BuiltIn),
    Image(Arc<SkyImage>),
}

pub struct SkyImage {
    /// The `.hdr` or `.exr`, which a project keeps as it is.
    pub file: Vec<u8>,
    pub source: PathBuf,
    sun: Option<Sun>,
    mean_luminance: f32,
    filtered: Filtered,
}

/// A sky as the renderer takes it.
pub struct Filtered {
    /// What is seen behind the scene, as an equirectangular image.
    pub backdrop: HalfImage,
    /// Octahedral maps of what a surface reflects at each tenth of roughness, and then of what a matt one does.
    pub reflections: Vec<HalfImage>,
}

impl Filtered {
    /// What a surface of this roughness mirrors from a direction; or with no roughness, what a matt one that faces it shows.
    pub fn light_from(&self, direction: Vec3, roughness: Option<f32>) -> Vec3 {
        let last = self.reflections.len() - 1;
        let map =
            &self.reflections[roughness.map_or(last, |roughness| ((roughness * 10.0).round() as usize).min(last - 1))];
        let side = map.size[0] as usize;
        let [x, y] = octahedral::place_of(direction).map(|along| along.clamp(0.0, 0.9999) * (side - 1) as f32);
        let texel = |x: usize, y: usize| Vec3::from_fn(|part, _| map.texels[y * side + x][part].to_f32());
        let row = |y: usize| texel(x as usize, y).lerp(&texel(x as usize + 1, y), x.fract());
        row(y as usize).lerp(&row(y as usize + 1), y.fract())
    }
}

impl Default for Sky {
    fn default() -> Self {
        Self::BuiltIn(BuiltIn::Space)
    }
}

impl PartialEq for Sky {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::BuiltIn(own), Self::BuiltIn(other)) => own == other,
            (Self::Image(own), Self::Image(other)) => Arc::ptr_eq(own, other),
            _ => false,
        }
    }
}

impl Sky {
    pub fn built_in(&self) -> Option<BuiltIn> {
        if let Self::BuiltIn(built_in) = self { Some(*built_in) } else { None }
    }

    pub fn image(&self) -> Option<&Arc<SkyImage>> {
        if let Self::Image(image) = self { Some(image) } else { None }
    }

    pub fn sun(&self) -> Option<Sun> {
        match self {
            Self::BuiltIn(built_in) => Some(built_in.sun()),
            Self::Image(image) => image.sun,
        }
    }

    /// Without its sun.
    pub fn mean_luminance(&self) -> f32 {
        self.image().map_or(BuiltIn::USUAL_LUMINANCE, |image| image.mean_luminance)
    }

    /// Slow, the first time that a built-in sky is asked.
    pub fn filtered(&self) -> &Filtered {
        static PAINTED: [OnceLock<Filtered>; 4] = [const { OnceLock::new() }; 4];
        match self {
            Self::BuiltIn(built_in) => PAINTED[*built_in as usize].get_or_init(|| {
                let (backdrop, light) = built_in.paint();
                Filtered { backdrop: backdrop.to_half(), reflections: prefilter::reflections(&light) }
            }),
            Self::Image(image) => &image.filtered,
        }
    }
}

impl SkyImage {
    /// The widest that a backdrop is kept.
    const BACKDROP_WIDTH: usize = 4096;

    /// Slow.
    pub fn new(mut panorama: Panorama, file: Vec<u8>, source: PathBuf) -> Self {
        panorama.mend();
        let backdrop = panorama.resized(panorama.width().min(Self::BACKDROP_WIDTH));
        let mut light = backdrop.resized(Panorama::LIGHT_WIDTH);
        let sun = Sun::take_from(&mut light);
        let filtered = Filtered { backdrop: backdrop.to_half(), reflections: prefilter::reflections(&light) };
        Self { file, source, sun, mean_luminance: light.mean_luminance().min(half::f16::MAX.to_f32()), filtered }
    }

    pub fn byte_size(&self) -> usize {
        self.file.len() + size_of_val(self.filtered.backdrop.texels.as_slice())
    }
}

/// Of linear sRGB.
pub fn luminance(light: Vec3) -> f32 {
    0.2126 * light.x + 0.7152 * light.y + 0.0722 * light.z
}

#[cfg(test)]
mod tests;
