use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use crate::common::*;

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub errors: String,
}

/// With no display, and unless it `draws`, no graphics adapter.
pub fn planetoid(arguments: &[&dyn AsRef<OsStr>], draws: bool) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_planetoid"));
    command
        .args(arguments.iter().map(|argument| argument.as_ref()))
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY");
    if !draws {
        command.env("WGPU_BACKEND", "gl");
    }
    let output = command.output().unwrap();
    Ran {
        status: output.status.code().unwrap(),
        out: String::from_utf8(output.stdout).unwrap(),
        errors: String::from_utf8(output.stderr).unwrap(),
    }
}

pub fn inspect(path: &Path) -> Value {
    serde_json::from_str(&planetoid(&[&"inspect", &path, &"--json"], false).out).unwrap()
}

#[test]
fn inspect_and_export_need_no_adapter_and_agree() {
    let folder = Folder::new();
    let scene = folder.scene(&format!("{CUBE}position = [1, 0, 0]\n"));
    assert_eq!(
        inspect(&scene),
        json!({"objects": 1, "triangles": 12, "bounds": {"min": [0.0, -1.0, -1.0], "max": [2.0, 1.0, 1.0]}, "animations": [], "warnings": []})
    );
    assert_eq!(planetoid(&[&"export", &scene, &"-o", &folder.path("out.glb")], false).status, 0);
    let again = inspect(&folder.path("out.glb"));
    assert_eq!((&again["triangles"], &again["bounds"]), (&json!(12), &inspect(&scene)["bounds"]));
}

#[test]
fn a_bad_file_gets_one_message_that_names_it() {
    let folder = Folder::new();
    let whole = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/crate.glb")).unwrap();
    for path in [
        folder.path("missing.glb"),
        folder.write("cut.glb", &whole[..whole.len() / 2]),
        folder.write("empty.glb", ""),
        folder.write("cut.gltf", r#"{"asset": {"version": "2.0"}, "nodes": [{"#),
        folder.write("dangling.gltf", r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [7]}]}"#),
        folder.write("face.obj", "v 0 0 0\nf 1 2 3\n"),
        folder.write("words.obj", "v one two three\n"),
        folder.write("cut.toml", "version = 1\n[[object"),
        folder.write("notes.txt", "hello"),
    ] {
        let ran = planetoid(&[&"inspect", &path], false);
        assert!(ran.status == 1 && ran.errors.lines().count() == 1, "{}", ran.errors);
        assert!(ran.errors.starts_with(&format!("error: {}", path.display())), "{}", ran.errors);
    }
    assert_eq!(planetoid(&[&"render", &"a.glb"], false).status, 2);
}

#[test]
fn a_missing_material_file_or_texture_is_a_warning() {
    let folder = Folder::new();
    folder.write("there.mtl", "newmtl skin\nmap_Kd gone.png\n");
    for (library, missing) in [("gone.mtl", "gone.mtl"), ("there.mtl", "gone.png")] {
        let found = inspect(
            &folder.write("model.obj", format!("mtllib {library}\nusemtl skin\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")),
        );
        assert!(found["triangles"] == 1 && found["warnings"][0].as_str().unwrap().contains(missing), "{found}");
    }
    let described = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "accessors": [{"count": 3, "type": "VEC3", "componentType": 5126}],
        "materials": [{"emissiveTexture": {"index": 0}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "long%20gone.png"}],
    });
    let found = inspect(&folder.write("model.gltf", described.to_string()));
    assert!(
        found["warnings"][0].as_str().unwrap().ends_with("left out: long gone.png: no such file or directory"),
        "{found}"
    );
}

#[test]
fn a_failed_step_is_answered_and_the_script_goes_on() {
    let folder = Folder::new();
    let steps = "\u{feff}{\"do\": \"wait\", \"seconds\": 1}\r\n\r\nnonsense\r\n{\"do\": \"report\"}\r\n{\"do\": \"quit\"}\r\n{\"do\": \"report\"}";
    let ran = planetoid(&[&folder.scene(CUBE), &"--headless", &"--script", &folder.write("steps.jsonl", steps)], false);
    let answers: Vec<Value> = ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(answers.iter().map(|answer| answer["ok"] == true).collect::<Vec<_>>(), [true, false, true, true]);
    assert!(ran.status == 1 && ran.errors.contains("steps.jsonl, line 3: this is not JSON"), "{}", ran.errors);
    assert_eq!(
        (&answers[2]["time"], &answers[2]["mode"], &answers[2]["xr"]),
        (&json!(1.0), &json!("edit"), &Value::Null)
    );
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_adapter_or_display_it_says_what_to_do() {
    let folder = Folder::new();
    let ran = planetoid(&[&"render", &folder.scene(CUBE), &"-o", &folder.path("out.png")], false);
    assert!(ran.status == 1 && ran.errors.contains("mesa-vulkan-drivers"), "{}", ran.errors);
    let ran = planetoid(&[], true);
    assert!(ran.status == 1 && ran.errors.contains("--headless"), "{}", ran.errors);
}

#[test]
fn the_tour_plays_off_screen() {
    let folder = Folder::new();
    let tour = concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/tour.jsonl");
    let played = Command::new(env!("CARGO_BIN_EXE_planetoid"))
        .args(["--headless", "--script", tour])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(played.status.success());
    assert!(count(&read_png(folder.path("statue.png")), is_red) > 5000);
    assert!(count(&read_png(folder.path("2-paint.png")), is_red) > 2000);
}

#[test]
#[cfg(target_os = "linux")]
fn the_doctor_says_what_there_is_and_what_to_do_about_the_rest() {
    let (with, without) = (planetoid(&[&"doctor"], true), planetoid(&[&"doctor"], false));
    assert!(
        with.status == 0 && with.out.contains("pixels on a side") && with.out.contains("\nruntime "),
        "{}",
        with.out
    );
    assert!(
        without.out.contains("mesa-vulkan-drivers") && without.out.contains("display    missing"),
        "{}",
        without.out
    );
}

#[test]
fn a_steps_path_may_have_backslashes_spaces_and_any_alphabet() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("Мои модели")).unwrap();
    folder.write("Мои модели/三角.OBJ", "\u{feff}v 0 0 0\r\nv 1 0 0\r\n\r\nv 0 1 0\r\nf 1 2 3");
    let mut app = App::of("");
    app.step(json!({"do": "import", "path": folder.path("Мои модели\\三角.OBJ")}));
    app.step(json!({"do": "save", "path": folder.path("Мои модели\\Scène 1.TOML")}));
    assert_eq!(inspect(&folder.path("Мои модели/Scène 1.TOML"))["triangles"], 1);
}

#[test]
fn a_model_that_needs_a_later_gltf_is_refused() {
    let folder = Folder::new();
    let later = folder.write("later.gltf", r#"{"asset": {"version": "2.1", "minVersion": "2.1"}}"#);
    assert!(planetoid(&[&"inspect", &later], false).errors.contains("needs a reader of glTF 2.1"));
}
