//! MikkTSpace's axes on the paint's UVs, in which a baked normal is stored.

use super::{Site, Sitter};
use crate::geometry::{Mat3, Mesh, Vec3, shading, unit};
use crate::paint::Piece;

/// For each piece, its mesh with tangents, and what takes a normal from the world into that mesh's space.
pub struct TangentFrames(Vec<(Mesh, Mat3)>);

impl TangentFrames {
    pub fn of(sitter: &Sitter) -> Self {
        let framed = |Piece { mesh, placed }: &Piece| {
            let mut mesh = if mesh.normals.is_empty() { shading::with_normals(mesh, 0.0) } else { Mesh::clone(mesh) };
            (mesh.uvs[0], mesh.tangents) = (mesh.paint_uvs.clone(), Vec::new());
            (shading::with_tangents(mesh, 0), placed.linear.transpose())
        };
        Self(sitter.shell.pieces.iter().map(framed).collect())
    }

    /// The exact inverse of what a shader does, whose interpolated axes are neither of unit length nor square.
    pub fn local(&self, site: &Site, normal: Vec3) -> Vec3 {
        let (mesh, to_mesh) = &self.0[site.piece];
        let (mut along, mut upright, mut sign) = (Vec3::zeros(), Vec3::zeros(), 1.0);
        for (vertex, weight) in mesh.triangles[site.triangle as usize].into_iter().zip(&site.weights) {
            let [x, y, z, handedness] = mesh.tangents.get(vertex as usize).copied().unwrap_or_default();
            (along, upright) =
                (along + Vec3::new(x, y, z) * *weight, upright + mesh.normals[vertex as usize] * *weight);
            sign = handedness;
        }
        let axes = Mat3::from_columns(&[along, upright.cross(&along) * sign, upright]);
        let local = axes.try_inverse().and_then(|inverse| unit(inverse * (to_mesh * normal)));
        // A flipped face is lit from its other side.
        let is_flipped = upright.dot(&(to_mesh * site.face)) < 0.0;
        local.map_or(Vec3::z(), |local| if is_flipped { -local } else { local })
    }
}
