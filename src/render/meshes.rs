//! One frame's meshes, in the order to draw them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cache::{Cache, IDLE_BYTES, Identity};
use super::geometry::{Geometry, Instance};
use super::layouts::Layouts;
use super::materials::Materials;
use super::paint::Paint;
use super::pipelines::Pipelines;
use super::stream::VertexStream;
use super::variant::{Drawing, Variant};
use super::{Gpu, MeshDraw};
use crate::geometry::{Bounds, Mesh, Vec3};

/// One mesh, ready to draw.
pub struct Item {
    pub variant: Variant,
    geometry: Arc<[Geometry]>,
    material: wgpu::BindGroup,
    paint: wgpu::BindGroup,
    instance: u32,
    pub bounds: Bounds,
    pub casts_shadow: bool,
}

impl Item {
    /// Whether the next one is another instance of the same thing.
    fn is_repeated_by(&self, next: &Self) -> bool {
        next.instance == self.instance + 1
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
}

pub struct Meshes {
    geometry: Cache<Identity<Mesh>, Arc<[Geometry]>>,
    materials: Materials,
    pub paint: Paint,
    instances: VertexStream,
}

impl Meshes {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            geometry: Cache::new(IDLE_BYTES),
            materials: Materials::new(gpu),
            paint: Paint::new(gpu),
            instances: VertexStream::new(gpu, "instances"),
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
            items.push(Item {
                variant: Variant::of(draw),
                geometry: self.geometry.get(identity, || Geometry::pieces(gpu, &draw.mesh).into()).clone(),
                material: self.materials.bind(gpu, &layouts.material, &draw.material),
                paint: self.paint.bind(gpu, &layouts.paint, draw),
                instance,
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
        let instances: Vec<Instance> = items.iter().map(|item| Instance::of(&draws[item.instance as usize])).collect();
        for (item, place) in items.iter_mut().zip(0..) {
            item.instance = place;
        }
        self.instances.write(gpu, &instances);

        self.geometry.end_frame(Identity::is_alive, |pieces| pieces.iter().map(Geometry::bytes).sum());
        self.materials.end_frame();
        self.paint.end_frame();
        Batch { items, instances: self.instances.buffer().clone() }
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
            }
            if !has_pipeline {
                continue;
            }
            calls += item.geometry.len();
            pass.set_bind_group(1, &item.material, &[]);
            pass.set_bind_group(2, &item.paint, &[]);
            for Geometry { vertices, indices } in item.geometry.iter() {
                pass.set_vertex_buffer(0, vertices.slice(..));
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..(indices.size() / 4) as u32, 0, item.instance..item.instance + run.len() as u32);
            }
        }
        calls
    }
}
