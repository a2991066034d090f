//! What the readers share that make meshes out of plain lists of faces.

use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::checked::LARGEST;
use crate::geometry::{Mesh, Vec3, shading, unit};
use crate::material::{MapKind, Material, decode_srgb};
use crate::scene::{Belongings, Model, Node, NodeIdentity, Part};

/// Where a file has neither normals nor smoothing groups, edges that bend by more than this stay sharp.
pub const CREASE_DEGREES: f32 = 55.0;

pub fn check_positions(mesh: &Mesh) -> Result<()> {
    let is_sane = mesh.positions.iter().flatten().all(|part| part.abs() <= LARGEST);
    ensure!(is_sane, "a vertex is not at a finite position within {LARGEST:e}");
    Ok(())
}

/// A vertex's colour, from sRGB shares.
pub fn linear_color(stored: &Vec3) -> [f32; 4] {
    stored.map(|share| decode_srgb((share * 255.0).round() as u8)).push(1.0).into()
}

/// With normals, unless its own are all sound, and with the tangents that its material needs.
pub fn shaded(mut mesh: Mesh, material: &Material) -> Mesh {
    mesh.normals = mesh.normals.iter().map(|normal| unit(*normal)).collect::<Option<_>>().unwrap_or_default();
    let mesh = if mesh.normals.is_empty() { shading::with_normals(&mesh, CREASE_DEGREES.to_radians()) } else { mesh };
    material.map(MapKind::Normal).map(|map| map.uv_set).into_iter().fold(mesh, shading::with_tangents)
}

pub fn named_node(number: usize, name: &str) -> Node {
    let identity = Some(NodeIdentity { number, name: name.into() });
    Node { name: if name.trim().is_empty() { "Mesh" } else { name }.into(), identity, ..Node::default() }
}

/// One node, with a part for each mesh.
pub fn model_of(surfaces: Vec<(Mesh, Material)>, map_origin: Option<[f64; 3]>) -> Model {
    let mut model = Model { belongings: Belongings { map_origin, ..Belongings::default() }, ..Model::default() };
    let mut node = named_node(0, "Mesh");
    for (mesh, material) in surfaces {
        if mesh.is_wire() {
            node.wires.push(Arc::new(mesh));
        } else {
            node.parts.push(Part { mesh: Arc::new(shaded(mesh, &material)), slot: model.materials.len() });
            model.materials.push(Arc::new(material));
        }
    }
    Model { nodes: vec![node], ..model }
}

/// A fan would cover the notches of a concave face.
pub fn cut(positions: &[Vec3], face: &[u32], triangles: &mut Vec<[u32; 3]>) {
    let corner = |at: usize| positions[face[at % face.len()] as usize];
    let is_concave = || {
        let normal: Vec3 =
            (1..face.len()).map(|at| (corner(at) - corner(0)).cross(&(corner(at + 1) - corner(0)))).sum();
        (0..face.len())
            .any(|at| (corner(at + 1) - corner(at)).cross(&(corner(at + 2) - corner(at + 1))).dot(&normal) < 0.0)
    };
    let (mut flat, mut cut) = (Vec::new(), Vec::<u32>::new());
    if face.len() > 3 && is_concave() {
        let corners: Vec<[f32; 3]> = (0..face.len()).map(|at| corner(at).into()).collect();
        if earcut::utils3d::project3d_to_2d(&corners, corners.len(), &mut flat) {
            earcut::Earcut::new().earcut(flat, &[], &mut cut);
        }
    }
    // A twisted face can cross itself once it is flattened, and would be left with a hole.
    if cut.len() == 3 * (face.len() - 2) {
        triangles.extend(cut.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|at| face[at as usize])));
    } else {
        triangles.extend(face.array_windows().skip(1).map(|&[b, c]| [face[0], b, c]));
    }
}
