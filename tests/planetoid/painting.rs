use crate::common::*;

fn red_brush(app: &mut App, size: f32) {
    app.mode("paint");
    app.step(json!({"do": "brush", "color": "#ff0000", "size": size, "hardness": 1}));
}

fn quad(uvs: &str) -> String {
    let face = if uvs.is_empty() { "f 1 2 3 4" } else { "f 1/1 2/2 3/3 4/4" };
    format!("v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n{uvs}\n{face}\n")
}

#[test]
fn the_png_shows_a_line_where_it_belongs() {
    let folder = Folder::new();
    let mut app = App::open(&[folder.write("Quad.obj", quad("vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1"))]);
    app.step(json!({"do": "canvas", "object": "Quad", "channel": "base_color", "resolution": 200}));
    red_brush(&mut app, 0.1);
    app.step(json!({"do": "drag", "points": [[-0.5, 0.5, 0.01], [0, 0.5, -0.01]]}));
    let png = app.export();
    assert_eq!(png.dimensions(), (200, 200));
    assert!((48..102).all(|x| png[(x, 50)].0 == [255, 0, 0, 255]));
    assert!([(40, 50), (110, 50), (75, 43), (75, 57), (75, 150)].iter().all(|&at| png[at].0 == [255; 4]));
    app.step(json!({"do": "brush", "tool": "eraser", "size": 0.3, "hardness": 1}));
    app.drag_from([-0.25, 0.5, 3.0], &[[-0.25, 0.5, 0.0]]);
    assert_eq!([app.export()[(75, 50)].0, app.export()[(55, 50)].0], [[255; 4], [255, 0, 0, 255]]);
    app.act("undo");
    assert_eq!(app.export(), png);
}

#[test]
fn the_first_stroke_works_on_missing_collapsed_and_tiling_uvs() {
    for uvs in ["", "vt 0.5 0.5\nvt 0.5 0.5\nvt 0.5 0.5\nvt 0.5 0.5", "vt 0 0\nvt 9 0\nvt 9 9\nvt 0 9"] {
        let folder = Folder::new();
        let mut app = App::open(&[folder.write("Quad.obj", quad(uvs))]);
        red_brush(&mut app, 0.5);
        app.drag_from([0.0, 0.0, 3.0], &[[0.0; 3]]);
        let png = app.export();
        let share = count(&png, is_red) as f32 / (png.width() * png.height()) as f32;
        assert!((0.03..0.05).contains(&share), "{share} with {uvs:?}");
        let paths = app.step(json!({"do": "export", "path": folder.path("out")}))["paths"].clone();
        assert_eq!(paths, json!([folder.path("out/Quad_material_base_color.png"), folder.path("out/Quad.glb")]));
    }
}

#[test]
fn only_the_selection_takes_paint_and_a_stroke_selects_nothing_else() {
    let mut app = App::of(&format!(
        "{CUBE}[[object]]\nname = 'Other'\nshape = {{ kind = 'box', size = [2, 2, 2] }}\nposition = [3, 0, 0]\n"
    ));
    red_brush(&mut app, 0.3);
    app.drag_from([0.0, 0.0, 9.0], &[[0.0, 0.0, 1.0], [3.0, 0.0, 1.0]]);
    app.drag_from([0.0, 0.0, 9.0], &[[3.0, 0.5, 1.0]]);
    assert_eq!(app.act("report")["selected"], json!(["Cube"]));
    assert!(count(&app.export(), is_red) > 1000);
    app.select("Other");
    assert_eq!(count(&app.export(), is_red), 0);
}

#[test]
fn a_users_name_stays_a_file_name() {
    let mut app = App::of("[[object]]\nname = '../up: \"x\"'\nshape = { kind = 'sphere' }\n");
    red_brush(&mut app, 0.3);
    app.drag_from([0.0, 0.0, 9.0], &[[0.0; 3]]);
    let folder = app.folder().path("out");
    assert_eq!(
        app.step(json!({"do": "export", "path": folder}))["paths"],
        json!([folder.join("_up_ _x__material_base_color.png")])
    );
}

/// The mean difference of two pictures of the scene, away from the panels.
fn difference(a: &image::RgbaImage, b: &image::RgbaImage) -> f32 {
    let places = (40..690).flat_map(|y| (285..975).map(move |x| (x, y)));
    places.map(|at| (0..3).map(|channel| f32::from(a[at][channel].abs_diff(b[at][channel]))).sum::<f32>()).sum::<f32>()
        / (650.0 * 690.0 * 3.0)
}

#[test]
fn real_models_keep_their_look_take_an_unbroken_line_and_carry_it_into_a_glb() {
    // Each line runs across the model's middle, and over seams.
    for (model, eye, from, to) in [
        ("gltf/Duck/glTF-Binary/Duck.glb", [3.5, 0.7, 0.0], [0.7, 0.55, -0.3], [0.7, 0.55, 0.25]),
        ("gltf/Duck/glTF-Binary/Duck.glb", [0.0, 0.7, 3.5], [-0.5, 0.7, 0.3], [0.5, 0.7, 0.3]),
        ("obj/Spot/spot_triangulated.obj", [3.0, 0.0, 0.3], [0.35, -0.1, 0.0], [0.35, -0.1, 0.75]),
        (
            "gltf/MonoblocChair/plastic_monobloc_chair_01_1k.gltf",
            [0.0, 1.8, 1.0],
            [-0.15, 0.42, 0.2],
            [0.15, 0.42, 0.2],
        ),
        ("gltf/KenneyCity/building-small-a.glb", [0.0, 0.5, 2.5], [-0.2, 0.45, 0.25], [0.2, 0.45, 0.25]),
    ] {
        let Some(path) = sample(model) else { continue };
        let (mut app, middle) = (App::open(std::slice::from_ref(&path)), Vec3::from(from).lerp(&to.into(), 0.5).into());
        app.camera(eye, middle);
        red_brush(&mut app, 0.05);
        let bare = app.screenshot();
        app.step(json!({"do": "canvas", "object": path.file_stem().unwrap().to_str()}));
        assert!(difference(&bare, &app.screenshot()) < 0.01, "{model} changed its look");
        app.drag_from(eye, &[from, to]);
        let (painted, [(left, y), (right, _)]) = (app.screenshot(), [from, to].map(|end| project(eye, middle, end)));
        let gaps: Vec<u32> = (left.min(right)..left.max(right)).filter(|&x| !is_red(&painted[(x, y)])).collect();
        assert!(gaps.is_empty(), "{model} has gaps at {gaps:?}");
        let glb = app.folder().path("painted.glb");
        app.step(json!({"do": "export", "path": glb}));
        let mut reopened = App::open(&[glb]);
        reopened.camera(eye, middle);
        let again = reopened.screenshot();
        assert!(difference(&painted, &again) < 0.3, "{model}: {}", difference(&painted, &again));
        assert!(is_red(&again[(640, 360)]));
        app.act("undo");
        assert!(difference(&bare, &app.screenshot()) < 0.01);
    }
}

#[test]
fn a_stroke_that_starts_and_ends_beside_a_model_crosses_it_from_edge_to_edge() {
    let folder = Folder::new();
    let mut app = App::open(&[folder.write("Quad.obj", quad("vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1"))]);
    red_brush(&mut app, 0.1);
    app.drag_from([0.0, 0.0, 3.0], &[[-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]]);
    let png = app.export();
    assert!((0..2048).all(|x| is_red(&png[(x, 1024)])));
}

#[test]
fn keeping_collapsed_uvs_warns_that_paint_cannot_lie_on_them() {
    let folder = Folder::new();
    let mut app = App::open(&[folder.write("Quad.obj", quad("vt 0.5 0.5\nvt 0.5 0.5\nvt 0.5 0.5\nvt 0.5 0.5"))]);
    assert!(
        app.step(json!({"do": "canvas", "object": "Quad", "uv": "keep"}))["warnings"][0]
            .as_str()
            .unwrap()
            .contains("no area")
    );
}
