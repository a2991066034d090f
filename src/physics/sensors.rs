//! What notices the walker: objects with a role or a trigger, whether or not they collide.

use std::collections::HashMap;
use std::sync::Arc;

use super::bodies::Bodies;
use super::mover::Mount;
use super::solids::{Need, SolidKey, Solids};
use super::surroundings::Placed;
use crate::geometry::{Mat3, Pose, Shape, Solid, Vec3};
use crate::scene::{Layout, Object, ObjectId, Player, Scene};

/// More than the fastest walker of any size needs for one step.
const MOST_STRIDES: f32 = 512.0;

#[derive(Default)]
pub struct Sensors(Vec<(ObjectId, Arc<Solid>, Mount)>);

/// How the walker met one in a step.
#[derive(Clone, Copy)]
pub struct Touch {
    pub id: ObjectId,
    /// From its body to the sensor, at the end of the step. It is infinite if that is out of reach.
    pub gap: f32,
    /// The least on the way.
    pub least_gap: f32,
}

impl Sensors {
    /// One without a surface has the shape of its zone, or else is a ball as tall as the walker.
    pub fn of(scene: &Scene, set: &Layout, mounts: &HashMap<ObjectId, Mount>, solids: &mut Solids) -> Self {
        let sensor = |owner: &Arc<Object>| {
            let (own, stretch) = (&owner.properties, set.placement(owner.id).stretch);
            let key = match own.forces.iter().find_map(|force| force.shape) {
                _ if !own.collider_shapes.is_empty() || !scene.own_bounds(owner.id).is_empty() => {
                    SolidKey::of_collider(scene, owner, stretch)
                }
                Some(shape) => SolidKey::of_shape(shape, stretch),
                None => SolidKey::of_shape(Shape::Sphere { radius: scene.player.height / 2.0 }, Mat3::identity()),
            };
            Some((owner.id, solids.get(owner.id, key, Need::Inside)?, mounts[&owner.id]))
        };
        Self(scene.notable_owners().filter(|owner| owner.properties.is_sensor()).filter_map(sensor).collect())
    }

    /// Those that came within `reach` of a walker whose feet went from one pose to the other. The way is taken in strides
    /// no longer than its radius, so that no sensor is too thin to be met.
    pub fn touches(&self, bodies: &Bodies, [from, to]: [Pose; 2], player: &Player, reach: f32) -> Vec<Touch> {
        let (radius, length) = (player.radius(), (to.position - from.position).norm());
        let strides = (length / radius).ceil().min(MOST_STRIDES) as u16;
        let touch = |(id, solid, mount): &(ObjectId, Arc<Solid>, Mount)| {
            let placed = Placed { solid, pose: bodies.pose_on(mount), carrier: mount.carrier };
            solid
                .bounds()
                .grown(length + player.height + reach)
                .contains(placed.pose.local_point(to.position))
                .then_some(())?;
            let gap_at = |feet: Pose| {
                let balls = (1..=5_u8).map(|ball| feet.point(Vec3::y() * radius * f32::from(ball)));
                let each = balls.filter_map(|centre| placed.contact(centre, radius + reach));
                each.map(|nearest| nearest.distance - radius).fold(f32::INFINITY, f32::min)
            };
            let on_the_way = (1..strides).map(|stride| gap_at(from.blend(&to, f32::from(stride) / f32::from(strides))));
            let gap = gap_at(to);
            Some(Touch { id: *id, gap, least_gap: on_the_way.fold(gap, f32::min) })
                .filter(|touch| touch.least_gap.is_finite())
        };
        self.0.iter().filter_map(touch).collect()
    }
}
