//! Filtered copies between textures, for mipmaps and the mirror. wgpu's own blitter does not filter when it shrinks.

use super::{Gpu, materials};
use crate::material::{Sampler, Wrap};

pub struct Copier {
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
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
            sampler: materials::sampler(gpu, Sampler { wrap: [Wrap::Clamp; 2], nearest: false }),
        }
    }

    pub fn copy(&self, encoder: &mut wgpu::CommandEncoder, from: &wgpu::TextureView, to: &wgpu::TextureView) {
        let resources = [wgpu::BindingResource::TextureView(from), wgpu::BindingResource::Sampler(&self.sampler)];
        let mut pass = Gpu::plain_pass(encoder, to, wgpu::LoadOp::Clear(wgpu::Color::BLACK));
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.gpu.bind(&self.pipeline.get_bind_group_layout(0), resources), &[]);
        pass.draw(0..3, 0..1);
    }
}
