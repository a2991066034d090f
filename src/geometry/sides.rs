//! Telling the inside of a mesh from its outside.
//!
//! A point is inside when it lies behind the nearest face, edge or corner of a closed piece, judged by that feature's
//! angle-weighted normal (Bærentzen and Aanæs, 2005). Counting ray crossings was rejected: it calls the air of a room
//! solid. Each connected piece is closed or open by itself, so a loose quad does not hollow out a planet.

use foldhash::{HashMap, HashMapExt};

use super::{Bounds, Mesh, Vec3, face_normal};

/// A part of a triangle. Edge `n` runs from corner `n` to the next.
#[derive(Clone, Copy)]
pub enum Feature {
    Face,
    Edge(usize),
    Corner(usize),
}

/// Indices are of welded vertices.
pub struct Sides {
    triangles: Vec<[u32; 3]>,
    corners: Vec<Vec3>,
    edges: HashMap<[u32; 2], Edge>,
    closed: Vec<bool>,
}

#[derive(Default)]
struct Edge {
    normal: Vec3,
    /// Triangles that run along the edge one way, less those that run the other way. Zero all over a closed piece.
    balance: i32,
}

fn edge_key(a: u32, b: u32) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

impl Sides {
    /// Which way is out at a feature of a triangle, whose own normal is `face`. `None` on a piece that is open.
    pub fn outward(&self, triangle: u32, feature: Feature, face: Vec3) -> Option<Vec3> {
        let corners = self.triangles[triangle as usize];
        self.closed[corners[0] as usize].then(|| match feature {
            Feature::Face => face,
            Feature::Edge(edge) => self.edges[&edge_key(corners[edge], corners[(edge + 1) % 3])].normal,
            Feature::Corner(corner) => self.corners[corners[corner] as usize],
        })
    }

    pub fn new(positions: &[Vec3], unwelded: &[[u32; 3]], bounds: Bounds) -> Self {
        // Exporters leave the two sides of a UV seam a rounding error apart.
        let grid = bounds.radius().max(f32::MIN_POSITIVE) * 2e-6;
        let welded = Mesh::welded(positions.iter().map(|position| position.map(|value| (value / grid).round())));
        let triangles: Vec<[u32; 3]> =
            unwelded.iter().map(|triangle| triangle.map(|vertex| welded[vertex as usize])).collect();
        let mut corners = vec![Vec3::zeros(); welded.len()];
        let mut edges = HashMap::<[u32; 2], Edge>::with_capacity(triangles.len() * 3 / 2);
        let mut pieces = Pieces((0..welded.len() as u32).collect());
        for (triangle, vertices) in triangles.iter().zip(unwelded) {
            let points = vertices.map(|vertex| positions[vertex as usize]);
            let normal = face_normal(points).unwrap_or_default();
            for corner in 0..3 {
                let (next, last) = ((corner + 1) % 3, (corner + 2) % 3);
                let angle = (points[next] - points[corner]).angle(&(points[last] - points[corner]));
                corners[triangle[corner] as usize] += normal * angle;
                let edge = edges.entry(edge_key(triangle[corner], triangle[next])).or_default();
                edge.normal += normal;
                edge.balance += triangle[corner].cmp(&triangle[next]) as i32;
                pieces.join(triangle[corner], triangle[next]);
            }
        }
        let mut open = vec![false; welded.len()];
        for ([vertex, _], _) in edges.iter().filter(|(_, edge)| edge.balance != 0) {
            open[pieces.root(*vertex) as usize] = true;
        }
        let closed = (0..welded.len() as u32).map(|vertex| !open[pieces.root(vertex) as usize]).collect();
        Self { triangles, corners, edges, closed }
    }
}

/// A union-find forest of vertices.
struct Pieces(Vec<u32>);

impl Pieces {
    fn root(&mut self, mut vertex: u32) -> u32 {
        while self.0[vertex as usize] != vertex {
            self.0[vertex as usize] = self.0[self.0[vertex as usize] as usize];
            vertex = self.0[vertex as usize];
        }
        vertex
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
