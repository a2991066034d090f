//! Generated masks, and the smart materials that are made of them.

use crate::baking::{cube, plain_cube, scene_of};
use crate::common::*;
use crate::light::draw;
use crate::material_extensions::mean_difference;

const DOWN: &str = "[[object]]\nname = 'Gravity'\nforce = [{ kind = 'global' }]\n";
const BALL: &str = "[[object]]\nname = 'It'\nshape = { kind = 'sphere', radius = 2 }\n";

/// White on black, on the object named It.
fn generate(app: &mut App, generator: Value) {
    app.mode("paint");
    app.step(json!({"do": "canvas", "object": "It", "resolution": 256}));
    app.step(json!({"do": "add_layer", "fill": {"base_color": "#000000"}}));
    app.step(json!({"do": "add_layer", "fill": {"base_color": "#ffffff"}}));
    app.step(json!({"do": "mask", "generator": generator}));
}

/// What the eyedropper finds there.
pub fn color_along(app: &mut App, origin: impl Into<Vec3>, way: impl Into<Vec3>) -> [u8; 3] {
    let (origin, way, tool) = (origin.into(), way.into(), app.act("report")["brush"].clone());
    app.step(json!({"do": "brush", "tool": "eyedropper", "color": "#123456"}));
    app.step(json!({"do": "drag", "rays": [[origin.x, origin.y, origin.z, way.x, way.y, way.z]]}));
    let found = app.act("report")["brush"]["color"].as_str().unwrap().to_owned();
    app.step(json!({"do": "brush", "tool": tool["tool"], "color": tool["color"]}));
    assert_ne!(found, "#123456", "the ray missed");
    [1, 3, 5].map(|at| u8::from_str_radix(&found[at..at + 2], 16).unwrap())
}

/// Above, below, and on the four sides.
fn all_round(app: &mut App) -> [u8; 6] {
    [Vec3::y(), -Vec3::y(), Vec3::x(), -Vec3::x(), Vec3::z(), -Vec3::z()]
        .map(|way| color_along(app, way * 2.3, -way)[0])
}

#[test]
fn snow_lies_all_round_a_planet_though_another_hangs_over_it() {
    let pulls = "force = [{ range = 2, falloff = 1 }]\n";
    let mut app = App::of(&format!("{BALL}{pulls}{}position = [0, 9, 0]\n{pulls}", BALL.replace("It", "Moon")));
    generate(&mut app, json!({"kind": "settled"}));
    assert_eq!(all_round(&mut app), [255; 6]);
}

#[test]
fn snow_lies_on_the_inside_of_a_ring() {
    let mut app = App::of("[[object]]\nname = 'It'\nshape = { kind = 'torus', radius = 3, tube = 1 }\nforce = [{}]\n");
    generate(&mut app, json!({"kind": "settled"}));
    assert_eq!([Vec3::x(), -Vec3::z()].map(|way| color_along(&mut app, Vec3::zeros(), way)[0]), [255; 2]);
}

#[test]
fn snow_lies_only_on_top_under_plain_gravity_or_none() {
    for gravity in [DOWN, ""] {
        let mut app = App::of(&format!("{gravity}{BALL}"));
        generate(&mut app, json!({"kind": "settled", "amount": 0.8}));
        assert_eq!(all_round(&mut app), [255, 0, 0, 0, 0, 0]);
    }
}

#[test]
fn snow_goes_to_the_other_side_after_a_flip_and_back_on_undo() {
    let mut app = App::of(&format!("{DOWN}{BALL}"));
    generate(&mut app, json!({"kind": "settled"}));
    app.step(json!({"do": "flip", "object": "Gravity"}));
    assert_eq!(all_round(&mut app), [0, 255, 0, 0, 0, 0]);
    assert_eq!(app.act("undo")["step"], "Flip");
    assert_eq!(all_round(&mut app), [255, 0, 0, 0, 0, 0]);
}

#[test]
fn no_snow_lies_under_a_roof_until_that_is_moved_and_not_when_it_falls() {
    let slab =
        |name: &str, size: &str| format!("[[object]]\nname = '{name}'\nshape = {{ kind = 'box', size = {size} }}\n");
    let mut app = App::of(&format!(
        "{DOWN}{}{}position = [2, 2, 0]\nbody = 'dynamic'\n",
        slab("It", "[8, 0.2, 8]"),
        slab("Roof", "[2, 0.2, 2]")
    ));
    generate(&mut app, json!({"kind": "settled", "amount": 1}));
    let both = |app: &mut App| [2.0, -2.0].map(|x| color_along(app, [x, 0.15, 0.0], -Vec3::y())[0]);
    assert_eq!(both(&mut app), [0, 255]);
    app.step(json!({"do": "set", "object": "Roof", "position": [-2, 2, 0]}));
    assert_eq!(both(&mut app), [255, 0]);
    let still = app.export();
    app.step(json!({"do": "simulate", "on": true}));
    app.step(json!({"do": "push", "object": "Roof", "vector": [0, 0, 40]}));
    app.wait(1.0);
    assert!(app.export() == still);
}

#[test]
fn edges_are_the_hard_ones_of_a_box_and_not_the_facets_of_a_coarse_ball() {
    let mut app = scene_of(&[("It", &plain_cube(), "")]);
    generate(&mut app, json!({"kind": "edges"}));
    assert_eq!([0.99, 0.8, 0.0].map(|x| color_along(&mut app, [x, 0.0, 3.0], -Vec3::z())[0]), [255, 0, 0]);
    app.step(json!({"do": "mask", "invert": true}));
    assert_eq!([0.99, 0.0].map(|x| color_along(&mut app, [x, 0.0, 3.0], -Vec3::z())[0]), [0, 255]);
    let mut app = scene_of(&[("It", &cube(6, |_| false, |point| point.normalize()), "")]);
    generate(&mut app, json!({"kind": "edges"}));
    assert_eq!(count(&app.export(), |pixel| pixel[0] > 0), 0);
}

#[test]
fn cavities_are_where_parts_meet() {
    let post = cube(1, |_| false, |point| point.component_mul(&vector![0.3, 1.0, 0.3]) + Vec3::y());
    let mut app =
        scene_of(&[("It", &(cube(1, |_| false, |point| point.component_mul(&vector![2.0, 0.2, 2.0])) + &post), "")]);
    app.step(json!({"do": "canvas", "object": "It", "uv": "unwrap", "resolution": 256}));
    generate(&mut app, json!({"kind": "cavities", "amount": 0.7}));
    assert_eq!([0.33, 1.5].map(|x| color_along(&mut app, [x, 1.0, 0.0], -Vec3::y())[0]), [255, 0]);
}

#[test]
fn noise_covers_about_its_amount_and_paint_lies_over_it() {
    let mut app = crate::baking::scene_of(&[("It", crate::layers::QUAD, "")]);
    generate(&mut app, json!({"kind": "noise", "size": 0.1}));
    for (pattern, amount, least, most) in [
        ("clouds", 0.0, 0, 0),
        ("clouds", 0.5, 40, 60),
        ("cells", 0.3, 15, 40),
        ("grain", 1.0, 100, 100),
        ("scratches", 0.6, 1, 15),
    ] {
        app.step(json!({"do": "mask", "generator": {"pattern": pattern, "amount": amount}}));
        let percent = count(&app.export(), |pixel| pixel[0] > 127) * 100 / (256 * 256);
        assert!((least..=most).contains(&percent), "{pattern}: {percent}");
    }
    app.step(json!({"do": "mask", "edit": true}));
    app.step(json!({"do": "brush", "size": 0.5}));
    crate::layers::dab(&mut app, 0.0, 0.0);
    let (before, project) = (app.export(), app.folder().path("noise.planetoid"));
    app.step(json!({"do": "save", "path": project}));
    assert_eq!(app.act("report")["unsaved"], false);
    assert!(before[(128, 128)][0] == 255 && App::open(&[project]).export() == before);
    app.step(json!({"do": "mask", "generator": null}));
    assert_eq!([(128, 128), (10, 10)].map(|place| app.export()[place][0]), [255, 0]);
    assert!(app.refusal(json!({"do": "mask", "generator": {"amount": 0.5}})).contains("needs a `kind`"));
    assert!(app.refusal(json!({"do": "mask", "generator": {"kind": "edges", "amount": 2}})).contains("amount"));
}

#[test]
fn runoff_hangs_from_the_top_of_a_wall_in_streaks_that_follow_the_fall() {
    let mut app = scene_of(&[("It", crate::layers::QUAD, "force = [{ kind = 'global' }]")]);
    generate(&mut app, json!({"kind": "runoff", "amount": 0.7, "breakup": 0}));
    let falling = app.export();
    app.step(json!({"do": "force", "object": "It", "direction": [1, 0, 0]}));
    for image in [falling, image::imageops::rotate90(&app.export())] {
        let change = |(x, y): (u32, u32)| -> u32 {
            let places = (0..250).flat_map(|row| (0..250).map(move |column| (column, row)));
            places
                .map(|(column, row)| u32::from(image[(column, row)][0].abs_diff(image[(column + x, row + y)][0])))
                .sum()
        };
        let wet = |row: u32| (0..256).filter(|&column| image[(column, row)][0] > 127).count();
        assert!(change((2, 0)) > change((0, 2)) * 4 && wet(12) > wet(200) * 2, "{} {}", wet(12), wet(200));
    }
}

#[test]
fn each_smart_material_is_one_step_that_changes_the_look_and_leaves_in_a_glb() {
    let mut app = scene_of(&[("It", &plain_cube(), "color = '#808080'")]);
    app.step(json!({"do": "canvas", "object": "It", "resolution": 128}));
    let (bare, smart) = (app.export(), app.act("materials")["smart"].as_array().unwrap().clone());
    assert!(smart.len() >= 8);
    for name in smart.iter().map(|smart| &smart["name"]) {
        assert_eq!(&app.step(json!({"do": "add_layer", "smart": name}))["name"], name);
        assert!(mean_difference(&bare, &app.export()) > 0.5, "{name}");
        assert_eq!(app.act("undo")["step"], "Add layer");
    }
    app.step(json!({"do": "add_layer", "smart": "worn_painted_metal"}));
    let [own, exported] = ["it.planetoid", "it.glb"].map(|name| {
        app.step(json!({"do": "export", "path": app.folder().path(name)}));
        draw(&app.folder().path(name), [2.0, 2.0, 3.0], [0.0; 3], &["--environment", "studio"])
    });
    assert!(mean_difference(&own, &exported) < 1.0, "{}", mean_difference(&own, &exported));
    assert!(app.refusal(json!({"do": "add_layer", "smart": "Snou"})).contains("did you mean `Snow`"));
}

#[test]
fn a_scene_file_names_a_smart_material_until_the_object_is_painted() {
    let mut app = App::of(&format!("{BALL}color = '#000000'\nsmart = 'Snow'\n"));
    let path = app.folder().path("again.toml");
    app.step(json!({"do": "save", "path": path}));
    let mut app = App::open(std::slice::from_ref(&path));
    app.mode("paint");
    app.select("It");
    assert!(matches!(all_round(&mut app), [240..=255, 0, ..]));
    crate::layers::dab(&mut app, 0.0, 0.0);
    assert!(app.refusal(json!({"do": "save", "path": path})).contains("has paint"));
}
