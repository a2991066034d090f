//! A mipmap of paint, or a part of one, on its way to the GPU.

use crate::geometry::Vec2;
use crate::paint::{Raster, TILE, slopes};

/// What a texel's four bytes are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Texels {
    Premultiplied,
    Slopes,
}

impl Texels {
    pub fn format(self) -> wgpu::TextureFormat {
        match self {
            Self::Premultiplied => wgpu::TextureFormat::Rgba8Unorm,
            Self::Slopes => wgpu::TextureFormat::Rg16Float,
        }
    }

    #[inline]
    fn mean(self, four: [[u8; 4]; 4]) -> [u8; 4] {
        match self {
            _ if four[1..] == four[..3] => four[0],
            Self::Premultiplied => std::array::from_fn(|part| {
                ((four.iter().map(|texel| u32::from(texel[part])).sum::<u32>() + 2) / 4) as u8
            }),
            Self::Slopes => slopes::texel_of(four.into_iter().map(slopes::of_texel).sum::<Vec2>() / 4.0),
        }
    }
}

/// Row by row.
pub struct MipLevel {
    pub size: [u32; 2],
    pub texels: Vec<[u8; 4]>,
}

impl MipLevel {
    pub fn clear(size: [u32; 2]) -> Self {
        Self { size, texels: vec![[0; 4]; (size[0] * size[1]) as usize] }
    }

    pub fn of_tile(raster: &Raster, tile: usize, kind: Texels) -> Self {
        let premultiply = |&[red, green, blue, alpha]: &[u8; 4]| {
            let [red, green, blue] =
                [red, green, blue].map(|value| ((u32::from(value) * u32::from(alpha) + 127) / 255) as u8);
            [red, green, blue, alpha]
        };
        let painted = raster.tiles()[tile].as_ref().map(|texels| {
            let texels =
                if kind == Texels::Slopes { texels.to_vec() } else { texels.iter().map(premultiply).collect() };
            Self { size: [TILE; 2], texels }
        });
        painted.unwrap_or_else(|| Self::clear([TILE; 2]))
    }

    fn at(&self, x: u32, y: u32) -> [u8; 4] {
        self.texels[(y.min(self.size[1] - 1) * self.size[0] + x.min(self.size[0] - 1)) as usize]
    }

    pub fn paste(&mut self, part: &Self, [left, top]: [u32; 2]) {
        let [width, height] = self.size;
        for y in top..height.min(top + part.size[1]) {
            for x in left..width.min(left + part.size[0]) {
                self.texels[(y * width + x) as usize] = part.at(x - left, y - top);
            }
        }
    }

    pub fn from_fn(size: [u32; 2], texel: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        let mut texels = Vec::with_capacity((size[0] * size[1]) as usize);
        for y in 0..size[1] {
            texels.extend((0..size[0]).map(|x| texel(x, y)));
        }
        Self { size, texels }
    }

    /// A texel of the next smaller level.
    pub fn mean(&self, x: u32, y: u32, kind: Texels) -> [u8; 4] {
        let four = [
            self.at(2 * x, 2 * y),
            self.at(2 * x + 1, 2 * y),
            self.at(2 * x, 2 * y + 1),
            self.at(2 * x + 1, 2 * y + 1),
        ];
        kind.mean(four)
    }

    /// Itself, then halved again and again down to one texel.
    pub fn and_smaller(self, kind: Texels) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |larger| {
            let size = larger.size.map(|side| (side / 2).max(1));
            (size != larger.size).then(|| Self::from_fn(size, |x, y| larger.mean(x, y, kind)))
        })
    }
}
