//! How much paint a stroke has laid on one tile, and the tile that makes.

use std::sync::Arc;

use super::blocks::{Block, LANES, Lanes, SIDE, SQUARES, square_of, start_of};
use super::dab::Dab;
use super::lanes::{max, min, pack, unpack, vectorised};
use super::raster::TILE_TEXELS;
use super::{BrushKind, Ink, Tile};

/// For each block, its square and the share of each texel that is still bare.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct StrokeCoverage(pub(super) Vec<(usize, Lanes)>);

impl StrokeCoverage {
    pub fn bare(blocks: &[Block]) -> Self {
        Self(blocks.iter().map(|block| (block.square, [1.0; LANES])).collect())
    }

    pub fn covering(texels: impl Iterator<Item = usize>) -> Self {
        let mut squares: Vec<_> = (0..SQUARES).map(|square| (square, [1.0; LANES])).collect();
        texels.map(square_of).for_each(|(square, lane)| squares[square].1[lane] = 0.0);
        Self(squares)
    }

    /// Lays the dabs in order, and says whether that changed anything.
    pub fn stamp(&mut self, blocks: &[Block], dabs: &[&Dab]) -> bool {
        stamp_widest(self, blocks, dabs)
    }

    /// A block stays in the first cache through all of the dabs, and is left once it is covered.
    #[inline(always)]
    pub(super) fn stamp_inline(&mut self, blocks: &[Block], dabs: &[&Dab]) -> bool {
        let mut has_changed = false;
        for (block, (_, bare)) in blocks.iter().zip(&mut self.0) {
            let before = *bare;
            for dab in dabs {
                if dab.may_paint(&block.hull) {
                    if bare.iter().fold(0, |bits, share| bits | share.to_bits()) == 0 {
                        break;
                    }
                    dab.stamp(block, bare);
                }
            }
            has_changed |= bare.iter().zip(&before).fold(false, |differs, (now, before)| differs | (now != before));
        }
        has_changed
    }

    /// The tile as it was before the stroke, with the stroke on it.
    pub fn onto(&self, before: Option<&Tile>, ink: &Ink) -> Arc<Tile> {
        let mut tile = Arc::new(before.copied().unwrap_or([[0; 4]; TILE_TEXELS]));
        blend(self, ink, Arc::make_mut(&mut tile));
        tile
    }
}

vectorised! {
    fn stamp_widest(coverage: &mut StrokeCoverage, blocks: &[Block], dabs: &[&Dab]) -> bool {
        coverage.stamp_inline(blocks, dabs)
    }
}

vectorised! {
    fn blend(coverage: &StrokeCoverage, ink: &Ink, tile: &mut Tile) {
        blend_inline(coverage, ink, tile);
    }
}

#[inline(always)]
fn blend_inline(coverage: &StrokeCoverage, ink: &Ink, tile: &mut Tile) {
    // Triangles that share a texel give it the most that any has, not the sum.
    let mut bare = [1.0; TILE_TEXELS];
    for (square, lanes) in &coverage.0 {
        for (row, lanes) in lanes.as_chunks::<SIDE>().0.iter().enumerate() {
            for (least, share) in bare[start_of(*square, row)..][..SIDE].iter_mut().zip(lanes) {
                *least = min(*least, *share);
            }
        }
    }
    let (color, opacity, keeps_alpha) = (ink.brush.color.0.map(f32::from), ink.brush.opacity, ink.alpha_lock);
    let erases = ink.kind == BrushKind::Eraser;
    for (texel, bare) in tile.iter_mut().zip(&bare) {
        let (alpha, [red, green, blue, covered]) = ((1.0 - bare) * opacity, unpack(*texel));
        let (added, showing) = (if erases { 0.0 } else { alpha * 255.0 }, covered * (1.0 - alpha));
        let share = if keeps_alpha { alpha } else { added / max(added + showing, 1e-9) };
        let mix = |under: f32, part: usize| under + (color[part] - under) * share;
        *texel = pack([mix(red, 0), mix(green, 1), mix(blue, 2), if keeps_alpha { covered } else { added + showing }]);
    }
}
