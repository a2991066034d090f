//! The library's patterned materials, each as what it has at a place on its image.

use std::f32::consts::{PI, TAU};

use super::noise::{cells, chance, clouds, smooth};
use crate::geometry::{Vec2, Vec3, smoothstep};
use crate::material::Srgb;

/// Stored values from 0 to 1. A height of a half is level.
pub struct Spot {
    pub color: Vec3,
    pub roughness: f32,
    pub metallic: f32,
    pub height: f32,
}

fn rgb(hex: u32) -> Vec3 {
    Vec3::from(Srgb::hex(hex).0.map(f32::from)) / 255.0
}

fn between(from: u32, to: u32, share: f32) -> Vec3 {
    rgb(from).lerp(&rgb(to), share.clamp(0.0, 1.0))
}

fn ramp(from: f32, to: f32, value: f32) -> f32 {
    smoothstep((value - from) / (to - from))
}

pub fn brushed_aluminium(uv: Vec2) -> Spot {
    let streaks = 0.6 * smooth(uv, [3, 230], 1) + 0.4 * smooth(uv, [2, 60], 2);
    let color = between(0xd9dbdd, 0xf2f3f4, 0.5 + 0.5 * streaks);
    Spot { color, roughness: 0.36 + 0.1 * streaks, metallic: 1.0, height: 0.5 + 0.4 * streaks }
}

pub fn cast_iron(uv: Vec2) -> Spot {
    let (grit, stain) = (clouds(uv, [48, 48], 3, 3), clouds(uv, [4, 4], 3, 4));
    let color = between(0x4a4a4e, 0x6d6c6e, 0.5 + 0.3 * stain + 0.25 * grit);
    Spot { color, roughness: 0.58 + 0.1 * stain, metallic: 1.0, height: 0.5 + 0.45 * grit }
}

pub fn rusty_iron(uv: Vec2) -> Spot {
    let (spread, crust) = (clouds(uv, [4, 4], 6, 5), clouds(uv, [28, 28], 3, 6));
    let rust = ramp(-0.22, 0.05, spread + 0.15 * crust);
    let scale = between(0x9a5326, 0x4f2a1a, 0.3 + spread + 0.6 * crust);
    let color = between(0x7d7f84, 0x9a9ca0, 0.5 + crust).lerp(&scale, rust);
    Spot { color, roughness: 0.42 + 0.48 * rust, metallic: 1.0 - rust, height: 0.4 + rust * (0.2 + 0.3 * crust) }
}

/// How late in its year's ring the wood is, and how deep its pores are. The grain runs across.
fn grain(uv: Vec2, seed: u32) -> (f32, f32) {
    let ring = (uv.y * 22.0 + 2.2 * clouds(uv, [2, 5], 3, seed)).rem_euclid(1.0);
    (ring.powi(3) * ramp(1.0, 0.88, ring) * 1.4, ramp(0.15, 0.7, smooth(uv, [14, 220], seed + 1)))
}

pub fn oak(uv: Vec2) -> Spot {
    let (late, pores) = grain(uv, 7);
    let color = between(0xcfa56b, 0x87592f, 0.15 + 0.55 * late + 0.3 * pores + 0.2 * smooth(uv, [2, 7], 9));
    Spot { color, roughness: 0.5 + 0.2 * pores, metallic: 0.0, height: 0.65 - 0.35 * pores - 0.15 * late }
}

pub fn planks(uv: Vec2) -> Spot {
    const PLANKS: i32 = 6;
    let (plank, across) = ((uv.y * PLANKS as f32) as i32, (uv.y * PLANKS as f32).fract());
    let [shift, shade] = [10, 11].map(|seed| chance([0, plank], [1, PLANKS], seed));
    let (late, pores) = grain(uv + Vec2::repeat(shift), 12);
    let along = (uv.x + shift).fract();
    let face = ramp(0.0, 0.05, across.min(1.0 - across)) * ramp(0.0, 0.006, along.min(1.0 - along));
    let color = between(0x96653d, 0x4b2e1b, 0.4 * shade + 0.45 * late + 0.25 * pores) * (0.35 + 0.65 * face);
    Spot { color, roughness: 0.85 - 0.3 * face + 0.15 * pores, metallic: 0.0, height: face * (0.6 - 0.04 * pores) }
}

pub fn granite(uv: Vec2) -> Spot {
    let warped = uv + Vec2::new(smooth(uv, [50, 50], 14), smooth(uv, [50, 50], 15)) * 0.008;
    let ((_, large), (_, small)) = (cells(warped, 40, 16), cells(warped, 95, 17));
    let crystal = if large < 0.35 { rgb(0xc4a596) } else { between(0x97948f, 0xd2cfc9, (large - 0.35) * 1.6) };
    let color = if small < 0.17 { rgb(0x2f2e31) } else { crystal * (0.92 + 0.1 * small) };
    Spot { color, roughness: 0.28 + 0.15 * small, metallic: 0.0, height: 0.5 + 0.2 * smooth(uv, [60, 60], 18) }
}

pub fn marble(uv: Vec2) -> Spot {
    let vein = |phase: f32, width: f32| (-((phase * PI).sin() / width).abs()).exp();
    let (bend, haze) = (clouds(uv, [3, 3], 6, 19), clouds(uv, [5, 5], 4, 20));
    let veins = vein(uv.x + uv.y * 2.0 + bend * 0.9, 0.13) * (0.7 + 0.5 * haze)
        + 0.4 * vein(uv.x * 3.0 - uv.y + haze * 1.3, 0.07);
    let color = between(0xf1efea, 0x6f7278, veins + 0.07 + 0.12 * haze);
    Spot { color, roughness: 0.12 + 0.1 * veins, metallic: 0.0, height: 0.5 }
}

pub fn concrete(uv: Vec2) -> Spot {
    let (stain, sand) = (clouds(uv, [3, 3], 6, 21), clouds(uv, [70, 70], 2, 22));
    let holes = ramp(0.72, 0.9, smooth(uv, [60, 60], 23));
    let color = between(0x85837e, 0xb0ada6, 0.55 + 0.45 * stain + 0.2 * sand) * (1.0 - 0.4 * holes);
    Spot { color, roughness: 0.87 + 0.06 * sand, metallic: 0.0, height: 0.6 + 0.12 * sand + 0.1 * stain - 0.5 * holes }
}

pub fn canvas(uv: Vec2) -> Spot {
    const THREADS: f32 = 32.0;
    let at = uv * THREADS;
    // Each thread is round, and rises over every other one that crosses it.
    let thread = |across: f32, along: f32, turn: f32| {
        let wave = ((along + across.floor() + turn) * TAU / 2.0).sin();
        (across.fract() * PI).sin().max(0.0).sqrt() * (0.65 + 0.35 * wave)
    };
    let (warp, weft) = (thread(at.x, at.y, 0.0), thread(at.y, at.x, 1.0));
    let slubs = if warp > weft { smooth(uv, [32, 4], 24) } else { smooth(uv, [4, 32], 25) };
    let color = between(0xb9a988, 0xe3d8bf, 0.55 + 0.5 * slubs) * (0.72 + 0.28 * warp.max(weft));
    Spot { color, roughness: 0.92, metallic: 0.0, height: warp.max(weft) }
}

pub fn leather(uv: Vec2) -> Spot {
    let warped = uv + Vec2::new(smooth(uv, [24, 24], 26), smooth(uv, [24, 24], 27)) * 0.008;
    let (pebble, wear) = (ramp(0.0, 0.4, cells(warped, 44, 28).0), clouds(uv, [3, 3], 4, 29));
    let color = between(0x452616, 0x7a4828, 0.3 + 0.3 * pebble + 0.35 * wear);
    Spot { color, roughness: 0.62 - 0.17 * pebble - 0.08 * wear, metallic: 0.0, height: 0.2 + 0.6 * pebble }
}
