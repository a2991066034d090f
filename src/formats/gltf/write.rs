//! A scene as one GLB, with its paint baked into its materials' maps.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use super::materials::MAP_KEYS;
use super::painted::{Written, painted_material};
use crate::formats::files;
use crate::geometry::Mesh;
use crate::material::{Alpha, Factors, Image, Map, MapKind, Material, Wrap};
use crate::scene::{Object, ObjectId, Part, Scene};

#[derive(Default)]
struct Writer {
    /// The top-level arrays, by their keys.
    lists: serde_json::Map<String, Value>,
    binary: Vec<u8>,
    extensions: BTreeSet<&'static str>,
    /// Each image is kept alive, so that no other takes its address.
    images: HashMap<*const Image, (Arc<Image>, usize)>,
    materials: HashMap<(ObjectId, usize), Written>,
    primitives: HashMap<(*const Mesh, usize), Value>,
}

/// Everything that is shown, where the user set it.
pub fn write_glb(scene: &Scene) -> Result<Vec<u8>> {
    let mut writer = Writer::default();
    let indices: HashMap<ObjectId, usize> = scene.objects().iter().map(|object| object.id).zip(0..).collect();
    let mut children: HashMap<Option<ObjectId>, Vec<usize>> = HashMap::new();
    scene.objects().iter().for_each(|object| children.entry(object.parent).or_default().push(indices[&object.id]));
    for object in scene.objects() {
        let at = object.properties.transform();
        let mut node = json!({
            "name": object.name(),
            "translation": at.position.as_slice(),
            "rotation": at.rotation.coords.as_slice(),
            "scale": at.scale.as_slice(),
        });
        if let Some(children) = children.get(&Some(object.id)) {
            node["children"] = json!(children);
        }
        if scene.is_shown(object) && !object.parts.is_empty() {
            let owner = scene.get(object.owner()).unwrap_or(object);
            let primitives =
                object.parts.iter().map(|part| writer.primitive(scene, owner, part)).collect::<Result<Vec<_>>>()?;
            node["mesh"] = writer.push("meshes", json!({ "name": object.name(), "primitives": primitives })).into();
        }
        writer.push("nodes", node);
    }
    writer.push("scenes", children.get(&None).map_or(json!({}), |nodes| json!({ "nodes": nodes })));
    writer.finish()
}

impl Writer {
    fn push(&mut self, list: &str, item: Value) -> usize {
        let Value::Array(items) = self.lists.entry(list).or_insert(json!([])) else { return 0 };
        items.push(item);
        items.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn floats<T: bytemuck::Pod>(&mut self, values: &[T], mut accessor: Value) -> Value {
        accessor["bufferView"] = self.view(bytemuck::cast_slice(values)).into();
        accessor["componentType"] = 5126.into();
        accessor["count"] = values.len().into();
        accessor["type"] = format!("VEC{}", size_of::<T>() / 4).into();
        self.push("accessors", accessor).into()
    }

    fn primitive(&mut self, scene: &Scene, owner: &Object, part: &Part) -> Result<Value> {
        let (mesh, Written { material, is_baked, paint_set }) = (&*part.mesh, self.slot(scene, owner, part.slot)?);
        if let Some(known) = self.primitives.get(&(std::ptr::from_ref(mesh), material)) {
            return Ok(known.clone());
        }
        let bounds = json!({ "min": mesh.bounds().min.as_slice(), "max": mesh.bounds().max.as_slice() });
        let mut attributes = json!({ "POSITION": self.floats(&mesh.positions, bounds) });
        attributes["NORMAL"] = self.floats(&mesh.normals, json!({}));
        let mut sets = mesh.uvs.each_ref().map(Vec::as_slice).to_vec();
        if let Some(set) = paint_set {
            sets.resize(sets.len().max(set + 1), &[]);
            sets[set] = &mesh.paint_uvs;
        }
        if !is_baked && !mesh.colors.is_empty() {
            attributes["COLOR_0"] = self.floats(&mesh.colors, json!({}));
        }
        // Sets are numbered without gaps.
        let zeros = vec![Default::default(); mesh.positions.len()];
        for (set, uvs) in
            sets.iter().enumerate().take(sets.iter().rposition(|uvs| !uvs.is_empty()).map_or(0, |last| last + 1))
        {
            attributes[format!("TEXCOORD_{set}")] = self.floats(if uvs.is_empty() { &zeros } else { uvs }, json!({}));
        }
        let view = self.view(bytemuck::cast_slice(&mesh.triangles));
        let indices =
            json!({ "bufferView": view, "componentType": 5125, "count": mesh.triangles.len() * 3, "type": "SCALAR" });
        let primitive =
            json!({ "attributes": attributes, "indices": self.push("accessors", indices), "material": material });
        self.primitives.insert((std::ptr::from_ref(mesh), material), primitive.clone());
        Ok(primitive)
    }

    fn slot(&mut self, scene: &Scene, owner: &Object, index: usize) -> Result<Written> {
        if let Some(&known) = self.materials.get(&(owner.id, index)) {
            return Ok(known);
        }
        let (material, mut written) = painted_material(scene, owner, index);
        written.material = self.material(&material)?;
        self.materials.insert((owner.id, index), written);
        Ok(written)
    }

    fn material(&mut self, material: &Material) -> Result<usize> {
        let Factors { base_color, metallic, roughness, alpha } = material.factors;
        let glow = material.emissive.into_iter().fold(1.0, f32::max);
        let mut json = json!({
            "name": material.name,
            "pbrMetallicRoughness": { "baseColorFactor": base_color, "metallicFactor": metallic, "roughnessFactor": roughness },
            "emissiveFactor": material.emissive.map(|channel| channel / glow),
            "doubleSided": material.double_sided,
        });
        match alpha {
            Alpha::Opaque => {}
            Alpha::Mask(cutoff) => (json["alphaMode"], json["alphaCutoff"]) = ("MASK".into(), cutoff.into()),
            Alpha::Blend => json["alphaMode"] = "BLEND".into(),
        }
        if glow > 1.0 {
            self.extend(&mut json, "KHR_materials_emissive_strength", json!({ "emissiveStrength": glow }));
        }
        if material.unlit {
            self.extend(&mut json, "KHR_materials_unlit", json!({}));
        }
        for (kind, map) in MapKind::ALL.into_iter().filter_map(|kind| Some((kind, material.map(kind)?))) {
            let mut info = self.map(map)?;
            match kind {
                MapKind::Normal => info["scale"] = material.normal_scale.into(),
                MapKind::Occlusion => info["strength"] = material.occlusion_strength.into(),
                _ => {}
            }
            *MAP_KEYS[kind as usize].iter().fold(&mut json, |value, key| &mut value[key]) = info;
        }
        Ok(self.push("materials", json))
    }

    fn extend(&mut self, holder: &mut Value, extension: &'static str, content: Value) {
        self.extensions.insert(extension);
        holder["extensions"][extension] = content;
    }

    fn map(&mut self, map: &Map) -> Result<Value> {
        let [across, down] = map.sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => 10497,
            Wrap::Mirror => 33648,
            Wrap::Clamp => 33071,
        });
        let magnify = if map.sampler.nearest { 9728 } else { 9729 };
        let sampler =
            self.push("samplers", json!({ "wrapS": across, "wrapT": down, "magFilter": magnify, "minFilter": 9987 }));
        let texture = json!({ "source": self.image(&map.image)?, "sampler": sampler });
        let mut info = json!({ "index": self.push("textures", texture), "texCoord": map.uv_set });
        if map.offset.norm() != 0.0 || !map.uv_matrix().is_identity(0.0) {
            let transform =
                json!({ "offset": map.offset.as_slice(), "rotation": map.rotation, "scale": map.scale.as_slice() });
            self.extend(&mut info, "KHR_texture_transform", transform);
        }
        Ok(info)
    }

    fn image(&mut self, image: &Arc<Image>) -> Result<usize> {
        if let Some((_, known)) = self.images.get(&Arc::as_ptr(image)) {
            return Ok(*known);
        }
        let bytes = image.file.clone().map_or_else(|| files::encode_png(&image.pixels), Ok)?;
        let json = json!({ "bufferView": self.view(&bytes), "mimeType": image::guess_format(&bytes)?.to_mime_type() });
        let index = self.push("images", json);
        self.images.insert(Arc::as_ptr(image), (image.clone(), index));
        Ok(index)
    }

    fn finish(self) -> Result<Vec<u8>> {
        let mut root = Value::Object(self.lists);
        root["asset"] = json!({ "version": "2.0", "generator": "Planetoid" });
        root["scene"] = 0.into();
        if !self.extensions.is_empty() {
            root["extensionsUsed"] = json!(self.extensions);
        }
        let bin = Some(self.binary).filter(|binary| !binary.is_empty());
        if let Some(binary) = &bin {
            root["buffers"] = json!([{ "byteLength": binary.len() }]);
        }
        let header = ::gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        Ok(::gltf::Glb { header, json: serde_json::to_vec(&root)?.into(), bin: bin.map(Into::into) }.to_vec()?)
    }
}
