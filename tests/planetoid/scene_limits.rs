//! What is within the limits saves and reopens, and what is past one is neither taken as an edit nor saved.

#![cfg(feature = "internals")]

use std::sync::Arc;

use planetoid::internals::limits;
use planetoid::internals::{
    Material, Mesh, Model, Node, ObjectId, Part, Progress, Properties, Scene, Shape, Vec2, open, save,
};

use crate::common::*;

fn add(scene: &mut Scene, name: &str) -> ObjectId {
    scene.add(Properties::named(name), None)
}

fn model_of(mesh: Mesh, instances: usize) -> Option<Arc<Model>> {
    let node = Node { name: "Part".into(), parts: vec![Part { mesh: Arc::new(mesh), slot: 0 }], ..Node::default() };
    Some(Arc::new(Model { nodes: vec![node; instances], ..Model::default() }))
}

fn edited(before: &Scene, change: impl FnOnce(&mut Scene)) -> Scene {
    let mut after = before.clone();
    change(&mut after);
    after
}

fn refusal(before: &Scene, change: impl FnOnce(&mut Scene)) -> String {
    format!("{:#}", limits::check_limits(&edited(before, change), before).unwrap_err())
}

/// Returns its top and its bottom.
fn chain(scene: &mut Scene, name: &str, length: usize) -> (ObjectId, ObjectId) {
    let ids = scene.add_all((0..length).map(|link| (Properties::named(&format!("{name}{link}")), None)).collect());
    ids.array_windows().for_each(|&[parent, child]| scene.set_parent(child, Some(parent)).unwrap());
    (ids[0], ids[length - 1])
}

#[test]
fn a_number_that_no_file_could_hold_is_refused_unless_it_was_there() {
    let mut scene = Scene::default();
    let (far, other) = (add(&mut scene, "Far"), add(&mut scene, "Other"));
    let set =
        |id, change: fn(&mut Properties)| move |scene: &mut Scene| change(&mut scene.edit(id).unwrap().properties);
    assert_eq!(refusal(&scene, set(far, |own| own.position.x = 2e9)), "Far: position: 2e9 is beyond the limit of 1e9");
    assert_eq!(refusal(&scene, set(far, |own| own.velocity.y = f32::NAN)), "Far: velocity: NaN is not a finite number");
    assert!(refusal(&scene, set(far, |own| own.shape = Some(Shape::Sphere { radius: 3e9 }))).contains("shape: 3e9"));
    assert!(refusal(&scene, |scene| scene.player.fuel = f32::INFINITY).starts_with("the player: fuel"));
    limits::check_limits(&edited(&scene, set(far, |own| own.position.x = 1e9)), &scene).unwrap();

    let past = edited(&scene, set(far, |own| own.position.x = 2e9));
    limits::check_limits(&edited(&past, set(far, |own| own.visible = false)), &past).unwrap();
    limits::check_limits(&edited(&past, set(other, |own| own.visible = false)), &past).unwrap();
    assert!(refusal(&past, set(other, |own| own.scale.x = 2e9)).starts_with("Other: scale"));
}

#[test]
fn a_count_may_not_grow_past_its_limit() {
    let million = || Mesh::new(vec![Vec3::zeros()], vec![[0; 3]; 1_000_000]);
    let empty = Scene::default();
    let full = edited(&empty, |scene| _ = scene.add(Properties::named("Scan"), model_of(million(), 30)));
    limits::check_limits(&full, &empty).unwrap();
    let add_more = |scene: &mut Scene| _ = scene.add(Properties::named("More"), model_of(million(), 1));
    assert_eq!(
        refusal(&full, add_more),
        "the scene has no room for More: it goes past the limit of 30000000 triangles"
    );
    let past = edited(&full, add_more);
    limits::check_limits(&edited(&past, |scene| _ = add(scene, "Lamp")), &past).unwrap();

    let add_nodes = |scene: &mut Scene| {
        let nodes = (0..200_001).map(|number| Node { name: number.to_string(), ..Node::default() }).collect();
        scene.add(Properties::named("Forest"), Some(Arc::new(Model { nodes, ..Model::default() })));
    };
    assert_eq!(refusal(&empty, add_nodes), "Forest: it goes past the limit of 200000 nodes");

    // Each copy of a model shares its material, and describes it again.
    let material = Arc::new(Material { name: "x".repeat(1 << 20), ..Material::default() });
    let model = Arc::new(Model { materials: vec![material], ..Model::default() });
    let add_copies = |scene: &mut Scene| _ = scene.add_all(vec![(Properties::named("Copy"), Some(model)); 256]);
    assert!(refusal(&empty, add_copies).ends_with("268435456 bytes in a project's description"));
}

#[test]
fn a_scene_past_a_limit_replaces_no_file() {
    let mut sound = Scene::default();
    let (lower, upper) = (chain(&mut sound, "Lower", 600), chain(&mut sound, "Upper", 600));
    let join = |scene: &mut Scene| scene.set_parent(lower.0, Some(upper.1)).unwrap();
    assert_eq!(refusal(&sound, join), "Lower599: it goes past the limit of 1000 levels of nesting");
    let far = edited(&sound, |scene| scene.edit(upper.0).unwrap().properties.position.x = 2e9);
    let lost = edited(&sound, |scene| scene.edit(upper.0).unwrap().properties.position.x = f32::NAN);

    let folder = Folder::new();
    for path in ["work.planetoid", "work.toml"].map(|name| folder.path(name)) {
        save(&sound, &path, &Progress::default()).unwrap();
        let before = std::fs::read(&path).unwrap();
        for (scene, cause) in [(&far, "\"Upper0\": position: 2e9 is beyond"), (&lost, "Upper0: position is not finite")]
        {
            let error = format!("{:#}", save(scene, &path, &Progress::default()).unwrap_err());
            assert!(error.contains(cause) && error.contains(&*path.to_string_lossy()), "{error}");
            assert!(std::fs::read(&path).unwrap() == before);
        }
    }
    let wordy = edited(&Scene::default(), |scene| _ = add(scene, &"x".repeat(64 << 20)));
    let error = save(&wordy, &folder.path("work.toml"), &Progress::default()).unwrap_err();
    assert!(format!("{error:#}").contains("limit of 67108864 bytes in a scene file"));
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 2);
}

/// `MESH_VERTICES=52000000` takes the entry and the file past 4 GiB, where the archive needs ZIP64.
#[test]
fn a_mesh_of_more_than_a_gibibyte_saves_and_reopens() {
    let count = std::env::var("MESH_VERTICES").map_or(12_300_000, |count| count.parse().unwrap());
    let last = count - 1;
    let mut mesh = Mesh::new(vec![Vec3::zeros(); count], vec![[0, 1, last as u32]]);
    (mesh.normals, mesh.colors, mesh.tangents) = (vec![Vec3::y(); count], vec![[0.0; 4]; count], vec![[0.0; 4]; count]);
    (mesh.uvs, mesh.paint_uvs) = ([(); 3].map(|()| vec![Vec2::zeros(); count]), vec![Vec2::zeros(); count]);
    mesh.tangents[last] = [1.0, 2.0, 3.0, 4.0];
    let folder = Folder::new();
    let (path, mut scene) = (folder.path("scan.planetoid"), Scene::default());
    scene.add(Properties::named("Scan"), model_of(mesh, 1));
    save(&scene, &path, &Progress::default()).unwrap();
    drop(scene);
    assert!(path.metadata().unwrap().len() > 1 << 30);
    let scene = open(&[path], &Progress::default()).unwrap().scene;
    let mesh = &scene.find("Part").unwrap().parts[0].mesh;
    assert_eq!((mesh.triangles[0][2] as usize, mesh.tangents[last]), (last, [1.0, 2.0, 3.0, 4.0]));
}
