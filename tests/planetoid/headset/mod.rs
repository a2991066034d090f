//! The whole job through a real OpenXR runtime, with the OpenXR and Vulkan validation layers on.

mod hands;
mod play;
mod tutorial;

use std::path::PathBuf;

use crate::common::*;
use crate::live::*;
use crate::monado::{Controller, Monado};

/// A cube of side 0.4 within reach. The play space is the world.
const NEAR_CUBE: &str = "[player]\nposition = [0, 0, 0]\n[[object]]\nname = 'Cube'\nshape = { kind = 'box', size = [0.4, 0.4, 0.4] }\nposition = [0, 1.4, -1]\n";

struct Headset {
    app: Live,
    runtime: Monado,
    _display: (Running, String),
    _turn: std::sync::MutexGuard<'static, ()>,
}

impl Headset {
    fn start(scene: &str) -> Option<Self> {
        Self::start_with("", |folder| vec![folder.scene(scene)])
    }

    fn start_with(forced: &str, files: impl FnOnce(&Folder) -> Vec<PathBuf>) -> Option<Self> {
        let (turn, runtime, display, folder) = (take_turn(), Monado::new()?, start_display("1280x720")?, Folder::new());
        let mut command = runtime.command(env!("CARGO_BIN_EXE_planetoid"));
        command.args(files(&folder)).arg("--vr").envs([
            ("DISPLAY", display.1.as_str()),
            ("PLANETOID_XR", forced),
            ("RUST_LOG", "planetoid=info"),
            ("XR_ENABLE_API_LAYERS", "XR_APILAYER_LUNARG_core_validation"),
            ("XR_CORE_VALIDATION_EXPORT_TYPE", "text"),
            ("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"),
            // The layer counts an upload's row padding as part of the image, and so finds a small image overlapping whatever
            // lies behind it: https://github.com/KhronosGroup/Vulkan-ValidationLayers/issues/9537
            ("VK_LAYER_MESSAGE_ID_FILTER", "VUID-vkCmdCopyBufferToImage-pRegions-00173"),
        ]);
        let mut headset = Self { app: Live::start(command, folder), runtime, _display: display, _turn: turn };
        headset.focus();
        Some(headset)
    }

    fn focus(&mut self) {
        self.app.until("a focused session", |report| report["xr"].as_str().expect("VR did not start") == "focused");
        self.app.frames(3);
    }

    fn pose(&mut self, change: impl FnOnce(&mut Monado)) {
        change(&mut self.runtime);
        self.runtime.send();
        self.app.frames(3);
    }

    fn tap(&mut self, button: impl Fn(&mut Monado, bool)) {
        self.pose(|runtime| button(runtime, true));
        self.pose(|runtime| button(runtime, false));
    }

    /// A place on the panels, in points from their bottom left corner, with the way out of them.
    fn on_panel(&self, carrier: Vec3, [right, up]: [f32; 2]) -> (Vec3, Vec3) {
        let (head, corner) = (self.runtime.head.position, carrier + Vec3::y() * 0.04);
        let (scale, facing) =
            (0.0018 * (corner - head).norm(), |point: Vec3| Quat::face_towards(&(head - point), &Vec3::y()));
        let turn = facing(corner + facing(corner) * vector![-170.0, 230.0, 0.0] * scale);
        (corner + turn * vector![right - 340.0, up, 0.0] * scale, turn * Vec3::z())
    }

    /// Points at such a place, and pulls the trigger.
    fn press_panel(&mut self, point: [f32; 2]) {
        let (place, _) = self.on_panel(self.runtime.left.position, point);
        self.pose(|runtime| runtime.right.aim_at(place));
        self.tap(|runtime, is_down| runtime.right.trigger = f32::from(is_down));
    }

    fn eye(&mut self) -> Vec3 {
        vec3(&self.app.act("report")["camera"]["eye"])
    }

    /// With `KEEP_PICTURES` set to a folder, the pictures are also left there to be looked at.
    fn look(&mut self, name: &str) -> image::RgbaImage {
        self.app.frames(4);
        let picture = self.runtime.picture();
        std::env::var_os("KEEP_PICTURES")
            .into_iter()
            .for_each(|folder| picture.save(PathBuf::from(folder).join(format!("{name}.png"))).unwrap());
        picture
    }

    fn finish(self) {
        let (status, log) = self.app.quit();
        assert_eq!(status, Some(0), "{log}");
        let is_complaint = |line: &&str| {
            ["VUID", "Validation Error", "Validation Warning", "graphics:", "no bindings", "panicked"]
                .iter()
                .any(|word| line.contains(word))
        };
        let (notes, complaints): (Vec<&str>, Vec<&str>) =
            log.lines().filter(is_complaint).partition(|line| line.contains("VALID_DEBUG"));
        assert!(!notes.is_empty(), "the validation layer did not load");
        assert!(complaints.is_empty(), "{complaints:#?}\n{log}");
    }
}

/// The mean column of the red pixels in each eye, from that eye's middle.
fn red_columns(picture: &image::RgbaImage) -> [f32; 2] {
    [0, 480].map(|start| {
        let red = picture.enumerate_pixels().filter(|(x, _, pixel)| (start..start + 480).contains(x) && is_red(pixel));
        let columns: Vec<f32> = red.map(|(x, ..)| (x - start) as f32 - 239.5).collect();
        assert!(columns.len() > 30);
        columns.iter().sum::<f32>() / columns.len() as f32
    })
}

#[test]
fn both_eyes_see_the_right_parallax_in_one_pass_and_each_in_turn() {
    for (forced, how) in [("", "in one pass, with depth"), ("each-eye,seated,no-depth", "each in turn, without depth")]
    {
        let ball = "[[object]]\nname = 'Ball'\nshape = { kind = 'sphere', radius = 0.04 }\nposition = [0, 1.6, -0.5]\ncolor = '#ff0000'\n";
        let Some(mut headset) = Headset::start_with(forced, |folder| vec![folder.scene(&format!("{AT_ORIGIN}{ball}"))])
        else {
            return;
        };
        assert!(headset.app.log().contains(how));
        assert_near(headset.eye(), [0.0, 1.6, 0.0], 0.01);
        let [near_left, near_right] = red_columns(&headset.look("parallax"));
        headset.app.step(json!({"do": "set", "object": "Ball", "position": [0, 1.6, -1.5], "scale": [3, 3, 3]}));
        let [far_left, far_right] = red_columns(&headset.look("parallax"));
        // Eyes 63 mm apart, each with 85 degrees across 480 pixels.
        let wanted = 0.063 * (1.0 / 0.5 - 1.0 / 1.5) * 240.0 / 42.5_f32.to_radians().tan();
        let found = (near_left - near_right) - (far_left - far_right);
        assert!((found - wanted).abs() < 2.0, "{found} pixels, not {wanted}");
        headset.finish();
    }
}

#[test]
fn mid_grey_is_the_same_in_the_headset_and_in_the_mirror() {
    let Some(mut headset) =
        Headset::start_with("", |folder| {
            crate::pictures::gltf_quad(
                folder,
                crate::pictures::unlit(),
                &image::RgbaImage::from_pixel(2, 2, [128, 128, 128, 255].into()),
            );
            vec![folder.scene(&format!(
                "{AT_ORIGIN}[[object]]\nname = 'Card'\nmodel = 'quad.gltf'\nposition = [0, 1.6, -2]\n"
            ))]
        })
    else {
        return;
    };
    let picture = headset.look("grey");
    for pixel in [picture[(240, 230)], picture[(720, 230)], headset.app.screenshot()[(640, 300)]] {
        assert!(pixel.0[..3].iter().all(|value| value.abs_diff(128) <= 1), "{pixel:?}");
    }
    headset.finish();
}

#[test]
fn a_ray_and_a_hand_work_the_frame_and_lost_tracking_cancels() {
    let Some(mut headset) = Headset::start(NEAR_CUBE) else { return };
    headset.pose(|runtime| runtime.right.aim_at([0.1, 1.3, -0.8]));
    headset.tap(|runtime, is_down| runtime.right.trigger = f32::from(is_down));
    assert_eq!(headset.app.act("report")["selected"], json!(["Cube"]));

    for (is_lost, scale) in [(true, 1.0), (false, 1.5)] {
        headset.pose(|runtime| runtime.right.aim_at([0.2, 1.6, -0.8]));
        headset.pose(|runtime| runtime.right.trigger = 1.0);
        headset.pose(|runtime| runtime.right.aim_at([0.4, 1.8, -0.6]));
        assert_near(headset.app.object("Cube").scale, [1.5; 3], 0.01);
        headset.pose(|runtime| runtime.right.is_lost = is_lost);
        headset.pose(|runtime| (runtime.right.trigger, runtime.right.is_lost) = (0.0, false));
        assert_near(headset.app.object("Cube").scale, [scale; 3], 0.01);
    }
    headset.tap(|runtime, is_down| runtime.left.a = is_down);
    assert_eq!(headset.app.object("Cube").scale, Vec3::repeat(1.0));

    headset.pose(|runtime| runtime.right = Controller::at([0.2, 1.4, -0.8]));
    headset.pose(|runtime| runtime.right.trigger = 1.0);
    headset.pose(|runtime| runtime.right.position = vector![0.2, 1.4, -1.2]);
    headset.pose(|runtime| runtime.right.trigger = 0.0);
    assert_near(headset.app.object("Cube").rotation.scaled_axis(), [0.0, 90_f32.to_radians(), 0.0], 0.01);
    headset.finish();
}

#[test]
fn grips_carry_and_scale_an_object_or_else_the_world() {
    let Some(mut headset) = Headset::start(NEAR_CUBE) else { return };
    let hands = |runtime: &mut Monado, middle: Vec3, half: f32, grip: f32| {
        [runtime.left, runtime.right] =
            [-half, half].map(|x| Controller { grip, ..Controller::at((middle + Vec3::x() * x).into()) });
    };
    let middle = vector![0.0, 1.4, -1.0];
    for (half, grip) in [(0.2, 0.0), (0.2, 1.0), (0.4, 1.0)] {
        headset.pose(|runtime| hands(runtime, middle, half, grip));
    }
    assert_near(headset.app.object("Cube").scale, [2.0; 3], 0.01);
    headset.pose(|runtime| hands(runtime, middle, 0.0, 1.0));
    assert_near(headset.app.object("Cube").scale, [0.001; 3], 1e-6);
    headset.pose(|runtime| hands(runtime, middle, 0.1, 1.0));
    headset.pose(|runtime| runtime.left.grip = 0.0);
    headset.pose(|runtime| runtime.right.position.y += 0.3);
    headset.pose(|runtime| runtime.right.grip = 0.0);
    let carried = headset.app.object("Cube");
    assert_near(carried.position, [0.0, 1.7, -1.0], 0.01);
    assert_near(carried.scale, [0.5; 3], 0.01);

    for (half, grip) in [(0.4, 0.0), (0.4, 1.0), (0.1, 1.0), (0.1, 0.0)] {
        headset.pose(|runtime| hands(runtime, vector![0.0, 1.0, -0.3], half, grip));
    }
    assert_near(headset.eye(), [0.0, 3.4, 0.9], 0.02);
    assert_eq!(headset.app.object("Cube"), carried);
    headset.app.act("undo");
    assert_eq!(headset.app.act("report")["undo"], Value::Null);
    headset.finish();
}

#[test]
fn the_doctor_names_the_runtime_and_its_headset() {
    let _turn = take_turn();
    let Some(runtime) = Monado::new() else { return };
    let output = runtime.command(env!("CARGO_BIN_EXE_planetoid")).arg("doctor").output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    let row = |name: &str| report.lines().find(|line| line.starts_with(name)).unwrap_or_default();
    assert!(row("runtime ").contains("Monado") && row("headset ").ends_with("for each eye"), "{report}");
}

#[test]
fn the_panels_take_the_ray_and_the_trigger_paints() {
    let Some(mut headset) = Headset::start(NEAR_CUBE) else { return };
    headset.pose(|runtime| runtime.left = Controller::at([0.0, 1.3, -0.45]));
    headset.press_panel([220.0, 21.0]);
    assert_eq!(headset.app.act("report")["mode"], "paint");
    headset.app.step(json!({"do": "brush", "color": "#ff0000", "size": 0.05, "hardness": 1}));

    // By ray, until tracking is lost: the stroke ends there and is kept.
    headset.pose(|runtime| {
        (runtime.left, runtime.right) = (Controller::at([-0.3, 0.9, 0.1]), Controller::at([-0.1, 1.5, -0.3]))
    });
    headset.pose(|runtime| runtime.right.trigger = 1.0);
    headset.pose(|runtime| runtime.right.position.x = 0.1);
    headset.pose(|runtime| runtime.right.is_lost = true);
    headset.app.until("the stroke", |report| report["undo"] == "Paint");
    // By touch, pointing away, and more lightly.
    headset.pose(|runtime| {
        runtime.right =
            Controller { rotation: Quat::from_scaled_axis(Vec3::x() * 1.6), ..Controller::at([0.0, 1.3, -0.79]) }
    });
    headset.pose(|runtime| runtime.right.trigger = 0.5);
    headset.pose(|runtime| runtime.right.position.x = 0.1);
    headset.pose(|runtime| runtime.right.trigger = 0.0);
    let png = headset.app.export();
    let width_at = |x: u32, rows: std::ops::Range<u32>| rows.filter(|&y| is_red(&png[(x, y)])).count() as f32;
    assert!(
        (width_at(400, 0..512) - 123.0).abs() < 4.0 && (55.0..85.0).contains(&width_at(420, 512..1024)),
        "{}",
        width_at(420, 512..1024)
    );

    let size = |report: &Value| report["brush"]["size"].as_f64().unwrap();
    headset.pose(|runtime| runtime.right.stick = [0.4, 0.9]);
    headset.app.until("a larger brush", |report| size(report) > 0.07);
    headset.pose(|runtime| runtime.right.stick = [0.0; 2]);
    assert_near(vec3(&headset.app.act("report")["camera"]["forward"]), [0.0, 0.0, -1.0], 1e-4);
    headset.tap(|runtime, is_down| runtime.right.b = is_down);
    assert_eq!(headset.app.act("report")["brush"]["tool"], "eraser");

    // The eyedropper is on A, and the layers are under their tab.
    headset.pose(|runtime| runtime.right = Controller::at([-0.15, 1.3, -0.3]));
    headset.tap(|runtime, is_down| runtime.right.a = is_down);
    headset.tap(|runtime, is_down| runtime.right.trigger = f32::from(is_down));
    assert_eq!(headset.app.act("report")["brush"]["color"], "#ffffff");
    headset.pose(|runtime| {
        (runtime.left, runtime.right) = (Controller::at([0.15, 1.3, -0.45]), Controller::at([0.25, 1.3, -0.2]))
    });
    headset.press_panel([80.0, 52.0]);
    headset.press_panel([22.0, 115.0]);
    headset.look("layers");
    assert_eq!(headset.app.act("layers")["layer"], "Layer 2");

    // A grip turns the view, and leaves the scene as it is.
    let cube = headset.app.object("Cube");
    headset.pose(|runtime| runtime.right = Controller::at([0.0, 1.4, -1.0]));
    headset.pose(|runtime| runtime.right.grip = 1.0);
    headset.pose(|runtime| runtime.right.rotation = Quat::from_scaled_axis(Vec3::y() * std::f32::consts::FRAC_PI_2));
    assert_near(headset.eye(), [-1.0, 1.6, -1.0], 0.01);
    assert_eq!(headset.app.object("Cube"), cube);
    headset.finish();
}

#[test]
fn the_stick_walks_under_a_planet_in_each_comfort_style() {
    let planet = "[player]\nposition = [0, 3, 0]\n[[object]]\nname = 'Planet'\nshape = { kind = 'sphere', radius = 3 }\nforce = [{}]\n";
    let Some(mut headset) = Headset::start(planet) else { return };
    headset.app.mode("walk");
    for (comfort, is_level) in [("blink", false), ("smooth", false), ("outside", true)] {
        headset.app.step(json!({"do": "settings", "comfort": comfort}));
        headset.app.act("restart");
        headset.pose(|runtime| runtime.left.stick = [0.0, 0.8]);
        headset.app.until("the underside", |report| vec3(&report["player"]["up"]).y < -0.85);
        headset.pose(|runtime| runtime.left.stick = [0.0; 2]);
        let player = headset.app.wait(1.5);
        assert!(player.is_grounded && player.feet.y < 0.0, "{player:?}");
        assert_near(
            vec3(&headset.app.act("report")["camera"]["up"]),
            if is_level { Vec3::y() } else { player.up },
            0.04,
        );
    }
    headset.finish();
}

#[test]
fn on_foot_one_steps_turns_jumps_teleports_and_leans_into_walls() {
    let wall = "[[object]]\nname = 'Wall'\nshape = { kind = 'box', size = [0.2, 8, 8] }\nposition = [1.1, 0, 0]\n";
    let Some(mut headset) = Headset::start(&format!("{AT_ORIGIN}{FLOOR}{wall}")) else { return };
    headset.app.mode("walk");
    headset.app.wait(0.3);
    headset.pose(|runtime| runtime.head.position.x = 0.5);
    assert_near(headset.app.player().feet, [0.5, 0.0, 0.0], 0.01);
    headset.pose(|runtime| (runtime.head.position.x, runtime.left.is_lost, runtime.right.is_lost) = (1.05, true, true));
    assert_near(headset.app.player().feet, [0.7, 0.0, 0.0], 0.01);
    assert_eq!(count(&headset.look("wall"), |pixel| pixel.0[..3] != [0; 3]), 0);
    headset
        .pose(|runtime| (runtime.head.position.x, runtime.left.is_lost, runtime.right.is_lost) = (0.3, false, false));

    headset.tap(|runtime, is_down| runtime.right.stick = [-f32::from(is_down), 0.0]);
    assert_near(headset.app.player().forward, [-0.5, 0.0, -0.866], 1e-3);
    assert_near(headset.eye(), [0.3, 1.6, 0.0], 0.01);
    headset.runtime.right.a = true;
    headset.runtime.send();
    headset.app.until("a jump", |report| vec3(&report["player"]["position"]).y > 0.5);
    headset.pose(|runtime| runtime.right.a = false);
    headset.app.until("a landing", |report| report["player"]["grounded"] == true);
    headset.tap(|runtime, is_down| runtime.right.stick = [0.0, f32::from(is_down)]);
    let player = headset.app.player();
    assert!(player.is_grounded && (3.5..5.5).contains(&player.feet.dot(&player.forward)), "{player:?}");
    headset.finish();
}

#[test]
fn in_a_side_on_area_the_view_stands_at_its_point_and_b_reverses_gravity() {
    let area = "[[object]]\nname = 'Area'\nposition = [0, 2, 0]\nside_on = { size = [40, 8, 4], camera = [0, 1, 9] }\n";
    let roof = "[[object]]\nname = 'Roof'\nshape = { kind = 'box', size = [40, 1, 4] }\nposition = [0, 4.5, 0]\n";
    let Some(mut headset) = Headset::start(&format!("{AT_ORIGIN}{FLOOR}{area}{roof}")) else { return };
    headset.app.mode("walk");
    headset.app.step(json!({"do": "settings", "left_handed": true}));
    headset.pose(|runtime| runtime.right.stick = [1.0, 0.0]);
    headset.app.until("a walk", |report| vec3(&report["player"]["position"]).x > 1.0);
    headset.pose(|runtime| runtime.right.stick = [0.0; 2]);
    headset.tap(|runtime, is_down| runtime.left.b = is_down);
    assert!((headset.app.wait(1.5).feet.y - 4.0).abs() < 0.01);
    assert_near(headset.eye(), [0.0, 3.0, 9.0], 0.01);
    headset.look("side-on");
    headset.finish();
}

#[test]
fn recentring_puts_the_user_back_in_the_middle() {
    let Some(mut headset) = Headset::start(NEAR_CUBE) else { return };
    headset.pose(|runtime| {
        runtime.head = Controller { rotation: Quat::from_scaled_axis(Vec3::y()), ..Controller::at([1.0, 1.5, 0.5]) }
    });
    assert_near(headset.eye(), [1.0, 1.5, 0.5], 0.01);
    headset.runtime.recentre();
    headset.app.until("recentring", |report| (vec3(&report["camera"]["eye"]) - Vec3::y() * 1.5).norm() < 0.01);
    assert_near(vec3(&headset.app.act("report")["camera"]["forward"]), [0.0, 0.0, -1.0], 0.01);
    headset.finish();
}

#[test]
fn the_work_outlives_the_runtime_and_vr_resumes() {
    let Some(mut headset) = Headset::start(NEAR_CUBE) else { return };
    headset.app.mode("paint");
    headset.app.step(json!({"do": "brush", "color": "#ff0000", "size": 0.2}));
    headset.pose(|runtime| runtime.right.aim_at([0.0, 1.4, -0.8]));
    headset.pose(|runtime| runtime.right.trigger = 1.0);
    headset.runtime.kill();
    headset.app.until("the end of VR", |report| report["xr"].is_null() && report["undo"] == "Paint");
    assert!(count(&headset.app.screenshot(), is_red) > 5000);
    headset.runtime.right.trigger = 0.0;
    headset.runtime.start();
    for on in [true, false, true] {
        headset.app.step(json!({"do": "vr", "on": on}));
    }
    headset.focus();
    assert!(count(&headset.look("resumed"), is_red) > 1000);
    assert!(headset.app.log().contains("Your work is here"));
    headset.finish();
}

#[test]
fn the_welcome_scene_shows_in_each_mode_with_its_panels() {
    let Some(mut headset) = Headset::start_with("", |_| Vec::new()) else { return };
    headset.pose(|runtime| {
        (runtime.left, runtime.right) = (Controller::at([0.1, 1.25, -0.45]), Controller::at([0.25, 1.3, -0.35]));
        runtime.head.rotation = Quat::from_scaled_axis(Vec3::x() * -0.3);
    });
    headset.app.select("Crate 2");
    for mode in ["edit", "paint", "walk"] {
        headset.app.mode(mode);
        headset.app.wait(0.3);
        assert!(
            count(&headset.look(mode), |pixel| pixel.0 == [0xff, 0xb4, 0x54, 255]) > 300,
            "no lit button in {mode}"
        );
    }
    headset.press_panel([185.0, 52.0]);
    headset.press_panel([60.0, 274.0]);
    headset.look("files");
    headset.finish();
}

/// The pixels of the left eye that have the colour of a card.
fn card_pixels(picture: &image::RgbaImage) -> usize {
    let is_card =
        |pixel: &image::Rgba<u8>| pixel.0.iter().zip([0x22, 0x25, 0x34]).all(|(own, card)| own.abs_diff(card) < 3);
    count(&image::imageops::crop_imm(picture, 140, 120, 220, 260).to_image(), is_card)
}

#[test]
fn a_refusal_and_a_controllers_labels_show_where_the_user_looks() {
    let other = "[[object]]\nname = 'Other'\nshape = { kind = 'sphere' }\nposition = [0, 0, 9]\n";
    let Some(mut headset) = Headset::start(&format!("{NEAR_CUBE}{other}")) else { return };
    headset.pose(|runtime| runtime.right.aim_at([1.0, 1.4, -1.0]));
    headset.app.select("Other");
    headset.app.mode("paint");
    assert!(card_pixels(&headset.look("no-placard")) < 100);
    headset.pose(|runtime| runtime.right.aim_at([0.0, 1.4, -1.0]));
    assert!(card_pixels(&headset.look("refusal")) > 500);
    headset.pose(|runtime| {
        runtime.right.position = vector![0.02, 1.55, -0.4];
        runtime.right.aim_at([-3.0, 1.55, -0.4]);
    });
    eventually("the labels", || card_pixels(&headset.look("labels")) > 2000);

    // The hand is across the panels, before them.
    headset.pose(|runtime| {
        (runtime.left.position, runtime.right.position) = (vector![0.15, 1.35, -0.55], vector![-0.02, 1.5, -0.3]);
        runtime.right.aim_at([-3.0, 1.5, -0.3]);
    });
    let is_shell = |pixel: &image::Rgba<u8>| (0..3).all(|part| pixel[part] > 140) && pixel[2].abs_diff(pixel[0]) < 20;
    let hand = image::imageops::crop_imm(&headset.look("hand-over-panels"), 250, 335, 90, 40).to_image();
    assert!(count(&hand, is_shell) > 250, "{}", count(&hand, is_shell));
    headset.finish();
}

#[test]
fn both_eyes_see_the_same_velvet_and_the_same_car_paint() {
    for (name, height) in [("GlamVelvetSofa", 0.9), ("ClearCoatCarPaint", 1.0)] {
        let Some(model) = sample(&format!("gltf/{name}/{name}.glb")) else { return };
        let object = format!("[[object]]\nname = 'Sample'\nmodel = {}\nposition = [0, {height}, -1.5]\n", json!(model));
        let scene = format!("{AT_ORIGIN}[environment]\nsky = 'studio'\nbackground = '#00ff00'\n{object}");
        let Some(mut headset) = Headset::start(&scene) else { return };
        headset.app.step(json!({"do": "settings", "quality": "high"}));
        headset.tap(|runtime, is_down| runtime.left.trigger = f32::from(is_down));
        let picture = headset.look(name);
        let [left, right] = [0, 480].map(|start| {
            let eye = image::imageops::crop_imm(&picture, start + 140, 140, 200, 200).to_image();
            let model: Vec<Vec3> = eye
                .pixels()
                .filter(|pixel| pixel[1] < 200)
                .map(|pixel| Vec3::from_fn(|part, _| pixel[part].into()))
                .collect();
            assert!(model.len() > 5000, "{name}");
            model.iter().sum::<Vec3>() / model.len() as f32
        });
        assert!(left.max() > left.min() + 15.0, "{name} is {left}");
        assert_near(left, right, 3.0);
        headset.finish();
    }
}
