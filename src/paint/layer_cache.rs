//! What lies above and below the layer that is being painted, flattened, so that a stroke blends three tiles however
//! many layers there are. It can differ from the full stack by the rounding of those two, so exports do not use it.

use std::sync::{Arc, OnceLock};

use super::accumulator::BlendAccumulator;
use super::flatten::TileStack;
use super::foundation::Foundation;
use super::raster::TILE_TEXELS;
use super::{Blend, LayerId, Ply, Tile};

#[derive(Default)]
pub(super) struct LayerCache {
    /// `None` while the cache is of no use.
    pub painted: Option<LayerId>,
    below: Foundation,
    /// Top first.
    above: Vec<Ply>,
    /// Below, then above.
    tiles: Vec<OnceLock<[Option<Arc<Tile>>; 2]>>,
}

impl LayerCache {
    pub fn surround(&mut self, painted: LayerId, plies: &[Ply], onto_base: bool, tiles: usize) {
        if self.painted == Some(painted) {
            return;
        }
        let Some([below, above]) = halves(painted, plies, onto_base) else {
            *self = Self::default();
            return;
        };
        self.below.follow(below, tiles);
        (self.painted, self.above, self.tiles) = (Some(painted), above, vec![OnceLock::new(); tiles]);
    }

    /// For when other layers have changed. What lies deep below is checked when it is next wanted.
    pub fn invalidate(&mut self) {
        *self = Self { below: std::mem::take(&mut self.below), ..Self::default() };
    }

    pub fn composite(&self, stack: TileStack, painted: &Ply) -> Option<Arc<Tile>> {
        static WHOLE: [f32; TILE_TEXELS] = [1.0; TILE_TEXELS];
        let flatten = || [self.below.flatten(stack), stack.composite(&self.above, false)];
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

/// Below, then above. `None` where that would save nothing, or where the layers do not blend in a way that can be split.
fn halves(painted: LayerId, plies: &[Ply], onto_base: bool) -> Option<[Vec<Ply>; 2]> {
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
    Some([below, above])
}
