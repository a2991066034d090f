//! One mark of the brush: a cylinder along the pointer's ray that paints what it can see.

use std::sync::Arc;

use nalgebra::{Matrix2, Rotation2};

use super::Tip;
use super::blocks::{Block, LANES, Lanes};
use super::brush::Mark;
use super::lanes::{max, min, nearest};
use super::surface_map::Hull;
use super::target::PaintTarget;
use crate::geometry::uv::doubled_area;
use crate::geometry::{Affine, Bounds, Mat3, Ray, Vec2, Vec3};

/// The dab's depth buffer has this many cells across its diameter.
const CELLS: usize = 32;
/// The cylinder ends this many radii past the hit.
const REACH: f32 = 4.0;

/// A texel with less than this left bare is covered. It is a quarter of one level of 255.
const COVERED: f32 = 1.0 / 1024.0;

pub(super) struct Dab {
    /// From the model's space to one in radii, with the hit at the origin and the ray along +Z.
    frame: Affine,
    /// Takes a box's half size into the frame.
    spans: Mat3,
    /// Turned over when the ray met the back of a double-sided surface.
    normals: Mat3,
    /// Where the ray starts.
    near: f32,
    /// Radii in one of the model's units.
    scale: f32,
    /// From across the cylinder to the tip's own square, which the mark squashes and turns.
    to_tip: Matrix2<f32>,
    is_squashed: bool,
    tip: Option<Arc<Tip>>,
    hardness: f32,
    flow: f32,
    /// For each cell, the depth of the nearest surface at the furthest of its corners.
    depths: [f32; CELLS * CELLS],
}

impl Dab {
    /// `None` if the ray misses. The mark's angle counts from `level`, a direction across the ray.
    pub fn new(
        target: &PaintTarget,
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
            spans: frame.linear.abs(),
            normals: frame.normal_matrix() * -hit.normal.dot(&(to_model.linear * ray.direction)).signum(),
            near: -hit.distance / radius,
            scale: frame.linear.norm() / 3.0_f32.sqrt(),
            to_tip: Rotation2::new(mark.tip_rotation)
                * Matrix2::new(span, 0.0, 0.0, span / mark.width)
                * Rotation2::new(mark.angle),
            is_squashed: mark.width < 1.0,
            tip,
            hardness: mark.hardness,
            flow: mark.flow,
            depths: [0.0; CELLS * CELLS],
        };
        dab.draw_depths(target);
        Some(dab)
    }

    /// How far these bounds in the model's space are from the axis, each way, if they are at the cylinder's depth.
    #[inline(always)]
    fn gap(&self, bounds: &Bounds) -> Option<Vec2> {
        let (centre, half) = (self.frame.point(bounds.centre()), self.spans * bounds.half_size());
        (centre.z + half.z >= self.near && centre.z - half.z <= REACH).then(|| centre.xy().abs() - half.xy())
    }

    /// Whether these bounds may reach into the square around the cylinder, grown by `margin` radii.
    #[inline]
    pub fn may_touch(&self, bounds: Bounds, margin: f32) -> bool {
        self.gap(&bounds).is_some_and(|gap| max(gap.x, gap.y) <= 1.0 + margin)
    }

    /// Whether some of these texels may lie in the cylinder or its antialiased rim, and face the ray.
    #[inline(always)]
    pub fn may_paint(&self, hull: &Hull) -> bool {
        let (outer, along) = (1.0 + min(hull.texel_size * self.scale, 1.0) / 2.0, self.normals.row(2).transpose());
        let is_within = |gap: Vec2| Vec2::new(max(gap.x, 0.0), max(gap.y, 0.0)).norm_squared() < outer * outer;
        self.gap(&hull.positions).is_some_and(is_within)
            && along.dot(&hull.normals.centre()) < along.abs().dot(&hull.normals.half_size())
    }

    fn draw_depths(&mut self, target: &PaintTarget) {
        let (mut corners, mirrors) = ([[f32::INFINITY; CELLS + 1]; CELLS + 1], self.frame.mirrors());
        for triangle in target.surface.triangles_where(|bounds| self.may_touch(bounds, 0.01)) {
            let [a, b, c] = target.surface.corners(triangle);
            let to_cells = |corner: Vec3| {
                let place = self.frame.point(corner);
                (place.xy().add_scalar(1.0) * (CELLS as f32 / 2.0)).push(place.z)
            };
            let [a, b, c] = [to_cells(a), to_cells(b), to_cells(c)];
            let area = doubled_area([a.xy(), b.xy(), c.xy()]);
            if (area > 0.0) != mirrors && !target.has_back(triangle) {
                continue;
            }
            let span = |axis: usize| {
                let whole = |value: f32| min(max(value, 0.0), CELLS as f32 + 1.0) as u8 as usize;
                let (low, high) = (min(a[axis], min(b[axis], c[axis])), max(a[axis], max(b[axis], c[axis])));
                CELLS + 1 - whole(CELLS as f32 + 1.0 - low)..whole(high + 1.0)
            };
            let (across, to_b, to_c) = (span(0), (b - a).xy() / area, (c - a).xy() / area);
            for y in span(1) {
                for x in across.clone() {
                    let away = Vec2::new(x as f32 - a.x, y as f32 - a.y);
                    let (of_b, of_c) = (away.perp(&to_c), to_b.perp(&away));
                    let depth = a.z + (b.z - a.z) * of_b + (c.z - a.z) * of_c;
                    let is_on = (min(min(of_b, of_c), 1.0 - of_b - of_c) >= -1e-4) & (depth >= self.near);
                    corners[y][x] = min(if is_on { depth } else { f32::INFINITY }, corners[y][x]);
                }
            }
        }
        for (cells, rows) in self.depths.as_chunks_mut::<CELLS>().0.iter_mut().zip(corners.windows(2)) {
            for (x, cell) in cells.iter_mut().enumerate() {
                *cell = max(max(rows[0][x], rows[0][x + 1]), max(rows[1][x], rows[1][x + 1]));
            }
        }
    }

    /// Takes the dab's flow from what is bare. Each loop is free of branches, so that it becomes vector instructions.
    #[inline(always)]
    pub fn stamp(&self, block: &Block, bare: &mut Lanes) {
        let [x, y, z] = apply(&self.frame.linear, self.frame.translation, &block.positions);
        let flows = self.flows(block, [&x, &y, &z]);
        let mut covers = [0.0; LANES];
        // Even the hardest edge fades over one texel.
        let blur = |lane: usize| min(block.sizes[lane] * self.scale, 1.0);
        let [[xx, xy], [yx, yy]]: [[f32; 2]; 2] = self.to_tip.transpose().into();
        let on_tip = |lane: usize| [xx * x[lane] + xy * y[lane], yx * x[lane] + yy * y[lane]];
        if let Some(tip) = &self.tip {
            for lane in (0..LANES).filter(|&lane| flows[lane] > 0.0) {
                covers[lane] = tip.at(on_tip(lane).into(), blur(lane) * std::f32::consts::SQRT_2);
            }
        } else if self.is_squashed {
            // It is steeper across than along, and its edge must still be one texel wide.
            for (lane, cover) in covers.iter_mut().enumerate() {
                let [u, v] = on_tip(lane);
                let from_axis = length(u, v);
                let steepness = length(xx * u + yx * v, xy * u + yy * v) / max(from_axis, 1e-6);
                *cover = self.falloff(from_axis, blur(lane) * max(steepness, 1.0));
            }
        } else {
            for (lane, cover) in covers.iter_mut().enumerate() {
                *cover = self.falloff(length(x[lane], y[lane]), blur(lane));
            }
        }
        for lane in 0..LANES {
            let left = bare[lane] * (1.0 - covers[lane] * flows[lane]);
            bare[lane] = if left < COVERED { 0.0 } else { left };
        }
    }

    #[inline(always)]
    fn falloff(&self, from_axis: f32, blur: f32) -> f32 {
        let outer = 1.0 + blur * 0.5 * self.hardness;
        let inward = min(max((outer - from_axis) / max(outer - self.hardness, blur), 0.0), 1.0);
        inward * inward * (3.0 - 2.0 * inward)
    }

    /// The dab's flow for each texel that is in the cylinder and that the ray can see; for the others, 0.
    #[inline(always)]
    fn flows(&self, block: &Block, [x, y, z]: [&Lanes; 3]) -> Lanes {
        const HALF: f32 = CELLS as f32 / 2.0;
        let cell = |at: f32| nearest(min(max(at * HALF + (HALF - 0.5), 0.0), CELLS as f32 - 1.0));
        let (mut cells, mut depths, mut flows) = ([0; LANES], [0.0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            cells[lane] = cell(y[lane]) * CELLS as u32 + cell(x[lane]);
        }
        for lane in 0..LANES {
            depths[lane] = self.depths[cells[lane] as usize % (CELLS * CELLS)];
        }
        let normals = apply(&self.normals, Vec3::zeros(), &block.normals);
        for lane in 0..LANES {
            let outer = 1.0 + min(block.sizes[lane] * self.scale, 1.0) * 0.5 * self.hardness;
            let is_within =
                (x[lane] * x[lane] + y[lane] * y[lane] < outer * outer) & (z[lane] >= self.near) & (z[lane] <= REACH);
            let [across, up, along] = [normals[0][lane], normals[1][lane], normals[2][lane]];
            let (sideways, along_squared) = (across * across + up * up, along * along);
            // A face that the ray only grazes would be streaked along its whole depth.
            let is_facing = (along < 0.0) & (along_squared > 1e-4 * (sideways + along_squared));
            // Hidden means behind its cell, in cells, by more than one and a half times its own slope.
            let behind = max((z[lane] - depths[lane]) * HALF - 0.1, 0.0);
            let is_hidden = (behind > 12.0) | (behind * behind * along_squared > 2.25 * sideways);
            flows[lane] = if is_within & is_facing & !is_hidden { self.flow } else { 0.0 };
        }
        flows
    }
}

#[inline(always)]
fn length(x: f32, y: f32) -> f32 {
    (x * x + y * y).sqrt()
}

#[inline(always)]
fn apply(linear: &Mat3, offset: Vec3, [x, y, z]: &[Lanes; 3]) -> [Lanes; 3] {
    let mut moved = [[0.0; LANES]; 3];
    for (axis, lanes) in moved.iter_mut().enumerate() {
        let (a, b, c, d) = (linear[(axis, 0)], linear[(axis, 1)], linear[(axis, 2)], offset[axis]);
        for lane in 0..LANES {
            lanes[lane] = a * x[lane] + b * y[lane] + c * z[lane] + d;
        }
    }
    moved
}

#[cfg(test)]
mod tests;
