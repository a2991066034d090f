//! One mark of the brush: a cylinder along the pointer's ray that paints what it can see.

use std::sync::Arc;

use nalgebra::{Matrix2, Rotation2};

use super::Tip;
use super::brush::Mark;
use super::raster::TILE_TEXELS;
use super::target::{Target, Texel};
use crate::geometry::uv::{barycentric, doubled_area};
use crate::geometry::{Affine, Bounds, Mat3, Ray, Vec2, Vec3, smoothstep, vector};

/// How much paint a stroke has laid on each texel of a tile, up to `u16::MAX`.
pub(super) type Mask = [u16; TILE_TEXELS];

/// The dab's depth buffer has this many cells across its diameter.
const CELLS: usize = 32;
/// The cylinder ends this many radii past the hit.
const REACH: f32 = 4.0;

pub(super) struct Dab {
    /// From the model's space to one in radii, with the hit at the origin and the ray along +Z.
    frame: Affine,
    normals: Mat3,
    extent: Bounds,
    /// -1 when the ray met the back of a double-sided surface.
    side: f32,
    /// Radii in one of the model's units.
    scale: f32,
    /// From across the cylinder to the tip's own square, which the mark squashes and turns.
    to_tip: Matrix2<f32>,
    tip: Option<Arc<Tip>>,
    hardness: f32,
    flow: f32,
    /// The depth of the nearest surface at the corners of the cells.
    depths: Vec<f32>,
}

impl Dab {
    /// `None` if the ray misses. The mark's angle counts from `level`, a direction across the ray.
    pub fn new(
        target: &Target,
        to_world: &Affine,
        ray: &Ray,
        level: Vec3,
        mark: &Mark,
        tip: Option<Arc<Tip>>,
    ) -> Option<Self> {
        let to_model = to_world.inverse()?;
        let hit = target.hit(&to_model, ray)?;
        // An image's corners lie beyond its radius.
        let span = if tip.is_some() { std::f32::consts::SQRT_2 } else { 1.0 };
        let radius = mark.size / 2.0 * span;
        let linear = Mat3::from_columns(&[level, ray.direction.cross(&level), ray.direction]).transpose() / radius;
        let frame = Affine { linear, translation: -(linear * ray.at(hit.distance)) } * *to_world;
        let mut dab = Self {
            frame,
            normals: frame.normal_matrix(),
            extent: Bounds { min: vector![-1.0, -1.0, -hit.distance / radius], max: vector![1.0, 1.0, REACH] },
            side: -hit.normal.dot(&(to_model.linear * ray.direction)).signum(),
            scale: frame.linear.norm() / 3.0_f32.sqrt(),
            to_tip: Rotation2::new(mark.tip_rotation)
                * Matrix2::new(span, 0.0, 0.0, span / mark.width)
                * Rotation2::new(mark.angle),
            tip,
            hardness: mark.hardness,
            flow: mark.flow,
            depths: Vec::new(),
        };
        dab.depths = dab.draw_depths(target);
        Some(dab)
    }

    /// Whether these bounds in the model's space may reach into the cylinder, or its antialiased rim.
    pub fn may_touch(&self, bounds: Bounds) -> bool {
        bounds.transformed(&self.frame).overlaps(&self.extent.grown(0.1))
    }

    fn draw_depths(&self, target: &Target) -> Vec<f32> {
        let mut depths = vec![f32::INFINITY; (CELLS + 1) * (CELLS + 1)];
        for triangle in target.surface.triangles_where(|bounds| self.may_touch(bounds)) {
            let corners = target.surface.corners(triangle).map(|corner| self.frame.point(corner));
            let flat = corners.map(|corner| to_cells(corner.xy()));
            let faces_away = (doubled_area(flat) > 0.0) != self.frame.mirrors();
            if faces_away && !target.has_back(triangle) {
                continue;
            }
            let span = |axis: usize| {
                let [a, b, c] = flat.map(|corner| corner[axis]);
                a.min(b).min(c).ceil() as usize..((a.max(b).max(c) + 1.0) as usize).min(CELLS + 1)
            };
            for (x, y) in span(1).flat_map(|y| span(0).map(move |x| (x, y))) {
                let weights = barycentric(Vec2::new(x as f32, y as f32), flat);
                let depth = weights.dot(&Vec3::from(corners.map(|corner| corner.z)));
                if weights.min() >= -1e-4 && depth >= self.extent.min.z {
                    let nearest = &mut depths[y * (CELLS + 1) + x];
                    *nearest = nearest.min(depth);
                }
            }
        }
        depths
    }

    /// Hidden means behind all four corners of its cell, by more than its own slope explains.
    fn is_hidden(&self, place: Vec3, normal: Vec3) -> bool {
        let cell = to_cells(place.xy()).map(|at| (at as usize).min(CELLS - 1));
        let first = cell.y * (CELLS + 1) + cell.x;
        let furthest =
            [0, 1, CELLS + 1, CELLS + 2].map(|corner| self.depths[first + corner]).into_iter().fold(f32::MIN, f32::max);
        let slope = (normal.xy().norm() / normal.z.abs()).min(8.0);
        place.z > furthest + (0.1 + 1.5 * slope) * 2.0 / CELLS as f32
    }

    fn coverage(&self, texel: &Texel) -> f32 {
        let place = self.frame.point(texel.position);
        // Even the hardest edge fades over one texel.
        let blur = (texel.size * self.scale).min(1.0);
        let outer = 1.0 + blur / 2.0 * self.hardness;
        if place.xy().norm_squared() >= outer * outer || place.z < self.extent.min.z || place.z > REACH {
            return 0.0;
        }
        let normal = self.normals * texel.normal * self.side;
        // A face that the ray only grazes would be streaked along its whole depth.
        if normal.z >= -0.01 * normal.norm() || self.is_hidden(place, normal) {
            return 0.0;
        }
        let on_tip = self.to_tip * place.xy();
        if let Some(tip) = &self.tip {
            return tip.at(on_tip, blur * std::f32::consts::SQRT_2);
        }
        // A squashed tip is steeper across than along, and its edge must still be one texel wide.
        let from_axis = on_tip.norm();
        let blur = blur * (self.to_tip.tr_mul(&on_tip).norm() / from_axis.max(1e-6)).max(1.0);
        let outer = 1.0 + blur / 2.0 * self.hardness;
        smoothstep((outer - from_axis) / (outer - self.hardness).max(blur))
    }

    /// Adds the dab's flow to a tile's mask, and says whether that changed it.
    pub fn stamp(&self, texels: &[Texel], mask: &mut Mask) -> bool {
        let before = *mask;
        for texel in texels {
            let (index, laid) = (usize::from(texel.index), self.coverage(texel) * self.flow);
            if laid > 0.0 {
                // Starting from `before` makes triangles that share a texel take the largest value, not the sum.
                let built_up = before[index] + (f32::from(u16::MAX - before[index]) * laid + 0.5) as u16;
                mask[index] = mask[index].max(built_up);
            }
        }
        *mask != before
    }
}

fn to_cells(place: Vec2) -> Vec2 {
    place.add_scalar(1.0) * (CELLS as f32 / 2.0)
}
