//! How a mesh's vertices follow joints and morph targets.
//!
//! A mesh's own vertices are always those of its rest pose, so physics, baking and fills need know nothing of rigs. Its
//! [`Binding`] has them as its file stored them, and every other pose is worked out from there.

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};

use super::mesh::picked;
use super::{Affine, Bounds, Mat3, Mesh, Vec3, unit};

/// Four joints that pull on a vertex. A joint without weight is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Influence {
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

/// What a weight of 1 adds to each vertex. An array that would add nothing is empty.
#[derive(Clone, Default)]
pub struct MorphTarget {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec3>,
}

/// An array is either empty or has an item for each vertex.
#[derive(Clone, Default)]
pub struct Binding {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<[f32; 4]>,
    /// As many sets as the vertex with the most joints needs. Over all of them, a vertex's weights sum to 1.
    pub influences: Vec<Vec<Influence>>,
    pub targets: Vec<MorphTarget>,
    reach: OnceLock<Reach>,
}

/// Enough to bound any pose without looking at a vertex.
#[derive(Clone)]
struct Reach {
    whole: Bounds,
    /// Around the vertices that each joint pulls on.
    joints: Vec<(usize, Bounds)>,
    /// The furthest that each target moves a vertex.
    targets: Vec<f32>,
}

/// One pose, for the meshes of one node.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Posing {
    /// From the vertices as they are stored to the node's space. Empty without a skin.
    pub joints: Vec<Affine>,
    pub weights: Vec<f32>,
}

/// Collects each vertex's joints, whatever their number and their weights.
#[derive(Default)]
pub struct Weighing {
    pub sets: Vec<Vec<Influence>>,
    vertices: usize,
    /// Some vertex had weights that did not sum to 1.
    pub was_uneven: bool,
}

impl Weighing {
    /// The joints past these, which are the lightest, are left out.
    const MOST_JOINTS: usize = 16;

    /// A vertex that nothing pulls on follows the first joint.
    pub fn add_vertex(&mut self, pulls: impl Iterator<Item = (u16, f32)>) {
        let mut merged: Vec<(u16, f32)> = Vec::new();
        for (joint, weight) in pulls.filter(|(_, weight)| *weight > 0.0 && *weight < 1e9) {
            match merged.iter_mut().find(|(known, _)| *known == joint) {
                Some((_, sum)) => *sum += weight,
                None => merged.push((joint, weight)),
            }
        }
        let total = |pulls: &[(u16, f32)]| pulls.iter().map(|(_, weight)| weight).sum::<f32>();
        self.was_uneven |= (total(&merged) - 1.0).abs() > 0.02;
        merged.sort_by(|a, b| b.1.total_cmp(&a.1));
        merged.truncate(Self::MOST_JOINTS);
        if merged.is_empty() {
            merged.push((0, 1.0));
        }
        let count = self.sets.len().max(merged.len().div_ceil(4));
        self.sets.resize_with(count, || vec![Influence::default(); self.vertices]);
        self.sets.iter_mut().for_each(|set| set.push(Influence::default()));
        let sum = total(&merged);
        for (place, (joint, weight)) in merged.into_iter().enumerate() {
            let influence = &mut self.sets[place / 4][self.vertices];
            (influence.joints[place % 4], influence.weights[place % 4]) = (joint, weight / sum);
        }
        self.vertices += 1;
    }
}

impl MorphTarget {
    pub fn new(arrays: [Vec<Vec3>; 3]) -> Self {
        let has_moves = |moves: &Vec<Vec3>| moves.iter().any(|by| *by != Vec3::zeros());
        let [positions, normals, tangents] = arrays.map(|moves| Some(moves).filter(has_moves).unwrap_or_default());
        Self { positions, normals, tangents }
    }

    pub fn arrays(&self) -> [&Vec<Vec3>; 3] {
        [&self.positions, &self.normals, &self.tangents]
    }
}

impl Binding {
    /// `None` if it would move nothing. It has no vertices of its own until its mesh is [put at rest](at_rest).
    pub fn new(influences: Vec<Vec<Influence>>, targets: Vec<MorphTarget>) -> Option<Box<Self>> {
        (influences.len() + targets.len() > 0).then(|| Box::new(Self { influences, targets, ..Self::default() }))
    }

    pub(super) fn reindexed(&self, sources: &[u32]) -> Self {
        let target = |target: &MorphTarget| MorphTarget::new(target.arrays().map(|moves| picked(moves, sources)));
        Self {
            positions: picked(&self.positions, sources),
            normals: picked(&self.normals, sources),
            tangents: picked(&self.tangents, sources),
            influences: self.influences.iter().map(|set| picked(set, sources)).collect(),
            targets: self.targets.iter().map(target).collect(),
            reach: OnceLock::new(),
        }
    }

    pub fn byte_size(&self) -> usize {
        let moves: usize = self.targets.iter().flat_map(MorphTarget::arrays).map(Vec::len).sum();
        12 * moves + self.positions.len() * (40 + size_of::<Influence>() * self.influences.len())
    }

    /// The joints that pull on a vertex, with their weights.
    pub fn pulls(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> {
        let of_set =
            move |set: &Vec<Influence>| set[vertex].joints.map(usize::from).into_iter().zip(set[vertex].weights);
        self.influences.iter().flat_map(of_set).filter(|(_, weight)| *weight > 0.0)
    }

    /// How many joints its skin must have.
    pub fn joint_count(&self) -> usize {
        self.reach().joints.last().map_or(0, |(joint, _)| joint + 1)
    }

    fn reach(&self) -> &Reach {
        self.reach.get_or_init(|| {
            let mut joints = std::collections::BTreeMap::new();
            for (vertex, &position) in self.positions.iter().enumerate() {
                for (joint, _) in self.pulls(vertex) {
                    let bounds = joints.entry(joint).or_insert(Bounds::EMPTY);
                    *bounds = bounds.union(Bounds::of([position]));
                }
            }
            let furthest = |target: &MorphTarget| target.positions.iter().map(Vec3::norm).fold(0.0, f32::max);
            Reach {
                whole: Bounds::of(self.positions.iter().copied()),
                joints: joints.into_iter().collect(),
                targets: self.targets.iter().map(furthest).collect(),
            }
        })
    }

    /// Whether a posing has every joint that it needs.
    pub fn suits(&self, posing: &Posing) -> bool {
        self.joint_count() <= posing.joints.len()
    }

    /// Never too small: a vertex lies between the places that each of its joints would give it.
    pub fn bounds(&self, posing: &Posing) -> Bounds {
        let Reach { whole, joints, targets } = self.reach();
        let margin: f32 = targets.iter().zip(&posing.weights).map(|(furthest, weight)| furthest * weight.abs()).sum();
        let each = joints.iter().map(|(joint, bounds)| bounds.grown(margin).transformed(&posing.joints[*joint]));
        each.reduce(Bounds::union).unwrap_or_else(|| whole.grown(margin))
    }

    /// Its positions, normals and tangents in a pose that [suits](Self::suits) it, as a mesh without triangles.
    pub fn posed(&self, posing: &Posing) -> Mesh {
        let (mut positions, mut normals) = (self.positions.clone(), self.normals.clone());
        let mut tangents: Vec<Vec3> = self.tangents.iter().map(|&[x, y, z, _]| Vec3::new(x, y, z)).collect();
        for (target, &weight) in self.targets.iter().zip(&posing.weights).filter(|(_, weight)| **weight != 0.0) {
            for (values, moves) in [&mut positions, &mut normals, &mut tangents].into_iter().zip(target.arrays()) {
                values.iter_mut().zip(moves).for_each(|(value, by)| *value += by * weight);
            }
        }
        for (vertex, position) in positions.iter_mut().enumerate().filter(|_| !self.influences.is_empty()) {
            let mut blend = Affine::from(Mat3::zeros());
            for (joint, weight) in self.pulls(vertex) {
                blend.linear += posing.joints[joint].linear * weight;
                blend.translation += posing.joints[joint].translation * weight;
            }
            *position = blend.point(*position);
            normals.get_mut(vertex).into_iter().for_each(|normal| *normal = blend.normal_matrix() * *normal);
            tangents.get_mut(vertex).into_iter().for_each(|tangent| *tangent = blend.linear * *tangent);
        }
        let signed = |(along, stored): (Vec3, &[f32; 4])| unit(along).unwrap_or(Vec3::x()).push(stored[3]).into();
        Mesh {
            normals: normals.into_iter().map(|normal| unit(normal).unwrap_or(Vec3::y())).collect(),
            tangents: tangents.into_iter().zip(&self.tangents).map(signed).collect(),
            ..Mesh::new(positions, Vec::new())
        }
    }
}

/// Hands a mesh's vertices, which are as its file stored them, to its binding, and gives it those of its rest pose.
pub fn at_rest(mesh: Mesh, rest: &Posing) -> Mesh {
    let Some(binding) = mesh.binding else { return mesh };
    let (positions, normals, tangents) = (mesh.positions, mesh.normals, mesh.tangents);
    let binding = Box::new(Binding { positions, normals, tangents, reach: OnceLock::new(), ..*binding });
    let Mesh { uvs, paint_uvs, colors, triangles, lines, points, .. } = mesh;
    let posed = binding.posed(rest);
    Mesh { uvs, paint_uvs, colors, triangles, lines, points, binding: Some(binding), ..posed }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Pose, turn_about};

    #[test]
    fn weights_are_merged_sorted_and_made_to_sum_to_one() {
        let mut weighing = Weighing::default();
        weighing.add_vertex([(3, 0.5), (7, 1.0), (3, 2.5), (9, f32::NAN)].into_iter());
        weighing.add_vertex((1..=5).map(|joint| (joint, 0.2)));
        weighing.add_vertex(std::iter::empty());
        assert!(weighing.was_uneven && weighing.sets.iter().map(Vec::len).eq([3, 3]));
        assert_eq!(weighing.sets[0][0], Influence { joints: [3, 7, 0, 0], weights: [0.75, 0.25, 0.0, 0.0] });
        assert_eq!((weighing.sets[1][1].joints[0], weighing.sets[0][2].weights[0]), (5, 1.0));
    }

    #[test]
    fn the_bounds_of_a_pose_hold_every_vertex() {
        let random = &mut fastrand::Rng::with_seed(4);
        let mut point = || Vec3::from_fn(|_, _| random.f32() * 2.0 - 1.0);
        let (mut mesh, mut weighing) =
            (Mesh::new((0..200).map(|_| point()).collect(), Vec::new()), Weighing::default());
        mesh.positions.iter().for_each(|at| weighing.add_vertex([(0, at.x), (1, at.y), (2, at.z)].into_iter()));
        let target = MorphTarget::new([(0..200).map(|_| point()).collect(), Vec::new(), Vec::new()]);
        mesh.binding = Binding::new(weighing.sets, vec![target]);
        let binding =
            at_rest(mesh, &Posing { joints: vec![Affine::default(); 3], weights: Vec::new() }).binding.unwrap();
        for _ in 0..20 {
            let joints = (0..3).map(|_| Pose::new(point() * 3.0, turn_about(point().normalize(), 2.0)).affine());
            let posing = Posing { joints: joints.collect(), weights: vec![point().x * 2.0] };
            let bounds = binding.bounds(&posing).grown(1e-5);
            assert!(binding.posed(&posing).positions.iter().all(|position| bounds.contains(*position)));
        }
    }
}
