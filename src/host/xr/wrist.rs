//! The panels on the off hand: where they are, the ray as their mouse, and their picture.

use anyhow::Result;

use super::sheet::{RADIANS_PER_POINT, Sheet};
use crate::editor::Editor;
use crate::geometry::{Pose, Transform, Vec3, looking, vector};
use crate::input::{Hand, Headset};
use crate::render::{Billboard, Gpu};
use crate::ui::{Panels, WRIST_SIZE};

/// Nearer than this many metres the panels stop shrinking, so they can be brought up to read.
const READING_DISTANCE: f32 = 0.45;
/// A held ray shakes. Within this many points of where it was pressed, it has not moved.
const SHAKE: f32 = 9.0;
/// In points: a fingertip takes over from the ray this far before the panels, and presses until it is this far behind.
const POKING: f32 = 90.0;

pub struct Wrist {
    pub panels: Panels,
    sheet: Sheet,
    is_hidden: bool,
    /// The trigger's last state, on the tool hand and on the other.
    was_pressed: [bool; 2],
    /// While a press that began on the panels lasts: where it began, until it moves from there.
    press: Option<Option<egui::Pos2>>,
    time: f64,
}

impl Wrist {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let sheet = Sheet::new(gpu, "wrist panels", WRIST_SIZE)?;
        sheet.context().options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        Ok(Self { panels: Panels::default(), sheet, is_hidden: false, was_pressed: [false; 2], press: None, time: 0.0 })
    }

    /// Above the hand and to its outer side, clear of the work, and facing the head.
    fn ride(head: Vec3, hand: &Hand, is_left_handed: bool) -> Transform {
        let corner = hand.aim.position + Vec3::y() * 0.04;
        let scale = RADIANS_PER_POINT * (corner - head).norm().max(READING_DISTANCE);
        let (inner, outwards) = if is_left_handed { (0.0, 1.0) } else { (WRIST_SIZE.x, -1.0) };
        let middle = corner
            + looking(corner - head, Vec3::y()) * vector![outwards * WRIST_SIZE.x, WRIST_SIZE.y, 0.0] * scale / 2.0;
        Transform::even(Pose::new(corner, looking(middle - head, Vec3::y())), scale)
            .pinned(vector![inner, -WRIST_SIZE.y, 0.0], corner)
    }

    /// Where the ray meets the panels' plane, and how far along it that is.
    fn pointed(&self, hand: &Hand) -> Option<(egui::Pos2, f32)> {
        let ray = self.sheet.place?.affine().inverse()?.ray(&hand.aim.ray());
        let distance = ray.meet_plane(Vec3::zeros(), Vec3::z()).filter(|_| ray.direction.z < 0.0)?;
        Some((egui::pos2(ray.at(distance).x, -ray.at(distance).y), distance))
    }

    /// Where a pointing finger is over the panels, and whether it has gone through them.
    fn poked(&self, hand: &Hand) -> Option<(egui::Pos2, bool)> {
        let tip = self.sheet.place?.affine().inverse()?.point(hand.aim.position);
        let place = egui::pos2(tip.x, -tip.y);
        let is_over = egui::Rect::from_min_size(egui::Pos2::ZERO, WRIST_SIZE).contains(place);
        // Once it has pressed, it has to be drawn back a little.
        let surface = if self.press.is_some() { SHAKE } else { 0.0 };
        (hand.is_pointing() && is_over && tip.z.abs() < POKING).then_some((place, tip.z < surface))
    }

    /// Runs the panels, and takes from `headset` what they used. Returns whether the ray has come onto a control.
    pub fn update(&mut self, headset: &mut Headset, editor: &mut Editor, seconds: f32) -> bool {
        let [tool, other] = headset.hands;
        let poked = tool.and_then(|hand| self.poked(&hand));
        let mut is_pressed = headset.hands.map(|hand| hand.is_some_and(|hand| hand.trigger > 0.0));
        is_pressed[0] |= poked.is_some_and(|(_, is_through)| is_through);
        let was_pressed = std::mem::replace(&mut self.was_pressed, is_pressed);
        self.is_hidden ^= is_pressed[1] && !was_pressed[1];
        if !self.panels.is_pinned || self.is_hidden || self.sheet.place.is_none() {
            let carrier = other.filter(|hand| !hand.grip && !self.is_hidden);
            self.sheet.place =
                carrier.map(|hand| Self::ride(headset.head.position, &hand, editor.preferences.settings.left_handed));
        }
        let context = self.sheet.context().clone();
        let is_on_panels =
            |place: egui::Pos2| context.layer_id_at(place).is_some_and(|layer| layer.order != egui::Order::Background);
        let is_busy = is_pressed[0] && was_pressed[0] && self.press.is_none();
        let pointed = tool
            .and_then(|hand| poked.map(|(place, _)| (place, 0.0)).or_else(|| self.pointed(&hand)))
            .filter(|(place, _)| self.press.is_some() || !is_busy && is_on_panels(*place));
        let mut events = self.mouse(pointed.map(|(place, _)| place), is_pressed[0], was_pressed[0]);
        if let Some(hand) = tool.filter(|hand| pointed.is_some() && hand.stick.y.abs() > 0.2) {
            let delta = egui::vec2(0.0, hand.stick.y * 500.0 * seconds);
            events.push(egui::Event::MouseWheel {
                unit: egui::MouseWheelUnit::Point,
                delta,
                phase: egui::TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers: Default::default(),
            });
        }
        headset.panel_distance = pointed.map(|(_, distance)| distance).or(self.press.map(|_| 0.0));
        let before_panels = |hand: Hand| Some(self.sheet.place?.affine().inverse()?.point(hand.aim.position).z > 0.0);
        headset.is_hand_before_panels = tool.and_then(before_panels) == Some(true);
        self.time += f64::from(seconds);
        let input = egui::RawInput { time: Some(self.time), events, ..Default::default() };
        let hovered = || context.interaction_snapshot(|snapshot| snapshot.hovered.clone());
        let before = hovered();
        self.sheet.lay_out(input, |ui| {
            self.panels.show_on_wrist(ui, editor);
            if let Some((place, _)) = pointed {
                ui.ctx().debug_painter().circle(place, 3.5, egui::Color32::WHITE, (1.5, egui::Color32::BLACK));
            }
        });
        hovered().difference(&before).next().is_some()
    }

    fn mouse(&mut self, place: Option<egui::Pos2>, is_pressed: bool, was_pressed: bool) -> Vec<egui::Event> {
        let button = |pos, pressed| egui::Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        if let Some(start) = &mut self.press {
            start.take_if(|start| place.is_none_or(|place| place.distance(*start) > SHAKE));
        }
        let place = self.press.flatten().or(place);
        let mut events = vec![place.map_or(egui::Event::PointerGone, egui::Event::PointerMoved)];
        if let Some(place) = place.filter(|_| is_pressed && !was_pressed) {
            self.press = Some(Some(place));
            events.push(button(place, true));
        } else if self.press.take_if(|_| !is_pressed).is_some() {
            events.push(button(place.unwrap_or(egui::pos2(-1.0, -1.0)), false));
        }
        events
    }

    /// The panels in the world, given the play space's place there.
    pub fn billboard(&mut self, play_space: &Transform) -> Option<Billboard> {
        self.sheet.billboard(play_space)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capital_is_a_degree_tall_wherever_the_hand_is() {
        let head = vector![0.0, 1.6, 0.0];
        for position in [vector![-0.2, 1.3, -0.5], vector![-0.1, 1.5, -0.25], vector![-0.5, 1.0, -0.6]] {
            let place =
                Wrist::ride(head, &Hand { aim: Pose::new(position, Default::default()), ..Hand::default() }, false);
            let [top, bottom] = [0.0, 10.0]
                .map(|down| place.point(vector![WRIST_SIZE.x / 2.0, -WRIST_SIZE.y / 2.0 - down, 0.0]) - head);
            assert!(top.angle(&bottom).to_degrees() >= 1.0, "{position}");
        }
    }
}
