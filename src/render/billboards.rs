//! Pictures that stand in the world: the panels in a headset.

use super::cache::Cache;
use super::layouts::Layouts;
use super::output::Output;
use super::pipeline_key::{PipelineKey, Shader};
use super::pipelines::Pipelines;
use super::stream::Stream;
use super::{Gpu, maps};
use crate::geometry::Vec3;
use crate::material::Sampler;

/// It is drawn in front of all else, so that no wall can swallow it.
pub struct Billboard {
    /// Premultiplied sRGB values, as [`Gpu::stored_view`] gives them.
    pub picture: wgpu::TextureView,
    /// Top left, top right, bottom left, bottom right.
    pub corners: [Vec3; 4],
}

const CORNERS: &[Option<wgpu::VertexBufferLayout>] = &[Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<Vec3>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3],
})];

pub struct Billboards {
    sampler: wgpu::Sampler,
    /// By texture, so that a new view of the same picture needs no new bind group.
    bound: Cache<wgpu::Texture, wgpu::BindGroup>,
    corners: Stream,
    /// This frame's, in the order of their corners.
    pictures: Vec<wgpu::BindGroup>,
}

impl Billboards {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            sampler: maps::sampler(gpu, "billboard", Sampler::CLAMPED, maps::ANISOTROPY),
            // A bind group keeps its picture alive, and is quick to make again.
            bound: Cache::new(0),
            corners: Stream::new(gpu, "billboard corners", wgpu::BufferUsages::VERTEX),
            pictures: Vec::new(),
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, layouts: &Layouts, billboards: &[Billboard]) {
        let corners: Vec<[Vec3; 4]> = billboards.iter().map(|billboard| billboard.corners).collect();
        self.corners.write(gpu, &corners);
        self.pictures.clear();
        for Billboard { picture, .. } in billboards {
            let resources =
                [wgpu::BindingResource::TextureView(picture), wgpu::BindingResource::Sampler(&self.sampler)];
            let bind = || gpu.bind("billboard", &layouts.picture, resources);
            self.pictures.push(self.bound.get(picture.texture().clone(), bind).clone());
        }
        self.bound.end_frame(|_| true, |_| 0);
    }

    pub fn pipeline_key(output: Output) -> PipelineKey {
        let primitive = wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() };
        PipelineKey { buffers: CORNERS, primitive, ..PipelineKey::over_all(Shader::Panel, output) }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipelines: &mut Pipelines, output: Output) {
        if self.pictures.is_empty() || !pipelines.set(pass, &Self::pipeline_key(output)) {
            return;
        }
        for (index, picture) in self.pictures.iter().enumerate() {
            // The shader takes UVs from vertex numbers, so each billboard's must start at 0.
            let offset = (index * size_of::<[Vec3; 4]>()) as u64;
            pass.set_bind_group(1, picture, &[]);
            pass.set_vertex_buffer(0, self.corners.buffer().slice(offset..));
            pass.draw(0..4, 0..1);
        }
    }
}
