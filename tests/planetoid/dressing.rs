//! Scattered copies, the shelf and the avatar.

use crate::common::*;

const GROVE: &str = "[[object]]\nname = 'Planet'\nshape = { kind = 'sphere', radius = 10 }\nforce = [{}]\n\
    [[object]]\nname = 'Tree'\nshape = { kind = 'box', size = [0.4, 2, 0.4] }\nposition = [0, 30, 0]\ncolor = '#ff0000'\n";

fn copies(app: &mut App) -> Vec<Value> {
    let objects = app.act("report")["objects"].take();
    objects.as_array().unwrap().iter().filter(|object| object["parent"] == "Planet").cloned().collect()
}

#[test]
fn copies_stand_on_the_planet_apart_and_alike_for_one_seed_and_go_in_one_undo() {
    let mut app = App::of(GROVE);
    let step = json!({"do": "scatter", "object": "Tree", "on": "Planet", "count": 80, "seed": 3, "spacing": 2, "scale": [0.5, 1.5]});
    assert_eq!(app.step(step.clone())["names"].as_array().unwrap().len(), 80);
    let planted = copies(&mut app);
    let feet = Vec::from_iter(planted.iter().map(|copy| vec3(&copy["position"]).normalize() * 10.0));
    for (index, copy) in planted.iter().enumerate() {
        let size = vec3(&copy["scale"]).y;
        assert!((0.5..=1.5).contains(&size) && (vec3(&copy["position"]).norm() - 10.0 - size).abs() < 0.06, "{copy}");
        assert!(feet[..index].iter().all(|other| (other - feet[index]).norm() > 1.97));
    }
    app.act("undo");
    assert!(copies(&mut app).is_empty());
    app.step(step);
    assert_eq!(copies(&mut app), planted);
    let path = app.folder().path("grove.planetoid");
    app.step(json!({"do": "save", "path": path}));
    assert_eq!(copies(&mut App::open(&[path])).len(), 80);
}

#[test]
fn copies_keep_to_a_painted_mask() {
    let mut app = App::of(GROVE);
    app.mode("paint");
    app.step(json!({"do": "canvas", "object": "Planet", "channel": "grove", "resolution": 256}));
    app.step(json!({"do": "brush", "size": 8, "hardness": 1}));
    app.drag_from([0.0, 0.0, 30.0], &[[0.0, 0.0, 10.0]]);
    app.step(json!({"do": "scatter", "object": "Tree", "on": "Planet", "count": 30, "mask": "grove"}));
    let planted = copies(&mut app);
    assert!(planted.len() == 30 && planted.iter().all(|copy| vec3(&copy["position"]).z > 9.8), "{planted:?}");
}

#[test]
fn the_brush_plants_copies_that_are_drawn_and_can_be_picked_and_erases_them() {
    let mut app = App::of(GROVE);
    app.camera([0.0, 0.0, 25.0], [0.0; 3]);
    let stroke = [[-4.0, 0.0, 9.0], [0.0, 0.0, 10.0], [4.0, 0.0, 9.0]];
    app.step(json!({"do": "scatter_brush", "object": "Tree", "spacing": 1}));
    app.drag_from([0.0, 0.0, 30.0], &stroke);
    let planted = copies(&mut app);
    assert!(planted.len() > 8 && planted.iter().all(|copy| vec3(&copy["position"]).y.abs() < 2.6), "{planted:?}");
    assert!(count(&app.screenshot(), is_red) > planted.len() * 200);
    app.act("cancel");
    let last = &planted[planted.len() - 1];
    app.drag_from((vec3(&last["position"]) * 2.0).into(), &[vec3(&last["position"]).into()]);
    assert_eq!(app.act("report")["selected"][0], last["name"]);
    app.step(json!({"do": "scatter_brush", "object": "Tree", "erase": true, "radius": 3}));
    app.drag_from([0.0, 0.0, 30.0], &stroke);
    assert!(copies(&mut app).is_empty());
}

#[test]
fn a_shelf_lists_a_folders_models() {
    let (mut app, folder) = (App::of(CUBE), Folder::new());
    let [_, model] = ["notes.txt", "rock.obj"].map(|name| folder.write(name, ""));
    assert_eq!(app.step(json!({"do": "shelf", "path": folder.path("")}))["models"], json!([model]));
}

#[test]
fn an_avatar_has_the_clips_of_its_movements_and_moves_with_them() {
    let Some(mage) = sample("gltf/KayKitMage/Mage.glb") else { return };
    let mut app = App::on_foot(&format!("{AT_ORIGIN}{FLOOR}"));
    app.step(json!({"do": "player", "avatar": mage}));
    let scene = app.editor().scene().clone();
    let model = scene.find("Mage").unwrap();
    let names =
        model.properties.avatar.as_ref().unwrap().clips(model).map(|clip| model.clips()[clip.unwrap()].name.as_str());
    assert_eq!(names, ["Idle", "Walking_A", "Running_A", "Jump_Start", "Jump_Idle"]);
    app.step(json!({"do": "view", "third_person": true}));
    let mut poses = || {
        app.walk([0.0, 1.0], 0.4);
        app.editor().draw_list().meshes.iter().find_map(|draw| Some(draw.posing.as_ref()?.joints.clone())).unwrap()
    };
    assert_ne!(poses(), poses());
    app.step(json!({"do": "player", "avatar": null}));
    assert!(app.editor().scene().find("Mage").is_err());
}
