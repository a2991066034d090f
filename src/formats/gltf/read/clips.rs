//! Animations. A channel that cannot be played is left out, with a warning.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::{Asset, accessors, index_in, item, list};
use crate::checked::Names;
use crate::geometry::Quat;
use crate::limits;
use crate::scene::{Clip, Interpolation, Property, Rig, Track};

struct Reader<'a> {
    asset: &'a Asset<'a>,
    rig: &'a Rig,
    /// By accessor, and whether they are rotations. Channels often share their times.
    arrays: HashMap<(usize, bool), Arc<[f32]>>,
}

/// Those of the nodes that were opened. `lost` hears of what is valid, but cannot be kept.
pub fn clips(
    asset: &Asset,
    rig: &Rig,
    nodes: &HashSet<usize>,
    warnings: &mut Vec<String>,
    lost: &mut Vec<String>,
) -> Result<Vec<Clip>> {
    let animations = list(&asset.json["animations"]);
    let channels =
        animations.iter().flat_map(|own| list(&own["channels"]).iter().map(|channel| sampler_of(own, channel)));
    let count = |index: &Value| Some(item(&asset.root.accessors, index_in(index)?, "").ok()?.count.0.saturating_mul(4));
    limits::KEYS.check(
        channels.filter_map(|own| count(&own["output"]).max(count(&own["input"]))).fold(0, u64::saturating_add),
    )?;
    let (mut reader, mut names, mut clips) =
        (Reader { asset, rig, arrays: HashMap::new() }, Names::default(), Vec::new());
    for (number, animation) in animations.iter().enumerate() {
        let name = names.claim(animation["name"].as_str().filter(|name| !name.trim().is_empty()).unwrap_or("Clip"));
        let (mut tracks, mut faults) = (Vec::new(), Vec::new());
        for channel in list(&animation["channels"]) {
            match channel["target"]["node"].as_u64().map(|node| node as usize).filter(|node| nodes.contains(node)) {
                Some(node) => match reader.track(node, &channel["target"], sampler_of(animation, channel)) {
                    Ok(track) => tracks.push(track),
                    Err(error) => faults.push(error),
                },
                None => lost.push(format!("what the clip {name} does to other things than the scene's nodes")),
            }
        }
        match (tracks.is_empty(), faults.first()) {
            (true, None) => warnings.push(format!("the clip {name} is left out: it has no keys for any node")),
            (true, Some(fault)) => warnings.push(format!("the clip {name} is left out: it {fault:#}")),
            (false, fault) => {
                warnings.extend(fault.map(|fault| format!("a channel of the clip {name} is left out: it {fault:#}")));
                clips.push(Clip::new(name, number, tracks));
            }
        }
    }
    Ok(clips)
}

fn sampler_of<'a>(animation: &'a Value, channel: &Value) -> &'a Value {
    &animation["samplers"][channel["sampler"].as_u64().map_or(usize::MAX, |index| index as usize)]
}

impl Reader<'_> {
    fn track(&mut self, node: usize, target: &Value, sampler: &Value) -> Result<Track> {
        let property = match target["path"].as_str() {
            Some("translation") => Property::Translation,
            Some("rotation") => Property::Rotation,
            Some("scale") => Property::Scale,
            Some("weights") => Property::Weights,
            _ => bail!("moves a property that glTF does not define"),
        };
        let interpolation = match sampler["interpolation"].as_str() {
            Some("STEP") => Interpolation::Step,
            Some("CUBICSPLINE") => Interpolation::CubicSpline,
            _ => Interpolation::Linear,
        };
        let is_of_turns = property == Property::Rotation && interpolation != Interpolation::CubicSpline;
        let (times, values) = (self.array(&sampler["input"], false)?, self.array(&sampler["output"], is_of_turns)?);
        let track = Track { node, property, interpolation, times, values };
        track.check()?;
        let targets = self.rig.deformers.get(&node).map_or(0, |deformer| deformer.morphs.len());
        ensure!(property != Property::Weights || track.width() == targets, "has weights for other morph targets");
        Ok(track)
    }

    fn array(&mut self, index: &Value, is_of_turns: bool) -> Result<Arc<[f32]>> {
        let index = index_in(index).context("has no keys")?;
        if let Some(known) = self.arrays.get(&(index.value(), is_of_turns)) {
            return Ok(known.clone());
        }
        let mut numbers = accessors::numbers(self.asset, index).context("cannot be read")?;
        for parts in numbers.as_chunks_mut::<4>().0.iter_mut().filter(|_| is_of_turns) {
            *parts = Quat::try_new((*parts).into(), 1e-9).unwrap_or_default().coords.into();
        }
        Ok(self.arrays.entry((index.value(), is_of_turns)).or_insert(numbers.into()).clone())
    }
}
