//! Skins and clips.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::{Writer, carried, meshes};
use crate::scene::{Deformer, Interpolation, Object, ObjectId, Property, Scene, Skin, Track};

/// What has been written so far.
#[derive(Default)]
pub struct Rigs {
    /// By owner, and its rig's own index. `None` for one that has lost a joint.
    skins: HashMap<(ObjectId, usize), Option<usize>>,
    /// By name. Clips of one name on several models are one animation.
    animations: HashMap<String, usize>,
    /// By the address of their numbers, which the scene keeps alive, and how many make an element.
    accessors: HashMap<(*const f32, usize), usize>,
}

/// How a node's meshes are written, if they are not fixed at rest.
#[derive(Clone, Copy)]
pub struct Deforming<'a> {
    pub deformer: &'a Deformer,
    pub skin: Option<usize>,
}

fn nodes_by_number(scene: &Scene, owner: ObjectId) -> HashMap<usize, &Object> {
    scene.members(owner).iter().filter_map(|node| Some((node.identity.as_ref()?.number, &**node))).collect()
}

/// glTF asks that the joints of a skin have a node above them all.
pub fn needs_root(scene: &Scene, owner: &Object) -> bool {
    let nodes = nodes_by_number(scene, owner.id);
    let top_of = |(joint, _): &(usize, _)| scene.lineage(nodes.get(joint)?.id).filter(|own| own.model.is_some()).last();
    let has_several = |skin: &Skin| {
        let mut tops = skin.joints.iter().filter_map(top_of).map(|top| top.id);
        tops.next().is_some_and(|first| tops.any(|top| top != first))
    };
    owner.belongings.rig.iter().flat_map(|rig| &rig.skins).any(has_several)
}

pub fn deforming<'a>(writer: &mut Writer<'a>, node: &Object) -> Option<Deforming<'a>> {
    let owner = writer.scene.get(node.owner())?;
    node.meshes().find(|mesh| mesh.binding.is_some())?;
    let mut find = || {
        let rig = owner.belongings.rig.as_ref()?;
        let deformer = rig.deformers.get(&node.identity.as_ref()?.number)?;
        let Some(index) = deformer.skin else { return Some(Deforming { deformer, skin: None }) };
        if !writer.rigs.skins.contains_key(&(owner.id, index)) {
            let written = skin(writer, owner, &rig.skins[index]);
            writer.rigs.skins.insert((owner.id, index), written);
        }
        Some(Deforming { deformer, skin: Some(writer.rigs.skins[&(owner.id, index)]?) })
    };
    let found = find();
    if found.is_none() {
        writer.warn_once(format!("{} is written rigid, since not all of its rig is there", node.name()));
    }
    found
}

fn skin(writer: &mut Writer, owner: &Object, skin: &Skin) -> Option<usize> {
    let nodes = nodes_by_number(writer.scene, owner.id);
    let joints: Vec<usize> =
        skin.joints.iter().map(|(joint, _)| writer.nodes.get(&nodes.get(joint)?.id).copied()).collect::<Option<_>>()?;
    let matrices: Vec<_> = skin.joints.iter().map(|(_, unbind)| unbind.matrix()).collect();
    let matrices = meshes::plain_floats(writer, bytemuck::cast_slice(&matrices), 16);
    let mut json = json!({ "joints": joints, "inverseBindMatrices": matrices });
    if !skin.name.is_empty() {
        json["name"] = skin.name.as_str().into();
    }
    Some(writer.push("skins", json))
}

/// Once its nodes are written.
pub fn clips(writer: &mut Writer, owner: &Object) {
    if owner.belongings.lacks_rig {
        writer.warn_once(format!(
            "{}: its project did not keep its rig and animation; reload it to get them",
            owner.name()
        ));
    }
    let nodes = if owner.clips().is_empty() { HashMap::new() } else { nodes_by_number(writer.scene, owner.id) };
    for clip in owner.clips() {
        for track in &clip.tracks {
            let Some(&node) = nodes.get(&track.node).and_then(|node| writer.nodes.get(&node.id)) else { continue };
            let mesh = writer.lists["nodes"][node]["mesh"].as_u64().map_or(usize::MAX, |mesh| mesh as usize);
            let has_weights = || writer.lists.get("meshes").is_some_and(|meshes| meshes[mesh]["weights"].is_array());
            if track.property == Property::Weights && !has_weights() {
                continue;
            }
            if !writer.rigs.animations.contains_key(&clip.name) {
                let mut json = json!({ "name": clip.name });
                carried::restore(writer, owner, &mut json, |carried| &carried["animations"][clip.number]);
                let index = writer.push("animations", json);
                writer.rigs.animations.insert(clip.name.clone(), index);
            }
            let (path, sampler) = sampler(writer, track);
            let animation = &mut writer.lists["animations"][writer.rigs.animations[&clip.name]];
            let sampler = super::append(&mut animation["samplers"], sampler);
            super::append(
                &mut animation["channels"],
                json!({ "sampler": sampler, "target": { "node": node, "path": path } }),
            );
        }
    }
}

fn sampler(writer: &mut Writer, track: &Track) -> (&'static str, Value) {
    let (path, width) = match track.property {
        Property::Translation => ("translation", 3),
        Property::Rotation => ("rotation", 4),
        Property::Scale => ("scale", 3),
        Property::Weights => ("weights", 1),
    };
    let (input, output) = (accessor(writer, &track.times, 1), accessor(writer, &track.values, width));
    let times = &mut writer.lists["accessors"][input];
    (times["min"], times["max"]) = (json!([track.times.first()]), json!([track.times.last()]));
    let interpolation = match track.interpolation {
        Interpolation::Step => "STEP",
        Interpolation::Linear => "LINEAR",
        Interpolation::CubicSpline => "CUBICSPLINE",
    };
    (path, json!({ "input": input, "output": output, "interpolation": interpolation }))
}

fn accessor(writer: &mut Writer, numbers: &Arc<[f32]>, width: usize) -> usize {
    let key = (numbers.as_ptr(), width);
    if !writer.rigs.accessors.contains_key(&key) {
        let index = meshes::plain_floats(writer, numbers, width);
        writer.rigs.accessors.insert(key, index);
    }
    writer.rigs.accessors[&key]
}
