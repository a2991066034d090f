//! A channel: one property of an object's surface, as a tree of layers.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};

use super::{Content, Layer, LayerId, Raster};
use crate::checked;
use crate::material::{MapKind, Srgb};

/// What a channel does. Files and steps say it by the channel's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    BaseColor,
    Emissive,
    Roughness,
    Metallic,
    Occlusion,
    Normal,
    Mask,
}

impl Role {
    /// Those that drive the material, with their names, in the order of their discriminants.
    pub const DRIVING: [(Self, &str); 6] = [
        (Self::BaseColor, "base_color"),
        (Self::Emissive, "emissive"),
        (Self::Roughness, "roughness"),
        (Self::Metallic, "metallic"),
        (Self::Occlusion, "occlusion"),
        (Self::Normal, "normal"),
    ];

    pub fn of(name: &str) -> Self {
        Self::DRIVING.into_iter().find(|(_, known)| *known == name).map_or(Self::Mask, |(role, _)| role)
    }

    pub fn map_kind(self) -> Option<MapKind> {
        match self {
            Self::BaseColor => Some(MapKind::BaseColor),
            Self::Emissive => Some(MapKind::Emissive),
            Self::Roughness | Self::Metallic => Some(MapKind::MetallicRoughness),
            Self::Occlusion => Some(MapKind::Occlusion),
            Self::Normal => Some(MapKind::Normal),
            Self::Mask => None,
        }
    }

    /// What a brush of this colour leaves. A channel of one number takes the colour's grey.
    pub fn ink(self, Srgb(color): Srgb) -> Srgb {
        let grey =
            color.iter().zip([0.2126, 0.7152, 0.0722]).map(|(value, weight)| f32::from(*value) * weight).sum::<f32>();
        Srgb(if matches!(self, Self::Roughness | Self::Metallic | Self::Occlusion) {
            [grey.round() as u8; 3]
        } else {
            color
        })
    }

    /// What shows where no layer covers. Only base colour can be see-through.
    pub fn backdrop(self) -> [u8; 4] {
        match self {
            Self::BaseColor => [0; 4],
            Self::Emissive | Self::Metallic | Self::Mask => [0, 0, 0, 255],
            Self::Roughness | Self::Occlusion => [255; 4],
            Self::Normal => [128, 128, 255, 255],
        }
    }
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
}
