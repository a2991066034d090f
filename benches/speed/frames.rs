//! What the frame's thread does without a driver: panels, update, draw list and autosave, at a headset's 90 Hz.
//!
//! Each frame is timed by its thread's own clock, and by the wall's, which includes waiting for the threads that paint.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use planetoid::Session;
use planetoid::internals::{
    Command, Cursor, Editor, Gpu, Input, Origin, PICTURE_FORMAT, Panels, Quality, RenderTarget, Renderer, Steering,
    Vec2, Vec3, editor_of, new_context,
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
        Self::of(open(files)?)
    }

    fn of(session: Session) -> Result<Self> {
        let mut desk = Self {
            session,
            context: new_context(13.0),
            panels: Panels::default(),
            times: Vec::new(),
            orders: Vec::new(),
        };
        step(&mut desk.session, json!({"do": "wait", "seconds": 0.1}))?;
        // Fonts are loaded before a window shows anything.
        desk.frame(Input::default())?;
        desk.times.clear();
        desk.editor().bench.project.composites.may_lag = true;
        Ok(desk)
    }

    fn editor(&mut self) -> &mut Editor {
        editor_of(&mut self.session)
    }

    fn frame(&mut self, input: Input) -> Result<()> {
        self.frame_with(input, |editor| _ = std::hint::black_box(editor.draw_list()))
    }

    fn frame_with(&mut self, input: Input, draw: impl FnOnce(&Editor)) -> Result<()> {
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
        draw(editor);
        editor.autosave(start);
        editor.outbox.notices.drain(..).for_each(|notice| self.panels.notify(notice));
        self.times.push([own.elapsed(), start.elapsed()].map(|time| time.as_secs_f64() * 1e3));
        std::thread::sleep(Duration::from_secs_f32(PERIOD).saturating_sub(start.elapsed()));
        editor.outbox.answers.drain(..).try_for_each(|answer| answer.map(drop))
    }

    fn report(&mut self) -> Value {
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
    Ok(
        json!({"welcome": stroll(&[], "Home")?, "Zdm2Level": stroll(&[shared(LEVEL)], "zdm2")?, "expedition": playing()?}),
    )
}

/// Twenty seconds in the example level, with a rigged figure and the soundscape: ten of running, and ten with a material
/// on the brush.
fn playing() -> Result<Value> {
    let mut session = open(&[])?;
    for order in [
        json!({"do": "example", "name": "expedition"}),
        json!({"do": "player", "avatar": shared("models/gltf/KayKitMage/Mage.glb")}),
        json!({"do": "view", "third_person": true}),
        json!({"do": "brush", "material": "Rusty iron", "size": 0.3}),
        json!({"do": "mode", "mode": "walk"}),
    ] {
        step(&mut session, order)?;
    }
    let mut desk = Desk::of(session)?;
    for frame in 0..1800_u16 {
        let is_painting = frame >= 900;
        desk.orders.extend((frame == 900).then(|| json!({"do": "mode", "mode": "paint"})));
        let steering = Steering { turn: Vec2::x() * 0.6 * PERIOD, ..Steering::default() };
        let cursors = cursor(Vec2::new((f32::from(frame) * 0.05).sin() * 0.3, -0.6), is_painting && frame % 180 > 30);
        let input = Input { cursors, steering, movement: Vec3::z(), jump: frame % 300 == 99, ..Input::default() };
        desk.frame_with(input, |editor| _ = std::hint::black_box((editor.draw_list(), editor.soundscape())))?;
    }
    ensure!(desk.editor().bench.project.document.undo_label() == Some("Paint"), "nothing was painted");
    Ok(desk.report())
}

/// A fill's colour is changed under ten layers, again and again. These frames also send their paint to the driver, which
/// draws it in a view of one pixel.
pub fn changing_a_fill() -> Result<Value> {
    let (mut desk, gpu) = (Desk::of(crate::paint::fill_under_ten_layers()?)?, Gpu::open(Gpu::new_instance(), None)?);
    let (mut renderer, texture) =
        (Renderer::new(&gpu, PICTURE_FORMAT), gpu.picture("pixel", [1, 1], 1, PICTURE_FORMAT)?);
    renderer.set_quality(Quality::Low);
    renderer.is_live = true;
    let mut draw = |editor: &Editor| {
        let views = &[editor.view()];
        renderer.draw(
            &editor.draw_list(),
            &RenderTarget { texture: &texture, depth: None, views, pixels_per_point: 1.0, billboards: &[] },
        );
        renderer.is_behind
    };
    // The first frame sends every image whole, and the second frees what that took.
    for _ in 0..2 {
        draw(desk.editor());
        gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
    }
    let (mut until_draft, mut until_whole) = (Vec::new(), Vec::new());
    for red in [40_u8, 90, 140, 190, 240] {
        desk.orders
            .push(json!({"do": "set_layer", "fill": {"base_color": format!("#{red:02x}3060"), "roughness": 0.4}}));
        let (start, mut shown, mut is_behind) = (Instant::now(), None, true);
        while is_behind {
            desk.frame_with(Input::default(), |editor| {
                is_behind = draw(editor) || editor.bench.project.composites.is_behind()
            })?;
            gpu.device.poll(wgpu::PollType::Poll)?;
            let has_draft = desk
                .editor()
                .draw_list()
                .meshes
                .iter()
                .any(|draw| draw.paint[0].as_ref().is_some_and(|paint| paint.is_draft));
            shown = shown.or(has_draft.then(|| start.elapsed()));
        }
        until_draft.push(shown.context("no draft was shown")?.as_secs_f64() * 1e3);
        until_whole.push(start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(
        json!({"draft_ms": percentile(until_draft, 0.5), "whole_ms": percentile(until_whole, 0.5), "frames": desk.report()}),
    )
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

/// Fifty rigged characters, each in another clip: at rest, and then playing. The frames are drawn, but into few pixels.
pub fn playing_clips() -> Result<Value> {
    let gpu = Gpu::open(Gpu::new_instance(), None)?;
    let (texture, mut report) = (gpu.picture("mages", [64, 36], 1, PICTURE_FORMAT)?, json!({}));
    for is_playing in [false, true] {
        let mut session = open(&[shared("models/gltf/KayKitMage/Mage.glb")])?;
        let clips = step(&mut session, json!({"do": "animate", "object": "Mage"}))?["clips"].clone();
        for index in 0..50 {
            let copy = || json!({"do": "duplicate", "object": "Mage", "linked": true});
            let name = if index == 49 { "Mage".into() } else { step(&mut session, copy())?["name"].clone() };
            step(&mut session, json!({"do": "set", "object": name, "position": [index % 10 * 3, 0, index / 10 * 3]}))?;
            if is_playing {
                step(&mut session, json!({"do": "animate", "object": name, "clip": clips[index], "play": true}))?;
            }
        }
        step(&mut session, json!({"do": "select"}))?;
        step(&mut session, json!({"do": "frame"}))?;
        let (mut desk, mut renderer) = (Desk::of(session)?, Renderer::new(&gpu, PICTURE_FORMAT));
        renderer.set_quality(Quality::Low);
        for frame in 0..200 {
            desk.frame_with(Input::default(), |editor| {
                let target = RenderTarget {
                    texture: &texture,
                    depth: None,
                    views: &[editor.view()],
                    pixels_per_point: 1.0,
                    billboards: &[],
                };
                renderer.draw(&editor.draw_list(), &target);
            })?;
            gpu.finish()?;
            desk.times.retain(|_| frame >= 20);
        }
        report[if is_playing { "playing" } else { "at_rest" }] = desk.report();
    }
    Ok(report)
}

/// Ten thousand trees on a planet, and then a walk among them. The frames are drawn, but into few pixels.
pub fn scattering() -> Result<Value> {
    let gpu = Gpu::open(Gpu::new_instance(), None)?;
    let (texture, mut session) = (gpu.picture("trees", [64, 36], 1, PICTURE_FORMAT)?, open(&[])?);
    step(&mut session, json!({"do": "new"}))?;
    let planet = json!({"kind": "sphere", "radius": 100});
    step(&mut session, json!({"do": "add", "name": "Planet", "shape": planet, "position": [0, 0, 0], "force": [{}]}))?;
    step(&mut session, json!({"do": "import", "path": shared("models/gltf/KenneyCity/grass-trees.glb")}))?;
    let tree = step(&mut session, json!({"do": "report"}))?["selected"][0].take();
    let start = Instant::now();
    let planted = step(
        &mut session,
        json!({"do": "scatter", "object": tree, "on": "Planet", "count": 10_000, "scale": [0.7, 1.3]}),
    )?;
    let mut report =
        json!({"planted": planted["names"].as_array().map(Vec::len), "seconds": start.elapsed().as_secs_f64()});
    report["meshes_drawn"] = editor_of(&mut session).draw_list().meshes.len().into();
    let (mut desk, mut renderer) = (Desk::of(session)?, Renderer::new(&gpu, PICTURE_FORMAT));
    renderer.set_quality(Quality::Low);
    for mode in ["edit", "walk"] {
        step(&mut desk.session, json!({"do": "mode", "mode": mode}))?;
        for frame in 0..30 {
            desk.frame_with(Input { movement: Vec3::z(), ..Input::default() }, |editor| {
                let target = RenderTarget {
                    texture: &texture,
                    depth: None,
                    views: &[editor.view()],
                    pixels_per_point: 1.0,
                    billboards: &[],
                };
                renderer.draw(&editor.draw_list(), &target);
            })?;
            gpu.finish()?;
            desk.times.retain(|_| frame >= 5);
        }
        report[mode] = desk.report();
    }
    Ok(report)
}
