//! Bringing a model in map coordinates to the origin, before an `f32` rounds its shape away.

use anyhow::{Result, ensure};
use nalgebra::{Matrix3, Vector3};

use crate::checked::LARGEST;
use crate::geometry::Vec3;
use crate::scene::Node;

type Exact = Vector3<f64>;

/// From here on, an `f32` is out by up to half a millimetre.
const FAR: f64 = 8192.0;

/// Whole metres near the middle of points that are far away, and much closer to each other than to the origin.
fn origin_among(mut points: impl Iterator<Item = Exact>) -> Option<Exact> {
    let first = points.next()?;
    let (min, max) = points.fold((first, first), |(min, max), point| (min.inf(&point), max.sup(&point)));
    let middle = (min + max) / 2.0;
    (middle.amax() >= FAR.max((max - min).amax() * 5.0)).then(|| middle.map(f64::round))
}

/// With the origin that they were given, if they needed one.
pub fn bring_points_near(points: &[[f64; 3]]) -> Result<(Vec<Vec3>, Option<[f64; 3]>)> {
    let is_sane = |part: &f64| part.abs() <= f64::from(LARGEST);
    ensure!(points.iter().flatten().all(is_sane), "a vertex is not at a finite position within {LARGEST:e}");
    let origin = origin_among(points.iter().copied().map(Exact::from));
    let near = points.iter().map(|&point| (Exact::from(point) - origin.unwrap_or_default()).cast());
    Ok((near.collect(), origin.map(Into::into)))
}

/// The same for a tree. `exact` gives a node's translation with all of its digits.
pub fn bring_nodes_near(nodes: &mut [Node], exact: impl Fn(usize) -> Option<[f64; 3]>) -> Option<[f64; 3]> {
    let translation = |index: usize, node: &Node| exact(index).map_or(node.transform.position.cast(), Exact::from);
    let (mut worlds, mut corners) = (Vec::<(Matrix3<f64>, Exact)>::new(), Vec::new());
    for (index, node) in nodes.iter().enumerate() {
        let (above, from) = node.parent.map_or((Matrix3::identity(), Exact::zeros()), |parent| worlds[parent]);
        let (linear, place) = (above * node.transform.affine().linear.cast(), from + above * translation(index, node));
        let meshes = node.parts.iter().map(|part| &part.mesh).chain(&node.wires);
        corners.extend(
            meshes.flat_map(|mesh| [mesh.bounds().min, mesh.bounds().max]).map(|own| place + linear * own.cast()),
        );
        worlds.push((linear, place));
    }
    let (origin, mut has_moved) = (origin_among(corners.into_iter())?, Vec::new());
    for (index, node) in nodes.iter_mut().enumerate() {
        let (goes_along, place) = (node.parent.is_some_and(|parent| has_moved[parent]), worlds[index].1);
        let is_out_there = node.has_meshes() || (place - origin).norm() < place.norm();
        if is_out_there && !goes_along {
            let to_parent =
                node.parent.and_then(|parent| worlds[parent].0.try_inverse()).unwrap_or_else(Matrix3::identity);
            node.transform.position = (translation(index, node) - to_parent * origin).cast();
        }
        has_moved.push(is_out_there || goes_along);
    }
    Some(origin.into())
}
