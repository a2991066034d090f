//! What `skinning.wgsl` reads: a buffer for each bound mesh, and one with all of a frame's poses.

use std::sync::Arc;

use wgpu::BufferUsages;

use super::Gpu;
use super::cache::Cache;
use super::stream::Stream;
use crate::geometry::{Affine, Binding, Posing, Vec3};

/// Three rows for each vertex, and after them all the rows that those point to. `None` if the device cannot hold that.
pub fn binding_buffer(gpu: &Gpu, binding: &Binding) -> Option<wgpu::Buffer> {
    let row = |vector: Option<&Vec3>, last: usize| {
        let [x, y, z] = <[f32; 3]>::from(vector.copied().unwrap_or_default()).map(f32::to_bits);
        [x, y, z, last as u32]
    };
    let most = gpu.device.limits().max_storage_buffer_binding_size as usize / size_of::<[u32; 4]>();
    let mut rows = vec![[0; 4]; 3 * binding.positions.len()];
    for (vertex, position) in binding.positions.iter().enumerate() {
        let first = rows.len();
        for (index, target) in binding.targets.iter().enumerate() {
            let moves = target.arrays().map(|moves| moves.get(vertex));
            if moves.iter().flatten().any(|by| **by != Vec3::zeros()) {
                rows.extend(moves.map(|by| row(by, index)));
            }
        }
        let first_pull = rows.len();
        rows.extend(binding.pulls(vertex).map(|(joint, weight)| [joint as u32, weight.to_bits(), 0, 0]));
        let tangent = binding.tangents.get(vertex).map(|&[x, y, z, _]| Vec3::new(x, y, z));
        let own = [
            row(Some(position), first),
            row(binding.normals.get(vertex), first_pull),
            row(tangent.as_ref(), rows.len()),
        ];
        rows[3 * vertex..][..3].copy_from_slice(&own);
        if rows.len() > most {
            return None;
        }
    }
    Some(gpu.buffer("mesh binding", BufferUsages::STORAGE, &rows))
}

pub struct Poses {
    stream: Stream,
    /// What a mesh without a binding has in its place.
    nothing: wgpu::Buffer,
    groups: Cache<[wgpu::Buffer; 2], wgpu::BindGroup>,
}

/// One frame's poses, as they are gathered.
#[derive(Default)]
pub struct PoseRows {
    rows: Vec<[f32; 4]>,
    starts: foldhash::HashMap<*const Posing, [u32; 2]>,
}

impl PoseRows {
    /// Returns the rows at which its joints and its weights start.
    pub fn add(&mut self, posing: &Arc<Posing>, targets: usize) -> [u32; 2] {
        *self.starts.entry(Arc::as_ptr(posing)).or_insert_with(|| {
            let joints = self.rows.len() as u32;
            self.rows.extend(posing.joints.iter().flat_map(Affine::rows));
            let weights = self.rows.len() as u32;
            let count = targets.max(posing.weights.len());
            self.rows.extend((0..count).map(|target| [posing.weights.get(target).copied().unwrap_or_default(); 4]));
            [joints, weights]
        })
    }
}

impl Poses {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            stream: Stream::new(gpu, "poses", BufferUsages::STORAGE),
            nothing: gpu.empty_buffer("no binding", BufferUsages::STORAGE, 16),
            // No budget, because a bind group keeps its buffers alive.
            groups: Cache::new(0),
        }
    }

    /// Before the frame's meshes are bound. What the device has no room for is left out.
    pub fn write(&mut self, gpu: &Gpu, PoseRows { rows, .. }: &PoseRows) {
        let most = gpu.device.limits().max_storage_buffer_binding_size as usize / size_of::<[[f32; 4]; 2]>();
        self.groups.end_frame(|_| true, |_| 0);
        self.stream.write(gpu, &rows[..rows.len().min(most)]);
    }

    pub fn bind(
        &mut self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        binding: Option<&wgpu::Buffer>,
    ) -> wgpu::BindGroup {
        let buffers = [binding.unwrap_or(&self.nothing), self.stream.buffer()];
        let bind = || gpu.bind("skinning", layout, buffers.map(wgpu::Buffer::as_entire_binding));
        self.groups.get(buffers.map(Clone::clone), bind).clone()
    }
}
