//! egui on a picture that stands in the play space.

use anyhow::Result;

use crate::geometry::{Transform, vector};
use crate::host::painter::Painter;
use crate::render::{Billboard, Gpu};

/// A capital letter is 10 points tall, which this makes just over a degree.
pub const RADIANS_PER_POINT: f32 = 0.0018;
const TEXT_SIZE: f32 = 14.0;
const PIXELS_PER_POINT: f32 = 2.0;

pub struct Sheet {
    painter: Painter,
    picture: wgpu::Texture,
    /// In points.
    size: egui::Vec2,
    /// From points, with Y up from the top left corner, to the play space. `None` while it is not shown.
    pub place: Option<Transform>,
}

impl Sheet {
    pub fn new(gpu: &Gpu, label: &'static str, size: egui::Vec2) -> Result<Self> {
        let format = wgpu::TextureFormat::Rgba8Unorm;
        let picture = gpu.picture(label, [size.x, size.y].map(|side| (side * PIXELS_PER_POINT) as u32), 1, format)?;
        Ok(Self { painter: Painter::new(gpu, format, TEXT_SIZE), picture, size, place: None })
    }

    pub fn context(&self) -> &egui::Context {
        &self.painter.context
    }

    pub fn lay_out(&mut self, mut input: egui::RawInput, contents: impl FnMut(&mut egui::Ui)) {
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, self.size));
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(PIXELS_PER_POINT);
        self.painter.run(input, contents);
    }

    /// It as it stands in the world, given the play space's place there.
    pub fn billboard(&mut self, play_space: &Transform) -> Option<Billboard> {
        let place = self.place?;
        self.painter.paint(&self.picture);
        let corners = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)]
            .map(|(right, down)| vector![right * self.size.x, -down * self.size.y, 0.0]);
        Some(Billboard {
            picture: Gpu::stored_view(&self.picture),
            corners: corners.map(|corner| play_space.point(place.point(corner))),
        })
    }
}
