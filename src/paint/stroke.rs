//! A stroke: the touches of a path turned into dabs, and those into tiles.
//!
//! Dabs are gathered into a batch, and each tile then takes all of its dabs at once, on one thread. So a tile's texels
//! are read from memory once for a batch, and no result depends on how the work was shared or when it was interrupted.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::coverage::StrokeCoverage;
use super::dab::Dab;
use super::path::{Path, Touch};
use super::target::{TileId, Triangle};
use super::{Brush, BrushKind, Extent, PaintTarget, Raster, Tile, Tip, fill};
use crate::geometry::{Affine, Mat3, Ray, Vec3, flatten, tangent, unit};
use crate::jobs;

/// A batch is closed once it has this many dabs.
const BATCH: usize = 256;

/// All that decides what a stroke leaves.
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
    /// Unless a fill is of everything, its piece and the triangles of that.
    region: Option<(u32, Vec<bool>)>,
    /// Opacity applies once, over each texture set's raster as it was before the stroke.
    before: Vec<Arc<Raster>>,
    coverages: BTreeMap<TileId, StrokeCoverage>,
}

impl Stroke {
    pub fn new(ink: Ink, to_world: Affine, before: Vec<Arc<Raster>>) -> Self {
        Self {
            path: Path::new(ink.brush.clone(), to_world),
            ink,
            to_world,
            laid: 0,
            batch: Vec::new(),
            pending: BTreeMap::new(),
            region: None,
            before,
            coverages: BTreeMap::new(),
        }
    }

    pub fn is_drained(&self) -> bool {
        self.path.is_drained() && self.pending.is_empty()
    }

    /// Continues the path to this ray, queueing the dabs on the way.
    pub fn extend(&mut self, target: &PaintTarget, ray: Ray, pressure: f32) {
        self.path.extend(target, ray, pressure);
    }

    /// Breaks or ends the line, as when a hand leaves the surface.
    pub fn lift(&mut self) {
        self.path.lift();
    }

    /// Queues a fill from a triangle, unless there has been one.
    pub fn fill(&mut self, target: &PaintTarget, start: Triangle) {
        if std::mem::replace(&mut self.laid, 1) > 0 {
            return;
        }
        let extent = self.ink.brush.fill;
        let mesh = &target.texture_sets[start.texture_set].pieces[start.piece as usize].mesh;
        self.region = (extent != Extent::Object).then(|| (start.piece, fill::flood(mesh, start.index, extent)));
        let maps = target
            .maps
            .iter()
            .enumerate()
            .filter(|(texture_set, _)| extent == Extent::Object || *texture_set == start.texture_set);
        let tiles = maps.flat_map(|(texture_set, map)| map.used_tiles().map(move |tile| TileId { texture_set, tile }));
        self.pending = tiles.map(|id| (id, Vec::new())).collect();
    }

    /// Does queued work, at least a little, for as long as `has_time` allows. Returns the tiles that changed, by texture set.
    pub fn work(
        &mut self,
        target: &mut PaintTarget,
        has_time: impl Fn() -> bool + Sync,
    ) -> Vec<(usize, usize, Arc<Tile>)> {
        let mut changed = BTreeMap::new();
        loop {
            if self.pending.is_empty() && !self.gather(target, &has_time) {
                break;
            }
            target.make_room();
            changed.extend(self.lay(target, &has_time));
            if !has_time() {
                break;
            }
        }
        changed.into_iter().map(|(id, tile)| (id.texture_set, id.tile, tile)).collect()
    }

    /// Makes the next batch. Returns whether there was a touch for it.
    fn gather(&mut self, target: &PaintTarget, has_time: impl Fn() -> bool) -> bool {
        let first = self.laid;
        self.batch.clear();
        while self.laid == first || self.batch.len() < BATCH && has_time() {
            // A few at first, to look at the clock before much is spent.
            let count = (rayon::current_num_threads() + self.batch.len()).min(BATCH / 4);
            let touches: Vec<_> = std::iter::from_fn(|| self.path.next_touch()).take(count).zip(self.laid..).collect();
            if touches.is_empty() {
                break;
            }
            self.laid += touches.len() as u64;
            let made = touches.par_iter().flat_map_iter(|(touch, index)| self.dabs(touch, *index, target));
            let located = made.map(|dab| (tiles_under(&dab, target), dab));
            for (tiles, dab) in jobs::in_parallel(touches.len(), || located.collect::<Vec<_>>()) {
                for id in tiles {
                    self.pending.entry(id).or_default().push(self.batch.len());
                }
                self.batch.push(dab);
            }
        }
        self.laid > first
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

    fn dabs(&self, touch: &Touch, index: u64, target: &PaintTarget) -> Vec<Dab> {
        let (brush, direction) = (&self.ink.brush, touch.ray.direction);
        let is_vertical = direction.y.abs() > 0.999;
        let up = if is_vertical { Vec3::z() * direction.y } else { Vec3::y() };
        let right = direction.cross(&tangent(up, direction));
        let along = touch.heading.and_then(|heading| unit(flatten(heading, direction))).unwrap_or(right);
        let (mirrors, mut dabs) = (self.mirrors(), Vec::new());
        for mark in brush.marks(touch.pressure, index) {
            let ray =
                Ray::new(touch.ray.origin + along * mark.offset.x + direction.cross(&along) * mark.offset.y, direction);
            let level = if brush.follow { along } else { right };
            dabs.extend(
                mirrors
                    .iter()
                    .filter_map(|to_world| Dab::new(target, to_world, &ray, level, &mark, self.ink.tip.clone())),
            );
        }
        dabs
    }

    /// Paints pending tiles until the time is up, and returns those that changed.
    fn lay(&mut self, target: &PaintTarget, has_time: &(impl Fn() -> bool + Sync)) -> Vec<(TileId, Arc<Tile>)> {
        let take = |(id, dabs)| (id, Some(dabs), self.coverages.remove(&id));
        let mut turns: Vec<_> = std::mem::take(&mut self.pending).into_iter().map(take).collect();
        let is_first = AtomicBool::new(true);
        let paint = |(id, dabs, coverage): &mut (TileId, Option<Vec<usize>>, Option<StrokeCoverage>)| {
            let dabs = dabs.take_if(|_| is_first.swap(false, Ordering::Relaxed) || has_time())?;
            let coverage = self.cover(target, *id, &dabs, coverage)?;
            Some((*id, coverage.onto(self.before[id.texture_set].tiles()[id.tile].as_deref(), &self.ink)))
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
        if dabs.is_empty() {
            let map = &target.maps[id.texture_set];
            let mut samples = map.samples(id.tile);
            if let Some((piece, reached)) = &self.region {
                let facet = |index: u32| &map.facets[index as usize];
                samples.retain(|at| facet(at.facet).piece == *piece && reached[facet(at.facet).triangle as usize]);
            }
            *coverage = (!samples.is_empty())
                .then(|| StrokeCoverage::covering(samples.iter().map(|sample| sample.texel.into())));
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

fn tiles_under(dab: &Dab, target: &PaintTarget) -> Vec<TileId> {
    let of_set = |(texture_set, map): (usize, &super::SurfaceMap)| {
        // An antialiased rim is at most half a radius wide.
        let tiles = map.tiles_where(|bounds| dab.may_touch(bounds, 0.5), |hull| dab.may_paint(hull));
        tiles.into_iter().map(move |tile| TileId { texture_set, tile })
    };
    target.maps.iter().enumerate().flat_map(of_set).collect()
}
