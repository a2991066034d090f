//! The scripts that make the pictures of `docs/tutorials`.

use std::process::Command;

use crate::common::*;

/// Returns the folder that it ran in, and its answers.
fn follow(tutorial: &str, files: &[&str]) -> (Folder, Vec<Value>) {
    let (folder, project) = (Folder::new(), std::path::Path::new(env!("CARGO_MANIFEST_DIR")));
    let mut command = Command::new(env!("CARGO_BIN_EXE_planetoid"));
    command.args(files.iter().map(|file| project.join(file))).args(["--headless", "--script"]);
    let played = command
        .arg(project.join(format!("scenes/tutorial-{tutorial}.jsonl")))
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(played.status.success(), "{}", String::from_utf8_lossy(&played.stderr));
    assert!(read_png(folder.path(&format!("{tutorial}-1.png"))) != read_png(folder.path(&format!("{tutorial}-2.png"))));
    (folder, String::from_utf8(played.stdout).unwrap().lines().map(|line| line.parse().unwrap()).collect())
}

#[test]
fn the_prop_leaves_with_its_paint_its_stencil_and_its_occlusion() {
    let (folder, _) = follow("prop", &["assets/crate.glb"]);
    let [colors, packed] =
        ["albedo", "orm"].map(|map| read_png(folder.path(&format!("textures/crate_Wood_{map}.png"))));
    assert!(count(&colors, |pixel| pixel[1] > pixel[0].saturating_add(30)) > 100_000);
    assert!(count(&colors, |pixel| pixel.0 == [0xf0, 0xe6, 0xc8, 255]) > 200);
    assert!(count(&packed, |pixel| pixel[0] < 200) > 10_000);
}

#[test]
fn the_level_is_won_and_leaves_as_a_game() {
    let (folder, answers) = follow("level", &[]);
    let level = &answers.iter().find(|answer| answer["level"].is_object()).unwrap()["level"];
    assert_eq!((&level["won"], &level["collected"]), (&json!(true), &json!(2)));
    assert!(
        ["Two coins.planetoid", "Third-party licences.txt"]
            .iter()
            .all(|name| folder.path("Two coins").join(name).is_file())
    );
}
