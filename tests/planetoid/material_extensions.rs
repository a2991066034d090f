//! glTF's `KHR_materials_*` extensions are drawn, kept and written.

use std::path::Path;

use image::{Rgba, RgbaImage};

use crate::common::*;
use crate::light::draw;
use crate::pictures::gltf_quad;

pub fn document_of(glb: &Path) -> Value {
    let bytes = std::fs::read(glb).unwrap();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    serde_json::from_slice(&bytes[20..20 + length]).unwrap()
}

pub fn mean_difference(one: &RgbaImage, other: &RgbaImage) -> f32 {
    one.iter().zip(other.iter()).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / one.len() as f32
}

fn extensions() -> [(&'static str, Value); 7] {
    let map = json!({"index": 0});
    [
        ("ior", json!({"ior": 2.5})),
        ("specular", json!({"specularFactor": 0.5, "specularColorFactor": [8.0, 0.0, 0.0], "specularTexture": map})),
        ("clearcoat", json!({"clearcoatFactor": 1.0, "clearcoatRoughnessFactor": 0.25, "clearcoatTexture": map})),
        ("sheen", json!({"sheenColorFactor": [1.0, 0.5, 0.0], "sheenRoughnessFactor": 0.5, "sheenColorTexture": map})),
        ("transmission", json!({"transmissionFactor": 0.75, "transmissionTexture": map})),
        ("iridescence", json!({"iridescenceFactor": 1.0, "iridescenceIor": 2.0, "iridescenceThicknessTexture": map})),
        ("anisotropy", json!({"anisotropyStrength": 1.0, "anisotropyRotation": 0.5, "anisotropyTexture": map})),
    ]
}

#[test]
fn each_is_drawn_and_comes_back_from_a_project_and_a_glb_painted_or_not() {
    let folder = Folder::new();
    let texture = RgbaImage::from_fn(8, 8, |x, _| Rgba([255, 128 + x as u8 * 16, 255, 255]));
    let quad = |extensions: Value| {
        let factors = json!({"baseColorFactor": [0.2, 0.2, 0.2, 1], "metallicFactor": 0.3, "roughnessFactor": 0.4});
        gltf_quad(&folder, json!({"pbrMetallicRoughness": factors, "extensions": extensions}), &texture)
    };
    let look = |file: &Path| draw(file, [-2.0, -1.0, 1.0], [0.0; 3], &["--environment", "studio", "--size", "96x96"]);
    let plain = look(&quad(json!({})));
    for (name, keys) in extensions() {
        let name = format!("KHR_materials_{name}");
        let source = quad(json!({&name: keys}));
        let picture = look(&source);
        assert!(mean_difference(&picture, &plain) > 0.3, "{name} is not drawn");

        let [project, glb] = ["kept.planetoid", "kept.glb"].map(|name| folder.path(name));
        App::open(&[source]).step(json!({"do": "save", "path": project}));
        let mut app = App::open(std::slice::from_ref(&project));
        for is_painted in [false, true] {
            if is_painted {
                app.mode("paint");
                app.step(json!({"do": "canvas", "object": "quad", "resolution": 64}));
                app.step(json!({"do": "brush", "color": "#808080", "size": 0.05}));
                app.step(json!({"do": "uv_drag", "points": [[0.9, 0.1]]}));
            }
            assert_eq!(app.step(json!({"do": "export", "path": glb}))["warnings"], json!([]));
            let document = document_of(&glb);
            assert!(document["extensionsUsed"].as_array().unwrap().contains(&json!(name)));
            for (key, value) in keys.as_object().unwrap() {
                let written = &document["materials"][0]["extensions"][&name][key];
                assert!(written == value || value.is_object() && written["index"].is_u64(), "{key}: {written}");
            }
            assert!(mean_difference(&look(&glb), &picture) < 0.3, "{name} came back changed");
        }
    }
}

#[test]
fn glass_shows_what_is_behind_it_blurred_by_its_roughness_and_tinted_by_its_volume() {
    let folder = Folder::new();
    let through = |roughness: f32, volume: Value| {
        let extensions =
            json!({"KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_volume": volume});
        let factors = json!({"metallicFactor": 0, "roughnessFactor": roughness});
        gltf_quad(&folder, json!({"pbrMetallicRoughness": factors, "extensions": extensions}), &RgbaImage::new(1, 1));
        let bar = "[[object]]\nname = 'Bar'\nshape = { kind = 'box', size = [0.12, 4, 0.01] }\nposition = [0, 0, -1]\ncolor = '#000000'\n";
        let pane = "[[object]]\nname = 'Pane'\nmodel = 'quad.gltf'\n";
        let scene = folder.scene(&format!("[environment]\nsky = 'studio'\nbackground = '#c0c0c0'\n{bar}{pane}"));
        let picture = draw(&scene, [0.0, 0.0, 3.0], [0.0; 3], &[]);
        [100, 150].map(|x| picture[(x, 100)])
    };
    let [bar, beside] = through(0.0, json!({}));
    assert!(bar[1] < 70 && beside[1].abs_diff(0xc0) < 12, "{bar:?} {beside:?}");
    let [bar, beside] = through(0.6, json!({}));
    assert!(beside[1] - bar[1] < 40, "{bar:?} {beside:?}");
    let red = json!({"thicknessFactor": 0.2, "attenuationDistance": 0.2, "attenuationColor": [1, 0.02, 0.02]});
    assert!(is_red(&through(0.0, red)[1]));
}

#[test]
fn the_sofas_variants_are_chosen_kept_and_written() {
    let Some(sofa) = sample("gltf/GlamVelvetSofa/GlamVelvetSofa.glb") else { return };
    let mut app = App::open(&[sofa]);
    let [project, glb] = ["sofa.planetoid", "sofa.glb"].map(|name| app.folder().path(name));
    let look = |file: &Path| draw(file, [0.0, 1.0, 2.5], [0.0, 0.4, 0.0], &["--environment", "studio"])[(100, 95)];
    let error = app.refusal(json!({"do": "set", "object": "GlamVelvetSofa", "variant": "Pale Pnk"}));
    assert!(error.contains("Pale Pink"), "{error}");
    app.step(json!({"do": "set", "object": "GlamVelvetSofa", "variant": "Pale Pink"}));
    app.step(json!({"do": "save", "path": project}));
    let mut app = App::open(std::slice::from_ref(&project));
    app.step(json!({"do": "export", "path": glb}));
    for Rgba([red, green, blue, _]) in [look(&project), look(&glb)] {
        assert!(red > green && red > blue && green > 120, "{red} {green} {blue}");
    }
    assert_eq!(document_of(&glb)["extensions"]["KHR_materials_variants"]["variants"].as_array().unwrap().len(), 5);
    let mut app = App::open(&[glb]);
    let report = app.act("report");
    let owner = report["objects"].as_array().unwrap().iter().find(|object| object["variants"].is_array()).unwrap();
    app.step(json!({"do": "set", "object": owner["name"], "variant": "Navy"}));
    app.step(json!({"do": "save", "path": project}));
    let Rgba([red, _, blue, _]) = look(&project);
    assert!(blue > red + 20, "{red} {blue}");
}
