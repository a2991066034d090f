//! Small things made of balls and rods.

use std::sync::{Arc, LazyLock};

use crate::geometry::shape;
use crate::geometry::{Mesh, Pose, Quat, Transform, Vec3, turn_between, unit, vector};
use crate::material::{Alpha, Factors, Material, Srgb};
use crate::render::MeshDraw;

/// It is drawn in its own axes and units.
pub struct Prop<'a> {
    pub meshes: &'a mut Vec<MeshDraw>,
    pub pose: Pose,
    pub scale: f32,
    pub casts_shadow: bool,
    pub opacity: f32,
}

impl Prop<'_> {
    fn add(&mut self, mesh: &Arc<Mesh>, local: Transform, color: Srgb) {
        static MATERIAL: LazyLock<Arc<Material>> = LazyLock::new(Arc::default);
        self.meshes.push(MeshDraw {
            mesh: mesh.clone(),
            placed: Transform::even(self.pose, self.scale).affine() * local.affine(),
            posing: None,
            copies: None,
            material: MATERIAL.clone(),
            factors: Factors {
                base_color: color.linear(self.opacity),
                alpha: if self.opacity < 1.0 { Alpha::Blend } else { Alpha::Opaque },
                roughness: 0.4,
                ..MATERIAL.factors
            },
            paint: Default::default(),
            glow: None,
            casts_shadow: self.casts_shadow,
            takes_cursor: false,
        });
    }

    pub fn ball(&mut self, position: Vec3, radii: Vec3, color: Srgb) {
        static BALL: LazyLock<Arc<Mesh>> = LazyLock::new(|| Arc::new(shape::ball_mesh(1.0, 6)));
        self.add(&BALL, Transform { position, rotation: Quat::identity(), scale: radii }, color);
    }

    pub fn limb(&mut self, from: Vec3, to: Vec3, radius: f32, color: Srgb) {
        static ROD: LazyLock<Arc<Mesh>> = LazyLock::new(|| Arc::new(shape::tube_mesh(16)));
        let rotation = turn_between(Vec3::y(), unit(to - from).unwrap_or(Vec3::y()), Vec3::x());
        self.add(
            &ROD,
            Transform { position: from, rotation, scale: vector![radius, (to - from).norm(), radius] },
            color,
        );
        [from, to].into_iter().for_each(|end| self.ball(end, Vec3::repeat(radius), color));
    }
}
