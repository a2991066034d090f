//! A real mouse and keyboard in a real window.

use std::process::Command;

use crate::common::*;
use crate::live::*;

const EYE: [f32; 3] = [4.0, 2.5, 6.0];

struct Window {
    app: Live,
    display: (Running, String),
}

impl Window {
    fn open(toml: &str, prepare: impl FnOnce(&mut Command)) -> Option<Self> {
        let (display, folder) = (start_display("1280x720")?, Folder::new());
        let mut command = Command::new(env!("CARGO_BIN_EXE_planetoid"));
        prepare(command.arg(folder.scene(toml)).env("DISPLAY", &display.1));
        let mut window = Self { app: Live::start(command, folder), display };
        window.app.camera(EYE, [0.0; 3]);
        window.user("search --name Planetoid windowfocus --sync");
        Some(window)
    }

    fn user(&mut self, actions: &str) {
        assert!(
            Command::new("xdotool")
                .args(actions.split(' '))
                .env("DISPLAY", &self.display.1)
                .status()
                .unwrap()
                .success()
        );
        self.app.frames(3);
    }

    fn point_at(&mut self, point: [f32; 3]) {
        let (x, y) = project(EYE, [0.0; 3], point);
        self.user(&format!("mousemove {x} {y}"));
    }
}

#[test]
fn a_mouse_selects_scales_cancels_paints_and_exports() {
    let _turn = take_turn();
    let Some(mut window) = Window::open(CUBE, |_| {}) else { return };
    window.point_at([0.4, 0.5, 1.0]);
    window.user("click 1");
    assert_eq!(window.app.act("report")["selected"], json!(["Cube"]));
    for (ending, scale) in [("key Escape mouseup 1", 1.0), ("mouseup 1", 1.25)] {
        window.point_at([-1.0, 1.0, 1.0]);
        window.user("mousedown 1");
        window.point_at([-1.5, 1.5, 1.5]);
        assert_near(window.app.object("Cube").scale, [1.25; 3], 0.02);
        window.user(ending);
        assert_near(window.app.object("Cube").scale, [scale; 3], 0.02);
    }
    window.user("key ctrl+z key 3");
    window.app.step(json!({"do": "brush", "color": "#ff0000", "size": 0.2}));
    window.point_at([-0.5, 0.0, 1.0]);
    window.user("mousedown 1");
    window.point_at([1.0, 0.0, 0.0]);
    window.user("mouseup 1 mousemove 640 100");
    window.app.until("the stroke", |report| report["undo"] == "Paint");
    let picture = window.app.screenshot();
    let [from, to] = [[-0.5, 0.0, 1.0], [1.0, 0.0, 0.0]].map(|end| project(EYE, [0.0; 3], end));
    assert!((0..=50).all(|step| is_red(
        &picture[(from.0 + (to.0 - from.0) * step / 50, (from.1 * (50 - step) + to.1 * step) / 50)]
    )));

    window.user("key ctrl+e");
    window.user("type line");
    window.user("key Return");
    let exported = window.app.folder().path("line.png");
    eventually("the export", || exported.exists());
    assert!(is_red(&read_png(exported)[(177, 512)]));
    assert_eq!(window.app.quit().0, Some(0));
}

#[test]
fn keys_walk_and_the_captured_mouse_looks() {
    let _turn = take_turn();
    let Some(mut window) = Window::open(&format!("{AT_ORIGIN}{FLOOR}"), |_| {}) else { return };
    window.user("mousemove 640 360 key 2");
    window.user("keydown w");
    window.app.until("a walk", |report| vec3(&report["player"]["position"]).z < -2.0);
    window.app.step(json!({"do": "bind", "shortcut": "back", "key": "n"}));
    window.user("keyup w keydown n");
    window.app.until("a walk back", |report| vec3(&report["player"]["position"]).z > 0.0);
    window.user("keyup n mousemove_relative 200 0");
    let forward = window.app.player().forward;
    assert!(forward.x > 0.2, "{forward}");
    window.user("key Escape");
    window.user("mousemove_relative 100 0");
    assert_near(window.app.player().forward, forward, 1e-5);
}

#[test]
fn without_a_runtime_vr_says_so_and_the_window_carries_on() {
    let _turn = take_turn();
    let Some(mut window) = Window::open(CUBE, |command| _ = command.arg("--vr").env("XR_RUNTIME_JSON", "none.json"))
    else {
        return;
    };
    assert_eq!(window.app.act("report")["xr"], Value::Null);
    assert!(
        ["loader was not found", "no OpenXR runtime"].iter().any(|words| window.app.log().contains(words)),
        "{}",
        window.app.log()
    );
}

#[test]
fn the_window_outlives_being_hidden_shrunk_and_losing_focus_its_device_or_its_memory() {
    let _turn = take_turn();
    let Some(mut window) = Window::open(&format!("{CUBE}{FLOOR}[player]\nposition = [9, 0, 9]"), |_| {}) else {
        return;
    };
    window.app.mode("paint");
    window.app.step(json!({"do": "brush", "color": "#ff0000", "size": 0.4}));
    window.point_at([-0.5, 0.5, 1.0]);
    window.user("mousedown 1");
    window.point_at([0.5, 0.5, 1.0]);
    window.user("search --name Planetoid windowunmap --sync");
    window.app.until("the end of the stroke", |report| report["undo"] == "Paint");
    window.user("mouseup 1 search --name Planetoid windowmap --sync windowfocus --sync");
    window.user("search --name Planetoid windowsize 1 1");
    window.user("key 1 key 3 key u key F1");
    window.user("key Escape search --name Planetoid windowsize 1280 720");
    window.app.step(json!({"do": "view", "uv": false}));
    if cfg!(feature = "internals") {
        window.user("key F12");
        assert!(window.app.log().contains("a copy of the unsaved work"), "{}", window.app.log());
    }
    let (x, y) = project(EYE, [0.0; 3], [0.0, 0.5, 1.0]);
    assert!(is_red(&window.app.screenshot()[(x, y)]));
    for share in ["1/2", "1/4"].into_iter().filter(|_| cfg!(feature = "internals")) {
        window.user("key F11");
        assert!(window.app.log().contains(&format!("shown at {share} of their size")), "{}", window.app.log());
        assert!(is_red(&window.app.screenshot()[(x, y)]));
    }

    window.user("key 2 keydown w");
    window.app.until("a walk", |report| vec3(&report["player"]["position"]).z < 8.0);
    window.user("search --name Planetoid windowunmap --sync");
    let stopped = window.app.wait(0.5).feet;
    assert_near(window.app.wait(0.5).feet, stopped, 0.01);
    assert_eq!(window.app.quit().0, Some(0));
}

#[test]
fn typing_in_a_field_neither_walks_nor_switches_mode() {
    let _turn = take_turn();
    let Some(mut window) = Window::open(&format!("{AT_ORIGIN}{FLOOR}"), |_| {}) else { return };
    window.app.mode("walk");
    window.app.mode("paint");
    let feet = window.app.wait(0.5).feet;
    window.user("mousemove 100 80 click 1");
    window.user("keydown w key 1 key 2 key space key e");
    let report = window.app.act("report");
    assert!(report["mode"] == "paint" && report["brush"]["tool"] == "brush", "{report}");
    assert_near(window.app.wait(0.3).feet, feet, 0.01);
}

#[test]
fn a_signal_to_end_writes_a_last_recovery_copy() {
    let (_turn, config) = (take_turn(), Folder::new());
    let Some(mut window) = Window::open(CUBE, |command| _ = command.env("XDG_CONFIG_HOME", config.path(""))) else {
        return;
    };
    window.app.step(json!({"do": "set", "object": "Cube", "position": [1, 2, 3]}));
    let (status, log) = window.app.terminate();
    let copy =
        log.lines().find_map(|line| line.strip_prefix("warning: a copy of the unsaved work is in ")).expect(&log);
    assert_near(App::open(&[copy.into()]).object("Cube").position, [1.0, 2.0, 3.0], 0.0);
    assert_eq!(status, Some(1));
}

#[test]
fn a_right_drag_with_control_turns_the_sky_as_one_undo_step_and_leaves_the_camera() {
    let _turn = take_turn();
    let Some(mut window) = Window::open(CUBE, |_| {}) else { return };
    window.user("mousemove 500 200 keydown ctrl mousedown 3");
    for x in [550, 600, 650] {
        window.user(&format!("mousemove {x} 200"));
    }
    window.user("mouseup 3 keyup ctrl");
    assert!(window.app.act("environment")["rotation"].as_f64().unwrap() > 20.0);
    assert_near(vec3(&window.app.act("report")["camera"]["eye"]), EYE, 1e-4);
    window.user("key ctrl+z");
    assert_eq!(window.app.act("environment")["rotation"], 0.0);
}
