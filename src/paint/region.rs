//! The islands and faces to which strokes are limited.
//!
//! A triangle is known by its corners in the model's space, so a region outlasts new UVs and any change of resolution.

use std::collections::{HashMap, HashSet};

use super::coverage::Alphas;
use super::raster::TILE_TEXELS;
use super::{Atlas, Piece, fill};
use crate::geometry::Vec3;

type Corner = [u32; 3];

fn key_of(corners: [Vec3; 3]) -> [Corner; 3] {
    corners.map(|corner| corner.map(|along| (along + 0.0).to_bits()).into())
}

fn key_in(Piece { mesh, placed }: &Piece, triangle: u32) -> [Corner; 3] {
    key_of(mesh.corners(mesh.triangles[triangle as usize]).map(|corner| placed.point(corner)))
}

#[derive(Clone, Default)]
pub struct Region {
    triangles: HashSet<[Corner; 3]>,
    /// In the model's space.
    pub outline: Vec<[Vec3; 2]>,
}

impl Region {
    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    pub fn has(&self, piece: &Piece, triangle: u32) -> bool {
        self.triangles.contains(&key_in(piece, triangle))
    }

    /// Takes in or leaves out the island that a triangle is on; or with `is_flat`, its face.
    pub fn set(&mut self, piece: &Piece, triangle: u32, is_flat: bool, is_chosen: bool) {
        let joined =
            fill::joined_to(&piece.mesh, triangle, is_flat).into_iter().zip(0..).filter(|(is_joined, _)| *is_joined);
        for key in joined.map(|(_, triangle)| key_in(piece, triangle)) {
            _ = if is_chosen { self.triangles.insert(key) } else { self.triangles.remove(&key) };
        }
        let mut users: HashMap<[Corner; 2], u32> = HashMap::new();
        for [from, to] in self.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
            *users.entry([from.min(to), from.max(to)]).or_default() += 1;
        }
        let border = users.into_iter().filter(|(_, users)| *users == 1);
        self.outline = border.map(|(ends, _)| ends.map(|end| end.map(f32::from_bits).into())).collect();
    }

    /// Takes the paint off the texels of a tile that lie outside it.
    pub(super) fn confine(&self, alphas: &mut Alphas, atlas: &Atlas, tile: usize) {
        let (map, mut is_inside) = (atlas.map(), [false; TILE_TEXELS]);
        for run in map.samples(tile).chunk_by(|a, b| a.facet == b.facet) {
            if self.triangles.contains(&key_of(map.facets[run[0].facet as usize].corners)) {
                run.iter().for_each(|sample| is_inside[usize::from(sample.texel)] = true);
            }
        }
        alphas.iter_mut().zip(is_inside).for_each(|(alpha, is_inside)| *alpha *= f32::from(is_inside));
    }
}
