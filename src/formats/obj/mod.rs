//! Wavefront OBJ, with its MTL.

mod materials;
mod parse;
mod write;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};
use parse::{Corner, Parsed, Run, parse};
use rayon::prelude::*;
pub use write::put_obj;

use super::files;
use super::polygons::{CREASE_DEGREES, cut, linear_color, named_node};
use super::stage::Stage;
use crate::geometry::shading;
use crate::geometry::{Mesh, Vec2, unit};
use crate::material::MapKind;
use crate::scene::{Model, Part};

pub fn read(path: &Path, warnings: &mut Vec<String>, stage: Stage) -> Result<Model> {
    let mut parsed = parse(&files::names_text(&files::read(path)?), stage.part(0.0..0.5))?;
    let runs = gathered(std::mem::take(&mut parsed.runs));
    ensure!(!runs.is_empty(), "it has no faces");
    warnings.extend(parsed.has_lines.then(|| "points and lines are not shown".into()));
    warnings
        .extend(parsed.has_bad_normals.then(|| "some of its normals are not numbers, and are worked out again".into()));
    let mut library = materials::Library::new(warnings);
    parsed.libraries.iter().for_each(|names| library.load(path, names));
    library.read_images(runs.iter().filter_map(|run| run.material.as_deref()), stage.part(0.5..0.7))?;
    let (mut model, mut slots, mut nodes) = (Model::default(), HashMap::new(), HashMap::new());
    model.belongings.map_origin = parsed.map_origin;
    for run in &runs {
        slots.entry(&run.material).or_insert_with(|| {
            model.materials.push(Arc::new(library.material(run.material.as_deref())));
            model.materials.len() - 1
        });
    }
    let done = AtomicUsize::new(0);
    let part = |run: &Run| {
        stage.part(0.7..1.0).reach(done.fetch_add(1, Ordering::Relaxed) as f32 / runs.len() as f32)?;
        let (mesh, slot) = (mesh(&parsed, run), slots[&run.material]);
        let has_normal_map = model.materials[slot].map(MapKind::Normal).is_some();
        Ok(Part { mesh: Arc::new(if has_normal_map { shading::with_tangents(mesh, 0) } else { mesh }), slot })
    };
    for (run, part) in runs.iter().zip(runs.par_iter().map(part).collect::<Result<Vec<_>>>()?) {
        let node = *nodes.entry(&run.group).or_insert_with(|| {
            model.nodes.push(named_node(model.nodes.len(), if run.group.is_empty() { "Mesh" } else { &run.group }));
            model.nodes.len() - 1
        });
        model.nodes[node].parts.push(part);
    }
    Ok(model)
}

/// The parser alone, for benchmarks.
#[cfg(feature = "internals")]
pub fn parse_obj(text: &str, progress: &crate::jobs::Progress) -> Result<Parsed> {
    parse(text, Stage::whole(progress))
}

/// One run for each group and material, since some exporters name the material before every face.
fn gathered(runs: Vec<Run>) -> Vec<Run> {
    let (mut whole, mut places) = (Vec::<Run>::new(), HashMap::new());
    for run in runs {
        let place = *places.entry((run.group.clone(), run.material.clone())).or_insert(whole.len());
        match whole.get_mut(place) {
            Some(earlier) => {
                earlier.faces.extend(run.faces);
                earlier.corners.extend(run.corners);
            }
            None => whole.push(run),
        }
    }
    whole
}

/// The distinct corners in their order, and for each corner its index among those.
fn distinct(corners: &[Corner], position_count: usize) -> (Vec<Corner>, Vec<u32>) {
    // Most positions have one vertex, and a table by position finds that without leaving the processor's cache.
    let mut firsts = vec![None; position_count.min(corners.len())];
    let (mut vertices, mut others) = (Vec::<Corner>::new(), foldhash::HashMap::default());
    let index_of = |&corner: &Corner| {
        let (place, next) = (corner[0] as usize % firsts.len(), vertices.len() as u32);
        let index = match *firsts[place].get_or_insert(next) {
            first if first == next || vertices[first as usize] == corner => first,
            _ => *others.entry(corner).or_insert(next),
        };
        if index == next {
            vertices.push(corner);
        }
        index
    };
    let indices = corners.iter().map(index_of).collect();
    (vertices, indices)
}

fn mesh(parsed: &Parsed, run: &Run) -> Mesh {
    let (vertices, indices) = distinct(&run.corners, parsed.positions.len());
    let each = |list: usize| vertices.iter().map(move |corner| (corner[list] as usize).checked_sub(1));
    let mut mesh = Mesh::new(each(0).flatten().map(|index| parsed.positions[index]).collect(), Vec::new());
    let (mut rest, mut smoothing) = (indices.as_slice(), Vec::new());
    for face in &run.faces {
        cut(&mesh.positions, rest.split_off(..face.corners as usize).unwrap_or_default(), &mut mesh.triangles);
        smoothing.resize(mesh.triangles.len(), face.smoothing);
    }
    if each(1).any(|uv| uv.is_some()) {
        // V points up in OBJ and down in glTF.
        mesh.uvs[0] = each(1)
            .map(|index| {
                index.map_or_else(Vec2::zeros, |index| Vec2::new(parsed.uvs[index].x, 1.0 - parsed.uvs[index].y))
            })
            .collect();
    }
    if !parsed.colors.is_empty() {
        mesh.colors = each(0).flatten().map(|index| parsed.colors.get(index).map_or([1.0; 4], linear_color)).collect();
    }
    mesh.normals = each(2).map(|index| unit(parsed.normals[index?])).collect::<Option<_>>().unwrap_or_default();
    if !mesh.normals.is_empty() {
        return mesh;
    }
    shading::with_normals_by(&mesh, |triangle| match smoothing[triangle] {
        None => (0, CREASE_DEGREES.to_radians()),
        Some(0) => (0, 0.0),
        Some(group) => (group, std::f32::consts::PI),
    })
}
