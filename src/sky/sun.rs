//! A sky's sun, and finding the one in a photograph.

use std::f32::consts::PI;

use super::panorama::Sample;
use super::{Panorama, luminance};
use crate::geometry::Vec3;

/// In radians from the brightest spot: how far a sun with its glare may reach, and where the sky around it is measured.
const REACH: f32 = 0.09;
const SURROUNDINGS: f32 = 0.14;
/// A spot with less than this share of all the light would cast no shadow that could be seen.
const LEAST_SHARE: f32 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sun {
    /// Towards it, in the sky's own axes.
    pub direction: Vec3,
    /// Lux on a surface that faces it, in linear colour.
    pub illuminance: Vec3,
    /// The angle from its middle to its rim, in radians.
    pub radius: f32,
}

impl Sun {
    pub const REAL_RADIUS: f32 = 0.0047;

    /// Dims the brightest spot to what surrounds it, and returns the light that was removed. A broad light, such as a
    /// window, is as bright as its own surroundings, and so stays.
    pub(super) fn take_from(sky: &mut Panorama) -> Option<Self> {
        let power = |sample: &Sample| luminance(sample.radiance) * sample.solid_angle;
        let spot = sky.resized(128).samples().into_iter().max_by(|a, b| power(a).total_cmp(&power(b)))?.direction;
        let samples = sky.samples();
        let is_within = |sample: &Sample, angle: f32| (sample.direction - spot).norm_squared() < angle * angle;
        let mut around: Vec<f32> = (samples.iter())
            .filter(|sample| is_within(sample, SURROUNDINGS) && !is_within(sample, REACH))
            .map(|sample| luminance(sample.radiance))
            .collect();
        around.sort_by(f32::total_cmp);
        let ceiling = *around.get(around.len() * 9 / 10)?;

        // Each texel of the sun, with the part of its light that is above the ceiling.
        let excess: Vec<(usize, Sample)> = (samples.iter().enumerate())
            .filter(|(_, sample)| is_within(sample, REACH) && luminance(sample.radiance) > ceiling)
            .map(|(index, sample)| {
                let radiance = sample.radiance * (1.0 - ceiling / luminance(sample.radiance));
                (index, Sample { radiance, ..*sample })
            })
            .collect();
        let parts = || excess.iter().map(|(_, part)| part);
        let total: f32 = parts().map(power).sum();
        if total <= LEAST_SHARE * 4.0 * PI * sky.mean_luminance() {
            return None;
        }
        let direction = parts().map(|part| part.direction * (power(part) / total)).sum::<Vec3>().normalize();
        let variance =
            parts().map(|part| (part.direction - direction).norm_squared() * power(part)).sum::<f32>() / total;
        for (index, _) in &excess {
            let texel = &mut sky.texels_mut()[*index];
            *texel *= ceiling / luminance(*texel);
        }
        Some(Self {
            direction,
            illuminance: parts().map(|part| part.radiance * part.solid_angle).sum(),
            radius: (2.0 * variance).sqrt().max(Self::REAL_RADIUS),
        })
    }
}
