//! One material's image of a channel, kept up to date by making again only the tiles that changed.

use std::sync::Arc;

use anyhow::Result;

use super::flatten::{TileStack, remake};
use super::layer_cache::LayerCache;
use super::ply::Source;
use super::raster::with_neighbours;
use super::{BaseLayer, Ply, Raster, Role, height};
use crate::jobs::Progress;

/// So many tiles take a frame a few milliseconds, if no pattern has to be projected for them.
const QUICK_TILES: usize = 96;

pub struct Composite {
    pub base: Arc<BaseLayer>,
    /// The base layer is in it even where it is bare, and height is in greys.
    is_whole: bool,
    plies: Vec<Ply>,
    layer_cache: LayerCache,
    /// Of height, in which case `raster` has its slopes or its greys.
    heights: Option<Raster>,
    pub raster: Arc<Raster>,
}

impl Clone for Composite {
    fn clone(&self) -> Self {
        Self {
            base: self.base.clone(),
            is_whole: self.is_whole,
            plies: self.plies.clone(),
            layer_cache: LayerCache::default(),
            heights: self.heights.clone(),
            raster: self.raster.clone(),
        }
    }
}

impl Composite {
    /// It is bare.
    pub fn new(base: Arc<BaseLayer>, is_whole: bool) -> Self {
        let (mut raster, is_height) = (Raster::new(base.size()), base.underlay.role == Role::Height);
        let heights = is_height.then(|| raster.clone());
        if is_height && is_whole {
            let level = height::greys(None, base.atlas.reach());
            (0..raster.tiles().len()).for_each(|tile| raster.replace_tile(tile, Some(level.clone())));
        }
        let plies = if is_whole { Vec::new() } else { Ply::of_base() };
        Self { base, is_whole, plies, layer_cache: LayerCache::default(), heights, raster: Arc::new(raster) }
    }

    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// Whether it takes the place of the material's own look, rather than lying over it.
    pub fn covers(&self) -> bool {
        !self.lies_on_base(&self.plies)
    }

    fn lies_on_base(&self, plies: &[Ply]) -> bool {
        !self.is_whole && Ply::lie_on_base(plies)
    }

    /// Whether a frame has time for `follow`. A stroke keeps to its own time, so paint alone always counts as quick.
    pub fn is_quick_to_follow(&self, plies: &[Ply]) -> bool {
        let most = if Ply::have_pattern(plies) { 0 } else { QUICK_TILES };
        Ply::are_built_alike(&self.plies, plies) || self.restacked_tiles(plies).nth(most).is_none()
    }

    /// Whether a job could follow so soon that a draft would be no help.
    pub fn is_nearly(&self, plies: &[Ply]) -> bool {
        self.restacked_tiles(plies).nth((QUICK_TILES * 3).min(self.raster.tiles().len() / 3)).is_none()
    }

    fn restacked_tiles<'a>(&'a self, plies: &'a [Ply]) -> impl Iterator<Item = usize> {
        let is_same_kind = self.lies_on_base(&self.plies) == self.lies_on_base(plies);
        let stack = |tile: usize| TileStack { base: &self.base, tile };
        let [was, now] = without_common_ends(&self.plies, plies);
        (0..self.raster.tiles().len()).filter(move |&tile| !is_same_kind || !stack(tile).lays_alike(was, now))
    }

    pub fn follow(&mut self, plies: Vec<Ply>) {
        let changed = self.take_on(plies);
        self.remake(&changed);
        self.derive_from_heights(&changed);
    }

    /// As `follow`, in batches between which other jobs get a turn, and it can be cancelled.
    pub fn followed(mut self, plies: Vec<Ply>, progress: &Progress) -> Result<Self> {
        let changed = self.take_on(plies);
        self.base.atlas.padding();
        for batch in changed.chunks(QUICK_TILES) {
            progress.reach(0.0)?;
            self.remake(batch);
        }
        self.derive_from_heights(&changed);
        Ok(self)
    }

    /// Returns the tiles that are now out of date.
    fn take_on(&mut self, plies: Vec<Ply>) -> Vec<usize> {
        let count = self.raster.tiles().len();
        let changed = if Ply::are_built_alike(&self.plies, &plies) {
            let repainted = repainted(&self.plies, &plies);
            match repainted[..] {
                [] => {}
                [[_, only]] if self.heights.is_none() => {
                    self.layer_cache.surround(only.id, &plies, self.lies_on_base(&plies), count);
                }
                _ => self.layer_cache.invalidate(),
            }
            let stack = |tile: usize| TileStack { base: &self.base, tile };
            (0..count).filter(|&tile| repainted.iter().any(|[was, now]| !stack(tile).is_alike(was, now))).collect()
        } else {
            self.layer_cache.invalidate();
            self.restacked_tiles(&plies).collect()
        };
        self.plies = plies;
        changed
    }

    fn remake(&mut self, tiles: &[usize]) {
        if tiles.is_empty() {
            return;
        }
        let onto_base = self.lies_on_base(&self.plies);
        let Self { base, plies, layer_cache, heights, raster, .. } = self;
        let painted = layer_cache.painted.and_then(|id| Ply::walk(plies).find(|(ply, _)| ply.id == id));
        remake(heights.as_mut().unwrap_or_else(|| Arc::make_mut(raster)), tiles, |tile| match painted {
            Some((painted, _)) => layer_cache.composite(TileStack { base, tile }, painted),
            None => TileStack { base, tile }.composite(plies, onto_base),
        });
    }

    fn derive_from_heights(&mut self, changed: &[usize]) {
        let Some(heights) = self.heights.as_ref().filter(|_| !changed.is_empty()) else { return };
        let (atlas, raster) = (&self.base.atlas, Arc::make_mut(&mut self.raster));
        if self.is_whole {
            let reach = atlas.reach();
            remake(raster, changed, |tile| Some(height::greys(heights.tiles()[tile].as_deref(), reach)));
        } else {
            remake(raster, &with_neighbours(heights.size(), changed), |tile| {
                super::slopes::of_tile(heights, atlas, tile)
            });
        }
    }
}

/// Of two lists that are built alike, the plies whose pixels or mask differ, before and now.
fn repainted<'a>(before: &'a [Ply], now: &'a [Ply]) -> Vec<[&'a Ply; 2]> {
    let addresses = |ply: &Ply| {
        let own = if let Source::Pixels(raster) = &ply.source { Some(Arc::as_ptr(raster)) } else { None };
        (own, ply.stencil.as_ref().map(|stencil| Arc::as_ptr(&stencil.raster)))
    };
    let pairs = Ply::walk(before).zip(Ply::walk(now)).map(|((before, _), (now, _))| [before, now]);
    pairs.filter(|[before, now]| addresses(before) != addresses(now)).collect()
}

fn without_common_ends<'a>(before: &'a [Ply], now: &'a [Ply]) -> [&'a [Ply]; 2] {
    let top = before.iter().zip(now).take_while(|(before, now)| before == now).count();
    let (before, now) = (&before[top..], &now[top..]);
    let bottom = Ply::common_bottom(before, now);
    [before, now].map(|plies| &plies[..plies.len() - bottom])
}
