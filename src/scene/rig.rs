//! A model's skins, morph weights and clips.
//!
//! They know nodes by their numbers in the model's file, so a rig is the same for every copy of the model, and outlasts
//! the renaming and deleting of nodes.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::Clip;
use crate::checked;
use crate::geometry::Affine;

#[derive(Clone, Default)]
pub struct Rig {
    pub skins: Vec<Skin>,
    /// For each node whose meshes are skinned or morphed.
    pub deformers: BTreeMap<usize, Deformer>,
    /// No two have one name.
    pub clips: Vec<Clip>,
}

#[derive(Clone, Default)]
pub struct Skin {
    pub name: String,
    /// Each node, and the way from the stored vertices into its space.
    pub joints: Vec<(usize, Affine)>,
}

#[derive(Clone, Default)]
pub struct Deformer {
    pub skin: Option<usize>,
    /// The name of each morph target, and its weight at rest.
    pub morphs: Vec<(String, f32)>,
}

/// Which clip an object shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Playback {
    pub clip: String,
    /// In seconds. One that plays starts from here.
    #[serde(default, deserialize_with = "checked::not_negative")]
    pub time: f32,
    /// Over and over.
    #[serde(default)]
    pub play: bool,
}

impl Deformer {
    pub fn weights(&self) -> Vec<f32> {
        self.morphs.iter().map(|(_, weight)| *weight).collect()
    }
}

impl Rig {
    pub fn is_empty(&self) -> bool {
        self.deformers.is_empty() && self.clips.is_empty()
    }

    /// FBX puts the skeleton's name before a clip's, as in `Armature|Walk`. That part may be left out.
    pub fn find_clip(&self, name: &str) -> Result<&Clip> {
        let is_short_for = |clip: &&Clip| clip.name.rsplit_once('|').is_some_and(|(_, short)| short == name);
        let found = self.clips.iter().find(|clip| clip.name == name).or_else(|| self.clips.iter().find(is_short_for));
        found.ok_or_else(|| anyhow!(checked::unknown("clip", name, self.clips.iter().map(|clip| clip.name.as_str()))))
    }

    /// For the meshes of a node at `own`. `place_of` gives any node's place in the model. A skin that has lost a joint
    /// gives none.
    pub fn joints(&self, deformer: &Deformer, own: Affine, place_of: impl Fn(usize) -> Option<Affine>) -> Vec<Affine> {
        // A skin takes no notice of its own node's transform, which is therefore undone here.
        let to_node = own.inverse().unwrap_or_default();
        let joint = |(node, unbind): &(usize, Affine)| Some(to_node * place_of(*node)? * *unbind);
        deformer.skin.and_then(|skin| self.skins[skin].joints.iter().map(joint).collect()).unwrap_or_default()
    }

    /// With only what concerns the nodes that pass `has`.
    pub fn of_nodes(&self, has: impl Fn(usize) -> bool) -> Self {
        let narrowed = |clip: &Clip| {
            let tracks: Vec<_> = clip.tracks.iter().filter(|track| has(track.node)).cloned().collect();
            (!tracks.is_empty()).then(|| Clip::new(clip.name.clone(), clip.number, tracks))
        };
        let deformers = self.deformers.iter().filter(|(node, _)| has(**node));
        let (mut skins, mut places) = (Vec::new(), BTreeMap::new());
        let mut renumber = |skin: usize| {
            *places.entry(skin).or_insert_with(|| {
                skins.push(self.skins[skin].clone());
                skins.len() - 1
            })
        };
        let deformers = deformers
            .map(|(node, own)| (*node, Deformer { skin: own.skin.map(&mut renumber), ..own.clone() }))
            .collect();
        Self { skins, deformers, clips: self.clips.iter().filter_map(narrowed).collect() }
    }

    pub fn check(&self) -> Result<()> {
        let mut skins = self.deformers.values().filter_map(|deformer| deformer.skin);
        ensure!(skins.all(|skin| skin < self.skins.len()), "a mesh's skin does not exist");
        for clip in &self.clips {
            clip.tracks.iter().try_for_each(|track| track.check().map_err(|error| anyhow!("{} {error}", clip.name)))?;
        }
        Ok(())
    }

    /// At most, since tracks may share their keys.
    pub fn byte_size(&self) -> usize {
        let tracks = self.clips.iter().flat_map(|clip| &clip.tracks);
        let joints: usize = self.skins.iter().map(|skin| skin.joints.len()).sum();
        64 * joints + tracks.map(|track| 128 + 4 * (track.times.len() + track.values.len())).sum::<usize>()
    }
}
