//! The instances of what is drawn in many copies. They stay on the GPU for as long as nothing about them changes.

use std::sync::Arc;

use super::cache::{Cache, Identity};
use super::geometry::Instance;
use super::stream::Stream;
use super::{Gpu, MeshDraw};
use crate::geometry::{Copies, Mesh};

/// The copies, the mesh, and where that lies in each.
type Key = (Identity<Copies>, Identity<Mesh>, [u32; 12]);

pub struct Crowds {
    /// Each with the bytes of what it was last written from.
    written: Cache<Key, (Stream, Vec<u8>)>,
}

impl Crowds {
    pub fn new() -> Self {
        Self { written: Cache::new(0) }
    }

    /// The buffer, and how many it has. `None` for a mesh that is drawn once.
    pub fn instances(&mut self, gpu: &Gpu, draw: &MeshDraw) -> Option<(wgpu::Buffer, u32)> {
        let (copies, to_world): &(Arc<Copies>, _) = draw.copies.as_ref()?;
        let key = (Identity::of(copies), Identity::of(&draw.mesh), bytemuck::cast(draw.placed));
        let (stream, source) =
            self.written.get(key, || (Stream::new(gpu, "copies", wgpu::BufferUsages::VERTEX), Vec::new()));
        let like_all = Instance::of(draw, [0; 2]).at(*to_world);
        if source != bytemuck::bytes_of(&like_all) {
            let each = copies.placements.iter().map(|&copy| like_all.at(*to_world * copy * draw.placed));
            stream.write(gpu, &Vec::from_iter(each));
            *source = bytemuck::bytes_of(&like_all).to_vec();
        }
        Some((stream.buffer().clone(), stream.count()))
    }

    pub fn end_frame(&mut self) {
        self.written.end_frame(|_| true, |_| 0);
    }
}
