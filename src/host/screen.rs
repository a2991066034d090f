//! What someone at the desk sees: the scene, with the panels over it. It needs no window.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::painter::Painter;
use crate::editor::Editor;
use crate::formats;
use crate::render::{Gpu, PICTURE_FORMAT, Quality, RenderTarget, Renderer};
use crate::ui::Panels;

const TEXT_SIZE: f32 = 13.0;

pub struct Screen {
    pub gpu: Gpu,
    pub painter: Painter,
    pub renderer: Renderer,
    format: wgpu::TextureFormat,
    /// The scene, or an eye of the headset.
    backdrop: wgpu::Texture,
    backdrop_id: egui::TextureId,
    /// The scene should be drawn again once it is still.
    pub is_rough: bool,
}

impl Screen {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Result<Self> {
        let (mut painter, backdrop) =
            (Painter::new(gpu, format, TEXT_SIZE), gpu.picture("backdrop", [1, 1], 1, PICTURE_FORMAT)?);
        let backdrop_id = painter.show_picture(&backdrop, None);
        Ok(Self {
            gpu: gpu.clone(),
            painter,
            renderer: Renderer::new(gpu, PICTURE_FORMAT),
            format,
            backdrop,
            backdrop_id,
            is_rough: false,
        })
    }

    /// The picture behind the panels, at this size.
    pub fn backdrop(&mut self, size: [u32; 2]) -> Result<wgpu::Texture> {
        if size != [self.backdrop.width(), self.backdrop.height()] {
            self.backdrop = self.gpu.picture("backdrop", size, 1, PICTURE_FORMAT)?;
            self.painter.show_picture(&self.backdrop, Some(self.backdrop_id));
        }
        Ok(self.backdrop.clone())
    }

    /// Runs the panels, which send their commands to the editor.
    pub fn lay_out(
        &mut self,
        input: egui::RawInput,
        panels: &mut Panels,
        editor: &mut Editor,
    ) -> (egui::PlatformOutput, Duration) {
        editor.bench.project.largest_texture = self.gpu.device.limits().max_texture_dimension_2d;
        let own = egui::vec2(self.backdrop.width() as f32, self.backdrop.height() as f32);
        self.painter.run(input, |ui| {
            // An eye's picture has another shape than the window, and is cropped to fill it.
            let whole = ui.ctx().content_rect();
            let wanted = whole.size() / own;
            let part = if editor.bench.viewpoint.xr_state.is_some() {
                wanted / wanted.max_elem()
            } else {
                egui::Vec2::splat(1.0)
            };
            ui.painter().image(
                self.backdrop_id,
                whole,
                egui::Rect::from_center_size(egui::pos2(0.5, 0.5), part),
                egui::Color32::WHITE,
            );
            panels.show_in_window(ui, editor);
        })
    }

    /// Left to choose, it lowers the quality only while the picture `is_moving`, and draws a still one at its best.
    pub fn draw_scene(&mut self, editor: &Editor, size: [u32; 2], is_moving: bool) -> Result<()> {
        let chosen = editor.preferences.settings.quality;
        let quality = if chosen == Quality::Auto && !is_moving { Quality::High } else { chosen.on(&self.gpu) };
        self.is_rough = chosen == Quality::Auto && quality != Quality::High;
        self.renderer.set_quality(quality);
        let texture = self.backdrop(size.map(|side| (side as f32 * quality.scale()).ceil() as u32))?;
        let pixels_per_point = self.painter.pixels_per_point() * quality.scale();
        self.renderer.draw(
            &editor.draw_list(),
            &RenderTarget {
                texture: &texture,
                depth: None,
                views: &[editor.view()],
                pixels_per_point,
                billboards: &[],
            },
        );
        Ok(())
    }

    /// Writes the backdrop and the panels as they were last laid out.
    pub fn capture(&mut self, size: [u32; 2], path: &Path) -> Result<()> {
        let picture = self.gpu.picture("screenshot", size, 1, self.format)?;
        self.painter.paint(&picture);
        formats::write_png(path, &self.gpu.read(&picture, 0)?)
    }
}
