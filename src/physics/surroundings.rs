//! What the walker, its camera and a teleport arc can run into.

use crate::geometry::{Hit, Nearest, Pose, Ray, Solid, Vec3};
use crate::scene::ObjectId;

/// An obstacle where it is now.
pub struct Placed<'a> {
    pub solid: &'a Solid,
    pub pose: Pose,
    pub carrier: Option<ObjectId>,
}

impl Placed<'_> {
    pub fn contact(&self, point: Vec3, reach: f32) -> Option<Nearest> {
        self.solid.contact(self.pose.local_point(point), reach).map(|nearest| nearest.placed(&self.pose))
    }

    fn first_face(&self, ray: &Ray, reach: f32) -> Option<Hit> {
        let hit = self.solid.cast_ray(&self.pose.inverse().affine().ray(ray), reach)?;
        Some(Hit { normal: self.pose.rotation * hit.normal, ..hit })
    }

    /// Whether the ray meets the front of a face first.
    pub fn faces(&self, ray: &Ray, reach: f32) -> bool {
        self.first_face(ray, reach).is_some_and(|hit| hit.normal.dot(&ray.direction) < 0.0)
    }

    /// The normal is on the side that was hit.
    fn cast_ray(&self, ray: &Ray, reach: f32) -> Option<Hit> {
        let hit = self.first_face(ray, reach)?;
        Some(Hit { normal: hit.normal * -hit.normal.dot(&ray.direction).signum(), ..hit })
    }
}

/// The obstacles in some part of the world.
pub struct Surroundings<'a> {
    pub obstacles: Vec<Placed<'a>>,
}

impl<'a> Surroundings<'a> {
    pub fn contact(&self, point: Vec3, reach: f32) -> Option<(Nearest, &Placed<'a>)> {
        let each = self.obstacles.iter().filter_map(|obstacle| Some((obstacle.contact(point, reach)?, obstacle)));
        each.min_by(|a, b| a.0.distance.total_cmp(&b.0.distance))
    }

    pub fn cast_ray(&self, ray: &Ray, reach: f32) -> Option<(Hit, &Placed<'a>)> {
        let each = self.obstacles.iter().filter_map(|obstacle| Some((obstacle.cast_ray(ray, reach)?, obstacle)));
        each.min_by(|a, b| a.0.distance.total_cmp(&b.0.distance))
    }

    /// How far a ball can go along a ray before it touches something, and where it touches.
    ///
    /// The ball advances by its clearance, so the one closest-point query serves for every kind of solid.
    pub fn cast_ball(&self, ray: &Ray, radius: f32, reach: f32) -> Option<(f32, Nearest, &Placed<'a>)> {
        const MOST_ADVANCES: usize = 48;
        let mut travelled = 0.0;
        for _ in 0..MOST_ADVANCES {
            let (nearest, obstacle) = self.contact(ray.at(travelled), reach - travelled + radius)?;
            let (clearance, closing) = (nearest.distance - radius, -nearest.outward.dot(&ray.direction));
            if clearance < radius * 0.01 {
                return Some((travelled + clearance / closing.max(0.3), nearest, obstacle));
            }
            // Alongside a wall the clearance stays small, and the ball would creep.
            travelled += if closing < 0.05 { clearance.max(radius * 0.3) } else { clearance };
            if travelled > reach {
                return None;
            }
        }
        None
    }

    /// The nearest surface of an obstacle that has the point inside it.
    pub fn way_out(&self, point: Vec3) -> Option<Nearest> {
        let surface = |placed: &Placed| {
            let own = placed.pose.local_point(point);
            // What a large mesh has inside is slow to work out, and seldom needed.
            let side = placed.solid.surface().and_then(|surface| surface.closest_side(own));
            let may_be_inside = side.is_none_or(|(.., is_behind)| is_behind);
            Some(may_be_inside.then(|| placed.solid.nearest(own, f32::MAX))??.placed(&placed.pose))
        };
        self.obstacles.iter().filter_map(surface).find(|nearest| nearest.distance < 0.0)
    }
}
