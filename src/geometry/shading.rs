//! Normals and tangents, for meshes that come without.

use foldhash::{HashMap, HashMapExt};

use rayon::prelude::*;

use super::{Mesh, Vec3, unit};

/// The corners at a cone's tip are not worth comparing pair by pair.
const MOST_NEIGHBOURS: usize = 256;

/// The same surface with normals, smooth across edges that bend by less than `crease` radians.
pub fn with_normals(source: &Mesh, crease: f32) -> Mesh {
    with_normals_by(source, |_| (0, crease))
}

/// `smoothing` gives each triangle's group and crease. Only triangles of one group are smoothed together.
pub fn with_normals_by(source: &Mesh, smoothing: impl Fn(usize) -> (u32, f32) + Sync) -> Mesh {
    let welded = Mesh::welded(source.positions.iter().copied());
    let weighted = |&triangle: &[u32; 3]| {
        let [a, b, c] = source.corners(triangle);
        (b - a).cross(&(c - a))
    };
    let faces: Vec<Vec3> = source.triangles.iter().map(weighted).collect();
    // The triangles around each welded vertex are `around[starts[vertex]..starts[vertex + 1]]`.
    let corners = || source.triangles.as_flattened().iter().map(|&vertex| welded[vertex as usize] as usize);
    let (mut starts, mut around) = (vec![0; welded.len() + 1], vec![0; source.triangles.len() * 3]);
    corners().for_each(|vertex| starts[vertex] += 1);
    (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
    for (corner, vertex) in corners().enumerate().rev() {
        starts[vertex] -= 1;
        around[starts[vertex]] = corner as u32 / 3;
    }
    let lengths: Vec<f32> = faces.iter().map(Vec3::norm).collect();
    let normals_of = |(triangle, vertices): (usize, &[u32; 3])| {
        let (own, (group, crease)) = (unit(faces[triangle]).unwrap_or(Vec3::y()), smoothing(triangle));
        let (least_cosine, mut normals) = (crease.cos() - 1e-5, [own; 3]);
        for (normal, vertex) in normals.iter_mut().zip(vertices.map(|vertex| welded[vertex as usize] as usize)) {
            let mut sum = Vec3::zeros();
            for other in
                around[starts[vertex]..starts[vertex + 1]].iter().take(MOST_NEIGHBOURS).map(|&other| other as usize)
            {
                if faces[other].dot(&own) >= least_cosine * lengths[other] && smoothing(other).0 == group {
                    sum += faces[other];
                }
            }
            *normal = unit(sum).unwrap_or(own);
        }
        normals
    };
    let normals: Vec<[Vec3; 3]> = source.triangles.par_iter().enumerate().with_min_len(1024).map(normals_of).collect();
    let (mesh, normals) = split_by(source, |triangle, corner| normals[triangle][corner].into());
    Mesh { normals: normals.into_iter().map(Vec3::from).collect(), ..mesh }
}

/// With MikkTSpace's tangents for one of its UV sets, which is what normal maps are baked against.
pub fn with_tangents(source: Mesh, uv_set: usize) -> Mesh {
    if source.uvs[uv_set].is_empty() || source.normals.is_empty() {
        return source;
    }
    let mut corners =
        Corners { mesh: &source, uv_set, tangents: vec![[[1.0, 0.0, 0.0, 1.0]; 3]; source.triangles.len()] };
    let Ok(()) = bevy_mikktspace::generate_tangents(&mut corners) else { return source };
    let (mesh, tangents) = split_by(&source, |triangle, corner| corners.tangents[triangle][corner]);
    Mesh { tangents, ..mesh }
}

/// Splits vertices until each has one value, given the value at each triangle's corners.
fn split_by<const N: usize>(source: &Mesh, value_at: impl Fn(usize, usize) -> [f32; N]) -> (Mesh, Vec<[f32; N]>) {
    let (mut sources, mut values) = (Vec::new(), Vec::<[f32; N]>::new());
    // Most vertices have one value, and need no hashing.
    let (mut firsts, mut others) = (vec![None; source.positions.len()], HashMap::new());
    let mut corner = |triangle: usize, corner: usize| {
        let (vertex, value) = (source.triangles[triangle][corner], value_at(triangle, corner));
        let (bits, next) = (value.map(f32::to_bits), sources.len() as u32);
        let made = match *firsts[vertex as usize].get_or_insert(next) {
            first if first == next || values[first as usize].map(f32::to_bits) == bits => first,
            _ => *others.entry((vertex, bits)).or_insert(next),
        };
        if made == next {
            sources.push(vertex);
            values.push(value);
        }
        made
    };
    let triangles = (0..source.triangles.len()).map(|triangle| [0, 1, 2].map(|at| corner(triangle, at))).collect();
    (source.reindexed(&sources, triangles), values)
}

struct Corners<'a> {
    mesh: &'a Mesh,
    uv_set: usize,
    tangents: Vec<[[f32; 4]; 3]>,
}

impl bevy_mikktspace::Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.triangles.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.mesh.triangles[face][corner] as usize].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.normals[self.mesh.triangles[face][corner] as usize].into()
    }

    /// MikkTSpace's V points up.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = self.mesh.uvs[self.uv_set][self.mesh.triangles[face][corner] as usize];
        [uv.x, 1.0 - uv.y].map(|part| if part.is_finite() { part } else { 0.0 })
    }

    fn set_tangent(&mut self, space: Option<bevy_mikktspace::TangentSpace>, face: usize, corner: usize) {
        space.into_iter().for_each(|space| self.tangents[face][corner] = space.tangent_encoded());
    }
}

/// The normal at each corner of a triangle, placed, for following the surface smoothly.
///
/// One that leans far from the face is replaced by the face's own. Exporters smooth across the rim of a thin sheet, and
/// its two sides would then seem to be one.
pub fn corner_normals(mesh: &Mesh, triangle: u32, to_placed: &super::Mat3, face: Vec3) -> [Vec3; 3] {
    const LEAST_COSINE: f32 = 0.75;
    mesh.triangles[triangle as usize].map(|vertex| {
        let own = mesh.normals.get(vertex as usize).and_then(|normal| unit(to_placed * normal));
        own.filter(|normal| normal.dot(&face) > LEAST_COSINE).unwrap_or(face)
    })
}
