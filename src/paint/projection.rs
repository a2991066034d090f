//! Moving paint from one surface onto another that lies near it, whatever their triangles and UVs.

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::raster::TILE_TEXELS;
use super::{Piece, Raster, SurfaceMap};
use crate::geometry::{Mesh, Surface, Vec2, Vec3};
use crate::jobs::Progress;

/// New surface that is further from the old than this share of the model's radius stays bare.
const REACH: f32 = 0.1;

/// A model's painted surface, which answers where in its images any point near it lies.
pub struct Projection {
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
        Self {
            surface: Surface::new(&Mesh::merged(pieces().map(|(_, piece)| (&*piece.mesh, piece.placed)))),
            triangles: triangles.collect(),
        }
    }

    /// The texture set and the UV of the closest point, if that is within `reach` metres.
    pub fn locate(&self, point: Vec3, reach: f32) -> Option<(usize, Vec2)> {
        let (triangle, weights) = self.surface.as_ref()?.closest_triangle(point, reach)?;
        let (texture_set, [a, b, c]) = self.triangles[triangle as usize];
        Some((texture_set, a * weights.x + b * weights.y + c * weights.z))
    }

    /// Each layer, given as its raster for each texture set, as one raster on `pieces`.
    pub fn lay(
        &self,
        layers: &[&[Arc<Raster>]],
        pieces: &[Piece],
        size: [u32; 2],
        progress: &Progress,
    ) -> Result<Vec<Arc<Raster>>> {
        let (map, mut laid) = (SurfaceMap::new(pieces, size), vec![Raster::new(size); layers.len()]);
        let reach = self.surface.as_ref().map_or(0.0, |surface| surface.bounds().radius() * REACH);
        let is_bare = layers.iter().copied().flatten().all(|raster| raster.is_empty());
        let resample = |tile: usize| {
            progress.reach(0.9)?;
            let locate = |sample: super::surface_map::TexelSample| {
                Some((
                    usize::from(sample.texel),
                    self.locate(map.facets[sample.facet as usize].position(sample.weights), reach)?,
                ))
            };
            let places: Vec<_> = map.samples(tile).into_iter().filter_map(locate).collect();
            let of_layer = |rasters: &&[Arc<Raster>]| {
                let mut texels = [[0; 4]; TILE_TEXELS];
                for &(texel, (texture_set, uv)) in &places {
                    texels[texel] =
                        std::cmp::max_by_key(texels[texel], rasters[texture_set].sample(uv), |texel| texel[3]);
                }
                texels.iter().any(|texel| texel[3] > 0).then(|| Arc::new(texels))
            };
            Ok(layers.iter().map(of_layer).collect::<Vec<_>>())
        };
        let tiles = (0..if is_bare { 0 } else { map.tile_count() }).into_par_iter().map(resample);
        for (index, tiles) in tiles.collect::<Result<Vec<_>>>()?.into_iter().enumerate() {
            laid.iter_mut().zip(tiles).for_each(|(raster, tile)| raster.replace_tile(index, tile));
        }
        Ok(laid.into_iter().map(Arc::new).collect())
    }
}
