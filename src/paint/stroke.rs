//! A stroke: the touches of a path turned into dabs, and those into tiles.
//!
//! Dabs are gathered into a batch, and each tile then takes all of its dabs at once, on one thread. So a tile's texels
//! are read from memory once for a batch, and no result depends on how the work was shared or when it was interrupted.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::aim::{self, Aim};
use super::coverage::StrokeCoverage;
use super::dab::Dab;
use super::fill::Fill;
use super::path::{Path, Touch};
use super::target::{Location, TileId};
use super::{Atlas, Brush, BrushKind, Coat, Gravity, PaintTarget, Picture, Region, Retouch, Tile, Tip, drip};
use crate::geometry::{Affine, Droplet, Ray, Vec2, Vec3};
use crate::jobs;

/// A batch is closed once it has this many dabs.
const BATCH: usize = 256;

/// One tile that a stroke has changed.
pub struct LaidTile {
    pub texture_set: usize,
    pub index: usize,
    /// For each coat.
    pub texels: Vec<Arc<Tile>>,
}

/// All that decides where a stroke leaves its coats, and how.
#[derive(Clone)]
pub struct Ink {
    pub brush: Brush,
    pub kind: BrushKind,
    pub tip: Option<Arc<Tip>>,
    pub alpha_lock: bool,
}

pub struct Stroke {
    ink: Ink,
    to_world: Affine,
    path: Path,
    /// How many touches have become dabs.
    laid: u64,
    batch: Vec<Dab>,
    /// The tiles that wait for the batch or for a fill, with the dabs that may reach each.
    pending: BTreeMap<TileId, Vec<usize>>,
    fill: Option<Fill>,
    coats: Vec<Coat>,
    coverages: BTreeMap<TileId, StrokeCoverage>,
    /// What it is limited to, with an atlas for each texture set.
    pub region: Option<(Arc<Region>, Vec<Arc<Atlas>>)>,
    /// What its paint runs along, if that is wet.
    pub gravity: Option<Gravity>,
    pub retouch: Option<Retouch>,
    /// For a smudge or a blur, what this batch has laid, which the next starts from.
    unsettled: Vec<(TileId, Vec<Arc<Tile>>)>,
}

impl Stroke {
    pub fn new(ink: Ink, to_world: Affine, coats: Vec<Coat>) -> Self {
        Self {
            path: Path::new(ink.brush.clone(), to_world),
            ink,
            to_world,
            laid: 0,
            batch: Vec::new(),
            pending: BTreeMap::new(),
            fill: None,
            coats,
            coverages: BTreeMap::new(),
            region: None,
            gravity: None,
            retouch: None,
            unsettled: Vec::new(),
        }
    }

    pub fn is_drained(&self) -> bool {
        self.path.queued() == 0 && self.pending.is_empty()
    }

    /// Continues the path to this ray, queueing the dabs on the way.
    pub fn extend(&mut self, target: &PaintTarget, ray: Ray, pressure: f32) {
        self.path.extend(target, ray, pressure);
    }

    /// Breaks or ends the line, as when a hand leaves the surface.
    pub fn lift(&mut self) {
        self.path.lift();
    }

    /// Makes it a fill, which takes `fill_from` in place of `extend`.
    pub fn filling(self, picture: Picture) -> Self {
        Self { fill: Some(Fill::new(&self.ink.brush, picture)), ..self }
    }

    /// Queues what a fill reaches from here, and from the mirror images of here.
    pub fn fill_from(&mut self, target: &PaintTarget, start: Location) {
        let Some(fill) = &mut self.fill else { return };
        let mirrors = aim::mirrors(&self.ink.brush.symmetry);
        let images = mirrors[1..].iter().filter_map(|mirror| target.location_near(mirror.point(start.point)));
        for start in std::iter::once(start).chain(images) {
            self.pending.extend(fill.grow_from(target, start).into_iter().map(|id| (id, Vec::new())));
        }
    }

    /// Does queued work, at least a little, for as long as `has_time` allows. Returns the tiles that changed.
    pub fn work(&mut self, target: &mut PaintTarget, has_time: impl Fn() -> bool + Sync) -> Vec<LaidTile> {
        let mut changed = BTreeMap::new();
        loop {
            if self.pending.is_empty() && !jobs::in_parallel(self.path.queued(), || self.gather(target, &has_time)) {
                break;
            }
            target.make_room(self.ink.brush.follows_surface());
            let laid = self.lay(target, &has_time);
            if self.is_stepwise() {
                self.unsettled.extend(laid.iter().cloned());
            }
            changed.extend(laid);
            if !has_time() {
                break;
            }
        }
        changed
            .into_iter()
            .map(|(id, texels)| LaidTile { texture_set: id.texture_set, index: id.tile, texels })
            .collect()
    }

    /// Whether each touch is a batch, which works on what the one before it left.
    fn is_stepwise(&self) -> bool {
        self.retouch.as_ref().is_some_and(Retouch::is_stepwise)
    }

    fn settle(&mut self) {
        self.coverages.clear();
        for (id, tiles) in self.unsettled.drain(..) {
            for (coat, tile) in self.coats.iter_mut().zip(tiles) {
                Arc::make_mut(&mut coat.before[id.texture_set]).set_tile(id.tile, tile);
            }
        }
    }

    /// Where a touch meets the model, and the side of it that is met.
    fn place_of(&self, target: &PaintTarget, touch: &Touch) -> Option<Droplet> {
        let (point, normal, is_front) = target.smooth_hit(&self.to_world, &touch.ray)?;
        Some(Droplet { point, normal: if is_front { normal } else { -normal } })
    }

    /// Makes the next batch. Returns whether there was a touch for it.
    fn gather(&mut self, target: &PaintTarget, has_time: impl Fn() -> bool) -> bool {
        let first = self.laid;
        self.batch.clear();
        if self.is_stepwise() {
            self.settle();
        }
        while self.laid == first || !self.is_stepwise() && self.batch.len() < BATCH && has_time() {
            // A few at first, to look at the clock before much is spent.
            let count =
                if self.is_stepwise() { 1 } else { (rayon::current_num_threads() + self.batch.len()).min(BATCH / 4) };
            let touches: Vec<_> = std::iter::from_fn(|| self.path.next_touch()).take(count).zip(self.laid..).collect();
            if touches.is_empty() {
                break;
            }
            if let Some(place) = self.retouch.as_ref().and_then(|_| self.place_of(target, &touches[0].0))
                && let Some(retouch) = &mut self.retouch
            {
                retouch.go_to(place, self.laid, &self.ink, target, &self.to_world);
            }
            self.laid += touches.len() as u64;
            let made = touches.par_iter().flat_map_iter(|(touch, index)| self.dabs(touch, *index, target));
            let located = made.map(|dab| (tiles_under(&dab, target), dab));
            for (tiles, dab) in located.collect::<Vec<_>>() {
                for id in tiles {
                    self.pending.entry(id).or_default().push(self.batch.len());
                }
                self.batch.push(dab);
            }
        }
        self.laid > first
    }

    /// A mirrored dab is the same dab on the mirrored model, so its tip and its angle are mirrored too.
    fn dabs(&self, touch: &Touch, index: u64, target: &PaintTarget) -> Vec<Dab> {
        let Ink { brush, tip, .. } = &self.ink;
        let placings: Vec<Affine> =
            aim::mirrors(&brush.symmetry).into_iter().map(|mirror| self.to_world * mirror).collect();
        let mut dabs = Vec::new();
        for mark in brush.marks(touch.pressure, index) {
            if brush.follows_surface() {
                let Some((aim, is_front)) = self.aim_on_surface(target, touch, mark.offset) else { continue };
                dabs.extend(placings.iter().map(|placed| Dab::on_surface(placed, &aim, is_front, &mark, tip.clone())));
            } else {
                let sight = touch.ray.direction;
                let (right, along) = aim::right_and_along(sight, sight, touch.heading);
                let ray = Ray::new(scattered(touch.ray.origin, sight, along, mark.offset), sight);
                let level = if brush.follow { along } else { right };
                dabs.extend(
                    placings.iter().filter_map(|placed| Dab::new(target, placed, &ray, level, &mark, tip.clone())),
                );
            }
        }
        dabs.extend(self.drips(touch, index, target).into_iter().flatten());
        dabs
    }

    /// A run is no mirror image of another, since gravity may not be.
    fn drips(&self, touch: &Touch, index: u64, target: &PaintTarget) -> Option<Vec<Dab>> {
        let (gravity, Droplet { point, normal }) = (self.gravity.as_ref()?, self.place_of(target, touch)?);
        let (to_model, mut dabs) = (self.to_world.inverse()?, Vec::new());
        for mirror in aim::mirrors(&self.ink.brush.symmetry).into_iter().map(|mirror| self.to_world * mirror * to_model)
        {
            let start = Droplet { point: mirror.point(point), normal: (mirror.normal_matrix() * normal).normalize() };
            dabs.extend(drip::dabs(&self.ink.brush, index, start, target, &self.to_world, gravity));
        }
        Some(dabs)
    }

    /// With whether it is on the surface's front. A scattered dab is moved along the surface, and dropped onto it again.
    fn aim_on_surface(&self, target: &PaintTarget, touch: &Touch, offset: Vec2) -> Option<(Aim, bool)> {
        let aim_along = |ray: &Ray| {
            let (point, normal, is_front) = target.smooth_hit(&self.to_world, ray)?;
            let inward = if is_front { -normal } else { normal };
            let (right, along) = aim::right_and_along(touch.ray.direction, inward, touch.heading);
            Some((Aim { point, inward, level: if self.ink.brush.follow { along } else { right } }, along, is_front))
        };
        let (aim, along, is_front) = aim_along(&touch.ray)?;
        if offset == Vec2::zeros() {
            return Some((aim, is_front));
        }
        let beside = scattered(aim.point, aim.inward, along, offset);
        let leeway = offset.norm() + self.ink.brush.size / 2.0;
        let (dropped, _, is_front) = aim_along(&Ray::new(beside - aim.inward * leeway, aim.inward))?;
        ((dropped.point - beside).norm() <= leeway).then_some((dropped, is_front))
    }

    /// Paints pending tiles until the time is up, and returns those that changed.
    fn lay(&mut self, target: &PaintTarget, has_time: &(impl Fn() -> bool + Sync)) -> Vec<(TileId, Vec<Arc<Tile>>)> {
        let take = |(id, dabs)| (id, Some(dabs), self.coverages.remove(&id));
        let mut turns: Vec<_> = std::mem::take(&mut self.pending).into_iter().map(take).collect();
        let is_first = AtomicBool::new(true);
        let paint = |(id, dabs, coverage): &mut (TileId, Option<Vec<usize>>, Option<StrokeCoverage>)| {
            let dabs = dabs.take_if(|_| is_first.swap(false, Ordering::Relaxed) || has_time())?;
            let mut alphas = self.cover(target, *id, &dabs, coverage)?.alphas(self.ink.brush.opacity);
            if let Some((region, atlases)) = &self.region {
                region.confine(&mut alphas, &atlases[id.texture_set], id.tile);
                alphas.iter().any(|alpha| *alpha > 0.0).then_some(())?;
            }
            let tiles = match &self.retouch {
                Some(retouch) => retouch.laid(target, *id, &alphas, &self.coats, &self.ink),
                None => self.coats.iter().map(|coat| coat.laid(*id, &alphas, &self.ink)).collect(),
            };
            Some((*id, tiles))
        };
        let changed =
            jobs::in_parallel(turns.len(), || turns.par_iter_mut().with_max_len(4).filter_map(paint).collect());
        for (id, dabs, coverage) in turns {
            self.pending.extend(dabs.map(|dabs| (id, dabs)));
            self.coverages.extend(coverage.map(|coverage| (id, coverage)));
        }
        changed
    }

    /// Adds these dabs of the batch to a tile's coverage, or else the fill. Returns the coverage if that changed it.
    fn cover<'a>(
        &self,
        target: &PaintTarget,
        id: TileId,
        dabs: &[usize],
        coverage: &'a mut Option<StrokeCoverage>,
    ) -> Option<&'a StrokeCoverage> {
        if let Some(fill) = &self.fill {
            let texels = fill.texels(target, id);
            *coverage = (!texels.is_empty()).then(|| StrokeCoverage::covering(texels.into_iter()));
            return coverage.as_ref();
        }
        let dabs: Vec<&Dab> = dabs.iter().map(|&index| &self.batch[index]).collect();
        let has_changed = target.with_blocks(id, |blocks| {
            let coverage = coverage.get_or_insert_with(|| StrokeCoverage::bare(blocks));
            coverage.stamp(blocks, &dabs)
        });
        if has_changed { coverage.as_ref() } else { None }
    }
}

/// `offset` is along the stroke and across it.
fn scattered(point: Vec3, inward: Vec3, along: Vec3, offset: Vec2) -> Vec3 {
    point + along * offset.x + inward.cross(&along) * offset.y
}

fn tiles_under(dab: &Dab, target: &PaintTarget) -> Vec<TileId> {
    let of_set = |(texture_set, map): (usize, &super::SurfaceMap)| {
        let tiles = map.tiles_where(|bounds| dab.may_touch(&bounds, map.largest_texel), |hull| dab.may_paint(hull));
        tiles.into_iter().map(move |tile| TileId { texture_set, tile })
    };
    target.maps().enumerate().flat_map(of_set).collect()
}
