//! The bodies that move, and the rapier world that they move in.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use foldhash::HashMap;
use rapier3d::dynamics::{RigidBody, RigidBodyActivation, RigidBodyBuilder};
use rapier3d::pipeline::PhysicsWorld;

use super::contact_budget::MeshContactBudget;
use super::mover::{Mount, Mover, SUBSTEPS, Start, moves};
use super::{Hold, STEP, holding};
use crate::forces::{Field, ForceMode, Receiver};
use crate::geometry::{Pose, Vec3};
use crate::scene::{BodyKind, Layout, Object, ObjectId, Scene};

/// Nothing slows a ball that rolls round a planet but this.
const ROLLING_DRAG: f32 = 0.3;
/// A flat face on a round world touches it at one point, and would rock there for good without this.
const SETTLING_DRAG: f32 = 6.0;
/// Metres a second. The solver keeps such a body trembling, so it may fall asleep at a speed that others may not.
const SETTLING_SPEED: f32 = 0.5;

pub struct Bodies {
    /// The obstacles keep their colliders in it too.
    pub rapier: PhysicsWorld,
    /// Each after the one that carries it.
    movers: Vec<Mover>,
    indices: HashMap<ObjectId, usize>,
    holds: Vec<Hold>,
}

impl Default for Bodies {
    fn default() -> Self {
        let mut rapier = PhysicsWorld::new();
        rapier.gravity = Vec3::zeros().into();
        rapier.integration_parameters.dt = STEP;
        rapier.integration_parameters.num_solver_iterations = SUBSTEPS;
        Self { rapier, movers: Vec::new(), indices: HashMap::default(), holds: Vec::new() }
    }
}

impl Bodies {
    /// Returns the objects whose rapier bodies were removed, and their colliders with them.
    pub fn follow(&mut self, scene: &Scene, set: &Layout) -> Vec<ObjectId> {
        let mut earlier: BTreeMap<ObjectId, Mover> = self.movers.drain(..).map(|mover| (mover.id, mover)).collect();
        let mut objects: Vec<&Arc<Object>> = scene.notable_owners().filter(|owner| moves(owner)).collect();
        objects.sort_by_cached_key(|object| scene.lineage(object.id).count());
        let mut stale = Vec::new();
        for object in objects {
            let (properties, id) = (&object.properties, object.id);
            let start = Start::new(set.placement(id).pose, properties);
            let mut mover = match earlier.remove(&id) {
                Some(mover) if mover.start == start => mover,
                other => {
                    stale.extend(other);
                    let body = match start.kind {
                        BodyKind::Dynamic => RigidBodyBuilder::dynamic().linvel(start.velocity.into()),
                        _ => RigidBodyBuilder::kinematic_position_based(),
                    };
                    let body = body.pose(start.pose.into()).angular_damping(ROLLING_DRAG);
                    Mover::new(id, self.rapier.insert_body(body), start)
                }
            };
            mover.mount = Mount::on_first_moving(set, object, scene.lineage(id).skip(1));
            mover.receiver = properties.receives_forces.then_some(Receiver {
                layer: properties.layer,
                ignores_masks: properties.ignore_masks,
                mass: properties.mass,
                body: Some(id.0),
                ..Receiver::default()
            });
            mover.gravity_factor = properties.gravity_factor;
            mover.is_stale = true;
            self.movers.push(mover);
        }
        self.indices = self.movers.iter().map(|mover| mover.id).zip(0..).collect();
        stale.extend(earlier.into_values());
        for mover in &stale {
            self.rapier.remove_body(mover.handle);
        }
        stale.into_iter().map(|mover| mover.id).collect()
    }

    /// Has every body look at the field again, even if it sleeps.
    pub fn mark_stale(&mut self) {
        for mover in &mut self.movers {
            mover.is_stale = true;
        }
    }

    pub fn apply_forces(&mut self, field: &Field) {
        for mover in self.movers.iter_mut().filter(|mover| mover.is_dynamic()) {
            if let Some(force) = mover.feel(&self.rapier.bodies[mover.handle], field) {
                let body = &mut self.rapier.bodies[mover.handle];
                body.reset_forces(false);
                body.add_force(force.into(), false);
                if body.is_sleeping() {
                    body.wake_up(true);
                }
            }
        }
    }

    pub fn steer_held(&mut self) {
        for hold in &self.holds {
            if let Some(&index) = self.indices.get(&hold.id) {
                let mover = &self.movers[index];
                hold.steer(&mut self.rapier.bodies[mover.handle], mover.pose);
            }
        }
    }

    pub fn step(&mut self) {
        for index in 0..self.movers.len() {
            self.movers[index].previous = self.movers[index].pose;
            if !self.movers[index].is_dynamic() {
                let base = self.pose_on(&self.movers[index].mount);
                let mover = &mut self.movers[index];
                mover.steer(&mut self.rapier.bodies[mover.handle], base);
            }
        }
        let budget = MeshContactBudget::new(self.rapier.integration_parameters.prediction_distance());
        self.rapier.step_with_events(&budget, &());
        for mover in self.movers.iter_mut().filter(|mover| mover.is_dynamic()) {
            mover.pose = (*self.rapier.bodies[mover.handle].position()).into();
        }
        self.settle();
    }

    /// Brings to rest the bodies that lie on something and are going nowhere.
    fn settle(&mut self) {
        for mover in self.movers.iter_mut().filter(|mover| mover.is_dynamic()) {
            let body = &self.rapier.bodies[mover.handle];
            if body.is_sleeping() {
                mover.stir();
                continue;
            }
            let contacts = || body.colliders().iter().flat_map(|&collider| self.rapier.contact_pairs_with(collider));
            let (drag, speed) = if mover.dwell() && contacts().any(|pair| pair.has_any_active_contact()) {
                (SETTLING_DRAG, SETTLING_SPEED)
            } else {
                (ROLLING_DRAG, RigidBodyActivation::default_normalized_linear_threshold())
            };
            if body.angular_damping() != drag {
                let body = &mut self.rapier.bodies[mover.handle];
                body.set_angular_damping(drag);
                body.activation_mut().normalized_linear_threshold = speed;
            }
        }
    }

    pub fn movers(&self) -> &[Mover] {
        &self.movers
    }

    pub fn mover(&self, id: ObjectId) -> Option<&Mover> {
        self.indices.get(&id).map(|&index| &self.movers[index])
    }

    pub fn dynamic(&self, id: ObjectId) -> Option<&Mover> {
        self.mover(id).filter(|mover| mover.is_dynamic())
    }

    pub fn rigid_body(&self, mover: &Mover) -> &RigidBody {
        &self.rapier.bodies[mover.handle]
    }

    pub fn has_moved(&self) -> bool {
        self.movers.iter().any(|mover| mover.pose != mover.start.pose)
    }

    pub fn pose_on(&self, mount: &Mount) -> Pose {
        match mount.carrier.and_then(|id| self.mover(id)) {
            Some(carrier) => carrier.pose * mount.offset,
            None => mount.offset,
        }
    }

    /// A pose that stays with this carrier from now on.
    pub fn mount(&self, carrier: Option<ObjectId>, pose: Pose) -> Mount {
        let carrier_pose = self.pose_on(&Mount { carrier, offset: Pose::default() });
        Mount { carrier, offset: carrier_pose.inverse() * pose }
    }

    /// How the last step moved whatever rides on this carrier.
    pub fn last_motion(&self, carrier: Option<ObjectId>) -> Option<(Pose, Pose)> {
        self.mover(carrier?).map(|mover| (mover.previous, mover.pose)).filter(|(from, to)| from != to)
    }

    pub fn velocity_at(&self, carrier: Option<ObjectId>, point: Vec3) -> Vec3 {
        self.last_motion(carrier)
            .map_or_else(Vec3::zeros, |(from, to)| (point - from.point(to.local_point(point))) / STEP)
    }

    /// The mass and velocity of a carrier that can be pushed.
    pub fn loose(&self, carrier: Option<ObjectId>) -> Option<(f32, Vec3)> {
        let body = self.rigid_body(self.dynamic(carrier?)?);
        Some((body.mass(), body.linvel().into()))
    }

    pub fn push(&mut self, id: ObjectId, vector: Vec3, mode: ForceMode) -> Result<()> {
        let handle = self.dynamic(id).context("only a dynamic body can be pushed")?.handle;
        self.movers[self.indices[&id]].stir();
        let body = &mut self.rapier.bodies[handle];
        let gained = vector * mode.gain(body.mass(), STEP) * STEP;
        body.set_linvel((Vec3::from(body.linvel()) + gained).into(), true);
        Ok(())
    }

    pub fn hold(&mut self, holds: impl Iterator<Item = Hold>) {
        self.holds.clear();
        self.holds.extend(holds);
    }

    pub fn is_held(&self, carrier: Option<ObjectId>) -> bool {
        self.holds.iter().any(|hold| Some(hold.id) == carrier)
    }

    pub fn launch(&mut self, id: ObjectId, velocity: Vec3, spin: Vec3) {
        self.holds.retain(|hold| hold.id != id);
        if let Some(handle) = self.mover(id).map(|mover| mover.handle) {
            holding::launch(&mut self.rapier.bodies[handle], velocity, spin);
        }
    }
}
