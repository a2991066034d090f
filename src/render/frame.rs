//! What every shader knows about the frame.

use bytemuck::{Pod, Zeroable};

use super::cursor::CursorUniform;
use super::lights::{LightDraw, MOST_LIGHTS};
use super::view::ViewUniform;
use super::{DrawList, Gpu, RenderTarget, View};
use crate::geometry::{Mat4, Vec3};

/// Towards the sun.
pub const SUN: Vec3 = Vec3::new(0.48, 0.72, 0.501_199);

/// Where the two shadow maps lie.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Cascades {
    pub shadow_from_world: [Mat4; 2],
    /// The width of a texel of each, in metres.
    pub texels: [f32; 2],
}

/// `Frame` in `common.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct FrameUniform {
    views: [ViewUniform; 2],
    sun: [f32; 4],
    cascades: Cascades,
    pixels: [f32; 2],
    fade: f32,
    vignette: f32,
    pixels_per_point: f32,
    near: f32,
    lights: [LightDraw; MOST_LIGHTS],
    light_count: [u32; 4],
    cursor: CursorUniform,
    blob: [f32; 4],
}

impl FrameUniform {
    pub fn of_views(list: &DrawList, target: &RenderTarget, cascades: Cascades) -> Self {
        let focus = list.focus.map_or(target.views[0].pose.position, |(centre, _)| centre);
        let lights = LightDraw::strongest(&list.lights, focus);
        Self {
            views: [0, 1].map(|eye| target.views.get(eye).map(View::uniform).unwrap_or_default()),
            sun: SUN.push(0.0).into(),
            cascades,
            pixels: [target.texture.width() as f32, target.texture.height() as f32],
            fade: list.veil.fade,
            vignette: list.veil.vignette,
            pixels_per_point: target.pixels_per_point,
            near: target.views[0].near,
            lights: std::array::from_fn(|index| lights.get(index).copied().unwrap_or_default()),
            light_count: [lights.len() as u32; 4],
            blob: list.blob.map(|blob| blob.centre.push(blob.radius).into()).unwrap_or_default(),
            cursor: list.cursor.as_ref().map(CursorUniform::of).unwrap_or_default(),
        }
    }

    pub fn of_shadow_map(shadow_from_world: Mat4) -> Self {
        let mut frame = Self::default();
        frame.views[0].clip_from_world = shadow_from_world;
        frame
    }
}

/// The frame as one pass sees it. Passes cannot share one, because every write lands before the first of them.
pub struct FrameBinding {
    uniform: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl FrameBinding {
    /// `others` are bound after the uniform.
    pub fn new(gpu: &Gpu, label: &str, layout: &wgpu::BindGroupLayout, others: &[wgpu::BindingResource]) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let uniform = gpu.empty_buffer(label, usage, size_of::<FrameUniform>() as u64);
        let resources = std::iter::once(uniform.as_entire_binding()).chain(others.iter().cloned());
        let group = gpu.bind(label, layout, resources);
        Self { uniform, group }
    }

    pub fn write(&self, gpu: &Gpu, frame: &FrameUniform) -> &wgpu::BindGroup {
        gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(frame));
        &self.group
    }
}
