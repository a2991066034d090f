//! The arc that picks a place to teleport to. It falls as a thrown stone would, so it bends round a planet.

use crate::geometry::{Ray, Vec3, unit};
use crate::physics::{Walker, World};

const SEGMENTS: usize = 70;
const SEGMENT_SECONDS: f32 = 0.04;

pub struct TeleportArc {
    pub points: Vec<Vec3>,
    /// The point and the normal where it ends, if one can stand there.
    pub landing: Option<(Vec3, Vec3)>,
}

impl TeleportArc {
    pub fn throw(world: &World, walker: &Walker, aim: Ray) -> Self {
        let player = walker.settings();
        let (mut point, mut velocity) = (aim.origin, aim.direction * player.height * 4.5);
        let mut points = vec![point];
        for _ in 0..SEGMENTS {
            // The same reach on a moon as on a giant.
            velocity +=
                unit(world.gravity_at(point, player)).unwrap_or_default() * player.height * 5.4 * SEGMENT_SECONDS;
            let (ray, length) =
                (Ray::new(point, unit(velocity).unwrap_or(aim.direction)), velocity.norm() * SEGMENT_SECONDS);
            let hit = world.cast_ray(&ray, length);
            point = ray.at(hit.map_or(length, |hit| hit.distance));
            points.push(point);
            if let Some(hit) = hit {
                return Self {
                    points,
                    landing: world.is_standable(point, hit.normal, player).then_some((point, hit.normal)),
                };
            }
        }
        Self { points, landing: None }
    }
}
