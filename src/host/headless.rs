//! The editor with no window. Time passes only when a step asks for it, and only a picture needs an adapter.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::WINDOW_SIZE;
use super::screen::Screen;
use crate::checked::Keys;
use crate::editor::{Editor, Request, Severity};
use crate::host::script::Runner;
use crate::input::Input;
use crate::physics::STEP;
use crate::render::Gpu;
use crate::ui::Panels;

pub struct Headless {
    pub editor: Editor,
    panels: Panels,
    screen: Option<Screen>,
    has_quit: bool,
}

impl Headless {
    pub fn new(editor: Editor) -> Self {
        let mut headless = Self { editor, panels: Panels::default(), screen: None, has_quit: false };
        headless.serve();
        headless
    }

    pub fn play(&mut self, script: &mut Runner) {
        while !self.has_quit && script.feed(&mut self.editor, true) {
            self.serve();
            if script.is_waiting() {
                self.run_until_answered();
                script.collect(&mut self.editor);
            }
        }
    }

    pub fn run_until_answered(&mut self) {
        self.serve();
        let lets_time_pass = self.editor.bench.simulation.clock.is_scripted();
        while self.editor.outbox.answers.is_empty() {
            let seconds =
                if self.editor.bench.simulation.is_scripted() && !self.editor.is_splashing() { STEP } else { 0.0 };
            self.editor.update(&Input { seconds, ..Input::default() });
            self.serve();
            if seconds == 0.0 && self.editor.outbox.answers.is_empty() {
                std::thread::sleep(Duration::from_micros(500));
            }
        }
        if lets_time_pass {
            self.follow_files();
        }
    }

    /// Waits for the files that have changed to come to rest, and for their models to be read again.
    fn follow_files(&mut self) {
        self.editor.follow_files(Instant::now(), true);
        while self.editor.bench.project.live_link.is_settling() || self.editor.has_commands() {
            std::thread::sleep(Duration::from_millis(5));
            self.editor.update(&Input::default());
            self.editor.follow_files(Instant::now(), true);
            self.serve();
        }
    }

    fn serve(&mut self) {
        for notice in self.editor.outbox.notices.drain(..) {
            if notice.severity != Severity::Info || !notice.offers.is_empty() {
                eprintln!("warning: {}", notice.text);
            }
        }
        for request in std::mem::take(&mut self.editor.outbox.requests) {
            match request {
                Request::Screenshot(path, origin) => {
                    let result = self.screenshot(&path);
                    self.editor.outbox.conclude(origin, result.map(|()| Keys::new()));
                }
                Request::Vr(on, origin) => self.editor.outbox.conclude(
                    origin,
                    if on { Err(anyhow!("there is no VR without a window")) } else { Ok(Keys::new()) },
                ),
                Request::Quit => self.has_quit = true,
                Request::KeepSettings(_) | Request::KeepKeys | Request::Remember(_) | Request::Pulse { .. } => {}
            }
        }
    }

    fn screenshot(&mut self, path: &Path) -> Result<()> {
        let gpu =
            self.screen.as_ref().map_or_else(|| Gpu::open(Gpu::new_instance(), None), |own| Ok(own.gpu.clone()))?;
        gpu.memory.until_it_fits(|| {
            let mut screen =
                self.screen.take().map_or_else(|| Screen::new(&gpu, wgpu::TextureFormat::Rgba8Unorm), Ok)?;
            let result = self.capture(&mut screen, path);
            self.screen = Some(screen).filter(|_| !gpu.memory.has_run_out());
            result
        })
    }

    fn capture(&mut self, screen: &mut Screen, path: &Path) -> Result<()> {
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, WINDOW_SIZE.map(|side| side as f32).into()));
        // egui learns some sizes in one run and uses them in the next.
        for _ in 0..3 {
            screen.lay_out(egui::RawInput { screen_rect, ..Default::default() }, &mut self.panels, &mut self.editor);
        }
        screen.draw_scene(&self.editor, WINDOW_SIZE, false)?;
        screen.capture(WINDOW_SIZE, path)
    }
}
