use crate::common::*;

#[test]
fn simulating_is_not_editing() {
    let mut app = App::of(&format!("{FLOOR}{CUBE}position = [0, 5, 0]\nbody = 'dynamic'\n"));
    let height_after = |app: &mut App, step: Value| {
        app.step(step);
        app.object("Cube").position.y.round()
    };
    assert_eq!(height_after(&mut app, json!({"do": "wait", "seconds": 2})), 5.0);
    app.step(json!({"do": "simulate", "on": true}));
    assert_eq!(height_after(&mut app, json!({"do": "wait", "seconds": 2})), 1.0);
    assert_eq!((&app.act("report")["undo"], &app.act("report")["time"]), (&Value::Null, &json!(4.0)));
    assert_eq!(height_after(&mut app, json!({"do": "set", "object": "Cube", "color": "#ff0000"})), 1.0);
    assert_eq!(height_after(&mut app, json!({"do": "reset"})), 5.0);
    app.wait(2.0);
    app.act("keep");
    assert_eq!(height_after(&mut app, json!({"do": "reset"})), 1.0);
    assert_eq!(height_after(&mut app, json!({"do": "undo"})), 5.0);
}

#[test]
fn a_file_that_cannot_be_opened_leaves_the_scene_and_one_that_can_is_undone() {
    let mut app = App::of(CUBE);
    let (before, broken) = (app.act("report"), app.folder().write("broken.glb", "glTF\x02\0\0\0"));
    assert!(app.refusal(json!({"do": "open", "path": broken})).contains("broken.glb"));
    assert_eq!(app.act("report"), before);
    app.step(json!({"do": "example", "name": "orbits"}));
    app.object("Sun");
    app.act("undo");
    assert_eq!(app.act("report")["objects"], before["objects"]);
}

#[test]
fn objects_are_added_renamed_attached_and_deleted() {
    let mut app = App::of(&format!("{CUBE}position = [0, 3, 0]\n"));
    let added = app.step(
        json!({"do": "add", "name": "Cube", "shape": {"kind": "sphere"}, "parent": "Cube", "position": [1, 0, 0]}),
    );
    assert_eq!(added["name"], "Cube 2");
    assert!(app.refusal(json!({"do": "set", "object": "Cube 2", "name": "Cube"})).contains("another object"));
    assert!(app.refusal(json!({"do": "set", "object": "Cube", "parent": "Cube 2"})).contains("own parent"));
    app.step(json!({"do": "set", "object": "Cube 2", "name": "Moon"}));
    assert_eq!(app.object("Moon").position, vector![1.0, 3.0, 0.0]);
    app.step(json!({"do": "delete", "object": "Cube"}));
    assert_eq!(app.act("report")["objects"], json!([]));
    assert!(app.refusal(json!({"do": "select", "object": "Moon"})).contains("Moon"));
}

#[test]
fn one_history_serves_all_modes() {
    let mut app = App::of(CUBE);
    app.select("Cube");
    app.step(json!({"do": "drag", "points": [[1, 1, 1], [2, 2, 2]]}));
    app.mode("paint");
    app.drag_from([0.0, 0.0, 9.0], &[[0.0; 3], [1.0, 0.0, 0.0]]);
    app.mode("walk");
    assert_eq!([(); 3].map(|()| app.act("undo")["step"].clone()), [json!("Paint"), json!("Scale"), Value::Null]);
}

#[test]
fn a_duplicate_has_the_children_and_the_paint_and_goes_its_own_way() {
    let mut app = crate::layers::easel();
    app.step(json!({"do": "add", "name": "Child", "parent": "Quad", "position": [0, 3, 0]}));
    app.select("Quad");
    crate::layers::dab(&mut app, 0.5, 0.5);
    let painted = app.export();
    assert_eq!(
        ["Quad", "Quad 2"].map(|object| app.step(json!({"do": "duplicate", "object": object}))["name"].clone()),
        ["Quad 2", "Quad 3"]
    );
    assert!(app.export() == painted && app.object("Child 3").position.y == 3.0);
    crate::layers::dab(&mut app, -0.5, -0.5);
    assert!(app.export() != painted);
    app.select("Quad");
    assert!(app.export() == painted);
}

#[test]
fn reparenting_keeps_the_world_pose() {
    let base = "[[object]]\nname = 'Base'\nposition = [3, 1, 0]\nrotation = [0.2, 0.5, 0, 0.8]\nscale = [2, 2, 2]\n";
    let mut app =
        App::of(&format!("{base}{CUBE}position = [1, 2, 3]\nrotation = [0.3, 0, 0.1, 0.9]\nscale = [1, 2, -3]\n"));
    let before = app.object("Cube");
    for parent in [Some("Base"), None] {
        app.step(json!({"do": "reparent", "object": "Cube", "parent": parent}));
        let after = app.object("Cube");
        assert_near(after.position, before.position, 1e-4);
        assert_near(after.scale, before.scale, 1e-4);
        assert!(after.rotation.angle_to(&before.rotation) < 1e-3);
    }
}

#[test]
fn a_locked_object_is_not_picked_painted_or_deleted() {
    let mut app = App::of(&format!("{CUBE}locked = true\n"));
    app.select("Cube");
    app.step(json!({"do": "drag", "points": [[1, 1, 1], [2, 2, 2]]}));
    assert_eq!((app.object("Cube").scale.x, &app.act("report")["selected"]), (1.0, &json!([])));
    app.mode("paint");
    for step in [json!({"do": "drag", "rays": [[0, 0, 5, 0, 0, -1]]}), json!({"do": "delete", "object": "Cube"})] {
        assert_eq!(app.refusal(step), "Cube is locked");
    }
}

#[test]
fn bounce_and_friction_are_the_objects_own() {
    let end = |more: &str| {
        let mut app = App::of(&format!("{FLOOR}{CUBE}body = 'dynamic'\n{more}"));
        app.step(json!({"do": "simulate", "on": true}));
        app.wait(1.8);
        app.object("Cube").position
    };
    assert!(end("position = [0, 6, 0]").y < 1.05 && end("position = [0, 6, 0]\nbounce = 0.8").y > 2.5);
    let sliding = "position = [0, 1, 0]\nvelocity = [5, 0, 0]\n";
    assert!(end(&format!("{sliding}friction = 0")).x > end(sliding).x * 1.7);
}

#[test]
fn any_model_becomes_a_planet_with_the_player_on_it() {
    for toward in ["surface", "centre"] {
        let mut app = App::open(&[concat!(env!("CARGO_MANIFEST_DIR"), "/assets/crate.glb").into()]);
        app.step(json!({"do": "make_planet", "object": "crate", "toward": toward}));
        app.mode("walk");
        let start = app.wait(0.5);
        assert!(start.is_grounded && (9.0..10.1).contains(&start.feet.y), "{start:?}");
        assert_near(app.probe([0.0, -13.0, 0.0]), [0.0, 9.81, 0.0], 0.01);
        app.act("undo");
        assert_eq!(app.object("crate").scale.x, 1.0);
    }
}

#[test]
fn an_added_model_stands_on_what_the_camera_looks_at() {
    let mut app = App::of("[[object]]\nname = 'Planet'\nshape = { kind = 'sphere', radius = 5 }\nforce = [{}]\n");
    app.camera([20.0, 0.0, 0.0], [0.0; 3]);
    app.step(json!({"do": "import", "path": concat!(env!("CARGO_MANIFEST_DIR"), "/assets/crate.glb")}));
    assert_near(app.object("crate").position, [5.35, 0.0, 0.0], 0.01);
    assert_near(app.object("crate").rotation * Vec3::y(), [1.0, 0.0, 0.0], 0.01);
}
