//! What the renderer draws, judged by the pixels that matter.

use image::{Rgba, RgbaImage};

use crate::command_line::planetoid;
use crate::common::*;

pub fn render(folder: &Folder, file: &std::path::Path, eye: &str) -> RgbaImage {
    let ran = planetoid(
        &[
            &"render",
            &file,
            &"-o",
            &folder.path("out.png"),
            &"--size",
            &"200x200",
            &"--eye",
            &eye,
            &"--target",
            &"0,0,0",
        ],
        true,
    );
    assert!(ran.status == 0 && !ran.errors.contains("graphics"), "{}", ran.errors);
    read_png(folder.path("out.png"))
}

/// A quad of side 2 that faces +Z, with this material and this image as texture 0.
pub fn gltf_quad(folder: &Folder, material: Value, texture: &RgbaImage) -> std::path::PathBuf {
    let floats: [f32; 20] = [-1., 1., 0., -1., -1., 0., 1., 1., 0., 1., -1., 0., 0., 0., 0., 1., 1., 0., 1., 1.];
    folder.write("quad.bin", bytemuck::bytes_of(&floats));
    texture.save(folder.path("texture.png")).unwrap();
    let document = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "materials": [material],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0]},
            {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 80}], "buffers": [{"uri": "quad.bin", "byteLength": 80}],
        "textures": [{"source": 0}], "images": [{"uri": "texture.png"}],
    });
    folder.write("quad.gltf", document.to_string())
}

pub fn unlit() -> Value {
    json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "extensions": {"KHR_materials_unlit": {}}})
}

#[test]
fn a_texture_is_the_right_way_up_and_encoded_once() {
    let (folder, corners) =
        (Folder::new(), [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [128, 128, 128, 255]]);
    let texture = RgbaImage::from_fn(32, 32, |x, y| Rgba(corners[(x / 16 + y / 16 * 2) as usize]));
    let picture = render(&folder, &gltf_quad(&folder, unlit(), &texture), "0,0,3");
    assert_eq!([(65, 65), (135, 65), (65, 135), (135, 135)].map(|at| picture[at].0), corners);
}

#[test]
fn a_fine_pattern_far_away_is_its_mean_and_edges_are_smooth() {
    let folder = Folder::new();
    let checks = RgbaImage::from_fn(512, 512, |x, y| Rgba([((x + y) % 2 * 255) as u8, 255, 0, 255]));
    let picture = render(&folder, &gltf_quad(&folder, unlit(), &checks), "2,2,7");
    assert!((90..110).all(|x| picture[(x, 100)][0].abs_diff(188) <= 2), "{:?}", picture[(100, 100)]);
    assert!(count(&picture, |pixel| (120..235).contains(&pixel[1]) && pixel[2] < 70) > 60);
}

#[test]
fn holes_are_cut_and_backs_are_culled() {
    let (folder, mut material) = (Folder::new(), unlit());
    material["alphaMode"] = "MASK".into();
    let quad =
        gltf_quad(&folder, material, &RgbaImage::from_fn(8, 8, |x, _| Rgba([255, 0, 0, if x < 4 { 200 } else { 50 }])));
    let front = render(&folder, &quad, "0,0,3");
    assert!(front[(65, 100)].0 == [255, 0, 0, 255] && !is_red(&front[(135, 100)]));
    assert_eq!(count(&render(&folder, &quad, "0,0,-3"), is_red), 0);
}

#[test]
fn a_normal_map_tilts_towards_and_away_from_the_sun() {
    // The sun stands to the right and above. A map's red points right and its green up.
    let brightness = |normal: [u8; 3]| {
        let (folder, material) =
            (Folder::new(), json!({"pbrMetallicRoughness": {"metallicFactor": 0}, "normalTexture": {"index": 0}}));
        let texture = RgbaImage::from_pixel(4, 4, Rgba([normal[0], normal[1], normal[2], 255]));
        let quad = gltf_quad(&folder, material, &texture);
        crate::light::draw(&quad, [0.0, 0.0, 3.0], [0.0; 3], &["--environment", "space"])[(100, 100)][1]
    };
    assert!(brightness([200, 128, 230]) > brightness([56, 128, 230]) + 20);
    assert!(brightness([128, 200, 230]) > brightness([128, 56, 230]) + 20);
}

#[test]
fn the_sun_casts_a_shadow_and_the_sky_lights_the_underside() {
    let folder = Folder::new();
    let floor = "[[object]]\nname = 'Floor'\nshape = { kind = 'box', size = [20, 0.01, 20] }\ncolor = '#c08040'\n";
    let scene = folder.scene(&format!("{floor}{CUBE}position = [4.8, 7.2, 5]\n"));
    let above = render(&folder, &scene, "0,7,0.1");
    let (shaded, lit, under) = (above[(100, 100)], above[(15, 15)], render(&folder, &scene, "0,-7,0.1")[(100, 100)]);
    assert!(lit.0.iter().zip([0xc0, 0x80, 0x40]).all(|(shown, picked)| shown.abs_diff(picked) < 12), "{lit:?}");
    assert!(shaded[0] + 40 < lit[0] && under[0] > 95 && under[0] > under[1] + 25, "{shaded:?} {under:?}");
}

#[test]
fn previews_are_in_their_types_colour_and_grey_when_disabled() {
    let zone = "[[force_type]]\nname = 'wind'\ncolor = '#ff0000'\n[[object]]\nname = 'Zone'\nforce = [{ kind = 'zone', type = 'wind', shape = { kind = 'box', size = [2, 2, 2] } }]\n";
    let (mut app, eye) = (App::of(zone), [2.0, 2.0, 6.0]);
    app.camera(eye, [0.0; 3]);
    let (x, y) = project(eye, [0.0; 3], [0.0, 1.0, 1.0]);
    let mut edge = |step: Value| {
        app.step(step);
        let picture = app.screenshot();
        (y - 2..y + 3).map(|y| picture[(x, y)].0).max().unwrap()
    };
    assert!(edge(json!({"do": "report"}))[0] < 90);
    assert_eq!(edge(json!({"do": "force", "object": "Zone", "preview": true})), [255, 0, 0, 255]);
    assert_eq!(edge(json!({"do": "force", "object": "Zone", "enabled": false})), [0x9a, 0x9a, 0x9a, 255]);
}

#[test]
fn the_field_view_has_arrows_only_where_there_is_a_field() {
    let mut app = App::of(
        "[[force_type]]\nname = 'wind'\ncolor = '#ff0000'\n[[object]]\nname = 'Well'\nforce = [{ kind = 'point', type = 'wind', range = 2 }]\n",
    );
    app.camera([0.0, 0.0, 10.0], [0.0; 3]);
    app.step(json!({"do": "view", "field": true}));
    let picture = app.screenshot();
    let distances: Vec<f32> = picture
        .enumerate_pixels()
        .filter(|(.., pixel)| is_red(pixel))
        .map(|(x, y, _)| (x as f32 - 640.0).hypot(y as f32 - 360.0))
        .collect();
    assert!(distances.len() > 1500 && distances.iter().all(|distance| *distance < 175.0), "{}", distances.len());
}

#[test]
fn the_fuel_bar_is_blue_and_drains() {
    let mut app = App::on_foot(&format!("{AT_ORIGIN}{FLOOR}"));
    let blue = |app: &mut App| count(&app.screenshot(), |pixel| pixel.0 == [0x3d, 0x9b, 0xff, 255]) as f32;
    let (full, fuel) = (blue(&mut app), app.jump(2.0).fuel);
    assert!(full > 1500.0 && (blue(&mut app) / full - fuel).abs() < 0.03);
}

#[test]
fn points_and_lines_are_drawn_and_come_back_from_a_project_and_a_glb() {
    let folder = Folder::new();
    let red = json!({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}});
    let quad = std::fs::read(gltf_quad(&folder, red, &RgbaImage::new(1, 1))).unwrap();
    // The first corner, and the middles of the left side, of the right side, of the quad, and of the line that closes the loop.
    let places = [[-1.0, 1.0], [-1.0, 0.0], [1.0, 0.0], [0.0, 0.0], [-0.5, 0.5]];
    // Points, lines, a loop and a strip.
    for (mode, wanted) in [(0, [1, 0, 0, 0, 0]), (1, [1, 1, 1, 0, 0]), (2, [1, 1, 1, 1, 1]), (3, [1, 1, 1, 1, 0])] {
        let mut document: Value = serde_json::from_slice(&quad).unwrap();
        document["meshes"][0]["primitives"][0]["mode"] = mode.into();
        let source = folder.write("wire.gltf", document.to_string());
        let [saved, glb] = ["wire.planetoid", "wire.glb"].map(|name| folder.path(name));
        App::open(std::slice::from_ref(&source)).step(json!({"do": "save", "path": saved}));
        App::open(std::slice::from_ref(&saved)).step(json!({"do": "export", "path": glb}));
        for file in [source, saved, glb] {
            let mut app = App::open(std::slice::from_ref(&file));
            app.camera([0.0, 0.0, 5.0], [0.0; 3]);
            let picture = app.screenshot();
            let is_marked = |[x, y]: [f32; 2]| {
                let (x, y) = project([0.0, 0.0, 5.0], [0.0; 3], [x, y, 0.0]);
                let around = image::imageops::crop_imm(&picture, x - 3, y - 3, 7, 7).to_image();
                i32::from(count(&around, |&Rgba([red, _, blue, _])| red > blue.saturating_add(40)) > 0)
            };
            assert_eq!(places.map(is_marked), wanted, "mode {mode} in {}", file.display());
        }
    }
}
