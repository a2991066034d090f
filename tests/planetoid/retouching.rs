//! Wet paint, smudge, blur and clone; limits; and UDIM tiles.

use crate::baking::{plain_cube, scene_of};
use crate::common::*;
use crate::generators::color_along;
use crate::layers::dab;

/// A white cube of side 2, each face of which is an island, with a hard red brush in hand.
fn cube(keys: &str) -> App {
    let mut app = scene_of(&[("It", &plain_cube(), keys)]);
    app.mode("paint");
    app.step(json!({"do": "set", "object": "It", "color": "#ffffff"}));
    app.step(json!({"do": "canvas", "object": "It", "resolution": 384}));
    app.step(json!({"do": "brush", "color": "#ff0000", "size": 0.4, "hardness": 1, "align": "surface"}));
    app
}

/// How red the front is at a place, from 0 to 255.
fn front(app: &mut App, x: f32, y: f32) -> u8 {
    let [red, green, _] = color_along(app, [x, y, 3.0], -Vec3::z());
    red - green
}

fn right(app: &mut App, z: f32, y: f32) -> u8 {
    let [red, green, _] = color_along(app, [3.0, y, z], -Vec3::x());
    red - green
}

fn fill_the_front(app: &mut App) {
    app.step(json!({"do": "brush", "tool": "fill", "fill": "island"}));
    dab(app, 0.0, 0.0);
}

#[test]
fn wet_paint_runs_along_the_field_as_far_as_it_is_told() {
    let mut app = cube("force = [{ kind = 'global', direction = [1, 0, 0] }]");
    app.step(json!({"do": "brush", "drip": 0.6}));
    dab(&mut app, -0.5, 0.0);
    let found =
        [(0.0, 0.0), (0.25, 0.0), (0.4, 0.0), (-0.5, -0.4), (0.0, 0.15)].map(|(x, y)| front(&mut app, x, y) > 200);
    assert_eq!(found, [true, true, false, false, false]);
    app.step(json!({"do": "brush", "drip": 500}));
    dab(&mut app, -0.5, 0.6);
    assert_eq!([0.6, 0.75].map(|y| front(&mut app, 0.9, y)), [255, 0]);
}

#[test]
fn wet_paint_from_a_paintball_crosses_a_seam_and_stops_where_it_is_level() {
    let mut app = cube("force = [{ kind = 'global', direction = [1, 0, -1] }]");
    app.step(json!({"do": "brush", "drip": 1.2}));
    app.step(json!({"do": "shoot", "from": [0.5, 0, 1.3], "velocity": [0, 0, -30]}));
    app.wait(0.2);
    assert_eq!([0.6, -0.5].map(|z| right(&mut app, z, 0.0) > 200), [true, false]);
    app.step(json!({"do": "force", "object": "It", "direction": [0, 0, -1]}));
    dab(&mut app, -0.5, 0.5);
    assert_eq!([(-0.5, 0.5), (-0.5, 0.2), (-0.2, 0.5)].map(|(x, y)| front(&mut app, x, y)), [255, 0, 0]);
}

#[test]
fn a_smudge_drags_paint_over_a_seam() {
    let mut app = cube("");
    fill_the_front(&mut app);
    app.step(json!({"do": "brush", "tool": "smudge", "hardness": 0.5}));
    app.drag_from([3.0, 0.0, 3.0], &[[0.6, 0.0, 1.0], [1.0, 0.0, 0.5]]);
    assert!(right(&mut app, 0.6, 0.0) > 100 && right(&mut app, 0.6, 0.4) == 0 && right(&mut app, 0.1, 0.0) == 0);
    assert_eq!(app.act("undo")["step"], "Smudge");
}

#[test]
fn a_blur_softens_both_sides_of_a_seam_from_an_empty_layer() {
    let mut app = cube("");
    fill_the_front(&mut app);
    app.act("add_layer");
    app.step(json!({"do": "brush", "tool": "blur"}));
    app.drag_from([3.0, 0.0, 3.0], &[[1.0, -0.5, 0.99], [1.0, 0.5, 0.99]]);
    let across =
        [front(&mut app, 0.7, 0.0), front(&mut app, 0.96, 0.0), right(&mut app, 0.96, 0.0), right(&mut app, 0.7, 0.0)];
    assert!(matches!(across, [255, 135..230, 25..120, 0]), "{across:?}");
}

#[test]
fn a_clone_takes_a_whole_material_round_a_corner() {
    let mut app = cube("");
    app.step(json!({"do": "brush", "material": {"base_color": "#ff0000", "height": 0.01}, "size": 0.2}));
    dab(&mut app, 0.2, 0.3);
    app.step(json!({"do": "brush", "tool": "clone", "source": [0, 0, 1], "size": 1.2}));
    app.step(json!({"do": "drag", "rays": [[3, 0, 0, -1, 0, 0]]}));
    assert_eq!([(-0.2, 0.3), (0.2, 0.3), (0.0, 0.0)].map(|(z, y)| right(&mut app, z, y)), [255, 0, 0]);
    right(&mut app, -0.2, 0.3);
    assert_eq!(app.act("report")["brush"]["material"]["height"], 0.01);
    app.step(json!({"do": "brush", "source": [0, 50, 0]}));
    assert!(app.refusal(json!({"do": "drag", "rays": [[3, 0, 0, -1, 0, 0]]})).contains("source is not on this object"));
}

#[test]
fn a_limit_keeps_every_tool_to_its_islands_until_it_is_lifted() {
    let mut app = cube("");
    app.step(json!({"do": "brush", "tool": "limit"}));
    dab(&mut app, 0.0, 0.0);
    app.step(json!({"do": "canvas", "uv": "unwrap"}));
    for tool in ["brush", "fill"] {
        app.step(json!({"do": "brush", "tool": tool, "size": 1}));
        dab(&mut app, 0.95, 0.0);
        assert_eq!([front(&mut app, 0.8, 0.0), right(&mut app, 0.8, 0.0)], [255, 0], "{tool}");
    }
    app.act("clear_limit");
    dab(&mut app, 0.0, 0.0);
    assert_eq!(right(&mut app, 0.8, 0.0), 255);
}

const TWO_TILES: &str = "v -2 -1 0\nv 0 -1 0\nv 0 1 0\nv -2 1 0\nv 2 -1 0\nv 2 1 0\n\
    vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvt 1 1\nvt 2 1\nvt 2 2\nvt 1 2\nf 1/1 2/2 3/3 4/4\nf 2/5 5/6 6/7 3/8\n";

#[test]
fn each_udim_tile_has_its_own_image_and_a_stroke_goes_across_them() {
    let folder = Folder::new();
    let mut app = App::open(&[folder.write("Panels.obj", TWO_TILES)]);
    app.mode("paint");
    app.step(json!({"do": "canvas", "object": "Panels", "resolution": 64}));
    app.step(json!({"do": "brush", "color": "#ff0000", "size": 0.4}));
    dab(&mut app, -1.0, 0.5);
    app.step(json!({"do": "drag", "rays": [[-0.5, -0.5, 3, 0, 0, -1], [0.5, -0.5, 3, 0, 0, -1]]}));
    app.act("reload");
    app.step(json!({"do": "save", "path": folder.path("tiles.planetoid")}));
    let mut app = App::open(&[folder.path("tiles.planetoid")]);
    app.step(json!({"do": "export", "path": folder.path("out.png")}));
    let [left, right] = ["out.1001.png", "out.1012.png"].map(|name| read_png(folder.path(name)));
    assert_eq!(
        [&left[(32, 16)], &right[(32, 16)], &left[(60, 48)], &right[(4, 48)]].map(is_red),
        [true, false, true, true]
    );
    let paths = app.step(json!({"do": "export", "path": folder.path("set"), "preset": "godot"}))["paths"].to_string();
    assert!(paths.contains("_albedo.1001.png") && paths.contains("_orm.1012.png"), "{paths}");
    app.step(json!({"do": "export", "path": folder.path("tiles.glb")}));
    let picture = crate::light::draw(&folder.path("tiles.glb"), [0.0, 0.0, 5.0], [0.0; 3], &[]);
    assert_eq!([57, 143].map(|x| is_red(&picture[(x, 79)])), [true, false]);
}
