//! What `contents.json` holds. These types are the file format: they may gain keys that have a default, and
//! change in any other way only with its version.
//!
//! None holds a type of the running program, so that renaming or adding a field there cannot change what is stored.

use std::collections::BTreeMap;

use anyhow::{Context, bail};
use nalgebra::UnitQuaternion;
use serde::{Deserialize, Serialize};

use super::paint_records::PaintRecord;
use super::{CONTENTS, version_1};
use crate::checked::{self, Numbers};

pub const VERSION: u32 = 2;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// Meshes, images and rasters are named by their entries in the archive.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Contents<Paint = PaintRecord> {
    pub version: u32,
    /// By an object's `model` key.
    pub models: BTreeMap<String, ModelRecord>,
    /// By a force's `model` key.
    pub stand_ins: BTreeMap<String, String>,
    /// By an object's name.
    pub paint: BTreeMap<String, Paint>,
    /// If the environment's sky is an image.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sky: Option<SkyRecord>,
    /// By a sound's `path`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sounds: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SkyRecord {
    pub image: String,
    /// The file that it was read from.
    pub source: String,
}

impl Contents {
    pub fn parse(bytes: &[u8]) -> anyhow::Result<Self> {
        let Versioned { version } = serde_json::from_slice(bytes).context(CONTENTS)?;
        match version {
            1 => serde_json::from_slice(bytes).map(version_1::migrate).context(CONTENTS),
            VERSION => serde_json::from_slice(bytes).context(CONTENTS),
            _ => bail!("this is version {version}, and this Planetoid reads up to version {VERSION}"),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelRecord {
    pub nodes: Vec<NodeRecord>,
    pub materials: Vec<MaterialRecord>,
    /// The file that Reload Model reads, and which part of it this is.
    #[serde(default)]
    pub source: Option<(String, Option<usize>)>,
    /// Its file has a rig, and the project has not.
    #[serde(default)]
    pub rigged: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rig: Option<String>,
    /// Its joints may not be where they were when its meshes were put at rest.
    #[serde(default, skip_serializing_if = "is::<false>")]
    pub edited: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub carried: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map_origin: Option<[f64; 3]>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NodeRecord {
    #[serde(serialize_with = "with_wide_numbers")]
    pub keys: NodeKeysRecord,
    pub parent: Option<usize>,
    /// Each mesh, and the index of its material.
    pub parts: Vec<(String, usize)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wires: Vec<String>,
    /// Its number and its name in its file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub identity: Option<(usize, String)>,
}

/// Version 1 writes a node's numbers with all the digits of an `f64`, as they come out of a JSON value.
fn with_wide_numbers<S: serde::Serializer>(keys: &NodeKeysRecord, to: S) -> Result<S::Ok, S::Error> {
    serde_json::to_value(keys).map_err(serde::ser::Error::custom)?.serialize(to)
}

/// Only those that differ from their defaults are written. An object's other keys mean nothing here, and are ignored.
#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct NodeKeysRecord {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(skip_serializing_if = "is_all::<0>")]
    pub position: Numbers<3>,
    #[serde(with = "checked::rotation", skip_serializing_if = "is_unturned")]
    pub rotation: UnitQuaternion<f32>,
    #[serde(skip_serializing_if = "is_all::<1>")]
    pub scale: Numbers<3>,
    #[serde(skip_serializing_if = "is::<true>")]
    pub visible: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub light: Option<LightRecord>,
    #[serde(skip_serializing_if = "is::<false>")]
    pub start: bool,
}

impl Default for NodeKeysRecord {
    fn default() -> Self {
        Self {
            name: String::new(),
            position: Numbers([0.0; 3]),
            rotation: UnitQuaternion::identity(),
            scale: Numbers([1.0; 3]),
            visible: true,
            light: None,
            start: false,
        }
    }
}

fn is<const VALUE: bool>(flag: &bool) -> bool {
    *flag == VALUE
}

fn is_all<const VALUE: u8>(numbers: &Numbers<3>) -> bool {
    numbers.0 == [f32::from(VALUE); 3]
}

fn is_unturned(rotation: &UnitQuaternion<f32>) -> bool {
    rotation.coords == UnitQuaternion::identity().coords
}

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LightRecord {
    pub kind: LightKindRecord,
    /// As `#rrggbb`.
    pub color: String,
    #[serde(deserialize_with = "checked::not_negative")]
    pub intensity: f32,
    #[serde(deserialize_with = "checked::not_negative")]
    pub range: f32,
    #[serde(deserialize_with = "checked::within::<0, 90, 1, _>")]
    pub inner_angle: f32,
    #[serde(deserialize_with = "checked::within::<0, 90, 1, _>")]
    pub outer_angle: f32,
    #[serde(skip_serializing_if = "is::<true>")]
    pub shadows: bool,
}

impl Default for LightRecord {
    fn default() -> Self {
        Self {
            kind: LightKindRecord::Point,
            color: "#ffffff".into(),
            intensity: 10.0,
            range: 0.0,
            inner_angle: 0.0,
            outer_angle: 45.0,
            shadows: true,
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LightKindRecord {
    Point,
    Spot,
    Directional,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MaterialRecord {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<usize>,
    pub factors: FactorsRecord,
    pub emissive: [f32; 3],
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub double_sided: bool,
    pub unlit: bool,
    pub maps: [Option<MapRecord>; 5],
    /// Those that differ from their defaults, by their names in glTF's extensions.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub extension_factors: BTreeMap<String, Vec<f32>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub extension_maps: BTreeMap<String, MapRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<(String, MaterialRecord)>,
}

impl MaterialRecord {
    /// Its variants' too.
    pub fn images(&self) -> impl Iterator<Item = &String> {
        let all = std::iter::once(self).chain(self.variants.iter().map(|(_, variant)| variant));
        all.flat_map(|own| own.maps.iter().flatten().chain(own.extension_maps.values())).map(|map| &map.image)
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct FactorsRecord {
    pub base_color: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    pub alpha: AlphaRecord,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AlphaRecord {
    Opaque,
    Mask(f32),
    Blend,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapRecord {
    pub image: String,
    pub sampler: SamplerRecord,
    pub uv_set: usize,
    pub offset: Numbers<2>,
    pub rotation: f32,
    pub scale: Numbers<2>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SamplerRecord {
    pub wrap: [WrapRecord; 2],
    pub nearest: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WrapRecord {
    Repeat,
    Mirror,
    Clamp,
}
