//! Moving objects about the tree while they stay where they are in the world, and copying branches of it.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{BodyKind, Layout, Object, ObjectId, Scene};
use crate::checked;
use crate::geometry::{Placement, Pose, Transform, Vec3, is_finite};

/// The transform under `above` that gives this pose and this scale in the world, as far as one without shear can.
fn local_under(above: &Placement, pose: Pose, scale: Vec3) -> Transform {
    let local = above.local(pose, Vec3::repeat(1.0));
    Transform { scale: scale.component_div(&above.child(&local).scale()), ..local }
}

/// The local scale that leaves an object the same size in the world when it turns to `pose`. Under an even scale that is
/// the one that it has.
pub fn kept_scale(above: &Placement, pose: Pose, in_world: Vec3, local: Vec3) -> Vec3 {
    if above.is_even() { local } else { local_under(above, pose, in_world).scale }
}

/// The transform and the shear under `above` that put every point of an object where `own` has it.
pub(super) fn exactly_under(above: &Placement, own: &Placement) -> (Transform, Vec3) {
    let plain = local_under(above, own.pose, own.scale());
    let is_off = (above.child(&plain).stretch - own.stretch).amax() > own.stretch.amax() * 1e-5;
    let sheared = above.affine().inverse().filter(|_| is_off).and_then(|inverse| (inverse * own.affine()).with_shear());
    let (local, shear) = sheared.unwrap_or((plain, Vec3::zeros()));
    (local, shear.map(|part| if part.abs() < 1e-5 { 0.0 } else { part }))
}

/// It stays where it was set in the world.
pub fn attach(scene: &mut Scene, id: ObjectId, parent: Option<ObjectId>) -> Result<()> {
    let above = parent.map(|parent| Layout::set_placement(scene, parent)).unwrap_or_default();
    put_under(scene, id, parent, exactly_under(&above, &Layout::set_placement(scene, id)))
}

fn put_under(scene: &mut Scene, id: ObjectId, parent: Option<ObjectId>, local: (Transform, Vec3)) -> Result<()> {
    ensure!(is_finite(&local.0.scale), "an object that is scaled to nothing cannot be a parent");
    scene.set_parent(id, parent)?;
    let properties = &mut scene.edit(id).context("the object is gone")?.properties;
    properties.set_transform(local.0);
    properties.shear = local.1;
    Ok(())
}

/// What a prop is to belong to, and where that is seen, which the simulation may have changed.
#[derive(Clone, Copy)]
pub struct Holder {
    pub id: ObjectId,
    pub seen: Placement,
}

impl Holder {
    /// Attaches a prop that is seen at `own`. One that a stretched holder would shear is left free instead.
    pub fn take(&self, scene: &mut Scene, prop: ObjectId, own: &Placement) -> Result<()> {
        let local = local_under(&self.seen, own.pose, own.scale());
        let stretch = self.seen.child(&local).stretch;
        if self.seen.is_even() {
            put_under(scene, prop, Some(self.id), exactly_under(&self.seen, own))
        } else if (stretch - own.stretch).amax() <= own.scale().amax() * 0.02 {
            put_under(scene, prop, Some(self.id), (local, Vec3::zeros()))
        } else {
            put_under(scene, prop, None, exactly_under(&Placement::default(), own))
        }
    }
}

/// What a thing belongs to that stands on this surface. A loose body will roll away, and holds nothing.
pub fn holder_of(scene: &Scene, surface: ObjectId) -> Option<ObjectId> {
    let holds = |object: &&Object| object.model.is_none() && object.properties.body != BodyKind::Dynamic;
    scene.lineage(surface).find(holds).map(|holder| holder.id)
}

/// The node `coin` of the model `coin` has had to become `coin 2`. This frees that name for the model's first copy.
pub fn free_number(scene: &mut Scene, owner: ObjectId) {
    let Some(stem) = scene.get(owner).map(|owner| owner.name().to_owned()) else { return };
    let numbered = scene.members(owner).iter().filter(|node| checked::without_number(node.name()) == Some(&stem));
    let [node] = numbered.collect::<Vec<_>>()[..] else { return };
    // A scene file finds a parent by the name that opening gives it.
    let is_parent = scene.owners().any(|other| other.parent == Some(node.id));
    if let Some(index) = scene.index_of(node.id).filter(|_| node.name() == format!("{stem} 2") && !is_parent) {
        let name = scene.names().claim(&format!("{stem} mesh"));
        super::level::follow_renaming(scene, &format!("{stem} 2"), &name);
        Arc::make_mut(&mut scene.objects[index]).properties.name = name;
    }
}

/// Objects with all below them, as they were when they were copied.
#[derive(Clone)]
pub struct Clipping {
    /// No objects, but the force types and stand-ins of the scene that they came from.
    definitions: Scene,
    objects: Vec<Arc<Object>>,
    /// Each with where it was in the world.
    roots: Vec<(ObjectId, Placement)>,
}

impl Clipping {
    pub fn of(scene: &Scene, roots: &[ObjectId]) -> Self {
        let placed = |&id: &ObjectId| (id, Layout::set_placement(scene, id));
        let mut scene = scene.clone();
        roots.iter().for_each(|&root| free_number(&mut scene, root));
        let is_taken = |object: &&Arc<Object>| scene.lineage(object.id).any(|above| roots.contains(&above.id));
        Self {
            definitions: scene.excerpt(&[]),
            objects: scene.objects().iter().filter(is_taken).cloned().collect(),
            roots: roots.iter().map(placed).collect(),
        }
    }

    /// What the scene already has under the same name stays as it is.
    fn bring_definitions(&self, scene: &mut Scene) -> Result<()> {
        let Scene { force_types, stand_ins, sounds, .. } = &self.definitions;
        scene.sounds.extend(sounds.clone());
        for force in self.objects.iter().flat_map(|object| &object.properties.forces) {
            if let (Err(_), Ok(index)) =
                (scene.force_types.index_of(&force.type_name), force_types.index_of(&force.type_name))
            {
                Arc::make_mut(&mut scene.force_types).define(force_types.all()[index].clone())?;
            }
        }
        for (name, stand_in) in stand_ins {
            scene.stand_ins.entry(name.clone()).or_insert_with(|| stand_in.clone());
        }
        Ok(())
    }

    /// Under their old parents, where this scene has those. Returns the copies of the roots.
    pub fn paste(&self, scene: &mut Scene) -> Result<Vec<ObjectId>> {
        let has_start = super::player::start(scene).is_some();
        self.bring_definitions(scene)?;
        self.roots.iter().for_each(|(id, _)| free_number(scene, *id));
        let (copies, mut roots) = (scene.add_copies(&self.objects), Vec::new());
        for (original, copy) in self.objects.iter().zip(copies) {
            if original.properties.start && has_start {
                scene.edit(copy).context("the object is gone")?.properties.start = false;
            }
            if let Some((_, in_world)) = self.roots.iter().find(|(id, _)| *id == original.id) {
                if original.parent.is_some_and(|parent| scene.get(parent).is_none()) {
                    put_under(scene, copy, None, exactly_under(&Placement::default(), in_world))?;
                }
                roots.push(copy);
            }
        }
        Ok(roots)
    }
}
