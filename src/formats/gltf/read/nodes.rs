//! The default scene's tree of nodes, with their meshes and lights.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ::gltf::json::{self, Index};
use anyhow::{Context, Result, ensure};
use nalgebra::Quaternion;
use rayon::prelude::*;
use serde_json::Value;

use super::accessors;
use super::materials;
use super::meshes;
use super::objects;
use super::physics;
use super::skins::{self, Rigging};
use super::{Asset, index_in, item, list, number, numbers};
use super::{carried, clips};
use crate::checked::LARGEST;
use crate::formats::far;
use crate::formats::gltf::{EXTRAS, GENERATOR};
use crate::formats::stage::Stage;
use crate::geometry::{Affine, Mat4, Placement, Quat, Transform};
use crate::limits;
use crate::material::{Srgb, encode_srgb};
use crate::scene::{Belongings, Light, LightKind, Model, Node, NodeIdentity, Part, Rig};

/// One node of the file, in the order of a walk down the tree.
pub struct Visit<'a> {
    pub index: usize,
    pub json: &'a Value,
    /// An earlier visit.
    pub parent: Option<usize>,
    pub transform: Transform,
    pub world: Placement,
    pub mesh: Option<Index<json::Mesh>>,
    instances: Vec<Transform>,
}

/// Until they are shared out among the objects, a part's slot is one of the whole file's.
pub fn model(asset: &Asset, warnings: &mut Vec<String>, stage: Stage) -> Result<Model> {
    let visits = walk(asset)?;
    let share_of_meshes = if asset.root.images.is_empty() { 1.0 } else { 0.5 };
    let rigging = Rigging::of(asset, &visits, warnings)?;
    let parts = parts(asset, &visits, &rigging, stage.part(0.0..share_of_meshes))?;
    warnings.extend(rigging.warnings());
    let (numbers, mut lost) = (visits.iter().map(|visit| visit.index).collect(), Vec::new());
    let rig = Rig { clips: clips::clips(asset, &rigging.rig, &numbers, warnings, &mut lost)?, ..rigging.rig };
    let mut nodes: Vec<Node> = visits.iter().zip(parts).map(|(visit, parts)| node(asset, visit, parts)).collect();
    for (own, visit) in visits.iter().enumerate().filter(|(_, visit)| !visit.instances.is_empty()) {
        let instance = Node {
            name: nodes[own].name.clone(),
            parent: Some(own),
            parts: std::mem::take(&mut nodes[own].parts),
            wires: std::mem::take(&mut nodes[own].wires),
            ..Node::default()
        };
        nodes.extend(visit.instances.iter().map(|&transform| Node { transform, ..instance.clone() }));
    }
    if asset.root.scenes.len() > 1 {
        warnings.push("it has several scenes, and only the default one is opened".into());
    }
    let used_slots = nodes.iter().flat_map(|node| &node.parts).map(|part| part.slot).collect();
    let materials = materials::materials(asset, used_slots, warnings, stage.part(share_of_meshes..1.0))?;
    let mut objects = super::objects::Objects::new(nodes);
    if is_own(asset) {
        objects::restore(asset, &visits, &mut objects)?
    } else {
        physics::add_physics(asset, &visits, &mut objects, warnings)?
    }
    let animated: HashSet<usize> = rig.clips.iter().flat_map(|clip| &clip.tracks).map(|track| track.node).collect();
    for (body, &Visit { index, json, .. }) in visits.iter().enumerate().filter(|(at, _)| objects.own.contains_key(at)) {
        let has_remainder = carried::remainder(json, &["camera"]).as_object().is_some_and(|keys| !keys.is_empty());
        if has_remainder || animated.contains(&index) {
            lost.push(format!("all that {} had besides its mesh and its physics", objects.nodes[body].name));
        }
    }
    // Clips, skins and physics have places of their own, which would stay behind.
    let may_move = rig.is_empty() && objects.own.is_empty() && objects.physics.is_only_look();
    let map_origin = match is_own(asset) {
        true => serde_json::from_value(asset.json["extras"][EXTRAS]["map_origin"].clone()).ok(),
        false if may_move => {
            far::bring_nodes_near(&mut objects.nodes, |node| exact_translation(visits.get(node)?.json))
        }
        false => None,
    };
    let (rig, carried) = (Some(Arc::new(rig)), Some(Arc::new(carried::carried(asset, lost))));
    Ok(objects.into_model(&materials, Belongings { rig, carried, map_origin, lacks_rig: false }))
}

fn exact_translation(node: &Value) -> Option<[f64; 3]> {
    let numbers = node.get("matrix").map_or(Some(list(&node["translation"])), |matrix| list(matrix).get(12..15))?;
    numbers.iter().map(Value::as_f64).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// Whether Planetoid wrote it, so that its `extras` are not stale.
fn is_own(asset: &Asset) -> bool {
    asset.json["asset"]["generator"] == GENERATOR && asset.json["extras"][EXTRAS].is_object()
}

fn walk<'a>(asset: &'a Asset) -> Result<Vec<Visit<'a>>> {
    limits::NODES.check(asset.root.nodes.len())?;
    let (mut visits, mut is_seen, mut count) = (Vec::<Visit>::new(), vec![false; asset.root.nodes.len()], 0);
    let mut pending: Vec<_> = top_nodes(asset)?.into_iter().rev().map(|index| (index, None, 1)).collect();
    while let Some((index, parent, depth)) = pending.pop() {
        let (node, index) = (item(&asset.root.nodes, index, "node")?, index.value());
        ensure!(!std::mem::replace(&mut is_seen[index], true), "node {index} is its own ancestor, or has two parents");
        limits::NESTING.check(depth)?;
        let json = &asset.json["nodes"][index];
        if json["extras"][EXTRAS]["helper"] == true && is_own(asset) {
            continue;
        }
        let transform =
            transform_of(node).with_context(|| format!("node {index} has a transform that is not finite"))?;
        let world = parent.map(|parent: usize| visits[parent].world).unwrap_or_default().child(&transform);
        ensure!(
            world.affine().matrix().iter().all(|value| value.abs() <= LARGEST),
            "node {index} is scaled or moved beyond {LARGEST:e}"
        );
        let (mesh, instances) =
            (node.mesh.or(index_in(&json["extras"][EXTRAS]["hidden_mesh"])), instances(asset, json)?);
        count += 1 + instances.len();
        limits::NODES.check(count)?;
        pending.extend(node.children.iter().flatten().rev().map(|&child| (child, Some(visits.len()), depth + 1)));
        visits.push(Visit { index, json, parent, transform, world, mesh, instances });
    }
    ensure!(!asset.root.scenes.is_empty() || is_seen.iter().all(|is_seen| *is_seen), "a node is its own ancestor");
    Ok(visits)
}

/// Those of the default scene or, in a file without scenes, all that have no parent.
fn top_nodes(asset: &Asset) -> Result<Vec<Index<json::Node>>> {
    if !asset.root.scenes.is_empty() {
        return Ok(item(&asset.root.scenes, asset.root.scene.unwrap_or(Index::new(0)), "scene")?.nodes.clone());
    }
    let children: HashSet<usize> =
        asset.root.nodes.iter().flat_map(|node| node.children.iter().flatten()).map(Index::value).collect();
    Ok((0..asset.root.nodes.len())
        .filter(|node| !children.contains(node))
        .map(|node| Index::new(node as u32))
        .collect())
}

/// For each visit. Nodes share a mesh unless they pose it in their own way.
fn parts(asset: &Asset, visits: &[Visit], rigging: &Rigging, stage: Stage) -> Result<Vec<Vec<Part>>> {
    let key = |visit: &Visit| {
        let has_skin = rigging.rig.deformers.get(&visit.index).is_some_and(|deformer| deformer.skin.is_some());
        Some((visit.mesh?.value(), (has_skin || visit.json["weights"].is_array()).then_some(visit.index)))
    };
    let (mut wanted, mut seen, mut vertices, mut triangles, mut morphed) = (Vec::new(), HashSet::new(), 0, 0, 0);
    for (visit, mesh) in visits.iter().filter_map(|visit| Some((visit, visit.mesh?))) {
        let size = meshes::stated_size(asset, mesh)?;
        triangles += size[1] * visit.instances.len().max(1) as u64;
        if seen.insert(key(visit)) {
            wanted.push((visit, mesh));
            vertices += size[0];
            morphed += size[0] * skins::target_count(&asset.json["meshes"][mesh.value()]) as u64;
        }
        limits::TRIANGLES
            .check(triangles)
            .and(limits::VERTICES.check(vertices))
            .and(limits::MORPHED_VERTICES.check(morphed))?;
    }
    let (done, known) = (AtomicUsize::new(0), meshes::Geometries::default());
    let read = |&(visit, mesh): &(&Visit, Index<json::Mesh>)| {
        stage.reach(done.fetch_add(1, Ordering::Relaxed) as f32 / wanted.len() as f32)?;
        let surfaces = meshes::surfaces(asset, mesh, rigging.binder(visit.index).as_ref(), &known)?;
        let part = |(mesh, slot): meshes::Surface| Part { mesh, slot };
        Ok((key(visit), surfaces.into_iter().map(part).collect::<Vec<_>>()))
    };
    let read = wanted.par_iter().map(read).collect::<Result<HashMap<_, _>>>()?;
    Ok(visits.iter().map(|visit| read.get(&key(visit)).cloned().unwrap_or_default()).collect())
}

fn node(asset: &Asset, visit: &Visit, parts: Vec<Part>) -> Node {
    let (extensions, mesh) =
        (&visit.json["extensions"], visit.mesh.map_or(&Value::Null, |mesh| &asset.json["meshes"][mesh.value()]));
    let name = [visit.json, mesh]
        .into_iter()
        .filter_map(|holder| holder["name"].as_str())
        .find(|name| !name.trim().is_empty());
    let lights = list(&asset.json["extensions"]["KHR_lights_punctual"]["lights"]);
    let (wires, parts): (Vec<Part>, _) = parts.into_iter().partition(|part| part.mesh.is_wire());
    Node {
        name: name.unwrap_or("Node").into(),
        identity: Some(NodeIdentity {
            number: visit.index,
            name: visit.json["name"].as_str().unwrap_or_default().into(),
        }),
        parent: visit.parent,
        transform: visit.transform,
        is_hidden: extensions["KHR_node_visibility"]["visible"] == false
            || visit.json["extras"][EXTRAS]["hidden"] == true,
        light: extensions["KHR_lights_punctual"]["light"].as_u64().and_then(|index| light(lights.get(index as usize)?)),
        is_start: extensions["OMI_spawn_point"].is_object(),
        parts,
        wires: wires.into_iter().map(|part| part.mesh).collect(),
    }
}

fn instances(asset: &Asset, node: &Value) -> Result<Vec<Transform>> {
    let accessors = ["TRANSLATION", "ROTATION", "SCALE"]
        .map(|name| index_in(&node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"][name]));
    accessors
        .iter()
        .flatten()
        .try_for_each(|&index| limits::NODES.check(item(&asset.root.accessors, index, "accessor")?.count.0))?;
    let positions = accessors[0].map_or(Ok(Vec::new()), |index| accessors::floats::<3>(asset, index))?;
    let rotations = accessors[1].map_or(Ok(Vec::new()), |index| accessors::floats::<4>(asset, index))?;
    let scales = accessors[2].map_or(Ok(Vec::new()), |index| accessors::floats::<3>(asset, index))?;
    let instance = |index: usize| {
        composed(positions.get(index).copied(), rotations.get(index).copied(), scales.get(index).copied())
            .context("an instance has a transform that is not finite")
    };
    (0..positions.len().max(rotations.len()).max(scales.len())).map(instance).collect()
}

fn light(json: &Value) -> Option<Light> {
    let degrees = |key: &str, default: f32| number(&json["spot"][key], default).to_degrees().clamp(0.0, 90.0);
    Some(Light {
        kind: serde_json::from_value::<LightKind>(json["type"].clone()).ok()?,
        color: Srgb(numbers(&json["color"], 1.0).map(encode_srgb)),
        intensity: number(&json["intensity"], 1.0).max(0.0),
        range: number(&json["range"], 0.0).max(0.0),
        inner_angle: degrees("innerConeAngle", 0.0),
        outer_angle: degrees("outerConeAngle", std::f32::consts::FRAC_PI_4),
        shadows: json["extras"][EXTRAS]["shadows"] != false,
    })
}

fn composed(position: Option<[f32; 3]>, rotation: Option<[f32; 4]>, scale: Option<[f32; 3]>) -> Option<Transform> {
    let rotation = rotation.and_then(|parts| Quat::try_new(Quaternion::from(parts), 1e-9)).unwrap_or_default();
    Some(Transform { position: position.unwrap_or_default().into(), rotation, scale: scale.unwrap_or([1.0; 3]).into() })
        .filter(Transform::is_sane)
}

fn transform_of(node: &json::Node) -> Option<Transform> {
    match node.matrix {
        Some(columns) => Some(Affine::from(Mat4::from_column_slice(&columns)).decomposed()).filter(Transform::is_sane),
        None => composed(node.translation, node.rotation.map(|rotation| rotation.0), node.scale),
    }
}
