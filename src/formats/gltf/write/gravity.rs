//! Forces as OMI's gravity, each on a node whose trigger is its reach.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Writer;
use super::physics;
use super::physics::Form;
use crate::forces::{Curve, Force, ForceKind, ForceMode};
use crate::geometry::{Bounds, Mesh, Placement, Shape, Transform, Vec3, vector};
use crate::scene::Object;

/// A pull without end is cut off at this many times its range, where a ten-thousandth of it is left.
const ENDLESS: f32 = 100.0;

fn box_of(bounds: Bounds) -> (Form, Transform) {
    (
        Form::Shape(Shape::Box { size: (bounds.half_size() * 2.0).sup(&Vec3::repeat(1e-3)).into() }),
        Transform { position: bounds.centre(), ..Transform::default() },
    )
}

/// All that lies within `reach` of a source or, where no shape says that, the box around it.
fn reach_of(source: &Form, reach: f32) -> (Form, Transform) {
    let grown = match *source {
        Form::Shape(Shape::Sphere { radius }) => Shape::Sphere { radius: radius + reach },
        Form::Shape(Shape::Capsule { radius, height }) => {
            Shape::Capsule { radius: radius + reach, height: height + reach * 2.0 }
        }
        Form::Shape(Shape::Plane { size: [x, z] }) => {
            return box_of(Bounds { min: vector![-x / 2.0, 0.0, -z / 2.0], max: vector![x / 2.0, reach, z / 2.0] });
        }
        Form::Shape(other) => return box_of(other.bounds().grown(reach)),
        Form::Mesh { ref mesh, .. } => return box_of(mesh.bounds().or_unit().grown(reach)),
    };
    (Form::Shape(grown), Transform::default())
}

/// What a force pulls towards or acts in, with the object's scale baked in.
fn source(writer: &Writer, owner: &Object, force: &Force, placement: &Placement) -> Option<Form> {
    let stretched = |mesh: &Mesh| Form::Mesh {
        mesh: Arc::new(Mesh::merged([(mesh, placement.stretch.into())])),
        convex: force.kind == ForceKind::Zone,
    };
    let of_shape = |shape: Shape| shape.scaled(placement.scale()).map_or_else(|| stretched(&shape.mesh()), Form::Shape);
    let parts = writer.scene.parts_within(owner.id);
    Some(match (force.kind, force.shape, &force.model) {
        (ForceKind::Point | ForceKind::Global, ..) => Form::Shape(Shape::Sphere { radius: 0.0 }),
        (ForceKind::Surface | ForceKind::Zone, Some(shape), _) => of_shape(shape),
        (ForceKind::Surface | ForceKind::Zone, None, Some(name)) => stretched(&writer.scene.stand_ins.get(name)?.mesh),
        _ => owner.properties.shape.map_or_else(
            || stretched(&Mesh::merged(parts.iter().map(|(_, part, placed)| (&*part.mesh, *placed)))),
            of_shape,
        ),
    })
}

/// Returns its node, unless it became the world's gravity or OMI has nothing like it.
pub fn force(writer: &mut Writer, owner: &Object, force: &Force) -> Option<usize> {
    let (types, placement) = (&writer.scene.force_types, writer.layout.placement(owner.id));
    let is_gravity = types.all()[types.index_of(&force.type_name).ok()?].mode == ForceMode::Acceleration;
    let is_world = force.kind == ForceKind::Global && force.within.is_empty();
    let is_second = is_world && force.enabled && is_gravity && writer.extensions["OMI_physics_gravity"].is_object();
    let left_out =
        [("enabled", !force.enabled), ("type", !is_gravity), ("paint", force.paint.is_some()), ("kind", is_second)];
    if writer.note_lost(owner, left_out) {
        return None;
    }
    let is_curved = force.curve == Curve::InverseSquare && !force.has_direction();
    let has_own_collider =
        owner.properties.collider != crate::scene::ColliderKind::Auto || !owner.properties.collider_shapes.is_empty();
    writer.note_lost(
        owner,
        [
            ("falloff", force.falloff > 0.0 && !is_curved && force.kind != ForceKind::Global),
            ("layers", force.layers.is_some()),
            ("collider", force.kind == ForceKind::Collider && has_own_collider),
            ("override", is_world && force.overrides),
            ("importance", is_world && force.importance() != 0),
            ("additive", is_world && force.additive),
        ],
    );
    let in_world =
        if force.world_axes { force.direction } else { placement.pose.rotation * force.direction }.normalize();
    let strength = if force.invert { -force.strength } else { force.strength };
    if is_world {
        writer.extensions["OMI_physics_gravity"] = json!({ "gravity": strength, "direction": in_world.as_slice() });
        return None;
    }

    let range = match force.kind {
        ForceKind::Point => force.range * placement.scale().amax(),
        ForceKind::Surface | ForceKind::Collider => force.range,
        ForceKind::Zone | ForceKind::Global => 0.0,
    };
    let source = source(writer, owner, force, &placement)?;
    let distance = if is_curved { range } else { 0.0 };
    let (kind, keys) = match source {
        _ if force.has_direction() => {
            ("directional", json!({ "direction": (placement.pose.rotation.inverse() * in_world).as_slice() }))
        }
        Form::Shape(Shape::Plane { .. }) => ("directional", json!({ "direction": [0, -1, 0] })),
        Form::Shape(Shape::Sphere { radius }) if radius == 0.0 || !is_curved => {
            ("point", json!({ "unitDistance": distance }))
        }
        Form::Shape(Shape::Torus { radius, tube }) => {
            ("torus", json!({ "radius": radius, "unitDistance": if is_curved { tube + range } else { 0.0 } }))
        }
        _ => ("shaped", json!({ "shape": physics::shape(writer, &source)?, "unitDistance": distance })),
    };
    let reach = if is_curved && force.falloff == 0.0 { range * ENDLESS } else { range + force.falloff };
    let scaled = |volume: &crate::geometry::Volume| {
        (crate::geometry::Affine::from(placement.stretch) * volume.transform().affine()).decomposed()
    };
    let volumes = match (force.kind, source) {
        _ if !force.within.is_empty() => {
            force.within.iter().filter_map(|volume| Some((Form::of(writer.scene, volume)?, scaled(volume)))).collect()
        }
        (ForceKind::Zone, source @ Form::Mesh { .. }) => vec![(source, Transform::default())],
        (_, source) => vec![reach_of(&source, reach)],
    };
    let gravity = json!({ "type": kind, kind: keys, "gravity": strength, "priority": priority(writer, force), "stop": !force.additive });
    // A range is in metres of the world, so the node undoes its object's scale.
    let unscaled = Transform {
        scale: placement.scale().map(|factor| if factor == 0.0 { 1.0 } else { factor.recip() }),
        ..Transform::default()
    };
    Some(trigger(writer, &format!("{} gravity", owner.name()), unscaled, gravity, volumes))
}

/// Higher wins. What is additive goes first, so that nothing stops it.
fn priority(writer: &Writer, force: &Force) -> usize {
    if force.additive { writer.ranks.len() + 1 } else { writer.ranks.range(force.rank()..).count() }
}

fn trigger(
    writer: &mut Writer,
    name: &str,
    transform: Transform,
    gravity: Value,
    volumes: Vec<(Form, Transform)>,
) -> usize {
    let shapes: Vec<(usize, Transform)> =
        volumes.into_iter().filter_map(|(form, place)| Some((physics::shape(writer, &form)?, place))).collect();
    let (trigger, children) = match shapes[..] {
        [(shape, place)] if place == Transform::default() => (json!({ "shape": shape }), Vec::new()),
        _ => {
            let child = |(shape, place): (usize, Transform)| {
                writer.helper(
                    &format!("{name} reach"),
                    place,
                    [("OMI_physics_body", json!({ "trigger": { "shape": shape } }))],
                    Vec::new(),
                )
            };
            let children: Vec<usize> = shapes.into_iter().map(child).collect();
            (json!({ "nodes": children }), children)
        }
    };
    writer.helper(
        name,
        transform,
        [("OMI_physics_body", json!({ "trigger": trigger })), ("OMI_physics_gravity", gravity)],
        children,
    )
}
