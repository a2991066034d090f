//! The selection as it was when it was grabbed. Every result is worked out from this, never from the last frame.

use super::Workbench;
use crate::geometry::{Placement, Pose, Transform, Vec3};
use crate::scene::ObjectId;

#[derive(Clone, Copy)]
pub struct Held {
    pub world: Placement,
    pub parent: Placement,
    /// Where it is seen, which for a simulated body is not where it was set.
    pub local: Transform,
}

pub struct Grabbed {
    /// What the hand moves: the one object or, for several, the world's own axes, which take them all along.
    pub whole: Held,
    members: Vec<(ObjectId, Held)>,
}

impl Grabbed {
    /// `None` if nothing that is selected can move.
    pub fn new(bench: &Workbench) -> Option<Self> {
        let scene = bench.scene();
        let hold = |id: ObjectId| {
            let object = scene.get(id).filter(|_| !scene.is_locked(id))?;
            let (world, parent, set) =
                (bench.layout().placement(id), bench.layout().parent_of(object), object.properties.transform());
            let local = if parent.child(&set).pose == world.pose { set } else { parent.local(world.pose, set.scale) };
            Some((id, Held { world, parent, local }))
        };
        let members: Vec<_> = bench.project.selection.roots(scene).filter_map(hold).collect();
        let whole = match members.as_slice() {
            [] => return None,
            [(_, only)] => *only,
            _ => Held { world: Placement::default(), parent: Placement::default(), local: Transform::default() },
        };
        Some(Self { whole, members })
    }

    /// Something in the world that is no object.
    pub fn loose(local: Transform) -> Self {
        let parent = Placement::default();
        Self { whole: Held { world: parent.child(&local), parent, local }, members: Vec::new() }
    }

    /// `factor`, as far as it keeps every scale, or one axis of each, within the user's limits.
    pub fn limit(&self, bench: &Workbench, factor: f32, axis: Option<usize>) -> f32 {
        let sizes =
            self.members.iter().map(|(_, held)| axis.map_or(held.local.scale.amax(), |axis| held.local.scale[axis]));
        sizes.fold(factor, |factor, size| bench.frame_options.limit(factor, size))
    }

    /// Gives the whole a new transform.
    pub fn put(&self, bench: &mut Workbench, whole: Transform) {
        for (id, held) in &self.members {
            let local = if self.members.len() == 1 { whole } else { held.taken_along(&whole) };
            if local.is_sane()
                && let Some(object) = bench.project.document.scene.edit(*id)
            {
                object.properties.set_transform(local);
            }
        }
        bench.project.document.scene.refit_shapes();
    }
}

impl Held {
    /// An object cannot shear, so each of its axes grows by as much as the change stretches that direction.
    fn taken_along(&self, change: &Transform) -> Transform {
        let Pose { rotation, .. } = self.world.pose;
        let growth = Vec3::from_fn(|axis, _| change.scale.component_mul(&(rotation * Vec3::ith(axis, 1.0))).norm());
        let scale =
            if change.scale == Vec3::repeat(1.0) { self.local.scale } else { self.local.scale.component_mul(&growth) };
        self.parent.local(change.pose(self.world.pose), scale)
    }
}
