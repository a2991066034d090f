//! Rays by the million, for baking.
//!
//! Sixteen rays walk a binary tree together, one in each lane of a vector. A baker's rays start at one point, or run side
//! by side, so they meet mostly the same nodes, and a node that is tested once serves all. `obvhs` builds the tree. Its
//! own traversal takes one ray at a time through a wide tree, which suits rays that have nothing in common.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, u32x16};
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::builder::build_bvh2;

use super::{Bounds, Mesh, Ray, Vec3, face_normal};

pub const PACKET: usize = 16;
const MISSED: u32 = u32::MAX;
/// How far beyond its edges a triangle is still met, so that no ray slips between two.
const OVERLAP: f32 = 1e-5;

/// A lane that is never aimed meets nothing.
#[derive(Clone, Default)]
pub struct Packet {
    origins: [[f32; PACKET]; 3],
    directions: [[f32; PACKET]; 3],
    reaches: [f32; PACKET],
}

impl Packet {
    #[inline]
    pub fn aim(&mut self, lane: usize, ray: Ray, reach: f32) {
        for axis in 0..3 {
            self.origins[axis][lane] = ray.origin[axis];
            // A slab test divides by it.
            self.directions[axis][lane] = if ray.direction[axis] == 0.0 { 1e-20 } else { ray.direction[axis] };
        }
        self.reaches[lane] = reach;
    }

    pub fn ray(&self, lane: usize) -> Ray {
        Ray::new(self.origins.map(|axis| axis[lane]).into(), self.directions.map(|axis| axis[lane]).into())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sought {
    /// The quickest. Its distances mean nothing.
    Any,
    Nearest,
    NearestFront,
}

pub struct Hits {
    distances: [f32; PACKET],
    triangles: [u32; PACKET],
}

impl Hits {
    /// For each lane, the triangle and its distance.
    pub fn each(&self) -> impl Iterator<Item = Option<(u32, f32)>> {
        let lanes = self.triangles.into_iter().zip(self.distances);
        lanes.map(|(triangle, distance)| (triangle != MISSED).then_some((triangle, distance)))
    }
}

/// With no triangles, its children are the nodes at `first` and after it.
struct Node {
    min: [f32; 3],
    max: [f32; 3],
    first: u32,
    triangles: u32,
}

struct Triangle {
    corner: [f32; 3],
    edges: [[f32; 3]; 2],
    index: u32,
}

pub struct Tracer {
    nodes: Vec<Node>,
    triangles: Vec<Triangle>,
    level: Level,
}

impl Tracer {
    /// Triangles without area are left out.
    pub fn new(mesh: &Mesh) -> Self {
        let corners = |triangle: u32| mesh.corners(mesh.triangles[triangle as usize]);
        let boxed = |triangle: u32| {
            let Bounds { min, max } = Bounds::of(corners(triangle));
            face_normal(corners(triangle))
                .map(|_| (triangle, Aabb::new(<[f32; 3]>::from(min).into(), <[f32; 3]>::from(max).into())))
        };
        let (sound, boxes): (Vec<u32>, Vec<Aabb>) = (0..mesh.triangles.len() as u32).filter_map(boxed).unzip();
        // A better tree pays for itself only while the mesh is small beside the count of rays.
        let effort =
            if boxes.len() < 100_000 { BvhBuildParams::medium_build() } else { BvhBuildParams::fastest_build() };
        let effort = BvhBuildParams { pre_split: false, collapse_traversal_cost: 0.7, ..effort };
        let tree =
            if boxes.is_empty() { Default::default() } else { build_bvh2(&boxes, effort, &mut Default::default()) };
        let nodes = tree.nodes.iter().map(|node| Node {
            min: node.aabb().min.into(),
            max: node.aabb().max.into(),
            first: node.first_index,
            triangles: node.prim_count,
        });
        let triangles = tree.primitive_indices.iter().map(|&place| {
            let (index, [a, b, c]) = (sound[place as usize], corners(sound[place as usize]));
            Triangle { corner: a.into(), edges: [b - a, c - a].map(Into::into), index }
        });
        Self { nodes: nodes.collect(), triangles: triangles.collect(), level: Level::new() }
    }

    pub fn trace(&self, packet: &Packet, sought: Sought) -> Hits {
        dispatch!(self.level, simd => self.trace_with(simd, packet, sought))
    }

    /// It has no closures, which would be compiled without the processor's own instructions.
    #[inline(always)]
    fn trace_with<S: Simd>(&self, simd: S, packet: &Packet, sought: Sought) -> Hits {
        let (origins, directions) = (Vectors::load(simd, &packet.origins), Vectors::load(simd, &packet.directions));
        let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
        let inverses = Vectors { x: one / directions.x, y: one / directions.y, z: one / directions.z };
        let (mut reaches, mut triangles) = (f32x16::from_slice(simd, &packet.reaches), u32x16::splat(simd, MISSED));
        let lead = packet.ray(0).direction;
        let mut pending = Vec::with_capacity(64);
        pending.extend(self.nodes.first());
        while let Some(node) = pending.pop() {
            let low = Vectors::splat(simd, node.min).minus(origins).times(inverses);
            let high = Vectors::splat(simd, node.max).minus(origins).times(inverses);
            let enter = low.x.min(high.x).max(low.y.min(high.y)).max(low.z.min(high.z).max(zero));
            let leave = low.x.max(high.x).min(low.y.max(high.y)).min(low.z.max(high.z)) * (1.0 + OVERLAP);
            if !enter.simd_lt(leave.min(reaches)).any_true() {
                continue;
            }
            let first = node.first as usize;
            if node.triangles == 0 {
                let (left, right) = (&self.nodes[first], &self.nodes[first + 1]);
                let is_left_nearer =
                    sought == Sought::Any || (Vec3::from(right.min) - Vec3::from(left.min)).dot(&lead) > 0.0;
                pending.push(if is_left_nearer { right } else { left });
                pending.push(if is_left_nearer { left } else { right });
                continue;
            }
            // Möller and Trumbore 1997, "Fast, Minimum Storage Ray/Triangle Intersection".
            for triangle in &self.triangles[first..first + node.triangles as usize] {
                let (along, across) =
                    (Vectors::splat(simd, triangle.edges[0]), Vectors::splat(simd, triangle.edges[1]));
                let offsets = origins.minus(Vectors::splat(simd, triangle.corner));
                let (p, q) = (directions.cross(across), offsets.cross(along));
                let scale = one / along.dot(p);
                let (u, v, distances) = (offsets.dot(p) * scale, directions.dot(q) * scale, across.dot(q) * scale);
                let mut meets = u.simd_ge(-OVERLAP) & v.simd_ge(-OVERLAP) & (u + v).simd_le(1.0 + OVERLAP);
                meets = meets & distances.simd_gt(zero) & distances.simd_lt(reaches);
                if sought == Sought::NearestFront {
                    meets &= scale.simd_gt(zero);
                }
                reaches = meets.select(if sought == Sought::Any { zero } else { distances }, reaches);
                triangles = meets.select(u32x16::splat(simd, triangle.index), triangles);
            }
        }
        Hits { distances: reaches.to_array(), triangles: triangles.to_array() }
    }
}

/// One for each lane.
#[derive(Clone, Copy)]
struct Vectors<S: Simd> {
    x: f32x16<S>,
    y: f32x16<S>,
    z: f32x16<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    fn load(simd: S, [x, y, z]: &[[f32; PACKET]; 3]) -> Self {
        Self { x: f32x16::from_slice(simd, x), y: f32x16::from_slice(simd, y), z: f32x16::from_slice(simd, z) }
    }

    #[inline(always)]
    fn splat(simd: S, [x, y, z]: [f32; 3]) -> Self {
        Self { x: f32x16::splat(simd, x), y: f32x16::splat(simd, y), z: f32x16::splat(simd, z) }
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self { x: self.x * other.x, y: self.y * other.y, z: self.z * other.z }
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f32x16<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Shape;

    #[test]
    fn a_packet_meets_what_single_rays_meet() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut point = || Vec3::from_fn(|_, _| random.f32() * 2.0 - 1.0);
        for mesh in Shape::ALL.map(|shape| shape.mesh()) {
            let (tracer, mut packet) = (Tracer::new(&mesh), Packet::default());
            for _ in 0..20 {
                (0..PACKET - 1).for_each(|lane| packet.aim(lane, Ray::new(point(), point().normalize()), 1.5));
                let [any, nearest, front] = [Sought::Any, Sought::Nearest, Sought::NearestFront]
                    .map(|sought| Vec::from_iter(tracer.trace(&packet, sought).each()));
                for lane in 0..PACKET - 1 {
                    for (found, has_back) in [(nearest[lane], true), (front[lane], false)] {
                        let wanted = mesh.surface().unwrap().cast_ray(&packet.ray(lane), 1.5, |_| has_back);
                        assert!((found.map_or(9.0, |hit| hit.1) - wanted.map_or(9.0, |hit| hit.distance)).abs() < 1e-3);
                    }
                    assert_eq!(any[lane].is_some(), nearest[lane].is_some());
                }
                assert_eq!(any[PACKET - 1], None);
            }
        }
    }
}
