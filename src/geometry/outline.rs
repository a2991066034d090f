//! Lines that show a solid, or the shell at some distance from it.

use std::f32::consts::TAU;

use super::solid::Form;
use super::{Bounds, Pose, Shape, Solid, Vec3, perpendicular, vector};

const SEGMENTS: u16 = 72;

/// A closed line: the last point repeats the first.
pub fn circle(centre: Vec3, unit_axis: Vec3, radius: f32) -> Vec<Vec3> {
    let across = perpendicular(unit_axis) * radius;
    let on_circle = |step: u16| {
        let (sine, cosine) = (f32::from(step) * TAU / f32::from(SEGMENTS)).sin_cos();
        centre + across * cosine + unit_axis.cross(&across) * sine
    };
    (0..=SEGMENTS).map(on_circle).collect()
}

/// Lines whose every point lies `offset` outside the surface.
pub fn outline(solid: &Solid, offset: f32) -> Vec<Vec<Vec3>> {
    let edges = |bounds: Bounds| bounds.edges().map(Vec::from).collect();
    match &solid.form {
        Form::Exact(Shape::Box { .. }) if offset == 0.0 => edges(solid.bounds()),
        Form::Exact(Shape::Plane { size: [x, z] }) => {
            edges(Bounds { min: vector![-x / 2.0, 0.0, -z / 2.0], max: vector![x / 2.0, offset, z / 2.0] })
        }
        Form::Exact(Shape::Torus { radius, tube }) => {
            let thickness = tube + offset;
            let spokes = [Vec3::x(), Vec3::z(), -Vec3::x(), -Vec3::z()];
            let sections = spokes.map(|spoke| circle(spoke * *radius, spoke.cross(&Vec3::y()), thickness));
            let rings = [(thickness, 0.0), (-thickness, 0.0), (0.0, thickness), (0.0, -thickness)];
            let rings = rings.into_iter().filter(|(out, _)| radius + out > 0.0);
            rings.map(|(out, up)| circle(Vec3::y() * up, Vec3::y(), radius + out)).chain(sections).collect()
        }
        Form::Union(pieces) if offset == 0.0 || pieces.len() == 1 => {
            let placed = |pose: Pose, line: Vec<Vec3>| line.into_iter().map(|point| pose.point(point)).collect();
            let lines = pieces
                .iter()
                .flat_map(|(pose, piece)| outline(piece, offset).into_iter().zip(std::iter::repeat(*pose)));
            lines.map(|(line, pose)| placed(pose, line)).collect()
        }
        _ => (0..3).map(|axis| shrink_wrap(solid, Vec3::ith(axis, 1.0), offset)).collect(),
    }
}

/// A wide circle, with each point drawn in along the way to its closest point.
fn shrink_wrap(solid: &Solid, axis: Vec3, offset: f32) -> Vec<Vec3> {
    let wide = circle(solid.bounds().centre(), axis, solid.bounds().radius() * 1.2 + offset);
    let nearest = wide.into_iter().filter_map(|point| solid.contact(point, f32::MAX));
    nearest.map(|nearest| nearest.point + nearest.outward * offset).collect()
}

/// A few points spread over the surface, each with its outward direction.
pub fn landmarks(solid: &Solid) -> Vec<(Vec3, Vec3)> {
    let far = solid.bounds().grown(solid.bounds().radius() * 0.1);
    let sides = (0..6).map(|side| far.at(Vec3::ith(side / 2, if side % 2 == 0 { 1.0 } else { -1.0 })));
    sides.filter_map(|point| solid.nearest(point, f32::MAX)).map(|nearest| (nearest.point, nearest.outward)).collect()
}
