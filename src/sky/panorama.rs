//! Radiance in every direction, as an equirectangular image: `u = 0.5 + atan2(z, x) / 2π`, with +Y at the top.

use std::f32::consts::{PI, TAU};

use half::f16;
use rayon::prelude::*;

use super::luminance;
use crate::checked::LARGEST;
use crate::geometry::Vec3;
use crate::jobs;

pub struct Panorama {
    width: usize,
    /// Half as many rows as the width, from the top.
    texels: Vec<Vec3>,
}

/// One texel, as a piece of the sphere.
pub struct Sample {
    pub direction: Vec3,
    pub solid_angle: f32,
    pub radiance: Vec3,
}

/// As a texture of 16-bit floats holds it.
pub struct HalfImage {
    pub size: [u32; 2],
    pub texels: Vec<[f16; 4]>,
}

impl HalfImage {
    pub fn texel(radiance: Vec3) -> [f16; 4] {
        [radiance.x, radiance.y, radiance.z, 1.0].map(|value| f16::from_f32(value.min(f16::MAX.to_f32_const())))
    }
}

impl Panorama {
    /// Of the image that reflections are made from. Its texels are about as wide as the sun.
    pub const LIGHT_WIDTH: usize = 1024;

    pub fn new(width: usize, texels: Vec<Vec3>) -> Self {
        debug_assert_eq!(texels.len(), width * (width / 2));
        Self { width, texels }
    }

    /// Something for the direction of each texel of a panorama of this width.
    pub fn for_each_direction<T: Send>(width: usize, value_at: impl Fn(Vec3) -> T + Sync) -> Vec<T> {
        let (columns, value_at) = (&longitudes(width), &value_at);
        let row = |y: usize| directions_in_row(columns, y).map(value_at);
        jobs::in_parallel(width / 2, || (0..width / 2).into_par_iter().flat_map_iter(row).collect())
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn texels_mut(&mut self) -> &mut [Vec3] {
        &mut self.texels
    }

    /// In the order of the texels.
    pub fn samples(&self) -> Vec<Sample> {
        let (columns, step) = (longitudes(self.width), TAU / self.width as f32);
        let mut samples = Vec::with_capacity(self.texels.len());
        for (y, row) in self.texels.chunks(self.width).enumerate() {
            let solid_angle = step * step * ((y as f32 + 0.5) * step).sin();
            let sample = |(direction, &radiance)| Sample { direction, solid_angle, radiance };
            samples.extend(directions_in_row(&columns, y).zip(row).map(sample));
        }
        samples
    }

    pub fn mean_luminance(&self) -> f32 {
        let power = |sample: &Sample| f64::from(luminance(sample.radiance) * sample.solid_angle);
        self.samples().iter().map(power).sum::<f64>() as f32 / (4.0 * PI)
    }

    /// A value that is no amount of light takes that of the texel before it. Zero would leave a black spot.
    pub fn mend(&mut self) {
        let mut last = Vec3::zeros();
        for texel in &mut self.texels {
            for (value, last) in texel.iter_mut().zip(&mut last) {
                *last = match *value {
                    // What overflowed a file of 16-bit floats.
                    f32::INFINITY => f16::MAX.to_f32_const(),
                    light @ 0.0.. => light.min(LARGEST),
                    _ => *last,
                };
                *value = *last;
            }
        }
    }

    pub fn radiance_towards(&self, direction: Vec3) -> Vec3 {
        self.radiance_at(0.5 + direction.z.atan2(direction.x) / TAU, direction.y.clamp(-1.0, 1.0).acos() / PI)
    }

    fn radiance_at(&self, u: f32, v: f32) -> Vec3 {
        let (width, height) = (self.width, self.width / 2);
        let (x, y) = ((u + 1.0) * width as f32 - 0.5, (v * height as f32 - 0.5).max(0.0));
        let row = |y: usize| {
            let texel = |x: usize| self.texels[y.min(height - 1) * width + x % width];
            texel(x as usize).lerp(&texel(x as usize + 1), x.fract())
        };
        row(y as usize).lerp(&row(y as usize + 1), y.fract())
    }

    /// Shrinking weighs each texel by how much of it is covered, so a sun of one texel keeps its power.
    pub fn resized(&self, width: usize) -> Self {
        let scale = self.width as f32 / width as f32;
        let covered = |index: usize| {
            let (start, end) = (index as f32 * scale, (index + 1) as f32 * scale);
            (start as usize..end.ceil() as usize).map(move |at| (at, end.min(at as f32 + 1.0) - start.max(at as f32)))
        };
        let texel = |index: usize| {
            let (x, y) = (index % width, index / width);
            if width > self.width {
                return self.radiance_at((x as f32 + 0.5) / width as f32, (y as f32 + 0.5) * 2.0 / width as f32);
            }
            let mut sum = Vec3::zeros();
            for (row, height) in covered(y) {
                let row = &self.texels[row.min(self.width / 2 - 1) * self.width..];
                sum += covered(x).map(|(x, share)| row[x.min(self.width - 1)] * share).sum::<Vec3>() * height;
            }
            sum / (scale * scale)
        };
        let count = width * (width / 2);
        Self { width, texels: jobs::in_parallel(count, || (0..count).into_par_iter().map(texel).collect()) }
    }

    pub fn to_half(&self) -> HalfImage {
        let texels = self.texels.iter().copied().map(HalfImage::texel).collect();
        HalfImage { size: [self.width as u32, self.width as u32 / 2], texels }
    }
}

/// The sine and the cosine of each column's.
fn longitudes(width: usize) -> Vec<(f32, f32)> {
    (0..width).map(|x| (((x as f32 + 0.5) / width as f32 - 0.5) * TAU).sin_cos()).collect()
}

fn directions_in_row(longitudes: &[(f32, f32)], y: usize) -> impl Iterator<Item = Vec3> {
    let (across, up) = ((y as f32 + 0.5) / longitudes.len() as f32 * TAU).sin_cos();
    longitudes.iter().map(move |(sine, cosine)| Vec3::new(cosine * across, up, sine * across))
}
