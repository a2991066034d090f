//! Drawing the overlay: faintly where the scene hides it, and then in full where it does not.

use wgpu::{CompareFunction, VertexBufferLayout, VertexStepMode};

use super::draw_list::{Corner, Segment};
use super::output::Output;
use super::pipeline_key::{PipelineKey, Shader};
use super::pipelines::Pipelines;
use super::stream::Stream;
use super::{Gpu, Overlay};

/// In hundredths.
const HIDDEN_OPACITY: u8 = 16;

const SEGMENTS: &[Option<VertexBufferLayout>] = &[Some(VertexBufferLayout {
    array_stride: size_of::<Segment>() as u64,
    step_mode: VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32],
})];

const CORNERS: &[Option<VertexBufferLayout>] = &[Some(VertexBufferLayout {
    array_stride: size_of::<Corner>() as u64,
    step_mode: VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x4],
})];

pub struct OverlayBuffers {
    segments: Stream,
    corners: Stream,
}

impl OverlayBuffers {
    pub fn new(gpu: &Gpu, segments_label: &'static str, corners_label: &'static str) -> Self {
        Self {
            segments: Stream::new(gpu, segments_label, wgpu::BufferUsages::VERTEX),
            corners: Stream::new(gpu, corners_label, wgpu::BufferUsages::VERTEX),
        }
    }

    pub fn write(&mut self, gpu: &Gpu, overlay: &Overlay) {
        self.segments.write(gpu, &overlay.segments);
        self.corners.write(gpu, &overlay.corners);
    }

    /// For segments and for solids: where they are hidden, and then where they are seen.
    pub fn pipeline_keys(output: Output) -> [[PipelineKey; 2]; 2] {
        [(CompareFunction::Less, HIDDEN_OPACITY), (CompareFunction::GreaterEqual, 100)].map(|(depth_test, opacity)| {
            let base = PipelineKey {
                constants: vec![("opacity", opacity)],
                depth_test,
                writes_depth: false,
                blends: true,
                ..PipelineKey::new(Shader::Overlay, output)
            };
            let strip = wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..base.primitive };
            let culled = wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..base.primitive };
            [
                PipelineKey { vertex: "segment", buffers: SEGMENTS, primitive: strip, ..base.clone() },
                PipelineKey {
                    vertex: "solid",
                    buffers: CORNERS,
                    primitive: culled,
                    writes_depth: opacity == 100,
                    ..base
                },
            ]
        })
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipelines: &mut Pipelines, output: Output) {
        for [segments, solids] in Self::pipeline_keys(output) {
            if self.segments.count() > 0 && pipelines.set(pass, &segments) {
                pass.set_vertex_buffer(0, self.segments.buffer().slice(..));
                pass.draw(0..4, 0..self.segments.count());
            }
            if self.corners.count() > 0 && pipelines.set(pass, &solids) {
                pass.set_vertex_buffer(0, self.corners.buffer().slice(..));
                pass.draw(0..self.corners.count(), 0..1);
            }
        }
    }
}
