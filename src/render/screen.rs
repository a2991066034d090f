//! What is drawn without a mesh: the sky and the veil.

use super::pipelines::{Output, PipelineKey, Pipelines, Shader};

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
        ..PipelineKey::over_all(Shader::Screen, output)
    }));
    pass.draw(0..3, 0..1);
}
