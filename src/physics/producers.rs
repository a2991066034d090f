//! The scene's forces, placed in the world as a field.

use std::collections::HashMap;

use super::bodies::Bodies;
use super::mover::Mount;
use super::solids::{SolidKey, Solids};
use crate::forces::{Field, Force, ForceKind, PaintedMask, PaintedMaskPart, Producer};
use crate::geometry::{Affine, Mat3};
use crate::scene::{Layout, Object, ObjectId, Scene};

pub fn field_of(
    scene: &Scene,
    set: &Layout,
    mounts: &HashMap<ObjectId, Mount>,
    solids: &mut Solids,
    bodies: &Bodies,
) -> Field {
    let mut producers = Vec::new();
    for owner in scene.owners() {
        let placement = set.placement(owner.id);
        for force in &owner.properties.forces {
            let Ok(force_type) = scene.force_types.index_of(&force.type_name) else { continue };
            let key = solid_key_of(scene, owner, force, placement.stretch);
            let solid = key.and_then(|key| solids.get(owner.id, key));
            let mount = &mounts[&owner.id];
            let largest_scale = placement.scale().amax();
            let mut producer = Producer::new(force.clone(), force_type, solid, bodies.pose_on(mount), largest_scale);
            producer.owner = owner.id.0;
            producer.carrier = mount.carrier.map(|id| id.0);
            if force.paint.is_some() {
                producer.painted_mask = Some(painted_mask_of(scene, owner, placement.stretch));
            }
            if !force.within.is_empty() {
                let volumes = SolidKey::of_volumes(scene, &force.within, placement.stretch);
                producer.keep_within(solids.get(owner.id, volumes));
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
