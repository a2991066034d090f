//! Writes the welcome scene's models to `assets/`: `cargo run --features internals --example make_assets`.

mod home;
mod kit;
mod props;
mod statue;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use planetoid::internals::{
    Affine, Factors, Material, Mesh, Model, Node, Part, Progress, Properties, Scene, unwrap, uv, write_glb,
};

fn main() -> Result<()> {
    write("home", vec![("Ground", home::ground()), ("Trees and rocks", unwrapped(home::scenery())?)])?;
    write("statue", vec![("Marble", unwrapped(statue::hare())?)])?;
    write("crate", vec![("Wood", unwrapped(props::wooden_crate())?)])?;
    write("bowl", vec![("Glaze", props::bowl())])
}

/// With sound UVs of its own, so that the first stroke on it has nothing to wait for.
fn unwrapped(mesh: Mesh) -> Result<Mesh> {
    let patch = uv::Patch { mesh: &mesh, placed: Affine::default(), uvs: Vec::new() };
    let mut mesh = unwrap(&[patch], 2048, 0, &Progress::default())?.remove(0);
    mesh.uvs = [std::mem::take(&mut mesh.paint_uvs), Vec::new(), Vec::new()];
    Ok(mesh)
}

/// Each mesh gets a material of its name, and all are parts of one node.
fn write(name: &str, meshes: Vec<(&str, Mesh)>) -> Result<()> {
    let (mut model, mut node) = (Model::default(), Node { name: format!("{name} mesh"), ..Node::default() });
    for (slot, (name, mesh)) in meshes.into_iter().enumerate() {
        let plain = Material::default();
        let factors = Factors { roughness: if name == "Glaze" { 0.35 } else { 0.85 }, ..plain.factors };
        model.materials.push(Arc::new(Material { name: name.into(), factors, double_sided: false, ..plain }));
        node.parts.push(Part { mesh: Arc::new(mesh), slot });
    }
    model.nodes.push(node);
    let mut scene = Scene::default();
    scene.add(Properties::named(&format!("{name} model")), Some(Arc::new(model)));
    Ok(std::fs::write(
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("assets/{name}.glb")),
        write_glb(&scene, &mut Vec::new(), &Progress::default())?,
    )?)
}
