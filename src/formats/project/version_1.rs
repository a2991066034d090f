//! Version 1 of a project, in which each channel had a tree of layers to itself. All else is as it is now.

use serde::Deserialize;

use super::paint_records::{
    BlendRecord, ChannelRecord, ContentRecord, LayerRecord, PaintRecord, PaintUvsRecord, RasterRecord, RoleRecord,
    SheetRecord,
};
use super::records::{Contents, VERSION};
use crate::checked;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Paint {
    uvs: Vec<Option<PaintUvsRecord>>,
    channels: Vec<Channel>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Channel {
    name: String,
    sizes: Vec<[u32; 2]>,
    layers: Vec<Layer>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Layer {
    settings: Settings,
    content: Content,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    name: String,
    visible: bool,
    locked: bool,
    #[serde(deserialize_with = "checked::share")]
    opacity: f32,
    alpha_lock: bool,
    blend: BlendRecord,
}

impl Default for Settings {
    fn default() -> Self {
        let blend = BlendRecord::Normal;
        Self { name: "Layer".into(), visible: true, locked: false, opacity: 1.0, alpha_lock: false, blend }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Content {
    Look,
    Pixels(Vec<Option<RasterRecord>>),
    Folder(Vec<Layer>),
}

pub fn migrate(Contents { models, stand_ins, paint, sky, .. }: Contents<Paint>) -> Contents {
    let paint = paint.into_iter().map(|(name, paint)| (name, as_one_stack(paint))).collect();
    Contents { version: VERSION, models, stand_ins, paint, sky, sounds: Default::default() }
}

/// Each tree becomes a run of layers that have just that channel.
fn as_one_stack(Paint { uvs, channels }: Paint) -> PaintRecord {
    let mut stack = PaintRecord { uvs, ..PaintRecord::default() };
    for (index, Channel { name, sizes, layers }) in channels.into_iter().enumerate() {
        stack.channels.push(ChannelRecord { role: role_of(&name), name, sizes });
        stack.layers.extend(in_channel(layers, index));
    }
    stack
}

/// There was no height, so a channel of that name is a free one.
fn role_of(name: &str) -> RoleRecord {
    match name {
        "base_color" => RoleRecord::BaseColor,
        "emissive" => RoleRecord::Emissive,
        "roughness" => RoleRecord::Roughness,
        "metallic" => RoleRecord::Metallic,
        "occlusion" => RoleRecord::Occlusion,
        "normal" => RoleRecord::Normal,
        _ => RoleRecord::Free,
    }
}

fn in_channel(layers: Vec<Layer>, channel: usize) -> Vec<LayerRecord> {
    let layer = |Layer { settings: Settings { name, visible, locked, opacity, alpha_lock, blend }, content }| {
        let (content, rasters) = match content {
            Content::Look => (ContentRecord::Look, Vec::new()),
            Content::Pixels(rasters) => (ContentRecord::Pixels, rasters),
            Content::Folder(children) => (ContentRecord::Folder(in_channel(children, channel)), Vec::new()),
        };
        let sheets = vec![SheetRecord { channel, blend, adjustment: None, rasters }];
        LayerRecord { name, visible, locked, opacity, alpha_lock, mask: None, decal: None, sheets, content }
    };
    layers.into_iter().map(layer).collect()
}
