//! Nesting islands by their outlines, the largest first, each as low in the square as it fits.
//!
//! The square is a grid whose rows are sets of bits, so one pass over an outline tries it at every place along a row.

use std::collections::HashMap;

use anyhow::Result;

use super::Cut;
use crate::geometry::Vec2;
use crate::geometry::uv::doubled_area;
use crate::jobs::Progress;

/// Texels between two islands, as the crate leaves them too. Past 2048 texels, it grows with them.
const GAP: f32 = 4.0;
const WORDS: usize = 24;
const MOST_CELLS: usize = WORDS * 64;
const FIRST_COVERAGE: f32 = 0.66;
const MOST_TRIALS: usize = 8;
/// Islands that overrun the square by no more than this are shrunk into it, and their gaps with them.
const OVERRUN: f32 = 1.03;
/// A trial that reaches this far up the square is the last.
const NEARLY_FULL: f32 = 0.96;

/// Moves the islands into the unit square, as large as it allows. Returns whether they fit.
pub fn pack(cuts: &mut [Cut], resolution: u32, progress: &Progress) -> Result<bool> {
    let islands = Islands::of(cuts);
    let texels = resolution.clamp(256, 2048) as usize;
    // A few islands gain little from fine cells, and a model may have a hundred materials.
    let side = (64 * islands.count.isqrt()).clamp(128, MOST_CELLS).min(texels);
    let margin = GAP / 2.0 * side as f32 / texels as f32;
    let longest = islands.boxes.iter().map(|(_, size)| size.max()).fold(f32::MIN_POSITIVE, f32::max);
    let largest = (side as f32 - 2.0 * margin - 1.0) / longest;
    // The share of the cells that outlines take is guessed at first, and then measured by each trial.
    let (mut density, mut best) = (0.93, None::<(f32, Vec<Place>, usize)>);
    for trial in 0..MOST_TRIALS {
        progress.reach(0.9 - 0.3 / (trial + 1) as f32)?;
        let Some(scale) = islands.scale_to_take(density * side.pow(2) as f32, margin) else { break };
        // The guess is too bold for ragged islands.
        let scale = scale.min(largest).min(if trial == 0 {
            side as f32 * (FIRST_COVERAGE / islands.area).sqrt()
        } else {
            largest
        });
        let (places, height) = nest(&islands.outlines(cuts, scale, margin), side);
        let reach = height.max(1) as f32 / side as f32;
        if reach <= OVERRUN && best.as_ref().is_none_or(|(known, ..)| scale > *known) {
            best = Some((scale, places, height.max(side)));
        }
        if best.is_some() && (trial >= 3 || reach <= OVERRUN && (reach >= NEARLY_FULL || scale == largest)) {
            break;
        }
        density =
            islands.cells_taken(scale, margin) / side.pow(2) as f32 / reach * if reach > 1.0 { 0.99 } else { 1.0 };
    }
    let Some((scale, places, side)) = best else { return Ok(false) };
    for cut in cuts {
        for (uv, island) in cut.uvs.iter_mut().zip(&cut.islands) {
            let Some(island) = island.map(|island| island as usize) else { continue };
            let (corner, size) = islands.boxes[island];
            let (within, Place { cell, turns }) = (((*uv - corner) * scale).add_scalar(margin), places[island]);
            let turned = turned(within, cells_across(size * scale, margin).map(|side| side as f32), turns);
            *uv = (turned + Vec2::from(cell.map(|at| at as f32))) / side as f32;
        }
    }
    Ok(true)
}

fn cells_across(size: Vec2, margin: f32) -> [usize; 2] {
    [size.x, size.y].map(|side| (side + 2.0 * margin) as usize + 1)
}

/// A point in a box of this size, after so many quarter turns of the box.
fn turned(point: Vec2, [width, height]: [f32; 2], turns: usize) -> Vec2 {
    match turns {
        0 => point,
        1 => Vec2::new(height - point.y, point.x),
        2 => Vec2::new(width - point.x, height - point.y),
        _ => Vec2::new(point.y, width - point.x),
    }
}

struct Islands {
    /// Each one's least corner and its size.
    boxes: Vec<(Vec2, Vec2)>,
    /// Some numbers may be unused.
    count: usize,
    area: f32,
}

impl Islands {
    fn of(cuts: &[Cut]) -> Self {
        let count = cuts.iter().flat_map(|cut| cut.islands.iter().flatten()).max().map_or(0, |last| *last as usize + 1);
        let mut corners: Vec<Option<(Vec2, Vec2)>> = vec![None; count];
        for (uv, island) in cuts.iter().flat_map(|cut| cut.uvs.iter().zip(&cut.islands)) {
            let Some(known) = island.map(|island| &mut corners[island as usize]) else { continue };
            *known = Some(known.map_or((*uv, *uv), |(low, high)| (low.inf(uv), high.sup(uv))));
        }
        let area: f64 = triangles(cuts).map(|(_, uvs)| f64::from(doubled_area(uvs).abs()) / 2.0).sum();
        let count = corners.iter().flatten().count();
        let boxes = corners.into_iter().map(Option::unwrap_or_default).map(|(low, high)| (low, high - low)).collect();
        Self { boxes, count, area: (area as f32).max(f32::MIN_POSITIVE) }
    }

    /// As the factors of the scale squared, of the scale, and of one. Each island is taken to have its box's perimeter.
    fn cost(&self, margin: f32) -> [f32; 3] {
        let gap = 2.0 * margin + 0.5;
        let sides: f32 = self.boxes.iter().map(|(_, size)| size.sum()).sum();
        [self.area, sides * gap, self.count as f32 * gap * gap]
    }

    fn cells_taken(&self, scale: f32, margin: f32) -> f32 {
        let [a, b, c] = self.cost(margin);
        (a * scale + b) * scale + c
    }

    /// `None` if the gaps alone take more.
    fn scale_to_take(&self, cells: f32, margin: f32) -> Option<f32> {
        let [a, b, c] = self.cost(margin);
        (cells > c).then(|| 2.0 * (cells - c) / (b + (b * b + 4.0 * a * (cells - c)).sqrt()))
    }

    fn outlines(&self, cuts: &[Cut], scale: f32, margin: f32) -> Vec<Outline> {
        let empty = |(_, size): &(Vec2, Vec2)| {
            let size = cells_across(size * scale, margin);
            Outline { size, is_taken: vec![false; size[0] * size[1]] }
        };
        let mut outlines: Vec<Outline> = self.boxes.iter().map(empty).collect();
        for (island, [a, b, c]) in triangles(cuts) {
            let within = |uv: Vec2| ((uv - self.boxes[island].0) * scale).add_scalar(margin);
            outlines[island].cover([within(a), within(b), within(c)], margin);
        }
        outlines
    }
}

fn triangles(cuts: &[Cut]) -> impl Iterator<Item = (usize, [Vec2; 3])> {
    cuts.iter().flat_map(|cut| {
        cut.triangles.iter().filter_map(|&[a, b, c]| {
            Some((cut.islands[a as usize]? as usize, [cut.uvs[a as usize], cut.uvs[b as usize], cut.uvs[c as usize]]))
        })
    })
}

/// The cells that an island and its margin touch, row by row.
struct Outline {
    size: [usize; 2],
    is_taken: Vec<bool>,
}

/// Cells side by side in one row of an outline.
#[derive(Clone, Copy)]
struct Run {
    row: usize,
    start: usize,
    length: usize,
}

impl Outline {
    fn cover(&mut self, corners @ [a, b, c]: [Vec2; 3], margin: f32) {
        let cells = |low: f32, high: f32, side: usize| {
            ((low - margin) as usize).min(side - 1)..=((high + margin) as usize).min(side - 1)
        };
        let (low, high, [width, height]) = (a.inf(&b).inf(&c), a.sup(&b).sup(&c), self.size);
        let is_small = (high - low).min() < 1.0;
        for row in cells(low.y, high.y, height) {
            let band = [row as f32 - margin, row as f32 + 1.0 + margin];
            let [left, right] = if is_small { [low.x, high.x] } else { span_within(corners, band) };
            if left <= right {
                self.is_taken[row * width..][cells(left, right, width)].fill(true);
            }
        }
    }

    /// After so many quarter turns: its size, and its runs with the longest first.
    fn runs(&self, turns: usize) -> ([usize; 2], Vec<Run>) {
        let [width, height] = self.size;
        let [across, down] = if turns.is_multiple_of(2) { [width, height] } else { [height, width] };
        let is_taken = |x: usize, y: usize| match turns {
            0 => self.is_taken[y * width + x],
            1 => self.is_taken[(height - 1 - x) * width + y],
            2 => self.is_taken[(height - 1 - y) * width + width - 1 - x],
            _ => self.is_taken[x * width + width - 1 - y],
        };
        let mut runs: Vec<Run> = Vec::new();
        for (x, row) in (0..down).flat_map(|y| (0..across).map(move |x| (x, y))).filter(|&(x, y)| is_taken(x, y)) {
            match runs.last_mut().filter(|last| last.row == row && last.start + last.length == x) {
                Some(last) => last.length += 1,
                None => runs.push(Run { row, start: x, length: 1 }),
            }
        }
        // Rows that lie far apart rule out more places than neighbours do.
        runs.sort_by_key(|run| (std::cmp::Reverse(run.length.ilog2()), run.row.reverse_bits()));
        ([across, down], runs)
    }
}

/// From where to where a triangle reaches across, between two heights.
fn span_within([a, b, c]: [Vec2; 3], [top, bottom]: [f32; 2]) -> [f32; 2] {
    let mut span = [f32::MAX, f32::MIN];
    for [from, to] in [[a, b], [b, c], [c, a]] {
        if from.y.max(to.y) >= top && from.y.min(to.y) <= bottom {
            for end in [from, to] {
                let y = end.y.clamp(top, bottom);
                let x = if y == end.y { end.x } else { from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y) };
                span = [span[0].min(x), span[1].max(x)];
            }
        }
    }
    span
}

#[derive(Clone, Copy, Default)]
struct Place {
    cell: [usize; 2],
    turns: usize,
}

/// Into a strip of this width. Returns each one's place, and the height that they reach.
fn nest(outlines: &[Outline], width: usize) -> (Vec<Place>, usize) {
    let mut order: Vec<usize> = (0..outlines.len()).filter(|&index| outlines[index].is_taken.contains(&true)).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(outlines[index].size.iter().product::<usize>()));
    let (mut strip, mut places) = (Strip::new(width), vec![Place::default(); outlines.len()]);
    // Where an outline found no room, one of about its size is not tried again.
    let (mut searched, mut height) = (HashMap::new(), 0);
    for index in order {
        let mut best: Option<(usize, Place, Vec<Run>)> = None;
        for turns in 0..4 {
            let (size, runs) = outlines[index].runs(turns);
            let kind = [size[0], size[1], runs.iter().map(|run| run.length).sum()].map(|count| roughly(count.max(1)));
            let first: &mut usize = searched.entry(kind).or_default();
            let end = best.as_ref().map_or(usize::MAX, |(bottom, ..)| bottom - size[1].min(*bottom));
            let found = (*first..end).find_map(|y| Some([strip.first_fit(&runs, size, y)?, y]));
            *first = found.map_or(end.max(*first), |[_, y]| y);
            best = found.map(|cell| (cell[1] + size[1], Place { cell, turns }, runs)).or(best);
        }
        if let Some((bottom, place, runs)) = best {
            strip.take(&runs, place.cell);
            (places[index], height) = (place, height.max(bottom));
        }
    }
    (places, height)
}

/// Its first three bits.
fn roughly(count: usize) -> usize {
    let dropped = count.ilog2().saturating_sub(2);
    count >> dropped << dropped
}

/// A bit for each cell of a row.
#[derive(Clone, Copy)]
struct Cells([u64; WORDS]);

impl Cells {
    fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    fn first(count: usize) -> Self {
        Self(std::array::from_fn(|word| !u64::MAX.unbounded_shl(count.saturating_sub(word * 64) as u32)))
    }

    /// Those of these that lie `distance` before one of the others.
    fn before(mut self, others: &Self, distance: usize) -> Self {
        let mut padded = [0; 2 * WORDS + 1];
        padded[..WORDS].copy_from_slice(&others.0);
        let (words, bits) = (&padded[(distance / 64).min(WORDS)..][..=WORDS], (distance % 64) as u32);
        for (word, own) in self.0.iter_mut().enumerate() {
            *own &= words[word] >> bits | words[word + 1] << 1 << (63 - bits);
        }
        self
    }
}

#[derive(Clone)]
struct Row {
    /// For each power of two, the cells from which so many are free.
    free: [Cells; MOST_CELLS.ilog2() as usize + 1],
    /// How many of those have any.
    powers: usize,
}

impl Row {
    fn new(free: Cells) -> Self {
        let mut row = Self { free: [Cells::first(0); _], powers: 0 };
        row.set(free);
        row
    }

    fn set(&mut self, mut free: Cells) {
        let earlier = std::mem::take(&mut self.powers);
        while !free.is_empty() && self.powers < self.free.len() {
            self.free[self.powers] = free;
            free = free.before(&free, 1 << self.powers);
            self.powers += 1;
        }
        self.free[self.powers..earlier.max(self.powers)].fill(Cells::first(0));
    }
}

struct Strip {
    width: usize,
    rows: Vec<Row>,
    empty: Row,
}

impl Strip {
    fn new(width: usize) -> Self {
        Self { width, rows: Vec::new(), empty: Row::new(Cells::first(width)) }
    }

    /// The leftmost place for an outline whose top is at `y`.
    fn first_fit(&self, runs: &[Run], size: [usize; 2], y: usize) -> Option<usize> {
        let is_crowded =
            |run: &Run| self.rows.get(y + run.row).is_some_and(|row| row.powers <= run.length.ilog2() as usize);
        if runs.iter().take(4).any(is_crowded) {
            return None;
        }
        let mut places = self.empty.free[0].before(&self.empty.free[0], size[0].min(self.width) - 1);
        for run in runs {
            let Some(Row { free, .. }) = self.rows.get(y + run.row) else { continue };
            // Two stretches of a power of two cover the run between them.
            let power = run.length.ilog2() as usize;
            places = places.before(&free[power], run.start).before(&free[power], run.start + run.length - (1 << power));
            (!places.is_empty()).then_some(())?;
        }
        let word = places.0.iter().position(|word| *word != 0)?;
        Some(word * 64 + places.0[word].trailing_zeros() as usize)
    }

    fn take(&mut self, runs: &[Run], [x, y]: [usize; 2]) {
        for run in runs {
            self.rows.resize_with(self.rows.len().max(y + run.row + 1), || self.empty.clone());
            let (mut free, [before, through]) =
                (self.rows[y + run.row].free[0], [0, run.length].map(|end| Cells::first(x + run.start + end)));
            (0..WORDS).for_each(|word| free.0[word] &= before.0[word] | !through.0[word]);
            self.rows[y + run.row].set(free);
        }
    }
}
