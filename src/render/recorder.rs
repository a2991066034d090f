//! What every pass into one view, or into both eyes at once, is recorded with.

use super::output::Output;
use super::pipeline_key::PipelineKey;
use super::pipelines::Pipelines;

pub struct Recorder<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub pipelines: &'a mut Pipelines,
    /// That of the scene itself.
    pub output: Output,
    pub bare_frame: &'a wgpu::BindGroup,
}

impl Recorder<'_> {
    /// A pass that makes one buffer from another.
    pub fn filter(
        &mut self,
        key: &PipelineKey,
        source: &wgpu::BindGroup,
        target: Option<wgpu::RenderPassColorAttachment>,
    ) {
        let mut pass = key.output.begin_pass(key.fragment.unwrap_or_default(), self.encoder, &[target], None);
        pass.set_bind_group(0, self.bare_frame, &[]);
        self.pipelines.cover(&mut pass, key, source);
    }
}
