//! Windows Ink's pens, which winit tells of as touches.

use windows_sys::Win32::UI::Input::Pointer::{GetPointerPenInfo, POINTER_PEN_INFO};
use windows_sys::Win32::UI::WindowsAndMessaging::{PEN_FLAG_ERASER, PEN_FLAG_INVERTED};
use winit::event::WindowEvent;

use super::Nib;

const FULL_PRESSURE: f64 = 1024.0;

#[derive(Default)]
pub struct Tablets;

impl Tablets {
    pub fn nib(&self, event: &WindowEvent) -> Option<Nib> {
        let WindowEvent::Touch(touch) = event else { return None };
        let mut pen = POINTER_PEN_INFO::default();
        // SAFETY: `pen` is there to be written. A touch's id is the pointer's, and the call fails if that is no pen.
        let is_pen = unsafe { GetPointerPenInfo(touch.id as u32, &mut pen) } != 0;
        let is_eraser = pen.penFlags & (PEN_FLAG_ERASER | PEN_FLAG_INVERTED) != 0;
        is_pen.then(|| Nib { pressure: f64::from(pen.pressure) / FULL_PRESSURE, is_eraser })
    }
}
