//! Layers into one image, a tile at a time.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::accumulator::BlendAccumulator;
use super::layer_cache::LayerCache;
use super::raster::TILE_TEXELS;
use super::{BaseLayer, Blend, Channel, Content, Layer, LayerId, LayerSettings, Raster, Tile};
use crate::jobs;

/// One tile of one material.
#[derive(Clone, Copy)]
pub(super) struct TileStack<'a> {
    base: &'a BaseLayer,
    texture_set: usize,
    pub tile: usize,
}

impl<'a> TileStack<'a> {
    pub fn texels(self, layer: &'a Layer) -> Option<&'a Arc<Tile>> {
        match &layer.content {
            Content::Base => Some(self.base.tile(self.tile)),
            Content::Pixels(rasters) => rasters[self.texture_set].tiles()[self.tile].as_ref(),
            Content::Folder(_) => None,
        }
    }

    /// The tiles that show here, and whether each is laid normally at full strength, or at least normally.
    fn gather(
        self,
        layers: &'a [Layer],
        (is_plain, is_normal): (bool, bool),
        found: &mut Vec<(&'a Arc<Tile>, bool, bool)>,
    ) {
        for layer in layers.iter().filter(|layer| layer.settings.visible) {
            let (is_plain, is_normal) =
                (is_plain && layer.settings.is_plain(), is_normal && layer.settings.blend == Blend::Normal);
            found.extend(self.texels(layer).map(|texels| (texels, is_plain, is_normal)));
            self.gather(layer.children(), (is_plain, is_normal), found);
        }
    }

    /// Whether anything of a layer shows here. The base layer is not asked, since it would have to be baked.
    fn shows(self, layer: &'a Layer) -> bool {
        layer.settings.visible
            && match &layer.content {
                Content::Base => true,
                Content::Pixels(_) => self.texels(layer).is_some(),
                Content::Folder(children) => children.iter().any(|child| self.shows(child)),
            }
    }

    /// Whether two stacks lay the same tiles here, in the same way.
    fn lays_alike(self, these: &'a [Layer], those: &'a [Layer]) -> bool {
        let [mut these, mut those] = [these, those].map(|layers| layers.iter().filter(move |layer| self.shows(layer)));
        let is_alike = |a: &'a Layer, b: &'a Layer| {
            (a.settings.blend, a.settings.opacity) == (b.settings.blend, b.settings.opacity)
                && match (&a.content, &b.content) {
                    (Content::Base, Content::Base) => true,
                    (Content::Pixels(a), Content::Pixels(b)) => {
                        a[self.texture_set].shares_tile(&b[self.texture_set], self.tile)
                    }
                    (Content::Folder(a), Content::Folder(b)) => self.lays_alike(a, b),
                    _ => false,
                }
        };
        these.all(|a| those.next().is_some_and(|b| is_alike(a, b))) && those.next().is_none()
    }

    fn lay(self, layers: &[Layer], accumulator: &mut BlendAccumulator) {
        for layer in layers.iter().rev().filter(|layer| layer.settings.visible) {
            let LayerSettings { blend, opacity, .. } = layer.settings;
            match (&layer.content, self.texels(layer)) {
                (Content::Folder(children), _) if blend == Blend::Normal => {
                    let before = (opacity < 1.0).then(|| accumulator.clone());
                    self.lay(children, accumulator);
                    if let Some(before) = before {
                        accumulator.fade(&before, opacity);
                    }
                }
                (Content::Folder(children), _) => accumulator.lay(&self.blended(children), blend, opacity),
                (_, Some(texels)) => accumulator.lay(texels, blend, opacity),
                (_, None) => {}
            }
        }
    }

    fn blended(self, layers: &[Layer]) -> Arc<Tile> {
        let mut accumulator = BlendAccumulator::clear();
        self.lay(layers, &mut accumulator);
        accumulator.resolve()
    }

    /// With `onto_base`, the base layer lies under the layers but is left out: the result is clear wherever it is bare.
    pub fn composite(self, layers: &[Layer], onto_base: bool) -> Option<Arc<Tile>> {
        let shown = if onto_base { &layers[..layers.len() - 1] } else { layers };
        let mut found = Vec::new();
        self.gather(shown, (true, true), &mut found);
        match found.as_slice() {
            [] => None,
            [(texels, true, _)] => Some(Arc::clone(texels)),
            _ if !onto_base || found.iter().all(|(.., is_normal)| *is_normal) => Some(self.blended(shown)),
            // Other blend modes need what is under them, so there the base layer is baked in.
            _ => {
                let whole = self.blended(layers);
                Some(Arc::new(std::array::from_fn(|texel| {
                    if found.iter().any(|(texels, ..)| texels[texel][3] > 0) { whole[texel] } else { [0; 4] }
                })))
            }
        }
    }
}

fn remake(raster: &mut Raster, tiles: Vec<usize>, make: impl Fn(usize) -> Option<Arc<Tile>> + Sync) {
    let made: Vec<_> = jobs::in_parallel(tiles.len(), || tiles.par_iter().map(|&tile| make(tile)).collect());
    for (index, tile) in tiles.into_iter().zip(made) {
        raster.replace_tile(index, tile);
    }
}

/// One tile of a channel, with its base layer in it.
pub(super) fn whole_tile(channel: &Channel, base: &BaseLayer, texture_set: usize, tile: usize) -> Option<Arc<Tile>> {
    TileStack { base, texture_set, tile }.composite(&channel.layers, false)
}

/// These layers of one material as one raster. With `onto_base`, the last is the base layer, and is left out where it is bare.
pub fn flatten(layers: &[Layer], base: &BaseLayer, texture_set: usize, onto_base: bool) -> Raster {
    let mut raster = Raster::new(base.size);
    let tiles = (0..raster.tiles().len()).collect();
    remake(&mut raster, tiles, |tile| TileStack { base, texture_set, tile }.composite(layers, onto_base));
    raster
}

/// Joins a layer with the one below, or a folder's layers with each other, or turns the base layer into pixels. Returns the
/// layer that is left. There is a base layer for each material.
pub fn merge_down(channel: &mut Channel, id: LayerId, bases: &[BaseLayer]) -> Result<LayerId> {
    let (siblings, index) = channel.siblings(id).context("the layer is gone")?;
    let count = if matches!(siblings[index].content, Content::Pixels(_)) { 2 } else { 1 };
    let mut merged = siblings
        .get(index..index + count)
        .with_context(|| format!("there is no layer below {} to merge with", siblings[index].name()))?
        .to_vec();
    for (layer, _) in Layer::walk(&merged) {
        channel.check_unlocked(layer.id)?;
        ensure!(layer.settings.visible, "{} is hidden; show it or delete it before merging", layer.name());
    }
    let kept = merged[count - 1].clone();
    merged[count - 1].settings.blend = Blend::Normal;
    let rasters = bases
        .iter()
        .enumerate()
        .map(|(texture_set, base)| Arc::new(flatten(&merged, base, texture_set, false)))
        .collect();
    if count == 2 {
        channel.remove(id)?;
    }
    *channel.get_mut(kept.id)? =
        Layer { settings: LayerSettings { opacity: 1.0, ..kept.settings }, content: Content::Pixels(rasters), ..kept };
    Ok(kept.id)
}

/// Whether two channels give the same picture, but for rounding.
pub fn composite_alike(a: &Channel, b: &Channel, bases: &[BaseLayer]) -> bool {
    let premultiplied = |texel: &[u8; 4]| texel.map(|value| u16::from(value) * u16::from(texel[3]) / 255);
    let agrees = |stack: TileStack| {
        let [a, b] =
            [a, b].map(|channel| stack.composite(&channel.layers, false).map_or([[0; 4]; TILE_TEXELS], |tile| *tile));
        a.iter().flat_map(premultiplied).zip(b.iter().flat_map(premultiplied)).all(|(a, b)| a.abs_diff(b) <= 3)
    };
    let tiles = |base: &BaseLayer| super::raster::tile_grid(base.size).iter().product::<u32>() as usize;
    bases.iter().enumerate().all(|(texture_set, base)| {
        (0..tiles(base)).into_par_iter().all(|tile| agrees(TileStack { base, texture_set, tile }))
    })
}

/// One material's image of a channel, kept up to date by making again only the tiles that changed.
pub struct Composite {
    pub base: Arc<BaseLayer>,
    texture_set: usize,
    /// The base layer is in it even where it is bare.
    is_whole: bool,
    channel: Option<Arc<Channel>>,
    layer_cache: Option<LayerCache>,
    pub raster: Arc<Raster>,
}

impl Composite {
    pub fn new(base: Arc<BaseLayer>, texture_set: usize, is_whole: bool) -> Self {
        Self { raster: Arc::new(Raster::new(base.size)), base, texture_set, is_whole, channel: None, layer_cache: None }
    }

    /// Whether it takes the place of the material's own look, rather than lying over it.
    pub fn covers(&self) -> bool {
        self.is_whole || self.channel.as_ref().is_some_and(|channel| !channel.lies_on_base())
    }

    pub fn follow(&mut self, channel: &Arc<Channel>) {
        let before = self.channel.replace(channel.clone());
        if before.as_ref().is_some_and(|before| Arc::ptr_eq(before, channel)) {
            return;
        }
        let count = self.raster.tiles().len();
        let onto_base = !self.covers();
        let repainted = before.as_ref().and_then(|before| self.repainted(before, channel));
        let differs = |tile: usize, [before, now]: &[&Layer; 2]| {
            !before.rasters()[self.texture_set].shares_tile(&now.rasters()[self.texture_set], tile)
        };
        let stack = |tile: usize| TileStack { base: &self.base, texture_set: self.texture_set, tile };
        let has_changed = |&tile: &usize| match (&repainted, &before) {
            (Some(pairs), _) => pairs.iter().any(|pair| differs(tile, pair)),
            (None, Some(before)) if before.lies_on_base() == channel.lies_on_base() => {
                !stack(tile).lays_alike(&before.layers, &channel.layers)
            }
            (None, _) => true,
        };
        let changed: Vec<usize> = (0..count).filter(has_changed).collect();
        let painted = match repainted.as_deref() {
            Some([]) => return,
            Some([[_, now]]) => Some(*now),
            _ => None,
        };
        self.layer_cache = painted.and_then(|painted| {
            let kept = self.layer_cache.take().filter(|kept| kept.painted == painted.id);
            kept.or_else(|| LayerCache::around(painted.id, channel, onto_base, count))
        });
        remake(Arc::make_mut(&mut self.raster), changed, |tile| match self.layer_cache.as_ref().zip(painted) {
            Some((layer_cache, painted)) => layer_cache.composite(stack(tile), painted),
            None => stack(tile).composite(&channel.layers, onto_base),
        });
    }

    /// The layers whose pixels differ, before and now, if nothing else that shows does.
    fn repainted<'a>(&self, before: &'a Channel, now: &'a Channel) -> Option<Vec<[&'a Layer; 2]>> {
        let shape = |(layer, depth): (&Layer, usize)| {
            (
                layer.id,
                depth,
                layer.rasters().len(),
                layer.settings.visible,
                layer.settings.opacity,
                layer.settings.blend,
            )
        };
        let has_same_layers = Layer::walk(&before.layers).map(shape).eq(Layer::walk(&now.layers).map(shape));
        if !has_same_layers {
            return None;
        }
        let raster = |layer: &Layer| layer.rasters().get(self.texture_set).map(Arc::as_ptr);
        let pairs = before.all().zip(now.all()).map(<[_; 2]>::from);
        Some(pairs.filter(|[before, now]| raster(before) != raster(now)).collect())
    }

    /// A channel's value at a place in one material's image, with the base layer in it.
    pub fn value_at(channel: &Channel, base: &BaseLayer, texture_set: usize, uv: crate::geometry::Vec2) -> [u8; 4] {
        let (tile, texel) = Raster::new(base.size).locate(uv);
        whole_tile(channel, base, texture_set, tile).map_or([0; 4], |tile| tile[texel])
    }
}
