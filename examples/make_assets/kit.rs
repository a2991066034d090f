//! Small pieces to build from.

use std::f32::consts::TAU;

use planetoid::internals::shading;
use planetoid::internals::{Affine, Mesh, Srgb, Vec2, Vec3, vector};

/// Coloured pieces, gathered into one mesh.
#[derive(Default)]
pub struct Kit(Mesh);

impl Kit {
    pub fn add(&mut self, piece: &Mesh, placed: Affine, color: Srgb) {
        let mut colors = std::mem::take(&mut self.0.colors);
        self.0 = Mesh::merged([(&self.0, Affine::default()), (piece, placed)]);
        colors.resize(self.0.positions.len(), color.linear(1.0));
        self.0.colors = colors;
    }

    /// Edges that bend by more than `crease` radians are sharp.
    pub fn finish(mut self, crease: f32) -> Mesh {
        let positions = &self.0.positions;
        let has_area = |[a, b, c]: [Vec3; 3]| (b - a).cross(&(c - a)).norm() > 1e-9;
        self.0.triangles.retain(|triangle| has_area(triangle.map(|vertex| positions[vertex as usize])));
        shading::with_normals(&self.0, crease)
    }
}

/// Turns a profile of (radius, height), from the top of the outside downwards, about Y.
pub fn lathe(profile: &[Vec2], sides: u32) -> Mesh {
    let (mut mesh, rows) = (Mesh::default(), profile.len() as u32 - 1);
    mesh.add_grid(sides, rows, |uv| {
        let (point, (sine, cosine)) = (profile[(uv.y * rows as f32).round() as usize], (uv.x.fract() * TAU).sin_cos());
        (vector![sine * point.x, point.y, cosine * point.x], Vec3::y(), (uv * 0.96).add_scalar(0.02))
    });
    mesh
}

/// Smooth, and roughly from -1 to 1.
pub fn waves(point: Vec3) -> f32 {
    let ways = [
        vector![1.0, 0.3, 0.6],
        vector![-0.5, 1.1, 0.4],
        vector![0.4, -0.6, 1.2],
        vector![1.5, 1.2, -1.0],
        vector![-1.7, 0.8, 1.6],
    ];
    ways.iter()
        .zip(0_u8..)
        .map(|(way, index)| (way.dot(&point) + f32::from(index) * 2.1).sin() / way.norm())
        .sum::<f32>()
        / 2.2
}
