//! A scene's objects in the order of its tree, each found quickly by its id.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::{Object, ObjectId};

/// It reads as a slice. An object may be changed through that, but not its id or its place.
#[derive(Clone, Default)]
pub struct Objects {
    list: Vec<Arc<Object>>,
    /// Shared by the clones of a scene until one of them adds, removes or moves an object.
    places: Arc<foldhash::HashMap<ObjectId, usize>>,
}

impl Objects {
    pub fn place_of(&self, id: ObjectId) -> Option<usize> {
        self.places.get(&id).copied()
    }

    pub fn push(&mut self, object: Arc<Object>) {
        Arc::make_mut(&mut self.places).insert(object.id, self.list.len());
        self.list.push(object);
    }

    pub fn retain(&mut self, keep: impl FnMut(&Arc<Object>) -> bool) {
        *self = std::mem::take(&mut self.list).into_iter().filter(keep).collect();
    }

    /// Moves the last `count` objects so that they begin at `place`.
    pub fn move_last_to(&mut self, count: usize, place: usize) {
        let mut list = std::mem::take(&mut self.list);
        list[place..].rotate_right(count);
        *self = list.into_iter().collect();
    }
}

impl FromIterator<Arc<Object>> for Objects {
    fn from_iter<I: IntoIterator<Item = Arc<Object>>>(objects: I) -> Self {
        let list: Vec<Arc<Object>> = objects.into_iter().collect();
        let places = list.iter().enumerate().map(|(place, object)| (object.id, place)).collect();
        Self { list, places: Arc::new(places) }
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
        &mut self.list
    }
}
