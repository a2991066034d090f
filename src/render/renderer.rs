//! The passes of one frame.

use super::billboards::Billboards;
use super::cursor::TipTexture;
use super::frame::{FrameBinding, FrameUniform};
use super::meshes::{Batch, Item, Meshes};
use super::overlay::OverlayBuffers;
use super::pipelines::{BOTH_EYES, DEPTH_FORMAT, Output, Pipelines, depth_attachment};
use super::shadows::Shadows;
use super::{Billboard, DrawList, Gpu, Quality, Veil, View, screen};

/// What to draw into, and from where.
pub struct RenderTarget<'a> {
    /// With a layer for each view.
    pub texture: &'a wgpu::Texture,
    pub views: &'a [View],
    pub pixels_per_point: f32,
    pub billboards: &'a [Billboard],
}

/// The multisampled colour and depth that a pass draws into before it is resolved.
struct Scratch {
    size: wgpu::Extent3d,
    /// With one sample, the pass draws straight into its target.
    color: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

/// What is drawn over the meshes, in that order.
struct Foreground {
    overlay: OverlayBuffers,
    billboards: Billboards,
    pointing: OverlayBuffers,
}

pub struct Renderer {
    gpu: Gpu,
    quality: Quality,
    pipelines: Pipelines,
    meshes: Meshes,
    foreground: Foreground,
    shadows: Shadows,
    tip: TipTexture,
    /// One for each pass into the views. They hold the shadow maps and the brush's tip.
    frames: Vec<FrameBinding>,
    scratch: Option<Scratch>,
    /// Two views share one pass. Otherwise each eye is drawn in turn.
    pub multiview: bool,
    /// How long a frame may spend on sending new meshes. Left out, all are sent at once.
    pub upload_budget: Option<std::time::Duration>,
    /// Of meshes, in the last frame: into the shadow maps, and into the views.
    pub draw_calls: [usize; 2],
}

impl Renderer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let quality = Quality::High;
        let pipelines = Pipelines::new(gpu, format, quality.samples());
        Self {
            gpu: gpu.clone(),
            quality,
            meshes: Meshes::new(gpu),
            foreground: Foreground {
                overlay: OverlayBuffers::new(gpu, "overlay segments", "overlay solids"),
                billboards: Billboards::new(gpu),
                pointing: OverlayBuffers::new(gpu, "pointing segments", "pointing solids"),
            },
            shadows: Shadows::new(gpu, &pipelines.layouts, quality.shadow_side()),
            tip: TipTexture::new(gpu),
            pipelines,
            frames: Vec::new(),
            scratch: None,
            multiview: gpu.device.features().contains(Gpu::BOTH_EYES_AT_ONCE),
            upload_budget: None,
            draw_calls: [0; 2],
        }
    }

    /// It is high until this is called.
    pub fn set_quality(&mut self, quality: Quality) {
        let quality = quality.on(&self.gpu);
        if quality == self.quality {
            return;
        }
        self.quality = quality;
        self.pipelines.samples = quality.samples();
        self.shadows = Shadows::new(&self.gpu, &self.pipelines.layouts, quality.shadow_side());
        self.frames.clear();
        self.scratch = None;
    }

    pub fn draw(&mut self, list: &DrawList, target: &RenderTarget) {
        let Some(first) = target.views.first() else { return };
        let (gpu, layouts) = (&self.gpu, &self.pipelines.layouts);
        let batch = self.meshes.prepare(gpu, layouts, &list.meshes, first.pose.position, self.upload_budget);
        self.foreground.overlay.write(gpu, &list.overlay);
        self.foreground.billboards.prepare(gpu, layouts, target.billboards);
        self.foreground.pointing.write(gpu, &list.pointing);
        if let Some(tip) = list.cursor.as_ref().and_then(|cursor| cursor.dab.tip.as_ref()) {
            self.tip.write(gpu, tip);
        }

        let mut encoder = gpu.encoder("frame");
        let shadow_calls = self.shadows.update(gpu, &mut encoder, &mut self.pipelines, list, &batch);
        let views_in_a_pass = if self.multiview && target.views.len() == 2 { 2 } else { 1 };
        let mut view_calls = 0;
        for (index, views) in target.views.chunks(views_in_a_pass).enumerate() {
            view_calls += self.pass(&mut encoder, list, &batch, &RenderTarget { views, ..*target }, index);
        }
        self.draw_calls = [shadow_calls, view_calls];
        self.gpu.queue.submit([encoder.finish()]);
    }

    /// Draws one view into the target's layer `index`, or two views into both layers. Returns the meshes' draw calls.
    fn pass(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        list: &DrawList,
        batch: &Batch,
        target: &RenderTarget,
        index: usize,
    ) -> usize {
        let (gpu, pipelines) = (&self.gpu, &mut self.pipelines);
        let output = if target.views.len() == 2 { Output::BothEyes } else { Output::OneView };
        let resolved = &match output {
            Output::BothEyes => Gpu::whole_view("both eyes", target.texture),
            _ => target.texture.create_view(&Gpu::layer(index as u32)),
        };
        if self.frames.len() == index {
            self.frames.push(FrameBinding::new(
                gpu,
                "frame",
                &pipelines.layouts.frame,
                &[self.shadows.resources(), self.tip.resources()].concat(),
            ));
        }
        let frame = self.frames[index].write(gpu, &FrameUniform::of_views(list, target, self.shadows.cascades()));

        let size = wgpu::Extent3d { depth_or_array_layers: target.views.len() as u32, ..target.texture.size() };
        self.scratch.take_if(|scratch| scratch.size != size);
        let scratch = self.scratch.get_or_insert_with(|| Scratch::new(gpu, size, pipelines.format, pipelines.samples));
        let store = if scratch.color.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        let pass = &mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("scene"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: scratch.color.as_ref().unwrap_or(resolved),
                depth_slice: None,
                resolve_target: scratch.color.as_ref().map(|_| resolved),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store },
            })],
            depth_stencil_attachment: Some(depth_attachment(&scratch.depth, wgpu::StoreOp::Discard)),
            multiview_mask: BOTH_EYES.filter(|_| output == Output::BothEyes),
            ..Default::default()
        });

        let is_seen = |item: &Item| target.views.iter().any(|view| view.sees(&item.bounds));
        pass.set_bind_group(0, frame, &[]);
        let opaque_calls = batch.draw(pass, pipelines, output, |item| !item.is_blended() && is_seen(item));
        screen::draw_sky(pass, pipelines, output);
        let blended_calls = batch.draw(pass, pipelines, output, |item| item.is_blended() && is_seen(item));
        self.foreground.overlay.draw(pass, pipelines, output);
        if list.veil != Veil::default() {
            screen::draw_veil(pass, pipelines, output);
        }
        self.foreground.billboards.draw(pass, pipelines, output);
        self.foreground.pointing.draw(pass, pipelines, output);
        opaque_calls + blended_calls
    }
}

impl Scratch {
    fn new(gpu: &Gpu, size: wgpu::Extent3d, format: wgpu::TextureFormat, sample_count: u32) -> Self {
        let make = |label, format| {
            let plain = Gpu::plain_texture(label, [1, 1], format, wgpu::TextureUsages::RENDER_ATTACHMENT);
            Gpu::whole_view(label, &gpu.texture(&wgpu::TextureDescriptor { size, sample_count, ..plain }))
        };
        let color = (sample_count > 1).then(|| make("multisampled colour", format));
        Self { size, color, depth: make("depth", DEPTH_FORMAT) }
    }
}
