//! One mark of the brush, of one of two kinds.
//!
//! A projected dab is a cylinder along the pointer's ray, which paints what it can see in a small depth buffer.
//!
//! One that follows the surface is a ball about the point that was hit, so it is round from any side and reaches no
//! further than its radius. It fades as the smooth normal turns from the one at its middle, which spares the back of a
//! thin sheet. It has no depth buffer, since any edge of visibility would show in the paint as a notch. Distance along
//! the surface was rejected: it would stop at every gap between a model's parts.

use std::sync::Arc;

use nalgebra::Matrix2;

use super::Tip;
use super::aim::{self, Aim};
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

/// The cosines of the angles between normals at which a dab on the surface begins to fade, and is gone: 90 and 135
/// degrees. `shaders/cursor.wgsl` has them too.
const FADE: [f32; 2] = [0.0, -0.7];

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
    /// A dab that follows the surface has none.
    depths: [f32; CELLS * CELLS],
    follows_surface: bool,
}

impl Dab {
    /// A projected one. `None` if the ray misses. The mark's angle counts from `level`, a direction across the ray.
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
        let aim = Aim { point: ray.at(hit.distance), inward: ray.direction, level };
        let is_front = hit.normal.dot(&(to_model.linear * ray.direction)) < 0.0;
        let mut dab = Self { follows_surface: false, ..Self::on_surface(to_world, &aim, is_front, mark, tip) };
        dab.near = -hit.distance / (mark.size / 2.0 * aim::span(dab.tip.is_some()));
        dab.draw_depths(target);
        Some(dab)
    }

    /// One that follows the surface, of which the front or the back faces the aim.
    pub fn on_surface(to_world: &Affine, aim: &Aim, is_front: bool, mark: &Mark, tip: Option<Arc<Tip>>) -> Self {
        let span = aim::span(tip.is_some());
        let frame = aim.frame(mark.size / 2.0 * span) * *to_world;
        Self {
            frame,
            spans: frame.linear.abs(),
            normals: frame.normal_matrix() * if is_front { 1.0 } else { -1.0 },
            near: 0.0,
            scale: frame.linear.norm() / 3.0_f32.sqrt(),
            to_tip: aim::to_tip(mark, span),
            is_squashed: mark.width < 1.0,
            tip,
            hardness: mark.hardness,
            flow: mark.flow,
            depths: [0.0; CELLS * CELLS],
            follows_surface: true,
        }
    }

    /// How far these bounds in the model's space are from the dab's middle, each way, if they are at its depth. A
    /// cylinder's middle is its whole axis.
    #[inline(always)]
    fn gap(&self, bounds: &Bounds) -> Option<Vec3> {
        let (centre, half) = (self.frame.point(bounds.centre()), self.spans * bounds.half_size());
        let gap = centre.abs() - half;
        if self.follows_surface {
            return Some(gap);
        }
        (centre.z + half.z >= self.near && centre.z - half.z <= REACH).then(|| gap.xy().push(0.0))
    }

    /// Whether these bounds may reach into the box around the dab, grown by `margin` radii.
    #[inline]
    pub fn may_touch(&self, bounds: Bounds, margin: f32) -> bool {
        self.gap(&bounds).is_some_and(|gap| max(max(gap.x, gap.y), gap.z) <= 1.0 + margin)
    }

    /// Whether some of these texels may lie in the dab or its antialiased rim, and face a projected one's ray.
    #[inline(always)]
    pub fn may_paint(&self, hull: &Hull) -> bool {
        let outer = 1.0 + min(hull.texel_size * self.scale, 1.0) / 2.0;
        let is_within = |gap: Vec3| gap.map(|gap| max(gap, 0.0)).norm_squared() < outer * outer;
        let along = self.normals.row(2).transpose();
        self.gap(&hull.positions).is_some_and(is_within)
            && (self.follows_surface || along.dot(&hull.normals.centre()) < along.abs().dot(&hull.normals.half_size()))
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
        let [mut x, mut y, z] = apply(&self.frame.linear, self.frame.translation, &block.positions);
        let flows = if self.follows_surface {
            // A round tip needs only the distance, which is far less work.
            if self.tip.is_some() || self.is_squashed {
                wrap(&mut x, &mut y, &z);
            }
            self.surface_flows(block)
        } else {
            self.projected_flows(block, [&x, &y, &z])
        };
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
            let depth_counts = f32::from(self.follows_surface);
            for (lane, cover) in covers.iter_mut().enumerate() {
                let squared = x[lane] * x[lane] + y[lane] * y[lane] + z[lane] * z[lane] * depth_counts;
                *cover = self.falloff(squared.sqrt(), blur(lane));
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

    /// The dab's flow for each texel, by how far its normal has turned from the one in the middle.
    #[inline(always)]
    fn surface_flows(&self, block: &Block) -> Lanes {
        let [full, gone] = FADE;
        let mut flows = [0.0; LANES];
        let (along, normals) = (self.normals.row(2).transpose(), &block.hull.normals);
        let is_all_facing = along.dot(&normals.centre()) + along.abs().dot(&normals.half_size()) <= 0.0;
        if is_all_facing {
            for (flow, size) in flows.iter_mut().zip(&block.sizes) {
                *flow = if *size > 0.0 { self.flow } else { 0.0 };
            }
            return flows;
        }
        let [across, up, inward] = apply(&self.normals, Vec3::zeros(), &block.normals);
        for lane in 0..LANES {
            let squared = across[lane] * across[lane] + up[lane] * up[lane] + inward[lane] * inward[lane];
            let cosine = -inward[lane] / max(squared.sqrt(), f32::MIN_POSITIVE);
            let share = min(max((cosine - gone) * (1.0 / (full - gone)), 0.0), 1.0);
            flows[lane] = if block.sizes[lane] > 0.0 { self.flow * share * share * (3.0 - 2.0 * share) } else { 0.0 };
        }
        flows
    }

    /// The dab's flow for each texel that is in the cylinder and that the ray can see; for the others, 0.
    #[inline(always)]
    fn projected_flows(&self, block: &Block, [x, y, z]: [&Lanes; 3]) -> Lanes {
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

/// Moves each place across the dab until it is as far from the axis as it was from the middle. That lays the tip's
/// picture over a curved surface without a streak.
#[inline(always)]
fn wrap(x: &mut Lanes, y: &mut Lanes, z: &Lanes) {
    /// A place right under the middle lies in no direction from it, and is given one.
    const NUDGE: f32 = 1e-6;
    for lane in 0..LANES {
        let across = if x[lane] < 0.0 { x[lane] - NUDGE } else { x[lane] + NUDGE };
        let flat = across * across + y[lane] * y[lane];
        let stretch = (1.0 + z[lane] * z[lane] / flat).sqrt();
        (x[lane], y[lane]) = (across * stretch, y[lane] * stretch);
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
