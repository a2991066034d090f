//! A scene as one GLB, with its paint baked into its materials' maps.

mod extras;
mod gravity;
mod materials;
mod meshes;
mod overlay;
mod painted;
mod physics;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::Result;
use materials::WrittenSlot;
use serde_json::{Value, json};

use super::{EXTRAS, GENERATOR};
use crate::geometry::{Mesh, Transform};
use crate::jobs::Progress;
use crate::material::Image;
use crate::scene::{Layout, Light, LightKind, Object, ObjectId, Scene};

struct Writer<'a> {
    scene: &'a Scene,
    layout: Layout,
    /// Of every force in the scene.
    ranks: BTreeSet<u64>,
    warnings: &'a mut Vec<String>,
    /// The top-level arrays, by their keys.
    lists: Value,
    /// The top-level extensions, and the names of all.
    extensions: Value,
    used: BTreeSet<&'static str>,
    binary: Vec<u8>,
    /// Each image and mesh is kept alive, so that no other takes its address.
    images: HashMap<*const Image, (Arc<Image>, usize)>,
    geometry: HashMap<*const Mesh, (Arc<Mesh>, Value)>,
    materials: HashMap<(ObjectId, usize), WrittenSlot>,
    /// The index of each variant, by its name.
    variants: HashMap<String, usize>,
    primitives: HashMap<(*const Mesh, usize), Value>,
    meshes: HashMap<String, usize>,
}

/// Everything, where the user set it. What is hidden is there only for Planetoid.
pub fn write_glb(scene: &Scene, warnings: &mut Vec<String>, progress: &Progress) -> Result<Vec<u8>> {
    let (used, binary, images, geometry, materials, variants, primitives, meshes) = Default::default();
    let ranks = scene.owners().flat_map(|owner| &owner.properties.forces).map(|force| force.rank()).collect();
    let (layout, lists, extensions) = (Layout::of(scene, |_| None), json!({}), json!({}));
    let mut writer = Writer {
        scene,
        layout,
        ranks,
        warnings,
        lists,
        extensions,
        used,
        binary,
        images,
        geometry,
        materials,
        variants,
        primitives,
        meshes,
    };
    let mut children: HashMap<Option<ObjectId>, Vec<usize>> = HashMap::new();
    for object in scene.objects() {
        children.entry(object.parent).or_default().push(writer.push("nodes", Value::Null));
    }
    for (index, object) in scene.objects().iter().enumerate() {
        progress.reach(index as f32 / scene.objects().len() as f32)?;
        writer.lists["nodes"][index] = writer.node(object, children.remove(&Some(object.id)).unwrap_or_default())?;
    }
    let mut top = children.remove(&None).unwrap_or_default();
    if let Some(position) = scene.player.position {
        let start = Transform { position: position.vector(), ..Transform::default() };
        top.push(writer.helper("Start", start, [("OMI_spawn_point", json!({}))], Vec::new()));
    }
    writer.push("scenes", if top.is_empty() { json!({}) } else { json!({ "nodes": top }) });
    writer.finish()
}

fn bare_node(name: &str, at: Transform, children: Vec<usize>) -> Value {
    let mut node = json!({ "name": name, "translation": at.position.as_slice(), "rotation": at.rotation.coords.as_slice(), "scale": at.scale.as_slice() });
    if !children.is_empty() {
        node["children"] = children.into();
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

impl Writer<'_> {
    fn warn_once(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.lists[list], item)
    }

    fn push_in(&mut self, extension: &'static str, list: &str, item: Value) -> usize {
        self.used.insert(extension);
        append(&mut self.extensions[extension][list], item)
    }

    fn extend(&mut self, holder: &mut Value, extension: &'static str, content: Value) {
        self.used.insert(extension);
        holder["extensions"][extension] = content;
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
        extensions.into_iter().for_each(|(extension, content)| self.extend(&mut node, extension, content));
        node["extras"][EXTRAS]["helper"] = true.into();
        self.push("nodes", node)
    }

    fn node(&mut self, object: &Object, mut children: Vec<usize>) -> Result<Value> {
        let (properties, is_shown) = (&object.properties, self.scene.is_shown(object));
        let mut node = bare_node(object.name(), properties.transform(), Vec::new());
        if object.meshes().next().is_some() {
            *(if is_shown { &mut node["mesh"] } else { &mut node["extras"][EXTRAS]["hidden_mesh"] }) =
                meshes::mesh(self, object)?.into();
        }
        if !properties.visible {
            node["extras"][EXTRAS]["hidden"] = true.into();
        }
        if let Some(light) = properties.light.filter(|_| is_shown) {
            let index = self.push_in("KHR_lights_punctual", "lights", punctual(&light));
            self.extend(&mut node, "KHR_lights_punctual", json!({ "light": index }));
        }
        if properties.start {
            self.extend(&mut node, "OMI_spawn_point", json!({}));
        }
        if object.model.is_none() {
            extras::own_keys(self, object).into_iter().for_each(|keys| node["extras"][EXTRAS]["keys"] = keys);
            children.extend(physics::body(self, object, &mut node));
            children.extend(properties.forces.iter().filter_map(|force| gravity::force(self, object, force)));
            self.note_lost(object, [("side_on", properties.side_on.is_some())]);
        }
        if object.is_rigged {
            self.warnings
                .push(format!("{}: its rig and animation are left out, and it keeps its default pose", object.name()));
        }
        if !children.is_empty() {
            node["children"] = children.into();
        }
        Ok(node)
    }

    fn finish(mut self) -> Result<Vec<u8>> {
        let (extras, mut root) = (extras::scene_extras(&mut self), self.lists);
        (root["asset"], root["scene"], root["extras"]) =
            (json!({ "version": "2.0", "generator": GENERATOR }), 0.into(), json!({ EXTRAS: extras }));
        if !self.used.is_empty() {
            root["extensionsUsed"] = json!(self.used);
        }
        if self.extensions != json!({}) {
            root["extensions"] = self.extensions;
        }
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
