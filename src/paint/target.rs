//! A model made ready for strokes.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::blocks::{self, Block};
use super::{Atlas, Piece, SurfaceMap};
use crate::geometry::{
    Affine, Droplet, Hit, Mat3, Mesh, Ray, Surface, Vec2, Vec3, face_normal, flatten, shading, unit, weights_on,
};
use crate::jobs;

/// The cached texels are dropped, and worked out again as they are needed, when they outgrow this.
const CACHE_BYTES: usize = 384 << 20;

/// All of a model that shares one material, and so one texture.
#[derive(Clone)]
pub struct TextureSet {
    pub pieces: Vec<Piece>,
    /// For each piece, which of the model's nodes it is of. `None` spares it: it keeps its texels, and rays pass through.
    pub nodes: Vec<Option<u32>>,
    pub size: [u32; 2],
    pub double_sided: bool,
}

impl TextureSet {
    /// Whether a target that was made from one list serves for the other.
    pub fn are_same(these: &[Self], those: &[Self]) -> bool {
        let same_set = |(a, b): (&Self, &Self)| (a.size, &a.nodes, &a.pieces) == (b.size, &b.nodes, &b.pieces);
        these.len() == those.len() && these.iter().zip(those).all(same_set)
    }
}

/// A tile of one of the texture sets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct TileId {
    pub texture_set: usize,
    pub tile: usize,
}

/// A place on a target.
#[derive(Clone, Copy)]
pub struct Location {
    pub(super) texture_set: usize,
    pub(super) piece: u32,
    pub(super) triangle: u32,
    pub(super) uv: Vec2,
    /// In the model's own space.
    pub(super) point: Vec3,
}

pub struct PaintTarget {
    pub texture_sets: Vec<TextureSet>,
    pub(super) surface: Surface,
    /// For each piece of `surface`: its first triangle there, its texture set and its index in that.
    firsts: Vec<(u32, usize, u32)>,
    /// For each triangle of `surface`.
    double_sided: Vec<bool>,
    atlases: Vec<Arc<Atlas>>,
    /// By texture set and tile.
    blocks: Vec<Vec<OnceLock<Vec<Block>>>>,
    cached_bytes: AtomicUsize,
    /// Which kind of normal the blocks hold.
    is_smooth: bool,
}

impl PaintTarget {
    /// `None` if there are no triangles.
    pub fn new(texture_sets: Vec<TextureSet>) -> Option<Self> {
        let (mut firsts, mut double_sided) = (Vec::new(), Vec::new());
        for ((texture_set, index), piece) in paintable_pieces(&texture_sets) {
            firsts.push((double_sided.len() as u32, texture_set, index));
            double_sided
                .extend(std::iter::repeat_n(texture_sets[texture_set].double_sided, piece.mesh.triangles.len()));
        }
        let placed = paintable_pieces(&texture_sets).map(|(_, piece)| (&*piece.mesh, piece.placed));
        let placed = Vec::from_iter(placed);
        let atlases: Vec<_> = texture_sets.iter().map(|set| Atlas::shared(set.pieces.clone(), set.size)).collect();
        let map_all = || atlases.par_iter().for_each(|atlas| _ = atlas.map());
        let surface = jobs::in_parallel(2, || rayon::join(map_all, || Surface::merged(&placed))).1?;
        let blocks =
            atlases.iter().map(|atlas| (0..atlas.map().tile_count()).map(|_| OnceLock::new()).collect()).collect();
        let cached_bytes = AtomicUsize::new(0);
        Some(Self { texture_sets, surface, firsts, double_sided, atlases, blocks, cached_bytes, is_smooth: false })
    }

    /// An image by itself, a unit to a texel, for painting in the UV view.
    pub fn flat(size: [u32; 2]) -> Option<Self> {
        let mut mesh = Mesh::default();
        mesh.add_grid(1, 1, |uv| (Self::flat_ray(size, uv).at(1.0), Vec3::z(), uv));
        mesh.paint_uvs = mesh.uvs[0].clone();
        Self::new(vec![TextureSet {
            pieces: vec![Piece { mesh: Arc::new(mesh), placed: Affine::default() }],
            nodes: vec![Some(0)],
            size,
            double_sided: true,
        }])
    }

    /// The ray onto a flat target at this UV.
    pub fn flat_ray(size: [u32; 2], uv: Vec2) -> Ray {
        Ray::new(Vec3::new(uv.x * size[0] as f32, -uv.y * size[1] as f32, 1.0), -Vec3::z())
    }

    pub(super) fn map(&self, texture_set: usize) -> &SurfaceMap {
        self.atlases[texture_set].map()
    }

    pub(super) fn maps(&self) -> impl Iterator<Item = &SurfaceMap> {
        self.atlases.iter().map(|atlas| atlas.map())
    }

    /// Works out what showing its paint will need, so that no frame has to.
    pub fn prepare_padding(&self) {
        self.atlases.iter().for_each(|atlas| _ = atlas.padding());
    }

    /// Those that take paint, each with its texture set and its index in that.
    pub(super) fn pieces(&self) -> impl Iterator<Item = ((usize, u32), &Piece)> {
        paintable_pieces(&self.texture_sets)
    }

    pub(super) fn node_of(&self, (texture_set, piece): (usize, u32)) -> Option<u32> {
        self.texture_sets[texture_set].nodes[piece as usize]
    }

    /// A point on a triangle of `surface`, with its piece and the weights of its corners as that piece has them.
    fn locate(&self, triangle: u32, point: Vec3) -> (Location, &Piece, Vec3) {
        let (first, texture_set, piece) =
            self.firsts[self.firsts.partition_point(|(first, ..)| *first <= triangle) - 1];
        let own @ Piece { mesh, placed } = &self.texture_sets[texture_set].pieces[piece as usize];
        let vertices = mesh.triangles[(triangle - first) as usize];
        let weights = weights_on(point, mesh.corners(vertices).map(|corner| placed.point(corner)));
        let uvs = vertices.map(|vertex| mesh.paint_uvs.get(vertex as usize).copied().unwrap_or_default());
        let uv = uvs[0] * weights.x + uvs[1] * weights.y + uvs[2] * weights.z;
        (Location { texture_set, piece, triangle: triangle - first, uv, point }, own, weights)
    }

    pub fn location_on(&self, to_world: &Affine, ray: &Ray) -> Option<Location> {
        let to_model = to_world.inverse()?;
        let hit = self.hit(&to_model, ray)?;
        Some(self.locate(hit.triangle, to_model.point(ray.at(hit.distance))).0)
    }

    /// The nearest place to a point in the model's space, unless the model has nothing there.
    pub(super) fn location_near(&self, point: Vec3) -> Option<Location> {
        let reach = self.surface.bounds().radius() * 0.02;
        let (triangle, weights) = self.surface.closest_triangle(point, reach)?;
        let [a, b, c] = self.surface.corners(triangle);
        Some(self.locate(triangle, a * weights.x + b * weights.y + c * weights.z).0)
    }

    /// The texture set and the UV nearest to a point in the model's space that faces about this way. `hint` is the
    /// triangle of the last answer, which is tried first.
    pub(super) fn uv_near(&self, point: Vec3, normal: Vec3, hint: &mut Option<u32>) -> Option<(usize, Vec2)> {
        let (triangle, on) = self.foot_of(point, normal, hint)?;
        let (location, ..) = self.locate(triangle, on);
        Some((location.texture_set, location.uv))
    }

    /// The same, after going this way from a place on the surface. What overshoots an edge goes on round it.
    pub(super) fn uv_along(&self, from: Droplet, way: Vec3, hint: &mut Option<u32>) -> Option<(usize, Vec2)> {
        let (mut triangle, mut on) = self.foot_of(from.point + way, from.normal, hint)?;
        let beyond = flatten(from.point + way - on, from.normal);
        if beyond.norm() > way.norm() * 0.1 {
            (triangle, on) = self.foot_of(on + beyond * 0.1 - from.normal * beyond.norm(), beyond, &mut None)?;
        }
        let (location, ..) = self.locate(triangle, on);
        Some((location.texture_set, location.uv))
    }

    fn foot_of(&self, point: Vec3, normal: Vec3, hint: &mut Option<u32>) -> Option<(u32, Vec3)> {
        let over = |triangle: u32| {
            let corners = self.surface.corners(triangle);
            let face = face_normal(corners).filter(|face| face.dot(&normal) > 0.0)?;
            let height = (point - corners[0]).dot(&face);
            let is_inside = (0..3).all(|edge| {
                (corners[(edge + 1) % 3] - corners[edge]).cross(&(point - corners[edge])).dot(&face) >= 0.0
            });
            (is_inside && height.abs() < self.surface.bounds().radius() * 0.01)
                .then(|| (triangle, point - face * height))
        };
        hint.and_then(over).or_else(|| {
            let (triangle, weights) = self.surface.closest_triangle(point, f32::MAX)?;
            *hint = Some(triangle);
            Some((triangle, Mat3::from_columns(&self.surface.corners(triangle)) * weights))
        })
    }

    /// The place on the model that is nearest to a point in the world, with its smooth normal.
    pub(super) fn smooth_near(&self, to_world: &Affine, point: Vec3) -> Option<Droplet> {
        let (triangle, on) = self.foot_of(to_world.inverse()?.point(point), Vec3::zeros(), &mut None)?;
        let normal = self.smooth_normal(to_world, triangle, on, face_normal(self.surface.corners(triangle))?)?;
        Some(Droplet { point: to_world.point(on), normal })
    }

    /// In the world, at a point in the model's space.
    fn smooth_normal(&self, to_world: &Affine, triangle: u32, point: Vec3, face: Vec3) -> Option<Vec3> {
        let (location, piece, weights) = self.locate(triangle, point);
        let normals = shading::corner_normals(&piece.mesh, location.triangle, &piece.placed.normal_matrix(), face);
        unit(to_world.normal_matrix() * (Mat3::from_columns(&normals) * weights))
    }

    /// Where a texel of a texture set lies.
    pub fn location_at(&self, texture_set: usize, uv: Vec2) -> Option<Location> {
        let map = self.map(texture_set);
        let (tile, texel) = super::raster::locate(self.texture_sets[texture_set].size, uv);
        let sample = map.samples(tile).into_iter().find(|sample| usize::from(sample.texel) == texel)?;
        let facet = &map.facets[sample.facet as usize];
        let point = facet.position(sample.weights);
        Some(Location { texture_set, piece: facet.piece, triangle: facet.triangle, uv, point })
    }

    /// Where a ray in the world meets the model, the smooth normal of the surface's front there, and whether the ray
    /// met that front.
    pub(super) fn smooth_hit(&self, to_world: &Affine, ray: &Ray) -> Option<(Vec3, Vec3, bool)> {
        let to_model = to_world.inverse()?;
        let hit = self.hit(&to_model, ray)?;
        let point = ray.at(hit.distance);
        let normal = self.smooth_normal(to_world, hit.triangle, to_model.point(point), hit.normal)?;
        Some((point, normal, hit.normal.dot(&(to_model.linear * ray.direction)) < 0.0))
    }

    /// How many triangles cannot take paint, because their UVs are not finite or have no area.
    pub fn unusable_triangles(&self) -> usize {
        self.maps().map(|map| map.unusable).sum()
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
        let (nearest, triangle, is_behind) = self.surface.closest_side(to_model.point(point))?;
        let on = to_world.point(nearest.point);
        // A real hand meets no resistance, so it may sink well below the surface.
        let reach_here = if is_behind { reach * 3.0 } else { reach };
        let is_touching = (on - point).norm() <= reach_here;
        if !is_touching {
            return None;
        }
        let against = |outward: Vec3| {
            let outward = unit(to_world.normal_matrix() * outward)?;
            Some(Ray::new(on + outward * reach, -outward)).filter(|ray| self.hit(&to_model, ray).is_some())
        };
        // From beside the rim of a sheet, the shortest way meets it edge on.
        let is_sunk = is_behind && !self.has_back(triangle);
        against(if is_sunk { -nearest.outward } else { nearest.outward })
            .or_else(|| against(face_normal(self.surface.corners(triangle))?))
    }

    /// They are worked out again as they are needed.
    pub fn forget_texels(&mut self) {
        if std::mem::take(self.cached_bytes.get_mut()) > 0 {
            let forgotten: Vec<_> = self.blocks.iter_mut().flatten().filter_map(OnceLock::take).collect();
            jobs::discard(forgotten);
        }
    }

    /// Before dabs are laid. Those that follow the surface need smooth normals, and projected ones the facets' own.
    pub(super) fn make_room(&mut self, is_smooth: bool) {
        if std::mem::replace(&mut self.is_smooth, is_smooth) != is_smooth || *self.cached_bytes.get_mut() > CACHE_BYTES
        {
            self.forget_texels();
        }
    }

    /// Works with a tile's texels, which are kept for the next time while there is room.
    pub(super) fn with_blocks<T>(&self, id: TileId, work: impl FnOnce(&[Block]) -> T) -> T {
        let kept = &self.blocks[id.texture_set][id.tile];
        let locate =
            || blocks::of_tile(self.map(id.texture_set), &self.texture_sets[id.texture_set], id.tile, self.is_smooth);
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

fn paintable_pieces(texture_sets: &[TextureSet]) -> impl Iterator<Item = ((usize, u32), &Piece)> {
    texture_sets.iter().enumerate().flat_map(|(texture_set, own)| {
        let pieces = own.pieces.iter().zip(&own.nodes).zip(0..);
        pieces.filter(|((_, node), _)| node.is_some()).map(move |((piece, _), index)| ((texture_set, index), piece))
    })
}
