use crate::profile::recovery;
use serde_json::json;

use super::commands::SceneCommand;
use super::*;
use crate::formats;
use crate::jobs::Progress;

#[test]
fn a_rescue_leaves_the_unsaved_work_for_the_next_start() {
    let (folder, mut editor) = (tempfile::tempdir().unwrap(), Editor::new(Default::default()));
    editor.use_profile(Profile::at(folder.path()));
    editor.send(SceneCommand::Add(Default::default()), Origin::Script);
    editor.rescue().unwrap();
    drop(editor);
    let copy = recovery::left_recovery_copy(&Profile::at(folder.path())).unwrap();
    assert!(formats::open(&[copy.path], &Progress::default()).unwrap().scene.find("Object").is_ok());
}

fn run(editor: &mut Editor, step: serde_json::Value) {
    editor.send(Command::parse(&step.to_string()).unwrap(), Origin::Script);
    while editor.outbox.answers.is_empty() {
        editor.update(&Input::default());
    }
    editor.outbox.answers.pop_front().unwrap().unwrap();
}

#[test]
fn recovered_work_saves_back_to_its_project() {
    let folder = tempfile::tempdir().unwrap();
    let start = || {
        let mut editor = Editor::new(Default::default());
        editor.use_profile(Profile::at(folder.path()));
        editor
    };
    let (project, mut crashed) = (folder.path().join("level.planetoid"), start());
    run(&mut crashed, json!({"do": "save", "path": project}));
    run(&mut crashed, json!({"do": "add"}));
    crashed.rescue().unwrap();
    drop(crashed);
    let mut editor = start();
    run(&mut editor, json!({"do": "recover"}));
    assert!(editor.bench.project.is_unsaved());
    run(&mut editor, json!({"do": "save"}));
    assert!(formats::open(&[project], &Progress::default()).unwrap().scene.find("Object").is_ok());
}

#[test]
fn a_forces_mesh_is_read_away_from_the_frame() {
    let (folder, mut editor) = (tempfile::tempdir().unwrap(), Editor::new(Default::default()));
    let mesh = folder.path().join("pull.obj");
    std::fs::write(&mesh, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3").unwrap();
    let step = json!({"do": "add", "force": [{"model": mesh}]});
    editor.send(Command::parse(&step.to_string()).unwrap(), Origin::Person(None));
    assert!(editor.scene().objects().is_empty() && editor.bench.project.is_reserved());
    run(&mut editor, json!({"do": "flip", "object": "Object"}));
    assert_eq!(editor.scene().stand_ins.len(), 1);
}

#[test]
fn a_force_keeps_to_its_channel_through_a_rename_on_every_twin() {
    let mut editor = Editor::new(Default::default());
    for step in [
        json!({"do": "add", "shape": {"kind": "sphere", "radius": 1}, "force": [{"paint": "path"}]}),
        json!({"do": "canvas", "channel": "path", "resolution": 16}),
        json!({"do": "duplicate", "linked": true}),
        json!({"do": "rename_channel", "channel": "path", "name": "road"}),
    ] {
        run(&mut editor, step);
    }
    let followed: Vec<&str> = editor.scene().owners().flat_map(|owner| owner.pulling_channels()).collect();
    assert_eq!(followed, ["road", "road"]);
}

#[test]
fn a_large_change_shows_a_draft_and_ends_as_it_would_have_at_once() {
    let mut editor = Editor::new(Default::default());
    run(&mut editor, json!({"do": "add", "shape": {"kind": "sphere"}}));
    run(&mut editor, json!({"do": "canvas", "resolution": 1024}));
    editor.bench.project.composites.may_lag = true;
    run(&mut editor, json!({"do": "add_layer", "fill": {"base_color": "#ff0000"}}));
    run(&mut editor, json!({"do": "set_layer", "fill": {"base_color": "#0000ff"}}));
    let mut seen = Vec::new();
    while seen.last().is_none_or(|last| *last != (1024, [0, 0, 255, 255])) {
        let list = editor.draw_list();
        let paint = list.meshes.iter().find_map(|draw| draw.paint[0].as_ref()).unwrap();
        seen.push((paint.raster.size()[0], paint.raster.texel(9, 9)));
        editor.bench.refresh();
    }
    assert!(seen.contains(&(512, [0, 0, 255, 255])) && !editor.bench.project.composites.is_behind());
}

#[test]
fn a_bake_shows_coarse_first_and_when_cancelled_leaves_the_earlier_one() {
    let mut editor =
        Editor::new(crate::formats::Opened { scene: Scene::default(), warnings: Vec::new(), workspace: None });
    let send = |editor: &mut Editor, step: &str| editor.send(Command::parse(step).unwrap(), Origin::Script);
    let until = |editor: &mut Editor, is_done: &dyn Fn(&Editor) -> bool| {
        while !is_done(editor) {
            editor.update(&Input::default());
        }
    };
    send(&mut editor, r#"{"do": "add", "name": "Ring", "shape": {"kind": "torus"}}"#);
    send(&mut editor, r#"{"do": "bake", "object": "Ring", "map": "occlusion", "resolution": 32}"#);
    until(&mut editor, &|editor| !editor.has_commands());
    let earlier = editor.scene().clone();
    editor.bench.project.composites.may_lag = true;
    send(&mut editor, r#"{"do": "bake", "object": "Ring", "map": "occlusion", "resolution": 2048, "samples": 4096}"#);
    until(&mut editor, &|editor| !editor.scene().is_same(&earlier));
    assert!(editor.busy().is_some_and(|busy| busy.words == "Baking Ring" && busy.share < 1.0));
    send(&mut editor, r#"{"do": "cancel"}"#);
    assert!(editor.scene().is_same(&earlier) && editor.bench.project.is_free());
}
