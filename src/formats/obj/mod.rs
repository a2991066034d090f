//! Wavefront OBJ, with its MTL.

mod materials;
mod tidy;

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use super::files;
use crate::geometry::{Mesh, Vec2, Vec3, is_finite, unit};
use crate::jobs::Progress;
use crate::material::decode_srgb;
use crate::scene::{Model, Node, Part};

/// Where a file has no normals, edges that bend by more than this stay sharp.
const CREASE_DEGREES: f32 = 55.0;

pub fn read(path: &Path, warnings: &mut Vec<String>, progress: &Progress) -> Result<Model> {
    let text = tidy::tidy(&files::read_text(path)?)?;
    progress.reach(0.2)?;
    let library = RefCell::new(materials::Library::new(warnings));
    let options = tobj::LoadOptions { single_index: true, ..tobj::LoadOptions::default() };
    let load_mtl = |name: &Path| Ok(library.borrow_mut().load(&files::beside(path, &name.to_string_lossy())));
    let (groups, _) = tobj::load_obj_buf(&mut text.as_bytes(), &options, load_mtl)
        .map_err(|error| anyhow!("it is not a valid OBJ file: {error}"))?;
    let mut library = library.into_inner();
    let (mut nodes, mut used): (Vec<Node>, Vec<Option<usize>>) = Default::default();
    for (index, group) in groups.iter().enumerate().filter(|(_, group)| !group.mesh.indices.is_empty()) {
        progress.reach(0.6 + 0.4 * index as f32 / groups.len() as f32)?;
        let known = used.iter().position(|material| *material == group.mesh.material_id);
        let part =
            Part { mesh: Arc::new(mesh(&group.mesh).context(group.name.clone())?), slot: known.unwrap_or(used.len()) };
        used.extend(known.is_none().then_some(group.mesh.material_id));
        let name = if group.name == "unnamed_object" { "Mesh" } else { &group.name };
        match nodes.last_mut().filter(|node| node.name == name) {
            Some(node) => node.parts.push(part),
            None => nodes.push(Node { name: name.into(), parts: vec![part], ..Node::default() }),
        }
    }
    ensure!(!nodes.is_empty(), "it has no faces");
    Ok(Model {
        nodes,
        materials: used.into_iter().map(|index| Arc::new(library.material(index))).collect(),
        source: None,
    })
}

fn mesh(source: &tobj::Mesh) -> Result<Mesh> {
    let positions: Vec<Vec3> = source.positions.as_chunks().0.iter().map(|&position| position.into()).collect();
    ensure!(positions.iter().all(is_finite), "a vertex is not at a finite position");
    let count = positions.len();
    let triangles = triangulate(&positions, source);
    let mut mesh = Mesh::new(positions, triangles);
    if source.texcoords.len() == 2 * count {
        // V points up in OBJ and down in glTF.
        mesh.uvs[0] = source.texcoords.as_chunks().0.iter().map(|[u, v]| Vec2::new(*u, 1.0 - v)).collect();
    }
    if source.vertex_color.len() == 3 * count {
        let linear = |stored: f32| decode_srgb((stored * 255.0).round() as u8);
        let colors = source.vertex_color.as_chunks().0.iter();
        mesh.colors = colors.map(|&[red, green, blue]| [linear(red), linear(green), linear(blue), 1.0]).collect();
    }
    let normals: Option<Vec<Vec3>> = source.normals.as_chunks().0.iter().map(|&normal| unit(normal.into())).collect();
    mesh.normals = normals.filter(|normals| normals.len() == count).unwrap_or_default();
    Ok(if mesh.normals.is_empty() { mesh.with_normals(CREASE_DEGREES.to_radians()) } else { mesh })
}

/// tobj's own triangulation cuts fans, which cover the notches of concave faces.
fn triangulate(positions: &[Vec3], source: &tobj::Mesh) -> Vec<[u32; 3]> {
    if source.face_arities.is_empty() {
        return source.indices.as_chunks().0.to_vec();
    }
    let (mut triangles, mut rest) = (Vec::new(), source.indices.as_slice());
    let (mut cutter, mut flat, mut cut) = (earcut::Earcut::new(), Vec::new(), Vec::<u32>::new());
    for &arity in &source.face_arities {
        let Some(face) = rest.split_off(..arity as usize) else { break };
        let corners: Vec<[f32; 3]> = face.iter().map(|&vertex| positions[vertex as usize].into()).collect();
        let corner = |at: usize| Vec3::from(corners[at % corners.len()]);
        let bend = |at: usize| (corner(at + 1) - corner(at)).cross(&(corner(at + 2) - corner(at + 1)));
        let normal: Vec3 =
            (1..face.len()).map(|at| (corner(at) - corner(0)).cross(&(corner(at + 1) - corner(0)))).sum();
        let is_concave = (0..face.len()).any(|at| bend(at).dot(&normal) < 0.0);
        cut.clear();
        if is_concave && earcut::utils3d::project3d_to_2d(&corners, corners.len(), &mut flat) {
            cutter.earcut(flat.iter().copied(), &[], &mut cut);
        }
        // A twisted face can cross itself once it is flattened, and would be left with a hole.
        if cut.len() == 3 * face.len().saturating_sub(2) {
            triangles.extend(cut.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|at| face[at as usize])));
        } else {
            triangles.extend(face.array_windows().skip(1).map(|&[b, c]| [face[0], b, c]));
        }
    }
    triangles
}
