//! A pen's pressure and its eraser end. winit tells of the one on Windows alone, and of the other nowhere.

#[cfg_attr(target_os = "linux", path = "x11.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use winit::dpi::PhysicalPosition;
use winit::event::{ElementState, Force, MouseButton, Touch, TouchPhase, WindowEvent};

/// The end of a pen that is at the tablet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nib {
    /// From 0 to 1.
    pressure: f64,
    is_eraser: bool,
}

#[derive(Default)]
pub struct Pen {
    tablets: system::Tablets,
    stroke: Stroke,
    pub is_inverted: bool,
}

impl Pen {
    /// Its events go unheard from now on.
    pub fn lift(&mut self) {
        self.stroke.is_down = false;
    }

    /// Where a pen comes as a mouse, returns the touch that Windows would have told of in the event's place.
    pub fn hear(&mut self, event: &WindowEvent) -> Option<WindowEvent> {
        if !matches!(event, WindowEvent::CursorMoved { .. } | WindowEvent::MouseInput { .. } | WindowEvent::Touch(_)) {
            return None;
        }
        let nib = self.tablets.nib(event);
        // A frame takes its events together, so the end of a stroke must not change the tool that the rest of it has.
        if !self.stroke.is_down {
            self.is_inverted = nib.is_some_and(|nib| nib.is_eraser);
        }
        self.stroke.as_touch(event, nib).map(WindowEvent::Touch)
    }
}

#[derive(Default)]
struct Stroke {
    place: PhysicalPosition<f64>,
    is_down: bool,
}

impl Stroke {
    fn as_touch(&mut self, event: &WindowEvent, nib: Option<Nib>) -> Option<Touch> {
        let (device_id, phase) = match *event {
            WindowEvent::CursorMoved { device_id, position } => {
                self.place = position;
                self.is_down.then_some((device_id, TouchPhase::Moved))?
            }
            WindowEvent::MouseInput { device_id, state, button: MouseButton::Left } => match state {
                ElementState::Pressed => nib.map(|_| (device_id, TouchPhase::Started))?,
                ElementState::Released => self.is_down.then_some((device_id, TouchPhase::Ended))?,
            },
            _ => return None,
        };
        self.is_down = phase != TouchPhase::Ended;
        let force = Some(Force::Normalized(nib.map_or(0.0, |nib| nib.pressure)));
        Some(Touch { device_id, phase, location: self.place, force, id: 0 })
    }
}

#[cfg(test)]
mod tests {
    use winit::event::DeviceId;

    use super::*;

    #[test]
    fn a_pen_that_comes_as_a_mouse_becomes_a_touch_and_a_mouse_stays_one() {
        let device_id = DeviceId::dummy();
        let button = |state| WindowEvent::MouseInput { device_id, state, button: MouseButton::Left };
        let moved = WindowEvent::CursorMoved { device_id, position: [5.0, 6.0].into() };
        let events =
            [moved.clone(), button(ElementState::Pressed), moved.clone(), button(ElementState::Released), moved];
        let phases = |nib| {
            let mut stroke = Stroke::default();
            events.each_ref().map(|event| stroke.as_touch(event, nib).map(|touch| (touch.phase, touch.force)))
        };
        assert_eq!(phases(None), [None; 5]);
        let [started, moved, ended] = [TouchPhase::Started, TouchPhase::Moved, TouchPhase::Ended]
            .map(|phase| Some((phase, Some(Force::Normalized(0.25)))));
        assert_eq!(phases(Some(Nib { pressure: 0.25, is_eraser: false })), [None, started, moved, ended, None]);
    }
}
