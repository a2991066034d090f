//! Whole-texture work: a channel as one padded image, and moving paint to other UVs or another size.

use std::collections::VecDeque;
use std::sync::Arc;

use image::RgbaImage;
use rayon::prelude::*;

use super::raster::{TILE, TILE_TEXELS, over, tile_origin};
use super::{Channel, Look, Piece, Raster, SurfaceMap, flatten};
use crate::geometry::Vec2;

/// One material's image of a channel, with every texel between the islands filled from the nearest one.
///
/// A map that lies as the paint does stays as it is between the islands, wherever no paint reaches an edge.
pub fn bake(channel: &Channel, look: &Look, sheet: usize) -> RgbaImage {
    let (whole, [width, height]) = (flatten(&channel.layers, look, sheet, false), look.size);
    let paint = channel.lies_on_look().then(|| flatten(&channel.layers, look, sheet, true));
    let is_painted = |index: u32| paint.as_ref().is_some_and(|paint| paint.texel(index % width, index / width)[3] > 0);
    let surface = look.surface();
    let covered = |tile: usize| {
        let [left, top] = tile_origin(look.size, tile);
        surface
            .samples(tile)
            .into_iter()
            .map(move |sample| (top + u32::from(sample.texel) / TILE) * width + left + u32::from(sample.texel) % TILE)
    };
    let mut sources = vec![u32::MAX; (width * height) as usize];
    for index in (0..surface.tile_count()).into_par_iter().flat_map_iter(covered).collect::<Vec<_>>() {
        sources[index as usize] = index;
    }
    spread(&mut sources, width as usize);
    let backdrop = channel.role().backdrop();
    let texel = |(index, source): (usize, u32)| {
        let index = index as u32;
        let keeps_own =
            source == u32::MAX || is_painted(index) || look.is_copied && paint.is_some() && !is_painted(source);
        let source = if keeps_own { index } else { source };
        let texel @ [red, green, blue, alpha] = whole.texel(source % width, source / width);
        if alpha == 255 { texel } else { over([red, green, blue], f32::from(alpha) / 255.0, backdrop) }
    };
    RgbaImage::from_vec(
        width,
        height,
        sources.into_par_iter().enumerate().map(texel).collect::<Vec<_>>().into_flattened(),
    )
    .unwrap_or_default()
}

/// Gives each texel that has no source that of its nearest neighbour with one.
pub(super) fn spread(sources: &mut [u32], width: usize) {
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

/// The paint of rasters that lie on `from`, laid on the same triangles in `to`.
pub fn transfer(rasters: &[&Raster], from: &[Piece], to: &[Piece], size: [u32; 2]) -> Vec<Raster> {
    let mut moved = vec![Raster::new(size); rasters.len()];
    if rasters.iter().all(|raster| raster.is_empty()) {
        return moved;
    }
    let map = SurfaceMap::new(to, size);
    let resample = |tile: usize| {
        let old_uv = |sample: super::surface_map::Sample| {
            let (facet, weights) = (&map.facets[sample.facet as usize], sample.weights);
            let mesh = &from[facet.piece as usize].mesh;
            let corners = mesh.triangles[facet.triangle as usize]
                .map(|vertex| mesh.paint_uvs.get(vertex as usize).copied().unwrap_or_default());
            (usize::from(sample.texel), corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z)
        };
        let places: Vec<(usize, Vec2)> = map.samples(tile).into_iter().map(old_uv).collect();
        let of_raster = |raster: &&Raster| {
            let mut texels = [[0; 4]; TILE_TEXELS];
            for &(texel, uv) in &places {
                texels[texel] = std::cmp::max_by_key(texels[texel], raster.sample(uv), |texel| texel[3]);
            }
            texels.iter().any(|texel| texel[3] > 0).then(|| Arc::new(texels))
        };
        rasters.iter().map(of_raster).collect::<Vec<_>>()
    };
    for (index, tiles) in
        (0..map.tile_count()).into_par_iter().map(resample).collect::<Vec<_>>().into_iter().enumerate()
    {
        moved.iter_mut().zip(tiles).for_each(|(raster, tile)| raster.replace_tile(index, tile));
    }
    moved
}
