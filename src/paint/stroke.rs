//! A stroke: the pointer's path turned into evenly spaced dabs, and those into texels.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use rayon::prelude::*;

use super::dab::{Dab, Mask};
use super::raster::{TILE_TEXELS, over};
use super::target::{TileId, Triangle};
use super::{Brush, BrushKind, Extent, Raster, Target, Tile, Tip, fill};
use crate::geometry::{Affine, Mat3, Ray, Vec3, flatten, tangent, unit};
use crate::material::Srgb;

/// The most rays that are cast to follow the surface between two input samples.
const MOST_PROBES: f32 = 20_000.0;
/// Dabs are never closer than this share of the model's radius, which is under a texel at any resolution.
const LEAST_STEP: f32 = 1.5e-4;
/// A fill does this many tiles between looks at the clock.
const FILL_BATCH: usize = 16;

/// All that decides what a stroke leaves.
#[derive(Clone)]
pub struct Ink {
    pub brush: Brush,
    pub kind: BrushKind,
    pub tip: Option<Arc<Tip>>,
    pub alpha_lock: bool,
}

impl Ink {
    /// The colour that stands for it.
    pub fn shown_color(&self) -> Srgb {
        match self.kind {
            BrushKind::Eraser => Srgb::hex(0xd8dbe6),
            _ if self.brush.gravity => Srgb::hex(0x50ceed),
            _ => self.brush.color,
        }
    }
}

#[derive(Clone, Copy)]
struct Touch {
    ray: Ray,
    pressure: f32,
    /// The way that the stroke is going, once that is known.
    heading: Option<Vec3>,
}

impl Touch {
    fn towards(&self, other: &Self, share: f32) -> Self {
        let direction = unit(self.ray.direction.lerp(&other.ray.direction, share)).unwrap_or(other.ray.direction);
        let pressure = self.pressure + (other.pressure - self.pressure) * share;
        Self { ray: Ray::new(self.ray.origin.lerp(&other.ray.origin, share), direction), pressure, heading: None }
    }

    /// How far the ray moves, at this depth, on its way to another.
    fn sweep(&self, other: &Self, depth: f32) -> f32 {
        (other.ray.origin - self.ray.origin).norm() + (other.ray.direction - self.ray.direction).norm() * depth
    }
}

pub struct Stroke {
    ink: Ink,
    to_world: Affine,
    /// The last input, and where it met the surface.
    last: Option<(Touch, Option<Vec3>)>,
    /// The way that is left to the next dab.
    remaining: f32,
    least_step: f32,
    queued: VecDeque<Touch>,
    laid: u64,
    /// The tiles that a fill has yet to do, and unless it fills all, its piece and the triangles of it.
    unfilled: Vec<TileId>,
    region: Option<(u32, Vec<bool>)>,
    /// Opacity applies once, over each sheet's raster as it was before the stroke.
    before: Vec<Arc<Raster>>,
    masks: HashMap<TileId, Box<Mask>>,
}

impl Stroke {
    pub fn new(ink: Ink, to_world: Affine, before: Vec<Arc<Raster>>) -> Self {
        let (queued, unfilled, masks) = Default::default();
        Self {
            ink,
            to_world,
            last: None,
            remaining: 0.0,
            least_step: 0.0,
            queued,
            laid: 0,
            unfilled,
            region: None,
            before,
            masks,
        }
    }

    pub fn is_drained(&self) -> bool {
        self.queued.is_empty() && self.unfilled.is_empty()
    }

    /// Breaks or ends the line, as when a hand leaves the surface.
    pub fn lift(&mut self) {
        self.last = None;
    }

    /// Queues a fill from a triangle, unless there has been one.
    pub fn fill(&mut self, target: &Target, start: Triangle) {
        if std::mem::replace(&mut self.laid, 1) > 0 {
            return;
        }
        let (extent, mesh) = (self.ink.brush.fill, &target.sheets[start.sheet].pieces[start.piece as usize].mesh);
        self.region = (extent != Extent::Object).then(|| (start.piece, fill::flood(mesh, start.index, extent)));
        let maps =
            target.maps.iter().enumerate().filter(|(sheet, _)| extent == Extent::Object || *sheet == start.sheet);
        self.unfilled =
            maps.flat_map(|(sheet, map)| map.tiles_where(|_| true).map(move |tile| TileId { sheet, tile })).collect();
    }

    /// Continues the path to this ray, queueing the dabs on the way.
    pub fn extend(&mut self, target: &Target, ray: Ray, pressure: f32) {
        let Some(to_model) = self.to_world.inverse() else { return };
        let meet = |touch: &Touch| target.hit(&to_model, &touch.ray).map(|hit| touch.ray.at(hit.distance));
        let (mut to, size) = (Touch { ray, pressure, heading: None }, self.ink.brush.size);
        let model = target.surface.bounds().transformed(&self.to_world);
        self.least_step = model.radius() * LEAST_STEP;
        let Some((from, start)) = self.last else {
            self.last = Some((to, meet(&to)));
            return meet(&to).into_iter().for_each(|_| self.queue(to));
        };
        let depth_of = |hit: Option<Vec3>| {
            hit.map_or((model.centre() - ray.origin).norm() + model.radius(), |hit| (hit - ray.origin).norm())
        };
        // The brush is on a rope, and moves only when the pointer pulls that tight.
        let rope = self.ink.brush.stabiliser * size;
        if rope > 0.0 {
            let Some(taut) = Some(1.0 - rope / from.sweep(&to, depth_of(start))).filter(|taut| *taut > 0.0) else {
                return;
            };
            to = Touch { pressure, ..from.towards(&to, taut) };
        }
        let end = meet(&to);
        self.last = Some((to, end));
        if self.ink.brush.spacing == 0.0 {
            return end
                .into_iter()
                .for_each(|end| self.queue(Touch { heading: start.and_then(|start| unit(end - start)), ..to }));
        }
        let swept = from.sweep(&to, depth_of(start).max(depth_of(end)));
        let probes = (swept / (size / 8.0).max(self.least_step)).ceil().clamp(1.0, MOST_PROBES);
        let longest_step = (2.0 * size).max(16.0 * swept / probes);
        let (mut previous, mut previous_hit) = (from, start);
        for probe in 1..=probes as u32 {
            let touch = from.towards(&to, probe as f32 / probes);
            let hit = meet(&touch);
            match (previous_hit, hit) {
                (Some(a), Some(b)) if (b - a).norm() <= longest_step => self.travel(&previous, &touch, b - a),
                // After a miss or a jump in depth, the line starts afresh.
                (_, Some(_)) => self.queue(touch),
                (_, None) => {}
            }
            (previous, previous_hit) = (touch, hit);
        }
    }

    fn travel(&mut self, from: &Touch, to: &Touch, way: Vec3) {
        let (length, heading) = (way.norm(), unit(way));
        self.queued.back_mut().into_iter().for_each(|first| first.heading = first.heading.or(heading));
        // Rounding must not decide whether a line that is a whole number of steps long gets its last dab.
        let slack = self.ink.brush.size * 1e-3;
        let mut covered = 0.0;
        while length > 0.0 && covered + self.remaining <= length + slack {
            covered += self.remaining;
            self.queue(Touch { heading, ..from.towards(to, (covered / length).min(1.0)) });
        }
        self.remaining -= length - covered;
    }

    fn queue(&mut self, touch: Touch) {
        self.remaining = self.ink.brush.size_under(touch.pressure) * self.ink.brush.spacing.max(0.01);
        self.remaining = self.remaining.max(self.least_step);
        self.queued.push_back(touch);
    }

    /// A line's first dab waits to learn which way the line goes, if that matters to it.
    fn next_touch(&mut self) -> Option<Touch> {
        let brush = &self.ink.brush;
        let may_learn = (brush.follow || brush.scatter_across != brush.scatter_along)
            && self.queued.len() == 1
            && self.last.is_some();
        self.queued.pop_front_if(|touch| touch.heading.is_some() || !may_learn)
    }

    /// Does queued work, at least a little, for as long as `has_time` allows. Returns the tiles that changed, by sheet.
    pub fn work(&mut self, target: &mut Target, has_time: impl Fn() -> bool) -> Vec<(usize, usize, Arc<Tile>)> {
        let mut changed = HashSet::new();
        loop {
            match self.next_touch() {
                Some(touch) => self.stamp(&touch, target, &mut changed),
                None if self.unfilled.is_empty() => break,
                None => self.fill_some(target, &mut changed),
            }
            if !has_time() {
                break;
            }
        }
        changed.into_par_iter().map(|id| (id.sheet, id.tile, self.blend(id))).collect()
    }

    /// A mirrored dab is the same dab on the mirrored model, so its tip and its angle are mirrored too.
    fn mirrors(&self) -> Vec<Affine> {
        let is_wanted = |flips: &u8| {
            (0..3).all(|axis| {
                flips >> axis & 1 == 0 || self.ink.brush.symmetry.iter().any(|&wanted| wanted as u8 == axis)
            })
        };
        let mirror =
            |flips: u8| Mat3::from_diagonal(&Vec3::from_fn(|axis, _| if flips >> axis & 1 == 1 { -1.0 } else { 1.0 }));
        (0..8).filter(is_wanted).map(|flips| self.to_world * mirror(flips).into()).collect()
    }

    fn stamp(&mut self, touch: &Touch, target: &mut Target, changed: &mut HashSet<TileId>) {
        let (brush, direction) = (&self.ink.brush, touch.ray.direction);
        let right = direction
            .cross(&tangent(if direction.y.abs() > 0.999 { Vec3::z() * direction.y } else { Vec3::y() }, direction));
        let along = touch.heading.and_then(|heading| unit(flatten(heading, direction))).unwrap_or(right);
        let (mirrors, mut dabs) = (self.mirrors(), Vec::new());
        for mark in brush.marks(touch.pressure, self.laid) {
            let ray =
                Ray::new(touch.ray.origin + along * mark.offset.x + direction.cross(&along) * mark.offset.y, direction);
            let level = if brush.follow { along } else { right };
            dabs.extend(
                mirrors
                    .iter()
                    .filter_map(|to_world| Dab::new(target, to_world, &ray, level, &mark, self.ink.tip.clone())),
            );
        }
        self.laid += 1;
        dabs.iter().for_each(|dab| self.lay(dab, target, changed));
    }

    fn lay(&mut self, dab: &Dab, target: &mut Target, changed: &mut HashSet<TileId>) {
        let touched = target.maps.iter().enumerate().flat_map(|(sheet, map)| {
            map.tiles_where(|bounds| dab.may_touch(bounds)).map(move |tile| TileId { sheet, tile })
        });
        let tiles: Vec<TileId> = touched.collect();
        target.cache(&tiles);
        let take = |id: TileId| (id, self.masks.remove(&id).unwrap_or_else(|| Box::new([0; TILE_TEXELS])));
        let mut masks: Vec<_> = tiles.into_iter().map(take).collect();
        let stamped = masks
            .par_iter_mut()
            .with_min_len(4)
            .filter_map(|(id, mask)| dab.stamp(&target.texels[id], mask).then_some(*id));
        changed.extend(stamped.collect::<Vec<_>>());
        self.masks.extend(masks);
    }

    fn fill_some(&mut self, target: &Target, changed: &mut HashSet<TileId>) {
        let batch = self.unfilled.split_off(self.unfilled.len().saturating_sub(FILL_BATCH));
        let mask_of = |id: TileId| {
            let (map, mut mask) = (&target.maps[id.sheet], Box::new([0; TILE_TEXELS]));
            for sample in map.samples(id.tile) {
                let facet = &map.facets[sample.facet as usize];
                if self
                    .region
                    .as_ref()
                    .is_none_or(|(piece, reached)| facet.piece == *piece && reached[facet.triangle as usize])
                {
                    mask[usize::from(sample.texel)] = u16::MAX;
                }
            }
            mask.contains(&u16::MAX).then_some((id, mask))
        };
        let masks: Vec<_> = batch.into_par_iter().filter_map(mask_of).collect();
        changed.extend(masks.iter().map(|(id, _)| *id));
        self.masks.extend(masks);
    }

    fn blend(&self, id: TileId) -> Arc<Tile> {
        let Ink { brush, kind, alpha_lock, .. } = &self.ink;
        let mut tile = self.before[id.sheet].tiles()[id.tile].as_deref().copied().unwrap_or([[0; 4]; TILE_TEXELS]);
        for (texel, &laid) in tile.iter_mut().zip(self.masks[&id].iter()).filter(|(_, laid)| **laid > 0) {
            let (alpha, [red, green, blue, covered]) = (f32::from(laid) / f32::from(u16::MAX) * brush.opacity, *texel);
            if *kind == BrushKind::Eraser {
                texel[3] = (f32::from(covered) * (1.0 - alpha) + 0.5) as u8;
            } else if *alpha_lock {
                *texel = over(brush.color.0, alpha, [red, green, blue, 255]);
                texel[3] = covered;
            } else {
                *texel = over(brush.color.0, alpha, *texel);
            }
        }
        Arc::new(tile)
    }
}
