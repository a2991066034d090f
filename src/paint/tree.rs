//! A stack's layers as a tree, and the moves that keep it in order.
//!
//! A channel's own list is this tree without the layers that lack that channel. Steps name layers in such a list, so
//! two layers may have one name only if they have no channel in common.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{ChannelId, Content, Layer, LayerId, Sheet};
use crate::checked::{self, LARGEST, Names, without_number};
use crate::limits;

/// Where in the tree a layer goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Top,
    Bottom,
    Above(LayerId),
    Below(LayerId),
    /// At the top of a folder.
    Into(LayerId),
}

/// Top first.
#[derive(Clone, Default, PartialEq)]
pub struct LayerTree(Vec<Layer>);

impl LayerTree {
    pub fn of(layers: Vec<Layer>) -> Result<Self> {
        let mut tree = Self(layers);
        tree.tidy().map(|()| tree)
    }

    pub fn top(&self) -> &[Layer] {
        &self.0
    }

    pub fn all(&self) -> impl Iterator<Item = &Layer> {
        Layer::walk(&self.0).map(|(layer, _)| layer)
    }

    pub fn visit_mut(&mut self, mut visit: impl FnMut(&mut Layer)) {
        Layer::visit_mut(&mut self.0, &mut visit);
    }

    /// One that has this channel comes before any other of the name.
    pub fn find(&self, name: &str, channel: Option<ChannelId>) -> Result<&Layer> {
        let named = self.all().filter(|layer| layer.name == name);
        named
            .min_by_key(|layer| channel.is_none_or(|channel| !layer.has(channel)))
            .ok_or_else(|| anyhow!(checked::unknown("layer", name, self.all().map(|layer| layer.name.as_str()))))
    }

    /// The folders around a layer, outermost first, and then the layer. Empty if it is not here.
    pub fn lineage(&self, id: LayerId) -> Vec<&Layer> {
        let mut lineage = Vec::new();
        for (layer, depth) in Layer::walk(&self.0) {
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

    pub fn get_mut(&mut self, id: LayerId) -> Result<&mut Layer> {
        self.siblings_mut(id).map(|(siblings, index)| &mut siblings[index])
    }

    pub fn folder_around(&self, id: LayerId) -> Option<&Layer> {
        self.lineage(id).into_iter().rev().nth(1)
    }

    /// The layers just above and just below this one in its folder: in one channel's list, or else in the whole stack.
    pub fn neighbours(&self, id: LayerId, channel: Option<ChannelId>) -> [Option<&Layer>; 2] {
        let siblings = self.folder_around(id).map_or(self.top(), Layer::children);
        let Some(index) = siblings.iter().position(|layer| layer.id == id) else { return [None; 2] };
        let counts = |other: &&Layer| match channel {
            Some(channel) => other.has(channel),
            None => other.content != Content::Base || other.shares_channel_with(&siblings[index]),
        };
        [siblings[..index].iter().rfind(counts), siblings[index + 1..].iter().find(counts)]
    }

    fn siblings_mut(&mut self, id: LayerId) -> Result<(&mut Vec<Layer>, usize)> {
        let holders: Vec<LayerId> = self.lineage(id).iter().map(|holder| holder.id).collect();
        let mut siblings = &mut self.0;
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

    pub fn check_unlocked(&self, id: LayerId) -> Result<()> {
        self.blame(id, |holder| holder.is_locked).map_or(Ok(()), |cause| bail!("{cause} is locked"))
    }

    pub fn check_shown(&self, id: LayerId) -> Result<()> {
        let hidden = self.blame(id, |holder| !holder.is_visible);
        hidden.map_or(Ok(()), |cause| bail!("{cause} is hidden, so it cannot be painted"))
    }

    /// Words for the layer or the folder around it that is at fault, if one is.
    fn blame(&self, id: LayerId, is_at_fault: impl Fn(&Layer) -> bool) -> Option<String> {
        let lineage = self.lineage(id);
        let (cause, layer) = lineage.iter().find(|holder| is_at_fault(holder)).zip(lineage.last())?;
        Some(if cause.id == id {
            layer.name.clone()
        } else {
            format!("the folder {} around {}", cause.name, layer.name)
        })
    }

    pub fn insert(&mut self, layer: Layer, place: Place) -> Result<()> {
        let holder = match place {
            Place::Top | Place::Bottom => None,
            Place::Above(id) | Place::Below(id) => self.folder_around(id).map(|folder| folder.id),
            Place::Into(id) => Some(id),
        };
        holder.map(|folder| self.check_unlocked(folder)).transpose()?;
        let first_base = self.0.len() - self.footing_count();
        match place {
            Place::Top => self.0.insert(0, layer),
            Place::Bottom => self.0.push(layer),
            // Above one channel's base is above them all, or the others would hide it.
            Place::Above(id) if self.0[first_base..].iter().any(|base| base.id == id) => {
                self.0.insert(first_base, layer)
            }
            Place::Above(id) => self.siblings_mut(id).map(|(siblings, index)| siblings.insert(index, layer))?,
            Place::Below(id) => self.siblings_mut(id).map(|(siblings, index)| siblings.insert(index + 1, layer))?,
            Place::Into(id) => match self.get_mut(id)? {
                Layer { content: Content::Folder(children), .. } => children.insert(0, layer),
                other => bail!("{} is not a folder", other.name),
            },
        }
        self.tidy()
    }

    /// Takes a layer out, unless it or anything in it is locked.
    pub fn remove(&mut self, id: LayerId) -> Result<Layer> {
        let within = self.get(id).map(std::slice::from_ref).unwrap_or_default();
        Layer::walk(within).try_for_each(|(layer, _)| self.check_unlocked(layer.id))?;
        let removed = self.siblings_mut(id).map(|(siblings, index)| siblings.remove(index))?;
        self.tidy().map(|()| removed)
    }

    /// A locked layer can move, but not out of a locked folder.
    pub fn shift(&mut self, id: LayerId, place: Place) -> Result<()> {
        if let Place::Above(other) | Place::Below(other) | Place::Into(other) = place {
            ensure!(
                self.lineage(other).iter().all(|holder| holder.id != id),
                "a layer cannot be moved into or beside itself"
            );
        }
        self.folder_around(id).map(|folder| self.check_unlocked(folder.id)).transpose()?;
        let layer = self.siblings_mut(id).map(|(siblings, index)| siblings.remove(index))?;
        self.insert(layer, place)
    }

    /// For a change that may give a layer other channels, or another content. It keeps its name.
    pub fn change(&mut self, id: LayerId, change: impl FnOnce(&mut Layer)) -> Result<()> {
        change(self.get_mut(id)?);
        self.part_names(Some(id));
        self.tidy()
    }

    /// Takes a channel from the layers that pass `loses_it`. One that is left with none goes too.
    pub(super) fn take_channel(&mut self, channel: ChannelId, loses_it: impl Fn(&Layer) -> bool) {
        let has_channels = |layer: &Layer| !layer.sheets.is_empty();
        self.visit_mut(|layer| {
            if loses_it(layer) {
                layer.sheets.retain(|sheet| sheet.channel != channel);
            }
        });
        self.visit_mut(|layer| {
            if let Content::Folder(children) = &mut layer.content {
                children.retain(has_channels);
            }
        });
        self.0.retain(has_channels);
    }

    pub fn check_limits(&self) -> Result<()> {
        let mut counts: HashMap<ChannelId, usize> = HashMap::new();
        for (layer, depth) in Layer::walk(&self.0) {
            limits::FOLDERS.check(depth)?;
            ensure!(
                layer.measures().iter().all(|number| number.abs() <= LARGEST),
                "at this object's size and place, the layer {} would be beyond the limit of {LARGEST:e}",
                layer.name
            );
            layer.sheets.iter().for_each(|sheet| *counts.entry(sheet.channel).or_default() += 1);
        }
        counts.into_values().try_for_each(|count| limits::LAYERS.check(count))
    }

    fn tidy(&mut self) -> Result<()> {
        self.0.iter_mut().for_each(gather_channels);
        self.check_limits()?;
        self.sink_bases();
        self.part_names(None);
        Ok(())
    }

    /// How many layers at the bottom are base layers that nothing of their channel lies under.
    fn footing_count(&self) -> usize {
        let mut met = HashSet::new();
        let is_footing = |layer: &&Layer| {
            layer.content == Content::Base && layer.sheets.iter().all(|sheet| met.insert(sheet.channel))
        };
        self.0.iter().rev().take_while(is_footing).count()
    }

    /// Puts each base layer that is last in its channel at the very bottom, which changes no channel's list. A layer that
    /// takes on a channel later is then over that channel's base.
    fn sink_bases(&mut self) {
        let (mut met, mut footing) = (HashSet::new(), HashSet::new());
        for layer in self.0.iter().rev() {
            if layer.content == Content::Base && layer.sheets.iter().all(|sheet| !met.contains(&sheet.channel)) {
                footing.insert(layer.id);
            }
            met.extend(layer.sheets.iter().map(|sheet| sheet.channel));
        }
        self.0.sort_by_key(|layer| footing.contains(&layer.id));
    }

    /// Of two layers with one name in a channel, the later gets a number, unless it is `spared`.
    fn part_names(&mut self, spared: Option<LayerId>) {
        let (mut by_age, mut taken) = (Vec::from_iter(self.all()), HashSet::new());
        by_age.sort_by_key(|layer| (Some(layer.id) != spared, layer.id));
        let mut clashing = Vec::new();
        for layer in by_age {
            let claims = layer.sheets.iter().map(|sheet| (sheet.channel, &layer.name));
            if claims.clone().any(|claim| taken.contains(&claim)) {
                clashing.push(layer.id);
            } else {
                taken.extend(claims);
            }
        }
        for id in clashing {
            let Some(layer) = self.get(id) else { continue };
            let peers = self.all().filter(|other| other.shares_channel_with(layer));
            let name = Names::of(peers.map(|peer| peer.name.as_str()))
                .claim(without_number(&layer.name).unwrap_or(&layer.name));
            if let Ok(layer) = self.get_mut(id) {
                layer.name = name;
            }
        }
    }
}

/// Gives a folder every channel that a layer in it has.
fn gather_channels(layer: &mut Layer) {
    let Content::Folder(children) = &mut layer.content else { return };
    children.iter_mut().for_each(gather_channels);
    for sheet in children.iter().flat_map(|child| &child.sheets) {
        if layer.sheets.iter().all(|own| own.channel != sheet.channel) {
            layer.sheets.push(Sheet::new(sheet.channel, Vec::new()));
        }
    }
}
