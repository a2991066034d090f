//! A smart material: a folder of fills and generators, which suits itself to any object.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::{
    Blend, ChannelValue, Content, Generator, Layer, LayerId, Mask, PaintMaterial, PaintStack, Place, Recipe, Role,
    height,
};
use crate::checked::{self, Names};
use crate::geometry::Vec3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SmartMaterial {
    pub name: String,
    /// Of the object that it was made for. On a larger one, its patterns and its height grow in step.
    #[serde(default = "one", deserialize_with = "checked::positive")]
    pub radius: f32,
    /// Of the whole folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generator: Option<Generator>,
    /// Top first.
    #[serde(rename = "layer")]
    pub layers: Vec<SmartLayer>,
}

/// A fill, or else a folder of `layers`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SmartLayer {
    pub name: String,
    #[serde(default = "one", deserialize_with = "checked::share")]
    pub opacity: f32,
    /// By the names of the channels' roles.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub blend: BTreeMap<String, Blend>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fill: Option<Recipe>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generator: Option<Generator>,
    #[serde(default, rename = "layer", skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<SmartLayer>,
}

fn one() -> f32 {
    1.0
}

/// The object that a smart material is laid on.
pub struct Wearer<'a> {
    pub scale: Vec3,
    /// In metres.
    pub radius: f32,
    /// For the channels that it lacks.
    pub sizes: &'a [[u32; 2]],
    pub read: &'a dyn Fn(&Recipe) -> Result<PaintMaterial>,
}

impl SmartMaterial {
    pub fn built_in() -> &'static [Self] {
        static ALL: LazyLock<Vec<SmartMaterial>> = LazyLock::new(|| {
            let file: Result<BTreeMap<String, _>, _> =
                toml::from_str(include_str!("../../assets/smart-materials.toml"));
            file.expect("a test reads this file").into_values().next().unwrap_or_default()
        });
        &ALL
    }

    /// The last of this name, in any letter case if none has it exactly.
    pub fn find<'a>(among: impl IntoIterator<Item = &'a Self> + Clone, name: &str) -> Result<&'a Self> {
        let found = among
            .clone()
            .into_iter()
            .filter(|own| checked::is_alike(&own.name, name))
            .max_by_key(|own| own.name == name);
        found.ok_or_else(|| {
            anyhow!(checked::unknown("smart material", name, among.into_iter().map(|own| own.name.as_str())))
        })
    }

    /// With words for each thing that had to be left out.
    pub fn of_folder(name: &str, stack: &PaintStack, folder: &Layer, radius: f32) -> Result<(Self, Vec<String>)> {
        let mut lost = Vec::new();
        let layers = SmartLayer::all_of(folder.children(), stack, &mut lost);
        ensure!(!layers.is_empty(), "{} is not a folder with a fill in it", folder.name);
        if folder.opacity < 1.0
            || folder.sheets.iter().any(|sheet| sheet.blend != Blend::Normal || !sheet.adjustment.is_neutral())
        {
            lost.push(format!("the opacity, blend mode and levels of {} itself", folder.name));
        }
        let generator = generator_of(folder, &mut lost);
        Ok((Self { name: name.into(), radius, generator, layers }, lost))
    }

    /// Returns its folder.
    pub fn lay(&self, stack: &mut PaintStack, place: Place, wearer: &Wearer) -> Result<LayerId> {
        let Self { name, generator, layers, .. } = self.clone();
        let folder = SmartLayer { name, opacity: 1.0, blend: BTreeMap::new(), fill: None, generator, layers };
        let id = folder.lay(stack, place, wearer, wearer.radius / self.radius)?;
        stack.layers.check_limits().map(|()| id)
    }

    /// Its fills and folders, each before those within it.
    pub fn visit_mut(&mut self, mut visit: impl FnMut(&mut SmartLayer) -> Result<()>) -> Result<()> {
        let mut pending = Vec::from_iter(self.layers.iter_mut().rev());
        while let Some(layer) = pending.pop() {
            visit(layer)?;
            pending.extend(layer.layers.iter_mut().rev());
        }
        Ok(())
    }
}

fn generator_of(layer: &Layer, lost: &mut Vec<String>) -> Option<Generator> {
    let mask = layer.mask.as_ref().filter(|mask| mask.is_enabled)?;
    if mask.rasters.iter().any(|raster| !raster.is_empty()) || mask.generator.is_none() && !mask.is_white {
        lost.push(format!("what is painted in the mask of {}", layer.name));
    }
    mask.generator
}

impl SmartLayer {
    fn all_of(layers: &[Layer], stack: &PaintStack, lost: &mut Vec<String>) -> Vec<Self> {
        let one = |layer: &Layer| {
            let (fill, layers) =
                (layer.fill().filter(|_| layer.decal.is_none()), Self::all_of(layer.children(), stack, lost));
            if fill.is_none() && layers.is_empty() || !layer.is_visible {
                lost.push(format!("the layer {}", layer.name));
                return None;
            }
            if layer.sheets.iter().any(|sheet| !sheet.adjustment.is_neutral()) {
                lost.push(format!("the levels and hue of {}", layer.name));
            }
            let blends = stack
                .channels
                .iter()
                .filter_map(|channel| Some((channel.role.name().into(), layer.sheet(channel.id)?.blend)));
            Some(Self {
                name: layer.name.clone(),
                opacity: layer.opacity,
                blend: blends.filter(|(_, blend)| *blend != Blend::Normal).collect(),
                fill: fill.map(|material| Recipe::of(material)),
                generator: generator_of(layer, lost),
                layers,
            })
        };
        layers.iter().filter_map(one).collect()
    }

    fn lay(&self, stack: &mut PaintStack, place: Place, wearer: &Wearer, growth: f32) -> Result<LayerId> {
        ensure!(self.fill.is_some() == self.layers.is_empty(), "{} needs either a `fill` or layers", self.name);
        let name = Names::of(stack.layers.all().map(|layer| layer.name.as_str())).claim(&self.name);
        let layer = Layer { opacity: self.opacity, ..Layer::new(&name, Content::Folder(Vec::new())) };
        let id = layer.id;
        stack.layers.insert(layer, place)?;
        if let Some(recipe) = &self.fill {
            stack.fill(id, Arc::new(grown((wearer.read)(recipe)?, growth)), wearer.scale, wearer.sizes)?;
        }
        for within in self.layers.iter().rev() {
            within.lay(stack, Place::Into(id), wearer, growth)?;
        }
        let blends = Vec::from_iter(
            stack.channels.iter().filter_map(|channel| Some((channel.id, *self.blend.get(channel.role.name())?))),
        );
        let (sizes, layer) = (stack.finest_sizes(), stack.layers.get_mut(id)?);
        for (channel, blend) in blends {
            layer.sheet_mut(channel).into_iter().for_each(|sheet| sheet.blend = blend);
        }
        let generator = self.generator.map(|own| Generator { size: own.size * growth, ..own });
        layer.mask = generator.map(|_| Mask { generator, ..Mask::new(false, &sizes) });
        Ok(id)
    }
}

fn grown(mut material: PaintMaterial, growth: f32) -> PaintMaterial {
    let raised = |metres: f32| (metres * growth).clamp(-height::MOST_METRES, height::MOST_METRES);
    for (role, value) in &mut material.values {
        match value {
            ChannelValue::Image(tiling) => (tiling.size, tiling.depth) = (tiling.size * growth, raised(tiling.depth)),
            ChannelValue::Number(metres) if *role == Role::Height => *metres = raised(*metres),
            ChannelValue::Number(_) | ChannelValue::Color(_) => {}
        }
    }
    material
}
