//! A material's own look in one channel, laid out on the paint's UVs. A tile is worked out when it is first needed.

use std::sync::{Arc, OnceLock};

use nalgebra::{SVector, Vector4};

use super::bake::spread;
use super::normals::MapAxes;
use super::raster::{TILE, TILE_TEXELS, tile_grid, tile_origin};
use super::{Atlas, Piece, Role, Tile};
use crate::geometry::{Mesh, Vec2, Vec3, unit};
use crate::material::{Alpha, Factors, Map, MapKind, Material, encode_srgb};

/// What a material has, in one role, before any paint.
#[derive(Clone)]
pub struct Underlay {
    pub role: Role,
    pub material: Arc<Material>,
    pub factors: Factors,
}

impl Underlay {
    fn map(&self) -> Option<&Map> {
        self.material.map(self.role.map_kind()?)
    }

    /// `sampled` is the map's value, and `tint` the vertex colour.
    fn stored(&self, sampled: Option<Vector4<f32>>, tint: Vector4<f32>) -> [u8; 4] {
        let value = sampled.unwrap_or(Vector4::repeat(1.0));
        let byte = |share: f32| (share * 255.0 + 0.5) as u8;
        let grey = |share: f32| [byte(share), byte(share), byte(share), 255];
        match self.role {
            Role::BaseColor => {
                let color = value.component_mul(&tint).component_mul(&Vector4::from(self.factors.base_color));
                [
                    encode_srgb(color.x),
                    encode_srgb(color.y),
                    encode_srgb(color.z),
                    if self.factors.alpha == Alpha::Opaque { 255 } else { byte(color.w) },
                ]
            }
            Role::Emissive => std::array::from_fn(|part| {
                self.material.emissive.get(part).map_or(255, |factor| encode_srgb(value[part] * factor))
            }),
            Role::Roughness => grey(value.y * self.factors.roughness),
            Role::Metallic => grey(value.z * self.factors.metallic),
            Role::Occlusion => grey(1.0 + (value.x - 1.0) * self.material.occlusion_strength),
            Role::Normal if sampled.is_some() => {
                let tilt = (value.xy() * 2.0).add_scalar(-1.0) * self.material.normal_scale;
                unit(tilt.push(value.z * 2.0 - 1.0))
                    .unwrap_or(Vec3::z())
                    .push(1.0)
                    .map(|part| byte(part * 0.5 + 0.5))
                    .into()
            }
            Role::Normal | Role::Height | Role::Free => self.role.backdrop(),
        }
    }

    fn sample(&self, map: &Map, uv: Vec2) -> Vector4<f32> {
        map.value_at(uv, self.role.map_kind().is_some_and(MapKind::is_color))
    }

    /// At a place on a triangle.
    pub fn at(&self, mesh: &Mesh, triangle: u32, weights: Vec3) -> [u8; 4] {
        let vertices = mesh.triangles[triangle as usize].map(|vertex| vertex as usize);
        let sampled = self.map().map(|map| {
            let uvs = vertices.map(|vertex| {
                map.uv_matrix() * mesh.uvs[map.uv_set].get(vertex).copied().unwrap_or_default() + map.offset
            });
            let value = self.sample(map, blend(uvs, weights));
            let turned = || {
                reorient(
                    value,
                    mesh.corners(mesh.triangles[triangle as usize]),
                    uvs,
                    vertices.map(|vertex| mesh.paint_uvs.get(vertex).copied()),
                )
            };
            (self.role == Role::Normal).then(turned).flatten().unwrap_or(value)
        });
        self.stored(
            sampled,
            blend(vertices.map(|vertex| mesh.colors.get(vertex).copied().unwrap_or([1.0; 4]).into()), weights),
        )
    }
}

fn blend<const N: usize>(corners: [SVector<f32, N>; 3], weights: Vec3) -> SVector<f32, N> {
    corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z
}

/// A normal map's value means a tilt along its UVs, so on other UVs the same tilt is another value.
fn reorient(value: Vector4<f32>, corners: [Vec3; 3], from: [Vec2; 3], to: [Option<Vec2>; 3]) -> Option<Vector4<f32>> {
    let (from, to) = (MapAxes::of(corners, from)?, MapAxes::of(corners, [to[0]?, to[1]?, to[2]?])?);
    Some(to.tilt_in_map(from.tilt_in_space(value.xy().add_scalar(-0.5))).add_scalar(0.5).push(value.z).push(value.w))
}

pub struct BaseLayer {
    pub underlay: Underlay,
    pub atlas: Arc<Atlas>,
    /// The map lies just as the paint does, so it is copied whole. Other meshes may use what lies between the islands.
    pub(super) is_copied: bool,
    /// The one tile of a base layer that is the same all over, and of the space that no island uses.
    plain: Arc<Tile>,
    is_plain: bool,
    tiles: Vec<OnceLock<Arc<Tile>>>,
}

impl BaseLayer {
    pub fn new(underlay: Underlay, pieces: Vec<Piece>, size: [u32; 2]) -> Self {
        let is_tinted = underlay.role == Role::BaseColor && pieces.iter().any(|piece| !piece.mesh.colors.is_empty());
        let lies_alike = |map: &Map| pieces.iter().all(|piece| map.uvs_on(&piece.mesh) == piece.mesh.paint_uvs);
        let is_plain = !is_tinted && underlay.map().is_none();
        Self {
            is_copied: !is_tinted && underlay.map().is_some_and(lies_alike),
            is_plain,
            plain: Arc::new([underlay.stored(None, Vector4::repeat(1.0)); TILE_TEXELS]),
            underlay,
            atlas: Atlas::shared(pieces, size),
            tiles: vec![OnceLock::new(); if is_plain { 0 } else { tile_grid(size).iter().product::<u32>() as usize }],
        }
    }

    pub fn size(&self) -> [u32; 2] {
        self.atlas.size
    }

    /// Whether it can stand for a base layer that would be made from these.
    pub fn is_of(&self, underlay: &Underlay, pieces: &[Piece], size: [u32; 2]) -> bool {
        let own = &self.underlay;
        (own.role, own.factors, self.size()) == (underlay.role, underlay.factors, size)
            && Arc::ptr_eq(&own.material, &underlay.material)
            && self.atlas.pieces == pieces
    }

    pub(super) fn tile(&self, index: usize) -> &Arc<Tile> {
        if self.is_plain { &self.plain } else { self.tiles[index].get_or_init(|| self.work_out(index)) }
    }

    fn work_out(&self, index: usize) -> Arc<Tile> {
        if let Some(map) = self.underlay.map().filter(|_| self.is_copied) {
            let [left, top] = tile_origin(self.size(), index);
            let centre = |texel: u32| {
                Vec2::new(
                    ((left + texel % TILE) as f32 + 0.5) / self.size()[0] as f32,
                    ((top + texel / TILE) as f32 + 0.5) / self.size()[1] as f32,
                )
            };
            return Arc::new(std::array::from_fn(|texel| {
                self.underlay.stored(Some(self.underlay.sample(map, centre(texel as u32))), Vector4::repeat(1.0))
            }));
        }
        let surface = self.atlas.map();
        let mut texels = *self.plain;
        let mut sources = [u32::MAX; TILE_TEXELS];
        for sample in surface.samples(index) {
            let (facet, texel) = (&surface.facets[sample.facet as usize], usize::from(sample.texel));
            let mesh = &self.atlas.pieces[facet.piece as usize].mesh;
            texels[texel] = self.underlay.at(mesh, facet.triangle, sample.weights);
            sources[texel] = texel as u32;
        }
        spread(&mut sources, TILE as usize);
        if sources[0] == u32::MAX {
            self.plain.clone()
        } else {
            Arc::new(sources.map(|source| texels[source as usize]))
        }
    }
}
