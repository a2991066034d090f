//! One layer of a channel: pixels, a folder, or the look that the model came with.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use macro_rules_attribute::macro_rules_derive;
use serde::{Deserialize, Serialize};

use super::Raster;
use crate::checked::{self, Patchable};

/// Never used twice, so a choice of layer outlasts renaming and undo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayerId(u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Blend {
    #[default]
    Normal,
    Multiply,
    Screen,
    Overlay,
    Add,
}

impl Blend {
    /// On stored values from 0 to 1.
    #[inline(always)]
    pub(super) fn mix(self, under: f32, over: f32) -> f32 {
        match self {
            Self::Normal => over,
            Self::Multiply => under * over,
            Self::Screen => under + over - under * over,
            Self::Overlay if under <= 0.5 => 2.0 * under * over,
            Self::Overlay => 1.0 - 2.0 * (1.0 - under) * (1.0 - over),
            Self::Add => (under + over).min(1.0),
        }
    }
}

#[macro_rules_derive(Patchable!)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LayerSettings {
    pub name: String,
    pub visible: bool,
    pub locked: bool,
    #[serde(deserialize_with = "checked::share")]
    pub opacity: f32,
    /// Paint changes its colours, but not where it covers.
    pub alpha_lock: bool,
    pub blend: Blend,
}

impl Default for LayerSettings {
    fn default() -> Self {
        Self {
            name: "Layer".into(),
            visible: true,
            locked: false,
            opacity: 1.0,
            alpha_lock: false,
            blend: Blend::Normal,
        }
    }
}

impl LayerSettings {
    /// Whether it is laid over what is below just as it is.
    pub fn is_plain(&self) -> bool {
        self.visible && self.opacity == 1.0 && self.blend == Blend::Normal
    }
}

#[derive(Clone, PartialEq)]
pub enum Content {
    /// The material's own look. It takes no memory, and its maps stay on their own UVs.
    Base,
    /// A raster for each of the object's materials.
    Pixels(Vec<Arc<Raster>>),
    /// Top first. With the normal blend mode, its layers blend straight through onto what is below it.
    Folder(Vec<Layer>),
}

#[derive(Clone, PartialEq)]
pub struct Layer {
    pub id: LayerId,
    pub settings: LayerSettings,
    pub content: Content,
}

impl Layer {
    pub fn new(name: &str, content: Content) -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        let id = LayerId(NEXT.fetch_add(1, Ordering::Relaxed));
        Self { id, settings: LayerSettings { name: name.into(), ..LayerSettings::default() }, content }
    }

    pub fn name(&self) -> &str {
        &self.settings.name
    }

    pub fn children(&self) -> &[Self] {
        if let Content::Folder(children) = &self.content { children } else { &[] }
    }

    pub fn rasters(&self) -> &[Arc<Raster>] {
        if let Content::Pixels(rasters) = &self.content { rasters } else { &[] }
    }

    /// With new ids, and the same tiles.
    pub fn duplicate(&self) -> Self {
        let content = match &self.content {
            Content::Folder(children) => Content::Folder(children.iter().map(Self::duplicate).collect()),
            other => other.clone(),
        };
        Self { settings: self.settings.clone(), ..Self::new("", content) }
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

    pub fn visit_mut(layers: &mut [Self], visit: &mut impl FnMut(&mut Self)) {
        for layer in layers {
            visit(layer);
            if let Content::Folder(children) = &mut layer.content {
                Self::visit_mut(children, visit);
            }
        }
    }
}
