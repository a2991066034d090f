//! Meshes as one surface in the world, with what bakers ask of it.

use std::sync::OnceLock;

use crate::geometry::{Adjacency, Affine, Mesh, Ray, Tracer, Vec3, face_normal};
use crate::paint::Piece;

pub struct Shell {
    /// Placed in the world.
    pub(super) pieces: Vec<Piece>,
    pub mesh: Mesh,
    /// Each piece's first triangle in `mesh`.
    firsts: Vec<u32>,
    tracer: OnceLock<Tracer>,
    adjacency: OnceLock<Adjacency>,
}

impl Shell {
    pub fn new(pieces: impl IntoIterator<Item = Piece>, to_world: Affine) -> Self {
        let pieces = Vec::from_iter(pieces.into_iter().map(|piece| Piece { placed: to_world * piece.placed, ..piece }));
        let mesh = Mesh::merged(pieces.iter().map(|piece| (&*piece.mesh, piece.placed)));
        let first =
            |count: &mut u32, piece: &Piece| Some(std::mem::replace(count, *count + piece.mesh.triangles.len() as u32));
        let firsts = pieces.iter().scan(0, first).collect();
        Self { pieces, mesh, firsts, tracer: OnceLock::new(), adjacency: OnceLock::new() }
    }

    pub fn tracer(&self) -> &Tracer {
        self.tracer.get_or_init(|| Tracer::new(&self.mesh))
    }

    pub(super) fn adjacency(&self) -> &Adjacency {
        self.adjacency.get_or_init(|| Adjacency::of(&self.mesh))
    }

    pub fn radius(&self) -> f32 {
        self.mesh.bounds().or_unit().radius().max(1e-9)
    }

    pub(super) fn is_flipped(&self, piece: usize, triangle: u32) -> bool {
        self.adjacency().is_flipped[(self.firsts[piece] + triangle) as usize]
    }

    /// The piece that a triangle of `mesh` is of, and which triangle it is there.
    pub(super) fn piece_of(&self, triangle: u32) -> (usize, u32) {
        let piece = self.firsts.partition_point(|first| *first <= triangle) - 1;
        (piece, triangle - self.firsts[piece])
    }

    fn face(&self, triangle: u32) -> Vec3 {
        face_normal(self.mesh.corners(self.mesh.triangles[triangle as usize])).unwrap_or_default()
    }

    /// Whether a ray that meets this triangle comes from within a solid.
    pub(super) fn is_left_by(&self, triangle: u32, ray: &Ray) -> bool {
        let Adjacency { is_flipped, is_closed, .. } = self.adjacency();
        is_closed[triangle as usize] && (self.face(triangle).dot(&ray.direction) > 0.0) != is_flipped[triangle as usize]
    }
}
