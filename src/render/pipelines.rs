//! The pipelines that are ready, and those on their way.
//!
//! Each mesh has a shader with only what it uses, so there are too many to compile beforehand. A frame that may not wait
//! orders what it lacks from another thread, and meanwhile draws the mesh with the most alike that it has.

use std::collections::HashMap;
use std::sync::Arc;

use super::Gpu;
use super::compiler::Compiler;
use super::errand::Errand;
use super::layouts::Layouts;
use super::pipeline_key::PipelineKey;

pub struct Pipelines {
    compiler: Arc<Compiler>,
    ready: HashMap<PipelineKey, wgpu::RenderPipeline>,
    ordered: Vec<PipelineKey>,
    compiling: Errand<Vec<(PipelineKey, wgpu::RenderPipeline)>>,
    may_wait: bool,
    /// How many times this frame has done without one.
    misses: usize,
    /// How many were compiled while a frame waited.
    #[cfg(test)]
    pub waited_for: usize,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            compiler: Arc::new(Compiler::new(&gpu.device, format)),
            ready: HashMap::new(),
            ordered: Vec::new(),
            compiling: Errand::idle(),
            may_wait: true,
            misses: 0,
            #[cfg(test)]
            waited_for: 0,
        }
    }

    pub fn layouts(&self) -> &Layouts {
        &self.compiler.layouts
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.compiler.format
    }

    pub fn misses(&self) -> usize {
        self.misses
    }

    pub fn begin_frame(&mut self, may_wait: bool) {
        self.ready.extend(self.compiling.take_if_done().into_iter().flatten());
        self.may_wait = may_wait;
        self.misses = 0;
    }

    pub fn end_frame(&mut self) {
        self.ordered.retain(|key| !self.ready.contains_key(key));
        if self.compiling.is_idle() && !self.ordered.is_empty() {
            let (compiler, keys) = (self.compiler.clone(), std::mem::take(&mut self.ordered));
            let compile = move |key: PipelineKey| (key.clone(), compiler.compile(&key));
            self.compiling = Errand::start(move || keys.into_iter().map(compile).collect());
        }
    }

    pub fn order(&mut self, key: &PipelineKey) {
        if !self.ordered.contains(key) {
            self.ordered.push(key.clone());
        }
    }

    /// Returns whether there was one to set. If not, the caller leaves its drawing out.
    #[must_use]
    pub fn set(&mut self, pass: &mut wgpu::RenderPass, key: &PipelineKey) -> bool {
        if let Some(pipeline) = self.ready.get(key) {
            pass.set_pipeline(pipeline);
            return true;
        }
        if self.may_wait {
            #[cfg(test)]
            (self.waited_for += 1);
            pass.set_pipeline(self.ready.entry(key.clone()).or_insert(self.compiler.compile(key)));
            return true;
        }
        self.misses += 1;
        self.order(key);
        let alike = self.ready.iter().filter_map(|(own, pipeline)| Some((own.distance_from(key)?, pipeline)));
        alike.min().inspect(|(_, pipeline)| pass.set_pipeline(pipeline)).is_some()
    }

    /// For a key made by [`PipelineKey::covering`].
    pub fn cover(&mut self, pass: &mut wgpu::RenderPass, key: &PipelineKey, source: &wgpu::BindGroup) {
        if self.set(pass, key) {
            pass.set_bind_group(1, source, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}
