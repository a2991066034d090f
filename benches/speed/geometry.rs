//! Opening models, closest points and unwrapping.

use std::hint::black_box;
use std::path::PathBuf;

use anyhow::{Context, Result};
use planetoid::internals::canvas;
use planetoid::internals::{self, *};
use serde_json::{Value, json};

use crate::common::{self, *};
use crate::spot;

const KOALA: &str = "models/obj/Koala/koala_low_resolution.obj";

pub fn imports() -> Result<Value> {
    let files = [
        ("Zdm2Level", LEVEL),
        ("MetalRoughSpheresNoTextures", SPHERES),
        ("Mountain", "models/obj/Mountain/mountain.obj"),
    ];
    files.into_iter().map(|(name, file)| Ok((name, afresh(&["import", file], RUNS)?))).collect()
}

/// `seconds` lasts until the model can be used: drawn, picked and walked on. `drawable_s` leaves out the last two.
pub fn import(file: &str) -> Result<Value> {
    // First, so that its time and its memory are those of a fresh process.
    let usable = seconds(|| {
        let mut session = common::open(&[shared(file)])?;
        // Opening builds the trees for picking, and a report waits for the colliders and stands the walker on them.
        step(&mut session, json!({"do": "report"}))?;
        let list = editor_of(&mut session).draw_list();
        Ok((session, list))
    })?;
    let peak = mebibytes("VmHWM")?;
    let mut triangles = 0;
    let drawable = seconds(|| {
        let scene = internals::open(&[shared(file)], &Progress::default())?.scene;
        let list = scene_alone(&scene, &Layout::of(&scene, |_| None), &Composites::of(&scene));
        triangles = list.meshes.iter().map(|draw| draw.mesh.triangles.len()).sum();
        Ok((scene, list))
    })?;
    let parse = || parse_obj(&std::fs::read_to_string(shared(file))?, &Progress::default());
    let parsing = file.ends_with(".obj").then(|| seconds(parse)).transpose()?;
    Ok(
        json!({"seconds": usable, "drawable_s": drawable, "parse_s": parsing, "triangles": triangles, "peak_rss_mib": peak}),
    )
}

/// The peer's points: each is a place on one of Spot's own triangles, and an offset within a ball.
fn scattered(mesh: &Mesh) -> Vec<Vec3> {
    let mut state = 1_u64;
    let mut random = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 11) as f64 / (1_u64 << 53) as f64
    };
    let point = |_| {
        let [a, b, c] = mesh.corners(mesh.triangles[(random() * mesh.triangles.len() as f64) as usize]);
        let (u, v) = (random(), random());
        let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
        let mut offsets = std::iter::repeat_with(|| nalgebra::Vector3::from_fn(|_, _| 2.0 * random() - 1.0));
        let offset: Vec3 = offsets.find(|offset| offset.norm_squared() <= 1.0).unwrap_or_default().cast();
        a + (b - a) * u as f32 + (c - a) * v as f32 + offset * mesh.bounds().radius() * 0.2
    };
    (0..20_000).map(point).collect()
}

/// Where a walker's middle is at each step on Spot as a planet of 20 m: 0.9 m up, at 3 m/s, turning now and then.
fn successive(surface: &Surface) -> Vec<Vec3> {
    let (metre, mut random) = (surface.bounds().half_size().max() / 10.0, fastrand::Rng::with_seed(1));
    let (mut place, mut heading) = (Vec3::x(), Vec3::y());
    let walk = |step: u32| {
        let ground = surface.closest(place, f32::MAX)?;
        if step.is_multiple_of(270) {
            heading = Vec3::from_fn(|_, _| random.f32() - 0.5);
        }
        heading = tangent(heading, ground.outward);
        place = ground.point + (ground.outward * 0.9 + heading * 3.0 / 90.0) * metre;
        Some(place)
    };
    (0..20_000).filter_map(walk).collect()
}

pub fn closest() -> Result<Value> {
    let surface = Surface::new(&spot::dense()?).context("Spot has no triangles")?;
    let (points, walked) = (scattered(&*spot::plain()?), successive(&surface));
    let mean = |points: &[Vec3]| {
        let distances = points.iter().filter_map(|&point| surface.closest(point, f32::MAX));
        distances.map(|nearest| f64::from(nearest.distance)).sum::<f64>() / points.len() as f64
    };
    let microseconds =
        |points: &[Vec3]| median_of(|| Ok(seconds(|| Ok(black_box(mean(points))))? * 1e6 / points.len() as f64));
    Ok(
        json!({"query_us": microseconds(&points)?, "successive_us": microseconds(&walked)?, "mean_distance": mean(&points)}),
    )
}

/// As the first stroke on each of its objects would, if it had no UVs.
fn unwrapped(scene: &Scene) -> Result<Value> {
    let (mut scene, request) =
        (scene.clone(), CanvasRequest { uv: Some(UvChoice::Unwrap), ..CanvasRequest::of("base_color") });
    let owners: Vec<_> =
        scene.owners().map(|owner| owner.id).filter(|&id| !scene.parts_within(id).is_empty()).collect();
    let time = seconds(|| {
        owners.iter().try_for_each(|&id| {
            let prepared = canvas::prepare_canvas(&scene, id, &request, &Progress::default())?;
            canvas::adopt(&mut scene, &prepared)
        })
    })?;
    let meshes = scene
        .objects()
        .iter()
        .flat_map(|object| &object.parts)
        .map(|part| &part.mesh)
        .filter(|mesh| !mesh.paint_uvs.is_empty());
    let triangles =
        meshes.flat_map(|mesh| mesh.triangles.iter().map(|corners| corners.map(|at| mesh.paint_uvs[at as usize])));
    let squares = scene.owners().map(|owner| owner.slots.len()).sum::<usize>() as f32;
    let coverage = triangles.map(|corners| uv::doubled_area(corners).abs() / 2.0).sum::<f32>() / squares;
    Ok(json!({"seconds": time, "coverage": coverage, "triangles": scene.triangle_count()}))
}

fn models_in(folder: PathBuf) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let is_model = |path: &PathBuf| ["glb", "gltf", "obj"].iter().any(|kind| path.extension() == Some(kind.as_ref()));
    entries.flat_map(|path| if path.is_dir() { models_in(path) } else { vec![path] }).filter(is_model).collect()
}

pub fn unwrap() -> Result<Value> {
    let (folder, read) =
        (tempfile::tempdir()?, |path: &PathBuf| internals::open(std::slice::from_ref(path), &Progress::default()));
    std::fs::write(folder.path().join("dense-spot.obj"), spot::obj_text(&spot::dense()?))?;
    let koala = read(&shared(KOALA))?.scene;
    let mut report = json!({"koala": unwrapped(&koala)?});
    report["koala"]["seconds"] = median_of(|| unwrapped(&koala)?["seconds"].as_f64().context("no time"))?.into();
    // Some of the samples are broken on purpose.
    for path in [models_in(shared("models")), models_in(folder.path().to_owned())].concat() {
        if let Ok(opened) = read(&path) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            report["models"][&*name] = unwrapped(&opened.scene).with_context(|| name.to_string())?;
        }
    }
    Ok(report)
}
