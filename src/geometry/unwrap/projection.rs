//! Islands for a dense mesh. Each grows from a seed over the triangles that face about its way, and is projected along that.
//!
//! A scan's triangles tilt at random, so they are judged by smoothed normals. Their own need only not turn them over.

use anyhow::Result;

use super::{Cut, area_of};
use crate::geometry::uv::{Patch, barycentric};
use crate::geometry::{Mesh, Vec2, Vec3, face_normal, perpendicular, unit};
use crate::jobs::Progress;

/// The least cosines between an island's axis and a triangle's smoothed normal, and its own.
const LEAST_SMOOTH: f32 = 0.72;
const LEAST_OWN: f32 = 0.3;
/// An island with less than this share of the triangles is a speck, and joins its neighbours wherever it can.
const SPECK: f32 = 0.0005;
/// So many triangles about a seed choose its island's axis.
const SURVEYED: usize = 20_000;
const SMOOTHINGS: usize = 6;
/// Cells across the map of depths that keeps an island from winding over itself.
const CELLS: usize = 1024;
/// Two triangles of an island that lie more cells apart than this over one cell are on different sheets.
const SHEET: f32 = 6.0;
const NONE: u32 = u32::MAX;

pub fn cut(patches: &[Patch], progress: &Progress) -> Result<Vec<Cut>> {
    let mut growth = Growth::default();
    let cell = area_of(patches).sqrt() / CELLS as f32;
    let cut = |(index, patch): (usize, &Patch)| {
        let report = |share: f32| progress.reach(0.6 * (index as f32 + share) / patches.len() as f32);
        let positions = patch.mesh.positions.iter().map(|&position| patch.placed.point(position) / cell).collect();
        let fabric = Fabric::new(positions, &patch.mesh.triangles);
        report(0.4)?;
        let islands = growth.islands_of(&fabric, |share| report(0.4 + 0.5 * share))?;
        Ok(growth.cut(&fabric, &islands))
    };
    patches.iter().enumerate().map(cut).collect()
}

/// A mesh, measured in cells, with how its triangles hang together.
struct Fabric<'a> {
    positions: Vec<Vec3>,
    triangles: &'a [[u32; 3]],
    /// Across each edge, or `NONE`.
    neighbours: Vec<[u32; 3]>,
    /// Zero for a triangle with no area.
    normals: Vec<Vec3>,
    smooth_normals: Vec<Vec3>,
}

impl<'a> Fabric<'a> {
    fn new(positions: Vec<Vec3>, triangles: &'a [[u32; 3]]) -> Self {
        let normal = |triangle: &[u32; 3]| face_normal(triangle.map(|vertex| positions[vertex as usize]));
        let normals: Vec<Vec3> = triangles.iter().map(|triangle| normal(triangle).unwrap_or_default()).collect();
        let neighbours = neighbours(&Mesh::welded(positions.iter().copied()), triangles);
        let mut smooth_normals = normals.clone();
        for _ in 0..SMOOTHINGS {
            let mean = |(own, around): (&Vec3, &[u32; 3])| {
                let others = around.iter().filter_map(|&other| smooth_normals.get(other as usize));
                unit(others.fold(*own, |sum, other| sum + other)).unwrap_or(*own)
            };
            smooth_normals = smooth_normals.iter().zip(&neighbours).map(mean).collect();
        }
        Self { positions, triangles, neighbours, normals, smooth_normals }
    }

    fn around(&self, triangle: usize) -> impl Iterator<Item = usize> {
        self.neighbours[triangle].into_iter().filter(|other| *other != NONE).map(|other| other as usize)
    }
}

/// Two triangles are neighbours if they run along one edge in opposite ways.
fn neighbours(welded: &[u32], triangles: &[[u32; 3]]) -> Vec<[u32; 3]> {
    /// More edges than this at one vertex are not worth searching.
    const MOST_AT_VERTEX: usize = 64;
    let corners = triangles.as_flattened();
    let ends = |edge: usize| [edge, edge - edge % 3 + (edge + 1) % 3].map(|corner| welded[corners[corner] as usize]);
    // The edges that leave each vertex, as a linked list.
    let (mut first, mut next) = (vec![NONE; welded.len()], vec![NONE; corners.len()]);
    for (edge, next) in next.iter_mut().enumerate() {
        *next = std::mem::replace(&mut first[ends(edge)[0] as usize], edge as u32);
    }
    let across = |edge: usize| {
        let [from, to] = ends(edge);
        let listed = |edge: u32| (edge != NONE).then_some(edge as usize);
        let leaving = std::iter::successors(listed(first[to as usize]), |&other| listed(next[other]));
        leaving.take(MOST_AT_VERTEX).find(|&other| ends(other)[1] == from).map_or(NONE, |other| other as u32 / 3)
    };
    (0..triangles.len()).map(|triangle| [0, 1, 2].map(|edge| across(3 * triangle + edge))).collect()
}

/// An island's plane.
struct Plane {
    origin: Vec3,
    axes: [Vec3; 3],
}

impl Plane {
    /// Across, up, and out of it.
    fn place(&self, point: Vec3) -> Vec3 {
        let ([across, up, out], away) = (self.axes, point - self.origin);
        Vec3::new(across.dot(&away), up.dot(&away), out.dot(&away))
    }
}

struct Growth {
    planes: Vec<Plane>,
    /// For each cell, the last island that lay on it, and how far out of its plane. The cells repeat.
    depths: Vec<(u32, f32)>,
}

impl Default for Growth {
    fn default() -> Self {
        Self { planes: Vec::new(), depths: vec![(NONE, 0.0); CELLS * CELLS] }
    }
}

impl Growth {
    /// For each triangle.
    fn islands_of(&mut self, fabric: &Fabric, report: impl Fn(f32) -> Result<()>) -> Result<Vec<u32>> {
        let count = fabric.triangles.len();
        let (mut islands, mut members, mut specks) = (vec![NONE; count], Vec::new(), Vec::new());
        let mut done = 0;
        for seed in 0..count {
            if islands[seed] == NONE {
                self.grow(fabric, seed, LEAST_SMOOTH, &mut islands, &mut members);
                specks.extend(members.iter().filter(|_| (members.len() as f32) < SPECK * count as f32));
                done += members.len();
                report(done as f32 / count as f32)?;
            }
        }
        specks.iter().for_each(|&triangle: &usize| islands[triangle] = NONE);
        self.absorb(fabric, &specks, &mut islands);
        for &seed in &specks {
            if islands[seed] == NONE {
                self.grow(fabric, seed, -1.0, &mut islands, &mut members);
            }
        }
        Ok(islands)
    }

    /// Twice: first to find which way the surface about the seed faces on the whole, and then along that.
    fn grow(&mut self, fabric: &Fabric, seed: usize, least_smooth: f32, islands: &mut [u32], members: &mut Vec<usize>) {
        let (own, origin) = (fabric.normals[seed], fabric.positions[fabric.triangles[seed][0] as usize]);
        let mut way = fabric.smooth_normals[seed];
        for is_final in [false, true] {
            let axis = unit(way).filter(|axis| axis.dot(&own) > LEAST_OWN).or(unit(own)).unwrap_or(Vec3::z());
            let (island, across) = (self.planes.len() as u32, perpendicular(axis));
            self.planes.push(Plane { origin, axes: [across, axis.cross(&across), axis] });
            self.lay(fabric, seed, island);
            islands[seed] = island;
            members.clear();
            members.push(seed);
            let mut next = 0;
            while let Some(&triangle) = members.get(next).filter(|_| is_final || next < SURVEYED) {
                for other in fabric.around(triangle) {
                    let is_free = islands[other] == NONE && fabric.smooth_normals[other].dot(&axis) >= least_smooth;
                    if is_free && self.faces(fabric, other, island) && (!is_final || self.lay(fabric, other, island)) {
                        islands[other] = island;
                        members.push(other);
                    }
                }
                next += 1;
            }
            if !is_final {
                way = members.iter().map(|&triangle| fabric.normals[triangle]).sum();
                members.iter().for_each(|&triangle| islands[triangle] = NONE);
            }
        }
    }

    /// Gives loose triangles to the islands beside them.
    fn absorb(&self, fabric: &Fabric, loose: &[usize], islands: &mut [u32]) {
        let mut waiting = std::collections::VecDeque::from_iter(loose.iter().copied());
        while let Some(triangle) = waiting.pop_front() {
            let mut beside = fabric.around(triangle).map(|other| islands[other]).filter(|island| *island != NONE);
            if islands[triangle] == NONE
                && let Some(island) = beside.find(|&island| self.faces(fabric, triangle, island))
            {
                drop(beside);
                islands[triangle] = island;
                waiting.extend(fabric.around(triangle).filter(|&other| islands[other] == NONE));
            }
        }
    }

    fn faces(&self, fabric: &Fabric, triangle: usize, island: u32) -> bool {
        let normal = fabric.normals[triangle];
        normal.dot(&self.planes[island as usize].axes[2]) >= LEAST_OWN || normal == Vec3::zeros()
    }

    /// Notes a triangle's depths, unless its island has another sheet there. Returns whether it did.
    fn lay(&mut self, fabric: &Fabric, triangle: usize, island: u32) -> bool {
        let plane = &self.planes[island as usize];
        let [a, b, c] = fabric.triangles[triangle].map(|vertex| plane.place(fabric.positions[vertex as usize]));
        let whole = |value: f32| value.floor() as i32;
        let cell = |x: i32, y: i32| (y as usize % CELLS) * CELLS + x as usize % CELLS;
        let (middle, low, high) = ((a + b + c) / 3.0, a.inf(&b).inf(&c), a.sup(&b).sup(&c));
        // A small triangle has only the cell of its middle.
        let is_large = (high - low).xy().max() > 2.0;
        let span = |axis: usize| if is_large { whole(low[axis])..whole(high[axis]) + 1 } else { 0..0 };
        let under = |(x, y): (i32, i32)| {
            let weights = barycentric(Vec2::new(x as f32 + 0.5, y as f32 + 0.5), [a.xy(), b.xy(), c.xy()]);
            (weights.min() > 0.0).then(|| (cell(x, y), weights.dot(&Vec3::new(a.z, b.z, c.z))))
        };
        let cells = || {
            let inner = span(1).take(CELLS).flat_map(|y| span(0).take(CELLS).map(move |x| (x, y))).filter_map(under);
            inner.chain([(cell(whole(middle.x), whole(middle.y)), middle.z)])
        };
        let is_clear =
            cells().all(|(cell, depth)| self.depths[cell].0 != island || (self.depths[cell].1 - depth).abs() < SHEET);
        cells().filter(|_| is_clear).for_each(|(cell, depth)| self.depths[cell] = (island, depth));
        is_clear
    }

    /// A vertex is split for each island that it is on.
    fn cut(&self, fabric: &Fabric, islands: &[u32]) -> Cut {
        let mut cut = Cut { sources: Vec::new(), triangles: Vec::new(), uvs: Vec::new(), islands: Vec::new() };
        let (mut firsts, mut others) = (vec![None; fabric.positions.len()], foldhash::HashMap::default());
        for (triangle, &island) in fabric.triangles.iter().zip(islands) {
            let corners = triangle.map(|vertex| {
                let next = cut.sources.len() as u32;
                let made = match *firsts[vertex as usize].get_or_insert((island, next)) {
                    (own, first) if own == island => first,
                    _ => *others.entry((vertex, island)).or_insert(next),
                };
                if made == next {
                    // V runs down an image.
                    let place = self.planes[island as usize].place(fabric.positions[vertex as usize]);
                    cut.sources.push(vertex);
                    cut.uvs.push(Vec2::new(place.x, -place.y));
                    cut.islands.push(Some(island));
                }
                made
            });
            cut.triangles.push(corners);
        }
        cut
    }
}
