//! Height, as it is lit and as it leaves the program.

use std::path::PathBuf;

use image::RgbaImage;

use crate::common::*;
use crate::layers::{QUAD, dab};
use crate::light::draw;
use crate::material_extensions::mean_difference;

/// The square of `QUAD` as a left and a right half, with these UVs at their corners.
fn halves(uvs: [[f32; 2]; 8]) -> String {
    let corners = "v -1 -1 0\nv 0 -1 0\nv 0 1 0\nv -1 1 0\nv 1 -1 0\nv 1 1 0\n";
    format!("{corners}{}f 1/1 2/2 3/3 4/4\nf 2/5 5/6 6/7 3/8\n", uvs.map(|[u, v]| format!("vt {u} {v}\n")).concat())
}

fn easel(model: &str, resolution: u32, height: f32) -> App {
    let folder = Folder::new();
    let mut app = App::open(&[folder.write("Quad.obj", model)]);
    app.mode("paint");
    app.step(json!({"do": "set", "object": "Quad", "color": "#a0a0a0"}));
    app.step(json!({"do": "canvas", "object": "Quad", "resolution": resolution, "uv": "keep"}));
    app.step(json!({"do": "brush", "material": {"height": height}, "size": 1, "hardness": 0}));
    app
}

fn normal_map(app: &mut App, preset: &str) -> RgbaImage {
    let path = app.folder().path(preset);
    read_png(app.step(json!({"do": "export", "path": path, "preset": preset}))["paths"][1].as_str().unwrap())
}

fn written(app: &mut App, name: &str) -> PathBuf {
    let path = app.folder().path(name);
    app.step(json!({"do": "export", "path": path}));
    path
}

/// From the front, as the program draws the paint and as it draws a GLB of it.
fn pictures(app: &mut App) -> [RgbaImage; 2] {
    ["lit.planetoid", "lit.glb"]
        .map(|name| draw(&written(app, name), [0.0, 0.0, 2.6], [0.0; 3], &["--environment", "sunset"]))
}

fn worst_difference(one: &RgbaImage, other: &RgbaImage) -> u8 {
    one.iter().zip(other.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[test]
fn a_soft_dab_has_the_slope_of_its_height_and_radius_at_any_resolution_and_scale() {
    for (resolution, scale) in [(128, 1.0), (512, 1.0), (256, 3.0)] {
        let mut app = easel(QUAD, resolution, 0.1);
        app.step(json!({"do": "set", "object": "Quad", "scale": [scale, scale, scale]}));
        dab(&mut app, 0.0, 0.0);
        let (gltf, unreal) = (normal_map(&mut app, "gltf"), normal_map(&mut app, "unreal"));
        let (middle, steepest) = (resolution / 2, (resolution as f32 / 8.0 / scale) as u32);
        let slope =
            |pixel: image::Rgba<u8>, part: usize| (f32::from(pixel[part]) - 128.0) / (f32::from(pixel[2]) - 127.5);
        let slopes = [
            slope(gltf[(middle + steepest, middle)], 0),
            slope(gltf[(middle, middle - steepest)], 1),
            -slope(unreal[(middle, middle - steepest)], 1),
        ];
        assert!(slopes.iter().all(|slope| (slope - 1.5 * 0.1 / 0.5).abs() < 0.02), "{slopes:?} at {resolution}");
        assert_eq!(gltf[(3, 3)].0, [128, 128, 255, 255]);
    }
}

#[test]
fn a_ridge_across_a_seam_between_unequal_turned_islands_is_as_smooth_as_on_one_island() {
    let seamed = halves([
        [0.05, 0.05],
        [0.45, 0.05],
        [0.45, 0.95],
        [0.05, 0.95],
        [0.95, 0.1],
        [0.95, 0.3],
        [0.55, 0.3],
        [0.55, 0.1],
    ]);
    let [whole, seamed] = [QUAD, &seamed].map(|model| {
        let mut app = easel(model, 512, 0.1);
        app.step(json!({"do": "drag", "rays": [[-0.1, -0.4, 3, 0, 0, -1], [0.5, 0.4, 3, 0, 0, -1]]}));
        pictures(&mut app)
    });
    assert!(whole[0][(70, 100)][0].abs_diff(whole[0][(150, 100)][0]) > 30);
    for picture in [&seamed[0], &seamed[1], &whole[1]] {
        assert!(worst_difference(picture, &whole[0]) <= 6, "{}", worst_difference(picture, &whole[0]));
    }
}

#[test]
fn height_on_mirrored_uvs_is_a_bump_on_both_halves() {
    let mirrored =
        halves([[0.9, 0.1], [0.1, 0.1], [0.1, 0.9], [0.9, 0.9], [0.1, 0.1], [0.9, 0.1], [0.9, 0.9], [0.1, 0.9]]);
    let mut app = easel(&mirrored, 256, 0.08);
    app.step(json!({"do": "brush", "size": 0.8}));
    dab(&mut app, 0.5, 0.0);
    // The sun is on the right, so that side of each bump is the lighter.
    for picture in pictures(&mut app) {
        assert!([59, 141].iter().all(|x| picture[(x + 16, 100)][0] > picture[(x - 16, 100)][0] + 20));
    }
}

#[test]
fn a_shallow_dab_under_a_sharp_highlight_has_no_terraces() {
    let mut app = easel(QUAD, 512, 0.004);
    app.step(json!({"do": "set", "object": "Quad", "metallic": 1, "roughness": 0.2, "color": "#303030"}));
    app.step(json!({"do": "sun", "direction": [0, 0.06, 1], "intensity": 0.2}));
    let flat = written(&mut app, "flat.planetoid");
    dab(&mut app, 0.0, 0.0);
    let [flat, raised] = [flat, written(&mut app, "raised.planetoid")]
        .map(|file| draw(&file, [0.0, 0.0, 40.0], [0.0; 3], &["--size", "2400x2400"]));
    let change: Vec<i32> =
        (1160..1240).map(|y| i32::from(raised[(1200, y)][1]) - i32::from(flat[(1200, y)][1])).collect();
    assert!(change.iter().any(|level| level.abs() > 10), "{change:?}");
    assert!(change.windows(3).all(|three| (three[0] - 2 * three[1] + three[2]).abs() <= 4), "{change:?}");
    let normals = normal_map(&mut app, "gltf");
    assert!((1..512).all(|x| normals[(x, 256)][0].abs_diff(normals[(x - 1, 256)][0]) <= 1));
}

#[test]
fn layers_add_and_height_leaves_as_sixteen_bits_with_its_range() {
    let mut app = easel(QUAD, 128, 0.01);
    app.step(json!({"do": "brush", "hardness": 1, "size": 0.6}));
    dab(&mut app, -0.5, 0.0);
    app.act("add_layer");
    dab(&mut app, -0.5, 0.0);
    app.step(json!({"do": "brush", "material": {"height": -0.00001}}));
    dab(&mut app, 0.5, 0.0);
    app.step(json!({"do": "canvas", "channel": "height"}));
    let path = app.folder().path("height.png");
    assert_eq!(app.step(json!({"do": "export", "path": path}))["ranges"][path.to_str().unwrap()], json!([-0.02, 0.02]));
    let image::DynamicImage::ImageLuma16(greys) = image::open(&path).unwrap() else { panic!("it is not of 16 bits") };
    assert_eq!([32, 64, 96].map(|x| greys[(x, 64)][0]), [65535, 32768, 32751]);
    assert!(String::from_utf8_lossy(&std::fs::read(path).unwrap()).contains("Range\0-0.02 0.02 m"));
}

#[test]
fn a_free_channel_named_height_stays_what_it_was() {
    let mut app = crate::layers::easel();
    app.step(json!({"do": "canvas", "channel": "height", "resolution": 128}));
    dab(&mut app, 0.0, 0.0);
    app.step(json!({"do": "brush", "material": {"height": 0.01}}));
    dab(&mut app, 0.0, 0.0);
    assert_eq!(app.export()[(64, 64)].0, [255, 0, 0, 255]);
    let last = &app.act("layers")["channels"][2];
    assert_eq!([&last["name"], &last["role"]], ["height 2", "height"]);
}

#[test]
fn painted_normals_and_height_are_lit_as_before_on_new_uvs() {
    let turned = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0.5 0.05\nvt 0.95 0.5\nvt 0.5 0.95\nvt 0.05 0.5\nf 1/1 2/2 3/3 4/4\n";
    let mut app = easel(turned, 256, 0.08);
    let [flat, _] = pictures(&mut app);
    dab(&mut app, 0.4, 0.4);
    app.step(json!({"do": "canvas", "channel": "normal", "resolution": 256}));
    app.step(json!({"do": "brush", "material": null, "color": "#2080c0"}));
    dab(&mut app, -0.4, -0.4);
    let [before, _] = pictures(&mut app);
    app.step(json!({"do": "canvas", "uv": "unwrap"}));
    assert!(
        before[(67, 133)][0].abs_diff(flat[(67, 133)][0]) > 15,
        "{:?}",
        [&before, &flat].map(|picture| picture[(67, 133)])
    );
    for after in pictures(&mut app) {
        assert!(worst_difference(&after, &before) <= 6 && mean_difference(&after, &before) < 0.5);
    }
}

#[test]
fn an_image_keeps_its_sixteen_bits_as_height_and_a_layer_can_subtract() {
    let mut app = easel(QUAD, 128, 0.01);
    let (ramp, out) = (app.folder().path("ramp.png"), app.folder().path("out.png"));
    image::ImageBuffer::from_fn(128, 128, |x, _| image::Luma([33000 + x as u16 * 8])).save(&ramp).unwrap();
    app.step(json!({"do": "canvas", "height": true, "resolution": 128}));
    app.step(json!({"do": "add_layer", "image": ramp, "blend": "subtract"}));
    app.step(json!({"do": "export", "path": out}));
    let greys = image::open(out).unwrap().into_luma16();
    assert!((1..128).all(|x| greys[(x, 64)][0] < greys[(x - 1, 64)][0]));
}
