//! The brush's cursor, which the mesh shader lays on the surface by the same rule as a dab.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::Gpu;
use super::draw_list::Rgba;
use crate::paint::{DabPreview, Tip};

/// A dab and its mirror images across three axes.
const MOST_DABS: usize = 8;

/// It shows on the meshes that have `takes_cursor`.
pub struct CursorDraw {
    pub dab: DabPreview,
    /// Laid where the dab covers. Its outline is always drawn.
    pub tint: Rgba,
}

/// `Cursor` in `common.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CursorUniform {
    /// The rows of each.
    dab_from_world: [[[f32; 4]; 3]; MOST_DABS],
    to_tip: [[f32; 2]; 2],
    tint: Rgba,
    count: u32,
    hardness: f32,
    has_image: u32,
    follows_surface: u32,
}

impl CursorUniform {
    pub fn of(CursorDraw { dab, tint }: &CursorDraw) -> Self {
        let mut dab_from_world: [[[f32; 4]; 3]; MOST_DABS] = Default::default();
        for (rows, frame) in dab_from_world.iter_mut().zip(&dab.frames) {
            *rows = [0, 1, 2].map(|row| frame.matrix().row(row).transpose().into());
        }
        Self {
            dab_from_world,
            to_tip: dab.to_tip.into(),
            tint: *tint,
            count: dab.frames.len().min(MOST_DABS) as u32,
            hardness: dab.hardness,
            has_image: dab.tip.is_some().into(),
            follows_surface: dab.follows_surface.into(),
        }
    }
}

/// The picture of the tip in hand.
pub(super) struct TipTexture {
    texture: wgpu::Texture,
    view: wgpu::TextureView,
    sampler: wgpu::Sampler,
    sent: Option<Arc<Tip>>,
}

impl TipTexture {
    pub fn new(gpu: &Gpu) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let texture =
            gpu.texture(&Gpu::plain_texture("brush tip", [Tip::SIDE; 2], wgpu::TextureFormat::R8Unorm, usage));
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("brush tip"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        Self { view: Gpu::whole_view("brush tip", &texture), texture, sampler, sent: None }
    }

    pub fn resources(&self) -> [wgpu::BindingResource<'_>; 2] {
        [wgpu::BindingResource::TextureView(&self.view), wgpu::BindingResource::Sampler(&self.sampler)]
    }

    pub fn write(&mut self, gpu: &Gpu, tip: &Arc<Tip>) {
        if self.sent.as_ref().is_none_or(|sent| !Arc::ptr_eq(sent, tip)) {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(Tip::SIDE), ..Default::default() };
            gpu.queue.write_texture(self.texture.as_image_copy(), tip.full_size(), layout, self.texture.size());
            self.sent = Some(tip.clone());
        }
    }
}
