//! The scene's forces, placed in the world as a field.

use std::collections::HashMap;
use std::sync::Arc;

use super::bodies::Bodies;
use super::mover::Mount;
use super::solids::{Need, SolidKey, Solids};
use crate::forces::{Field, Force, ForceKind, PaintedMask, PaintedMaskPart, Producer};
use crate::geometry::{Affine, Mat3, Pose, Solid};
use crate::scene::{Layout, Object, ObjectId, Scene};

pub fn field_of(
    scene: &Scene,
    set: &Layout,
    mounts: &HashMap<ObjectId, Mount>,
    solids: &mut Solids,
    bodies: &Bodies,
) -> Field {
    let seat_of = |owner: ObjectId| (bodies.pose_on(&mounts[&owner]), mounts[&owner].carrier);
    placed(scene, set, seat_of, |owner, key| solids.get(owner, key, Need::Inside))
}

/// With every object where the user set it. It builds its own solids, which is slow for large meshes.
pub fn field_as_set(scene: &Scene) -> Field {
    let set = Layout::of(scene, |_| None);
    placed(scene, &set, |owner| (set.placement(owner).pose, None), |_, key| key.build())
}

/// `seat_of` gives an object's pose, and the body that moves it.
fn placed(
    scene: &Scene,
    set: &Layout,
    seat_of: impl Fn(ObjectId) -> (Pose, Option<ObjectId>),
    mut solid_of: impl FnMut(ObjectId, SolidKey) -> Option<Arc<Solid>>,
) -> Field {
    let mut producers = Vec::new();
    for owner in scene.notable_owners() {
        let placement = set.placement(owner.id);
        for force in &owner.properties.forces {
            let Ok(force_type) = scene.force_types.index_of(&force.type_name) else { continue };
            let solid = solid_key_of(scene, owner, force, placement.stretch).and_then(|key| solid_of(owner.id, key));
            let (pose, carrier) = seat_of(owner.id);
            let mut producer = Producer::new(force.clone(), force_type, solid, pose, placement.scale().amax());
            producer.owner = owner.id.0;
            producer.carrier = carrier.map(|id| id.0);
            if force.paint.is_some() {
                producer.painted_mask = Some(painted_mask_of(scene, owner, placement.stretch));
            }
            if !force.within.is_empty() {
                producer.keep_within(solid_of(owner.id, SolidKey::of_volumes(scene, &force.within, placement.stretch)));
            }
            producers.push(producer);
        }
    }
    Field::new(producers, &scene.force_types)
}

fn painted_mask_of(scene: &Scene, owner: &Object, stretch: Mat3) -> PaintedMask {
    PaintedMask::new(scene.parts_within(owner.id).into_iter().map(|(_, part, placed)| PaintedMaskPart {
        mesh: part.mesh.clone(),
        texture_set: part.slot,
        is_mirrored: (Affine::from(stretch) * placed).mirrors(),
        double_sided: owner.material(part.slot).double_sided,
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
