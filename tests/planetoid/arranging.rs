//! Several objects at once, the knobs on forces, lights, the start and linked duplicates.

use crate::common::*;
use crate::layers::{dab, easel};

fn row_of_cubes() -> App {
    let cube = |(name, x): (&str, i8)| {
        format!("[[object]]\nname = '{name}'\nshape = {{ kind = 'box', size = [2, 2, 2] }}\nposition = [{x}, 0, 0]\n")
    };
    App::of(&[("A", -4), ("B", 0), ("C", 4)].map(cube).concat())
}

fn selected(app: &mut App) -> Value {
    app.act("report")["selected"].clone()
}

#[test]
fn a_click_with_shift_and_a_box_select_several() {
    let mut app = row_of_cubes();
    for (x, wanted) in [(-3.5, json!(["A"])), (4.5, json!(["A", "C"])), (-3.5, json!(["C"]))] {
        app.step(json!({"do": "drag", "add": true, "rays": [[x, 0.5, 9, 0, 0, -1]]}));
        assert_eq!(selected(&mut app), wanted);
    }
    app.camera([0.0, 0.0, 20.0], [0.0; 3]);
    app.drag_from([0.0, 0.0, 20.0], &[[-6.0, 3.0, 0.0], [1.5, -3.0, 0.0]]);
    assert_eq!(selected(&mut app), json!(["A", "B"]));
    app.act("delete");
    assert_eq!(app.act("report")["objects"].as_array().unwrap().len(), 1);
}

#[test]
fn a_drag_on_a_fresh_duplicate_leaves_the_original_where_it_is() {
    for keys in ["shape = { kind = 'box', size = [2, 2, 2] }", "light = {}"] {
        let mut app = App::of(&format!("[[object]]\nname = 'Thing'\n{keys}\n"));
        app.select("Thing");
        app.act("duplicate");
        let eye = [3.0, 4.0, 20.0];
        app.camera(eye, [0.0; 3]);
        app.drag_from(eye, &[[0.0; 3], [3.0, 0.0, 0.0], [5.0, 0.0, 0.0]]);
        assert_eq!(app.object("Thing").position, Vec3::zeros(), "{keys}");
        assert!(app.object("Thing 2").position.x > 4.0, "{keys}");
    }
}

#[test]
fn the_view_draws_back_from_a_new_object_that_would_fill_it() {
    let mut app = App::of("");
    app.camera([0.0, 0.0, 4.0], [0.0; 3]);
    app.step(
        json!({"do": "add", "name": "World", "shape": {"kind": "sphere", "radius": 3}, "onto": [0, 0, 4, 0, 0, -1]}),
    );
    let away = (vec3(&app.act("report")["camera"]["eye"]) - app.object("World").position).norm();
    assert!(away > 12.0, "{away}");
}

#[test]
fn one_frame_scales_turns_and_moves_several_as_one_step() {
    let mut app = row_of_cubes();
    app.step(json!({"do": "add", "name": "Child", "parent": "A", "position": [0, 1, 0]}));
    app.step(json!({"do": "select", "objects": ["A", "Child", "C"]}));
    let cases = [
        ([[5, 1, 1], [15, 3, 3]], [-3.0, 1.0, 1.0], [13.0, 1.0, 1.0], [2.0; 3]),
        ([[5, 0, 0], [15, 0, 0]], [-3.0, 0.0, 0.0], [13.0, 0.0, 0.0], [2.0, 1.0, 1.0]),
        ([[5, 0, 1], [1, 0, -5]], [0.0, 0.0, 4.0], [0.0, 0.0, -4.0], [1.0; 3]),
        ([[4, 0, 0], [4, 7, 0]], [-4.0, 7.0, 0.0], [4.0, 7.0, 0.0], [1.0; 3]),
    ];
    for (points, a, c, scale) in cases {
        app.step(json!({"do": "drag", "points": points}));
        assert_near(app.object("A").position, a, 1e-4);
        assert_near(app.object("C").position, c, 1e-4);
        assert_near(app.object("Child").scale, scale, 1e-4);
        assert_near(app.object("Child").position, Vec3::from(a) + Vec3::y() * scale[1], 1e-4);
        assert_eq!(app.object("B").position, Vec3::zeros());
        app.act("undo");
    }
    assert_eq!(app.act("report")["undo"], "Add");
}

#[test]
fn a_speck_has_room_between_its_handles_to_be_moved_and_scaled() {
    let (mut app, eye) = (App::of(CUBE), [0.0, 0.0, 500.0]);
    app.select("Cube");
    app.drag_from(eye, &[[0.0, 12.0, 0.0], [50.0, 12.0, 0.0]]);
    assert_near(app.object("Cube").position, [50.0, 0.0, 0.0], 0.1);
    app.act("undo");
    // Seven handles' sizes out, each 0.008 of the distance.
    app.step(
        json!({"do": "drag", "from_centre": true, "rays": [[0, 0, 500, 28, 28, -472], [0, 0, 500, 56, 56, -444]]}),
    );
    assert_near(app.object("Cube").scale, [2.0; 3], 0.01);
}

#[test]
fn knobs_set_a_forces_range_falloff_size_and_direction() {
    let zone = "{ kind = 'zone', shape = { kind = 'box', size = [4, 20, 6] }, override = true }";
    let mut app = App::of(&format!("{CUBE}force = [{{ range = 3, falloff = 2, strength = 10 }}, {zone}]\n"));
    app.select("Cube");
    app.drag_from([0.0, 3.0, 30.0], &[[4.0, 0.0, 0.0], [9.0, 0.0, 0.0]]);
    app.step(json!({"do": "drag", "points": [[11, 0, 0], [13, 5, 0]]}));
    assert_near(app.probe([11.0, 0.0, 0.0]), [-5.0, 0.0, 0.0], 1e-3);
    app.step(json!({"do": "drag", "points": [[0, 0, 3], [0, 0, 7]]}));
    assert_near(app.probe([0.0, 0.0, 6.5]), [0.0, -9.81, 0.0], 1e-3);
    app.step(json!({"do": "drag", "points": [[0, -13.8, 0], [5, 0, 0]]}));
    assert_near(app.probe([0.0, 0.0, 6.5]), [9.81, 0.0, 0.0], 1e-3);
    assert_eq!(app.act("undo")["step"], "Change force");
}

#[test]
fn the_start_is_an_object_that_is_clicked_moved_and_turned() {
    let mut app = App::of(&format!("{AT_ORIGIN}{FLOOR}"));
    app.step(json!({"do": "add", "name": "Start", "start": true, "position": [5, 0, 0], "rotation": [0, 1, 0, 1]}));
    app.step(json!({"do": "select"}));
    app.drag_from([5.0, 9.0, 0.0], &[[5.0, 0.0, 0.0], [8.0, 0.0, 0.0]]);
    assert_near(app.player().feet, [8.0, 0.0, 0.0], 0.01);
    assert_near(app.player().forward, [-1.0, 0.0, 0.0], 0.01);
    app.step(json!({"do": "player", "position": [1, 0, 2]}));
    assert_eq!(app.object("Start").position, vector![1.0, 0.0, 2.0]);
}

#[test]
fn a_spot_lights_only_its_cone_and_a_hidden_one_nothing() {
    let (mut app, eye) = (App::of(&format!("{FLOOR}color = '#808080'\n")), [0.0, 12.0, 12.0]);
    let light = json!({"kind": "spot", "color": "#ff0000", "intensity": 40, "outer_angle": 30, "inner_angle": 25});
    app.step(json!({"do": "add", "name": "Spot", "light": light, "position": [0, 3, 0], "rotation": [-1, 0, 0, 1]}));
    app.mode("paint");
    app.camera(eye, [0.0; 3]);
    for visible in [true, false] {
        app.step(json!({"do": "set", "object": "Spot", "visible": visible}));
        let picture = app.screenshot();
        let redness = |x: f32| picture[project(eye, [0.0; 3], [x, 0.0, 0.0])].0.map(i32::from);
        assert_eq!([1.0, 2.2].map(redness).map(|[red, green, ..]| red - green > 40), [visible, false]);
    }
}

#[test]
fn linked_duplicates_share_their_paint_through_a_save_until_one_is_made_unique() {
    let mut app = easel();
    app.step(json!({"do": "duplicate", "linked": true}));
    app.step(json!({"do": "set", "object": "Quad 2", "position": [9, 0, 0]}));
    let path = app.folder().path("linked.planetoid");
    app.step(json!({"do": "save", "path": path}));
    app.step(json!({"do": "open", "path": path}));
    let paint_first = |app: &mut App, x: f32| {
        app.select("Quad");
        dab(app, x, 0.0);
        let first = app.export();
        app.select("Quad 2");
        (count(&first, is_red), count(&app.export(), is_red))
    };
    app.step(json!({"do": "brush", "color": "#ff0000"}));
    let (first, second) = paint_first(&mut app, 0.5);
    assert!(first > 0 && second == first);
    app.act("make_unique");
    assert_eq!(paint_first(&mut app, -0.5), (first * 2, first));
}
