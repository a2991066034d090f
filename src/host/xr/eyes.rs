//! Drawing both eyes straight into the runtime's swapchains.

use anyhow::{Context, Result};
use ash::vk;
use openxr as xr;

use super::swapchain::Swapchain;
use super::{VIEW_TYPE, is_forced};
use crate::render::{Billboard, Copier, DrawList, Gpu, PICTURE_FORMAT, RenderTarget, Renderer, View};

/// Only sRGB formats, so that light is encoded once: by the GPU, as it writes.
const FORMATS: [(vk::Format, wgpu::TextureFormat); 2] = [
    (vk::Format::R8G8B8A8_SRGB, wgpu::TextureFormat::Rgba8UnormSrgb),
    (vk::Format::B8G8R8A8_SRGB, wgpu::TextureFormat::Bgra8UnormSrgb),
];

const DEPTH_FORMATS: [(vk::Format, wgpu::TextureFormat); 1] =
    [(vk::Format::D32_SFLOAT, wgpu::TextureFormat::Depth32Float)];

pub struct Eyes {
    pub renderer: Renderer,
    mirror: Copier,
    color: Swapchain,
    /// With it, the runtime can mend a late frame for the head's movement, and not only for its turning.
    depth: Option<Swapchain>,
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
    pub fn new(gpu: &Gpu, session: &xr::Session<xr::Vulkan>, system: xr::SystemId) -> Result<Self> {
        let largest = gpu.device.limits().max_texture_dimension_2d;
        let size = recommended_size(session.instance(), system)?.map(|side| side.min(largest));
        let color = Swapchain::new(gpu, session, size, &FORMATS)?.context("the runtime takes no sRGB pictures")?;
        let takes_depth = session.instance().exts().khr_composition_layer_depth.is_some();
        let depth = if takes_depth { Swapchain::new(gpu, session, size, &DEPTH_FORMATS)? } else { None };
        let format = color.format;
        let mut renderer = Renderer::new(gpu, format);
        renderer.multiview &= !is_forced("each-eye");
        renderer.is_live = true;
        // A large model then appears over a few frames, and the head is followed throughout.
        renderer.upload_budget = (!gpu.is_software()).then_some(std::time::Duration::from_millis(4));
        log::info!(
            "{} by {} for each eye, {}, {} depth",
            size[0],
            size[1],
            if renderer.multiview { "in one pass" } else { "each in turn" },
            if depth.is_some() { "with" } else { "without" }
        );
        Ok(Self { renderer, mirror: Copier::new(gpu, PICTURE_FORMAT), color, depth, gpu: gpu.clone(), size, format })
    }

    /// Also copies the left eye into `mirror`, if there is one.
    pub fn draw(
        &mut self,
        list: &DrawList,
        views: &[View; 2],
        billboards: &[Billboard],
        mirror: Option<&wgpu::Texture>,
    ) -> Result<()> {
        let (texture, depth) = (&self.color.acquire()?, self.depth.as_mut().map(Swapchain::acquire).transpose()?);
        let pixels_per_point = (self.size[1] as f32 / 900.0).max(1.0);
        self.renderer.draw(list, &RenderTarget { texture, depth: depth.as_ref(), views, pixels_per_point, billboards });
        if let Some(mirror) = mirror {
            let (left, mut encoder) = (texture.create_view(&Gpu::layer(0)), self.gpu.encoder("mirror"));
            self.mirror.copy(&mut encoder, &left, &Gpu::whole_view("mirror", mirror));
            // The runtime wants the image back as a colour target, and a pass that draws nothing makes it one.
            drop(Gpu::plain_pass("hand back", &mut encoder, &left, wgpu::LoadOp::Load));
            self.gpu.queue.submit([encoder.finish()]);
        }
        self.depth.iter_mut().chain([&mut self.color]).try_for_each(Swapchain::release)
    }

    /// Lends what was drawn last to `submit`. `near` is in metres of the play space.
    pub fn with_layer_views<T>(
        &self,
        views: &[xr::View],
        near: f32,
        submit: impl FnOnce(&[xr::CompositionLayerProjectionView<xr::Vulkan>]) -> T,
    ) -> T {
        // Depth is reversed, and has no far plane.
        let depth_of = |depth: &Swapchain, eye| xr::sys::CompositionLayerDepthInfoKHR {
            ty: xr::sys::CompositionLayerDepthInfoKHR::TYPE,
            next: std::ptr::null(),
            sub_image: depth.part_for(eye).into_raw(),
            min_depth: 0.0,
            max_depth: 1.0,
            near_z: f32::INFINITY,
            far_z: near,
        };
        let depths = [0, 1].map(|eye| self.depth.as_ref().map(|depth| depth_of(depth, eye)));
        submit(&[0, 1].map(|eye| {
            let plain = xr::CompositionLayerProjectionView::new().pose(views[eye].pose).fov(views[eye].fov);
            let mut raw = plain.sub_image(self.color.part_for(eye)).into_raw();
            raw.next = depths[eye].as_ref().map_or(std::ptr::null(), |depth| std::ptr::from_ref(depth).cast());
            // SAFETY: the swapchains and `depths` outlive the call that the views are lent to.
            unsafe { xr::CompositionLayerProjectionView::from_raw(raw) }
        }))
    }
}
