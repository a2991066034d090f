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
use super::blocks::{Block, LANES, Lanes, Slab};
use super::brush::Mark;
use super::depth_map::{CELLS, DepthMap, HALF};
use super::lanes::{max, min, nearest};
use super::overlap::is_one_sheet;
use super::surface_map::Hull;
use super::target::PaintTarget;
use crate::geometry::uv::doubled_area;
use crate::geometry::{Affine, Bounds, Mat3, Ray, Vec3};

/// The cylinder ends this many radii past the hit.
const REACH: f32 = 4.0;

/// The cosines of the angles between normals at which a dab on the surface begins to fade, and is gone: 90 and 135
/// degrees. `shaders/cursor.wgsl` has them too.
const FADE: [f32; 2] = [0.0, -0.7];

/// Drawing the depths of more than these is quicker than telling whether they are needed.
const FEW_TRIANGLES: usize = 192;

/// In radii: a cell past the depth map. The map cuts a wider antialiased rim where it slopes away, even on one sheet.
const NARROW_RIM: f32 = 1.0 + 1.0 / HALF;

/// A texel with less than this left bare is covered. It is a quarter of one level of 255.
const COVERED: f32 = 1.0 / 1024.0;

/// What a dab has to do with some texels.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Misses,
    /// Each texel has to be asked whether it faces the dab, and whether something hides it.
    Unsure,
    /// They all face it, and nothing hides them.
    Plain,
    /// And they all lie under it.
    Whole,
}

pub(super) struct Dab {
    /// From the model's space to one in radii, with the hit at the origin and the ray along +Z.
    frame: Affine,
    /// Takes a box's half size into the frame.
    spans: Mat3,
    /// Turned over when the ray met the back of a double-sided surface.
    normals: Mat3,
    normal_spans: Mat3,
    /// Takes a plane's normal into the frame, so that its product with a step there is the same.
    planes: Mat3,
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
    /// A dab that follows the surface has none.
    depths: Option<DepthMap>,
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
        let mut dab = Self::on_surface(to_world, &aim, is_front, mark, tip);
        dab.near = -hit.distance / (mark.size / 2.0 * aim::span(dab.tip.is_some()));
        let reach = dab.outer_radius(target.maps().map(|map| map.largest_texel).fold(0.0, max));
        let triangles = dab.triangles_in_sight(target, min(reach, NARROW_RIM) + 0.01);
        // From behind, it could paint the backs of single-sided faces, which are not among those.
        let is_clear =
            is_front && reach <= NARROW_RIM && triangles.len() <= FEW_TRIANGLES && is_one_sheet(&triangles, reach);
        dab.depths = Some(if is_clear { DepthMap::CLEAR } else { DepthMap::of(&triangles, dab.near) });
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
            normal_spans: frame.normal_matrix().abs(),
            planes: frame.linear.try_inverse().unwrap_or_default().transpose(),
            near: 0.0,
            scale: frame.linear.norm() / 3.0_f32.sqrt(),
            to_tip: aim::to_tip(mark, span),
            is_squashed: mark.width < 1.0,
            tip,
            hardness: mark.hardness,
            flow: mark.flow,
            depths: None,
        }
    }

    /// The middle and the half size, in the frame, of a box around these bounds in the model's space.
    #[inline(always)]
    fn framed(&self, Bounds { min, max }: &Bounds) -> [[f32; 3]; 2] {
        let centre = [(min.x + max.x) * 0.5, (min.y + max.y) * 0.5, (min.z + max.z) * 0.5];
        let half = [(max.x - min.x) * 0.5, (max.y - min.y) * 0.5, (max.z - min.z) * 0.5];
        let ([x, y, z], offset) = (times(&self.frame.linear, centre), self.frame.translation);
        [[x + offset.x, y + offset.y, z + offset.z], times(&self.spans, half)]
    }

    /// How far a box in the frame is from the dab's middle, each way, if it is at its depth. A cylinder's middle is its
    /// whole axis.
    #[inline(always)]
    fn gap(&self, [[x, y, z], half]: [[f32; 3]; 2], is_projected: bool) -> Option<[f32; 3]> {
        let [across, up] = [x.abs() - half[0], y.abs() - half[1]];
        if !is_projected {
            return Some([across, up, z.abs() - half[2]]);
        }
        (z + half[2] >= self.near && z - half[2] <= REACH).then_some([across, up, 0.0])
    }

    /// In radii, with the widest antialiased rim that texels of this size can have.
    #[inline(always)]
    fn outer_radius(&self, texel_size: f32) -> f32 {
        1.0 + min(texel_size * self.scale, 1.0) / 2.0
    }

    /// Whether texels of up to this size, within these bounds, may lie in the dab or its antialiased rim.
    #[inline(always)]
    pub fn may_touch(&self, bounds: &Bounds, texel_size: f32) -> bool {
        let outer = self.outer_radius(texel_size);
        let is_within = |[x, y, z]: [f32; 3]| {
            let [x, y, z] = [max(x, 0.0), max(y, 0.0), max(z, 0.0)];
            x * x + y * y + z * z < outer * outer
        };
        self.gap(self.framed(bounds), self.depths.is_some()).is_some_and(is_within)
    }

    /// Whether some of these texels may be touched, and face a projected one's ray.
    #[inline(always)]
    pub fn may_paint(&self, hull: &Hull) -> bool {
        self.may_touch(&hull.positions, hull.texel_size)
            && (self.depths.is_none() || self.normals_within(&hull.normals)[0][2] < 0.0)
    }

    /// The least and the most that normals within these bounds can be, in the frame.
    #[inline(always)]
    fn normals_within(&self, Bounds { min, max }: &Bounds) -> [[f32; 3]; 2] {
        let centre = times(&self.normals, [(min.x + max.x) * 0.5, (min.y + max.y) * 0.5, (min.z + max.z) * 0.5]);
        let half = times(&self.normal_spans, [(max.x - min.x) * 0.5, (max.y - min.y) * 0.5, (max.z - min.z) * 0.5]);
        [
            [centre[0] - half[0], centre[1] - half[1], centre[2] - half[2]],
            [centre[0] + half[0], centre[1] + half[1], centre[2] + half[2]],
        ]
    }

    /// Those that a projected dab's rays can meet within `reach` of its axis each way, in its frame.
    fn triangles_in_sight(&self, target: &PaintTarget, reach: f32) -> Vec<[Vec3; 3]> {
        let is_near = |bounds: Bounds| self.gap(self.framed(&bounds), true).is_some_and(|[x, y, _]| max(x, y) <= reach);
        let (mirrors, mut triangles) = (self.frame.mirrors(), Vec::with_capacity(256));
        let place = |corner: Vec3| Vec3::from(times(&self.frame.linear, corner.into())) + self.frame.translation;
        target.surface.triangles_where(is_near).for_each(|triangle| {
            let [a, b, c] = target.surface.corners(triangle);
            let [a, b, c] = [place(a), place(b), place(c)];
            if (doubled_area([a.xy(), b.xy(), c.xy()]) > 0.0) == mirrors || target.has_back(triangle) {
                triangles.push([a, b, c]);
            }
        });
        triangles
    }

    #[inline(always)]
    pub fn reach(&self, slab: &Slab) -> Reach {
        if !self.may_paint(&slab.hull) {
            return Reach::Misses;
        }
        let [[x, y, _], half] = self.framed(&slab.hull.positions);
        match self.plainly_reaches(slab) {
            false => Reach::Unsure,
            true if self.depths.is_some() && length(x.abs() + half[0], y.abs() + half[1]) < 1.0 => Reach::Whole,
            true => Reach::Plain,
        }
    }

    #[inline(always)]
    fn plainly_reaches(&self, slab: &Slab) -> bool {
        let [least, most] = self.normals_within(&slab.hull.normals);
        let Some(depths) = &self.depths else { return most[2] <= 0.0 };
        let sideways = max(-least[0], most[0]) + max(-least[1], most[1]);
        let [[x, y, z], half] = self.framed(&slab.hull.positions);
        if most[2] >= -0.02 * sideways || z - half[2] < self.near || z + half[2] > REACH {
            return false;
        }
        if depths.is_clear() {
            return true;
        }
        // In the frame too, its texels have `normal · place` within `thickness` of `normal · (x, y, z)`.
        let normal = times(&self.planes, slab.normal.into());
        let flatness = 1.0 / normal[2];
        let slopes = [-normal[0] * flatness, -normal[1] * flatness];
        let least_slope = max(max(least[0], -most[0]), max(max(least[1], -most[1]), 0.0)) / -least[2];
        let slack = min(1.5 * least_slope, 12.0) + 0.09;
        depths.shows([x, y], [half[0], half[1]], z + slab.thickness * flatness.abs() - slack / HALF, slopes)
    }

    /// Takes the dab's flow from what is bare. Each loop is free of branches, so that it becomes vector instructions.
    #[inline(always)]
    pub fn stamp(&self, block: &Block, is_plain: bool, bare: &mut Lanes) {
        if is_plain && self.tip.is_none() && !self.is_squashed {
            return match self.depths {
                Some(_) => self.stamp_round::<true>(block, bare),
                None => self.stamp_round::<false>(block, bare),
            };
        }
        let [mut x, mut y, z] = apply(&self.frame.linear, self.frame.translation, &block.positions);
        let flows = match &self.depths {
            Some(depths) => self.projected_flows(depths, block, [&x, &y, &z]),
            None => {
                // A round tip needs only the distance, which is far less work.
                if self.tip.is_some() || self.is_squashed {
                    wrap(&mut x, &mut y, &z);
                }
                self.surface_flows(block, is_plain)
            }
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
            let depth_counts = f32::from(self.depths.is_none());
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

    /// The same for a round tip that plainly reaches the block, in one pass.
    #[inline(always)]
    fn stamp_round<const IS_PROJECTED: bool>(&self, block: &Block, bare: &mut Lanes) {
        let (linear, offset, [xs, ys, zs]) = (self.frame.linear, self.frame.translation, &block.positions);
        for lane in 0..LANES {
            let [x, y, z] = times(&linear, [xs[lane], ys[lane], zs[lane]]);
            let [x, y, z] = [x + offset.x, y + offset.y, z + offset.z];
            let from_axis = if IS_PROJECTED { length(x, y) } else { (x * x + y * y + z * z).sqrt() };
            let cover = self.falloff(from_axis, min(block.sizes[lane] * self.scale, 1.0));
            let left = bare[lane] * (1.0 - cover * if block.sizes[lane] > 0.0 { self.flow } else { 0.0 });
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
    fn surface_flows(&self, block: &Block, is_all_facing: bool) -> Lanes {
        let [full, gone] = FADE;
        let mut flows = [0.0; LANES];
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
    fn projected_flows(&self, map: &DepthMap, block: &Block, [x, y, z]: [&Lanes; 3]) -> Lanes {
        let cell = |at: f32| nearest(min(max(at * HALF + (HALF - 0.5), 0.0), CELLS as f32 - 1.0));
        let (mut cells, mut depths, mut flows) = ([0; LANES], [0.0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            cells[lane] = cell(y[lane]) * CELLS as u32 + cell(x[lane]);
        }
        for lane in 0..LANES {
            depths[lane] = map.at(cells[lane] as usize);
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

/// Unlike nalgebra's, it is always inlined, and so has the instructions of the function that it is in.
#[inline(always)]
fn times(matrix: &Mat3, [x, y, z]: [f32; 3]) -> [f32; 3] {
    let [a, b, c] = &matrix.data.0;
    [a[0] * x + b[0] * y + c[0] * z, a[1] * x + b[1] * y + c[1] * z, a[2] * x + b[2] * y + c[2] * z]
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
