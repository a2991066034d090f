//! Which objects the tools work on.

use crate::scene::{Object, ObjectId, Scene};

/// In the order in which they were chosen. The last is the active one, which the inspector shows and the brush paints.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection(Vec<ObjectId>);

impl FromIterator<ObjectId> for Selection {
    fn from_iter<I: IntoIterator<Item = ObjectId>>(ids: I) -> Self {
        let mut seen = std::collections::HashSet::new();
        Self(ids.into_iter().filter(|id| seen.insert(*id)).collect())
    }
}

impl Selection {
    pub fn of(id: ObjectId) -> Self {
        Self(vec![id])
    }

    pub fn all(&self) -> &[ObjectId] {
        &self.0
    }

    pub fn active(&self) -> Option<ObjectId> {
        self.0.last().copied()
    }

    pub fn contains(&self, id: ObjectId) -> bool {
        self.0.contains(&id)
    }

    pub fn toggle(&mut self, id: ObjectId) {
        match self.0.iter().position(|chosen| *chosen == id) {
            Some(index) => _ = self.0.remove(index),
            None => self.0.push(id),
        }
    }

    /// Whether the object is selected, or lies below one that is.
    pub fn covers(&self, scene: &Scene, id: ObjectId) -> bool {
        scene.lineage(id).any(|object| self.contains(object.id))
    }

    /// Those that no other selected object carries along.
    pub fn roots<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = ObjectId> + 'a {
        let is_carried = |id| scene.get(id).and_then(|object| object.parent).is_some_and(|up| self.covers(scene, up));
        self.0.iter().copied().filter(move |&id| !is_carried(id))
    }

    pub fn forget_missing(&mut self, scene: &Scene) {
        self.0.retain(|&id| scene.get(id).is_some());
    }
}

/// What a stroke may reach: one model, or some of its nodes.
#[derive(Clone)]
pub struct PaintScope {
    pub owner: ObjectId,
    roots: Selection,
}

impl PaintScope {
    pub fn whole(owner: ObjectId) -> Self {
        Self { owner, roots: Selection::of(owner) }
    }

    /// What is selected of a model. If none of it is, all of it.
    pub fn selected(scene: &Scene, selection: &Selection, owner: ObjectId) -> Self {
        let is_member = |id: &ObjectId| scene.get(*id).is_some_and(|object| object.owner() == owner);
        let roots: Selection = selection.all().iter().copied().filter(is_member).collect();
        if roots.all().is_empty() { Self::whole(owner) } else { Self { owner, roots } }
    }

    pub fn contains(&self, scene: &Scene, object: &Object) -> bool {
        object.owner() == self.owner && self.roots.covers(scene, object.id)
    }
}
