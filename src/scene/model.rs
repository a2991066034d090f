//! A model as a file gives it, before it is part of a scene.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use super::{Belongings, Light, Lighting, NodeIdentity, Object, ObjectId, Part, Player, Properties, Scene, Slot};
use crate::checked::Names;
use crate::forces::{Force, ForceType};
use crate::geometry::{Mesh, Placement, Transform, Volume};
use crate::material::Material;

#[derive(Clone, Default)]
pub struct Model {
    /// Each after its parent.
    pub nodes: Vec<Node>,
    pub materials: Vec<Arc<Material>>,
    pub source: Option<Source>,
    pub belongings: Belongings,
    /// Its nodes are not all as its rig has them at rest.
    pub has_edited_nodes: bool,
    pub physics: Physics,
}

#[derive(Clone, Default)]
pub struct Node {
    pub name: String,
    pub identity: Option<NodeIdentity>,
    pub parent: Option<usize>,
    pub transform: Transform,
    pub is_hidden: bool,
    pub light: Option<Light>,
    pub is_start: bool,
    pub parts: Vec<Part>,
    pub wires: Vec<Arc<Mesh>>,
}

/// Where a model came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub path: PathBuf,
    /// For a file that brings physics: 0 for the model itself, and from 1 for each of its attachments.
    pub part: Option<usize>,
    /// Its nodes are still as they are in the file.
    pub is_intact: bool,
    /// Of the file, just before it was read.
    pub stamp: Option<FileStamp>,
}

/// What tells one version of a file from the next: its length, and when it was written.
pub type FileStamp = (u64, SystemTime);

/// What a file brings besides its look.
#[derive(Clone, Default)]
pub struct Physics {
    /// Even a gravity of nothing.
    pub has_gravity: bool,
    pub forces: Vec<Force>,
    pub collider_shapes: Vec<Volume>,
    /// Each after its parent.
    pub attachments: Vec<Attachment>,
    pub stand_ins: BTreeMap<String, StandIn>,
    pub force_types: Vec<ForceType>,
    pub player: Option<Player>,
    pub lighting: Option<Lighting>,
}

/// A node with a body or a force of its own, which makes it an object in its own right.
#[derive(Clone)]
pub struct Attachment {
    pub properties: Properties,
    pub model: Option<Arc<Model>>,
    /// The part that it hangs on, and which of that part's nodes, if any.
    pub parent: (usize, Option<usize>),
}

/// A mesh that is not drawn, but pulls or collides.
#[derive(Clone)]
pub struct StandIn {
    pub mesh: Arc<Mesh>,
    pub source: Option<PathBuf>,
}

impl Physics {
    /// Whether it adds nothing to a model's meshes.
    pub fn is_only_look(&self) -> bool {
        self.forces.is_empty() && self.collider_shapes.is_empty() && self.attachments.is_empty()
    }
}

impl Node {
    pub fn has_meshes(&self) -> bool {
        !self.parts.is_empty() || !self.wires.is_empty()
    }
}

impl Model {
    pub fn stand_in(&self) -> StandIn {
        StandIn { mesh: Arc::new(self.merged()), source: self.source.as_ref().map(|source| source.path.clone()) }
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

    /// Says where it and its attachments came from.
    pub fn read_from(mut self, path: PathBuf, stamp: Option<FileStamp>) -> Self {
        let source = |part: Option<usize>| Some(Source { path: path.clone(), part, is_intact: true, stamp });
        self.source = source((!self.physics.is_only_look()).then_some(0));
        for (attachment, part) in self.physics.attachments.iter_mut().zip(1..) {
            attachment.model.iter_mut().for_each(|model| Arc::make_mut(model).source = source(Some(part)));
        }
        self
    }

    /// One part's look alone, for a scene that has the physics written out.
    pub fn part(&self, part: usize) -> Option<Self> {
        let model =
            part.checked_sub(1).map_or(Some(self), |index| self.physics.attachments.get(index)?.model.as_deref())?;
        Some(Self { physics: Physics::default(), ..model.clone() })
    }
}

/// Adds an object, the nodes of its model, and all that the model brings.
pub(super) fn insert(
    scene: &mut Scene,
    mut properties: Properties,
    model: Option<&Model>,
    names: &mut Names,
) -> ObjectId {
    let (id, bare) = (ObjectId::fresh(), Physics::default());
    let physics = model.map_or(&bare, |model| &model.physics);
    properties.forces.extend(physics.forces.iter().cloned());
    if properties.collider_shapes.is_empty() {
        properties.collider_shapes.clone_from(&physics.collider_shapes);
    }
    let mut owner = Object::new(id, properties);
    if let Some(model) = model.filter(|model| !model.materials.is_empty()) {
        owner.slots = model.materials.iter().cloned().map(Slot::new).collect();
    }
    if let Some(model) = model {
        (owner.is_model, owner.has_edited_nodes) = (true, model.has_edited_nodes);
        (owner.source, owner.belongings) = (model.source.clone(), model.belongings.clone());
    }
    scene.objects.push(Arc::new(owner));
    // The place in `objects` of each part's owner, which its nodes follow.
    let mut parts = vec![scene.objects.len() - 1];
    for node in model.iter().flat_map(|model| &model.nodes) {
        let mut properties = Properties {
            visible: !node.is_hidden,
            light: node.light,
            start: node.is_start,
            ..Properties::named(&names.claim(&node.name))
        };
        properties.set_transform(node.transform);
        let parent = Some(scene.objects[parts[0] + node.parent.map_or(0, |parent| parent + 1)].id);
        let bare = Object::new(ObjectId::fresh(), properties);
        scene.objects.push(Arc::new(Object {
            parent,
            model: Some(id),
            identity: node.identity.clone(),
            parts: node.parts.clone(),
            wires: node.wires.clone(),
            slots: Vec::new(),
            ..bare
        }));
    }
    for Attachment { properties, model, parent: (part, node) } in &physics.attachments {
        let (parent, place) = (scene.objects[parts[*part] + node.map_or(0, |node| node + 1)].id, scene.objects.len());
        insert(
            scene,
            Properties { name: names.claim(&properties.name), ..properties.clone() },
            model.as_deref(),
            names,
        );
        Arc::make_mut(&mut scene.objects[place]).parent = Some(parent);
        parts.push(place);
    }
    scene.stand_ins.extend(physics.stand_ins.clone());
    for defined in &physics.force_types {
        // Past the limit on types, the forces of this one are left without effect.
        _ = Arc::make_mut(&mut scene.force_types).define(defined.clone());
    }
    id
}
