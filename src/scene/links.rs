//! Linked duplicates: objects that share their mesh and their paint, so that a change to one shows on all.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{Object, ObjectId, Scene};
use crate::paint::Channel;

impl Scene {
    /// The other objects that this one is linked to.
    pub fn twins<'a>(&'a self, owner: &'a Object) -> impl Iterator<Item = &'a Arc<Object>> {
        let candidates = if owner.link.is_some() { self.objects() } else { &[] };
        candidates.iter().filter(|other| other.link == owner.link && other.id != owner.id)
    }

    /// The first of its twins, unless it comes before them all itself. A file holds their paint under that one's name.
    pub fn earlier_twin<'a>(&'a self, owner: &'a Object) -> Option<&'a Arc<Object>> {
        self.twins(owner).next().filter(|first| self.index_of(first.id) < self.index_of(owner.id))
    }

    /// Gives `copy` the mesh and the paint of `original`, from now on.
    pub fn link(&mut self, copy: ObjectId, original: ObjectId) -> Result<()> {
        let form = |id: ObjectId| {
            let parts = |member: &Arc<Object>| member.parts.iter().map(|part| part.slot).collect::<Vec<_>>();
            let members = self.members(id);
            members.first().map(|owner| (owner.slots.len(), members[1..].iter().map(parts).collect::<Vec<_>>()))
        };
        ensure!(
            form(copy).is_some() && form(copy) == form(original),
            "only objects of the same model or shape can be linked"
        );
        let link = *self.edit(original).context("the object is gone")?.link.get_or_insert_with(ObjectId::fresh);
        self.edit(copy).context("the object is gone")?.link = Some(link);
        self.share(original);
        Ok(())
    }

    /// Hands an object's shape, meshes and paint to its twins.
    pub fn share(&mut self, owner: ObjectId) {
        let twins: Vec<ObjectId> =
            self.get(owner).into_iter().flat_map(|owner| self.twins(owner)).map(|twin| twin.id).collect();
        let originals = if twins.is_empty() { Vec::new() } else { self.members(owner).to_vec() };
        for first in twins.into_iter().filter_map(|twin| self.index_of(twin)).collect::<Vec<_>>() {
            for (member, original) in self.objects[first..].iter_mut().zip(&originals) {
                if original.model.is_none() {
                    let twin = Arc::make_mut(member);
                    (twin.properties.shape, twin.slots, twin.channels) =
                        (original.properties.shape, original.slots.clone(), original.channels.clone());
                } else if !member.has_same_meshes(original) {
                    Arc::make_mut(member).parts.clone_from(&original.parts);
                }
            }
        }
    }

    /// Changes an object's paint, and with it that of its twins.
    pub fn edit_paint<T>(
        &mut self,
        owner: ObjectId,
        change: impl FnOnce(&mut Vec<Arc<Channel>>) -> Result<T>,
    ) -> Result<T> {
        let result = change(&mut self.edit(owner).context("the object is gone")?.channels);
        self.share(owner);
        result
    }

    pub fn edit_channel<T>(
        &mut self,
        owner: ObjectId,
        name: &str,
        change: impl FnOnce(&mut Channel) -> Result<T>,
    ) -> Result<T> {
        self.edit_paint(owner, |channels| {
            change(Arc::make_mut(
                channels.iter_mut().find(|channel| channel.name == name).context("the channel is gone")?,
            ))
        })
    }
}
