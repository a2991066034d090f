//! What a surface reflects of an even sky, by its roughness and the angle that it is seen at: the second half of the
//! split sum. `Lobe` in `sky.wgsl` reads it.

use std::f32::consts::PI;
use std::sync::LazyLock;

use half::f16;

use crate::geometry::{Vec3, vector};
use crate::sky::HalfImage;

const SIDE: u32 = 32;
/// Each integral takes a grid of this many samples on a side.
const SAMPLES: u16 = 20;
/// `lighting.wgsl` has the same.
const LEAST_SHEEN_ROUGHNESS: f32 = 0.1;

/// Across it runs the square root of the cosine, which gives grazing angles more room, and down it the roughness.
pub static TABLE: LazyLock<HalfImage> = LazyLock::new(|| {
    let grid = grid();
    let texel = |index: u32| {
        let [root, roughness] = [index % SIDE, index / SIDE].map(|along| along as f32 / (SIDE - 1) as f32);
        let cosine = (root * root).clamp(2e-3, 0.998);
        let to_eye = vector![(1.0 - cosine * cosine).sqrt(), 0.0, cosine];
        let [scale, bias, lean] = microfacets(to_eye, roughness * roughness, &grid);
        [scale, bias, lean, sheen(to_eye, roughness.max(LEAST_SHEEN_ROUGHNESS).powi(2), &grid)].map(f16::from_f32)
    };
    HalfImage { size: [SIDE; 2], texels: (0..SIDE * SIDE).map(texel).collect() }
});

/// A share from 0 to 1, and the sine and cosine of an angle over half a turn. The other half mirrors it.
type Sample = (f32, (f32, f32));

fn grid() -> Vec<Sample> {
    let share = |step: u16| (f32::from(step) + 0.5) / f32::from(SAMPLES);
    (0..SAMPLES * SAMPLES).map(|index| (share(index / SAMPLES), (share(index % SAMPLES) * PI).sin_cos())).collect()
}

/// The normals that the eye can see are drawn as in Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical
/// Caps". The surface's own normal is +Z.
fn microfacets(to_eye: Vec3, alpha: f32, grid: &[Sample]) -> [f32; 3] {
    let alpha = alpha.max(1e-4);
    let stretch = |way: Vec3| vector![way.x * alpha, way.y * alpha, way.z].normalize();
    let smith = |cosine: f32| (1.0 + alpha * alpha * (1.0 / (cosine * cosine) - 1.0)).sqrt();
    let stretched_eye = stretch(to_eye);
    let (mut scale, mut bias, mut middle) = (0.0, 0.0, Vec3::zeros());
    for &(share, (sine, cosine)) in grid {
        let z = share * (1.0 + stretched_eye.z) - stretched_eye.z;
        let radius = (1.0 - z * z).sqrt();
        let facet = stretch(vector![radius * cosine, radius * sine, z] + stretched_eye);
        let incidence = facet.dot(&to_eye);
        let to_light = facet * (2.0 * incidence) - to_eye;
        if to_light.z > 0.0 {
            let unshadowed = (1.0 + smith(to_eye.z)) / (smith(to_eye.z) + smith(to_light.z)) / grid.len() as f32;
            let grazing = (1.0 - incidence).powi(5);
            scale += unshadowed * (1.0 - grazing);
            bias += unshadowed * grazing;
            middle += to_light * unshadowed;
        }
    }
    // The blend of the normal and the mirror direction that has the slope of the lobe's middle.
    let slope = -middle.x / middle.z;
    [scale, bias, (slope / (to_eye.x + slope * (1.0 - to_eye.z))).clamp(0.0, 1.0)]
}

/// `D_Charlie` times `V_Neubelt`, over the hemisphere.
fn sheen(to_eye: Vec3, alpha: f32, grid: &[Sample]) -> f32 {
    let reflected = |&(height, (sine, cosine)): &Sample| {
        let radius = (1.0 - height * height).sqrt();
        let halfway = (vector![radius * cosine, radius * sine, height] + to_eye).normalize();
        let fibres = (2.0 + 1.0 / alpha) * (1.0 - halfway.z * halfway.z).max(0.0).powf(0.5 / alpha);
        fibres * height * 0.25 / (height + to_eye.z - height * to_eye.z)
    };
    (grid.iter().map(reflected).sum::<f32>() / grid.len() as f32).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mirror_reflects_all_and_the_roughest_surface_what_the_closed_form_gives() {
        let albedo = |texel: [f16; 4]| texel[0].to_f32() + texel[1].to_f32();
        assert!(TABLE.texels[..SIDE as usize].iter().all(|texel| (albedo(*texel) - 1.0).abs() < 2e-3));
        assert!((albedo(*TABLE.texels.last().unwrap()) - (1.0 - 2_f32.ln())).abs() < 5e-3);
    }
}
