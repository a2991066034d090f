//! How walking feels: jumps that can be judged, a steady eye, a camera that keeps out of walls, and a sensible start.

use crate::common::*;

const STEP: f32 = 1.0 / 90.0;
const TRUCK_TOWN: &str = "gltf/TruckTown/town_model.gltf";
const LEVEL: &str = "gltf/Zdm2Level/zdm2.glb";

fn camera(app: &mut App) -> [Vec3; 2] {
    let report = app.act("report");
    ["eye", "forward"].map(|key| vec3(&report["camera"][key]))
}

#[test]
fn a_predicted_jump_lands_where_the_real_one_does() {
    let planet = |name: &str, x: f32| {
        format!(
            "[[object]]\nname = '{name}'\nshape = {{ kind = 'sphere', radius = 4 }}\nposition = [{x}, 0, 0]\nforce = [{{ range = 9 }}]\n"
        )
    };
    let planets =
        format!("[player]\nposition = [0, 4, 0]\njump_height = 2\n{}{}", planet("Near", 0.0), planet("Far", 12.0));
    for (scene, run_up, run, ground) in [
        (format!("{AT_ORIGIN}{FLOOR}"), 1.0, false, "Floor"),
        (format!("{AT_ORIGIN}{FLOOR}"), 1.0, true, "Floor"),
        (planets.clone(), 0.5, false, "Near"),
        (planets, 0.6, true, "Far"),
    ] {
        let mut app = App::on_foot(&scene);
        app.step(json!({"do": "walk", "turn": -90, "move": [0, 1], "run": run, "seconds": run_up}));
        let (feet, forward): ([f32; 3], [f32; 3]) = (app.player().feet.into(), app.player().forward.into());
        let predicted = app.step(json!({"do": "predict_jump", "position": feet, "forward": forward, "run": run}));
        app.step(json!({"do": "walk", "move": [0, 1], "run": run, "jump": true, "seconds": STEP}));
        while app.act("report")["player"]["grounded"] == false {
            app.step(json!({"do": "walk", "move": [0, 1], "run": run, "seconds": STEP}));
        }
        assert_near(vec3(&predicted["landing"]), app.player().feet, 0.3);
        assert!(
            predicted["object"] == ground && predicted["path"].as_array().unwrap().len() > 40,
            "{}",
            predicted["object"]
        );
    }
    let lost =
        App::of(FLOOR).step(json!({"do": "predict_jump", "position": [29, 0, 0], "forward": [1, 0, 0], "run": true}));
    assert!(lost["landing"].is_null() && lost["object"].is_null());
}

#[test]
fn on_stairs_the_eye_rises_evenly() {
    for (rise, tread) in [(0.18, 0.28), (0.25, 0.5)] {
        let stair = |index: u8| {
            let (y, z) = (rise * (f32::from(index) + 0.5), -22.0 - tread * f32::from(index));
            format!(
                "[[object]]\nname = '{index}'\nshape = {{ kind = 'box', size = [4, {rise}, 40] }}\nposition = [0, {y}, {z}]\n"
            )
        };
        let mut app = App::on_foot(&format!("{AT_ORIGIN}{FLOOR}{}", (0..40).map(stair).collect::<String>()));
        app.walk([0.0, 1.0], 1.5);
        let mut height = || {
            app.walk([0.0, 1.0], STEP);
            camera(&mut app)[0].y
        };
        let heights: Vec<f32> = (0..180).map(|_| height()).collect();
        let mean = (heights[179] - heights[0]) / 179.0;
        let fastest = heights.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f32::max);
        assert!(mean / STEP > 1.3 && fastest < mean * 1.5, "{fastest} against {mean}");
    }
}

#[test]
fn the_welcome_scenes_crates_come_to_rest_and_wake_when_the_field_changes() {
    let mut app = App::example("welcome");
    app.step(json!({"do": "simulate", "on": true}));
    app.step(json!({"do": "wait", "seconds": 12}));
    assert_eq!(["Crate", "Crate 2", "Crate 3"].map(|name| app.object(name).is_asleep), [true; 3]);
    let before = app.object("Crate 3").position;
    app.step(json!({"do": "add", "name": "Updraught", "position": [0, 0, 0], "force": [{"kind": "global", "direction": [0, 1, 0], "override": true}]}));
    app.step(json!({"do": "force", "object": "Home", "index": 0, "enabled": false}));
    app.step(json!({"do": "wait", "seconds": 1}));
    assert!(app.object("Crate 3").position.y > before.y + 1.0);
}

#[test]
fn a_level_is_entered_on_its_floor() {
    for (model, heights) in [(TRUCK_TOWN, -3.0..12.0), ("../cases/roofless.obj", -0.1..0.3)] {
        let Some(path) = sample(model) else { continue };
        let mut app = App::open(&[path]);
        app.mode("walk");
        let start = app.player().feet;
        assert!(heights.contains(&start.y), "{model}: {start}");
        assert!((app.walk([0.0, 1.0], 0.7).feet - start).norm() > 1.5, "{model} starts against a wall");
    }
}

#[test]
fn looking_up_shows_the_sky_and_a_flight_keeps_the_ground_in_view() {
    let mut app = App::on_foot(&format!("{AT_ORIGIN}{FLOOR}"));
    app.step(json!({"do": "view", "third_person": true}));
    app.step(json!({"do": "walk", "look": 70, "seconds": 1.5}));
    let [eye, forward] = camera(&mut app);
    let to_head = vector![0.0, 1.8, 0.0] - eye;
    assert!(forward.y > 0.85 && to_head.norm() > 3.0 && to_head.angle(&forward) > 0.6, "{eye} {forward}");

    app.step(json!({"do": "walk", "look": -70, "jump": true, "seconds": 3.2}));
    let ([eye, forward], feet) = (camera(&mut app), app.player().feet);
    assert!(feet.y > 6.0 && (eye - feet).norm() > 6.5 && forward.y < -0.45, "{feet} {eye} {forward}");
}

#[test]
fn in_a_covered_gully_the_camera_finds_room_at_every_heading() {
    let Some(path) = sample(TRUCK_TOWN) else { return };
    let mut app = App::open(&[path]);
    app.step(json!({"do": "view", "third_person": true}));
    app.step(json!({"do": "play_from_here", "position": [-33, 2, -4]}));
    app.wait(4.0);
    for heading in 0..12 {
        app.step(json!({"do": "walk", "turn": 30, "seconds": 0.3}));
        let (player, [eye, forward]) = (app.wait(3.5), camera(&mut app));
        let to_chest = player.feet + player.up - eye;
        assert!(to_chest.norm() > 1.8 && to_chest.angle(&forward) < 0.5, "at heading {heading}: {to_chest}");
    }
}

#[test]
fn the_figure_has_a_shadow_on_the_night_side() {
    let planet = "[[object]]\nname = 'Planet'\nshape = { kind = 'sphere', radius = 30 }\nforce = [{ range = 20 }]\n";
    let mut app = App::on_foot(&format!("[player]\nposition = [0, -30, 0]\n{planet}"));
    app.step(json!({"do": "view", "third_person": true}));
    app.step(json!({"do": "walk", "look": -15, "seconds": 1.5}));
    app.step(json!({"do": "walk", "jump": true, "seconds": STEP}));
    app.wait(0.3);
    let ([eye, forward], up, picture) = (camera(&mut app), app.player().up, app.screenshot());
    let brightness = |point: Vec3| {
        let seen =
            nalgebra::Isometry3::look_at_rh(&eye.into(), &(eye + forward).into(), &up) * nalgebra::Point3::from(point);
        let pixels = 360.0 / 32.5_f32.to_radians().tan() / -seen.z;
        picture[((640.0 + seen.x * pixels) as u32, (360.0 - seen.y * pixels) as u32)][1]
    };
    let (under, beside) = (brightness(-Vec3::y() * 30.0), brightness(-Vec3::y() * 30.0 + forward.cross(&up) * 1.2));
    assert!(beside > 90 && under + 40 < beside, "{under} against {beside}");
}

#[test]
#[cfg(feature = "internals")]
fn through_long_walks_the_camera_sees_the_figure_and_never_snaps() {
    use planetoid::internals::{Input, Ray, Steering};
    for (model, gully) in [(TRUCK_TOWN, Some([-33, 2, -4])), (TRUCK_TOWN, None), (LEVEL, None)] {
        let Some(path) = sample(model) else { continue };
        let (mut app, mut random) = (App::open(&[path]), fastrand::Rng::with_seed(7));
        app.step(
            gully.map_or(json!({"do": "mode", "mode": "walk"}), |at| json!({"do": "play_from_here", "position": at})),
        );
        app.step(json!({"do": "view", "third_person": true}));
        app.wait(1.0);
        let (editor, mut input) = (app.editor(), Input::default());
        let (mut last, mut longest, mut lengths) = (None, 0.0_f32, 0.0);
        for step in 0..90 * 120 {
            if step % 90 == 0 {
                let steering =
                    Steering { turn: [(random.f32() - 0.5) * 2.5 * STEP, 0.0].into(), ..Steering::default() };
                input = Input { seconds: STEP, movement: Vec3::z(), run: random.bool(), steering, ..Input::default() };
            }
            editor.update(&Input { jump: step % 400 == 0, ..input.clone() });
            let (simulation, eye) = (&editor.bench.simulation, editor.bench.eye().position);
            let (world, middle) = (simulation.world(), simulation.stance().position);
            let is_seen = |height: f32| {
                let way = middle + simulation.walker().up() * height - eye;
                way.norm() < 1e-3 || world.cast_ray(&Ray::new(eye, way.normalize()), way.norm()).is_none()
            };
            let is_clear =
                world.clearance(eye, 0.05) >= 0.05 && (0..=28_u8).any(|tenth| is_seen(f32::from(tenth) * 0.05));
            assert!(is_clear, "{model}: at step {step}, {eye} cannot see {middle}");
            let leaps = simulation.walker().leaps();
            if let Some((arm, _)) = last.replace((eye - middle, leaps)).filter(|(_, before)| *before == leaps) {
                longest = longest.max((eye - middle - arm).norm());
            }
            lengths += (eye - middle).norm() / (90.0 * 120.0);
        }
        assert!(
            longest < 0.45 && lengths > 2.0,
            "{model}: a move of {longest} m in one step, {lengths} m away on average"
        );
    }
}
