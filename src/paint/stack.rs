//! All of an object's paint: its channels, and one tree of layers that span them.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{Channel, ChannelId, Content, Layer, LayerId, LayerTree, PaintMaterial, Pattern, Place, Ply, Raster, Role};
use crate::checked::Names;
use crate::geometry::Vec3;

#[derive(Clone, Default, PartialEq)]
pub struct PaintStack {
    pub channels: Vec<Channel>,
    pub layers: LayerTree,
}

impl PaintStack {
    pub fn channel(&self, name: &str) -> Option<&Channel> {
        self.channels.iter().find(|channel| channel.name == name)
    }

    pub fn channel_of(&self, role: Role) -> Option<&Channel> {
        self.channels.iter().find(|channel| channel.role == role)
    }

    /// Those that a layer has, in the stack's order.
    pub fn channels_in<'a>(&'a self, layer: &'a Layer) -> impl Iterator<Item = &'a Channel> {
        self.channels.iter().filter(|channel| layer.has(channel.id))
    }

    /// With its base layer alone.
    fn add_channel(&mut self, channel: Channel) -> Result<()> {
        self.layers.insert(Layer::in_channel("Original", Content::Base, &channel), Place::Bottom)?;
        self.channels.push(channel);
        Ok(())
    }

    /// Adds a channel with its base layer, and an empty layer to paint on.
    pub fn add_canvas(&mut self, channel: Channel) -> Result<()> {
        self.layers.insert(Layer::in_channel("Layer", Content::Pixels, &channel), Place::Top)?;
        self.add_channel(channel)
    }

    /// The channel of a role, which is added at these sizes if need be. A bare free channel named `height` becomes the height.
    pub fn provide(&mut self, role: Role, sizes: &[[u32; 2]]) -> Result<Channel> {
        if self.channel_of(role).is_none() {
            match self.channels.iter().position(|channel| channel.name == role.name() && !self.is_painted_in(channel)) {
                Some(bare) => self.channels[bare].role = role,
                None => {
                    let name = Names::of(self.channels.iter().map(|channel| channel.name.as_str())).claim(role.name());
                    self.add_channel(Channel::new(&name, role, sizes.to_vec()))?;
                }
            }
        }
        self.channel_of(role).cloned().context("the channel is gone")
    }

    /// Makes a layer a fill, with just the material's channels. Those that the stack lacks are added at these sizes.
    pub fn fill(&mut self, id: LayerId, material: Arc<PaintMaterial>, scale: Vec3, sizes: &[[u32; 2]]) -> Result<()> {
        let channels: Vec<Channel> =
            material.laid().map(|(role, _)| self.provide(role, sizes)).collect::<Result<_>>()?;
        self.layers.change(id, |layer| {
            layer.content = Content::Fill { material, scale };
            layer.sheets.retain(|sheet| channels.iter().any(|channel| channel.id == sheet.channel));
            channels.iter().for_each(|channel| layer.take_on(channel));
        })
    }

    /// A name that stands for a role gives it that role. Height stays height, since its texels are not colours.
    pub fn rename_channel(&mut self, id: ChannelId, name: &str) -> Result<()> {
        let channel = self.channels.iter_mut().find(|channel| channel.id == id).context("the channel is gone")?;
        let (before, named) = (channel.role, Role::of(name));
        ensure!(before != Role::Height || named == Role::Free, "height cannot become {name}");
        channel.name = name.into();
        if before != Role::Height && before != named {
            channel.role = named;
            self.switch_off_in_fills(before);
            self.layers.take_channel(id, |layer| layer.fill().is_some());
        }
        Ok(())
    }

    /// With the layers that have no other.
    pub fn remove_channel(&mut self, id: ChannelId) {
        for removed in self.channels.extract_if(.., |channel| channel.id == id).collect::<Vec<_>>() {
            self.switch_off_in_fills(removed.role);
        }
        self.layers.take_channel(id, |_| true);
    }

    fn switch_off_in_fills(&mut self, role: Role) {
        self.layers.visit_mut(|layer| {
            if let Content::Fill { material, .. } = &mut layer.content
                && material.values.contains_key(&role)
            {
                Arc::make_mut(material).switched_off.insert(role);
            }
        });
    }

    /// What makes one material's image of a channel.
    pub fn plies(&self, channel: &Channel, texture_set: usize) -> Vec<Ply> {
        Ply::of(self.layers.top(), channel, texture_set)
    }

    /// The same, of only the layers that lie below one.
    pub fn plies_below(&self, id: LayerId, channel: &Channel, texture_set: usize) -> Vec<Ply> {
        let (mut layers, mut is_below) = (self.layers.clone(), false);
        layers.visit_mut(|layer| {
            layer.is_visible &= is_below || layer.is_folder();
            is_below |= layer.id == id;
        });
        Ply::of(layers.top(), channel, texture_set)
    }

    /// Whether a channel makes one of the materials look other than it did, or would with its layers shown.
    pub fn changes(&self, channel: &Channel, texture_set: usize) -> bool {
        let own: Vec<&Layer> = self.layers.all().filter(|layer| layer.has(channel.id)).collect();
        let bottom = self.layers.top().iter().rfind(|layer| layer.has(channel.id));
        let has_paint = |layer: &&Layer| {
            let raster = layer.sheet(channel.id).and_then(|sheet| sheet.rasters.get(texture_set));
            layer.fill().is_some() || raster.is_some_and(|raster| !raster.is_empty())
        };
        !bottom.is_some_and(Layer::is_untouched_base)
            || own.iter().filter(|layer| layer.content == Content::Base).count() > 1
            || own.iter().any(has_paint)
    }

    pub fn is_painted_in(&self, channel: &Channel) -> bool {
        (0..channel.sizes.len()).any(|texture_set| self.changes(channel, texture_set))
    }

    /// For each material, the size of its finest channel among those that drive it, or else among all.
    pub fn finest_sizes(&self) -> Vec<[u32; 2]> {
        let rank = |channel: &&Channel| (channel.role != Role::Free, channel.sizes.iter().map(|[x, y]| x * y).max());
        self.channels.iter().max_by_key(rank).map(|channel| channel.sizes.clone()).unwrap_or_default()
    }

    /// The images of its fills and decals.
    pub fn patterns(&self) -> impl Iterator<Item = &Arc<Pattern>> {
        let of_decals = self.layers.all().filter_map(|layer| layer.decal.as_ref()?.artwork.image());
        self.layers.all().filter_map(Layer::fill).flat_map(|material| material.images()).chain(of_decals)
    }

    /// Puts other rasters in the place of all, a group at a time: each channel's, with that channel, and then the masks'.
    /// `remake` is given a list for each layer, with a raster for each material, and may leave any as it is.
    pub fn remake_rasters(
        &mut self,
        mut remake: impl FnMut(Option<&mut Channel>, &mut [Vec<Arc<Raster>>]) -> Result<()>,
    ) -> Result<()> {
        fn rasters_in(layer: &mut Layer, channel: Option<ChannelId>) -> Option<&mut Vec<Arc<Raster>>> {
            match channel {
                Some(channel) => layer.sheet_mut(channel).map(|sheet| &mut sheet.rasters).filter(|all| !all.is_empty()),
                None => layer.mask.as_mut().map(|mask| &mut mask.rasters),
            }
        }
        for channel in self.channels.iter_mut().map(Some).chain([None]) {
            let (id, mut group) = (channel.as_ref().map(|channel| channel.id), Vec::new());
            self.layers.visit_mut(|layer| group.extend(rasters_in(layer, id).cloned()));
            remake(channel, &mut group)?;
            let mut remade = group.into_iter();
            self.layers.visit_mut(|layer| {
                if let Some(rasters) = rasters_in(layer, id) {
                    *rasters = remade.next().unwrap_or_default();
                }
            });
        }
        Ok(())
    }

    /// Adds a texture set that starts as a copy of this one.
    pub fn copy_texture_set(&mut self, texture_set: usize) -> Result<()> {
        self.remake_rasters(|channel, layers| {
            channel.into_iter().for_each(|channel| channel.sizes.push(channel.sizes[texture_set]));
            layers.iter_mut().for_each(|rasters| rasters.push(rasters[texture_set].clone()));
            Ok(())
        })
    }

    /// Roughly the memory that this holds and `other` does not.
    pub fn bytes_beyond(&self, other: Option<&Self>) -> usize {
        let kept: HashMap<LayerId, &Layer> =
            other.into_iter().flat_map(|other| other.layers.all()).map(|layer| (layer.id, layer)).collect();
        let of_rasters = |own: &[Arc<Raster>], kept: Option<&Vec<Arc<Raster>>>| {
            let of_raster = |(index, raster): (usize, &Arc<Raster>)| match kept.and_then(|kept| kept.get(index)) {
                Some(kept) if Arc::ptr_eq(kept, raster) => 0,
                kept => raster.bytes_beyond(kept.map(|kept| &**kept)),
            };
            own.iter().enumerate().map(of_raster).sum::<usize>()
        };
        let of_layer = |layer: &Layer| {
            let kept = kept.get(&layer.id);
            let sheets = layer.sheets.iter().map(|sheet| {
                of_rasters(&sheet.rasters, kept.and_then(|kept| kept.sheet(sheet.channel)).map(|kept| &kept.rasters))
            });
            let kept_mask = kept.and_then(|kept| kept.mask.as_ref()).map(|kept| &kept.rasters);
            let generated = |layer: &Layer| Some(layer.mask.as_ref()?.generated.as_ref()?.rasters.clone());
            size_of::<Layer>()
                + generated(layer).map_or(0, |own| of_rasters(&own, kept.and_then(|kept| generated(kept)).as_ref()))
                + sheets.chain(layer.mask.iter().map(|mask| of_rasters(&mask.rasters, kept_mask))).sum::<usize>()
        };
        let is_dropped =
            |pattern: &&Arc<Pattern>| other.is_none_or(|other| other.patterns().all(|kept| kept != *pattern));
        let patterns = self.patterns().filter(is_dropped).map(|pattern| pattern.byte_size());
        self.layers.all().map(of_layer).chain(patterns).sum()
    }
}
