//! The sun's two shadow maps: one around where the user is looking, and one of everything.
//!
//! Cascades that follow the frustum would have to be drawn again whenever the head turns. These depend only on the
//! focus and on what casts shadows, so in a still scene they cost nothing.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::meshes::Batch;
use super::pipelines::{DEPTH_FORMAT, Output, Pipelines};
use super::renderer::{FrameUniform, depth_attachment};
use super::{DrawList, Gpu};
use crate::geometry::{Bounds, Mat4, Pose, Vec3, looking, vector};

/// Towards the sun.
pub const SUN: Vec3 = Vec3::new(0.48, 0.72, 0.501_199);

pub struct Shadows {
    texture: wgpu::Texture,
    pub maps: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
    /// A digest of what each map shows.
    drawn: [Option<u64>; 2],
    pub matrices: [Mat4; 2],
    pub texels: [f32; 2],
}

impl Shadows {
    pub fn new(gpu: &Gpu, side: u32) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let mut descriptor = Gpu::plain_texture([side; 2], DEPTH_FORMAT, usage);
        descriptor.size.depth_or_array_layers = 2;
        let texture = gpu.device.create_texture(&descriptor);
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        let maps = texture.create_view(&Default::default());
        Self { texture, maps, sampler, drawn: [None; 2], matrices: [Mat4::identity(); 2], texels: [0.0; 2] }
    }

    /// Returns how many draw calls it took.
    pub fn update(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        pipelines: &mut Pipelines,
        list: &DrawList,
        batch: &Batch,
    ) -> usize {
        let mut calls = 0;
        let to_sun = Pose::new(Vec3::zeros(), looking(-SUN, Vec3::y())).inverse().affine();
        let casters = || list.meshes.iter().filter(|draw| draw.casts_shadow);
        let all = casters().map(|draw| draw.bounds().transformed(&to_sun)).fold(Bounds::EMPTY, Bounds::union).or_unit();
        let whole = (all.centre(), all.half_size().xy().max());
        let close = list.focus.map(|(centre, radius)| (to_sun.point(centre), radius)).filter(|close| close.1 < whole.1);
        let mut digest = DefaultHasher::new();
        batch.len().hash(&mut digest);
        for draw in casters() {
            let look = (Arc::as_ptr(&draw.mesh), Arc::as_ptr(&draw.material), draw.factors.base_color[3].to_bits());
            // Paint can cut holes.
            draw.paint[0]
                .as_ref()
                .filter(|paint| paint.covers)
                .map(|paint| paint.raster.tiles().iter().flatten().map(Arc::as_ptr).collect::<Vec<_>>())
                .hash(&mut digest);
            (look, bytemuck::bytes_of(&draw.placed.matrix())).hash(&mut digest);
        }
        for (cascade, (centre, radius)) in [close.unwrap_or(whole), whole].into_iter().enumerate() {
            let region = steady_region(centre, radius, &all);
            let squeeze = vector![1.0, 1.0, 0.5].component_div(&region.half_size());
            let from_middle = Mat4::new_translation(&-region.at(-Vec3::z())) * to_sun.matrix();
            self.matrices[cascade] = from_middle.append_nonuniform_scaling(&squeeze);
            self.texels[cascade] = region.half_size().x * 2.0 / self.texture.width() as f32;
            let mut digest = digest.clone();
            bytemuck::bytes_of(&self.matrices[cascade]).hash(&mut digest);
            if self.drawn[cascade].replace(digest.finish()) == Some(digest.finish()) {
                continue;
            }
            let mut frame = FrameUniform::default();
            frame.views[0].clip_from_world = self.matrices[cascade];
            let uniform = gpu.buffer(wgpu::BufferUsages::UNIFORM, &[frame]);
            let map = self.texture.create_view(&Gpu::layer(cascade as u32));
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                depth_stencil_attachment: Some(depth_attachment(&map, wgpu::StoreOp::Store)),
                ..Default::default()
            });
            pass.set_bind_group(0, &gpu.bind(&pipelines.layouts.shadow_frame, [uniform.as_entire_binding()]), &[]);
            calls += batch.draw(&mut pass, pipelines, Output::Shadow, |item| {
                item.casts_shadow && item.bounds.transformed(&to_sun).overlaps(&region)
            });
        }
        calls
    }
}

/// A box in the sun's axes whose size and place change only in steps of whole texels, so that edges do not crawl.
fn steady_region(centre: Vec3, radius: f32, all: &Bounds) -> Bounds {
    let stepped = |length: f32| ((length.max(1e-4) * 1.15).log2() * 2.0).ceil().exp2().sqrt();
    let (radius, depth) = (stepped(radius), stepped(all.half_size().z.max(radius)));
    let snap = |value: f32, size: f32| (value / (size / 8.0)).round() * (size / 8.0);
    Bounds::around(
        vector![snap(centre.x, radius), snap(centre.y, radius), snap(all.centre().z, depth)],
        vector![radius, radius, depth],
    )
}
