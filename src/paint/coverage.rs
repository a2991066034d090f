//! How much paint a stroke has laid on one tile.

use super::blocks::{Block, LANES, Lanes, SIDE, SQUARES, Slab, square_of, start_of};
use super::dab::{Dab, Reach};
use super::lanes::{min, vectorised};
use super::raster::TILE_TEXELS;

pub(super) type Alphas = [f32; TILE_TEXELS];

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
        // Most of what a large dab does is settled for a quarter of the tile at once.
        let mut reaching: [Vec<(&Dab, Reach)>; 4] = Default::default();
        for (reaching, quarter) in reaching.iter_mut().zip(&Slab::of_quarters(blocks)) {
            for &dab in dabs.iter().filter(|_| !quarter.hull.positions.is_empty()) {
                match dab.reach(quarter) {
                    Reach::Misses => {}
                    reach => reaching.push((dab, reach)),
                }
            }
        }
        let mut has_changed = false;
        for (block, (_, bare)) in blocks.iter().zip(&mut self.0) {
            let (before, hull) = (*bare, &block.slab.hull);
            for &(dab, of_quarter) in &reaching[block.quarter()] {
                let reach = match of_quarter {
                    Reach::Unsure => dab.reach(&block.slab),
                    Reach::Plain if !dab.may_touch(&hull.positions, hull.texel_size) => Reach::Misses,
                    settled => settled,
                };
                if reach != Reach::Misses {
                    if bare.iter().fold(0, |bits, share| bits | share.to_bits()) == 0 {
                        break;
                    }
                    dab.stamp(block, reach != Reach::Unsure, bare);
                }
            }
            has_changed |= bare.iter().zip(&before).fold(false, |differs, (now, before)| differs | (now != before));
        }
        has_changed
    }

    /// How much of each texel the stroke covers, at this opacity.
    pub fn alphas(&self, opacity: f32) -> Alphas {
        alphas(self, opacity)
    }
}

vectorised! {
    fn stamp_widest(coverage: &mut StrokeCoverage, blocks: &[Block], dabs: &[&Dab]) -> bool {
        coverage.stamp_inline(blocks, dabs)
    }
}

vectorised! {
    fn alphas(coverage: &StrokeCoverage, opacity: f32) -> Alphas {
        // Triangles that share a texel give it the most that any has, not the sum.
        let mut shares = [1.0; TILE_TEXELS];
        for (square, lanes) in &coverage.0 {
            for (row, lanes) in lanes.as_chunks::<SIDE>().0.iter().enumerate() {
                for (least, share) in shares[start_of(*square, row)..][..SIDE].iter_mut().zip(lanes) {
                    *least = min(*least, *share);
                }
            }
        }
        for share in &mut shares {
            *share = (1.0 - *share) * opacity;
        }
        shares
    }
}
