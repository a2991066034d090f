//! A place on an object, which goes with the object when that is moved, turned or scaled.

use super::{Layout, ObjectId, Scene};
use crate::geometry::{Placement, Quat, Vec3};

#[derive(Clone, Copy)]
pub struct Perch {
    object: ObjectId,
    local: Vec3,
    was: Placement,
}

impl Perch {
    /// On what the walker would stand on there.
    pub fn at(scene: &Scene, layout: &Layout, point: Vec3) -> Option<Self> {
        let object = layout.nearest_object(scene, point, scene.player.radius())?;
        let was = layout.placement(object);
        Some(Self { object, local: was.affine().inverse()?.point(point), was })
    }

    /// Where it is now, and how it has turned, if it has moved.
    pub fn moved(self, scene: &Scene, layout: &Layout) -> Option<(Vec3, Quat)> {
        scene.get(self.object)?;
        let now = layout.placement(self.object);
        (now != self.was).then(|| (now.point(self.local), now.pose.rotation * self.was.pose.rotation.inverse()))
    }
}
