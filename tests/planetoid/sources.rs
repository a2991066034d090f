//! The model files behind a scene: finding them again, reloading them, and exporting onto them.

use std::path::PathBuf;

use crate::common::*;
use crate::saving::{archive, entries};

/// A triangle, whose node's name tells which file was read.
fn model(folder: &Folder, name: &str, node: &str) -> PathBuf {
    std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    folder.write(name, format!("o {node}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"))
}

fn names(app: &mut App) -> Vec<String> {
    let report = app.act("report");
    report["objects"].as_array().unwrap().iter().map(|object| object["name"].as_str().unwrap().into()).collect()
}

/// The names of the nodes that Reload model reads for the project's `rock`.
fn reloaded_nodes(folder: &Folder, project: &str) -> Vec<String> {
    let mut app = App::open(&[folder.path(project)]);
    app.step(json!({"do": "reload", "object": "rock"}));
    let again = folder.path("reloaded.planetoid");
    app.step(json!({"do": "save", "path": again}));
    let contents: Value = serde_json::from_str(&crate::saving::entry(&again, "contents.json")).unwrap();
    let nodes = contents["models"]["model 0"]["nodes"].as_array().unwrap();
    nodes.iter().map(|node| node["keys"]["name"].as_str().unwrap().into()).collect()
}

#[test]
fn a_copied_or_moved_project_reloads_the_model_that_came_along() {
    let layouts = [
        ("work.planetoid", "rock.obj"),
        ("work.planetoid", "models/stone/rock.obj"),
        ("scenes/work.planetoid", "models/rock.obj"),
        ("scenes/act 1/work.planetoid", "rock.obj"),
    ];
    for ((project, source), is_of_first_release) in layouts.into_iter().flat_map(|at| [(at, false), (at, true)]) {
        let (folder, old, new) = (Folder::new(), format!("old/{project}"), format!("new/{project}"));
        let mut app = App::open(&[model(&folder, &format!("old/{source}"), "Old")]);
        app.step(json!({"do": "save", "path": folder.path(&old)}));
        if is_of_first_release {
            let all = entries(&folder.path(&old));
            let kept = all.iter().filter(|(name, _)| name != "folder.txt");
            folder.write(&old, archive(&kept.map(|(name, bytes)| (&**name, &**bytes)).collect::<Vec<_>>()));
        }
        std::fs::create_dir_all(folder.path(&new).parent().unwrap()).unwrap();
        std::fs::copy(folder.path(&old), folder.path(&new)).unwrap();
        assert_eq!(reloaded_nodes(&folder, &new), ["Old"], "the project alone was copied: {new}");
        model(&folder, &format!("new/{source}"), "New");
        assert_eq!(reloaded_nodes(&folder, &old), ["Old"], "the original: {old}");
        assert_eq!(reloaded_nodes(&folder, &new), ["New"], "the copy: {new}");
        std::fs::remove_dir_all(folder.path("old")).unwrap();
        assert_eq!(reloaded_nodes(&folder, &new), ["New"], "moved: {new}");
    }
}

#[test]
fn a_project_that_has_not_moved_is_not_misled_by_a_namesake() {
    let folder = Folder::new();
    model(&folder, "recovery/rock.obj", "Namesake");
    let mut app = App::open(&[model(&folder, "library/rock.obj", "Right")]);
    app.step(json!({"do": "save", "path": folder.path("recovery/copy.planetoid")}));
    assert_eq!(reloaded_nodes(&folder, "recovery/copy.planetoid"), ["Right"]);
}

#[test]
fn a_reloaded_model_and_its_twin_keep_their_places_in_the_tree() {
    let folder = Folder::new();
    model(&folder, "rock.obj", "Face");
    let objects = "[[object]]\nname = 'First'\n[[object]]\nname = 'Rock'\nmodel = 'rock.obj'\n[[object]]\nname = 'Between'\n\
                   [[object]]\nname = 'Twin'\nmodel = 'rock.obj'\nlinked_to = 'Rock'\n[[object]]\nname = 'Last'\n";
    let mut app = App::open(&[folder.scene(objects)]);
    let tree = |app: &mut App| {
        let mut owners = names(app);
        owners.retain(|name| !name.starts_with("Face") && !name.starts_with("Back"));
        owners
    };
    app.step(json!({"do": "canvas", "object": "Rock", "resolution": 256}));
    folder.write("rock.obj", "o Face\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\no Back\nf 3 2 1\n");
    for object in ["Rock", "Twin"] {
        app.step(json!({"do": "reload", "object": object}));
        assert_eq!(tree(&mut app), ["First", "Rock", "Between", "Twin", "Last"]);
    }
    let project = folder.path("work.planetoid");
    app.step(json!({"do": "save", "path": project}));
    let mut reopened = App::open(&[project]);
    assert_eq!(names(&mut reopened), names(&mut app));
    reopened.select("Twin");
    assert_eq!(reopened.act("layers")["channels"][0]["name"], "base_color");
}

#[test]
fn an_export_onto_a_model_that_the_scene_reads_warns() {
    let folder = Folder::new();
    for name in ["Rock.glb", "hull.glb", "other.glb"] {
        App::open(&[model(&folder, "rock.obj", "Face")]).step(json!({"do": "export", "path": folder.path(name)}));
    }
    let scene = "[[object]]\nname = 'Rock'\nmodel = 'Rock.glb'\nforce = [{ model = 'hull.glb' }]\n";
    let mut app = App::open(&[folder.scene(scene)]);
    app.mode("paint");
    app.step(json!({"do": "canvas", "object": "Rock", "resolution": 256}));
    app.drag_from([0.2, 0.2, 5.0], &[[0.2, 0.2, 0.0]]);
    let mut replaced = |step: Value| {
        let answer = app.step(step);
        let warnings = answer["warnings"].as_array().unwrap().iter().map(|warning| warning.as_str().unwrap());
        warnings
            .filter_map(|warning| Some(PathBuf::from(warning.split_once(" is a model that")?.0)))
            .collect::<Vec<_>>()
    };
    let export = |name: &str| json!({"do": "export", "path": folder.path(name)});
    assert!(replaced(export("other.glb")).is_empty() && replaced(export("elsewhere/")).is_empty());
    assert_eq!(replaced(export("hull.glb")), [folder.path("hull.glb")]);
    assert_eq!(replaced(export("unmade/../Rock.glb")), [folder.path("Rock.glb")]);
    assert_eq!(replaced(export("")), [folder.path("Rock.glb")], "a folder's GLB");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("Rock.glb", folder.path("link.glb")).unwrap();
        assert_eq!(replaced(export("link.glb")), [folder.path("Rock.glb")]);
    }
}

#[test]
fn a_scene_file_is_not_saved_once_its_model_is_gone() {
    let folder = Folder::new();
    let source = model(&folder, "rock.obj", "Face");
    let mut app = App::open(std::slice::from_ref(&source));
    std::fs::remove_file(source).unwrap();
    let refusal = app.refusal(json!({"do": "save", "path": folder.path("scene.toml")}));
    assert!(refusal.contains("rock.obj is gone") && !folder.path("scene.toml").exists(), "{refusal}");
}
