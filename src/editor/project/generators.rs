//! Keeps generated masks up to date with the meshes and the forces.
//!
//! What a generator made lies in its mask with a fingerprint of all that it was made from. One whose fingerprint no longer
//! fits is made again by a job, and put into the scene without an undo step. Only the poses that the user set count.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use anyhow::Result;

use crate::geometry::{Affine, Mesh};
use crate::jobs::{Cancelled, Job, Progress};
use crate::paint::{Generated, Generator, Layer, LayerId, Mask, Weather};
use crate::physics;
use crate::scene::{Layout, Object, ObjectId, Scene, baking, links};

const COARSE_SIDE: u32 = 192;
const MOST_SIDE: u32 = 4096;

#[derive(Clone, Copy, PartialEq)]
struct Order {
    owner: ObjectId,
    layer: LayerId,
    fingerprint: u64,
    is_coarse: bool,
}

#[derive(Default)]
pub struct Generators {
    /// The scene as it last was, with the fingerprint of its layout and forces.
    surroundings: Option<(Scene, u64)>,
    stale: Vec<Order>,
    work: Option<(Vec<Order>, Job<Vec<Generated>>)>,
    /// With nobody watching, nothing is made until a command waits for it.
    pub is_awaited: bool,
}

impl Generators {
    /// For a scene that no editor has.
    pub fn generate(scene: &mut Scene, progress: &Progress) -> Result<()> {
        let orders = Self::default().orders(scene, false);
        let made = generate(scene, &orders, progress)?;
        orders.iter().zip(made).for_each(|(order, generated)| put(scene, order, generated));
        Ok(())
    }

    /// Those whose masks are out of date.
    pub fn stale_owners(&self) -> impl Iterator<Item = ObjectId> {
        self.stale.iter().map(|order| order.owner)
    }

    pub fn share_done(&self) -> Option<f32> {
        self.work.as_ref().map(|(_, job)| job.share_done())
    }

    /// For between gestures. If someone is watching, a coarse mask comes first.
    pub fn follow(&mut self, scene: &mut Scene, is_watched: bool) {
        self.stale = self.orders(scene, is_watched);
        if let Some((orders, job)) = self.work.take_if(|(_, job)| job.is_finished()) {
            let made = job.wait().unwrap_or_else(|error| without_masks(&orders, &error));
            let wanted = orders.iter().zip(made).filter(|(order, _)| self.stale.contains(order));
            wanted.for_each(|(order, generated)| put(scene, order, generated));
            self.stale = self.orders(scene, is_watched);
        }
        let has_coarse = self.stale.iter().any(|order| order.is_coarse);
        let next = Vec::from_iter(self.stale.iter().copied().filter(|order| order.is_coarse == has_coarse));
        match &self.work {
            // It is waited for, or a slider's drag would start a job in every frame.
            Some((orders, job)) if *orders != next => job.cancel(),
            None if !next.is_empty() && (is_watched || self.is_awaited) => {
                let (scene, orders) = (scene.clone(), next.clone());
                self.work = Some((next, Job::spawn(move |progress| generate(&scene, &orders, progress))));
            }
            _ => {}
        }
    }

    /// Linked duplicates share their paint, which goes by the first of them.
    fn orders(&mut self, scene: &Scene, is_watched: bool) -> Vec<Order> {
        let mut orders = Vec::new();
        for owner in
            scene.elaborate_owners().filter(|owner| owner.paint.layers.all().any(|layer| generator_of(layer).is_some()))
        {
            if links::earlier_twin(scene, owner).is_some() {
                continue;
            }
            let own = fingerprint_of_meshes(scene, owner);
            for (layer, (mask, generator)) in
                owner.paint.layers.all().filter_map(|layer| Some((layer.id, generator_of(layer)?)))
            {
                let mut hasher = DefaultHasher::new();
                (own, mask.sizes(), generator.follows_field().then(|| self.fingerprint_of_surroundings(scene)))
                    .hash(&mut hasher);
                generator.hash_slow_keys(&mut hasher);
                let fingerprint = hasher.finish();
                let made = mask.generated.as_ref().filter(|generated| generated.fingerprint == fingerprint);
                let is_large = mask.sizes().iter().flatten().any(|side| *side > COARSE_SIDE * 3);
                if made.is_none_or(|generated| generated.is_coarse) {
                    orders.push(Order {
                        owner: owner.id,
                        layer,
                        fingerprint,
                        is_coarse: is_watched && is_large && made.is_none(),
                    });
                }
            }
        }
        orders
    }

    fn fingerprint_of_surroundings(&mut self, scene: &Scene) -> u64 {
        self.surroundings.take_if(|(seen, _)| !seen.is_same_but_paint_and_light(scene));
        let work_out = || {
            let (layout, mut hasher) = (Layout::of(scene, |_| None), DefaultHasher::new());
            for object in
                scene.objects().iter().filter(|object| !object.parts.is_empty() || !object.properties.forces.is_empty())
            {
                hash_placement(&layout.placement(object.id).affine(), &mut hasher);
                (scene.is_shown(object), format!("{:?}", object.properties.forces)).hash(&mut hasher);
                object.parts.iter().for_each(|part| hash_mesh(&part.mesh, &mut hasher));
            }
            format!("{:?}", scene.force_types.all()).hash(&mut hasher);
            (scene.clone(), hasher.finish())
        };
        self.surroundings.get_or_insert_with(work_out).1
    }
}

fn generator_of(layer: &Layer) -> Option<(&Mask, &Generator)> {
    layer.mask.as_ref().and_then(|mask| Some((mask, mask.generator.as_ref()?)))
}

fn hash_placement(placed: &Affine, hasher: &mut impl Hasher) {
    placed.matrix().iter().for_each(|number| number.to_bits().hash(hasher));
}

/// Its bounds tell it from an earlier one at the same address.
fn hash_mesh(mesh: &Arc<Mesh>, hasher: &mut impl Hasher) {
    (Arc::as_ptr(mesh), mesh.triangles.len(), mesh.bounds().half_size().map(f32::to_bits)).hash(hasher);
}

fn fingerprint_of_meshes(scene: &Scene, owner: &Object) -> u64 {
    let mut hasher = DefaultHasher::new();
    hash_placement(&Layout::set_placement(scene, owner.id).stretch.into(), &mut hasher);
    for (_, part, placed) in scene.parts_within(owner.id) {
        hash_mesh(&part.mesh, &mut hasher);
        hash_placement(&placed, &mut hasher);
    }
    hasher.finish()
}

/// What failed is left empty, so that it is not tried for ever.
fn without_masks(orders: &[Order], error: &anyhow::Error) -> Vec<Generated> {
    if error.is::<Cancelled>() {
        return Vec::new();
    }
    log::error!("a mask could not be generated: {error:#}");
    orders
        .iter()
        .map(|order| Generated { fingerprint: order.fingerprint, is_coarse: false, rasters: Vec::new() })
        .collect()
}

fn generate(scene: &Scene, orders: &[Order], progress: &Progress) -> Result<Vec<Generated>> {
    let mask_of = |order: &Order| generator_of(scene.get(order.owner)?.paint.layers.get(order.layer)?);
    let follows_field = orders.iter().filter_map(mask_of).any(|(_, generator)| generator.follows_field());
    let gravity = if follows_field { physics::field_as_set(scene) } else { Default::default() }.into_gravity();
    let (shelter, mut made) =
        (baking::shell_of(scene, scene.shown().filter(|_| follows_field), None), Vec::<Generated>::new());
    for of_owner in orders.chunk_by(|a, b| a.owner == b.owner) {
        let Some(owner) = scene.get(of_owner[0].owner) else { break };
        let mut weather = Weather::new(baking::sitter_of(scene, owner), &gravity, &shelter);
        for (index, (order, (mask, generator))) in
            of_owner.iter().filter_map(|order| Some((order, mask_of(order)?))).enumerate()
        {
            let most = if order.is_coarse { COARSE_SIDE } else { MOST_SIDE };
            let sizes = Vec::from_iter(mask.sizes().into_iter().map(|size| size.map(|side| side.min(most))));
            let rasters = match made.iter().rev().take(index).find(|alike| alike.fingerprint == order.fingerprint) {
                Some(alike) => alike.rasters.clone(),
                None => weather.generate(generator, &sizes, &progress.part(made.len(), orders.len()))?,
            };
            made.push(Generated { fingerprint: order.fingerprint, is_coarse: order.is_coarse, rasters });
        }
    }
    Ok(made)
}

fn put(scene: &mut Scene, order: &Order, generated: Generated) {
    _ = links::edit_paint(scene, order.owner, |stack| {
        stack
            .layers
            .get_mut(order.layer)
            .map(|layer| layer.mask.iter_mut().for_each(|mask| mask.generated = Some(generated.clone())))
    });
}
