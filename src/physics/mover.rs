//! A dynamic or kinematic object's state in the simulation.

use std::f64::consts::TAU;

use rapier3d::dynamics::{RigidBody, RigidBodyHandle};

use super::STEP;
use crate::forces::{Field, Neighbourhood, Receiver};
use crate::geometry::{Pose, Quat, Vec3};
use crate::scene::{BodyKind, Layout, Object, ObjectId, Properties};

/// A sleeping body wakes when its acceleration changes by more than this, in metres a second squared.
const WAKING_CHANGE: f32 = 1e-3;

/// rapier holds a force steady through its substeps, which amounts to one kick this many seconds into the step. Read
/// where the body is by then, the field keeps an orbit's energy; read at the start, it lets orbits spiral outwards.
const KICK_TIME: f32 = STEP * (SUBSTEPS - 1) as f32 / (2 * SUBSTEPS) as f32;
pub const SUBSTEPS: usize = 4;

/// A body that has stayed within this many metres of one place for this many steps is only rocking.
const DWELLING: (f32, u32) = (0.08, 135);

/// What a body starts from. When any of it changes, the body starts again.
#[derive(Clone, Copy, PartialEq)]
pub struct Start {
    pub pose: Pose,
    pub kind: BodyKind,
    pub velocity: Vec3,
    spin: Vec3,
    travel: Vec3,
    period: f32,
}

impl Start {
    pub fn new(pose: Pose, properties: &Properties) -> Self {
        let Properties { body: kind, velocity, spin, travel, period, .. } = *properties;
        Self { pose, kind, velocity, spin, travel, period }
    }

    /// Where its spin and its path have taken a kinematic object, in its own starting axes.
    fn motion(&self, steps: u64) -> Pose {
        let seconds = steps as f64 * f64::from(STEP);
        let out = (1.0 - (seconds / f64::from(self.period) * TAU).cos()) / 2.0;
        let angle = (f64::from(self.spin.norm()).to_radians() * seconds) % TAU;
        let axis = self.spin.try_normalize(0.0).unwrap_or_default();
        Pose::new(self.travel * out as f32, Quat::from_scaled_axis(axis * angle as f32))
    }
}

/// Where something sits on the body that moves it, or in the world if none does.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mount {
    pub carrier: Option<ObjectId>,
    pub offset: Pose,
}

pub fn moves(object: &Object) -> bool {
    object.model.is_none() && matches!(object.properties.body, BodyKind::Dynamic | BodyKind::Kinematic)
}

impl Mount {
    /// `object` on the first moving one of `candidates`.
    pub fn on_first_moving<'a>(
        set: &Layout,
        object: &Object,
        mut candidates: impl Iterator<Item = &'a Object>,
    ) -> Self {
        let pose = set.placement(object.id).pose;
        match candidates.find(|candidate| moves(candidate)).map(|carrier| carrier.id) {
            Some(id) if id == object.id => Self { carrier: Some(id), offset: Pose::default() },
            Some(id) => Self { carrier: Some(id), offset: set.placement(id).pose.inverse() * pose },
            None => Self { carrier: None, offset: pose },
        }
    }
}

pub struct Mover {
    pub id: ObjectId,
    pub handle: RigidBodyHandle,
    pub start: Start,
    /// On the nearest moving ancestor. Only a kinematic object follows it.
    pub mount: Mount,
    /// `None` if it has switched forces off.
    pub receiver: Option<Receiver>,
    pub gravity_factor: f32,
    pub previous: Pose,
    pub pose: Pose,
    steps: u64,
    /// Where a dynamic body has been lately, and for how many steps.
    dwelling: (Vec3, u32),
    near: Neighbourhood,
    acceleration: Vec3,
    /// The field has changed, so it must look again even if it sleeps.
    pub is_stale: bool,
}

impl Mover {
    pub fn new(id: ObjectId, handle: RigidBodyHandle, start: Start) -> Self {
        Self {
            id,
            handle,
            start,
            mount: Mount::default(),
            receiver: None,
            gravity_factor: 1.0,
            previous: start.pose,
            pose: start.pose,
            steps: 0,
            dwelling: (start.pose.position, 0),
            near: Neighbourhood::default(),
            acceleration: Vec3::zeros(),
            is_stale: true,
        }
    }

    pub fn is_dynamic(&self) -> bool {
        self.start.kind == BodyKind::Dynamic
    }

    /// Call it once in each step. Returns whether it has been going nowhere for a while.
    pub fn dwell(&mut self) -> bool {
        let (place, steps) = self.dwelling;
        let has_left = (self.pose.position - place).norm() > DWELLING.0;
        self.dwelling = if has_left { (self.pose.position, 0) } else { (place, steps.saturating_add(1)) };
        self.dwelling.1 > DWELLING.1
    }

    /// Whatever moves it next gets its time.
    pub fn stir(&mut self) {
        self.dwelling.1 = 0;
    }

    /// Takes a kinematic object one step along its path, which starts at `base`.
    pub fn steer(&mut self, body: &mut RigidBody, base: Pose) {
        self.steps += 1;
        self.pose = base * self.start.motion(self.steps);
        if self.pose != self.previous {
            body.set_next_kinematic_position(self.pose.into());
        }
    }

    /// The force that a dynamic body gets in the next step, if that is news to it.
    ///
    /// Giving a sleeping body the force that it already has would keep it awake for good.
    pub fn feel(&mut self, body: &RigidBody, field: &Field) -> Option<Vec3> {
        if body.is_sleeping() && !self.is_stale && !field.moves() {
            return None;
        }
        self.is_stale = false;
        let point = Vec3::from(body.center_of_mass() + body.linvel() * KICK_TIME);
        let pull = |receiver: &Receiver| {
            let pull = field.pull(point, receiver, STEP, &mut self.near);
            pull.total + pull.gravity * (self.gravity_factor - 1.0)
        };
        let acceleration = self.receiver.as_ref().map(pull).unwrap_or_default();
        if body.is_sleeping() && (acceleration - self.acceleration).norm() <= WAKING_CHANGE {
            return None;
        }
        self.acceleration = acceleration;
        Some(acceleration * body.mass())
    }
}
