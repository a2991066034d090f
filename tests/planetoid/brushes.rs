//! Brush settings, the fill, the eyedropper, the UV view, unwrapping and presets.

use std::process::Command;

use image::RgbaImage;

use crate::common::*;
use crate::layers::{QUAD, dab, easel, fill};

fn brush(app: &mut App, mut keys: Value) {
    keys["do"] = "brush".into();
    app.step(keys);
}

fn line(app: &mut App, points: &[[f32; 2]], more: Value) {
    let mut step =
        json!({"do": "drag", "rays": points.iter().map(|&[x, y]| [x, y, 3.0, 0.0, 0.0, -1.0]).collect::<Vec<_>>()});
    step.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    app.step(step);
}

/// The width and the height of what is red.
fn extent(image: &RgbaImage) -> [u32; 2] {
    let red: Vec<[u32; 2]> =
        image.enumerate_pixels().filter(|(.., pixel)| is_red(pixel)).map(|(x, y, _)| [x, y]).collect();
    [0, 1].map(|axis| red.iter().map(|at| at[axis]).max().unwrap() - red.iter().map(|at| at[axis]).min().unwrap() + 1)
}

fn mark(keys: Value, points: &[[f32; 2]], more: Value) -> RgbaImage {
    let mut app = easel();
    brush(&mut app, keys);
    line(&mut app, points, more);
    app.export()
}

#[test]
fn width_squashes_the_tip_and_angle_turns_it() {
    let one = |keys: Value| mark(keys, &[[0.0, 0.0]], json!({}));
    assert_eq!(extent(&one(json!({"size": 1, "width": 0.25}))), [64, 16]);
    assert_eq!(extent(&one(json!({"size": 1, "width": 0.25, "angle": 90}))), [16, 64]);
    let slanted = one(json!({"size": 1, "width": 0.25, "angle": 45}));
    assert!(is_red(&slanted[(80, 48)]) && !is_red(&slanted[(80, 80)]));
    assert_eq!(extent(&mark(json!({"width": 0.25, "follow": true}), &[[0.0, -0.5], [0.0, 0.5]], json!({})))[0], 8);
}

#[test]
fn an_images_alpha_is_the_tip_the_right_way_up() {
    let folder = Folder::new();
    RgbaImage::from_fn(20, 20, |x, y| [9, 9, 9, if x < 10 && y < 10 { 255 } else { 0 }].into())
        .save(folder.path("corner.png"))
        .unwrap();
    for (tip_rotation, at) in [(0, (36, 36)), (90, (36, 91))] {
        let image = mark(
            json!({"size": 1, "tip": folder.path("corner.png"), "tip_rotation": tip_rotation}),
            &[[0.0, 0.0]],
            json!({}),
        );
        assert!(is_red(&image[at]) && (900..1100).contains(&count(&image, is_red)), "{tip_rotation}");
    }
    assert!(easel().refusal(json!({"do": "brush", "tip": "chlak"})).contains("chalk"));
}

#[test]
fn scatter_and_jitter_are_the_same_at_any_speed() {
    let keys = json!({"size": 0.1, "spacing": 1.5, "count": 3, "scatter_across": 3, "jitter_size": 0.5, "jitter_width": 0.5, "jitter_angle": 1, "jitter_count": 0.5});
    let along = |samples: u8| {
        (0..samples).map(|sample| [f32::from(sample) / f32::from(samples - 1) * 1.4 - 0.7, 0.0]).collect::<Vec<_>>()
    };
    let [quick, slow] = [2, 200].map(|samples| mark(keys.clone(), &along(samples), json!({})));
    assert!(quick.iter().zip(slow.iter()).all(|(a, b)| a.abs_diff(*b) <= 2));
    assert!((30..=45).contains(&extent(&quick)[1]), "{:?}", extent(&quick));
}

#[test]
fn pressure_drives_size_and_flow_through_its_curve() {
    let pressed = |keys: Value| mark(keys, &[[0.0, 0.0]], json!({"pressures": [0.5]}));
    assert_eq!(extent(&pressed(json!({"pressure_flow": false}))), [20, 20]);
    assert_eq!(extent(&pressed(json!({"pressure_flow": false, "pressure_curve": 2}))), [14, 14]);
    assert_eq!(pressed(json!({"pressure_size": false}))[(50, 64)].0, [255, 127, 127, 255]);
}

#[test]
fn the_stabiliser_and_shift_take_the_wobble_out() {
    let wobbly: Vec<[f32; 2]> = (0..=30_u8)
        .map(|step| [f32::from(step) * 0.05 - 0.75, (f32::from(step) * std::f32::consts::FRAC_PI_2).sin() * 0.1])
        .collect();
    assert!(extent(&mark(json!({"size": 0.1}), &wobbly, json!({})))[1] >= 18);
    assert!(extent(&mark(json!({"size": 0.1, "stabiliser": 4}), &wobbly, json!({})))[1] <= 9);
    assert_eq!(extent(&mark(json!({"size": 0.1}), &wobbly, json!({"straight": true}))), [102, 6]);
    let mut app = easel();
    dab(&mut app, -0.6, 0.6);
    line(&mut app, &[[0.6, -0.6]], json!({"straight": true}));
    assert!(is_red(&app.export()[(64, 64)]));
}

#[test]
fn symmetry_mirrors_in_the_objects_axes_and_spares_the_back_of_a_slab() {
    let image = mark(json!({"symmetry": ["x", "y"], "tip": "leaf", "angle": 30}), &[[0.5, 0.4]], json!({}));
    assert!(count(&image, is_red) > 800);
    for mirrored in [image::imageops::flip_horizontal(&image), image::imageops::flip_vertical(&image)] {
        assert!(image.iter().zip(mirrored.iter()).all(|(a, b)| a.abs_diff(*b) <= 2));
    }
    let mut app = App::of("[[object]]\nname = 'Slab'\nshape = { kind = 'box', size = [2, 2, 0.001] }\n");
    app.mode("paint");
    brush(&mut app, json!({"color": "#ff0000", "size": 0.3, "symmetry": ["x"]}));
    app.drag_from([3.0, 0.0, 1.5], &[[0.5, 0.0, 0.0]]);
    let red: Vec<u32> = app.export().enumerate_pixels().filter(|(.., pixel)| is_red(pixel)).map(|(x, ..)| x).collect();
    assert!(red.iter().any(|x| *x < 250) && red.iter().any(|x| *x > 430) && red.iter().all(|x| *x < 683));
}

#[test]
fn a_fill_takes_a_face_an_island_or_the_object() {
    // Two faces of one island that meet at a right angle, and a face of another.
    let model = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 1 0 -1\nv 1 1 -1\nv 0 1 -1\nvt 0 0\nvt 0.5 0\nvt 0.5 0.4\nvt 0 0.4\nvt 1 0\nvt 1 0.4\nvt 0 0.6\nvt 0.5 0.6\nvt 0.5 1\nvt 0 1\n\
                 f 1/1 2/2 3/3 4/4\nf 2/2 5/5 6/6 3/3\nf 4/7 3/8 6/9 7/10\n";
    for (extent, wanted) in [("face", [true, false, false]), ("island", [true, true, false]), ("object", [true; 3])] {
        for step in
            [json!({"do": "drag", "rays": [[0.3, 0.5, 3, 0, 0, -1]]}), json!({"do": "uv_drag", "points": [[0.1, 0.8]]})]
        {
            let folder = Folder::new();
            let mut app = App::open(&[folder.write("Corner.obj", model)]);
            app.mode("paint");
            app.step(json!({"do": "canvas", "object": "Corner", "resolution": 100}));
            brush(&mut app, json!({"tool": "fill", "fill": extent, "color": "#ff0000"}));
            app.step(step);
            assert_eq!([(40, 65), (75, 80), (25, 20)].map(|at| is_red(&app.export()[at])), wanted, "{extent}");
        }
    }
}

#[test]
fn a_filled_cube_is_red_to_its_edges_when_shrunk_and_from_far_away() {
    let mut app = App::of(CUBE);
    app.mode("paint");
    app.step(json!({"do": "canvas", "object": "Cube", "resolution": 2000}));
    fill(&mut app, "#ff0000");
    let small = image::imageops::resize(&app.export(), 128, 128, image::imageops::FilterType::Triangle);
    assert!(small.pixels().all(|pixel| pixel.0 == [255, 0, 0, 255]));
    app.camera([40.0, 40.0, 40.0], [0.0; 3]);
    let far = image::imageops::crop_imm(&app.screenshot(), 632, 352, 16, 16).to_image();
    assert!(far.pixels().all(|pixel| pixel[1] < 62), "{:?}", far.pixels().map(|pixel| pixel[1]).max());
}

#[test]
fn the_eyedropper_takes_the_unlit_colour_and_hands_back_the_brush() {
    let mut app = easel();
    app.step(
        json!({"do": "add", "name": "Other", "shape": {"kind": "sphere"}, "color": "#123456", "position": [3, 0, 0]}),
    );
    app.select("Quad");
    brush(&mut app, json!({"opacity": 0.5}));
    dab(&mut app, 0.5, 0.5);
    for (step, wanted) in [
        (json!({"do": "drag", "rays": [[0.5, 0.5, 3, 0, 0, -1]]}), "#ff7f7f"),
        (json!({"do": "drag", "points": [[3, 0, 0.51]]}), "#123456"),
        (json!({"do": "uv_drag", "points": [[0.75, 0.25]]}), "#ff7f7f"),
    ] {
        brush(&mut app, json!({"tool": "eyedropper"}));
        app.step(step);
        let report = app.act("report");
        assert_eq!(
            (&report["brush"]["color"], &report["brush"]["tool"], &report["selected"]),
            (&json!(wanted), &json!("brush"), &json!(["Quad"]))
        );
    }
}

#[test]
fn paint_in_the_uv_view_is_sized_in_texels_and_shows_on_the_model() {
    let mut app = easel();
    brush(&mut app, json!({"uv_size": 10}));
    app.step(json!({"do": "uv_drag", "points": [[0.25, 0.25], [0.75, 0.25]]}));
    assert_eq!(extent(&app.export()), [74, 10]);
    app.camera([0.0, 0.0, 3.0], [0.0; 3]);
    assert!(is_red(&app.screenshot()[project([0.0, 0.0, 3.0], [0.0; 3], [0.0, 0.5, 0.0])]));
    app.step(json!({"do": "view", "uv": true}));
    let below = |app: &mut App| image::imageops::crop_imm(&app.screenshot(), 200, 320, 780, 370).to_image();
    assert!(count(&below(&mut app), is_red) > 1000);
    app.step(json!({"do": "view", "uv_component": "green"}));
    assert!(count(&below(&mut app), |pixel| pixel.0 == [0, 0, 0, 255]) > 1000);
}

#[test]
fn a_stroke_crosses_from_one_material_to_the_next() {
    let folder = Folder::new();
    folder.write("two.mtl", "newmtl left\nKd 1 1 1\nnewmtl right\nKd 0 0 1\n");
    let model = format!("mtllib two.mtl\nusemtl left\n{QUAD}usemtl right\nv 3 -1 0\nv 3 1 0\nf 2/1 5/2 6/3 3/4\n");
    let mut app = App::open(&[folder.write("Two.obj", model)]);
    app.mode("paint");
    brush(&mut app, json!({"color": "#ff0000", "size": 0.2}));
    line(&mut app, &[[0.0, 0.0], [2.0, 0.0]], json!({}));
    app.step(json!({"do": "export", "path": folder.path("out.png")}));
    let [left, right] = ["left", "right"].map(|name| read_png(folder.path(&format!("out-{name}.png"))));
    assert!((1024..2048).all(|x| is_red(&left[(x, 1024)]) && is_red(&right[(x - 1024, 1024)])));
}

#[test]
fn unwrapping_again_carries_the_paint_over() {
    let mut app = App::open(&[]);
    app.mode("paint");
    app.step(json!({"do": "canvas", "object": "Bowl", "resolution": 1024}));
    app.act("frame");
    brush(&mut app, json!({"color": "#ff0000", "size": 0.8}));
    let eye = <[f32; 3]>::from(vec3(&app.act("report")["camera"]["eye"]));
    app.drag_from(eye, &[[-13.0, -6.0, 3.0], [-7.0, -7.0, 3.0]]);
    let (before, image) = (app.screenshot(), app.export());
    for _ in 0..2 {
        app.step(json!({"do": "canvas", "uv": "unwrap"}));
        let after = app.screenshot();
        let changed = before
            .enumerate_pixels()
            .filter(|&(x, y, pixel)| (200..980).contains(&x) && is_red(pixel) != is_red(&after[(x, y)]))
            .count();
        assert!(changed * 15 < count(&before, is_red) && app.export() != image, "{changed}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_preset_is_there_at_the_next_start_and_a_broken_one_is_left_alone() {
    let folder = Folder::new();
    let run = |steps: &[Value]| {
        let script = folder.write("steps", steps.iter().map(|step| format!("{step}\n")).collect::<String>());
        let mut command = Command::new(env!("CARGO_BIN_EXE_planetoid"));
        command
            .arg(folder.write("Quad.obj", QUAD))
            .args(["--headless", "--script"])
            .arg(script)
            .env("XDG_CONFIG_HOME", folder.path("config"));
        let output = command.output().unwrap();
        (output.status.success(), String::from_utf8(output.stderr).unwrap())
    };
    RgbaImage::from_fn(8, 8, |_, y| [0, 0, 0, if y < 4 { 255 } else { 0 }].into())
        .save(folder.path("half.png"))
        .unwrap();
    let name = "../My \"best\" brush";
    assert!(
        run(&[
            json!({"do": "brush", "tip": folder.path("half.png"), "size": 1, "color": "#ff0000"}),
            json!({"do": "save_preset", "name": name})
        ])
        .0
    );
    std::fs::remove_file(folder.path("half.png")).unwrap();
    let broken =
        folder.write("config/planetoid/presets/broken.toml", "version = 1\nname = 'Broken'\n[brush]\nflow = 7\n");
    let (is_fine, errors) = run(&[
        json!({"do": "mode", "mode": "paint"}),
        json!({"do": "canvas", "object": "Quad", "resolution": 128}),
        json!({"do": "preset", "name": name}),
        json!({"do": "drag", "rays": [[0, 0, 3, 0, 0, -1]]}),
        json!({"do": "export", "path": folder.path("out.png")}),
        json!({"do": "delete_preset", "name": name}),
    ]);
    assert!(
        is_fine && errors.contains("warning: the preset") && errors.contains("broken.toml") && broken.exists(),
        "{errors}"
    );
    assert_eq!(extent(&read_png(folder.path("out.png"))), [64, 31]);
    assert!(!run(&[json!({"do": "preset", "name": name})]).0);
}

#[test]
fn spot_becomes_another_cow() {
    let Some(model) = sample("obj/Spot/spot_triangulated.obj") else { return };
    let mut app = App::open(&[model]);
    include_str!("../cow.jsonl").lines().for_each(|step| _ = app.step(serde_json::from_str(step).unwrap()));
    let folder = app.folder().path("cow");
    assert_eq!(app.step(json!({"do": "export", "path": folder}))["paths"].as_array().unwrap().len(), 4);
    // Spot is white under its coat, so a gap along the seam of its spine would show, from near or far.
    for distance in [0.6, 2.0, 30.0] {
        app.camera([0.0, 0.3 + distance, 0.61], [0.0, 0.3, 0.6]);
        app.step(json!({"do": "view", "flat": true}));
        let (picture, length) = (app.screenshot(), (150.0 / distance) as u32);
        assert!(
            (360 - length..=360 + length).all(|y| (638..642).all(|x| picture[(x, y)][0] < 80)),
            "from {distance} m"
        );
    }
}
