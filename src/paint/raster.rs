//! A sparse image made of tiles that its copies share.

use std::sync::Arc;

use image::RgbaImage;

use crate::geometry::Vec2;

pub const TILE: u32 = 64;
pub const TILE_TEXELS: usize = (TILE * TILE) as usize;
pub const MAX_RESOLUTION: u32 = 8192;

/// Row by row: sRGB with straight alpha, or else a [height](super::height) or a [slope](super::slopes).
pub type Tile = [[u8; 4]; TILE_TEXELS];

#[derive(Clone)]
pub struct Raster {
    size: [u32; 2],
    tiles: Vec<Option<Arc<Tile>>>,
}

/// By the identity of the tiles, as undo and the caches need it.
impl PartialEq for Raster {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && (0..self.tiles.len()).all(|tile| self.shares_tile(other, tile))
    }
}

impl Eq for Raster {}

/// How many tiles it takes to cover an image, across and down.
pub(super) fn tile_grid(size: [u32; 2]) -> [u32; 2] {
    size.map(|side| side.div_ceil(TILE))
}

/// The first texel of a tile.
pub(super) fn tile_origin(size: [u32; 2], tile: usize) -> [u32; 2] {
    let across = tile_grid(size)[0];
    [tile as u32 % across * TILE, tile as u32 / across * TILE]
}

/// The tile at a UV, which wraps, and the texel within it.
pub(super) fn locate(size: [u32; 2], uv: Vec2) -> (usize, usize) {
    let [x, y] = [0, 1].map(|axis| ((uv[axis].rem_euclid(1.0) * size[axis] as f32) as u32).min(size[axis] - 1));
    ((y / TILE * tile_grid(size)[0] + x / TILE) as usize, (y % TILE * TILE + x % TILE) as usize)
}

/// A tile and those around it, each with how many tiles across and down it lies from the first.
pub(super) fn tiles_around(size: [u32; 2], tile: usize) -> impl Iterator<Item = (usize, [i32; 2])> {
    let [across, down] = tile_grid(size).map(|count| count as i32);
    (0..9).map(|index| [index % 3 - 1, index / 3 - 1]).filter_map(move |step| {
        let (column, row) = (tile as i32 % across + step[0], tile as i32 / across + step[1]);
        ((0..across).contains(&column) && (0..down).contains(&row)).then_some(((row * across + column) as usize, step))
    })
}

pub(super) fn with_neighbours(size: [u32; 2], tiles: &[usize]) -> Vec<usize> {
    let mut all: Vec<usize> = tiles.iter().flat_map(|&tile| tiles_around(size, tile)).map(|(near, _)| near).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// The four texels of an image around a UV, which wraps, each with its weight.
#[inline]
pub(super) fn texels_around(size: [u32; 2], uv: Vec2) -> [([u32; 2], f32); 4] {
    let at = Vec2::from_fn(|axis, _| uv[axis].rem_euclid(1.0) * size[axis] as f32 - 0.5);
    let first = at.map(f32::floor);
    [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(|step| {
        let corner = first + Vec2::from(step);
        let texel = [0, 1].map(|axis| (corner[axis] as i32).rem_euclid(size[axis] as i32) as u32);
        (texel, (corner - at).map(|apart| 1.0 - apart.abs()).product())
    })
}

impl Raster {
    pub fn new(size: [u32; 2]) -> Self {
        let [across, down] = tile_grid(size);
        Self { size, tiles: vec![None; (across * down) as usize] }
    }

    /// The image stretched to this size.
    pub fn of_image(image: &RgbaImage, size: [u32; 2]) -> Self {
        if image.dimensions() != size.into() {
            // Premultiplied, or the colour of what is clear would seep into the edges.
            let mut light = image::DynamicImage::from(image.clone()).into_rgba16();
            let scale = |pixel: &mut image::Rgba<u16>, by: f32| {
                pixel.0[..3].iter_mut().for_each(|part| *part = (f32::from(*part) * by) as u16)
            };
            light.pixels_mut().for_each(|pixel| scale(pixel, f32::from(pixel[3]) / 65535.0));
            let mut fitted = image::imageops::resize(&light, size[0], size[1], image::imageops::FilterType::Triangle);
            fitted.pixels_mut().for_each(|pixel| scale(pixel, 65535.0 / f32::from(pixel[3].max(1))));
            return Self::of_image(&image::DynamicImage::from(fitted).into_rgba8(), size);
        }
        let mut raster = Self::new(image.dimensions().into());
        for index in 0..raster.tiles.len() {
            let [left, top] = raster.origin_of(index);
            let (mut texels, width) = ([[0; 4]; TILE_TEXELS], TILE.min(size[0] - left) as usize);
            let rows = image.as_chunks::<4>().0.chunks(size[0] as usize).skip(top as usize);
            for (own, row) in texels.chunks_mut(TILE as usize).zip(rows) {
                own[..width].copy_from_slice(&row[left as usize..][..width]);
            }
            raster.set_tile(index, Arc::new(texels));
        }
        raster
    }

    /// The least box of whole tiles around the paint: its first texel, and the one just past its last. It is one texel
    /// if there is no paint.
    pub fn painted_box(&self) -> [[u32; 2]; 2] {
        let origins =
            || (0..self.tiles.len()).filter(|&tile| self.tiles[tile].is_some()).map(|tile| self.origin_of(tile));
        let [left, top] = [0, 1].map(|axis| origins().map(|origin| origin[axis]).min().unwrap_or(0));
        let [right, bottom] =
            [0, 1].map(|axis| origins().map(|origin| (origin[axis] + TILE).min(self.size[axis])).max().unwrap_or(1));
        [[left, top], [right, bottom]]
    }

    /// The image within that box, and its top left corner.
    pub fn to_cropped_image(&self) -> (RgbaImage, [u32; 2]) {
        let [[left, top], [right, bottom]] = self.painted_box();
        (RgbaImage::from_fn(right - left, bottom - top, |x, y| self.texel(left + x, top + y).into()), [left, top])
    }

    pub fn to_image(&self) -> RgbaImage {
        RgbaImage::from_fn(self.size[0], self.size[1], |x, y| self.texel(x, y).into())
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    pub fn tiles(&self) -> &[Option<Arc<Tile>>] {
        &self.tiles
    }

    pub fn origin_of(&self, tile: usize) -> [u32; 2] {
        tile_origin(self.size, tile)
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.iter().all(Option::is_none)
    }

    /// Replaces a tile. One without any paint takes no memory.
    pub fn set_tile(&mut self, index: usize, tile: Arc<Tile>) {
        let has_paint =
            |row: &[[u8; 4]; 64]| row.iter().fold(0, |bits, texel| bits | u32::from_le_bytes(*texel)) >> 24 > 0;
        self.tiles[index] = tile.as_chunks::<64>().0.iter().any(has_paint).then_some(tile);
    }

    /// As a layer's have to be.
    pub(super) fn without_clear_tiles(mut self) -> Self {
        for index in 0..self.tiles.len() {
            self.tiles[index].take().into_iter().for_each(|tile| self.set_tile(index, tile));
        }
        self
    }

    pub fn copy_tiles(&mut self, from: &Self, tiles: &[usize]) {
        tiles.iter().for_each(|&tile| self.tiles[tile].clone_from(&from.tiles[tile]));
    }

    pub(super) fn replace_tile(&mut self, index: usize, tile: Option<Arc<Tile>>) {
        self.tiles[index] = tile;
    }

    /// The four texels around a UV, which wraps, each with its weight.
    pub(super) fn texels_around(&self, uv: Vec2) -> [([u8; 4], f32); 4] {
        texels_around(self.size, uv).map(|([x, y], weight)| (self.texel(x, y), weight))
    }

    /// As `sample`, but it does not wrap.
    pub(super) fn sample_within(&self, uv: Vec2) -> [u8; 4] {
        self.sample(Vec2::from_fn(|axis, _| {
            let rim = 0.5 / self.size[axis] as f32;
            uv[axis].clamp(rim, 1.0 - rim)
        }))
    }

    /// Between the four nearest texels, premultiplied so that clear ones add no colour.
    pub fn sample(&self, uv: Vec2) -> [u8; 4] {
        let mut sum = [0.0; 4];
        for (texel, nearness) in self.texels_around(uv) {
            let texel = texel.map(f32::from);
            let weight = nearness * texel[3];
            sum = std::array::from_fn(|part| sum[part] + weight * if part < 3 { texel[part] } else { 1.0 });
        }
        std::array::from_fn(|part| (if part < 3 { sum[part] / sum[3].max(1e-6) } else { sum[3] } + 0.5) as u8)
    }

    /// At a smaller size, by leaving texels out.
    pub(super) fn thinned(&self, size: [u32; 2]) -> Self {
        let mut thinned = Self::new(size);
        for index in 0..if self.is_empty() { 0 } else { thinned.tiles.len() } {
            let origin = tile_origin(size, index);
            let [columns, rows]: [[u32; TILE as usize]; 2] = [0, 1].map(|axis| {
                let middle = |at: usize| (2 * (origin[axis] + at as u32) + 1) * self.size[axis] / (2 * size[axis]);
                std::array::from_fn(|at| middle(at).min(self.size[axis] - 1))
            });
            let texel = |texel: usize| self.texel(columns[texel % TILE as usize], rows[texel / TILE as usize]);
            thinned.set_tile(index, Arc::new(std::array::from_fn(texel)));
        }
        thinned
    }

    #[inline]
    pub fn texel(&self, x: u32, y: u32) -> [u8; 4] {
        let tile = &self.tiles[(y / TILE * tile_grid(self.size)[0] + x / TILE) as usize];
        tile.as_ref().map_or([0; 4], |tile| tile[(y % TILE * TILE + x % TILE) as usize])
    }

    /// Whether the two share this tile, without looking at its texels.
    pub fn shares_tile(&self, other: &Self, index: usize) -> bool {
        let address = |layer: &Self| layer.tiles.get(index).map(|tile| tile.as_ref().map(Arc::as_ptr));
        address(self) == address(other)
    }

    /// The memory that this layer holds and `other` does not.
    pub fn bytes_beyond(&self, other: Option<&Self>) -> usize {
        let is_own =
            |&index: &usize| self.tiles[index].is_some() && other.is_none_or(|other| !self.shares_tile(other, index));
        (0..self.tiles.len()).filter(is_own).count() * size_of::<Tile>() + size_of_val(self.tiles.as_slice())
    }
}

/// `color` at `alpha` over a straight-alpha texel, blended on the stored values as image editors do.
pub(super) fn over(color: [u8; 3], alpha: f32, under: [u8; 4]) -> [u8; 4] {
    if alpha <= 0.0 {
        return under;
    }
    let showing = f32::from(under[3]) / 255.0 * (1.0 - alpha);
    let total = alpha + showing;
    let mixed = |channel: usize| {
        ((f32::from(color[channel]) * alpha + f32::from(under[channel]) * showing) / total + 0.5) as u8
    };
    [mixed(0), mixed(1), mixed(2), (total * 255.0 + 0.5) as u8]
}
