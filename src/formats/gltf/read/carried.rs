//! What a file holds that Planetoid has no use for, put by for its export.
//!
//! It is the file's own JSON with all else taken out. `scene` is the default scene itself, a node's `light` is its light,
//! each `bufferView` is the index of a blob, and `points` says whether an extension may hold indices.

use std::collections::{BTreeSet, HashMap};

use ::gltf::json::Index;
use serde_json::{Map, Value, json};

use super::materials::image_file;
use super::{Asset, accessors, list};
use crate::formats::gltf::{EXTRAS, extensions};
use crate::geometry::UV_SETS;
use crate::scene::Carried;

/// Of one of the file's objects: its `extras`, its unknown extensions, and these keys.
pub fn remainder(holder: &Value, keys: &[&str]) -> Value {
    let mut kept: Map<_, _> = keys.iter().filter_map(|&key| Some((key.to_owned(), holder.get(key)?.clone()))).collect();
    let mut extras = holder["extras"].clone();
    extras.as_object_mut().map(|extras| extras.shift_remove(EXTRAS));
    let unknown = holder["extensions"].as_object().into_iter().flatten();
    let unknown = unknown.filter(|(name, content)| extensions::is_carried(name, content));
    let unknown: Map<_, _> = unknown.map(|(name, content)| (name.clone(), content.clone())).collect();
    let others = [("extras".to_owned(), extras), ("extensions".to_owned(), unknown.into())];
    kept.extend(others.into_iter().filter(|(_, value)| !value.is_null() && *value != json!({})));
    kept.into()
}

/// `lost` has what is known so far to be lost.
pub fn carried(asset: &Asset, mut lost: Vec<String>) -> Carried {
    let file = &asset.json;
    let each = |key: &str, keep: &dyn Fn(&Value) -> Value| list(&file[key]).iter().map(keep).collect::<Value>();
    let mut json = remainder(file, &["cameras", "materials", "textures", "samplers", "extensionsRequired"]);
    json["asset"] = remainder(&file["asset"], &["copyright"]);
    json["scene"] = remainder(&file["scenes"][file["scene"].as_u64().unwrap_or(0) as usize], &["name"]);
    json["nodes"] = each("nodes", &|node| {
        let mut kept = remainder(node, &["name", "camera", "mesh"]);
        if let Some(light) = node["extensions"]["KHR_lights_punctual"]["light"].as_u64() {
            kept["light"] = remainder(&file["extensions"]["KHR_lights_punctual"]["lights"][light as usize], &["name"]);
        }
        kept
    });
    json["meshes"] = each("meshes", &|mesh| {
        let mut kept = remainder(mesh, &["name"]);
        kept["primitives"] = list(&mesh["primitives"]).iter().map(|own| own["extras"].clone()).collect();
        kept
    });
    json["animations"] = each("animations", &|animation| remainder(animation, &[]));
    json["images"] = each("images", &|image| remainder(image, &["name"]));
    let used = list(&file["extensionsUsed"]).iter().filter_map(Value::as_str);
    json["extensionsUsed"] = used.filter(|name| !extensions::is_read(name)).collect();

    let mut points = false;
    extensions::visit(&mut json, "extensions", &mut |all| {
        let mut all = all.as_object().into_iter().flatten();
        points |= all.any(|(name, content)| extensions::is_carried(name, content) && extensions::may_point(content));
    });
    json["points"] = points.into();
    let blobs = if points { blobs(asset, &mut json) } else { Vec::new() };
    lost.extend(losses(file));
    Carried { json, blobs, lost: Vec::from_iter(BTreeSet::from_iter(lost)) }
}

/// The buffer views that extensions name, and every image, since any may be theirs. Each is kept once.
fn blobs(asset: &Asset, json: &mut Value) -> Vec<Vec<u8>> {
    let (mut blobs, mut places, mut bytes) = (Vec::new(), HashMap::new(), 0);
    // Views may overlap, so that a small file could otherwise fill the memory.
    let mut keep = |key: String, read: &dyn Fn() -> Option<Vec<u8>>| {
        *places.entry(key).or_insert_with(|| {
            let blob = read().filter(|blob| crate::limits::FILE_BYTES.check(bytes + blob.len()).is_ok());
            bytes += blob.as_ref().map_or(0, Vec::len);
            blobs.push(blob.unwrap_or_default());
            blobs.len() - 1
        })
    };
    extensions::visit(json, "bufferView", &mut |view| {
        let index = Index::new(view.as_u64().and_then(|index| index.try_into().ok()).unwrap_or(u32::MAX));
        *view = keep(view.to_string(), &|| accessors::view(asset, index).ok().map(<[u8]>::to_vec)).into();
    });
    for (index, image) in list(&asset.json["images"]).iter().enumerate() {
        let key = image.get("uri").unwrap_or(&image["bufferView"]).to_string();
        json["images"][index]["bufferView"] = keep(key, &|| image_file(asset, index).ok().map(Into::into)).into();
    }
    blobs
}

/// An extension that does not come out again is found by the writer.
fn losses(file: &Value) -> Vec<String> {
    let primitives = || list(&file["meshes"]).iter().flat_map(|mesh| list(&mesh["primitives"]));
    let names = |attributes: &'_ Value| Vec::from_iter(attributes.as_object().into_iter().flat_map(Map::keys).cloned());
    let is_shape = |name: &str| ["POSITION", "NORMAL", "TANGENT"].contains(&name);
    let is_read = |name: &str| match name.split_once('_').and_then(|(kind, set)| Some((kind, set.parse().ok()?))) {
        Some(("TEXCOORD", set)) => (0..UV_SETS).contains(&set),
        Some(("JOINTS" | "WEIGHTS", set)) => set < 4,
        Some(("COLOR", set)) => set == 0,
        _ => is_shape(name),
    };
    let attributes = primitives().flat_map(|own| names(&own["attributes"])).filter(|name| !is_read(name));
    let morphed = primitives().flat_map(|own| list(&own["targets"])).flat_map(names).filter(|name| !is_shape(name));
    let is_hidden = |node: &Value| node["extensions"]["KHR_node_visibility"]["visible"] == false;
    let has_extras = |key: &str| list(&file[key]).iter().any(|own| remainder(own, &[]) != json!({}));
    let others = [
        (list(&file["scenes"]).len() > 1, "every scene but the default one"),
        (list(&file["nodes"]).iter().any(is_hidden), "for other programs, the meshes of nodes that are hidden"),
        (
            ["skins", "accessors", "bufferViews", "buffers"].into_iter().any(has_extras),
            "the `extras` of skins and buffers",
        ),
    ];
    let attributes = attributes.map(|name| format!("the vertex attribute {name}"));
    let others = others.into_iter().filter(|(holds, _)| *holds).map(|(_, words)| words.to_owned());
    attributes.chain(morphed.map(|name| format!("the morphing of {name}"))).chain(others).collect()
}
