//! The sun's two shadow maps: one around where the user is looking, and one of everything.
//!
//! Cascades that follow the frustum would have to be drawn again whenever the head turns. These depend only on the
//! focus and on what casts shadows, so in a still scene they cost nothing.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::frame::{Cascades, FrameBinding, FrameUniform, SUN};
use super::meshes::{Batch, Item};
use super::pipelines::{DEPTH_FORMAT, Layouts, Output, Pipelines, depth_attachment};
use super::{DrawList, Gpu, MeshDraw};
use crate::geometry::{Bounds, Mat4, Pose, Vec3, looking, vector};

struct ShadowMap {
    layer: wgpu::TextureView,
    frame: FrameBinding,
    /// A digest of what it shows.
    drawn: Option<u64>,
}

pub struct Shadows {
    side: u32,
    maps: [ShadowMap; 2],
    both: wgpu::TextureView,
    sampler: wgpu::Sampler,
    cascades: Cascades,
}

impl Shadows {
    pub fn new(gpu: &Gpu, layouts: &Layouts, side: u32) -> Self {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let mut descriptor = Gpu::plain_texture("shadow maps", [side; 2], DEPTH_FORMAT, usage);
        descriptor.size.depth_or_array_layers = 2;
        let texture = gpu.texture(&descriptor);
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("shadow maps"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        let maps = [0, 1].map(|layer| ShadowMap {
            layer: texture.create_view(&Gpu::layer(layer)),
            frame: FrameBinding::new(gpu, "shadow frame", &layouts.shadow_frame, &[]),
            drawn: None,
        });
        Self { side, maps, both: Gpu::whole_view("shadow maps", &texture), sampler, cascades: Cascades::default() }
    }

    /// What a pass binds to read the maps.
    pub fn resources(&self) -> [wgpu::BindingResource<'_>; 2] {
        [wgpu::BindingResource::TextureView(&self.both), wgpu::BindingResource::Sampler(&self.sampler)]
    }

    pub fn cascades(&self) -> Cascades {
        self.cascades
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
        let to_sun = Pose::new(Vec3::zeros(), looking(-SUN, Vec3::y())).inverse().affine();
        let casters = || list.meshes.iter().filter(|draw| draw.casts_shadow);
        let all = casters().map(|draw| draw.bounds().transformed(&to_sun)).fold(Bounds::EMPTY, Bounds::union).or_unit();
        let whole_radius = all.half_size().xy().max();
        let whole = steady_region(all.centre(), whole_radius, &all);
        let close = match list.focus {
            Some((centre, radius)) if radius < whole_radius => steady_region(to_sun.point(centre), radius, &all),
            _ => whole,
        };

        let mut scene_digest = DefaultHasher::new();
        batch.len().hash(&mut scene_digest);
        for draw in casters() {
            hash_caster(draw, &mut scene_digest);
        }

        let mut calls = 0;
        for (cascade, (map, region)) in self.maps.iter_mut().zip([close, whole]).enumerate() {
            let squeeze = vector![1.0, 1.0, 0.5].component_div(&region.half_size());
            let from_middle = Mat4::new_translation(&-region.at(-Vec3::z())) * to_sun.matrix();
            let shadow_from_world = from_middle.append_nonuniform_scaling(&squeeze);
            self.cascades.shadow_from_world[cascade] = shadow_from_world;
            self.cascades.texels[cascade] = region.half_size().x * 2.0 / self.side as f32;

            let mut digest = scene_digest.clone();
            bytemuck::bytes_of(&shadow_from_world).hash(&mut digest);
            if map.drawn == Some(digest.finish()) {
                continue;
            }
            map.drawn = Some(digest.finish());

            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("shadow map"),
                depth_stencil_attachment: Some(depth_attachment(&map.layer, wgpu::StoreOp::Store)),
                ..Default::default()
            });
            pass.set_bind_group(0, map.frame.write(gpu, &FrameUniform::of_shadow_map(shadow_from_world)), &[]);
            let falls_on_map = |item: &Item| item.casts_shadow && item.bounds.transformed(&to_sun).overlaps(&region);
            calls += batch.draw(&mut pass, pipelines, Output::Shadow, falls_on_map);
        }
        calls
    }
}

/// All that decides a mesh's shadow.
fn hash_caster(draw: &MeshDraw, digest: &mut DefaultHasher) {
    Arc::as_ptr(&draw.mesh).hash(digest);
    Arc::as_ptr(&draw.material).hash(digest);
    draw.factors.base_color[3].to_bits().hash(digest);
    bytemuck::bytes_of(&draw.placed.matrix()).hash(digest);
    // Paint that takes the place of the base colour can cut holes.
    let cutting = draw.paint[0].as_ref().filter(|paint| paint.covers);
    cutting.is_some().hash(digest);
    if let Some(paint) = cutting {
        for tile in paint.raster.tiles().iter().flatten() {
            Arc::as_ptr(tile).hash(digest);
        }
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
