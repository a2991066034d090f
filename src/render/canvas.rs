//! One image of paint on the GPU. Only the tiles that changed are sent, each with its part of every mipmap.

use std::sync::Arc;
use std::time::Instant;

use rayon::prelude::*;

use super::Gpu;
use super::cache::Identity;
use super::gpu::mipmapped_bytes;
use super::mip_level::{MipLevel, Texels};
use crate::jobs;
use crate::paint::{Padding, Raster, Tile};

/// How many tiles are sent between two looks at the clock.
const BATCH: usize = 32;

/// The first texel of a box, and the one just past its last.
type Region = [[u32; 2]; 2];

fn union([first, end]: Region, [other_first, other_end]: Region) -> Region {
    [[0, 1].map(|axis| first[axis].min(other_first[axis])), [0, 1].map(|axis| end[axis].max(other_end[axis]))]
}

pub struct Canvas {
    kind: Texels,
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    /// For want of memory, the texture begins at this mipmap.
    first_level: u32,
    sent: Arc<Raster>,
    /// The part of the small mipmaps that those tiles have put out of date.
    unpadded: Option<Region>,
    /// What the small mipmaps were last padded by.
    padding: Option<Identity<Padding>>,
    /// The first mipmap that is padded, as it is before that.
    coarse: MipLevel,
    /// That one padded, and all that are smaller.
    padded: Vec<MipLevel>,
}

impl Canvas {
    pub fn new(gpu: &Gpu, size: [u32; 2], kind: Texels) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let first_level = gpu.memory.skipped_levels(size);
        let mut descriptor =
            Gpu::plain_texture("paint", size.map(|side| (side >> first_level).max(1)), kind.format(), usage);
        descriptor.mip_level_count = descriptor.size.max_mips(descriptor.dimension);
        let texture = gpu.texture(&descriptor);
        let sizes = (Padding::LEVEL..first_level + descriptor.mip_level_count)
            .map(|level| size.map(|side| (side >> level).max(1)));
        Self {
            kind,
            first_level,
            unpadded: None,
            view: Gpu::whole_view("paint", &texture),
            texture,
            sent: Arc::new(Raster::new(size)),
            padding: None,
            padded: sizes.map(MipLevel::clear).collect(),
            coarse: MipLevel::clear(size.map(|side| (side >> Padding::LEVEL).max(1))),
        }
    }

    /// With the tiles that it holds on to, to tell what has changed.
    pub fn bytes(&self) -> u64 {
        let tiles = self.sent.tiles().iter().flatten().count();
        mipmapped_bytes(&self.texture) + (tiles * size_of::<Tile>()) as u64
    }

    /// Sends what has changed until the deadline, if there is one. Returns whether all is there.
    pub fn follow(
        &mut self,
        gpu: &Gpu,
        raster: &Arc<Raster>,
        padding: &Arc<Padding>,
        deadline: Option<Instant>,
    ) -> bool {
        // A kept canvas may come back on other UVs, where all that was padded before is in the wrong place.
        if self.padding.replace(Identity::of(padding)).is_some_and(|old| old != Identity::of(padding)) {
            self.unpadded = Some([[0, 0], self.coarse.size]);
        }
        let count = if Arc::ptr_eq(&self.sent, raster) { 0 } else { raster.tiles().len() };
        let changed: Vec<usize> = (0..count).filter(|&tile| !raster.shares_tile(&self.sent, tile)).collect();
        for (index, batch) in changed.chunks(if deadline.is_some() { BATCH } else { count.max(1) }).enumerate() {
            if index > 0 && deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                Arc::make_mut(&mut self.sent).copy_tiles(raster, &changed[..index * BATCH]);
                return false;
            }
            self.send(gpu, raster, batch);
            let reached = batch.iter().filter_map(|&tile| padding.reaches.get(tile)).copied();
            self.unpadded = reached.chain(self.unpadded).reduce(union);
        }
        self.sent = raster.clone();
        if let Some(region) = self.unpadded.take() {
            self.pad(gpu, region, padding);
        }
        true
    }

    /// To the mipmaps that need no padding.
    fn send(&mut self, gpu: &Gpu, raster: &Raster, changed: &[usize]) {
        let kind = self.kind;
        let pyramid = |&tile: &usize| {
            MipLevel::of_tile(raster, tile, kind)
                .and_smaller(kind)
                .take(Padding::LEVEL as usize + 1)
                .collect::<Vec<_>>()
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
    }

    /// Makes and sends one region of the small mipmaps.
    fn pad(&mut self, gpu: &Gpu, [mut first, mut end]: Region, padding: &Padding) {
        for index in 0..self.padded.len() {
            let whole = self.padded[index].size;
            let size = [0, 1].map(|axis| end[axis].min(whole[axis]).saturating_sub(first[axis]));
            let part = MipLevel::from_fn(size, |x, y| match index.checked_sub(1) {
                Some(larger) => self.padded[larger].mean(first[0] + x, first[1] + y, self.kind),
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
        let Some(mip_level) = mip_level.checked_sub(self.first_level) else { return };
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
