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
