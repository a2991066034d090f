//! Walking with a gamepad.

use gilrs::{Axis, Button, EventType, Gilrs};

use crate::editor::bindings::Situation;
use crate::editor::bindings::gamepad;
use crate::editor::{Editor, Origin};
use crate::geometry::{Vec2, vector};
use crate::input::{Input, PadButton};

/// Radians a second, with the stick pushed all the way.
const LOOK_RATE: f32 = 3.0;

/// What the pads hold, whichever of them it came from.
#[derive(Default)]
struct Held {
    movement: Vec2,
    look: Vec2,
    jump: bool,
    run: bool,
    is_using: bool,
}

pub struct Gamepad {
    pads: Option<Gilrs>,
    held: Held,
    /// In a game's pause menu, buttons stand for these.
    menu_keys: Vec<egui::Key>,
}

impl Gamepad {
    pub fn new() -> Self {
        Self {
            pads: Gilrs::new().inspect_err(|error| log::info!("no gamepads: {error}")).ok(),
            held: Held::default(),
            menu_keys: Vec::new(),
        }
    }

    /// A pad sends no window events, so one that is there has to be asked.
    pub fn is_connected(&self) -> bool {
        self.pads.as_ref().is_some_and(|pads| pads.gamepads().next().is_some())
    }

    /// Sends the commands of the buttons that were pressed. Returns whether anything happened.
    pub fn poll(&mut self, editor: &mut Editor) -> bool {
        let events: Vec<EventType> = self
            .pads
            .iter_mut()
            .flat_map(|pads| std::iter::from_fn(|| pads.next_event()))
            .map(|event| event.event)
            .collect();
        for event in &events {
            let is_paused = editor.bench.game.as_ref().is_some_and(|game| game.is_paused);
            match *event {
                EventType::ButtonPressed(button, _) if is_paused && button != Button::Start => {
                    self.menu_keys.extend(menu_key(button))
                }
                EventType::AxisChanged(axis, value, _) => self.held.tilt(axis, value),
                EventType::ButtonPressed(button, _) => self.held.press(button, true, editor),
                EventType::ButtonReleased(button, _) => self.held.press(button, false, editor),
                EventType::Disconnected => self.held = Held::default(),
                _ => {}
            }
        }
        !events.is_empty()
    }

    pub fn add_to(&self, input: &mut Input) {
        self.held.add_to(input);
    }

    pub fn take_menu_keys(&mut self) -> impl Iterator<Item = egui::Event> {
        let event = |key, pressed| egui::Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Default::default(),
        };
        self.menu_keys.drain(..).flat_map(move |key| [event(key, true), event(key, false)])
    }
}

fn menu_key(button: Button) -> Option<egui::Key> {
    match button {
        Button::DPadUp => Some(egui::Key::ArrowUp),
        Button::DPadDown => Some(egui::Key::ArrowDown),
        Button::DPadLeft => Some(egui::Key::ArrowLeft),
        Button::DPadRight => Some(egui::Key::ArrowRight),
        Button::South => Some(egui::Key::Enter),
        Button::East => Some(egui::Key::Escape),
        _ => None,
    }
}

impl Held {
    fn tilt(&mut self, axis: Axis, value: f32) {
        match axis {
            Axis::LeftStickX => self.movement.x = value,
            Axis::LeftStickY => self.movement.y = value,
            Axis::RightStickX => self.look.x = value,
            Axis::RightStickY => self.look.y = value,
            _ => {}
        }
    }

    fn press(&mut self, button: Button, is_down: bool, editor: &mut Editor) {
        let button = match button {
            Button::South => return self.jump = is_down,
            Button::West | Button::LeftThumb | Button::RightTrigger2 => return self.run = is_down,
            Button::RightTrigger => return self.is_using = is_down,
            Button::LeftTrigger => PadButton::LeftBumper,
            Button::DPadDown => PadButton::Down,
            Button::East => PadButton::East,
            Button::North => PadButton::North,
            Button::Select => PadButton::Select,
            Button::Start => PadButton::Start,
            _ => return,
        };
        if is_down && let Some(command) = gamepad::command(button, Situation::new(&editor.bench, &editor.tools)) {
            editor.send(command, Origin::Person(None));
        }
    }

    fn add_to(&self, input: &mut Input) {
        input.movement += vector![self.movement.x, 0.0, self.movement.y];
        // Squared, for fine aim near the middle.
        input.steering.turn += self.look * self.look.norm() * LOOK_RATE * input.seconds;
        input.is_using |= self.is_using;
        (input.jump, input.run) = (input.jump || self.jump, input.run || self.run);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn start_the_left_stick_and_south_walk_and_jump() {
        let scene = crate::formats::open(&[crate::formats::example_path("gallery")], &Default::default()).unwrap();
        let (mut editor, mut held) = (Editor::new(scene), Held::default());
        let play = |editor: &mut Editor, held: &Held, frames: u32| {
            for _ in 0..frames {
                let mut input = Input { seconds: crate::physics::STEP, ..Input::default() };
                held.add_to(&mut input);
                editor.update(&input);
            }
            editor.bench.simulation.on_foot().unwrap().feet()
        };
        held.press(Button::Start, true, &mut editor);
        while editor.bench.simulation.on_foot().is_none() {
            editor.update(&Input::default());
        }
        let start = play(&mut editor, &held, 10);
        held.tilt(Axis::LeftStickY, 0.5);
        let walked = play(&mut editor, &held, 90) - start;
        assert!((walked - vector![0.0, 0.0, -1.5]).norm() < 0.1, "{walked}");
        held.press(Button::South, true, &mut editor);
        assert!(play(&mut editor, &held, 30).y > start.y + 0.9);
    }
}
