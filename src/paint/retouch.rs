//! Smudge, blur and clone: brushes whose paint is what shows somewhere else on the model.
//!
//! Each texel looks its paint up at a point in space, and finds the texel there through the surface. So these cross seams
//! as the brush does. What shows is the layer over those below it, so they work on a model's own look from an empty layer.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::blocks::{LANES, SIDE, start_of};
use super::coverage::Alphas;
use super::flatten::TileStack;
use super::raster::{TILE, TILE_TEXELS, over, texels_around, tile_grid, tile_origin};
use super::target::TileId;
use super::{BrushKind, Coat, Ink, PaintTarget, Picture, Tile, height};
use crate::geometry::{Affine, Droplet, Mat3, Vec2, Vec3, perpendicular, turn_between};

/// A blur's dab takes the mean of this many points, within this share of its diameter.
const TAPS: usize = 8;
const BLUR: f32 = 0.12;

/// What lies under one coat, with its tiles as they are first needed.
struct Ground {
    picture: Picture,
    tiles: Vec<Vec<OnceLock<Option<Arc<Tile>>>>>,
}

pub struct Retouch {
    /// For each coat.
    grounds: Vec<Ground>,
    /// For a clone, in the world.
    source: Option<Vec3>,
    /// Where the brush last was, in the model's space.
    last: Option<Vec3>,
    look: Look,
    /// A clone's paint is the same all through its stroke.
    cloned: Mutex<HashMap<TileId, Arc<Vec<Tile>>>>,
}

/// Where a texel looks for its paint, in the model's space.
#[derive(Clone, Copy)]
enum Look {
    Nowhere,
    Back(Vec3),
    Around { radius: f32, turn: f32 },
    Moved(Affine),
}

impl Retouch {
    /// With what lies under each coat.
    pub fn new(pictures: Vec<Picture>, source: Option<Vec3>) -> Self {
        let ground = |picture: Picture| {
            let counts = picture.0.iter().map(|(_, base)| tile_grid(base.size()).iter().product::<u32>() as usize);
            Ground { tiles: counts.map(|count| vec![OnceLock::new(); count]).collect(), picture }
        };
        Self {
            grounds: pictures.into_iter().map(ground).collect(),
            source,
            last: None,
            look: Look::Nowhere,
            cloned: Mutex::default(),
        }
    }

    /// Whether each dab works on what the one before it left.
    pub(super) fn is_stepwise(&self) -> bool {
        self.source.is_none()
    }

    /// Takes the brush to a place in the world, for its dab of this index.
    pub(super) fn go_to(&mut self, place: Droplet, index: u64, ink: &Ink, target: &PaintTarget, to_world: &Affine) {
        let Some(to_model) = to_world.inverse() else { return };
        let (point, size) = (to_model.point(place.point), ink.brush.size * to_model.linear.norm() / 3.0_f32.sqrt());
        let last = self.last.replace(point);
        self.look = match (ink.kind, self.source) {
            (BrushKind::Smudge, _) => {
                last.map(|last| last - point).filter(|way| way.norm() < size * 2.0).map_or(Look::Nowhere, Look::Back)
            }
            (_, None) => Look::Around { radius: size * BLUR, turn: index as f32 },
            (_, Some(_)) if last.is_some() => self.look,
            (_, Some(source)) => target.smooth_near(to_world, source).map_or(Look::Nowhere, |from| {
                let turn = turn_between(place.normal, from.normal, Vec3::y()).to_rotation_matrix().into_inner();
                Look::Moved(
                    to_model * Affine { linear: turn, translation: from.point - turn * place.point } * *to_world,
                )
            }),
        };
    }

    /// Each coat's tile with the stroke on it. Where nothing would change, a clear texel stays clear.
    pub(super) fn laid(
        &self,
        target: &PaintTarget,
        id: TileId,
        alphas: &Alphas,
        coats: &[Coat],
        ink: &Ink,
    ) -> Vec<Arc<Tile>> {
        let known = || self.cloned.lock().ok()?.get(&id).cloned();
        let pigments =
            known().unwrap_or_else(|| Arc::new(self.pigments(target, id, self.is_stepwise().then_some(alphas), coats)));
        if let (false, Ok(mut cloned)) = (self.is_stepwise(), self.cloned.lock()) {
            cloned.insert(id, pigments.clone());
        }
        let lay = |((coat, ground), pigment): ((&Coat, &Ground), &Tile)| {
            let shown = ground.tile(coat, id);
            let alphas = std::array::from_fn(|texel| if pigment[texel] == shown[texel] { 0.0 } else { alphas[texel] });
            coat.laid_with(id, pigment, &alphas, ink)
        };
        coats.iter().zip(&self.grounds).zip(pigments.iter()).map(lay).collect()
    }

    /// For each coat. With `alphas`, only for the texels that they cover.
    fn pigments(&self, target: &PaintTarget, id: TileId, alphas: Option<&Alphas>, coats: &[Coat]) -> Vec<Tile> {
        let mut pigments = Vec::from_iter(coats.iter().zip(&self.grounds).map(|(coat, ground)| ground.tile(coat, id)));
        let (mut hints, mut places) = ([None; TAPS], Vec::new());
        target.with_blocks(id, |blocks| {
            for (block, lane) in blocks.iter().flat_map(|block| (0..LANES).map(move |lane| (block, lane))) {
                let texel = start_of(block.square, lane / SIDE) + lane % SIDE;
                if block.sizes[lane] == 0.0 || alphas.is_some_and(|alphas| alphas[texel] == 0.0) {
                    continue;
                }
                let normal = Vec3::from_fn(|axis, _| block.normals[axis][lane]).normalize();
                self.look.places(target, Droplet { point: block.position(lane), normal }, &mut hints, &mut places);
                for ((pigment, coat), ground) in
                    pigments.iter_mut().zip(coats).zip(&self.grounds).filter(|_| !places.is_empty())
                {
                    pigment[texel] = ground.mean(coat, &places);
                }
            }
        });
        pigments
    }
}

impl Look {
    /// The texture sets and UVs that a texel takes its paint from.
    fn places(
        self,
        target: &PaintTarget,
        from: Droplet,
        hints: &mut [Option<u32>; TAPS],
        places: &mut Vec<(usize, Vec2)>,
    ) {
        places.clear();
        match self {
            Self::Nowhere => {}
            Self::Back(way) => places.extend(target.uv_along(from, way, &mut hints[0])),
            Self::Moved(motion) => {
                places.extend(target.uv_near(motion.point(from.point), motion.linear * from.normal, &mut hints[0]))
            }
            Self::Around { radius, turn } => {
                let right = perpendicular(from.normal);
                let plane = Mat3::from_columns(&[right, from.normal.cross(&right), from.normal]);
                for (tap, hint) in hints.iter_mut().enumerate() {
                    // In opposite pairs, so that the paint does not creep.
                    let (sine, cosine) = (turn + (tap / 2) as f32 * 2.4).sin_cos();
                    let out = radius
                        * ((tap / 2 * 2 + 1) as f32 / TAPS as f32).sqrt()
                        * if tap % 2 == 0 { 1.0 } else { -1.0 };
                    places.extend(target.uv_along(from, plane * Vec3::new(cosine, sine, 0.0) * out, hint));
                }
            }
        }
    }
}

impl Ground {
    /// What shows on a texel.
    #[inline]
    fn texel(&self, coat: &Coat, texture_set: usize, [x, y]: [u32; 2]) -> [u8; 4] {
        let (raster, (plies, base)) = (&coat.before[texture_set], &self.picture.0[texture_set]);
        let own @ [red, green, blue, alpha] = raster.texel(x, y);
        if coat.is_height || alpha == 255 {
            return own;
        }
        let tile = (y / TILE * tile_grid(raster.size())[0] + x / TILE) as usize;
        let under = self.tiles[texture_set][tile].get_or_init(|| TileStack { base, tile }.composite(plies, false));
        let under = under.as_ref().map_or([0; 4], |under| under[(y % TILE * TILE + x % TILE) as usize]);
        over([red, green, blue], f32::from(alpha) / 255.0, under)
    }

    fn tile(&self, coat: &Coat, TileId { texture_set, tile }: TileId) -> Tile {
        let [left, top] = tile_origin(coat.before[texture_set].size(), tile);
        std::array::from_fn::<_, TILE_TEXELS, _>(|texel| {
            self.texel(coat, texture_set, [left + texel as u32 % TILE, top + texel as u32 / TILE])
        })
    }

    fn mean(&self, coat: &Coat, places: &[(usize, Vec2)]) -> [u8; 4] {
        let texels = places.iter().flat_map(|&(texture_set, uv)| {
            let near = texels_around(coat.before[texture_set].size(), uv);
            near.map(|(pixel, weight)| (self.texel(coat, texture_set, pixel), weight / places.len() as f32))
        });
        if coat.is_height {
            return height::texel_of(texels.map(|(texel, weight)| height::of_texel(texel) * weight).sum());
        }
        let sums = texels.fold([0.5; 4], |sums, (texel, weight)| {
            std::array::from_fn(|part| sums[part] + f32::from(texel[part]) * weight)
        });
        sums.map(|sum| sum as u8)
    }
}
