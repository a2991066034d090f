//! The small astronaut who stands for the walker when it is seen from outside.

use std::sync::{Arc, LazyLock};

use crate::editor::tools::ACCENT;
use crate::geometry::{
    Mesh, Pose, Quat, Transform, Vec3, flatten, looking, tangent, turn_about, turn_between, unit, vector,
};
use crate::material::{Factors, Material, Srgb};
use crate::physics::{STEP, Walker};
use crate::render::MeshDraw;

const SUIT: Srgb = Srgb::hex(0xf2f0ea);
const TRIM: Srgb = Srgb::hex(0x444b63);

/// Draws something out of balls and rods, in its own axes and units.
pub struct Prop<'a> {
    pub meshes: &'a mut Vec<MeshDraw>,
    pub pose: Pose,
    pub scale: f32,
    pub casts_shadow: bool,
}

impl Prop<'_> {
    fn add(&mut self, mesh: &Arc<Mesh>, local: Transform, color: Srgb) {
        static MATERIAL: LazyLock<Arc<Material>> = LazyLock::new(Arc::default);
        self.meshes.push(MeshDraw {
            mesh: mesh.clone(),
            placed: Transform::even(self.pose, self.scale).affine() * local.affine(),
            material: MATERIAL.clone(),
            factors: Factors { base_color: color.linear(1.0), roughness: 0.4, ..MATERIAL.factors },
            paint: Default::default(),
            glow: None,
            casts_shadow: self.casts_shadow,
        });
    }

    pub fn ball(&mut self, position: Vec3, radii: Vec3, color: Srgb) {
        static BALL: LazyLock<Arc<Mesh>> = LazyLock::new(|| Arc::new(Mesh::of_ball(1.0, 6)));
        self.add(&BALL, Transform { position, rotation: Quat::identity(), scale: radii }, color);
    }

    pub fn limb(&mut self, from: Vec3, to: Vec3, radius: f32, color: Srgb) {
        static ROD: LazyLock<Arc<Mesh>> = LazyLock::new(|| Arc::new(Mesh::of_tube(16)));
        let rotation = turn_between(Vec3::y(), unit(to - from).unwrap_or(Vec3::y()), Vec3::x());
        self.add(
            &ROD,
            Transform { position: from, rotation, scale: vector![radius, (to - from).norm(), radius] },
            color,
        );
        [from, to].into_iter().for_each(|end| self.ball(end, Vec3::repeat(radius), color));
    }
}

#[derive(Default)]
pub struct Figure {
    /// The way that it last moved, which need not be the way that the camera looks.
    facing: Option<Vec3>,
    /// Radians through its stride, and how long that is, from 0 to 1.
    phase: f32,
    swing: f32,
}

impl Figure {
    pub fn step(&mut self, walker: &Walker) {
        let (up, height) = (walker.up(), walker.settings().height);
        let (facing, moving) = (tangent(self.facing.unwrap_or(walker.forward()), up), flatten(walker.velocity(), up));
        let wanted = moving.try_normalize(0.2).unwrap_or(facing);
        self.facing =
            Some(Quat::from_scaled_axis(turn_between(facing, wanted, up).scaled_axis() * 12.0 * STEP) * facing);
        let pace = if walker.is_grounded() { moving.norm() / height } else { 0.0 };
        self.phase = (self.phase + pace.sqrt() * 7.0 * STEP) % std::f32::consts::TAU;
        self.swing += ((pace * 0.4).min(0.9) - self.swing) * 10.0 * STEP;
    }

    pub fn draw(&self, meshes: &mut Vec<MeshDraw>, walker: &Walker, stance: Pose) {
        let up = stance.up();
        let pose = Pose::new(stance.position, looking(tangent(self.facing.unwrap_or(walker.forward()), up), up));
        let mut prop = Prop { meshes, pose, scale: walker.settings().height, casts_shadow: true };
        prop.limb(vector![0.0, -0.04, 0.0], vector![0.0, 0.12, 0.0], 0.115, SUIT);
        prop.ball(vector![0.0, 0.36, 0.0], Vec3::repeat(0.14), SUIT);
        prop.ball(vector![0.0, 0.36, -0.058], vector![0.108, 0.085, 0.1], Srgb::hex(0x1b2140));
        for side in [-1.0, 1.0] {
            let swung = |amount: f32, length: f32| {
                turn_about(Vec3::x(), self.phase.sin() * self.swing * amount * side) * -Vec3::y() * length
            };
            let (hip, shoulder) = (vector![side * 0.06, -0.12, 0.0], vector![side * 0.14, 0.15, 0.0]);
            let (foot, hand) = (hip + swung(1.0, 0.33), shoulder + swung(-0.8, 0.22) + Vec3::x() * side * 0.035);
            prop.limb(hip, foot, 0.05, SUIT);
            prop.ball(foot + vector![0.0, -0.008, -0.02], vector![0.058, 0.045, 0.08], TRIM);
            prop.limb(shoulder, hand, 0.04, SUIT);
            prop.ball(hand, Vec3::repeat(0.047), TRIM);
            if walker.settings().jetpack {
                prop.limb(vector![side * 0.05, 0.0, 0.14], vector![side * 0.05, 0.15, 0.14], 0.05, ACCENT);
            }
            if walker.is_thrusting() {
                prop.ball(vector![side * 0.05, -0.14, 0.14], vector![0.03, 0.11, 0.03], super::FUEL_BLUE);
            }
        }
    }
}
