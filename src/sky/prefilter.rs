//! Blurring a sky as surfaces of each roughness do: the first half of Karis's split sum (2013, "Real Shading in Unreal
//! Engine 4").
//!
//! Each texel adds up the whole sky, in patches that are small near the lobe's axis and large far from it, as Barnes and
//! Hut add up stars. The usual importance sampling was rejected: a small, bright lamp is hit by some samples and missed
//! by others, and comes out as sparkles. Here a patch stands where its light is, and none is ever missed.

use rayon::prelude::*;

use super::{HalfImage, Panorama, luminance, octahedral};
use crate::geometry::Vec3;
use crate::jobs;

/// The side of each map, from a mirror's to that of a roughness of 1. `in_tile` in `sky.wgsl` follows it.
const SIDES: [usize; 11] = [512, 256, 128, 64, 32, 32, 32, 32, 32, 32, 32];
const MATT_SIDE: usize = 32;
/// The quadtree's deepest level has 2 to this power patches on a side.
const DEEPEST: usize = 8;

pub fn reflections(sky: &Panorama) -> Vec<HalfImage> {
    let tree = Quadtree::of(sky);
    let mut maps = vec![map(SIDES[0], |direction| sky.radiance_towards(direction))];
    for (tenths, &side) in SIDES.iter().enumerate().skip(1) {
        let alpha = (tenths as f32 / 10.0).powi(2);
        let lobe = Lobe::new(1.3 * alpha, |cosine| ggx_head_on(cosine, alpha * alpha));
        maps.push(map(side, |axis| tree.mean_under(&lobe, axis)));
    }
    let lambert = Lobe::new(1.0, |cosine| cosine);
    maps.push(map(MATT_SIDE, |normal| tree.mean_under(&lambert, normal)));
    maps
}

/// The outermost texels lie on the square's edges, so plain bilinear filtering leaves no seam there.
fn map(side: usize, radiance: impl Fn(Vec3) -> Vec3 + Sync) -> HalfImage {
    let texel = |index: usize| {
        let place = [index % side, index / side].map(|along| along as f32 / (side - 1) as f32);
        HalfImage::texel(radiance(octahedral::direction_at(place)))
    };
    let texels = jobs::in_parallel(side, || (0..side * side).into_par_iter().map(texel).collect());
    HalfImage { size: [side as u32; 2], texels }
}

/// In proportion to the GGX BRDF times NoL, for an eye on the normal.
fn ggx_head_on(cosine: f32, alpha_squared: f32) -> f32 {
    let spread = (1.0 - cosine) / 2.0 * (1.0 - alpha_squared) + alpha_squared;
    let unshadowed = cosine / (cosine + (cosine * cosine * (1.0 - alpha_squared) + alpha_squared).sqrt());
    unshadowed / (spread * spread)
}

struct Lobe<Weight> {
    /// By the cosine from its axis.
    weight: Weight,
    /// For each level of the tree: a patch whose cosine is above this is too coarse, and its quarters are taken.
    too_near: [f32; DEEPEST + 1],
}

impl<Weight: Fn(f32) -> f32> Lobe<Weight> {
    /// `width` is the angle at which it has fallen to half.
    fn new(width: f32, weight: Weight) -> Self {
        let too_near = std::array::from_fn(|level| {
            let patch_angle = 4.2 / (1 << level) as f32;
            let is_fine = level == DEEPEST || patch_angle < (width * 0.5).min(0.3);
            let reach = patch_angle * 1.6 + width * 2.0;
            if is_fine { f32::INFINITY } else { reach.min(std::f32::consts::PI).cos() - 1e-6 }
        });
        Self { weight, too_near }
    }
}

/// Plain arrays, because the innermost loop must be quick in a build that is barely optimised.
#[derive(Clone, Copy, Default)]
struct Patch {
    /// Red, green and blue times the solid angle, and then the solid angle.
    power: [f32; 4],
    /// The mean of its directions, weighted by their light. It is of unit length once the tree is built.
    direction: [f32; 3],
}

impl Patch {
    fn add(&mut self, other: &Self) {
        self.power.iter_mut().zip(other.power).for_each(|(own, other)| *own += other);
        self.direction.iter_mut().zip(other.direction).for_each(|(own, other)| *own += other);
    }
}

/// Over the octahedral square. The quarters of patch `i` are `4 * i` to `4 * i + 3` of the next level.
struct Quadtree {
    levels: Vec<Vec<Patch>>,
}

impl Quadtree {
    fn of(sky: &Panorama) -> Self {
        let mut leaves = vec![Patch::default(); 1 << (2 * DEEPEST)];
        for sample in sky.samples() {
            let [x, y] = octahedral::place_of(sample.direction)
                .map(|along| ((along * (1 << DEEPEST) as f32) as usize).min((1 << DEEPEST) - 1));
            let index = (0..DEEPEST).map(|bit| (x >> bit & 1 | (y >> bit & 1) << 1) << (2 * bit)).sum::<usize>();
            // A black patch must stand somewhere too.
            let brightness = (luminance(sample.radiance) + 1e-6) * sample.solid_angle;
            leaves[index].add(&Patch {
                power: (sample.radiance.push(1.0) * sample.solid_angle).into(),
                direction: (sample.direction * brightness).into(),
            });
        }
        let joined = |quarters: &[Patch]| {
            let mut whole = Patch::default();
            quarters.iter().for_each(|quarter| whole.add(quarter));
            whole
        };
        let coarser = |finer: &Vec<Patch>| (finer.len() > 1).then(|| finer.chunks(4).map(joined).collect());
        let mut levels: Vec<Vec<Patch>> = std::iter::successors(Some(leaves), coarser).collect();
        levels.reverse();
        for patch in levels.iter_mut().flatten() {
            patch.direction = Vec3::from(patch.direction).try_normalize(0.0).unwrap_or_default().into();
        }
        Self { levels }
    }

    fn mean_under(&self, lobe: &Lobe<impl Fn(f32) -> f32>, axis: Vec3) -> Vec3 {
        let mut sum = [0.0; 4];
        self.gather(lobe, &axis.into(), 1, 0, &mut sum);
        Vec3::new(sum[0], sum[1], sum[2]) / sum[3]
    }

    /// Adds the four patches of `level` that make up `whole`.
    fn gather(
        &self,
        lobe: &Lobe<impl Fn(f32) -> f32>,
        axis: &[f32; 3],
        level: usize,
        whole: usize,
        sum: &mut [f32; 4],
    ) {
        let first = whole * 4;
        for (Patch { power, direction: [x, y, z] }, index) in self.levels[level][first..first + 4].iter().zip(first..) {
            let cosine = x * axis[0] + y * axis[1] + z * axis[2];
            if cosine > lobe.too_near[level] {
                self.gather(lobe, axis, level + 1, index, sum);
            } else if cosine > 0.0 {
                let weight = (lobe.weight)(cosine.min(1.0));
                sum[0] += power[0] * weight;
                sum[1] += power[1] * weight;
                sum[2] += power[2] * weight;
                sum[3] += power[3] * weight;
            }
        }
    }
}
