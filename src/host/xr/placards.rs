//! Words that come to where the user is looking: a message, and the labels of a controller that is looked at.

use anyhow::Result;

use super::sheet::{RADIANS_PER_POINT, Sheet};
use crate::editor::tools::BrushTool;
use crate::editor::{Editor, Notice, Severity};
use crate::geometry::{Pose, Transform, Vec3, looking};
use crate::input::Headset;
use crate::render::{Billboard, Gpu};
use crate::ui::placards::{self, SIZE};

const FOOT: Vec3 = Vec3::new(SIZE.x / 2.0, -SIZE.y, 0.0);
const MESSAGE_SECONDS: f32 = 5.0;
/// From the head to the foot of a message: a little below the middle of the view.
const MESSAGE_PLACE: Vec3 = Vec3::new(0.0, -0.3, -1.0);
/// A controller is labelled once it has been this near the middle of the view, in radians, for this many seconds.
const GAZE: (f32, f32) = (0.2, 0.6);

/// Stands a sheet on the middle of its foot, facing the head.
fn show(sheet: &mut Sheet, foot: Vec3, head: Vec3, contents: impl FnMut(&mut egui::Ui)) {
    let scale = RADIANS_PER_POINT * (foot - head).norm();
    sheet.place = Some(Transform::even(Pose::new(foot, looking(foot - head, Vec3::y())), scale).pinned(FOOT, foot));
    sheet.lay_out(egui::RawInput::default(), contents);
}

pub struct Placards {
    message: Sheet,
    labels: Sheet,
    /// With the seconds that it has left.
    notice: Option<(Notice, f32)>,
    /// The hand that is being looked at, and for how many seconds.
    gaze: Option<(usize, f32)>,
}

impl Placards {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let sheet = || Sheet::new(gpu, "placard", SIZE);
        Ok(Self { message: sheet()?, labels: sheet()?, notice: None, gaze: None })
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
        let said = || Some(Notice::new(Severity::Info, placards::said_by_level(&editor.bench)?));
        let notice = self.notice.as_ref().map(|(notice, _)| notice.clone()).or_else(refusal).or_else(said);
        let (last, wanted) = (self.message.place.take(), headset.head.point(MESSAGE_PLACE));
        if let Some(notice) = notice.filter(|_| headset.panel_distance.is_none()) {
            let foot = last.map_or(wanted, |last| last.point(FOOT).lerp(&wanted, (seconds * 4.0).min(1.0)));
            show(&mut self.message, foot, headset.head.position, |ui| placards::message(ui, &notice));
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
            show(&mut self.labels, foot, head.position, |ui| placards::controller(ui, index, &editor.bench));
        }
    }

    pub fn billboards(&mut self, play_space: &Transform) -> impl Iterator<Item = Billboard> {
        [self.labels.billboard(play_space), self.message.billboard(play_space)].into_iter().flatten()
    }
}
