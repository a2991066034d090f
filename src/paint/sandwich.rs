//! What lies above and below the layer that is being painted, flattened, so that a stroke blends three tiles however
//! many layers there are. It can differ from the full stack by the rounding of those two, so exports do not use it.

use std::sync::{Arc, OnceLock};

use super::composite::Spot;
use super::glaze::Glaze;
use super::{Blend, Channel, Layer, LayerId, Tile};

pub(super) struct Sandwich {
    pub filling: LayerId,
    /// Below, then above; each top first.
    halves: [Vec<Layer>; 2],
    tiles: Vec<OnceLock<[Option<Arc<Tile>>; 2]>>,
}

impl Sandwich {
    /// `None` where it would save nothing, or where the layers do not blend in a way that can be split.
    pub fn around(filling: LayerId, channel: &Channel, onto_look: bool, tiles: usize) -> Option<Self> {
        let lineage = channel.lineage(filling);
        let (own, folders) = lineage.split_last()?;
        let is_normal = |layer: &Layer| layer.settings.blend == Blend::Normal || !layer.settings.visible;
        let can_split = channel.all().all(is_normal) && folders.iter().all(|folder| folder.settings.is_plain());
        (can_split && own.settings.visible && channel.all().count() > 4).then_some(())?;
        let (mut below, mut above) = (Vec::new(), Vec::new());
        for holder in lineage {
            let (siblings, index) = channel.siblings(holder.id)?;
            above.extend_from_slice(&siblings[..index]);
            below.splice(..0, siblings[index + 1..].iter().cloned());
        }
        below.truncate(below.len().saturating_sub(onto_look.into()));
        Some(Self { filling, halves: [below, above], tiles: vec![OnceLock::new(); tiles] })
    }

    pub fn composite(&self, spot: Spot, filling: &Layer) -> Option<Arc<Tile>> {
        let flatten = || self.halves.each_ref().map(|layers| spot.composite(layers, false));
        let [below, above] = self.tiles[spot.tile].get_or_init(flatten);
        if below.is_none() && above.is_none() {
            return spot.composite(std::slice::from_ref(filling), false);
        }
        let mut glaze = Glaze::clear();
        let slices = [(below.as_ref(), 1.0), (spot.texels(filling), filling.settings.opacity), (above.as_ref(), 1.0)];
        for (texels, opacity) in slices {
            texels.into_iter().for_each(|texels| glaze.lay(texels, Blend::Normal, opacity));
        }
        Some(glaze.dry())
    }
}
