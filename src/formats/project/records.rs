//! What `contents.json` holds. These types are the file format: change them only with its version.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::checked::Numbers;
use crate::material::{Factors, Sampler};
use crate::paint::LayerSettings;
use crate::scene::{PaintUvs, Properties};

pub const VERSION: u32 = 1;

#[derive(Deserialize)]
pub struct Versioned {
    pub version: u32,
}

/// Meshes, images and rasters are named by their entries in the archive.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Contents {
    pub version: u32,
    /// By an object's `model` key.
    pub models: BTreeMap<String, ModelRecord>,
    /// By a force's `model` key.
    pub stand_ins: BTreeMap<String, String>,
    /// By an object's name.
    pub paint: BTreeMap<String, PaintRecord>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelRecord {
    pub nodes: Vec<NodeRecord>,
    pub materials: Vec<MaterialRecord>,
    /// The file that Reload Model reads, and which part of it this is.
    #[serde(default)]
    pub source: Option<(String, Option<usize>)>,
    #[serde(default)]
    pub rigged: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NodeRecord {
    /// Those that differ from the defaults, as in the scene file.
    #[serde(serialize_with = "only_changed")]
    pub keys: Properties,
    pub parent: Option<usize>,
    /// Each mesh, and the index of its material.
    pub parts: Vec<(String, usize)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wires: Vec<String>,
}

fn only_changed<S: serde::Serializer>(properties: &Properties, to: S) -> Result<S::Ok, S::Error> {
    crate::checked::difference(&Properties::default(), properties).serialize(to)
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MaterialRecord {
    pub name: String,
    pub factors: Factors,
    pub emissive: [f32; 3],
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub double_sided: bool,
    pub unlit: bool,
    pub maps: [Option<MapRecord>; 5],
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapRecord {
    pub image: String,
    pub sampler: Sampler,
    pub uv_set: usize,
    pub offset: Numbers<2>,
    pub rotation: f32,
    pub scale: Numbers<2>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PaintRecord {
    /// For each material.
    pub uvs: Vec<Option<PaintUvs>>,
    pub channels: Vec<ChannelRecord>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChannelRecord {
    pub name: String,
    pub sizes: Vec<[u32; 2]>,
    pub layers: Vec<LayerRecord>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LayerRecord {
    pub settings: LayerSettings,
    pub content: ContentRecord,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ContentRecord {
    Look,
    /// For each material; `None` where it is bare.
    Pixels(Vec<Option<RasterRecord>>),
    Folder(Vec<LayerRecord>),
}

/// The image is a strip of tiles, one below the other.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RasterRecord {
    pub image: String,
    /// Where each goes, counted row by row.
    pub tiles: Vec<usize>,
}
