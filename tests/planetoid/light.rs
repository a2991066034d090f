//! Skies, lamps and exposure, judged against a path tracer and against physics.

use std::path::{Path, PathBuf};

use image::{Rgb, Rgb32FImage, Rgba, RgbaImage};

use crate::command_line::planetoid;
use crate::common::*;
use crate::pictures::gltf_quad;

pub const BALL: &str = "[[object]]\nname = 'Ball'\nshape = { kind = 'sphere', radius = 1 }\n";
pub const GROUND: &str =
    "[[object]]\nname = 'Ground'\nshape = { kind = 'box', size = [20, 1, 20] }\nposition = [0, -1.5, 0]\n";
const NIGHT: &str = "[environment]\nsky = 'studio'\nintensity = 0\nexposure = 0\n";

pub fn write_sky(folder: &Folder, name: &str, radiance: impl Fn(u32, u32) -> f32) -> PathBuf {
    Rgb32FImage::from_fn(256, 128, |x, y| Rgb([radiance(x, y); 3])).save(folder.path(name)).unwrap();
    folder.path(name)
}

/// 200 pixels square, unless `options` say otherwise.
pub fn draw(file: &Path, eye: [f32; 3], target: [f32; 3], options: &[&str]) -> RgbaImage {
    let (folder, written) = (Folder::new(), |point: [f32; 3]| point.map(|part| part.to_string()).join(","));
    let (output, eye, target) = (folder.path("out.png"), written(eye), written(target));
    let size: &[&str] = if options.contains(&"--size") { &[] } else { &["--size", "200x200"] };
    let mut arguments: Vec<&dyn AsRef<std::ffi::OsStr>> =
        vec![&"render", &file, &"-o", &output, &"--eye", &eye, &"--target", &target];
    arguments.extend(options.iter().chain(size).map(|option| option as &dyn AsRef<_>));
    let ran = planetoid(&arguments, true);
    assert!(ran.status == 0 && !ran.errors.contains("graphics"), "{}", ran.errors);
    read_png(output)
}

fn under(sky: &Path) -> [&str; 4] {
    ["--environment", sky.to_str().unwrap(), "--exposure", "0"]
}

/// The radiance of a grey pixel. Below its shoulder, the tone mapper only takes 0.04 away.
fn radiance(pixel: Rgba<u8>) -> f32 {
    ((f32::from(pixel[1]) / 255.0 + 0.055) / 1.055).powf(2.4) + 0.04
}

/// The pixel of a picture from straight above the origin, at a height of 9, that shows this place on the ground.
fn on_ground(picture: &RgbaImage, x: f32, z: f32) -> Rgba<u8> {
    let pixels = 100.0 / 25_f32.to_radians().tan() / 10.0;
    picture[((100.0 + x * pixels) as u32, (100.0 + z * pixels) as u32)]
}

fn from_above(scene: &Path, options: &[&str]) -> RgbaImage {
    draw(scene, [0.0, 9.0, 0.01], [0.0; 3], options)
}

#[test]
fn each_case_is_nearer_to_cycles_than_three_js_is_and_all_by_a_fifth() {
    let Some(list) = sample("../light/cases.json") else { return };
    let (cases, folder): (Vec<Value>, _) =
        (serde_json::from_slice(&std::fs::read(&list).unwrap()).unwrap(), list.parent().unwrap());
    let (mut ours, mut theirs) = (0.0, 0.0);
    for case in &cases {
        let [name, model, sky] = ["name", "model", "sky"].map(|key| case[key].as_str().unwrap());
        let [eye, target] = ["eye", "target"].map(|key| vec3(&case[key]).into());
        let sky = folder.join(sky);
        let picture = draw(&folder.join(model), eye, target, &[&under(&sky)[..], &["--size", "480x360"]].concat());
        let truth = read_png(folder.join(format!("cycles/{name}.png")));
        let covered = truth.pixels().zip(picture.pixels()).filter(|(truth, _)| truth[3] == 255);
        let differences: Vec<f64> =
            covered.flat_map(|(truth, own)| [0, 1, 2].map(|part| f64::from(truth[part].abs_diff(own[part])))).collect();
        let (error, peer) =
            (differences.iter().sum::<f64>() / differences.len() as f64, case["three_js_error"].as_f64().unwrap());
        println!("{name}: {error:.1}, against {peer}");
        assert!(error <= peer, "{name}: {error}");
        (ours, theirs) = (ours + error, theirs + peer);
    }
    assert!(cases.len() == 5 && ours <= theirs * 0.8, "{ours} against {theirs}");
}

#[test]
fn a_white_ball_vanishes_in_a_white_furnace() {
    let folder = Folder::new();
    let sky = write_sky(&folder, "white.exr", |_, _| 0.5);
    for (metallic, roughness) in [0, 1].into_iter().flat_map(|metal| [0.0, 0.3, 0.6, 1.0].map(|rough| (metal, rough))) {
        let scene = folder.scene(&format!("{BALL}metallic = {metallic}\nroughness = {roughness}\n"));
        let picture = draw(&scene, [0.0, 0.0, 3.0], [0.0; 3], &under(&sky));
        let worst = picture.pixels().map(|pixel| (radiance(*pixel) / 0.5 - 1.0).abs()).fold(0.0, f32::max);
        println!("metallic {metallic}, roughness {roughness}: {:.1}%", worst * 100.0);
        assert!(worst < 0.03, "metallic {metallic}, roughness {roughness}: {worst}");
    }
}

#[test]
fn a_sky_lies_as_in_blender_and_its_sun_casts_a_shadow_that_turns_with_it() {
    let folder = Folder::new();
    // The middle column is towards +X, and this row is 45 degrees up.
    write_sky(&folder, "sun.hdr", |x, y| if (127..129).contains(&x) && (31..33).contains(&y) { 1200.0 } else { 0.1 });
    for (rotation, [x, z]) in [(0, [-1.6, 0.0]), (90, [0.0, 1.6])] {
        let scene = folder.scene(&format!("[environment]\nsky = 'sun.hdr'\nrotation = {rotation}\n{BALL}{GROUND}"));
        let picture = from_above(&scene, &["--exposure", "0"]);
        let [shaded, lit] = [1.0, -1.0].map(|side| radiance(on_ground(&picture, x * side, z * side)));
        assert!(shaded < 0.12 && lit > 0.45, "{shaded} and {lit}, turned by {rotation}");
    }
}

#[test]
fn bad_texels_and_a_fierce_sun_give_no_sparkle_and_no_black() {
    let folder = Folder::new();
    let sky = write_sky(&folder, "bad.exr", |x, y| match (x, y) {
        (20, 30) | (220, 60) => 100_000.0,
        (192, 64) => f32::NAN,
        (190, 50) => -500.0,
        (64, 64) => f32::NEG_INFINITY,
        _ => 0.4,
    });
    let even = write_sky(&folder, "even.exr", |_, _| 0.4);
    for roughness in [0.0, 0.5, 1.0] {
        let scene = folder.scene(&format!("{BALL}metallic = 1\nroughness = {roughness}\ncolor = '#808080'\n"));
        let picture = draw(&scene, [0.0, 0.0, 3.0], [0.0; 3], &under(&sky));
        let plain = draw(&scene, [0.0, 0.0, 3.0], [0.0; 3], &under(&even));
        let darkened = picture.pixels().zip(plain.pixels()).filter(|(pixel, plain)| pixel[1] < plain[1] / 2);
        assert_eq!(darkened.count(), 0, "roughness {roughness}");
        let is_sparkle = |x: u32, y: u32| {
            let around = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
            around.into_iter().all(|other| picture[(x, y)][1] > picture[other][1].saturating_add(12))
        };
        // A sun behind the ball lights a hair's breadth of its outline, and rightly so.
        let within_outline =
            picture.enumerate_pixels().filter(|(x, y, _)| (*x as f32 - 99.5).hypot(*y as f32 - 99.5) < 73.0);
        let sparkles: Vec<_> = within_outline.map(|(x, y, _)| (x, y)).filter(|&(x, y)| is_sparkle(x, y)).collect();
        assert!(roughness == 0.0 || sparkles.is_empty(), "{sparkles:?} at roughness {roughness}");
    }
}

#[test]
fn a_sky_that_is_no_sky_is_refused_by_name_and_changes_nothing() {
    let mut app = App::of(BALL);
    let whole = std::fs::read(write_sky(app.folder(), "whole.exr", |x, y| (x * y) as f32)).unwrap();
    Rgb32FImage::new(64, 64).save(app.folder().path("square.hdr")).unwrap();
    app.folder().write("cut.exr", &whole[..whole.len() / 2]);
    app.folder().write("words.hdr", "a sky");
    app.folder().write("vast.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 20000 +X 40000\n");
    let causes = [
        ("square.hdr", "twice as wide"),
        ("cut.exr", "damaged"),
        ("words.hdr", "not a Radiance HDR or OpenEXR"),
        ("vast.hdr", "16384"),
        ("absent.hdr", ""),
    ];
    for (name, cause) in causes {
        let error = app.refusal(json!({"do": "environment", "sky": app.folder().path(name), "rotation": 10}));
        assert!(error.contains(name) && error.contains(cause), "{error}");
    }
    assert!(app.refusal(json!({"do": "environment", "sky": "sunste"})).contains("sunset"));
    assert_eq!(app.act("report")["undo"], Value::Null);
}

#[test]
fn a_project_keeps_its_sky_without_the_file_and_a_scene_file_names_it() {
    let mut app = App::of(&format!("{BALL}metallic = 1\nroughness = 0.2\n"));
    let sky = write_sky(app.folder(), "bands.hdr", |x, _| (x / 16 % 3) as f32 * 0.4);
    app.step(json!({"do": "environment", "sky": sky, "rotation": 30, "intensity": 0.8, "exposure": 0.5, "background": "blurred"}));
    let sun = app.step(json!({"do": "sun", "direction": [0, 1, 0], "color": "#ff8000", "intensity": 1.5}));
    let [project, scene] = ["kept.planetoid", "kept.toml"].map(|name| app.folder().path(name));
    app.step(json!({"do": "save", "path": scene}));
    app.step(json!({"do": "save", "path": project}));
    assert!(std::fs::read_to_string(&scene).unwrap().contains("sky = \"bands.hdr\""));
    let named = draw(&scene, [0.0, 0.0, 3.0], [0.0; 3], &[]);
    std::fs::remove_file(sky).unwrap();
    assert!(named == draw(&project, [0.0, 0.0, 3.0], [0.0; 3], &[]));
    let mut reopened = App::open(&[project]);
    assert_eq!(reopened.act("sun"), sun);
    assert_eq!(reopened.act("environment")["background"], "blurred");
}

#[test]
fn a_model_alone_gets_the_studio_and_a_scene_the_sky_that_it_names() {
    let folder = Folder::new();
    let model = folder.write("tri.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    assert_eq!(App::open(&[model]).act("environment")["sky"], "studio");
    assert_eq!(App::of(BALL).act("environment")["sky"], "space");
    assert_eq!(App::of("[environment]\nsky = 'Sunset'\n").act("environment")["sky"], "sunset");
}

#[test]
fn the_day_is_over_the_walkers_head_on_either_side_of_a_planet() {
    let planet = "[[object]]\nname = 'Planet'\nshape = { kind = 'sphere', radius = 8 }\nforce = [{}]\n";
    let [top, bottom] = [8, -8].map(|height| {
        let mut app =
            App::on_foot(&format!("[environment]\nsky = 'day'\n[player]\nposition = [0, {height}, 0]\n{planet}"));
        app.step(json!({"do": "walk", "look": -80, "seconds": 2}));
        let sunlit = app.screenshot()[(640, 300)][0];
        app.step(json!({"do": "sun", "intensity": 0}));
        assert!(sunlit > app.screenshot()[(640, 300)][0] + 50, "the sun does not shine at {height}");
        sunlit
    });
    assert!(top.abs_diff(bottom) < 15, "{top} and {bottom}");
}

#[test]
fn a_lamp_follows_the_inverse_square_law_and_casts_a_shadow_unless_told_not_to() {
    let folder = Folder::new();
    let lit_by = |light: &str| {
        let lamp = "[[object]]\nname = 'Lamp'\nposition = [3, 3, 0]\nrotation = [-0.7071, 0, 0, 0.7071]\n";
        let scene = folder.scene(&format!("{NIGHT}{BALL}{GROUND}{lamp}light = {{ intensity = 25, {light} }}\n"));
        let picture = from_above(&scene, &[]);
        [3.0, -1.7].map(|x| on_ground(&picture, x, 0.0))
    };
    for light in ["kind = 'point'", "kind = 'spot', inner_angle = 65, outer_angle = 70"] {
        let [below, behind_ball] = lit_by(light);
        let wanted = 25.0 / 16.0 / std::f32::consts::PI;
        assert!((radiance(below) / wanted - 1.0).abs() < 0.06 && behind_ball[1] < 5, "{below:?} {behind_ball:?}");
        assert!(lit_by(&format!("{light}, shadows = false"))[1][1] > 70, "{light}");
    }
}

#[test]
fn lamps_of_any_strength_are_metered_on_opening() {
    let folder = Folder::new();
    for candelas in [5e3, 5e6] {
        let toml = format!(
            "{GROUND}color = '#808080'\n[[object]]\nname = 'Lamp'\nposition = [0, 9, 0]\nlight = {{ intensity = {candelas} }}\n"
        );
        let picture = from_above(&folder.scene(&toml), &[]);
        let (middle, corner) = (picture[(100, 100)][1], picture[(2, 2)][1]);
        assert!((120..190).contains(&middle) && corner + 20 < middle, "{middle} and {corner} under {candelas} cd");
    }
    let mut app = App::of(BALL);
    assert_eq!(app.step(json!({"do": "environment", "exposure": -2}))["exposure"], -2.0);
    assert_eq!(app.step(json!({"do": "environment", "exposure": null}))["exposure"], 0.0);
}

#[test]
fn a_ball_darkens_the_ground_that_it_rests_on_and_a_mirror_does_too() {
    let folder = Folder::new();
    let sky = write_sky(&folder, "white.hdr", |_, _| 0.5);
    for finish in ["roughness = 1", "roughness = 0.6\nmetallic = 1"] {
        let scene = folder.scene(&format!("{BALL}color = '#202020'\n{GROUND}color = '#909090'\n{finish}\n"));
        let picture = draw(&scene, [0.0, 1.0, 5.0], [0.0, -1.0, 0.0], &under(&sky));
        let (near, far) = (radiance(picture[(100, 108)]), radiance(picture[(100, 190)]));
        assert!(near < far * 0.75, "{near} beside {far}, with {finish}");
    }
}

#[test]
fn what_glows_blooms_and_what_is_only_white_does_not() {
    let folder = Folder::new();
    let beside = |material: Value| {
        gltf_quad(&folder, material, &RgbaImage::new(1, 1));
        let scene =
            "[environment]\nsky = 'studio'\nbackground = '#000000'\n[[object]]\nname = 'Sign'\nmodel = 'quad.gltf'\n";
        let picture = draw(&folder.scene(scene), [0.0, 0.0, 8.0], [0.0; 3], &[]);
        [131, 195].map(|x| picture[(x, 100)][0])
    };
    let strength = json!({"KHR_materials_emissive_strength": {"emissiveStrength": 8}});
    let [near, far] = beside(json!({"emissiveFactor": [1, 0, 0], "extensions": strength}));
    assert!(near > 50 && far < near / 3, "{near} and {far}");
    assert_eq!(beside(json!({"pbrMetallicRoughness": {"metallicFactor": 0}})), [0, 0]);
}

#[test]
fn the_exposure_follows_a_bright_lamp_in_and_out() {
    let mut app = App::of(BALL);
    let lamp = "version = 1\n[[object]]\nname = 'Lamp'\nposition = [0, 3, 0]\nlight = { intensity = 1e5 }\n";
    let path = app.folder().write("lamp.toml", lamp);
    let steps = [json!({"do": "import", "path": path}), json!({"do": "cut"}), json!({"do": "paste"})];
    let [imported, cut, pasted] = steps.map(|step| {
        app.step(step);
        app.act("environment")["exposure"].as_f64().unwrap()
    });
    assert!(imported < -8.0 && cut == 0.0 && pasted == imported, "{imported} {cut} {pasted}");
}
