//! Keeping rapier from meshes that lie in each other.
//!
//! It holds a contact for each pair of triangles that are near each other, and there can be as many of those as the
//! product of the two meshes' sizes.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parry3d::bounding_volume::BoundingVolume;
use parry3d::shape::TriMesh;
use rapier3d::geometry::SolverFlags;
use rapier3d::math::Pose;
use rapier3d::pipeline::{PairFilterContext, PhysicsHooks};

const MOST_NEAR_PAIRS: usize = 100_000;

/// For one step. Two meshes pass through each other if it has no room left for their near pairs of triangles.
pub struct MeshContactBudget {
    reach: f32,
    room: AtomicUsize,
}

impl MeshContactBudget {
    /// rapier expects a contact from `reach` metres away.
    pub fn new(reach: f32) -> Self {
        Self { reach, room: AtomicUsize::new(MOST_NEAR_PAIRS) }
    }

    fn admits(&self, this: &TriMesh, that: &TriMesh, this_to_that: &Pose) -> bool {
        let around_that = that.local_aabb().transform_by(&this_to_that.inverse()).loosened(self.reach);
        let mut room = self.room.load(Relaxed);
        for triangle in this.bvh().intersect_aabb(&around_that) {
            let around = this.triangle(triangle).aabb(this_to_that).loosened(self.reach);
            let near_pairs = that.bvh().intersect_aabb(&around).count();
            let Some(left) = room.checked_sub(near_pairs) else { return false };
            room = left;
        }
        self.room.store(room, Relaxed);
        true
    }
}

impl PhysicsHooks for MeshContactBudget {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [this, that] = [pair.collider1, pair.collider2].map(|handle| &pair.colliders[handle]);
        let meshes = this.shape().as_trimesh().zip(that.shape().as_trimesh());
        let this_to_that = that.position().inv_mul(this.position());
        meshes.is_none_or(|(this, that)| self.admits(this, that, &this_to_that)).then(SolverFlags::default)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Shape, Solid};

    #[test]
    fn all_meshes_share_one_steps_room_and_those_that_are_apart_take_none() {
        let speck = Solid::of_mesh(&Shape::Box { size: [0.01; 3] }.mesh()).unwrap();
        let (mesh, budget) = (speck.collider().as_trimesh().unwrap(), MeshContactBudget::new(0.02));
        let admitted = (0..1000).filter(|_| budget.admits(mesh, mesh, &Pose::IDENTITY)).count();
        assert_eq!(admitted, MOST_NEAR_PAIRS / (12 * 12));
        assert!(budget.admits(mesh, mesh, &Pose::translation(1.0, 0.0, 0.0)));
    }
}
