//! The mouse, the keyboard and the touchpad, less what the panels took, as input for the sandbox.

use std::collections::HashSet;

use egui::{Event, Key, PointerButton, Pos2};

use crate::geometry::{Vec2, vector};
use crate::input::{Cursor, Input, Modifiers};
use crate::ui::Panels;

/// Radians for each point that the mouse is dragged, and for each count of a captured mouse.
const DRAG_TURN: f32 = 0.006;
const LOOK_TURN: f32 = 0.0022;

#[derive(Default)]
pub struct Controls {
    /// By their place on the keyboard, so that WASD is the same cluster on any layout.
    keys: HashSet<Key>,
    place: Option<Pos2>,
    /// The buttons that went down over the scene and are still held.
    held: Vec<PointerButton>,
    /// A click that closes a menu is not meant for the scene.
    was_menu_open: bool,
    /// The captured mouse's motion since the last frame.
    pub motion: Vec2,
}

impl Controls {
    /// After the panels have run.
    pub fn read(&mut self, context: &egui::Context, panels: &Panels, is_on_foot: bool) -> Input {
        let was_menu_open =
            std::mem::replace(&mut self.was_menu_open, egui::Popup::is_any_open(context) || panels.is_modal());
        let is_free = |place: Pos2| {
            let is_covered = context.layer_id_at(place).is_some_and(|layer| layer.order != egui::Order::Background);
            !was_menu_open && !is_covered && panels.area.is_some_and(|area| area.contains(place))
        };
        let (events, modifiers) = context.input(|input| (input.events.clone(), input.modifiers));
        let mut input = Input {
            run: modifiers.shift,
            modifiers: Modifiers { from_centre: modifiers.alt, snap: modifiers.command },
            ..Input::default()
        };
        let (view, mut tapped) = (context.content_rect(), HashSet::new());
        for event in events {
            match event {
                Event::Key { key, physical_key, pressed: true, modifiers, .. } if !modifiers.command => {
                    self.keys.insert(physical_key.unwrap_or(key));
                    tapped.insert(physical_key.unwrap_or(key));
                }
                Event::Key { key, physical_key, pressed: false, .. } => {
                    _ = self.keys.remove(&physical_key.unwrap_or(key))
                }
                Event::WindowFocused(false) => (self.keys, self.held) = Default::default(),
                Event::PointerGone if self.held.is_empty() => self.place = None,
                Event::PointerMoved(place) => {
                    let moved = place - self.place.replace(place).unwrap_or(place);
                    self.drag(&mut input, vector![moved.x, -moved.y], view.height(), modifiers.shift && !is_on_foot);
                    input.cursors.extend(self.cursor(view).filter(|cursor| cursor.is_pressed));
                }
                Event::PointerButton { pos, button, pressed, .. } => {
                    self.place = Some(pos);
                    let was_held = self.held.contains(&button);
                    self.held.retain(|held| *held != button);
                    self.held.extend((pressed && is_free(pos)).then_some(button));
                    input.cursors.extend(self.cursor(view).filter(|_| was_held || self.held.contains(&button)));
                }
                Event::MouseWheel { unit, delta, modifiers, .. } if self.place.is_some_and(is_free) => {
                    let points =
                        vector![delta.x, delta.y] * if unit == egui::MouseWheelUnit::Point { 1.0 } else { 50.0 };
                    // A touchpad has no middle button, so its two fingers can do all three.
                    match (modifiers.shift, modifiers.alt) {
                        (true, _) => input.steering.pan += vector![points.x, -points.y] / view.height(),
                        (_, true) => input.steering.turn += vector![points.x, -points.y] * DRAG_TURN,
                        _ => input.steering.zoom += points.y / 250.0,
                    }
                }
                Event::Zoom(factor) if self.place.is_some_and(is_free) => input.steering.zoom += factor.log2(),
                _ => {}
            }
        }
        let now = self.cursor(view).filter(|_| !self.held.is_empty() || self.place.is_some_and(is_free));
        // A still mouse is one sample, however many frames it stays.
        input.cursors.extend(now.filter(|now| input.cursors.last() != Some(now)));
        input.steering.is_turning = self.held.contains(&PointerButton::Secondary);
        input.steering.turn += vector![self.motion.x, -self.motion.y] * LOOK_TURN;
        self.motion = Vec2::zeros();
        if !context.text_edit_focused() && !panels.is_modal() {
            let held = |keys: &[Key]| f32::from(keys.iter().any(|key| self.keys.contains(key) || tapped.contains(key)));
            let axis = |more: &[Key], less: &[Key]| held(more) - held(less);
            input.movement = vector![
                axis(&[Key::D, Key::ArrowRight], &[Key::A, Key::ArrowLeft]),
                axis(&[Key::E], &[Key::Q]),
                axis(&[Key::W, Key::ArrowUp], &[Key::S, Key::ArrowDown])
            ];
            input.jump = held(&[Key::Space]) > 0.0;
        }
        input
    }

    fn drag(&self, input: &mut Input, points: Vec2, view_height: f32, wants_pan: bool) {
        let is_turning = self.held.contains(&PointerButton::Secondary);
        if self.held.contains(&PointerButton::Middle) || is_turning && wants_pan && self.keys.is_empty() {
            input.steering.pan += points / view_height;
        } else if is_turning {
            input.steering.turn += points * DRAG_TURN;
        }
    }

    fn cursor(&self, view: egui::Rect) -> Option<Cursor> {
        let place = (self.place? - view.center()) / view.size() * 2.0;
        Some(Cursor { place: vector![place.x, -place.y], is_pressed: self.held.contains(&PointerButton::Primary) })
    }

    /// The buttons go unheard from now on.
    pub fn release(&mut self) {
        (self.held, self.place) = Default::default();
    }
}
