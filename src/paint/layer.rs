//! One layer of a stack: pixels, a fill, a folder, or the look that the model came with.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use macro_rules_attribute::macro_rules_derive;
use serde::{Deserialize, Serialize};

use super::{Adjustment, Blend, Channel, ChannelId, Decal, Mask, PaintMaterial, Raster};
use crate::checked::{self, Patchable};
use crate::geometry::Vec3;

/// Never used twice, so a choice of layer outlasts renaming and undo. A later layer has a greater one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LayerId(u32);

#[derive(Clone, PartialEq)]
pub struct Layer {
    pub id: LayerId,
    pub name: String,
    pub is_visible: bool,
    pub is_locked: bool,
    pub opacity: f32,
    /// Paint changes its colours, but not where it covers.
    pub has_alpha_lock: bool,
    pub mask: Option<Mask>,
    /// Of a fill, which then lies only there.
    pub decal: Option<Decal>,
    /// One for each channel that it has. A folder has every channel that a layer in it has.
    pub sheets: Vec<Sheet>,
    pub content: Content,
}

/// What a layer has in one channel.
#[derive(Clone, PartialEq)]
pub struct Sheet {
    pub channel: ChannelId,
    pub blend: Blend,
    pub adjustment: Adjustment,
    /// In a layer of pixels, one for each of the object's materials. In any other, none.
    pub rasters: Vec<Arc<Raster>>,
}

#[derive(Clone, PartialEq)]
pub enum Content {
    /// The material's own look, in one channel. It takes no memory, and its maps stay on their own UVs.
    Base,
    Pixels,
    Fill {
        material: Arc<PaintMaterial>,
        /// The object's scale when the fill was made, so that its pattern stays put if the object is scaled later.
        scale: Vec3,
    },
    /// Top first. With the normal blend mode and no adjustment, its layers blend straight through onto what is below.
    Folder(Vec<Layer>),
}

/// A layer's keys, as steps and panels have them. Those from `blend` on are of one channel.
#[macro_rules_derive(Patchable!)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LayerSettings {
    pub name: String,
    pub visible: bool,
    pub locked: bool,
    #[serde(deserialize_with = "checked::share")]
    pub opacity: f32,
    pub alpha_lock: bool,
    pub blend: Blend,
    #[serde(deserialize_with = "checked::share")]
    pub black_point: f32,
    #[serde(deserialize_with = "checked::share")]
    pub white_point: f32,
    #[serde(deserialize_with = "checked::within::<1, 100, 10, _>")]
    pub gamma: f32,
    #[serde(deserialize_with = "checked::finite")]
    pub hue: f32,
    #[serde(deserialize_with = "checked::within::<0, 4, 1, _>")]
    pub saturation: f32,
}

impl Default for LayerSettings {
    fn default() -> Self {
        Layer::new("Layer", Content::Pixels).settings(None)
    }
}

impl Sheet {
    pub fn new(channel: ChannelId, rasters: Vec<Arc<Raster>>) -> Self {
        Self { channel, blend: Blend::Normal, adjustment: Adjustment::default(), rasters }
    }
}

impl Layer {
    /// It has no channel yet.
    pub fn new(name: &str, content: Content) -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self {
            id: LayerId(NEXT.fetch_add(1, Ordering::Relaxed)),
            name: name.into(),
            is_visible: true,
            is_locked: false,
            opacity: 1.0,
            has_alpha_lock: false,
            mask: None,
            decal: None,
            sheets: Vec::new(),
            content,
        }
    }

    pub fn in_channel(name: &str, content: Content, channel: &Channel) -> Self {
        let mut layer = Self::new(name, content);
        layer.take_on(channel);
        layer
    }

    /// Adds a channel, unless it has it.
    pub fn take_on(&mut self, channel: &Channel) {
        if !self.has(channel.id) {
            let rasters = if self.content == Content::Pixels { channel.blank() } else { Vec::new() };
            self.sheets.push(Sheet::new(channel.id, rasters));
        }
    }

    pub fn sheet(&self, channel: ChannelId) -> Option<&Sheet> {
        self.sheets.iter().find(|sheet| sheet.channel == channel)
    }

    pub fn sheet_mut(&mut self, channel: ChannelId) -> Option<&mut Sheet> {
        self.sheets.iter_mut().find(|sheet| sheet.channel == channel)
    }

    pub fn has(&self, channel: ChannelId) -> bool {
        self.sheet(channel).is_some()
    }

    pub fn shares_channel_with(&self, other: &Self) -> bool {
        self.sheets.iter().any(|sheet| other.has(sheet.channel))
    }

    /// That one if it has it, and otherwise its first.
    pub fn channel_like(&self, wanted: Option<ChannelId>) -> Option<ChannelId> {
        wanted.filter(|wanted| self.has(*wanted)).or(self.sheets.first().map(|sheet| sheet.channel))
    }

    pub fn settings(&self, channel: Option<ChannelId>) -> LayerSettings {
        let sheet = self.channel_like(channel).and_then(|channel| self.sheet(channel));
        let (blend, Adjustment { black_point, white_point, gamma, hue, saturation }) =
            sheet.map(|sheet| (sheet.blend, sheet.adjustment)).unwrap_or_default();
        LayerSettings {
            name: self.name.clone(),
            visible: self.is_visible,
            locked: self.is_locked,
            opacity: self.opacity,
            alpha_lock: self.has_alpha_lock,
            blend,
            black_point,
            white_point,
            gamma,
            hue,
            saturation,
        }
    }

    pub fn set(&mut self, channel: Option<ChannelId>, settings: LayerSettings) {
        let LayerSettings { blend, black_point, white_point, gamma, hue, saturation, .. } = settings;
        self.name = settings.name;
        self.is_visible = settings.visible;
        self.is_locked = settings.locked;
        self.opacity = settings.opacity;
        self.has_alpha_lock = settings.alpha_lock;
        if let Some(sheet) = self.channel_like(channel).and_then(|channel| self.sheet_mut(channel)) {
            sheet.blend = blend;
            sheet.adjustment = Adjustment { black_point, white_point, gamma, hue, saturation };
        }
    }

    /// Whether it is the material's own look, just as that is.
    pub fn is_untouched_base(&self) -> bool {
        let is_plain = |sheet: &Sheet| sheet.blend == Blend::Normal && sheet.adjustment.is_neutral();
        self.content == Content::Base
            && self.is_visible
            && self.opacity == 1.0
            && self.mask.is_none()
            && self.sheets.iter().all(is_plain)
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder(_))
    }

    pub fn children(&self) -> &[Self] {
        if let Content::Folder(children) = &self.content { children } else { &[] }
    }

    pub fn fill(&self) -> Option<&Arc<PaintMaterial>> {
        if let Content::Fill { material, .. } = &self.content { Some(material) } else { None }
    }

    /// Those of all its channels, and then its mask's.
    pub fn rasters(&self) -> impl Iterator<Item = &Arc<Raster>> {
        self.sheets.iter().flat_map(|sheet| &sheet.rasters).chain(self.mask.iter().flat_map(|mask| &mask.rasters))
    }

    /// The numbers that are worked out from its object's size and place, and so may outgrow those that were given.
    pub(super) fn measures(&self) -> Vec<f32> {
        let mut measures =
            Vec::from_iter(self.mask.iter().flat_map(|mask| mask.generator).map(|generator| generator.size));
        if let Some(decal) = &self.decal {
            measures.extend(&decal.frame.matrix());
        }
        if let Content::Fill { material, scale } = &self.content {
            measures.extend(scale);
            measures.extend(material.tilings().map(|tiling| tiling.size));
        }
        measures
    }

    /// With new ids, and the same tiles.
    pub fn duplicate(&self) -> Self {
        let mut copy = self.clone();
        Self::visit_mut(std::slice::from_mut(&mut copy), &mut |layer| layer.id = Self::new("", Content::Base).id);
        copy
    }

    /// These layers and all within them, top first, each with how deep it lies.
    pub fn walk(layers: &[Self]) -> impl Iterator<Item = (&Self, usize)> {
        let mut pending: Vec<_> = layers.iter().rev().map(|layer| (layer, 0)).collect();
        std::iter::from_fn(move || {
            let (layer, depth) = pending.pop()?;
            pending.extend(layer.children().iter().rev().map(|child| (child, depth + 1)));
            Some((layer, depth))
        })
    }

    /// In the order of `walk`.
    pub fn visit_mut(layers: &mut [Self], visit: &mut impl FnMut(&mut Self)) {
        for layer in layers {
            visit(layer);
            if let Content::Folder(children) = &mut layer.content {
                Self::visit_mut(children, visit);
            }
        }
    }
}
