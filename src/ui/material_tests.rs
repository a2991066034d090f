use egui::accesskit::Role;
use egui_kittest::kittest::{NodeT, Queryable};

use super::tests::{Bench, Dropped, bench, click, editor, painting, type_into, wrist};
use super::{Panels, WRIST_SIZE};
use crate::editor::{Command, Origin};
use crate::paint::{self, ChannelValue};

fn send(bench: &mut Bench, step: &str) {
    bench.state_mut().1.send(Command::parse(step).unwrap(), Origin::Person(None));
    bench.run_steps(3);
}

/// As a person has it, in the smallest window that the panels are laid out for.
fn small_window() -> Bench {
    let mut bench = painting(bench(egui::vec2(1280.0, 720.0), Panels::show_in_window));
    bench.state_mut().1.greet_person();
    bench.run_steps(3);
    bench
}

#[test]
fn eight_layers_and_the_brush_are_in_sight_and_nothing_moves_as_colours_are_added() {
    let mut bench = small_window();
    (2..=8).for_each(|_| click(&mut bench, "Add a layer"));
    let place = |bench: &Bench, role, name: &str| bench.get_all_by_role_and_label(role, name).next().unwrap().rect();
    let [top, bottom] = ["Layer 8", "Layer"].map(|name| place(&bench, Role::Button, name));
    assert!(top.height() >= 36.0 && bottom.bottom() < place(&bench, Role::Button, "Add a layer").top());
    let flow = place(&bench, Role::SpinButton, "Flow");
    assert!(flow.bottom() < 690.0);
    for color in ["#102030", "#405060"] {
        send(&mut bench, &format!(r#"{{"do": "brush", "color": "{color}"}}"#));
        send(&mut bench, r#"{"do": "uv_drag", "points": [[0.5, 0.5]]}"#);
        bench.get_by_label(color);
        assert_eq!(place(&bench, Role::SpinButton, "Flow"), flow);
    }
}

#[test]
fn a_value_switches_its_channel_on_and_one_channel_is_a_click_away() {
    let mut bench = small_window();
    type_into(&mut bench, "Height", "3");
    bench.get_by_role_and_label(Role::CheckBox, "Metal").click();
    bench.run_steps(3);
    let material = editor(&bench).bench.brushes.material().unwrap().clone();
    assert_eq!(material.laid_value(paint::Role::Height), Some(&ChannelValue::Number(0.003)));
    assert_eq!(material.laid_value(paint::Role::Metallic), None);
    for (choice, is_held) in [("Rough", false), ("All channels", true)] {
        bench.get_by_role_and_label(Role::ComboBox, "Channel").click();
        bench.run_steps(3);
        bench
            .get_all_by_label_contains(choice)
            .rfind(|node| node.accesskit_node().role() == Role::Button)
            .unwrap()
            .click();
        bench.run_steps(3);
        assert_eq!(editor(&bench).bench.brushes.material(), is_held.then_some(&material));
    }
}

#[test]
fn a_dropped_folder_of_maps_becomes_a_fill() {
    let (mut bench, folder) = (small_window(), tempfile::tempdir().unwrap());
    let maps = folder.path().join("Tiles012");
    std::fs::create_dir(&maps).unwrap();
    image::RgbImage::from_pixel(4, 4, [200, 40, 40].into()).save(maps.join("Tiles012_1K_Color.jpg")).unwrap();
    bench.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(maps)));
    bench.run_steps(4);
    let layer = editor(&bench).bench.project.active_layer().unwrap();
    assert!(layer.name == "Tiles012" && layer.fill().unwrap().images().count() == 1);
}

#[test]
fn on_the_wrist_a_fill_is_chosen_masked_and_exported_for_an_engine() {
    let (mut bench, folder) = (painting(wrist()), tempfile::tempdir().unwrap());
    bench.state_mut().1.greet_person();
    bench.state_mut().0.browser.read_from = Some(folder.path().to_owned());
    for words in ["Layers", "Add a fill", "Gold", "Mask", "which hides all", "Textures", "Export"] {
        click(&mut bench, words);
        assert!(
            egui::Rect::from_min_size(egui::Pos2::ZERO, WRIST_SIZE).contains_rect(bench.state().0.area.unwrap()),
            "{words}"
        );
        assert_eq!(bench.query_by_label("Sun_material_baseColor.png").is_some(), words == "Textures");
    }
    let project = &editor(&bench).bench.project;
    assert!(project.active_layer().is_some_and(|layer| layer.name == "Gold" && project.active.edits_mask_of(layer)));
    assert_eq!(folder.path().join("Sun-textures").read_dir().unwrap().count(), 4);
}
