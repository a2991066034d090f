//! A model as a file gives it, before it is part of a scene.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Light, Names, Object, ObjectId, Part, Properties, Scene, Slot};
use crate::geometry::{Mesh, Placement, Transform};
use crate::material::Material;

#[derive(Default)]
pub struct Model {
    /// Each after its parent.
    pub nodes: Vec<Node>,
    pub materials: Vec<Arc<Material>>,
    pub source: Option<PathBuf>,
}

#[derive(Default)]
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub transform: Transform,
    pub is_hidden: bool,
    pub light: Option<Light>,
    pub is_start: bool,
    pub parts: Vec<Part>,
}

/// A mesh that a force pulls towards in place of its object's own.
#[derive(Clone)]
pub struct StandIn {
    pub mesh: Arc<Mesh>,
    pub source: Option<PathBuf>,
}

impl Model {
    pub fn stand_in(&self) -> StandIn {
        StandIn { mesh: Arc::new(self.merged()), source: self.source.clone() }
    }

    /// All of its triangles, in its own space.
    fn merged(&self) -> Mesh {
        let mut placements: Vec<Placement> = Vec::new();
        for node in &self.nodes {
            placements.push(node.parent.map(|parent| placements[parent]).unwrap_or_default().child(&node.transform));
        }
        let placed = self.nodes.iter().zip(placements);
        Mesh::merged(placed.flat_map(|(node, at)| node.parts.iter().map(move |part| (&*part.mesh, at.affine()))))
    }
}

impl Scene {
    /// Makes the last object this model.
    pub(super) fn insert_nodes(&mut self, model: &Model, names: &mut Names) {
        let Some(root) = self.objects.last_mut().map(Arc::make_mut) else { return };
        root.slots =
            model.materials.iter().map(|material| Slot { material: material.clone(), paint_uvs: None }).collect();
        (root.source, root.is_model) = (model.source.clone(), true);
        let (root, mut ids) = (root.id, Vec::new());
        for node in &model.nodes {
            let mut properties = Properties {
                visible: !node.is_hidden,
                light: node.light,
                start: node.is_start,
                ..Properties::named(&names.claim(&node.name))
            };
            properties.set_transform(node.transform);
            let (id, parent) = (ObjectId::fresh(), Some(node.parent.map_or(root, |parent| ids[parent])));
            let bare = Object::new(id, properties);
            self.objects.push(Arc::new(Object {
                parent,
                model: Some(root),
                parts: node.parts.clone(),
                slots: Vec::new(),
                ..bare
            }));
            ids.push(id);
        }
    }
}
