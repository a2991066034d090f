//! Stepping the bodies, and asking where they are.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Context, Result};
use rapier3d::geometry::ColliderHandle;
use rapier3d::pipeline::PhysicsWorld;

use super::contact_budget::MeshContactBudget;
use super::mover::{Mount, Mover, SUBSTEPS};
use super::solids::Solids;
use super::{STEP, SideOnArea};
use crate::forces::{Field, ForceMode};
use crate::geometry::{Bounds, Pose, Solid, Vec3};
use crate::scene::{ObjectId, Scene, SideOn};

/// Something to bump into.
pub(super) struct Obstacle {
    pub solid: Arc<Solid>,
    pub mount: Mount,
    pub collider: ColliderHandle,
}

pub struct World {
    pub(super) rapier: PhysicsWorld,
    /// The scene that all of this was made from.
    pub(super) followed: Option<Scene>,
    pub(super) solids: Solids,
    /// Each after the one that carries it.
    pub(super) movers: Vec<Mover>,
    pub(super) mover_indices: HashMap<ObjectId, usize>,
    pub(super) mounts: HashMap<ObjectId, Mount>,
    pub(super) obstacles: BTreeMap<ObjectId, Obstacle>,
    /// Each with its object's scale.
    pub(super) areas: Vec<(ObjectId, SideOn, Vec3)>,
    pub(super) field: Field,
    pub(super) holds: Vec<super::Hold>,
    /// Of the scene as it was set.
    pub(super) bounds: Bounds,
}

impl Default for World {
    fn default() -> Self {
        let mut rapier = PhysicsWorld::new();
        rapier.gravity = Vec3::zeros().into();
        (rapier.integration_parameters.dt, rapier.integration_parameters.num_solver_iterations) = (STEP, SUBSTEPS);
        Self {
            rapier,
            followed: None,
            solids: Solids::default(),
            movers: Vec::new(),
            mover_indices: HashMap::new(),
            mounts: HashMap::new(),
            obstacles: BTreeMap::new(),
            areas: Vec::new(),
            field: Field::default(),
            holds: Vec::new(),
            bounds: Bounds::EMPTY,
        }
    }
}

impl World {
    /// Whether every solid is built. Until then the world must not be stepped, or things would fall through the ground.
    pub fn is_ready(&self) -> bool {
        !self.solids.is_building()
    }

    /// Puts every body back where the user set it.
    pub fn reset(&mut self, scene: &Scene) {
        *self = Self { solids: std::mem::take(&mut self.solids), ..Self::default() };
        self.follow(scene);
    }

    pub fn field(&self) -> &Field {
        &self.field
    }

    pub fn step(&mut self) {
        self.apply_forces();
        self.steer_held();
        self.move_bodies();
    }

    /// The first half of a step.
    pub fn apply_forces(&mut self) {
        for mover in self.movers.iter_mut().filter(|mover| mover.is_dynamic()) {
            if let Some(force) = mover.feel(&self.rapier.bodies[mover.handle], &self.field) {
                let body = &mut self.rapier.bodies[mover.handle];
                body.reset_forces(false);
                body.add_force(force.into(), false);
                if body.is_sleeping() {
                    body.wake_up(true);
                }
            }
        }
    }

    /// The second half of a step.
    pub fn move_bodies(&mut self) {
        for index in 0..self.movers.len() {
            self.movers[index].previous = self.movers[index].pose;
            if !self.movers[index].is_dynamic() {
                let (base, mover) = (self.pose_on(&self.movers[index].mount), &mut self.movers[index]);
                mover.steer(&mut self.rapier.bodies[mover.handle], base);
            }
        }
        let budget = MeshContactBudget::new(self.rapier.integration_parameters.prediction_distance());
        self.rapier.step_with_events(&budget, &());
        for mover in self.movers.iter_mut().filter(|mover| mover.is_dynamic()) {
            mover.pose = (*self.rapier.bodies[mover.handle].position()).into();
        }
        if self.field.moves() {
            let mut field = std::mem::take(&mut self.field);
            field.carry(|owner| self.pose_of(ObjectId(owner)));
            self.field = field;
        }
    }

    pub(super) fn mover(&self, id: ObjectId) -> Option<&Mover> {
        self.mover_indices.get(&id).map(|&index| &self.movers[index])
    }

    pub(super) fn pose_on(&self, mount: &Mount) -> Pose {
        mount.carrier.and_then(|id| self.mover(id)).map_or(mount.offset, |carrier| carrier.pose * mount.offset)
    }

    pub(super) fn pose_of(&self, owner: ObjectId) -> Pose {
        self.mounts.get(&owner).map(|mount| self.pose_on(mount)).unwrap_or_default()
    }

    /// Where a moving body is drawn, `share` of the way through the last step.
    pub fn simulated(&self, id: ObjectId, share: f32) -> Option<Pose> {
        self.mover(id).map(|mover| if share < 1.0 { mover.previous.blend(&mover.pose, share) } else { mover.pose })
    }

    /// Whether any body is away from where it was set.
    pub fn has_moved(&self) -> bool {
        self.movers.iter().any(|mover| mover.pose != mover.start.pose)
    }

    pub fn velocity(&self, id: ObjectId) -> Option<Vec3> {
        self.mover(id).map(|mover| self.rapier.bodies[mover.handle].linvel().into())
    }

    pub fn is_asleep(&self, id: ObjectId) -> bool {
        self.mover(id).is_some_and(|mover| self.rapier.bodies[mover.handle].is_sleeping())
    }

    /// Gives a dynamic body what one step of `vector` in this mode would.
    pub fn push(&mut self, id: ObjectId, vector: Vec3, mode: ForceMode) -> Result<()> {
        let mover = self.mover(id).filter(|mover| mover.is_dynamic()).context("only a dynamic body can be pushed")?;
        let handle = mover.handle;
        let body = &mut self.rapier.bodies[handle];
        let gained = vector * mode.gain(body.mass(), STEP) * STEP;
        body.set_linvel((Vec3::from(body.linvel()) + gained).into(), true);
        Ok(())
    }

    pub fn side_on_areas(&self) -> impl Iterator<Item = SideOnArea> {
        self.areas.iter().map(|(id, settings, scale)| SideOnArea::new(*id, self.pose_of(*id), settings, *scale))
    }
}
