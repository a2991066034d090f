//! The built-in shapes and their meshes.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};
use std::mem::discriminant;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Bounds, Mesh, Vec2, Vec3, vector};
use crate::checked;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Shape {
    Sphere {
        #[serde(default = "centimetres::<50>", deserialize_with = "checked::positive")]
        radius: f32,
    },
    Box {
        #[serde(default = "metres", deserialize_with = "checked::sizes")]
        size: [f32; 3],
    },
    /// Along Y. The height includes the caps.
    Capsule {
        #[serde(default = "centimetres::<50>", deserialize_with = "checked::positive")]
        radius: f32,
        #[serde(default = "centimetres::<200>", deserialize_with = "checked::positive")]
        height: f32,
    },
    /// In XZ, facing +Y.
    Plane {
        #[serde(default = "metres", deserialize_with = "checked::sizes")]
        size: [f32; 2],
    },
    /// In XZ.
    Torus {
        #[serde(default = "centimetres::<100>", deserialize_with = "checked::positive")]
        radius: f32,
        #[serde(default = "centimetres::<25>", deserialize_with = "checked::positive")]
        tube: f32,
    },
}

fn centimetres<const CENTIMETRES: u8>() -> f32 {
    f32::from(CENTIMETRES) / 100.0
}

fn metres<const N: usize>() -> [f32; N] {
    [1.0; N]
}

impl Shape {
    /// One of each kind, about two metres across.
    pub const ALL: [Self; 5] = [
        Self::Sphere { radius: 1.0 },
        Self::Box { size: [2.0; 3] },
        Self::Capsule { radius: 0.5, height: 2.0 },
        Self::Plane { size: [2.0; 2] },
        Self::Torus { radius: 1.0, tube: 0.35 },
    ];

    pub fn label(&self) -> &'static str {
        match self {
            Self::Sphere { .. } => "Sphere",
            Self::Box { .. } => "Box",
            Self::Capsule { .. } => "Capsule",
            Self::Plane { .. } => "Plane",
            Self::Torus { .. } => "Torus",
        }
    }

    pub fn bounds(&self) -> Bounds {
        let half_size = match *self {
            Self::Sphere { radius } => Vec3::repeat(radius),
            Self::Box { size } => Vec3::from(size) / 2.0,
            Self::Capsule { radius, height } => vector![radius, radius.max(height / 2.0), radius],
            Self::Plane { size: [x, z] } => vector![x, 0.0, z] / 2.0,
            Self::Torus { radius, tube } => vector![radius + tube, tube, radius + tube],
        };
        Bounds::around(Vec3::zeros(), half_size)
    }

    /// This many times as wide along one axis, and along any other that a round shape ties to it.
    pub fn stretched(&self, axis: usize, factor: f32) -> Self {
        let mut scale = Vec3::repeat(1.0);
        scale[axis] = factor;
        match *self {
            Self::Capsule { radius, height } if axis != 1 => Self::Capsule { radius: radius * factor, height },
            Self::Torus { radius, tube } if axis == 1 => Self::Torus { radius, tube: tube * factor },
            _ => self.scaled(scale).or(self.scaled(Vec3::repeat(factor))).unwrap_or(*self),
        }
    }

    /// The shape that this scale turns it into, unless that is no built-in shape. A capsule's caps stay round.
    pub fn scaled(&self, scale: Vec3) -> Option<Self> {
        let scale = scale.abs();
        let even = (scale.max() - scale.min() <= 1e-5 * scale.max()).then_some(scale.x);
        Some(match *self {
            Self::Sphere { radius } => Self::Sphere { radius: radius * even? },
            Self::Box { size } => Self::Box { size: scale.component_mul(&Vec3::from(size)).into() },
            Self::Capsule { radius, height } => {
                Self::Capsule { radius: radius * scale.x.max(scale.z), height: height * scale.y }
            }
            Self::Plane { size: [x, z] } => Self::Plane { size: [x * scale.x, z * scale.z] },
            Self::Torus { radius, tube } => Self::Torus { radius: radius * even?, tube: tube * even? },
        })
    }

    /// The mesh to draw under this scale. Only a capsule's depends on the scale, which it undoes to keep its caps round.
    pub fn mesh_under(&self, scale: Vec3) -> Mesh {
        let scale = scale.abs().map(|factor| factor.max(1e-6));
        let (Self::Capsule { .. }, Some(scaled)) = (self, self.scaled(scale)) else { return self.mesh() };
        let mut mesh = scaled.mesh();
        mesh.positions.iter_mut().for_each(|position| position.component_div_assign(&scale));
        mesh.normals.iter_mut().for_each(|normal| *normal = normal.component_mul(&scale).normalize());
        mesh
    }

    /// Of its mesh, without making that.
    pub fn triangle_count(&self) -> usize {
        static COUNTS: LazyLock<[usize; 5]> = LazyLock::new(|| Shape::ALL.map(|shape| shape.mesh().triangles.len()));
        Self::ALL.iter().position(|kind| discriminant(kind) == discriminant(self)).map_or(0, |kind| COUNTS[kind])
    }

    /// The UVs never overlap, and do not depend on the dimensions, so paint stays put when those change.
    pub fn mesh(&self) -> Mesh {
        let mut mesh = Mesh::default();
        match *self {
            Self::Sphere { radius } => mesh = ball_mesh(radius, 20),
            Self::Box { size } => {
                add_cube(&mut mesh, 1, |on_cube, normal| (on_cube.component_mul(&Vec3::from(size)) / 2.0, normal))
            }
            Self::Plane { size: [x, z] } => {
                mesh.add_grid(1, 1, |uv| (vector![(uv.x - 0.5) * x, 0.0, (uv.y - 0.5) * z], Vec3::y(), uv));
            }
            Self::Capsule { radius, height } => mesh.add_grid(64, 48, |uv| {
                let (third, half_length) = (uv.y * 3.0, (height / 2.0 - radius).max(0.0));
                let from_top = (third.min(1.0) + (third - 2.0).max(0.0)) * FRAC_PI_2;
                let across = if uv.y == 1.0 { 0.0 } else { from_top.sin() };
                let normal = around_y(uv.x) * across + Vec3::y() * from_top.cos();
                (normal * radius + Vec3::y() * half_length * (3.0 - 2.0 * third).clamp(-1.0, 1.0), normal, inset(uv))
            }),
            Self::Torus { radius, tube } => mesh.add_grid(96, 40, |uv| {
                let (sine, cosine) = (uv.y.fract() * TAU).sin_cos();
                let normal = -around_y(uv.x) * cosine + Vec3::y() * sine;
                (around_y(uv.x) * radius + normal * tube, normal, inset(uv))
            }),
        }
        mesh.paint_uvs = mesh.uvs[0].clone();
        mesh
    }
}

/// Of radius 1, from the origin to 1 on Y, with open ends.
pub fn tube_mesh(sides: u32) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.add_grid(sides, 1, |uv| (around_y(uv.x) + Vec3::y() * (1.0 - uv.y), around_y(uv.x), uv));
    mesh
}

/// A cube, with this many quads along each edge, blown up into a ball.
pub fn ball_mesh(radius: f32, divisions: u32) -> Mesh {
    let mut mesh = Mesh::default();
    add_cube(&mut mesh, divisions, |on_cube, _| {
        // Equal angles rather than equal steps on the cube keep the texels nearly square.
        let bulge = |value: f32| if value.abs() == 1.0 { value } else { (value * FRAC_PI_4).tan() };
        let normal = on_cube.map(bulge).normalize();
        (normal * radius, normal)
    });
    mesh
}

/// A whole turn gives exactly the first direction again, so that the mesh closes.
fn around_y(turns: f32) -> Vec3 {
    let (sine, cosine) = (turns.fract() * TAU).sin_cos();
    vector![sine, 0.0, cosine]
}

/// Leaves room for a gutter around an island.
fn inset(uv: Vec2) -> Vec2 {
    (uv * 0.96).add_scalar(0.02)
}

/// Six faces, in three columns and two rows of UV space. `shape` maps a point and normal of the cube from -1 to 1.
fn add_cube(mesh: &mut Mesh, divisions: u32, shape: impl Fn(Vec3, Vec3) -> (Vec3, Vec3)) {
    let (x, y, z) = (Vec3::x(), Vec3::y(), Vec3::z());
    for (face, (normal, down)) in [(z, -y), (x, -y), (-z, -y), (-x, -y), (y, z), (-y, -z)].into_iter().enumerate() {
        let right = normal.cross(&down);
        mesh.add_grid(divisions, divisions, |uv| {
            // Whole steps, so that two faces agree to the last bit on the edge that they share.
            let across =
                uv.map(|share| (2.0 * (share * divisions as f32).round() - divisions as f32) / divisions as f32);
            let (position, normal) = shape(normal + right * across.x + down * across.y, normal);
            let cell = vector![(face % 3) as f32, (face / 3) as f32];
            (position, normal, (cell + inset(uv)).component_div(&vector![3.0, 2.0]))
        });
    }
}
