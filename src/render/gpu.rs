//! The graphics device, and pictures on it.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow, ensure};
use image::RgbaImage;

use super::Memory;

pub const PICTURE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

const NO_ADAPTER: &str = if cfg!(target_os = "linux") {
    "no graphics adapter was found. Install your card's Vulkan driver, or draw in software: \
     sudo apt install libvulkan1 mesa-vulkan-drivers"
} else {
    "no graphics adapter was found. Install the latest driver for your graphics card"
};

#[derive(Clone)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub memory: Arc<Memory>,
    lost: Arc<AtomicBool>,
    /// The label of each buffer, texture and bind group so far.
    #[cfg(test)]
    pub(super) made: Arc<Mutex<Vec<String>>>,
}

impl Gpu {
    pub fn new_instance() -> wgpu::Instance {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::empty();
        wgpu::Instance::new(descriptor.with_env())
    }

    pub fn open(instance: wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| anyhow!(NO_ADAPTER))?;
        let wishes = Self::wishes(adapter.features(), adapter.limits());
        let (device, queue) =
            pollster::block_on(adapter.request_device(&wishes)).context("the graphics adapter cannot be used")?;
        Ok(Self::adopt(instance, adapter, device, queue))
    }

    /// What to ask of an adapter that offers this much.
    pub fn wishes(features: wgpu::Features, limits: wgpu::Limits) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor {
            label: Some("planetoid"),
            required_features: features & Self::BOTH_EYES_AT_ONCE,
            required_limits: limits,
            ..Default::default()
        }
    }

    pub const BOTH_EYES_AT_ONCE: wgpu::Features = wgpu::Features::MULTIVIEW.union(wgpu::Features::MULTISAMPLE_ARRAY);

    pub fn adopt(instance: wgpu::Instance, adapter: wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        log::info!("drawing with {}", adapter.get_info().name);
        // By default wgpu panics, and the user's work would go with it.
        let seen = Mutex::new(HashSet::new());
        let memory = Arc::new(Memory::default());
        let watched = memory.clone();
        device.on_uncaptured_error(Arc::new(move |error| {
            // Whatever uses a thing that could not be made fails too.
            if matches!(error, wgpu::Error::OutOfMemory { .. }) || watched.has_run_out() {
                return watched.note_run_out();
            }
            if cfg!(test) {
                panic!("{error}");
            }
            if seen.lock().is_ok_and(|mut seen| seen.insert(error.to_string())) {
                log::error!("graphics: {error}");
            }
        }));
        let lost = Arc::new(AtomicBool::new(false));
        let flag = lost.clone();
        device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
        Self {
            instance,
            adapter,
            device,
            queue,
            memory,
            lost,
            #[cfg(test)]
            made: Arc::default(),
        }
    }

    pub fn is_lost(&self) -> bool {
        // wgpu says so only when it is asked to look.
        _ = self.device.poll(wgpu::PollType::Poll);
        self.lost.load(Ordering::Relaxed)
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    fn note_made(&self, label: &str) {
        log::trace!("graphics: making {label}");
        #[cfg(test)]
        self.made.lock().unwrap().push(label.into());
    }

    /// It is written through the queue, because mapping a buffer that could not be made panics.
    pub fn buffer<T: bytemuck::Pod>(&self, label: &str, usage: wgpu::BufferUsages, contents: &[T]) -> wgpu::Buffer {
        let buffer = self.empty_buffer(label, usage | wgpu::BufferUsages::COPY_DST, size_of_val(contents) as u64);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(contents));
        buffer
    }

    pub fn empty_buffer(&self, label: &str, usage: wgpu::BufferUsages, size: u64) -> wgpu::Buffer {
        self.note_made(label);
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn texture(&self, descriptor: &wgpu::TextureDescriptor) -> wgpu::Texture {
        self.note_made(descriptor.label.unwrap_or_default());
        self.device.create_texture(descriptor)
    }

    pub fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    /// Binds the resources in order, from 0.
    pub fn bind<'a>(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = resources
            .into_iter()
            .zip(0..)
            .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.note_made(label);
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
    }

    /// A texture of one layer, one level and one sample, to be varied with `..`.
    pub fn plain_texture(
        label: &'static str,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureDescriptor<'static> {
        wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        }
    }

    /// Something to draw on, show in a panel and read back. It can also be viewed without its sRGB encoding.
    pub fn picture(
        &self,
        label: &'static str,
        size: [u32; 2],
        layers: u32,
        format: wgpu::TextureFormat,
    ) -> Result<wgpu::Texture> {
        use wgpu::TextureUsages as Usage;
        let largest = self.device.limits().max_texture_dimension_2d;
        ensure!(
            size.iter().all(|side| (1..=largest).contains(side)),
            "a picture's sides must be from 1 to {largest} pixels"
        );
        let mut descriptor = Self::plain_texture(
            label,
            size,
            format,
            Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_SRC,
        );
        descriptor.size.depth_or_array_layers = layers;
        Ok(self.texture(&wgpu::TextureDescriptor { view_formats: &[format.remove_srgb_suffix()], ..descriptor }))
    }

    /// The first layer of a picture, as the values that are stored in it.
    pub fn stored_view(picture: &wgpu::Texture) -> wgpu::TextureView {
        picture.create_view(&wgpu::TextureViewDescriptor {
            label: Some("stored values"),
            format: Some(picture.format().remove_srgb_suffix()),
            ..Self::layer(0)
        })
    }

    pub fn whole_view(label: &str, texture: &wgpu::Texture) -> wgpu::TextureView {
        texture.create_view(&wgpu::TextureViewDescriptor { label: Some(label), ..Default::default() })
    }

    /// As an array, even if it has one layer.
    pub fn layered_view(label: &str, texture: &wgpu::Texture) -> wgpu::TextureView {
        let dimension = Some(wgpu::TextureViewDimension::D2Array);
        texture.create_view(&wgpu::TextureViewDescriptor { label: Some(label), dimension, ..Default::default() })
    }

    pub fn layer(layer: u32) -> wgpu::TextureViewDescriptor<'static> {
        wgpu::TextureViewDescriptor {
            label: Some("one layer"),
            dimension: Some(wgpu::TextureViewDimension::D2),
            base_array_layer: layer,
            array_layer_count: Some(1),
            ..Default::default()
        }
    }

    /// A pass with one colour target and nothing else.
    pub fn plain_pass(
        label: &str,
        encoder: &mut wgpu::CommandEncoder,
        view: &wgpu::TextureView,
        load: wgpu::LoadOp<wgpu::Color>,
    ) -> wgpu::RenderPass<'static> {
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
        encoder
            .begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some(label),
                color_attachments,
                ..Default::default()
            })
            .forget_lifetime()
    }

    pub fn read(&self, picture: &wgpu::Texture, layer: u32) -> Result<RgbaImage> {
        let (width, height) = (picture.width(), picture.height());
        let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = u64::from(stride) * u64::from(height);
        let most = self.device.limits().max_buffer_size;
        ensure!(bytes <= most, "this adapter cannot read back a picture of over {} MiB", most >> 20);
        let buffer = self.empty_buffer("read back", wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ, bytes);
        let mut encoder = self.encoder("read back");
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y: 0, z: layer }, ..picture.as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
        self.queue.submit([encoder.finish()]);
        ensure!(!self.memory.has_run_out(), "the graphics card has run out of memory");
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.finish()?;
        let rows = buffer.get_mapped_range(..).context("the picture could not be read back")?;
        let pixels = rows.chunks(stride as usize).flat_map(|row| &row[..width as usize * 4]).copied().collect();
        let mut image = RgbaImage::from_raw(width, height, pixels).context("the picture could not be read back")?;
        if picture.format().remove_srgb_suffix() == wgpu::TextureFormat::Bgra8Unorm {
            image.pixels_mut().for_each(|pixel| pixel.0.swap(0, 2));
        }
        Ok(image)
    }

    /// Waits for all that was submitted.
    pub fn finish(&self) -> Result<()> {
        self.device
            .poll(wgpu::PollType::wait_indefinitely())
            .map(drop)
            .context("the graphics adapter stopped answering")
    }
}

/// Of a texture with four bytes to a texel. Its mipmaps add a third.
pub(super) fn mipmapped_bytes(texture: &wgpu::Texture) -> u64 {
    u64::from(texture.width()) * u64::from(texture.height()) * u64::from(texture.depth_or_array_layers()) * 4 * 4 / 3
}
