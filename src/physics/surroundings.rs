//! What the walker, its camera and a teleport arc can run into.

use super::mover::Mount;
use super::{STEP, World};
use crate::geometry::{Hit, Nearest, Pose, Ray, Solid, Vec3};
use crate::scene::ObjectId;

/// An obstacle where it is now.
pub struct Placed<'a> {
    solid: &'a Solid,
    pose: Pose,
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
            (travelled <= reach).then_some(())?;
        }
        None
    }
}

impl World {
    pub(super) fn around(&self, point: Vec3, reach: f32) -> Surroundings<'_> {
        let placed = self.obstacles.values().map(|obstacle| Placed {
            solid: &obstacle.solid,
            pose: self.pose_on(&obstacle.mount),
            carrier: obstacle.mount.carrier,
        });
        let is_near = |placed: &Placed| {
            placed.solid.bounds().grown(reach).contains(placed.pose.local_point(point)) && !self.is_held(placed.carrier)
        };
        Surroundings { obstacles: placed.filter(is_near).collect() }
    }

    /// The first obstacle on a ray of unit direction.
    pub fn cast_ray(&self, ray: &Ray, reach: f32) -> Option<Hit> {
        self.around(ray.at(reach / 2.0), reach / 2.0).cast_ray(ray, reach).map(|(hit, _)| hit)
    }

    /// How far a ball gets along a ray of unit direction, up to `reach`.
    pub fn free_way(&self, ray: &Ray, radius: f32, reach: f32) -> f32 {
        let around = self.around(ray.at(reach / 2.0), reach / 2.0 + radius);
        let by_ray = around.cast_ray(ray, reach).map_or(reach, |(hit, _)| hit.distance - radius);
        around.cast_ball(ray, radius, reach).map_or(by_ray, |(way, ..)| way.min(by_ray)).max(0.0)
    }

    /// The distance to the nearest obstacle, up to `reach`.
    pub fn clearance(&self, point: Vec3, reach: f32) -> f32 {
        self.around(point, reach).contact(point, reach).map_or(reach, |(nearest, _)| nearest.distance)
    }

    /// The nearest surface of an obstacle that has the point inside it.
    pub(super) fn way_out(&self, point: Vec3) -> Option<Nearest> {
        let surface = |placed: &Placed| {
            Some(placed.solid.nearest(placed.pose.local_point(point), f32::MAX)?.placed(&placed.pose))
        };
        self.around(point, 0.0).obstacles.iter().filter_map(surface).find(|nearest| nearest.distance < 0.0)
    }

    /// How the last step moved whatever rides on this carrier.
    pub(super) fn last_motion(&self, carrier: Option<ObjectId>) -> Option<(Pose, Pose)> {
        self.mover(carrier?).map(|mover| (mover.previous, mover.pose)).filter(|(from, to)| from != to)
    }

    pub(super) fn velocity_at(&self, carrier: Option<ObjectId>, point: Vec3) -> Vec3 {
        self.last_motion(carrier)
            .map_or_else(Vec3::zeros, |(from, to)| (point - from.point(to.local_point(point))) / STEP)
    }

    /// A pose that stays with this carrier from now on.
    pub(super) fn mount(&self, carrier: Option<ObjectId>, pose: Pose) -> Mount {
        Mount { carrier, offset: self.pose_on(&Mount { carrier, offset: Pose::default() }).inverse() * pose }
    }

    /// The mass and velocity of a carrier that can be pushed.
    pub(super) fn loose(&self, carrier: Option<ObjectId>) -> Option<(f32, Vec3)> {
        let body = &self.rapier.bodies[self.mover(carrier?).filter(|mover| mover.is_dynamic())?.handle];
        Some((body.mass(), body.linvel().into()))
    }
}
