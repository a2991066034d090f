//! Paint on the GPU. Only the tiles that changed are sent, each with its own mipmaps.

use std::sync::Arc;

use rayon::prelude::*;

use super::cache::Cache;
use super::{Gpu, PaintDraw, materials};
use crate::material::Sampler;
use crate::paint::{Layer, TILE};

struct Canvas {
    texture: wgpu::Texture,
    bound: wgpu::BindGroup,
    sent: Arc<Layer>,
}

pub struct Paint {
    /// A canvas of another size is another texture.
    canvases: Cache<((u32, usize), [u32; 2]), Canvas>,
    sampler: wgpu::Sampler,
    blank: wgpu::BindGroup,
}

impl Paint {
    pub fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Self {
        let sampler = materials::sampler(gpu, Sampler::default());
        Self { blank: Canvas::new(gpu, layout, &sampler, [1, 1]).bound, canvases: Cache::default(), sampler }
    }

    pub fn bind(&mut self, gpu: &Gpu, layout: &wgpu::BindGroupLayout, paint: Option<&PaintDraw>) -> wgpu::BindGroup {
        let Some(PaintDraw { canvas, layer }) = paint else { return self.blank.clone() };
        let canvas =
            self.canvases.get((*canvas, layer.size()), || Canvas::new(gpu, layout, &self.sampler, layer.size()));
        if !Arc::ptr_eq(&canvas.sent, layer) {
            canvas.send(gpu, layer);
        }
        canvas.bound.clone()
    }

    pub fn sweep(&mut self) {
        self.canvases.sweep();
    }
}

impl Canvas {
    fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout, sampler: &wgpu::Sampler, size: [u32; 2]) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let mut descriptor = Gpu::plain_texture(size, wgpu::TextureFormat::Rgba8Unorm, usage);
        descriptor.mip_level_count = descriptor.size.max_mips(descriptor.dimension).min(TILE.ilog2() + 1);
        let texture = gpu.device.create_texture(&descriptor);
        let view = texture.create_view(&Default::default());
        let bound =
            gpu.bind(layout, [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(sampler)]);
        Self { texture, bound, sent: Arc::new(Layer::new(size)) }
    }

    fn send(&mut self, gpu: &Gpu, layer: &Arc<Layer>) {
        let changed: Vec<usize> =
            (0..layer.tiles().len()).filter(|&tile| !layer.shares_tile(&self.sent, tile)).collect();
        let pyramids: Vec<_> = changed.par_iter().map(|&tile| pyramid(layer, tile)).collect();
        for (tile, levels) in changed.into_iter().zip(pyramids) {
            for (texels, mip_level) in levels.iter().zip(0..self.texture.mip_level_count()) {
                let whole = self.texture.size().mip_level_size(mip_level, wgpu::TextureDimension::D2);
                let ([x, y], side) = (layer.origin_of(tile).map(|start| start >> mip_level), TILE >> mip_level);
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
        self.sent = layer.clone();
    }
}

/// A tile premultiplied, then halved again and again down to one texel.
fn pyramid(layer: &Layer, tile: usize) -> Vec<Vec<[u8; 4]>> {
    let premultiply = |&[red, green, blue, alpha]: &[u8; 4]| {
        let [red, green, blue] =
            [red, green, blue].map(|value| ((u32::from(value) * u32::from(alpha) + 127) / 255) as u8);
        [red, green, blue, alpha]
    };
    let blank = || vec![[0; 4]; (TILE * TILE) as usize];
    let full = layer.tiles()[tile].as_ref().map_or_else(blank, |texels| texels.iter().map(premultiply).collect());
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
