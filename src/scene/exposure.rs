//! Choosing an exposure, as a photographer's incident meter does: by the light that falls on the scene.
//!
//! A meter that read the picture would make a dark model grey, and would change as the camera moved.

use std::f32::consts::PI;

use super::{Layout, Light, Scene};
use crate::checked::MOST_STOPS;
use crate::geometry::{Pose, Vec3, face_normal};
use crate::sky::luminance;

/// How many places on the scene's surfaces are measured, and how many of its lamps count.
const PLACES: usize = 256;
const MOST_LAMPS: usize = 1024;
/// Light that is right to within this many stops is left as it is, so that most scenes have an exposure of 0.
const LATITUDE: f32 = 1.5;

/// The stops at which white, in the scene's well lit parts, comes out white. The sky counts at an intensity of 1.
pub fn metered(scene: &Scene) -> f32 {
    let lighting = &scene.lighting;
    let own_sun = lighting.sky.sun().map_or(0.0, |sun| luminance(sun.illuminance));
    let white =
        lighting.sky.mean_luminance() + (lighting.sun.intensity.unwrap_or(own_sun) / 2.0 + lamplight(scene)) / PI;
    let stops = -white.log2();
    if white > 0.0 && stops.abs() > LATITUDE { (stops.clamp(-MOST_STOPS, MOST_STOPS) * 2.0).round() / 2.0 } else { 0.0 }
}

/// Sets the exposure if it is not set, and the light calls for one.
pub fn choose(scene: &mut Scene) {
    let chosen = scene.lighting.environment.exposure.or_else(|| Some(metered(scene)).filter(|stops| *stops != 0.0));
    scene.lighting.environment.exposure = chosen;
}

/// Makes a change that may bring or take lamps, which can be thousands of times brighter than all else. The exposure is
/// metered again only if the reading has changed.
pub fn following<T>(scene: &mut Scene, change: impl FnOnce(&mut Scene) -> T) -> T {
    let before = metered(scene);
    let result = change(scene);
    if metered(scene) != before {
        scene.lighting.environment.exposure = None;
        choose(scene);
    }
    result
}

/// The lux that the best lit fifth of the surface gets at least. Shadows are ignored.
fn lamplight(scene: &Scene) -> f32 {
    let lit = || scene.objects().iter().filter(|object| object.properties.light.is_some() && scene.is_shown(object));
    if lit().next().is_none() {
        return 0.0;
    }
    let layout = Layout::of(scene, |_| None);
    let lamps: Vec<(Light, Pose)> = lit()
        .filter_map(|object| Some((object.properties.light?, layout.placement(object.id).pose)))
        .take(MOST_LAMPS)
        .collect();
    let lux_at = |(point, normal): (Vec3, Vec3)| {
        lamps.iter().map(|(light, pose)| light.illuminance(pose, point, normal)).sum::<f32>()
    };
    let mut readings: Vec<f32> = places(scene, &layout).into_iter().map(lux_at).collect();
    readings.sort_by(f32::total_cmp);
    readings.get(readings.len() * 4 / 5).copied().unwrap_or_default()
}

/// Points with their normals, spread evenly by area.
fn places(scene: &Scene, layout: &Layout) -> Vec<(Vec3, Vec3)> {
    let (mut triangles, mut area) = (Vec::new(), 0.0);
    let stride = scene.triangle_count() / 65_536 + 1;
    for object in scene.shown() {
        let placed = layout.placement(object.id).affine();
        for mesh in object.parts.iter().map(|part| &part.mesh) {
            let stride = stride.min(mesh.triangles.len() / 8 + 1);
            for &triangle in mesh.triangles.iter().step_by(stride) {
                let corners @ [a, b, c] = mesh.corners(triangle).map(|corner| placed.point(corner));
                area += f64::from((b - a).cross(&(c - a)).norm()) * stride as f64;
                triangles.push((area, corners));
            }
        }
    }
    let mut random = fastrand::Rng::with_seed(1);
    let place = |index: usize| {
        let wanted = area * (index as f64 + 0.5) / PLACES as f64;
        let (_, corners @ [a, b, c]) = *triangles.get(triangles.partition_point(|(so_far, _)| *so_far < wanted))?;
        Some((a.lerp(&b.lerp(&c, random.f32()), random.f32().sqrt()), face_normal(corners)?))
    };
    (0..PLACES).filter_map(place).collect()
}
