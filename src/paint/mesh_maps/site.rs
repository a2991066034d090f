//! Every texel of a model as a place in the world, and an image made of what is found there.

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use image::RgbaImage;
use rayon::prelude::*;

use super::Shell;
use crate::geometry::{Affine, Mat3, Vec3, shading, unit};
use crate::jobs::Progress;
use crate::paint::bake::spread;
use crate::paint::raster::{TILE, TILE_TEXELS, tile_origin};
use crate::paint::{Atlas, Piece};

/// Texels this near to a triangle are worked out, so that a sliver has some. Those further out take their neighbours' values.
const MARGIN: f32 = 0.8;

#[derive(Clone, Copy)]
pub struct Site {
    pub point: Vec3,
    /// Both are on the outer side, also of a triangle that is flipped.
    pub normal: Vec3,
    pub face: Vec3,
    /// Among those of its shell.
    pub piece: usize,
    pub triangle: u32,
    pub weights: Vec3,
    pub texture_set: usize,
    pub pixel: [u32; 2],
}

impl Site {
    /// Just off the surface, on the side that `face` points to. `size` is that of what is around it.
    pub fn lifted(&self, face: Vec3, size: f32) -> Vec3 {
        self.point + face * (size * 1e-4).max(self.point.amax() * 2e-6)
    }
}

/// The model that maps are baked for.
pub struct Sitter {
    texture_sets: Vec<Vec<Piece>>,
    pub to_world: Affine,
    /// Of all the texture sets, in their order.
    pub shell: Shell,
}

impl Sitter {
    pub fn new(texture_sets: Vec<Vec<Piece>>, to_world: Affine) -> Self {
        Self { shell: Shell::new(texture_sets.iter().flatten().cloned(), to_world), texture_sets, to_world }
    }

    /// How far to each side an edge reaches in a map of curvature: a share of the model, but never too few texels to show.
    pub fn edge_width(&self, sizes: &[[u32; 2]]) -> f32 {
        let mesh = &self.shell.mesh;
        let areas = mesh
            .triangles
            .iter()
            .map(|&triangle| mesh.corners(triangle))
            .map(|[a, b, c]| (b - a).cross(&(c - a)).norm());
        let sides = mesh.bounds().or_unit().half_size();
        let middle_side = sides.sum() - sides.max() - sides.min();
        let texels: f32 = sizes.iter().map(|&[width, height]| width as f32 * height as f32).sum();
        (self.shell.radius() * 0.04)
            .min(middle_side * 0.3)
            .max((areas.filter(|area| area.is_finite()).sum::<f32>() / texels).sqrt() * 2.5)
    }

    /// An image for each texture set. `shade` is given one tile's sites at a time. Where it gives no value, and between the
    /// islands, a texel takes that of the nearest one with a value.
    pub fn shade(
        &self,
        sizes: &[[u32; 2]],
        shade: impl Fn(&[Site]) -> Vec<Option<[u8; 4]>> + Sync,
        progress: &Progress,
    ) -> Result<Vec<RgbaImage>> {
        let atlases = Vec::from_iter(
            self.texture_sets.iter().zip(sizes).map(|(pieces, &size)| Atlas::shared(pieces.clone(), size)),
        );
        let (count, done) = (atlases.iter().map(|atlas| atlas.map().tile_count()).sum::<usize>(), AtomicUsize::new(0));
        self.shell.adjacency();
        let image = |(texture_set, atlas): (usize, &std::sync::Arc<Atlas>)| {
            let tiles = (0..atlas.map().tile_count()).into_par_iter().map(|tile| {
                progress.reach(done.fetch_add(1, Ordering::Relaxed) as f32 / count as f32)?;
                let sites = self.sites(texture_set, atlas, tile);
                let values = shade(&sites).into_iter().zip(&sites);
                Ok(Vec::from_iter(
                    values.filter_map(|(value, site)| Some((site.pixel[1] * atlas.size[0] + site.pixel[0], value?))),
                ))
            });
            Ok(padded(atlas.size, tiles.collect::<Result<Vec<_>>>()?.into_iter().flatten()))
        };
        atlases.iter().enumerate().map(image).collect()
    }

    /// Of overlapping islands, the first has the texel.
    fn sites(&self, texture_set: usize, atlas: &Atlas, tile: usize) -> Vec<Site> {
        let (map, [left, top]) = (atlas.map(), tile_origin(atlas.size, tile));
        let first_piece: usize = self.texture_sets[..texture_set].iter().map(Vec::len).sum();
        let (mut sites, mut is_taken) = (Vec::new(), [false; TILE_TEXELS]);
        for run in map.samples_within(tile, MARGIN).chunk_by(|a, b| a.facet == b.facet) {
            let facet = &map.facets[run[0].facet as usize];
            let (piece, triangle) = (first_piece + facet.piece as usize, facet.triangle);
            let side = if self.shell.is_flipped(piece, triangle) { -1.0 } else { 1.0 };
            let Some(face) = unit(self.to_world.normal_matrix() * facet.normal * side) else { continue };
            let Piece { mesh, placed } = &self.shell.pieces[piece];
            let normals = Mat3::from_columns(&shading::corner_normals(mesh, triangle, &placed.normal_matrix(), face));
            let corners = Mat3::from_columns(&facet.corners.map(|corner| self.to_world.point(corner)));
            for sample in run.iter().filter(|sample| !std::mem::replace(&mut is_taken[usize::from(sample.texel)], true))
            {
                // Off the very edge, where a site would lie in the next triangle's plane.
                let weights = sample.weights.lerp(&Vec3::repeat(1.0 / 3.0), 1e-3);
                let pixel = [left + u32::from(sample.texel) % TILE, top + u32::from(sample.texel) / TILE];
                let (point, normal) = (corners * weights, unit(normals * weights).unwrap_or(face));
                sites.push(Site { point, normal, face, piece, triangle, weights, texture_set, pixel });
            }
        }
        sites
    }
}

/// `values` come with their indices in the image.
fn padded([width, height]: [u32; 2], values: impl Iterator<Item = (u32, [u8; 4])>) -> RgbaImage {
    let mut image = RgbaImage::from_pixel(width, height, grey(0.5).into());
    let texels = image.as_chunks_mut::<4>().0;
    let mut sources = vec![u32::MAX; texels.len()];
    for (index, value) in values {
        (texels[index as usize], sources[index as usize]) = (value, index);
    }
    spread(&mut sources, width as usize);
    for (index, source) in sources.into_iter().enumerate().filter(|(_, source)| *source != u32::MAX) {
        texels[index] = texels[source as usize];
    }
    image
}

#[inline]
pub fn color(shares: Vec3) -> [u8; 4] {
    let byte = |share: f32| (share * 255.0 + 0.5) as u8;
    [byte(shares.x), byte(shares.y), byte(shares.z), 255]
}

pub fn grey(share: f32) -> [u8; 4] {
    color(Vec3::repeat(share))
}
