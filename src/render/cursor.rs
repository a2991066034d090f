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
pub(super) struct TipBuffer {
    pub buffer: wgpu::Buffer,
    sent: Option<Arc<Tip>>,
}

// `TIP_SIDE` in `cursor.wgsl`.
const _: () = assert!(Tip::SIDE == 256);

impl TipBuffer {
    pub fn new(gpu: &Gpu) -> Self {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST;
        Self { buffer: gpu.empty_buffer("brush tip", usage, (Tip::SIDE * Tip::SIDE).into()), sent: None }
    }

    pub fn write(&mut self, gpu: &Gpu, tip: &Arc<Tip>) {
        if self.sent.as_ref().is_none_or(|sent| !Arc::ptr_eq(sent, tip)) {
            gpu.queue.write_buffer(&self.buffer, 0, tip.full_size());
            self.sent = Some(tip.clone());
        }
    }
}
