//! A tile's texels as a dab reads them: in squares of eight by eight, with an array for each coordinate.

use nalgebra::Matrix3;

use super::footprint::{Footprint, Rows, texels_of};
use super::lanes::{max, min, vectorised};
use super::raster::{TILE, TILE_TEXELS};
use super::surface_map::{Facet, GUTTER, Hull, SurfaceMap};
use super::{Piece, TextureSet};
use crate::geometry::uv::doubled_area;
use crate::geometry::{Bounds, Vec3, shading};

pub(super) const SIDE: usize = 8;
pub(super) const LANES: usize = SIDE * SIDE;
pub(super) const SQUARES: usize = TILE_TEXELS / LANES;
const ACROSS: usize = TILE as usize / SIDE;

pub(super) type Lanes = [f32; LANES];

/// In the model's own space. A lane with no surface has a size and a normal of zero, and so faces no dab.
#[repr(C, align(64))]
pub(super) struct Block {
    pub positions: [Lanes; 3],
    pub normals: [Lanes; 3],
    pub sizes: Lanes,
    pub slab: Slab,
    /// Where UVs overlap, a square of the tile has several blocks.
    pub square: usize,
}

/// Texels within a hull, and no further along `normal` from its middle than `thickness`, either way.
#[derive(Clone, Copy)]
pub(super) struct Slab {
    pub hull: Hull,
    pub normal: Vec3,
    pub thickness: f32,
}

impl Slab {
    const EMPTY: Self = Self { hull: Hull::EMPTY, normal: Vec3::new(0.0, 0.0, 0.0), thickness: 0.0 };

    /// For each quarter of their tile, around all of its blocks.
    #[inline(always)]
    pub fn of_quarters(blocks: &[Block]) -> [Self; 4] {
        let mut quarters = [Self::EMPTY; 4];
        for block in blocks {
            let hull = &mut quarters[block.quarter()].hull;
            *hull = hull.union(block.slab.hull);
        }
        for block in blocks {
            let (Self { hull, normal, thickness }, own) = (&mut quarters[block.quarter()], &block.slab);
            *normal = hull.normals.centre();
            let offset = normal.dot(&(own.hull.positions.centre() - hull.positions.centre())).abs();
            let tilt = (*normal - own.normal).abs().dot(&own.hull.positions.half_size());
            *thickness = max(offset + tilt + own.thickness, *thickness);
        }
        quarters
    }
}

/// A texel's square, and its lane there.
#[inline]
pub(super) fn square_of(texel: usize) -> (usize, usize) {
    let (x, y) = (texel % TILE as usize, texel / TILE as usize);
    (y / SIDE * ACROSS + x / SIDE, y % SIDE * SIDE + x % SIDE)
}

/// The first texel of one of a square's rows.
#[inline(always)]
pub(super) fn start_of(square: usize, row: usize) -> usize {
    (square / ACROSS * SIDE + row) * TILE as usize + square % ACROSS * SIDE
}

impl Block {
    fn new(square: usize) -> Self {
        Self {
            positions: [[0.0; LANES]; 3],
            normals: [[0.0; LANES]; 3],
            sizes: [0.0; LANES],
            slab: Slab::EMPTY,
            square,
        }
    }

    #[inline(always)]
    pub fn quarter(&self) -> usize {
        self.square / (SQUARES / 2) * 2 + self.square % ACROSS / (ACROSS / 2)
    }

    pub fn position(&self, lane: usize) -> Vec3 {
        Vec3::new(self.positions[0][lane], self.positions[1][lane], self.positions[2][lane])
    }

    #[inline(always)]
    fn measure(&mut self) {
        let (positions, normals) = (self.bounds(&self.positions), self.bounds(&self.normals));
        let (middle, normal, [xs, ys, zs]) = (positions.centre(), normals.centre(), &self.positions);
        let mut heights = [0.0; LANES];
        for (lane, height) in heights.iter_mut().enumerate() {
            *height =
                (xs[lane] - middle.x) * normal.x + (ys[lane] - middle.y) * normal.y + (zs[lane] - middle.z) * normal.z;
        }
        let [low, high] = self.range(&heights);
        let hull = Hull { positions, normals, texel_size: self.range(&self.sizes)[1] };
        self.slab = Slab { hull, normal, thickness: max(-low, high) };
    }

    #[inline(always)]
    fn bounds(&self, [xs, ys, zs]: &[Lanes; 3]) -> Bounds {
        let [x, y, z] = [self.range(xs), self.range(ys), self.range(zs)];
        Bounds { min: Vec3::new(x[0], y[0], z[0]), max: Vec3::new(x[1], y[1], z[1]) }
    }

    /// The least and the most over the lanes that have surface.
    #[inline(always)]
    fn range(&self, values: &Lanes) -> [f32; 2] {
        let (mut lows, mut highs) = ([f32::MAX; SIDE], [f32::MIN; SIDE]);
        for (values, sizes) in values.as_chunks::<SIDE>().0.iter().zip(self.sizes.as_chunks::<SIDE>().0) {
            for lane in 0..SIDE {
                lows[lane] = min(if sizes[lane] > 0.0 { values[lane] } else { f32::MAX }, lows[lane]);
                highs[lane] = max(if sizes[lane] > 0.0 { values[lane] } else { f32::MIN }, highs[lane]);
            }
        }
        [lows.into_iter().fold(f32::MAX, min), highs.into_iter().fold(f32::MIN, max)]
    }
}

vectorised! {
    fn measure(blocks: &mut [Block]) {
        for block in blocks {
            block.measure();
        }
    }
}

/// A facet, with its corners' normals if they vary over it.
struct Shaded<'a> {
    facet: &'a Facet,
    normals: Option<Matrix3<f32>>,
}

impl Shaded<'_> {
    #[inline]
    fn normal(&self, weights: Vec3) -> Vec3 {
        self.normals.as_ref().map_or(self.facet.normal, |normals| normals * weights)
    }
}

/// A tile's blocks, as they are filled.
struct Stacks {
    blocks: Vec<Block>,
    /// For each square, its blocks. A texel is in the first few of those.
    stacks: [Vec<u32>; SQUARES],
    /// For each texel, how many blocks it is in beyond the first.
    overlaps: [u32; TILE_TEXELS],
    /// The texels that are in any.
    taken: Rows,
}

impl Stacks {
    #[inline]
    fn depth(&self, texel: usize) -> usize {
        (self.taken[texel / TILE as usize] >> (texel % TILE as usize) & 1) as usize + self.overlaps[texel] as usize
    }

    #[inline(always)]
    fn block(&mut self, square: usize, depth: usize) -> &mut Block {
        if self.stacks[square].len() == depth {
            self.stacks[square].push(self.blocks.len() as u32);
            self.blocks.push(Block::new(square));
        }
        &mut self.blocks[self.stacks[square][depth] as usize]
    }

    #[inline]
    fn put(&mut self, texel: usize, shaded: &Shaded, weights: Vec3) {
        let ((square, lane), depth) = (square_of(texel), self.depth(texel));
        let (block, position, normal) =
            (self.block(square, depth), shaded.facet.position(weights), shaded.normal(weights));
        for axis in 0..3 {
            block.positions[axis][lane] = position[axis];
            block.normals[axis][lane] = normal[axis];
        }
        block.sizes[lane] = shaded.facet.texel_size;
        self.overlaps[texel] = depth as u32;
        self.taken[texel / TILE as usize] |= 1 << (texel % TILE as usize);
    }

    fn put_row(&mut self, shaded: &Shaded, footprint: &Footprint, y: usize, row: u64) {
        let fresh = row & !self.taken[y];
        put_fresh_row(self, shaded, footprint, y, fresh);
        for (texel, centre) in texels_of(row & !fresh, y) {
            self.put(texel, shaded, footprint.weights(centre));
        }
    }

    /// Whether the texel lies somewhere, but nowhere within `distance` of this position.
    #[inline]
    fn lies_far_from(&self, texel: usize, position: Vec3, distance: f32) -> bool {
        let (square, lane) = square_of(texel);
        let stack = &self.stacks[square][..self.depth(texel)];
        let is_far = |&block: &u32| (self.blocks[block as usize].position(lane) - position).norm() > distance;
        !stack.is_empty() && stack.iter().all(is_far)
    }

    /// Adds the texels that filtering reads on a facet although they lie on a distant part of the surface.
    ///
    /// That happens on slivers thinner than a texel, and where islands touch. Without these a stroke has cracks there.
    fn spill<'a>(&mut self, facet: &'a Facet, footprint: &Footprint, shade: impl Fn(&'a Facet) -> Shaded<'a>) {
        let edge = |from: usize, to: usize| {
            ((footprint.corners[to] - footprint.corners[from]).norm(), (facet.corners[to] - facet.corners[from]).norm())
        };
        let longer = |a: (f32, f32), b: (f32, f32)| if b.0 > a.0 { b } else { a };
        let (longest, length) = longer(longer(edge(0, 1), edge(1, 2)), edge(2, 0));
        let is_thin = doubled_area(footprint.corners).abs() < 3.0 * longest;
        let distant = (length / longest).min(facet.texel_size) * if is_thin { 2.0 } else { 8.0 };
        // The most that a step of one texel moves on the facet.
        let stride =
            (Matrix3::from_columns(&facet.corners.map(|corner| corner - facet.corners[0])) * footprint.slopes).norm();
        for y in footprint.rows(1.0) {
            for (texel, centre) in texels_of(footprint.row(y, 1.0) & !footprint.row(y, 0.0), y) {
                if self.lies_far_from(texel, facet.position(footprint.weights(centre)), distant - stride)
                    && let (..1.0, weights) = footprint.nearest_edge_point(centre)
                    && self.lies_far_from(texel, facet.position(weights), distant)
                {
                    self.put(texel, &shade(facet), weights);
                }
            }
        }
    }
}

vectorised! {
    /// As `Stacks::put` for texels that are in no block yet, eight at a time, and with the very same arithmetic.
    fn put_fresh_row(stacks: &mut Stacks, shaded: &Shaded, footprint: &Footprint, y: usize, row: u64) {
        let (Shaded { facet, normals }, mut left) = (shaded, row);
        while left != 0 {
            let x = left.trailing_zeros() as usize / SIDE * SIDE;
            let ((square, first), mask) = (square_of(y * TILE as usize + x), (left >> x) as u32);
            left &= !(0xff << x);
            let [of_a, of_b, of_c] = footprint.weights_along::<SIDE>(x, y);
            let blend = |[a, b, c]: [f32; 3]| {
                let mut values = [0.0; SIDE];
                for (lane, value) in values.iter_mut().enumerate() {
                    *value = a * of_a[lane] + b * of_b[lane] + c * of_c[lane];
                }
                values
            };
            let write = |lanes: &mut Lanes, values: [f32; SIDE]| {
                for (lane, old) in lanes.as_chunks_mut::<SIDE>().0[first / SIDE].iter_mut().enumerate() {
                    *old = std::hint::select_unpredictable(mask & 1 << lane != 0, values[lane], *old);
                }
            };
            let (block, [a, b, c]) = (stacks.block(square, 0), &facet.corners);
            for axis in 0..3 {
                write(&mut block.positions[axis], blend([a[axis], b[axis], c[axis]]));
                let normals = match normals {
                    Some(normals) => blend([normals[(axis, 0)], normals[(axis, 1)], normals[(axis, 2)]]),
                    None => [facet.normal[axis]; SIDE],
                };
                write(&mut block.normals[axis], normals);
            }
            write(&mut block.sizes, [facet.texel_size; SIDE]);
        }
        stacks.taken[y] |= row;
    }
}

/// Without the pieces that are spared. With `is_smooth`, normals vary over each facet as they do when it is drawn.
pub(super) fn of_tile(map: &SurfaceMap, set: &TextureSet, tile: usize, is_smooth: bool) -> Vec<Block> {
    const SPARE: usize = SQUARES / 16;
    let mut stacks = Stacks {
        blocks: Vec::with_capacity(SQUARES + SPARE),
        stacks: [const { Vec::new() }; SQUARES],
        overlaps: [0; TILE_TEXELS],
        taken: [0; TILE as usize],
    };
    let paintable =
        |facet: u32| Some(&map.facets[facet as usize]).filter(|facet| set.nodes[facet.piece as usize].is_some());
    let smooth_normals = |facet: &Facet| {
        let Piece { mesh, placed } = &set.pieces[facet.piece as usize];
        Matrix3::from_columns(&shading::corner_normals(mesh, facet.triangle, &placed.normal_matrix(), facet.normal))
    };
    let shade = |facet| Shaded { facet, normals: is_smooth.then(|| smooth_normals(facet)) };
    let mut last = None;
    let gutter = map.scan(tile, GUTTER, |facet, footprint, y, row| {
        last.take_if(|(last, _)| *last != facet);
        if row != 0
            && let (_, Some(shaded)) = last.get_or_insert_with(|| (facet, paintable(facet).map(shade)))
        {
            stacks.put_row(shaded, footprint, y, row);
        }
    });
    for run in gutter.chunk_by(|a, b| a.facet == b.facet) {
        let Some(shaded) = paintable(run[0].facet).map(shade) else { continue };
        run.iter().for_each(|sample| stacks.put(sample.texel.into(), &shaded, sample.weights));
    }
    for (facet, footprint) in map.footprints(tile) {
        let Some(facet) = paintable(facet) else { continue };
        stacks.spill(facet, &footprint, shade);
    }
    let mut blocks = stacks.blocks;
    measure(&mut blocks);
    // Shrinking copies them.
    if blocks.capacity() > blocks.len() + SPARE {
        blocks.shrink_to_fit();
    }
    blocks
}
