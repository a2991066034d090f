//! The scene with its past: one open transaction, undo and redo.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;

use super::{EditKind, Object, Scene};
use crate::scene::{limits, player};

/// Edits that carry the same group, such as the frames of one drag of a slider, make one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UndoGroup(u64);

impl UndoGroup {
    pub fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

struct Step {
    kind: EditKind,
    scene: Scene,
    bytes: usize,
    group: Option<UndoGroup>,
}

pub struct Document {
    pub scene: Scene,
    past: VecDeque<Step>,
    future: Vec<Step>,
    /// The scene as it was when the open transaction began.
    open: Option<Scene>,
    budget: usize,
}

impl Document {
    pub fn new(scene: Scene) -> Self {
        Self { scene, past: VecDeque::new(), future: Vec::new(), open: None, budget: usize::MAX }
    }

    pub fn begin(&mut self) {
        self.open.get_or_insert_with(|| self.scene.clone());
    }

    pub fn roll_back(&mut self) {
        if let Some(before) = self.open.take() {
            self.scene = before;
        }
    }

    pub fn is_in_transaction(&self) -> bool {
        self.open.is_some()
    }

    /// Ends the transaction. One that changed nothing leaves no step, and one that no file could hold is rolled back.
    pub fn commit(&mut self, kind: EditKind, group: Option<UndoGroup>) -> Result<()> {
        let Some(mut before) = self.open.take().filter(|before| !before.is_same(&self.scene)) else { return Ok(()) };
        player::carry_start(&mut self.scene, &before);
        // A scene that has been opened was checked by its reader, and has nothing in common with the one before.
        if kind != EditKind::Open
            && let Err(error) = limits::check_limits(&self.scene, &before)
        {
            self.scene = before;
            return Err(error);
        }
        let continues = |step: &mut Step| group.is_some() && (step.group, step.kind) == (group, kind);
        if let Some(step) = self.past.pop_back_if(continues) {
            before = step.scene;
        }
        self.future.clear();
        self.past.push_back(Step { kind, bytes: bytes_beyond(&before, &self.scene), scene: before, group });
        self.trim();
        Ok(())
    }

    /// Steps are forgotten, oldest first, when what only they keep alive outgrows this. The last is always kept.
    pub fn limit_to(&mut self, bytes: usize) {
        if std::mem::replace(&mut self.budget, bytes) != bytes {
            self.trim();
        }
    }

    fn trim(&mut self) {
        while self.past.len() > 1 && self.kept_bytes() > self.budget {
            self.past.pop_front();
        }
    }

    fn kept_bytes(&self) -> usize {
        self.past.iter().map(|step| step.bytes).sum()
    }

    /// What the budget binds, since the last step is always kept.
    #[cfg(feature = "internals")]
    pub fn bytes_before_last_step(&self) -> usize {
        self.past.iter().rev().skip(1).map(|step| step.bytes).sum()
    }

    pub fn undo_label(&self) -> Option<&'static str> {
        self.past.back().map(|step| step.kind.label())
    }

    pub fn redo_label(&self) -> Option<&'static str> {
        self.future.last().map(|step| step.kind.label())
    }

    pub fn undo(&mut self) -> Option<EditKind> {
        let mut step = self.past.pop_back()?;
        std::mem::swap(&mut step.scene, &mut self.scene);
        self.future.push(Step { group: None, ..step });
        self.future.last().map(|step| step.kind)
    }

    pub fn redo(&mut self) -> Option<EditKind> {
        let mut step = self.future.pop()?;
        std::mem::swap(&mut step.scene, &mut self.scene);
        self.past.push_back(step);
        self.past.back().map(|step| step.kind)
    }
}

/// Roughly the memory that `old` holds and `new` does not.
fn bytes_beyond(old: &Scene, new: &Scene) -> usize {
    let of_object = |old: &Object| {
        let new = new.get(old.id);
        if new.is_some_and(|new| std::ptr::eq(old, new)) {
            return size_of::<usize>();
        }
        let meshes =
            old.meshes().filter(|_| new.is_none_or(|new| !old.has_same_meshes(new))).map(|mesh| mesh.byte_size());
        let paint = [old.paint.bytes_beyond(new.map(|new| &*new.paint))];
        let images = old.slots.iter().filter(|_| new.is_none()).flat_map(|slot| slot.material.images());
        size_of::<Object>() + meshes.chain(paint).chain(images.map(|image| image.pixels.len())).sum::<usize>()
    };
    let sky = old.lighting.sky.image().filter(|_| old.lighting.sky != new.lighting.sky);
    old.objects().iter().map(|object| of_object(object)).chain(sky.map(|image| image.byte_size())).sum()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::paint::{Channel, Role};
    use crate::scene::{ObjectId, Properties};

    fn document() -> (Document, ObjectId) {
        let mut scene = Scene::default();
        let id = scene.add(Properties::named("Thing"), None);
        (Document::new(scene), id)
    }

    fn edit(document: &mut Document, id: ObjectId, group: Option<UndoGroup>, change: impl FnOnce(&mut Object)) {
        document.begin();
        change(document.scene.edit(id).unwrap());
        document.commit(EditKind::Change, group).unwrap();
    }

    #[test]
    fn one_gesture_is_one_step_and_no_change_is_none() {
        let (mut document, id) = document();
        edit(&mut document, id, None, |_| {});
        assert_eq!(document.undo_label(), None);
        for (mass, group) in [(2.0, 1), (3.0, 1), (4.0, 2)] {
            edit(&mut document, id, Some(UndoGroup(group)), |object| object.properties.mass = mass);
        }
        let masses: Vec<_> =
            std::iter::from_fn(|| document.undo().map(|_| document.scene.get(id).unwrap().properties.mass)).collect();
        assert_eq!(masses, [3.0, 1.0]);
    }

    #[test]
    fn five_hundred_strokes_at_4096_stay_within_the_budget() {
        let (mut document, id) = document();
        document.limit_to(4 << 20);
        let mut tiles = Vec::new();
        for stroke in 0..500 {
            edit(&mut document, id, None, |object| {
                let paint = Arc::make_mut(&mut object.paint);
                if paint.channels.is_empty() {
                    paint.add_canvas(Channel::new("mask", Role::Free, vec![[4096; 2]])).unwrap();
                }
                let rasters = &mut paint.layers.get_mut(paint.layers.top()[0].id).unwrap().sheets[0].rasters;
                let tile = Arc::new([[stroke as u8, 0, 0, 255]; 4096]);
                tiles.push(Arc::downgrade(&tile));
                Arc::make_mut(&mut rasters[0]).set_tile(0, tile);
            });
        }
        let alive = tiles.iter().filter(|tile| tile.strong_count() > 0).count();
        assert!(alive > 50 && alive * (16384 + 4096 * 8) <= document.budget + (64 << 10), "{alive}");
    }
}
