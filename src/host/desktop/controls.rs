//! The mouse, the keyboard and the touchpad, less what the panels took, as input for the editor.

use std::collections::HashSet;

use egui::{Event, Key, PointerButton, Pos2, TouchPhase};
use winit::event::MouseButton;

use crate::editor::{Editor, Mode};
use crate::geometry::{Vec2, vector};
use crate::input::{self, Cursor, Input, Modifiers, NamedKey, Steering};
use crate::ui::{Panels, key_of};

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
    /// Where the last of them went down.
    pressed_at: Pos2,
    /// While a pen is down, its pressure.
    pen: Option<f32>,
    pressure_devices: std::collections::BTreeSet<egui::TouchDeviceId>,
    /// The left button or the pen went down with Alt held, and steers the view.
    is_steering: bool,
    /// The right button went down with Ctrl held, and turns the sky.
    is_turning_sky: bool,
    /// A click that closes a menu is not meant for the scene.
    was_menu_open: bool,
    /// The captured mouse's motion since the last frame.
    pub motion: Vec2,
    /// The captured mouse's left and right buttons, and whether the left went down since the last frame.
    captured: [bool; 2],
    has_clicked: bool,
}

impl Controls {
    /// After the panels have run.
    pub fn read(&mut self, context: &egui::Context, panels: &Panels, editor: &Editor) -> Input {
        let was_menu_open =
            std::mem::replace(&mut self.was_menu_open, egui::Popup::is_any_open(context) || panels.is_modal());
        let is_free = |place: Pos2| {
            let is_covered = context.layer_id_at(place).is_some_and(|layer| layer.order != egui::Order::Background);
            !was_menu_open && !is_covered && panels.area.is_some_and(|area| area.contains(place))
        };
        let (events, modifiers) = context.input(|input| (input.events.clone(), input.modifiers));
        let mut input = Input {
            run: modifiers.shift,
            modifiers: Modifiers { from_centre: modifiers.alt, snap: modifiers.command, straight: modifiers.shift },
            ..Input::default()
        };
        let (view, mut tapped) = (context.content_rect(), HashSet::new());
        let mut has_dragged = false;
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
                // egui-winit follows each of these with the same thing done by a mouse.
                Event::Touch { device_id, phase, force, .. } => {
                    // On Windows, no pressure is told as none that is known, and a pen that hovers as one that moves.
                    self.pressure_devices.extend(force.map(|_| device_id));
                    let unknown = f32::from(!self.pressure_devices.contains(&device_id));
                    let is_down = phase == TouchPhase::Start || phase == TouchPhase::Move && self.pen.is_some();
                    self.pen = is_down.then(|| force.unwrap_or(unknown).clamp(0.0, 1.0));
                }
                Event::PointerMoved(place) => {
                    let moved = place - self.place.replace(place).unwrap_or(place);
                    has_dragged |= !self.held.is_empty();
                    self.drag(&mut input, vector![moved.x, -moved.y], view.height(), modifiers, editor);
                    input.cursors.extend(self.cursor(view).filter(|cursor| cursor.is_pressed));
                }
                Event::PointerButton { pos, button, pressed, .. } => {
                    self.place = Some(pos);
                    if button == PointerButton::Primary {
                        // With a mouse in Edit, Alt is the frame's.
                        self.is_steering =
                            pressed && modifiers.alt && (self.pen.is_some() || editor.bench.mode() == Mode::Paint);
                    }
                    if button == PointerButton::Secondary {
                        self.is_turning_sky = pressed && modifiers.command;
                    }
                    let was_held = self.held.contains(&button);
                    self.held.retain(|held| *held != button);
                    if pressed && is_free(pos) {
                        self.held.push(button);
                        self.pressed_at = pos;
                    }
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
        let is_dragging = self.held.iter().any(|button| *button != PointerButton::Primary || self.is_steering);
        let grab = if is_dragging || has_dragged { Some(self.pressed_at) } else { self.place };
        let grab = grab.filter(|_| is_dragging || input.steering != Steering::default());
        input.steering.grab = grab.map(|place| place_in(view, place));
        input.steering.is_turning = self.held.contains(&PointerButton::Secondary) || self.captured[1];
        if self.holds_sky() {
            input.steering.sky_turn.get_or_insert_default();
        }
        input.is_using = std::mem::take(&mut self.has_clicked) || self.captured[0];
        input.steering.turn += vector![self.motion.x, -self.motion.y] * LOOK_TURN;
        self.motion = Vec2::zeros();
        if !context.text_edit_focused() && !panels.is_modal() {
            let down = Vec::from_iter(self.keys.union(&tapped).filter_map(|&place| key_of(place)));
            let keymap = &editor.preferences.keymap;
            let held = |name: &str| keymap.key(name).is_some_and(|key| down.contains(&key));
            // The arrows walk too, unless the user has another use for them.
            let walks = |name: &str, arrow: NamedKey| {
                held(name) || down.contains(&input::Key::Named(arrow)) && !keymap.uses(input::Key::Named(arrow))
            };
            let axis = |more: bool, less: bool| f32::from(more) - f32::from(less);
            input.movement = vector![
                axis(walks("right", NamedKey::Right), walks("left", NamedKey::Left)),
                axis(held("fly_up"), held("fly_down")),
                axis(walks("forward", NamedKey::Up), walks("back", NamedKey::Down))
            ];
            input.jump = held("jump");
        }
        input
    }

    fn drag(&self, input: &mut Input, points: Vec2, view_height: f32, modifiers: egui::Modifiers, editor: &Editor) {
        let is_steering = self.is_steering && self.held.contains(&PointerButton::Primary);
        let is_turning = is_steering || self.held.contains(&PointerButton::Secondary);
        // On foot and in flight, Shift is for speed.
        let walking = ["forward", "left", "back", "right"].map(|name| editor.preferences.keymap.key(name));
        let is_flying = self.keys.iter().filter_map(|&place| key_of(place)).any(|key| walking.contains(&Some(key)));
        let wants_pan = modifiers.shift && !is_flying && editor.bench.simulation.on_foot().is_none();
        if self.holds_sky() {
            *input.steering.sky_turn.get_or_insert_default() += points.x * DRAG_TURN;
        } else if is_steering && modifiers.command {
            input.steering.zoom += points.y / 150.0;
        } else if self.held.contains(&PointerButton::Middle) || is_turning && wants_pan {
            input.steering.pan += points / view_height;
        } else if is_turning {
            input.steering.turn += points * DRAG_TURN;
        }
    }

    fn holds_sky(&self) -> bool {
        self.is_turning_sky && self.held.contains(&PointerButton::Secondary)
    }

    fn cursor(&self, view: egui::Rect) -> Option<Cursor> {
        let is_pressed = self.held.contains(&PointerButton::Primary) && !self.is_steering;
        Some(Cursor { place: place_in(view, self.place?), is_pressed, pressure: self.pen.unwrap_or(1.0) })
    }

    /// egui hears nothing of a captured mouse.
    pub fn hear_captured(&mut self, button: MouseButton, is_down: bool) {
        match button {
            MouseButton::Left => (self.captured[0], self.has_clicked) = (is_down, self.has_clicked || is_down),
            MouseButton::Right => self.captured[1] = is_down,
            _ => {}
        }
    }

    /// The buttons go unheard from now on.
    pub fn release(&mut self) {
        (self.held, self.place, self.captured) = Default::default();
    }
}

/// From (-1, -1) at the bottom left to (1, 1).
fn place_in(view: egui::Rect, point: Pos2) -> Vec2 {
    let place = (point - view.center()) / view.size() * 2.0;
    vector![place.x, -place.y]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::Origin;
    use crate::paint::BrushKind;

    struct Desk {
        context: egui::Context,
        controls: Controls,
        panels: Panels,
        editor: Editor,
    }

    impl Desk {
        /// What egui-winit makes of one of winit's touch events.
        fn pen(&mut self, phase: TouchPhase, [x, y]: [f32; 2], force: f32, modifiers: egui::Modifiers) -> Input {
            let pos = egui::pos2(x, y);
            let button = |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
            let mut events = vec![
                Event::ModifiersChanged(modifiers),
                Event::Touch {
                    device_id: egui::TouchDeviceId(1),
                    id: egui::TouchId(1),
                    phase,
                    pos,
                    force: Some(force).filter(|force| *force > 0.0),
                },
            ];
            events.extend(match phase {
                TouchPhase::Start => vec![Event::PointerMoved(pos), button(true)],
                TouchPhase::Move => vec![Event::PointerMoved(pos)],
                TouchPhase::End | TouchPhase::Cancel => vec![button(false), Event::PointerGone],
            });
            self.frame(events)
        }

        fn frame(&mut self, events: Vec<Event>) -> Input {
            let screen_rect = Some(egui::Rect::from_min_size(Pos2::ZERO, egui::vec2(1280.0, 720.0)));
            let mut output = self.context.run_ui(egui::RawInput { events, screen_rect, ..Default::default() }, |ui| {
                self.panels.show_in_window(ui, &mut self.editor)
            });
            output.textures_delta.clear();
            self.controls.read(&self.context, &self.panels, &self.editor)
        }
    }

    #[test]
    fn a_pen_works_the_panels_paints_with_pressure_and_steers_with_alt() {
        let mut desk = Desk {
            context: crate::ui::new_context(13.0),
            controls: Controls::default(),
            panels: Panels::default(),
            editor: Editor::new(Default::default()),
        };
        desk.editor.send(crate::editor::commands::ViewCommand::Frame {}, Origin::Person(None));
        (0..2).for_each(|_| _ = desk.frame(Vec::new()));
        let taps = [TouchPhase::Start, TouchPhase::End]
            .map(|phase| desk.pen(phase, [730.0, 18.0], 0.5, egui::Modifiers::NONE).cursors);
        assert!(desk.editor.bench.mode() == Mode::Paint && taps.iter().all(Vec::is_empty));
        let mut stroke = |modifiers| {
            desk.pen(TouchPhase::Start, [600.0, 300.0], 0.2, modifiers);
            let moved = desk.pen(TouchPhase::Move, [650.0, 280.0], 0.7, modifiers);
            desk.pen(TouchPhase::End, [650.0, 280.0], 0.0, modifiers);
            let steering = moved.steering;
            (
                moved.cursors.iter().find(|cursor| cursor.is_pressed).map(|cursor| cursor.pressure),
                [steering.turn.x > 0.0, steering.pan.x > 0.0, steering.zoom > 0.0],
            )
        };
        assert_eq!(stroke(egui::Modifiers::NONE), (Some(0.7), [false; 3]));
        assert_eq!(stroke(egui::Modifiers::ALT), (None, [true, false, false]));
        assert_eq!(stroke(egui::Modifiers::ALT | egui::Modifiers::SHIFT), (None, [false, true, false]));
        assert_eq!(stroke(egui::Modifiers::ALT | egui::Modifiers::COMMAND), (None, [false, false, true]));

        desk.pen(TouchPhase::Start, [600.0, 300.0], 0.2, egui::Modifiers::NONE);
        assert_eq!(desk.pen(TouchPhase::Move, [610.0, 300.0], 0.0, egui::Modifiers::NONE).cursors[0].pressure, 0.0);
        desk.pen(TouchPhase::End, [610.0, 300.0], 0.0, egui::Modifiers::NONE);
        desk.pen(TouchPhase::Move, [620.0, 300.0], 0.0, egui::Modifiers::NONE);
        assert_eq!(desk.controls.pen, None, "a pen that hovers is not down");

        for (is_pen_inverted, kind) in [(true, BrushKind::Eraser), (false, BrushKind::Brush)] {
            desk.editor.update(&Input { is_pen_inverted, ..Input::default() });
            assert_eq!(desk.editor.bench.brushes.kind, kind);
        }

        // On AZERTY, the key that walks left types the letter of the paintballs.
        desk.editor.send(crate::editor::commands::ToolCommand::Mode { mode: Mode::Walk }, Origin::Person(None));
        let left = Event::Key {
            key: Key::Q,
            physical_key: Some(Key::A),
            pressed: true,
            repeat: false,
            modifiers: Default::default(),
        };
        assert_eq!(desk.frame(vec![Event::ModifiersChanged(Default::default()), left]).movement.x, -1.0);
        assert!(!desk.editor.tools.get::<crate::editor::tools::Launcher>().is_on);
    }
}
