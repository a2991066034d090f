//! One force, placed in the world.

use std::sync::Arc;

use super::{Curve, Force, ForceKind, PaintedMask};
use crate::geometry::{Bounds, Pose, Solid, Vec3, unit};

#[derive(Clone)]
pub struct Producer {
    /// The caller's number for the object that holds it.
    pub owner: u32,
    /// The caller's number for the body that moves it, if any does. A body does not pull itself.
    pub carrier: Option<u32>,
    pub settings: Force,
    /// An index into the scene's force types.
    pub force_type: usize,
    /// The shape of a Surface, Collider or Zone.
    pub solid: Option<Arc<Solid>>,
    /// The paint that it keeps to, if its settings name a channel.
    pub painted_mask: Option<PaintedMask>,
    /// The volumes that it keeps to, if its settings name any.
    within: Option<Arc<Solid>>,
    /// The distance up to which it has full strength.
    pub range: f32,
    pose: Pose,
    /// Everything that it can reach, unless that has no end.
    bounds: Option<Bounds>,
    /// Lower ranks win.
    pub(super) rank: u64,
    pub(super) layers: u32,
}

/// What a producer has for one point.
#[derive(Clone, Copy, Default)]
pub(super) struct Offer {
    pub vector: Vec3,
    pub distance: f32,
    pub weight: f32,
}

impl Producer {
    pub fn new(settings: Force, force_type: usize, solid: Option<Arc<Solid>>, pose: Pose, largest_scale: f32) -> Self {
        let range = match settings.kind {
            ForceKind::Point => settings.range * largest_scale,
            ForceKind::Surface | ForceKind::Collider => settings.range,
            ForceKind::Zone | ForceKind::Global => 0.0,
        };
        let rank = settings.rank();
        let layers =
            settings.layers.as_ref().map_or(u32::MAX, |layers| layers.iter().fold(0, |mask, layer| mask | layer.bit()));
        let mut producer = Self {
            owner: 0,
            carrier: None,
            settings,
            force_type,
            solid,
            painted_mask: None,
            within: None,
            range,
            pose,
            bounds: None,
            rank,
            layers,
        };
        producer.place(pose);
        producer
    }

    pub fn keep_within(&mut self, solid: Option<Arc<Solid>>) {
        self.within = solid;
        self.place(self.pose);
    }

    pub fn confines(&self) -> Option<&Solid> {
        self.within.as_deref()
    }

    pub fn pose(&self) -> Pose {
        self.pose
    }

    pub(super) fn place(&mut self, pose: Pose) {
        let core = self.solid.as_ref().map_or(Bounds::of([Vec3::zeros()]), |solid| solid.bounds());
        self.pose = pose;
        // The margin keeps rounding from culling a point that lies exactly at the reach.
        self.bounds = self.reach().map(|reach| core.transformed(&pose.affine()).grown(reach * 1.0001 + 1e-4));
        self.bounds = self.within.as_ref().map(|within| within.bounds().transformed(&pose.affine())).or(self.bounds);
    }

    pub(super) fn bounds(&self) -> Option<Bounds> {
        self.bounds
    }

    fn is_inverse_square(&self) -> bool {
        self.settings.curve == Curve::InverseSquare && !self.settings.has_direction()
    }

    /// The distance at which it ends, if it does.
    pub fn reach(&self) -> Option<f32> {
        let is_endless =
            self.settings.kind == ForceKind::Global || self.is_inverse_square() && self.settings.falloff == 0.0;
        (!is_endless).then_some(self.range + self.settings.falloff)
    }

    /// The direction of a Zone or a Global in the world, before `strength` and `invert`.
    pub fn direction(&self) -> Vec3 {
        let direction = unit(self.settings.direction).unwrap_or_default();
        if self.settings.world_axes { direction } else { self.pose.rotation * direction }
    }

    /// `strength`, negated by `invert`.
    pub fn signed_strength(&self) -> f32 {
        if self.settings.invert { -self.settings.strength } else { self.settings.strength }
    }

    pub(super) fn offer(&self, point: Vec3) -> Option<Offer> {
        if !self.settings.within.is_empty()
            && self.within.as_ref()?.nearest(self.pose.local_point(point), f32::MAX)?.distance > 0.0
        {
            return None;
        }
        let reach = self.reach().unwrap_or(f32::MAX);
        let mut painted = 1.0;
        let (direction, distance) = match self.settings.kind {
            ForceKind::Global => {
                return Some(Offer {
                    vector: self.direction() * self.signed_strength(),
                    distance: f32::INFINITY,
                    weight: 1.0,
                });
            }
            ForceKind::Point => {
                let towards = self.pose.position - point;
                (unit(towards).unwrap_or_default(), towards.norm())
            }
            // Deep inside a mesh is still inside, however far its surface is.
            ForceKind::Zone => (
                self.direction(),
                self.solid.as_ref()?.nearest(self.pose.local_point(point), f32::MAX)?.distance.max(0.0),
            ),
            ForceKind::Surface if let Some(painted_mask) = &self.painted_mask => {
                let surface = self.solid.as_ref()?.surface()?;
                let (nearest, value) = painted_mask.below(surface, self.pose.local_point(point), reach)?;
                painted = value;
                (self.pose.rotation * -nearest.outward, nearest.distance)
            }
            ForceKind::Surface | ForceKind::Collider => {
                let nearest = self.solid.as_ref()?.nearest(self.pose.local_point(point), reach)?;
                (self.pose.rotation * -nearest.outward, nearest.distance.abs())
            }
        };
        let weight = match distance {
            _ if distance <= self.range => 1.0,
            _ if distance < reach && self.is_inverse_square() => (self.range / distance).powi(2),
            _ if distance < reach => 1.0 - (distance - self.range) / self.settings.falloff,
            _ => return None,
        };
        Some(Offer { vector: direction * self.signed_strength(), distance, weight: weight * painted })
    }
}
