//! Drawing the overlay: faintly where the scene hides it, and then in full where it does not.

use wgpu::{BufferUsages, CompareFunction, VertexBufferLayout, VertexStepMode};

use super::draw_list::{Corner, Segment};
use super::pipelines::{Output, PipelineKey, Pipelines, Shader};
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

pub fn draw(gpu: &Gpu, pass: &mut wgpu::RenderPass, pipelines: &mut Pipelines, output: Output, overlay: &Overlay) {
    let (segments, corners) =
        (gpu.buffer(BufferUsages::VERTEX, &overlay.segments), gpu.buffer(BufferUsages::VERTEX, &overlay.corners));
    for (depth_test, opacity) in [(CompareFunction::Less, HIDDEN_OPACITY), (CompareFunction::GreaterEqual, 100)] {
        let base = PipelineKey {
            constants: vec![("opacity", opacity)],
            depth_test,
            writes_depth: false,
            blends: true,
            ..PipelineKey::new(Shader::Overlay, output)
        };
        if !overlay.segments.is_empty() {
            let primitive = wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..base.primitive };
            pass.set_pipeline(pipelines.get(&PipelineKey {
                vertex: "segment",
                buffers: SEGMENTS,
                primitive,
                ..base.clone()
            }));
            pass.set_vertex_buffer(0, segments.slice(..));
            pass.draw(0..4, 0..overlay.segments.len() as u32);
        }
        if !overlay.corners.is_empty() {
            let primitive = wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..base.primitive };
            pass.set_pipeline(pipelines.get(&PipelineKey {
                vertex: "solid",
                buffers: CORNERS,
                primitive,
                writes_depth: opacity == 100,
                ..base
            }));
            pass.set_vertex_buffer(0, corners.slice(..));
            pass.draw(0..overlay.corners.len() as u32, 0..1);
        }
    }
}
