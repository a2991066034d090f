//! One frame's meshes, in the order to draw them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cache::{Cache, IDLE_BYTES, Identity};
use super::crowds::Crowds;
use super::geometry::{Geometry, Instance};
use super::layouts::Layouts;
use super::materials::Materials;
use super::paint::Paint;
use super::pipelines::Pipelines;
use super::skinning::{PoseRows, Poses};
use super::stream::Stream;
use super::variant::{Drawing, Variant};
use super::{Gpu, MeshDraw};
use crate::geometry::{Bounds, Mesh, Vec3};

/// One mesh, ready to draw.
pub struct Item {
    pub variant: Variant,
    geometry: Arc<[Geometry]>,
    material: wgpu::BindGroup,
    paint: wgpu::BindGroup,
    /// For each piece of its geometry, if it is posed.
    skinning: Vec<wgpu::BindGroup>,
    instance: u32,
    /// So many instances of its own, in the place of that one.
    copies: Option<(wgpu::Buffer, u32)>,
    pub bounds: Bounds,
    pub casts_shadow: bool,
}

impl Item {
    /// Whether the next one is another instance of the same thing.
    fn is_repeated_by(&self, next: &Self) -> bool {
        next.instance == self.instance + 1
            && self.copies.is_none()
            && next.copies.is_none()
            && next.variant == self.variant
            && next.geometry == self.geometry
            && next.material == self.material
            && next.paint == self.paint
    }
}

/// One frame's meshes: the opaque by pipeline, then the others from far to near.
pub struct Batch {
    items: Vec<Item>,
    instances: wgpu::Buffer,
    /// What the meshes at rest have for their skinning.
    at_rest: wgpu::BindGroup,
}

pub struct Meshes {
    geometry: Cache<Identity<Mesh>, Arc<[Geometry]>>,
    materials: Materials,
    pub paint: Paint,
    poses: Poses,
    crowds: Crowds,
    instances: Stream,
}

impl Meshes {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            geometry: Cache::new(IDLE_BYTES),
            materials: Materials::new(gpu),
            paint: Paint::new(gpu),
            poses: Poses::new(gpu),
            crowds: Crowds::new(),
            instances: Stream::new(gpu, "instances", wgpu::BufferUsages::VERTEX),
        }
    }

    /// Once `upload_budget` is spent, meshes that are new are left for a later frame.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        draws: &[MeshDraw],
        eye: Vec3,
        upload_budget: Option<Duration>,
    ) -> Batch {
        let start = Instant::now();
        let is_out_of_time = || upload_budget.is_some_and(|budget| start.elapsed() >= budget);
        let mut has_uploaded = false;
        let mut items = Vec::with_capacity(draws.len());
        for (draw, instance) in draws.iter().zip(0..) {
            let (_, indices) = draw.mesh.indices();
            let identity = Identity::of(&draw.mesh);
            let is_new = !self.geometry.has(&identity);
            // One is sent however little time there is, or none might ever be.
            let must_wait = is_new && has_uploaded && is_out_of_time();
            if indices.is_empty() || must_wait {
                continue;
            }
            has_uploaded |= is_new;
            let geometry = self.geometry.get(identity, || Geometry::pieces(gpu, &draw.mesh).into()).clone();
            let mut variant = Variant::of(draw);
            variant.is_posed &= geometry.iter().all(|piece| piece.binding.is_some());
            items.push(Item {
                variant,
                geometry,
                skinning: Vec::new(),
                material: self.materials.bind(gpu, &layouts.material, &draw.material),
                paint: self.paint.bind(gpu, &layouts.paint, draw),
                instance,
                copies: self.crowds.instances(gpu, draw),
                bounds: draw.bounds(),
                casts_shadow: draw.casts_shadow,
            });
        }
        items.sort_by_cached_key(|item| {
            let nearness = std::cmp::Reverse((item.bounds.centre() - eye).norm().to_bits());
            (
                item.variant.is_see_through().then_some(nearness),
                item.variant,
                item.material.clone(),
                item.paint.clone(),
                item.geometry.clone(),
            )
        });
        let mut rows = PoseRows::default();
        let instance = |item: &Item| {
            let draw = &draws[item.instance as usize];
            let posed = draw.pose().zip(draw.mesh.binding.as_ref());
            Instance::of(
                draw,
                posed.map(|(posing, binding)| rows.add(posing, binding.targets.len())).unwrap_or_default(),
            )
        };
        let instances: Vec<Instance> = items.iter().map(instance).collect();
        self.poses.write(gpu, &rows);
        for (item, place) in items.iter_mut().zip(0..) {
            item.instance = place;
            let pieces = item.geometry.iter().filter(|_| item.variant.is_posed);
            item.skinning =
                pieces.map(|piece| self.poses.bind(gpu, &layouts.skinning, piece.binding.as_ref())).collect();
        }
        self.instances.write(gpu, &instances);

        self.geometry.end_frame(Identity::is_alive, |pieces| pieces.iter().map(Geometry::bytes).sum());
        self.materials.end_frame();
        self.paint.end_frame();
        self.crowds.end_frame();
        Batch {
            items,
            instances: self.instances.buffer().clone(),
            at_rest: self.poses.bind(gpu, &layouts.skinning, None),
        }
    }
}

impl Batch {
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// Returns how many draw calls it took.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        pipelines: &mut Pipelines,
        drawing: Drawing,
        wanted: impl Fn(&Item) -> bool,
    ) -> usize {
        let items: Vec<&Item> = self.items.iter().filter(|item| wanted(item)).collect();
        let (mut variant, mut has_pipeline, mut calls) = (None, false, 0);
        for run in items.chunk_by(|item, next| item.is_repeated_by(next)) {
            let item = run[0];
            if variant.replace(item.variant) != Some(item.variant) {
                has_pipeline = pipelines.set(pass, &item.variant.pipeline_key(drawing));
                pass.set_vertex_buffer(1, self.instances.slice(..));
                pass.set_bind_group(3, &self.at_rest, &[]);
            }
            if !has_pipeline {
                continue;
            }
            calls += item.geometry.len();
            pass.set_bind_group(1, &item.material, &[]);
            pass.set_bind_group(2, &item.paint, &[]);
            let mut instances = item.instance..item.instance + run.len() as u32;
            if let Some((buffer, count)) = &item.copies {
                pass.set_vertex_buffer(1, buffer.slice(..));
                // The next one has to put the frame's own buffer back.
                (instances, variant) = (0..*count, None);
            }
            for (piece, Geometry { vertices, indices, .. }) in item.geometry.iter().enumerate() {
                if let Some(skinning) = item.skinning.get(piece) {
                    pass.set_bind_group(3, skinning, &[]);
                }
                pass.set_vertex_buffer(0, vertices.slice(..));
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..(indices.size() / 4) as u32, 0, instances.clone());
            }
        }
        calls
    }
}
