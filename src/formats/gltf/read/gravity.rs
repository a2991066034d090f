//! OMI's gravity as producers. Each keeps `within` the volume of its trigger.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail};
use serde_json::Value;

use super::nodes::Visit;
use super::objects::Objects;
use super::physics;
use super::{Asset, list, number, numbers};
use crate::forces::{Curve, Force, ForceKind};
use crate::geometry::{Mesh, Shape, Vec3, Volume, circle, perpendicular, unit};
use crate::scene::{Node, Properties};

/// The width, in metres, of what stands for a ring or a line.
const HAIR: f32 = 1e-3;

fn gravity_of<'a>(visit: &Visit<'a>) -> &'a Value {
    &visit.json["extensions"]["OMI_physics_gravity"]
}

fn direction(keys: &Value) -> Vec3 {
    unit(numbers(&keys["direction"], 0.0).into()).unwrap_or(-Vec3::y())
}

pub fn add_gravity(asset: &Asset, visits: &[Visit], objects: &mut Objects, warnings: &mut Vec<String>) -> Result<()> {
    if let Some(world) = asset.json["extensions"].get("OMI_physics_gravity") {
        let force =
            Force { strength: number(&world["gravity"], 0.0), direction: direction(world), ..Force::plain_gravity() };
        objects.physics.has_gravity = true;
        objects.physics.forces.extend((force.strength != 0.0).then_some(force));
    }
    let sources = || visits.iter().enumerate().filter(|(_, visit)| gravity_of(visit).is_object());
    let priority = |visit: &Visit| gravity_of(visit)["priority"].as_i64().unwrap_or_default();
    let priorities: BTreeSet<i64> = sources().map(|(_, visit)| priority(visit)).collect();
    let by_index: HashMap<u64, &Visit> = visits.iter().map(|visit| (visit.index as u64, visit)).collect();
    for (index, visit) in sources() {
        let (json, trigger) =
            (gravity_of(visit), |visit: &Visit| visit.json["extensions"]["OMI_physics_body"]["trigger"].clone());
        let members = list(&trigger(visit)["nodes"])
            .iter()
            .filter_map(|node| by_index.get(&node.as_u64()?).copied())
            .chain([visit])
            .collect::<Vec<_>>();
        let shaped = members.into_iter().filter(|member| trigger(member)["shape"].is_u64());
        let within = shaped
            .map(|member| physics::volume_on(asset, &trigger(member)["shape"], member, &visit.world, objects))
            .collect::<Result<Vec<_>>>()?;
        if json["replace"] == true && json["stop"] != true {
            warnings.push("gravity that replaces others without stopping them is added to them".into());
        }
        let force = Force {
            strength: number(&json["gravity"], 9.81),
            importance: Some(priorities.range(priority(visit)..).count() as i32),
            additive: json["stop"] != true,
            ..source_of(asset, json, visit, within, objects)?
        };
        // It gets a node of its own unless this one has nothing else to be.
        let is_free =
            !objects.own.contains_key(&index) && !objects.nodes[index].has_meshes() && visit.json["children"].is_null();
        if !is_free {
            objects.nodes.push(Node {
                name: format!("{} field", objects.nodes[index].name),
                parent: Some(index),
                ..Node::default()
            });
        }
        objects.own.insert(
            if is_free { index } else { objects.nodes.len() - 1 },
            Properties { forces: vec![force], ..Properties::default() },
        );
        objects.physics.has_gravity = true;
    }
    Ok(())
}

/// What it pulls towards, and how far.
fn source_of(asset: &Asset, json: &Value, visit: &Visit, within: Vec<Volume>, objects: &mut Objects) -> Result<Force> {
    let kind = json["type"].as_str().unwrap_or("directional");
    let (keys, scale) = (&json[kind], visit.world.scale().amax());
    let radius = number(&keys["radius"], 1.0).max(HAIR);
    let (shape, model) = match kind {
        "directional" => {
            return Ok(Force { kind: ForceKind::Global, direction: direction(keys), within, ..Force::default() });
        }
        "point" => (None, None),
        "torus" => (Some(Shape::Torus { radius, tube: HAIR }), None),
        "disc" => (None, Some(objects.keep(disc(radius)))),
        "line" => (None, Some(objects.keep(ribbon(list(&keys["points"]))))),
        "shaped" => physics::volume(asset, &keys["shape"], objects).map(|volume| (volume.shape, volume.model))?,
        other => bail!("node {} has gravity of the unknown type `{other}`", visit.index),
    };
    let furthest = |volume: &Volume| {
        let mesh = volume.model.as_ref().map(|name| objects.physics.stand_ins[name].mesh.bounds());
        let bounds = mesh
            .or(volume.shape.map(|shape| shape.bounds()))
            .unwrap_or(crate::geometry::Bounds::EMPTY)
            .or_unit()
            .transformed(&volume.transform().affine());
        bounds.centre().norm() + bounds.radius()
    };
    let unit_distance = Some(number(&keys["unitDistance"], 0.0)).filter(|distance| *distance > 0.0);
    let range = unit_distance.unwrap_or_else(|| (within.iter().map(furthest).fold(0.0, f32::max) + radius) * scale);
    Ok(Force {
        kind: if kind == "point" { ForceKind::Point } else { ForceKind::Surface },
        curve: if unit_distance.is_some() { Curve::InverseSquare } else { Curve::Linear },
        // A Point's range grows with its object.
        range: (if kind == "point" { range / scale.max(1e-6) } else { range }).clamp(1e-6, crate::checked::LARGEST),
        shape,
        model,
        within,
        ..Force::default()
    })
}

fn disc(radius: f32) -> Mesh {
    let rim = circle(Vec3::zeros(), Vec3::y(), radius);
    let triangles = (1..rim.len() as u32 - 2).map(|corner| [0, corner, corner + 1]).collect();
    Mesh::new(rim, triangles)
}

/// A sliver of a triangle along each segment.
fn ribbon(coordinates: &[Value]) -> Mesh {
    let points: Vec<Vec3> = coordinates
        .as_chunks::<3>()
        .0
        .iter()
        .map(|point| point.each_ref().map(|part| number(part, 0.0)).into())
        .collect();
    let sliver =
        |&[from, to]: &[Vec3; 2]| Some([from, to, from.lerp(&to, 0.5) + perpendicular(unit(to - from)?) * HAIR]);
    let corners: Vec<Vec3> = points.array_windows().filter_map(sliver).flatten().collect();
    let triangles =
        (0..corners.len() as u32 / 3).map(|triangle| [0, 1, 2].map(|corner| triangle * 3 + corner)).collect();
    Mesh::new(corners, triangles)
}
