//! The walker on level ground, with what levels are built from.

use crate::common::*;

const AHEAD: [f32; 2] = [0.0, 1.0];

fn level(more: &str) -> App {
    App::on_foot(&format!("{AT_ORIGIN}{FLOOR}{more}"))
}

fn block(name: &str, size: [f32; 3], position: [f32; 3], more: &str) -> String {
    format!(
        "[[object]]\nname = '{name}'\nshape = {{ kind = 'box', size = {size:?} }}\nposition = {position:?}\n{more}\n"
    )
}

/// Its upper face starts on the floor at z = -1, and rises for `length` metres.
fn ramp(degrees: f32, length: f32) -> String {
    let turn = Quat::from_scaled_axis(Vec3::x() * degrees.to_radians());
    let middle = vector![0.0, 0.0, -1.0] + turn * vector![0.0, -0.5, -length / 2.0];
    block("Ramp", [8.0, 1.0, length], middle.into(), &format!("rotation = {:?}", turn.coords.as_slice()))
}

#[test]
fn it_walks_runs_and_turns_as_the_scene_says() {
    let mut app = level("");
    assert_near(app.walk(AHEAD, 2.0).feet, [0.0, 0.0, -6.0], 0.15);
    let from = app.wait(0.5).feet;
    app.step(json!({"do": "player", "run_speed": 8}));
    app.step(json!({"do": "walk", "move": AHEAD, "turn": 90, "run": true, "seconds": 2}));
    assert_near(app.player().feet - from, [-15.45, 0.0, 0.0], 0.1);
    assert_near(app.player().forward, [-1.0, 0.0, 0.0], 1e-4);
}

#[test]
fn a_jump_is_as_high_as_it_is_set() {
    for height in [1.2, 3.0] {
        let mut app = level("");
        app.step(json!({"do": "player", "jump_height": height}));
        app.jump(0.05);
        let top = (0..80).map(|_| app.wait(1.0 / 45.0).feet.y).fold(0.0, f32::max);
        assert!((top - height).abs() < 0.02, "{top}");
        assert!(app.wait(0.5).is_grounded);
    }
}

#[test]
fn the_jetpack_lifts_drains_and_refills() {
    let mut app = level("");
    let flying = app.jump(2.0);
    assert!(flying.feet.y > 4.0 && (0.4..0.6).contains(&flying.fuel), "{flying:?}");
    assert_eq!(app.jump(2.0).fuel, 0.0);
    let landed = app.wait(4.0);
    assert!(landed.is_grounded && landed.fuel == 1.0);
    app.step(json!({"do": "player", "jetpack": false}));
    assert!(app.jump(2.0).is_grounded);
}

#[test]
fn reversed_gravity_lands_it_on_the_ceiling() {
    let mut app = level(&block("Ceiling", [20.0, 0.1, 20.0], [0.0, 4.05, 0.0], ""));
    app.step(json!({"do": "flip", "object": "Floor"}));
    let player = app.wait(2.0);
    assert!(player.is_grounded);
    assert_near(player.feet, [0.0, 4.0, 0.0], 0.01);
    assert_near(player.up, [0.0, -1.0, 0.0], 1e-4);
    assert_near(player.forward, [0.0, 0.0, -1.0], 1e-4);
}

#[test]
fn the_camera_rolls_through_a_flip_at_a_limited_rate() {
    let mut app = level(&block("Ceiling", [20.0, 0.1, 20.0], [0.0, 4.05, 0.0], ""));
    app.step(json!({"do": "flip", "object": "Floor"}));
    let mut last = Vec3::y();
    for _ in 0..200 {
        app.wait(1.0 / 90.0);
        let up = vec3(&app.act("report")["camera"]["up"]);
        assert!((up - last).norm() < 0.04);
        last = up;
    }
    assert_near(last, [0.0, -1.0, 0.0], 0.01);
}

#[test]
fn on_a_lift_the_gap_to_the_floor_stays_the_same() {
    let lift = block(
        "Lift",
        [3.0, 0.2, 3.0],
        [0.0, -0.1, 0.0],
        "body = 'kinematic'\ntravel = [2, 5, 0]\nperiod = 3\nforce = [{ kind = 'global' }]",
    );
    let mut app = App::on_foot(&format!("{AT_ORIGIN}{lift}"));
    let offset = app.player().feet - app.object("Lift").position;
    assert_near(offset, [0.0, 0.1, 0.0], 0.01);
    for _ in 0..100 {
        let player = app.wait(0.3);
        assert!(player.is_grounded);
        assert_near(player.feet - app.object("Lift").position, offset, 2e-3);
    }
}

#[test]
fn a_kinematic_platform_at_rest_is_like_fixed_ground() {
    let end = |body: &str| App::on_foot(&format!("{AT_ORIGIN}{FLOOR}body = '{body}'\n")).walk(AHEAD, 1.7);
    assert!(end("fixed").feet.z < -4.9);
    assert_eq!(end("kinematic"), end("fixed"));
}

#[test]
fn it_rides_a_roundabout_and_keeps_its_velocity_in_a_jump() {
    let mut app = App::of(&format!("[player]\nposition = [4, 0, 0]\n{FLOOR}body = 'kinematic'\nspin = [0, 45, 0]\n"));
    app.mode("walk");
    let player = app.wait(2.0);
    assert_near(player.feet, [0.0, 0.0, -4.0], 0.01);
    assert_near(player.forward, [-1.0, 0.0, 0.0], 0.01);
    app.jump(0.1);
    let flown = app.wait(0.4).feet - player.feet;
    assert!((flown.x + std::f32::consts::PI * 0.5).abs() < 0.06, "{flown}");
}

#[test]
fn it_stays_grounded_up_a_ramp_and_over_its_top() {
    let top = block("Top", [8.0, 2.0, 20.0], [0.0, 1.0, -11.0 - 4.0 * 30_f32.to_radians().cos()], "");
    let mut app = level(&(ramp(30.0, 4.0) + &top));
    for _ in 0..180 {
        app.step(json!({"do": "walk", "move": AHEAD, "run": true, "seconds": 0.011}));
        assert!(app.player().is_grounded);
    }
    assert!((app.player().feet.y - 2.0).abs() < 0.01 && app.player().feet.z < -10.0);
}

#[test]
fn steep_ground_cannot_be_climbed_and_is_slid_down() {
    let mut app = level(&ramp(60.0, 12.0));
    assert!((0..30).all(|_| app.walk(AHEAD, 0.1).feet.y < 0.3));
    app.step(json!({"do": "play_from_here", "position": [0, 6, -4]}));
    let player = app.wait(3.0);
    assert!(player.is_grounded && player.feet.y < 0.1 && player.feet.z > -1.2, "{player:?}");
    app.step(json!({"do": "player", "slope_limit": 65}));
    app.act("restart");
    assert!(app.walk(AHEAD, 1.5).feet.y > 3.0);
}

#[test]
fn it_climbs_steps_but_not_walls() {
    let steps: String = (0..6_u8)
        .map(f32::from)
        .map(|step| block(&format!("Step {step}"), [4.0, 0.6 * (step + 1.0), 10.0], [0.0, 0.0, -6.0 - step * 0.3], ""))
        .collect();
    assert!((level(&steps).walk(AHEAD, 2.0).feet.y - 1.8).abs() < 0.01);
    assert_near(
        level(&block("Wall", [4.0, 2.0, 0.01], [0.0, 0.0, -2.0], "")).walk(AHEAD, 2.0).feet,
        [0.0, 0.0, -1.7],
        0.02,
    );
}

#[test]
fn it_pushes_crates_that_are_not_too_heavy() {
    for (side, mass, moves) in [(0.5, 1, true), (1.0, 20, true), (1.0, 5000, false)] {
        let mut app =
            level(&block("Crate", [side; 3], [0.0, side / 2.0, -2.0], &format!("body = 'dynamic'\nmass = {mass}")));
        app.walk(AHEAD, 2.0);
        let pushed = -2.0 - app.object("Crate").position.z;
        assert!(if moves { (2.0..6.0).contains(&pushed) } else { pushed < 0.05 }, "{side} m, {mass} kg: {pushed}");
    }
}

#[test]
fn a_tiny_tilt_of_gravity_keeps_the_heading() {
    let mut app = level("");
    app.step(json!({"do": "walk", "turn": 37}));
    let heading = app.player().forward;
    app.step(json!({"do": "force", "object": "Floor", "direction": [0.001_f32.to_radians(), -1, 0]}));
    assert_near(app.wait(1.0).forward, heading, 1e-4);
}

#[test]
fn wind_pushes_it_without_tilting_it() {
    let mut app = level(
        "[[object]]\nname = 'Wind'\nforce = [{ kind = 'global', type = 'force', strength = 200, direction = [1, 0, 0] }]\n",
    );
    let player = app.wait(2.0);
    assert!(player.feet.x > 2.0 && player.is_grounded);
    assert_eq!(player.up, Vec3::y());
}

#[test]
fn fallen_off_a_level_it_returns_to_where_it_last_stood() {
    let mut app = App::on_foot(&format!(
        "{AT_ORIGIN}{}",
        block("Ledge", [6.0, 1.0, 6.0], [0.0, -0.5, 0.0], "force = [{ kind = 'global' }]")
    ));
    assert!(!app.walk(AHEAD, 1.6).is_grounded);
    let player = app.wait(6.0);
    assert!(player.is_grounded);
    assert_near(player.feet, [0.0, 0.0, -2.7], 0.1);
    app.act("restart");
    assert_near(app.player().feet, [0.0; 3], 1e-3);
}

#[test]
fn a_side_on_area_holds_it_to_a_plane_and_lets_go_again() {
    let area =
        "[[object]]\nname = 'Area'\nposition = [8, 2, 0.5]\nside_on = { size = [10, 6, 4], camera = [0, 1, 9] }\n";
    let mut app = level(&(block("Roof", [10.0, 0.2, 4.0], [8.0, 4.1, 0.0], "") + area));
    assert!(app.refusal(json!({"do": "reverse_gravity"})).contains("side-on"));
    app.walk([1.0, 0.0], 1.5);
    assert!((app.walk([0.7, -0.7], 1.0).feet.z - 0.5).abs() < 1e-3);
    assert_near(vec3(&app.act("report")["camera"]["eye"]), [8.0, 3.0, 9.5], 1e-3);
    app.act("reverse_gravity");
    let above = app.wait(1.5);
    assert!(above.is_grounded && above.up.y < -0.9999 && (above.feet.y - 4.0).abs() < 0.01, "{above:?}");
    app.walk([1.0, 0.0], 3.0);
    let outside = app.wait(2.0);
    assert!(outside.is_grounded && outside.up.y > 0.999 && outside.feet.x > 13.0, "{outside:?}");
    assert_near(vec3(&app.act("report")["camera"]["eye"]), outside.feet + Vec3::y() * 1.62, 0.01);
    assert!((app.walk([1.0, 0.0], 1.0).feet.z - 0.5).abs() > 2.0);
}

#[test]
fn the_third_person_camera_stays_on_this_side_of_a_wall() {
    let mut app = level(&block("Wall", [20.0, 20.0, 0.2], [0.0, 0.0, 2.1], ""));
    app.step(json!({"do": "view", "third_person": true}));
    app.wait(1.0);
    assert!((1.5..1.95).contains(&vec3(&app.act("report")["camera"]["eye"]).z));
    let feet = app.walk(AHEAD, 3.0).feet;
    assert!(vec3(&app.act("report")["camera"]["eye"]).z - feet.z > 3.5);
}

#[test]
fn play_from_here_starts_on_what_the_camera_looks_at() {
    let mut app = App::of(FLOOR);
    app.camera([15.0, 8.0, 7.0], [5.0, 0.0, 7.0]);
    app.act("play_from_here");
    assert_eq!(app.act("report")["mode"], "walk");
    assert_near(app.player().feet, [5.0, 0.0, 7.0], 0.01);
    assert_near(app.player().forward, [-1.0, 0.0, 0.0], 0.01);
}

#[test]
fn what_comes_down_on_it_does_not_pass_through_it() {
    let mut app = level(&block("Press", [3.0, 0.5, 3.0], [0.0, 4.0, 0.0], "body = 'kinematic'\ntravel = [0, -3.7, 0]"));
    let player = app.wait(5.0);
    assert!(player.feet.y < 0.01 && player.feet.xz().amax() > 1.5, "{player:?}");
    let mut app = level(&block("Safe", [1.0; 3], [0.0, 6.0, 0.0], "body = 'dynamic'\nmass = 500"));
    assert_near(app.wait(3.0).feet, [0.0; 3], 0.01);
    assert!((app.object("Safe").position.y - 2.3).abs() < 0.05, "{:?}", app.object("Safe"));
}
