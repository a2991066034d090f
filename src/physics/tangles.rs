//! Keeping rapier from two meshes that lie in each other.
//!
//! It holds a contact for each pair of triangles that are near each other, and there can be as many of those as the
//! product of the two meshes' sizes.

use parry3d::bounding_volume::BoundingVolume;
use parry3d::shape::TriMesh;
use rapier3d::geometry::SolverFlags;
use rapier3d::math::Pose;
use rapier3d::pipeline::{PairFilterContext, PhysicsHooks};

const MOST_NEAR_PAIRS: usize = 50_000;

/// Lets two meshes pass through each other for as long as too many of their triangles are near.
pub struct Untangler {
    /// In metres, the distance from which rapier expects a contact.
    pub reach: f32,
}

impl Untangler {
    fn are_tangled(&self, this: &TriMesh, that: &TriMesh, this_to_that: &Pose) -> bool {
        let around_that = that.local_aabb().transform_by(&this_to_that.inverse()).loosened(self.reach);
        let mut pairs = 0;
        this.bvh().intersect_aabb(&around_that).any(|triangle| {
            pairs +=
                that.bvh().intersect_aabb(&this.triangle(triangle).aabb(this_to_that).loosened(self.reach)).count();
            pairs > MOST_NEAR_PAIRS
        })
    }
}

impl PhysicsHooks for Untangler {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [this, that] = [pair.collider1, pair.collider2].map(|handle| &pair.colliders[handle]);
        let meshes = this.shape().as_trimesh().zip(that.shape().as_trimesh());
        let this_to_that = that.position().inv_mul(this.position());
        let is_tangled = meshes.is_some_and(|(this, that)| self.are_tangled(this, that, &this_to_that));
        (!is_tangled).then(SolverFlags::default)
    }
}
