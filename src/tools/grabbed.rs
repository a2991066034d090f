//! An object as it was when it was grabbed. Every result is worked out from this, never from the last frame.

use super::Workbench;
use crate::geometry::{Placement, Transform};
use crate::scene::ObjectId;

#[derive(Clone, Copy)]
pub struct Grabbed {
    pub id: ObjectId,
    pub world: Placement,
    pub parent: Placement,
    /// Where it is seen, which for a simulated body is not where it was set.
    pub local: Transform,
}

impl Grabbed {
    pub fn new(bench: &Workbench, id: ObjectId) -> Option<Self> {
        let object = bench.document.scene.get(id).filter(|_| !bench.document.scene.is_locked(id))?;
        let (world, parent, set) =
            (bench.layout.placement(id), bench.layout.parent_of(object), object.properties.transform());
        let local = if parent.child(&set).pose == world.pose { set } else { parent.local(world.pose, set.scale) };
        Some(Self { id, world, parent, local })
    }

    pub fn put(&self, bench: &mut Workbench, local: Transform) {
        let is_sane = local.position.iter().chain(&local.scale).all(|value| value.abs() < crate::checked::LARGEST);
        if is_sane && let Some(object) = bench.document.scene.edit(self.id) {
            object.properties.set_transform(local);
            bench.document.scene.refit_shapes();
        }
    }
}
