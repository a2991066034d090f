//! A crate, and a bowl to walk in and round.

use std::f32::consts::PI;

use planetoid::internals::shading;
use planetoid::internals::{Affine, Bounds, Mat3, Mesh, Shape, Srgb, Vec2, Vec3, vector};

use crate::kit::{Kit, lathe};

pub fn wooden_crate() -> Mesh {
    let mut kit = Kit::default();
    let mut block = |translation: Vec3, size: Vec3, color: u32| {
        kit.add(
            &Shape::Box { size: size.into() }.mesh(),
            Affine { linear: Mat3::identity(), translation },
            Srgb::hex(color),
        );
    };
    for (plank, color) in [(-1.0, 0xd29c60), (0.0, 0xdba96f), (1.0, 0xcd9558)] {
        block(Vec3::y() * plank * 0.19, vector![0.64, 0.18, 0.64], color);
    }
    block(Vec3::zeros(), vector![0.61, 0.64, 0.61], 0xbb854d);
    for (edge, [from, to]) in Bounds::around(Vec3::zeros(), Vec3::repeat(0.305)).edges().enumerate() {
        // The uprights fill the corners, and the other beams lie between them.
        let length = if edge / 4 == 1 { 0.61 } else { 0.43 };
        block((from + to) / 2.0, (to - from).normalize() * length + Vec3::repeat(0.09), 0x96643a);
    }
    kit.finish(0.1)
}

pub fn bowl() -> Mesh {
    const MIDDLE: f32 = 3.2;
    const HALF_THICKNESS: f32 = 0.45;
    let arc = |steps: u16| (0..=steps).map(move |step| f32::from(step) / f32::from(steps));
    let shell = |share: f32, radius: f32| vector![(share * PI / 2.0).sin(), -(share * PI / 2.0).cos()] * radius;
    let inside = arc(20).map(|share| shell(share, MIDDLE - HALF_THICKNESS));
    let rim = arc(10)
        .skip(1)
        .map(|share| vector![MIDDLE - (share * PI).cos() * HALF_THICKNESS, (share * PI).sin() * HALF_THICKNESS]);
    let outside = arc(20).skip(1).map(|share| shell(1.0 - share, MIDDLE + HALF_THICKNESS));
    let profile: Vec<Vec2> = inside.chain(rim).chain(outside).collect();
    let mut mesh = lathe(&profile, 56);
    let glaze = |position: &Vec3| {
        Srgb::hex(if position.y > 0.05 || position.norm() > MIDDLE { 0x5fb7c9 } else { 0xf3ead8 }).linear(1.0)
    };
    mesh.colors = mesh.positions.iter().map(glaze).collect();
    shading::with_normals(&mesh, 1.0)
}
