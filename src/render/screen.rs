//! What is drawn without a mesh: the sky, the veil, and the panels in a headset.

use super::Gpu;
use super::pipelines::{Output, PipelineKey, Pipelines, Shader};
use crate::geometry::Vec3;

pub fn draw_sky(pass: &mut wgpu::RenderPass, pipelines: &mut Pipelines, output: Output) {
    pass.set_pipeline(pipelines.get(&PipelineKey {
        fragment: Some("sky"),
        writes_depth: false,
        ..PipelineKey::new(Shader::Screen, output)
    }));
    pass.draw(0..3, 0..1);
}

pub fn draw_veil(pass: &mut wgpu::RenderPass, pipelines: &mut Pipelines, output: Output) {
    pass.set_pipeline(pipelines.get(&PipelineKey {
        fragment: Some("veil"),
        writes_depth: false,
        ..over_all(Shader::Screen, output)
    }));
    pass.draw(0..3, 0..1);
}

fn over_all(shader: Shader, output: Output) -> PipelineKey {
    PipelineKey { depth_test: wgpu::CompareFunction::Always, blends: true, ..PipelineKey::new(shader, output) }
}

/// A picture that stands in the world, in front of all else so that no wall can swallow it.
pub struct Billboard {
    /// Premultiplied sRGB values, viewed without decoding.
    pub picture: wgpu::TextureView,
    /// Top left, top right, bottom left, bottom right.
    pub corners: [Vec3; 4],
}

const CORNERS: &[Option<wgpu::VertexBufferLayout>] = &[Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<Vec3>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3],
})];

impl Billboard {
    pub(super) fn draw(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass,
        pipelines: &mut Pipelines,
        output: Output,
        sampler: &wgpu::Sampler,
    ) {
        let resources = [wgpu::BindingResource::TextureView(&self.picture), wgpu::BindingResource::Sampler(sampler)];
        pass.set_bind_group(1, &gpu.bind(&pipelines.layouts.picture, resources), &[]);
        let primitive = wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() };
        pass.set_pipeline(pipelines.get(&PipelineKey {
            buffers: CORNERS,
            primitive,
            ..over_all(Shader::Panel, output)
        }));
        pass.set_vertex_buffer(0, gpu.buffer(wgpu::BufferUsages::VERTEX, &self.corners).slice(..));
        pass.draw(0..4, 0..1);
    }
}
