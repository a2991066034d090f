//! Artwork that is projected onto a model, and keeps a fill's material to where it falls.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::raster::TILE_TEXELS;
use super::{Artwork, Atlas, Piece, Pigment, Role, Tile, artwork, height};
use crate::geometry::{Affine, Bounds, Mat3, Transform, Vec2, Vec3, shading, smoothstep, unit};

#[derive(Clone, PartialEq)]
pub struct Decal {
    pub artwork: Arc<Artwork>,
    /// Into the model's space, from one in which it reaches 0.5 each way in X and Y, and 1 each way in Z.
    pub frame: Affine,
    /// Its height over its width, in the world as it was placed. Text keeps its own shape within that.
    pub aspect: f32,
}

impl Decal {
    /// `placed` is in the world, and its scale is the decal's width, height and depth.
    pub fn new(artwork: Arc<Artwork>, placed: &Transform, to_world: &Affine) -> Result<Self> {
        let to_model = to_world.inverse().context("the object is scaled to nothing")?;
        Self { artwork, frame: to_model * placed.affine(), aspect: placed.scale.y / placed.scale.x }.checked()
    }

    fn checked(self) -> Result<Self> {
        let is_finite = self.aspect.is_finite() && self.frame.matrix().iter().all(|number| number.is_finite());
        ensure!(is_finite, "the decal would have no size there; give it one, or step back from the object");
        Ok(self)
    }

    /// From where `placed` has it to here. It keeps any stretch or shear that its object has given it.
    pub fn moved(&self, to: &Transform, to_world: &Affine) -> Result<Self> {
        let from = self.placed(to_world);
        let shear = from.affine().inverse().context("the object is scaled to nothing")? * *to_world * self.frame;
        let plain = Self::new(self.artwork.clone(), to, to_world)?;
        Self {
            frame: plain.frame * shear,
            aspect: self.aspect * (plain.aspect * from.scale.x / from.scale.y).abs(),
            ..plain
        }
        .checked()
    }

    pub fn placed(&self, to_world: &Affine) -> Transform {
        (*to_world * self.frame).decomposed()
    }

    /// Whether any of a tile may lie in its box.
    pub(super) fn reaches(&self, atlas: &Atlas, tile: usize) -> bool {
        let own = Bounds::around(Vec3::zeros(), Vec3::new(0.52, 0.52, 1.0));
        let of_tile = atlas.map().tile_bounds[tile];
        !of_tile.is_empty() && self.frame.inverse().is_some_and(|to_own| of_tile.transformed(&to_own).overlaps(&own))
    }

    /// A pigment where the artwork falls. In the base colour, the artwork's own colours multiply it.
    pub(super) fn tile(&self, pigment: &Pigment, role: Role, atlas: &Atlas, tile: usize) -> Option<Arc<Tile>> {
        let mut key = DefaultHasher::new();
        (self.artwork.id, self.aspect.to_bits()).hash(&mut key);
        self.frame.matrix().iter().for_each(|number| number.to_bits().hash(&mut key));
        let shown = atlas.projected(key.finish(), tile, || self.project(atlas, tile))?;
        let pigment = pigment.tile(atlas, tile)?;
        Some(Arc::new(std::array::from_fn(|texel| {
            let (own, seen) = (pigment[texel], shown[texel]);
            match role {
                Role::Height => height::texel_of(height::of_texel(own) * f32::from(seen[3]) / 255.0),
                Role::BaseColor => {
                    std::array::from_fn(|part| (u16::from(own[part]) * u16::from(seen[part]) / 255) as u8)
                }
                _ => [own[0], own[1], own[2], seen[3]],
            }
        })))
    }

    /// It fades out as the surface turns edge on to it, and so spares the far side.
    fn project(&self, atlas: &Atlas, tile: usize) -> Option<Arc<Tile>> {
        let (map, to_own, outward) = (atlas.map(), self.frame.inverse()?, unit(self.frame.linear * Vec3::z())?);
        let narrowing = if self.artwork.text().is_some() { self.aspect / self.artwork.aspect() } else { 1.0 };
        let spans = Vec2::new(narrowing.recip().max(1.0), narrowing.max(1.0));
        let per_unit = Vec2::from_fn(|axis, _| to_own.linear.row(axis).norm() * spans[axis]);
        let mut texels = [[0; 4]; TILE_TEXELS];
        for run in map.samples(tile).chunk_by(|a, b| a.facet == b.facet) {
            let facet = &map.facets[run[0].facet as usize];
            let Piece { mesh, placed } = &atlas.pieces[facet.piece as usize];
            let normals = shading::corner_normals(mesh, facet.triangle, &placed.normal_matrix(), facet.normal);
            let facings = Vec3::from(normals.map(|normal| normal.dot(&outward)));
            let (corners, steps) =
                (Mat3::from_columns(&facet.corners.map(|corner| to_own.point(corner))), per_unit * facet.texel_size);
            let level = self.artwork.level_for(steps.x);
            for sample in run {
                let point = corners * sample.weights;
                let across = point.xy().component_mul(&spans);
                let within = across.zip_map(&steps, |along, step| ((0.5 - along.abs()) / step + 0.5).clamp(0.0, 1.0));
                let strength = within.product()
                    * smoothstep((facings.dot(&sample.weights) - 0.05) / 0.2)
                    * smoothstep((1.001 - point.z.abs()) / 0.001);
                if strength > 0.0 {
                    let [red, green, blue, alpha] = artwork::sample(level, Vec2::new(0.5 + across.x, 0.5 - across.y));
                    let (texel, alpha) =
                        (&mut texels[usize::from(sample.texel)], (f32::from(alpha) * strength + 0.5) as u8);
                    *texel = std::cmp::max_by_key(*texel, [red, green, blue, alpha], |texel| texel[3]);
                }
            }
        }
        texels.iter().any(|texel| texel[3] > 0).then(|| Arc::new(texels))
    }
}
