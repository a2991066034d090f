//! Gravity paint, paintballs, hands and the tour.

use crate::common::*;

/// A wall ahead at z = -4, a ceiling at 8, and no jetpack.
fn hall() -> App {
    let wall = "[[object]]\nname = 'Wall'\nshape = { kind = 'box', size = [12, 8, 1] }\nposition = [0, 4, -4.5]\n";
    App::of(&format!("{AT_ORIGIN}jetpack = false\n{FLOOR}{wall}"))
}

fn paint_path(app: &mut App, eye: [f32; 3], points: &[[f32; 3]]) {
    app.mode("paint");
    app.step(json!({"do": "preset", "name": "Gravity"}));
    app.drag_from(eye, points);
}

/// Plays one of the project's scripts, and returns the last answer.
fn play(app: &mut App, script: &str) -> Value {
    let answers = script.lines().map(|line| {
        let mut step: Value = serde_json::from_str(line).unwrap();
        if let Some(name) = step["path"].as_str() {
            step["path"] = json!(app.folder().path(name));
        }
        app.step(step)
    });
    answers.collect::<Vec<_>>().pop().unwrap()
}

#[test]
fn paint_pulls_from_straight_above_by_its_value_and_a_nearer_bare_floor_hides_nothing() {
    let folder = Folder::new();
    folder.write("corner.obj", "v -4 0 4\nv 4 0 4\nv 4 0 0\nv -4 0 0\nv 4 4 0\nv -4 4 0\nf 1 2 3 4\nf 4 3 5 6\n");
    let mut app = App::open(&[folder.scene(
        "[[object]]\nname = 'Corner'\nmodel = 'corner.obj'\nforce = [{ paint = 'sticky', strength = 10, range = 2 }]",
    )]);
    assert_eq!(app.probe([0.0, 0.5, 1.5]), Vec3::zeros());
    app.mode("paint");
    app.step(json!({"do": "canvas", "object": "Corner", "channel": "sticky", "resolution": 256}));
    for (x, color, pull) in [(0.0, "#ffffff", 10.0), (2.5, "#808080", 5.02)] {
        app.step(json!({"do": "brush", "color": color, "size": 0.8, "hardness": 1}));
        app.drag_from([x, 0.5, 3.0], &[[x, 0.5, 0.0]]);
        assert_near(app.probe([x, 0.5, 1.5]), [0.0, 0.0, -pull], 0.02);
    }
    for beside in [[1.0, 0.5, 1.5], [0.0, 1.5, 1.0], [0.0, 0.5, 2.5]] {
        assert_eq!(app.probe(beside), Vec3::zeros(), "{beside:?}");
    }
    assert!(app.refusal(json!({"do": "force", "object": "Corner", "kind": "zone"})).contains("`paint`"));
}

#[test]
fn the_gravity_preset_sets_itself_up_and_undo_the_eraser_and_saving_work() {
    let (mut app, spot) = (hall(), [0.0, 3.0, -3.0]);
    let (down, sideways) = ([0.0, -9.81, 0.0], [0.0, 0.0, -9.81]);
    paint_path(&mut app, [0.0, 3.0, 4.0], &[[0.0, 0.2, -4.0], [0.0, 7.0, -4.0]]);
    assert_near(app.probe(spot), sideways, 1e-3);
    app.camera([0.0, 3.0, 6.0], [0.0, 3.0, -4.0]);
    let picture = app.screenshot();
    let [on, off] = [640, 860].map(|x| picture[(x, 300)].0.map(i32::from));
    assert!(on[2] - on[0] > off[2] - off[0] + 25, "{on:?} does not glow beside {off:?}");

    app.act("undo");
    assert_near(app.probe(spot), down, 1e-3);
    assert!(app.refusal(json!({"do": "flip", "object": "Wall"})).contains("no force"));
    app.act("redo");
    let path = app.folder().path("hall.planetoid");
    app.step(json!({"do": "save", "path": path}));
    assert_near(App::open(&[path]).probe(spot), sideways, 1e-3);

    app.step(json!({"do": "brush", "tool": "eraser", "hardness": 1}));
    app.drag_from([0.0, 3.0, 4.0], &[[0.0, 3.0, -4.0]]);
    assert_near(app.probe(spot), down, 1e-3);
    app.step(json!({"do": "brush", "tool": "brush"}));
    app.step(json!({"do": "preset", "name": "Round"}));
    assert_eq!(app.act("layers")["channel"], "base_color");
}

#[test]
fn the_walker_goes_up_a_painted_wall_and_down_again_without_jitter() {
    for paints_floor in [false, true] {
        let mut app = hall();
        paint_path(&mut app, [0.0, 3.0, 4.0], &[[0.0, 0.1, -4.0], [0.0, 7.5, -4.0]]);
        if paints_floor {
            app.drag_from([0.0, 6.0, 0.0], &[[0.0, 0.0, 1.0], [0.0, 0.0, -3.9]]);
        }
        app.mode("walk");
        for (sign, end) in [(1.0, Vec3::z()), (-1.0, Vec3::y())] {
            let tilts: Vec<f32> = (0..190).map(|_| app.walk([0.0, 1.0], 1.0 / 90.0).up.z * sign).collect();
            assert!(tilts.is_sorted_by(|before, after| *after > before - 1e-3), "{tilts:?}");
            let player = app.wait(1.0);
            assert!(player.is_grounded && (player.up - end).norm() < 1e-3, "{player:?}");
            assert_eq!(app.act("report")["player"]["on_paint"], sign > 0.0);
            app.step(json!({"do": "walk", "turn": 180}));
        }
        assert_near(app.walk([0.0, 1.0], 2.0).up, Vec3::z(), 1e-3);
    }
}

#[test]
fn a_path_leads_up_a_wall_of_a_real_level_and_beside_it_the_walker_falls() {
    let Some(level) = sample("gltf/Zdm2Level/zdm2.glb") else { return };
    let mut app = App::open(&[level]);
    let high = play(&mut app, include_str!("../zdm2-wall.jsonl"));
    let feet = vec3(&high["player"]["position"]);
    assert!(high["player"]["on_paint"] == true && vec3(&high["player"]["up"]).y.abs() < 0.05, "{}", high["player"]);
    app.walk([1.0, 0.0], 0.8);
    let fallen = app.wait(2.0);
    assert!(fallen.is_grounded && fallen.up.y > 0.999 && fallen.feet.y < feet.y - 2.0, "{fallen:?} from {feet}");
}

#[test]
fn the_rooms_door_is_reached_by_painting_and_not_otherwise() {
    let mut app = App::example("room");
    let end = play(&mut app, include_str!("../../scenes/room.jsonl"));
    let feet = vec3(&end["player"]["position"]);
    assert!(end["player"]["grounded"] == true && feet.z < -7.0 && (feet.y - 4.5).abs() < 0.05, "{}", end["player"]);

    let mut app = App::example("room");
    app.mode("walk");
    for leap in 0..40 {
        app.step(json!({"do": "walk", "move": [0, 1], "run": true, "jump": leap % 2 == 0, "turn": 17, "seconds": 0.5}));
        assert!(app.player().feet.y < 1.5);
    }
}

#[test]
fn a_persons_tour_takes_in_a_material_and_a_level() {
    let (mut app, mut goals) = (App::open(&[]), Vec::new());
    let played = Vec::from_iter(include_str!("../../scenes/tour-played.jsonl").lines());
    let lines = [
        &[r#"{"do": "tour", "whole": true}"#],
        &played[1..9],
        &played[13..16],
        &[r#"{"do": "add_layer", "smart": "Moss"}"#, played[25]],
        &played[16..23],
        &[
            r#"{"do": "add", "shape": {"kind": "sphere", "radius": 0.3}, "role": "pickup", "position": [0, 6.3, -1.5]}"#,
            r#"{"do": "mode", "mode": "walk"}"#,
            r#"{"do": "restart"}"#,
            r#"{"do": "walk", "move": [0, 1], "seconds": 1}"#,
        ],
    ];
    for line in lines.concat() {
        play(&mut app, line);
        goals.push(app.act("report")["tour"].as_str().unwrap_or("").to_owned());
    }
    goals.dedup();
    assert_eq!(
        goals.join(" "),
        "walk_under fly_to_torus paint_statue weather export paint_wall climb_wall add_pickup collect "
    );
}

#[test]
fn a_script_plays_the_tour_to_its_end() {
    let (mut app, mut goals) = (App::open(&[]), Vec::new());
    for line in include_str!("../../scenes/tour-played.jsonl").lines() {
        play(&mut app, line);
        goals.push(app.act("report")["tour"].clone());
    }
    goals.dedup();
    let wanted = json!([
        "walk_under",
        "fly_to_torus",
        "throw",
        "paint_statue",
        "paint_wall",
        "climb_wall",
        "resize_moon",
        "export",
        null
    ]);
    assert_eq!(json!(goals), wanted);
    for (action, goal) in [("start", json!("walk_under")), ("next", json!("fly_to_torus")), ("end", Value::Null)] {
        app.step(json!({"do": "tour", "action": action}));
        assert_eq!(app.act("report")["tour"], goal);
    }
}

fn shoot(app: &mut App, from: [f32; 3], velocity: [f32; 3]) -> Value {
    app.step(json!({"do": "shoot", "from": from, "velocity": velocity}))
}

/// Whether the base colour is red where a ray from `eye` meets the scene.
fn is_marked(app: &mut App, eye: Vec3, point: Vec3) -> bool {
    app.mode("paint");
    app.step(json!({"do": "brush", "tool": "eyedropper"}));
    app.drag_from(eye.into(), &[point.into()]);
    let color = app.act("report")["brush"]["color"].clone();
    app.step(json!({"do": "brush", "color": "#ff0000"}));
    color == "#ff0000"
}

#[test]
fn a_ball_curves_round_a_planet_and_lands_where_the_arc_said() {
    let mut app =
        App::of("[[object]]\nname = 'Planet'\nshape = { kind = 'sphere', radius = 3 }\nforce = [{ range = 20 }]\n");
    app.step(json!({"do": "brush", "color": "#ff0000", "size": 0.1, "hardness": 1}));
    let arc = shoot(&mut app, [0.0, 4.0, 0.0], [5.3, 1.6, 0.0]);
    let (landing, radius) = (vec3(&arc["landing"]), arc["radius"].as_f64().unwrap() as f32);
    assert!(arc["object"] == "Planet" && landing.y < -1.0, "{arc}");
    app.wait(4.0);
    // The mark's radius is twice the ball's, so these four are inside it only if its middle is within a ball's radius.
    let along = landing.cross(&Vec3::z()).normalize();
    for aside in [along, -along, Vec3::z(), -Vec3::z()] {
        assert!(is_marked(&mut app, landing * 2.0, landing + aside * radius));
        assert!(!is_marked(&mut app, landing * 2.0, landing + aside * radius * 3.0));
    }
}

#[test]
fn balls_do_not_tunnel_and_mark_what_moves_where_they_hit_it() {
    let sheet = "[[object]]\nname = 'Sheet'\nshape = { kind = 'box', size = [2, 2, 0.001] }\nbody = 'kinematic'\ntravel = [0, 0, 40]\nperiod = 1\n";
    for (from, speed) in [(500.0, -3000.0), (20.0, 0.0)] {
        let mut app = App::of(sheet);
        app.step(json!({"do": "brush", "color": "#ff0000", "size": 0.2, "hardness": 1}));
        app.step(json!({"do": "simulate", "on": true}));
        shoot(&mut app, [0.5, 0.5, from], [0.0, 0.0, speed]);
        app.wait(0.4);
        app.act("reset");
        assert!(is_marked(&mut app, vector![0.5, 0.5, 3.0], vector![0.5, 0.5, 0.0]), "at {speed}");
    }
}

#[test]
fn a_burst_is_one_step_what_is_locked_takes_no_mark_and_balls_expire() {
    let mut app = App::of(CUBE);
    for pause in [0.1, 0.1, 1.0, 0.1, 1.0] {
        shoot(&mut app, [pause / 2.0, 0.0, 3.0], [0.0, 0.0, -10.0]);
        app.wait(pause);
    }
    assert_eq!(
        [(); 3].map(|()| app.act("undo")["step"].clone()),
        [json!("Paintballs"), json!("Paintballs"), Value::Null]
    );

    app.step(json!({"do": "canvas", "object": "Cube"}));
    for lock in [json!({"do": "set_layer", "locked": true}), json!({"do": "set", "object": "Cube", "locked": true})] {
        app.step(lock);
        shoot(&mut app, [0.0, 0.0, 3.0], [0.0, 0.0, -10.0]);
        app.wait(1.0);
        assert!(app.act("undo")["step"].as_str().unwrap().starts_with("Change"));
    }

    (0..300).for_each(|_| _ = shoot(&mut app, [0.0, 0.0, 3.0], [0.0, 0.0, 1.0]));
    assert_eq!(app.act("report")["paintballs"], 128);
    app.wait(8.1);
    assert_eq!(app.act("report")["paintballs"], 0);
}

const CRATE: &str =
    "[[object]]\nname = 'Crate'\nshape = { kind = 'box', size = [0.6, 0.6, 0.6] }\nbody = 'dynamic'\nmass = 20\n";

#[test]
fn what_is_held_follows_turns_and_still_collides() {
    let wall = "[[object]]\nname = 'Wall'\nshape = { kind = 'box', size = [12, 8, 0.2] }\nposition = [0, 4, -6.1]\n";
    let mut app = App::on_foot(&format!("{AT_ORIGIN}{FLOOR}{wall}{CRATE}position = [0, 0.3, -2]\n"));
    assert!(app.refusal(json!({"do": "pick_up"})).contains("nothing within reach"));
    assert!(app.refusal(json!({"do": "pick_up", "object": "Wall"})).contains("not a dynamic body"));
    app.step(json!({"do": "walk", "look": -35, "seconds": 0.1}));
    app.act("pick_up");
    app.step(json!({"do": "walk", "look": 35, "seconds": 0.5}));
    let before = app.object("Crate");
    assert!(before.position.y > 1.0 && app.act("report")["player"]["holding"] == "Crate");
    app.step(json!({"do": "turn_held", "degrees": [0, 90, 0]}));
    app.wait(0.5);
    let turned = app.object("Crate");
    assert!((turned.rotation.angle_to(&before.rotation).to_degrees() - 90.0).abs() < 0.5);
    assert_near(turned.position, before.position, 0.01);

    app.walk([0.0, 1.0], 1.7);
    assert!((-5.75..-5.4).contains(&app.object("Crate").position.z), "{:?}", app.object("Crate"));
    app.walk([0.0, -1.0], 1.0);
    app.act("put_down");
    app.wait(2.0);
    assert!((app.object("Crate").position.y - 0.3).abs() < 0.02);
    assert_eq!(app.act("report")["undo"], Value::Null);
}

#[test]
fn a_thrown_crate_goes_into_orbit() {
    let planet = "[[object]]\nname = 'Planet'\nshape = { kind = 'sphere', radius = 6 }\nforce = [{ range = 8 }]\n";
    let mut app = App::on_foot(&format!("[player]\nposition = [0, 6, 0]\n{planet}{CRATE}position = [0, 6.3, -1.2]\n"));
    app.step(json!({"do": "pick_up", "object": "Crate"}));
    app.step(json!({"do": "walk", "look": 12, "seconds": 0.5}));
    app.act("throw");
    app.walk([1.0, 0.0], 1.0);
    let places: Vec<Vec3> = (0..60).map(|_| (app.wait(0.25), app.object("Crate").position).1).collect();
    assert!(places.iter().all(|place| (6.5..9.0).contains(&place.norm())), "{places:?}");
    assert!(places.windows(2).map(|pair| pair[0].angle(&pair[1])).sum::<f32>() > 2.0 * std::f32::consts::TAU);
}

#[test]
fn the_brush_goes_along_on_foot() {
    let mut app = App::of(
        "[player]\nposition = [0, 3, 0]\n[[object]]\nname = 'Planet'\nshape = { kind = 'sphere', radius = 3 }\nforce = [{}]\n",
    );
    app.mode("walk");
    app.mode("paint");
    app.step(json!({"do": "brush", "color": "#ff0000", "size": 0.4}));
    let under = app.walk([0.0, 1.0], 4.0);
    assert!(under.up.y < -0.8 && under.is_grounded, "{under:?}");
    app.drag_from((under.feet * 1.5).into(), &[under.feet.into()]);
    assert!(is_marked(&mut app, under.feet * 1.5, under.feet) && app.player().is_grounded);
}

#[test]
fn one_stroke_of_gravity_goes_from_the_floor_onto_the_wall_as_one_step() {
    let mut app = hall();
    let path = [[0.0, 0.0, -1.0], [0.0, 0.0, -3.0], [0.0, 1.0, -4.0], [0.0, 3.0, -4.0], [0.0, 7.0, -4.0]];
    paint_path(&mut app, [0.0, 4.0, 4.0], &path);
    for height in [2.0, 6.0] {
        assert_near(app.probe([0.0, height, -3.0]), [0.0, 0.0, -9.81], 1e-3);
    }
    assert_eq!([(); 2].map(|()| app.act("undo")["step"].clone()), [json!("Paint"), Value::Null]);
}

#[test]
fn with_several_objects_selected_a_stroke_paints_the_one_that_it_hits() {
    let mut app = hall();
    app.step(json!({"do": "select", "objects": ["Wall", "Floor"]}));
    app.mode("paint");
    app.drag_from([0.0, 3.0, 4.0], &[[0.0, 3.0, -4.0]]);
    let report = app.act("report");
    assert!(report["selected"] == json!(["Wall"]) && report["undo"] == "Paint", "{report}");
}
