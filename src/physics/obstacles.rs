//! What there is to bump into: a collider for each object that has a body.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use rapier3d::dynamics::{CoefficientCombineRule, MassProperties, RigidBodyHandle};
use rapier3d::geometry::{ColliderBuilder, ColliderHandle};
use rapier3d::pipeline::{ActiveHooks, PhysicsWorld};

use super::bodies::Bodies;
use super::mover::{Mount, Mover};
use super::solids::{Need, SolidKey, Solids};
use super::surroundings::{Placed, Surroundings};
use crate::geometry::{Bounds, Solid, Vec3};
use crate::scene::{BodyKind, Layout, ObjectId, Scene};

struct Obstacle {
    solid: Arc<Solid>,
    mount: Mount,
    /// Only dynamic bodies need one. The walker asks the solid itself.
    collider: Option<ColliderHandle>,
}

impl Obstacle {
    fn insert_collider(&self, rapier: &mut PhysicsWorld, body: Option<RigidBodyHandle>) -> ColliderHandle {
        let Self { solid, mount, .. } = self;
        let tumbles = body.is_some_and(|handle| rapier.bodies[handle].is_dynamic());
        let needs_budget = tumbles && solid.collider().as_trimesh().is_some();
        let collider = ColliderBuilder::new(solid.collider().clone())
            .position(mount.offset.into())
            .active_hooks(if needs_budget { ActiveHooks::FILTER_CONTACT_PAIRS } else { ActiveHooks::empty() })
            .density(0.0)
            .restitution_combine_rule(CoefficientCombineRule::Max);
        rapier.insert_collider(collider, body)
    }
}

/// A box that an obstacle stays within: in the space of the body that carries it, or else in the world's.
struct Extent {
    id: ObjectId,
    carrier: Option<ObjectId>,
    bounds: Bounds,
}

impl Extent {
    fn may_be_near(&self, bodies: &Bodies, point: Vec3, reach: f32) -> bool {
        let local = self.carrier.and_then(|id| bodies.mover(id)).map_or(point, |mover| mover.pose.local_point(point));
        // A turned box's corners reach √3 times as far.
        self.bounds.grown(reach * 1.75 + point.amax().max(local.amax()) * 1e-5 + 1e-3).contains(local)
    }
}

#[derive(Default)]
pub struct Obstacles {
    all: BTreeMap<ObjectId, Obstacle>,
    /// One for each. Most are passed by without a look at more than this.
    extents: Vec<Extent>,
}

impl Obstacles {
    /// Forgets the colliders that rapier removed together with these bodies.
    pub fn forget_those_on(&mut self, removed: &[ObjectId]) {
        let removed: HashSet<_> = removed.iter().collect();
        self.all.retain(|_, obstacle| obstacle.mount.carrier.is_none_or(|carrier| !removed.contains(&carrier)));
    }

    pub fn follow(
        &mut self,
        scene: &Scene,
        set: &Layout,
        mounts: &HashMap<ObjectId, Mount>,
        solids: &mut Solids,
        bodies: &mut Bodies,
    ) {
        let mut earlier = std::mem::take(&mut self.all);
        let need = if bodies.movers().iter().any(Mover::is_dynamic) { Need::Collider } else { Need::Nothing };
        for owner in scene.notable_owners().filter(|owner| owner.properties.body != BodyKind::None) {
            let solid =
                solids.get(owner.id, SolidKey::of_collider(scene, owner, set.placement(owner.id).stretch), need);
            let mount = mounts[&owner.id];
            let body = mount.carrier.and_then(|id| bodies.mover(id)).map(|mover| mover.handle);
            let rapier = &mut bodies.rapier;
            if let Some(handle) = body.filter(|_| owner.properties.body == BodyKind::Dynamic) {
                let mass = mass_properties(solid.as_deref(), owner.properties.mass);
                rapier.bodies[handle].set_additional_mass_properties(mass, false);
                rapier.bodies[handle].recompute_mass_properties_from_colliders(&rapier.colliders);
            }
            let Some(solid) = solid else { continue };
            let is_current = |known: &Obstacle| Arc::ptr_eq(&known.solid, &solid) && known.mount == mount;
            let kept = if earlier.get(&owner.id).is_some_and(is_current) { earlier.remove(&owner.id) } else { None };
            let mut obstacle = kept.unwrap_or(Obstacle { solid, mount, collider: None });
            if need == Need::Collider {
                let handle = obstacle.collider.unwrap_or_else(|| obstacle.insert_collider(rapier, body));
                rapier.colliders[handle].set_friction(owner.properties.friction);
                rapier.colliders[handle].set_restitution(owner.properties.bounce);
                obstacle.collider = Some(handle);
            }
            self.all.insert(owner.id, obstacle);
        }
        for unwanted in earlier.into_values().filter_map(|obstacle| obstacle.collider) {
            bodies.rapier.remove_collider(unwanted);
        }
        let extent = |(&id, Obstacle { solid, mount, .. }): (&ObjectId, &Obstacle)| Extent {
            id,
            carrier: mount.carrier,
            bounds: solid.bounds().transformed(&mount.offset.affine()),
        };
        self.extents = self.all.iter().map(extent).collect();
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// Those that may be within `reach` of a point, but for any that is held.
    pub fn around(&self, bodies: &Bodies, point: Vec3, reach: f32) -> Surroundings<'_> {
        let near = self.extents.iter().filter(|extent| extent.may_be_near(bodies, point, reach));
        let placed = near.filter_map(|extent| self.all.get(&extent.id)).map(|obstacle| Placed {
            solid: &obstacle.solid,
            pose: bodies.pose_on(&obstacle.mount),
            carrier: obstacle.mount.carrier,
        });
        let is_near = |placed: &Placed| placed.solid.bounds().grown(reach).contains(placed.pose.local_point(point));
        Surroundings { obstacles: placed.filter(|placed| is_near(placed) && !bodies.is_held(placed.carrier)).collect() }
    }
}

/// A solid without a volume of its own turns as its bounding box would.
fn mass_properties(solid: Option<&Solid>, mass: f32) -> MassProperties {
    let filled = solid.map(|solid| solid.collider()).filter(|collider| collider.as_trimesh().is_none());
    let own = filled.map(|collider| collider.mass_properties(1.0)).filter(|own| own.mass().is_normal());
    let mut properties = own.unwrap_or_else(|| {
        let bounds = solid.map_or(Bounds::EMPTY, Solid::bounds).or_unit();
        let boxed = MassProperties::from_cuboid(1.0, bounds.half_size().sup(&Vec3::repeat(0.01)).into());
        MassProperties { local_com: bounds.centre().into(), ..boxed }
    });
    properties.set_mass(mass, true);
    properties
}
