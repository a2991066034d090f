//! A model's rig, and what it carries from its file, as entries of a project.
//!
//! Each is a run of chunks, and each chunk comes after its length in bytes. The first is JSON, and names the others by
//! their places after it. The records here are the file format, as those of `contents.json` are.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::convert::pair_variants;
use crate::geometry::Affine;
use crate::limits;
use crate::scene::{Carried, Clip, Deformer, Interpolation, Property, Rig, Skin, Track};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RigRecord {
    skins: Vec<SkinRecord>,
    deformers: Vec<DeformerRecord>,
    clips: Vec<ClipRecord>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SkinRecord {
    name: String,
    /// Each node, and the four columns of its inverse bind matrix without their last row.
    joints: Vec<(usize, [f32; 12])>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct DeformerRecord {
    node: usize,
    skin: Option<usize>,
    morphs: Vec<(String, f32)>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ClipRecord {
    name: String,
    number: usize,
    /// Each with its node, and the chunks of its times and its values.
    tracks: Vec<(usize, PropertyRecord, InterpolationRecord, [usize; 2])>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum PropertyRecord {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum InterpolationRecord {
    Step,
    Linear,
    CubicSpline,
}

pair_variants!(PropertyRecord = Property { Translation = Translation, Rotation = Rotation, Scale = Scale, Weights = Weights });
pair_variants!(InterpolationRecord = Interpolation { Step = Step, Linear = Linear, CubicSpline = CubicSpline });

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct CarriedRecord<Json> {
    json: Json,
    lost: Vec<String>,
}

fn joined(record: &impl Serialize, others: Vec<&[u8]>) -> Result<Vec<u8>> {
    let (json, mut entry) = (serde_json::to_vec(record)?, Vec::new());
    for chunk in std::iter::once(json.as_slice()).chain(others) {
        entry.extend((chunk.len() as u64).to_le_bytes());
        entry.extend(chunk);
    }
    Ok(entry)
}

fn split<T: DeserializeOwned>(mut entry: &[u8]) -> Result<(T, Vec<&[u8]>)> {
    let mut chunks = Vec::new();
    while let Some((length, rest)) = entry.split_first_chunk() {
        let chunk;
        (chunk, entry) = rest.split_at_checked(u64::from_le_bytes(*length) as usize).context("it is cut off")?;
        chunks.push(chunk);
    }
    let (json, others) = chunks.split_first().context("it is empty")?;
    limits::CONTENTS_BYTES.check(json.len())?;
    Ok((serde_json::from_slice(json)?, others.to_vec()))
}

pub fn of_rig(rig: &Rig) -> Result<Vec<u8>> {
    let (mut chunks, mut places, mut clips) = (Vec::new(), HashMap::new(), Vec::new());
    for Clip { name, number, tracks: live, .. } in &rig.clips {
        let mut tracks = Vec::new();
        for track in live {
            let arrays = [&track.times, &track.values].map(|numbers| {
                *places.entry(numbers.as_ptr()).or_insert_with(|| {
                    chunks.push(bytemuck::cast_slice(numbers));
                    chunks.len() - 1
                })
            });
            tracks.push((track.node, track.property.into(), track.interpolation.into(), arrays));
        }
        clips.push(ClipRecord { name: name.clone(), number: *number, tracks });
    }
    let skin = |skin: &Skin| SkinRecord {
        name: skin.name.clone(),
        joints: skin.joints.iter().map(|&(node, unbind)| (node, bytemuck::cast(unbind))).collect(),
    };
    let deformer =
        |(&node, own): (&usize, &Deformer)| DeformerRecord { node, skin: own.skin, morphs: own.morphs.clone() };
    let (skins, deformers) = (rig.skins.iter().map(skin).collect(), rig.deformers.iter().map(deformer).collect());
    joined(&RigRecord { skins, deformers, clips }, chunks)
}

pub fn rig(entry: &[u8]) -> Result<Rig> {
    let (RigRecord { skins, deformers, clips }, chunks) = split(entry)?;
    let floats = |chunk: &&[u8]| chunk.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let (arrays, mut numbers): (Vec<Arc<[f32]>>, _) = (chunks.iter().map(floats).collect(), 0);
    let mut clip = |ClipRecord { name, number, tracks }| {
        let track = |(node, property, interpolation, places): (_, PropertyRecord, InterpolationRecord, [usize; 2])| {
            let [times, values] = places.map(|place| arrays.get(place).cloned().unwrap_or_default());
            numbers += times.len().max(values.len());
            Track { node, property: property.into(), interpolation: interpolation.into(), times, values }
        };
        Clip::new(name, number, tracks.into_iter().map(track).collect())
    };
    let skin = |SkinRecord { name, joints }| Skin {
        name,
        joints: joints.into_iter().map(|(node, columns)| (node, bytemuck::cast::<_, Affine>(columns))).collect(),
    };
    let rig = Rig {
        skins: skins.into_iter().map(skin).collect(),
        deformers: deformers
            .into_iter()
            .map(|DeformerRecord { node, skin, morphs }| (node, Deformer { skin, morphs }))
            .collect(),
        clips: clips.into_iter().map(&mut clip).collect(),
    };
    limits::KEYS.check(numbers).and_then(|()| rig.check()).map(|()| rig)
}

pub fn of_carried(Carried { json, blobs, lost }: &Carried) -> Result<Vec<u8>> {
    joined(&CarriedRecord { json, lost: lost.clone() }, blobs.iter().map(Vec::as_slice).collect())
}

pub fn carried(entry: &[u8]) -> Result<Carried> {
    let (CarriedRecord { json, lost }, blobs) = split(entry)?;
    Ok(Carried { json, lost, blobs: blobs.into_iter().map(<[u8]>::to_vec).collect() })
}
