//! Linked duplicates: objects that share their mesh and their paint, so that a change to one shows on all.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{Object, ObjectId, Scene};
use crate::paint::PaintStack;

/// The other objects that this one is linked to.
pub fn twins<'a>(scene: &'a Scene, owner: &'a Object) -> impl Iterator<Item = &'a Arc<Object>> {
    let candidates = if owner.link.is_some() { scene.objects() } else { &[] };
    candidates.iter().filter(|other| other.link == owner.link && other.id != owner.id)
}

/// The first of its twins, unless it comes before them all itself. A file holds their paint under that one's name.
pub fn earlier_twin<'a>(scene: &'a Scene, owner: &'a Object) -> Option<&'a Arc<Object>> {
    twins(scene, owner).next().filter(|first| scene.index_of(first.id) < scene.index_of(owner.id))
}

/// Gives `copy` the mesh and the paint of `original`, from now on.
pub fn link(scene: &mut Scene, copy: ObjectId, original: ObjectId) -> Result<()> {
    let form = |id: ObjectId| {
        let parts = |member: &Arc<Object>| member.parts.iter().map(|part| part.slot).collect::<Vec<_>>();
        let members = scene.members(id);
        members.first().map(|owner| (owner.slots.len(), members[1..].iter().map(parts).collect::<Vec<_>>()))
    };
    ensure!(
        form(copy).is_some() && form(copy) == form(original),
        "only objects of the same model or shape can be linked"
    );
    let link = *scene.edit(original).context("the object is gone")?.link.get_or_insert_with(ObjectId::fresh);
    scene.edit(copy).context("the object is gone")?.link = Some(link);
    share(scene, original);
    Ok(())
}

/// Hands an object's shape, meshes and paint to its twins.
pub fn share(scene: &mut Scene, owner: ObjectId) {
    let twins: Vec<ObjectId> =
        scene.get(owner).into_iter().flat_map(|owner| twins(scene, owner)).map(|twin| twin.id).collect();
    let originals = if twins.is_empty() { Vec::new() } else { scene.members(owner).to_vec() };
    for first in twins.into_iter().filter_map(|twin| scene.index_of(twin)).collect::<Vec<_>>() {
        for (member, original) in scene.objects[first..].iter_mut().zip(&originals) {
            if original.model.is_none() {
                let twin = Arc::make_mut(member);
                (twin.properties.shape, twin.slots, twin.paint) =
                    (original.properties.shape, original.slots.clone(), original.paint.clone());
            } else if !member.has_same_meshes(original) {
                Arc::make_mut(member).parts.clone_from(&original.parts);
            }
        }
    }
}

/// Changes an object's paint, and with it that of its twins.
pub fn edit_paint<T>(
    scene: &mut Scene,
    owner: ObjectId,
    change: impl FnOnce(&mut PaintStack) -> Result<T>,
) -> Result<T> {
    let result = change(Arc::make_mut(&mut scene.edit(owner).context("the object is gone")?.paint));
    share(scene, owner);
    result
}
