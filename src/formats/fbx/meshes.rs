//! An FBX mesh as one of ours for each of its materials.

use anyhow::Result;

use super::{rig, vector};
use crate::formats::{far, polygons};
use crate::geometry::{Binding, Mesh, MorphTarget, Vec2, Vec3, Weighing};
use crate::limits;
use crate::scene::Deformer;

/// Each with the index of its material on the node.
type Surfaces = Vec<(usize, Mesh)>;

/// With the origin that its vertices were given, if they are far from its own. They are as the file stores them.
pub fn surfaces(
    source: &ufbx::Mesh,
    deformer: Option<&Deformer>,
    warnings: &mut Vec<String>,
) -> Result<(Surfaces, Option<[f64; 3]>)> {
    limits::VERTICES.check(source.num_vertices).and(limits::FACE_CORNERS.check(source.max_face_triangles))?;
    let exact = Vec::from_iter(source.vertices.iter().map(|own| [own.x, own.y, own.z]));
    let (near, origin) = far::bring_points_near(&exact)?;
    // A skin's matrices are for the vertices where they are.
    let (positions, origin) =
        if deformer.is_some() { (source.vertices.iter().copied().map(vector).collect(), None) } else { (near, origin) };
    let mut points = Mesh::new(positions, Vec::new());
    if let Some(deformer) = deformer {
        let weighing = deformer.skin.and(source.skin_deformers.first()).map(|skin| weigh(skin, source.num_vertices));
        if weighing.as_ref().is_some_and(|weighing| weighing.was_uneven) {
            warnings.push("some vertices' weights do not sum to one, and are scaled so that they do".into());
        }
        let targets = rig::channels(source).map(|(_, shape)| target(shape, source.num_vertices)).collect();
        points.binding = Binding::new(weighing.unwrap_or_default().sets, targets);
    }
    let parts = source.material_parts.iter().filter(|part| part.num_triangles > 0);
    Ok((parts.map(|part| (part.index as usize, mesh(source, part, &points))).collect(), origin))
}

fn weigh(skin: &ufbx::SkinDeformer, vertices: usize) -> Weighing {
    let mut weighing = Weighing::default();
    for vertex in 0..vertices {
        let range = skin
            .vertices
            .get(vertex)
            .map(|own| own.weight_begin as usize..(own.weight_begin + own.num_weights) as usize);
        let weights = range.and_then(|range| skin.weights.get(range)).unwrap_or_default();
        weighing.add_vertex(weights.iter().map(|own| (own.cluster_index as u16, own.weight as f32)));
    }
    weighing
}

fn target(shape: &ufbx::BlendShape, vertices: usize) -> MorphTarget {
    let spread = |offsets: &[ufbx::Vec3]| {
        let mut moves = vec![Vec3::zeros(); vertices];
        for (&vertex, by) in shape.offset_vertices.iter().zip(offsets.iter().copied().map(vector)) {
            if let Some(own) =
                moves.get_mut(vertex as usize).filter(|_| by.iter().all(|part| part.abs() <= crate::checked::LARGEST))
            {
                *own = by;
            }
        }
        moves
    };
    MorphTarget::new([spread(&shape.position_offsets), spread(&shape.normal_offsets), Vec::new()])
}

/// `points` has what belongs to the file's vertices. Corners that agree in all else become one vertex.
fn mesh(source: &ufbx::Mesh, part: &ufbx::MeshPart, points: &Mesh) -> Mesh {
    let normal = |corner: usize| source.vertex_normal.exists.then(|| vector(source.vertex_normal[corner]));
    let uv = |corner: usize, set: usize| {
        let own = source.uv_sets.get(set).map(|set| &set.vertex_uv).filter(|uvs| uvs.exists)?[corner];
        // V points up in FBX and down in glTF.
        Some(Vec2::new(own.x as f32, 1.0 - own.y as f32))
    };
    let color = |corner: usize| {
        let own = source.vertex_color.exists.then(|| source.vertex_color[corner])?;
        Some(polygons::linear_color(&Vec3::new(own.x as f32, own.y as f32, own.z as f32)))
    };
    let (mut firsts, mut positions, mut known) = (Vec::new(), Vec::new(), foldhash::HashMap::default());
    let (mut triangles, mut corners) = (Vec::new(), Vec::new());
    for face in part.face_indices.iter().map(|&face| source.faces[face as usize]).filter(|face| face.num_indices >= 3) {
        corners.clear();
        for corner in (face.index_begin..face.index_begin + face.num_indices).map(|corner| corner as usize) {
            let uvs = [0, 1, 2].map(|set| uv(corner, set).map(|uv| uv.map(f32::to_bits)));
            let look =
                (normal(corner).map(|own| own.map(f32::to_bits)), uvs, color(corner).map(|own| own.map(f32::to_bits)));
            corners.push(*known.entry((source.vertex_indices[corner], look)).or_insert_with(|| {
                firsts.push(corner);
                positions.push(points.positions[source.vertex_indices[corner] as usize]);
                firsts.len() as u32 - 1
            }));
        }
        polygons::cut(&positions, &corners, &mut triangles);
    }
    let corners = || firsts.iter().copied();
    let mut mesh = points.reindexed(&Vec::from_iter(corners().map(|corner| source.vertex_indices[corner])), triangles);
    mesh.normals = corners().filter_map(normal).collect();
    mesh.uvs = std::array::from_fn(|set| corners().filter_map(|corner| uv(corner, set)).collect());
    mesh.colors = corners().filter_map(color).collect();
    mesh
}
