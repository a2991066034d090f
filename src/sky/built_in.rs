//! The four skies that are painted by code.
//!
//! What a sky shows and how it lights may differ. Space looks dark, but has to light a planet's far side; and a studio's
//! lamps belong in a reflection, not behind the model.

use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};

use super::{Panorama, Sun};
use crate::geometry::{Vec3, vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum BuiltIn {
    Space,
    Studio,
    Day,
    Sunset,
}

/// The radiance in one direction: as it is seen, and as it lights.
type Radiances = (Vec3, Vec3);

impl BuiltIn {
    pub(super) const USUAL_LUMINANCE: f32 = 0.55;

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether its zenith stays over the walker's head.
    pub fn follows_up(self) -> bool {
        matches!(self, Self::Day | Self::Sunset)
    }

    /// The studio's is its key light, which is not seen.
    pub fn shows_sun(self) -> bool {
        self != Self::Studio
    }

    pub fn has_stars(self) -> bool {
        self == Self::Space
    }

    pub fn sun(self) -> Sun {
        let high = vector![0.48, 0.72, 0.501_199];
        let (direction, illuminance, radius) = match self {
            Self::Space => (high, vector![3.1, 3.0, 2.95], 0.02),
            Self::Studio => (high, Vec3::repeat(1.15), 0.09),
            Self::Day => (high, vector![2.5, 2.25, 1.85], 0.015),
            Self::Sunset => (vector![0.8, 0.22, 0.56].normalize(), vector![3.6, 1.95, 0.85], 0.025),
        };
        Sun { direction, illuminance, radius }
    }

    /// The backdrop and the light. Neither has the sun.
    pub(super) fn paint(self) -> (Panorama, Panorama) {
        let (clouds, sun) = (Clouds::new(), self.sun().direction);
        let radiances = |direction: Vec3| match self {
            Self::Space => space(direction, &clouds),
            Self::Studio => studio(direction),
            Self::Day => day(direction, sun, &clouds),
            Self::Sunset => sunset(direction, sun, &clouds),
        };
        let (seen, light) = Panorama::for_each_direction(Panorama::LIGHT_WIDTH, radiances).into_iter().unzip();
        (Panorama::new(Panorama::LIGHT_WIDTH, seen), Panorama::new(Panorama::LIGHT_WIDTH, light))
    }
}

struct Clouds(FastNoiseLite);

impl Clouds {
    fn new() -> Self {
        let mut noise = FastNoiseLite::with_seed(7);
        noise.set_noise_type(Some(NoiseType::OpenSimplex2));
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_fractal_octaves(Some(5));
        noise.set_frequency(Some(1.0));
        Self(noise)
    }

    /// From about -1 to 1.
    fn at(&self, point: Vec3) -> f32 {
        self.0.get_noise_3d(point.x, point.y, point.z)
    }

    /// From 0 to 1, for flat layers above and below that thin out towards the horizon.
    fn cover(&self, direction: Vec3) -> f32 {
        let height = direction.y.abs();
        let on_layer = vector![direction.x, 0.0, direction.z] * (0.7 / (height + 0.22));
        smoothstep(0.05, 0.6, self.at(on_layer + Vec3::y() * 5.0 * direction.y.signum())) * smoothstep(0.0, 0.2, height)
    }
}

fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// 1 at `centre`, and a half at `width` from it.
fn glow(direction: Vec3, centre: Vec3, width: f32) -> f32 {
    (1.0 + 0.41 * (direction - centre).norm_squared() / (width * width)).powi(-2)
}

/// A galaxy's band between nebulae. It has no up.
fn space(direction: Vec3, clouds: &Clouds) -> Radiances {
    let pole = vector![0.5, 0.75, -0.433];
    let wisps = clouds.at(direction * 1.7);
    let off_band = direction.dot(&pole) + 0.16 * wisps;
    let band = (-off_band * off_band * 22.0).exp() * smoothstep(-0.75, 0.55, wisps);
    let nebulae = [
        (vector![-0.55, -0.3, -0.78], vector![0.1, 0.62, 1.0]),
        (vector![0.62, 0.1, -0.78], vector![0.95, 0.22, 0.85]),
        (vector![-0.62, 0.55, 0.56], vector![0.4, 0.35, 1.2]),
        (vector![0.2, -0.85, 0.49], vector![0.15, 0.7, 0.75]),
    ];
    let gas = nebulae.iter().map(|(centre, color)| color * glow(direction, *centre, 0.42)).sum::<Vec3>()
        * smoothstep(-0.7, 0.9, wisps);
    let seen = vector![0.012, 0.013, 0.028] + gas * 0.1 + vector![0.045, 0.04, 0.07] * band;

    // Two near worlds, out of sight, light what faces away from the band. Their sharp rims are what a metal shows.
    let world = |centre: Vec3| smoothstep(0.3, 0.28, (direction - centre).norm());
    let worlds = vector![2.0, 2.1, 2.5] * world(-pole) + vector![1.5, 1.4, 1.35] * world(pole);
    (seen, vector![0.15, 0.155, 0.19] + gas * 0.3 + vector![1.25, 1.15, 1.15] * band + worlds)
}

/// Four tall softboxes and one overhead, over a pale floor. All of it is grey.
fn studio(direction: Vec3) -> Radiances {
    let softbox = |towards: Vec3, across: Vec3, [half_width, half_height]: [f32; 2]| {
        let on_plane = direction / direction.dot(&towards).max(1e-3);
        let (x, y) = (on_plane.dot(&across) / half_width, on_plane.dot(&across.cross(&towards)) / half_height);
        smoothstep(1.0, 0.92, x.abs()) * smoothstep(1.0, 0.95, y.abs()) * (1.0 - 0.15 * (x * x + y * y)).max(0.0)
    };
    let upright = |degrees: f32| {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        softbox(vector![sine * 0.98, 0.2, cosine * 0.98], vector![cosine, 0.0, -sine], [0.26, 0.5])
    };
    let lamps = 2.7 * upright(-50.0)
        + 1.9 * upright(55.0)
        + 2.6 * upright(140.0)
        + 3.2 * upright(-140.0)
        + 1.5 * softbox(Vec3::y(), Vec3::x(), [0.45, 0.45]);
    let room = 0.27 + 0.5 * smoothstep(-0.08, -0.45, direction.y);
    let seen = 0.062 + 0.025 * smoothstep(0.5, -0.5, direction.y);
    (Vec3::repeat(seen), Vec3::repeat(room + lamps))
}

/// Below the horizon there is haze and no ground, because worlds float.
fn day(direction: Vec3, sun: Vec3, clouds: &Clouds) -> Radiances {
    let far = if direction.y > 0.0 { vector![0.13, 0.31, 0.78] } else { vector![0.2, 0.34, 0.56] };
    let clear = far.lerp(&vector![0.62, 0.74, 0.88], (1.0 - direction.y.abs()).powi(4));
    let cloud = if direction.y > 0.0 { Vec3::repeat(0.95) } else { vector![0.8, 0.83, 0.88] };
    let seen = clear.lerp(&cloud, clouds.cover(direction)) + Vec3::repeat(0.2) * glow(direction, sun, 0.3);
    // Sunlit land would throw warm light back.
    (seen, seen + vector![0.2, 0.1, 0.0] * smoothstep(0.1, -0.1, direction.y) + vector![0.07, 0.03, 0.0])
}

fn sunset(direction: Vec3, sun: Vec3, clouds: &Clouds) -> Radiances {
    let sunward = smoothstep(-0.7, 1.0, direction.dot(&sun));
    let horizon = vector![0.5, 0.3, 0.42].lerp(&vector![1.15, 0.5, 0.17], sunward);
    let far = if direction.y > 0.0 { vector![0.07, 0.12, 0.34] } else { vector![0.13, 0.1, 0.2] };
    let clear = far.lerp(&horizon, (1.0 - direction.y.abs()).powi(if direction.y > 0.0 { 3 } else { 5 }));
    let cloud = vector![0.36, 0.22, 0.34].lerp(&vector![1.0, 0.45, 0.3], sunward * sunward);
    let cover = clouds.cover(direction) * if direction.y > 0.0 { 0.85 } else { 0.35 };
    let seen = clear.lerp(&cloud, cover) + vector![0.7, 0.36, 0.1] * glow(direction, sun, 0.22);
    (seen, seen + vector![0.11, 0.15, 0.19])
}
