//! Wet paint: the dabs of a run that goes down the field from a stroke.

use super::aim::Aim;
use super::brush::Mark;
use super::dab::Dab;
use super::{Brush, Gravity, PaintTarget};
use crate::geometry::{Affine, Droplet, Vec2, perpendicular, trickle};

/// Which is at least 150 of the brush's diameters.
const MOST_STEPS: usize = 4200;

/// Those of the run, if any, that starts under the dab of this index in its stroke. The first always runs all the way.
pub(super) fn dabs(
    brush: &Brush,
    index: u64,
    start: Droplet,
    target: &PaintTarget,
    to_world: &Affine,
    gravity: &Gravity,
) -> Vec<Dab> {
    let mut random = fastrand::Rng::with_seed(!index);
    if index > 0 && random.f32() > brush.spacing.max(0.05) * 1.3 {
        return Vec::new();
    }
    let [shorter, thinner] = [0.75, 0.4].map(|most| if index == 0 { 1.0 } else { 1.0 - most * random.f32() });
    let step = brush.size * 0.06 * thinner;
    let (length, width) = (brush.drip * shorter + brush.size / 2.0 - step * 2.0, step * 4.0);
    let (mut gone, mut last) = (0.0, start.point);
    let places = trickle(&target.surface, *to_world, start, step, |point| gravity(point)).take(MOST_STEPS);
    let run = Vec::from_iter(places.take_while(|droplet| {
        gone += (droplet.point - std::mem::replace(&mut last, droplet.point)).norm();
        gone <= length
    }));
    let dab = |(done, Droplet { point, normal }): (usize, &Droplet)| {
        // It thins as it goes, and ends in a bead.
        let size = width * if done + 2 >= run.len() { 1.0 } else { 1.0 - 0.35 * done as f32 / run.len() as f32 };
        let mark = Mark {
            size,
            width: 1.0,
            hardness: 0.8,
            flow: brush.flow,
            angle: 0.0,
            tip_rotation: 0.0,
            offset: Vec2::zeros(),
        };
        Dab::on_surface(
            to_world,
            &Aim { point: *point, inward: -normal, level: perpendicular(*normal) },
            true,
            &mark,
            None,
        )
    };
    run.iter().enumerate().map(dab).collect()
}
