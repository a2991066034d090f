//! Whole-texture work: a channel as one padded image, and moving paint to other UVs or another size.

use std::collections::VecDeque;
use std::sync::Arc;

use image::RgbaImage;
use rayon::prelude::*;

use super::raster::{TILE, TILE_TEXELS, over, tile_grid};
use super::{BaseLayer, Channel, Padding, Piece, Raster, SurfaceMap, flatten};
use crate::geometry::Vec2;

static CLEAR: super::Tile = [[0; 4]; TILE_TEXELS];
/// Beyond the gutter, a square of this side has one colour.
const CELL: usize = 1 << Padding::LEVEL;
const CELLS: usize = TILE as usize / CELL;

/// One material's image of a channel, with the space between the islands filled from the nearest one.
///
/// A map that lies as the paint does stays as it is between the islands, wherever no paint reaches an edge.
pub fn bake(channel: &Channel, base: &BaseLayer, texture_set: usize) -> RgbaImage {
    let [width, height] = base.size;
    let whole = flatten(&channel.layers, base, texture_set, false);
    let paint = channel.lies_on_base().then(|| flatten(&channel.layers, base, texture_set, true));
    let is_painted = |[x, y]: [u32; 2]| paint.as_ref().is_some_and(|paint| paint.texel(x, y)[3] > 0);
    let (surface, padding) = rayon::join(|| base.surface(), || base.padding());
    let backdrop = channel.role().backdrop();
    let backed = |texel @ [red, green, blue, alpha]: [u8; 4]| {
        if alpha == 255 { texel } else { over([red, green, blue], f32::from(alpha) / 255.0, backdrop) }
    };
    let pad = |x: u32, y: u32| {
        let source =
            padding.source_of([x, y]).filter(|&source| !base.is_copied || paint.is_none() || is_painted(source));
        source.map(|[x, y]| backed(whole.texel(x, y)))
    };
    let fill_band = |(band, texels): (usize, &mut [[u8; 4]])| {
        let across = tile_grid(base.size)[0] as usize;
        for (tile, left) in (band * across..(band + 1) * across).zip((0..width).step_by(TILE as usize)) {
            let covered = surface.coverage(tile);
            let own = whole.tiles()[tile].as_deref().unwrap_or(&CLEAR);
            let painted = paint.as_ref().and_then(|paint| paint.tiles()[tile].as_deref());
            let mut pads = [None; CELLS];
            for (y, row) in texels.chunks_mut(width as usize).enumerate() {
                let row = &mut row[left as usize..width.min(left + TILE) as usize];
                let first = y * TILE as usize;
                if y % CELL == 0 && covered[y..y + CELL] != [u64::MAX; CELL] {
                    pads = std::array::from_fn(|cell| pad(left + (cell * CELL) as u32, band as u32 * TILE + y as u32));
                }
                for (x, texel) in row.iter_mut().enumerate() {
                    let keeps_own =
                        covered[y] >> x & 1 == 1 || painted.is_some_and(|painted| painted[first + x][3] > 0);
                    *texel = pads[x / CELL].filter(|_| !keeps_own).unwrap_or_else(|| backed(own[first + x]));
                }
            }
        }
    };
    let mut image = RgbaImage::new(width, height);
    image.as_chunks_mut().0.par_chunks_mut((width * TILE) as usize).enumerate().for_each(fill_band);
    image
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
        let old_uv = |sample: super::surface_map::TexelSample| {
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
    let resampled: Vec<_> = (0..map.tile_count()).into_par_iter().map(resample).collect();
    for (index, tiles) in resampled.into_iter().enumerate() {
        for (raster, tile) in moved.iter_mut().zip(tiles) {
            raster.replace_tile(index, tile);
        }
    }
    moved
}
