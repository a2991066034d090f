//! The material brush, fills and the library, on a quad whose image is what the eye sees.

use image::{Rgb, RgbImage, RgbaImage};

use crate::common::*;
use crate::layers::{dab, easel, middle};

pub fn channel(app: &mut App, name: &str) -> RgbaImage {
    let active = app.act("layers");
    app.step(json!({"do": "canvas", "channel": name}));
    let image = app.export();
    app.step(json!({"do": "canvas", "channel": active["channel"]}));
    app.step(json!({"do": "select_layer", "layer": active["layer"]}));
    image
}

fn rust() -> Value {
    json!({"base_color": "#804020", "roughness": 0.2, "metallic": 1, "emissive": "#ff8000", "height": 0.004})
}

/// What each channel has at a UV, in the order of `rust`.
fn values_at(app: &mut App, u: f32) -> [u8; 5] {
    ["base_color", "roughness", "metallic", "emissive", "height"].map(|name| {
        let image = channel(app, name);
        image[((u * image.width() as f32) as u32, image.height() / 2)][0]
    })
}

const PAINTED: [u8; 5] = [0x80, 51, 255, 255, 255];
const BARE: [u8; 5] = [255, 191, 0, 0, 128];

#[test]
fn one_stroke_lays_five_channels_on_one_layer_at_their_own_resolutions_as_one_step() {
    let mut app = easel();
    app.step(json!({"do": "canvas", "channel": "roughness", "resolution": 48}));
    app.step(json!({"do": "canvas", "channel": "base_color"}));
    app.step(json!({"do": "brush", "material": rust()}));
    let before = app.act("layers");
    dab(&mut app, 0.0, 0.0);
    let layers = app.act("layers");
    let sizes: Vec<_> = layers["channels"].as_array().unwrap().iter().map(|own| own["sizes"][0][0].clone()).collect();
    assert_eq!(sizes, [128, 48, 128, 128, 128]);
    assert!(layers["stack"].as_array().unwrap().iter().any(|layer| layer["channels"].as_array().unwrap().len() == 5));
    assert_eq!([values_at(&mut app, 0.5), values_at(&mut app, 0.8)], [PAINTED, BARE]);
    assert_eq!(app.act("undo")["step"], "Paint");
    assert_eq!(app.act("layers")["stack"], before["stack"]);
}

#[test]
fn the_fill_the_eraser_the_uv_view_the_eyedropper_and_paintballs_work_with_a_material() {
    let mut app = easel();
    app.step(json!({"do": "brush", "tool": "fill", "material": rust()}));
    dab(&mut app, 0.0, 0.0);
    app.step(json!({"do": "brush", "tool": "eraser", "size": 0.5, "hardness": 1}));
    dab(&mut app, 0.0, 0.0);
    assert_eq!([values_at(&mut app, 0.5), values_at(&mut app, 0.9)], [BARE, PAINTED]);

    let other = json!({"base_color": "#000000", "roughness": 1, "metallic": 0, "emissive": "#000000", "height": 0});
    app.step(json!({"do": "brush", "tool": "eyedropper", "material": other}));
    dab(&mut app, 0.8, 0.0);
    let picked =
        json!({"base_color": "#804020", "emissive": "#ff8000", "roughness": 0.2, "metallic": 1.0, "height": 0.004});
    assert_eq!(app.act("report")["brush"]["material"], picked);
    app.step(json!({"do": "uv_drag", "points": [[0.5, 0.5]]}));
    assert_eq!(values_at(&mut app, 0.5), PAINTED);

    app.act("undo");
    app.step(json!({"do": "simulate", "on": true}));
    app.step(json!({"do": "shoot", "from": [0, 0, 1], "velocity": [0, 0, -30]}));
    app.wait(0.3);
    assert_eq!(values_at(&mut app, 0.5), PAINTED);
}

#[test]
fn a_channel_that_is_switched_off_is_spared_and_null_goes_back_to_one_colour() {
    let mut app = easel();
    app.step(json!({"do": "brush", "material": {"base_color": "#0000ff", "roughness": 0, "off": ["base_color"]}}));
    dab(&mut app, 0.0, 0.0);
    assert_eq!((middle(&mut app), channel(&mut app, "roughness")[(64, 64)][0]), ([255; 4], 0));
    app.step(json!({"do": "brush", "material": null}));
    dab(&mut app, 0.0, 0.0);
    assert_eq!(middle(&mut app), [255, 0, 0, 255]);
}

#[test]
fn a_fill_covers_the_object_can_be_changed_and_says_why_it_takes_no_paint() {
    let mut app = easel();
    assert_eq!(app.step(json!({"do": "add_layer", "fill": "gold"}))["name"], "gold");
    assert_eq!((middle(&mut app), channel(&mut app, "metallic")[(3, 3)][0]), ([0xff, 0xdb, 0x93, 255], 255));
    app.step(json!({"do": "set_layer", "fill": {"base_color": "#00ff00"}}));
    assert_eq!((middle(&mut app), channel(&mut app, "metallic")[(3, 3)][0]), ([0, 255, 0, 255], 0));
    assert_eq!(app.act("layers")["stack"][0]["channels"], json!(["base_color"]));
    assert!(app.refusal(json!({"do": "drag", "rays": [[0, 0, 3, 0, 0, -1]]})).contains("is a fill"));
    assert!(app.refusal(json!({"do": "set_layer", "layer": "Layer", "fill": "Gold"})).contains("not a fill"));
}

#[test]
fn an_image_repeats_at_its_size_on_every_side_and_outlasts_its_file() {
    let mut app = App::of(&format!("{CUBE}scale = [2, 2, 2]\n"));
    let (stripes, project) = (app.folder().path("stripes.png"), app.folder().path("cube.planetoid"));
    RgbImage::from_fn(32, 32, |x, _| Rgb(if x < 16 { [255, 0, 0] } else { [0, 0, 255] })).save(&stripes).unwrap();
    app.step(json!({"do": "canvas", "object": "Cube", "resolution": 256}));
    app.step(json!({"do": "add_layer", "fill": {"base_color": {"image": stripes, "size": 1}}}));
    app.step(json!({"do": "save", "path": project}));
    std::fs::remove_file(stripes).unwrap();
    for eye in [[0.0, 0.0, 8.0], [-8.0, 0.0, 0.0], [0.0, 8.0, 0.01]] {
        let picture = crate::light::draw(&project, eye, [0.0; 3], &[]);
        let reds: Vec<bool> = (32..168).map(|x| picture[(x, 100)][0] > picture[(x, 100)][2]).collect();
        assert!(reds[0] && reds.chunk_by(|a, b| a == b).count() == 8, "from {eye:?}");
    }
}

#[test]
fn a_folder_of_maps_is_one_material_however_its_site_names_them() {
    let sites: [&[&str]; 3] = [
        &[
            "Bricks076_1K-JPG_Color",
            "Bricks076_1K-JPG_Roughness",
            "Bricks076_1K-JPG_NormalGL",
            "Bricks076_1K-JPG_NormalDX",
            "Bricks076_1K-JPG_Displacement",
            "Bricks076",
        ],
        &[
            "metal_plate_diff_2k",
            "metal_plate_rough_2k",
            "metal_plate_nor_dx_2k",
            "metal_plate_disp_2k",
            "metal_plate_spec_2k",
            "metal_plate",
        ],
        &[
            "Tile_COL_2K_METALNESS",
            "Tile_GLOSS_2K_METALNESS",
            "Tile_NRM_2K_METALNESS",
            "Tile_DISP16_2K_METALNESS",
            "Tile_Sphere",
        ],
    ];
    for names in sites {
        let (mut app, maps) = (easel(), Folder::new());
        for name in names {
            let color = match name.to_lowercase() {
                name if name.contains("col") || name.contains("diff") => [200, 100, 50],
                name if name.contains("rough") => [60; 3],
                name if name.contains("gloss") => [195; 3],
                name if name.contains("dx") => [128, 55, 232],
                name if name.contains("nor") || name.contains("nrm") => [128, 201, 232],
                _ => [255; 3],
            };
            RgbImage::from_pixel(8, 8, Rgb(color)).save(maps.path(&format!("{name}.png"))).unwrap();
        }
        app.step(json!({"do": "add_layer", "fill": {"folder": maps.path(""), "size": 2}}));
        let [roughness, metallic, normal] =
            ["roughness", "metallic", "normal"].map(|name| channel(&mut app, name)[(64, 64)]);
        assert_eq!((middle(&mut app), roughness[0], metallic[0]), ([200, 100, 50, 255], 60, 0), "{names:?}");
        assert!(normal[1].abs_diff(201) <= 1, "{normal:?} from {names:?}");
        assert_eq!(app.act("layers")["stack"][0]["fill"]["off"], json!(["height"]));
    }
}

#[test]
fn a_bad_material_is_an_error_that_names_the_cause_and_changes_nothing() {
    let (mut app, two) = (easel(), Folder::new());
    ["oak_diff.png", "ash_diff.png", "oak_rough.png"]
        .iter()
        .for_each(|name| RgbImage::new(1, 1).save(two.path(name)).unwrap());
    let (before, broken) = (app.act("layers"), app.folder().write("broken.png", "words"));
    for (material, cause) in [
        (json!({"roughnes": 0.5}), "did you mean `roughness`"),
        (json!({"metallic": 2}), "metallic: 2 is out of range"),
        (json!({"height": 11}), "height: 11 is out of range"),
        (json!({"base_color": 0.5}), "base_color: 0.5 is not a colour"),
        (json!({"base_color": {"image": "gone.png", "size": 1}}), "gone.png"),
        (json!({"base_color": {"image": broken, "size": 1}}), "broken.png"),
        (json!({"base_color": {"image": "a.png", "size": 0}}), "size"),
        (json!({}), "needs a channel"),
        (json!("Gild"), "did you mean `Gold`"),
        (json!({"folder": two.path("")}), "ash_diff.png and oak_diff.png"),
    ] {
        for step in [json!({"do": "brush", "material": material}), json!({"do": "add_layer", "fill": material})] {
            let error = app.refusal(step);
            assert!(error.contains(cause), "{error}");
        }
    }
    assert!(app.act("layers") == before && app.act("report")["brush"]["material"].is_null());
}

#[test]
fn levels_and_hue_change_a_layer_or_the_models_own_look_and_can_be_put_back() {
    let mut app = easel();
    dab(&mut app, 0.0, 0.0);
    app.step(json!({"do": "set_layer", "hue": 120}));
    assert_eq!(middle(&mut app), [0, 255, 0, 255]);
    app.step(json!({"do": "set_layer", "hue": null, "saturation": 0}));
    assert_eq!(middle(&mut app), [54, 54, 54, 255]);
    app.step(json!({"do": "set", "object": "Quad", "color": "#804000"}));
    app.step(json!({"do": "set_layer", "layer": "Original", "white_point": 0.5, "gamma": 0.5}));
    assert_eq!(app.export()[(3, 3)].0, [255, 64, 0, 255]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_material_of_ones_own_is_there_at_the_next_start_with_its_images() {
    let folder = Folder::new();
    RgbImage::from_pixel(4, 4, Rgb([10, 200, 30])).save(folder.path("moss.png")).unwrap();
    let run = |steps: &[Value]| {
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_planetoid"))
            .arg(folder.scene(CUBE))
            .args(["--headless", "--script"])
            .arg(folder.write("steps", steps.iter().map(|step| format!("{step}\n")).collect::<String>()))
            .env("XDG_CONFIG_HOME", folder.path(""))
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
    };
    let material =
        json!({"base_color": {"image": "moss.png", "size": 0.3}, "roughness": {"image": "library:Oak:roughness"}});
    run(&[json!({"do": "save_material", "name": "../My moss", "material": material})]);
    std::fs::remove_file(folder.path("moss.png")).unwrap();
    run(&[
        json!({"do": "canvas", "object": "Cube", "resolution": 64}),
        json!({"do": "add_layer", "fill": "../My moss"}),
        json!({"do": "export", "path": "out.png"}),
        json!({"do": "delete_material", "name": "../My moss"}),
    ]);
    assert_eq!(read_png(folder.path("out.png"))[(10, 10)].0, [10, 200, 30, 255]);
}

#[test]
fn a_project_keeps_the_whole_stack_and_resumes_with_its_material_and_mask() {
    let mut app = easel();
    app.step(json!({"do": "brush", "material": rust()}));
    dab(&mut app, 0.0, 0.0);
    app.step(json!({"do": "add_layer", "fill": "Rusty iron", "blend": "soft_light", "hue": 20}));
    app.step(json!({"do": "mask", "start": "black", "edit": true}));
    dab(&mut app, 0.2, 0.0);
    let project = app.folder().path("all.planetoid");
    app.step(json!({"do": "save", "path": project}));
    let mut reopened = App::open(&[project]);
    reopened.act("resume");
    assert_eq!(reopened.act("layers"), app.act("layers"));
    assert_eq!(reopened.act("report")["brush"], app.act("report")["brush"]);
    for name in ["base_color", "roughness", "metallic", "emissive", "height"] {
        assert!(channel(&mut reopened, name) == channel(&mut app, name), "{name}");
    }
}
