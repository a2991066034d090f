//! Images, and how a material lays them on a mesh.

use std::sync::Arc;

use image::RgbaImage;
use nalgebra::{Rotation2, Vector4};
use serde::{Deserialize, Serialize};

use super::decode_srgb;
use crate::geometry::{Mesh, Vec2};

pub struct Image {
    pub pixels: RgbaImage,
    /// The PNG or JPEG that it came from, which an export can write again without loss.
    pub file: Option<Vec<u8>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

impl Wrap {
    fn texel(self, index: i64, size: u32) -> u32 {
        let size = i64::from(size);
        (match self {
            Self::Repeat => index.rem_euclid(size),
            Self::Mirror => index.rem_euclid(2 * size).min(2 * size - 1 - index.rem_euclid(2 * size)),
            Self::Clamp => index.clamp(0, size - 1),
        }) as u32
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sampler {
    pub wrap: [Wrap; 2],
    /// Magnified without blending, as pixel art is.
    pub nearest: bool,
}

impl Sampler {
    pub const CLAMPED: Self = Self { wrap: [Wrap::Clamp; 2], nearest: false };
}

#[derive(Clone)]
pub struct Map {
    pub image: Arc<Image>,
    pub sampler: Sampler,
    pub uv_set: usize,
    pub offset: Vec2,
    pub rotation: f32,
    pub scale: Vec2,
}

impl Map {
    pub fn new(image: Arc<Image>) -> Self {
        Self {
            image,
            sampler: Sampler::default(),
            uv_set: 0,
            offset: Vec2::zeros(),
            rotation: 0.0,
            scale: Vec2::repeat(1.0),
        }
    }

    /// The linear part of the transform from a mesh's UVs to the image's. V points down, hence the sign.
    pub fn uv_matrix(&self) -> nalgebra::Matrix2<f32> {
        Rotation2::new(-self.rotation).matrix() * nalgebra::Matrix2::from_diagonal(&self.scale)
    }

    /// Where each of the mesh's vertices lies in the image. Empty if the mesh lacks this map's UV set.
    pub fn uvs_on(&self, mesh: &Mesh) -> Vec<Vec2> {
        let matrix = self.uv_matrix();
        mesh.uvs[self.uv_set].iter().map(|uv| matrix * uv + self.offset).collect()
    }

    /// The value at a place in the image. A map that `is_color` is decoded to linear light.
    pub fn value_at(&self, uv: Vec2, is_color: bool) -> Vector4<f32> {
        let pixels = &self.image.pixels;
        let texel = |x: i64, y: i64| {
            let [across, down] = self.sampler.wrap;
            let [red, green, blue, alpha] = pixels[(across.texel(x, pixels.width()), down.texel(y, pixels.height()))].0;
            let [red, green, blue] =
                [red, green, blue].map(|stored| if is_color { decode_srgb(stored) } else { f32::from(stored) / 255.0 });
            Vector4::new(red, green, blue, f32::from(alpha) / 255.0)
        };
        let place =
            uv.component_mul(&Vec2::new(pixels.width() as f32, pixels.height() as f32)).map(|at| at.clamp(-1e9, 1e9));
        if self.sampler.nearest {
            return texel(place.x.floor() as i64, place.y.floor() as i64);
        }
        let corner = place.add_scalar(-0.5).map(f32::floor);
        // Rounding errors in the UVs must not blur an image that is copied texel for texel.
        let share = (place.add_scalar(-0.5) - corner).map(|share| (share * 64.0).round() / 64.0);
        let (x, y) = (corner.x as i64, corner.y as i64);
        let row = |y: i64| texel(x, y).lerp(&texel(x + 1, y), share.x);
        row(y).lerp(&row(y + 1), share.y)
    }
}
