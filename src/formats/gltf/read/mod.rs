//! Reading: the container, its buffers and its extensions.
//!
//! The `gltf` crate gives the JSON its types. Its validation refuses files that every viewer opens, and its accessor
//! reader misreads quantised data, so indices are checked and accessors are read here.

mod accessors;
mod carried;
mod clips;
mod compression;
mod draco;
mod glossy;
mod gravity;
mod materials;
mod meshes;
mod nodes;
mod objects;
mod physics;
mod skins;
mod variants;

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use ::gltf::json::{self, Index, Root};
use anyhow::{Context, Result, ensure};
use base64::Engine;
use serde::Deserialize;
use serde_json::Value;

use crate::formats::files;
use crate::formats::gltf::extensions;
use crate::formats::stage::Stage;
use crate::scene::Model;

/// A parsed file with its buffers.
struct Asset<'a> {
    path: &'a Path,
    root: Root,
    /// The same, for extensions and extras.
    json: Value,
    buffers: Vec<Cow<'a, [u8]>>,
    /// The buffer views that were compressed.
    unpacked: HashMap<usize, Vec<u8>>,
    slots: variants::Slots,
}

fn item<'a, T>(items: &'a [T], index: Index<T>, what: &str) -> Result<&'a T> {
    items.get(index.value()).with_context(|| format!("it refers to {what} {}, which it does not have", index.value()))
}

fn index_in<T>(value: &Value) -> Option<Index<T>> {
    Some(Index::new(value.as_u64()?.try_into().ok()?))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn number(value: &Value, default: f32) -> f32 {
    value.as_f64().map_or(default, |number| (number as f32).clamp(-crate::checked::LARGEST, crate::checked::LARGEST))
}

fn numbers<const N: usize>(value: &Value, default: f32) -> [f32; N] {
    std::array::from_fn(|index| number(&value[index], default))
}

pub fn read(path: &Path, warnings: &mut Vec<String>, stage: Stage) -> Result<Model> {
    let bytes = files::read(path)?;
    let (text, mut binary) = split(&bytes)?;
    crate::limits::JSON_VALUES.check(text.iter().filter(|&&byte| byte == b',').count())?;
    let text = encoding_rs::UTF_8.decode(&text).0;
    let mut json: Value = serde_json::from_str(text.trim_end_matches('\0')).context("it is not valid glTF")?;
    let version =
        json["asset"]["version"].as_str().context("it is not valid glTF: it has no `asset` with a `version`")?;
    ensure!(version.split('.').next() == Some("2"), "it is glTF {version}, and only glTF 2 can be read");
    let least = json["asset"]["minVersion"].as_str().unwrap_or("2.0");
    ensure!(least == "2.0", "it needs a reader of glTF {least}, and Planetoid reads glTF 2.0");
    check_extensions(&json, warnings)?;
    // The crate insists on a list that the specification lets an empty scene leave out.
    for scene in
        json.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_object_mut)
    {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    // Nor does it know of channels without a node, so animations are read from the JSON itself.
    let animations = json.as_object_mut().and_then(|keys| keys.remove("animations"));
    let root = Root::deserialize(&json).context("it is not valid glTF")?;
    json["animations"] = animations.unwrap_or_default();
    let buffer = |(buffer, described): (&json::Buffer, &Value)| match &buffer.uri {
        _ if compression::meshopt(described)["fallback"] == true => Ok(Cow::default()),
        Some(uri) => {
            fetch(path, uri).with_context(|| format!("cannot read {}", file_name(uri).unwrap_or("a buffer".into())))
        }
        None => Ok(binary.take().unwrap_or_default()),
    };
    let buffers = root.buffers.iter().zip(list(&json["buffers"])).map(buffer).collect::<Result<_>>()?;
    stage.reach(0.1)?;
    let mut asset = Asset { path, root, slots: variants::Slots::of(&json), json, buffers, unpacked: HashMap::new() };
    asset.unpacked = compression::unpack_views(&asset)?;
    nodes::model(&asset, warnings, stage.part(0.1..1.0))
}

fn check_extensions(json: &Value, warnings: &mut Vec<String>) -> Result<()> {
    let is_unknown = |name: &&str| extensions::is_missed_in_view(name);
    let unknown = |key: &str| list(&json[key]).iter().filter_map(Value::as_str).filter(is_unknown);
    for name in unknown("extensionsRequired") {
        let only_changes_the_look = ["_materials_", "_texture_", "_lights_"].iter().any(|part| name.contains(part));
        ensure!(only_changes_the_look, "it needs the extension {name}, which Planetoid cannot read");
    }
    warnings.extend(
        unknown("extensionsRequired")
            .chain(unknown("extensionsUsed"))
            .map(|name| format!("the extension {name} is not shown")),
    );
    Ok(())
}

/// The JSON, and a GLB's binary chunk.
type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

/// Chunks of other kinds are skipped, as the specification asks.
fn split(bytes: &[u8]) -> Result<Chunks<'_>> {
    ensure!(!bytes.is_empty(), "the file is empty");
    ensure!(
        !bytes.starts_with(b"Kaydara FBX") && !bytes.starts_with(b"; FBX"),
        "it is an FBX file; give it a name that ends in .fbx"
    );
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.into(), None));
    }
    let field = |at: usize| {
        bytes.get(at..at + 4).map_or(usize::MAX, |field| bytemuck::pod_read_unaligned::<u32>(field) as usize)
    };
    ensure!(field(4) != 1, "it is glTF 1, and only glTF 2 can be read");
    ensure!(field(8) <= bytes.len(), "the file is cut off after {} bytes", bytes.len());
    let chunk = |start: usize| {
        Some((bytes.get(start + 4..start + 8)?, bytes[..field(8)].get(start + 8..)?.get(..field(start))?))
    };
    let (_, json) = chunk(12).filter(|(kind, _)| *kind == b"JSON").context("its GLB header is damaged")?;
    Ok((json.into(), chunk(20 + json.len()).filter(|(kind, _)| *kind == b"BIN\0").map(|(_, binary)| binary.into())))
}

fn fetch(holder: &Path, uri: &str) -> Result<Cow<'static, [u8]>> {
    let decode = percent_encoding::percent_decode_str;
    match uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
        Some((kind, data)) if kind.ends_with(";base64") => {
            Ok(base64::prelude::BASE64_STANDARD.decode(data).context("its embedded data is damaged")?.into())
        }
        Some((_, data)) => Ok(decode(data).collect()),
        None => files::read(&files::find_beside(holder, &decode(uri).decode_utf8_lossy())?),
    }
}

/// `None` if the URI holds its data itself.
fn file_name(uri: &str) -> Option<Cow<'_, str>> {
    (!uri.starts_with("data:")).then(|| percent_encoding::percent_decode_str(uri).decode_utf8_lossy())
}
