//! What lies above and below the layer that is being painted, flattened, so that a stroke blends three tiles however
//! many layers there are. It can differ from the full stack by the rounding of those two, so exports do not use it.

use std::sync::{Arc, OnceLock};

use super::accumulator::BlendAccumulator;
use super::flatten::TileStack;
use super::raster::TILE_TEXELS;
use super::{Blend, LayerId, Ply, Tile};

pub(super) struct LayerCache {
    pub painted: LayerId,
    /// Below, then above; each top first.
    halves: [Vec<Ply>; 2],
    tiles: Vec<OnceLock<[Option<Arc<Tile>>; 2]>>,
}

impl LayerCache {
    /// `None` where it would save nothing, or where the layers do not blend in a way that can be split.
    pub fn around(painted: LayerId, plies: &[Ply], onto_base: bool, tiles: usize) -> Option<Self> {
        if Ply::walk(plies).count() <= 4 || Ply::walk(plies).any(|(ply, _)| ply.blend != Blend::Normal) {
            return None;
        }
        let (mut below, mut above, mut siblings) = (Vec::new(), Vec::new(), plies);
        loop {
            let holds = |ply: &Ply| Ply::walk(std::slice::from_ref(ply)).any(|(within, _)| within.id == painted);
            let index = siblings.iter().position(holds)?;
            above.extend_from_slice(&siblings[..index]);
            below.splice(..0, siblings[index + 1..].iter().cloned());
            match &siblings[index] {
                own if own.id == painted => break,
                folder if folder.is_plain() => siblings = folder.children(),
                _ => return None,
            }
        }
        below.truncate(below.len().saturating_sub(onto_base.into()));
        Some(Self { painted, halves: [below, above], tiles: vec![OnceLock::new(); tiles] })
    }

    pub fn composite(&self, stack: TileStack, painted: &Ply) -> Option<Arc<Tile>> {
        static WHOLE: [f32; TILE_TEXELS] = [1.0; TILE_TEXELS];
        let flatten = || self.halves.each_ref().map(|plies| stack.composite(plies, false));
        let ([below, above], painted) = (self.tiles[stack.tile].get_or_init(flatten), std::slice::from_ref(painted));
        if below.is_none() && above.is_none() {
            return stack.composite(painted, false);
        }
        let mut accumulator = BlendAccumulator::clear();
        below.iter().for_each(|below| accumulator.lay(below, Blend::Normal, &WHOLE));
        stack.lay(painted, &mut accumulator);
        above.iter().for_each(|above| accumulator.lay(above, Blend::Normal, &WHOLE));
        Some(accumulator.resolve())
    }
}
