use crate::common::*;

fn cube(more: &str) -> App {
    let mut app = App::of(&format!("{CUBE}{more}"));
    app.select("Cube");
    app
}

/// Each drag is done by a hand, and by rays from two places.
fn each_way(from: [f32; 3], to: [f32; 3], check: impl Fn(Placed)) {
    for eye in [None, Some([3.0, 4.0, 9.0]), Some([9.0, 5.0, 2.0])] {
        let mut app = cube("");
        match eye {
            Some(eye) => app.drag_from(eye, &[from, to]),
            None => _ = app.step(json!({"do": "drag", "points": [from, to]})),
        }
        check(app.object("Cube"));
    }
}

#[test]
fn a_corner_scales_about_the_opposite_one() {
    each_way([1.0, 1.0, 1.0], [2.0, 2.0, 2.0], |cube| {
        assert_near(cube.scale, [1.5; 3], 1e-3);
        assert_near(cube.position, [0.5; 3], 1e-3);
    });
}

#[test]
fn a_corner_scales_about_the_centre_by_choice() {
    let mut app = cube("");
    app.step(json!({"do": "drag", "points": [[1, 1, 1], [2, 2, 2]], "from_centre": true}));
    assert_near(app.object("Cube").scale, [2.0; 3], 1e-4);
    assert_near(app.object("Cube").position, [0.0; 3], 1e-4);
}

#[test]
fn an_edge_turns_about_the_centre() {
    each_way([1.0, 0.0, 1.0], [1.0, 0.0, -1.0], |cube| {
        assert_near(cube.rotation.scaled_axis(), [0.0, 90_f32.to_radians(), 0.0], 1e-3);
        assert_near(cube.position, [0.0; 3], 1e-4);
    });
}

#[test]
fn a_face_stretches_one_axis() {
    each_way([1.0, 0.0, 0.0], [3.0, 0.0, 0.0], |cube| {
        assert_near(cube.scale, [2.0, 1.0, 1.0], 1e-3);
        assert_near(cube.position, [1.0, 0.0, 0.0], 1e-3);
    });
}

#[test]
fn a_drag_is_one_undo_step_and_a_still_grab_is_none() {
    let mut app = cube("rotation = [0.1, 0.2, 0.3, 0.9]\n");
    let before = app.object("Cube");
    let corner = before.rotation * vector![1.0, 1.0, 1.0];
    let at = |factor: f32| <[f32; 3]>::from(corner * factor);
    app.step(json!({"do": "drag", "points": [at(1.0), at(1.0)]}));
    assert_eq!(app.act("report")["undo"], Value::Null);
    app.step(json!({"do": "drag", "points": [at(1.0), at(1.5), at(3.0), at(2.0)]}));
    let after = app.object("Cube");
    assert_near(after.scale, [1.5; 3], 1e-4);
    app.act("undo");
    assert_eq!(app.object("Cube"), before);
    app.act("redo");
    assert_eq!(app.object("Cube"), after);
}

#[test]
fn a_scale_of_zero_survives_a_move() {
    let mut app = cube("scale = [1, 0, 1]\n");
    app.step(json!({"do": "drag", "rays": [[0.4, 5, 0.3, 0, -1, 0], [2.4, 5, 0.3, 0, -1, 0]]}));
    assert_near(app.object("Cube").position, [2.0, 0.0, 0.0], 1e-4);
    assert_eq!(app.object("Cube").scale, vector![1.0, 0.0, 1.0]);
}

#[test]
fn an_edge_that_is_seen_nearly_edge_on_turns_smoothly() {
    let angle_at = |way: f32| {
        let mut app = cube("");
        app.drag_from([0.3, 0.2, 9.0], &[[1.0, 0.0, 1.0], [1.0 - way, (way * 3.0).sin() * 0.5, 1.0]]);
        app.object("Cube").rotation.scaled_axis().y
    };
    let angles: Vec<f32> = (0..12_u8).map(|step| angle_at(f32::from(step) * 0.2)).collect();
    assert!(angles.windows(2).all(|pair| (0.1..0.2).contains(&(pair[0] - pair[1]))), "{angles:?}");
}

#[test]
fn ten_thousand_turns_leave_a_unit_quaternion() {
    let mut app = cube("");
    let (mut rotation, turn) = (Quat::identity(), Quat::from_scaled_axis(Vec3::y() * 0.37));
    for count in 0..10_000 {
        let points = [rotation, rotation * turn].map(|rotation| <[f32; 3]>::from(rotation * vector![1.0, 0.0, 1.0]));
        app.step(json!({"do": "drag", "points": points}));
        rotation = if count % 100 == 0 { app.object("Cube").rotation } else { rotation * turn };
    }
    assert!((app.object("Cube").rotation.coords.norm() - 1.0).abs() < 1e-6);
    assert!(app.object("Cube").rotation.angle_to(&Quat::from_scaled_axis(Vec3::y() * 3700.0)) < 0.05);
}

#[test]
fn a_stretch_under_a_turned_parent_changes_only_the_objects_own_axis() {
    let mut app = cube("parent = 'Base'\n[[object]]\nname = 'Base'\nrotation = [0, 0.70710678, 0, 0.70710678]\n");
    app.step(json!({"do": "drag", "points": [[0, 0, -1], [0, 0, -3]]}));
    assert_near(app.object("Cube").scale, [2.0, 1.0, 1.0], 1e-4);
    assert_near(app.object("Cube").position, [0.0, 0.0, -1.0], 1e-4);
}

#[test]
fn the_corner_of_a_flat_quad_scales_it() {
    let mut app = App::of("[[object]]\nname = 'Quad'\nshape = { kind = 'plane', size = [2, 2] }\n");
    app.select("Quad");
    app.drag_from([0.0, 6.0, 3.0], &[[1.0, 0.0, 1.0], [2.0, 0.0, 2.0]]);
    assert_near(app.object("Quad").scale, [1.5; 3], 1e-3);
}

#[test]
fn a_corner_that_is_dragged_through_its_anchor_stops_at_the_smallest_scale() {
    let mut app = cube("");
    app.step(json!({"do": "drag", "points": [[1, 1, 1], [-4, -4, -4]]}));
    assert_near(app.object("Cube").scale, [0.001; 3], 1e-6);
}

#[test]
fn handles_sit_on_the_corners_at_their_usual_size_under_any_scale() {
    let handle_pixels = |scale: [f32; 3], distance: f32| {
        let mut app = cube(&format!("scale = {scale:?}\ncolor = '#000000'\n"));
        let eye = [distance * 0.2, distance * 0.5, distance];
        app.camera(eye, [0.0; 3]);
        let (x, y) = project(eye, [0.0; 3], scale);
        let around = image::imageops::crop_imm(&app.screenshot(), x - 15, y - 15, 31, 31).to_image();
        let is_handle = |pixel: &image::Rgba<u8>| pixel[0] > 130 && pixel[2] < pixel[0] / 2;
        assert!([(15, 15), (12, 12), (18, 18), (12, 18), (18, 12)].iter().all(|&at| is_handle(&around[at])));
        count(&around, is_handle) as f32
    };
    let ratio = handle_pixels([15.0, 6.0, 10.0], 60.0) / handle_pixels([1.0; 3], 6.0);
    assert!((0.8..1.25).contains(&ratio), "{ratio}");
}

#[test]
fn a_click_selects_the_model_first_and_then_its_node() {
    let folder = Folder::new();
    let model = "o Left\nv -2 0 0\nv -1 0 0\nv -2 1 0\nf 1 2 3\no Right\nv 1 0 0\nv 2 0 0\nv 1 1 0\nf 4 5 6\n";
    let mut app = App::open(&[folder.write("Pair.obj", model)]);
    for (x, selected) in [(1.3, json!(["Pair"])), (1.3, json!(["Right"])), (-1.7, json!(["Pair"])), (9.0, json!([]))] {
        app.drag_from([x, 0.3, 5.0], &[[x, 0.3, 0.0]]);
        assert_eq!(app.act("report")["selected"], selected);
    }
}

#[test]
fn snapping_takes_the_users_steps_and_scale_keeps_within_their_limits() {
    let mut app = cube("");
    app.step(json!({"do": "frame_options", "snap": true, "snap_factor": 0.5, "snap_degrees": 45, "snap_metres": 2, "largest": 3}));
    for (points, position, degrees, scale) in [
        (json!([[1, 1, 1], [2.2, 2.2, 2.2]]), 0.5, 0.0, 1.5),
        (json!([[1, 1, 1], [30, 30, 30]]), 2.0, 0.0, 3.0),
        (json!([[1, 0, 1], [1.4, 0, -0.2]]), 0.0, 45.0, 1.0),
        (json!([[0.5, 0.5, 0.5], [3, 2.2, 2]]), 2.0, 0.0, 1.0),
    ] {
        app.step(json!({"do": "drag", "points": points}));
        let cube = app.object("Cube");
        assert_near(
            vector![cube.position.y, cube.rotation.scaled_axis().y.to_degrees(), cube.scale.x],
            [position, degrees, scale],
            1e-3,
        );
        app.act("undo");
    }
}

#[test]
fn the_origin_can_be_the_pivot_and_a_move_can_keep_to_an_axis() {
    let folder = Folder::new();
    let mut app = App::open(&[folder.write("Wedge.obj", "v 1 1 1\nv 2 1 1\nv 1 2 1\nv 2 2 2\nf 1 2 3\nf 2 4 3\n")]);
    app.select("Wedge");
    app.step(json!({"do": "frame_options", "pivot": "origin", "axis": "x"}));
    app.step(json!({"do": "drag", "points": [[2, 2, 2], [4, 4, 4]]}));
    assert_near(app.object("Wedge").scale, [2.0; 3], 1e-4);
    assert_near(app.object("Wedge").position, [0.0; 3], 1e-4);
    app.drag_from([2.0, 2.5, 20.0], &[[2.5, 2.5, 2.0], [5.5, 2.6, 2.0]]);
    assert_near(app.object("Wedge").position, [3.0, 0.0, 0.0], 0.01);
}

#[test]
fn a_dropped_object_stands_on_the_underside_of_a_planet() {
    let mut app = cube(
        "position = [4, -16, 18]\n[[object]]\nname = 'Planet'\nshape = { kind = 'sphere', radius = 5 }\nforce = [{}]\n",
    );
    app.step(json!({"do": "frame_options", "drop": true}));
    app.drag_from([0.0, -18.0, 24.0], &[[4.5, -16.5, 19.0], [0.0, -3.0, 4.0]]);
    assert_near(app.object("Cube").position, [0.0, -3.6, 4.8], 0.02);
    assert_near(app.object("Cube").rotation * Vec3::y(), [0.0, -0.6, 0.8], 0.01);
}
