//! Channels, layers and what leaves the program of them, on a quad whose image is what the eye sees.

use std::process::Command;

use image::RgbaImage;

use crate::common::*;

pub const QUAD: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

/// 128 texels across, with a hard brush in hand.
pub fn easel() -> App {
    let folder = Folder::new();
    let mut app = App::open(&[folder.write("Quad.obj", QUAD)]);
    app.mode("paint");
    app.step(json!({"do": "canvas", "object": "Quad", "resolution": 128}));
    app.step(json!({"do": "brush", "color": "#ff0000", "size": 0.5, "hardness": 1}));
    app
}

pub fn fill(app: &mut App, color: &str) {
    app.step(json!({"do": "brush", "tool": "fill", "color": color}));
    dab(app, 0.0, 0.0);
    app.step(json!({"do": "brush", "tool": "brush"}));
}

pub fn dab(app: &mut App, x: f32, y: f32) {
    app.step(json!({"do": "drag", "rays": [[x, y, 3, 0, 0, -1]]}));
}

pub fn middle(app: &mut App) -> [u8; 4] {
    app.export()[(64, 64)].0
}

/// Such as `A[B C] Original`.
fn tree(app: &mut App) -> String {
    fn written(layers: &Value) -> String {
        let one = |layer: &Value| {
            format!(
                "{}{}",
                layer["name"].as_str().unwrap(),
                layer.get("layers").map(|inner| format!("[{}]", written(inner))).unwrap_or_default()
            )
        };
        layers.as_array().unwrap().iter().map(one).collect::<Vec<_>>().join(" ")
    }
    written(&app.act("layers")["channels"][0]["layers"])
}

#[test]
fn each_blend_mode_gives_its_value() {
    let mut app = easel();
    fill(&mut app, "#40c080");
    app.act("add_layer");
    fill(&mut app, "#808020");
    for (blend, wanted) in [
        ("normal", [128, 128, 32]),
        ("multiply", [32, 96, 16]),
        ("screen", [160, 224, 144]),
        ("overlay", [64, 192, 33]),
        ("add", [192, 255, 160]),
        ("darken", [64, 128, 32]),
        ("lighten", [128, 192, 128]),
        ("subtract", [0, 64, 96]),
        ("soft_light", [64, 192, 80]),
        ("color_dodge", [129, 255, 146]),
        ("color_burn", [0, 129, 0]),
        ("color", [157, 157, 61]),
    ] {
        app.step(json!({"do": "set_layer", "blend": blend}));
        assert_eq!(middle(&mut app)[..3], wanted, "{blend}");
    }
    app.step(json!({"do": "set_layer", "blend": "multiply", "opacity": 0.5}));
    assert_eq!(middle(&mut app), [48, 144, 72, 255]);
}

#[test]
fn a_multiply_layer_darkens_the_models_own_look_and_a_folder_changes_nothing() {
    let mut app = easel();
    app.step(json!({"do": "set", "object": "Quad", "color": "#80ff40"}));
    app.step(json!({"do": "brush", "color": "#808080", "hardness": 0.3}));
    app.step(json!({"do": "set_layer", "blend": "multiply"}));
    dab(&mut app, 0.0, 0.0);
    app.camera([0.0, 0.0, 3.0], [0.0; 3]);
    let (image, lit) = (app.export(), app.screenshot());
    assert_eq!(image[(64, 64)].0, [64, 128, 32, 255]);
    assert!(lit[(640, 360)][1] < lit[(840, 360)][1] - 70 && lit[(640, 360)][1] > lit[(640, 360)][0] + 40);
    app.step(json!({"do": "add_layer", "folder": true}));
    app.step(json!({"do": "move_layer", "layer": "Layer", "to": "into"}));
    assert_eq!(tree(&mut app), "Folder[Layer] Original");
    assert!(app.export() == image);
    app.step(json!({"do": "move_layer", "layer": "Layer", "to": "out"}));
    app.step(json!({"do": "delete_layer", "layer": "Folder"}));
    app.step(json!({"do": "merge_down", "layer": "Layer"}));
    assert_eq!(tree(&mut app), "Original");
    assert!(app.export() == image);
}

#[test]
fn layers_move_and_a_deleted_folder_comes_back_whole() {
    let mut app = easel();
    for step in [
        json!({"name": "Outer", "folder": true}),
        json!({"name": "A"}),
        json!({"name": "Inner", "folder": true}),
        json!({"name": "B"}),
    ] {
        app.step(Value::Object(
            [("do".into(), json!("add_layer"))].into_iter().chain(step.as_object().unwrap().clone()).collect(),
        ));
    }
    dab(&mut app, 0.3, 0.3);
    assert_eq!(tree(&mut app), "Outer[Inner[B] A] Layer Original");
    let (before, image) = (app.act("layers"), app.export());
    app.step(json!({"do": "delete_layer", "layer": "Outer"}));
    assert_eq!(count(&app.export(), is_red), 0);
    app.act("undo");
    assert!(app.act("layers") == before && app.export() == image);
    for (layer, to, target, wanted) in [
        ("A", "up", None, "Outer[A Inner[B]] Layer Original"),
        ("B", "out", None, "Outer[A B Inner[]] Layer Original"),
        ("Outer", "down", None, "Layer Outer[A B Inner[]] Original"),
        ("Layer", "into", Some("Inner"), "Outer[A B Inner[Layer]] Original"),
        ("A", "below", Some("Original"), "Outer[B Inner[Layer]] Original A"),
    ] {
        app.step(json!({"do": "move_layer", "layer": layer, "to": to, "target": target}));
        assert_eq!(tree(&mut app), wanted);
    }
    assert!(
        app.refusal(json!({"do": "move_layer", "layer": "Outer", "to": "into", "target": "Inner"})).contains("itself")
    );
    app.step(json!({"do": "duplicate_layer", "layer": "Inner"}));
    assert_eq!(tree(&mut app), "Outer[B Inner 2[Layer 2] Inner[Layer]] Original A");
}

#[test]
fn a_layer_that_cannot_take_paint_says_why_and_nothing_changes() {
    let mut app = easel();
    app.step(json!({"do": "add_layer", "folder": true}));
    app.step(json!({"do": "add_layer", "name": "Inner"}));
    for (step, reason) in [
        (json!({"do": "set_layer", "locked": true}), "Inner is locked"),
        (json!({"do": "set_layer", "visible": false}), "Inner is hidden"),
        (json!({"do": "set_layer", "layer": "Folder", "locked": true}), "the folder Folder around Inner is locked"),
        (json!({"do": "set_layer", "layer": "Folder", "visible": false}), "the folder Folder around Inner is hidden"),
        (json!({"do": "delete_layer"}), "Folder is a folder"),
    ] {
        app.step(step);
        let before = app.act("report")["undo"].clone();
        for stroke in
            [json!({"do": "drag", "rays": [[0, 0, 3, 0, 0, -1]]}), json!({"do": "uv_drag", "points": [[0.5, 0.5]]})]
        {
            let error = app.refusal(stroke);
            assert!(error.contains(reason), "{error}");
        }
        assert_eq!(app.act("undo")["step"], before);
    }
    ["Folder", "Layer", "Original"]
        .iter()
        .for_each(|layer| _ = app.step(json!({"do": "delete_layer", "layer": layer})));
    assert!(app.refusal(json!({"do": "drag", "rays": [[0, 0, 3, 0, 0, -1]]})).contains("no layer"));
    assert_eq!(middle(&mut app), [0; 4]);
}

#[test]
fn alpha_lock_recolours_without_spreading() {
    let mut app = easel();
    dab(&mut app, 0.0, 0.0);
    let red = count(&app.export(), is_red);
    app.step(json!({"do": "set_layer", "alpha_lock": true}));
    fill(&mut app, "#0000ff");
    assert_eq!(
        (count(&app.export(), |pixel| pixel[2] == 255 && pixel[0] < 85), app.export()[(5, 5)].0),
        (red, [255; 4])
    );
}

#[test]
fn an_image_comes_in_as_a_layer() {
    let mut app = easel();
    let path = app.folder().path("Decal.png");
    RgbaImage::from_fn(16, 16, |x, _| if x < 8 { [255, 0, 0, 255] } else { [0; 4] }.into()).save(&path).unwrap();
    assert_eq!(app.step(json!({"do": "add_layer", "image": path}))["name"], "Decal");
    let image = app.export();
    assert!(
        image[(10, 64)].0 == [255, 0, 0, 255]
            && image[(120, 64)].0 == [255; 4]
            && image.pixels().all(|pixel| pixel[0] >= 254)
    );
    assert!(app.refusal(json!({"do": "add_layer", "image": "gone.png"})).contains("gone.png"));
}

#[test]
fn channels_drive_the_material_and_reach_a_glb() {
    for (channel, color, is_brighter) in [
        ("emissive", "#ffffff", true),
        ("occlusion", "#000000", false),
        ("metallic", "#ffffff", false),
        ("normal", "#c0c0e0", true),
    ] {
        let mut app = easel();
        app.step(json!({"do": "set", "object": "Quad", "color": "#a0a0a0", "roughness": 0.3}));
        app.step(json!({"do": "canvas", "channel": channel, "resolution": 64}));
        app.step(json!({"do": "brush", "color": color}));
        dab(&mut app, 0.0, 0.0);
        let glb = app.folder().path("out.glb");
        app.step(json!({"do": "export", "path": glb}));
        let [own, reopened] = [app, App::open(&[glb])].map(|mut app| {
            app.camera([0.0, 0.0, 3.0], [0.0; 3]);
            let picture = app.screenshot();
            [640, 790].map(|x| i32::from(picture[(x, 360)][1]))
        });
        assert!((own[0] - own[1]) * if is_brighter { 1 } else { -1 } > 8, "{channel}: {own:?}");
        assert!((0..2).all(|spot| (own[spot] - reopened[spot]).abs() <= 2), "{channel}: {own:?} became {reopened:?}");
    }
}

#[test]
fn a_free_mask_starts_black_and_shows_only_flat() {
    let mut app = easel();
    app.step(json!({"do": "add", "name": "Other", "shape": {"kind": "sphere"}, "color": "#00ff00", "position": [0, 0, 1], "scale": [0.2, 0.2, 0.2]}));
    app.step(json!({"do": "canvas", "object": "Quad", "channel": "rust", "resolution": 32}));
    dab(&mut app, 0.5, 0.0);
    app.camera([0.0, 0.0, 3.0], [0.0; 3]);
    assert!(!is_red(&app.screenshot()[(768, 360)]) && app.screenshot()[(640, 360)][1] > 150);
    app.step(json!({"do": "view", "flat": true, "isolate": true}));
    assert_eq!([768, 640].map(|x| app.screenshot()[(x, 360)].0), [[255, 0, 0, 255], [0, 0, 0, 255]]);
    app.step(json!({"do": "rename_channel", "name": "dirt"}));
    app.step(json!({"do": "canvas", "resolution": 100}));
    assert_eq!([app.export()[(75, 50)].0, app.export()[(25, 50)].0], [[255, 0, 0, 255], [0, 0, 0, 255]]);
    app.act("delete_channel");
    assert_eq!(app.act("layers")["channel"], "base_color");
    assert!(app.refusal(json!({"do": "canvas", "resolution": 1_000_000})).contains("8192"));
}

#[test]
fn a_folder_export_has_stable_safe_names_and_can_pack_and_repeat() {
    let mut app = easel();
    for (channel, color) in [("../x", "#ffffff"), ("CON", "#ffffff"), ("roughness", "#404040"), ("metallic", "#c0c0c0")]
    {
        app.step(json!({"do": "canvas", "channel": channel, "resolution": 64}));
        app.step(json!({"do": "brush", "color": color}));
        dab(&mut app, 0.0, 0.0);
    }
    let folder = app.folder().path("out");
    let named = |channels: &[&str]| {
        json!(channels.iter().map(|channel| folder.join(format!("Quad_material_{channel}.png"))).collect::<Vec<_>>())
    };
    assert_eq!(
        app.step(json!({"do": "export", "path": folder}))["paths"],
        named(&["_x", "_CON", "roughness", "metallic"])
    );
    assert_eq!(app.step(json!({"do": "export", "path": folder, "pack": true}))["paths"], named(&["_x", "_CON", "orm"]));
    let packed = || [(32, 32), (48, 16)].map(|at| read_png(folder.join("Quad_material_orm.png"))[at].0);
    assert_eq!(packed(), [[255, 64, 192, 255], [255, 191, 0, 255]]);
    dab(&mut app, 0.5, 0.5);
    app.act("export_again");
    assert_eq!(packed()[1], [255, 191, 192, 255]);
}

#[test]
fn a_failed_export_leaves_what_was_there() {
    let mut app = easel();
    let blocker = app.folder().write("file", "mine");
    assert!(app.refusal(json!({"do": "export", "path": blocker.join("paint.png")})).contains("cannot write"));
    assert_eq!(std::fs::read_to_string(blocker).unwrap(), "mine");
}

#[test]
fn the_oldest_steps_go_first_when_the_budget_is_spent() {
    let mut app = easel();
    app.step(json!({"do": "settings", "undo_budget": 1}));
    (0..40_u8).for_each(|grey| fill(&mut app, &format!("#{grey:02x}{grey:02x}{grey:02x}")));
    let steps = std::iter::from_fn(|| app.act("undo")["step"].as_str().map(drop)).count();
    assert!((12..=16).contains(&steps), "{steps}");
    assert_eq!(usize::from(middle(&mut app)[0]), 39 - steps);
}

#[test]
fn random_edits_are_all_undone_and_all_redone() {
    for seed in 0..6 {
        let (mut app, mut random) = (easel(), fastrand::Rng::with_seed(seed));
        let state = |app: &mut App| {
            let channels = app.act("layers")["channels"].clone();
            let stack = app.act("layers")["stack"].clone();
            let image = |channel: &Value| {
                app.step(json!({"do": "canvas", "channel": channel["name"]}));
                app.export()
            };
            (channels.as_array().unwrap().iter().map(image).collect::<Vec<_>>(), channels, stack)
        };
        let (first, mut done) = (state(&mut app), 0);
        for _ in 0..200 {
            let mut pick = |options: &[&str]| options[random.usize(..options.len())].to_owned();
            let (layer, other) = (
                pick(&["Layer", "Layer 2", "Layer 3", "Folder", "Folder 2", "Fill", "Original"]),
                pick(&["Layer", "Folder", "Original"]),
            );
            let (channel, blend) = (
                pick(&["base_color", "base_color", "roughness", "mask"]),
                pick(&["normal", "multiply", "screen", "overlay", "add", "soft_light", "color"]),
            );
            let (to, tool) =
                (pick(&["up", "down", "out", "into", "above", "below"]), pick(&["brush", "brush", "eraser", "fill"]));
            let deed = pick(&["edit", "enabled", "invert", "apply", "remove"]);
            let [x, y, share] = [(); 3].map(|()| random.f32());
            let material = if x < 0.2 {
                json!("Planks")
            } else {
                json!({"base_color": "#30a060", "roughness": y, "height": share / 100.0})
            };
            let step = match random.u8(..27) {
                22 => {
                    json!({"do": "mask", "generator": (y < 0.8).then(|| json!({"kind": if x < 0.5 { "noise" } else { "edges" }, "amount": share}))})
                }
                23 => {
                    json!({"do": if y < 0.3 { "add_layer" } else { "set_layer" }, "decal": {"text": tool, "position": [x - 0.5, 0, 0]}})
                }
                24 if x < 0.3 => json!({"do": "add_layer", "smart": "Dust"}),
                24 => json!({"do": "bake", "map": "occlusion", "samples": 16}),
                25 => {
                    json!({"do": "brush", "tool": if x < 0.5 { "smudge" } else { "clone" }, "source": [y - 0.5, 0, 0]})
                }
                26 => json!({"do": "brush", "tool": "brush", "drip": share}),
                16 => json!({"do": "brush", "material": (y < 0.7).then_some(material)}),
                17 => json!({"do": if y < 0.5 { "add_layer" } else { "set_layer" }, "fill": material}),
                18 => json!({"do": "mask", "start": if x < 0.5 { "black" } else { "white" }, "edit": y < 0.8}),
                19 | 20 => json!({"do": "mask", deed: x < 0.8}),
                21 => json!({"do": "set_layer", "hue": x * 360.0, "white_point": y, "gamma": 0.5 + share}),
                0..4 => json!({"do": "drag", "rays": [[x - 0.5, y - 0.5, 3, 0, 0, -1], [share, 0, 3, 0, 0, -1]]}),
                4 => json!({"do": "brush", "tool": tool, "color": format!("#{:06x}", random.u32(..1 << 24))}),
                5 | 6 => json!({"do": "add_layer", "folder": x < 0.3}),
                7 => {
                    json!({"do": "set_layer", "layer": layer, "blend": blend, "opacity": share, "visible": x > 0.1, "locked": y < 0.1})
                }
                8 => json!({"do": "move_layer", "layer": layer, "to": to, "target": other}),
                9 => json!({"do": "duplicate_layer", "layer": layer}),
                10 => json!({"do": "delete_layer", "layer": layer}),
                11 => json!({"do": "merge_down", "layer": layer}),
                12 => {
                    json!({"do": "canvas", "channel": channel, "resolution": random.u32(60..140), "uv": (x < 0.2).then_some("unwrap")})
                }
                13 => json!({"do": "rename_channel", "name": channel}),
                14 if x < 0.3 => json!({"do": "delete_channel", "channel": "mask"}),
                _ => json!({"do": "uv_drag", "points": [[x, y], [share, 0.5]]}),
            };
            done += usize::from(app.answer(step)["ok"] == true);
        }
        let last = state(&mut app);
        let steps = std::iter::from_fn(|| app.act("undo")["step"].as_str().map(drop)).count();
        assert!(done > 60 && steps > 40, "{done} {steps}");
        app.act("redo");
        assert!(state(&mut app) == first, "seed {seed}");
        (1..steps).for_each(|_| _ = app.act("redo"));
        assert!(state(&mut app) == last, "seed {seed}");
    }
}

#[test]
fn another_program_finds_the_same_tree_and_picture_in_an_openraster_file() {
    let Some(python) = std::env::var_os("PYORA_PYTHON") else {
        return crate::live::skip("scripts/test installs pyora, and names its Python in PYORA_PYTHON");
    };
    let mut app = easel();
    fill(&mut app, "#d0a060");
    app.step(json!({"do": "add_layer", "folder": true, "name": "<Fur> & \"more\""}));
    for (index, blend) in ["multiply", "screen", "overlay", "add", "normal"].into_iter().enumerate() {
        app.step(json!({"do": "add_layer", "name": blend, "blend": blend, "opacity": if blend == "normal" { 0.5 } else { 1.0 }}));
        app.step(json!({"do": "brush", "color": "#3050b0", "hardness": if blend == "add" { 1.0 } else { 0.2 }}));
        dab(&mut app, index as f32 * 0.3 - 0.6, 0.5);
    }
    app.step(json!({"do": "add_layer", "name": "hidden"}));
    dab(&mut app, 0.0, -0.5);
    app.step(json!({"do": "set_layer", "visible": false}));
    let (ora, seen) = (app.folder().path("quad.ora"), app.folder().path("seen.png"));
    app.step(json!({"do": "export", "path": ora}));
    let reader = Command::new(python)
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/read_ora.py"))
        .args([&ora, &seen])
        .output()
        .unwrap();
    assert_eq!(
        String::from_utf8_lossy(&reader.stdout).trim(),
        tree(&mut app),
        "{}",
        String::from_utf8_lossy(&reader.stderr)
    );
    let worst = read_png(seen).iter().zip(app.export().iter()).map(|(theirs, ours)| theirs.abs_diff(*ours)).max();
    assert!(worst <= Some(3), "{worst:?}");
}

#[test]
fn a_merge_that_changes_the_picture_warns() {
    for (blend, warnings) in [("normal", 0), ("multiply", 1)] {
        let mut app = easel();
        fill(&mut app, "#4080c0");
        app.step(json!({"do": "add_layer", "folder": true}));
        app.step(json!({"do": "add_layer", "blend": blend, "opacity": 0.6}));
        fill(&mut app, "#c08020");
        assert_eq!(
            app.step(json!({"do": "merge_down", "layer": "Folder"}))["warnings"].as_array().unwrap().len(),
            warnings
        );
    }
}

#[test]
fn a_colour_image_in_a_channel_of_one_number_is_its_grey() {
    let mut app = easel();
    let path = app.folder().path("red.png");
    RgbaImage::from_pixel(4, 4, [255, 0, 0, 255].into()).save(&path).unwrap();
    app.step(json!({"do": "canvas", "channel": "roughness", "resolution": 128}));
    app.step(json!({"do": "add_layer", "image": path}));
    assert_eq!(middle(&mut app), [54, 54, 54, 255]);
}
