//! Soft lines on a surface, summed at any site: a mesh's folds, or the ways that water has run.

use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::Site;
use crate::geometry::{Bounds, Vec3};

pub struct Track {
    pub ends: [Vec3; 2],
    pub radius: f32,
    /// What it adds along its middle, if it is long or is one of a chain.
    pub weight: f32,
    /// It does not show on the other side of a thin wall.
    pub normal: Vec3,
}

pub struct Tracks {
    all: Vec<Track>,
    tree: Bvh,
}

impl Tracks {
    pub fn new(all: Vec<Track>) -> Self {
        let boxes: Vec<_> = all.iter().map(|track| Bounds::of(track.ends).grown(track.radius).into()).collect();
        Self { tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes), all }
    }

    pub fn sum_at(&self, site: &Site) -> f32 {
        let place = Bounds::of([site.point]).into();
        let near = self.tree.intersect_aabb(&place).map(|leaf| &self.all[leaf as usize]);
        near.filter(|track| track.normal.dot(&site.normal) > -0.3).map(|track| track.at(site.point)).sum()
    }
}

impl Track {
    /// The integral along it of (1 - d²)², where d is the distance in radii. Being an integral, it is the same however a
    /// line is cut into tracks.
    fn at(&self, point: Vec3) -> f32 {
        let (start, way) = ((self.ends[0] - point) / self.radius, (self.ends[1] - self.ends[0]) / self.radius);
        let length = way.norm().max(1e-12);
        let from = start.dot(&way) / length;
        let room = 1.0 - (start.norm_squared() - from * from);
        if room <= 0.0 {
            return 0.0;
        }
        let integral = |along: f32| {
            let along = along.clamp(-room.sqrt(), room.sqrt());
            along * (room * room + along * along * (along * along / 5.0 - room * 2.0 / 3.0))
        };
        (integral(from + length) - integral(from)) * self.weight * 15.0 / 16.0
    }
}
