//! An egui context together with its copy on the GPU, which can only be replaced as a pair.

use crate::render::Gpu;
use crate::ui;

pub struct Painter {
    pub context: egui::Context,
    gpu: Gpu,
    renderer: egui_wgpu::Renderer,
    /// What the last run left to draw.
    shapes: Vec<egui::ClippedPrimitive>,
    pixels_per_point: f32,
    freed: Vec<egui::TextureId>,
}

impl Painter {
    /// The format must not be sRGB, because egui blends stored values.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, text_size: f32) -> Self {
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        Self {
            context: ui::new_context(text_size),
            gpu: gpu.clone(),
            renderer: egui_wgpu::Renderer::new(&gpu.device, format, options),
            shapes: Vec::new(),
            pixels_per_point: 1.0,
            freed: Vec::new(),
        }
    }

    /// Lets egui draw a picture, under a new id or in place of an earlier one.
    pub fn show_picture(&mut self, picture: &wgpu::Texture, id: Option<egui::TextureId>) -> egui::TextureId {
        let (device, view, filter) = (&self.gpu.device, Gpu::stored_view(picture), wgpu::FilterMode::Linear);
        id.inspect(|&id| self.renderer.update_egui_texture_from_wgpu_texture(device, &view, filter, id))
            .unwrap_or_else(|| self.renderer.register_native_texture(device, &view, filter))
    }

    /// Lays the panels out. Returns what egui asks of the host, and how soon it wants to run again.
    pub fn run(
        &mut self,
        input: egui::RawInput,
        panels: impl FnMut(&mut egui::Ui),
    ) -> (egui::PlatformOutput, std::time::Duration) {
        self.freed.drain(..).for_each(|id| self.renderer.free_texture(&id));
        let mut output = self.context.run_ui(input, panels);
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.renderer.update_texture(&self.gpu.device, &self.gpu.queue, id, delta));
        }
        self.freed.extend(output.textures_delta.free.drain());
        self.pixels_per_point = output.pixels_per_point;
        self.shapes = self.context.tessellate(output.shapes, output.pixels_per_point);
        let delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        (output.platform_output, delay.unwrap_or(std::time::Duration::MAX))
    }

    pub fn pixels_per_point(&self) -> f32 {
        self.pixels_per_point
    }

    pub fn paint(&mut self, target: &wgpu::Texture) {
        let Gpu { device, queue, .. } = &self.gpu;
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [target.width(), target.height()],
            pixels_per_point: self.pixels_per_point,
        };
        let mut encoder = self.gpu.encoder("panels");
        let uploads = self.renderer.update_buffers(device, queue, &mut encoder, &self.shapes, &screen);
        let mut pass = Gpu::plain_pass(
            "panels",
            &mut encoder,
            &Gpu::stored_view(target),
            wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT),
        );
        self.renderer.render(&mut pass, &self.shapes, &screen);
        drop(pass);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }
}
