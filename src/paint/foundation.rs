//! The plies under the one that is being painted. Where they lie deep, their blend is kept before it is rounded, so
//! that a layer added on top starts from there, and building a stack costs no more than its height.

use std::sync::{Arc, Mutex};

use super::accumulator::BlendAccumulator;
use super::flatten::TileStack;
use super::{Ply, Tile};

/// A blend that is kept takes the memory of four tiles.
const DEEP: usize = 12;

#[derive(Default)]
pub(super) struct Foundation {
    /// Top first, and all blended normally.
    plies: Vec<Ply>,
    /// Each with how many of the lowest plies are in it.
    tiles: Vec<Mutex<Option<(usize, BlendAccumulator)>>>,
}

impl Foundation {
    pub fn follow(&mut self, plies: Vec<Ply>, tiles: usize) {
        let unchanged = Ply::common_bottom(&self.plies, &plies);
        self.tiles.resize_with(tiles, Mutex::default);
        for kept in self.tiles.iter_mut().flat_map(Mutex::get_mut) {
            kept.take_if(|(laid, _)| *laid > unchanged);
        }
        self.plies = plies;
    }

    pub fn flatten(&self, stack: TileStack) -> Option<Arc<Tile>> {
        let is_deep = || self.plies.iter().filter(|ply| stack.shows(ply)).nth(DEEP).is_some();
        let Some(mut kept) = self.tiles[stack.tile].try_lock().ok().filter(|_| is_deep()) else {
            return stack.composite(&self.plies, false);
        };
        let (laid, blend) = kept.get_or_insert_with(|| (0, BlendAccumulator::clear()));
        stack.lay(&self.plies[..self.plies.len() - *laid], blend);
        *laid = self.plies.len();
        Some(blend.resolve())
    }
}
