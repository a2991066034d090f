//! What a glTF file has that Planetoid does not use comes out again, or is named.

use std::path::PathBuf;

use crate::command_line::inspect;
use crate::common::*;
use crate::models::{changed_quad, json_of};

/// The nodes are not in the order of the tree, and the first material and image are used only by an extension.
fn laden(folder: &Folder, change: impl FnOnce(&mut Value)) -> PathBuf {
    image::RgbaImage::from_pixel(2, 2, [0, 0, 255, 255].into()).save(folder.path("badge.png")).unwrap();
    changed_quad(folder, |json| {
        json["asset"] = json!({"version": "2.0", "copyright": "CC0", "extras": {"title": "Card"}});
        (json["extras"], json["cameras"]) =
            (json!({"level": 3}), json!([{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}}]));
        json["nodes"] = json!([
            {"name": "quad", "mesh": 0, "extras": {"health": 5}, "extensions": {"ACME_look_at": {"node": 1}}},
            {"name": "quad", "camera": 0},
            {"children": [1, 0]},
        ]);
        json["scenes"] = json!([{"name": "Stage", "nodes": [2]}]);
        json["images"] = json!([{"name": "Badge", "uri": "badge.png"}, {"name": "Paper", "uri": "texture.png"}]);
        json["textures"] = json!([{"source": 0}, {"source": 1}]);
        let shade = json!({"ACME_toon": {"shade": {"index": 1}, "rim": {"index": 0}}});
        json["materials"] =
            json!([{"name": "Spare"}, {"name": "Card", "extras": {"sound": "paper"}, "extensions": shade}]);
        json["materials"][1]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 1.into();
        (json["meshes"][0]["name"], json["meshes"][0]["primitives"][0]["material"]) = ("Sheet".into(), 1.into());
        json["extensionsUsed"] = json!(["ACME_look_at", "ACME_toon"]);
        change(json);
    })
}

/// Painted, and by way of a project.
fn exported(file: PathBuf, name: &str) -> (Value, Value, App) {
    let mut app = App::open(&[file]);
    app.mode("paint");
    app.step(json!({"do": "brush", "color": "#ff0000", "size": 0.4}));
    app.drag_from([0.0, 0.0, 5.0], &[[0.0; 3]]);
    let [project, out] = ["kept.planetoid", name].map(|name| app.folder().path(name));
    app.step(json!({"do": "save", "path": project}));
    app.step(json!({"do": "open", "path": project}));
    let warnings = app.step(json!({"do": "export", "path": out}))["warnings"].clone();
    (json_of(&out), warnings, app)
}

fn at<'a>(json: &'a Value, list: &str, index: &Value) -> &'a Value {
    &json[list][index.as_u64().unwrap() as usize]
}

#[test]
fn names_the_tree_cameras_extras_and_unknown_extensions_come_out_again() {
    let folder = Folder::new();
    let (json, warnings, _) = exported(laden(&folder, |_| {}), "out.glb");
    assert_eq!(warnings, json!([]));
    let nodes = json["nodes"].as_array().unwrap();
    assert_eq!(Vec::from_iter(nodes.iter().map(|node| node["name"].as_str())), [Some("quad"), Some("quad"), None]);
    assert_eq!((&json["scenes"][0], &nodes[2]["children"]), (&json!({"nodes": [2], "name": "Stage"}), &json!([1, 0])));
    assert_eq!((&nodes[0]["extras"], &json["extras"]["level"]), (&json!({"health": 5}), &json!(3)));
    assert_eq!((&json["asset"]["copyright"], &json["asset"]["extras"]["title"]), (&json!("CC0"), &json!("Card")));
    let looked_at = at(&json, "nodes", &nodes[0]["extensions"]["ACME_look_at"]["node"]);
    assert_eq!(at(&json, "cameras", &looked_at["camera"])["perspective"]["yfov"], 0.7);
    let mesh = at(&json, "meshes", &nodes[0]["mesh"]);
    let material = at(&json, "materials", &mesh["primitives"][0]["material"]);
    assert_eq!((&mesh["name"], &material["extras"]["sound"]), (&json!("Sheet"), &json!("paper")));
    let image = |info: &Value| at(&json, "images", &at(&json, "textures", &info["index"])["source"]);
    let (toon, painted) =
        (&material["extensions"]["ACME_toon"], image(&material["pbrMetallicRoughness"]["baseColorTexture"]));
    assert!(painted["name"] == "Paper" && *painted != json["images"][1] && image(&toon["shade"]) == painted);
    assert_eq!(
        (&image(&toon["rim"])["name"], &json["extensionsUsed"]),
        (&json!("Badge"), &json!(["ACME_look_at", "ACME_toon"]))
    );
}

#[test]
fn what_must_go_is_named() {
    let folder = Folder::new();
    let file = laden(&folder, |json| {
        let primitive = &mut json["meshes"][0]["primitives"][0];
        (primitive["attributes"]["_WIND"], primitive["extensions"]) =
            (1.into(), json!({"ACME_outline": {"indices": 1}}));
        json["extensionsUsed"] = json!(["ACME_look_at", "ACME_toon", "ACME_outline"]);
    });
    let (_, warnings, mut app) = exported(file.clone(), "out.glb");
    assert!(["_WIND", "ACME_outline"].iter().all(|name| warnings.to_string().contains(name)), "{warnings}");
    app.step(json!({"do": "import", "path": file}));
    let warnings = app.step(json!({"do": "export", "path": app.folder().path("two.glb")}))["warnings"].to_string();
    assert!(warnings.contains("the extension ACME_look_at is left out"), "{warnings}");
}

#[test]
fn a_vrm_leaves_as_an_avatar_with_its_paint() {
    let folder = Folder::new();
    let avatar = json!({
        "meta": {"title": "Card", "texture": 0}, "humanoid": {"humanBones": [{"bone": "hips", "node": 2}, {"bone": "head", "node": 1}]},
        "materialProperties": [{}, {"textureProperties": {"_MainTex": 1, "_ShadeTexture": 1, "_SphereAdd": 0}}],
    });
    let file =
        laden(&folder, |json| (json["extensions"], json["extensionsUsed"]) = (json!({"VRM": avatar}), json!(["VRM"])));
    std::fs::rename(file, folder.path("card.vrm")).unwrap();
    assert_eq!(inspect(&folder.path("card.vrm"))["warnings"], json!([]));
    let (json, ..) = exported(folder.path("card.vrm"), "out.vrm");
    let (kept, paint) =
        (&json["extensions"]["VRM"], &json["materials"][1]["pbrMetallicRoughness"]["baseColorTexture"]["index"]);
    assert_eq!(
        (&kept["humanoid"], &kept["meta"], &json["nodes"][1]["camera"]),
        (&avatar["humanoid"], &avatar["meta"], &json!(0))
    );
    assert_eq!(
        kept["materialProperties"][1]["textureProperties"],
        json!({"_MainTex": paint, "_ShadeTexture": paint, "_SphereAdd": 0})
    );
    assert!(
        App::of(CUBE).refusal(json!({"do": "export", "path": folder.path("cube.vrm")})).contains("opened from a VRM")
    );
}

#[test]
fn the_sofa_keeps_its_nodes_and_the_names_of_its_images() {
    let Some(file) = sample("gltf/GlamVelvetSofa/GlamVelvetSofa.glb") else { return };
    let folder = Folder::new();
    App::open(std::slice::from_ref(&file)).step(json!({"do": "export", "path": folder.path("out.glb")}));
    let names = |json: Value| {
        ["nodes", "images", "meshes", "materials"].map(|list| {
            let mut names = Vec::from_iter(json[list].as_array().unwrap().iter().map(|item| item["name"].to_string()));
            names.sort();
            names
        })
    };
    assert_eq!(names(json_of(&folder.path("out.glb"))), names(json_of(&file)));
}

#[test]
fn a_child_that_leaves_a_stretched_parent_keeps_its_corners() {
    let child = "[[object]]\nname = 'Child'\nparent = 'Parent'\nshape = { kind = 'box', size = [1, 1, 1] }\nrotation = [0, 0, 0.3826834, 0.9238795]";
    let mut app = App::of(&format!("[[object]]\nname = 'Parent'\nscale = [3, 1, 1]\n{child}"));
    let corners = |app: &mut App| {
        let path = app.folder().path("corners.obj");
        app.step(json!({"do": "export", "path": path}));
        crate::formats::obj_vertices(&path)
    };
    let before = corners(&mut app);
    app.step(json!({"do": "reparent", "object": "Child", "parent": null}));
    for (step, name) in [("save", "free.toml"), ("export", "free.glb"), ("save", "free.planetoid")] {
        let path = app.folder().path(name);
        app.step(json!({"do": step, "path": path}));
        let after = corners(&mut App::open(&[path]));
        assert!(before.iter().zip(&after).all(|(a, b)| (a - b).norm() < 1e-4) && after.len() == before.len(), "{name}");
    }
    app.step(json!({"do": "reparent", "object": "Child", "parent": "Parent"}));
    assert!(before.iter().zip(corners(&mut app)).all(|(a, b)| (a - b).norm() < 1e-4));
}
