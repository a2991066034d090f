//! Skins, morph targets and clips: played, painted on, saved and exported.
//!
//! `rigged.gltf` is two squares of side 2 that face +Z. The arm hides the body until `Lift` has raised it by 3, and
//! `Swell` makes the body twice as wide. The body has the left half of the UVs.

use std::path::{Path, PathBuf};

use image::RgbaImage;

use crate::command_line::{inspect, planetoid};
use crate::common::*;
use crate::models::json_of;

fn changed(folder: &Folder, change: impl FnOnce(&mut Value)) -> PathBuf {
    let mut document: Value = serde_json::from_slice(&std::fs::read(seed("rigged.gltf")).unwrap()).unwrap();
    change(&mut document);
    folder.write("rigged.gltf", document.to_string())
}

fn ready_to_paint(uv: &str) -> App {
    let mut app = App::open(&[seed("rigged.gltf")]);
    app.mode("paint");
    app.step(json!({"do": "canvas", "object": "rigged", "resolution": 128, "uv": uv}));
    app.step(json!({"do": "brush", "color": "#ff0000", "size": 0.4, "hardness": 1}));
    app
}

fn dab(app: &mut App, [x, y]: [f32; 2]) {
    app.drag_from([x, y, 5.0], &[[x, y, 0.0]]);
}

/// From straight ahead, with about 18 pixels to a metre and the origin in the middle.
fn posed(folder: &Folder, file: &Path, clip: &str, time: &str) -> RgbaImage {
    let out = folder.path("posed.png");
    let ran = planetoid(
        &[
            &"render",
            &file,
            &"-o",
            &out,
            &"--size=200x200",
            &"--eye=0,0,12",
            &"--target=0,0,0",
            &"--clip",
            &clip,
            &"--time",
            &time,
        ],
        true,
    );
    assert!(ran.status == 0 && !ran.errors.contains("graphics"), "{}", ran.errors);
    read_png(out)
}

#[test]
fn paint_on_a_pose_stays_with_the_surface() {
    let mut app = ready_to_paint("keep");
    let halves = |image: RgbaImage| [32, 96].map(|x| is_red(&image[(x, 64)]));
    app.step(json!({"do": "animate", "object": "rigged", "clip": "Lift", "time": 1}));
    dab(&mut app, [0.0, 0.0]);
    assert_eq!(halves(app.export()), [true, false]);
    dab(&mut app, [0.0, 3.0]);
    assert_eq!(halves(app.export()), [true, true]);
    app.act("undo");
    app.act("undo");
    app.step(json!({"do": "animate", "object": "rigged", "clip": null}));
    dab(&mut app, [0.0, 0.0]);
    assert_eq!(halves(app.export()), [false, true]);
}

#[test]
fn a_joint_that_is_moved_by_hand_bends_the_skin_also_after_saving() {
    let mut app = ready_to_paint("keep");
    app.step(json!({"do": "set", "object": "Arm", "position": [4, 0, 0]}));
    app.step(json!({"do": "save", "path": app.folder().path("moved.planetoid")}));
    app.step(json!({"do": "open", "path": app.folder().path("moved.planetoid")}));
    app.mode("paint");
    dab(&mut app, [4.0, 0.0]);
    assert!(is_red(&app.export()[(96, 64)]));
}

#[test]
fn a_project_and_a_glb_keep_the_rig_after_an_unwrap() {
    let mut app = ready_to_paint("unwrap");
    app.step(json!({"do": "animate", "object": "rigged", "clip": "Lift", "time": 1}));
    dab(&mut app, [0.0, 3.0]);
    let [project, glb] = ["kept.planetoid", "kept.glb"].map(|name| app.folder().path(name));
    app.step(json!({"do": "save", "path": project}));
    let warnings =
        App::open(std::slice::from_ref(&project)).step(json!({"do": "export", "path": glb}))["warnings"].clone();
    assert_eq!((warnings, &json_of(&glb)["meshes"][0]["extras"]["targetNames"]), (json!([]), &json!(["Wide"])));
    for file in [project, glb] {
        assert_eq!(inspect(&file)["animations"], json!(["Lift", "Swell"]));
        let [low, high] = ["0.5", "1"].map(|time| posed(app.folder(), &file, "Lift", time));
        let is_dabbed = |picture: &RgbaImage| [100, 73, 45].map(|y| is_red(&picture[(100, y)]));
        assert_eq!([is_dabbed(&low), is_dabbed(&high)], [[false, true, false], [false, false, true]]);
        let wide = posed(app.folder(), &file, "Swell", "1");
        assert!(wide[(72, 100)] != high[(72, 100)] && wide[(55, 100)] == high[(55, 100)]);
    }
}

#[test]
fn a_clip_plays_over_and_over_and_stops_where_it_is() {
    let mut app = App::open(&[seed("rigged.gltf")]);
    app.step(json!({"do": "animate", "object": "rigged", "clip": "Lift", "time": 0.5, "play": true}));
    app.wait(0.8);
    assert_near(app.object("Arm").position, [0.0, 0.9, 0.0], 0.01);
    let paused = app.step(json!({"do": "animate", "object": "rigged", "play": false}));
    assert!((paused["time"].as_f64().unwrap() - 0.3).abs() < 0.003 && paused["duration"] == 1.0, "{paused}");
    app.wait(0.5);
    assert_near(app.object("Arm").position, [0.0, 0.9, 0.0], 0.01);
    assert!(app.refusal(json!({"do": "animate", "object": "rigged", "clip": "Lifd"})).contains("did you mean `Lift`"));
    assert!(
        App::of(CUBE)
            .refusal(json!({"do": "animate", "object": "Cube", "clip": "Lift"}))
            .contains("no animation clips")
    );
}

#[test]
fn a_damaged_rig_gives_a_warning_and_a_model_that_can_be_used() {
    type Change = fn(&mut Value);
    let faults: [(Change, &str); 6] = [
        (|json| json["skins"][0]["joints"][1] = 77.into(), "without its joint 1"),
        (|json| json["skins"][0]["joints"] = json!([1]), "a joint that does not exist"),
        (|json| json["nodes"][0]["skin"] = 5.into(), "skin 5 does not exist"),
        (|json| json["meshes"][0]["primitives"][0]["attributes"]["WEIGHTS_0"] = 0.into(), "do not sum to one"),
        (|json| json["animations"][0]["channels"] = json!([]), "the clip Lift is left out"),
        (|json| json["accessors"][6]["count"] = 0.into(), "has no keys"),
    ];
    for (change, words) in faults {
        let folder = Folder::new();
        let (file, out) = (changed(&folder, change), folder.path("out.glb"));
        assert!(inspect(&file)["warnings"].to_string().contains(words), "{words}: {}", inspect(&file));
        App::open(&[file]).step(json!({"do": "export", "path": out}));
        assert_eq!((&inspect(&out)["triangles"], &inspect(&out)["warnings"]), (&json!(4), &json!([])), "{words}");
    }
}

#[test]
fn copies_share_their_clips_in_a_glb_and_a_skin_without_its_joint_is_said_to_be_rigid() {
    let mut app = App::open(&[seed("rigged.gltf")]);
    let out = app.folder().path("two.glb");
    app.step(json!({"do": "duplicate", "object": "rigged"}));
    app.step(json!({"do": "export", "path": out}));
    let json = json_of(&out);
    let lengths = [&json["skins"], &json["animations"], &json["animations"][0]["channels"]]
        .map(|list| list.as_array().unwrap().len());
    assert_eq!(lengths, [2, 2, 2]);
    App::open(std::slice::from_ref(&out)).step(json!({"do": "animate", "object": "rigged 2", "clip": "Lift"}));
    app.step(json!({"do": "delete", "object": "Arm"}));
    assert!(
        app.step(json!({"do": "export", "path": out}))["warnings"][0]
            .as_str()
            .unwrap()
            .contains("Skin is written rigid")
    );
}

#[test]
fn an_fbx_brings_its_centimetres_its_skin_and_its_blend_shapes() {
    let (folder, file) = (Folder::new(), seed("input.fbx"));
    assert_eq!((&inspect(&file)["animations"], &inspect(&file)["warnings"]), (&json!(["Grow"]), &json!([])));
    assert_near(vec3(&inspect(&file)["bounds"]["max"]), [1.0, 1.0, 0.0], 1e-5);
    let is_tall = |time| [100, 70, 52].map(|y| is_red(&posed(&folder, &file, "Grow", time)[(100, y)]));
    assert_eq!([is_tall("0.5"), is_tall("1")], [[true, true, false], [true; 3]]);
}

#[cfg(feature = "internals")]
#[test]
fn the_sausage_matches_its_obj_at_frame_20() {
    let Some(file) = sample("fbx/Sausage/blender_279_sausage_7400_binary.fbx") else { return };
    let wanted = std::fs::read_to_string(file.with_file_name("blender_279_sausage_wiggle_20.obj")).unwrap();
    let point = |line: &str| Vec3::from_iterator(line.split_whitespace().map(|word| word.parse().unwrap()));
    let wanted: Vec<Vec3> = wanted.lines().filter_map(|line| line.strip_prefix("v ")).map(point).collect();
    let (mut app, name) = (App::open(std::slice::from_ref(&file)), "blender_279_sausage_7400_binary");
    let glb = app.folder().path(&format!("{name}.glb"));
    app.step(json!({"do": "export", "path": glb}));
    for app in [&mut App::open(&[glb]), &mut app] {
        app.step(json!({"do": "animate", "object": name, "clip": "Wiggle", "time": 20.0 / 24.0}));
        let (bench, mut found) = (&app.editor().bench, Vec::new());
        for (object, part) in
            bench.scene().shown().flat_map(|object| object.parts.iter().map(move |part| (object, part)))
        {
            let placement = bench.layout().placement(object.id);
            found.extend(bench.layout().mesh(object, part).positions.iter().map(|own| placement.point(*own)));
        }
        let gap = |point: &Vec3| found.iter().map(|own| (own - point).norm()).fold(f32::MAX, f32::min);
        let worst = wanted.iter().map(gap).fold(0.0, f32::max);
        assert!(worst < 1e-3, "{worst}");
    }
}

#[test]
fn the_mage_keeps_all_of_its_clips_and_its_tree() {
    let Some(file) = sample("gltf/KayKitMage/Mage.glb") else { return };
    let mut app = App::open(std::slice::from_ref(&file));
    let out = app.folder().path("Mage.glb");
    assert_eq!(app.step(json!({"do": "export", "path": out}))["warnings"], json!([]));
    let summary = |json: Value| {
        let mut names: Vec<_> = json["nodes"].as_array().unwrap().iter().map(|node| node["name"].to_string()).collect();
        names.sort();
        let clips = json["animations"].as_array().unwrap().iter();
        (names, Vec::from_iter(clips.map(|clip| (clip["name"].clone(), clip["channels"].as_array().unwrap().len()))))
    };
    assert_eq!(summary(json_of(&out)), summary(json_of(&file)));
    assert_eq!(inspect(&out)["animations"].as_array().unwrap().len(), 76);
}
