//! One of the runtime's swapchains, with a layer for each eye.

use anyhow::{Context, Result};
use ash::vk;
use openxr as xr;

use super::vulkan;
use crate::render::Gpu;

pub struct Swapchain {
    images: Vec<wgpu::Texture>,
    handle: xr::Swapchain<xr::Vulkan>,
    gpu: Gpu,
    size: [u32; 2],
    pub format: wgpu::TextureFormat,
}

impl Swapchain {
    /// In the first of the formats that the runtime takes, if it takes any.
    pub fn new(
        gpu: &Gpu,
        session: &xr::Session<xr::Vulkan>,
        size: [u32; 2],
        formats: &[(vk::Format, wgpu::TextureFormat)],
    ) -> Result<Option<Self>> {
        let offered = session.enumerate_swapchain_formats()?;
        let Some(&(raw_format, format)) = formats.iter().find(|(raw, _)| offered.contains(&(raw.as_raw() as u32)))
        else {
            return Ok(None);
        };
        let attachment = match format.has_depth_aspect() {
            true => xr::SwapchainUsageFlags::DEPTH_STENCIL_ATTACHMENT,
            false => xr::SwapchainUsageFlags::COLOR_ATTACHMENT,
        };
        let handle = session.create_swapchain(&xr::SwapchainCreateInfo {
            create_flags: xr::SwapchainCreateFlags::EMPTY,
            usage_flags: attachment | xr::SwapchainUsageFlags::SAMPLED,
            format: raw_format.as_raw() as u32,
            sample_count: 1,
            width: size[0],
            height: size[1],
            face_count: 1,
            array_size: 2,
            mip_count: 1,
        })?;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let mut descriptor = Gpu::plain_texture("eyes", size, format, usage);
        descriptor.size.depth_or_array_layers = 2;
        let images = vulkan::wrap_images(gpu, &handle, &descriptor)?;
        Ok(Some(Self { images, handle, gpu: gpu.clone(), size, format }))
    }

    /// The next image, once it can be drawn into.
    pub fn acquire(&mut self) -> Result<wgpu::Texture> {
        let index = self.handle.acquire_image()? as usize;
        self.handle.wait_image(xr::Duration::INFINITE)?;
        self.images.get(index).cloned().context("the runtime named an image that it never gave")
    }

    pub fn release(&mut self) -> Result<()> {
        Ok(self.handle.release_image()?)
    }

    pub fn part_for(&self, eye: usize) -> xr::SwapchainSubImage<'_, xr::Vulkan> {
        let extent = xr::Extent2Di { width: self.size[0] as i32, height: self.size[1] as i32 };
        let image = xr::SwapchainSubImage::new().swapchain(&self.handle).image_array_index(eye as u32);
        image.image_rect(xr::Rect2Di { offset: Default::default(), extent })
    }
}

impl Drop for Swapchain {
    /// wgpu frees its views of the images only once the GPU is done with them, and they must go before the images do.
    fn drop(&mut self) {
        self.images.drain(..).for_each(|image| image.destroy());
        _ = self.gpu.finish();
    }
}
