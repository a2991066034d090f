//! Finding, adding, moving and removing the layers of a channel.

use anyhow::{Context, Result, bail, ensure};

use super::{Channel, Content, Layer, LayerId};
use crate::checked::{Names, without_number};
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Top,
    Above(LayerId),
    Below(LayerId),
    /// At the top of a folder.
    Into(LayerId),
}

impl Channel {
    /// The folders around a layer, outermost first, and then the layer. Empty if it is not here.
    pub fn lineage(&self, id: LayerId) -> Vec<&Layer> {
        let mut lineage = Vec::new();
        for (layer, depth) in Layer::walk(&self.layers) {
            lineage.truncate(depth);
            lineage.push(layer);
            if layer.id == id {
                return lineage;
            }
        }
        Vec::new()
    }

    pub fn get(&self, id: LayerId) -> Option<&Layer> {
        self.lineage(id).pop()
    }

    /// The layers beside this one, and its place among them.
    pub fn siblings(&self, id: LayerId) -> Option<(&[Layer], usize)> {
        let siblings = self.lineage(id).into_iter().rev().nth(1).map_or(self.layers.as_slice(), Layer::children);
        Some((siblings, siblings.iter().position(|layer| layer.id == id)?))
    }

    fn siblings_mut(&mut self, id: LayerId) -> Result<(&mut Vec<Layer>, usize)> {
        let holders: Vec<LayerId> = self.lineage(id).iter().map(|holder| holder.id).collect();
        let mut siblings = &mut self.layers;
        for holder in holders {
            let index = siblings.iter().position(|layer| layer.id == holder).context("the layer is gone")?;
            if holder == id {
                return Ok((siblings, index));
            }
            let Content::Folder(children) = &mut siblings[index].content else { break };
            siblings = children;
        }
        bail!("the layer is gone")
    }

    pub fn get_mut(&mut self, id: LayerId) -> Result<&mut Layer> {
        self.siblings_mut(id).map(|(siblings, index)| &mut siblings[index])
    }

    /// Names are made unique in the channel, because steps name layers.
    pub fn insert(&mut self, mut layer: Layer, place: Place) -> Result<()> {
        let mut names = Names::of(self.all().map(Layer::name));
        Layer::visit_mut(std::slice::from_mut(&mut layer), &mut |layer| {
            let stem = without_number(layer.name()).filter(|_| names.has(layer.name()));
            layer.settings.name = names.claim(stem.unwrap_or(layer.name()));
        });
        limits::LAYERS.check(names.count())?;
        let holder = match place {
            Place::Top => None,
            Place::Above(id) | Place::Below(id) => self.lineage(id).into_iter().rev().nth(1).map(|folder| folder.id),
            Place::Into(id) => Some(id),
        };
        holder.map(|folder| self.check_unlocked(folder)).transpose()?;
        match place {
            Place::Top => self.layers.insert(0, layer),
            Place::Above(id) => self.siblings_mut(id).map(|(siblings, index)| siblings.insert(index, layer))?,
            Place::Below(id) => self.siblings_mut(id).map(|(siblings, index)| siblings.insert(index + 1, layer))?,
            Place::Into(id) => match self.get_mut(id)? {
                Layer { content: Content::Folder(children), .. } => children.insert(0, layer),
                other => bail!("{} is not a folder", other.name()),
            },
        }
        Layer::walk(&self.layers).try_for_each(|(_, depth)| limits::FOLDERS.check(depth))
    }

    /// Takes a layer out, unless it or anything in it is locked.
    pub fn remove(&mut self, id: LayerId) -> Result<Layer> {
        let within = self.get(id).map(std::slice::from_ref).unwrap_or_default();
        Layer::walk(within).try_for_each(|(layer, _)| self.check_unlocked(layer.id))?;
        self.siblings_mut(id).map(|(siblings, index)| siblings.remove(index))
    }

    /// A locked layer can move, but not out of a locked folder.
    pub fn shift(&mut self, id: LayerId, place: Place) -> Result<()> {
        if let Place::Above(other) | Place::Below(other) | Place::Into(other) = place {
            ensure!(
                self.lineage(other).iter().all(|holder| holder.id != id),
                "a layer cannot be moved into or beside itself"
            );
        }
        self.lineage(id).into_iter().rev().nth(1).map(|folder| self.check_unlocked(folder.id)).transpose()?;
        let layer = self.siblings_mut(id).map(|(siblings, index)| siblings.remove(index))?;
        self.insert(layer, place)
    }
}
