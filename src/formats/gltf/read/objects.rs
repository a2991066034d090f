//! Sharing a file's nodes out among objects: the model itself, and an attachment for each node with physics of its own.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::Value;

use super::meshes;
use super::nodes::Visit;
use super::{Asset, index_in, list};
use crate::checked;
use crate::forces::ForceTypes;
use crate::formats::gltf::EXTRAS;
use crate::geometry::{Affine, Mesh};
use crate::limits;
use crate::material::Material;
use crate::scene::{
    Attachment, Belongings, Environment, Lighting, Model, Node, Physics, Player, Properties, SkyName, StandIn,
};

pub struct Objects {
    /// Each after its parent.
    pub nodes: Vec<Node>,
    /// The keys of the nodes that are objects, besides those that every node has.
    pub own: HashMap<usize, Properties>,
    pub physics: Physics,
}

impl Objects {
    pub fn new(nodes: Vec<Node>) -> Self {
        Self { nodes, own: HashMap::new(), physics: Physics::default() }
    }

    /// Returns its name, which goes by what is in it, so that two files' stand-ins are never confused.
    pub fn keep(&mut self, mesh: Mesh) -> String {
        let mut digest = DefaultHasher::new();
        (bytemuck::cast_slice::<_, u32>(&mesh.positions), &mesh.triangles).hash(&mut digest);
        let name = format!("mesh {:016x}", digest.finish());
        self.physics.stand_ins.entry(name.clone()).or_insert_with(|| StandIn { mesh: Arc::new(mesh), source: None });
        name
    }

    /// `materials` are by the slots that the parts have so far.
    pub fn into_model(mut self, materials: &BTreeMap<usize, Arc<Material>>, belongings: Belongings) -> Model {
        // Each part with the slots that it uses, and for each of the file's nodes, where it went.
        let mut parts = vec![(Model::default(), HashMap::new())];
        let mut places: Vec<(usize, Option<usize>)> = Vec::new();
        for (index, mut node) in self.nodes.into_iter().enumerate() {
            let (mut part, mut parent) = node.parent.map(|parent| places[parent]).unwrap_or_default();
            let own = self.own.remove(&index);
            if let Some(own) = &own {
                let mut properties = Properties {
                    name: node.name.clone(),
                    visible: !node.is_hidden,
                    light: own.light.or(node.light),
                    start: node.is_start,
                    ..own.clone()
                };
                properties.set_transform(node.transform);
                self.physics.attachments.push(Attachment { properties, model: None, parent: (part, parent) });
                (part, parent) = (parts.len(), None);
                parts.push(Default::default());
                node = Node {
                    name: format!("{} mesh", node.name),
                    parts: node.parts,
                    wires: node.wires,
                    ..Node::default()
                };
            }
            let (model, slots) = &mut parts[part];
            places.push((part, own.is_none().then_some(model.nodes.len())));
            if own.is_none_or(|own| own.shape.is_none() && node.has_meshes()) {
                for own in &mut node.parts {
                    own.slot = *slots.entry(own.slot).or_insert_with_key(|slot| {
                        model.materials.push(materials[slot].clone());
                        model.materials.len() - 1
                    });
                }
                model.nodes.push(Node { parent, ..node });
            }
        }
        let mut models = parts.into_iter().map(|(model, _)| {
            let numbers: HashSet<usize> =
                model.nodes.iter().filter_map(|node| Some(node.identity.as_ref()?.number)).collect();
            let rig = belongings.rig.as_ref().map(|rig| rig.of_nodes(|node| numbers.contains(&node)));
            let rig = rig.filter(|rig| !rig.is_empty()).map(Arc::new);
            Model { belongings: Belongings { rig, ..belongings.clone() }, ..model }
        });
        let whole = models.next().unwrap_or_default();
        for (attachment, model) in
            self.physics.attachments.iter_mut().zip(models).filter(|(_, model)| !model.nodes.is_empty())
        {
            // A shape has no nodes, so one that a file gives some is drawn by those alone.
            (attachment.properties.shape, attachment.model) = (None, Some(Arc::new(model)));
        }
        Model { physics: self.physics, ..whole }
    }
}

/// All of a mesh's triangles as one.
pub fn plain_mesh(asset: &Asset, index: &Value) -> Result<Mesh> {
    let index = index_in(index).context("a shape names no mesh")?;
    let [vertices, triangles] = meshes::stated_size(asset, index)?;
    limits::VERTICES.check(vertices).and(limits::TRIANGLES.check(triangles))?;
    let surfaces = meshes::surfaces(asset, index, None, &Default::default())?;
    Ok(Mesh::merged(surfaces.iter().filter(|(mesh, _)| !mesh.is_wire()).map(|(mesh, _)| (&**mesh, Affine::default()))))
}

/// Takes the objects of Planetoid's own export from its `extras`.
pub fn restore(asset: &Asset, visits: &[Visit], objects: &mut Objects) -> Result<()> {
    let (extras, mut types) = (&asset.json["extras"][EXTRAS], ForceTypes::default());
    objects.physics.player =
        Some(checked::patched(&Player::default(), &checked::keys(extras["player"].clone())).context("its player")?);
    if extras["environment"].is_object() {
        let environment: Environment =
            serde_json::from_value(extras["environment"].clone()).context("its environment")?;
        let sun = serde_json::from_value(extras["sun"].clone()).context("its sun")?;
        let is_built_in = matches!(environment.sky, SkyName::BuiltIn(_));
        objects.physics.lighting = is_built_in.then(|| Lighting::of_keys(environment, sun));
    }
    for defined in list(&extras["force_types"]) {
        let defined: crate::forces::ForceType = serde_json::from_value(defined.clone()).context("its force types")?;
        types.define(defined.clone())?;
        objects.physics.force_types.push(defined);
    }
    let mut names = HashMap::new();
    for (name, mesh) in extras["stand_ins"].as_object().into_iter().flatten() {
        names.insert(name, objects.keep(plain_mesh(asset, mesh)?));
    }
    for (index, keys) in visits
        .iter()
        .enumerate()
        .filter_map(|(index, visit)| Some((index, visit.json["extras"][EXTRAS]["keys"].as_object()?)))
    {
        let mut restore = || {
            let mut properties: Properties = checked::patched(&Properties::named("Object"), keys)?;
            properties.check()?;
            for name in properties.stand_ins() {
                *name = names.get(name).context("it lacks a stand-in")?.clone();
            }
            properties.forces.iter().try_for_each(|force| types.index_of(&force.type_name).map(drop))?;
            objects.physics.has_gravity |= !properties.forces.is_empty();
            anyhow::Ok(properties)
        };
        let properties = restore().with_context(|| format!("node {}", visits[index].index))?;
        objects.own.insert(index, properties);
    }
    Ok(())
}
