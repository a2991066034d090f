//! Hands the scene's depth to someone else, such as a headset's compositor.

use super::Gpu;
use super::output::{DEPTH_FORMAT, cleared, depth_attachment};

pub struct DepthCopier {
    pipeline: wgpu::RenderPipeline,
    /// One for each layer.
    sources: Vec<wgpu::BindGroup>,
}

impl DepthCopier {
    pub fn new(gpu: &Gpu, source: &wgpu::Texture) -> Self {
        let module = &gpu.device.create_shader_module(wgpu::include_wgsl!("../../shaders/depth_copy.wgsl"));
        let (entry, binding) = if source.sample_count() > 1 { ("from_multisampled", 1) } else { ("from_plain", 0) };
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("depth copy"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: &[],
            }),
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Always),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let bind = |layer| {
            let view = source.create_view(&Gpu::layer(layer));
            gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("depth copy"),
                layout: &pipeline.get_bind_group_layout(0),
                entries: &[wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::TextureView(&view) }],
            })
        };
        Self { sources: (0..source.depth_or_array_layers()).map(bind).collect(), pipeline }
    }

    /// Into the layers of `target` from `first_layer` on.
    pub fn copy(&self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::Texture, first_layer: u32) {
        for (source, layer) in self.sources.iter().zip(first_layer..) {
            let view = target.create_view(&Gpu::layer(layer));
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("depth copy"),
                depth_stencil_attachment: depth_attachment(&view, cleared()),
                ..Default::default()
            });
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, source, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}
