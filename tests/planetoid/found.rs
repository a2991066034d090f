//! Faults that the monkey or the fuzzer found, each with the right result.

use crate::common::*;

fn saved(app: &mut App, name: &str) -> std::path::PathBuf {
    let path = app.folder().path(name);
    app.step(json!({"do": "save", "path": path}));
    path
}

#[test]
fn a_project_opens_after_the_last_mesh_of_a_planet_was_deleted() {
    let folder = Folder::new();
    folder.write("card.obj", "o Face\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    let mut app =
        App::open(&[folder.scene("[[object]]\nname = 'Card'\nmodel = 'card.obj'\nforce = [{}, { kind = 'global' }]")]);
    app.step(json!({"do": "delete", "object": "Face"}));
    assert_near(App::open(&[saved(&mut app, "card.planetoid")]).probe([0.2, 0.2, 1.0]), [0.0, -9.81, 0.0], 1e-4);
    app.act("undo");
    assert_near(app.probe([0.2, 0.2, 1.0]), [0.0, 0.0, -9.81], 1e-4);
}

#[test]
fn duplicated_layers_still_share_their_paint_once_reopened() {
    let mut app = App::of(CUBE);
    app.mode("paint");
    app.drag_from([0.0, 0.0, 5.0], &[[0.0, 0.0, 1.0]]);
    app.act("duplicate_layer");
    let first = saved(&mut app, "first.planetoid");
    let mut reopened = App::open(std::slice::from_ref(&first));
    assert!(std::fs::read(first).unwrap() == std::fs::read(saved(&mut reopened, "second.planetoid")).unwrap());
}

#[test]
#[cfg(feature = "internals")]
fn leaving_the_headset_in_the_middle_of_a_carry_puts_the_object_back() {
    use planetoid::internals::{Hand, Headset, Input, Pose, editor_of};

    let folder = Folder::new();
    let scene = folder.scene(&format!("{AT_ORIGIN}{FLOOR}{CUBE}position = [0, 1, -1.5]"));
    let mut session = planetoid::Session::open(&[scene]).unwrap();
    let editor = editor_of(&mut session);
    for (x, grip) in [(0.0, false), (0.0, false), (0.0, true), (0.3, true)] {
        let hand = Hand { aim: Pose::new(vector![x, 1.0, -0.52], Quat::identity()), grip, ..Hand::default() };
        let headset = Headset {
            head: Pose::new(Vec3::y() * 1.6, Quat::identity()),
            hands: [Some(hand), None],
            ..Headset::default()
        };
        editor.update(&Input { seconds: 0.01, headset: Some(headset), ..Input::default() });
    }
    assert!(editor.tools.is_in_gesture());
    editor.update(&Input::default());
    assert!(!editor.tools.is_in_gesture() && !editor.bench.project.is_unsaved());
}

#[test]
fn a_materials_colour_may_be_one_number_and_is_left_out_with_none_or_two() {
    let folder = Folder::new();
    folder.write("card.mtl", "newmtl grey\nKa\nKs 1 0\nKd 0.2\n");
    let mut app =
        App::open(&[folder.write("card.obj", "mtllib card.mtl\nusemtl grey\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")]);
    app.step(json!({"do": "canvas", "object": "card", "resolution": 256}));
    assert_eq!(app.export()[(9, 9)].0, [124, 124, 124, 255]);
}

#[test]
fn dense_meshes_in_each_other_pass_through_and_others_collide() {
    let ball = |name: &str, size: f32, rest: &str| {
        format!(
            "[[object]]\nname = '{name}'\nshape = {{ kind = 'sphere', radius = {size} }}\ncollider = 'mesh'\n{rest}\n"
        )
    };
    let play = |toml: String| {
        let mut app = App::of(&toml);
        app.step(json!({"do": "simulate", "on": true}));
        app.wait(1.0);
        app.object("Moving").position
    };
    let [inside, thrown] = ["velocity = [1, 0, 0]", "position = [-2.5, 0, 0]\nvelocity = [1, 0, 0]"]
        .map(|start| format!("body = 'dynamic'\n{start}"));
    assert_near(play(ball("Still", 0.01, "") + &ball("Moving", 0.01, &inside)), [1.0, 0.0, 0.0], 1e-3);
    assert!(play(ball("Still", 1.0, "") + &ball("Moving", 1.0, &thrown)).x < -1.9);
}

#[test]
fn a_merge_keeps_no_tile_that_is_clear() {
    let mut app = App::of(CUBE);
    app.step(json!({"do": "canvas", "object": "Cube", "resolution": 256}));
    app.step(json!({"do": "add_layer", "smart": "Snow"}));
    app.act("merge_down");
    let first = saved(&mut app, "first.planetoid");
    let mut reopened = App::open(std::slice::from_ref(&first));
    assert!(std::fs::read(first).unwrap() == std::fs::read(saved(&mut reopened, "second.planetoid")).unwrap());
}

#[test]
fn a_no_break_space_after_a_statements_name_does_not_hide_the_statement() {
    let folder = Folder::new();
    let model = folder.write("pasted.obj", "v 0 0 0\nv\u{a0}1 0 0\nv 0 1 0\nv 0 0 5\nf 1 2 3\n");
    let inspected =
        std::process::Command::new(env!("CARGO_BIN_EXE_planetoid")).arg("inspect").arg(model).arg("--json").output();
    let summary: Value = serde_json::from_slice(&inspected.unwrap().stdout).unwrap();
    assert_eq!(summary["bounds"]["max"], json!([1.0, 1.0, 0.0]));
}

#[test]
fn twins_wear_their_smart_material_once_and_still_go_into_a_scene_file() {
    let twin = CUBE.replace("'Cube'", "'Twin'\nlinked_to = 'Cube'");
    let mut app = App::of(&format!("{CUBE}smart = 'Snow'\n{twin}smart = 'Snow'\n"));
    app.select("Twin");
    let stack = app.act("layers")["stack"].as_array().unwrap().clone();
    assert_eq!(stack.iter().filter(|layer| layer["name"].as_str().unwrap().starts_with("Snow")).count(), 1);
    let mut reopened = App::open(&[saved(&mut app, "twins.planetoid")]);
    let text = std::fs::read_to_string(saved(&mut reopened, "twins.toml")).unwrap();
    assert_eq!(text.matches("smart = \"Snow\"").count(), 2);
}

#[test]
fn twins_cannot_wear_different_smart_materials() {
    let (folder, twin) = (Folder::new(), CUBE.replace("'Cube'", "'Twin'\nlinked_to = 'Cube'"));
    let path = folder.scene(&format!("{CUBE}smart = 'Snow'\n{twin}smart = 'Moss'\n"));
    let refusal = App::of("").refusal(json!({"do": "open", "path": path}));
    assert!(refusal.contains("object \"Twin\": linked objects share their paint"), "{refusal}");
}

#[test]
fn the_view_of_a_walker_that_is_very_far_away_is_still_somewhere() {
    let mut app = App::of("[player]\nposition = [1e8, 1e8, 1e8]\n");
    app.mode("walk");
    assert_near(vec3(&app.act("report")["camera"]["eye"]), [1e8; 3], 20.0);
}

#[test]
fn a_layer_that_its_objects_size_would_take_past_the_limit_is_refused_and_the_project_still_saves() {
    let parent = "[[object]]\nname = 'Parent'\nscale = [1e6, 1e6, 1e6]\n";
    for (keys, layer) in [
        ("scale = [1e6, 1e6, 1e6]\nparent = 'Parent'", json!({"do": "add_layer", "fill": {"base_color": "#ff0000"}})),
        ("scale = [1e9, 1e9, 1e9]", json!({"do": "add_layer", "smart": "Worn painted metal"})),
        ("scale = [1e-3, 1e-3, 1e-3]", json!({"do": "add_layer", "decal": {"text": "A", "position": [1e8, 0, 0]}})),
    ] {
        let shape = "shape = { kind = 'box', size = [1e3, 1e3, 1e3] }";
        let mut app = App::of(&format!("{parent}[[object]]\nname = 'Block'\n{shape}\n{keys}\n"));
        app.step(json!({"do": "canvas", "object": "Block", "resolution": 64}));
        let (before, refusal) = (app.act("layers"), app.refusal(layer));
        assert!(refusal.contains("would be beyond the limit of 1e9"), "{refusal}");
        assert_eq!(app.act("layers"), before);
        saved(&mut app, "block.planetoid");
    }
}
