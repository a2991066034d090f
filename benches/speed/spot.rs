//! Spot, and dense Spot: each triangle split into four, three times over.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use planetoid::internals::*;

use crate::common::shared;

pub const FILE: &str = "models/obj/Spot/spot_triangulated.obj";

pub fn plain() -> Result<Arc<Mesh>> {
    let scene = open(&[shared(FILE)], &Progress::default())?.scene;
    let part = scene.objects().iter().flat_map(|object| &object.parts).next();
    Ok(part.context("Spot has no mesh")?.mesh.clone())
}

pub fn dense() -> Result<Mesh> {
    Ok(split(&split(&split(&*plain()?))))
}

fn split(mesh: &Mesh) -> Mesh {
    let (mut finer, mut middles) = (Mesh::new(mesh.positions.clone(), Vec::new()), HashMap::new());
    finer.uvs[0].clone_from(&mesh.uvs[0]);
    for &[a, b, c] in &mesh.triangles {
        let [ab, bc, ca] = [[a, b], [b, c], [c, a]].map(|[from, to]| {
            *middles.entry((from.min(to), from.max(to))).or_insert_with(|| {
                finer.positions.push((mesh.positions[from as usize] + mesh.positions[to as usize]) / 2.0);
                finer.uvs[0].push((mesh.uvs[0][from as usize] + mesh.uvs[0][to as usize]) / 2.0);
                finer.positions.len() as u32 - 1
            })
        });
        finer.triangles.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]);
    }
    finer
}

pub fn obj_text(mesh: &Mesh) -> String {
    let positions = mesh.positions.iter().map(|at| format!("v {} {} {}\n", at.x, at.y, at.z));
    let uvs = mesh.uvs[0].iter().map(|uv| format!("vt {} {}\n", uv.x, 1.0 - uv.y));
    let faces = mesh.triangles.iter().map(|triangle| triangle.map(|vertex| vertex + 1));
    positions.chain(uvs).chain(faces.map(|[a, b, c]| format!("f {a}/{a} {b}/{b} {c}/{c}\n"))).collect()
}
