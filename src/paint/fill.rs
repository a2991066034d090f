//! Which triangles a fill reaches.

use std::collections::HashMap;

use super::Extent;
use crate::geometry::{Mesh, face_normal};

/// Triangles that lean by less than this from the first belong to its face.
const FLAT_COSINE: f32 = 0.9999;

/// For each of the mesh's triangles, whether it is joined to `start` by edges that are no seam; for a face, also whether
/// it lies in the same plane.
pub(super) fn flood(mesh: &Mesh, start: u32, extent: Extent) -> Vec<bool> {
    let by_place = Mesh::welded(mesh.positions.iter().copied());
    let welded = Mesh::welded(mesh.paint_uvs.iter().zip(by_place).map(|(uv, place)| uv.push(place as f32)));
    let edges = |triangle: u32| {
        let [a, b, c] =
            mesh.triangles[triangle as usize].map(|vertex| welded.get(vertex as usize).copied().unwrap_or(vertex));
        [[a, b], [b, c], [c, a]].map(|[from, to]| (from.min(to), from.max(to)))
    };
    let mut sharing: HashMap<(u32, u32), Vec<u32>> = HashMap::new();
    for triangle in 0..mesh.triangles.len() as u32 {
        for edge in edges(triangle) {
            sharing.entry(edge).or_default().push(triangle);
        }
    }
    let normal = |triangle: u32| face_normal(mesh.corners(mesh.triangles[triangle as usize])).unwrap_or_default();
    let (mut reached, mut front) = (vec![false; mesh.triangles.len()], vec![start]);
    while let Some(triangle) = front.pop() {
        if (extent != Extent::Face || normal(triangle).dot(&normal(start)) > FLAT_COSINE)
            && !std::mem::replace(&mut reached[triangle as usize], true)
        {
            front.extend(edges(triangle).into_iter().filter_map(|edge| sharing.remove(&edge)).flatten());
        }
    }
    reached
}
