//! A smooth line through the pointer's samples, which keeps its corners.
//!
//! Each span is a cubic whose tangents are those of the circle through a sample and its two neighbours, so a circle
//! comes out round from very few samples. A span needs the sample after it, so the line trails the pointer by one, until
//! the pointer rests or lifts.

use nalgebra::SVector;

use crate::geometry::{Ray, unit};

/// A turn of more than this many radians at one sample is meant, and stays sharp. It lies between a pentagon's and a
/// square's.
const CORNER: f32 = 1.35;
/// A span is cut into lines that each turn by about this many radians.
const TURN_PER_LINE: f32 = 0.07;
/// The pointer is at rest once it has repeated a sample this often.
const RESTING: u8 = 3;

/// A ray's origin and a point on it, so that turning it and moving it both count as distance.
type Place = SVector<f32, 6>;

#[derive(Clone, Copy)]
struct Knot {
    place: Place,
    pressure: f32,
}

pub struct Curve {
    /// About how far away the surface is.
    depth: f32,
    /// The last three samples at most, the latest last.
    knots: Vec<Knot>,
    /// The span up to the latest sample has yet to be given out.
    is_trailing: bool,
    repeats: u8,
}

impl Curve {
    pub fn new(depth: f32) -> Self {
        Self { depth, knots: Vec::new(), is_trailing: false, repeats: 0 }
    }

    /// Takes a sample. Returns the rays, with their pressures, that are now known.
    pub fn extend(&mut self, ray: Ray, pressure: f32) -> Vec<(Ray, f32)> {
        let ahead = ray.at(self.depth);
        let knot = Knot { place: Place::from_iterator(ray.origin.iter().chain(&ahead).copied()), pressure };
        let mut rays = Vec::new();
        match self.knots.last() {
            None => rays.push((ray, pressure)),
            Some(last) if (last.place - knot.place).norm() <= self.depth * 1e-6 => {
                self.repeats = self.repeats.saturating_add(1);
                return if self.repeats >= RESTING { self.catch_up() } else { rays };
            }
            Some(_) => {
                rays = self.trailing_span(Some(knot.place));
                self.is_trailing = true;
            }
        }
        self.repeats = 0;
        self.knots.drain(..self.knots.len().saturating_sub(2));
        self.knots.push(knot);
        rays
    }

    /// Returns the rest of the line. The next sample begins another.
    pub fn lift(&mut self) -> Vec<(Ray, f32)> {
        let rest = self.catch_up();
        self.knots.clear();
        rest
    }

    fn catch_up(&mut self) -> Vec<(Ray, f32)> {
        let rest = self.trailing_span(None);
        self.is_trailing = false;
        rest
    }

    /// Between the last two samples, without its start.
    fn trailing_span(&self, after: Option<Place>) -> Vec<(Ray, f32)> {
        let (true, [earlier @ .., from, to]) = (self.is_trailing, self.knots.as_slice()) else { return Vec::new() };
        let chord = to.place - from.place;
        let straight = chord.normalize();
        // Where one end has no neighbour, or is a corner, the span is an arc that fits the other end.
        let mirrored = |tangent: Place| straight * (2.0 * tangent.dot(&straight)) - tangent;
        let leaving = earlier.last().and_then(|before| tangent_at(before.place, from.place, to.place));
        let arriving = after.and_then(|after| tangent_at(from.place, to.place, after));
        let leaving = leaving.or(arriving.map(mirrored)).unwrap_or(straight);
        let arriving = arriving.unwrap_or_else(|| mirrored(leaving));

        let turn = leaving.angle(&straight) + arriving.angle(&straight);
        // This length of handle makes a cubic follow an arc.
        let handle = chord.norm() / 3.0 / (turn / 4.0).cos().powi(2);
        let controls = [from.place, from.place + leaving * handle, to.place - arriving * handle, to.place];
        let lines = (turn / TURN_PER_LINE).ceil().max(1.0);
        let ray_at = |line: u8| {
            let share = f32::from(line) / lines;
            let place = bezier(controls, share);
            let origin = place.fixed_rows::<3>(0).into_owned();
            let direction = unit(place.fixed_rows::<3>(3) - origin)?;
            Some((Ray::new(origin, direction), from.pressure + (to.pressure - from.pressure) * share))
        };
        (1..=lines as u8).filter_map(ray_at).collect()
    }
}

/// The direction at `middle` of the circle through all three. `None` at a corner.
///
/// A short span beside a long one decides it, and a pixel's jitter there would bow the long one, so it must agree with
/// both spans to within half a corner.
fn tangent_at(before: Place, middle: Place, after: Place) -> Option<Place> {
    let (into, out) = (middle - before, after - middle);
    let tangent = (into / into.norm_squared() + out / out.norm_squared()).try_normalize(0.0)?;
    (tangent.angle(&into).max(tangent.angle(&out)) <= CORNER / 2.0).then_some(tangent)
}

fn bezier([a, b, c, d]: [Place; 4], share: f32) -> Place {
    let rest = 1.0 - share;
    a * rest.powi(3) + b * (3.0 * rest * rest * share) + c * (3.0 * rest * share * share) + d * share.powi(3)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Vec2, Vec3};

    /// Where the line's rays start.
    fn line_through(samples: impl IntoIterator<Item = Vec2>) -> Vec<Vec2> {
        let mut curve = Curve::new(3.0);
        let mut rays: Vec<_> =
            samples.into_iter().flat_map(|at| curve.extend(Ray::new(at.push(3.0), -Vec3::z()), 1.0)).collect();
        rays.extend(curve.lift());
        rays.into_iter().map(|(ray, _)| ray.origin.xy()).collect()
    }

    #[test]
    fn eight_samples_of_a_circle_stay_on_it() {
        let angles = (0..=8_u8).map(|step| f32::from(step) * std::f32::consts::FRAC_PI_4);
        let line = line_through(angles.map(|angle| Vec2::new(angle.cos(), angle.sin())));
        let middles = line.windows(2).map(|ends| (ends[0] + ends[1]) / 2.0);
        assert!(middles.chain(line.clone()).all(|point| (point.norm() - 1.0).abs() < 0.002));
    }

    #[test]
    fn a_square_keeps_its_corners_and_its_sides() {
        let corners = [[0.0, 0.0], [0.5, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.0, 0.0]].map(Vec2::from);
        let line = line_through(corners);
        assert!(
            line.len() == corners.len() && line.iter().zip(corners).all(|(a, b)| (a - b).norm() < 1e-5),
            "{line:?}"
        );
    }

    #[test]
    fn the_line_reaches_a_pointer_that_rests() {
        let mut curve = Curve::new(3.0);
        let at = |x: f32| Ray::new(Vec3::new(x, 0.0, 3.0), -Vec3::z());
        let rays: Vec<_> = [0.0, 1.0, 1.0, 1.0, 1.0, 1.0].into_iter().flat_map(|x| curve.extend(at(x), 1.0)).collect();
        assert_eq!(Vec::from_iter(rays.iter().map(|(ray, _)| ray.origin.x)), [0.0, 1.0]);
    }
}
