//! What every shader knows about the frame.

use bytemuck::{Pod, Zeroable};
use wgpu::BindingResource;

use super::cache::Cache;
use super::cursor::CursorUniform;
use super::layouts::Layouts;
use super::lights::{Lamps, LightUniform, MOST_LIGHTS};
use super::shadows::ShadowUniform;
use super::sky::SkyUniform;
use super::view::ViewUniform;
use super::{DrawList, Gpu, RenderTarget, View, maps};
use crate::material::Sampler;

/// `Frame` in `common.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct FrameUniform {
    views: [ViewUniform; 2],
    sky: SkyUniform,
    shadows: ShadowUniform,
    lights: [LightUniform; MOST_LIGHTS],
    cursor: CursorUniform,
    blob: [f32; 4],
    pixels: [f32; 2],
    pixels_per_point: f32,
    near: f32,
    fade: f32,
    vignette: f32,
    contact: f32,
    light_count: u32,
}

impl FrameUniform {
    pub fn of_views(list: &DrawList, target: &RenderTarget, lamps: &Lamps, shadows: ShadowUniform) -> Self {
        Self {
            views: [0, 1].map(|eye| target.views.get(eye).map(View::uniform).unwrap_or_default()),
            sky: list.sky.uniform(),
            shadows,
            lights: std::array::from_fn(|index| lamps.all.get(index).copied().unwrap_or_default()),
            cursor: list.cursor.as_ref().map(CursorUniform::of).unwrap_or_default(),
            blob: list.blob.map(|blob| blob.centre.push(blob.radius).into()).unwrap_or_default(),
            pixels: [target.texture.width() as f32, target.texture.height() as f32],
            pixels_per_point: target.pixels_per_point,
            near: target.views[0].near,
            fade: list.veil.fade,
            vignette: list.veil.vignette,
            contact: list.focus.map_or(1.0, |focus| focus.contact),
            light_count: lamps.all.len() as u32,
        }
    }

    pub fn of_shadow_map(view: &View) -> Self {
        Self { views: [view.uniform(); 2], ..Self::default() }
    }
}

/// The textures of the frame's group.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FrameTextures {
    pub sky_atlas: wgpu::TextureView,
    pub shadow_maps: wgpu::TextureView,
    pub screen_buffer: wgpu::TextureView,
    pub tip: wgpu::Buffer,
}

/// The frame as the passes of one view see it. Views cannot share one, because every write lands before the first pass.
pub struct FrameBinding {
    uniform: wgpu::Buffer,
    sampler: wgpu::Sampler,
    pub bare: wgpu::BindGroup,
    full: Cache<FrameTextures, wgpu::BindGroup>,
}

impl FrameBinding {
    pub fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let uniform = gpu.empty_buffer("frame", usage, size_of::<FrameUniform>() as u64);
        let sampler = maps::sampler(gpu, "plain", Sampler::CLAMPED, 1);
        let bare = gpu.bind(
            "bare frame",
            &layouts.bare_frame,
            [uniform.as_entire_binding(), BindingResource::Sampler(&sampler)],
        );
        // No budget, because a bind group keeps its textures alive.
        Self { uniform, sampler, bare, full: Cache::new(0) }
    }

    pub fn write(&self, gpu: &Gpu, frame: &FrameUniform) {
        gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(frame));
    }

    pub fn with(&mut self, gpu: &Gpu, layouts: &Layouts, textures: FrameTextures) -> wgpu::BindGroup {
        let bind = || {
            let comparer = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("shadow maps"),
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            });
            let resources = [
                self.uniform.as_entire_binding(),
                BindingResource::Sampler(&self.sampler),
                BindingResource::TextureView(&textures.sky_atlas),
                BindingResource::TextureView(&textures.shadow_maps),
                BindingResource::Sampler(&comparer),
                BindingResource::TextureView(&textures.screen_buffer),
                textures.tip.as_entire_binding(),
            ];
            gpu.bind("frame", &layouts.frame, resources)
        };
        self.full.get(textures.clone(), bind).clone()
    }

    pub fn end_frame(&mut self) {
        self.full.end_frame(|_| true, |_| 0);
    }
}
