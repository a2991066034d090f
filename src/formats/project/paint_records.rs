//! The part of `contents.json` that describes an object's paint. The rules of [the rest](super::records) hold here too.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::checked::{self, Numbers};
use crate::paint::Generator;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PaintRecord {
    /// For each material.
    pub uvs: Vec<Option<PaintUvsRecord>>,
    /// For each material, its UDIM tile; or empty, if none has one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub udims: Vec<Option<u16>>,
    pub channels: Vec<ChannelRecord>,
    /// Top first.
    pub layers: Vec<LayerRecord>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PaintUvsRecord {
    Own,
    New,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChannelRecord {
    pub name: String,
    pub role: RoleRecord,
    pub sizes: Vec<[u32; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RoleRecord {
    BaseColor,
    Emissive,
    Roughness,
    Metallic,
    Occlusion,
    Normal,
    Height,
    Free,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LayerRecord {
    pub name: String,
    pub visible: bool,
    pub locked: bool,
    #[serde(deserialize_with = "checked::share")]
    pub opacity: f32,
    pub alpha_lock: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mask: Option<MaskRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decal: Option<DecalRecord>,
    pub sheets: Vec<SheetRecord>,
    pub content: ContentRecord,
}

/// What a layer has in one channel.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SheetRecord {
    /// An index into the object's channels.
    pub channel: usize,
    pub blend: BlendRecord,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<AdjustmentRecord>,
    /// In a layer of pixels, one for each material; `None` where it is bare.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rasters: Vec<Option<RasterRecord>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BlendRecord {
    Normal,
    Multiply,
    Screen,
    Overlay,
    Add,
    Darken,
    Lighten,
    SoftLight,
    ColorDodge,
    ColorBurn,
    Subtract,
    Color,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AdjustmentRecord {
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

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MaskRecord {
    /// Where it has no paint.
    pub white: bool,
    pub enabled: bool,
    /// For each material.
    pub sizes: Vec<[u32; 2]>,
    pub rasters: Vec<Option<RasterRecord>>,
    /// With the keys that a step gives it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generator: Option<Generator>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DecalRecord {
    pub motif: MotifRecord,
    /// In the model's space: its width, its height and its depth as vectors, and its middle.
    pub axes: [Numbers<3>; 3],
    pub position: Numbers<3>,
    pub aspect: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum MotifRecord {
    Image { image: String, source: String },
    Text(String),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum ContentRecord {
    /// The base layer: the material's own look.
    Look,
    Pixels,
    Fill {
        values: BTreeMap<RoleRecord, ValueRecord>,
        off: Vec<RoleRecord>,
        scale: Numbers<3>,
    },
    Folder(Vec<LayerRecord>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ValueRecord {
    Color([u8; 3]),
    Number(#[serde(deserialize_with = "checked::finite")] f32),
    Image(TilingRecord),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TilingRecord {
    pub image: String,
    /// The file that it was read from, or its name in the library.
    pub source: String,
    #[serde(deserialize_with = "checked::positive")]
    pub size: f32,
    #[serde(deserialize_with = "checked::finite")]
    pub depth: f32,
    pub tint: [u8; 3],
    pub component: Option<usize>,
    pub inverted: bool,
}

/// The image is a strip of tiles, one below the other.
#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RasterRecord {
    pub image: String,
    /// Where each goes, counted row by row.
    pub tiles: Vec<usize>,
}
