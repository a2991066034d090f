//! A scene's objects in the order of its tree, each found quickly by its id.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

use super::{Object, ObjectId, Scenery};

/// It reads as a slice. An object may be changed through that, but not its id or its place.
#[derive(Clone, Default)]
pub struct Objects {
    list: Arc<Vec<Arc<Object>>>,
    /// Shared by the clones of a scene until one of them adds, removes or moves an object.
    places: Arc<foldhash::HashMap<ObjectId, usize>>,
    scenery: OnceLock<Arc<Scenery>>,
    /// The places of the notable owners that have paint or a rig.
    elaborate: OnceLock<Arc<[usize]>>,
    /// From before the last change, which has probably left it as it was.
    earlier_scenery: Option<Arc<Scenery>>,
}

impl Objects {
    pub fn place_of(&self, id: ObjectId) -> Option<usize> {
        self.places.get(&id).copied()
    }

    pub fn scenery(&self) -> &Arc<Scenery> {
        self.scenery.get_or_init(|| Scenery::of(&self.list, self.earlier_scenery.as_ref()))
    }

    pub fn elaborate(&self) -> &[usize] {
        let is_elaborate =
            |own: &Object| own.model.is_none() && (!own.paint.channels.is_empty() || own.belongings.rig.is_some());
        self.elaborate.get_or_init(|| {
            self.scenery().notable.iter().copied().filter(|&place| is_elaborate(&self.list[place])).collect()
        })
    }

    /// Whether neither has changed since one was cloned from the other.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.list, &other.list)
    }

    fn list_mut(&mut self) -> &mut Vec<Arc<Object>> {
        self.earlier_scenery = self.scenery.take().or(self.earlier_scenery.take());
        self.elaborate.take();
        Arc::make_mut(&mut self.list)
    }

    pub fn push(&mut self, object: Arc<Object>) {
        Arc::make_mut(&mut self.places).insert(object.id, self.list.len());
        self.list_mut().push(object);
    }

    pub fn retain(&mut self, keep: impl FnMut(&Arc<Object>) -> bool) {
        *self = std::mem::take(self.list_mut()).into_iter().filter(keep).collect();
    }

    /// Moves the last `count` objects so that they begin at `place`.
    pub fn move_last_to(&mut self, count: usize, place: usize) {
        let mut list = std::mem::take(self.list_mut());
        list[place..].rotate_right(count);
        *self = list.into_iter().collect();
    }
}

impl FromIterator<Arc<Object>> for Objects {
    fn from_iter<I: IntoIterator<Item = Arc<Object>>>(objects: I) -> Self {
        let list: Vec<Arc<Object>> = objects.into_iter().collect();
        let places = list.iter().enumerate().map(|(place, object)| (object.id, place)).collect();
        Self { list: Arc::new(list), places: Arc::new(places), ..Self::default() }
    }
}

impl Deref for Objects {
    type Target = [Arc<Object>];

    fn deref(&self) -> &Self::Target {
        &self.list
    }
}

impl DerefMut for Objects {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.list_mut()
    }
}
