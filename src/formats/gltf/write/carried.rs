//! Putting back what models carry from their files: names, cameras, `extras` and unknown extensions.
//!
//! An unknown extension may hold the index of anything. So one model, the *host*, gets its file's own indices for its
//! nodes, meshes, materials, textures, images, samplers and cameras, and all else comes after them. Of other models, only
//! extensions without whole numbers are kept.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::{Writer, meshes};
use crate::formats::gltf::extensions::{self, AVATARS};
use crate::formats::material_keys::map_path;
use crate::geometry::{Mesh, Vec3};
use crate::material::MapKind;
use crate::scene::{Carried, Object, Scene};

/// The host's indices.
#[derive(Default)]
pub struct Seats<'a> {
    host: Option<&'a Arc<Carried>>,
    /// Each list, and an index in it that is still to be taken.
    free: HashSet<(&'static str, usize)>,
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn index_of(value: &Value) -> usize {
    value.as_u64().map_or(usize::MAX, |index| index as usize)
}

pub fn json_of(owner: &Object) -> &Value {
    owner.belongings.carried.as_ref().map_or(&Value::Null, |carried| &carried.json)
}

/// Whether it would come out as a VRM.
pub fn is_avatar(scene: &Scene) -> bool {
    host_of(scene).is_some_and(|host| has_avatar(host))
}

fn has_avatar(carried: &Carried) -> bool {
    AVATARS.iter().any(|name| carried.json["extensions"][name].is_object())
}

fn host_of(scene: &Scene) -> Option<&Arc<Carried>> {
    let all = scene.owners().filter_map(|owner| owner.belongings.carried.as_ref());
    all.filter(|carried| carried.json["points"] == true).min_by_key(|carried| !has_avatar(carried))
}

fn is_host(writer: &Writer, owner: &Object) -> bool {
    writer.seats.host.zip(owner.belongings.carried.as_ref()).is_some_and(|(host, own)| Arc::ptr_eq(host, own))
}

/// Before anything else is written. Until they are taken, the host's indices have what its file had there.
pub fn reserve_seats(writer: &mut Writer) {
    let Some(host) = host_of(writer.scene) else { return };
    writer.seats.host = Some(host);
    for list in ["nodes", "meshes", "materials", "textures", "images", "samplers", "cameras"] {
        for (index, item) in items(&host.json[list]).iter().enumerate() {
            let mut item = match list {
                "nodes" | "meshes" => json!({ "name": item["name"].as_str().unwrap_or_default() }),
                _ => item.as_object().cloned().unwrap_or_default().into(),
            };
            if list == "images" {
                let blob = host.blobs.get(index_of(&item["bufferView"]));
                item["mimeType"] = blob.and_then(|blob| mime_type(blob)).unwrap_or("image/png").into();
            }
            write_blobs(writer, host, &mut item);
            writer.push(list, item);
            writer.seats.free.insert((list, index));
        }
    }
}

fn mime_type(file: &[u8]) -> Option<&'static str> {
    image::guess_format(file)
        .ok()
        .map(|format| format.to_mime_type())
        .or(file.starts_with(b"\xabKTX").then_some("image/ktx2"))
}

/// What could not be read becomes a white pixel, since a buffer view cannot be empty.
fn write_blobs(writer: &mut Writer, carried: &Carried, holder: &mut Value) {
    extensions::visit(holder, "bufferView", &mut |view| {
        let white = || crate::formats::images::encode_png(&image::RgbaImage::from_pixel(1, 1, [255; 4].into()));
        *view = match carried.blobs.get(index_of(view)).filter(|blob| !blob.is_empty()) {
            Some(blob) => meshes::view(writer, blob).into(),
            None => meshes::view(writer, &white().unwrap_or_default()).into(),
        };
    });
}

/// Puts an item at the index that it had in its file, if that is kept for it, and otherwise at the end.
pub fn seat(writer: &mut Writer, owner: &Object, list: &'static str, number: Option<usize>, item: Value) -> usize {
    match number.filter(|number| is_host(writer, owner) && writer.seats.free.remove(&(list, *number))) {
        Some(number) => {
            writer.lists[list][number] = item;
            number
        }
        None => writer.push(list, item),
    }
}

/// The host's image that is this very file.
pub fn seated_image(writer: &Writer, file: &[u8]) -> Option<usize> {
    let host = writer.seats.host?;
    let is_it = |image: &Value| host.blobs.get(index_of(&image["bufferView"])).is_some_and(|blob| blob == file);
    items(&host.json["images"]).iter().position(is_it)
}

/// Adds the `extras` and the unknown extensions of what `find` picks from a model's carried JSON.
pub fn restore(writer: &mut Writer, owner: &Object, holder: &mut Value, find: impl FnOnce(&Value) -> &Value) {
    let Some(carried) = &owner.belongings.carried else { return };
    let original = find(&carried.json);
    add_extras(writer, owner, holder, &original["extras"]);
    for (name, content) in original["extensions"].as_object().into_iter().flatten() {
        if extensions::is_carried(name, content) && (is_host(writer, owner) || !extensions::may_point(content)) {
            let mut content = content.clone();
            write_blobs(writer, carried, &mut content);
            holder["extensions"][name] = content;
        } else if !extensions::is_read(name) {
            warn_of_extension(writer, owner, name);
        }
    }
}

fn add_extras(writer: &mut Writer, owner: &Object, holder: &mut Value, extras: &Value) {
    match (holder.get_mut("extras"), extras) {
        (_, Value::Null) => {}
        (None, _) => holder["extras"] = extras.clone(),
        (Some(Value::Object(own)), Value::Object(others)) => {
            others.iter().for_each(|(key, value)| _ = own.entry(key).or_insert_with(|| value.clone()))
        }
        _ => writer.warn_once(format!("{}: an `extras` that is no JSON object is left out", owner.name())),
    }
}

fn warn_of_extension(writer: &mut Writer, owner: &Object, name: &str) {
    writer.warn_once(format!(
        "{}: the extension {name} is left out, since what it points to cannot be kept",
        owner.name()
    ));
}

/// The same for a node, with its camera.
pub fn restore_node(writer: &mut Writer, owner: &Object, number: usize, node: &mut Value) {
    restore(writer, owner, node, |carried| &carried["nodes"][number]);
    let camera = index_of(&json_of(owner)["nodes"][number]["camera"]);
    if let Some(json) = json_of(owner)["cameras"].get(camera) {
        node["camera"] = seat(writer, owner, "cameras", Some(camera), json.clone()).into();
    }
}

/// The same for a material. Extensions that used one of its maps get the map that has taken its place, with the paint.
pub fn restore_material(writer: &mut Writer, owner: &Object, number: usize, material: &mut Value) {
    restore(writer, owner, material, |carried| &carried["materials"][number]);
    if !is_host(writer, owner) {
        return;
    }
    let texture_in =
        |material: &Value, kind| map_path(kind).iter().fold(material, |value, key| &value[key])["index"].clone();
    for kind in MapKind::CORE {
        let (old, new) = (texture_in(&json_of(owner)["materials"][number], kind), texture_in(material, kind));
        let image_of =
            |texture: &Value| writer.lists.get("textures").map(|all| all[index_of(texture)]["source"].clone());
        if new.is_null() || image_of(&old) == image_of(&new) {
            continue;
        }
        for (_, content) in material.get_mut("extensions").and_then(Value::as_object_mut).into_iter().flatten() {
            extensions::visit(content, "index", &mut |index| {
                if *index == old {
                    index.clone_from(&new)
                }
            });
        }
        writer.repainted.push((number, kind, [old, new]));
    }
}

/// VRM 0 describes each material a second time, for Unity's shaders.
fn repaint_avatar(root: &mut Value, repainted: &[(usize, MapKind, [Value; 2])]) {
    for (number, kind, [old, new]) in repainted {
        let Some(own) = root.pointer_mut(&format!("/extensions/VRM/materialProperties/{number}")) else { continue };
        if let Some(textures) = own.get_mut("textureProperties").and_then(Value::as_object_mut) {
            textures.values_mut().filter(|texture| *texture == old).for_each(|texture| texture.clone_from(new));
            textures.extend((*kind == MapKind::BaseColor).then(|| ("_MainTex".into(), new.clone())));
        }
        if let Some(color) = own.pointer_mut("/vectorProperties/_Color").filter(|_| *kind == MapKind::BaseColor) {
            *color = json!([1, 1, 1, 1]);
        }
    }
}

/// Fills the host's indices that nothing took, and adds what the models' files said of themselves as wholes.
pub fn finish(writer: &mut Writer, root: &mut Value, scene: &mut Value) {
    let mut seen = HashSet::new();
    let is_new =
        |owner: &&Arc<Object>| owner.belongings.carried.as_ref().is_some_and(|own| seen.insert(Arc::as_ptr(own)));
    let owners: Vec<_> = writer.scene.owners().filter(is_new).collect();
    let copyrights: BTreeSet<&str> =
        owners.iter().filter_map(|owner| json_of(owner)["asset"]["copyright"].as_str()).collect();
    if !copyrights.is_empty() {
        root["asset"]["copyright"] = Vec::from_iter(copyrights).join("; ").into();
    }
    for owner in &owners {
        restore(writer, owner, root, |carried| carried);
        restore(writer, owner, &mut root["asset"], |carried| &carried["asset"]);
        restore(writer, owner, scene, |carried| &carried["scene"]);
        for lost in owner.belongings.carried.iter().flat_map(|carried| &carried.lost) {
            writer.warn_once(format!("{}: this is left out: {lost}", owner.name()));
        }
        // A licence often stands here, and one model's must not be taken for another's.
        let (own, all) = (&json_of(owner)["asset"]["extras"], &root["asset"]["extras"]);
        if let Some(&node) = writer.nodes.get(&owner.id).filter(|_| !own.is_null() && own != all) {
            writer.lists["nodes"][node]["extras"]["asset"] = own.clone();
        }
    }
    if let Some(name) = owners.first().filter(|_| owners.len() == 1).and_then(|only| json_of(only)["scene"].get("name"))
    {
        scene["name"] = name.clone();
    }
    repaint_avatar(root, &writer.repainted);
    let mut empty: Vec<_> =
        writer.seats.free.iter().copied().filter(|(list, _)| ["nodes", "meshes"].contains(list)).collect();
    empty.sort();
    let point = Arc::new(Mesh::of_points(vec![Vec3::zeros()]));
    for (list, index) in empty {
        if list == "meshes" {
            writer.lists[list][index]["primitives"] = json!([meshes::bare(writer, &point, false)]);
        } else {
            let name = writer.lists[list][index]["name"].to_string();
            writer.warn_once(format!(
                "the node {name} is not in the scene, and extensions that name it find an empty one"
            ));
        }
    }
}

/// Lists the extensions that the file has come to use, and warns of those that a model had and it has not.
pub fn declare_extensions(writer: &mut Writer, root: &mut Value) {
    let mut used = BTreeSet::new();
    extensions::visit(root, "extensions", &mut |all| {
        used.extend(all.as_object().into_iter().flat_map(Map::keys).cloned())
    });
    let mut required = BTreeSet::new();
    for owner in writer.scene.owners() {
        let names = |key: &str| items(&json_of(owner)[key]).iter().filter_map(Value::as_str);
        for name in names("extensionsUsed").filter(|name| !used.contains(*name)) {
            warn_of_extension(writer, owner, name);
        }
        let is_as_it_was =
            |name: &&str| !extensions::is_read(name) || name.contains("_basisu") || name.contains("_webp");
        required.extend(names("extensionsRequired").filter(|name| used.contains(*name)).filter(is_as_it_was));
    }
    for (key, names) in [("extensionsUsed", json!(used)), ("extensionsRequired", json!(required))] {
        if names != json!([]) {
            root[key] = names;
        }
    }
}
