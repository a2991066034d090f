//! Producers as a scene file and the steps set them, acting on bodies.

use crate::common::*;

fn ball(name: &str, x: f32, more: &str) -> String {
    format!(
        "[[object]]\nname = '{name}'\nshape = {{ kind = 'sphere', radius = 0.2 }}\nposition = [{x}, 0, 0]\nbody = 'dynamic'\n{more}\n"
    )
}

fn playing(toml: &str) -> App {
    let mut app = App::of(toml);
    app.step(json!({"do": "simulate", "on": true}));
    app
}

fn velocity(app: &mut App, name: &str) -> Vec3 {
    vec3(
        &app.act("report")["objects"].as_array().unwrap().iter().find(|object| object["name"] == name).unwrap()["velocity"],
    )
}

#[test]
fn each_mode_changes_velocity_by_its_own_rule() {
    for (mode, gained) in
        [("force", 9.0 / 90.0 / 4.0), ("acceleration", 9.0 / 90.0), ("impulse", 9.0 / 4.0), ("velocity_change", 9.0)]
    {
        let field = format!(
            "[[object]]\nname = 'Field'\nforce = [{{ kind = 'global', type = '{mode}', strength = 9, direction = [2, 0, 0] }}]\n"
        );
        let mut app = playing(&(field + &ball("Ball", 0.0, "mass = 4")));
        app.wait(3.0 / 90.0);
        assert_near(velocity(&mut app, "Ball"), [3.0 * gained, 0.0, 0.0], gained * 1e-3);
    }
}

#[test]
fn layers_and_switches_decide_who_is_moved() {
    let field = "[[object]]\nname = 'Field'\nforce = [{ kind = 'global', layers = [2] }]\n".to_owned();
    let balls = [
        ("Other", ""),
        ("Masked in", "layer = 2"),
        ("Ignoring", "ignore_masks = true"),
        ("Deaf", "layer = 2\nreceives_forces = false"),
    ];
    let mut app =
        playing(&balls.iter().zip(0_u8..).fold(field, |toml, ((name, more), x)| toml + &ball(name, x.into(), more)));
    app.wait(1.0);
    assert_eq!(balls.map(|(name, _)| app.object(name).position.y < -4.0), [false, true, true, false]);
}

#[test]
fn a_crate_sleeps_until_its_own_field_changes() {
    let lift = "[[object]]\nname = 'Lift'\nforce = [{ kind = 'zone', shape = { kind = 'box', size = [4, 40, 4] }, direction = [0, 1, 0], enabled = false }]\n";
    let far = "[[object]]\nname = 'Far'\nposition = [20, 5, 0]\nbody = 'kinematic'\ntravel = [3, 0, 0]\nforce = [{ kind = 'point' }]\n";
    let mut app = playing(&format!("{FLOOR}{lift}{far}{CUBE}position = [0, 1.2, 0]\nbody = 'dynamic'\n"));
    app.wait(4.0);
    assert!(app.object("Cube").is_asleep);
    app.step(json!({"do": "force", "object": "Far", "strength": 3}));
    app.wait(0.05);
    assert!(app.object("Cube").is_asleep);
    app.step(json!({"do": "force", "object": "Lift", "enabled": true}));
    app.wait(1.0);
    assert!(app.object("Cube").position.y > 5.0);
}

#[test]
fn a_moving_producer_wakes_what_it_reaches() {
    let magnet = "[[object]]\nname = 'Magnet'\nposition = [20, 4, 0]\nbody = 'kinematic'\ntravel = [-20, 0, 0]\nperiod = 12\nforce = [{ kind = 'point' }]\n";
    let mut app = playing(&format!("{FLOOR}{magnet}{CUBE}position = [0, 1, 0]\nbody = 'dynamic'\n"));
    app.wait(3.0);
    assert!(app.object("Cube").is_asleep);
    app.wait(2.5);
    assert!(app.object("Cube").position.y > 2.0);
}

#[test]
fn bodies_fall_onto_every_side_of_a_world() {
    for shape in [
        "{ kind = 'sphere', radius = 2 }",
        "{ kind = 'box', size = [4, 4, 4] }",
        "{ kind = 'capsule', radius = 2, height = 8 }",
    ] {
        let mut app = playing(&format!(
            "[[object]]\nname = 'World'\nshape = {shape}\nforce = [{{}}]\n{}{}",
            ball("Left", -5.0, ""),
            ball("Right", 5.0, "")
        ));
        app.wait(3.0);
        assert_near(app.object("Left").position, [-2.2, 0.0, 0.0], 0.02);
        assert_near(app.object("Right").position, [2.2, 0.0, 0.0], 0.02);
    }
}

#[test]
fn a_collider_force_pulls_to_each_kind_of_collider() {
    let folder = Folder::new();
    let tetrahedron = |x: i32| {
        format!(
            "o T{x}\nv {x} {} -1\nv {x} {} -1\nv {x} 0 1\nv {} 0 0\nf -4 -2 -3\nf -4 -3 -1\nf -3 -2 -1\nf -2 -4 -1\n",
            x / 4,
            -x / 4,
            x * 3 / 4
        )
    };
    folder.write("pair.obj", tetrahedron(4) + &tetrahedron(-4));
    for (collider, point, direction) in [
        ("mesh", [1.0, 0.0, 0.0], [1.0, 0.0, 0.0]),
        ("compound", [-1.0, 0.0, 0.0], [-1.0, 0.0, 0.0]),
        ("hull", [1.0, 0.0, -3.0], [0.0, 0.0, 1.0]),
        ("box", [1.0, 3.0, 0.5], [0.0, -1.0, 0.0]),
        ("sphere", [3.0, 4.0, 0.0], [-0.6, -0.8, 0.0]),
        ("capsule", [0.0, 0.0, 6.0], [0.0, 0.0, -1.0]),
    ] {
        let toml = format!(
            "[[object]]\nname = 'Pair'\nmodel = 'pair.obj'\ncollider = '{collider}'\nforce = [{{ kind = 'collider', strength = 1 }}]\n"
        );
        assert_near(App::open(&[folder.scene(&toml)]).probe(point), direction, 1e-3);
    }
}

#[test]
fn forces_follow_their_object_and_a_mesh_can_stand_in() {
    let folder = Folder::new();
    folder.write("sheet.obj", "v -9 3 -9\nv 9 3 -9\nv 0 3 9\nf 1 3 2\n");
    let forces = "force = [{ model = 'sheet.obj', strength = 2 }, { kind = 'zone', shape = { kind = 'sphere', radius = 9 }, additive = true, strength = 1, direction = [1, 0, 0] }]";
    let mut app = App::open(&[folder.scene(&format!("{CUBE}visible = false\n{forces}"))]);
    assert_near(app.probe([0.0, 2.0, 0.0]), [1.0, 2.0, 0.0], 1e-4);
    app.step(json!({"do": "set", "object": "Cube", "position": [50, 0, 0], "rotation": [0, 0, 1, 0]}));
    assert_near(app.probe([0.0, 2.0, 0.0]), [0.0; 3], 0.0);
    assert_near(app.probe([50.0, -2.0, 0.0]), [-1.0, -2.0, 0.0], 1e-4);
}

#[test]
fn a_type_that_moves_nothing_can_be_probed_and_acted_on() {
    let scent = "[[force_type]]\nname = 'scent'\nmode = 'none'\n[[object]]\nname = 'Flower'\nposition = [3, 0, 0]\nforce = [{ kind = 'point', type = 'scent', strength = 2 }]\n";
    let mut app = playing(&(scent.to_owned() + &ball("Bee", 0.0, "mass = 4")));
    app.wait(1.0);
    assert_eq!(app.object("Bee").position, Vec3::zeros());
    let smelt = app.step(json!({"do": "probe", "point": [0, 0, 0], "type": "scent"}));
    assert_eq!(
        (&smelt["winner"], vec3(&smelt["value"]), vec3(&smelt["acceleration"])),
        (&json!("Flower"), Vec3::x() * 2.0, Vec3::zeros())
    );
    app.step(json!({"do": "push", "object": "Bee", "vector": smelt["value"]}));
    assert_near(velocity(&mut app, "Bee"), [0.5, 0.0, 0.0], 1e-5);
    assert!(app.refusal(json!({"do": "push", "object": "Flower", "vector": [1, 0, 0]})).contains("dynamic"));
}

#[test]
fn a_gravity_field_always_wins_and_can_be_flipped() {
    let mut app = App::example("gallery");
    assert_near(app.probe([8.0, 2.0, 0.0]), [0.0, 9.81, 0.0], 1e-4);
    app.step(json!({"do": "flip", "object": "Gravity field"}));
    assert_near(app.probe([8.0, 2.0, 0.0]), [0.0, -9.81, 0.0], 1e-4);
    app.act("undo");
    assert_eq!(app.step(json!({"do": "probe", "point": [8, 2, 0]}))["winner"], "Gravity field");
}

#[test]
fn a_bad_force_step_names_the_cause_and_changes_nothing() {
    let mut app = App::of(FLOOR);
    for (keys, wanted) in [
        (json!({"direction": [0, 0, 0]}), "direction: a direction cannot be zero"),
        (json!({"range": -1}), "range: -1 is out of range"),
        (json!({"strength": 1e39}), "not a finite number"),
        (json!({"type": "forse"}), "did you mean `force`?"),
        (json!({"strenght": 3}), "did you mean `strength`?"),
        (json!({"index": 1}), "no force at index 1"),
    ] {
        let mut step = json!({"do": "force", "object": "Floor", "invert": true});
        step.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        let error = app.refusal(step);
        assert!(error.starts_with("Floor: ") && error.contains(wanted), "{error}");
    }
    assert_near(app.probe([0.0, 1.0, 0.0]), [0.0, -9.81, 0.0], 1e-6);
    assert_eq!(app.act("report")["undo"], Value::Null);
}

#[test]
fn a_gravity_factor_scales_a_fall_and_outlasts_a_glb() {
    let feather = "[[object]]\nname = 'Feather'\nshape = { kind = 'sphere', radius = 0.1 }\nposition = [0, 50, 0]\nbody = 'dynamic'\n";
    let mut app = App::of(&format!("{FLOOR}{feather}gravity_factor = 0.25\n"));
    let path = app.folder().path("feather.glb");
    app.step(json!({"do": "export", "path": path}));
    for app in [&mut App::open(&[path]), &mut app] {
        app.step(json!({"do": "simulate", "on": true}));
        app.wait(2.0);
        assert_near(app.object("Feather").position, [0.0, 50.0 - 9.81 / 2.0, 0.0], 0.1);
    }
}
