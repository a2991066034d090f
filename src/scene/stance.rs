//! A rigged model in one pose: where its nodes are, and how its meshes are bent.
//!
//! It is all in the model's own space, so it holds for as long as the pose does, however the model moves.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Deformer, Object, ObjectId, Rig, Scene};
use crate::geometry::{Affine, Mesh, Pose, Posing, Transform};

/// By their owners. A model at rest has none.
pub type Stances = foldhash::HashMap<ObjectId, Arc<Stance>>;

pub struct Stance {
    skeleton: Arc<Skeleton>,
    /// The clip and the time.
    moment: Option<(usize, f32)>,
    /// These three have an item for each node.
    locals: Vec<Transform>,
    in_model: Vec<Affine>,
    posings: Vec<Option<Arc<Posing>>>,
    /// The meshes that have been asked for in this pose: the node, and the mesh at rest and posed. Drawing needs none.
    posed: Mutex<Vec<(usize, [Arc<Mesh>; 2])>>,
}

/// Each node's transform and morph weights.
type Sampled = (Vec<Transform>, Vec<Vec<f32>>);

/// A model's nodes as its rig finds them, which is the same in every pose.
struct Skeleton {
    rig: Arc<Rig>,
    nodes: Vec<Arc<Object>>,
    parents: Vec<Option<usize>>,
    /// Each node's place, by its number.
    places: foldhash::HashMap<usize, usize>,
}

impl Skeleton {
    fn new(rig: &Arc<Rig>, nodes: &[Arc<Object>]) -> Self {
        let by_id: foldhash::HashMap<ObjectId, usize> = nodes.iter().map(|node| node.id).zip(0..).collect();
        let numbered = |(node, place): (&Arc<Object>, usize)| Some((node.identity.as_ref()?.number, place));
        Self {
            rig: rig.clone(),
            nodes: nodes.to_vec(),
            parents: nodes.iter().map(|node| by_id.get(&node.parent?).copied()).collect(),
            places: nodes.iter().zip(0..).filter_map(numbered).collect(),
        }
    }

    /// Each with its node's place.
    fn deformers(&self) -> impl Iterator<Item = (usize, &Deformer)> {
        self.rig.deformers.iter().filter_map(|(number, deformer)| Some((*self.places.get(number)?, deformer)))
    }

    /// In a clip at a time, or else as the nodes are set.
    fn sampled(&self, moment: Option<(usize, f32)>) -> Sampled {
        let mut locals: Vec<Transform> = self.nodes.iter().map(|node| node.properties.transform()).collect();
        let mut weights = vec![Vec::new(); self.nodes.len()];
        self.deformers().for_each(|(place, deformer)| weights[place] = deformer.weights());
        if let Some((clip, time)) = moment {
            for track in &self.rig.clips[clip].tracks {
                self.places
                    .get(&track.node)
                    .inspect(|&&place| track.apply(time, &mut locals[place], &mut weights[place]));
            }
        }
        (locals, weights)
    }

    fn is_of(&self, rig: &Arc<Rig>, nodes: &[Arc<Object>]) -> bool {
        Arc::ptr_eq(&self.rig, rig) && self.nodes.iter().map(Arc::as_ptr).eq(nodes.iter().map(Arc::as_ptr))
    }
}

/// Of every model that is not at rest. `seconds_played` is asked of those that play. What has not changed since `before`
/// is not worked out again.
pub fn stances(scene: &Scene, before: &Stances, mut seconds_played: impl FnMut(&Object) -> f64) -> Stances {
    let mut stance_of = |owner: &Arc<Object>| {
        let rig = owner.belongings.rig.as_ref()?;
        let moment = owner.properties.animation.as_ref().and_then(|playback| {
            let clip = rig.find_clip(&playback.clip).ok()?;
            let time = match playback.play && clip.duration > 0.0 {
                true => ((f64::from(playback.time) + seconds_played(owner)) % f64::from(clip.duration)) as f32,
                false => playback.time,
            };
            Some((rig.clips.element_offset(clip)?, time))
        });
        if moment.is_none() && !owner.has_edited_nodes {
            return None;
        }
        let nodes = &scene.members(owner.id)[1..];
        let stance = match before.get(&owner.id).filter(|stance| stance.skeleton.is_of(rig, nodes)) {
            Some(same) if same.moment == moment => same.clone(),
            Some(earlier) => Arc::new(Stance::at(earlier.skeleton.clone(), moment)),
            None => Arc::new(Stance::at(Arc::new(Skeleton::new(rig, nodes)), moment)),
        };
        Some((owner.id, stance))
    };
    scene.elaborate_owners().filter_map(&mut stance_of).collect()
}

impl Stance {
    fn at(skeleton: Arc<Skeleton>, moment: Option<(usize, f32)>) -> Self {
        Self { moment, ..Self::new(skeleton.sampled(moment), skeleton) }
    }

    /// A mixture of clips, each with its time and its weight. `None` for a model without a rig.
    pub fn blended(
        scene: &Scene,
        owner: &Object,
        moments: impl Iterator<Item = (Option<usize>, f32, f32)>,
    ) -> Option<Self> {
        let skeleton = Arc::new(Skeleton::new(owner.belongings.rig.as_ref()?, &scene.members(owner.id)[1..]));
        let ((mut locals, mut weights), mut total) = (skeleton.sampled(None), 0.0);
        for (clip, time, weight) in moments.filter(|(.., weight)| *weight > 0.01) {
            total += weight;
            let ((others, other_weights), share) = (skeleton.sampled(clip.map(|clip| (clip, time))), weight / total);
            for (own, other) in locals.iter_mut().zip(others) {
                let pose =
                    Pose::new(own.position, own.rotation).blend(&Pose::new(other.position, other.rotation), share);
                *own = Transform { scale: own.scale.lerp(&other.scale, share), ..Transform::even(pose, 1.0) };
            }
            weights
                .iter_mut()
                .flatten()
                .zip(other_weights.concat())
                .for_each(|(own, other)| *own += (other - *own) * share);
        }
        Some(Self::new((locals, weights), skeleton))
    }

    fn new((locals, mut weights): Sampled, skeleton: Arc<Skeleton>) -> Self {
        let Skeleton { rig, nodes, parents, places } = &*skeleton;
        let mut in_model: Vec<Affine> = Vec::with_capacity(nodes.len());
        for (local, parent) in locals.iter().zip(parents) {
            let above = parent.and_then(|parent| in_model.get(parent));
            in_model.push(above.map_or_else(|| local.affine(), |above| *above * local.affine()));
        }

        let mut posings = vec![None; nodes.len()];
        // A character's body, arms and legs are usually nodes at one place with one skin, and share their joints.
        let mut last: Option<(_, Arc<Posing>)> = None;
        for (place, deformer) in skeleton.deformers() {
            let (key, weights) = ((deformer.skin, in_model[place]), std::mem::take(&mut weights[place]));
            if last.as_ref().is_none_or(|(known, posing)| *known != key || posing.weights != weights) {
                let joints = rig.joints(deformer, in_model[place], |node| Some(in_model[*places.get(&node)?]));
                last = Some((key, Arc::new(Posing { joints, weights })));
            }
            posings[place] = last.as_ref().map(|(_, posing)| posing.clone());
        }
        Self { skeleton, moment: None, locals, in_model, posings, posed: Mutex::default() }
    }

    /// How far into its clip it is, in seconds.
    pub fn time(&self) -> Option<f32> {
        self.moment.map(|(_, time)| time)
    }

    /// Each node, with its transform under its parent and how its meshes are bent.
    pub fn nodes(&self) -> impl Iterator<Item = (&Object, &Transform, Option<&Arc<Posing>>)> {
        let each = self.skeleton.nodes.iter().zip(&self.locals).zip(&self.posings);
        each.map(|((node, local), posing)| (&**node, local, posing.as_ref()))
    }

    /// Where each of those nodes is in the model.
    pub fn places(&self) -> &[Affine] {
        &self.in_model
    }

    /// One of a node's meshes in this pose, and where it lies in the model. It is the same `Arc` every time.
    pub fn surface(&self, node: ObjectId, mesh: &Arc<Mesh>) -> Option<(Arc<Mesh>, Affine)> {
        let place = self.skeleton.nodes.iter().position(|own| own.id == node)?;
        // Nothing here can be left half changed by a panic.
        let mut known = self.posed.lock().unwrap_or_else(PoisonError::into_inner);
        let found = known.iter().find(|(own, [rest, _])| *own == place && Arc::ptr_eq(rest, mesh));
        let posed = found.map(|(_, [_, posed])| posed.clone()).or_else(|| {
            let posed = Arc::new(mesh.posed(self.posings[place].as_ref()?)?);
            known.push((place, [mesh.clone(), posed.clone()]));
            Some(posed)
        });
        Some((posed.unwrap_or_else(|| mesh.clone()), self.in_model[place]))
    }
}
