//! Paint on the GPU. Only the tiles that changed are sent, each with its own mipmaps.

use std::sync::Arc;

use rayon::prelude::*;

use super::cache::Cache;
use super::{Gpu, PaintDraw, materials};
use crate::material::Sampler;
use crate::paint::{Raster, TILE};

struct Canvas {
    texture: wgpu::Texture,
    view: wgpu::TextureView,
    sent: Arc<Raster>,
}

pub struct Paint {
    /// A raster of another size is another texture.
    canvases: Cache<(u64, [u32; 2]), Canvas>,
    bound: Cache<[wgpu::TextureView; 6], wgpu::BindGroup>,
    sampler: wgpu::Sampler,
    blank: wgpu::TextureView,
}

impl Paint {
    pub fn new(gpu: &Gpu) -> Self {
        let sampler = materials::sampler(gpu, Sampler::default());
        Self { blank: Canvas::new(gpu, [1, 1]).view, canvases: Cache::default(), bound: Cache::default(), sampler }
    }

    pub fn bind(
        &mut self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        paint: &[Option<PaintDraw>; 6],
    ) -> wgpu::BindGroup {
        let views = paint.each_ref().map(|paint| {
            let Some(PaintDraw { key, raster, .. }) = paint else { return self.blank.clone() };
            let canvas = self.canvases.get((*key, raster.size()), || Canvas::new(gpu, raster.size()));
            if !Arc::ptr_eq(&canvas.sent, raster) {
                canvas.send(gpu, raster);
            }
            canvas.view.clone()
        });
        let resources =
            views.iter().map(wgpu::BindingResource::TextureView).chain([wgpu::BindingResource::Sampler(&self.sampler)]);
        self.bound.get(views.clone(), || gpu.bind(layout, resources)).clone()
    }

    pub fn sweep(&mut self) {
        self.canvases.sweep();
        self.bound.sweep();
    }
}

impl Canvas {
    fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let mut descriptor = Gpu::plain_texture(size, wgpu::TextureFormat::Rgba8Unorm, usage);
        descriptor.mip_level_count = descriptor.size.max_mips(descriptor.dimension).min(TILE.ilog2() + 1);
        let texture = gpu.device.create_texture(&descriptor);
        Self { view: texture.create_view(&Default::default()), texture, sent: Arc::new(Raster::new(size)) }
    }

    fn send(&mut self, gpu: &Gpu, raster: &Arc<Raster>) {
        let changed: Vec<usize> =
            (0..raster.tiles().len()).filter(|&tile| !raster.shares_tile(&self.sent, tile)).collect();
        let pyramids: Vec<_> = changed.par_iter().map(|&tile| pyramid(raster, tile)).collect();
        for (tile, levels) in changed.into_iter().zip(pyramids) {
            for (texels, mip_level) in levels.iter().zip(0..self.texture.mip_level_count()) {
                let whole = self.texture.size().mip_level_size(mip_level, wgpu::TextureDimension::D2);
                let ([x, y], side) = (raster.origin_of(tile).map(|start| start >> mip_level), TILE >> mip_level);
                let [width, height] =
                    [whole.width.saturating_sub(x), whole.height.saturating_sub(y)].map(|left| left.min(side));
                if width > 0 && height > 0 {
                    gpu.queue.write_texture(
                        wgpu::TexelCopyTextureInfo {
                            mip_level,
                            origin: wgpu::Origin3d { x, y, z: 0 },
                            ..self.texture.as_image_copy()
                        },
                        texels.as_flattened(),
                        wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(side * 4), rows_per_image: None },
                        wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                    );
                }
            }
        }
        self.sent = raster.clone();
    }
}

/// A tile premultiplied, then halved again and again down to one texel.
fn pyramid(raster: &Raster, tile: usize) -> Vec<Vec<[u8; 4]>> {
    let premultiply = |&[red, green, blue, alpha]: &[u8; 4]| {
        let [red, green, blue] =
            [red, green, blue].map(|value| ((u32::from(value) * u32::from(alpha) + 127) / 255) as u8);
        [red, green, blue, alpha]
    };
    let blank = || vec![[0; 4]; (TILE * TILE) as usize];
    let full = raster.tiles()[tile].as_ref().map_or_else(blank, |texels| texels.iter().map(premultiply).collect());
    let halve = |larger: &Vec<[u8; 4]>| {
        let side = larger.len().isqrt();
        let average = |index: usize| {
            let first = index / (side / 2) * 2 * side + index % (side / 2) * 2;
            let four = [first, first + 1, first + side, first + side + 1].map(|texel| larger[texel]);
            std::array::from_fn(|channel| {
                ((four.iter().map(|texel| u32::from(texel[channel])).sum::<u32>() + 2) / 4) as u8
            })
        };
        (side > 1).then(|| (0..larger.len() / 4).map(average).collect())
    };
    std::iter::successors(Some(full), halve).collect()
}
