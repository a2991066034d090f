//! Skins, blend shapes and takes. A take's curves and layers are baked into keys with straight lines between them.

use std::collections::HashMap;

use anyhow::Result;

use super::{affine, number_of, refusal, rotation, vector, within_memory};
use crate::checked::{LARGEST, Names};
use crate::formats::stage::Stage;
use crate::limits;
use crate::scene::{Clip, Deformer, Interpolation, Property, Rig, Skin, Track};

/// A mesh's blend channels, each with its shape at full weight.
pub fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = (&ufbx::BlendChannel, &ufbx::BlendShape)> {
    let all = mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels);
    all.filter_map(|channel| Some((channel, channel.target_shape.as_deref()?)))
}

pub fn rig(file: &ufbx::Scene, nodes: &[&ufbx::Node], warnings: &mut Vec<String>, stage: Stage) -> Result<Rig> {
    let (mut rig, mut count) = (Rig::default(), 0);
    for (node, mesh) in nodes.iter().filter_map(|node| Some((node, node.mesh.as_deref()?))) {
        let mut deformer = Deformer::default();
        if let Some(source) = mesh.skin_deformers.first().filter(|skin| !skin.clusters.is_empty()) {
            limits::JOINTS.check(source.clusters.len())?;
            count += source.clusters.len();
            match skin(source) {
                Some(skin) => {
                    deformer.skin = Some(rig.skins.len());
                    rig.skins.push(skin);
                }
                None => warnings.push(format!("{} is rigid, since its skin has a damaged joint", node.element.name)),
            }
        }
        let weight = |channel: &ufbx::BlendChannel| Some(channel.weight as f32).filter(|own| own.abs() <= LARGEST);
        deformer.morphs =
            channels(mesh).map(|(own, _)| (own.element.name.to_string(), weight(own).unwrap_or(0.0))).collect();
        count += deformer.morphs.len();
        limits::POSED.check(count)?;
        if deformer.skin.is_some() || !deformer.morphs.is_empty() {
            rig.deformers.insert(number_of(node), deformer);
        }
    }
    let (mut names, mut numbers) = (Names::default(), 0);
    for (number, take) in file.anim_stacks.iter().enumerate() {
        stage.reach(number as f32 / file.anim_stacks.len() as f32)?;
        let name = names.claim(if take.element.name.trim().is_empty() { "Clip" } else { &take.element.name });
        let mut tracks = tracks(file, nodes, take)?;
        numbers += tracks.iter().map(|track| track.values.len()).sum::<usize>();
        limits::KEYS.check(numbers)?;
        if let Some(fault) =
            tracks.extract_if(.., |track| track.check().is_err()).last().and_then(|own| own.check().err())
        {
            warnings.push(format!("a channel of the clip {name} is left out: it {fault}"));
        }
        // Maya and 3ds Max write an empty take into every file.
        if !tracks.is_empty() {
            rig.clips.push(Clip::new(name, number, tracks));
        } else if file.anim_stacks.len() > 1 {
            warnings.push(format!("the clip {name} is left out: it has no keys"));
        }
    }
    Ok(rig)
}

fn skin(source: &ufbx::SkinDeformer) -> Option<Skin> {
    let joint = |cluster: &ufbx::SkinCluster| {
        let (bone, unbind) =
            (cluster.bone_node.as_deref().filter(|bone| !bone.is_root)?, affine(&cluster.geometry_to_bone));
        unbind.matrix().iter().all(|value| value.abs() <= LARGEST).then(|| (number_of(bone), unbind))
    };
    Some(Skin {
        name: source.element.name.to_string(),
        joints: source.clusters.into_iter().map(joint).collect::<Option<_>>()?,
    })
}

fn tracks(file: &ufbx::Scene, nodes: &[&ufbx::Node], take: &ufbx::AnimStack) -> Result<Vec<Track>> {
    // A take that starts on frame 0 or 1 keeps its frames' numbers. One from further along the timeline starts at 0.
    let trim_start_time = !(0.0..1.5).contains(&(take.time_begin * file.settings.frames_per_second));
    let options = ufbx::BakeOpts {
        trim_start_time,
        temp_allocator: within_memory(),
        result_allocator: within_memory(),
        ..Default::default()
    };
    let (baked, mut tracks) = (ufbx::bake_anim(file, &take.anim, options).map_err(refusal)?, Vec::new());
    for node in baked.nodes.iter().filter(|own| own.typed_id != file.root_node.element.typed_id) {
        let number = node.typed_id as usize;
        for (property, keys) in [(Property::Translation, &node.translation_keys), (Property::Scale, &node.scale_keys)] {
            tracks.extend(track(
                number,
                property,
                keys.iter().map(|key| (key.time, <[f32; 3]>::from(vector(key.value)))),
            ));
        }
        let turns = node.rotation_keys.iter().map(|key| (key.time, <[f32; 4]>::from(rotation(key.value).coords)));
        tracks.extend(track(number, Property::Rotation, turns));
    }
    let percents = baked.elements.iter().filter_map(|element| {
        Some((element.element_id, &*element.props.iter().find(|own| &*own.name == "DeformPercent")?.keys))
    });
    let percents: HashMap<u32, &[ufbx::BakedVec3]> = percents.collect();
    for (node, mesh) in nodes.iter().filter_map(|node| Some((node, node.mesh.as_deref()?))) {
        // glTF has one track for all of a node's weights.
        let keyed = || channels(mesh).map(|(channel, _)| (channel, percents.get(&channel.element.element_id).copied()));
        let mut times: Vec<f64> = keyed().flat_map(|(_, keys)| keys.unwrap_or_default()).map(|key| key.time).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        limits::KEYS.check(times.len() * keyed().count())?;
        let weights_at = |time: f64| {
            let weight = |(channel, keys): (&ufbx::BlendChannel, Option<&[ufbx::BakedVec3]>)| {
                let keys = keys.filter(|keys| !keys.is_empty());
                keys.map_or(channel.weight, |keys| ufbx::evaluate_baked_vec3(keys, time).x / 100.0) as f32
            };
            (time, Vec::from_iter(keyed().map(weight)))
        };
        tracks.extend(track(number_of(node), Property::Weights, times.into_iter().map(weights_at)));
    }
    Ok(tracks)
}

/// `None` without keys. Of those that are too close for an `f32`, or that come before 0, the last counts.
fn track<Value: AsRef<[f32]>>(
    node: usize,
    property: Property,
    keys: impl Iterator<Item = (f64, Value)>,
) -> Option<Track> {
    let (mut times, mut values) = (Vec::new(), Vec::new());
    for (time, value) in keys {
        let (time, value) = (time.max(0.0) as f32, value.as_ref());
        if times.pop_if(|last| *last >= time).is_some() {
            values.truncate(values.len() - value.len());
        }
        times.push(time);
        values.extend_from_slice(value);
    }
    let interpolation = Interpolation::Linear;
    (!times.is_empty()).then(|| Track { node, property, interpolation, times: times.into(), values: values.into() })
}
