//! The window and its event loop. A frame is drawn only when something may have changed.

mod controls;
mod display;
mod file_dialog;
mod frame;
mod gamepad;
mod pen;
mod screen_reader;
mod speakers;
mod termination;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result};
use egui_winit::accesskit_winit;
use frame::Desktop;
use screen_reader::ScreenReader;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Window, WindowId};

use super::WINDOW_SIZE;
use crate::editor::commands::AppCommand;
use crate::editor::tour::Route;
use crate::editor::{Editor, Notice, Origin};
use crate::host::script::Runner;
use crate::profile::Profile;

const GAMEPAD_POLL: Duration = Duration::from_millis(50);
/// As `build.rs` numbers it.
#[cfg(windows)]
const ICON_RESOURCE: u16 = 1;

/// What other threads tell the event loop.
enum News {
    Wake,
    FromScreenReader(accesskit_winit::WindowEvent),
}

impl From<accesskit_winit::Event> for News {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::FromScreenReader(event.window_event)
    }
}

/// Asks for a frame, from any thread.
#[derive(Clone)]
struct Waker(EventLoopProxy<News>);

impl Waker {
    fn wake(&self) {
        _ = self.0.send_event(News::Wake);
    }
}

struct App {
    waker: Waker,
    /// Until there is a window to show them in.
    waiting: Option<(Editor, Option<Runner>, Option<Profile>)>,
    /// No file was named, so it shows the welcome scene.
    is_welcoming: bool,
    desktop: Option<Desktop>,
    failure: Option<Error>,
}

/// Returns whether every step of the script worked. A script neither reads nor changes the user's settings.
pub fn run(mut editor: Editor, script: Option<&Path>, vr: bool, is_welcoming: bool) -> Result<bool> {
    let mut builder = EventLoop::with_user_event();
    // On Wayland, winit hears neither pens nor dropped files. Through XWayland both arrive.
    #[cfg(target_os = "linux")]
    if std::env::var_os("DISPLAY").is_some_and(|name| !name.is_empty()) {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    // The menu's own Quit would end the program without asking about unsaved work.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let events = builder.build().map_err(|error| {
        log::info!("{error}");
        anyhow::anyhow!(
            "there is no display to open a window on; `--headless`, `render`, `inspect` and `export` need none"
        )
    })?;
    let waker = Waker(events.create_proxy());
    let wake = || {
        let waker = waker.clone();
        move || waker.wake()
    };
    termination::listen(wake());
    let script = script.map(|path| Runner::open(path, wake())).transpose()?;
    let profile = Profile::of_user().filter(|_| script.is_none());
    match profile.as_ref().map(Profile::settings).transpose() {
        Ok(settings) => editor.preferences.settings = settings.unwrap_or_default(),
        Err(error) => editor.outbox.notices.push(Notice::error(&error)),
    }
    let stock = editor.preferences.keymap.clone();
    match profile.as_ref().map(|profile| profile.keys(|changes| stock.with_changes(changes))) {
        Some(Ok(keymap)) => editor.preferences.keymap = keymap,
        Some(Err(error)) => editor.outbox.notices.push(Notice::error(&error)),
        None => {}
    }
    editor.bench.project.composites.may_lag = true;
    if script.is_none() {
        editor.greet_person();
    }
    if vr {
        editor.send(AppCommand::Vr { on: true }, Origin::Person(None));
    }
    let mut app = App { waker, waiting: Some((editor, script, profile)), is_welcoming, desktop: None, failure: None };
    events.run_app(&mut app)?;
    app.failure.map_or(Ok(app.desktop.is_none_or(|desktop| !desktop.has_script_failed())), Err)
}

impl App {
    fn stop_on(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        self.failure = self.failure.take().or(result.err());
        if self.failure.is_some() || self.desktop.as_ref().is_some_and(|desktop| desktop.has_quit) {
            events.exit();
        }
    }
}

impl ApplicationHandler<News> for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some((mut editor, script, profile)) = self.waiting.take() else { return };
        let window_state = profile.as_ref().and_then(|profile| profile.window_state().ok()).unwrap_or_default();
        let [width, height] = window_state.window.unwrap_or(WINDOW_SIZE).map(|side| side.clamp(480, 8192));
        editor.preferences.recent_files = window_state.recent;
        let is_first_run = profile.is_some() && !window_state.toured && self.is_welcoming;
        if is_first_run {
            editor.tour.begin(Route::Whole);
        }
        let size = winit::dpi::LogicalSize::new(width, height);
        let attributes = Window::default_attributes()
            .with_title("Planetoid")
            .with_visible(false)
            .with_inner_size(size)
            .with_maximized(window_state.maximized)
            .with_min_inner_size(winit::dpi::LogicalSize::new(880, 480));
        // This ties the window to its desktop entry, and so to its icon.
        #[cfg(target_os = "linux")]
        let attributes =
            winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "planetoid", "planetoid");
        #[cfg(windows)]
        let attributes = attributes
            .with_window_icon(winit::platform::windows::IconExtWindows::from_resource(ICON_RESOURCE, None).ok());
        let result = events.create_window(attributes).context("the window cannot be opened").and_then(|window| {
            let reader = ScreenReader::new(events, &window, &self.waker);
            window.set_visible(true);
            self.desktop = Some(Desktop::new(Arc::new(window), reader, self.waker.clone(), editor, script, profile)?);
            Ok(())
        });
        self.desktop.iter_mut().filter(|_| is_first_run).for_each(Desktop::note_toured);
        self.stop_on(events, result);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (&mut self.desktop, event) {
            (_, WindowEvent::Destroyed) => events.exit(),
            (Some(desktop), WindowEvent::CloseRequested) => desktop.ask_to_quit(),
            // While a window is moved or resized, Windows runs a loop of its own, which never comes to `about_to_wait`.
            (Some(desktop), event @ (WindowEvent::Resized(_) | WindowEvent::Moved(_))) if cfg!(windows) => {
                desktop.hear(&event);
                self.about_to_wait(events);
            }
            (Some(desktop), event) => desktop.hear(&event),
            (None, _) => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(desktop), DeviceEvent::MouseMotion { delta }) = (&mut self.desktop, event) {
            desktop.look(delta);
        }
    }

    fn user_event(&mut self, events: &ActiveEventLoop, news: News) {
        if let (Some(desktop), News::FromScreenReader(event)) = (&mut self.desktop, news) {
            desktop.reader.hear(event);
        }
        if termination::is_requested() {
            self.stop_on(events, Err(anyhow::anyhow!("a signal has ended the program")));
        }
        self.desktop.iter_mut().for_each(Desktop::wake);
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(desktop) = self.desktop.as_mut().filter(|_| !events.exiting()) else { return };
        let result = desktop.frame_if_due();
        let poll = desktop.has_gamepad().then(|| Instant::now() + GAMEPAD_POLL);
        events.set_control_flow(
            desktop
                .due
                .into_iter()
                .chain(poll)
                .chain(desktop.next_look_at_files())
                .min()
                .map_or(ControlFlow::Wait, ControlFlow::WaitUntil),
        );
        self.stop_on(events, result);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.desktop.iter_mut().for_each(Desktop::leave);
    }
}
