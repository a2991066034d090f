//! The home planet: hills, trees and rocks, with a level path right round it.

use planetoid::internals::shading;
use planetoid::internals::shape;
use planetoid::internals::{Mesh, Pose, Srgb, Transform, Vec2, Vec3, smoothstep, turn_about, turn_between, vector};

use crate::kit::{Kit, lathe, waves};

const RADIUS: f32 = 6.0;

/// Metres from the middle of the path, which goes round the X axis, or from the clearing on top.
fn from_path(direction: Vec3) -> f32 {
    (direction.x.abs() * RADIUS).min((direction - vector![0.05, 0.97, -0.2].normalize()).norm() * RADIUS - 1.7)
}

fn height(direction: Vec3) -> f32 {
    RADIUS + (0.12 + 0.3 * waves(direction * 6.5)) * smoothstep((from_path(direction) - 0.9) / 2.0)
}

pub fn ground() -> Mesh {
    let mut mesh = shape::ball_mesh(1.0, 36);
    let color = |direction: &Vec3| {
        let [sand, valley, hill] =
            [0xe2c88f, 0x4f9e62, 0xa3cf6b].map(|rgb| nalgebra::Vector4::from(Srgb::hex(rgb).linear(1.0)));
        let grass =
            valley.lerp(&hill, smoothstep((height(*direction) - RADIUS + 0.2) / 0.65 + 0.12 * waves(direction * 17.0)));
        sand.lerp(&grass, smoothstep((from_path(*direction) - 0.5 + 0.1 * waves(direction * 13.0)) / 0.35)).into()
    };
    mesh.colors = mesh.positions.iter().map(color).collect();
    mesh.positions.iter_mut().for_each(|position| *position *= height(*position));
    shading::with_normals(&mesh, 1.5)
}

pub fn scenery() -> Mesh {
    const SPOTS: u16 = 70;
    let (mut kit, mut random) = (Kit::default(), fastrand::Rng::with_seed(7));
    for spot in 0..SPOTS {
        // A Fibonacci spiral covers a sphere evenly.
        let (y, (sine, cosine)) =
            (1.0 - (f32::from(spot) + 0.5) * 2.0 / f32::from(SPOTS), (f32::from(spot) * 2.399_963).sin_cos());
        let jitter = Vec3::from_fn(|_, _| random.f32() - 0.5) * 0.16;
        let direction = (vector![sine * (1.0 - y * y).sqrt(), y, cosine * (1.0 - y * y).sqrt()] + jitter).normalize();
        let rotation = turn_between(Vec3::y(), direction, Vec3::x()) * turn_about(Vec3::y(), random.f32() * 6.3);
        let placed = Transform::even(Pose::new(direction * height(direction), rotation), 0.75 + random.f32() * 0.45);
        match random.u8(0..10) {
            _ if from_path(direction) < 1.6 => {}
            0..4 => pine(&mut kit, placed),
            4..6 => broadleaf(&mut kit, placed, Srgb::hex([0xf2a35e, 0xe98a9b][random.usize(0..2)])),
            6..9 => rock(&mut kit, placed),
            _ => {}
        }
    }
    kit.finish(0.1)
}

fn trunk(kit: &mut Kit, placed: Transform) {
    kit.add(
        &lathe(&[[0.0, 1.0], [0.08, 1.0], [0.15, -0.3], [0.0, -0.3]].map(Vec2::from), 6),
        placed.affine(),
        Srgb::hex(0x8a6248),
    );
}

fn pine(kit: &mut Kit, placed: Transform) {
    trunk(kit, placed);
    for (base, radius, color) in [(0.5, 0.66, 0x2f7d62), (0.98, 0.52, 0x37906c), (1.42, 0.36, 0x45a377)] {
        let cone = lathe(&[[0.0, base + radius * 1.55], [radius, base], [0.0, base + 0.05]].map(Vec2::from), 7);
        kit.add(&cone, placed.affine(), Srgb::hex(color));
    }
}

/// A rough ball that differs from place to place.
fn lump(radii: Vec3, centre: Vec3, seed: Vec3) -> Mesh {
    let ball = shape::ball_mesh(1.0, 2);
    let rough = |position: &Vec3| centre + position.component_mul(&radii) * (1.0 + 0.14 * waves(position * 3.0 + seed));
    Mesh::new(ball.positions.iter().map(rough).collect(), ball.triangles)
}

fn broadleaf(kit: &mut Kit, placed: Transform, color: Srgb) {
    trunk(kit, placed);
    kit.add(&lump(vector![0.68, 0.58, 0.68], vector![0.0, 1.35, 0.0], placed.position), placed.affine(), color);
    kit.add(&lump(Vec3::repeat(0.36), vector![0.5, 1.05, 0.15], -placed.position), placed.affine(), color);
}

fn rock(kit: &mut Kit, placed: Transform) {
    kit.add(
        &lump(vector![0.5, 0.34, 0.4], vector![0.0, 0.08, 0.0], placed.position),
        placed.affine(),
        Srgb::hex(0xa3a6bd),
    );
    kit.add(
        &lump(vector![0.2, 0.15, 0.22], vector![0.6, 0.0, 0.2], -placed.position),
        placed.affine(),
        Srgb::hex(0x8f92ab),
    );
}
