//! Noise that fills space, so that it has no seams.

use fastnoise_lite::{CellularReturnType, FastNoiseLite, FractalType, NoiseType};
use serde::{Deserialize, Serialize};

use crate::geometry::{Quat, Vec3, rotation_of, smoothstep};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoisePattern {
    Clouds,
    Cells,
    Scratches,
    Grain,
}

pub struct Noise {
    pattern: NoisePattern,
    size: f32,
    /// The axis that grain runs along, and the one that it takes on a face across that.
    grain: [usize; 2],
    /// Of each set of scratches.
    turns: [Quat; 3],
    clouds: FastNoiseLite,
    plain: FastNoiseLite,
}

impl Noise {
    /// On an object whose sides are in these proportions.
    pub fn new(pattern: NoisePattern, size: f32, seed: u16, sides: Vec3) -> Self {
        let grain = [sides.imax(), (sides - Vec3::ith(sides.imax(), sides.max() + 1.0)).imax()];
        let [mut clouds, mut plain] = [0, 1].map(|own| FastNoiseLite::with_seed(i32::from(seed) * 16 + own * 8));
        clouds.set_frequency(Some(1.0));
        clouds.set_fractal_type(Some(FractalType::FBm));
        clouds.set_fractal_octaves(Some(5));
        clouds.set_fractal_lacunarity(Some(2.3));
        clouds.set_fractal_gain(Some(0.62));
        plain.set_frequency(Some(1.0));
        if pattern == NoisePattern::Cells {
            plain.set_noise_type(Some(NoiseType::Cellular));
            plain.set_cellular_return_type(Some(CellularReturnType::CellValue));
        }
        let turns = [17.0, 49.0, 103.0].map(|degrees| rotation_of(Vec3::new(1.0, 2.0, 3.0) * degrees));
        Self { pattern, size, grain, turns, clouds, plain }
    }

    /// From 0 to 1, at a point in metres that faces this way. But for scratches, each value is about as common as any other.
    pub fn at(&self, point: Vec3, normal: Vec3) -> f32 {
        let read = |noise: &FastNoiseLite, at: Vec3| noise.get_noise_3d(at.x, at.y, at.z);
        let evened = |bell: f32| 0.5 + 0.5 * (bell * 3.4).tanh();
        let at = point / self.size;
        match self.pattern {
            NoisePattern::Clouds => evened(read(&self.clouds, at * 0.5)),
            NoisePattern::Cells => 0.5 + 0.5 * read(&self.plain, at.add_scalar(read(&self.clouds, at) * 0.25)),
            NoisePattern::Grain => {
                let along = |axis: usize| {
                    evened(read(&self.clouds, at.component_mul(&(Vec3::repeat(2.0) - Vec3::ith(axis, 1.9)))))
                };
                match smoothstep((normal[self.grain[0]].abs() - 0.7) / 0.15) {
                    0.0 => along(self.grain[0]),
                    share => along(self.grain[0]) * (1.0 - share) + along(self.grain[1]) * share,
                }
            }
            NoisePattern::Scratches => {
                // Where a smooth noise crosses zero it draws long lines, which a second cuts into short ones.
                let scratch = |turn: Quat| {
                    let turned = turn * at;
                    let line = 1.0 - read(&self.plain, turned.component_mul(&Vec3::new(0.9, 0.05, 0.05))).abs() * 14.0;
                    if line > 0.0 { line * (read(&self.plain, turned * 0.6) * 2.0).clamp(0.0, 1.0) } else { 0.0 }
                };
                self.turns.map(scratch).into_iter().fold(0.0, f32::max)
            }
        }
    }
}
