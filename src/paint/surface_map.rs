//! Where each texel of a texture lies on a model.

use std::sync::Arc;

use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::raster::{TILE, TILE_TEXELS, tile_grid, tile_origin};
use crate::geometry::uv::{barycentric, doubled_area};
use crate::geometry::{Affine, Bounds, Mesh, Vec2, Vec3, closest_on_segment, unit};

/// Texels this close to an island take its nearest edge point, so that filtering and mipmaps show no seam.
const GUTTER: f32 = 8.0;
/// A triangle that wraps around the texture more often than this takes paint on these first repeats only.
const MOST_REPEATS: i32 = 4;

/// A mesh with paint UVs, and where it lies in its model.
#[derive(Clone)]
pub struct Piece {
    pub mesh: Arc<Mesh>,
    pub placed: Affine,
}

/// A triangle that can take paint.
pub(super) struct Facet {
    pub piece: u32,
    pub triangle: u32,
    pub corners: [Vec3; 3],
    pub normal: Vec3,
    /// The side of a texel, in the model's units.
    pub texel_size: f32,
}

/// One texel on one facet. Where UVs overlap, a texel has several.
pub(super) struct Sample {
    /// Within its tile.
    pub texel: u16,
    pub facet: u32,
    pub weights: Vec3,
}

pub struct SurfaceMap {
    pub(super) size: [u32; 2],
    pub(super) facets: Vec<Facet>,
    /// For each tile, the facets that touch it, with their corners in that tile's texels.
    tiles: Vec<Vec<(u32, [Vec2; 3])>>,
    tree: Bvh,
    /// Triangles whose UVs are not finite or have no area.
    pub unusable: usize,
}

impl SurfaceMap {
    pub fn new(pieces: &[Piece], size: [u32; 2]) -> Self {
        let [across, down] = tile_grid(size);
        let tiles = vec![Vec::new(); (across * down) as usize];
        let mut bounds = vec![Bounds::EMPTY; tiles.len()];
        let mut map = Self { size, facets: Vec::new(), tiles, tree: Bvh::new(), unusable: 0 };
        let texels = Vec2::new(size[0] as f32, size[1] as f32);
        for (Piece { mesh, placed }, piece) in
            pieces.iter().zip(0..).filter(|(piece, _)| !piece.mesh.paint_uvs.is_empty())
        {
            let facing = if placed.mirrors() { -1.0 } else { 1.0 };
            for (&vertices, triangle) in mesh.triangles.iter().zip(0..) {
                let corners = mesh.corners(vertices).map(|corner| placed.point(corner));
                let cross = (corners[1] - corners[0]).cross(&(corners[2] - corners[0]));
                let Some(normal) = unit(cross * facing) else { continue };
                let uvs = vertices.map(|vertex| mesh.paint_uvs[vertex as usize]);
                let uvs = uvs.map(|uv| (uv - uvs[0].map(f32::floor)).component_mul(&texels));
                let texel_size = (cross.norm() / doubled_area(uvs).abs()).sqrt();
                if texel_size.is_normal() {
                    map.file(Facet { piece, triangle, corners, normal, texel_size }, uvs, &mut bounds);
                } else {
                    map.unusable += 1;
                }
            }
        }
        // The tree cannot hold empty bounds, so unused tiles lie at some used tile's corner, where they are harmless.
        let spare =
            Bounds::of([bounds.iter().find(|bounds| !bounds.is_empty()).map_or(Vec3::zeros(), |bounds| bounds.min)]);
        let leaves: Vec<_> =
            bounds.into_iter().map(|bounds| if bounds.is_empty() { spare } else { bounds }.into()).collect();
        map.tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves);
        map
    }

    /// Lists the facet in every tile that it or its gutter touches, wrapping around the texture's sides.
    fn file(&mut self, facet: Facet, uvs: [Vec2; 3], bounds: &mut [Bounds]) {
        let (low, high) = reach(uvs, GUTTER);
        let crossed = |axis: usize| {
            let side = self.size[axis] as f32;
            let first = (low[axis] / side).floor() as i32;
            let repeats = first..=((high[axis] / side).floor() as i32).min(first.saturating_add(MOST_REPEATS));
            repeats.flat_map(move |repeat| {
                let shift = repeat as f32 * side;
                let tile = |at: f32| (at - shift).clamp(0.0, side - 1.0) as u32 / TILE;
                (tile(low[axis])..=tile(high[axis])).map(move |tile| (tile, shift + (tile * TILE) as f32))
            })
        };
        let whole = Bounds::of(facet.corners);
        let (columns, rows) = (crossed(0), crossed(1));
        for ((column, x), (row, y)) in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
            let local = uvs.map(|uv| uv - Vec2::new(x, y));
            let (near, far) = (-GUTTER, TILE as f32 + GUTTER);
            let weights =
                [[near, near], [far, near], [near, far], [far, far]].map(|corner| barycentric(corner.into(), local));
            if (0..3).any(|corner| weights.iter().all(|weights| weights[corner] < 0.0)) {
                continue;
            }
            let tile = (row * tile_grid(self.size)[0] + column) as usize;
            let spanned = Bounds::of(weights.map(|weights| facet.position(weights)));
            let within = |point: Vec3| point.sup(&whole.min).inf(&whole.max);
            bounds[tile] = bounds[tile].union(Bounds { min: within(spanned.min), max: within(spanned.max) });
            self.tiles[tile].push((self.facets.len() as u32, local));
        }
        self.facets.push(facet);
    }

    pub(super) fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    /// The used tiles whose 3D bounds pass `test`.
    pub(super) fn tiles_where(&self, test: impl Fn(Bounds) -> bool) -> impl Iterator<Item = usize> {
        let found = self.tree.leaves(move |node| test(node.aabb().into())).map(|tile| tile as usize);
        found.filter(|&tile| !self.tiles[tile].is_empty())
    }

    /// The texels of a tile that lie on a facet or in its gutter. A facet smaller than a texel has only a gutter.
    pub(super) fn samples(&self, tile: usize) -> Vec<Sample> {
        let origin = tile_origin(self.size, tile);
        let texels_near = |uvs: [Vec2; 3], margin: f32| {
            let (low, high) = reach(uvs, margin);
            let span = |axis: usize| {
                low[axis].max(0.0) as u32..(high[axis].ceil() as u32).min(TILE).min(self.size[axis] - origin[axis])
            };
            let across = span(0);
            let centre = |x: u32, y: u32| ((y * TILE + x) as u16, Vec2::new(x as f32 + 0.5, y as f32 + 0.5));
            span(1).flat_map(move |y| across.clone().map(move |x| centre(x, y)))
        };
        let mut samples = Vec::new();
        let mut gaps = [GUTTER; TILE_TEXELS];
        for &(facet, uvs) in &self.tiles[tile] {
            for (texel, centre) in texels_near(uvs, 0.0) {
                let weights = barycentric(centre, uvs);
                if weights.min() >= 0.0 {
                    gaps[usize::from(texel)] = 0.0;
                    samples.push(Sample { texel, facet, weights });
                }
            }
        }
        if gaps.iter().all(|&gap| gap == 0.0) {
            return samples;
        }
        let mut gutter = Vec::new();
        for &(facet, uvs) in &self.tiles[tile] {
            for (texel, centre) in texels_near(uvs, GUTTER) {
                let least = &mut gaps[usize::from(texel)];
                if *least > 0.0 {
                    let (gap, weights) = nearest_edge_point(centre, uvs);
                    if gap < *least + TIE {
                        *least = gap.clamp(f32::MIN_POSITIVE, *least);
                        gutter.push((gap, Sample { texel, facet, weights }));
                    }
                }
            }
        }
        // Overlapping islands are equally near to their gutter, and each must be able to paint it.
        const TIE: f32 = 0.01;
        samples.extend(
            gutter
                .into_iter()
                .filter(|(gap, sample)| *gap < gaps[usize::from(sample.texel)] + TIE)
                .map(|(_, sample)| sample),
        );
        samples
    }
}

impl SurfaceMap {
    /// More samples, for texels that filtering reads on a facet although they lie on a distant part of the surface.
    ///
    /// That happens on slivers thinner than a texel, and where islands touch. Without these a stroke has cracks there.
    pub(super) fn spill(&self, tile: usize, samples: &[Sample]) -> Vec<Sample> {
        let mut places: Vec<Vec<Vec3>> = vec![Vec::new(); TILE_TEXELS];
        samples.iter().for_each(|sample| {
            places[usize::from(sample.texel)].push(self.facets[sample.facet as usize].position(sample.weights))
        });
        let mut spilt = Vec::new();
        for &(index, uvs) in &self.tiles[tile] {
            let facet = &self.facets[index as usize];
            let edges = [0, 1, 2].map(|from| {
                ((uvs[(from + 1) % 3] - uvs[from]).norm(), (facet.corners[(from + 1) % 3] - facet.corners[from]).norm())
            });
            let (longest, length) =
                edges.into_iter().fold((0.0, 0.0), |best, edge| if edge.0 > best.0 { edge } else { best });
            let is_thin = doubled_area(uvs).abs() < 3.0 * longest;
            let distant = (length / longest).min(facet.texel_size) * if is_thin { 2.0 } else { 8.0 };
            let (low, high) = reach(uvs, 1.5);
            let span = |axis: usize| low[axis].max(0.0) as u32..(high[axis].ceil() as u32).min(TILE);
            for (x, y) in span(1).flat_map(|y| span(0).map(move |x| (x, y))) {
                let (texel, centre) = ((y * TILE + x) as u16, Vec2::new(x as f32 + 0.5, y as f32 + 0.5));
                if barycentric(centre, uvs).min() < 0.0 {
                    let ((gap, weights), known) = (nearest_edge_point(centre, uvs), &mut places[usize::from(texel)]);
                    if gap < 1.0
                        && !known.is_empty()
                        && known.iter().all(|place| (place - facet.position(weights)).norm() > distant)
                    {
                        known.push(facet.position(weights));
                        spilt.push(Sample { texel, facet: index, weights });
                    }
                }
            }
        }
        spilt
    }
}

impl Facet {
    pub fn position(&self, weights: Vec3) -> Vec3 {
        self.corners[0] * weights.x + self.corners[1] * weights.y + self.corners[2] * weights.z
    }
}

fn reach([a, b, c]: [Vec2; 3], margin: f32) -> (Vec2, Vec2) {
    (a.inf(&b).inf(&c).add_scalar(-margin), a.sup(&b).sup(&c).add_scalar(margin))
}

/// The distance to a triangle's outline, and the corner weights there.
fn nearest_edge_point(point: Vec2, corners: [Vec2; 3]) -> (f32, Vec3) {
    let on_edge = |from: usize, to: usize| {
        let share = closest_on_segment(point.push(0.0), corners[from].push(0.0), corners[to].push(0.0));
        let gap = (corners[from].lerp(&corners[to], share) - point).norm();
        (gap, Vec3::ith(from, 1.0 - share) + Vec3::ith(to, share))
    };
    [on_edge(1, 2), on_edge(2, 0)]
        .into_iter()
        .fold(on_edge(0, 1), |best, other| if other.0 < best.0 { other } else { best })
}
