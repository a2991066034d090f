//! All of a scene's producers, culled and blended.
//!
//! Producers that stand still sit in a tree. Asking it for every body in every step would make the cost grow with
//! producers that are nowhere near, so each body keeps a [`Neighbourhood`] and asks again only once it has left it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::producer::Offer;
use super::{Force, ForceMode, ForceTypes, LayerIndex, Producer};
use crate::geometry::{Bounds, Pose, Vec3};
use crate::paint::{Gravity, Raster};

/// How far, in metres, a body can move before its neighbourhood is looked up again.
const ROAMING: f32 = 0.5;

/// Who is asking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Receiver {
    pub layer: LayerIndex,
    pub ignores_masks: bool,
    /// Producers that keep to paint are left out.
    pub ignores_paint: bool,
    pub mass: f32,
    /// Producers with this carrier are left out.
    pub body: Option<u32>,
}

impl Default for Receiver {
    fn default() -> Self {
        Self { layer: LayerIndex::default(), ignores_masks: false, ignores_paint: false, mass: 1.0, body: None }
    }
}

/// Accelerations, whatever modes they came in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pull {
    pub total: Vec3,
    /// The part that comes from types marked as gravity.
    pub gravity: Vec3,
}

/// The producers around one moving point, and room to blend them without allocating.
#[derive(Default)]
pub struct Neighbourhood {
    field: u64,
    centre: Vec3,
    producers: Vec<u32>,
    offers: Vec<(u32, Offer)>,
}

struct TypeRule {
    mode: ForceMode,
    is_gravity: bool,
    /// A bit for each type that may mask this one.
    masked_by: u64,
}

pub struct Field {
    /// Tells neighbourhoods of an earlier field that they are stale.
    identity: u64,
    producers: Vec<Producer>,
    rules: Vec<TypeRule>,
    /// The producers that stand still and have an end, by their leaves in `tree`.
    settled: Vec<u32>,
    tree: Bvh,
    /// The others.
    everywhere: Vec<u32>,
    moves: bool,
    /// The producers that keep to paint.
    painted: Vec<usize>,
}

impl Default for Field {
    fn default() -> Self {
        Self::new(Vec::new(), &ForceTypes::default())
    }
}

impl Field {
    /// Ties go to the producer that comes first.
    pub fn new(producers: Vec<Producer>, types: &ForceTypes) -> Self {
        static FIELDS: AtomicU64 = AtomicU64::new(1);
        let rules = types.all().iter().map(|own| TypeRule {
            mode: own.mode,
            is_gravity: own.gravity,
            masked_by: types
                .all()
                .iter()
                .zip(0..)
                .map(|(other, bit)| u64::from(own.is_masked_by(&other.name)) << bit)
                .sum(),
        });
        let (mut settled, mut leaves, mut everywhere) = (Vec::new(), Vec::new(), Vec::new());
        for (producer, index) in producers.iter().zip(0..).filter(|(producer, _)| producer.settings.enabled) {
            if let Some(bounds) = producer.bounds().filter(|_| producer.carrier.is_none()) {
                settled.push(index);
                leaves.push(bounds.into());
            } else {
                everywhere.push(index);
            }
        }
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves);
        Self {
            identity: FIELDS.fetch_add(1, Ordering::Relaxed),
            painted: (0..producers.len()).filter(|&index| producers[index].painted_mask.is_some()).collect(),
            moves: producers.iter().any(|producer| producer.carrier.is_some()),
            producers,
            rules: rules.collect(),
            settled,
            tree,
            everywhere,
        }
    }

    /// The way that things fall in it, but for painted gravity. Where nothing pulls, that is along -Y.
    pub fn into_gravity(self) -> Gravity {
        let receiver = Receiver { ignores_paint: true, ..Receiver::default() };
        Arc::new(move |point| {
            let pull = self.pull(point, &receiver, 1.0, &mut Neighbourhood::default());
            pull.gravity.try_normalize(1e-4).unwrap_or(-Vec3::y())
        })
    }

    /// Disabled ones too.
    pub fn producers(&self) -> &[Producer] {
        &self.producers
    }

    /// Whether any producer has a carrier.
    pub fn moves(&self) -> bool {
        self.moves
    }

    pub fn has_paint(&self) -> bool {
        !self.painted.is_empty()
    }

    /// Gives the producers that keep to paint their owners' images of their channels. Returns whether any changed.
    pub fn repaint(&mut self, images: impl Fn(u32, &str) -> Vec<Arc<Raster>>) -> bool {
        let mut has_changed = false;
        for &index in &self.painted {
            if let Producer {
                owner,
                painted_mask: Some(painted_mask),
                settings: Force { paint: Some(channel), .. },
                ..
            } = &mut self.producers[index]
            {
                has_changed |= painted_mask.repaint(images(*owner, channel));
            }
        }
        has_changed
    }

    /// Brings the producers that have a carrier to where their owners are now.
    pub fn carry(&mut self, pose_of_owner: impl Fn(u32) -> Pose) {
        for producer in self.producers.iter_mut().filter(|producer| producer.carrier.is_some()) {
            producer.place(pose_of_owner(producer.owner));
        }
    }

    /// What a receiver gains at a point, in a step of `seconds`.
    pub fn pull(&self, point: Vec3, receiver: &Receiver, seconds: f32, near: &mut Neighbourhood) -> Pull {
        let mut pull = Pull::default();
        self.blend(point, receiver, near, |producer, vector| {
            let rule = &self.rules[producer.force_type];
            let gained = vector * rule.mode.gain(receiver.mass, seconds);
            pull.total += gained;
            if rule.is_gravity {
                pull.gravity += gained;
            }
        });
        pull
    }

    /// The blended vector of one type, in its own units.
    pub fn value(&self, point: Vec3, receiver: &Receiver, force_type: usize, near: &mut Neighbourhood) -> Vec3 {
        let mut value = Vec3::zeros();
        self.blend(point, receiver, near, |producer, vector| {
            if producer.force_type == force_type {
                value += vector;
            }
        });
        value
    }

    /// The first in order of the producers that reach the point, among those of one type or of all that move things.
    /// An additive producer wins only where there is no other.
    pub fn winner(
        &self,
        point: Vec3,
        receiver: &Receiver,
        force_type: Option<usize>,
        near: &mut Neighbourhood,
    ) -> Option<&Producer> {
        self.gather(point, receiver, near);
        let counts =
            |index: usize| force_type.map_or(self.rules[index].mode != ForceMode::None, |wanted| wanted == index);
        let in_order = near.offers.iter().map(|(index, _)| &self.producers[*index as usize]);
        in_order.filter(|producer| counts(producer.force_type)).min_by_key(|producer| producer.settings.additive)
    }

    /// Gives each producer its weight of what those ahead of it left.
    fn blend(&self, point: Vec3, receiver: &Receiver, near: &mut Neighbourhood, mut take: impl FnMut(&Producer, Vec3)) {
        self.gather(point, receiver, near);
        for (place, (index, offer)) in near.offers.iter().enumerate() {
            let producer = &self.producers[*index as usize];
            let masked_by = if producer.settings.additive { 0 } else { self.rules[producer.force_type].masked_by };
            let masks = |ahead: &Producer| !ahead.settings.additive && masked_by >> ahead.force_type & 1 == 1;
            let ahead = near.offers[..place].iter().filter(|(index, _)| masks(&self.producers[*index as usize]));
            let share_left: f32 = ahead.map(|(_, ahead)| 1.0 - ahead.weight).product();
            take(producer, offer.vector * offer.weight * share_left);
        }
    }

    /// Fills `near.offers` with what reaches the point, winner first.
    fn gather(&self, point: Vec3, receiver: &Receiver, near: &mut Neighbourhood) {
        if near.field != self.identity || (point - near.centre).amax() > ROAMING {
            let around = Bounds::around(point, Vec3::repeat(ROAMING)).into();
            near.field = self.identity;
            near.centre = point;
            near.producers.clear();
            near.producers.extend(self.tree.intersect_aabb(&around).map(|leaf| self.settled[leaf as usize]));
        }
        let layers = if receiver.ignores_masks { None } else { Some(receiver.layer.bit()) };
        near.offers.clear();
        for &index in near.producers.iter().chain(&self.everywhere) {
            let producer = &self.producers[index as usize];
            let applies = layers.is_none_or(|bit| producer.layers & bit != 0)
                && !(receiver.ignores_paint && producer.painted_mask.is_some())
                && (receiver.body.is_none() || producer.carrier != receiver.body)
                && producer.bounds().is_none_or(|bounds| bounds.contains(point));
            if applies && let Some(offer) = producer.offer(point) {
                near.offers.push((index, offer));
            }
        }
        // Distances are never negative, so their bits sort as they do.
        near.offers.sort_unstable_by_key(|(index, offer)| {
            (self.producers[*index as usize].rank, offer.distance.abs().to_bits(), *index)
        });
    }
}
