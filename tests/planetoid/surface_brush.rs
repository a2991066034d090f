//! The brush as a person has it: on the surface, along curves, within the selection, and mirrored.

use crate::common::*;

const MAGE: &str = "gltf/KayKitMage/Mage.glb";

fn red_brush(app: &mut App, size: f32) {
    app.mode("paint");
    app.step(json!({"do": "brush", "color": "#ff0000", "size": size, "hardness": 1, "align": "surface"}));
}

/// Two metres across, with 200 texels to the metre.
fn sheet() -> App {
    let folder = Folder::new();
    let quad = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";
    let mut app = App::open(&[folder.write("Sheet.obj", quad)]);
    app.step(json!({"do": "canvas", "object": "Sheet", "resolution": 400}));
    app
}

/// In metres on the sheet.
fn painted_points(app: &mut App) -> Vec<[f32; 2]> {
    let png = app.export();
    let red = png.enumerate_pixels().filter(|(.., pixel)| is_red(pixel));
    red.map(|(x, y, _)| [(x as f32 + 0.5) / 200.0 - 1.0, 1.0 - (y as f32 + 0.5) / 200.0]).collect()
}

fn extent(points: &[[f32; 2]], axis: usize) -> f32 {
    let along = || points.iter().map(|point| point[axis]);
    along().fold(f32::MIN, f32::max) - along().fold(f32::MAX, f32::min)
}

/// The red pixels of the scene, seen from there.
fn red_from(app: &mut App, eye: [f32; 3], target: [f32; 3]) -> Vec<(u32, u32)> {
    app.camera(eye, target);
    let picture = app.screenshot();
    (40..690).flat_map(|y| (205..870).map(move |x| (x, y))).filter(|&at| is_red(&picture[at])).collect()
}

#[test]
fn a_dab_is_round_from_any_side_unless_it_is_projected() {
    let mut app = sheet();
    red_brush(&mut app, 0.5);
    let extents_from = |app: &mut App, degrees: f32| {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        app.drag_from([4.0 * sine, 0.0, 4.0 * cosine], &[[0.0; 3]]);
        let points = painted_points(app);
        app.act("undo");
        [extent(&points, 0), extent(&points, 1)]
    };
    for degrees in [0.0, 45.0, 70.0] {
        let extents = extents_from(&mut app, degrees);
        assert!(extents.iter().all(|extent| (extent / 0.5 - 1.0).abs() < 0.05), "{extents:?} at {degrees}");
    }
    app.step(json!({"do": "preset", "name": "Round"}));
    app.step(json!({"do": "brush", "hardness": 1}));
    assert!(extents_from(&mut app, 45.0)[0] < 0.525);
    app.step(json!({"do": "brush", "align": "view"}));
    assert!(extents_from(&mut app, 45.0)[0] > 0.68);
}

#[test]
fn a_dab_at_a_balls_outline_wraps_round_it_and_goes_no_further_than_its_radius() {
    let mut app = App::of("[[object]]\nname = 'Ball'\nshape = { kind = 'sphere', radius = 1 }\n");
    red_brush(&mut app, 0.4);
    app.step(json!({"do": "drag", "rays": [[0.995, 0, 5, 0, 0, -1]]}));
    let (eye, hit) = ([4.0, 0.0, 0.4], [0.995, 0.0, 0.0999]);
    let (centre, rim) = (project(eye, hit, hit), project(eye, hit, [hit[0], 0.2, hit[2]]));
    let radius = centre.1.abs_diff(rim.1) as f32;
    let red = red_from(&mut app, eye, hit);
    let (left, right) = (red.iter().map(|at| at.0).min().unwrap(), red.iter().map(|at| at.0).max().unwrap());
    let height = red.iter().map(|at| at.1).max().unwrap() - red.iter().map(|at| at.1).min().unwrap();
    assert!(
        [right - left, height].iter().all(|&across| (0.9..1.03).contains(&(across as f32 / radius / 2.0))),
        "{left}..{right} by {height}"
    );
    assert!(red_from(&mut app, [-1.0, 0.0, -4.0], [0.0; 3]).is_empty());
}

#[test]
fn eight_samples_make_a_circle_when_they_are_curved() {
    let mut app = sheet();
    red_brush(&mut app, 0.012);
    let angles = (0..=8_u8).map(|step| f32::from(step) * std::f32::consts::FRAC_PI_4);
    let rays: Vec<_> = angles.map(|angle| [0.8 * angle.cos(), 0.8 * angle.sin(), 3.0, 0.0, 0.0, -1.0]).collect();
    let [straight, curved] = [false, true].map(|curved| {
        app.step(json!({"do": "drag", "rays": rays, "curved": curved}));
        let points = painted_points(&mut app);
        app.act("undo");
        assert!(points.len() > 1500);
        points.iter().map(|[x, y]| (x.hypot(*y) / 0.8 - 1.0).abs()).fold(0.0, f32::max)
    });
    assert!(straight > 0.07 && curved < 0.02, "{straight} {curved}");
}

#[test]
fn the_eraser_has_the_brushs_symmetry() {
    let mut app = sheet();
    red_brush(&mut app, 0.2);
    app.step(json!({"do": "brush", "symmetry": ["x"]}));
    app.drag_from([0.5, 0.0, 3.0], &[[0.5, 0.0, 0.0]]);
    assert!(extent(&painted_points(&mut app), 0) > 1.1);
    app.step(json!({"do": "brush", "tool": "eraser", "size": 0.3, "hardness": 1}));
    app.drag_from([0.5, 0.0, 3.0], &[[0.5, 0.0, 0.0]]);
    assert!(painted_points(&mut app).is_empty());
}

#[test]
fn a_fill_by_colour_takes_what_is_alike_whether_it_is_joined_or_not() {
    let mut app = sheet();
    red_brush(&mut app, 0.2);
    for (color, x) in [("#0000ff", -0.6), ("#1010f0", 0.6), ("#00ff00", 0.0)] {
        app.step(json!({"do": "brush", "color": color}));
        app.drag_from([x, 0.0, 3.0], &[[x, 0.0, 0.0]]);
    }
    for (tolerance, width) in [(0.01, 0.2), (0.1, 1.4)] {
        app.step(json!({"do": "brush", "tool": "fill", "fill": "color", "color": "#ff0000", "tolerance": tolerance}));
        app.drag_from([-0.6, 0.0, 3.0], &[[-0.6, 0.0, 0.0]]);
        let points = painted_points(&mut app);
        assert!((extent(&points, 0) - width).abs() < 0.03 && points.iter().all(|[x, _]| x.abs() > 0.45));
        app.act("undo");
    }
}

/// Which of these points of the plane are red, seen from in front of it.
fn red_among(app: &mut App, points: &[[f32; 3]]) -> Vec<usize> {
    let eye = [0.0, 0.0, 14.0];
    app.camera(eye, [0.0; 3]);
    let picture = app.screenshot();
    (0..points.len()).filter(|&index| is_red(&picture[project(eye, [0.0; 3], points[index])])).collect()
}

#[test]
fn faces_that_share_a_swatch_are_painted_apart() {
    let Some(path) = sample("../cases/swatches.glb") else { return };
    let centres: Vec<_> = (0..64_u8).map(|face| [f32::from(face % 8) - 3.5, f32::from(face / 8) - 3.5, 0.0]).collect();
    let mut app = App::open(&[path]);
    let red_swatches = red_among(&mut app, &centres);
    red_brush(&mut app, 0.4);
    app.drag_from([0.0, 0.0, 14.0], &[centres[33]]);
    assert_eq!(red_among(&mut app, &centres), [vec![33], red_swatches].concat());
}

#[test]
fn a_fill_is_dragged_over_islands_and_mirrored() {
    let centres: Vec<_> = (0..8_u8).map(|tile| [f32::from(tile) - 3.5, 0.0, 0.0]).collect();
    let tile = |[x, ..]: &[f32; 3]| {
        let (left, right) = (x - 0.4, x + 0.4);
        format!("v {left} -1 0\nv {right} -1 0\nv {right} 1 0\nv {left} 1 0\nf -4 -3 -2 -1\n")
    };
    let folder = Folder::new();
    let mut app = App::open(&[folder.write("Tiles.obj", centres.iter().map(tile).collect::<String>())]);
    red_brush(&mut app, 0.4);
    app.step(json!({"do": "brush", "tool": "fill", "fill": "island", "symmetry": ["x"]}));
    app.step(json!({"do": "drag", "rays": [[-3.5, 0, 3, 0, 0, -1], [-1.5, 0, 3, 0, 0, -1]], "curved": true}));
    assert_eq!(red_among(&mut app, &centres), [0, 1, 2, 5, 6, 7]);
}

#[test]
fn a_dab_on_the_mage_is_in_one_place() {
    let Some(path) = sample(MAGE) else { return };
    let (mut app, target) = (App::open(&[path]), [0.0, 0.9, 0.0]);
    let eyes = [[0.0, 0.9, 4.0], [0.0, 0.9, -4.0], [4.0, 0.9, -2.0], [-4.0, 0.9, -2.0]];
    app.mode("paint");
    let before = eyes.map(|eye| red_from(&mut app, eye, target));
    red_brush(&mut app, 0.1);
    app.drag_from(eyes[0], &[target]);
    for (index, (eye, before)) in eyes.into_iter().zip(before).enumerate() {
        let mut red = red_from(&mut app, eye, target);
        red.retain(|at| !before.contains(at));
        let is_on_dab = |&(x, y): &(u32, u32)| x.abs_diff(640) < 14 && y.abs_diff(360) < 14;
        assert!(
            if index == 0 { red.len() > 200 && red.iter().all(is_on_dab) } else { red.len() < 20 },
            "{index}: {}",
            red.len()
        );
    }
}

#[test]
fn only_the_selected_part_takes_paint_and_a_fill_keeps_to_a_part() {
    let Some(path) = sample(MAGE) else { return };
    let (mut app, eye, target) = (App::open(&[path]), [0.0, 1.2, 5.0], [0.0, 1.2, 0.0]);
    let (body, head, leg) = ([0.0, 0.85, 0.3], [0.0, 1.45, 0.5], [0.17, 0.1, 0.2]);
    let are_red = |app: &mut App| {
        app.camera(eye, target);
        let picture = app.screenshot();
        [body, head, leg].map(|point| is_red(&picture[project(eye, target, point)]))
    };
    app.select("Mage_Body");
    red_brush(&mut app, 0.3);
    app.drag_from(eye, &[leg, body, head]);
    assert_eq!(are_red(&mut app), [true, false, false]);
    assert_eq!(app.act("report")["selected"], json!(["Mage_Body"]));
    app.act("undo");
    app.select("Mage");
    for (extent, expected) in [("part", [false, true, false]), ("material", [true; 3])] {
        app.step(json!({"do": "brush", "tool": "fill", "fill": extent}));
        app.drag_from(eye, &[head]);
        assert_eq!(are_red(&mut app), expected, "{extent}");
    }
}

#[test]
fn a_message_on_uvs_names_the_part_that_it_means() {
    let Some(path) = sample("gltf/GlamVelvetSofa/GlamVelvetSofa.glb") else { return };
    let answer = App::open(&[path]).step(json!({"do": "canvas", "object": "GlamVelvetSofa", "resolution": 256}));
    let warnings = answer["warnings"].as_array().unwrap().iter().map(|warning| warning.as_str().unwrap());
    let collapsed: Vec<_> = warnings.filter(|warning| warning.contains("collapsed")).collect();
    assert!(
        matches!(collapsed[..], [only] if only.starts_with("GlamVelvetSofa_") && !only.contains("fabric")),
        "{answer}"
    );
}

#[test]
fn one_fill_by_colour_takes_the_mages_robe_in_all_its_shades_and_spares_the_rest() {
    let Some(path) = sample(MAGE) else { return };
    let (mut app, eye, target) = (App::open(&[path]), [0.0, 1.2, 4.0], [0.0, 1.2, 0.0]);
    app.step(json!({"do": "canvas", "object": "Mage"}));
    red_brush(&mut app, 0.1);
    app.step(json!({"do": "view", "flat": true}));
    app.camera(eye, target);
    let before = app.screenshot();
    app.step(json!({"do": "brush", "tool": "fill", "fill": "color"}));
    app.drag_from(eye, &[[0.15, 0.95, 0.3]]);
    let after = app.screenshot();
    let places = || (380..490).flat_map(|y| (590..690).map(move |x| (x, y)));
    let share_filled = |is_meant: fn([i32; 4]) -> bool| {
        let meant: Vec<_> = places().filter(|&at| is_meant(before[at].0.map(i32::from))).collect();
        meant.iter().filter(|&&at| is_red(&after[at])).count() as f32 / meant.len() as f32
    };
    let purple = share_filled(|[red, green, blue, _]| blue > red + 24 && red >= green);
    let others = share_filled(|[red, green, blue, _]| (blue - red).abs() < 14 && (green - red).abs() < 14);
    assert!(purple > 0.95 && others < 0.1, "{purple} {others}");
}
