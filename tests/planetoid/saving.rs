//! Projects and scene files written by the program, and work that outlives it.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use image::RgbaImage;

use crate::common::*;
use crate::layers::{dab, easel};
use crate::live::*;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// All that can be asked of a scene: poses, the field, and every layer tree and channel's pixels.
fn state(app: &mut App) -> (Value, Vec<Vec3>, Vec<(Value, RgbaImage)>) {
    let objects = app.act("report")["objects"].clone();
    let field = (0..40_u8)
        .map(|step| app.probe([f32::from(step % 7) - 3.0, f32::from(step) * 0.3, f32::from(step % 5) - 2.0]))
        .collect();
    let mut paint = Vec::new();
    for object in objects.as_array().unwrap() {
        app.select(object["name"].as_str().unwrap());
        for channel in app.act("layers")["channels"].as_array().unwrap() {
            app.step(json!({"do": "canvas", "channel": channel["name"]}));
            paint.push((channel.clone(), app.export()));
        }
    }
    (objects, field, paint)
}

pub fn archive(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn entries(project: &Path) -> Vec<(String, Vec<u8>)> {
    let mut archive = zip::ZipArchive::new(std::fs::File::open(project).unwrap()).unwrap();
    let read = |index: usize| {
        let (mut entry, mut bytes) = (archive.by_index(index).ok()?, Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        Some((entry.name().unwrap().into(), bytes))
    };
    (0..).map_while(read).collect()
}

pub fn entry(project: &Path, name: &str) -> String {
    let mut text = String::new();
    zip::ZipArchive::new(std::fs::File::open(project).unwrap())
        .unwrap()
        .by_name(name)
        .unwrap()
        .read_to_string(&mut text)
        .unwrap();
    text
}

#[test]
fn random_scenes_are_saved_and_reopened_equal_with_their_sources_gone() {
    for seed in 0..5 {
        let (sources, mut random) = (Folder::new(), fastrand::Rng::with_seed(seed));
        let texture = RgbaImage::from_fn(16, 16, |x, y| [(x * 16) as u8, (y * 16) as u8, 99, 255].into());
        let mut app = App::open(&[crate::pictures::gltf_quad(&sources, crate::pictures::unlit(), &texture)]);
        let pair = sources
            .write("pair.obj", "o A\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\no B\nv -1 0 1\nv 0 0 1\nv 0 -1 1\nf 4 6 5\n");
        app.step(json!({"do": "import", "path": pair}));
        app.mode("paint");
        for _ in 0..120 {
            let mut pick = |options: &[&str]| options[random.usize(..options.len())].to_owned();
            let (object, other) = (pick(&["quad", "pair", "A", "Thing \"1\"\n", "Ball"]), pick(&["quad", "A", "Ball"]));
            let (kind, channel) =
                (pick(&["surface", "zone", "point", "global"]), pick(&["base_color", "roughness", "é/x"]));
            let [x, y, z] = [(); 3].map(|()| random.f32());
            app.answer(match random.u8(..14) {
                0 => json!({"do": "add", "name": object, "shape": {"kind": "capsule", "radius": x + 0.1}, "position": [x, y, z], "color": "#123456"}),
                1 => json!({"do": "set", "object": object, "position": [x, y, -z], "rotation": [x * 0.3, y * 0.3, z, 1], "scale": [x + 0.5, 1, z + 0.5], "visible": y > 0.1}),
                2 => json!({"do": "set", "object": object, "parent": other, "body": "kinematic", "spin": [x, y, z]}),
                3 => json!({"do": "add_force", "object": object, "kind": kind, "strength": x * 9.0, "falloff": y, "additive": z > 0.5, "model": (x < 0.4).then_some(&pair)}),
                4 => json!({"do": "force_type", "name": kind, "mode": "force", "masked_by": ["acceleration"]}),
                5 => json!({"do": "player", "height": x + 1.0, "position": [x, y, z]}),
                6 | 7 => json!({"do": "canvas", "object": object, "channel": channel, "resolution": random.u32(50..150), "uv": (x < 0.3).then_some("unwrap")}),
                8 => json!({"do": "add_layer", "folder": x < 0.3, "opacity": y, "blend": if z < 0.5 { "multiply" } else { "normal" }}),
                9 => json!({"do": "brush", "color": format!("#{:06x}", random.u32(..1 << 24)), "hardness": x}),
                10 => json!({"do": "duplicate_layer"}),
                _ => json!({"do": "uv_drag", "points": [[x, y], [z, 0.5]]}),
            });
        }
        let (first, second) = (app.folder().path("a.planetoid"), app.folder().path("b.planetoid"));
        app.step(json!({"do": "save", "path": first}));
        drop(sources);
        let (before, mut reopened) = (state(&mut app), App::open(std::slice::from_ref(&first)));
        assert!(before.2.len() > 2 && state(&mut reopened) == before, "seed {seed}");
        reopened.step(json!({"do": "save", "path": second}));
        assert_eq!(entry(&first, "scene.toml"), entry(&second, "scene.toml"));
    }
}

#[test]
fn the_examples_saved_as_toml_are_the_same_scenes() {
    for name in ["welcome", "gallery", "side-on", "orbits"] {
        let mut app = App::example(name);
        let path = app.folder().path("copy.toml");
        app.step(json!({"do": "save", "path": path}));
        assert!(state(&mut App::open(&[path])) == state(&mut app), "{name}");
    }
}

#[test]
fn a_saved_scene_file_reads_as_a_person_would_write_it() {
    let folder = Folder::new();
    let mut app = App::open(&[folder.write("Tri.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")]);
    app.step(json!({"do": "add", "name": "Moon", "shape": {"kind": "sphere", "radius": 0.1}, "position": [0, 2.3, 0], "parent": "Tri"}));
    std::fs::create_dir(folder.path("scenes")).unwrap();
    let path = folder.path("scenes/mine.toml");
    app.step(json!({"do": "save", "path": path}));
    let wanted = "version = 1\n\n[environment]\nsky = \"studio\"\n\n[[object]]\nname = \"Tri\"\nmodel = \"../Tri.obj\"\n\n[[object.force]]\nkind = \"global\"\nworld_axes = true\n\n\
                  [[object]]\nname = \"Moon\"\nparent = \"Tri\"\nshape = { kind = \"sphere\", radius = 0.1 }\nposition = [0.0, 2.3, 0.0]\n";
    assert_eq!(std::fs::read_to_string(&path).unwrap(), wanted);
    app.mode("paint");
    dab(&mut app, 0.0, 2.3);
    assert!(app.refusal(json!({"do": "save"})).contains("Moon has paint") && app.act("report")["unsaved"] == true);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), wanted);
}

#[test]
fn the_unsaved_mark_follows_saves_undo_and_failures() {
    let mut app = easel();
    let (path, blocker) = (app.folder().path("a.planetoid"), app.folder().write("file", ""));
    assert!(app.refusal(json!({"do": "save"})).contains("`path`"));
    for (step, is_unsaved) in [
        (json!({"do": "save", "path": blocker.join("a.planetoid")}), true),
        (json!({"do": "save", "path": path}), false),
        (json!({"do": "add_layer"}), true),
        (json!({"do": "undo"}), false),
        (json!({"do": "new"}), false),
        (json!({"do": "undo"}), true),
    ] {
        app.answer(step.clone());
        assert_eq!(app.act("report")["unsaved"], is_unsaved, "{step}");
    }
}

#[test]
fn a_damaged_or_newer_project_is_refused_with_the_cause() {
    let (folder, whole) = (Folder::new(), std::fs::read(fixture("version-1.planetoid")).unwrap());
    let refusal =
        |bytes: &[u8]| planetoid::Session::open(&[folder.write("bad.planetoid", bytes)]).err().unwrap().to_string();
    let mut flipped = whole.clone();
    flipped[100] ^= 1;
    assert!(
        [&whole[..whole.len() / 2], &flipped, b""]
            .iter()
            .all(|bytes| refusal(bytes).contains("bad.planetoid") && refusal(bytes).contains("damaged"))
    );
    let mut newer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in
        [("scene.toml", "version = 2"), ("contents.json", r#"{"version": 3, "news": true}"#), ("../outside", "")]
    {
        newer.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        newer.write_all(text.as_bytes()).unwrap();
    }
    assert!(refusal(&newer.finish().unwrap().into_inner()).contains("this is version 3"));
}

#[test]
fn files_of_version_1_open_whole() {
    let mut project = App::open(&[fixture("version-1.planetoid")]);
    project.select("Card");
    assert_eq!(project.export(), read_png(fixture("version-1.png")));
    assert_eq!(project.act("layers")["channels"][0]["layers"][0]["layers"][0]["blend"], "multiply");
    for mut app in [project, App::open(&[fixture("version-1.toml")])] {
        assert_near(app.probe([5.0, 3.0, 0.0]), [2.0, -4.0, 0.0], 1e-5);
        assert_eq!(app.object("Moon").position, vector![5.0, 0.0, 0.0]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_preset_of_version_1_is_read() {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path("planetoid/presets")).unwrap();
    std::fs::copy(fixture("version-1-preset.toml"), folder.path("planetoid/presets/moss.toml")).unwrap();
    let steps = folder.write("steps", "{\"do\": \"preset\", \"name\": \"Moss\"}\n{\"do\": \"report\"}");
    let output = Command::new(env!("CARGO_BIN_EXE_planetoid"))
        .args(["--headless", "--script"])
        .arg(steps)
        .env("XDG_CONFIG_HOME", folder.path(""))
        .output()
        .unwrap();
    assert!(
        output.status.success()
            && String::from_utf8(output.stdout).unwrap().contains(r##""size":0.25,"color":"#3a7d2c""##)
    );
}

#[test]
fn killed_at_any_moment_of_a_save_it_leaves_one_whole_project() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(2));
    let path = folder.path("work.planetoid");
    App::open(&[]).step(json!({"do": "save", "path": path}));
    let steps = (1..2000).map(|x| {
        format!("{}\n{}\n", json!({"do": "set", "object": "Cube", "position": [x, x, 0]}), json!({"do": "save"}))
    });
    let (script, mut seen) = (folder.write("steps", steps.collect::<String>()), Vec::new());
    for _ in 0..20 {
        let mut program = Command::new(env!("CARGO_BIN_EXE_planetoid"))
            .arg(&path)
            .args(["--headless", "--script"])
            .arg(&script)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut answers = vec![0; "{\"ok\":true}\n".len() * (3 + 2 * random.usize(..3))];
        program.stdout.as_mut().unwrap().read_exact(&mut answers).unwrap();
        std::thread::sleep(std::time::Duration::from_micros(random.u64(..30_000)));
        program.kill().unwrap();
        program.wait().unwrap();
        seen.push(App::open(std::slice::from_ref(&path)).object("Cube").position);
    }
    assert!(seen.iter().all(|position| position.x == position.y) && seen.iter().any(|position| *position != seen[0]));
    App::open(std::slice::from_ref(&path)).act("save");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 2, "a killed save's draft is still there");
}

#[test]
#[cfg(target_os = "linux")]
fn killed_after_an_autosave_it_recovers_the_stroke() {
    let (_turn, config) = (take_turn(), Folder::new());
    let Some(display) = start_display("1280x720") else { return };
    let start = || {
        let (mut command, folder) = (Command::new(env!("CARGO_BIN_EXE_planetoid")), Folder::new());
        command.arg(folder.scene(CUBE)).env("DISPLAY", &display.1).env("XDG_CONFIG_HOME", config.path(""));
        Live::start(command, folder)
    };
    let copies = || {
        std::fs::read_dir(config.path("planetoid/recovery"))
            .into_iter()
            .flatten()
            .flatten()
            .filter(|file| file.path().extension().unwrap() == "planetoid")
            .count()
    };
    let (mut crashing, mut next) = (start(), start());
    crashing.mode("paint");
    crashing.step(json!({"do": "brush", "color": "#ff0000", "size": 0.3}));
    crashing.drag_from([0.0, 0.0, 5.0], &[[0.0; 3]]);
    let painted = crashing.export();
    eventually("an autosave", || copies() == 1);
    assert!(next.refusal(json!({"do": "recover"})).contains("no work"));
    drop(crashing);
    next.act("recover");
    assert!(next.export() == painted && next.act("report")["unsaved"] == true);
    next.step(json!({"do": "save", "path": "kept.planetoid"}));
    eventually("the end of the copy", || copies() == 0);
}

#[test]
#[cfg(unix)]
fn a_disk_that_fills_keeps_the_earlier_file_and_the_work_unsaved() {
    let folder = Folder::new();
    let path = folder.path("work.planetoid");
    App::of(CUBE).step(json!({"do": "save", "path": path}));
    let before = std::fs::read(&path).unwrap();
    let steps = [
        json!({"do": "import", "path": concat!(env!("CARGO_MANIFEST_DIR"), "/assets/home.glb")}),
        json!({"do": "save"}),
        json!({"do": "report"}),
    ];
    let script = folder.write("steps", steps.map(|step| format!("{step}\n")).concat());
    // A limit on file size makes the write fail part of the way through, as a full disk does.
    let mut limited = Command::new("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 16; exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_planetoid"),
        "--headless",
        "--script",
    ]);
    let answers = String::from_utf8(limited.arg(script).arg(&path).output().unwrap().stdout).unwrap();
    assert!(answers.contains("work.planetoid: file too large") && answers.contains("\"unsaved\":true"), "{answers}");
    assert!(std::fs::read(&path).unwrap() == before && std::fs::read_dir(folder.path("")).unwrap().count() == 2);
}

#[test]
fn a_project_with_numbers_past_the_limit_opens_with_things_where_they_were() {
    let scene = "version = 1\n[[object]]\nname = 'Tiny'\nscale = [1e-6, 1e-6, 1e-6]\n\
                 [[object]]\nname = 'Far'\nparent = 'Tiny'\nposition = [5e9, 0.0, 0.0]\nscale = [1e6, 1e6, 1e6]\n\
                 [[object]]\nname = 'Moon'\nparent = 'Far'\nposition = [0.0, 2.0, 0.0]\n\
                 [[object]]\nname = 'Lost'\nposition = [0.0, -4e12, 0.0]\n";
    let contents = br#"{"version":1,"models":{},"stand_ins":{},"paint":{}}"#;
    let mut app = App::open(&[]);
    let path =
        app.folder().write("far.planetoid", archive(&[("scene.toml", scene.as_bytes()), ("contents.json", contents)]));
    let warnings = app.step(json!({"do": "open", "path": path}))["warnings"].to_string();
    assert!(warnings.contains("Far was beyond the limit") && warnings.contains("Lost had a number"), "{warnings}");
    app.act("save");
    for mut app in [App::open(&[path]), app] {
        assert_near(app.object("Moon").position, [5000.0, 2.0, 0.0], 1e-2);
        assert_eq!(app.object("Lost").position.y, -1e9);
    }
}

#[test]
#[cfg(unix)]
fn saving_through_a_link_keeps_the_link_and_the_files_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    let mut app = App::open(&[folder.write("card.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")]);
    for extension in ["planetoid", "toml"] {
        let [link, between, real] = ["link", "between", "kept/real"].map(|name| format!("{name}.{extension}"));
        symlink(&between, folder.path(&link)).unwrap();
        symlink(&real, folder.path(&between)).unwrap();
        // Nothing is at the end of the links yet.
        app.step(json!({"do": "save", "path": folder.path(&link)}));
        std::fs::set_permissions(folder.path(&real), PermissionsExt::from_mode(0o600)).unwrap();
        app.step(json!({"do": "set", "object": "card", "position": [extension.len(), 0, 0]}));
        app.act("save");
        assert!(folder.path(&link).is_symlink() && folder.path(&between).is_symlink());
        assert_eq!(folder.path(&real).metadata().unwrap().permissions().mode() & 0o777, 0o600);
        for name in [link, real] {
            assert_eq!(App::open(&[folder.path(&name)]).object("card").position.x, extension.len() as f32);
        }
    }
    symlink("loop.planetoid", folder.path("loop.planetoid")).unwrap();
    assert!(app.refusal(json!({"do": "save", "path": folder.path("loop.planetoid")})).contains("symbolic links"));
}
