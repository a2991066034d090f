//! Bodies and colliders as OMI's, on nodes of their own below the object.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Writer;
use super::meshes;
use crate::geometry::{Mesh, Shape, Transform, Volume};
use crate::scene::{BodyKind, ColliderKind, Object, Properties, Scene};

/// One of OMI's shapes, before it is written.
pub enum Form {
    Shape(Shape),
    Mesh { mesh: Arc<Mesh>, convex: bool },
}

impl Form {
    pub fn of(scene: &Scene, volume: &Volume) -> Option<Self> {
        let mesh = || {
            Some(Self::Mesh { mesh: scene.stand_ins.get(volume.model.as_ref()?)?.mesh.clone(), convex: volume.convex })
        };
        volume.shape.map(Self::Shape).or_else(mesh)
    }
}

fn colliders(scene: &Scene, owner: &Object) -> Vec<(Form, Transform)> {
    let (properties, parts, bounds) = (&owner.properties, scene.parts_within(owner.id), scene.own_bounds(owner.id));
    let each_part = |convex: bool| {
        parts
            .iter()
            .map(|(_, part, placed)| (Form::Mesh { mesh: part.mesh.clone(), convex }, placed.decomposed()))
            .collect()
    };
    let whole = || Arc::new(Mesh::merged(parts.iter().map(|(_, part, placed)| (&*part.mesh, *placed))));
    match (properties.collider, properties.shape) {
        _ if !properties.collider_shapes.is_empty() => properties
            .collider_shapes
            .iter()
            .filter_map(|volume| Some((Form::of(scene, volume)?, volume.transform())))
            .collect(),
        _ if parts.is_empty() => Vec::new(),
        (ColliderKind::Auto, Some(shape)) => vec![(Form::Shape(shape), Transform::default())],
        (ColliderKind::Auto, None) if properties.body != BodyKind::Dynamic => each_part(false),
        (ColliderKind::Auto | ColliderKind::Hull, _) => {
            vec![(Form::Mesh { mesh: whole(), convex: true }, Transform::default())]
        }
        (ColliderKind::Mesh | ColliderKind::Compound, _) => each_part(properties.collider == ColliderKind::Compound),
        (fitted, _) => Vec::from_iter(
            fitted
                .around(bounds)
                .map(|shape| (Form::Shape(shape), Transform { position: bounds.centre(), ..Transform::default() })),
        ),
    }
}

/// Returns its index among the file's shapes. `None` for a mesh without triangles.
pub fn shape(writer: &mut Writer, form: &Form) -> Option<usize> {
    let json = match form {
        Form::Shape(Shape::Sphere { radius }) => json!({ "type": "sphere", "sphere": { "radius": radius } }),
        Form::Shape(Shape::Box { size }) => json!({ "type": "box", "box": { "size": size } }),
        // A capsule must have some length between its caps.
        Form::Shape(Shape::Capsule { radius, height }) if *height <= radius * 2.0 => {
            json!({ "type": "sphere", "sphere": { "radius": radius } })
        }
        Form::Shape(Shape::Capsule { radius, height }) => {
            json!({ "type": "capsule", "capsule": { "radiusBottom": radius, "radiusTop": radius, "height": height - radius * 2.0 } })
        }
        Form::Shape(other) => return shape(writer, &Form::Mesh { mesh: Arc::new(other.mesh()), convex: false }),
        Form::Mesh { mesh, convex } => {
            let kind = if *convex { "convex" } else { "trimesh" };
            json!({ "type": kind, kind: { "mesh": meshes::plain_mesh(writer, mesh)? } })
        }
    };
    Some(writer.push_in("OMI_physics_shape", "shapes", json))
}

/// Gives an owner's node its motion. Returns the nodes of its colliders.
pub fn body(writer: &mut Writer, owner: &Object, node: &mut Value) -> Vec<usize> {
    let (properties, plain) = (&owner.properties, Properties::default());
    let colliders = if properties.body == BodyKind::None { Vec::new() } else { colliders(writer.scene, owner) };
    let velocity = writer.layout.placement(owner.id).pose.rotation.inverse() * properties.velocity;
    let motion = match properties.body {
        BodyKind::Dynamic => {
            json!({ "type": "dynamic", "mass": properties.mass, "linearVelocity": velocity.as_slice(), "gravityFactor": f32::from(properties.receives_forces) * properties.gravity_factor })
        }
        BodyKind::Kinematic => {
            json!({ "type": "kinematic", "angularVelocity": properties.spin.map(f32::to_radians).as_slice() })
        }
        _ if colliders.is_empty() => return Vec::new(),
        _ => json!({ "type": "static" }),
    };
    node["extensions"]["OMI_physics_body"] = json!({ "motion": motion });
    let lost = [
        ("travel", properties.travel != plain.travel),
        ("layer", properties.layer != plain.layer),
        ("ignore_masks", properties.ignore_masks),
    ];
    writer.note_lost(owner, lost);
    let material = ((properties.friction, properties.bounce) != (plain.friction, plain.bounce)).then(|| {
            let material = json!({ "staticFriction": properties.friction, "dynamicFriction": properties.friction, "restitution": properties.bounce });
            writer.push_in("OMI_physics_body", "physicsMaterials", material)
        });
    let collider = |(form, transform): (Form, Transform)| {
        let mut collider = json!({ "shape": shape(writer, &form)? });
        material.inspect(|&material| collider["physicsMaterial"] = material.into());
        Some(writer.helper(
            &format!("{} collider", owner.name()),
            transform,
            [("OMI_physics_body", json!({ "collider": collider }))],
            Vec::new(),
        ))
    };
    colliders.into_iter().filter_map(collider).collect()
}
