//! Baked maps.

use image::RgbaImage;

use crate::common::*;
use crate::layers::QUAD;
use crate::light::draw;
use crate::material_extensions::mean_difference;

const FLOOR: &str = "v -3 0 3\nv 3 0 3\nv 3 0 -3\nv -3 0 -3\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

/// An OBJ's faces, each of `cells` by `cells` quads on an island of its own. `place` moves a point of the cube of side 2.
pub fn cube(cells: usize, is_flipped: impl Fn(usize) -> bool, place: impl Fn(Vec3) -> Vec3) -> String {
    let mut text = String::new();
    for face in 0..6 {
        let outward = Vec3::ith(face / 2, if face % 2 == 0 { 1.0 } else { -1.0 });
        let right = Vec3::ith((face / 2 + 1) % 3, 1.0);
        for (x, y) in (0..=cells).flat_map(|y| (0..=cells).map(move |x| (x, y))) {
            let [u, v] = [x, y].map(|along| along as f32 / cells as f32);
            let point = place(outward + right * (u * 2.0 - 1.0) + outward.cross(&right) * (v * 2.0 - 1.0));
            let [u, v] = [((face % 3) as f32 + 0.05 + u * 0.9) / 3.0, ((face / 3) as f32 + 0.05 + v * 0.9) / 2.0];
            text += &format!("v {:.5} {:.5} {:.5}\nvt {u} {v}\n", point.x, point.y, point.z);
        }
        text += &format!("s {}\n", face + 1);
        for (x, y) in (0..cells).flat_map(|y| (0..cells).map(move |x| (x, y))) {
            let back = |x: usize, y: usize| (y * (cells + 1) + x) as isize - ((cells + 1) * (cells + 1)) as isize;
            let mut corners =
                [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)].map(|(x, y)| format!("{0}/{0}", back(x, y)));
            if is_flipped(face) {
                corners.reverse();
            }
            text += &format!("f {}\n", corners.join(" "));
        }
    }
    text
}

pub fn plain_cube() -> String {
    cube(1, |_| false, |point| point)
}

/// Each model with its name, and any more keys.
pub fn scene_of(objects: &[(&str, &str, &str)]) -> App {
    let folder = Folder::new();
    let table = |(name, model, keys): &(&str, &str, &str)| {
        folder.write(&format!("{name}.obj"), model);
        format!("[[object]]\nname = '{name}'\nmodel = '{name}.obj'\n{keys}\n")
    };
    App::open(&[folder.scene(&objects.iter().map(table).collect::<String>())])
}

fn bake(app: &mut App, mut keys: Value) -> RgbaImage {
    let path = app.folder().path("baked.png");
    (keys["do"], keys["path"]) = ("bake".into(), json!(path));
    app.step(keys);
    read_png(path)
}

#[test]
fn occlusion_under_a_ball_on_a_plane_is_the_exact_value() {
    let mut app = scene_of(&[("Floor", FLOOR, "")]);
    app.step(json!({"do": "add", "name": "Ball", "shape": {"kind": "sphere", "radius": 1}, "position": [0, 1, 0]}));
    let map = bake(&mut app, json!({"object": "Floor", "map": "occlusion", "resolution": 64}));
    let error = |(x, y, pixel): (u32, u32, &image::Rgba<u8>)| {
        let away = (x as f32 - 31.5).hypot(y as f32 - 31.5) * 6.0 / 64.0;
        (f32::from(pixel[0]) / 255.0 - (1.0 - (away * away + 1.0).powf(-1.5))).abs()
    };
    let mean = map.enumerate_pixels().map(error).sum::<f32>() / 4096.0;
    println!("mean error {mean}");
    assert!(mean < 0.015 && map[(32, 32)][0] < 15, "{mean}");
    for keys in [json!({"alone": true}), json!({"distance": 1e-4})] {
        let mut step = json!({"object": "Floor", "map": "occlusion"});
        step.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        assert_eq!(bake(&mut app, step)[(36, 32)][0], 255);
    }
}

#[test]
fn flipped_faces_and_parts_that_touch_give_no_black_patch_and_no_speckle() {
    let mut app = scene_of(&[("Box", &cube(2, |face| face == 2 || face == 5, |point| point), "")]);
    assert_eq!(
        count(&bake(&mut app, json!({"object": "Box", "map": "occlusion", "resolution": 96})), |pixel| pixel[0] < 255),
        0
    );
    // Face to face, and half sunk in. Their UVs overlap, so they are unwrapped.
    for shift in [2.0, 1.0] {
        let mut app =
            scene_of(&[("Two", &(plain_cube() + &cube(1, |_| false, |point| point + Vec3::x() * shift)), "")]);
        app.step(json!({"do": "canvas", "object": "Two", "uv": "unwrap", "resolution": 128}));
        assert_eq!(count(&bake(&mut app, json!({"map": "occlusion"})), |pixel| pixel[0] < 230), 0, "{shift}");
    }
}

#[test]
fn normals_from_a_dense_mesh_shade_like_it_with_no_line_at_a_hard_edge() {
    // Rounded at its edges and rippled, and as smooth across them as anywhere.
    let dense = cube(
        40,
        |_| false,
        |point| {
            let core = point.map(|along| along.clamp(-0.9, 0.9));
            core + (point - core).normalize()
                * (0.1 + 0.012 * (point.x * 9.0).sin() * (point.y * 7.0 + point.z * 8.0).cos())
        },
    );
    let dense: String =
        dense.lines().map(|line| if line.starts_with("s ") { "s 1\n".into() } else { format!("{line}\n") }).collect();
    let pose = "rotation = [0.1, 0.3, 0, 0.95]\nscale = [1, 0.8, 1]\ncolor = '#b0b0b0'";
    let mut app = scene_of(&[("Light", &plain_cube(), pose), ("Dense", &dense, pose)]);
    let picture = |app: &mut App, name: &str| {
        let path = app.folder().path("one.glb");
        app.select(name);
        app.step(json!({"do": "export", "path": path, "selection": true}));
        let whole = draw(&path, [0.0, 1.6, 4.0], [0.0; 3], &["--environment", "sunset"]);
        image::imageops::crop_imm(&whole, 65, 68, 70, 60).to_image()
    };
    let (wanted, flat) = (picture(&mut app, "Dense"), picture(&mut app, "Light"));
    let answer =
        app.step(json!({"do": "bake", "object": "Light", "from": "Dense", "map": "normal", "resolution": 512}));
    assert!((0.04..0.2).contains(&answer["distance"].as_f64().unwrap()), "{answer}");
    let baked = picture(&mut app, "Light");
    let [before, after] = [&flat, &baked].map(|picture| mean_difference(picture, &wanted));
    let worst = baked.iter().zip(wanted.iter()).map(|(own, wanted)| own.abs_diff(*wanted)).max().unwrap();
    assert!(after < before / 3.0 && worst < 30, "{after} from {before}, and {worst} at worst");
}

#[test]
fn flipped_faces_of_the_dense_mesh_leave_no_holes() {
    let [sound, flipped] = [9, 2].map(|face| {
        let dense = cube(4, |own| own % 3 == face, |point| point.lerp(&(point.normalize() * 1.3), 0.2));
        let mut app = scene_of(&[("Light", &plain_cube(), ""), ("Dense", &dense, "")]);
        bake(&mut app, json!({"object": "Light", "from": "Dense", "map": "normal", "resolution": 96}))
    });
    assert!(mean_difference(&sound, &flipped) < 0.5 && count(&sound, |pixel| pixel[0] != 128) > 4000);
}

#[test]
fn each_map_says_what_it_should_of_a_slab_with_a_degenerate_face() {
    let slab = cube(1, |_| false, |point| point.component_mul(&vector![1.0, 1.0, 0.1])) + "f 1/1 1/2 2/3\n";
    let mut app = scene_of(&[("Slab", &slab, "")]);
    let mut map = |name: &str| bake(&mut app, json!({"object": "Slab", "map": name, "resolution": 192}));
    // The middle of the face towards +Z, and its edge.
    let (middle, edge) = ((96, 48), (67, 48));
    assert_eq!(map("world_normal")[middle].0, [128, 128, 255, 255]);
    assert_eq!(map("normal")[middle].0, [128, 128, 255, 255]);
    assert!(map("position")[middle].0.iter().zip([128, 128, 255]).all(|(own, wanted)| own.abs_diff(wanted) < 4));
    let curvature = map("curvature");
    assert!(curvature[middle][0] == 128 && curvature[edge][0] > 220, "{:?}", curvature[edge]);
    assert!((55..80).contains(&map("thickness")[middle][0]));
    let id = map("id");
    assert_eq!(count(&id, |pixel| *pixel != id[middle]), 0);
}

#[test]
fn a_bake_is_kept_replaced_undone_and_saved_as_a_layer() {
    let mut app = scene_of(&[("Floor", FLOOR, ""), ("Box", &plain_cube(), "position = [0, 1.5, 0]")]);
    bake(&mut app, json!({"object": "Floor", "map": "occlusion", "resolution": 32, "samples": 16}));
    let second = bake(&mut app, json!({"object": "Floor", "map": "occlusion", "resolution": 64, "samples": 16}));
    let project = app.folder().path("baked.planetoid");
    app.step(json!({"do": "save", "path": project}));
    assert_eq!(app.act("undo")["step"], "Bake");
    let mut app = App::open(&[project]);
    app.step(json!({"do": "canvas", "object": "Floor", "channel": "occlusion"}));
    let names =
        Vec::from_iter(app.act("layers")["stack"].as_array().unwrap().iter().map(|layer| layer["name"].clone()));
    assert!(app.export() == second && names == ["Layer", "Baked occlusion", "Original"], "{names:?}");
}

#[test]
fn a_bad_bake_says_why_and_changes_nothing() {
    let mut app = scene_of(&[
        ("Quad", QUAD, ""),
        ("Far", QUAD, "position = [0, 0, 50]"),
        ("Near", QUAD, "position = [0, 0, 0.2]"),
    ]);
    let blocked = app.folder().write("file", "").join("map.png");
    for (keys, cause) in [
        (json!({"from": "Far"}), "Quad from Far: they are nowhere near"),
        (json!({"from": "Near", "distance": 0.1}), "nowhere near"),
        (json!({"from": "Quad"}), "another object"),
        (json!({"samples": 5000}), "4096"),
        (json!({"resolution": 9000}), "8192"),
        (json!({"map": "oclusion"}), "did you mean `occlusion`"),
        (json!({"path": blocked}), "map.png"),
    ] {
        let mut step = json!({"do": "bake", "object": "Quad", "map": "normal", "resolution": 32});
        step.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        let error = app.refusal(step);
        assert!(error.replace(',', "").contains(cause), "{error}");
        assert_eq!(app.act("report")["undo"], Value::Null);
    }
}
