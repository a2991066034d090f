//! The textures that a view is drawn with, which have its size. Those of an effect are made when it is first seen.

use super::Gpu;
use super::cache::{Cache, LEAST_BYTES};
use super::depth_copier::DepthCopier;
use super::layouts::Layouts;
use super::output::{DEPTH_FORMAT, Output, depth_attachment};
use super::pyramid::Pyramid;
use super::survey::Survey;

/// More than any swapchain has layers in all.
const MOST_PICTURES: u64 = 16;

pub struct Scratch {
    pub size: wgpu::Extent3d,
    /// Multisampled. With one sample, a pass draws straight into its target.
    color: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
    /// If the depth is wanted after the last pass.
    pub depth_copier: Option<DepthCopier>,
    pub survey: Option<Survey>,
    /// The picture so far, for glass to show.
    pub behind: Option<Pyramid>,
    /// The pictures that it is captured from, by their textures and first layers.
    pictures: Cache<(wgpu::Texture, u32), wgpu::BindGroup>,
}

/// Which of the passes into one picture this is.
#[derive(Clone, Copy)]
pub struct Turn {
    pub is_first: bool,
    pub is_last: bool,
}

impl Scratch {
    pub fn new(
        gpu: &Gpu,
        size: wgpu::Extent3d,
        format: wgpu::TextureFormat,
        sample_count: u32,
        keeps_depth: bool,
    ) -> Self {
        use wgpu::TextureUsages as Usage;
        let make = |label, format, also: Usage| {
            let plain = Gpu::plain_texture(label, [1, 1], format, Usage::RENDER_ATTACHMENT | also);
            Gpu::whole_view(label, &gpu.texture(&wgpu::TextureDescriptor { size, sample_count, ..plain }))
        };
        let depth = make("depth", DEPTH_FORMAT, if keeps_depth { Usage::TEXTURE_BINDING } else { Usage::empty() });
        Self {
            size,
            color: (sample_count > 1).then(|| make("multisampled colour", format, Usage::empty())),
            depth_copier: keeps_depth.then(|| DepthCopier::new(gpu, depth.texture())),
            depth,
            survey: None,
            behind: None,
            pictures: Cache::new(MOST_PICTURES * LEAST_BYTES),
        }
    }

    pub fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        output: Output,
        picture: &wgpu::TextureView,
        Turn { is_first, is_last }: Turn,
    ) -> wgpu::RenderPass<'a> {
        let store = |is_kept: bool| if is_kept { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard };
        let color = wgpu::RenderPassColorAttachment {
            view: self.color.as_ref().unwrap_or(picture),
            depth_slice: None,
            resolve_target: self.color.as_ref().map(|_| picture),
            ops: wgpu::Operations {
                load: if is_first { wgpu::LoadOp::Clear(wgpu::Color::BLACK) } else { wgpu::LoadOp::Load },
                store: store(!is_last || self.color.is_none()),
            },
        };
        let load = if is_first { wgpu::LoadOp::Clear(0.0) } else { wgpu::LoadOp::Load };
        let depth = depth_attachment(
            &self.depth,
            wgpu::Operations { load, store: store(!is_last || self.depth_copier.is_some()) },
        );
        output.begin_pass("scene", encoder, &[Some(color)], depth)
    }

    /// The layers of a picture that are being drawn, for a shader to read.
    pub fn as_source(&mut self, gpu: &Gpu, layouts: &Layouts, picture: &wgpu::Texture, first: u32) -> wgpu::BindGroup {
        let bind = || {
            let view = picture.create_view(&wgpu::TextureViewDescriptor {
                label: Some("picture so far"),
                dimension: Some(wgpu::TextureViewDimension::D2Array),
                base_array_layer: first,
                array_layer_count: Some(self.size.depth_or_array_layers),
                ..Default::default()
            });
            gpu.bind("picture so far", &layouts.layered, [wgpu::BindingResource::TextureView(&view)])
        };
        let source = self.pictures.get((picture.clone(), first), bind).clone();
        self.pictures.end_frame(|_| true, |_| 0);
        source
    }
}
