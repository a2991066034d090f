//! Getting about with the free camera, and coming back to where a project was left.

#![cfg(feature = "internals")]

use planetoid::internals::{Input, Steering};

use crate::common::*;

fn steer(app: &mut App, steering: Steering) {
    app.editor().update(&Input { steering, ..Input::default() });
}

/// Where the ray through this place of the view meets the cube's front.
fn on_front(app: &mut App, place: [f32; 2]) -> Vec3 {
    let ray = app.editor().view().ray(place.into());
    ray.at(ray.meet_plane(Vec3::z(), Vec3::z()).unwrap())
}

#[test]
fn the_point_under_the_pointer_stays_there_through_a_zoom_and_an_orbit() {
    for is_orthographic in [false, true] {
        let (mut app, place) = (App::of(CUBE), [0.15, 0.2]);
        app.step(json!({"do": "camera", "eye": [0, 0, 6], "target": [0, 0, 0], "orthographic": is_orthographic}));
        let (grabbed, grab) = (on_front(&mut app, place), Some(place.into()));
        steer(&mut app, Steering { turn: [0.4, 0.2].into(), grab, ..Steering::default() });
        assert!(vec3(&app.act("report")["camera"]["forward"]).x > 0.3);
        assert_near(on_front(&mut app, place), grabbed, 1e-3);
        for _ in 0..60 {
            steer(&mut app, Steering { zoom: 0.5, grab, ..Steering::default() });
        }
        assert_near(on_front(&mut app, place), grabbed, 1e-3);
        assert!((1.0..1.01).contains(&vec3(&app.act("report")["camera"]["eye"]).z));
    }
}

#[test]
fn while_painting_an_orbit_stops_at_the_model() {
    let mut app = App::of(CUBE);
    app.select("Cube");
    app.mode("paint");
    app.camera([0.0, 0.0, 1.3], [0.0; 3]);
    for _ in 0..40 {
        steer(&mut app, Steering { turn: [0.07, 0.0].into(), grab: Some([0.0; 2].into()), ..Steering::default() });
    }
    assert!((1.0..1.03).contains(&vec3(&app.act("report")["camera"]["eye"]).z));
}

#[test]
fn each_named_view_looks_along_an_axis_and_an_orthographic_one_has_no_perspective() {
    let mut app = App::of(CUBE);
    for (view, forward) in [
        ("back", [0.0, 0.0, 1.0]),
        ("left", [1.0, 0.0, 0.0]),
        ("right", [-1.0, 0.0, 0.0]),
        ("top", [0.0, -1.0, 0.0]),
        ("bottom", [0.0, 1.0, 0.0]),
        ("front", [0.0, 0.0, -1.0]),
    ] {
        app.step(json!({"do": "camera", "view": view}));
        assert_near(vec3(&app.act("report")["camera"]["forward"]), forward, 1e-5);
    }
    assert!(app.refusal(json!({"do": "camera", "eye": [1, 2, 3]})).contains("`target`"));

    app.mode("paint");
    app.step(json!({"do": "brush", "tool": "fill", "color": "#ff0000"}));
    app.drag_from([0.0, 0.0, 6.0], &[[0.0; 3]]);
    app.step(json!({"do": "view", "flat": true}));
    app.step(json!({"do": "camera", "eye": [0, 0, 6], "target": [0, 0, 0], "orthographic": true}));
    let width = |app: &mut App| {
        let picture = app.screenshot();
        (205..975).filter(|&x| is_red(&picture[(x, 300)])).count() as u32
    };
    let (plain, at_pivot) = (width(&mut app), project([0.0, 0.0, 6.0], [0.0; 3], [1.0, 0.0, 0.0]).0 - 640);
    assert!(plain.abs_diff(2 * at_pivot) <= 3, "{plain}");
    app.step(json!({"do": "view", "wireframe": true}));
    assert!(width(&mut app) < plain);
}

#[test]
fn a_project_resumes_where_it_was_left_when_a_script_asks() {
    let mut app = App::of(&format!("{CUBE}{FLOOR}"));
    app.step(json!({"do": "canvas", "object": "Cube", "channel": "roughness", "resolution": 64}));
    for name in ["Under", "Over"] {
        app.step(json!({"do": "add_layer", "name": name}));
    }
    app.step(json!({"do": "select_layer", "layer": "Under"}));
    app.mode("paint");
    app.step(json!({"do": "brush", "color": "#123456", "size": 0.37, "tool": "eraser"}));
    app.step(json!({"do": "camera", "eye": [3, 4, 5], "target": [0, 1, 0], "orthographic": true}));
    let [path, copy] = ["work.planetoid", "copy.planetoid"].map(|name| app.folder().path(name));
    app.step(json!({"do": "save", "path": path}));
    let (left, layers) = (app.act("report"), app.act("layers"));

    // A program that only passes the project on keeps the place in it.
    App::open(&[path]).step(json!({"do": "save", "path": copy}));
    let mut again = App::of("");
    again.step(json!({"do": "open", "path": copy}));
    let fresh = again.act("report");
    assert_eq!((&fresh["mode"], &fresh["selected"]), (&json!("edit"), &json!([])));
    again.act("resume");
    let resumed = again.act("report");
    for key in ["mode", "selected", "brush"] {
        assert_eq!(resumed[key], left[key], "{key}");
    }
    for key in ["eye", "forward", "up"] {
        assert_near(vec3(&resumed["camera"][key]), vec3(&left["camera"][key]), 1e-5);
    }
    assert_eq!((&resumed["camera"]["orthographic"], again.act("layers")), (&json!(true), layers));
}
