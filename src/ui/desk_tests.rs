//! What only the desk has: keys that are changed, and the system's file dialog.

use egui_kittest::kittest::Queryable;

use super::tests::{Bench, click, window};
use super::*;

fn press(bench: &mut Bench, modifiers: egui::Modifiers, key: egui::Key) {
    bench.key_press_modifiers(modifiers, key);
    bench.run_steps(3);
}

#[test]
fn a_key_is_changed_in_the_list_and_then_works_and_shows_in_the_menus() {
    let mut bench = window();
    press(&mut bench, egui::Modifiers::NONE, egui::Key::F1);
    click(&mut bench, "Change keys…");
    for (row, modifiers, key) in
        [("Paint mode", egui::Modifiers::NONE, egui::Key::F5), ("Save as", egui::Modifiers::COMMAND, egui::Key::K)]
    {
        bench.get_by_role_and_label(egui::accesskit::Role::Button, row).click();
        bench.run_steps(3);
        press(&mut bench, modifiers, key);
    }
    assert_eq!(bench.state().1.preferences.keymap.spell("<paint_mode> <save_as>"), "F5 Ctrl+K");
    click(&mut bench, "Close");
    for (key, mode) in [(egui::Key::Num3, Mode::Edit), (egui::Key::F5, Mode::Paint)] {
        press(&mut bench, egui::Modifiers::NONE, key);
        assert_eq!(bench.state().1.bench.mode(), mode);
    }
    click(&mut bench, "File");
    bench.get_by_label_contains("Ctrl+K");
}

#[test]
fn words_about_keys_name_only_shortcuts_that_there_are() {
    let keymap = crate::editor::bindings::keys::stock();
    let mut paths =
        ["ui", "editor/tools"].map(|own| format!("{}/src/{own}", env!("CARGO_MANIFEST_DIR")).into()).to_vec();
    let mut count = 0;
    while let Some::<std::path::PathBuf>(path) = paths.pop() {
        paths.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        let text = std::fs::read_to_string(&path).unwrap_or_default();
        let quoted = text.lines().flat_map(|line| line.split('"').skip(1).step_by(2));
        for words in quoted.filter(|words| words.contains('<') && words.contains('>')) {
            assert!(!keymap.spell(words).contains('<'), "{words} in {}", path.display());
            count += 1;
        }
    }
    assert!(count > 50);
}

#[test]
fn the_systems_dialog_is_asked_but_never_gets_a_file_replaced_unasked() {
    let (mut bench, folder) = (window(), tempfile::tempdir().unwrap());
    bench.state_mut().0.browser.has_system_dialog = true;
    let save_as = |bench: &mut Bench, name: Option<&str>| {
        press(bench, egui::Modifiers::COMMAND | egui::Modifiers::SHIFT, egui::Key::S);
        let (panels, editor) = bench.state_mut();
        let question = panels.browser.take_question().unwrap();
        assert!(question.extensions == ["planetoid"] && matches!(question.choice, Choice::NewFile { .. }));
        panels.browser.answer(name.map(|name| folder.path().join(name)), editor);
        bench.run_steps(3);
    };
    save_as(&mut bench, None);
    assert!(!bench.state().0.is_modal());
    save_as(&mut bench, Some("orbits"));
    assert!(folder.path().join("orbits.planetoid").is_file() && !bench.state().0.is_modal());
    save_as(&mut bench, Some("orbits"));
    bench.get_by_label("Replace");
}
