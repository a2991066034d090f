//! Boxes in which the walker keeps to a plane and is seen from the side.

use crate::geometry::{Bounds, Pose, Vec3, looking, unit};
use crate::scene::{ObjectId, SideOn};

#[derive(Clone, Copy, Debug)]
pub struct SideOnArea {
    pub id: ObjectId,
    /// The plane is this pose's XY.
    pub pose: Pose,
    pub bounds: Bounds,
    /// Where it is seen from, in the world.
    pub eye: Vec3,
}

impl SideOnArea {
    pub(super) fn new(id: ObjectId, pose: Pose, settings: &SideOn, scale: Vec3) -> Self {
        let half_size = settings.bounds().half_size().component_mul(&scale).abs();
        let eye = pose.point(settings.camera.vector().component_mul(&scale));
        Self { id, pose, bounds: Bounds::around(Vec3::zeros(), half_size), eye }
    }

    pub(super) fn contains(&self, point: Vec3, margin: f32) -> bool {
        self.bounds.grown(margin).contains(self.pose.local_point(point))
    }

    /// The plane's normal, on the side that it is seen from.
    pub fn normal(&self) -> Vec3 {
        self.pose.rotation * Vec3::z() * self.pose.local_point(self.eye).z.signum()
    }

    /// Looking at `target` from the area's own point, with the area's own up whichever way gravity goes.
    pub fn camera(&self, target: Vec3) -> Pose {
        Pose::new(self.eye, looking(target - self.eye, self.pose.up()))
    }

    /// The way along the ground that leads to the right of the picture.
    pub(super) fn rightwards(&self, up: Vec3) -> Vec3 {
        let right = self.pose.up().cross(&self.normal());
        let along = unit(up.cross(&self.normal())).unwrap_or(right);
        if along.dot(&right) < -1e-3 { -along } else { along }
    }
}
