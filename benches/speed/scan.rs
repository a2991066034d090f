//! Scans, as photogrammetry leaves them: millions of noisy triangles, and no normals.

use std::path::Path;

use anyhow::{Context, Result};
use planetoid::internals::{Bounds, Mesh, Vec3, editor_of};
use serde_json::{Value, json};

use crate::common::*;

pub fn all(folder: &Path) -> Result<Value> {
    std::fs::create_dir_all(folder)?;
    let measure = |(name, side, has_uvs): (&str, u32, bool)| {
        let path = folder.join(format!("{name}.glb"));
        std::fs::write(&path, glb(&rock(side), has_uvs))?;
        Ok((name.to_owned(), afresh(&["first-stroke", &path.to_string_lossy()], 3)?))
    };
    let spheres = afresh(&["first-stroke", &shared(SPHERES).to_string_lossy()], 3).map(|own| ("spheres".into(), own));
    [("with_uvs", 1225, true), ("without_uvs", 1000, false)].into_iter().map(measure).chain([spheres]).collect()
}

/// Opens a model until it can be picked and walked on, paints across it, and exports it.
pub fn first_stroke(path: &Path) -> Result<Value> {
    let (folder, clock) = (tempfile::tempdir()?, cpu_time::ProcessTime::now());
    let mut session = None;
    let opening = seconds(|| step(session.insert(open(&[path.to_owned()])?), json!({"do": "report"})))?;
    let (opening_cpu, session) = (clock.elapsed().as_secs_f64(), &mut session.context("it did not open")?);
    let draws = editor_of(session).draw_list().meshes;
    let bounds =
        draws.iter().map(|draw| draw.mesh.bounds().transformed(&draw.placed)).fold(Bounds::EMPTY, Bounds::union);
    let rays = [-0.5, 0.5].map(|x| [bounds.at(Vec3::new(x, 0.1, 2.0)), -Vec3::z()].map(<[f32; 3]>::from).concat());
    let painting = seconds(|| {
        step(session, json!({"do": "mode", "mode": "paint"}))?;
        step(session, json!({"do": "brush", "color": "#ff0000", "size": bounds.radius() * 0.1}))?;
        step(session, json!({"do": "drag", "rays": rays}))
    })?;
    let (painting_cpu, peak) = (clock.elapsed().as_secs_f64() - opening_cpu, mebibytes("VmHWM")?);
    anyhow::ensure!(editor_of(session).scene().owners().any(|owner| owner.is_painted()), "the stroke missed");
    let exported = folder.path().join("painted.glb");
    step(session, json!({"do": "export", "path": exported}))?;
    Ok(json!({
        "seconds": opening + painting, "open_s": opening, "open_cpu_s": opening_cpu, "stroke_s": painting,
        "stroke_cpu_s": painting_cpu, "peak_rss_mib": peak, "bytes": path.metadata()?.len(),
        "exported_bytes": exported.metadata()?.len(),
    }))
}

/// A ball with lumps of every size, and a scanner's noise.
fn rock(side: u32) -> Mesh {
    let mut random = fastrand::Rng::with_seed(1);
    let mut wave = |octave: i32| {
        (Vec3::from_fn(|_, _| random.f32() - 0.5).normalize() * 2.0 * 1.25_f32.powi(octave), random.f32() * 6.0)
    };
    let (waves, mut mesh) = (Vec::from_iter((0..24).map(&mut wave)), Mesh::default());
    mesh.add_grid(side, side, |uv| {
        let ((sine, cosine), (ring, height)) =
            ((uv.x * std::f32::consts::TAU).sin_cos(), ((0.02 + 0.96 * uv.y) * std::f32::consts::PI).sin_cos());
        let way = Vec3::new(sine * ring, height, cosine * ring);
        let lumps: f32 = waves.iter().map(|(wave, phase)| 0.28 / wave.norm() * (way.dot(wave) + phase).sin()).sum();
        (way * (1.0 + lumps), way, uv)
    });
    mesh.positions.iter_mut().for_each(|position| *position *= 1.0 + (random.f32() - 0.5) * 0.0007);
    mesh
}

fn glb(mesh: &Mesh, has_uvs: bool) -> Vec<u8> {
    let (count, bounds) = (mesh.positions.len(), mesh.bounds());
    let mut arrays: Vec<(&[u8], Value)> = vec![
        (
            bytemuck::cast_slice(&mesh.positions),
            json!({"componentType": 5126, "count": count, "type": "VEC3", "min": bounds.min.as_slice(), "max": bounds.max.as_slice()}),
        ),
        (
            bytemuck::cast_slice(&mesh.triangles),
            json!({"componentType": 5125, "count": mesh.triangles.len() * 3, "type": "SCALAR"}),
        ),
    ];
    let mut attributes = json!({"POSITION": 0});
    if has_uvs {
        arrays
            .push((bytemuck::cast_slice(&mesh.uvs[0]), json!({"componentType": 5126, "count": count, "type": "VEC2"})));
        attributes["TEXCOORD_0"] = 2.into();
    }
    let (mut binary, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    for (bytes, mut accessor) in arrays {
        accessor["bufferView"] = views.len().into();
        views.push(json!({"buffer": 0, "byteOffset": binary.len(), "byteLength": bytes.len()}));
        accessors.push(accessor);
        binary.extend_from_slice(bytes);
    }
    let described = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": attributes, "indices": 1}]}],
        "accessors": accessors, "bufferViews": views, "buffers": [{"byteLength": binary.len()}],
    });
    let mut text = described.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [version, whole, text_length, binary_length] =
        [2, 28 + text.len() + binary.len(), text.len(), binary.len()].map(|number| (number as u32).to_le_bytes());
    [b"glTF".as_slice(), &version, &whole, &text_length, b"JSON", &text, &binary_length, b"BIN\0", &binary].concat()
}
