//! Normal maps: turning their values onto other UVs, and laying height's slopes over them.

use std::sync::Arc;

use image::RgbaImage;
use rayon::prelude::*;

use super::flatten::remake;
use super::raster::TILE_TEXELS;
use super::{Atlas, Raster, slopes};
use crate::geometry::{Mat3, Vec2, Vec3, flatten, unit};

/// How U and V each rise over a triangle, for each unit of length.
fn gradients([a, b, c]: [Vec3; 3], [p, q, r]: [Vec2; 3]) -> Option<[Vec3; 2]> {
    let across = (b - a).cross(&(c - a));
    let normal = unit(across)? / across.norm();
    Some([0, 1].map(|axis| (c - a).cross(&normal) * (q - p)[axis] + normal.cross(&(b - a)) * (r - p)[axis]))
}

/// The ways on a triangle for which a normal map's red and green stand.
#[derive(Clone, Copy)]
pub(super) struct MapAxes {
    right: Vec3,
    up: Vec3,
}

impl MapAxes {
    pub fn of(corners: [Vec3; 3], uvs: [Vec2; 3]) -> Option<Self> {
        let [u, v] = gradients(corners, uvs)?;
        Some(Self { right: unit(u)?, up: -unit(v)? })
    }

    pub fn tilt_in_space(self, tilt: Vec2) -> Vec3 {
        self.right * tilt.x + self.up * tilt.y
    }

    pub fn tilt_in_map(self, tilt: Vec3) -> Vec2 {
        Vec2::new(tilt.dot(&self.right), tilt.dot(&self.up))
    }

    /// The same tilt as this texel has, on other axes.
    pub fn turned(self, [red, green, blue, alpha]: [u8; 4], to: Self) -> [u8; 4] {
        let tilt = to.tilt_in_map(self.tilt_in_space(Vec2::new(red.into(), green.into()).add_scalar(-128.0)));
        [(tilt.x + 128.5) as u8, (tilt.y + 128.5) as u8, blue, alpha]
    }
}

/// Height as slopes along a normal map's own axes, which are MikkTSpace's: along U, and square to that. `to_world` takes
/// the model's space to one in whose units the heights are.
pub fn tangent_slopes(heights: &Raster, atlas: &Atlas, to_world: &Mat3) -> Raster {
    let (mut raster, map) = (Raster::new(heights.size()), atlas.map());
    let of_tile = |tile: usize| {
        let (along_uvs, mut texels) = (slopes::of_tile(heights, atlas, tile)?, [[0; 4]; TILE_TEXELS]);
        for run in map.samples(tile).chunk_by(|a, b| a.facet == b.facet) {
            let facet = &map.facets[run[0].facet as usize];
            let corners = facet.corners.map(|corner| to_world * corner);
            let Some([u, v]) = atlas.uvs_of(facet).and_then(|uvs| gradients(corners, uvs)) else { continue };
            let Some((up, right)) = unit(-v).and_then(|up| Some((up, unit(flatten(u, up))?))) else { continue };
            for texel in run.iter().map(|sample| usize::from(sample.texel)) {
                let slope = slopes::of_texel(along_uvs[texel]);
                let rise = u * slope.x + v * slope.y;
                texels[texel] =
                    slopes::texel_of(Vec2::new(rise.dot(&right), rise.dot(&up)).map(|part| part.clamp(-1e3, 1e3)));
            }
        }
        Some(Arc::new(texels))
    };
    remake(&mut raster, &Vec::from_iter(0..heights.tiles().len()), of_tile);
    raster
}

/// Tilts a normal map by `tangent_slopes`, by reoriented normal blending: Barré-Brisebois and Hill 2012, "Blending in
/// Detail". What is tilted is dithered, since a shallow slope spans only a few of the 256 values.
pub fn lay_slopes(normals: &mut RgbaImage, slopes: &Raster) {
    const DITHER: [[f32; 2]; 2] = [[0.125, 0.625], [0.875, 0.375]];
    let size = Vec2::new(normals.width() as f32, normals.height() as f32);
    let is_same_size = normals.dimensions() == slopes.size().into();
    let rows = normals.as_chunks_mut::<4>().0.par_chunks_mut(size.x as usize);
    rows.zip(0..size.y as u32).for_each(|(row, y)| {
        for (pixel, x) in row.iter_mut().zip(0..) {
            let slope: Vec2 = if is_same_size {
                slopes::of_texel(slopes.texel(x, y))
            } else {
                let uv = Vec2::new(x as f32 + 0.5, y as f32 + 0.5).component_div(&size);
                slopes.texels_around(uv).into_iter().map(|(texel, weight)| slopes::of_texel(texel) * weight).sum()
            };
            if slope != Vec2::zeros() {
                let under = (Vec3::from_fn(|part, _| pixel[part].into()) - Vec3::new(128.0, 128.0, 127.5)) / 127.5;
                let (halfway, flipped) = ((-slope).push(1.0).normalize() + Vec3::z(), (-under.xy()).push(under.z));
                let blended = unit(halfway * halfway.dot(&flipped) / halfway.z - flipped).unwrap_or(Vec3::z());
                let stored = blended * 127.5 + Vec3::new(128.0, 128.0, 127.5);
                (0..3).for_each(|part| pixel[part] = (stored[part] + DITHER[y as usize % 2][x as usize % 2]) as u8);
            }
        }
    });
}
