//! Moving objects about the tree while they stay where they are in the world, and copying branches of it.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{BodyKind, Layout, Object, ObjectId, Scene};
use crate::checked;
use crate::geometry::{Transform, Vec3, is_finite};

/// It stays where it is in the world, as far as a scale without shear allows.
pub fn attach(scene: &mut Scene, id: ObjectId, parent: Option<ObjectId>) -> Result<()> {
    let own = Layout::set_placement(scene, id);
    let above = parent.map(|parent| Layout::set_placement(scene, parent)).unwrap_or_default();
    let mut local = above.local(own.pose, Vec3::repeat(1.0));
    local.scale = own.scale().component_div(&above.child(&local).scale());
    ensure!(is_finite(&local.scale), "an object that is scaled to nothing cannot be a parent");
    scene.set_parent(id, parent)?;
    scene.edit(id).context("the object is gone")?.properties.set_transform(local);
    Ok(())
}

/// What a thing belongs to that stands on this surface. A loose body will roll away, and holds nothing.
pub fn holder_of(scene: &Scene, surface: ObjectId) -> Option<ObjectId> {
    let holds = |object: &&Object| object.model.is_none() && object.properties.body != BodyKind::Dynamic;
    scene.lineage(surface).find(holds).map(|holder| holder.id)
}

/// A model's node that is named after it has had to take a number. This frees those numbers for the model's copies.
pub fn free_numbers(scene: &mut Scene, owner: ObjectId) {
    let Some(name) = scene.get(owner).map(|owner| owner.name().to_owned()) else { return };
    let (stem, mut names) = (checked::without_number(&name).unwrap_or(&name), scene.names());
    // A scene file finds a parent by the name that opening gives it.
    let parents: Vec<ObjectId> = scene.owners().filter_map(|other| other.parent).collect();
    for node in scene.objects.iter_mut().filter(|node| node.model == Some(owner) && !parents.contains(&node.id)) {
        if checked::without_number(node.name()) == Some(stem) {
            Arc::make_mut(node).properties.name = names.claim(&format!("{stem} mesh"));
        }
    }
}

/// Objects with all below them, as they were when they were copied.
#[derive(Clone)]
pub struct Clipping {
    /// No objects, but the force types and stand-ins of the scene that they came from.
    definitions: Scene,
    objects: Vec<Arc<Object>>,
    /// Each with where it was in the world.
    roots: Vec<(ObjectId, Transform)>,
}

impl Clipping {
    pub fn of(scene: &Scene, roots: &[ObjectId]) -> Self {
        let is_taken = |object: &&Arc<Object>| scene.lineage(object.id).any(|above| roots.contains(&above.id));
        let placed = |&id: &ObjectId| {
            let placement = Layout::set_placement(scene, id);
            (id, Transform { scale: placement.scale(), ..Transform::even(placement.pose, 1.0) })
        };
        Self {
            definitions: scene.excerpt(&[]),
            objects: scene.objects().iter().filter(is_taken).cloned().collect(),
            roots: roots.iter().map(placed).collect(),
        }
    }

    /// Under their old parents, where this scene has those. Returns the copies of the roots.
    pub fn paste(&self, scene: &mut Scene) -> Result<Vec<ObjectId>> {
        let has_start = super::player::start(scene).is_some();
        scene.merge(&self.definitions)?;
        self.roots.iter().for_each(|(id, _)| free_numbers(scene, *id));
        let (copies, mut roots) = (scene.add_copies(&self.objects), Vec::new());
        for (original, copy) in self.objects.iter().zip(copies) {
            if original.properties.start && has_start {
                scene.edit(copy).context("the object is gone")?.properties.start = false;
            }
            if let Some((_, in_world)) = self.roots.iter().find(|(id, _)| *id == original.id) {
                if original.parent.is_some_and(|parent| scene.get(parent).is_none()) {
                    scene.set_parent(copy, None)?;
                    scene.edit(copy).context("the object is gone")?.properties.set_transform(*in_world);
                }
                roots.push(copy);
            }
        }
        roots.iter().for_each(|&root| free_numbers(scene, root));
        Ok(roots)
    }
}
