//! AppKit's pens, whose pressure comes with the mouse events that they make.

use std::cell::Cell;
use std::ptr::NonNull;
use std::rc::Rc;

use block2::RcBlock;
use objc2_app_kit::{NSEvent, NSEventMask, NSEventSubtype, NSEventType, NSPointingDeviceType};
use winit::event::WindowEvent;

use super::Nib;

/// As of the event that is being handed to the window.
pub struct Tablets(Rc<Cell<Option<Nib>>>);

impl Default for Tablets {
    fn default() -> Self {
        let (latest, is_eraser) = (Rc::new(Cell::new(None)), Cell::new(false));
        let tablets = Self(latest.clone());
        let watch = RcBlock::new(move |pointer: NonNull<NSEvent>| {
            // SAFETY: AppKit keeps the event alive for the call.
            let event = unsafe { pointer.as_ref() };
            if event.r#type() == NSEventType::TabletProximity || event.subtype() == NSEventSubtype::TabletProximity {
                is_eraser
                    .set(event.isEnteringProximity() && event.pointingDeviceType() == NSPointingDeviceType::Eraser);
            } else {
                let is_pen = event.subtype() == NSEventSubtype::TabletPoint;
                latest.set(is_pen.then(|| Nib { pressure: event.pressure().into(), is_eraser: is_eraser.get() }));
            }
            pointer.as_ptr()
        });
        let kinds = NSEventMask::TabletProximity
            | NSEventMask::MouseMoved
            | NSEventMask::LeftMouseDown
            | NSEventMask::LeftMouseDragged
            | NSEventMask::LeftMouseUp;
        // SAFETY: the block returns the event that it is given. The monitor is kept for as long as the program runs.
        std::mem::forget(unsafe { NSEvent::addLocalMonitorForEventsMatchingMask_handler(kinds, &watch) });
        tablets
    }
}

impl Tablets {
    pub fn nib(&self, _: &WindowEvent) -> Option<Nib> {
        self.0.get()
    }
}
