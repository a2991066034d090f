//! All that ties the window to one graphics device. Entering VR, or losing the device, makes a new one.

use std::sync::Arc;

use anyhow::{Context, Result};
use winit::window::Window;

use crate::host::screen::Screen;
use crate::render::Gpu;

pub struct Display {
    pub screen: Screen,
    pub events: egui_winit::State,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
}

impl Display {
    pub fn on_desktop(window: &Arc<Window>) -> Result<Self> {
        let instance = Gpu::new_instance();
        // With no driver at all there is no surface either, and the missing adapter is the thing to report.
        let surface = instance.create_surface(window.clone());
        let gpu = Gpu::open(instance, surface.as_ref().ok())?;
        Self::new(window, &gpu, surface.context("the window cannot be drawn in")?, wgpu::PresentMode::AutoVsync)
    }

    /// A mirror must never make the headset wait for the monitor.
    pub fn as_mirror(window: &Arc<Window>, gpu: &Gpu) -> Result<Self> {
        Self::new(window, gpu, gpu.instance.create_surface(window.clone())?, wgpu::PresentMode::AutoNoVsync)
    }

    fn new(
        window: &Window,
        gpu: &Gpu,
        surface: wgpu::Surface<'static>,
        present_mode: wgpu::PresentMode,
    ) -> Result<Self> {
        let default = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .context("the graphics adapter cannot draw in this window")?;
        let is_plain = |format: &wgpu::TextureFormat| {
            matches!(format, wgpu::TextureFormat::Bgra8Unorm | wgpu::TextureFormat::Rgba8Unorm)
        };
        let format =
            surface.get_capabilities(&gpu.adapter).formats.into_iter().find(is_plain).unwrap_or(default.format);
        let view_formats = Vec::from_iter(format.is_srgb().then(|| format.remove_srgb_suffix()));
        let screen = Screen::new(gpu, format.remove_srgb_suffix())?;
        let (context, largest) =
            (screen.painter.context.clone(), gpu.device.limits().max_texture_dimension_2d as usize);
        let events = egui_winit::State::new(
            context,
            egui::ViewportId::ROOT,
            window,
            Some(window.scale_factor() as f32),
            None,
            Some(largest),
        );
        let configuration = wgpu::SurfaceConfiguration { format, view_formats, present_mode, ..default };
        Ok(Self { screen, events, surface, configuration, is_configured: false })
    }

    /// Shows the screen. Returns whether it did; if not, the next try may work.
    pub fn present(&mut self, [width, height]: [u32; 2]) -> bool {
        let configuration = &mut self.configuration;
        if !self.is_configured || [configuration.width, configuration.height] != [width, height] {
            (configuration.width, configuration.height, self.is_configured) = (width, height, true);
            self.surface.configure(&self.screen.gpu.device, configuration);
        }
        match self.surface.get_current_texture() {
            wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame) => {
                self.screen.painter.paint(&frame.texture);
                self.screen.gpu.queue.present(frame);
            }
            wgpu::CurrentSurfaceTexture::Occluded | wgpu::CurrentSurfaceTexture::Timeout => {}
            _ => self.is_configured = false,
        }
        self.is_configured
    }
}
