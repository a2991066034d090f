//! Images and text that are projected onto a model, and stay editable.

use image::{Rgba, RgbaImage};

use crate::baking::{plain_cube, scene_of};
use crate::common::*;
use crate::generators::color_along;
use crate::layers::{dab, easel};

/// Red at its top left, blue at its top right, and clear below.
fn flag(app: &App) -> std::path::PathBuf {
    let color = |x: u32, y: u32| [[255, 0, 0, 255], [0, 0, 255, 255], [0; 4], [0; 4]][(y / 16 * 2 + x / 16) as usize];
    RgbaImage::from_fn(32, 32, |x, y| Rgba(color(x, y))).save(app.folder().path("flag.png")).unwrap();
    app.folder().path("flag.png")
}

fn decal_of(app: &mut App) -> Value {
    app.act("layers")["stack"][0]["decal"].clone()
}

#[test]
fn an_image_wraps_over_an_edge_spares_the_far_side_and_moves_with_its_object() {
    let mut app = scene_of(&[("It", &plain_cube(), "position = [5, 0, 0]\ncolor = '#00ff00'")]);
    app.mode("paint");
    app.step(json!({"do": "canvas", "object": "It", "resolution": 256}));
    let decal = json!({"image": flag(&app), "position": [6, 0, 1], "rotation": [0, 0.3827, 0, 0.9239], "size": [1, 1], "depth": 5});
    assert_eq!(app.step(json!({"do": "add_layer", "decal": decal, "fill": {"roughness": 0.1}}))["name"], "flag");
    assert_eq!(app.act("layers")["stack"][0]["channels"], json!(["base_color", "roughness"]));
    app.step(json!({"do": "set", "object": "It", "position": [0, 0, 0]}));
    let project = app.folder().path("flag.planetoid");
    app.step(json!({"do": "save", "path": project}));
    std::fs::remove_file(app.folder().path("flag.png")).unwrap();
    app.step(json!({"do": "open", "path": project}));
    app.select("It");
    assert_near(vec3(&decal_of(&mut app)["position"]), [1.0, 0.0, 1.0], 1e-4);
    for (origin, way, wanted) in [
        ([0.7, 0.25, 3.0], -Vec3::z(), [255, 0, 0]),
        ([3.0, 0.25, 0.7], -Vec3::x(), [0, 0, 255]),
        ([0.7, -0.25, 3.0], -Vec3::z(), [0, 255, 0]),
        ([-3.0, 0.25, -0.7], Vec3::x(), [0, 255, 0]),
        ([-0.7, 0.25, -3.0], Vec3::z(), [0, 255, 0]),
    ] {
        assert_eq!(color_along(&mut app, origin, way), wanted, "{origin:?}");
    }
}

#[test]
fn text_stays_editable_and_a_letter_that_the_font_lacks_is_named() {
    let mut app = easel();
    app.step(json!({"do": "add_layer", "decal": {"text": "L", "position": [0, 0, 0], "size": [1, 1]}}));
    let one = app.export();
    let column = |image: &RgbaImage, x: u32| (0..128).filter(|&y| is_red(&image[(x, y)])).count();
    let stem = (0..128).max_by_key(|&x| column(&one, x)).unwrap();
    assert!(stem < 62 && column(&one, stem) > 30 && (1..12).contains(&column(&one, 68)), "{stem}");
    app.step(json!({"do": "set_layer", "decal": {"text": "LL"}}));
    assert!((count(&app.export(), is_red) as f32 / count(&one, is_red) as f32 - 2.0).abs() < 0.4);
    for (keys, cause) in [
        (json!({"text": "a雪"}), "no letter 雪 (U+96EA)"),
        (json!({"text": "a\nb"}), "one line"),
        (json!({"text": "a".repeat(201)}), "200"),
        (json!({"image": "gone.png"}), "gone.png"),
        (json!({"size": [0, 1]}), "above 0"),
    ] {
        let error = app.refusal(json!({"do": "set_layer", "decal": keys}));
        assert!(error.contains(cause), "{error}");
    }
    app.act("undo");
    assert!(app.export() == one);
    app.step(json!({"do": "set", "object": "Quad", "scale": [-3, 1, 1]}));
    let as_reported = decal_of(&mut app);
    app.step(json!({"do": "set_layer", "decal": as_reported}));
    assert!(crate::material_extensions::mean_difference(&app.export(), &one) < 0.01);
    app.act("undo");
    app.act("merge_down");
    assert!(app.export() == one && decal_of(&mut app).is_null());
}

#[test]
fn it_is_level_on_a_wall_that_is_seen_from_above_and_aside() {
    let mut app = scene_of(&[("It", &plain_cube(), "")]);
    app.mode("paint");
    app.step(json!({"do": "canvas", "object": "It", "resolution": 256}));
    let up = |app: &mut App| {
        let turn: [f32; 4] = serde_json::from_value(decal_of(app)["rotation"].clone()).unwrap();
        Quat::new_unchecked(turn.into()) * Vec3::y()
    };
    app.camera([3.0, 3.0, 5.0], [0.0, 0.0, 1.0]);
    app.step(json!({"do": "add_layer", "decal": {"text": "7", "size": [0.3, 0.3]}}));
    assert_near(up(&mut app), [0.0, 1.0, 0.0], 1e-4);
    app.camera([5.0, 3.0, 3.0], [0.0; 3]);
    app.drag_from([5.0, 3.0, 3.0], &[[1.0, 0.0, -0.3]]);
    assert_near(vec3(&decal_of(&mut app)["position"]), [1.0, 0.0, -0.3], 1e-3);
    assert_near(up(&mut app), [0.0, 1.0, 0.0], 1e-4);
}

#[test]
fn a_click_places_it_and_the_frame_scales_and_turns_it_by_ray_or_by_hand() {
    let mut app = easel();
    app.step(json!({"do": "camera", "eye": [0, 0, 3], "target": [0, 0, 0]}));
    app.step(json!({"do": "add_layer", "decal": {"image": flag(&app), "size": [0.4, 0.4]}}));
    dab(&mut app, 0.6, 0.6);
    assert_near(vec3(&decal_of(&mut app)["position"]), [0.6, 0.6, 0.0], 1e-4);
    app.drag_from([0.0, 0.0, 3.0], &[[0.4, 0.4, 0.0], [0.0, 0.0, 0.0]]);
    assert_near(vec3(&decal_of(&mut app)["position"]), [0.4, 0.4, 0.0], 0.01);
    app.step(json!({"do": "drag", "points": [[0.8, 0.8, 0], [0.6, 0.6, 0]]}));
    assert!((decal_of(&mut app)["size"][0].as_f64().unwrap() - 0.6).abs() < 0.01, "{}", decal_of(&mut app));
    assert!(is_red(&app.export()[(72, 34)]));
    assert_eq!(app.act("undo")["step"], "Move decal");
    // The ball that turns it stands a little outside a corner.
    let beside = |x: f32, y: f32| [0.4 + x * 0.455, 0.4 + y * 0.455, 0.0];
    app.step(json!({"do": "drag", "points": [beside(1.0, 1.0), beside(-1.0, 1.0)]}));
    assert!((decal_of(&mut app)["rotation"][2].as_f64().unwrap() - 0.707).abs() < 0.01, "{}", decal_of(&mut app));
}
