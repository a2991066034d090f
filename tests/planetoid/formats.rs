//! FBX, STL, PLY, and OBJ as programs really write it; units, and map coordinates.

use std::path::{Path, PathBuf};

use image::{Rgba, RgbaImage};
use nalgebra::Vector3;

use crate::command_line::inspect;
use crate::common::*;
use crate::models::{changed_quad, json_of, refusal};
use crate::pictures::render;

const SQUARE: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
const FACE: &str = "f 1/1 2/2 3/3 4/4\n";

pub fn obj_vertices(path: &Path) -> Vec<Vector3<f64>> {
    let point = |line: &str| Vector3::from_iterator(line.split_whitespace().map(|word| word.parse().unwrap()));
    std::fs::read_to_string(path).unwrap().lines().filter_map(|line| line.strip_prefix("v ")).map(point).collect()
}

fn size_of(path: &Path) -> Vec3 {
    let bounds = &inspect(path)["bounds"];
    vec3(&bounds["max"]) - vec3(&bounds["min"])
}

fn is_green(&Rgba([red, green, blue, _]): &Rgba<u8>) -> bool {
    green > 100 && red < green / 2 && blue < green / 2
}

/// In the middle of its base colour.
fn color_of(file: PathBuf) -> [u8; 4] {
    let mut app = App::open(std::slice::from_ref(&file));
    app.step(json!({"do": "canvas", "object": file.file_stem().unwrap().to_str(), "resolution": 32}));
    app.export()[(16, 16)].0
}

#[test]
fn the_small_objs_that_go_wrong_elsewhere_are_green() {
    for (name, warning) in [
        ("targa", ""),
        ("numbered", ""),
        ("code-page", ""),
        ("empty-map", "line 7"),
        ("nan-normal", "worked out again"),
        ("leaf", ""),
    ] {
        let Some(file) = case(&format!("{name}.obj")) else { return };
        let (picture, warnings) = (render(&Folder::new(), &file, "0,0,3"), inspect(&file)["warnings"].to_string());
        assert_eq!([(100, 100), (35, 35)].map(|at| is_green(&picture[at])), [true, name != "leaf"], "{name}");
        assert!(if warning.is_empty() { warnings == "[]" } else { warnings.contains(warning) }, "{name}: {warnings}");
    }
    let Some(polypaint) = case("polypaint.obj") else { return };
    assert_eq!(color_of(polypaint), [0xcc, 0x33, 0, 255]);
}

#[test]
fn pbr_maps_go_from_an_obj_through_an_obj_to_a_glb() {
    let Some(file) = case("pbr.obj") else { return };
    let folder = Folder::new();
    App::open(std::slice::from_ref(&file)).step(json!({"do": "export", "path": folder.path("My #1.obj")}));
    for file in [file, folder.path("My #1.obj")] {
        assert_eq!(inspect(&file)["warnings"], json!([]));
        App::open(&[file]).step(json!({"do": "export", "path": folder.path("out.glb")}));
        let material = &json_of(&folder.path("out.glb"))["materials"][0];
        let pbr = &material["pbrMetallicRoughness"];
        assert!(
            [&material["emissiveTexture"], &pbr["metallicRoughnessTexture"], &pbr["baseColorTexture"]]
                .iter()
                .all(|map| map.is_object())
        );
        assert_eq!((&pbr["metallicFactor"], &pbr["roughnessFactor"]), (&json!(1.0), &json!(1.0)));
    }
}

#[test]
fn a_name_may_hold_a_hash_and_its_accents_may_be_composed_either_way() {
    for (written, on_disk) in
        [("caf\u{e9} #2.bmp", "cafe\u{301} #2.bmp"), ("cafe\u{301}.tiff", "caf\u{e9}.tiff"), ("a.tga #note", "a.tga")]
    {
        let folder = Folder::new();
        image::RgbImage::from_pixel(4, 4, [0, 200, 0].into()).save(folder.path(on_disk)).unwrap();
        folder.write("House #2.mtl", format!("newmtl Wall #1 # ours\nmap_Kd {written}\nnewmtl Wall #2\nKd 1 0 0"));
        let file = folder.write("house.obj", format!("mtllib House #2.mtl\n{SQUARE}usemtl Wall #1\n{FACE}"));
        assert_eq!(color_of(file), [0, 200, 0, 255], "{written}");
    }
}

#[test]
fn paint_goes_out_in_an_obj_on_its_new_uvs() {
    let folder = Folder::new();
    let mut app = App::open(&[folder.write("bare.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4")]);
    app.mode("paint");
    app.step(json!({"do": "canvas", "object": "bare", "resolution": 128}));
    app.step(json!({"do": "brush", "color": "#ff0000", "size": 0.4, "hardness": 1}));
    app.drag_from([0.5, 0.5, 5.0], &[[0.5, 0.5, 0.0]]);
    app.step(json!({"do": "export", "path": folder.path("out.obj")}));
    let picture = render(&folder, &folder.path("out.obj"), "0,0,3");
    assert_eq!([(135, 65), (65, 65), (135, 135)].map(|at| is_red(&picture[at])), [true, false, false]);
}

#[test]
fn stl_is_read_as_text_and_as_binary_whatever_its_header_says() {
    let (folder, text) = (Folder::new(), std::fs::read_to_string(seed("input.stl")).unwrap());
    let facet: [f32; 12] = [0., 0., 0., 0., 0., 0., 200., 0., 0., 0., 100., 50.];
    let binary =
        [format!("{:80}", "solid but binary").as_bytes(), &1_u32.to_le_bytes(), bytemuck::bytes_of(&facet), &[0; 2]]
            .concat();
    for bytes in [format!("\u{feff}{}", text.to_uppercase().replace('\n', "\r\n")).into_bytes(), binary.clone()] {
        assert_eq!(size_of(&folder.write("part.STL", bytes)), vector![200.0, 100.0, 50.0]);
    }
    assert!(refusal(&folder.write("short.stl", &binary[..100])).contains("cut off after 0 of 1"));
    assert!(refusal(&folder.write("short.stl", &text[..text.len() - 60])).contains("cut off"));
    assert!(
        refusal(&folder.write("huge.stl", [&binary[..80], &40_000_000_u32.to_le_bytes()].concat())).contains("limit")
    );
}

#[test]
fn ply_has_colours_and_a_texture() {
    let (folder, text) = (Folder::new(), std::fs::read_to_string(seed("input.ply")).unwrap());
    RgbaImage::from_pixel(4, 4, [0, 255, 255, 255].into()).save(folder.path("card.png")).unwrap();
    for line_end in ["\n", "\r\n", "\r"] {
        assert_eq!(color_of(folder.write("card.ply", text.replace('\n', line_end))), [0, 255, 0, 255], "{line_end:?}");
    }
    for (from, to, words) in [
        ("4 0 1 2 3", "4 0 1 2 9", "vertex that does not exist"),
        ("vertex 4", "vertex 4000000000", "limit"),
        ("face 1", "face 2", "cut off"),
        ("1 1 0 255", "1 nan 0 255", "damaged"),
    ] {
        assert!(refusal(&folder.write("bad.ply", text.replace(from, to))).contains(words), "{to}");
    }
}

#[test]
fn a_binary_ply_keeps_the_bytes_that_look_like_its_line_ends() {
    let header = "ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty uchar x\nproperty uchar y\n\
                  property uchar z\nelement face 1\nproperty list uchar uchar vertex_indices\nend_header\n";
    let (folder, data) = (Folder::new(), [b'\n', 0, 0, 0, b'\r', 0, 0, 0, 1, 3, 0, 1, 2]);
    for line_end in ["\n", "\r\n", "\r"] {
        let file = folder.write("triangle.ply", [header.replace('\n', line_end).as_bytes(), &data].concat());
        assert_near(size_of(&file), [10.0, 13.0, 1.0], 1e-6);
    }
}

#[test]
fn fbx_samples_have_the_sizes_and_the_textures_that_blender_gives_them() {
    let Some(car) = sample("fbx/KayKitCity/car_police.fbx") else { return };
    let at = |name: &str| car.parent().unwrap().with_file_name(name);
    assert_near(size_of(&car), [0.419, 0.413, 0.938], 0.002);
    assert_near(size_of(&at("ZUp").join("blender_340_z_up_7400_binary.fbx")), [2.0, 4.0, 2.0], 0.001);
    let suzanne = |ending: &str| size_of(&at("Suzanne").join(format!("blender_282_suzanne_and_transform{ending}")));
    assert_near(suzanne("_7400_binary.fbx"), suzanne(".obj"), 0.001);
    let folder = Folder::new();
    for file in [at("EmbeddedTextures").join("blender_293_embedded_textures_7400_binary.fbx"), car.clone()] {
        assert_eq!(inspect(&file)["warnings"], json!([]));
        App::open(&[file]).step(json!({"do": "export", "path": folder.path("out.glb")}));
        assert!(
            json_of(&folder.path("out.glb"))["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"].is_object()
        );
    }
    assert!(refusal(&folder.write("cut.fbx", &std::fs::read(car).unwrap()[..3000])).contains("cut off"));
}

#[test]
fn units_and_the_up_axis_are_set_by_one_step() {
    let mut app = App::open(&[seed("input.stl")]);
    app.step(json!({"do": "units", "object": "input", "unit": "mm", "up": "z"}));
    app.step(json!({"do": "export", "path": app.folder().path("out.glb")}));
    assert_near(vec3(&inspect(&app.folder().path("out.glb"))["bounds"]["min"]), [0.0, 0.0, -0.1], 1e-6);
    assert_near(size_of(&app.folder().path("out.glb")), [0.2, 0.05, 0.1], 1e-6);
}

#[test]
fn a_scan_in_map_coordinates_keeps_its_millimetres_and_is_walked_on() {
    let Some(file) = case("survey.obj") else { return };
    let mut app = App::open(std::slice::from_ref(&file));
    let [glb, obj] = ["out.glb", "out.obj"].map(|name| app.folder().path(name));
    app.step(json!({"do": "export", "path": glb}));
    App::open(&[glb]).step(json!({"do": "export", "path": obj}));
    let found = obj_vertices(&obj);
    assert!(obj_vertices(&file).iter().all(|wanted| found.iter().any(|own| (own - wanted).norm() < 1e-4)));
    app.mode("walk");
    let (before, after) = (app.wait(0.5), app.walk([0.0, 1.0], 0.2));
    assert!(
        after.is_grounded && (after.feet - before.feet).xz().normalize().dot(&before.forward.xz()) > 0.999,
        "{before:?} {after:?}"
    );
}

#[test]
fn far_nodes_and_neighbouring_tiles_stay_as_they_lie_to_each_other() {
    let folder = Folder::new();
    let far = changed_quad(&folder, |json| {
        json["nodes"] = json!([{"mesh": 0, "translation": [431_250.013, 0, 5e6]}, {"mesh": 0, "translation": [431_253.5, 0, 5_000_000.21]}]);
        json["scenes"][0]["nodes"] = json!([0, 1]);
    });
    assert_near(size_of(&far), [5.487, 2.0, 0.21], 1e-4);
    let tile =
        |name: &str, x: f64| folder.write(name, format!("v {x} 0 6e6\nv {} 0 6e6\nv {x} 0 5999990\nf 1 2 3", x + 10.0));
    let mut app = App::open(&[tile("west.obj", 5e5), tile("middle.obj", 5e5 + 10.0)]);
    app.step(json!({"do": "import", "path": tile("east.obj", 5e5 + 20.0)}));
    assert_eq!(["west", "middle", "east"].map(|name| app.object(name).position.x), [0.0, 10.0, 20.0]);
}

#[test]
fn the_walker_starts_on_the_floor_of_a_house_without_a_roof() {
    let Some(file) = case("roofless.obj") else { return };
    let mut app = App::open(&[file]);
    app.mode("walk");
    let player = app.wait(0.5);
    assert!(player.is_grounded && player.feet.y.abs() < 0.05, "{player:?}");
}
