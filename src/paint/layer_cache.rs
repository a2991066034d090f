//! What lies above and below the layer that is being painted, flattened, so that a stroke blends three tiles however
//! many layers there are. It can differ from the full stack by the rounding of those two, so exports do not use it.

use std::sync::{Arc, OnceLock};

use super::accumulator::BlendAccumulator;
use super::composite::TileStack;
use super::{Blend, Channel, Layer, LayerId, Tile};

pub(super) struct LayerCache {
    pub painted: LayerId,
    /// Below, then above; each top first.
    halves: [Vec<Layer>; 2],
    tiles: Vec<OnceLock<[Option<Arc<Tile>>; 2]>>,
}

impl LayerCache {
    /// `None` where it would save nothing, or where the layers do not blend in a way that can be split.
    pub fn around(painted: LayerId, channel: &Channel, onto_base: bool, tiles: usize) -> Option<Self> {
        let lineage = channel.lineage(painted);
        let (own, folders) = lineage.split_last()?;
        let is_normal = |layer: &Layer| layer.settings.blend == Blend::Normal || !layer.settings.visible;
        let can_split = channel.all().all(is_normal) && folders.iter().all(|folder| folder.settings.is_plain());
        let saves_work = own.settings.visible && channel.all().count() > 4;
        if !can_split || !saves_work {
            return None;
        }
        let (mut below, mut above) = (Vec::new(), Vec::new());
        for holder in lineage {
            let (siblings, index) = channel.siblings(holder.id)?;
            above.extend_from_slice(&siblings[..index]);
            below.splice(..0, siblings[index + 1..].iter().cloned());
        }
        below.truncate(below.len().saturating_sub(onto_base.into()));
        Some(Self { painted, halves: [below, above], tiles: vec![OnceLock::new(); tiles] })
    }

    pub fn composite(&self, stack: TileStack, painted: &Layer) -> Option<Arc<Tile>> {
        let flatten = || self.halves.each_ref().map(|layers| stack.composite(layers, false));
        let [below, above] = self.tiles[stack.tile].get_or_init(flatten);
        if below.is_none() && above.is_none() {
            return stack.composite(std::slice::from_ref(painted), false);
        }
        let mut accumulator = BlendAccumulator::clear();
        let slices = [(below.as_ref(), 1.0), (stack.texels(painted), painted.settings.opacity), (above.as_ref(), 1.0)];
        for (texels, opacity) in slices {
            if let Some(texels) = texels {
                accumulator.lay(texels, Blend::Normal, opacity);
            }
        }
        Some(accumulator.resolve())
    }
}
