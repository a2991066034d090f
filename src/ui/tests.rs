use egui::accesskit::Role;
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use super::*;
use crate::editor::commands::{FileCommand, SceneCommand};
use crate::editor::tools::BrushTool;
use crate::editor::{Command, Editor, Mode, Notice, Origin, Severity};
use crate::forces::ForceKind;
use crate::formats;
use crate::input::Input;

pub(super) type Bench = Harness<'static, (Panels, Editor)>;

pub(super) fn bench(size: egui::Vec2, show: fn(&mut Panels, &mut egui::Ui, &mut Editor)) -> Bench {
    let editor = Editor::new(formats::open(&[formats::example_path("orbits")], &Default::default()).unwrap());
    let frame = move |ui: &mut egui::Ui, (panels, editor): &mut (Panels, Editor)| {
        show(panels, ui, editor);
        editor.update(&Input::default());
        while editor.is_restless()
            && !editor.bench.simulation.is_running()
            && !editor.tools.get::<BrushTool>().is_held_in_image()
        {
            editor.update(&Input::default());
        }
        editor.outbox.notices.drain(..).for_each(|notice| panels.notify(notice));
    };
    let mut bench = Harness::builder()
        .with_size(size)
        .with_context_setup(|context| theme::apply(context, 13.0))
        .build_ui_state(frame, (Panels::default(), editor));
    bench.run_steps(3);
    bench
}

pub(super) fn window() -> Bench {
    bench(egui::vec2(1280.0, 1100.0), Panels::show_in_window)
}

pub(super) fn wrist() -> Bench {
    bench(WRIST_SIZE, Panels::show_on_wrist)
}

/// The last button whose words end so, since icons come first.
pub(super) fn click(bench: &mut Bench, words: &str) {
    let is_wanted = |node: &egui_kittest::kittest::AccessKitNode| {
        node.role() != Role::Label
            && node
                .label()
                .is_some_and(|label| label.trim().ends_with(words) || label.starts_with(&format!("{words} ")))
    };
    bench.query_all_by(is_wanted).last().unwrap_or_else(|| panic!("nothing says {words}")).click();
    bench.run_steps(3);
}

pub(super) fn type_into(bench: &mut Bench, label: &str, text: &str) {
    bench.get_all_by_role_and_label(Role::SpinButton, label).next().unwrap().click();
    bench.run_steps(2);
    bench.event(egui::Event::Text(text.into()));
    bench.key_press(egui::Key::Enter);
    bench.run_steps(3);
}

pub(super) fn editor(bench: &Bench) -> &Editor {
    &bench.state().1
}

#[test]
fn buttons_and_keys_switch_modes_and_walk_hides_the_side_panels() {
    let mut bench = window();
    click(&mut bench, "Paint");
    assert_eq!(editor(&bench).bench.mode(), Mode::Paint);
    click(&mut bench, "#3d8bff");
    type_into(&mut bench, "Hardness", "35");
    assert_eq!(
        (editor(&bench).bench.brushes.in_hand().color.0, editor(&bench).bench.brushes.in_hand().hardness),
        ([0x3d, 0x8b, 0xff], 0.35)
    );
    let between_panels = bench.state().0.area.unwrap().width();
    bench.key_press(egui::Key::Num2);
    bench.run_steps(3);
    assert_eq!(
        (editor(&bench).bench.mode(), bench.state().0.area.unwrap().width()),
        (Mode::Walk, between_panels + 580.0)
    );
}

#[test]
fn the_inspector_edits_a_force_one_undo_step_at_a_time() {
    let mut bench = window();
    click(&mut bench, "  Sun");
    assert_eq!(editor(&bench).bench.project.document.undo_label(), None);
    type_into(&mut bench, "Strength", "21");
    click(&mut bench, "Override");
    click(&mut bench, "Flip");
    let force = |bench: &Bench| {
        let force = &editor(bench).bench.project.selected().unwrap().properties.forces[0];
        (force.strength, force.overrides, force.invert)
    };
    for wanted in [(21.0, true, true), (21.0, true, false), (21.0, false, false), (12.0, false, false)] {
        assert_eq!(force(&bench), wanted);
        bench.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::Z);
        bench.run_steps(2);
    }
    click(&mut bench, "Add force");
    assert_eq!(editor(&bench).bench.project.selected().unwrap().properties.forces[1].kind, ForceKind::Surface);
}

#[test]
fn looking_at_an_object_changes_nothing() {
    let mut bench = window();
    for name in ["welcome", "gallery", "side-on"] {
        bench.state_mut().1.send(FileCommand::Example { name: name.into() }, Origin::Person(None));
        bench.run_steps(2);
        let before = editor(&bench).scene().clone();
        for object in before.objects() {
            bench.state_mut().1.send(Command::select(object.name()), Origin::Person(None));
            bench.run_steps(2);
        }
        assert!(before.objects().len() > 10 && editor(&bench).scene().is_same(&before), "{name}");
    }
}

#[derive(Debug)]
pub(super) struct Dropped(pub std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        Err("unused".into())
    }
}

#[test]
fn a_dropped_file_opens_and_a_broken_one_is_a_notice() {
    let (mut bench, folder) = (window(), tempfile::tempdir().unwrap());
    for (name, text, first) in
        [("Broken.obj", "f 1 2 3", "Sun"), ("Good.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", "Good")]
    {
        std::fs::write(folder.path().join(name), text).unwrap();
        bench.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(folder.path().join(name))));
        bench.run_steps(4);
        assert_eq!(editor(&bench).scene().objects()[0].name(), first);
        bench.get_by_label_contains("Broken.obj");
    }
}

#[test]
fn on_the_wrist_a_file_is_opened_and_exported_with_no_keyboard() {
    let (mut bench, folder) = (wrist(), tempfile::tempdir().unwrap());
    std::fs::create_dir(folder.path().join("models")).unwrap();
    std::fs::write(folder.path().join("models/Tri.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3").unwrap();
    bench.state_mut().0.browser.read_from = Some(folder.path().to_owned());
    for words in ["Files", "Open…", "models", "Tri.obj", "Open", "Export GLB…", "Export", "Export GLB…", "Export"]
    {
        click(&mut bench, words);
        assert!(
            egui::Rect::from_min_size(egui::Pos2::ZERO, WRIST_SIZE).contains_rect(bench.state().0.area.unwrap()),
            "{words}"
        );
    }
    assert!(
        ["Tri-painted.glb", "Tri-painted-2.glb"].iter().all(|name| folder.path().join("models").join(name).exists())
    );
}

#[test]
fn a_notices_offer_sends_its_command() {
    let mut bench = window();
    let show = Command::parse(r#"{"do": "view", "field": true}"#).unwrap();
    bench.state_mut().0.notify(Notice::new(Severity::Info, "There is a field").offering("Show it", show));
    bench.run_steps(3);
    click(&mut bench, "Show it");
    assert!(editor(&bench).bench.viewpoint.options.field && bench.query_by_label("There is a field").is_none());
}

pub(super) fn painting(mut bench: Bench) -> Bench {
    for step in [r#"{"do": "mode", "mode": "paint"}"#, r#"{"do": "canvas", "object": "Sun", "resolution": 128}"#] {
        bench.state_mut().1.send(Command::parse(step).unwrap(), Origin::Person(None));
    }
    bench.run_steps(4);
    bench
}

fn layer_names(bench: &Bench) -> Vec<(String, usize)> {
    crate::paint::Layer::walk(editor(bench).bench.project.selected().unwrap().paint.layers.top())
        .map(|(layer, depth)| (layer.name.clone(), depth))
        .collect()
}

fn drag(bench: &mut Bench, from: egui::Pos2, to: egui::Pos2) {
    let button = |pos, pressed| egui::Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Default::default(),
    };
    for event in [
        egui::Event::PointerMoved(from),
        button(from, true),
        egui::Event::PointerMoved(from.lerp(to, 0.5)),
        egui::Event::PointerMoved(to),
        button(to, false),
    ] {
        bench.event(event);
        bench.run_steps(1);
    }
    bench.run_steps(2);
}

#[test]
fn a_layer_is_dragged_into_a_folder_and_the_uv_view_takes_one_stroke() {
    let mut bench = painting(window());
    click(&mut bench, "Add a folder");
    let [from, to] = ["Layer", "Folder"].map(|name| bench.get_by_role_and_label(Role::Button, name).rect().center());
    drag(&mut bench, from, to);
    assert_eq!(layer_names(&bench), [("Folder".into(), 0), ("Layer".into(), 1), ("Original".into(), 0)]);
    click(&mut bench, "UV view");
    let middle = bench.get_by_label("The channel's image").rect().center();
    drag(&mut bench, middle - egui::vec2(60.0, 0.0), middle + egui::vec2(60.0, 0.0));
    let raster = editor(&bench).bench.project.active_layer().unwrap().sheets[0].rasters[0].clone();
    assert!((40..88).all(|x| raster.texel(x, 64)[3] == 255) && raster.texel(64, 10)[3] == 0);
    click(&mut bench, "Undo");
    assert_eq!(editor(&bench).bench.project.document.undo_label(), Some("Move layer"));
}

#[test]
fn on_the_wrist_layers_presets_colour_and_the_eyedropper_are_all_at_hand() {
    let mut bench = painting(wrist());
    for words in ["#58c25b", "Preset", "Chisel", "Pick", "Layers", "Add a layer", "Duplicate", "Move down", "UV"] {
        match words {
            "Preset" => bench.get_by_role_and_label(Role::ComboBox, words).click(),
            _ => click(&mut bench, words),
        }
        bench.run_steps(3);
        assert!(
            egui::Rect::from_min_size(egui::Pos2::ZERO, WRIST_SIZE).contains_rect(bench.state().0.area.unwrap()),
            "{words}"
        );
    }
    let tool = &editor(&bench).bench.brushes;
    assert_eq!(
        (tool.kind, tool.in_hand().color.0, tool.in_hand().angle),
        (crate::paint::BrushKind::Eyedropper, [0x58, 0xc2, 0x5b], 45.0)
    );
    assert_eq!(
        layer_names(&bench).into_iter().map(|(name, _)| name).collect::<Vec<_>>(),
        ["Layer 2", "Layer 3", "Layer", "Original"]
    );
}

#[test]
fn unsaved_work_is_asked_about_and_saved_under_a_name_typed_on_the_wrist() {
    let (mut bench, folder) = (wrist(), tempfile::tempdir().unwrap());
    bench.state_mut().0.browser.read_from = Some(std::env::temp_dir());
    bench.state_mut().1.preferences.recent_files = vec![folder.path().join("earlier.planetoid")];
    bench.state_mut().1.send(SceneCommand::Delete { object: Some("Sun".into()) }, Origin::Person(None));
    bench.run_steps(2);
    ["Files*", "New", "Cancel"].into_iter().for_each(|words| click(&mut bench, words));
    assert!(editor(&bench).bench.project.is_unsaved() && !editor(&bench).scene().objects().is_empty());
    for words in ["New", "Save", "Clear the name", "m", "y", "Save"] {
        bench
            .get_all_by_role(Role::Button)
            .rfind(|node| {
                node.accesskit_node()
                    .label()
                    .is_some_and(|label| label == words || label.starts_with(&format!("{words} Ctrl")))
            })
            .unwrap()
            .click();
        bench.run_steps(3);
        assert!(
            egui::Rect::from_min_size(egui::Pos2::ZERO, WRIST_SIZE).contains_rect(bench.state().0.area.unwrap()),
            "{words}"
        );
    }
    assert!(folder.path().join("my.planetoid").exists() && editor(&bench).scene().objects().is_empty());
}

#[test]
fn a_click_outlasts_a_notice_that_expires_under_it() {
    let mut bench = painting(wrist());
    click(&mut bench, "Layers");
    bench.state_mut().0.notify(Notice::new(Severity::Info, "Exported"));
    bench.ctx.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    bench.run_steps(3);
    let pos = bench.get_by_label("Add a layer").rect().center();
    for (pressed, steps) in [(true, 100), (false, 3)] {
        bench.event(egui::Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        });
        bench.run_steps(steps);
    }
    assert!(layer_names(&bench).len() == 3 && bench.query_by_label("Exported").is_none());
}

#[test]
fn the_tree_is_searched_and_an_object_is_dropped_on_its_new_parent() {
    let mut bench = window();
    let row = |bench: &Bench, name: &str| {
        let is_row = |node: &egui_kittest::Node| {
            node.accesskit_node().label().is_some_and(|label| label.ends_with(&format!("  {name}")))
        };
        bench.get_all_by_role(Role::Button).find(is_row).map(|node| node.rect().center())
    };
    let last = editor(&bench).scene().owners().filter(|owner| owner.parent.is_none()).last().unwrap().name().to_owned();
    let [from, to] = [last.as_str(), "Sun"].map(|name| row(&bench, name).unwrap());
    drag(&mut bench, from, to);
    let scene = editor(&bench).scene();
    assert_eq!(scene.find(&last).unwrap().parent, Some(scene.find("Sun").unwrap().id));
    bench.state_mut().0.search = last.to_uppercase();
    bench.run_steps(2);
    assert!(row(&bench, &last).is_some() && row(&bench, "Sun").is_none());
}

#[test]
fn an_export_onto_the_scenes_own_model_is_asked_about() {
    let (mut bench, folder) = (window(), tempfile::tempdir().unwrap());
    let path = folder.path().join("orbits.glb");
    let export = FileCommand::export_to(path.clone(), false, false);
    for command in [export, FileCommand::Open { path: path.clone() }] {
        bench.state_mut().1.send(command, Origin::Person(None));
        bench.run_steps(2);
    }
    std::fs::write(&path, "the source").unwrap();
    for (answer, is_kept) in [("Cancel", true), ("Replace it", false)] {
        bench.key_press_modifiers(egui::Modifiers::COMMAND | egui::Modifiers::SHIFT, egui::Key::E);
        bench.run_steps(3);
        bench.get_by_label_contains("reads its model from orbits.glb");
        click(&mut bench, answer);
        assert_eq!(std::fs::read(&path).unwrap() == b"the source", is_kept);
    }
}

/// In Paint, with a canvas on the Sun.
fn easel() -> Bench {
    let mut bench = window();
    click(&mut bench, "Paint");
    bench.state_mut().1.send(Command::select("Sun"), Origin::Person(None));
    bench.run_steps(2);
    click(&mut bench, "Add a layer");
    bench
}

#[test]
fn in_paint_the_keys_and_the_menu_act_on_the_layer() {
    let mut bench = easel();
    let counts = |bench: &Bench| {
        let project = &editor(bench).bench.project;
        (project.scene().objects().len(), project.selected().unwrap().paint.layers.top().len())
    };
    let (objects, layers) = counts(&bench);
    bench.key_press_modifiers(egui::Modifiers::COMMAND, egui::Key::D);
    bench.run_steps(3);
    assert_eq!(counts(&bench), (objects, layers + 1));
    bench.key_press(egui::Key::Delete);
    bench.run_steps(3);
    assert_eq!(counts(&bench), (objects, layers));

    bench.get_by_role_and_label(Role::Button, "Layer").click_secondary();
    bench.run_steps(3);
    click(&mut bench, "Rename");
    bench.event(egui::Event::Text("Rust".into()));
    bench.key_press(egui::Key::Enter);
    bench.run_steps(3);
    assert_eq!(editor(&bench).bench.project.active_layer().unwrap().name, "Rust");
}

#[test]
fn a_number_field_takes_a_sum_and_says_what_it_cannot_read() {
    let mut bench = easel();
    type_into(&mut bench, "Size", "10 mm + 0.5 cm");
    assert!((editor(&bench).bench.brushes.in_hand().size - 0.015).abs() < 1e-6);
    type_into(&mut bench, "Size", "3 kg");
    assert!((editor(&bench).bench.brushes.in_hand().size - 0.015).abs() < 1e-6);
    assert!(bench.query_by_label_contains("“kg” means nothing here").is_some());
}

#[test]
fn a_channel_of_one_number_has_a_slider_and_no_hue() {
    let mut bench = easel();
    let canvas = crate::editor::commands::LayerCommand::Canvas {
        object: None,
        channel: Some("roughness".into()),
        resolution: Some(64),
        uv: None,
        height: false,
    };
    bench.state_mut().1.send(canvas, Origin::Person(None));
    bench.run_steps(3);
    type_into(&mut bench, "Value", "20%");
    assert_eq!(editor(&bench).bench.brushes.in_hand().color.0, [51; 3]);
    assert!(bench.query_by_label("Hue").is_none());
}

#[test]
fn the_gizmo_looks_along_an_axis_and_then_from_its_other_end() {
    let mut bench = window();
    for forward in [-1.0, 1.0] {
        click(&mut bench, "Front view");
        assert!((editor(&bench).bench.eye().forward().z - forward).abs() < 1e-5);
        if forward < 0.0 {
            click(&mut bench, "Perspective");
        }
    }
    assert!(editor(&bench).view().orthographic.is_some());
}

#[test]
fn shift_selects_a_range_of_rows_and_the_scale_fields_are_linked() {
    let mut bench = window();
    let names: Vec<String> = editor(&bench)
        .scene()
        .owners()
        .filter(|owner| owner.parent.is_none())
        .map(|owner| owner.name().into())
        .collect();
    click(&mut bench, &format!("  {}", names[0]));
    type_into(&mut bench, "Scale", "2");
    assert_eq!(editor(&bench).bench.project.selected().unwrap().properties.scale, crate::geometry::Vec3::repeat(2.0));
    bench.get_by_label_contains(&format!("  {}", names[2])).click_modifiers(egui::Modifiers::SHIFT);
    bench.run_steps(3);
    assert_eq!(editor(&bench).bench.project.selection.all().len(), 3);
}

#[test]
fn on_the_wrist_a_number_is_typed_on_the_keypad_and_menus_name_no_keys() {
    let mut bench = wrist();
    click(&mut bench, "Paint");
    bench.get_all_by_role_and_label(Role::SpinButton, "Hardness").next().unwrap().click();
    bench.run_steps(3);
    for key in ["4", "*", "9", "Enter"] {
        bench.get_by_role_and_label(Role::Button, key).click();
        bench.run_steps(4);
    }
    assert!((editor(&bench).bench.brushes.in_hand().hardness - 0.36).abs() < 1e-6);
    click(&mut bench, "Files");
    assert!(bench.query_by_label("New").is_some() && bench.query_by_label_contains("Ctrl").is_none());
}

#[test]
fn on_the_wrist_a_name_is_typed_with_capitals() {
    let mut bench = wrist();
    click(&mut bench, "Objects");
    bench.get_by_role(Role::TextInput).click();
    bench.run_steps(3);
    for key in ["Capitals", "S", "Capitals", "u", "n"] {
        bench.get_by_role_and_label(Role::Button, key).click();
        bench.run_steps(4);
    }
    assert_eq!(bench.state().0.search, "Sun");
}

#[test]
fn a_sky_is_chosen_on_the_wrist_and_a_dropped_one_leaves_the_scene_as_it_is() {
    let mut bench = wrist();
    bench.get_by_label("Sunset").scroll_to_me();
    bench.run_steps(6);
    click(&mut bench, "Sunset");
    assert_eq!(editor(&bench).scene().lighting.sky.built_in(), Some(crate::sky::BuiltIn::Sunset));

    let (mut bench, folder) = (window(), tempfile::tempdir().unwrap());
    image::Rgb32FImage::from_pixel(16, 8, [64.0; 3].into()).save(folder.path().join("noon.hdr")).unwrap();
    bench.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(folder.path().join("noon.hdr"))));
    bench.run_steps(4);
    let scene = editor(&bench).scene();
    assert!(scene.find("Sun").is_ok() && scene.lighting.sky.image().is_some());
    assert_eq!(scene.lighting.environment.exposure, Some(-6.0));
}
