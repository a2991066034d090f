//! What play has changed about the scene: what is there, and how forces are set. The scene itself stays as it is.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use crate::forces::Force;
use crate::scene::{Action, BodyKind, LevelRole, Object, ObjectId, Presence, Scene};

#[derive(Default)]
pub struct Changes {
    pub presence: Arc<Presence>,
    /// By their object and their index.
    forces: BTreeMap<(ObjectId, usize), Force>,
    /// Hidden objects that an action shows. Unlike other hidden ones, they neither collide nor act until then.
    awaited: HashSet<ObjectId>,
    /// The scene as it was last seen, and as the physics is to have it.
    played: Option<(Scene, Scene)>,
}

impl Changes {
    pub fn is_present(&self, id: ObjectId) -> bool {
        self.presence.get(&id).copied().unwrap_or(!self.awaited.contains(&id))
    }

    /// Whether the physics has yet to take one of them on.
    pub fn are_news(&self) -> bool {
        self.played.is_none()
    }

    /// What is attached to it goes with it, and comes back as the scene has it.
    pub fn set_present(&mut self, scene: &Scene, id: ObjectId, is_present: bool, spares: &HashSet<ObjectId>) {
        let presence = Arc::make_mut(&mut self.presence);
        let is_affected = |own: &&Arc<Object>| own.id == id || own.model.is_none() && scene.is_within(own.id, id);
        for object in scene.notable().filter(is_affected).filter(|object| !spares.contains(&object.id)) {
            match is_present && object.id != id {
                true => presence.remove(&object.id),
                false => presence.insert(object.id, is_present),
            };
            self.played.take_if(|_| object.properties.body != BodyKind::None && !is_fixed_pickup(object));
        }
    }

    pub fn change_force(&mut self, owner: &Object, index: usize, change: impl FnOnce(&Force) -> Option<Force>) {
        let Some(now) = self.forces.get(&(owner.id, index)).or(owner.properties.forces.get(index)) else { return };
        if let Some(changed) = change(now).filter(|changed| changed != now) {
            self.forces.insert((owner.id, index), changed);
            self.played = None;
        }
    }

    /// The scene with these changes, and with no body for what the walker is to pass through.
    pub fn applied_to(&mut self, scene: &Scene) -> &Scene {
        let known = self.played.take().filter(|(seen, _)| seen.is_same_but_paint_and_light(scene));
        let played = known.map_or_else(|| self.apply(scene), |(_, played)| played);
        &self.played.insert((scene.clone(), played)).1
    }

    fn apply(&mut self, scene: &Scene) -> Scene {
        let actions = scene.notable_owners().flat_map(|owner| owner.properties.actions());
        let shown = actions.filter(|action| matches!(action, Action::Show { .. }));
        let targets = shown.filter_map(|action| scene.find(action.target()?).ok());
        self.awaited = targets.filter(|target| !target.properties.visible).map(|target| target.id).collect();
        let mut played = scene.clone();
        let is_passable = |owner: &&Arc<Object>| is_fixed_pickup(owner) || !self.is_present(owner.id);
        for owner in scene.notable_owners().filter(is_passable).filter(|owner| owner.properties.body != BodyKind::None)
        {
            played.edit(owner.id).into_iter().for_each(|own| own.properties.body = BodyKind::None);
        }
        for (&(id, index), force) in self.forces.iter().filter(|((id, _), force)| scene.check_force(*id, force).is_ok())
        {
            played
                .edit(id)
                .and_then(|owner| owner.properties.forces.get_mut(index))
                .into_iter()
                .for_each(|own| own.clone_from(force));
        }
        played
    }
}

fn is_fixed_pickup(object: &Object) -> bool {
    object.properties.role == Some(LevelRole::Pickup) && object.properties.body == BodyKind::Fixed
}
