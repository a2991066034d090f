//! OMI's shapes and bodies as colliders and attachments.

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::gravity;
use super::nodes::Visit;
use super::objects;
use super::objects::Objects;
use super::{Asset, list, number, numbers};
use crate::geometry::{Mesh, Placement, Shape, Vec3, Volume};
use crate::scene::{BodyKind, Properties};

/// A length that a shape can have.
fn length(value: &Value, default: f32) -> f32 {
    number(value, default).max(1e-4)
}

/// A cylinder or a cone along Y, with both ends closed.
fn drum(height: f32, [bottom, top]: [f32; 2]) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.add_grid(24, 3, |uv| {
        let (sine, cosine) = (uv.x.fract() * std::f32::consts::TAU).sin_cos();
        let (radius, y) = [(0.0, 0.5), (top, 0.5), (bottom, -0.5), (0.0, -0.5)][(uv.y * 3.0).round() as usize];
        (Vec3::new(sine * radius, y * height, cosine * radius), Vec3::y(), uv)
    });
    Mesh::new(mesh.positions, mesh.triangles)
}

/// One of the file's shapes, at the origin.
pub fn volume(asset: &Asset, index: &Value, objects: &mut Objects) -> Result<Volume> {
    let shapes = list(&asset.json["extensions"]["OMI_physics_shape"]["shapes"]);
    let json = index
        .as_u64()
        .and_then(|index| shapes.get(index as usize))
        .with_context(|| format!("it refers to the physics shape {index}, which it does not have"))?;
    let kind = json["type"].as_str().unwrap_or_default();
    let keys = json.get(kind).unwrap_or(json);
    // Earlier drafts have one `radius`, and count a capsule's caps in its height.
    let radii = ["radiusBottom", "radiusTop"].map(|key| length(&keys[key], length(&keys["radius"], 0.5)));
    let (radius, is_early) = (radii[0].max(radii[1]), keys["radius"].is_number());
    let of_shape = |shape: Shape| Volume { shape: Some(shape), ..Volume::default() };
    let mut of_mesh =
        |mesh: Mesh| Volume { model: Some(objects.keep(mesh)), convex: kind != "trimesh", ..Volume::default() };
    Ok(match kind {
        "box" => of_shape(Shape::Box { size: [0, 1, 2].map(|axis| length(&keys["size"][axis], 1.0)) }),
        "sphere" => of_shape(Shape::Sphere { radius }),
        "capsule" if is_early => of_shape(Shape::Capsule { radius, height: length(&keys["height"], 2.0) }),
        "capsule" if number(&keys["height"], 1.0) == 0.0 => of_shape(Shape::Sphere { radius }),
        "capsule" => of_shape(Shape::Capsule { radius, height: length(&keys["height"], 1.0) + radius * 2.0 }),
        "cylinder" => of_mesh(drum(length(&keys["height"], 2.0), radii)),
        "convex" | "trimesh" => of_mesh(objects::plain_mesh(asset, &keys["mesh"])?),
        other => bail!("it has a physics shape of the unknown type `{other}`"),
    })
}

/// The shape on one node, as it lies on the object at `holder`.
pub fn volume_on(
    asset: &Asset,
    shape: &Value,
    visit: &Visit,
    holder: &Placement,
    objects: &mut Objects,
) -> Result<Volume> {
    let place = (holder.affine().inverse().unwrap_or_default() * visit.world.affine()).decomposed();
    anyhow::ensure!(place.is_sane(), "node {} has a physics shape that cannot be placed", visit.index);
    Ok(volume(asset, shape, objects)?.at(place))
}

/// A body that moves is an object of its own. Colliders that are on none belong to the model.
pub fn add_physics(asset: &Asset, visits: &[Visit], objects: &mut Objects, warnings: &mut Vec<String>) -> Result<()> {
    let mut bodies: Vec<Option<usize>> = Vec::new();
    for (index, visit) in visits.iter().enumerate() {
        let json = &visit.json["extensions"]["OMI_physics_body"];
        let moving = body(&json["motion"], visit).map(|properties| objects.own.insert(index, properties));
        bodies.push(moving.map(|_| index).or(visit.parent.and_then(|parent| bodies[parent])));
        if json["collider"]["shape"].is_u64() {
            let holder = bodies[index].map(|body| visits[body].world).unwrap_or_default();
            let volume = volume_on(asset, &json["collider"]["shape"], visit, &holder, objects)?;
            let materials = list(&asset.json["extensions"]["OMI_physics_body"]["physicsMaterials"]);
            let material = json["collider"]["physicsMaterial"].as_u64().and_then(|index| materials.get(index as usize));
            let Some(body) = bodies[index].and_then(|body| objects.own.get_mut(&body)) else {
                objects.physics.collider_shapes.push(volume);
                continue;
            };
            body.collider_shapes.push(volume);
            if let Some(material) = material {
                body.friction = number(&material["dynamicFriction"], 0.6).clamp(0.0, 10.0);
                body.bounce = number(&material["restitution"], 0.0).clamp(0.0, 1.0);
            }
        }
    }
    gravity::add_gravity(asset, visits, objects, warnings)
}

/// `None` for a body that stands still.
fn body(motion: &Value, visit: &Visit) -> Option<Properties> {
    let body = match motion.as_object()?.get("type").and_then(Value::as_str) {
        Some("static") => return None,
        Some("kinematic") => BodyKind::Kinematic,
        _ => BodyKind::Dynamic,
    };
    let gravity_factor = number(&motion["gravityFactor"], 1.0);
    Some(Properties {
        body,
        mass: Some(number(&motion["mass"], 1.0)).filter(|mass| *mass > 0.0).unwrap_or(1.0),
        velocity: visit.world.pose.rotation * Vec3::from(numbers(&motion["linearVelocity"], 0.0)),
        spin: numbers(&motion["angularVelocity"], 0.0).map(|radians| radians.clamp(-1e4, 1e4).to_degrees()).into(),
        receives_forces: gravity_factor != 0.0,
        gravity_factor: if gravity_factor == 0.0 { 1.0 } else { gravity_factor },
        ..Properties::default()
    })
}
