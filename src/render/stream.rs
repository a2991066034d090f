//! Buffers whose contents are new in each frame.

use wgpu::BufferUsages;

use super::Gpu;

const LEAST_BYTES: u64 = 4 << 10;
/// A buffer up to this size is never given up for a smaller one.
const SMALL_BYTES: u64 = 4 << 20;

/// One buffer that lasts from frame to frame. It is replaced only when it is outgrown, or is large and mostly empty.
pub struct Stream {
    label: &'static str,
    buffer: wgpu::Buffer,
    count: u32,
}

impl Stream {
    pub fn new(gpu: &Gpu, label: &'static str, usage: BufferUsages) -> Self {
        Self { label, buffer: gpu.empty_buffer(label, usage | BufferUsages::COPY_DST, LEAST_BYTES), count: 0 }
    }

    /// Once a frame at most, because every write lands before any of the frame's passes.
    pub fn write<T: bytemuck::Pod>(&mut self, gpu: &Gpu, contents: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(contents);
        let needed = bytes.len() as u64;
        let is_wasteful = self.buffer.size() > SMALL_BYTES.max(needed * 8);
        if needed > self.buffer.size() || is_wasteful {
            let roomy = needed.next_power_of_two().min(gpu.device.limits().max_buffer_size);
            self.buffer = gpu.empty_buffer(self.label, self.buffer.usage(), roomy.max(needed).max(LEAST_BYTES));
        }
        if !bytes.is_empty() {
            gpu.queue.write_buffer(&self.buffer, 0, bytes);
        }
        self.count = contents.len() as u32;
    }

    /// How many items were last written.
    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }
}
