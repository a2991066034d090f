//! A model follows its file, and keeps its paint.

use crate::common::*;
use crate::pictures::render;

/// A row of unit squares that face +Z, each a step further back, without UVs.
fn stairs(count: u8, place: impl Fn(Vec3) -> Vec3) -> String {
    let square = |step: u8| {
        let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
        let corners =
            corners.map(|[x, y]| place(vector![x + f32::from(step) - 2.0, y - 0.5, f32::from(step).powi(2) * -0.02]));
        corners.map(|own| format!("v {} {} {}\n", own.x, own.y, own.z)).concat() + "f -4 -3 -2 -1\n"
    };
    (0..count).map(square).collect()
}

/// With a dab on its first square and on its fourth.
fn painted(folder: &Folder) -> App {
    let mut app = App::open(&[folder.write("stairs.obj", stairs(4, |at| at))]);
    app.mode("paint");
    app.step(json!({"do": "canvas", "object": "stairs", "resolution": 256}));
    app.step(json!({"do": "brush", "color": "#ff0000", "size": 0.5, "hardness": 1}));
    [-1.5, 1.5].into_iter().for_each(|x| app.drag_from([x, 0.0, 5.0], &[[x, 0.0, 0.0]]));
    app
}

fn dabs(app: &mut App) -> [bool; 4] {
    let path = app.folder().path("seen.glb");
    app.step(json!({"do": "export", "path": path}));
    let picture = render(app.folder(), &path, "0,0,5");
    [36, 79, 121, 162].map(|x| is_red(&picture[(x, 100)]))
}

#[test]
fn paint_outlasts_a_source_that_is_scaled_moved_or_turned_upright() {
    type Place = fn(Vec3) -> Vec3;
    let changes: [(Place, Value); 3] = [
        (|at| at * 100.0, json!({"scale": [0.01, 0.01, 0.01]})),
        (|at| at + vector![7.0, 0.0, -20.0], json!({"position": [-7, 0, 20]})),
        (
            |at| vector![at.x, -at.z, at.y] * 1000.0,
            json!({"scale": [0.001, 0.001, 0.001], "rotation": [-0.5_f32.sqrt(), 0, 0, 0.5_f32.sqrt()]}),
        ),
    ];
    for ((place, undoing), is_reordered) in changes.iter().flat_map(|change| [(change, false), (change, true)]) {
        let folder = Folder::new();
        let (mut app, text) = (painted(&folder), stairs(4, place));
        let reordered = text.split_inclusive("-1\n").collect::<Vec<_>>().into_iter().rev().collect();
        folder.write("stairs.obj", if is_reordered { reordered } else { text });
        let answer = app.act("reload");
        assert_eq!((&answer["lost"], &answer["warnings"]), (&json!(0.0), &json!([])), "{undoing}");
        let mut set = undoing.clone();
        (set["do"], set["object"]) = ("set".into(), "stairs".into());
        app.step(set);
        assert_eq!(dabs(&mut app), [true, false, false, true], "{undoing} {is_reordered}");
    }
}

#[test]
fn a_changed_file_is_read_again_and_the_channel_stays_active() {
    let folder = Folder::new();
    let mut app = painted(&folder);
    app.step(json!({"do": "canvas", "object": "stairs", "channel": "roughness", "resolution": 64}));
    let whole = stairs(5, |at| at);
    folder.write("stairs.obj", &whole[..whole.len() - 7]);
    app.wait(0.1);
    assert_eq!(app.act("report")["undo"], "Canvas");
    folder.write("stairs.obj", whole);
    app.wait(0.1);
    assert_eq!((app.act("report")["undo"].clone(), app.export().width()), (json!("Reload model"), 64));
    assert_eq!(dabs(&mut app), [true, false, false, true]);
    app.act("undo");
    app.wait(0.1);
    assert_eq!(app.act("report")["undo"], "Canvas");
}

#[test]
fn a_file_that_would_cost_paint_waits_to_be_asked_for_and_then_says_how_much() {
    let folder = Folder::new();
    let mut app = painted(&folder);
    folder.write("stairs.obj", stairs(3, |at| at));
    app.wait(0.1);
    assert_eq!(app.act("report")["undo"], "Paint");
    let answer = app.act("reload");
    assert!((0.35..0.65).contains(&answer["lost"].as_f64().unwrap()), "{answer}");
    assert!(answer["warnings"][0].as_str().unwrap().contains("% of its paint could not be carried"));
    assert_eq!(dabs(&mut app), [true, false, false, false]);
}

#[test]
fn an_export_onto_the_source_is_not_read_back() {
    let folder = Folder::new();
    let mut app = painted(&folder);
    app.step(json!({"do": "export", "path": folder.path("stairs.obj")}));
    app.wait(0.1);
    assert_eq!(app.act("report")["undo"], "Paint");
}
