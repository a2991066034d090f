//! FBX through `ufbx`, in metres with Y up. A node's number is its index among the file's.

mod materials;
mod meshes;
mod rig;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Error, Result, anyhow, ensure};

use super::stage::Stage;
use super::{far, files, polygons};
use crate::checked::LARGEST;
use crate::geometry::{Affine, Mat3, Placement, Posing, Quat, Transform, Vec3, at_rest};
use crate::limits;
use crate::scene::{Belongings, Carried, Model, Node, Part, Rig};

fn vector(own: ufbx::Vec3) -> Vec3 {
    Vec3::new(own.x as f32, own.y as f32, own.z as f32)
}

fn rotation(own: ufbx::Quat) -> Quat {
    Quat::try_new([own.x, own.y, own.z, own.w].map(|part| part as f32).into(), 1e-9).unwrap_or_default()
}

fn affine(own: &ufbx::Matrix) -> Affine {
    let rows = [own.m00, own.m01, own.m02, own.m10, own.m11, own.m12, own.m20, own.m21, own.m22];
    let translation = [own.m03, own.m13, own.m23].map(|part| part as f32).into();
    Affine { linear: Mat3::from_row_slice(&rows.map(|part| part as f32)), translation }
}

fn number_of(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

fn within_memory() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: limits::UNPACKED_BYTES.most as usize, ..Default::default() }
}

fn refusal(error: ufbx::Error) -> Error {
    match error.type_ {
        ufbx::ErrorType::MemoryLimit => limits::UNPACKED_BYTES.refusal(),
        ufbx::ErrorType::NodeDepthLimit => limits::NESTING.refusal(),
        ufbx::ErrorType::EmptyFile => anyhow!("the file is empty"),
        ufbx::ErrorType::TruncatedFile => anyhow!("it is cut off, or is no FBX file"),
        _ => anyhow!("it is damaged, or is no FBX file ({})", error.description.to_lowercase()),
    }
}

fn load(bytes: &[u8]) -> Result<ufbx::SceneRoot> {
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::AdjustTransforms,
        // With these two, every node is a plain transform under its parent, as in glTF.
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        use_blender_pbr_material: true,
        node_depth_limit: limits::NESTING.most as u32,
        temp_allocator: within_memory(),
        result_allocator: within_memory(),
        ..Default::default()
    };
    ufbx::load_memory(bytes, options).map_err(refusal)
}

pub fn read(path: &Path, warnings: &mut Vec<String>, stage: Stage) -> Result<Model> {
    let file = load(&files::read(path)?)?;
    let sources: Vec<&ufbx::Node> = file.nodes.into_iter().filter(|node| !node.is_root).collect();
    ensure!(!sources.is_empty(), "it has no objects, or is no FBX file");
    limits::NODES.check(sources.len())?;
    let drawn = || sources.iter().filter_map(|node| node.mesh.as_deref());
    limits::TRIANGLES.check(drawn().map(|mesh| mesh.num_triangles).sum::<usize>())?;
    limits::MORPHED_VERTICES
        .check(drawn().map(|mesh| mesh.num_indices * rig::channels(mesh).count()).sum::<usize>())?;
    let (mut nodes, worlds) = tree(&sources)?;
    let rig = rig::rig(&file, &sources, warnings, stage.part(0.2..0.4))?;
    let mut materials = materials::Materials::read(&file, path, warnings, stage.part(0.4..0.6))?;

    let mut translations = Vec::from_iter(
        sources.iter().map(|source| source.local_transform.translation).map(|own| [own.x, own.y, own.z]),
    );
    let mut shared = HashMap::new();
    for (place, source) in sources.iter().enumerate() {
        stage.part(0.6..1.0).reach(place as f32 / sources.len() as f32)?;
        let Some(mesh) = source.mesh.as_deref() else { continue };
        let (number, slots) = (number_of(source), materials.slots_of(source, mesh));
        let deformer = rig.deformers.get(&number);
        let key = (mesh.element.typed_id, slots.clone(), deformer.map(|_| number));
        if !shared.contains_key(&key) {
            let joints = deformer.map(|own| rig.joints(own, worlds[&number], |node| worlds.get(&node).copied()));
            let rest = Posing {
                joints: joints.unwrap_or_default(),
                weights: deformer.map(|own| own.weights()).unwrap_or_default(),
            };
            let (surfaces, origin) = meshes::surfaces(mesh, deformer, warnings)?;
            let part = |(index, mesh): (usize, _)| {
                let slot = slots[index.min(slots.len() - 1)];
                let mesh = at_rest(polygons::shaded(mesh, &materials.used[slot]), &rest);
                polygons::check_positions(&mesh).map(|()| Part { mesh: Arc::new(mesh), slot })
            };
            shared.insert(key.clone(), (surfaces.into_iter().map(part).collect::<Result<Vec<_>>>()?, origin));
        }
        match shared[&key].clone() {
            (parts, None) => nodes[place].parts = parts,
            (parts, Some(origin)) => {
                let transform = Transform { position: origin.map(|part| part as f32).into(), ..Transform::default() };
                nodes.push(Node {
                    name: nodes[place].name.clone(),
                    parent: Some(place),
                    transform,
                    parts,
                    ..Node::default()
                });
                translations.push(origin);
            }
        }
    }

    let map_origin =
        rig.is_empty().then(|| far::bring_nodes_near(&mut nodes, |node| Some(translations[node]))).flatten();
    let belongings = Belongings {
        rig: Some(rig).filter(|rig: &Rig| !rig.is_empty()).map(Arc::new),
        carried: Some(Arc::new(Carried { lost: losses(&file), ..Carried::default() })),
        map_origin,
        lacks_rig: false,
    };
    Ok(Model { nodes, materials: materials.used, belongings, ..Model::default() })
}

/// The nodes without their meshes, and where each is in the model, by its number. `ufbx` lists parents first.
fn tree(sources: &[&ufbx::Node]) -> Result<(Vec<Node>, HashMap<usize, Affine>)> {
    let (mut nodes, mut places, mut placements) = (Vec::new(), HashMap::new(), Vec::<Placement>::new());
    for source in sources {
        let ufbx::Transform { translation, rotation: turn, scale } = source.local_transform;
        let transform = Transform { position: vector(translation), rotation: rotation(turn), scale: vector(scale) };
        let parent = source.parent.as_deref().and_then(|parent| places.get(&number_of(parent)).copied());
        let placement = parent.map(|parent: usize| placements[parent]).unwrap_or_default().child(&transform);
        let is_sane = transform.is_sane() && placement.affine().matrix().iter().all(|value| value.abs() <= LARGEST);
        ensure!(is_sane, "the node {} is scaled or moved beyond {LARGEST:e}", source.element.name);
        // A helper has no name, and stands for its parent's geometry.
        let name =
            if source.is_geometry_transform_helper || source.is_scale_helper { "Pivot" } else { &source.element.name };
        places.insert(number_of(source), nodes.len());
        placements.push(placement);
        nodes.push(Node {
            parent,
            transform,
            is_hidden: !source.visible,
            ..polygons::named_node(number_of(source), name)
        });
    }
    Ok((nodes, places.into_iter().map(|(number, place)| (number, placements[place].affine())).collect()))
}

/// FBX has no units for light, so its lamps would be far too dim or too bright.
fn losses(file: &ufbx::Scene) -> Vec<String> {
    let counts = [
        (file.lights.len(), "its FBX lights"),
        (file.cameras.len(), "its FBX cameras"),
        (file.nurbs_surfaces.len() + file.nurbs_curves.len() + file.line_curves.len(), "its NURBS and curves"),
        (file.constraints.len(), "its constraints"),
    ];
    counts.into_iter().filter(|(count, _)| *count > 0).map(|(_, words)| words.into()).collect()
}
