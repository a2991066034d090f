//! A scene as one GLB, with its paint baked into its materials' maps.

mod carried;
mod extras;
mod gravity;
mod materials;
mod meshes;
mod overlay;
mod painted;
mod physics;
mod rigs;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::Result;
pub use carried::is_avatar;
use materials::WrittenSlot;
use serde_json::{Value, json};

use super::{EXTRAS, GENERATOR};
use crate::geometry::{Mesh, Placement, Transform, Vec3};
use crate::jobs::Progress;
use crate::material::{Image, MapKind};
use crate::scene::{Layout, Light, LightKind, Object, ObjectId, Scene};

struct Writer<'a> {
    scene: &'a Scene,
    layout: Layout,
    /// Of every force in the scene.
    ranks: BTreeSet<u64>,
    warnings: &'a mut Vec<String>,
    /// The top-level arrays, by their keys.
    lists: Value,
    /// The top-level extensions.
    extensions: Value,
    nodes: HashMap<ObjectId, usize>,
    rigs: rigs::Rigs,
    seats: carried::Seats<'a>,
    /// The host's materials' maps that paint has replaced, each with its old texture and its new.
    repainted: Vec<(usize, MapKind, [Value; 2])>,
    binary: Vec<u8>,
    /// Each image and mesh is kept alive, so that no other takes its address.
    images: HashMap<*const Image, (Arc<Image>, usize)>,
    /// This and `primitives` go by whether a mesh is written with its rig, too.
    geometry: HashMap<(*const Mesh, bool), (Arc<Mesh>, Value)>,
    materials: HashMap<(ObjectId, usize), WrittenSlot>,
    /// The index of each variant, by its name.
    variants: HashMap<String, usize>,
    primitives: HashMap<(*const Mesh, bool, usize), Value>,
    meshes: HashMap<String, usize>,
}

/// Everything, where the user set it. What is hidden is there only for Planetoid.
pub fn write_glb(scene: &Scene, warnings: &mut Vec<String>, progress: &Progress) -> Result<Vec<u8>> {
    let (nodes, rigs, seats, repainted) = Default::default();
    let (binary, images, geometry, materials, variants, primitives, meshes) = Default::default();
    let ranks = scene.owners().flat_map(|owner| &owner.properties.forces).map(|force| force.rank()).collect();
    let (layout, lists, extensions) = (Layout::of(scene, |_| None), json!({}), json!({}));
    let mut writer = Writer {
        scene,
        layout,
        ranks,
        warnings,
        lists,
        extensions,
        nodes,
        rigs,
        seats,
        repainted,
        binary,
        images,
        geometry,
        materials,
        variants,
        primitives,
        meshes,
    };
    carried::reserve_seats(&mut writer);
    // A lone model that is as it was opened keeps its own tree, with nothing above it.
    let is_unneeded = |owner: &&Arc<Object>| extras::is_bare(scene, owner) && !rigs::needs_root(scene, owner);
    let left_out = scene.owners().next().filter(is_unneeded).map(|owner| owner.id);
    let objects = || scene.objects().iter().filter(|object| Some(object.id) != left_out);
    let mut children: HashMap<Option<ObjectId>, Vec<usize>> = HashMap::new();
    for object in objects() {
        let (owner, number) = (writer.owner_of(object), object.identity.as_ref().map(|identity| identity.number));
        let index = carried::seat(&mut writer, owner, "nodes", number, Value::Null);
        writer.nodes.insert(object.id, index);
        let outermost = writer.shear_node(object, index).unwrap_or(index);
        children.entry(object.parent.filter(|parent| Some(*parent) != left_out)).or_default().push(outermost);
    }
    for (done, object) in objects().enumerate() {
        progress.reach(done as f32 / scene.objects().len() as f32)?;
        let node = writer.node(object, children.remove(&Some(object.id)).unwrap_or_default())?;
        writer.lists["nodes"][writer.nodes[&object.id]] = node;
    }
    scene.owners().for_each(|owner| rigs::clips(&mut writer, owner));
    let mut top = children.remove(&None).unwrap_or_default();
    if let Some(position) = scene.player.position {
        let start = Transform { position: position.vector(), ..Transform::default() };
        top.push(writer.helper("Start", start, [("OMI_spawn_point", json!({}))], Vec::new()));
    }
    writer.finish(if top.is_empty() { json!({}) } else { json!({ "nodes": top }) })
}

/// A node cannot be sheared, but a turned node under a stretched one is. Returns those two.
fn split_shear(object: &Object) -> Option<[Transform; 2]> {
    let sheared =
        (object.properties.shear != Vec3::zeros()).then(|| object.properties.placed_under(&Placement::default()))?;
    let (outer, rotation) = sheared.affine().as_two();
    Some([outer, Transform { rotation, ..Transform::default() }])
}

fn bare_node(name: &str, at: Transform, children: Vec<usize>) -> Value {
    let mut node = json!({ "name": name, "translation": at.position.as_slice(), "rotation": at.rotation.coords.as_slice(), "scale": at.scale.as_slice() });
    if !children.is_empty() {
        node["children"] = children.into();
    }
    if let Some(keys) = node.as_object_mut().filter(|_| name.is_empty()) {
        keys.shift_remove("name");
    }
    node
}

fn append(list: &mut Value, item: Value) -> usize {
    let mut items = if let Value::Array(items) = list.take() { items } else { Vec::new() };
    let index = items.len();
    items.push(item);
    *list = items.into();
    index
}

impl<'a> Writer<'a> {
    fn owner_of(&self, object: &'a Object) -> &'a Object {
        self.scene.get(object.owner()).unwrap_or(object)
    }

    fn shear_node(&mut self, object: &Object, inner: usize) -> Option<usize> {
        let [outer, _] = split_shear(object)?;
        Some(self.push("nodes", bare_node(&format!("{} stretch", object.name()), outer, vec![inner])))
    }

    fn warn_once(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.lists[list], item)
    }

    fn push_in(&mut self, extension: &'static str, list: &str, item: Value) -> usize {
        append(&mut self.extensions[extension][list], item)
    }

    /// Warns of each of these keys that is in use. Returns whether any is.
    fn note_lost<const N: usize>(&mut self, owner: &Object, keys: [(&str, bool); N]) -> bool {
        for (key, _) in keys.iter().filter(|(_, is_used)| *is_used) {
            let warning = format!(
                "{}: the OMI extensions cannot hold its `{key}`, so only Planetoid will read that",
                owner.name()
            );
            self.warn_once(warning);
        }
        keys.iter().any(|(_, is_used)| *is_used)
    }

    /// A node that only other programs need.
    fn helper<const N: usize>(
        &mut self,
        name: &str,
        at: Transform,
        extensions: [(&'static str, Value); N],
        children: Vec<usize>,
    ) -> usize {
        let mut node = bare_node(name, at, children);
        extensions.into_iter().for_each(|(extension, content)| node["extensions"][extension] = content);
        node["extras"][EXTRAS]["helper"] = true.into();
        self.push("nodes", node)
    }

    fn node(&mut self, object: &'a Object, mut children: Vec<usize>) -> Result<Value> {
        let (properties, is_shown, owner) = (&object.properties, self.scene.is_shown(object), self.owner_of(object));
        let (name, number) =
            object.identity.as_ref().map_or((object.name(), usize::MAX), |own| (&own.name, own.number));
        let mut node =
            bare_node(name, split_shear(object).map_or(properties.transform(), |[_, inner]| inner), Vec::new());
        if object.meshes().next().is_some() {
            let deforming = rigs::deforming(self, object);
            let (holder, prefix) = if is_shown { (&mut node, "") } else { (&mut node["extras"][EXTRAS], "hidden_") };
            holder[format!("{prefix}mesh")] = meshes::mesh(self, object, deforming)?.into();
            if let Some(skin) = deforming.and_then(|deforming| deforming.skin) {
                holder[format!("{prefix}skin")] = skin.into();
            }
        }
        if !properties.visible {
            node["extras"][EXTRAS]["hidden"] = true.into();
        }
        if let Some(light) = properties.light.filter(|_| is_shown) {
            let mut light = punctual(&light);
            carried::restore(self, owner, &mut light, |carried| &carried["nodes"][number]["light"]);
            carried::json_of(owner)["nodes"][number]["light"].get("name").inspect(|&name| light["name"] = name.clone());
            let index = self.push_in("KHR_lights_punctual", "lights", light);
            node["extensions"]["KHR_lights_punctual"] = json!({ "light": index });
        }
        if properties.start {
            node["extensions"]["OMI_spawn_point"] = json!({});
        }
        if let Some(keys) = extras::own_keys(self.scene, object) {
            node["extras"][EXTRAS]["keys"] = keys;
            children.extend(physics::body(self, object, &mut node));
            children.extend(properties.forces.iter().filter_map(|force| gravity::force(self, object, force)));
            let (has_role, has_trigger) = (properties.role.is_some(), !properties.trigger.is_empty());
            self.note_lost(
                object,
                [("side_on", properties.side_on.is_some()), ("role", has_role), ("trigger", has_trigger)],
            );
            if properties.clone().sound_paths().next().is_some() {
                self.warn_once(format!("{}: its sound's file is left out", object.name()));
            }
        }
        carried::restore_node(self, owner, number, &mut node);
        if !children.is_empty() {
            node["children"] = children.into();
        }
        Ok(node)
    }

    fn finish(mut self, mut scene: Value) -> Result<Vec<u8>> {
        let extras = json!({ EXTRAS: extras::scene_extras(&mut self) });
        let mut root = json!({ "asset": { "version": "2.0", "generator": GENERATOR }, "scene": 0, "extras": extras });
        if self.extensions != json!({}) {
            root["extensions"] = self.extensions.take();
        }
        carried::finish(&mut self, &mut root, &mut scene);
        self.push("scenes", scene);
        for (key, list) in self.lists.as_object_mut().into_iter().flatten() {
            root[key] = list.take();
        }
        carried::declare_extensions(&mut self, &mut root);
        anyhow::ensure!(
            self.binary.len() < (u32::MAX - (1 << 28)) as usize,
            "it is more than the 4 GB that a GLB can hold"
        );
        let bin = Some(self.binary).filter(|binary| !binary.is_empty());
        if let Some(binary) = &bin {
            root["buffers"] = json!([{ "byteLength": binary.len() }]);
        }
        let header = ::gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        Ok(::gltf::Glb { header, json: serde_json::to_vec(&root)?.into(), bin: bin.map(Into::into) }.to_vec()?)
    }
}

fn punctual(light: &Light) -> Value {
    let mut json = json!({ "type": light.kind, "color": &light.color.linear(1.0)[..3], "intensity": light.intensity });
    if light.range > 0.0 && light.kind != LightKind::Directional {
        json["range"] = light.range.into();
    }
    if !light.shadows {
        json["extras"][EXTRAS]["shadows"] = false.into();
    }
    if light.kind == LightKind::Spot {
        let outer = light.outer_angle.clamp(0.01, 89.999);
        json["spot"] = json!({ "innerConeAngle": light.inner_angle.min(outer * 0.999).to_radians(), "outerConeAngle": outer.to_radians() });
    }
    json
}
