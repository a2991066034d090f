//! Filtered copies between textures, for mipmaps and the mirror. wgpu's own blitter does not filter when it shrinks.

use super::cache::{Cache, LEAST_BYTES};
use super::{Gpu, maps};
use crate::material::Sampler;

/// More than any swapchain has images.
const MOST_SOURCES: u64 = 8;

pub struct Copier {
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
    sources: Cache<wgpu::Texture, wgpu::BindGroup>,
}

impl Copier {
    pub fn new(gpu: &Gpu, target: wgpu::TextureFormat) -> Self {
        let module = &gpu.device.create_shader_module(wgpu::include_wgsl!("../../shaders/copy.wgsl"));
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("copy"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(target.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self {
            gpu: gpu.clone(),
            pipeline,
            sampler: maps::sampler(gpu, "copy", Sampler::CLAMPED, 1),
            sources: Cache::new(MOST_SOURCES * LEAST_BYTES),
        }
    }

    /// For copying in each frame from a few textures in turn. `from` must always be the same part of its texture.
    pub fn copy(&mut self, encoder: &mut wgpu::CommandEncoder, from: &wgpu::TextureView, to: &wgpu::TextureView) {
        let bind = || bind_source(&self.gpu, &self.pipeline, &self.sampler, from);
        let source = self.sources.get(from.texture().clone(), bind).clone();
        self.sources.end_frame(|_| true, |_| 0);
        self.draw(encoder, &source, to);
    }

    /// Fills each level of one layer from the one before, and the first from `base` if there is one.
    pub(super) fn make_mipmaps(&self, texture: &wgpu::Texture, layer: u32, base: Option<&wgpu::TextureView>) {
        let level = |base_mip_level| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                label: Some("one mipmap"),
                base_mip_level,
                mip_level_count: Some(1),
                ..Gpu::layer(layer)
            })
        };
        let mut encoder = self.gpu.encoder("mipmaps");
        if let Some(base) = base {
            self.draw(&mut encoder, &bind_source(&self.gpu, &self.pipeline, &self.sampler, base), &level(0));
        }
        for smaller in 1..texture.mip_level_count() {
            let source = bind_source(&self.gpu, &self.pipeline, &self.sampler, &level(smaller - 1));
            self.draw(&mut encoder, &source, &level(smaller));
        }
        self.gpu.queue.submit([encoder.finish()]);
    }

    fn draw(&self, encoder: &mut wgpu::CommandEncoder, source: &wgpu::BindGroup, to: &wgpu::TextureView) {
        let mut pass = Gpu::plain_pass("copy", encoder, to, wgpu::LoadOp::Clear(wgpu::Color::BLACK));
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, source, &[]);
        pass.draw(0..3, 0..1);
    }
}

fn bind_source(
    gpu: &Gpu,
    pipeline: &wgpu::RenderPipeline,
    sampler: &wgpu::Sampler,
    source: &wgpu::TextureView,
) -> wgpu::BindGroup {
    let resources = [wgpu::BindingResource::TextureView(source), wgpu::BindingResource::Sampler(sampler)];
    gpu.bind("copy source", &pipeline.get_bind_group_layout(0), resources)
}
