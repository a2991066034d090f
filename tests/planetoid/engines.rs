//! What an engine gets: a set of textures, or a GLB.

use std::path::Path;

use crate::common::*;
use crate::layers::{dab, easel};
use crate::light::draw;
use crate::material_extensions::{document_of, mean_difference};

const CHAIR: &str = "gltf/MonoblocChair/plastic_monobloc_chair_01_1k.gltf";

fn paths_of(answer: &Value) -> Vec<&Path> {
    answer["paths"].as_array().unwrap().iter().map(|path| Path::new(path.as_str().unwrap())).collect()
}

#[test]
fn each_preset_has_its_names_and_its_packing() {
    let mut app = easel();
    app.step(json!({"do": "add_layer", "fill": {"base_color": "#102030", "occlusion": 0.2, "roughness": 0.4, "metallic": 0.8}}));
    let (orm, unity) = ([51, 102, 204, 255], [204, 51, 0, 153]);
    for (preset, suffixes, packed) in [
        ("gltf", ["baseColor", "normal", "emissive", "occlusionRoughnessMetallic"], orm),
        ("unreal", ["BaseColor", "Normal", "Emissive", "OcclusionRoughnessMetallic"], orm),
        ("unity_urp", ["AlbedoTransparency", "Normal", "Emission", "MetallicSmoothness"], unity),
        ("unity_hdrp", ["BaseMap", "Normal", "Emissive", "MaskMap"], unity),
        ("godot", ["albedo", "normal", "emission", "orm"], orm),
    ] {
        let folder = app.folder().path(preset);
        let answer = app.step(json!({"do": "export", "path": folder, "preset": preset, "resolution": 32}));
        assert_eq!(paths_of(&answer), suffixes.map(|suffix| folder.join(format!("Quad_material_{suffix}.png"))));
        let [color, _, glow, together] = [0, 1, 2, 3].map(|index| read_png(paths_of(&answer)[index]));
        assert_eq!(
            [color[(9, 9)].0, glow[(9, 9)].0, together[(31, 31)].0],
            [[16, 32, 48, 255], [0, 0, 0, 255], packed]
        );
        assert_eq!(together.dimensions(), (32, 32));
    }
    assert!(app.refusal(json!({"do": "export", "path": "x", "preset": "godott"})).contains("godot"));
    assert!(app.refusal(json!({"do": "export", "path": "x", "preset": "godot", "resolution": 0})).contains("8192"));
}

#[test]
fn an_export_that_fails_at_its_last_file_replaces_none() {
    let mut app = easel();
    let step = json!({"do": "export", "path": app.folder().path("out"), "preset": "godot"});
    let answer = app.step(step.clone());
    let (first, last) = (paths_of(&answer)[0], paths_of(&answer)[3]);
    let before = std::fs::read(first).unwrap();
    std::fs::remove_file(last).and_then(|()| std::fs::create_dir(last)).unwrap();
    dab(&mut app, 0.0, 0.0);
    assert!(app.refusal(step).contains("Quad_material_orm.png"));
    assert!(std::fs::read(first).unwrap() == before && app.folder().path("out").read_dir().unwrap().count() == 4);
}

#[test]
fn the_set_of_an_unpainted_chair_has_its_own_normal_map() {
    let Some(chair) = sample(CHAIR) else { return };
    let document: Value = serde_json::from_slice(&std::fs::read(&chair).unwrap()).unwrap();
    let texture = document["materials"][0]["normalTexture"]["index"].as_u64().unwrap() as usize;
    let image = &document["images"][document["textures"][texture]["source"].as_u64().unwrap() as usize];
    let own = read_png(chair.with_file_name("").join(image["uri"].as_str().unwrap()));
    let mut app = App::open(&[chair]);
    let answer = app.step(json!({"do": "export", "path": app.folder().path("out"), "preset": "gltf"}));
    let written = read_png(paths_of(&answer)[1]);
    let normal = |pixel: &image::Rgba<u8>| Vec3::from_fn(|part, _| f32::from(pixel[part]) - 127.5).normalize();
    let angles = written.pixels().zip(own.pixels()).map(|(written, own)| normal(written).angle(&normal(own)));
    let mean = angles.sum::<f32>() / (own.width() * own.height()) as f32;
    assert!(written.dimensions() == own.dimensions() && mean.to_degrees() < 0.5, "{}", mean.to_degrees());
}

#[test]
fn a_dab_of_glow_leaves_the_rest_of_a_lamp_at_its_strength() {
    let Some(lamp) = sample("../cases/lamp.glb") else { return };
    let mut app = App::open(&[lamp]);
    app.mode("paint");
    app.step(json!({"do": "canvas", "object": "lamp", "channel": "emissive", "resolution": 64}));
    app.step(json!({"do": "brush", "color": "#00ff00", "uv_size": 12, "hardness": 1}));
    app.step(json!({"do": "uv_drag", "points": [[0.2, 0.2]]}));
    let glb = app.folder().path("lamp.glb");
    app.step(json!({"do": "export", "path": glb}));
    let material = &document_of(&glb)["materials"][0];
    assert_eq!(material["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"], 5.0);
    assert_eq!(material["emissiveFactor"], json!([1.0, 1.0, 1.0]));
    let mut app = App::open(&[glb]);
    let answer = app.step(json!({"do": "export", "path": app.folder().path("out"), "preset": "gltf"}));
    assert!(answer["warnings"][0].as_str().unwrap().contains("strength of 5"));
    let glow = read_png(paths_of(&answer)[2]);
    let light = |at| Vec3::from_fn(|part, _| ((f32::from(glow[at][part]) / 255.0 + 0.055) / 1.055).powf(2.4) * 5.0);
    assert_near(light((48, 48)), [5.0, 1.5, 0.25], 0.02);
    assert_near(light((12, 12)), [0.0, 1.0, 0.0], 0.02);
}

#[test]
fn one_spot_on_a_tiling_ground_leaves_the_rest_of_it_sharp_in_a_glb() {
    let Some(paving) = sample("../cases/paving.glb") else { return };
    let mut app = App::open(std::slice::from_ref(&paving));
    app.mode("paint");
    app.step(
        json!({"do": "brush", "material": {"base_color": "#ff0000", "height": 0.001}, "size": 1, "hardness": 0.3}),
    );
    app.drag_from([3.0, 5.0, 3.0], &[[3.0, 0.0, 3.0]]);
    let glb = app.folder().path("paving.glb");
    app.step(json!({"do": "export", "path": glb}));
    let [own, exported] = [&paving, &glb].map(|file| draw(file, [0.0, 1.7, 0.0], [0.0, 0.0, -2.0], &[]));
    assert!(mean_difference(&own, &exported) < 0.5);
    let project = app.folder().path("paving.planetoid");
    app.step(json!({"do": "save", "path": project}));
    let [own, exported] = [&project, &glb].map(|file| draw(file, [3.0, 1.7, 5.0], [3.0, 0.0, 3.0], &[]));
    // A skin is blended as light and paint as stored values, so the soft rim is a little thinner.
    assert!(
        is_red(&exported[(100, 100)]) && mean_difference(&own, &exported) < 1.2,
        "{}",
        mean_difference(&own, &exported)
    );
}

#[test]
fn the_plastic_chair_becomes_painted_steel_and_its_glb_looks_the_same() {
    let Some(chair) = sample(CHAIR) else { return };
    let mut app = App::open(&[chair]);
    for line in include_str!("../chair.jsonl").lines() {
        app.step(serde_json::from_str(line).unwrap());
    }
    let [own, exported] = ["chair.planetoid", "chair.glb"].map(|name| {
        let path = app.folder().path(name);
        assert_eq!(app.step(json!({"do": "export", "path": path}))["warnings"], json!([]));
        draw(&path, [0.5, 0.8, 1.0], [0.0, 0.45, 0.0], &["--size", "400x400"])
    });
    assert!(mean_difference(&own, &exported) < 0.5, "{}", mean_difference(&own, &exported));
    let answer = app.step(json!({"do": "export", "path": app.folder().path("out"), "preset": "gltf", "height": true}));
    let [packed, heights] = [3, 4].map(|index| read_png(paths_of(&answer)[index]));
    let share = |count: usize| count as f32 / (packed.width() * packed.height()) as f32;
    let (chips, ridge) =
        (share(count(&packed, |pixel| pixel[2] > 200)), share(count(&heights, |pixel| pixel[0] > 230)));
    assert!((0.003..0.2).contains(&chips) && (0.001..0.05).contains(&ridge), "{chips} {ridge}");
}
