//! A model made ready for strokes.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::blocks::{self, Block};
use super::{Piece, Raster, SurfaceMap};
use crate::geometry::{Affine, Hit, Mesh, Ray, Surface, Vec2, Vec3, face_normal, unit};
use crate::jobs;

/// The cached texels are dropped, and worked out again as they are needed, when they outgrow this.
const CACHE_BYTES: usize = 384 << 20;

/// All of a model that shares one material, and so one texture.
#[derive(Clone)]
pub struct TextureSet {
    pub pieces: Vec<Piece>,
    pub size: [u32; 2],
    pub double_sided: bool,
}

impl TextureSet {
    /// Whether a target that was made from one list serves for the other.
    pub fn are_same(these: &[Self], those: &[Self]) -> bool {
        let same_piece = |(a, b): (&Piece, &Piece)| Arc::ptr_eq(&a.mesh, &b.mesh) && a.placed == b.placed;
        let same_set = |(a, b): (&Self, &Self)| {
            (a.size, a.pieces.len()) == (b.size, b.pieces.len()) && a.pieces.iter().zip(&b.pieces).all(same_piece)
        };
        these.len() == those.len() && these.iter().zip(those).all(same_set)
    }
}

/// A tile of one of the texture sets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct TileId {
    pub texture_set: usize,
    pub tile: usize,
}

/// One triangle of a target.
#[derive(Clone, Copy)]
pub struct Triangle {
    pub(super) texture_set: usize,
    pub(super) piece: u32,
    pub(super) index: u32,
}

pub struct PaintTarget {
    pub texture_sets: Vec<TextureSet>,
    pub(super) surface: Surface,
    /// For each triangle of `surface`.
    double_sided: Vec<bool>,
    pub(super) maps: Vec<SurfaceMap>,
    /// By texture set and tile.
    blocks: Vec<Vec<OnceLock<Vec<Block>>>>,
    cached_bytes: AtomicUsize,
}

impl PaintTarget {
    /// `None` if there are no triangles.
    pub fn new(texture_sets: Vec<TextureSet>) -> Option<Self> {
        let pieces = || {
            texture_sets.iter().flat_map(|texture_set| texture_set.pieces.iter().map(move |piece| (texture_set, piece)))
        };
        let surface = Surface::new(&Mesh::merged(pieces().map(|(_, piece)| (&*piece.mesh, piece.placed))))?;
        let double_sided = pieces()
            .flat_map(|(texture_set, piece)| std::iter::repeat_n(texture_set.double_sided, piece.mesh.triangles.len()))
            .collect();
        let map_all = || {
            texture_sets.par_iter().map(|texture_set| SurfaceMap::new(&texture_set.pieces, texture_set.size)).collect()
        };
        let (maps, ()): (Vec<_>, _) = jobs::in_parallel(2, || rayon::join(map_all, || surface.prepare_sides()));
        let blocks = maps.iter().map(|map| (0..map.tile_count()).map(|_| OnceLock::new()).collect()).collect();
        Some(Self { texture_sets, surface, double_sided, maps, blocks, cached_bytes: AtomicUsize::new(0) })
    }

    /// An image by itself, a unit to a texel, for painting in the UV view.
    pub fn flat(size: [u32; 2]) -> Option<Self> {
        let mut mesh = Mesh::default();
        mesh.add_grid(1, 1, |uv| (Self::flat_ray(size, uv).at(1.0), Vec3::z(), uv));
        mesh.paint_uvs = mesh.uvs[0].clone();
        Self::new(vec![TextureSet {
            pieces: vec![Piece { mesh: Arc::new(mesh), placed: Affine::default() }],
            size,
            double_sided: true,
        }])
    }

    /// The ray onto a flat target at this UV.
    pub fn flat_ray(size: [u32; 2], uv: Vec2) -> Ray {
        Ray::new(Vec3::new(uv.x * size[0] as f32, -uv.y * size[1] as f32, 1.0), -Vec3::z())
    }

    pub fn triangle_on(&self, to_world: &Affine, ray: &Ray) -> Option<Triangle> {
        let mut index = self.hit(&to_world.inverse()?, ray)?.triangle;
        let mut pieces = self.texture_sets.iter().enumerate().flat_map(|(texture_set, own)| {
            own.pieces.iter().zip(0..).map(move |(own, piece)| (texture_set, piece, own))
        });
        pieces.find_map(|(texture_set, piece, own)| {
            let count = own.mesh.triangles.len() as u32;
            let found = (index < count).then_some(Triangle { texture_set, piece, index });
            index = index.saturating_sub(count);
            found
        })
    }

    /// The triangle that a texel of a texture set lies on.
    pub fn triangle_at(&self, texture_set: usize, uv: Vec2) -> Option<Triangle> {
        let map = &self.maps[texture_set];
        let (tile, texel) = Raster::new(self.texture_sets[texture_set].size).locate(uv);
        let sample = map.samples(tile).into_iter().find(|sample| usize::from(sample.texel) == texel)?;
        let facet = &map.facets[sample.facet as usize];
        Some(Triangle { texture_set, piece: facet.piece, index: facet.triangle })
    }

    /// How many triangles cannot take paint, because their UVs are not finite or have no area.
    pub fn unusable_triangles(&self) -> usize {
        self.maps.iter().map(|map| map.unusable).sum()
    }

    pub(super) fn has_back(&self, triangle: u32) -> bool {
        self.double_sided[triangle as usize]
    }

    /// Where a ray in the world meets the model. The normal stays in the model's space.
    pub(super) fn hit(&self, to_model: &Affine, ray: &Ray) -> Option<Hit> {
        self.surface.cast_ray(&to_model.ray(ray), f32::MAX, |triangle| self.has_back(triangle))
    }

    /// A short ray straight onto the surface, if a brush tip at `point` is within `reach` of it.
    pub fn ray_from_touch(&self, to_world: &Affine, point: Vec3, reach: f32) -> Option<Ray> {
        let to_model = to_world.inverse()?;
        let nearest = self.surface.nearest(to_model.point(point), f32::MAX)?;
        let on = to_world.point(nearest.point);
        // A real hand meets no resistance, so it may sink well below the surface.
        let reach_here = if nearest.distance < 0.0 { reach * 3.0 } else { reach };
        let is_touching = (on - point).norm() <= reach_here;
        if !is_touching {
            return None;
        }
        let against = |outward: Vec3| {
            let outward = unit(to_world.normal_matrix() * outward)?;
            Some(Ray::new(on + outward * reach, -outward)).filter(|ray| self.hit(&to_model, ray).is_some())
        };
        // From beside the rim of a sheet, the shortest way meets it edge on.
        against(nearest.outward).or_else(|| {
            let (triangle, _) = self.surface.closest_triangle(nearest.point, f32::MAX)?;
            against(face_normal(self.surface.corners(triangle))?)
        })
    }

    /// They are worked out again as they are needed.
    pub fn forget_texels(&mut self) {
        if std::mem::take(self.cached_bytes.get_mut()) > 0 {
            let forgotten: Vec<_> = self.blocks.iter_mut().flatten().filter_map(OnceLock::take).collect();
            jobs::discard(forgotten);
        }
    }

    pub(super) fn make_room(&mut self) {
        if *self.cached_bytes.get_mut() > CACHE_BYTES {
            self.forget_texels();
        }
    }

    /// Works with a tile's texels, which are kept for the next time while there is room.
    pub(super) fn with_blocks<T>(&self, id: TileId, work: impl FnOnce(&[Block]) -> T) -> T {
        let kept = &self.blocks[id.texture_set][id.tile];
        let locate = || blocks::of_tile(&self.maps[id.texture_set], id.tile);
        if kept.get().is_none() && self.cached_bytes.load(Ordering::Relaxed) > CACHE_BYTES {
            return work(&locate());
        }
        work(kept.get_or_init(|| {
            let blocks = locate();
            self.cached_bytes.fetch_add(size_of_val(blocks.as_slice()), Ordering::Relaxed);
            blocks
        }))
    }
}
