//! A first look at the opaque meshes, at half the size. Ambient occlusion and bloom are worked out from it.

use super::Gpu;
use super::layouts::Layouts;
use super::meshes::{Batch, Item};
use super::output::{
    Attachments, DEPTH_FORMAT, LIGHT_FORMAT, Layered, NORMAL_FORMAT, Output, cleared, color_attachment,
    depth_attachment,
};
use super::pipeline_key::{PipelineKey, Shader};
use super::pyramid::Pyramid;
use super::recorder::Recorder;
use super::variant::Drawing;

/// Bloom reaches about one texel of a picture this high.
const BLOOM_HEIGHT: u32 = 16;

pub struct Survey {
    depth: Layered,
    normals: Layered,
    pub bloom: Pyramid,
    /// Occlusion with each pixel's own few slices, and then with those of its neighbours too.
    searched: Layered,
    pub occlusion: Layered,
    /// For the two passes that make those.
    sources: [wgpu::BindGroup; 2],
}

impl Survey {
    pub fn new(gpu: &Gpu, layouts: &Layouts, picture: wgpu::Extent3d) -> Self {
        let size = wgpu::Extent3d { width: picture.width.div_ceil(2), height: picture.height.div_ceil(2), ..picture };
        let depth = Layered::new(gpu, "survey depth", size, DEPTH_FORMAT);
        let normals = Layered::new(gpu, "survey normals", size, NORMAL_FORMAT);
        let [searched, occlusion] = [(); 2].map(|()| Layered::new(gpu, "occlusion", size, LIGHT_FORMAT));
        // The first pass reads no third texture, but cannot be given the one that it writes.
        let sources = [&occlusion, &searched].map(|third| {
            let views = [&depth, &normals, third].map(|own| wgpu::BindingResource::TextureView(&own.source));
            gpu.bind("survey", &layouts.survey, views)
        });
        let bloom = Pyramid::new(gpu, layouts, "bloom", size, BLOOM_HEIGHT);
        Self { depth, normals, bloom, searched, occlusion, sources }
    }

    pub fn pipeline_keys(scene: Output) -> [PipelineKey; 2] {
        ["search", "gather"]
            .map(|entry| PipelineKey::covering(Shader::Occlusion, entry, scene.with(Attachments::Buffer)))
    }

    /// Returns how many draw calls it took.
    pub fn draw(&self, recorder: &mut Recorder, batch: &Batch, is_seen: impl Fn(&Item) -> bool) -> usize {
        let output = recorder.output.with(Attachments::Survey);
        let colors = [&self.normals.target, self.bloom.base()].map(|view| color_attachment(view, cleared()));
        let mut pass =
            output.begin_pass("survey", recorder.encoder, &colors, depth_attachment(&self.depth.target, cleared()));
        pass.set_bind_group(0, recorder.bare_frame, &[]);
        batch.draw(&mut pass, recorder.pipelines, Drawing::plain(output), |item| {
            item.variant.is_solid() && is_seen(item)
        })
    }

    pub fn find_occlusion(&self, recorder: &mut Recorder) {
        let passes = Self::pipeline_keys(recorder.output).into_iter().zip(&self.sources);
        for ((key, source), target) in passes.zip([&self.searched, &self.occlusion]) {
            recorder.filter(&key, source, color_attachment(&target.target, cleared()));
        }
    }
}
