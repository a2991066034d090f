//! The streaks that water leaves, most of which hang from a ledge.

use rayon::prelude::*;

use super::Gravity;
use crate::geometry::{Affine, Droplet, face_normal, trickle};
use crate::paint::mesh_maps::{Shell, Track, Tracks};

/// In the model's radii: the longest streak, and a step of it.
const LONGEST: f32 = 0.55;
const STEP: f32 = 0.015;
/// On each square radius of surface.
const DROPS: f32 = 170.0;

pub fn streaks(shell: &Shell, gravity: &Gravity) -> Tracks {
    let (mesh, radius) = (&shell.mesh, shell.radius());
    let (mut random, mut drops, mut due) = (fastrand::Rng::with_seed(7), Vec::new(), 0.5);
    for [a, b, c] in mesh.triangles.iter().map(|&triangle| mesh.corners(triangle)) {
        let Some(normal) = face_normal([a, b, c]) else { continue };
        due += (b - a).cross(&(c - a)).norm() / 2.0 / (radius * radius) * DROPS;
        while due >= 1.0 && drops.len() < 20_000 {
            let point = a.lerp(&b.lerp(&c, random.f32()), random.f32().sqrt());
            drops.push((Droplet { point, normal }, random.fork()));
            due -= 1.0;
        }
    }
    let Some(surface) = mesh.surface() else { return Tracks::new(Vec::new()) };
    let streak = |(drop, mut random): (Droplet, fastrand::Rng)| {
        let (step, most) = (radius * STEP, (LONGEST / STEP) as usize);
        let uphill = trickle(surface, Affine::default(), drop, step, |point| -gravity(point)).take(most);
        let climbed = Vec::from_iter(uphill.take_while(|above| above.normal.dot(&drop.normal) > 0.8));
        // With no ledge above it, a drop starts where it landed, and few do.
        let has_ledge = climbed.len() < most;
        let top = if has_ledge { climbed.last().copied().unwrap_or(drop) } else { drop };
        let steps = if has_ledge || random.f32() < 0.3 {
            (most as f32 * (0.2 + 0.8 * random.f32().powi(2))) as usize
        } else {
            0
        };
        let (width, strength) = (radius * (0.006 + 0.022 * random.f32().powi(2)), 0.4 + 0.6 * random.f32());
        let downhill = trickle(surface, Affine::default(), top, step, |point| gravity(point)).take(steps);
        let way = Vec::from_iter(std::iter::once(top).chain(downhill));
        let track = |(done, pair): (usize, &[Droplet])| {
            let left = 1.0 - done as f32 / steps as f32;
            let (radius, weight) = (width * (0.5 + 0.5 * left), strength * left.sqrt());
            Track { ends: [pair[0].point, pair[1].point], radius, weight, normal: pair[0].normal }
        };
        Vec::from_iter(way.windows(2).enumerate().map(track))
    };
    Tracks::new(drops.into_par_iter().flat_map_iter(streak).collect())
}
