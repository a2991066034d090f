//! What the frame's thread does without a driver: panels, update, draw list and autosave, at a headset's 90 Hz.
//!
//! Each frame is timed by its thread's own clock, and by the wall's, which includes waiting for the threads that paint.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use planetoid::Session;
use planetoid::internals::{
    Command, Cursor, Editor, Input, Origin, Panels, Steering, Vec2, Vec3, editor_of, new_context,
};
use serde_json::{Value, json};

use crate::common::*;

const PERIOD: f32 = 1.0 / 90.0;

struct Desk {
    session: Session,
    context: egui::Context,
    panels: Panels,
    /// In milliseconds: the thread's own, and the wall's.
    times: Vec<[f64; 2]>,
    orders: Vec<Value>,
}

impl Desk {
    fn new(files: &[PathBuf]) -> Result<Self> {
        let mut desk = Self {
            session: open(files)?,
            context: new_context(13.0),
            panels: Panels::default(),
            times: Vec::new(),
            orders: Vec::new(),
        };
        step(&mut desk.session, json!({"do": "wait", "seconds": 0.1}))?;
        // Fonts are loaded before a window shows anything.
        desk.frame(Input::default())?;
        desk.times.clear();
        Ok(desk)
    }

    fn editor(&mut self) -> &mut Editor {
        editor_of(&mut self.session)
    }

    fn frame(&mut self, input: Input) -> Result<()> {
        let (start, own, editor) = (Instant::now(), cpu_time::ThreadTime::now(), editor_of(&mut self.session));
        for order in self.orders.drain(..) {
            editor.send(Command::parse(&order.to_string())?, Origin::Script);
        }
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 720.0)));
        let mut output = self
            .context
            .run_ui(egui::RawInput { screen_rect, ..Default::default() }, |ui| self.panels.show_in_window(ui, editor));
        output.textures_delta.clear();
        std::hint::black_box(self.context.tessellate(output.shapes, 1.0));
        editor.update(&Input { seconds: PERIOD, ..input });
        std::hint::black_box(editor.draw_list());
        editor.autosave(start);
        editor.outbox.notices.drain(..).for_each(|notice| self.panels.notify(notice));
        self.times.push([own.elapsed(), start.elapsed()].map(|time| time.as_secs_f64() * 1e3));
        std::thread::sleep(Duration::from_secs_f32(PERIOD).saturating_sub(start.elapsed()));
        editor.outbox.answers.drain(..).try_for_each(|answer| answer.map(drop))
    }

    fn report(mut self) -> Value {
        self.editor().bench.project.recovery.discard();
        let [own, wall] = [0, 1].map(|clock| {
            let times: Vec<f64> = self.times.iter().map(|frame| frame[clock]).collect();
            let [median, most, worst] = [0.5, 0.99, 1.0].map(|share| percentile(times.clone(), share));
            json!({"median_ms": median, "p99_ms": most, "worst_ms": worst})
        });
        json!({"frames": self.times.len(), "own": own, "wall": wall})
    }
}

fn cursor(place: Vec2, is_pressed: bool) -> Vec<Cursor> {
    vec![Cursor { place, is_pressed, pressure: 1.0 }]
}

/// Twenty seconds on foot with the brush: the first stroke, more strokes, an undo, an autosave and an export.
fn stroll(files: &[PathBuf], subject: &str) -> Result<Value> {
    let (mut desk, folder) = (Desk::new(files)?, tempfile::tempdir()?);
    for order in [json!({"do": "mode", "mode": "walk"}), json!({"do": "walk", "look": -40, "seconds": 0.1})] {
        step(&mut desk.session, order)?;
    }
    desk.orders = vec![
        json!({"do": "mode", "mode": "paint"}),
        json!({"do": "select", "object": subject}),
        json!({"do": "brush", "size": 0.3}),
    ];
    let path = folder.path().join("paint.png");
    let is_exported = || {
        folder
            .path()
            .read_dir()
            .is_ok_and(|mut files| files.any(|file| file.is_ok_and(|file| file.path().extension() == path.extension())))
    };
    for frame in (0..9000_u16).take_while(|&frame| frame < 1800 || !is_exported()) {
        desk.orders.extend((frame == 1070).then(|| json!({"do": "undo"})));
        desk.orders.extend((frame == 1430).then(|| json!({"do": "export", "path": path})));
        let (time, steering) =
            (f32::from(frame) * PERIOD, Steering { turn: Vec2::x() * 0.6 * PERIOD, ..Steering::default() });
        let cursors = cursor(Vec2::new((time * 5.0).sin() * 0.3, -0.1), frame % 180 < 150);
        desk.frame(Input { cursors, steering, movement: Vec3::z() * 0.6, ..Input::default() })?;
    }
    let is_painted = desk.editor().scene().find(subject)?.is_painted();
    ensure!(is_painted, "{subject} was not painted");
    ensure!(is_exported(), "{subject} was not exported");
    Ok(desk.report())
}

pub fn walking_and_painting() -> Result<Value> {
    Ok(json!({"welcome": stroll(&[], "Home")?, "Zdm2Level": stroll(&[shared(LEVEL)], "zdm2")?}))
}

/// A million triangles are scaled by a corner of their frame, and let go.
pub fn dragging() -> Result<Value> {
    let mut desk = Desk::new(&[shared(SPHERES)])?;
    step(&mut desk.session, json!({"do": "select", "object": "MetalRoughSpheresNoTextures"}))?;
    let (view, scene) = (desk.editor().view(), desk.editor().scene());
    let owner = scene.owners().next().context("there is no model")?;
    let seen = view.pose.local_point(scene.own_bounds(owner.id).max);
    let corner = (seen.xy() / -seen.z).component_div(&view.most);
    for frame in 0..400_u16 {
        let place = corner * (1.0 + f32::from(frame.saturating_sub(2)) * 0.001);
        desk.frame(Input { cursors: cursor(place, (2..200).contains(&frame)), ..Input::default() })?;
    }
    ensure!(
        desk.editor().bench.project.selected().is_some_and(|model| model.properties.scale.x > 1.05),
        "the drag missed"
    );
    Ok(desk.report())
}

/// The trigger is held for ten simulated minutes, while the walker goes round Home.
pub fn shooting() -> Result<Value> {
    let (mut session, mut minutes) = (open(&[])?, Vec::new());
    for order in [
        json!({"do": "mode", "mode": "walk"}),
        json!({"do": "walk", "look": -30, "seconds": 0.1}),
        json!({"do": "launcher", "on": true}),
        json!({"do": "brush", "size": 0.4}),
    ] {
        step(&mut session, order)?;
    }
    let steering = Steering { turn: Vec2::x() * 0.2 * PERIOD, ..Steering::default() };
    let input = Input { seconds: PERIOD, is_using: true, movement: Vec3::z(), steering, ..Input::default() };
    for _ in 0..10 {
        let (editor, mut balls) = (editor_of(&mut session), 0);
        for _ in 0..60 * 90 {
            editor.update(&input);
            balls = editor.bench.simulation.paintballs.count().max(balls);
        }
        minutes.push(json!({"balls": balls, "rss_mib": mebibytes("VmRSS")?.round()}));
    }
    Ok(minutes.into())
}
