//! Where a dab lies and how it is turned. Strokes and the brush's cursor both go by this, so the two cannot disagree.

use std::sync::Arc;

use nalgebra::{Matrix2, Rotation2};

use super::brush::Mark;
use super::{Axis, Ink, Tip};
use crate::geometry::{Affine, Mat3, Ray, Vec3, flatten, tangent, unit};

/// A point of the surface, and the axes of a dab there, in the world.
#[derive(Clone, Copy)]
pub(super) struct Aim {
    pub point: Vec3,
    /// Into the surface: along the ray for a projected dab, and against the normal for one that follows the surface.
    pub inward: Vec3,
    /// Across that. The tip's angle counts from it.
    pub level: Vec3,
}

impl Aim {
    /// From the world to a space in radii, with the point at the origin and +Z inward.
    pub fn frame(&self, radius: f32) -> Affine {
        let linear =
            Mat3::from_columns(&[self.level, self.inward.cross(&self.level), self.inward]).transpose() / radius;
        Affine { linear, translation: -(linear * self.point) }
    }
}

/// Two directions across `inward`: the viewer's right, and the way that the stroke goes.
pub(super) fn right_and_along(sight: Vec3, inward: Vec3, heading: Option<Vec3>) -> (Vec3, Vec3) {
    let is_vertical = sight.y.abs() > 0.999;
    let up = if is_vertical { Vec3::z() * sight.y } else { Vec3::y() };
    let mut right = sight.cross(&tangent(up, sight));
    if inward != sight {
        // Turned onto the surface, where flattening would make it swing about near an outline.
        right = crate::geometry::turn_between(sight, inward, right) * right;
    }
    (right, heading.and_then(|heading| unit(flatten(heading, inward))).unwrap_or(right))
}

/// In radii. An image's corners lie beyond its radius.
pub(super) fn span(has_image: bool) -> f32 {
    if has_image { std::f32::consts::SQRT_2 } else { 1.0 }
}

/// From across a dab to the tip's own square, which the mark squashes and turns.
pub(super) fn to_tip(mark: &Mark, span: f32) -> Matrix2<f32> {
    Rotation2::new(mark.tip_rotation) * Matrix2::new(span, 0.0, 0.0, span / mark.width) * Rotation2::new(mark.angle)
}

/// Every mirror image across these axes of the model's own space, the unmirrored one first.
pub(super) fn mirrors(symmetry: &[Axis]) -> Vec<Affine> {
    let is_flipped = |flips: u8, axis: usize| flips >> axis & 1 == 1;
    let is_wanted = |&flips: &u8| {
        (0..3).all(|axis| !is_flipped(flips, axis) || symmetry.iter().any(|&wanted| wanted as usize == axis))
    };
    let mirror =
        |flips| Mat3::from_diagonal(&Vec3::from_fn(|axis, _| if is_flipped(flips, axis) { -1.0 } else { 1.0 }));
    (0..8).filter(is_wanted).map(|flips| mirror(flips).into()).collect()
}

/// The dab that a full press would leave, without its jitter, and that dab's mirror images.
pub struct DabPreview {
    /// For each, from the world to the dab's space.
    pub frames: Vec<Affine>,
    pub to_tip: Matrix2<f32>,
    pub hardness: f32,
    pub tip: Option<Arc<Tip>>,
    pub follows_surface: bool,
}

impl DabPreview {
    /// `sight` meets the model, which `to_world` places, at `point`. The normal there faces it.
    pub fn new(
        ink: &Ink,
        to_world: &Affine,
        sight: &Ray,
        (point, normal): (Vec3, Vec3),
        heading: Option<Vec3>,
    ) -> Option<Self> {
        let (brush, span) = (&ink.brush, span(ink.tip.is_some()));
        let follows_surface = brush.follows_surface();
        let inward = if follows_surface { -normal } else { sight.direction };
        let (right, along) = right_and_along(sight.direction, inward, heading);
        let aim = Aim { point, inward, level: if brush.follow { along } else { right } };
        let (frame, to_model) = (aim.frame(brush.size / 2.0 * span), to_world.inverse()?);
        Some(Self {
            frames: mirrors(&brush.symmetry).into_iter().map(|mirror| frame * *to_world * mirror * to_model).collect(),
            to_tip: to_tip(&brush.plain_mark(), span),
            hardness: brush.hardness,
            tip: ink.tip.clone(),
            follows_surface,
        })
    }
}
