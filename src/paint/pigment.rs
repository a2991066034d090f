//! A material's value in one channel, as texels.
//!
//! An image is projected along each of the model's axes, and a point takes it from the side that it faces, fading over
//! where it faces between two. So it needs no UVs of its own, and knows no seams.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use image::DynamicImage;

use super::bake::spread;
use super::normals::MapAxes;
use super::raster::{TILE, TILE_TEXELS};
use super::role::grey_of;
use super::{Atlas, ChannelValue, Piece, Role, Tile, Tiling, height, pattern};
use crate::geometry::{Mat3, Vec2, Vec3, shading};
use crate::material::Srgb;

#[derive(Clone, PartialEq)]
pub enum Pigment {
    Even([u8; 4]),
    Projected(Projected),
}

#[derive(Clone, PartialEq)]
pub struct Projected {
    pub tiling: Tiling,
    pub role: Role,
    /// From the model's units to metres.
    pub scale: Vec3,
}

impl Pigment {
    pub fn of_color(Srgb([red, green, blue]): Srgb) -> Self {
        Self::Even([red, green, blue, 255])
    }

    /// On an object of this scale.
    pub fn of(value: &ChannelValue, role: Role, scale: Vec3) -> Self {
        let raised = |metres: f32| Self::Even(height::texel_of(metres / height::metres_per_unit(scale)));
        match (value, role) {
            (ChannelValue::Image(tiling), _) => {
                Self::Projected(Projected { tiling: tiling.clone(), role, scale: scale.abs() })
            }
            (ChannelValue::Number(metres), Role::Height) => raised(*metres),
            (ChannelValue::Color(color), Role::Height) => raised(height::of_grey(Role::Roughness.ink(*color).0[0])),
            (ChannelValue::Number(share), _) => Self::of_color(Srgb([(share * 255.0).round() as u8; 3])),
            (ChannelValue::Color(color), _) => Self::of_color(role.ink(*color)),
        }
    }

    /// `None` where an image has no surface to lie on.
    pub(super) fn tile(&self, atlas: &Atlas, tile: usize) -> Option<Arc<Tile>> {
        match self {
            Self::Even(texel) => Some(Arc::new([*texel; TILE_TEXELS])),
            Self::Projected(projected) => atlas.projected(projected.key(), tile, || projected.tile(atlas, tile)),
        }
    }
}

impl Projected {
    fn key(&self) -> u64 {
        let (Tiling { image, size, depth, tint, component, is_inverted }, mut key) =
            (&self.tiling, DefaultHasher::new());
        let numbers = [*size, *depth, self.scale.x, self.scale.y, self.scale.z].map(f32::to_bits);
        (image.id, numbers, tint.0, component, is_inverted, self.role).hash(&mut key);
        key.finish()
    }

    /// For samples that lie so many metres apart.
    pub fn level_for(&self, metres: f32) -> &DynamicImage {
        self.tiling.image.level_for(metres / self.tiling.size)
    }

    /// At a point in metres that faces this way: a colour or a grey from 0 to 1, a height in metres, or a tilt in space.
    #[inline]
    pub fn value_at(&self, level: &DynamicImage, point: Vec3, normal: Vec3) -> Vec3 {
        let Tiling { image, size, depth, tint, component, is_inverted } = &self.tiling;
        let (mut sum, mut weights, squarest) = (Vec3::zeros(), 0.0, normal.amax().max(1e-20));
        for axis in 0..3 {
            let weight = (normal[axis].abs() / squarest - 0.6).max(0.0).powi(2);
            if weight == 0.0 {
                continue;
            }
            let side = normal[axis].signum();
            let (right, up) =
                [(Vec3::z() * -side, Vec3::y()), (Vec3::x(), Vec3::z() * -side), (Vec3::x() * side, Vec3::y())][axis];
            let seen = pattern::sample(level, Vec2::new(point.dot(&right), -point.dot(&up) / image.aspect()) / *size);
            let tilt =
                || (right * (seen.x - 0.502) + up * (seen.y - 0.502) * if *is_inverted { -1.0 } else { 1.0 }) * 2.0;
            sum += if self.role == Role::Normal { tilt() } else { seen } * weight;
            weights += weight;
        }
        let mean = sum / weights.max(1e-20);
        let mean = if *is_inverted && self.role != Role::Normal { Vec3::repeat(1.0) - mean } else { mean };
        let number = component.map_or(grey_of(mean.into()), |component| mean[component]);
        match self.role {
            Role::Normal => mean,
            Role::Height => Vec3::repeat((number - 0.5) * depth),
            Role::Roughness | Role::Metallic | Role::Occlusion => Vec3::repeat(number),
            Role::BaseColor | Role::Emissive | Role::Free => {
                mean.component_mul(&Vec3::from(tint.0.map(f32::from))) / 255.0
            }
        }
    }

    fn tile(&self, atlas: &Atlas, tile: usize) -> Option<Arc<Tile>> {
        let (map, unit) = (atlas.map(), height::metres_per_unit(self.scale));
        let (mut texels, mut sources) = ([[0; 4]; TILE_TEXELS], [u32::MAX; TILE_TEXELS]);
        let opaque = |shares: Vec3| shares.map(|share| (share * 255.0 + 0.5) as u8).push(255).into();
        for run in map.samples(tile).chunk_by(|a, b| a.facet == b.facet) {
            let facet = &map.facets[run[0].facet as usize];
            let Piece { mesh, placed } = &atlas.pieces[facet.piece as usize];
            let normals = shading::corner_normals(mesh, facet.triangle, &placed.normal_matrix(), facet.normal);
            let normals = Mat3::from_columns(&normals.map(|normal| normal.component_div(&self.scale)));
            let corners = facet.corners.map(|corner| corner.component_mul(&self.scale));
            let axes =
                atlas.uvs_of(facet).filter(|_| self.role == Role::Normal).and_then(|uvs| MapAxes::of(corners, uvs));
            let (level, corners) = (self.level_for(facet.texel_size * unit), Mat3::from_columns(&corners));
            for sample in run {
                let value = self.value_at(level, corners * sample.weights, normals * sample.weights);
                sources[usize::from(sample.texel)] = sample.texel.into();
                texels[usize::from(sample.texel)] = match self.role {
                    Role::Height => height::texel_of(value.x / unit),
                    Role::Normal => {
                        let tilt = axes.map(|axes| axes.tilt_in_map(value)).unwrap_or_default();
                        opaque((tilt.push((1.0 - tilt.norm_squared()).max(0.0).sqrt()) / 2.0).add_scalar(0.5))
                    }
                    _ => opaque(value),
                };
            }
        }
        if sources.contains(&u32::MAX) {
            spread(&mut sources, TILE as usize);
        }
        (sources[0] != u32::MAX).then(|| Arc::new(sources.map(|source| texels[source as usize])))
    }
}
