//! The runtime's swapchain, with a layer for each eye, and drawing straight into it.

use anyhow::{Context, Result};
use ash::vk;
use openxr as xr;

use super::{VIEW_TYPE, vulkan};
use crate::render::{Billboard, Copier, DrawList, Gpu, PICTURE_FORMAT, RenderTarget, Renderer, View};

/// Only sRGB formats, so that light is encoded once: by the GPU, as it writes.
const FORMATS: [(vk::Format, wgpu::TextureFormat); 2] = [
    (vk::Format::R8G8B8A8_SRGB, wgpu::TextureFormat::Rgba8UnormSrgb),
    (vk::Format::B8G8R8A8_SRGB, wgpu::TextureFormat::Bgra8UnormSrgb),
];

pub struct Eyes {
    pub renderer: Renderer,
    mirror: Copier,
    images: Vec<wgpu::Texture>,
    swapchain: xr::Swapchain<xr::Vulkan>,
    gpu: Gpu,
    pub size: [u32; 2],
    pub format: wgpu::TextureFormat,
}

/// The eyes share a swapchain, and a runtime need not want the same size for both.
pub fn recommended_size(instance: &xr::Instance, system: xr::SystemId) -> Result<[u32; 2]> {
    let views = instance.enumerate_view_configuration_views(system, VIEW_TYPE)?;
    let sizes = views.iter().map(|view| [view.recommended_image_rect_width, view.recommended_image_rect_height]);
    sizes.reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])]).context("the headset has no views")
}

impl Eyes {
    pub fn new(gpu: &Gpu, session: &xr::Session<xr::Vulkan>, system: xr::SystemId, each_in_turn: bool) -> Result<Self> {
        let largest = gpu.device.limits().max_texture_dimension_2d;
        let size = recommended_size(session.instance(), system)?.map(|side| side.min(largest));
        let offered = session.enumerate_swapchain_formats()?;
        let (raw_format, format) = FORMATS
            .into_iter()
            .find(|(raw, _)| offered.contains(&(raw.as_raw() as u32)))
            .context("the runtime takes no sRGB pictures")?;
        let swapchain = session.create_swapchain(&xr::SwapchainCreateInfo {
            create_flags: xr::SwapchainCreateFlags::EMPTY,
            usage_flags: xr::SwapchainUsageFlags::COLOR_ATTACHMENT | xr::SwapchainUsageFlags::SAMPLED,
            format: raw_format.as_raw() as u32,
            sample_count: 1,
            width: size[0],
            height: size[1],
            face_count: 1,
            array_size: 2,
            mip_count: 1,
        })?;
        let mut descriptor = Gpu::plain_texture(
            "eyes",
            size,
            format,
            wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        );
        descriptor.size.depth_or_array_layers = 2;
        let mut renderer = Renderer::new(gpu, format);
        renderer.multiview &= !each_in_turn;
        renderer.is_live = true;
        // A large model then appears over a few frames, and the head is followed throughout.
        renderer.upload_budget = (!gpu.is_software()).then_some(std::time::Duration::from_millis(4));
        log::info!(
            "{} by {} for each eye, {}",
            size[0],
            size[1],
            if renderer.multiview { "in one pass" } else { "each in turn" }
        );
        let (images, mirror) = (vulkan::wrap_images(gpu, &swapchain, &descriptor)?, Copier::new(gpu, PICTURE_FORMAT));
        Ok(Self { renderer, mirror, images, swapchain, gpu: gpu.clone(), size, format })
    }

    /// Also copies the left eye into `mirror`, if there is one.
    pub fn draw(
        &mut self,
        list: &DrawList,
        views: &[View; 2],
        billboards: &[Billboard],
        mirror: Option<&wgpu::Texture>,
    ) -> Result<()> {
        let texture = self
            .images
            .get(self.swapchain.acquire_image()? as usize)
            .context("the runtime named an image that it never gave")?;
        self.swapchain.wait_image(xr::Duration::INFINITE)?;
        let pixels_per_point = (self.size[1] as f32 / 900.0).max(1.0);
        self.renderer.draw(list, &RenderTarget { texture, views, pixels_per_point, billboards });
        if let Some(mirror) = mirror {
            let (left, mut encoder) = (texture.create_view(&Gpu::layer(0)), self.gpu.encoder("mirror"));
            self.mirror.copy(&mut encoder, &left, &Gpu::whole_view("mirror", mirror));
            // The runtime wants the image back as a colour target, and a pass that draws nothing makes it one.
            drop(Gpu::plain_pass("hand back", &mut encoder, &left, wgpu::LoadOp::Load));
            self.gpu.queue.submit([encoder.finish()]);
        }
        Ok(self.swapchain.release_image()?)
    }

    pub fn layer_view(&self, eye: usize, view: &xr::View) -> xr::CompositionLayerProjectionView<'_, xr::Vulkan> {
        let extent = xr::Extent2Di { width: self.size[0] as i32, height: self.size[1] as i32 };
        let image = xr::SwapchainSubImage::new().swapchain(&self.swapchain).image_array_index(eye as u32);
        xr::CompositionLayerProjectionView::new()
            .pose(view.pose)
            .fov(view.fov)
            .sub_image(image.image_rect(xr::Rect2Di { offset: Default::default(), extent }))
    }
}

impl Drop for Eyes {
    /// wgpu frees its views of the images only once the GPU is done with them, and they must go before the images do.
    fn drop(&mut self) {
        self.images.drain(..).for_each(|image| image.destroy());
        _ = self.gpu.finish();
    }
}
