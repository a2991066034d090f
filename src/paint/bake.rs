//! Whole-texture work: merging paint with the look under it, and moving paint to other UVs or another size.

use std::collections::VecDeque;
use std::sync::Arc;

use image::RgbaImage;
use nalgebra::{SVector, Vector4};
use rayon::prelude::*;

use super::layer::{TILE, TILE_TEXELS, over, tile_origin};
use super::surface_map::Sample;
use super::{Layer, Piece, SurfaceMap};
use crate::geometry::Vec2;
use crate::material::{Factors, Map, encode_srgb};

impl SurfaceMap {
    /// The piece that a sample lies on, and some attribute of that piece's vertices there.
    fn interpolate<const N: usize>(
        &self,
        sample: &Sample,
        pieces: &[Piece],
        attribute: impl Fn(usize, usize) -> SVector<f32, N>,
    ) -> SVector<f32, N> {
        let facet = &self.facets[sample.facet as usize];
        let vertices = pieces[facet.piece as usize].mesh.triangles[facet.triangle as usize];
        (0..3).map(|corner| attribute(facet.piece as usize, vertices[corner] as usize) * sample.weights[corner]).sum()
    }
}

/// The base colour with the paint over it, and every texel between the islands filled from the nearest one.
///
/// `on_own_uvs` says that the paint lies on the map's own UVs. The map then stays as it is between the islands,
/// wherever no paint reaches an edge, because other meshes may use those texels.
pub fn bake(pieces: &[Piece], layer: &Layer, factors: &Factors, base: Option<&Map>, on_own_uvs: bool) -> RgbaImage {
    let map = SurfaceMap::new(pieces, layer.size());
    let [width, height] = layer.size();
    let encode = |color: Vector4<f32>| {
        let color = color.component_mul(&Vector4::from(factors.base_color));
        [encode_srgb(color.x), encode_srgb(color.y), encode_srgb(color.z), (color.w * 255.0 + 0.5) as u8]
    };
    let copied = base.filter(|_| on_own_uvs && pieces.iter().all(|piece| piece.mesh.colors.is_empty()));
    let base_uvs: Vec<Vec<Vec2>> =
        pieces.iter().map(|piece| base.map(|base| base.uvs_on(&piece.mesh)).unwrap_or_default()).collect();
    let look = |sample: &Sample| {
        let tint = map.interpolate(sample, pieces, |piece, vertex| {
            pieces[piece].mesh.colors.get(vertex).copied().unwrap_or([1.0; 4]).into()
        });
        let uv = || {
            map.interpolate(sample, pieces, |piece, vertex| base_uvs[piece].get(vertex).copied().unwrap_or_default())
        };
        encode(base.map_or(tint, |base| base.color_at(uv()).component_mul(&tint)))
    };
    let looks_of_tile = |tile: usize| {
        let [left, top] = tile_origin(map.size, tile);
        let index = |texel: u16| (top + u32::from(texel) / TILE) * width + left + u32::from(texel) % TILE;
        let each = map.samples(tile).into_iter();
        each.map(|sample| (index(sample.texel), if copied.is_some() { [0; 4] } else { look(&sample) }))
            .collect::<Vec<_>>()
    };
    let mut looks = vec![encode(Vector4::repeat(1.0)); (width * height) as usize];
    let mut sources = vec![u32::MAX; looks.len()];
    for (index, look) in
        (0..map.tile_count()).into_par_iter().map(looks_of_tile).collect::<Vec<_>>().into_iter().flatten()
    {
        (looks[index as usize], sources[index as usize]) = (look, index);
    }
    spread(&mut sources, width as usize);
    RgbaImage::from_vec(
        width,
        height,
        sources
            .par_iter()
            .enumerate()
            .map(|(index, &source)| {
                let (index, source) = (index as u32, if source == u32::MAX { index as u32 } else { source });
                let centre = Vec2::new(
                    ((index % width) as f32 + 0.5) / width as f32,
                    ((index / width) as f32 + 0.5) / height as f32,
                );
                let look = copied.map_or(looks[source as usize], |base| encode(base.color_at(centre)));
                let [red, green, blue, alpha] = layer.texel(source % width, source / width);
                over([red, green, blue], f32::from(alpha) / 255.0, look)
            })
            .collect::<Vec<_>>()
            .into_flattened(),
    )
    .unwrap_or_default()
}

/// Gives each texel that has no source that of its nearest neighbour with one.
fn spread(sources: &mut [u32], width: usize) {
    let mut front: VecDeque<u32> =
        (0..sources.len() as u32).filter(|&index| sources[index as usize] != u32::MAX).collect();
    while let Some(index) = front.pop_front() {
        let (index, column) = (index as usize, index as usize % width);
        let sideways = [(column > 0).then(|| index - 1), (column + 1 < width).then_some(index + 1)];
        for neighbour in sideways.into_iter().chain([index.checked_sub(width), Some(index + width)]).flatten() {
            if sources.get(neighbour) == Some(&u32::MAX) {
                sources[neighbour] = sources[index];
                front.push_back(neighbour as u32);
            }
        }
    }
}

/// The paint of `layer`, which lies on `from`, laid on the same triangles in `to`.
pub fn transfer(layer: &Layer, from: &[Piece], to: &[Piece], size: [u32; 2]) -> Layer {
    let mut moved = Layer::new(size);
    if layer.is_empty() {
        return moved;
    }
    let map = SurfaceMap::new(to, size);
    let [width, height] = layer.size();
    let resample = |tile: usize| {
        let mut texels = [[0; 4]; TILE_TEXELS];
        for sample in map.samples(tile) {
            let uv = map.interpolate(&sample, from, |piece, vertex| {
                from[piece].mesh.paint_uvs.get(vertex).copied().unwrap_or_default()
            });
            let wrapped = |at: f32, side: u32| ((at.rem_euclid(1.0) * side as f32) as u32).min(side - 1);
            let found = layer.texel(wrapped(uv.x, width), wrapped(uv.y, height));
            let texel = &mut texels[usize::from(sample.texel)];
            *texel = std::cmp::max_by_key(*texel, found, |texel| texel[3]);
        }
        Arc::new(texels)
    };
    let tiles: Vec<_> = (0..map.tile_count()).into_par_iter().map(resample).collect();
    tiles.into_iter().enumerate().for_each(|(index, tile)| moved.set_tile(index, tile));
    moved
}
