//! The passes of one frame.

use bytemuck::{Pod, Zeroable};

use super::lights::{LightDraw, MOST_LIGHTS};
use super::meshes::{Batch, Item, Meshes};
use super::pipelines::{BOTH_EYES, DEPTH_FORMAT, Output, Pipelines};
use super::shadows::{SUN, Shadows};
use super::view::ViewUniform;
use super::{Billboard, DrawList, Gpu, Quality, Veil, View, materials, overlay, screen};
use crate::geometry::Mat4;
use crate::material::{Sampler, Wrap};

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct FrameUniform {
    pub views: [ViewUniform; 2],
    shadow_from_world: [Mat4; 2],
    sun: [f32; 4],
    shadow_texels: [f32; 2],
    pixels: [f32; 2],
    fade: f32,
    vignette: f32,
    pixels_per_point: f32,
    near: f32,
    lights: [LightDraw; MOST_LIGHTS],
    light_count: [u32; 4],
}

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

pub struct Renderer {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    quality: Quality,
    pipelines: Pipelines,
    meshes: Meshes,
    shadows: Shadows,
    scratch: Option<Scratch>,
    billboard_sampler: wgpu::Sampler,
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
            format,
            quality,
            meshes: Meshes::new(gpu),
            pipelines,
            shadows: Shadows::new(gpu, quality.shadow_side()),
            scratch: None,
            upload_budget: None,
            draw_calls: [0; 2],
            billboard_sampler: materials::sampler(gpu, Sampler { wrap: [Wrap::Clamp; 2], nearest: false }),
            multiview: gpu.device.features().contains(Gpu::BOTH_EYES_AT_ONCE),
        }
    }

    /// It is high until this is called.
    pub fn set_quality(&mut self, quality: Quality) {
        let quality = quality.on(&self.gpu);
        if std::mem::replace(&mut self.quality, quality) != quality {
            self.pipelines.samples = quality.samples();
            (self.shadows, self.scratch) = (Shadows::new(&self.gpu, quality.shadow_side()), None);
        }
    }

    pub fn draw(&mut self, list: &DrawList, target: &RenderTarget) {
        let Some(first) = target.views.first() else { return };
        let batch = self.meshes.prepare(
            &self.gpu,
            &self.pipelines.layouts,
            &list.meshes,
            first.pose.position,
            self.upload_budget,
        );
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.draw_calls = [self.shadows.update(&self.gpu, &mut encoder, &mut self.pipelines, list, &batch), 0];
        if self.multiview && target.views.len() == 2 {
            self.pass(&mut encoder, list, &batch, target, &target.texture.create_view(&Default::default()));
        } else {
            for (views, layer) in target.views.chunks(1).zip(0..) {
                self.pass(
                    &mut encoder,
                    list,
                    &batch,
                    &RenderTarget { views, ..*target },
                    &target.texture.create_view(&Gpu::layer(layer)),
                );
            }
        }
        self.gpu.queue.submit([encoder.finish()]);
    }

    fn pass(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        list: &DrawList,
        batch: &Batch,
        target: &RenderTarget,
        resolved: &wgpu::TextureView,
    ) {
        let output = if target.views.len() == 2 { Output::BothEyes } else { Output::OneView };
        let frame = self.bind_frame(list, target);
        let size = wgpu::Extent3d { depth_or_array_layers: target.views.len() as u32, ..target.texture.size() };
        self.scratch.take_if(|scratch| scratch.size != size);
        let scratch =
            self.scratch.get_or_insert_with(|| Scratch::new(&self.gpu, size, self.format, self.quality.samples()));
        let store = if scratch.color.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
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
        let (pass, pipelines) = (&mut pass, &mut self.pipelines);
        let is_seen = |item: &Item| target.views.iter().any(|view| view.sees(&item.bounds));
        pass.set_bind_group(0, &frame, &[]);
        self.draw_calls[1] += batch.draw(pass, pipelines, output, |item| !item.is_blended() && is_seen(item));
        screen::draw_sky(pass, pipelines, output);
        self.draw_calls[1] += batch.draw(pass, pipelines, output, |item| item.is_blended() && is_seen(item));
        overlay::draw(&self.gpu, pass, pipelines, output, &list.overlay);
        if list.veil != Veil::default() {
            screen::draw_veil(pass, pipelines, output);
        }
        for billboard in target.billboards {
            billboard.draw(&self.gpu, pass, pipelines, output, &self.billboard_sampler);
        }
        overlay::draw(&self.gpu, pass, pipelines, output, &list.pointing);
    }

    fn bind_frame(&self, list: &DrawList, target: &RenderTarget) -> wgpu::BindGroup {
        let lights =
            LightDraw::strongest(&list.lights, list.focus.map_or(target.views[0].pose.position, |(centre, _)| centre));
        let frame = FrameUniform {
            views: [0, 1].map(|eye| target.views.get(eye).map(View::uniform).unwrap_or_default()),
            shadow_from_world: self.shadows.matrices,
            sun: SUN.push(0.0).into(),
            shadow_texels: self.shadows.texels,
            pixels: [target.texture.width() as f32, target.texture.height() as f32],
            lights: std::array::from_fn(|index| lights.get(index).copied().unwrap_or_default()),
            light_count: [lights.len() as u32; 4],
            fade: list.veil.fade,
            vignette: list.veil.vignette,
            pixels_per_point: target.pixels_per_point,
            near: target.views[0].near,
        };
        let uniform = self.gpu.buffer(wgpu::BufferUsages::UNIFORM, &[frame]);
        let (maps, sampler) = (
            wgpu::BindingResource::TextureView(&self.shadows.maps),
            wgpu::BindingResource::Sampler(&self.shadows.sampler),
        );
        self.gpu.bind(&self.pipelines.layouts.frame, [uniform.as_entire_binding(), maps, sampler])
    }
}

impl Scratch {
    fn new(gpu: &Gpu, size: wgpu::Extent3d, format: wgpu::TextureFormat, sample_count: u32) -> Self {
        let make = |format| {
            let plain = Gpu::plain_texture([1, 1], format, wgpu::TextureUsages::RENDER_ATTACHMENT);
            gpu.device
                .create_texture(&wgpu::TextureDescriptor { size, sample_count, ..plain })
                .create_view(&Default::default())
        };
        Self { size, color: (sample_count > 1).then(|| make(format)), depth: make(DEPTH_FORMAT) }
    }
}

pub(super) fn depth_attachment(
    view: &wgpu::TextureView,
    store: wgpu::StoreOp,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store }),
        stencil_ops: None,
    }
}
