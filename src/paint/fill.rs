//! What a fill reaches. It grows as the pointer is dragged, and every start adds to it.

use std::collections::HashMap;
use std::sync::Arc;

use super::flatten::TileStack;
use super::raster::{TILE, locate, tile_origin};
use super::target::{Location, TileId};
use super::{BaseLayer, Brush, Extent, PaintTarget, Ply, value_at};
use crate::geometry::{Mesh, Vec2, face_normal};

/// Triangles that lean by less than this from the first belong to its face.
const FLAT_COSINE: f32 = 0.9999;

/// A channel as it was before the fill, for each texture set. A fill by colour reads it.
#[derive(Clone)]
pub struct Picture(pub Vec<(Vec<Ply>, Arc<BaseLayer>)>);

impl Picture {
    /// What it shows on the texels of one tile of an image, which may be of another size.
    fn reader(&self, TileId { texture_set, tile }: TileId, size: [u32; 2]) -> impl FnMut(usize) -> [u8; 4] {
        let ((plies, base), origin) = (&self.0[texture_set], tile_origin(size, tile));
        let mut tiles = HashMap::new();
        move |texel| {
            let at = [texel as u32 % TILE, texel as u32 / TILE];
            let uv = Vec2::from_fn(|axis, _| ((origin[axis] + at[axis]) as f32 + 0.5) / size[axis] as f32);
            let (tile, texel) = if size == base.size() { (tile, texel) } else { locate(base.size(), uv) };
            let shown = tiles.entry(tile).or_insert_with(|| TileStack { base, tile }.composite(plies, false));
            shown.as_ref().map_or([0; 4], |shown| shown[texel])
        }
    }
}

/// A texture set, and one of its pieces.
type PieceId = (usize, u32);

pub(super) struct Fill {
    extent: Extent,
    tolerance: f32,
    picture: Picture,
    /// For each triangle of the pieces that have been met.
    reached: HashMap<PieceId, Vec<bool>>,
    neighbours: HashMap<PieceId, Neighbours>,
    /// The colour that a fill by colour began on.
    sought: Option<[u8; 4]>,
}

impl Fill {
    pub fn new(brush: &Brush, picture: Picture) -> Self {
        Self {
            extent: brush.fill,
            tolerance: brush.tolerance,
            picture,
            reached: HashMap::new(),
            neighbours: HashMap::new(),
            sought: None,
        }
    }

    fn has_reached(&self, piece: PieceId, triangle: u32) -> bool {
        self.reached.get(&piece).is_some_and(|reached| reached[triangle as usize])
    }

    /// Returns the tiles that it may have grown on.
    pub fn grow_from(&mut self, target: &PaintTarget, start: Location) -> Vec<TileId> {
        let own = (start.texture_set, start.piece);
        let Some(node) = target.node_of(own).filter(|_| !self.has_reached(own, start.triangle)) else {
            return Vec::new();
        };
        let mut added: HashMap<PieceId, Vec<bool>> = HashMap::new();
        for (id, piece) in target.pieces() {
            let is_whole = match self.extent {
                Extent::Object | Extent::Color => true,
                Extent::Material => id.0 == start.texture_set,
                Extent::Part => target.node_of(id) == Some(node),
                Extent::Island | Extent::Face => false,
            };
            if is_whole {
                added.insert(id, vec![true; piece.mesh.triangles.len()]);
            } else if id == own {
                let neighbours = self.neighbours.entry(id).or_insert_with(|| Neighbours::of(&piece.mesh));
                added.insert(id, neighbours.flood(&piece.mesh, start.triangle, self.extent == Extent::Face));
            }
        }
        if self.extent == Extent::Color {
            let (plies, base) = &self.picture.0[start.texture_set];
            self.sought = Some(value_at(plies, base, false, start.uv));
        }
        let mut tiles = Vec::new();
        for (texture_set, map) in target.maps().enumerate() {
            let is_added =
                |piece, triangle: u32| added.get(&(texture_set, piece)).is_some_and(|own| own[triangle as usize]);
            tiles.extend(map.tiles_with(is_added).map(|tile| TileId { texture_set, tile }));
        }
        for (id, added) in added {
            let reached = self.reached.entry(id).or_insert_with(|| vec![false; added.len()]);
            reached.iter_mut().zip(added).for_each(|(reached, added)| *reached |= added);
        }
        tiles
    }

    /// Those of a tile that are filled.
    pub fn texels(&self, target: &PaintTarget, TileId { texture_set, tile }: TileId) -> Vec<usize> {
        let map = target.map(texture_set);
        let mut texels = Vec::new();
        for run in map.samples(tile).chunk_by(|a, b| a.facet == b.facet) {
            let facet = &map.facets[run[0].facet as usize];
            if self.has_reached((texture_set, facet.piece), facet.triangle) {
                texels.extend(run.iter().map(|sample| usize::from(sample.texel)));
            }
        }
        if let Some(sought) = self.sought {
            let mut shown = self.picture.reader(TileId { texture_set, tile }, map.size);
            // Most texels are the same as the one before.
            let (wanted, mut last) = (Shade::of(sought), (sought, true));
            texels.retain(|&texel| {
                let value = shown(texel);
                if value != last.0 {
                    last = (value, wanted.difference(Shade::of(value)) <= self.tolerance);
                }
                last.1
            });
        }
        texels
    }
}

/// A texel in Oklab.
#[derive(Clone, Copy)]
struct Shade {
    lightness: f32,
    tint: Vec2,
    alpha: f32,
}

impl Shade {
    fn of([red, green, blue, alpha]: [u8; 4]) -> Self {
        let [lightness, a, b] = color::OpaqueColor::from_rgb8(red, green, blue).convert::<color::Oklab>().components;
        Self { lightness, tint: Vec2::new(a, b), alpha: f32::from(alpha) / 255.0 }
    }

    /// Black and white differ by 1, which is the most. Tint counts for far more than lightness, because a cloth's
    /// shading is painted into its colour, and a grey beside it is another thing. Between vivid colours it counts less.
    fn difference(self, other: Self) -> f32 {
        let tint = (self.tint - other.tint).norm() * 8.0 / (1.0 + 3.0 * self.tint.norm());
        tint.hypot(self.lightness - other.lightness).max((self.alpha - other.alpha).abs()).min(1.0)
    }
}

/// For each triangle, whether it is on the island of this one; or with `is_flat`, on its face.
pub(super) fn joined_to(mesh: &Mesh, triangle: u32, is_flat: bool) -> Vec<bool> {
    Neighbours::of(mesh).flood(mesh, triangle, is_flat)
}

/// A mesh's triangles by the edges that they share. A seam of the paint's UVs is no shared edge.
struct Neighbours {
    welded: Vec<u32>,
    sharing: HashMap<[u32; 2], Vec<u32>>,
}

impl Neighbours {
    fn of(mesh: &Mesh) -> Self {
        let by_place = Mesh::welded(mesh.positions.iter().copied());
        let uvs = if mesh.paint_uvs.is_empty() { &mesh.uvs[0] } else { &mesh.paint_uvs };
        let welded = Mesh::welded(uvs.iter().zip(by_place).map(|(uv, place)| uv.push(place as f32)));
        let mut neighbours = Self { welded, sharing: HashMap::new() };
        for triangle in 0..mesh.triangles.len() as u32 {
            for edge in neighbours.edges(mesh, triangle) {
                neighbours.sharing.entry(edge).or_default().push(triangle);
            }
        }
        neighbours
    }

    fn edges(&self, mesh: &Mesh, triangle: u32) -> [[u32; 2]; 3] {
        let weld = |vertex: u32| self.welded.get(vertex as usize).copied().unwrap_or(vertex);
        let [a, b, c] = mesh.triangles[triangle as usize].map(weld);
        [[a, b], [b, c], [c, a]].map(|[from, to]| [from.min(to), from.max(to)])
    }

    /// For each triangle, whether it is joined to `start`; and with `is_flat`, by triangles in the same plane.
    fn flood(&self, mesh: &Mesh, start: u32, is_flat: bool) -> Vec<bool> {
        let normal = |triangle: u32| face_normal(mesh.corners(mesh.triangles[triangle as usize])).unwrap_or_default();
        let plane = normal(start);
        let mut reached = vec![false; mesh.triangles.len()];
        let mut crossed = std::collections::HashSet::new();
        let mut front = vec![start];
        while let Some(triangle) = front.pop() {
            if reached[triangle as usize] || is_flat && normal(triangle).dot(&plane) <= FLAT_COSINE {
                continue;
            }
            reached[triangle as usize] = true;
            for edge in self.edges(mesh, triangle).into_iter().filter(|edge| crossed.insert(*edge)) {
                front.extend(&self.sharing[&edge]);
            }
        }
        reached
    }
}
