//! Words that come to where the user is looking: a message, and the labels of a controller that is looked at.

use anyhow::Result;

use super::wrist::{PIXELS_PER_POINT, RADIANS_PER_POINT, TEXT_SIZE};
use crate::editor::tools::BrushTool;
use crate::editor::{Editor, Notice, Severity};
use crate::geometry::{Pose, Transform, Vec3, looking, vector};
use crate::host::painter::Painter;
use crate::input::Headset;
use crate::render::{Billboard, Gpu};
use crate::ui::placards::{self, SIZE};

const MESSAGE_SECONDS: f32 = 5.0;
/// From the head to the foot of a message: a little below the middle of the view.
const MESSAGE_PLACE: Vec3 = Vec3::new(0.0, -0.3, -1.0);
/// A controller is labelled once it has been this near the middle of the view, in radians, for this many seconds.
const GAZE: (f32, f32) = (0.2, 0.6);

/// A picture that faces the head.
struct Placard {
    painter: Painter,
    picture: wgpu::Texture,
    /// From points, with Y up from the middle of its foot, to the play space. `None` while it is not shown.
    place: Option<Transform>,
}

impl Placard {
    fn new(gpu: &Gpu) -> Result<Self> {
        let (format, size) =
            (wgpu::TextureFormat::Rgba8Unorm, [SIZE.x, SIZE.y].map(|side| (side * PIXELS_PER_POINT) as u32));
        Ok(Self {
            painter: Painter::new(gpu, format, TEXT_SIZE),
            picture: gpu.picture("placard", size, 1, format)?,
            place: None,
        })
    }

    fn show(&mut self, foot: Vec3, head: Vec3, contents: impl FnMut(&mut egui::Ui)) {
        let scale = RADIANS_PER_POINT * (foot - head).norm();
        self.place = Some(Transform::even(Pose::new(foot, looking(foot - head, Vec3::y())), scale));
        let mut input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, SIZE)),
            ..Default::default()
        };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(PIXELS_PER_POINT);
        self.painter.run(input, contents);
    }

    fn billboard(&mut self, play_space: &Transform) -> Option<Billboard> {
        let place = self.place?;
        self.painter.paint(&self.picture);
        let corners = [(-0.5, 1.0), (0.5, 1.0), (-0.5, 0.0), (0.5, 0.0)]
            .map(|(right, up)| vector![right * SIZE.x, up * SIZE.y, 0.0]);
        Some(Billboard {
            picture: Gpu::stored_view(&self.picture),
            corners: corners.map(|corner| play_space.point(place.point(corner))),
        })
    }
}

pub struct Placards {
    message: Placard,
    labels: Placard,
    /// With the seconds that it has left.
    notice: Option<(Notice, f32)>,
    /// The hand that is being looked at, and for how many seconds.
    gaze: Option<(usize, f32)>,
}

impl Placards {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self { message: Placard::new(gpu)?, labels: Placard::new(gpu)?, notice: None, gaze: None })
    }

    pub fn notify(&mut self, notice: Notice) {
        self.notice = Some((notice, MESSAGE_SECONDS));
    }

    pub fn update(&mut self, headset: &Headset, editor: &Editor, seconds: f32) {
        self.update_message(headset, editor, seconds);
        self.update_labels(headset, editor, seconds);
    }

    /// It trails the head, since words that are fixed to it cannot be read. The wrist has the same, so it keeps off that.
    fn update_message(&mut self, headset: &Headset, editor: &Editor, seconds: f32) {
        self.notice = self.notice.take().map(|(notice, left)| (notice, left - seconds)).filter(|(_, left)| *left > 0.0);
        let refusal = || Some(Notice::new(Severity::Info, editor.tools.get::<BrushTool>().refusal(&editor.bench)?));
        let notice = self.notice.as_ref().map(|(notice, _)| notice.clone()).or_else(refusal);
        let (last, wanted) = (self.message.place.take(), headset.head.point(MESSAGE_PLACE));
        if let Some(notice) = notice.filter(|_| headset.panel_distance.is_none()) {
            let foot = last.map_or(wanted, |last| last.position.lerp(&wanted, (seconds * 4.0).min(1.0)));
            self.message.show(foot, headset.head.position, |ui| placards::message(ui, &notice));
        }
    }

    /// A hand that is at work, or pointing into the view, is not being studied.
    fn update_labels(&mut self, headset: &Headset, editor: &Editor, seconds: f32) {
        let head = headset.head;
        let is_studied = |index: &usize| {
            headset.hands[*index].is_some_and(|hand| {
                let sight = hand.aim.position - head.position;
                let is_idle = hand.trigger == 0.0 && !hand.grip && headset.panel_distance.is_none();
                is_idle && sight.angle(&head.forward()) < GAZE.0 && sight.angle(&hand.aim.forward()) > 0.6
            })
        };
        let so_far = |index: usize| self.gaze.filter(|(hand, _)| *hand == index).map_or(0.0, |(_, seconds)| seconds);
        self.gaze = (0..2).find(is_studied).map(|index| (index, so_far(index) + seconds));
        self.labels.place = None;
        if let Some((index, _)) = self.gaze.filter(|(_, seconds)| *seconds > GAZE.1)
            && let Some(hand) = headset.hands[index]
        {
            // The panels stand above the other hand, so its labels hang below it.
            let height = SIZE.y * RADIANS_PER_POINT * (hand.aim.position - head.position).norm();
            let foot = hand.aim.position + head.up() * [0.04, -0.05 - height][index];
            self.labels.show(foot, head.position, |ui| placards::controller(ui, index, editor.bench.mode()));
        }
    }

    pub fn billboards(&mut self, play_space: &Transform) -> impl Iterator<Item = Billboard> {
        [self.labels.billboard(play_space), self.message.billboard(play_space)].into_iter().flatten()
    }
}
