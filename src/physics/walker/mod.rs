//! Someone on foot, under any gravity.
//!
//! The body is a capsule from the middle to the head that floats half its height above the ground, which a ball cast
//! finds. Steps and kerbs pass under it, and because it turns about its middle, a change of gravity cannot bury its
//! feet. rapier's character controller was rejected: it neither sweeps rotation nor keeps to the ground uphill.

mod body;
mod eye;
mod flight;
mod paint;

use body::{Body, Pushes};
use eye::EyeLag;
use flight::Flight;
use paint::Cling;

use super::{STEP, SideOnArea, World, spawn};
use crate::forces::{ForceMode, Neighbourhood, Pull};
use crate::geometry::{Pose, Quat, Vec2, Vec3, approach, flatten, looking, tangent, turn_about, turn_between, unit};
use crate::scene::Player;

/// Seconds from a standstill to a run.
const RUN_UP: f32 = 0.15;
/// On the ground, a steady wind carries the walker at the speed that it would give in this many seconds.
const WIND_SLIP: f32 = 0.5;
/// The camera's up closes this many times its lag in a second, and turns no faster than `FASTEST_ROLL` radians.
const ROLL_EAGERNESS: f32 = 7.0;
const FASTEST_ROLL: f32 = 3.5;

/// What the user wants for one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Intent {
    /// Right and forward, each from -1 to 1.
    pub movement: Vec2,
    pub run: bool,
    pub jump: bool,
}

pub struct Walker {
    body: Body,
    /// The camera's rotation, which follows the body's at a limited rate.
    eased: Quat,
    /// The body's centre and `eased`, a step ago.
    previous: Pose,
    eye: EyeLag,
    flight: Flight,
    area: Option<SideOnArea>,
    is_reversed: bool,
    cling: Cling,
    /// How often it has been put somewhere without walking there.
    leaps: u32,
    near: Neighbourhood,
}

impl Walker {
    pub fn new(world: &World, settings: Player, feet: Vec3, up_guess: Vec3, heading: Vec3) -> Self {
        let up = world.up_at(feet, up_guess, &settings);
        let pose = Pose::new(feet + up * settings.height / 2.0, looking(tangent(heading, up), up));
        let mut walker = Self {
            body: Body::new(world, settings, pose),
            eased: pose.rotation,
            previous: pose,
            eye: EyeLag::default(),
            flight: Flight::default(),
            area: None,
            is_reversed: false,
            cling: Cling::Free,
            leaps: 0,
            near: Neighbourhood::default(),
        };
        walker.put(world, pose);
        walker.dig_out(world);
        walker
    }

    fn put(&mut self, world: &World, pose: Pose) {
        self.body.put(world, pose);
        self.eased = pose.rotation;
        self.previous = Pose::new(self.body.centre, self.eased);
        self.eye = EyeLag::default();
        self.area = None;
        self.is_reversed = false;
        self.cling = Cling::Free;
        self.leaps += 1;
    }

    /// Stands it on a spot with this normal, with its heading carried along.
    pub fn teleport(&mut self, world: &World, feet: Vec3, normal: Vec3) {
        let up = world.up_at(feet, normal, &self.body.settings);
        let rotation = turn_between(self.up(), up, self.forward()) * self.body.rotation;
        self.put(world, Pose::new(feet + up * self.body.settings.height / 2.0, rotation));
    }

    /// Brings it to the surface of whatever has been moved or grown over it.
    pub fn dig_out(&mut self, world: &World) {
        if let Some(surface) = world.around(self.body.centre, 0.0).way_out(self.body.centre) {
            self.teleport(world, surface.point, surface.outward);
        }
    }

    pub fn settings(&self) -> &Player {
        &self.body.settings
    }

    pub fn up(&self) -> Vec3 {
        self.body.up()
    }

    pub fn forward(&self) -> Vec3 {
        self.body.forward()
    }

    pub fn rotation(&self) -> Quat {
        self.body.rotation
    }

    pub fn feet(&self) -> Vec3 {
        self.body.feet()
    }

    /// Its middle and the camera's rotation, `share` of the way through the last step.
    pub fn stance(&self, share: f32) -> Pose {
        self.previous.blend(&Pose::new(self.body.centre, self.eased), share)
    }

    /// The same for a view to ride on: it climbs stairs as if they were a ramp.
    pub fn smooth_stance(&self, share: f32) -> Pose {
        let stance = self.stance(share);
        Pose::new(stance.position + self.up() * self.eye.offset(share), stance.rotation)
    }

    pub fn velocity(&self) -> Vec3 {
        self.body.velocity
    }

    pub fn is_grounded(&self) -> bool {
        self.body.is_grounded()
    }

    /// Whether it stands where only paint can hold it.
    pub fn is_held_by_paint(&self) -> bool {
        self.cling == Cling::Held && self.is_grounded()
    }

    /// From 0 to 1.
    pub fn fuel(&self) -> f32 {
        self.flight.fuel()
    }

    pub fn is_thrusting(&self) -> bool {
        self.flight.is_thrusting()
    }

    /// In the world, whatever it rides on.
    pub fn world_velocity(&self, world: &World) -> Vec3 {
        self.body.world_velocity(world)
    }

    pub fn area(&self) -> Option<&SideOnArea> {
        self.area.as_ref()
    }

    pub fn leaps(&self) -> u32 {
        self.leaps
    }

    /// To the left. The view turns at once, without waiting for a step.
    pub fn turn(&mut self, radians: f32) {
        let turn = turn_about(Vec3::y(), radians);
        for rotation in [&mut self.body.rotation, &mut self.eased, &mut self.previous.rotation] {
            *rotation = Quat::new_normalize((*rotation * turn).into_inner());
        }
    }

    /// Reverses its own gravity, if it is in a side-on area. Returns whether it is.
    pub fn reverse_gravity(&mut self) -> bool {
        self.is_reversed ^= self.area.is_some();
        self.area.is_some()
    }

    /// Follows a real step in the room as far as walls allow. Returns how far it got.
    pub fn stride(&mut self, world: &World, way: Vec3) -> Vec3 {
        let (from, velocity) = (self.body.centre, self.body.velocity);
        self.body.slide(world, flatten(way, self.up()), &mut Pushes::new());
        self.body.velocity = velocity;
        self.previous.position += self.body.centre - from;
        self.body.centre - from
    }

    /// One step, after the world's own.
    pub fn step(&mut self, world: &mut World, settings: Player, intent: Intent) {
        for (body, gained) in self.advance(world, settings, intent) {
            // Only dynamic bodies are ever listed.
            _ = world.push(body, gained, ForceMode::VelocityChange);
        }
    }

    /// Gives it the speed that a long run-up would.
    pub(super) fn come_up_to_speed(&mut self, intent: Intent) {
        self.body.velocity = self.wish(intent);
    }

    /// A step that leaves the world as it is. Returns what it would have done to bodies.
    pub(super) fn advance(&mut self, world: &World, settings: Player, intent: Intent) -> Pushes {
        self.body.centre += self.up() * (settings.height - self.body.settings.height) / 2.0;
        self.body.settings = settings;
        self.previous = Pose::new(self.body.centre, self.eased);
        if let Some(turn) = self.body.ride(world) {
            self.eased = turn * self.eased;
        }
        self.enter_or_leave_area(world);
        let pull = self.feel(world);
        self.body.stand_against(world, pull.gravity);
        let wish = self.wish(intent);
        self.cling = self.cling.next(&self.body, world, wish, &mut self.near);
        self.flight.jump_or_fly(&mut self.body, world, &pull, intent.jump);
        self.accelerate(&pull, wish);
        let mut pushes = Pushes::new();
        let way = self.body.velocity * STEP + self.way_to_plane() + self.body.way_from_under(world);
        self.body.slide(world, way, &mut pushes);
        let is_lifted = pull.total.dot(&self.up()) > 0.0 || self.is_thrusting();
        let (before, was_grounded) = (self.body.centre, self.is_grounded());
        self.body.find_ground(world, is_lifted);
        let rise = if was_grounded { (self.body.centre - before).dot(&self.up()) } else { 0.0 };
        self.eye.step(rise, settings.height);
        self.ease_view();
        if self.flight.is_lost(&self.body, world, &pull, &mut self.near) {
            self.come_back(world);
        }
        pushes
    }

    fn enter_or_leave_area(&mut self, world: &World) {
        let present = self.area.map(|area| area.id);
        let holds = |area: &SideOnArea| {
            Some(area.id) == present && area.contains(self.body.centre, self.body.settings.radius())
        };
        let mut areas = world.side_on_areas().filter(|area| area.contains(self.body.centre, 0.0));
        self.area = world.side_on_areas().find(holds).or_else(|| areas.next());
        self.is_reversed &= self.area.is_some();
    }

    /// The pull at its middle. Halfway between two sources that flips to and fro, so there the pull nearer its feet
    /// is taken if it agrees better with the way that it already stands.
    fn feel(&mut self, world: &World) -> Pull {
        const STEADY_COSINE: f32 = 0.997;
        let down = -self.up();
        let receiver = self.cling.receiver(&self.body.settings);
        let mut pull_at = |point: Vec3| {
            let pull = world.field().pull(point, &receiver, STEP, &mut self.near);
            if self.is_reversed {
                Pull { total: pull.total - pull.gravity * 2.0, gravity: -pull.gravity }
            } else {
                pull
            }
        };
        let agreement = |pull: &Pull| unit(pull.gravity).map(|direction| direction.dot(&down));
        let central = pull_at(self.body.centre);
        if agreement(&central).is_none_or(|cosine| cosine > STEADY_COSINE) {
            return central;
        }
        let lower = pull_at(self.body.centre + down * self.body.settings.height * 0.12);
        if agreement(&lower) > agreement(&central) { lower } else { central }
    }

    /// The velocity that the user asks for.
    fn wish(&mut self, intent: Intent) -> Vec3 {
        let speed = if intent.run { self.body.settings.run_speed } else { self.body.settings.walk_speed };
        let Some(area) = self.area else {
            let movement = intent.movement.cap_magnitude(1.0);
            return self.body.rotation * Vec3::new(movement.x, 0.0, -movement.y) * speed;
        };
        // Forward goes on the way that it faces, so nobody is stopped short on coming in.
        let right = area.rightwards(self.up());
        let is_steered = intent.movement.x.abs() > 0.2;
        let rightness = if is_steered { intent.movement.x } else { self.forward().dot(&right) + 1e-3 };
        let facing = rightness.signum();
        self.body.rotation = looking(tangent(right * facing, self.up()), self.up());
        right * (intent.movement.x + intent.movement.y.max(0.0) * facing).clamp(-1.0, 1.0) * speed
    }

    fn way_to_plane(&self) -> Vec3 {
        let way = |area: SideOnArea| area.normal() * (area.pose.position - self.body.centre).dot(&area.normal());
        self.area.map(way).unwrap_or_default().cap_magnitude(self.body.settings.height * 3.0 * STEP)
    }

    fn accelerate(&mut self, pull: &Pull, wish: Vec3) {
        let (up, settings) = (self.up(), &self.body.settings);
        let grip = settings.run_speed.max(settings.walk_speed).max(1.0) / RUN_UP * STEP;
        let across = flatten(self.body.velocity, up);
        if self.is_grounded() {
            self.body.velocity = approach(across, wish + flatten(pull.total - pull.gravity, up) * WIND_SLIP, grip);
        } else if self.is_thrusting() {
            let steered = approach(across, wish, grip * settings.air_control.max(0.25));
            self.body.velocity += steered - across + flatten(pull.total, up) * STEP;
        } else {
            // Steering never brakes by itself, so a jump keeps the speed of what it left.
            let steered = across + unit(wish).unwrap_or_default() * grip * settings.air_control;
            self.body.velocity += steered.cap_magnitude(across.norm().max(wish.norm())) - across + pull.total * STEP;
        }
        if let Some(area) = self.area {
            self.body.velocity = flatten(self.body.velocity, area.normal());
        }
        self.body.velocity = self.body.velocity.cap_magnitude(flight::TOP_SPEED);
    }

    /// To where it last stood firmly, or to the start if that ground has gone.
    fn come_back(&mut self, world: &World) {
        self.flight.restart();
        self.put(world, self.body.refuge(world));
        if self.is_grounded() {
            return;
        }
        let start = world.start(&self.body.settings);
        let has_gravity = world.gravity_at(start, &self.body.settings) != Vec3::zeros();
        let feet = if has_gravity { start } else { spawn::find_floor(world, &self.body.settings).unwrap_or(start) };
        self.teleport(world, feet, Vec3::y());
    }

    fn ease_view(&mut self) {
        let lag = (self.body.rotation * self.eased.inverse()).scaled_axis();
        let turn = Quat::from_scaled_axis((lag * ROLL_EAGERNESS).cap_magnitude(FASTEST_ROLL) * STEP);
        self.eased = Quat::new_normalize((turn * self.eased).into_inner());
    }
}
