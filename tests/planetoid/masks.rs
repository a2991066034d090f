//! Masks on layers and folders.

use crate::common::*;
use crate::layers::{dab, easel, middle};
use crate::materials::channel;

const RED: [u8; 4] = [255, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];

/// In the middle, and near a corner.
fn seen(app: &mut App) -> [[u8; 4]; 2] {
    [middle(app), app.export()[(5, 5)].0]
}

#[test]
fn a_mask_is_painted_inverted_switched_off_applied_and_removed() {
    let mut app = easel();
    assert!(app.refusal(json!({"do": "mask", "edit": true})).contains("has no mask"));
    app.step(json!({"do": "add_layer", "fill": {"base_color": "#ff0000"}}));
    app.step(json!({"do": "mask", "start": "black", "edit": true}));
    assert_eq!(seen(&mut app), [WHITE, WHITE]);
    dab(&mut app, 0.0, 0.0);
    assert_eq!(seen(&mut app), [RED, WHITE]);
    for (key, value, wanted) in
        [("invert", true, [WHITE, RED]), ("enabled", false, [RED, RED]), ("enabled", true, [WHITE, RED])]
    {
        app.step(json!({"do": "mask", key: value}));
        assert_eq!(seen(&mut app), wanted, "{key}");
    }
    dab(&mut app, 0.0, 0.0);
    app.step(json!({"do": "brush", "tool": "eraser", "size": 0.5, "hardness": 1}));
    dab(&mut app, -0.9, 0.9);
    assert_eq!(seen(&mut app), [RED, WHITE]);
    for (key, wanted) in [("apply", [RED, WHITE]), ("remove", [RED, RED])] {
        app.step(json!({"do": "mask", key: true}));
        assert_eq!((seen(&mut app), app.act("layers")["stack"][0]["mask"].clone()), (wanted, json!(false)), "{key}");
        app.act("undo");
    }
}

#[test]
fn a_folders_mask_binds_every_channel_at_any_resolution_and_can_be_seen_alone() {
    let mut app = easel();
    app.step(json!({"do": "canvas", "channel": "roughness", "resolution": 40}));
    app.step(json!({"do": "canvas", "channel": "base_color"}));
    app.step(json!({"do": "add_layer", "folder": true}));
    app.step(json!({"do": "add_layer", "fill": {"base_color": "#ff0000", "roughness": 0}}));
    app.step(json!({"do": "mask", "layer": "Folder", "start": "black", "edit": true}));
    dab(&mut app, 0.5, 0.0);
    app.camera([0.0, 0.0, 3.0], [0.0; 3]);
    app.step(json!({"do": "view", "mask": true}));
    assert_eq!([768, 600].map(|x| app.screenshot()[(x, 360)].0), [WHITE, [0, 0, 0, 255]]);
    let roughness = channel(&mut app, "roughness");
    assert_eq!([roughness[(30, 20)][0], roughness[(10, 20)][0]], [0, 191]);
    assert_eq!([app.export()[(96, 64)].0, middle(&mut app)], [RED, WHITE]);
}

#[test]
fn merging_two_layers_that_have_masks_does_not_change_the_picture() {
    let mut app = easel();
    app.step(json!({"do": "brush", "hardness": 0, "size": 1.2}));
    let materials = [
        json!({"base_color": "#ff0000", "roughness": 0.1, "height": 0.01}),
        json!({"base_color": "#0000ff", "metallic": 1, "height": -0.004}),
    ];
    for (material, (start, x)) in materials.iter().zip([("black", -0.2), ("white", 0.3)]) {
        app.step(json!({"do": "add_layer", "opacity": 0.8}));
        app.step(json!({"do": "brush", "tool": "brush", "material": material}));
        dab(&mut app, 0.0, 0.0);
        app.step(json!({"do": "mask", "start": start, "edit": true}));
        app.step(json!({"do": "brush", "tool": if start == "black" { "brush" } else { "eraser" }, "hardness": 0, "size": 1.2}));
        dab(&mut app, x, 0.1);
    }
    let pictures = |app: &mut App| ["base_color", "roughness", "metallic", "height"].map(|name| channel(app, name));
    let before = pictures(&mut app);
    assert_eq!(app.act("merge_down")["warnings"], json!([]));
    assert_eq!(app.act("layers")["stack"][0]["channels"].as_array().unwrap().len(), 4);
    for (before, after) in before.iter().zip(pictures(&mut app)) {
        assert!(
            before[(64, 64)] != before[(2, 2)] && before.iter().zip(after.iter()).all(|(a, b)| a.abs_diff(*b) <= 1)
        );
    }
}

#[test]
fn a_mask_follows_its_paint_onto_new_uvs() {
    let mut app = easel();
    app.step(json!({"do": "add_layer", "fill": {"base_color": "#ff0000"}}));
    app.step(json!({"do": "mask", "start": "black", "edit": true}));
    dab(&mut app, 0.5, 0.0);
    app.step(json!({"do": "canvas", "uv": "unwrap", "resolution": 256}));
    app.camera([0.0, 0.0, 3.0], [0.0; 3]);
    assert_eq!([768, 512].map(|x| is_red(&app.screenshot()[(x, 360)])), [true, false]);
}

#[test]
fn layers_of_different_channels_merge_in_their_order_and_keep_their_names() {
    let mut app = easel();
    let fills = [
        json!({"base_color": "#ff0000", "roughness": 0.1}),
        json!({"roughness": 0.9}),
        json!({"base_color": "#00ff00"}),
    ];
    for fill in fills.into_iter().chain([json!({"height": 0.01})]) {
        app.step(json!({"do": "add_layer", "name": "Rust", "fill": fill}));
    }
    for kept in ["Rust 3", "Rust"] {
        let answer = app.act("merge_down");
        assert_eq!([&answer["name"], &answer["warnings"]], [&json!(kept), &json!([])]);
    }
    app.step(json!({"do": "canvas", "channel": "metallic", "resolution": 128}));
    app.step(json!({"do": "brush", "material": {"base_color": "#8a4020", "metallic": 1}}));
    dab(&mut app, 0.0, 0.0);
    assert_eq!(app.act("layers")["layer"], "Layer");
}
