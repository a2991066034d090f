//! A channel: one property of an object's surface, as a tree of layers.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Content, Layer, LayerId, Raster, Role};
use crate::checked::{self, Names, without_number};
use crate::limits;

/// Where in the tree a layer goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Top,
    Above(LayerId),
    Below(LayerId),
    /// At the top of a folder.
    Into(LayerId),
}

#[derive(Clone, PartialEq)]
pub struct Channel {
    /// Changed by `rename`.
    pub name: String,
    role: Role,
    /// For each of the object's materials.
    pub sizes: Vec<[u32; 2]>,
    /// Top first.
    pub layers: Vec<Layer>,
}

impl Channel {
    pub const BASE_COLOR: &str = "base_color";

    /// The base layer, with an empty layer above it.
    pub fn new(name: &str, sizes: Vec<[u32; 2]>) -> Self {
        let mut channel = Self::empty(name, sizes);
        channel.layers = vec![Layer::new("Layer", channel.blank()), Layer::new("Original", Content::Base)];
        channel
    }

    /// With no layers at all.
    pub fn empty(name: &str, sizes: Vec<[u32; 2]>) -> Self {
        Self { name: name.into(), role: Role::of(name), sizes, layers: Vec::new() }
    }

    /// A name that stands for a role gives it that role.
    pub fn rename(&mut self, name: &str) {
        self.name = name.into();
        self.role = Role::of(name);
    }

    pub fn check_name(name: &str) -> Result<()> {
        ensure!(!name.trim().is_empty(), "a channel needs a name");
        Ok(())
    }

    pub fn role(&self) -> Role {
        self.role
    }

    pub fn blank(&self) -> Content {
        Content::Pixels(self.sizes.iter().map(|&size| Arc::new(Raster::new(size))).collect())
    }

    pub fn all(&self) -> impl Iterator<Item = &Layer> {
        Layer::walk(&self.layers).map(|(layer, _)| layer)
    }

    pub fn find(&self, name: &str) -> Result<&Layer> {
        self.all()
            .find(|layer| layer.name() == name)
            .ok_or_else(|| anyhow!(checked::unknown("layer", name, self.all().map(Layer::name))))
    }

    /// Whether the bottom layer is the material's own look, untouched, so that the rest can be laid over the material.
    pub fn lies_on_base(&self) -> bool {
        self.layers.last().is_some_and(|bottom| bottom.content == Content::Base && bottom.settings.is_plain())
    }

    /// Whether it makes one of the materials look other than it did.
    pub fn changes(&self, texture_set: usize) -> bool {
        !self.lies_on_base()
            || self.all().filter(|layer| layer.content == Content::Base).count() > 1
            || self.all().any(|layer| layer.rasters().get(texture_set).is_some_and(|raster| !raster.is_empty()))
    }

    /// Says why not, if a layer cannot take paint.
    pub fn check_paintable(&self, id: Option<LayerId>) -> Result<&Layer> {
        let lineage = id.map(|id| self.lineage(id)).unwrap_or_default();
        let Some(&layer) = lineage.last() else { bail!("{} has no layer to paint on; add one", self.name) };
        match layer.content {
            Content::Folder(_) => bail!("{} is a folder; choose a layer with pixels", layer.name()),
            Content::Base => {
                bail!("{} is the model's own look; paint on a layer above it, or turn it into pixels", layer.name())
            }
            Content::Pixels(_) => {}
        }
        if let Some(hidden) = lineage.iter().find(|holder| !holder.settings.visible) {
            bail!("{} is hidden, so it cannot be painted", Self::blame(layer, hidden));
        }
        self.check_unlocked(layer.id).map(|()| layer)
    }

    pub fn check_unlocked(&self, id: LayerId) -> Result<()> {
        let lineage = self.lineage(id);
        match lineage.iter().find(|holder| holder.settings.locked).zip(lineage.last()) {
            Some((locked, layer)) => bail!("{} is locked", Self::blame(layer, locked)),
            None => Ok(()),
        }
    }

    fn blame(layer: &Layer, cause: &Layer) -> String {
        if layer.id == cause.id {
            layer.name().into()
        } else {
            format!("the folder {} around {}", cause.name(), layer.name())
        }
    }

    /// Roughly the memory that this holds and `other` does not.
    pub fn bytes_beyond(&self, other: Option<&Self>) -> usize {
        let kept: HashMap<LayerId, &Layer> =
            other.into_iter().flat_map(Self::all).map(|layer| (layer.id, layer)).collect();
        let of_layer = |layer: &Layer| {
            let of_raster = |(texture_set, raster): (usize, &Arc<Raster>)| match kept
                .get(&layer.id)
                .and_then(|kept| kept.rasters().get(texture_set))
            {
                Some(kept) if Arc::ptr_eq(kept, raster) => 0,
                kept => raster.bytes_beyond(kept.map(|kept| &**kept)),
            };
            size_of::<Layer>() + layer.rasters().iter().enumerate().map(of_raster).sum::<usize>()
        };
        self.all().map(of_layer).sum()
    }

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
