//! Meshes: their buffers, the order to draw them in, and the pipeline that each needs.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bytemuck::{Pod, Zeroable};
use wgpu::{BufferUsages, VertexBufferLayout, VertexStepMode};

use super::cache::{Cache, IDLE_BYTES, Identity};
use super::materials::Materials;
use super::paint::Paint;
use super::pipelines::{Layouts, Output, PipelineKey, Pipelines, Shader};
use super::stream::VertexStream;
use super::{Gpu, MeshDraw};
use crate::geometry::{Bounds, Mesh, Topology, Vec2, Vec3};
use crate::material::{Alpha, MapKind};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    /// The model's own three sets, then the paint's.
    uvs: [Vec2; 4],
    color: [u16; 4],
    /// All zeros where the mesh has none.
    tangent: [i16; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Instance {
    rows: [[f32; 4]; 3],
    base_color: [f32; 4],
    factors: [f32; 4],
}

const BUFFERS: &[Option<VertexBufferLayout>] = &[
    Some(VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x4, 4 => Unorm16x4, 10 => Snorm16x4],
    }),
    Some(VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Float32x4],
    }),
];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Geometry {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
}

impl Geometry {
    /// One, unless the mesh is more than a buffer can hold. wgpu promises only 256 MiB.
    fn pieces(gpu: &Gpu, mesh: &Mesh) -> Vec<Self> {
        let most = usize::try_from(gpu.device.limits().max_buffer_size).unwrap_or(usize::MAX);
        let (_, indices) = mesh.indices();
        if mesh.positions.len() * size_of::<Vertex>() <= most && size_of_val(indices) <= most {
            return vec![Self::new(gpu, mesh, indices)];
        }
        let piece = |indices: &[u32]| {
            let (mut sources, mut places) = (Vec::new(), foldhash::HashMap::default());
            let place = |&vertex: &u32| {
                *places.entry(vertex).or_insert_with(|| {
                    sources.push(vertex);
                    sources.len() as u32 - 1
                })
            };
            let indices: Vec<u32> = indices.iter().map(place).collect();
            Self::new(gpu, &mesh.reindexed(&sources, Vec::new()), &indices)
        };
        // A multiple of six cuts through no triangle and no line.
        indices.chunks(most / size_of::<[Vertex; 6]>() * 6).map(piece).collect()
    }

    fn bytes(&self) -> u64 {
        self.vertices.size() + self.indices.size()
    }

    fn new(gpu: &Gpu, mesh: &Mesh, indices: &[u32]) -> Self {
        let vertex = |(index, &position): (usize, &Vec3)| Vertex {
            position,
            normal: mesh.normals.get(index).copied().unwrap_or_default(),
            uvs: [&mesh.uvs[0], &mesh.uvs[1], &mesh.uvs[2], &mesh.paint_uvs]
                .map(|set| set.get(index).copied().unwrap_or_default()),
            color: mesh.colors.get(index).unwrap_or(&[1.0; 4]).map(|value| (value * 65535.0) as u16),
            tangent: mesh.tangents.get(index).unwrap_or(&[0.0; 4]).map(|value| (value * 32767.0) as i16),
        };
        let vertices: Vec<Vertex> = mesh.positions.iter().enumerate().map(vertex).collect();
        Self {
            vertices: gpu.buffer("mesh vertices", BufferUsages::VERTEX, &vertices),
            indices: gpu.buffer("mesh indices", BufferUsages::INDEX, indices),
        }
    }
}

/// All that decides a mesh's pipeline. Leaving unused maps out of the shader matters most without a GPU.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Variant {
    is_blended: bool,
    is_cut_out: bool,
    has_base_map: bool,
    has_other_maps: bool,
    has_paint: bool,
    has_other_paint: bool,
    has_glow: bool,
    double_sided: bool,
    mirrored: bool,
    topology: Topology,
}

impl Variant {
    fn of(draw: &MeshDraw) -> Self {
        Self {
            is_blended: draw.factors.alpha == Alpha::Blend,
            is_cut_out: matches!(draw.factors.alpha, Alpha::Mask(_)),
            has_base_map: draw.material.map(MapKind::BaseColor).is_some(),
            has_other_maps: draw.material.maps[1..].iter().any(Option::is_some),
            has_paint: draw.paint[0].is_some(),
            has_other_paint: draw.paint[1..].iter().any(Option::is_some),
            has_glow: draw.glow.is_some(),
            double_sided: draw.material.double_sided,
            mirrored: draw.placed.mirrors(),
            topology: draw.mesh.indices().0,
        }
    }

    fn pipeline_key(self, output: Output) -> PipelineKey {
        let has_holes = self.is_blended || self.is_cut_out;
        let is_shadow = output == Output::Shadow;
        let switches = [
            ("has_base_map", self.has_base_map),
            ("has_other_maps", self.has_other_maps),
            ("has_paint", self.has_paint),
            ("has_other_paint", self.has_other_paint),
            ("has_glow", self.has_glow),
            ("is_cut_out", self.is_cut_out),
            ("is_blended", self.is_blended),
            ("is_wire", self.topology != Topology::Triangles),
        ];
        // A shadow depends on the material only where that has holes, so solid casters share one pipeline.
        let reads_material = has_holes || !is_shadow;
        let constants = switches.map(|(name, is_on)| (name, if is_on && reads_material { 100 } else { 0 }));
        PipelineKey {
            fragment: if is_shadow { has_holes.then_some("shadow") } else { Some("fragment") },
            constants: constants.into(),
            buffers: BUFFERS,
            // A roof that is only drawn from within lets the sun in, as it lets the eye.
            primitive: wgpu::PrimitiveState {
                topology: match self.topology {
                    Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
                    Topology::Lines => wgpu::PrimitiveTopology::LineList,
                    Topology::Points => wgpu::PrimitiveTopology::PointList,
                },
                front_face: if self.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                cull_mode: (!self.double_sided).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            writes_depth: is_shadow || !self.is_blended,
            blends: self.is_blended,
            ..PipelineKey::new(Shader::Mesh, output)
        }
    }
}

/// One mesh, ready to draw.
pub struct Item {
    variant: Variant,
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

    pub fn is_blended(&self) -> bool {
        self.variant.is_blended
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
    paint: Paint,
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
                item.is_blended().then_some(nearness),
                item.variant,
                item.material.clone(),
                item.paint.clone(),
                item.geometry.clone(),
            )
        });
        let instances: Vec<Instance> = items.iter().map(|item| instance(&draws[item.instance as usize])).collect();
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

fn instance(draw: &MeshDraw) -> Instance {
    let (matrix, factors) = (draw.placed.matrix(), &draw.factors);
    let cutoff = if let Alpha::Mask(cutoff) = factors.alpha { cutoff } else { 0.5 };
    let mut flags = u8::from(draw.takes_cursor) << draw.paint.len();
    for (bit, paint) in draw.paint.iter().enumerate() {
        if paint.as_ref().is_some_and(|paint| paint.covers) {
            flags |= 1 << bit;
        }
    }
    Instance {
        rows: [0, 1, 2].map(|row| matrix.row(row).transpose().into()),
        base_color: factors.base_color,
        factors: [factors.metallic, factors.roughness, cutoff, flags.into()],
    }
}

impl Batch {
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Returns how many draw calls it took.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        pipelines: &mut Pipelines,
        output: Output,
        wanted: impl Fn(&Item) -> bool,
    ) -> usize {
        let items: Vec<&Item> = self.items.iter().filter(|item| wanted(item)).collect();
        let mut bound = None;
        let mut calls = 0;
        for run in items.chunk_by(|item, next| item.is_repeated_by(next)) {
            let item = run[0];
            calls += item.geometry.len();
            if bound.replace(item.variant) != Some(item.variant) {
                pass.set_pipeline(pipelines.get(&item.variant.pipeline_key(output)));
                pass.set_vertex_buffer(1, self.instances.slice(..));
            }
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
