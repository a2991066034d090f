use super::commands::SceneCommand;
use super::*;
use crate::formats;
use crate::jobs::Progress;

#[test]
fn a_rescue_leaves_the_unsaved_work_for_the_next_start() {
    let (folder, mut editor) = (tempfile::tempdir().unwrap(), Editor::new(Default::default()));
    editor.use_profile(Profile::at(folder.path()));
    editor.send(SceneCommand::Add(Default::default()), Origin::Script);
    editor.bench.project.rescue().unwrap();
    drop(editor);
    let copy = Profile::at(folder.path()).left_recovery_copy().unwrap();
    assert!(formats::open(&[copy.path], &Progress::default()).unwrap().scene.find("Object").is_ok());
}
