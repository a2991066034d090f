//! Paint on the GPU. Only the tiles that changed are sent, each with its part of every mipmap.

use std::sync::Arc;

use rayon::prelude::*;

use super::cache::{Cache, IDLE_BYTES, Identity};
use super::gpu::mipmapped_bytes;
use super::{Gpu, MeshDraw, PaintDraw, maps};
use crate::jobs;
use crate::material::Sampler;
use crate::paint::{Padding, Raster, TILE, Tile};

/// The first texel of a box, and the one just past its last.
type Region = [[u32; 2]; 2];

fn union([first, end]: Region, [other_first, other_end]: Region) -> Region {
    [[0, 1].map(|axis| first[axis].min(other_first[axis])), [0, 1].map(|axis| end[axis].max(other_end[axis]))]
}

struct Canvas {
    texture: wgpu::Texture,
    view: wgpu::TextureView,
    sent: Arc<Raster>,
    /// What the small mipmaps were last padded by.
    padding: Option<Identity<Padding>>,
    /// The first mipmap that is padded, as it is before that.
    coarse: MipLevel,
    /// That one padded, and all that are smaller.
    padded: Vec<MipLevel>,
}

pub struct Paint {
    /// A raster of another size is another texture.
    canvases: Cache<(u64, [u32; 2]), Canvas>,
    bound: Cache<[wgpu::TextureView; 7], wgpu::BindGroup>,
    sampler: wgpu::Sampler,
    blank: wgpu::TextureView,
}

impl Paint {
    pub fn new(gpu: &Gpu) -> Self {
        let sampler = maps::sampler(gpu, "paint", Sampler::default(), maps::ANISOTROPY);
        // No budget, because a bind group that outlasted its canvases would keep their textures alive.
        let bound = Cache::new(0);
        Self { blank: Canvas::new(gpu, [1, 1]).view, canvases: Cache::new(IDLE_BYTES), bound, sampler }
    }

    pub fn bind(&mut self, gpu: &Gpu, layout: &wgpu::BindGroupLayout, draw: &MeshDraw) -> wgpu::BindGroup {
        let views: [_; 7] = std::array::from_fn(|binding| {
            let paint = draw.paint.get(binding).unwrap_or(&draw.glow);
            let Some(PaintDraw { key, raster, padding, .. }) = paint else { return self.blank.clone() };
            let canvas = self.canvases.get((*key, raster.size()), || Canvas::new(gpu, raster.size()));
            canvas.follow(gpu, raster, padding);
            canvas.view.clone()
        });
        let resources =
            views.iter().map(wgpu::BindingResource::TextureView).chain([wgpu::BindingResource::Sampler(&self.sampler)]);
        self.bound.get(views.clone(), || gpu.bind("paint maps", layout, resources)).clone()
    }

    pub fn end_frame(&mut self) {
        self.canvases.end_frame(|_| true, Canvas::bytes);
        self.bound.end_frame(|_| true, |_| 0);
    }
}

impl Canvas {
    fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let mut descriptor = Gpu::plain_texture("paint", size, wgpu::TextureFormat::Rgba8Unorm, usage);
        descriptor.mip_level_count = descriptor.size.max_mips(descriptor.dimension);
        let texture = gpu.texture(&descriptor);
        let sizes = (Padding::LEVEL..descriptor.mip_level_count).map(|level| size.map(|side| (side >> level).max(1)));
        Self {
            view: Gpu::whole_view("paint", &texture),
            texture,
            sent: Arc::new(Raster::new(size)),
            padding: None,
            padded: sizes.map(MipLevel::clear).collect(),
            coarse: MipLevel::clear(size.map(|side| (side >> Padding::LEVEL).max(1))),
        }
    }

    /// With the tiles that it holds on to, to tell what has changed.
    fn bytes(&self) -> u64 {
        let tiles = self.sent.tiles().iter().flatten().count();
        mipmapped_bytes(&self.texture) + (tiles * size_of::<Tile>()) as u64
    }

    fn follow(&mut self, gpu: &Gpu, raster: &Arc<Raster>, padding: &Arc<Padding>) {
        let changed = if Arc::ptr_eq(&self.sent, raster) { Vec::new() } else { self.send(gpu, raster) };
        // A kept canvas may come back on other UVs, where all that was padded before is in the wrong place.
        let has_other_uvs = self.padding.replace(Identity::of(padding)).is_some_and(|old| old != Identity::of(padding));
        let stale = if has_other_uvs {
            Some([[0, 0], self.coarse.size])
        } else {
            changed.iter().filter_map(|&tile| padding.reaches.get(tile)).copied().reduce(union)
        };
        if let Some(region) = stale {
            self.pad(gpu, region, padding);
        }
    }

    /// Sends the tiles that changed to the mipmaps that need no padding, and returns them.
    fn send(&mut self, gpu: &Gpu, raster: &Arc<Raster>) -> Vec<usize> {
        let changed: Vec<usize> =
            (0..raster.tiles().len()).filter(|&tile| !raster.shares_tile(&self.sent, tile)).collect();
        let pyramid = |&tile: &usize| {
            MipLevel::of_tile(raster, tile).and_smaller().take(Padding::LEVEL as usize + 1).collect::<Vec<_>>()
        };
        let pyramids: Vec<_> = jobs::in_parallel(changed.len(), || changed.par_iter().map(pyramid).collect());
        for (&tile, levels) in changed.iter().zip(pyramids) {
            for (level, index) in levels.iter().zip(0..) {
                let origin = raster.origin_of(tile).map(|start| start >> index);
                if index < Padding::LEVEL {
                    self.write(gpu, index, origin, level)
                } else {
                    self.coarse.paste(level, origin)
                }
            }
        }
        self.sent = raster.clone();
        changed
    }

    /// Makes and sends one region of the small mipmaps.
    fn pad(&mut self, gpu: &Gpu, [mut first, mut end]: Region, padding: &Padding) {
        for index in 0..self.padded.len() {
            let whole = self.padded[index].size;
            let size = [0, 1].map(|axis| end[axis].min(whole[axis]).saturating_sub(first[axis]));
            let part = MipLevel::from_fn(size, |x, y| match index.checked_sub(1) {
                Some(larger) => self.padded[larger].mean(first[0] + x, first[1] + y),
                None => {
                    let source = padding.sources[((first[1] + y) * whole[0] + first[0] + x) as usize];
                    self.coarse.texels.get(source as usize).copied().unwrap_or_default()
                }
            });
            if part.texels.is_empty() {
                return;
            }
            self.write(gpu, Padding::LEVEL + index as u32, first, &part);
            self.padded[index].paste(&part, first);
            first = first.map(|at| at / 2);
            end = end.map(|at| at.div_ceil(2));
        }
    }

    /// What lies beyond the texture is left out.
    fn write(&self, gpu: &Gpu, mip_level: u32, [x, y]: [u32; 2], level: &MipLevel) {
        let whole = self.texture.size().mip_level_size(mip_level, wgpu::TextureDimension::D2);
        let (width, height) =
            (level.size[0].min(whole.width.saturating_sub(x)), level.size[1].min(whole.height.saturating_sub(y)));
        if mip_level < self.texture.mip_level_count() && width > 0 && height > 0 {
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo {
                    mip_level,
                    origin: wgpu::Origin3d { x, y, z: 0 },
                    ..self.texture.as_image_copy()
                },
                level.texels.as_flattened(),
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(level.size[0] * 4), rows_per_image: None },
                wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            );
        }
    }
}

/// Premultiplied texels, row by row.
struct MipLevel {
    size: [u32; 2],
    texels: Vec<[u8; 4]>,
}

impl MipLevel {
    fn clear(size: [u32; 2]) -> Self {
        Self { size, texels: vec![[0; 4]; (size[0] * size[1]) as usize] }
    }

    fn of_tile(raster: &Raster, tile: usize) -> Self {
        let premultiply = |&[red, green, blue, alpha]: &[u8; 4]| {
            let [red, green, blue] =
                [red, green, blue].map(|value| ((u32::from(value) * u32::from(alpha) + 127) / 255) as u8);
            [red, green, blue, alpha]
        };
        let painted = raster.tiles()[tile]
            .as_ref()
            .map(|texels| Self { size: [TILE; 2], texels: texels.iter().map(premultiply).collect() });
        painted.unwrap_or_else(|| Self::clear([TILE; 2]))
    }

    fn at(&self, x: u32, y: u32) -> [u8; 4] {
        self.texels[(y.min(self.size[1] - 1) * self.size[0] + x.min(self.size[0] - 1)) as usize]
    }

    fn paste(&mut self, part: &Self, [left, top]: [u32; 2]) {
        let [width, height] = self.size;
        for y in top..height.min(top + part.size[1]) {
            for x in left..width.min(left + part.size[0]) {
                self.texels[(y * width + x) as usize] = part.at(x - left, y - top);
            }
        }
    }

    fn from_fn(size: [u32; 2], texel: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        let mut texels = Vec::with_capacity((size[0] * size[1]) as usize);
        for y in 0..size[1] {
            texels.extend((0..size[0]).map(|x| texel(x, y)));
        }
        Self { size, texels }
    }

    /// A texel of the next smaller level.
    fn mean(&self, x: u32, y: u32) -> [u8; 4] {
        let four = [
            self.at(2 * x, 2 * y),
            self.at(2 * x + 1, 2 * y),
            self.at(2 * x, 2 * y + 1),
            self.at(2 * x + 1, 2 * y + 1),
        ];
        std::array::from_fn(|part| ((four.iter().map(|texel| u32::from(texel[part])).sum::<u32>() + 2) / 4) as u8)
    }

    /// Itself, then halved again and again down to one texel.
    fn and_smaller(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |larger| {
            let size = larger.size.map(|side| (side / 2).max(1));
            (size != larger.size).then(|| Self::from_fn(size, |x, y| larger.mean(x, y)))
        })
    }
}
