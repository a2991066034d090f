//! A mesh's vertices and instances, as the shader takes them.

use bytemuck::{Pod, Zeroable};
use wgpu::{BufferUsages, VertexBufferLayout, VertexStepMode};

use super::{Gpu, MeshDraw, skinning};
use crate::geometry::{Affine, Mesh, Vec2, Vec3};
use crate::material::Alpha;
use crate::paint::Role;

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
pub struct Instance {
    rows: [[f32; 4]; 3],
    base_color: [f32; 4],
    factors: [f32; 4],
    relief: f32,
    pose: [u32; 2],
}

impl Instance {
    /// `pose` is where its joints and its weights are among the frame's poses.
    pub fn of(draw: &MeshDraw, pose: [u32; 2]) -> Self {
        let factors = &draw.factors;
        let cutoff = if let Alpha::Mask(cutoff) = factors.alpha { cutoff } else { 0.5 };
        let mut flags = 0_u8;
        for (bit, paint) in draw.paint.iter().enumerate() {
            if paint.as_ref().is_some_and(|paint| paint.covers) {
                flags |= 1 << bit;
            }
        }
        Self {
            rows: draw.placed.rows(),
            base_color: factors.base_color,
            factors: [factors.metallic, factors.roughness, cutoff, flags.into()],
            relief: draw.paint[Role::Height as usize].as_ref().map_or(0.0, |height| height.metres_per_unit),
            pose,
        }
    }

    pub fn at(self, placed: Affine) -> Self {
        Self { rows: placed.rows(), ..self }
    }
}

pub const BUFFERS: &[Option<VertexBufferLayout>] = &[
    Some(VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x4, 4 => Unorm16x4, 10 => Snorm16x4],
    }),
    Some(VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Float32x4, 11 => Float32, 12 => Uint32x2],
    }),
];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Geometry {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub binding: Option<wgpu::Buffer>,
}

impl Geometry {
    /// One, unless the mesh is more than a buffer can hold. wgpu promises only 256 MiB.
    pub fn pieces(gpu: &Gpu, mesh: &Mesh) -> Vec<Self> {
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

    pub fn bytes(&self) -> u64 {
        self.vertices.size() + self.indices.size() + self.binding.as_ref().map_or(0, wgpu::Buffer::size)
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
            binding: mesh.binding.as_ref().and_then(|binding| skinning::binding_buffer(gpu, binding)),
        }
    }
}
