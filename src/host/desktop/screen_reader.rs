//! The panels, told to screen readers through AccessKit. It outlasts the window's graphics, and egui's context with them.

use egui_winit::accesskit_winit::{self, Adapter};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::Waker;

pub struct ScreenReader {
    adapter: Adapter,
    is_listening: bool,
    /// What it has asked the panels to do since the last frame.
    requests: Vec<egui::Event>,
}

impl ScreenReader {
    /// The window must not have been shown yet.
    pub fn new(events: &ActiveEventLoop, window: &Window, waker: &Waker) -> Self {
        let adapter = Adapter::with_event_loop_proxy(events, window, waker.0.clone());
        Self { adapter, is_listening: false, requests: Vec::new() }
    }

    pub fn follow_window(&mut self, window: &Window, event: &WindowEvent) {
        self.adapter.process_event(window, event);
    }

    pub fn hear(&mut self, event: accesskit_winit::WindowEvent) {
        match event {
            accesskit_winit::WindowEvent::InitialTreeRequested => self.is_listening = true,
            accesskit_winit::WindowEvent::AccessibilityDeactivated => self.is_listening = false,
            accesskit_winit::WindowEvent::ActionRequested(request) => {
                self.requests.push(egui::Event::AccessKitActionRequest(request))
            }
        }
    }

    pub fn before_panels(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        if self.is_listening {
            context.enable_accesskit()
        } else {
            context.disable_accesskit()
        }
        input.events.append(&mut self.requests);
    }

    pub fn after_panels(&mut self, output: &mut egui::PlatformOutput) {
        if let Some(mut update) = output.accesskit_update.take() {
            // An icon is a letter of the private-use area, which would be read out as a number.
            let is_icon = |letter: char| ('\u{e000}'..='\u{f8ff}').contains(&letter);
            for (_, node) in &mut update.nodes {
                let words = node.label().map(|label| label.replace(is_icon, "").trim().to_owned());
                words.into_iter().for_each(|words| node.set_label(words));
            }
            self.adapter.update_if_active(|| update);
        }
    }
}
