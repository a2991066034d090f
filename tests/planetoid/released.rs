//! What a release answered, painted and saved. Every later one must do the same, and may only add keys.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::common::*;

const PICTURES: [(&str, &str); 7] = [
    ("Ball", "base_color"),
    ("Ball", "roughness"),
    ("Ball", "emissive"),
    ("Ball", "normal"),
    ("Ball", "moss"),
    ("Wall", "base_color"),
    ("Wall", "gravity"),
];

fn released(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/released/85c9040").join(name)
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each step of the script, with what the release answered.
fn recording() -> Vec<(Value, Value)> {
    let read = |name| json_lines(&std::fs::read_to_string(released(name)).unwrap());
    let (steps, answers) = (read("steps.jsonl"), read("answers.jsonl"));
    assert_eq!(steps.len(), answers.len());
    steps.into_iter().zip(answers).collect()
}

fn recorded(name: &str) -> Vec<(Value, Value)> {
    recording().into_iter().filter(|(step, _)| step["do"] == name).collect()
}

/// `found` has every key and value of `wanted`, at any depth.
#[track_caller]
fn assert_holds(found: &Value, wanted: &Value, place: &str) {
    match (found, wanted) {
        (Value::Object(found), Value::Object(wanted)) => {
            for (key, wanted) in wanted {
                assert!(found.contains_key(key), "{place} has lost its key {key}");
                assert_holds(&found[key], wanted, &format!("{place}.{key}"));
            }
        }
        (Value::Array(found), Value::Array(wanted)) => {
            assert_eq!(found.len(), wanted.len(), "the length of {place}");
            for (index, (found, wanted)) in found.iter().zip(wanted).enumerate() {
                assert_holds(found, wanted, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(found, wanted, "{place}"),
    }
}

/// The scene file in a project, which has every setting of its objects and forces.
fn scene_in(project: &Path) -> Value {
    let mut archive = zip::ZipArchive::new(std::fs::File::open(project).unwrap()).unwrap();
    let mut text = String::new();
    archive.by_name("scene.toml").unwrap().read_to_string(&mut text).unwrap();
    toml::from_str(&text).unwrap()
}

fn assert_opens_whole(project: PathBuf) {
    let mut app = App::open(&[project]);

    let again = app.folder().path("again.planetoid");
    app.step(json!({"do": "save", "path": again}));
    let (found, wanted) = (scene_in(&again), scene_in(&released("work.planetoid")));
    for table in ["player", "force_type", "object"] {
        assert_holds(&found[table], &wanted[table], table);
    }
    for (step, answer) in recorded("probe") {
        assert_holds(&app.step(step.clone()), &answer, &step.to_string());
    }

    // The script lists each object's layers once it has finished painting that object.
    let [.., (_, ball), (_, wall)] = &recorded("layers")[..] else { panic!("the script lists no layers") };
    for (object, answer) in [("Ball", ball), ("Wall", wall), ("Wall 2", wall)] {
        app.select(object);
        assert_holds(&app.act("layers")["channels"], &answer["channels"], object);
    }
    for (object, channel) in PICTURES {
        app.step(json!({"do": "canvas", "object": object, "channel": channel}));
        let name = format!("{object}-{channel}.png");
        assert!(app.export() == read_png(released(&name)), "{name} differs");
    }

    app.step(json!({"do": "simulate", "on": true}));
    app.wait(1.0);
    let (_, report) = &recorded("report")[0];
    assert_holds(&app.act("report")["objects"], &report["objects"], "objects");
}

#[test]
fn its_script_gives_its_answers_its_pictures_and_its_project() {
    let folder = Folder::new();
    let output = Command::new(env!("CARGO_BIN_EXE_planetoid"))
        .args(["--headless", "--script"])
        .arg(released("steps.jsonl"))
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    let (answers, recording) = (json_lines(&String::from_utf8(output.stdout).unwrap()), recording());
    for (line, (found, (step, wanted))) in (1..).zip(answers.iter().zip(&recording)) {
        assert_holds(found, wanted, &format!("line {line}, {}: answer", step["do"]));
    }
    assert_eq!(answers.len(), recording.len(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success());
    for (object, channel) in PICTURES {
        let name = format!("{object}-{channel}.png");
        assert!(read_png(folder.path(&name)) == read_png(released(&name)), "{name} differs");
    }
    assert_opens_whole(folder.path("work.planetoid"));
}

#[test]
fn its_project_opens_whole() {
    assert_opens_whole(released("work.planetoid"));
}
