//! Specular-glossiness materials as metallic-roughness.

use std::sync::Arc;

use image::RgbaImage;
use nalgebra::Vector4;
use rayon::prelude::*;

use crate::geometry::{Vec2, Vec3};
use crate::material::{Image, Map, MapKind, Material, encode_srgb};

/// What anything but metal mirrors when it is seen head on.
const DIELECTRIC: f32 = 0.04;

/// A factor, and the map that it multiplies.
pub struct Input {
    pub factor: Vector4<f32>,
    pub map: Option<Map>,
}

impl Input {
    fn at(&self, uv: Vec2, is_color: bool) -> Vector4<f32> {
        self.map.as_ref().map_or(self.factor, |map| map.value_at(uv, is_color).component_mul(&self.factor))
    }
}

/// A map that lies as `like` does, with these linear values.
fn bake(like: &Map, is_color: bool, value_at: impl Fn(Vec2) -> Vector4<f32> + Sync) -> Map {
    let (width, height) = like.image.pixels.dimensions();
    let texel = |index: u32| {
        let value = value_at(Vec2::new(
            ((index % width) as f32 + 0.5) / width as f32,
            ((index / width) as f32 + 0.5) / height as f32,
        ));
        std::array::from_fn(|part| {
            if is_color && part < 3 { encode_srgb(value[part]) } else { (value[part] * 255.0 + 0.5) as u8 }
        })
    };
    let texels: Vec<[u8; 4]> = (0..width * height).into_par_iter().map(texel).collect();
    let pixels = RgbaImage::from_vec(width, height, texels.into_flattened()).unwrap_or_default();
    Map { image: Arc::new(Image { pixels, file: None }), ..like.clone() }
}

/// The base colour and the metalness that mirror and scatter as much light as these two do.
fn solve(diffuse: Vector4<f32>, specular: Vec3) -> (Vector4<f32>, f32) {
    let brightness = |color: Vec3| color.component_mul(&color).dot(&Vec3::new(0.299, 0.587, 0.114)).sqrt();
    let (scattered, mirrored) = (diffuse.xyz() * (1.0 - specular.max()) / (1.0 - DIELECTRIC), brightness(specular));
    let linear = brightness(scattered) + mirrored - 2.0 * DIELECTRIC;
    let root = ((linear * linear + 4.0 * DIELECTRIC * (mirrored - DIELECTRIC)).sqrt() - linear) / (2.0 * DIELECTRIC);
    let metallic = if mirrored > DIELECTRIC { root.clamp(0.0, 1.0) } else { 0.0 };
    let as_metal = specular.add_scalar(-DIELECTRIC * (1.0 - metallic)) / metallic.max(1e-4);
    let base = (scattered / (1.0 - metallic).max(1e-4)).lerp(&as_metal, metallic * metallic);
    (base.map(|part| part.clamp(0.0, 1.0)).push(diffuse.w), metallic)
}

/// `glossy` has the specular colour, and the glossiness as its alpha.
pub fn convert(material: &mut Material, diffuse: Input, glossy: Input) {
    let solved = |uv: Vec2| solve(diffuse.at(uv, true), glossy.at(uv, true).xyz());
    let (base, metallic) = solve(diffuse.factor, glossy.factor.xyz());
    let base_map = diffuse.map.as_ref().or(glossy.map.as_ref()).map(|like| bake(like, true, |uv| solved(uv).0));
    let metal_map = glossy
        .map
        .as_ref()
        .map(|like| bake(like, false, |uv| Vector4::new(1.0, 1.0 - glossy.at(uv, true).w, solved(uv).1, 1.0)));
    material.factors.base_color = if base_map.is_some() { [1.0; 4] } else { base.into() };
    (material.factors.metallic, material.factors.roughness) =
        if metal_map.is_some() { (1.0, 1.0) } else { (metallic, 1.0 - glossy.factor.w) };
    (material.maps[MapKind::BaseColor as usize], material.maps[MapKind::MetallicRoughness as usize]) =
        (base_map, metal_map);
}
