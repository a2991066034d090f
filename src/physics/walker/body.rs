//! The walker's body against solid things: sliding along walls, pushing crates and finding the ground.

use std::collections::BTreeMap;

use crate::geometry::{Nearest, Pose, Quat, Ray, Vec3, flatten, turn_about, turn_between, unit};
use crate::physics::mover::Mount;
use crate::physics::surroundings::Surroundings;
use crate::physics::{STEP, World};
use crate::scene::{ObjectId, Player};

/// In the walker's heights: the deepest step down that it keeps to the ground on, and the radius of the ball that feels for the ground.
const STEP_HEIGHT: f32 = 0.31;
const FOOT_RADIUS: f32 = 0.12;

/// The velocity that each dynamic body has gained from the walker.
pub type Pushes = BTreeMap<ObjectId, Vec3>;

#[derive(Clone, Copy)]
struct Ground {
    carrier: Option<ObjectId>,
    /// How far the body is above its rightful height. It takes a moment to follow a stair.
    gap: f32,
}

pub struct Body {
    pub settings: Player,
    pub centre: Vec3,
    /// +Y is against gravity, and -Z is the heading.
    pub rotation: Quat,
    /// On the ground, relative to it.
    pub velocity: Vec3,
    ground: Option<Ground>,
    /// Where it last stood firmly.
    refuge: Mount,
}

impl Body {
    pub fn new(world: &World, settings: Player, pose: Pose) -> Self {
        let refuge = world.bodies().mount(None, pose);
        Self { settings, centre: pose.position, rotation: pose.rotation, velocity: Vec3::zeros(), ground: None, refuge }
    }

    /// Sets it down at rest.
    pub fn put(&mut self, world: &World, pose: Pose) {
        self.centre = pose.position;
        self.rotation = pose.rotation;
        self.velocity = Vec3::zeros();
        self.ground = None;
        self.find_ground(world, false);
    }

    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::y()
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * -Vec3::z()
    }

    pub fn feet(&self) -> Vec3 {
        self.centre - self.up() * (self.settings.height / 2.0 + self.ground.map_or(0.0, |ground| ground.gap))
    }

    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// In the world, whatever it rides on.
    pub fn world_velocity(&self, world: &World) -> Vec3 {
        self.velocity + world.bodies().velocity_at(self.carrier(), self.centre)
    }

    pub fn refuge(&self, world: &World) -> Pose {
        world.bodies().pose_on(&self.refuge)
    }

    fn carrier(&self) -> Option<ObjectId> {
        self.ground?.carrier
    }

    /// Goes along with the ground's last step. Returns how that turned it, if the ground moved.
    pub fn ride(&mut self, world: &World) -> Option<Quat> {
        let (from, to) = world.bodies().last_motion(self.carrier())?;
        let ground_turn = to.rotation * from.rotation.inverse();
        // Only gravity tilts it.
        let turn = turn_between(ground_turn * self.up(), self.up(), self.forward()) * ground_turn;
        self.centre += to.point(from.local_point(self.feet())) - self.feet();
        self.rotation = turn * self.rotation;
        self.velocity = turn * self.velocity;
        Some(turn)
    }

    pub fn stand_against(&mut self, world: &World, gravity: Vec3) {
        let Some(up) = gravity.try_normalize(1e-4).map(|down| -down) else { return };
        if up.dot(&self.up()) < -0.5 {
            self.leave_ground(world);
        }
        let turn = turn_between(self.up(), up, self.forward());
        self.rotation = Quat::new_normalize((turn * self.rotation).into_inner());
        if self.is_grounded() {
            self.velocity = turn * self.velocity;
        }
    }

    pub fn leave_ground(&mut self, world: &World) {
        self.velocity += world.bodies().velocity_at(self.carrier(), self.feet());
        self.ground = None;
    }

    fn is_walkable(&self, normal: Vec3) -> bool {
        normal.dot(&self.up()) >= self.settings.slope_limit.to_radians().cos() - 1e-4
    }

    /// Moves in parts so short that the middle never crosses a surface, however thin.
    pub fn slide(&mut self, world: &World, mut way: Vec3, pushes: &mut Pushes) {
        const MOST_PARTS: f32 = 400.0;
        let around = world.around(self.centre, way.norm() + self.settings.height * 1.5);
        let parts = (way.norm() / (self.settings.radius() * 0.5)).ceil().clamp(1.0, MOST_PARTS);
        for _ in 0..parts as u32 {
            self.centre += way / parts;
            for _ in 0..4 {
                let Some((depth, normal, carrier)) = self.deepest_overlap(world, &around) else { break };
                self.centre += normal * depth;
                way -= normal * way.dot(&normal).min(0.0);
                self.bump(world, (depth, normal), carrier, pushes);
            }
        }
    }

    /// How far, and which way, to get out of what it is deepest in.
    fn deepest_overlap(&self, world: &World, around: &Surroundings) -> Option<(f32, Vec3, Option<ObjectId>)> {
        let (up, height, radius) = (self.up(), self.settings.height, self.settings.radius());
        // After a sudden turn the head may lie beyond a wall, where it would be pushed on through.
        let headroom = around.cast_ray(&Ray::new(self.centre, up), height / 2.0).map(|(hit, _)| hit.distance);
        let neck = (height / 2.0 - radius).min(headroom.unwrap_or(height) - radius / 2.0).max(0.0);
        let foot = FOOT_RADIUS * height;
        let shin = self.centre - up * (height / 2.0 - radius * 1.1);
        let mut overlaps = Vec::new();
        for obstacle in &around.obstacles {
            let overlap = |point: Vec3, radius: f32| {
                obstacle
                    .contact(point, radius)
                    .map(|nearest| (radius - nearest.distance, nearest.outward, obstacle.carrier))
            };
            overlaps.extend(
                [0.0, 0.5, 1.0].into_iter().filter_map(|share| overlap(self.centre + up * neck * share, radius)),
            );
            // A low crate is there to be pushed, where a low wall is stepped onto.
            if obstacle.carrier != self.carrier() && world.bodies().loose(obstacle.carrier).is_some() {
                overlaps.extend(overlap(shin, radius).filter(|(_, normal, _)| normal.dot(&up).abs() < 0.5));
            }
        }
        // Ground that is too steep to stand on is a wall to the foot.
        if let Some((way, nearest, obstacle)) = around.cast_ball(&Ray::new(self.centre, -up), foot, height / 2.0 - foot)
            && !self.is_walkable(self.tread(around, &nearest))
        {
            let depth = (height / 2.0 - foot - way) * nearest.outward.dot(&up);
            overlaps.push((depth, nearest.outward, obstacle.carrier));
        }
        let (depth, normal, carrier) = overlaps.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        // From the ground, a steep face must not be a ramp.
        let is_wall = self.is_grounded() && normal.dot(&up) > 0.0 && !self.is_walkable(normal);
        let normal = unit(flatten(normal, up)).filter(|_| is_wall).unwrap_or(normal);
        (depth > height * 1e-4).then_some((depth, normal, carrier))
    }

    /// An inelastic collision, in which a dynamic body takes its share.
    fn bump(&mut self, world: &World, (depth, normal): (f32, Vec3), carrier: Option<ObjectId>, pushes: &mut Pushes) {
        let own = self.world_velocity(world);
        if let (Some(id), Some((mass, velocity))) = (carrier, world.bodies().loose(carrier)) {
            let gained = pushes.entry(id).or_default();
            // A body that lands on its head cannot press it into the ground, so that body is lifted back out.
            let is_borne = self.is_grounded() && normal.dot(&self.up()) < -0.7;
            let lift = if is_borne { depth * 10.0 } else { 0.0 };
            let closing = normal * ((velocity + *gained - own).dot(&normal) + lift).max(0.0);
            let share = if is_borne { 0.0 } else { mass / (mass + self.settings.mass) };
            *gained -= closing * (1.0 - share);
            self.velocity += closing * share;
        } else {
            self.velocity += normal * (world.bodies().velocity_at(carrier, self.centre) - own).dot(&normal).max(0.0);
        }
    }

    /// One step of the shortest way out from under a kinematic body that is coming down on it.
    pub fn way_from_under(&self, world: &World) -> Vec3 {
        let (up, height, radius) = (self.up(), self.settings.height, self.settings.radius());
        let around = world.around(self.centre, height * 4.0);
        let is_threatened = |point: Vec3| {
            let roof = around.cast_ball(&Ray::new(point, up), radius * 0.95, height / 2.0 - radius * 0.9);
            roof.is_some_and(|(_, touch, roof)| {
                world.bodies().loose(roof.carrier).is_none()
                    && world.bodies().velocity_at(roof.carrier, touch.point).dot(&up) < -0.01
            })
        };
        if !self.is_grounded() || !is_threatened(self.centre) {
            return Vec3::zeros();
        }
        let sides = || {
            (0..8_u8).map(|side| {
                self.rotation * turn_about(Vec3::y(), f32::from(side) * std::f32::consts::FRAC_PI_4) * Vec3::z()
            })
        };
        let mut ways = (1..=16_u8).flat_map(|reach| sides().map(move |side| (side, radius * f32::from(reach))));
        let way_out = ways.find(|&(side, reach)| {
            around.cast_ray(&Ray::new(self.centre, side), reach).is_none() && !is_threatened(self.centre + side * reach)
        });
        way_out.map(|(side, _)| side * height * 6.0 * STEP).unwrap_or_default()
    }

    /// The normal of the ground where the foot touches it. On the edge of a stair, that of the tread behind the edge.
    fn tread(&self, around: &Surroundings, touch: &Nearest) -> Vec3 {
        if self.is_walkable(touch.outward) {
            return touch.outward;
        }
        let (up, small) = (self.up(), self.settings.height * 0.02);
        let beyond = touch.point - unit(flatten(touch.outward, up)).unwrap_or_default() * small;
        let hit = around.cast_ray(&Ray::new(beyond + up * small * 2.0, -up), small * 4.0);
        hit.filter(|(hit, _)| hit.distance > 0.0).map_or(touch.outward, |(hit, _)| hit.normal)
    }

    pub fn find_ground(&mut self, world: &World, is_lifted: bool) {
        let (up, height) = (self.up(), self.settings.height);
        let around = world.around(self.centre, height * 1.5);
        let down = Ray::new(self.centre, -up);
        let foot = FOOT_RADIUS * height;
        let step_down = if self.is_grounded() { STEP_HEIGHT } else { 0.005 };
        let reach = height * (0.5 + step_down);
        let below = around.cast_ray(&down, reach).filter(|(hit, _)| self.is_walkable(hit.normal));
        let below = below.map(|(hit, obstacle)| (hit.distance, hit.normal, obstacle.carrier));
        let underfoot = around.cast_ball(&down, foot, reach - foot).and_then(|(way, touch, obstacle)| {
            let normal = self.tread(&around, &touch);
            self.is_walkable(normal).then_some((way + foot, normal, obstacle.carrier))
        });
        let Some((distance, normal, carrier)) = underfoot.or(below) else { return self.leave_ground(world) };
        let mut gap = distance - height / 2.0;
        let mut settling = gap;
        if self.is_grounded() {
            let steepness = self.settings.slope_limit.to_radians().tan().clamp(1.5, 8.0);
            let rate = (self.velocity.norm() * steepness + height) * STEP;
            settling = gap.clamp(-rate, rate);
        } else {
            let relative = self.velocity - world.bodies().velocity_at(carrier, self.feet());
            let is_leaving = relative.dot(&up) > 1e-3 && relative.dot(&normal) > 0.0;
            if is_leaving || is_lifted && gap > -foot {
                return;
            }
            self.velocity = flatten(relative, up);
            // A ledge that is caught with the knees is climbed like a stair.
            settling = settling.max((relative.dot(&up) * STEP).min(0.0) - height * 0.02);
        }
        self.centre -= up * settling;
        gap -= settling;
        self.ground = Some(Ground { carrier, gap });
        if below.is_some() && self.is_well_supported(&around) {
            self.refuge = world.bodies().mount(carrier, Pose::new(self.centre - up * gap, self.rotation));
        }
    }

    /// Whether there is ground all round, so that coming back here does not mean falling again.
    fn is_well_supported(&self, around: &Surroundings) -> bool {
        let is_ground = |side: Vec3| {
            let from = self.centre + self.rotation * side * self.settings.radius() * 0.9;
            around.cast_ray(&Ray::new(from, -self.up()), self.settings.height).is_some()
        };
        [Vec3::x(), -Vec3::x(), Vec3::z(), -Vec3::z()].into_iter().all(is_ground)
    }
}
