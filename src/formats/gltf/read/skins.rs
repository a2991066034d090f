//! Skins and morph targets. What is wrong with them is mended, with a warning.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};

use ::gltf::json;
use anyhow::{Result, ensure};
use serde_json::Value;

use super::meshes::Attributes;
use super::nodes::Visit;
use super::{Asset, accessors, index_in, list, number};
use crate::checked::LARGEST;
use crate::formats::gltf::EXTRAS;
use crate::geometry::{Affine, Binding, Mat4, MorphTarget, Posing, Vec3, Weighing};
use crate::limits;
use crate::scene::{Deformer, Rig, Skin};

/// A file's rig without its clips, and what reading its meshes needs.
#[derive(Default)]
pub struct Rigging {
    pub rig: Rig,
    /// For each of the rig's skins, what became of each of the file's joints.
    joints: Vec<Vec<Option<u16>>>,
    worlds: HashMap<usize, Affine>,
    has_stray_joints: AtomicBool,
    has_uneven_weights: AtomicBool,
}

/// The same for the meshes of one node.
pub struct Binder<'a> {
    rigging: &'a Rigging,
    skin: Option<usize>,
    pub rest: Posing,
}

/// How many morph targets a mesh has.
pub fn target_count(mesh: &Value) -> usize {
    list(&mesh["primitives"]).iter().map(|primitive| list(&primitive["targets"]).len()).max().unwrap_or(0)
}

impl Rigging {
    pub fn of(asset: &Asset, visits: &[Visit], warnings: &mut Vec<String>) -> Result<Self> {
        let worlds = visits.iter().map(|visit| (visit.index, visit.world.affine())).collect();
        let (mut rigging, mut skins, mut count) = (Self { worlds, ..Self::default() }, HashMap::new(), 0);
        for visit in visits {
            let mesh = visit.mesh.map_or(&Value::Null, |mesh| &asset.json["meshes"][mesh.value()]);
            let has_joints = list(&mesh["primitives"]).iter().any(|own| own["attributes"]["JOINTS_0"].is_u64());
            let named = visit.json.get("skin").unwrap_or(&visit.json["extras"][EXTRAS]["hidden_skin"]).as_u64();
            let skin = match named.filter(|_| has_joints) {
                Some(named) if skins.contains_key(&named) => skins[&named],
                Some(named) => *skins.entry(named).or_insert(rigging.add_skin(asset, named as usize, warnings)?),
                None => None,
            };
            count += target_count(mesh) + skin.map_or(0, |skin| rigging.joints[skin].len());
            limits::POSED.check(count)?;
            let weights = visit.json.get("weights").unwrap_or(&mesh["weights"]);
            // Some exporters put the names on the first primitive.
            let names = mesh["extras"].get("targetNames").unwrap_or(&mesh["primitives"][0]["extras"]["targetNames"]);
            let morph =
                |target: usize| (names[target].as_str().unwrap_or_default().into(), number(&weights[target], 0.0));
            let morphs: Vec<_> = (0..target_count(mesh)).map(morph).collect();
            if skin.is_some() || !morphs.is_empty() {
                rigging.rig.deformers.insert(visit.index, Deformer { skin, morphs });
            }
        }
        Ok(rigging)
    }

    /// `None` if it has no joint that exists.
    fn add_skin(&mut self, asset: &Asset, index: usize, warnings: &mut Vec<String>) -> Result<Option<usize>> {
        let Some(json::Skin { joints, inverse_bind_matrices, name, .. }) = asset.root.skins.get(index) else {
            warnings.push(format!("skin {index} does not exist, so its mesh is rigid"));
            return Ok(None);
        };
        limits::JOINTS.check(joints.len())?;
        let unbind = inverse_bind_matrices.map_or(Ok(Vec::new()), |index| accessors::floats::<16>(asset, index))?;
        let (mut skin, mut places) =
            (Skin { name: name.clone().unwrap_or_default(), joints: Vec::new() }, HashMap::new());
        let mut keep = |(at, node): (usize, usize)| {
            let columns = unbind.get(at).map_or(Mat4::identity(), |columns| Mat4::from_column_slice(columns));
            if !self.worlds.contains_key(&node) || !columns.iter().all(|value| value.abs() <= LARGEST) {
                warnings
                    .push(format!("skin {index} is used without its joint {at}, which does not exist or is damaged"));
                return None;
            }
            Some(*places.entry(node).or_insert_with(|| {
                skin.joints.push((node, columns.into()));
                (skin.joints.len() - 1) as u16
            }))
        };
        let kept: Vec<_> = joints.iter().map(|node| node.value()).enumerate().map(&mut keep).collect();
        Ok((!skin.joints.is_empty()).then(|| {
            self.joints.push(kept);
            self.rig.skins.push(skin);
            self.rig.skins.len() - 1
        }))
    }

    pub fn binder(&self, node: usize) -> Option<Binder<'_>> {
        let deformer = self.rig.deformers.get(&node)?;
        let joints = self.rig.joints(deformer, self.worlds[&node], |node| self.worlds.get(&node).copied());
        Some(Binder { rigging: self, skin: deformer.skin, rest: Posing { joints, weights: deformer.weights() } })
    }

    /// Once the meshes are read.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let faults = [
            (&self.has_stray_joints, "some vertices name a joint that does not exist, and follow their other joints"),
            (&self.has_uneven_weights, "some vertices' weights do not sum to one, and are scaled so that they do"),
        ];
        faults.into_iter().filter(|(holds, _)| holds.load(Ordering::Relaxed)).map(|(_, words)| words.into())
    }
}

impl Binder<'_> {
    /// For a primitive of so many vertices.
    pub fn binding(&self, attributes: &Attributes, vertices: usize) -> Result<Option<Box<Binding>>> {
        let target = |index: usize| {
            let moves = |name: &str| {
                let accessor = index_in(&attributes.json["targets"][index][name]);
                let moves = accessor.map_or(Ok(Vec::new()), |index| accessors::floats::<3>(attributes.asset, index))?;
                ensure!(moves.is_empty() || moves.len() == vertices, "a morph target and its mesh differ in length");
                ensure!(moves.iter().flatten().all(|part| part.abs() <= LARGEST), "a morph target is not finite");
                Ok(moves.into_iter().map(Vec3::from).collect())
            };
            Ok(MorphTarget::new([moves("POSITION")?, moves("NORMAL")?, moves("TANGENT")?]))
        };
        let targets = (0..self.rest.weights.len()).map(target).collect::<Result<_>>()?;
        let weighing =
            self.skin.map(|skin| self.weigh(&self.rigging.joints[skin], attributes, vertices)).transpose()?;
        Ok(Binding::new(weighing.unwrap_or_default().sets, targets))
    }

    fn weigh(&self, kept: &[Option<u16>], attributes: &Attributes, vertices: usize) -> Result<Weighing> {
        let mut sets: Vec<[Vec<[f32; 4]>; 2]> = Vec::new();
        for set in (0..4).take_while(|set| attributes.json["attributes"][format!("JOINTS_{set}")].is_u64()) {
            sets.push([attributes.read(&format!("JOINTS_{set}"))?, attributes.read(&format!("WEIGHTS_{set}"))?]);
        }
        let mut weighing = Weighing::default();
        for vertex in 0..vertices {
            let pulls = sets.iter().filter_map(|[joints, weights]| joints.get(vertex).zip(weights.get(vertex)));
            let pulls =
                pulls.flat_map(|(joints, weights)| joints.iter().zip(weights)).filter(|(_, weight)| **weight > 0.0);
            weighing.add_vertex(pulls.filter_map(|(&joint, &weight)| {
                let joint = kept.get(joint as usize);
                self.rigging.has_stray_joints.fetch_or(joint.is_none(), Ordering::Relaxed);
                Some(((*joint?)?, weight))
            }));
        }
        self.rigging.has_uneven_weights.fetch_or(weighing.was_uneven, Ordering::Relaxed);
        Ok(weighing)
    }
}
