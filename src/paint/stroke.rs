//! A stroke: the pointer's path turned into evenly spaced dabs, and those into texels.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use rayon::prelude::*;

use super::dab::{Dab, Mask};
use super::layer::{TILE_TEXELS, over};
use super::target::TileId;
use super::{Brush, BrushKind, Layer, Target, Tile};
use crate::geometry::{Affine, Ray, Vec3, unit};

/// The most rays that are cast to follow the surface between two input samples.
const MOST_PROBES: f32 = 20_000.0;

#[derive(Clone, Copy)]
struct Touch {
    ray: Ray,
    pressure: f32,
}

impl Touch {
    fn towards(&self, other: &Self, share: f32) -> Self {
        let direction = unit(self.ray.direction.lerp(&other.ray.direction, share)).unwrap_or(other.ray.direction);
        Self {
            ray: Ray::new(self.ray.origin.lerp(&other.ray.origin, share), direction),
            pressure: self.pressure + (other.pressure - self.pressure) * share,
        }
    }
}

pub struct Stroke {
    brush: Brush,
    kind: BrushKind,
    to_world: Affine,
    /// The last input, and where it met the surface.
    last: Option<(Touch, Option<Vec3>)>,
    /// The way that is left to the next dab.
    remaining: f32,
    queued: VecDeque<Touch>,
    /// Opacity applies once, over each sheet's layer as it was before the stroke.
    before: Vec<Layer>,
    masks: HashMap<TileId, Box<Mask>>,
}

impl Stroke {
    pub fn new(brush: Brush, kind: BrushKind, to_world: Affine, before: Vec<Layer>) -> Self {
        Self {
            brush,
            kind,
            to_world,
            last: None,
            remaining: 0.0,
            queued: VecDeque::new(),
            before,
            masks: HashMap::new(),
        }
    }

    pub fn is_drained(&self) -> bool {
        self.queued.is_empty()
    }

    /// Breaks the line, as when a hand leaves the surface.
    pub fn lift(&mut self) {
        self.last = None;
    }

    /// Continues the path to this ray, queueing the dabs on the way.
    pub fn extend(&mut self, target: &Target, ray: Ray, pressure: f32) {
        let Some(to_model) = self.to_world.inverse() else { return };
        let meet = |touch: &Touch| target.hit(&to_model, &touch.ray).map(|hit| touch.ray.at(hit.distance));
        let to = Touch { ray, pressure };
        let end = meet(&to);
        let Some((from, start)) = self.last.replace((to, end)).filter(|_| self.brush.spacing > 0.0) else {
            return end.into_iter().for_each(|_| self.queue(to));
        };
        let far_side = target.surface.bounds().transformed(&self.to_world);
        let depth_of = |hit: Option<Vec3>| {
            hit.map_or((far_side.centre() - ray.origin).norm() + far_side.radius(), |hit| (hit - ray.origin).norm())
        };
        let depth = depth_of(start).max(depth_of(end));
        let swept = (ray.origin - from.ray.origin).norm() + (ray.direction - from.ray.direction).norm() * depth;
        let probes = (swept / (self.brush.size / 8.0)).ceil().clamp(1.0, MOST_PROBES);
        let longest_step = (2.0 * self.brush.size).max(16.0 * swept / probes);
        let (mut previous, mut previous_hit) = (from, start);
        for probe in 1..=probes as u32 {
            let touch = from.towards(&to, probe as f32 / probes);
            let hit = meet(&touch);
            match (previous_hit, hit) {
                (Some(a), Some(b)) if (b - a).norm() <= longest_step => self.travel(&previous, &touch, (b - a).norm()),
                // After a miss or a jump in depth, the line starts afresh.
                (_, Some(_)) => self.queue(touch),
                (_, None) => {}
            }
            (previous, previous_hit) = (touch, hit);
        }
    }

    fn travel(&mut self, from: &Touch, to: &Touch, length: f32) {
        // Rounding must not decide whether a line that is a whole number of steps long gets its last dab.
        let slack = self.brush.size * 1e-3;
        let mut covered = 0.0;
        while length > 0.0 && covered + self.remaining <= length + slack {
            covered += self.remaining;
            self.queue(from.towards(to, (covered / length).min(1.0)));
        }
        self.remaining -= length - covered;
    }

    fn queue(&mut self, touch: Touch) {
        self.remaining = self.brush.pressed(touch.pressure).size * self.brush.spacing.max(0.01);
        self.queued.push_back(touch);
    }

    /// Lays queued dabs, at least one, for as long as `has_time` allows. Returns the tiles that changed, by sheet.
    pub fn work(&mut self, target: &mut Target, has_time: impl Fn() -> bool) -> Vec<(usize, usize, Arc<Tile>)> {
        let mut changed = HashSet::new();
        while let Some(touch) = self.queued.pop_front() {
            if let Some(dab) = Dab::new(target, &self.to_world, &touch.ray, &self.brush.pressed(touch.pressure)) {
                self.lay(&dab, target, &mut changed);
            }
            if !has_time() {
                break;
            }
        }
        changed.into_par_iter().map(|id| (id.sheet, id.tile, self.blend(id))).collect()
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

    fn blend(&self, id: TileId) -> Arc<Tile> {
        let mut tile = self.before[id.sheet].tiles()[id.tile].as_deref().copied().unwrap_or([[0; 4]; TILE_TEXELS]);
        for (texel, &laid) in tile.iter_mut().zip(self.masks[&id].iter()).filter(|(_, laid)| **laid > 0) {
            let alpha = f32::from(laid) / f32::from(u16::MAX) * self.brush.opacity;
            match self.kind {
                BrushKind::Brush => *texel = over(self.brush.color.0, alpha, *texel),
                BrushKind::Eraser => texel[3] = (f32::from(texel[3]) * (1.0 - alpha) + 0.5) as u8,
            }
        }
        Arc::new(tile)
    }
}
