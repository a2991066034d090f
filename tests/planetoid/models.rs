//! Models as people bring them, and as they go out again.

use std::path::{Path, PathBuf};

use crate::command_line::{inspect, planetoid};
use crate::common::*;
use crate::pictures::{gltf_quad, render, unlit};

/// Each sample's path and its count of triangles.
fn manifest() -> Vec<(PathBuf, u64)> {
    let read = |name| sample(name).map(|path| std::fs::read_to_string(path).unwrap()).unwrap_or_default();
    let row = |line: &str| {
        (sample(line.split('\t').next().unwrap()).unwrap(), line.split('\t').nth(1).unwrap().parse().unwrap())
    };
    ["MANIFEST.tsv", "MORE.tsv"].map(read).iter().flat_map(|text| text.lines().skip(1)).map(row).collect()
}

pub fn json_of(glb: &Path) -> Value {
    let bytes = std::fs::read(glb).unwrap();
    serde_json::from_slice(&bytes[20..][..bytemuck::pod_read_unaligned::<u32>(&bytes[12..16]) as usize]).unwrap()
}

/// The textured quad, with its JSON changed.
pub fn changed_quad(folder: &Folder, change: impl FnOnce(&mut Value)) -> PathBuf {
    let path = gltf_quad(folder, unlit(), &image::RgbaImage::from_pixel(64, 64, [255; 4].into()));
    let mut document: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    change(&mut document);
    folder.write("quad.gltf", document.to_string())
}

pub fn refusal(path: &Path) -> String {
    let ran = planetoid(&[&"inspect", &path], false);
    assert!(ran.status == 1 && ran.errors.contains(&*path.file_name().unwrap().to_string_lossy()), "{}", ran.errors);
    ran.errors
}

/// With `KEEP_EXPORTS` set to a folder, the GLBs are left there for `scripts/check-exports`.
#[test]
fn every_sample_opens_takes_a_stroke_and_comes_back_from_a_glb() {
    for (index, (path, triangles)) in manifest().into_iter().enumerate() {
        let (opened, mut app) = (inspect(&path), App::open(std::slice::from_ref(&path)));
        assert_eq!(opened["triangles"], triangles, "{path:?}");
        let [min, max] = ["min", "max"].map(|end| vec3(&opened["bounds"][end]));
        let (middle, size) = ((min + max) / 2.0, (max - min).norm());
        let name = path.file_stem().unwrap().to_str().unwrap();
        if triangles > 0 {
            app.mode("paint");
            app.step(
                json!({"do": "canvas", "object": name, "resolution": if triangles > 20_000 { 1024 } else { 256 }}),
            );
            app.step(json!({"do": "brush", "color": "#ff0000", "size": size / 8.0, "spacing": 0.5}));
            // A zigzag from a corner, and from the opposite one for what faces the other way.
            for side in [1.0, -1.0] {
                let place = |step: u8| {
                    middle
                        + (max - min).component_mul(&vector![
                            [-0.4, 0.4][usize::from(step % 2)],
                            f32::from(step) * 0.1 - 0.4,
                            f32::from(step % 3) * 0.3 - 0.3
                        ])
                };
                app.drag_from(
                    (middle + vector![0.3, 0.5, 1.0] * size * side).into(),
                    &[0, 1, 2, 3, 4, 5, 6, 7, 8].map(|step| place(step).into()),
                );
            }
            // A few slivers far apart can lie between those rays, and show their faces only along an axis.
            if app.act("report")["undo"] != "Paint" {
                let ray = |step: u8| {
                    [
                        min.x + (max.x - min.x) * f32::from(step) / 8.0,
                        [min.y, max.y][usize::from(step % 2)],
                        max.z + size,
                        0.0,
                        0.0,
                        -1.0,
                    ]
                };
                app.step(json!({"do": "drag", "rays": (0..9).map(ray).collect::<Vec<_>>()}));
            }
            assert_eq!(app.act("report")["undo"], "Paint", "{path:?}");
        }
        let out = std::env::var_os("KEEP_EXPORTS")
            .map_or(app.folder().path(""), PathBuf::from)
            .join(format!("{index}-{name}.glb"));
        let has_skin = app.step(json!({"do": "export", "path": out}))["warnings"].to_string().contains("a thin skin");
        let again = inspect(&out);
        let expected = if has_skin { triangles + 1..=triangles * 2 } else { triangles..=triangles };
        assert!(expected.contains(&again["triangles"].as_u64().unwrap()), "{path:?}");
        assert_near(vec3(&again["bounds"]["max"]), max, size * 1e-4);
    }
}

#[test]
fn the_duck_looks_the_same_in_every_encoding() {
    let folder = Folder::new();
    let ducks = manifest().into_iter().filter(|(path, _)| path.to_string_lossy().contains("/Duck/"));
    let pictures: Vec<_> = ducks.map(|(path, _)| (render(&folder, &path, "3,2,3"), path)).collect();
    for (picture, path) in &pictures {
        let apart: u32 = picture.iter().zip(pictures[0].0.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
        assert!(
            count(picture, |pixel| pixel[0] > 180 && pixel[2] < 90) > 2000 && apart < picture.len() as u32 / 2,
            "{path:?}: {apart}"
        );
    }
}

#[test]
fn omi_samples_bring_their_gravity_bodies_and_start() {
    let open = |name: &str| sample(&format!("gltf/{name}")).map(|path| App::open(&[path]));
    let Some(mut earth) = open("OmiGravityEarth/earth_millionth_scale.glb") else { return };
    assert_near(earth.probe([2.0 * 6.37814, 0.0, 0.0]), [-9.80665 / 4.0, 0.0, 0.0], 1e-3);
    assert_eq!(earth.probe([0.0, 41.0, 0.0]), Vec3::zeros());
    earth.mode("walk");
    assert!(earth.wait(1.0).is_grounded && (earth.walk([0.0, 1.0], 4.0).feet.norm() - 6.378).abs() < 0.01);

    let mut ramp = open("OmiGravityRamp/ramp_gravity.glb").unwrap();
    assert_near(ramp.probe([0.0, -3.0, -1.0]), [0.0, -9.8, 0.0], 1e-3);
    assert_near(ramp.probe([0.0, 0.0, -3.0]), [0.0, 0.0, -9.8], 1e-3);
    assert_eq!(ramp.probe([1.5, -3.0, -1.0]), Vec3::zeros());

    let mut triggers = open("OmiTriggers/triggers.gltf").unwrap();
    let before = triggers.object("Cube").position;
    triggers.step(json!({"do": "simulate", "on": true}));
    let saved = triggers.folder().path("saved.planetoid");
    for step in [
        json!({"do": "save", "path": saved}),
        json!({"do": "open", "path": saved}),
        json!({"do": "simulate", "on": true}),
    ] {
        triggers.step(step);
    }
    triggers.wait(3.0);
    assert!((0.0..before.y - 1.0).contains(&triggers.object("Cube").position.y));
    assert_eq!(open("OmiSpawnPoint/spawn_point.gltf").unwrap().player().feet.xz(), vector![0.0, 0.0]);
}

#[test]
fn an_export_is_read_back_whole_and_other_programs_get_the_gravity() {
    for example in ["welcome", "gallery", "orbits"] {
        let mut app = App::example(example);
        let path = app.folder().path("out.glb");
        let warnings = app.step(json!({"do": "export", "path": path}))["warnings"].to_string();
        assert!(example == "orbits" || warnings.contains("`falloff`"), "{warnings}");
        let (mut again, mut random) = (App::open(&[path]), fastrand::Rng::with_seed(1));
        for point in (0..200).map(|_| [(); 3].map(|()| random.f32() * 60.0 - 30.0)) {
            assert_near(again.probe(point), app.probe(point), 1e-3);
        }
        for app in [&mut app, &mut again] {
            app.mode("walk");
            app.walk([0.0, 1.0], 1.0);
        }
        assert_near(again.player().feet, app.player().feet, 1e-3);
    }
}

#[test]
fn without_its_extras_an_export_still_pulls_as_it_did_at_full_strength() {
    let objects = [
        "shape = { kind = 'sphere', radius = 2 }\nscale = [2, 2, 2]\nforce = [{ range = 3 }, { kind = 'global', strength = 1 }]",
        "shape = { kind = 'torus', radius = 4, tube = 1 }\nposition = [30, 0, 0]\nforce = [{ range = 2 }]",
        "shape = { kind = 'box', size = [2, 4, 2] }\nposition = [0, 30, 0]\nrotation = [0, 0, 1, 1]\nforce = [{ invert = true }]",
        "position = [0, 0, 30]\nforce = [{ kind = 'zone', shape = { kind = 'capsule' }, direction = [1, 0, 0], additive = true }]",
        "position = [-30, 0, 0]\nforce = [{ kind = 'point', curve = 'inverse_square', range = 1, falloff = 7 }]",
    ];
    let mut app = App::of(
        &objects
            .iter()
            .zip(1..)
            .map(|(keys, name)| format!("[[object]]\nname = 'O{name}'\n{keys}\n"))
            .collect::<String>(),
    );
    let path = app.folder().path("out.glb");
    app.step(json!({"do": "export", "path": path}));
    let mut bytes = std::fs::read(&path).unwrap();
    let generator = bytes.windows(9).position(|window| window == b"Planetoid").unwrap();
    bytes[generator] = b'X';
    let mut foreign = App::open(&[app.folder().write("foreign.glb", bytes)]);
    for point in
        [[0.0, 6.5, 0.0], [7.5, 0.0, 0.0], [34.0, 2.0, 0.0], [3.0, 30.5, 0.0], [0.0, 0.7, 30.0], [-26.0, 0.0, 0.0]]
    {
        assert_near(foreign.probe(point), app.probe(point), 0.01);
    }
}

#[test]
fn the_selection_is_exported_alone() {
    let mut app = App::of(&format!("{FLOOR}{CUBE}parent = 'Floor'\nposition = [0, 3, 0]\n"));
    let path = app.folder().path("cube.glb");
    app.select("Cube");
    app.step(json!({"do": "export", "path": path, "selection": true}));
    assert_eq!(inspect(&path)["bounds"], json!({"min": [-1.0, 1.5, -1.0], "max": [1.0, 3.5, 1.0]}));
    assert!(json_of(&path)["extensions"]["OMI_physics_gravity"].is_null());
}

#[test]
fn morph_weights_and_a_skin_give_the_default_pose() {
    let folder = Folder::new();
    let morphed = changed_quad(&folder, |json| {
        (json["meshes"][0]["primitives"][0]["targets"], json["meshes"][0]["weights"]) =
            (json!([{"POSITION": 0}]), json!([0.5]));
    });
    assert_eq!(inspect(&morphed)["bounds"]["max"], json!([1.5, 1.5, 0.0]));
    let skinned = changed_quad(&folder, |json| {
        json["nodes"] = json!([{"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {"translation": [0, 7, 0]}]);
        (json["scenes"], json["skins"]) = (json!([{"nodes": [0, 1]}, {"name": "Empty"}]), json!([{"joints": [1]}]));
        let accessors = json["accessors"].as_array_mut().unwrap();
        accessors.push(json!({"componentType": 5121, "count": 4, "type": "VEC4"}));
        accessors.push(json!({"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC4"}));
        let attributes = &mut json["meshes"][0]["primitives"][0]["attributes"];
        (attributes["JOINTS_0"], attributes["WEIGHTS_0"]) = (2.into(), 3.into());
    });
    assert_eq!(inspect(&skinned)["bounds"]["max"], json!([1.0, 8.0, 0.0]));
    assert!(inspect(&skinned)["warnings"].to_string().contains("weights do not sum to one"));
}

#[test]
fn specular_glossiness_becomes_a_plain_material_and_glass_stays_glass() {
    let exported = |extensions: Value| {
        let folder = Folder::new();
        let quad = changed_quad(&folder, |json| json["materials"][0] = json!({"extensions": extensions}));
        App::open(&[quad]).step(json!({"do": "export", "path": folder.path("out.glb")}));
        let material = json_of(&folder.path("out.glb"))["materials"][0].clone();
        let factors = &material["pbrMetallicRoughness"];
        let all = (0..4)
            .map(|part| &factors["baseColorFactor"][part])
            .chain([&factors["metallicFactor"], &factors["roughnessFactor"]]);
        (all.map(|value| (value.as_f64().unwrap() * 100.0).round()).collect::<Vec<_>>(), material["alphaMode"].clone())
    };
    let glossy = |diffuse: [f32; 4], specular: [f32; 3]| json!({"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": diffuse, "specularFactor": specular, "glossinessFactor": 0.7}});
    assert_eq!(exported(glossy([0.5, 0.2, 0.1, 1.0], [0.04; 3])).0, [50.0, 20.0, 10.0, 100.0, 0.0, 30.0]);
    assert_eq!(exported(glossy([0.0, 0.0, 0.0, 1.0], [1.0, 0.77, 0.34])).0, [100.0, 77.0, 34.0, 100.0, 100.0, 30.0]);
    let (factors, mode) = exported(json!({"KHR_materials_transmission": {"transmissionFactor": 1}}));
    assert_eq!((factors[3], mode), (100.0, Value::Null));
}

#[test]
fn what_cannot_be_read_is_refused_by_name_and_nothing_is_fetched() {
    let folder = Folder::new();
    type Change = fn(&mut Value);
    let changes: [(Change, &str); 8] = [
        (|json| json["extensionsRequired"] = json!(["ACME_geometry"]), "ACME_geometry"),
        (|json| json["buffers"][0]["uri"] = "https://example.invalid/quad.bin".into(), "fetches nothing"),
        (
            |json| json["buffers"][0]["uri"] = "/dev/null".into(),
            if cfg!(unix) { "device or a pipe" } else { "no such file" },
        ),
        (|json| json["nodes"][0]["children"] = json!([0]), "its own ancestor"),
        (|json| json["accessors"][0]["count"] = 3_000_000.into(), "too short"),
        (|json| json["accessors"][0]["count"] = 4_000_000_000_u64.into(), "limit of 30000000 triangles"),
        (|json| json["meshes"][0]["primitives"][0]["indices"] = 1.into(), "vertex that does not exist"),
        (
            |json| json["nodes"] = (1..2000).map(|child| json!({"children": [child]})).chain([json!({})]).collect(),
            "levels of nesting",
        ),
    ];
    for (change, cause) in changes {
        assert!(refusal(&changed_quad(&folder, change)).contains(cause), "{cause}");
    }
    for (name, bytes, advice) in [
        ("a.glb", "version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        ("b.fbx", "?", "FBX"),
        ("c.glb", "BLENDER-v304", "File > Export"),
    ] {
        assert!(refusal(&folder.write(name, bytes)).contains(advice));
    }
    let unknown = changed_quad(&folder, |json| json["extensionsUsed"] = json!(["KHR_materials_dispersion"]));
    assert!(inspect(&unknown)["warnings"][0].as_str().unwrap().contains("KHR_materials_dispersion"));
}

#[test]
fn an_obj_finds_its_texture_however_the_path_is_written() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("My Maps")).unwrap();
    image::RgbaImage::from_pixel(4, 4, [255, 0, 0, 255].into()).save(folder.path("My Maps/Red.png")).unwrap();
    std::fs::copy(folder.path("My Maps/Red.png"), folder.path("flat.png")).unwrap();
    let text = b"\xef\xbb\xbfmtllib My Card.MTL\r\nv -1 -1 0\r\nv 1 -1 0\r\nv 1 1 0 # last\r\nvt 0 0\r\no caf\xe9\r\nusemtl b\xe9ton\r\nf -3/1 \\\r\n-2/1 -1/1";
    for texture in [".\\my maps\\RED.PNG", "C:\\Art\\Flat.png", "-s 1 1 1 \"My Maps/Red.png\""] {
        folder.write("my card.mtl", [b"newmtl b\xe9ton\nmap_Kd ", texture.as_bytes()].concat());
        let mut app = App::open(&[folder.write("card.OBJ", text)]);
        assert!(app.export().pixels().all(is_red), "{texture}");
    }
}

#[test]
fn smoothing_groups_decide_an_objs_normals() {
    let vertices = |first: &str, second: &str| {
        let folder = Folder::new();
        let text = format!("v 0 0 0\nv 0 1 0\nv 1 0 0\nv 0 0 1\n{first}\nf 1 2 3\n{second}\nf 2 1 4\n");
        App::open(&[folder.write("fold.obj", text)]).step(json!({"do": "export", "path": folder.path("out.glb")}));
        json_of(&folder.path("out.glb"))["accessors"][0]["count"].clone()
    };
    assert_eq!([vertices("s 1", ""), vertices("s 1", "s 2"), vertices("s off", ""), vertices("", "")], [4, 6, 6, 6]);
}

#[test]
fn a_reload_keeps_the_pose_the_forces_and_the_paint_where_it_was() {
    let folder = Folder::new();
    let card = |left: f32, uvs: &str| {
        folder.write("card.obj", format!("v {left} -1 0\nv 1 -1 0\nv 1 1 0\nv {left} 1 0\n{uvs}f 1/1 2/2 3/3 4/4\n"))
    };
    let mut app = App::open(&[card(-1.0, "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n")]);
    app.step(json!({"do": "set", "object": "card", "position": [0, 0, -1]}));
    app.step(json!({"do": "add", "name": "Pin", "parent": "Mesh"}));
    app.mode("paint");
    app.step(json!({"do": "canvas", "object": "card", "resolution": 128}));
    app.step(json!({"do": "add_layer", "name": "Spot"}));
    app.step(json!({"do": "brush", "color": "#ff0000", "size": 0.4, "hardness": 1}));
    crate::layers::dab(&mut app, 0.5, 0.5);
    let (before, layers) = (app.export(), app.act("layers"));

    card(-2.0, "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n");
    app.act("reload");
    assert!(app.export() == before);
    app.act("undo");
    card(-1.0, "vt 1 1\nvt 0 1\nvt 0 0\nvt 1 0\n");
    app.step(json!({"do": "reload", "object": "card"}));
    let after = app.export();
    assert!(is_red(&before[(96, 32)]) && is_red(&after[(32, 96)]) && !is_red(&after[(96, 32)]));
    assert_eq!((app.act("layers"), app.object("Pin").position.z, app.probe([0.0; 3]).y), (layers, -1.0, -9.81));
    folder.write("card.obj", "v 0");
    assert!(app.refusal(json!({"do": "reload"})).contains("card.obj") && app.export() == after);
}
