//! One texture set's UVs at one size, and all that is worked out from them.
//!
//! That is slow to make, and the brush, the composite of each channel and an export all need the same. So there is only
//! ever one for the same meshes and size, which lasts as long as any of them holds it.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use super::footprint::{Rows, first_bits};
use super::raster::{TILE, tile_grid, tile_origin};
use super::surface_map::Facet;
use super::{Padding, Piece, SurfaceMap, Tile};
use crate::geometry::{Bounds, Vec2};

/// The most projected tiles that are kept, which is 32 MiB.
const MOST_PROJECTED: usize = 2048;

/// By what was projected, and the tile.
type ProjectedTiles = HashMap<(u64, usize), Option<Arc<Tile>>>;

pub struct Atlas {
    pub pieces: Vec<Piece>,
    pub size: [u32; 2],
    map: OnceLock<SurfaceMap>,
    padding: OnceLock<Arc<Padding>>,
    islands: Vec<OnceLock<Box<Rows>>>,
    projected: Mutex<ProjectedTiles>,
}

/// Nothing here can be left half changed by a panic.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Atlas {
    pub fn shared(pieces: Vec<Piece>, size: [u32; 2]) -> Arc<Self> {
        type ByFirstMesh = HashMap<Option<usize>, Vec<Weak<Atlas>>>;
        static ALL: LazyLock<Mutex<ByFirstMesh>> = LazyLock::new(Mutex::default);
        let mut all = locked(&ALL);
        if all.len() == all.capacity() {
            all.retain(|_, alike| alike.iter().any(|atlas| atlas.strong_count() > 0));
        }
        let alike = all.entry(pieces.first().map(|piece| Arc::as_ptr(&piece.mesh).addr())).or_default();
        alike.retain(|atlas| atlas.strong_count() > 0);
        let known = alike.iter().filter_map(Weak::upgrade).find(|atlas| atlas.size == size && atlas.pieces == pieces);
        known.unwrap_or_else(|| {
            let islands = vec![OnceLock::new(); tile_grid(size).iter().product::<u32>() as usize];
            let (map, padding, projected) = Default::default();
            let atlas = Arc::new(Self { pieces, size, map, padding, islands, projected });
            alike.push(Arc::downgrade(&atlas));
            atlas
        })
    }

    pub(super) fn map(&self) -> &SurfaceMap {
        self.map.get_or_init(|| SurfaceMap::new(&self.pieces, self.size))
    }

    pub fn padding(&self) -> &Arc<Padding> {
        self.padding.get_or_init(|| Arc::new(Padding::new(&self.pieces, self.size)))
    }

    /// The radius of its surface, in the model's units.
    pub(super) fn reach(&self) -> f32 {
        let each = self.pieces.iter().map(|piece| piece.mesh.bounds().transformed(&piece.placed));
        each.fold(Bounds::EMPTY, Bounds::union).or_unit().radius().max(1e-12)
    }

    pub(super) fn uvs_of(&self, facet: &Facet) -> Option<[Vec2; 3]> {
        self.pieces[facet.piece as usize].paint_uvs(facet.triangle)
    }

    /// The texels of a tile whose middles lie on a triangle.
    pub(super) fn islands(&self, tile: usize) -> &Rows {
        self.islands[tile].get_or_init(|| {
            let (origin, mut rows) = (tile_origin(self.size, tile), [0; TILE as usize]);
            let [width, height] = [0, 1].map(|axis| (self.size[axis] - origin[axis]) as usize);
            for (_, footprint) in self.map().footprints(tile) {
                let within = footprint.rows(0.0).filter(|y| *y < height);
                within.for_each(|y| rows[y] |= footprint.row(y, 0.0) & first_bits(width));
            }
            Box::new(rows)
        })
    }

    /// A pattern's tile, which a stroke on a mask needs again in every frame.
    pub(super) fn projected(
        &self,
        key: u64,
        tile: usize,
        make: impl FnOnce() -> Option<Arc<Tile>>,
    ) -> Option<Arc<Tile>> {
        if let Some(known) = locked(&self.projected).get(&(key, tile)) {
            return known.clone();
        }
        let made = make();
        let mut projected = locked(&self.projected);
        if projected.len() >= MOST_PROJECTED {
            projected.clear();
        }
        projected.insert((key, tile), made.clone());
        made
    }
}
