//! Layers into one image, a tile at a time. Blending is premultiplied, on the stored values, as image editors do it.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::raster::TILE_TEXELS;
use super::{Blend, Channel, Content, Layer, LayerId, LayerSettings, Look, Raster, Tile};

/// Premultiplied, from 0 to 1.
type Glaze = Vec<[f32; 4]>;

/// One tile of one material.
#[derive(Clone, Copy)]
struct Spot<'a> {
    look: &'a Look,
    sheet: usize,
    tile: usize,
}

impl<'a> Spot<'a> {
    fn texels(self, layer: &'a Layer) -> Option<&'a Arc<Tile>> {
        match &layer.content {
            Content::Look => Some(self.look.tile(self.tile)),
            Content::Pixels(rasters) => rasters[self.sheet].tiles()[self.tile].as_ref(),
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

    fn lay(self, layers: &[Layer], glaze: &mut Glaze) {
        for layer in layers.iter().rev().filter(|layer| layer.settings.visible) {
            let LayerSettings { blend, opacity, .. } = layer.settings;
            match (&layer.content, self.texels(layer)) {
                (Content::Folder(children), _) if blend == Blend::Normal => {
                    let before = (opacity < 1.0).then(|| glaze.clone());
                    self.lay(children, glaze);
                    for (after, before) in glaze.as_flattened_mut().iter_mut().zip(before.iter().flatten().flatten()) {
                        *after = before + (*after - before) * opacity;
                    }
                }
                (Content::Folder(children), _) => lay_texels(&self.stack(children), blend, opacity, glaze),
                (_, Some(texels)) => lay_texels(texels, blend, opacity, glaze),
                (_, None) => {}
            }
        }
    }

    fn stack(self, layers: &[Layer]) -> Tile {
        let mut glaze = vec![[0.0; 4]; TILE_TEXELS];
        self.lay(layers, &mut glaze);
        std::array::from_fn(|texel| {
            let [red, green, blue, alpha] = glaze[texel];
            let unmultiply = 255.0 / alpha.max(1e-9);
            [red * unmultiply, green * unmultiply, blue * unmultiply, alpha * 255.0].map(|value| (value + 0.5) as u8)
        })
    }

    /// With `onto_look`, the look lies under the layers but is left out: the result is clear wherever it is bare.
    fn composite(self, layers: &[Layer], onto_look: bool) -> Option<Arc<Tile>> {
        let (shown, mut found) = (&layers[..layers.len() - usize::from(onto_look)], Vec::new());
        self.gather(shown, (true, true), &mut found);
        match found.as_slice() {
            [] => None,
            [(texels, true, _)] => Some(Arc::clone(texels)),
            _ if !onto_look || found.iter().all(|(.., is_normal)| *is_normal) => Some(Arc::new(self.stack(shown))),
            // Other blend modes need what is under them, so there the look is baked in.
            _ => {
                let whole = self.stack(layers);
                Some(Arc::new(std::array::from_fn(|texel| {
                    if found.iter().any(|(texels, ..)| texels[texel][3] > 0) { whole[texel] } else { [0; 4] }
                })))
            }
        }
    }
}

fn lay_texels(texels: &Tile, blend: Blend, opacity: f32, glaze: &mut Glaze) {
    for (under, texel) in glaze.iter_mut().zip(texels).filter(|(_, texel)| texel[3] > 0) {
        let (alpha, covered) = (f32::from(texel[3]) / 255.0 * opacity, under[3]);
        for part in 0..3 {
            let mut color = f32::from(texel[part]) / 255.0;
            if blend != Blend::Normal && covered > 0.0 {
                color += (blend.mix(under[part] / covered, color) - color) * covered;
            }
            under[part] += (color - under[part]) * alpha;
        }
        under[3] += (1.0 - covered) * alpha;
    }
}

fn composite_into(
    raster: &mut Raster,
    tiles: Vec<usize>,
    layers: &[Layer],
    (look, sheet): (&Look, usize),
    onto_look: bool,
) {
    let made: Vec<_> =
        tiles.into_par_iter().map(|tile| (tile, Spot { look, sheet, tile }.composite(layers, onto_look))).collect();
    made.into_iter().for_each(|(index, tile)| raster.replace_tile(index, tile));
}

/// These layers of one material as one raster. With `onto_look`, the last is the look, and is left out where it is bare.
pub fn flatten(layers: &[Layer], look: &Look, sheet: usize, onto_look: bool) -> Raster {
    let mut raster = Raster::new(look.size);
    let tiles = (0..raster.tiles().len()).collect();
    composite_into(&mut raster, tiles, layers, (look, sheet), onto_look);
    raster
}

/// Joins a layer with the one below, or a folder's layers with each other, or turns the look into pixels. Returns the
/// layer that is left. There is a look for each material.
pub fn merge_down(channel: &mut Channel, id: LayerId, looks: &[Look]) -> Result<LayerId> {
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
    let rasters =
        looks.iter().enumerate().map(|(sheet, look)| Arc::new(flatten(&merged, look, sheet, false))).collect();
    if count == 2 {
        channel.remove(id)?;
    }
    *channel.get_mut(kept.id)? =
        Layer { settings: LayerSettings { opacity: 1.0, ..kept.settings }, content: Content::Pixels(rasters), ..kept };
    Ok(kept.id)
}

/// Whether two channels give the same picture, but for rounding.
pub fn look_alike(a: &Channel, b: &Channel, looks: &[Look]) -> bool {
    let premultiplied = |texel: &[u8; 4]| texel.map(|value| u16::from(value) * u16::from(texel[3]) / 255);
    let agrees = |spot: Spot| {
        let [a, b] =
            [a, b].map(|channel| spot.composite(&channel.layers, false).map_or([[0; 4]; TILE_TEXELS], |tile| *tile));
        a.iter().flat_map(premultiplied).zip(b.iter().flat_map(premultiplied)).all(|(a, b)| a.abs_diff(b) <= 3)
    };
    let tiles = |look: &Look| super::raster::tile_grid(look.size).iter().product::<u32>() as usize;
    looks
        .iter()
        .enumerate()
        .all(|(sheet, look)| (0..tiles(look)).into_par_iter().all(|tile| agrees(Spot { look, sheet, tile })))
}

/// One material's image of a channel, kept up to date by making again only the tiles that changed.
pub struct Composite {
    pub look: Arc<Look>,
    sheet: usize,
    /// The look is in it even where it is bare.
    is_whole: bool,
    channel: Option<Arc<Channel>>,
    pub raster: Arc<Raster>,
}

impl Composite {
    pub fn new(look: Arc<Look>, sheet: usize, is_whole: bool) -> Self {
        Self { raster: Arc::new(Raster::new(look.size)), look, sheet, is_whole, channel: None }
    }

    /// Whether it takes the place of the material's own look, rather than lying over it.
    pub fn covers(&self) -> bool {
        self.is_whole || self.channel.as_ref().is_some_and(|channel| !channel.lies_on_look())
    }

    pub fn follow(&mut self, channel: &Arc<Channel>) {
        let before = self.channel.replace(channel.clone());
        if before.as_ref().is_some_and(|before| Arc::ptr_eq(before, channel)) {
            return;
        }
        let all = 0..self.raster.tiles().len();
        let changed: Vec<usize> = match before.as_ref().and_then(|before| self.repainted(before, channel)) {
            Some(pairs) => {
                all.filter(|&tile| pairs.iter().any(|(before, now)| !before.shares_tile(now, tile))).collect()
            }
            None => all.collect(),
        };
        if !changed.is_empty() {
            let onto_look = !self.covers();
            composite_into(
                Arc::make_mut(&mut self.raster),
                changed,
                &channel.layers,
                (&self.look, self.sheet),
                onto_look,
            );
        }
    }

    /// The rasters that differ, before and now, if nothing else that shows does.
    fn repainted<'a>(&self, before: &'a Channel, now: &'a Channel) -> Option<Vec<(&'a Raster, &'a Raster)>> {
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
        Layer::walk(&before.layers).map(shape).eq(Layer::walk(&now.layers).map(shape)).then_some(())?;
        let pairs = before
            .all()
            .zip(now.all())
            .filter_map(|(before, now)| before.rasters().get(self.sheet).zip(now.rasters().get(self.sheet)));
        Some(pairs.filter(|(before, now)| !Arc::ptr_eq(before, now)).map(|(before, now)| (&**before, &**now)).collect())
    }

    /// A channel's value at a place in one material's image, with the look in it.
    pub fn value_at(channel: &Channel, look: &Look, sheet: usize, uv: crate::geometry::Vec2) -> [u8; 4] {
        let (tile, texel) = Raster::new(look.size).locate(uv);
        Spot { look, sheet, tile }.composite(&channel.layers, false).map_or([0; 4], |tile| tile[texel])
    }
}
