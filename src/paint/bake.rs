//! A channel as one padded image.

use std::collections::VecDeque;

use image::RgbaImage;
use rayon::prelude::*;

use super::raster::{TILE, TILE_TEXELS, over, tile_grid};
use super::{BaseLayer, Padding, Ply, Role, flatten};

static CLEAR: super::Tile = [[0; 4]; TILE_TEXELS];
/// Beyond the gutter, a square of this side has one colour.
const CELL: usize = 1 << Padding::LEVEL;
const CELLS: usize = TILE as usize / CELL;

/// One material's image of a channel, with the space between the islands filled from the nearest one.
///
/// A map that lies as the paint does stays as it is between the islands, wherever no paint reaches an edge.
pub fn bake(plies: &[Ply], base: &BaseLayer) -> RgbaImage {
    let ([width, height], role) = (base.size(), base.underlay.role);
    let whole = flatten(plies, base, false);
    let paint = Ply::lie_on_base(plies).then(|| flatten(plies, base, true));
    let is_painted = |[x, y]: [u32; 2]| paint.as_ref().is_some_and(|paint| paint.texel(x, y)[3] > 0);
    let (surface, padding) = rayon::join(|| base.atlas.map(), || base.atlas.padding());
    let backdrop = role.backdrop();
    let backed = |texel @ [red, green, blue, alpha]: [u8; 4]| {
        if alpha == 255 || role == Role::Height {
            texel
        } else {
            over([red, green, blue], f32::from(alpha) / 255.0, backdrop)
        }
    };
    let pad = |x: u32, y: u32| {
        let source =
            padding.source_of([x, y]).filter(|&source| !base.is_copied || paint.is_none() || is_painted(source));
        source.map(|[x, y]| backed(whole.texel(x, y)))
    };
    let fill_band = |(band, texels): (usize, &mut [[u8; 4]])| {
        let across = tile_grid(base.size())[0] as usize;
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
