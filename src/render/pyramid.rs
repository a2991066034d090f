//! A picture of light with ever blurrier halves: for bloom, and for what is seen through rough glass.

use super::Gpu;
use super::layouts::Layouts;
use super::output::{Attachments, LIGHT_FORMAT, Layered, Output, cleared, color_attachment};
use super::pipeline_key::{PipelineKey, Shader};
use super::recorder::Recorder;

pub struct Pyramid {
    levels: Vec<(wgpu::TextureView, wgpu::BindGroup)>,
    pub whole: wgpu::TextureView,
}

impl Pyramid {
    /// It is halved until its height is less than twice `least_height`.
    pub fn new(gpu: &Gpu, layouts: &Layouts, label: &'static str, size: wgpu::Extent3d, least_height: u32) -> Self {
        let count = (size.height / least_height).max(1).ilog2() + 1;
        let texture = Layered::texture(gpu, label, size, LIGHT_FORMAT, count);
        let level = |index: u32| {
            let Layered { target, source } = Layered::level_of(&texture, index);
            (target, gpu.bind(label, &layouts.layered, [wgpu::BindingResource::TextureView(&source)]))
        };
        Self { levels: (0..count).map(level).collect(), whole: Gpu::layered_view(label, &texture) }
    }

    /// For capturing, halving, doubling, and laying bloom over the scene.
    pub fn pipeline_keys(scene: Output) -> [PipelineKey; 4] {
        let [capture, halve, double] = ["capture", "halve", "double"]
            .map(|entry| PipelineKey::covering(Shader::Pyramid, entry, scene.with(Attachments::Buffer)));
        let bloom = PipelineKey::covering(Shader::Pyramid, "bloom", scene);
        let bloom = PipelineKey { blends: true, depth_test: wgpu::CompareFunction::Always, ..bloom };
        [capture, halve, PipelineKey { blends: true, ..double }, bloom]
    }

    pub fn base(&self) -> &wgpu::TextureView {
        &self.levels[0].0
    }

    /// Fills every level from a picture as it is shown.
    pub fn capture(&self, recorder: &mut Recorder, picture: &wgpu::BindGroup) {
        let [capture, ..] = Self::pipeline_keys(recorder.output);
        recorder.filter(&capture, picture, color_attachment(self.base(), cleared()));
        self.halve(recorder);
    }

    /// Spreads the light in the base far and wide.
    pub fn spread(&self, recorder: &mut Recorder) {
        self.halve(recorder);
        let [_, _, double, _] = Self::pipeline_keys(recorder.output);
        let kept = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        for [(larger, _), (_, smaller)] in self.levels.array_windows().rev() {
            recorder.filter(&double, smaller, color_attachment(larger, kept));
        }
    }

    pub fn base_as_source(&self) -> &wgpu::BindGroup {
        &self.levels[0].1
    }

    fn halve(&self, recorder: &mut Recorder) {
        let [_, halve, ..] = Self::pipeline_keys(recorder.output);
        for [(_, larger), (smaller, _)] in self.levels.array_windows() {
            recorder.filter(&halve, larger, color_attachment(smaller, cleared()));
        }
    }
}
