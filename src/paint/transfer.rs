//! Moving paint to another size, to other UVs, or onto another surface that lies near its own.

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::normals::MapAxes;
use super::raster::TILE_TEXELS;
use super::surface_map::Facet;
use super::{Atlas, Piece, Raster, Role, height};
use crate::geometry::{self, Affine, Mesh, Surface, Vec2, Vec3};
use crate::jobs::Progress;

/// New surface that is further from the old than this share of the model's radius stays bare.
const REACH: f32 = 0.1;

/// Where a texel's paint was: in which texture set, on which triangle with which UVs, and where on that.
struct Origin {
    texture_set: usize,
    corners: [Vec3; 3],
    uvs: [Vec2; 3],
    weights: Vec3,
}

/// Each layer, given as its raster for each texture set, as one raster on `to`.
fn resample(
    layers: &[&[Arc<Raster>]],
    role: Role,
    to: &Atlas,
    origin_of: impl Fn(&Facet, Vec3) -> Option<Origin> + Sync,
    progress: &Progress,
) -> Result<Vec<Arc<Raster>>> {
    let mut laid = vec![Raster::new(to.size); layers.len()];
    let is_bare = layers.iter().copied().flatten().all(|raster| raster.is_empty());
    let of_tile = |tile: usize| {
        progress.reach(0.9)?;
        let mut tiles = vec![[[0_u8; 4]; TILE_TEXELS]; layers.len()];
        for sample in to.map().samples(tile) {
            let facet = &to.map().facets[sample.facet as usize];
            let Some(Origin { texture_set, corners, uvs, weights }) = origin_of(facet, sample.weights) else {
                continue;
            };
            let uv = uvs[0] * weights.x + uvs[1] * weights.y + uvs[2] * weights.z;
            let turn = || MapAxes::of(corners, uvs).zip(MapAxes::of(facet.corners, to.uvs_of(facet)?));
            for (rasters, texels) in layers.iter().zip(&mut tiles) {
                let value = match (role, rasters[texture_set].as_ref()) {
                    (Role::Height, raster) => height::sample(raster, uv),
                    (_, raster) => raster.sample(uv),
                };
                let turned = (role == Role::Normal && value[3] > 0).then(turn).flatten();
                let texel = &mut texels[usize::from(sample.texel)];
                *texel =
                    std::cmp::max_by_key(*texel, turned.map_or(value, |(from, to)| from.turned(value, to)), |own| {
                        own[3]
                    });
            }
        }
        Ok(tiles.into_iter().map(|texels| texels.iter().any(|texel| texel[3] > 0).then(|| Arc::new(texels))).collect())
    };
    let tiles = (0..if is_bare { 0 } else { to.map().tile_count() }).into_par_iter().map(of_tile);
    for (index, tiles) in tiles.collect::<Result<Vec<Vec<_>>>>()?.into_iter().enumerate() {
        laid.iter_mut().zip(tiles).for_each(|(raster, tile)| raster.replace_tile(index, tile));
    }
    Ok(laid.into_iter().map(Arc::new).collect())
}

/// The paint of rasters that lie on `from`, laid on the same triangles in `to`.
pub fn transfer(
    rasters: &[Arc<Raster>],
    role: Role,
    from: &[Piece],
    to: &Atlas,
    progress: &Progress,
) -> Result<Vec<Arc<Raster>>> {
    let origin_of = |facet: &Facet, weights| {
        let uvs = from[facet.piece as usize].paint_uvs(facet.triangle).unwrap_or_default();
        Some(Origin { texture_set: 0, corners: facet.corners, uvs, weights })
    };
    resample(&Vec::from_iter(rasters.iter().map(std::slice::from_ref)), role, to, origin_of, progress)
}

/// A model's painted surface, which answers where in its images any point near it lies.
pub struct Projection {
    mesh: Mesh,
    surface: Option<Surface>,
    /// For each triangle, its texture set and its UVs.
    triangles: Vec<(usize, [Vec2; 3])>,
}

impl Projection {
    pub fn new(texture_sets: &[Vec<Piece>]) -> Self {
        let pieces = || {
            texture_sets
                .iter()
                .enumerate()
                .flat_map(|(texture_set, pieces)| pieces.iter().map(move |piece| (texture_set, piece)))
        };
        let triangles = pieces().flat_map(|(texture_set, Piece { mesh, placed })| {
            let wound = mesh.triangles.iter().map(|&[a, b, c]| if placed.mirrors() { [a, c, b] } else { [a, b, c] });
            wound.map(move |triangle| {
                (texture_set, triangle.map(|vertex| mesh.paint_uvs.get(vertex as usize).copied().unwrap_or_default()))
            })
        });
        let mesh = Mesh::merged(pieces().map(|(_, piece)| (&*piece.mesh, piece.placed)));
        Self { surface: Surface::new(&mesh), mesh, triangles: triangles.collect() }
    }

    /// From a newer version's space into this one's.
    pub fn fit(&self, newer: &Mesh) -> Affine {
        self.surface.as_ref().map(|surface| geometry::fit(newer, &self.mesh, surface)).unwrap_or_default()
    }

    /// Of a sample of the painted texels on one texture set, the area of those that `newer` would not get, and of all.
    /// `newer` is in this one's space.
    pub fn lost_area(&self, rasters: &[&Raster], atlas: &Atlas, newer: Option<&Surface>) -> [f32; 2] {
        const STRIDE: usize = 61;
        let Some(surface) = &self.surface else { return [0.0; 2] };
        let (radius, map, mut areas) = (surface.bounds().radius(), atlas.map(), [0.0; 2]);
        let is_carried = |point: Vec3| {
            let back =
                newer.and_then(|newer| surface.closest(newer.closest(point, radius * REACH)?.point, radius * REACH));
            back.is_some_and(|back| (back.point - point).norm() <= radius * REACH / 4.0)
        };
        for tile in 0..map.tile_count() {
            let painted: Vec<_> = rasters.iter().filter_map(|raster| raster.tiles().get(tile)?.as_ref()).collect();
            let samples = if painted.is_empty() { Vec::new() } else { map.samples(tile) };
            for sample in samples.iter().step_by(STRIDE) {
                if painted.iter().any(|texels| texels[usize::from(sample.texel)][3] > 0) {
                    let facet = &map.facets[sample.facet as usize];
                    areas[0] += if is_carried(facet.position(sample.weights)) { 0.0 } else { facet.texel_size.powi(2) };
                    areas[1] += facet.texel_size.powi(2);
                }
            }
        }
        areas
    }

    /// Each layer, given as its raster for each texture set, as one raster on `to`.
    pub fn lay(
        &self,
        layers: &[&[Arc<Raster>]],
        role: Role,
        to: &Atlas,
        progress: &Progress,
    ) -> Result<Vec<Arc<Raster>>> {
        let reach = self.surface.as_ref().map_or(0.0, |surface| surface.bounds().radius() * REACH);
        let origin_of = |facet: &Facet, weights| {
            let surface = self.surface.as_ref()?;
            let (triangle, weights) = surface.closest_triangle(facet.position(weights), reach)?;
            let (texture_set, uvs) = self.triangles[triangle as usize];
            Some(Origin { texture_set, corners: surface.corners(triangle), uvs, weights })
        };
        resample(layers, role, to, origin_of, progress)
    }
}
