//! The fuzz targets, which `scripts/fuzz` builds and runs. `FUZZ_TARGET` chooses one.
//!
//! Whatever is read without an error is also posed, exported, walked in, saved and opened again, because that is what comes next.

#![no_main]

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use planetoid::Session;
use planetoid::internals::{Command, editor_of, read_preset};

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZ_TARGET").unwrap_or_default());

/// Steps that would write or read files of the fuzzer's choosing, and keys that name them.
const UNSAFE_WORDS: [&str; 7] =
    ["path:", "SavePreset", "DeletePreset", "Recover", "ExportAgain", "image: Some", "\"tip\""];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match TARGET.as_str() {
        "scene" => use_file(&written("input.toml", bytes)),
        "gltf" => use_file(&written("input.gltf", bytes)),
        kind @ ("fbx" | "stl" | "ply") => use_file(&written(&format!("input.{kind}"), bytes)),
        "obj" => {
            let (model, materials) = bytes.split_at(bytes.iter().position(|byte| *byte == 0).unwrap_or(bytes.len()));
            written("input.mtl", materials.get(1..).unwrap_or_default());
            use_file(&written("input.obj", model));
        }
        "project" => use_file(&written("input.planetoid", &archive(bytes).unwrap_or_default())),
        "preset" => _ = read_preset(&written("preset.toml", bytes)).map(|preset| preset.preview([48, 16])),
        "steps" => take_steps(&String::from_utf8_lossy(bytes)),
        other => panic!("FUZZ_TARGET is `{other}`"),
    }
});

/// In the working folder, which the script makes for each target.
fn written(name: &str, bytes: &[u8]) -> PathBuf {
    std::fs::write(name, bytes).expect("the working folder can be written");
    name.into()
}

/// Checksums would stop every change at the door, so the input is the entries: `@@@@name`, a line feed, the contents.
fn archive(mut bytes: &[u8]) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    while let Some(rest) = bytes.strip_prefix(b"@@@@") {
        let entry;
        (entry, bytes) = rest.split_at(rest.windows(4).position(|mark| mark == b"@@@@").unwrap_or(rest.len()));
        let mut parts = entry.splitn(2, |byte| *byte == b'\n');
        archive.start_file(String::from_utf8_lossy(parts.next().unwrap_or_default()), options)?;
        archive.write_all(parts.next().unwrap_or_default())?;
    }
    Ok(archive.finish()?.into_inner())
}

fn open(path: &Path) -> Option<Session> {
    let mut session = Session::open(&[path]).ok()?;
    editor_of(&mut session).bench.project.largest_texture = 64;
    Some(session)
}

fn use_file(path: &Path) {
    let Some(mut session) = open(path) else { return };
    session.step(r#"{"do": "animate", "object": "input", "time": 0.3, "play": true}"#);
    session.step(r#"{"do": "export", "path": "exported.glb"}"#);
    for step in [r#"{"do": "mode", "mode": "walk"}"#, r#"{"do": "wait", "seconds": 0.03}"#, r#"{"do": "report"}"#] {
        session.step(step);
    }
    editor_of(&mut session).draw_list();
    if session.step(r#"{"do": "save", "path": "saved.planetoid"}"#).starts_with(r#"{"ok":true"#) {
        Session::open(&["saved.planetoid"]).expect("what was saved opens");
    }
}

fn take_steps(script: &str) {
    let scene = b"version = 1\n[[object]]\nname = 'Cube'\nshape = { kind = 'box', size = [2, 2, 2] }\nforce = [{}]";
    let mut session = open(&written("cube.toml", scene)).expect("the cube opens");
    for line in script.lines().take(40) {
        let Ok(command) = Command::parse(line).map(|command| format!("{command:?}")) else { continue };
        let seconds = serde_json::from_str::<serde_json::Value>(line).ok().and_then(|step| step["seconds"].as_f64());
        if seconds.is_none_or(|seconds| seconds <= 0.2) && !UNSAFE_WORDS.iter().any(|word| command.contains(word)) {
            session.step(line);
        }
    }
    editor_of(&mut session).draw_list();
}
