//! Bringing the world into line with the scene. What did not change keeps its state.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rapier3d::dynamics::{CoefficientCombineRule, MassProperties, RigidBodyBuilder};
use rapier3d::geometry::ColliderBuilder;
use rapier3d::pipeline::ActiveHooks;

use super::World;
use super::mover::{Mount, Mover, Start};
use super::solids::SolidKey;
use super::world::Obstacle;
use crate::forces::{Field, Force, ForceKind, PaintedMask, PaintedMaskPart, Producer, Receiver};
use crate::geometry::{Affine, Bounds, Mat3, Pose, Solid, Vec3};
use crate::paint::Raster;
use crate::scene::{BodyKind, Layout, Object, ObjectId, Scene};

/// Nothing slows a ball that rolls round a planet but this.
const ROLLING_DRAG: f32 = 0.3;

fn moves(object: &Object) -> bool {
    object.model.is_none() && matches!(object.properties.body, BodyKind::Dynamic | BodyKind::Kinematic)
}

/// `object` on the first moving one of `candidates`.
fn mount<'a>(set: &Layout, object: &Object, mut candidates: impl Iterator<Item = &'a Object>) -> Mount {
    let pose = set.placement(object.id).pose;
    match candidates.find(|candidate| moves(candidate)).map(|carrier| carrier.id) {
        Some(id) if id == object.id => Mount { carrier: Some(id), offset: Pose::default() },
        Some(id) => Mount { carrier: Some(id), offset: set.placement(id).pose.inverse() * pose },
        None => Mount { carrier: None, offset: pose },
    }
}

impl World {
    /// Returns whether anything changed but paint. When nothing did, this is cheap.
    pub fn follow(&mut self, scene: &Scene) -> bool {
        if !self.solids.has_news() && self.followed.as_ref().is_some_and(|followed| followed.is_same_but_paint(scene)) {
            return false;
        }
        let set = Layout::of(scene, |_| None);
        self.mounts = scene.owners().map(|owner| (owner.id, mount(&set, owner, scene.lineage(owner.id)))).collect();
        self.solids.begin();
        let restarted = self.follow_movers(scene, &set);
        self.follow_obstacles(scene, &set, &restarted);
        self.follow_forces(scene, &set);
        self.solids.end();
        let area = |owner: &Arc<Object>| Some((owner.id, owner.properties.side_on?, set.placement(owner.id).scale()));
        self.areas = scene.owners().filter_map(area).collect();
        self.bounds = set.bounds(scene.objects().iter().map(|object| &**object));
        self.followed = Some(scene.clone());
        true
    }

    /// Hands over, for each object and channel that a force keeps to, the image on each material.
    pub fn repaint(&mut self, images: impl Fn(ObjectId, &str) -> Vec<Arc<Raster>>) {
        if self.field.repaint(|owner, channel| images(ObjectId(owner), channel)) {
            self.movers.iter_mut().for_each(|mover| mover.is_stale = true);
        }
    }

    /// Returns the objects whose rapier bodies were removed, and their colliders with them.
    fn follow_movers(&mut self, scene: &Scene, set: &Layout) -> Vec<ObjectId> {
        let mut earlier: BTreeMap<ObjectId, Mover> = self.movers.drain(..).map(|mover| (mover.id, mover)).collect();
        let mut objects: Vec<&Arc<Object>> = scene.owners().filter(|owner| moves(owner)).collect();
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
            mover.mount = mount(set, object, scene.lineage(id).skip(1));
            mover.receiver = properties.receives_forces.then_some(Receiver {
                layer: properties.layer,
                ignores_masks: properties.ignore_masks,
                mass: properties.mass,
                body: Some(id.0),
                ..Receiver::default()
            });
            mover.is_stale = true;
            self.movers.push(mover);
        }
        self.mover_indices = self.movers.iter().map(|mover| mover.id).zip(0..).collect::<HashMap<_, _>>();
        stale.extend(earlier.into_values());
        stale.iter().for_each(|mover| _ = self.rapier.remove_body(mover.handle));
        stale.into_iter().map(|mover| mover.id).collect()
    }

    fn follow_obstacles(&mut self, scene: &Scene, set: &Layout, restarted: &[ObjectId]) {
        let mut earlier = std::mem::take(&mut self.obstacles);
        earlier.retain(|_, obstacle| obstacle.mount.carrier.is_none_or(|carrier| !restarted.contains(&carrier)));
        for owner in scene.owners().filter(|owner| owner.properties.body != BodyKind::None) {
            let key = SolidKey::of_collider(scene, owner, set.placement(owner.id).stretch);
            let (solid, mount) = (self.solids.get(owner.id, key), self.mounts[&owner.id]);
            let body = mount.carrier.and_then(|id| self.mover(id)).map(|mover| mover.handle);
            if let Some(handle) = body.filter(|_| owner.properties.body == BodyKind::Dynamic) {
                let mass = mass_properties(solid.as_deref(), owner.properties.mass);
                self.rapier.bodies[handle].set_additional_mass_properties(mass, false);
                self.rapier.bodies[handle].recompute_mass_properties_from_colliders(&self.rapier.colliders);
            }
            let Some(solid) = solid else { continue };
            let is_current = |known: &Obstacle| Arc::ptr_eq(&known.solid, &solid) && known.mount == mount;
            let kept = earlier.get(&owner.id).is_some_and(is_current).then(|| earlier.remove(&owner.id)).flatten();
            let obstacle = kept.unwrap_or_else(|| {
                let tumbles = body.is_some_and(|handle| self.rapier.bodies[handle].is_dynamic());
                let needs_budget = tumbles && solid.collider().as_trimesh().is_some();
                let collider = ColliderBuilder::new(solid.collider().clone())
                    .position(mount.offset.into())
                    .active_hooks(if needs_budget { ActiveHooks::FILTER_CONTACT_PAIRS } else { ActiveHooks::empty() });
                Obstacle {
                    collider: self.rapier.insert_collider(
                        collider.density(0.0).restitution_combine_rule(CoefficientCombineRule::Max),
                        body,
                    ),
                    solid,
                    mount,
                }
            });
            let collider = &mut self.rapier.colliders[obstacle.collider];
            collider.set_friction(owner.properties.friction);
            collider.set_restitution(owner.properties.bounce);
            self.obstacles.insert(owner.id, obstacle);
        }
        earlier.into_values().for_each(|obstacle| _ = self.rapier.remove_collider(obstacle.collider));
    }

    fn follow_forces(&mut self, scene: &Scene, set: &Layout) {
        let mut producers = Vec::new();
        for owner in scene.owners() {
            let placement = set.placement(owner.id);
            for force in &owner.properties.forces {
                let Ok(force_type) = scene.force_types.index_of(&force.type_name) else { continue };
                let key = solid_key_of(scene, owner, force, placement.stretch);
                let solid = key.and_then(|key| self.solids.get(owner.id, key));
                let (pose, scale) = (self.pose_of(owner.id), placement.scale().amax());
                let mut producer = Producer::new(force.clone(), force_type, solid, pose, scale);
                (producer.owner, producer.carrier) = (owner.id.0, self.mounts[&owner.id].carrier.map(|id| id.0));
                producer.painted_mask = force.paint.as_ref().map(|_| painted_mask_of(scene, owner, placement.stretch));
                if !force.within.is_empty() {
                    producer.keep_within(
                        self.solids.get(owner.id, SolidKey::of_volumes(scene, &force.within, placement.stretch)),
                    );
                }
                producers.push(producer);
            }
        }
        self.field = Field::new(producers, &scene.force_types);
    }
}

fn painted_mask_of(scene: &Scene, owner: &Object, stretch: Mat3) -> PaintedMask {
    PaintedMask::new(scene.parts_within(owner.id).into_iter().map(|(_, part, placed)| PaintedMaskPart {
        mesh: part.mesh.clone(),
        texture_set: part.slot,
        is_mirrored: (Affine::from(stretch) * placed).mirrors(),
        double_sided: owner.slots[part.slot].material.double_sided,
    }))
}

fn solid_key_of(scene: &Scene, owner: &Object, force: &Force, stretch: Mat3) -> Option<SolidKey> {
    match (force.kind, force.shape, &force.model) {
        (ForceKind::Point | ForceKind::Global, ..) => None,
        (ForceKind::Collider, ..) => Some(SolidKey::of_collider(scene, owner, stretch)),
        (_, Some(shape), _) => Some(SolidKey::of_shape(shape, stretch)),
        (_, None, Some(model)) => Some(SolidKey::of_mesh(scene.stand_ins.get(model)?.mesh.clone(), stretch)),
        (_, None, None) if force.paint.is_some() => Some(SolidKey::of_triangles(scene, owner, stretch)),
        (_, None, None) => Some(SolidKey::of_drawn(scene, owner, stretch)),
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
