//! Where each texel of a texture lies on a model.

use std::sync::Arc;

use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::footprint::{Footprint, Rows, first_bits, texels_of};
use super::raster::{TILE, TILE_TEXELS, tile_grid, tile_origin};
use crate::geometry::uv::{barycentric, doubled_area};
use crate::geometry::{Affine, Bounds, Mesh, Vec2, Vec3, unit};

/// Texels this close to an island take its nearest edge point, so that filtering and mipmaps show no seam.
pub(super) const GUTTER: f32 = 8.0;
/// A triangle that wraps around the texture more often than this takes paint on these first repeats only.
const MOST_REPEATS: i32 = 4;

/// A mesh with paint UVs, and where it lies in its model.
#[derive(Clone)]
pub struct Piece {
    pub mesh: Arc<Mesh>,
    pub placed: Affine,
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.mesh, &other.mesh) && self.placed == other.placed
    }
}

impl Piece {
    pub(super) fn paint_uvs(&self, triangle: u32) -> Option<[Vec2; 3]> {
        let [a, b, c] = self.mesh.triangles[triangle as usize].map(|vertex| self.mesh.paint_uvs.get(vertex as usize));
        Some([*a?, *b?, *c?])
    }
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
pub(super) struct TexelSample {
    /// Within its tile.
    pub texel: u16,
    pub facet: u32,
    pub weights: Vec3,
}

/// What some texels have in common, which lets a dab pass them all by.
#[derive(Clone, Copy)]
pub(super) struct Hull {
    pub positions: Bounds,
    pub normals: Bounds,
    /// The largest.
    pub texel_size: f32,
}

impl Hull {
    pub const EMPTY: Self = Self { positions: Bounds::EMPTY, normals: Bounds::EMPTY, texel_size: 0.0 };

    #[inline]
    pub fn union(self, other: Self) -> Self {
        let (positions, normals) = (self.positions.union(other.positions), self.normals.union(other.normals));
        Self { positions, normals, texel_size: self.texel_size.max(other.texel_size) }
    }
}

pub struct SurfaceMap {
    pub(super) size: [u32; 2],
    pub(super) facets: Vec<Facet>,
    /// For each tile, the facets that touch it, with their corners in that tile's texels.
    tiles: Vec<Vec<(u32, [Vec2; 3])>>,
    /// Facets of one tile that lie close together, with that tile. A tile of a level holds islands from all over it, and
    /// one box around those would meet every dab.
    clusters: Vec<(usize, Hull)>,
    /// Of the clusters.
    tree: Bvh,
    /// For each tile, around all of its texels.
    pub(super) tile_bounds: Vec<Bounds>,
    pub(super) largest_texel: f32,
    /// Triangles whose UVs are not finite or have no area.
    pub unusable: usize,
}

impl SurfaceMap {
    pub fn new(pieces: &[Piece], size: [u32; 2]) -> Self {
        let [across, down] = tile_grid(size);
        let tiles = vec![Vec::new(); (across * down) as usize];
        let mut last_clusters = vec![None; tiles.len()];
        let tile_bounds = vec![Bounds::EMPTY; tiles.len()];
        let mut map = Self {
            size,
            facets: Vec::new(),
            tiles,
            tile_bounds,
            clusters: Vec::new(),
            tree: Bvh::new(),
            largest_texel: 0.0,
            unusable: 0,
        };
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
                    map.file(Facet { piece, triangle, corners, normal, texel_size }, uvs, &mut last_clusters);
                } else {
                    map.unusable += 1;
                }
            }
        }
        let leaves: Vec<_> = map.clusters.iter().map(|(_, hull)| hull.positions.into()).collect();
        map.tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves);
        map
    }

    /// Lists the facet in every tile that it or its gutter touches, wrapping around the texture's sides.
    fn file(&mut self, facet: Facet, uvs: [Vec2; 3], last_clusters: &mut [Option<usize>]) {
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
            let hull = Hull {
                positions: Bounds { min: within(spanned.min), max: within(spanned.max) },
                normals: Bounds { min: facet.normal, max: facet.normal },
                texel_size: facet.texel_size,
            };
            let joined = last_clusters[tile].map(|last| (last, self.clusters[last].1.union(hull)));
            match joined.filter(|(_, joined)| joined.positions.radius() <= TILE as f32 * facet.texel_size) {
                Some((last, joined)) => self.clusters[last].1 = joined,
                None => {
                    last_clusters[tile] = Some(self.clusters.len());
                    self.clusters.push((tile, hull));
                }
            }
            self.tile_bounds[tile] = self.tile_bounds[tile].union(hull.positions);
            self.tiles[tile].push((self.facets.len() as u32, local));
        }
        self.largest_texel = self.largest_texel.max(facet.texel_size);
        self.facets.push(facet);
    }

    pub(super) fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    /// The tiles that hold a triangle for which `test(piece, triangle)` holds.
    pub(super) fn tiles_with(&self, test: impl Fn(u32, u32) -> bool) -> impl Iterator<Item = usize> {
        let passes = move |&(facet, _): &(u32, [Vec2; 3])| {
            let Facet { piece, triangle, .. } = self.facets[facet as usize];
            test(piece, triangle)
        };
        (0..self.tiles.len()).filter(move |&tile| self.tiles[tile].iter().any(&passes))
    }

    /// The tiles with texels that pass `test`. All bounds around those must pass `is_near`.
    pub(super) fn tiles_where(&self, is_near: impl Fn(Bounds) -> bool, test: impl Fn(&Hull) -> bool) -> Vec<usize> {
        let near = self.tree.leaves(move |node| is_near(node.aabb().into())).map(|leaf| &self.clusters[leaf as usize]);
        let mut tiles: Vec<usize> = near.filter(|(_, hull)| test(hull)).map(|(tile, _)| *tile).collect();
        tiles.sort_unstable();
        tiles.dedup();
        tiles
    }

    pub(super) fn footprints(&self, tile: usize) -> impl Iterator<Item = (u32, Footprint)> {
        self.tiles[tile].iter().map(|&(facet, corners)| (facet, Footprint::new(corners)))
    }

    /// The texels of a tile that are sure to be on a facet or in its gutter.
    pub(super) fn coverage(&self, tile: usize) -> Rows {
        let mut rows = [0; TILE as usize];
        for (_, footprint) in self.footprints(tile) {
            footprint.rows(GUTTER / 2.0).for_each(|y| rows[y] |= footprint.row(y, GUTTER / 2.0));
        }
        rows
    }

    /// The texels of a tile that lie on a facet or in its gutter. A facet smaller than a texel has only a gutter.
    pub(super) fn samples(&self, tile: usize) -> Vec<TexelSample> {
        self.samples_within(tile, GUTTER)
    }

    /// With a gutter that is only so many texels wide.
    pub(super) fn samples_within(&self, tile: usize, margin: f32) -> Vec<TexelSample> {
        let mut samples = Vec::with_capacity(TILE_TEXELS + TILE as usize);
        let gutter = self.scan(tile, margin, |facet, footprint, y, row| {
            let sample =
                |(texel, centre)| TexelSample { texel: texel as u16, facet, weights: footprint.weights(centre) };
            samples.extend(texels_of(row, y).map(sample));
        });
        samples.extend(gutter);
        samples
    }

    /// Hands `visit` each facet's texels a row at a time, and returns the others that are within `margin` of a facet.
    pub(super) fn scan(
        &self,
        tile: usize,
        margin: f32,
        mut visit: impl FnMut(u32, &Footprint, usize, u64),
    ) -> Vec<TexelSample> {
        let origin = tile_origin(self.size, tile);
        let [width, height] = [0, 1].map(|axis| (self.size[axis] - origin[axis]) as usize);
        let within: Rows = std::array::from_fn(|y| if y < height { first_bits(width) } else { 0 });
        let mut open = within;
        for (facet, footprint) in self.footprints(tile) {
            for y in footprint.rows(0.0) {
                let row = footprint.row(y, 0.0) & within[y];
                open[y] &= !row;
                visit(facet, &footprint, y, row);
            }
        }
        if open.iter().any(|row| *row != 0) { self.gutter(tile, &open, margin) } else { Vec::new() }
    }

    fn gutter(&self, tile: usize, open: &Rows, margin: f32) -> Vec<TexelSample> {
        // Overlapping islands are equally near to their gutter, and each must be able to paint it.
        const TIE: f32 = 0.01;
        let (mut gaps, mut found) = ([margin; TILE_TEXELS], Vec::new());
        for (facet, footprint) in self.footprints(tile) {
            for y in footprint.rows(margin).filter(|&y| open[y] != 0) {
                for (texel, centre) in texels_of(footprint.row(y, margin) & open[y], y) {
                    if footprint.least_gap(centre) < gaps[texel] + TIE
                        && let (gap, weights) = footprint.nearest_edge_point(centre)
                        && gap < gaps[texel] + TIE
                    {
                        gaps[texel] = gaps[texel].min(gap);
                        found.push((gap, TexelSample { texel: texel as u16, facet, weights }));
                    }
                }
            }
        }
        let is_nearest = |(gap, sample): &(f32, TexelSample)| *gap < gaps[usize::from(sample.texel)] + TIE;
        found.into_iter().filter(is_nearest).map(|(_, sample)| sample).collect()
    }
}

impl Facet {
    #[inline]
    pub fn position(&self, weights: Vec3) -> Vec3 {
        self.corners[0] * weights.x + self.corners[1] * weights.y + self.corners[2] * weights.z
    }
}

fn reach([a, b, c]: [Vec2; 3], margin: f32) -> (Vec2, Vec2) {
    (a.inf(&b).inf(&c).add_scalar(-margin), a.sup(&b).sup(&c).add_scalar(margin))
}
