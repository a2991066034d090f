//! One frame in a window, with or without a headset beside it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use winit::event::WindowEvent;
use winit::window::{CursorGrabMode, Window};

use super::Waker;
use super::controls::Controls;
use super::display::Display;
use super::file_dialog::FileDialog;
use super::gamepad::Gamepad;
use super::pen::Pen;
use super::screen_reader::ScreenReader;
use super::speakers::Speakers;
use crate::checked::Keys;
use crate::editor::{Editor, Mode, Notice, Origin, Request, Severity};
use crate::geometry::vector;
use crate::host::screen::Screen;
use crate::host::script::Runner;
use crate::host::xr::{Pace, Vr};
use crate::input::Input;
use crate::profile::{Profile, WindowState};
use crate::render::Memory;
use crate::ui::Panels;

/// The mirror is drawn no more often than this, and a headset that is off is asked this often whether it is on again.
const MIRROR_PERIOD: Duration = Duration::from_millis(33);
/// Where nothing else paces frames, as when the window is hidden.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
/// A picture that was drawn at a lower quality is drawn again once nothing has happened for this long.
const SETTLING: Duration = Duration::from_millis(250);
/// Quick script steps share a frame for this long.
const SCRIPT_SLICE: Duration = Duration::from_millis(3);

pub struct Desktop {
    vr: Option<Vr>,
    /// `None` only while one device gives way to another.
    display: Option<Display>,
    /// The latest device's.
    memory: Arc<Memory>,
    window: Arc<Window>,
    title: String,
    editor: Editor,
    panels: Panels,
    controls: Controls,
    gamepad: Gamepad,
    pen: Pen,
    pub reader: ScreenReader,
    file_dialog: FileDialog,
    /// A script that drives the editor is silent.
    speakers: Option<Speakers>,
    script: Option<Runner>,
    profile: Option<Profile>,
    /// When the next frame is needed, if it is without further input.
    pub due: Option<Instant>,
    /// The start of the last frame, if time has been flowing since.
    last_frame: Option<Instant>,
    last_shown: Instant,
    /// The last input, or the last frame in which something moved.
    last_stir: Option<Instant>,
    pub has_quit: bool,
}

impl Desktop {
    pub(super) fn new(
        window: Arc<Window>,
        reader: ScreenReader,
        waker: Waker,
        editor: Editor,
        script: Option<Runner>,
        profile: Option<Profile>,
    ) -> Result<Self> {
        let display = Display::on_desktop(&window)?;
        Ok(Self {
            vr: None,
            memory: display.screen.gpu.memory.clone(),
            display: Some(display),
            window,
            title: String::new(),
            speakers: (script.is_none() || editor.bench.game.is_some()).then(Speakers::default),
            editor,
            panels: Panels::default(),
            controls: Controls::default(),
            gamepad: Gamepad::new(),
            pen: Pen::default(),
            reader,
            file_dialog: FileDialog::new(waker),
            script,
            profile,
            due: Some(Instant::now()),
            last_frame: None,
            last_shown: Instant::now(),
            last_stir: None,
            has_quit: false,
        })
    }

    /// The tour is offered once.
    pub fn note_toured(&mut self) {
        self.keep_window_state(|window_state| window_state.toured = true);
    }

    pub fn has_script_failed(&self) -> bool {
        self.script.as_ref().is_some_and(|script| script.has_failed)
    }

    pub fn has_gamepad(&self) -> bool {
        self.gamepad.is_connected()
    }

    pub fn wake(&mut self) {
        self.due = Some(Instant::now());
    }

    /// The graphics must go while the connection to the display is still there.
    fn close(&mut self) {
        (self.vr, self.display, self.editor.bench.viewpoint.xr_state) = (None, None, None);
        self.editor.bench.viewpoint.has_passthrough = false;
    }

    /// Reads it afresh each time, because another copy of the program may have changed it.
    fn keep_window_state(&mut self, change: impl FnOnce(&mut WindowState)) {
        let Some(profile) = &self.profile else { return };
        let mut window_state = profile.window_state().unwrap_or_default();
        change(&mut window_state);
        self.editor
            .outbox
            .notices
            .extend(profile.keep_window_state(&window_state).err().map(|error| Notice::error(&error)));
        self.editor.preferences.recent_files = window_state.recent;
    }

    /// The window's close button.
    pub fn ask_to_quit(&mut self) {
        self.panels.ask_to_quit(&mut self.editor);
        self.wake();
    }

    /// Unless the user chose to quit, unsaved work is left as a recovery copy.
    pub fn leave(&mut self) {
        if self.has_quit {
            let (size, maximized) =
                (self.window.inner_size().to_logical::<u32>(self.window.scale_factor()), self.window.is_maximized());
            self.keep_window_state(|kept| {
                (kept.window, kept.maximized) = (if maximized { kept.window } else { Some(size.into()) }, maximized)
            });
            self.editor.bench.project.recovery.discard();
        } else {
            self.rescue();
        }
        self.close();
    }

    /// Writes the recovery copy at once, because the program is in trouble or is being ended, or VR has.
    fn rescue(&mut self) {
        match self.editor.rescue() {
            Ok(Some(path)) => eprintln!("warning: a copy of the unsaved work is in {}", path.display()),
            Ok(None) => {}
            Err(error) => eprintln!("error: {error:#}"),
        }
    }

    pub fn hear(&mut self, event: &WindowEvent) {
        if matches!(event, WindowEvent::Focused(false)) {
            if let Some(game) = self.editor.bench.game.as_mut().filter(|_| self.panels.is_mouse_captured) {
                game.is_paused = true;
            }
            self.capture_mouse(false);
        }
        if let (true, WindowEvent::MouseInput { button, state, .. }) = (self.panels.is_mouse_captured, event) {
            self.controls.hear_captured(*button, state.is_pressed());
        }
        self.panels.uses_gamepad &=
            !matches!(event, WindowEvent::KeyboardInput { .. } | WindowEvent::MouseInput { .. });
        self.last_stir = Some(Instant::now());
        let is_pointing = matches!(event, WindowEvent::CursorMoved { .. } | WindowEvent::MouseInput { .. });
        self.reader.follow_window(&self.window, event);
        if let Some(display) = self.display.as_mut().filter(|_| !(is_pointing && self.panels.is_mouse_captured)) {
            _ = display.events.on_window_event(&self.window, self.pen.hear(event).as_ref().unwrap_or(event));
        }
        self.wake();
    }

    pub fn look(&mut self, (right, down): (f64, f64)) {
        if self.panels.is_mouse_captured {
            self.controls.motion += vector![right as f32, down as f32];
        }
    }

    fn capture_mouse(&mut self, is_captured: bool) {
        if std::mem::replace(&mut self.panels.is_mouse_captured, is_captured) == is_captured {
            return;
        }
        // Each system offers only one of the two ways.
        let modes =
            if is_captured { [CursorGrabMode::Locked, CursorGrabMode::Confined] } else { [CursorGrabMode::None; 2] };
        _ = modes.into_iter().find(|&mode| self.window.set_cursor_grab(mode).is_ok());
        self.window.set_cursor_visible(!is_captured);
        self.controls.release();
        self.pen.lift();
        if let Some(display) = &mut self.display {
            // egui will not hear the release of the click that captured the mouse.
            let release = egui::Event::PointerButton {
                pos: egui::pos2(-1.0, -1.0),
                button: egui::PointerButton::Primary,
                pressed: false,
                modifiers: Default::default(),
            };
            display.events.egui_input_mut().events.extend([release, egui::Event::PointerGone]);
        }
    }

    fn size(&self) -> [u32; 2] {
        let largest =
            self.display.as_ref().map_or(1, |display| display.screen.gpu.device.limits().max_texture_dimension_2d);
        <[u32; 2]>::from(self.window.inner_size()).map(|side| side.clamp(1, largest))
    }

    /// While a command is under way, frames come anyway.
    pub fn next_look_at_files(&self) -> Option<Instant> {
        self.editor.bench.project.live_link.next_due().filter(|_| !self.editor.has_commands())
    }

    /// A panic in it saves a recovery copy before it goes on. wgpu may panic in the frame that loses its device
    /// or runs out of memory.
    pub fn frame_if_due(&mut self) -> Result<()> {
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.frame())).unwrap_or_else(|panic| {
            if self.is_device_lost() || self.memory.has_run_out() {
                return self.outlive(&Ok(Pace::Idle));
            }
            self.rescue();
            std::panic::resume_unwind(panic)
        });
        self.due = self.due.into_iter().chain(self.editor.autosave(Instant::now())).min();
        result
    }

    fn frame(&mut self) -> Result<()> {
        let start = Instant::now();
        let has_pad_moved = self.gamepad.poll(&mut self.editor);
        self.panels.uses_gamepad |= has_pad_moved;
        if let Some(display) = &mut self.display {
            display.events.egui_input_mut().events.extend(self.gamepad.take_menu_keys());
        }
        let has_reloaded = self.editor.follow_files(start, false);
        if !has_pad_moved && !has_reloaded && self.due.is_none_or(|due| due > start) {
            return Ok(());
        }
        self.due = None;
        self.outlive(&Ok(Pace::Idle))?;
        self.serve()?;
        let seconds = self.last_frame.map_or(1.0 / 60.0, |last| (start - last).as_secs_f32().clamp(1e-4, 0.25));
        let is_shown = self.vr.is_none() || self.last_shown.elapsed() >= MIRROR_PERIOD;
        let mut input = Input { seconds, ..if is_shown { self.run_panels()? } else { Input::default() } };
        self.gamepad.add_to(&mut input);
        let is_script_busy = self.run_script();
        let (size, was_restless) = (self.size(), self.editor.is_restless());
        self.editor.bench.viewpoint.aspect = size[0] as f32 / size[1] as f32;
        let display = self.display.as_mut().context("the window has no graphics")?;
        let pace = match &mut self.vr {
            Some(vr) => vr.frame(&mut self.editor, input.clone(), is_shown.then_some(&mut display.screen)),
            None => {
                self.editor.update(&input);
                Ok(Pace::Idle)
            }
        };
        self.speakers.iter_mut().for_each(|speakers| speakers.follow(&mut self.editor));
        if was_restless || input.is_stirring() {
            self.last_stir = Some(Instant::now());
        }
        let mut worked = start.elapsed();
        // Windows gives a minimised window no size, and there is nothing to present to.
        if is_shown && !<[u32; 2]>::from(self.window.inner_size()).contains(&0) {
            if !matches!(pace, Ok(Pace::Drawn)) {
                let settled = self.last_stir.map(|last| last + SETTLING).filter(|settled| start < *settled);
                let draw = |screen: &mut Screen| {
                    screen.renderer.is_live = true;
                    screen.draw_scene(&self.editor, size, settled.is_some()).map(|()| screen.renderer.is_behind)
                };
                let is_behind = match &mut self.vr {
                    Some(vr) => vr.lend_renderer(&mut display.screen, draw)?,
                    None => draw(&mut display.screen)?,
                };
                let caught_up = is_behind.then(|| Instant::now() + MIRROR_PERIOD);
                self.due = self.due.into_iter().chain(caught_up).min();
                self.due = self.due.into_iter().chain(settled.filter(|_| display.screen.is_rough)).min();
                worked = start.elapsed();
            }
            self.last_shown = Instant::now();
            if !display.present(size) {
                self.wake();
            }
        }
        let waited = self.vr.as_ref().map_or(Duration::ZERO, |vr| vr.waited);
        self.editor.frame_times.record(worked.saturating_sub(waited), start.elapsed());
        self.outlive(&pace)?;
        // The panels were laid out before the update, so they need one more frame to show what it did.
        let is_stirred =
            was_restless || is_script_busy || input.is_stirring() || !self.editor.outbox.notices.is_empty();
        let is_flowing =
            is_stirred || self.editor.is_restless() || self.vr.is_some() || !self.editor.outbox.requests.is_empty();
        self.last_frame = is_flowing.then_some(start);
        let pause = match pace {
            Ok(Pace::Drawn | Pace::Skipped) => Duration::ZERO,
            _ if self.vr.is_some() => MIRROR_PERIOD,
            _ => SHORTEST_FRAME,
        };
        self.due = self.due.into_iter().chain(is_flowing.then_some(start + pause)).min();
        Ok(())
    }

    /// Returns the input that the panels left.
    fn run_panels(&mut self) -> Result<Input> {
        let (display, mode) = (self.display.as_mut().context("the window has no graphics")?, self.editor.bench.mode());
        let mut heard = display.events.take_egui_input(&self.window);
        self.reader.before_panels(&display.screen.painter.context, &mut heard);
        // What drives the window from outside cannot reach the system's dialog.
        self.panels.browser.has_system_dialog = self.script.is_none();
        let (mut output, delay) = display.screen.lay_out(heard, &mut self.panels, &mut self.editor);
        self.reader.after_panels(&mut output);
        self.file_dialog.serve(&self.window, &mut self.panels, &self.editor);
        self.due = Instant::now().checked_add(delay);
        if self.panels.is_mouse_captured {
            output.cursor_icon = egui::CursorIcon::None;
        }
        display.events.handle_platform_output(&self.window, output);
        let game = self.editor.bench.game.as_ref();
        let title = game.map_or_else(|| self.editor.bench.project.title(), |game| game.title.clone());
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        let context = &display.screen.painter.context;
        let input =
            Input { is_pen_inverted: self.pen.is_inverted, ..self.controls.read(context, &self.panels, &self.editor) };
        // No driver loses its device or runs out of memory on request, so the tests have keys for that.
        let is_tested = |key| cfg!(feature = "internals") && context.input(|input| input.key_pressed(key));
        if is_tested(egui::Key::F12) {
            display.screen.gpu.device.destroy();
        } else if is_tested(egui::Key::F11) {
            self.memory.note_run_out();
        }
        let is_escaping = context.input(|input| input.key_pressed(egui::Key::Escape));
        let is_pressed = input.cursors.iter().any(|cursor| cursor.is_pressed);
        let is_wanted = match game {
            Some(game) => !game.is_paused && (is_pressed || self.window.has_focus() || self.panels.is_mouse_captured),
            None => self.panels.is_mouse_captured || mode != Mode::Walk || is_pressed,
        };
        self.capture_mouse(
            is_wanted
                && self.editor.bench.mode() == Mode::Walk
                && !is_escaping
                && !self.panels.is_modal()
                && self.vr.is_none(),
        );
        Ok(input)
    }

    /// Returns whether the script has more to do at once.
    fn run_script(&mut self) -> bool {
        let Some(script) = &mut self.script else { return false };
        let (start, mut has_fed) = (Instant::now(), false);
        script.collect(&mut self.editor);
        while self.editor.outbox.requests.is_empty()
            && start.elapsed() < SCRIPT_SLICE
            && script.feed(&mut self.editor, false)
        {
            has_fed = true;
        }
        has_fed || script.is_waiting() || !self.editor.outbox.requests.is_empty()
    }

    /// Does what the editor asked for in the last frame, whose picture is still there.
    fn serve(&mut self) -> Result<()> {
        for request in std::mem::take(&mut self.editor.outbox.requests) {
            match request {
                Request::Screenshot(path, origin) => {
                    let result = self.screenshot(&path);
                    self.editor.outbox.conclude(origin, result.map(|()| Keys::new()));
                }
                Request::Vr(on, origin) => {
                    if !on && self.vr.is_some() {
                        self.close();
                    }
                    let result = if on { self.enter_vr() } else { Ok(()) };
                    self.restore_display()?;
                    self.editor.outbox.conclude(origin, result.map(|()| Keys::new()));
                }
                Request::KeepSettings(settings) => {
                    let failure = self.profile.as_ref().and_then(|profile| profile.keep_settings(&settings).err());
                    self.editor.outbox.notices.extend(failure.map(|error| Notice::error(&error)));
                }
                Request::KeepKeys => {
                    let changes = self.editor.preferences.keymap.changes();
                    let failure = self.profile.as_ref().and_then(|profile| profile.keep_keys(&changes).err());
                    self.editor.outbox.notices.extend(failure.map(|error| Notice::error(&error)));
                }
                Request::Remember(file) => self.keep_window_state(|window_state| window_state.remember(&file)),
                Request::Pulse { hand, strength } => {
                    self.vr.iter().for_each(|vr| vr.pulse(hand, strength, &self.editor.preferences.settings))
                }
                Request::Quit => self.has_quit = true,
            }
        }
        for notice in self.editor.outbox.notices.drain(..) {
            if notice.severity != Severity::Info {
                eprintln!("warning: {}", notice.text);
            }
            self.vr.iter_mut().for_each(|vr| vr.notify(notice.clone()));
            self.panels.notify(notice);
        }
        Ok(())
    }

    fn screenshot(&mut self, path: &std::path::Path) -> Result<()> {
        let size = self.size();
        let display = self.display.as_mut().context("the window has no graphics")?;
        if display.screen.is_rough || display.screen.renderer.is_behind {
            display.screen.renderer.is_live = false;
            display.screen.draw_scene(&self.editor, size, false)?;
        }
        let mut input = display.events.take_egui_input(&self.window);
        // The user's own input is for the next frame.
        display.events.egui_input_mut().events = std::mem::take(&mut input.events);
        display.screen.lay_out(input, &mut self.panels, &mut self.editor);
        display.screen.capture(size, path)
    }

    /// OpenXR makes the device, so all that is on the old one has to go.
    fn enter_vr(&mut self) -> Result<()> {
        if self.vr.is_none() {
            let vr = Vr::start().context("cannot enter VR")?;
            self.display = None;
            self.adopt(Display::as_mirror(&self.window, vr.gpu()).context("cannot enter VR")?);
            (self.editor.bench.viewpoint.xr_state, self.vr) = (Some("idle"), Some(vr));
        }
        Ok(())
    }

    fn adopt(&mut self, display: Display) {
        display.screen.gpu.memory.learn_from(&self.memory);
        (self.memory, self.display) = (display.screen.gpu.memory.clone(), Some(display));
    }

    fn restore_display(&mut self) -> Result<()> {
        if self.display.is_none() {
            self.adopt(Display::on_desktop(&self.window)?);
            self.wake();
        }
        Ok(())
    }

    fn is_device_lost(&self) -> bool {
        self.display.as_ref().is_some_and(|display| display.screen.gpu.is_lost())
    }

    /// Whatever became of the runtime or the device, the work is in the editor, and goes on in the window.
    fn outlive(&mut self, pace: &Result<Pace>) -> Result<()> {
        let is_lost = self.is_device_lost() || self.memory.has_run_out();
        if self.memory.has_run_out() {
            let told = self.memory.economise()?;
            self.editor.outbox.tell(Severity::Warning, told);
            self.editor.outbox.requests.extend(self.vr.is_some().then_some(Request::Vr(true, Origin::Person(None))));
        }
        if let Err(error) = pace {
            let text = format!("VR has stopped: {error:#}. Your work is here, and Enter VR takes it up again");
            self.editor.outbox.notices.push(Notice::new(Severity::Warning, text));
        }
        if is_lost || matches!(pace, Err(_) | Ok(Pace::Ended)) {
            self.rescue();
            self.close();
        }
        self.restore_display()
    }
}
