//! Moving things by hand, the clipboard, groups, and props that belong to their planet.

use crate::common::*;

const PLANET: &str = "[[object]]\nname = 'Planet'\nshape = { kind = 'sphere', radius = 5 }\nforce = [{ range = 5 }]\n";

fn parent_of(app: &mut App, name: &str) -> Value {
    let report = app.act("report");
    report["objects"].as_array().unwrap().iter().find(|object| object["name"] == name).unwrap()["parent"].clone()
}

#[test]
fn a_drag_on_the_middle_of_a_coin_moves_it_from_any_distance_and_side() {
    let Some(path) = sample("gltf/KenneyPlatformer/coin.glb") else { return };
    let mut app = App::open(&[path]);
    app.select("coin");
    let middle = vector![0.0, 0.2, 0.0];
    for distance in [2.0, 6.0, 15.0] {
        for side in [Vec3::z(), Vec3::x(), vector![0.5, 0.5, 0.7], vector![0.1, 0.15, 1.0]] {
            let (eye, aside) = (middle + side.normalize() * distance, side.cross(&Vec3::y()).normalize());
            app.drag_from(eye.into(), &[middle.into(), (middle + aside).into()]);
            let coin = app.object("coin");
            assert_eq!((coin.scale, coin.rotation), (Vec3::repeat(1.0), Quat::identity()), "{distance} m, {side}");
            assert_near(coin.position, aside, 0.12);
            app.act("undo");
        }
    }
    assert_eq!(app.act("duplicate")["name"], "coin 2");
    assert_eq!(app.act("duplicate")["name"], "coin 3");
}

#[test]
fn an_arrow_a_square_and_a_lock_keep_a_move_to_their_axes() {
    let mut app = App::of(CUBE);
    app.select("Cube");
    app.step(json!({"do": "frame_options", "movers": true}));
    // From here a handle's size is 0.08 m.
    let eye = [0.0, 0.0, 10.0];
    for (from, expected) in [([1.6, 0.0, 0.0], [2.0, 0.0, 0.0]), ([1.31, 1.31, 0.0], [2.0, 1.0, 0.0])] {
        app.drag_from(eye, &[from, [from[0] + 2.0, from[1] + 1.0, 0.0]]);
        assert_near(app.object("Cube").position, expected, 0.05);
        app.act("undo");
    }
    app.step(json!({"do": "set", "object": "Cube", "rotation": [0, 0, 0.382_683, 0.923_88]}));
    app.step(json!({"do": "frame_options", "space": "own", "lock": "x"}));
    app.drag_from(eye, &[[0.0; 3], [2.0, 0.0, 0.0]]);
    let along = app.object("Cube").position;
    assert!(along.x > 0.8 && (along.x - along.y).abs() < 1e-3, "{along}");
    app.act("undo");
    app.drag_from(eye, &[[0.0; 3], [2.0, 0.0, 0.0]]);
    assert!(app.object("Cube").position.y.abs() < 1e-3);
}

#[test]
fn a_light_cannot_be_scaled_by_its_frame() {
    let mut app = App::of("[[object]]\nname = 'Lamp'\nlight = {}\n");
    app.select("Lamp");
    app.step(json!({"do": "drag", "points": [[0.5, 0.5, 0.5], [2, 2, 2]]}));
    assert_eq!(app.object("Lamp").scale, Vec3::repeat(1.0));
}

#[test]
fn what_is_cut_is_pasted_into_another_scene_with_its_children_and_its_paint() {
    let child = "[[object]]\nname = 'Knob'\nparent = 'Cube'\nposition = [0, 2, 0]\nshape = { kind = 'sphere' }\n";
    let mut app =
        App::of(&format!("[[object]]\nname = 'Shelf'\nposition = [5, 0, 0]\n{CUBE}parent = 'Shelf'\n{child}"));
    assert!(app.refusal(json!({"do": "paste"})).contains("nothing has been copied"));
    app.mode("paint");
    app.step(json!({"do": "brush", "color": "#ff0000", "size": 0.5}));
    app.drag_from([5.0, 0.0, 9.0], &[[5.0, 0.0, 0.0]]);
    let paint = app.export();
    app.act("copy");
    assert_eq!(app.act("paste")["names"], json!(["Cube 2"]));
    assert_eq!(parent_of(&mut app, "Cube 2"), "Shelf");
    app.select("Cube");
    app.act("cut");
    app.act("new");
    assert_eq!(app.act("paste")["names"], json!(["Cube"]));
    assert_near(app.object("Knob").position, [5.0, 2.0, 0.0], 1e-5);
    assert_eq!((parent_of(&mut app, "Cube"), app.export()), (Value::Null, paint));
}

#[test]
fn a_group_holds_all_that_was_selected_where_it_was_and_is_moved_as_one() {
    let mut app = App::of(&format!("{CUBE}position = [9, 0, 0]\n{PLANET}"));
    app.act("select_all");
    assert_eq!(app.step(json!({"do": "group", "name": "Both"}))["name"], "Both");
    assert_eq!([parent_of(&mut app, "Cube"), parent_of(&mut app, "Planet")], ["Both", "Both"]);
    assert_near(app.object("Cube").position, [9.0, 0.0, 0.0], 1e-5);
    app.step(json!({"do": "frame_options", "movers": true}));
    app.drag_from([9.0, 0.0, 40.0], &[[9.0, 0.3, 1.0], [9.0, 3.3, 1.0]]);
    assert_near(app.object("Planet").position, [0.0, 3.0, 0.0], 0.05);
    app.step(json!({"do": "reparent", "objects": ["Cube", "Planet"]}));
    assert_eq!([parent_of(&mut app, "Cube"), parent_of(&mut app, "Planet")], [Value::Null, Value::Null]);
}

#[test]
fn a_prop_stands_on_its_planet_slides_over_it_to_another_and_goes_along() {
    let mut app = App::of(&format!("{PLANET}{}position = [14, 0, 0]\n", PLANET.replace("Planet", "Other")));
    let post = json!({"kind": "box", "size": [0.6, 1, 0.6]});
    app.step(json!({"do": "add", "name": "Post", "shape": post, "onto": [0, 0, 30, 0, 0, -1]}));
    assert_near(app.object("Post").position, [0.0, 0.0, 5.5], 0.03);
    assert_eq!(parent_of(&mut app, "Post"), "Planet");

    app.step(json!({"do": "frame_options", "slide": true}));
    app.drag_from([0.0, 0.0, 30.0], &[[0.0, 0.0, 6.0], [0.0, 2.5, 6.0]]);
    let post = app.object("Post");
    assert!(post.position.y > 2.0 && (post.position.norm() - 5.5).abs() < 0.03, "{}", post.position);
    assert_near(post.rotation * Vec3::y(), post.position.normalize(), 0.02);

    app.drag_from([0.0, 0.0, 30.0], &[post.position.into(), [13.0, 0.0, 5.5]]);
    assert_eq!(parent_of(&mut app, "Post"), "Other");
    let before = app.object("Post").position;
    app.step(json!({"do": "set", "object": "Other", "position": [14, 7, 0]}));
    assert_near(app.object("Post").position, before + Vec3::y() * 7.0, 1e-4);
}

#[test]
fn a_new_planet_keeps_clear_of_its_neighbours_and_takes_the_start_along() {
    let mut app =
        App::of(&format!("{}{CUBE}position = [7, 0, 0]\n", PLANET.replace("range = 5", "range = 1, falloff = 0")));
    app.step(json!({"do": "add", "name": "Flag", "shape": {"kind": "box", "size": [0.2, 1, 0.2]}, "onto": [7.5, 9, 0, 0, -1, 0]}));
    app.step(json!({"do": "make_planet", "object": "Cube", "make_room": true}));
    let cube = app.object("Cube").position;
    assert!(cube.x >= 5.0 + 4.0 + 10.0 && cube.x < 21.0, "{cube}");
    assert_near(app.object("Flag").position, cube + vector![5.0, 10.5, 0.0], 1e-3);
    app.step(json!({"do": "set", "object": "Cube", "position": [0, 60, 0]}));
    app.mode("walk");
    assert_near(app.player().feet, [0.0, 70.0, 0.0], 0.02);

    app.mode("edit");
    app.step(json!({"do": "add", "name": "Third", "shape": {"kind": "sphere", "radius": 3}, "force": [{}], "onto": [0, 0, 30, 0, 0, -1]}));
    assert!(app.object("Third").position.norm() >= 12.0 && parent_of(&mut app, "Third").is_null());
}

#[test]
fn a_drag_on_the_body_passes_by_a_handle_that_is_behind_it() {
    let mut app = App::of(CUBE);
    app.select("Cube");
    app.drag_from([3.0, 4.0, 9.0], &[[-1.0, 0.07, 0.0], [1.0, 0.07, 0.0]]);
    assert!(app.object("Cube").scale == Vec3::repeat(1.0) && app.object("Cube").position.x > 1.0);
}

#[test]
fn a_prop_is_put_against_a_wall_and_keeps_its_shape_on_a_stretched_one() {
    let mut app = App::of(&format!("{FLOOR}{CUBE}scale = [10, 2, 1]\nposition = [0, 2, 0]\n"));
    app.step(
        json!({"do": "add", "name": "Sign", "shape": {"kind": "box", "size": [1, 1, 1]}, "onto": [3, 2, 9, 0, 0, -1]}),
    );
    let sign = app.object("Sign");
    assert_near(sign.position, [3.0, 2.0, 1.5], 1e-4);
    assert_near(sign.scale, [1.0; 3], 1e-4);
    assert_eq!(parent_of(&mut app, "Sign"), "Cube");
    app.step(json!({"do": "frame_options", "slide": true}));
    app.step(json!({"do": "drag", "points": [[3.5, 2.5, 1.5], [2.5, 2.5, 1.5]]}));
    assert!(app.object("Sign").rotation.angle() > 1.5);
    assert_near(app.object("Sign").scale, [1.0; 3], 1e-3);
}

#[test]
fn a_start_that_is_a_position_goes_along_with_its_planet_into_the_saved_file() {
    let mut app = App::of(&format!("[player]\nposition = [0, 5, 0]\n{PLANET}{CUBE}position = [9, 0, 0]\n"));
    let start_in_file = |app: &mut App| {
        let path = app.folder().path("saved.toml");
        app.step(json!({"do": "save", "path": path}));
        App::open(&[path]).player().feet
    };
    app.step(json!({"do": "set", "object": "Cube", "position": [30, 0, 0]}));
    assert_near(start_in_file(&mut app), [0.0, 5.0, 0.0], 0.02);
    app.step(json!({"do": "set", "object": "Planet", "position": [0, 40, 0], "scale": [2, 2, 2]}));
    assert_near(start_in_file(&mut app), [0.0, 50.0, 0.0], 0.04);
    app.act("undo");
    assert_near(start_in_file(&mut app), [0.0, 5.0, 0.0], 0.02);
}

#[test]
fn the_automatic_start_keeps_its_marker_through_an_edit_and_then_catches_up() {
    let mut app = App::of(FLOOR);
    app.camera([0.0, 3.0, 14.0], [0.0; 3]);
    let marker_top = |app: &mut App| {
        let picture = app.screenshot();
        let mut marked = picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 == [0x5f, 0xe3, 0xc0, 255]);
        marked.next().expect("the start has no marker").1
    };
    app.step(json!({"do": "wait", "seconds": 0.05}));
    let before = marker_top(&mut app);
    app.step(json!({"do": "set", "object": "Floor", "position": [0, 1, 0]}));
    assert!(marker_top(&mut app) <= before);
    app.step(json!({"do": "wait", "seconds": 0.05}));
    assert!(marker_top(&mut app) + 60 < before);
}

#[test]
fn gravitys_up_is_away_from_the_planet_however_the_object_is_turned() {
    let mut app = App::of(&format!("{PLANET}{CUBE}position = [6, 6, 0]\n"));
    app.select("Cube");
    app.step(json!({"do": "frame_options", "space": "gravity", "lock": "y"}));
    app.drag_from([6.0, 6.0, 20.0], &[[6.0, 6.0, 0.0], [6.0, 8.0, 0.0]]);
    assert_near(app.object("Cube").position, [7.0, 7.0, 0.0], 0.1);
}

#[test]
fn the_building_tour_ends_with_a_new_planet() {
    let mut app = App::open(&[]);
    app.step(json!({"do": "tour", "action": "start", "building": true}));
    (0..8).for_each(|_| _ = app.step(json!({"do": "tour", "action": "next"})));
    app.step(json!({"do": "add", "name": "Rock", "shape": {"kind": "sphere"}, "position": [0, 60, 0]}));
    assert_eq!(app.act("report")["tour"], "add_planet");
    app.step(json!({"do": "make_planet", "object": "Rock"}));
    assert!(app.act("report")["tour"].is_null());
}
