//! Someone on foot, under any gravity.
//!
//! The body is a capsule from the middle to the head that floats half its height above the ground, which a ball cast
//! finds. Steps and kerbs pass under it, and because it turns about its middle, a change of gravity cannot bury its
//! feet. rapier's character controller was rejected: it neither sweeps rotation nor keeps to the ground uphill.

mod body;
mod flight;
mod paint;

use body::{Ground, Pushes};

use super::mover::Mount;
use super::{STEP, SideOnArea, World};
use crate::forces::{ForceMode, Neighbourhood, Pull};
use crate::geometry::{Pose, Quat, Vec2, Vec3, approach, flatten, looking, tangent, turn_about, turn_between, unit};
use crate::scene::{ObjectId, Player};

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
    settings: Player,
    centre: Vec3,
    /// +Y is against gravity, and -Z is the heading.
    rotation: Quat,
    /// The camera's rotation, which follows `rotation` at a limited rate.
    eased: Quat,
    /// `centre` and `eased` a step ago.
    previous: Pose,
    /// On the ground, relative to it.
    velocity: Vec3,
    ground: Option<Ground>,
    flight: flight::Flight,
    /// Where it last stood firmly.
    refuge: Mount,
    area: Option<SideOnArea>,
    is_reversed: bool,
    cling: paint::Cling,
    /// How often it has been put somewhere without walking there.
    leaps: u32,
    near: Neighbourhood,
}

impl Walker {
    pub fn new(world: &World, settings: Player, feet: Vec3, up_guess: Vec3, heading: Vec3) -> Self {
        let up = world.up_at(feet, up_guess, &settings);
        let pose = Pose::new(feet + up * settings.height / 2.0, looking(tangent(heading, up), up));
        let mut walker = Self {
            settings,
            centre: pose.position,
            rotation: pose.rotation,
            eased: pose.rotation,
            previous: pose,
            velocity: Vec3::zeros(),
            ground: None,
            flight: flight::Flight::default(),
            refuge: world.mount(None, pose),
            area: None,
            is_reversed: false,
            cling: paint::Cling::Free,
            leaps: 0,
            near: Neighbourhood::default(),
        };
        walker.put(world, pose);
        walker.dig_out(world);
        walker
    }

    fn put(&mut self, world: &World, pose: Pose) {
        (self.centre, self.rotation, self.eased) = (pose.position, pose.rotation, pose.rotation);
        (self.velocity, self.ground, self.area, self.is_reversed) = (Vec3::zeros(), None, None, false);
        self.cling = paint::Cling::Free;
        self.find_ground(world, false);
        self.previous = Pose::new(self.centre, self.eased);
        self.leaps += 1;
    }

    /// Stands it on a spot with this normal, with its heading carried along.
    pub fn teleport(&mut self, world: &World, feet: Vec3, normal: Vec3) {
        let up = world.up_at(feet, normal, &self.settings);
        let rotation = turn_between(self.up(), up, self.forward()) * self.rotation;
        self.put(world, Pose::new(feet + up * self.settings.height / 2.0, rotation));
    }

    /// Brings it to the surface of whatever has been moved or grown over it.
    pub fn dig_out(&mut self, world: &World) {
        if let Some(surface) = world.way_out(self.centre) {
            self.teleport(world, surface.point, surface.outward);
        }
    }

    pub fn settings(&self) -> &Player {
        &self.settings
    }

    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::y()
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * -Vec3::z()
    }

    pub fn rotation(&self) -> Quat {
        self.rotation
    }

    pub fn feet(&self) -> Vec3 {
        self.centre - self.up() * (self.settings.height / 2.0 + self.ground.map_or(0.0, |ground| ground.gap))
    }

    /// Its middle and the camera's rotation, `share` of the way through the last step.
    pub fn stance(&self, share: f32) -> Pose {
        self.previous.blend(&Pose::new(self.centre, self.eased), share)
    }

    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// In the world, whatever it rides on.
    pub fn world_velocity(&self, world: &World) -> Vec3 {
        self.velocity + world.velocity_at(self.carrier(), self.centre)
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
        for rotation in [&mut self.rotation, &mut self.eased, &mut self.previous.rotation] {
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
        let (from, velocity) = (self.centre, self.velocity);
        self.slide(world, flatten(way, self.up()), &mut Pushes::new());
        self.velocity = velocity;
        self.previous.position += self.centre - from;
        self.centre - from
    }

    /// One step, after the world's own.
    pub fn step(&mut self, world: &mut World, settings: Player, intent: Intent) {
        self.centre += self.up() * (settings.height - self.settings.height) / 2.0;
        self.settings = settings;
        self.previous = Pose::new(self.centre, self.eased);
        self.ride(world);
        self.enter_or_leave_area(world);
        let pull = self.feel(world);
        self.stand_against(world, pull.gravity);
        let wish = self.wish(intent);
        self.cling_or_let_go(world, wish);
        self.jump_or_fly(world, &pull, intent.jump);
        self.accelerate(&pull, wish);
        let mut pushes = Pushes::new();
        self.slide(world, self.velocity * STEP + self.way_to_plane() + self.way_from_under(world), &mut pushes);
        self.find_ground(world, pull.total.dot(&self.up()) > 0.0 || self.flight.is_thrusting);
        self.ease_view();
        self.come_back_if_lost(world, &pull);
        for (body, gained) in pushes {
            // Only dynamic bodies are ever listed.
            _ = world.push(body, gained, ForceMode::VelocityChange);
        }
    }

    fn carrier(&self) -> Option<ObjectId> {
        self.ground?.carrier
    }

    fn ride(&mut self, world: &World) {
        if let Some((from, to)) = world.last_motion(self.carrier()) {
            let turn = to.rotation * from.rotation.inverse();
            // Only gravity tilts it.
            let turn = turn_between(turn * self.up(), self.up(), self.forward()) * turn;
            self.centre += to.point(from.local_point(self.feet())) - self.feet();
            (self.rotation, self.eased, self.velocity) =
                (turn * self.rotation, turn * self.eased, turn * self.velocity);
        }
    }

    fn enter_or_leave_area(&mut self, world: &World) {
        let present = self.area.map(|area| area.id);
        let holds = |area: &SideOnArea| Some(area.id) == present && area.contains(self.centre, self.settings.radius());
        let mut areas = world.side_on_areas().filter(|area| area.contains(self.centre, 0.0));
        self.area = world.side_on_areas().find(holds).or_else(|| areas.next());
        self.is_reversed &= self.area.is_some();
    }

    /// The pull at its middle. Where that swings away from the present down, as it does halfway between two sources,
    /// a point nearer the feet may speak for the present one a little longer.
    fn feel(&mut self, world: &World) -> Pull {
        const STEADY_COSINE: f32 = 0.997;
        let (down, receiver, is_reversed) = (-self.up(), self.receiver(), self.is_reversed);
        let mut pull_at = |point: Vec3| {
            let pull = world.field.pull(point, &receiver, STEP, &mut self.near);
            if is_reversed { Pull { total: pull.total - pull.gravity * 2.0, gravity: -pull.gravity } } else { pull }
        };
        let agreement = |pull: &Pull| unit(pull.gravity).map(|direction| direction.dot(&down));
        let central = pull_at(self.centre);
        if agreement(&central).is_none_or(|cosine| cosine > STEADY_COSINE) {
            return central;
        }
        let lower = pull_at(self.centre + down * self.settings.height * 0.12);
        if agreement(&lower) > agreement(&central) { lower } else { central }
    }

    fn stand_against(&mut self, world: &World, gravity: Vec3) {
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

    /// The velocity that the user asks for.
    fn wish(&mut self, intent: Intent) -> Vec3 {
        let speed = if intent.run { self.settings.run_speed } else { self.settings.walk_speed };
        let Some(area) = self.area else {
            let movement = intent.movement.cap_magnitude(1.0);
            return self.rotation * Vec3::new(movement.x, 0.0, -movement.y) * speed;
        };
        // Forward goes on the way that it faces, so nobody is stopped short on coming in.
        let right = area.rightwards(self.up());
        let facing =
            if intent.movement.x.abs() > 0.2 { intent.movement.x } else { self.forward().dot(&right) + 1e-3 }.signum();
        self.rotation = looking(tangent(right * facing, self.up()), self.up());
        right * (intent.movement.x + intent.movement.y.max(0.0) * facing).clamp(-1.0, 1.0) * speed
    }

    fn way_to_plane(&self) -> Vec3 {
        let way = |area: SideOnArea| area.normal() * (area.pose.position - self.centre).dot(&area.normal());
        self.area.map(way).unwrap_or_default().cap_magnitude(self.settings.height * 3.0 * STEP)
    }

    fn accelerate(&mut self, pull: &Pull, wish: Vec3) {
        let (up, settings) = (self.up(), &self.settings);
        let grip = settings.run_speed.max(settings.walk_speed).max(1.0) / RUN_UP * STEP;
        let across = flatten(self.velocity, up);
        if self.is_grounded() {
            self.velocity = approach(across, wish + flatten(pull.total - pull.gravity, up) * WIND_SLIP, grip);
        } else if self.flight.is_thrusting {
            let steered = approach(across, wish, grip * settings.air_control.max(0.25));
            self.velocity += steered - across + flatten(pull.total, up) * STEP;
        } else {
            // Steering never brakes by itself, so a jump keeps the speed of what it left.
            let steered = across + unit(wish).unwrap_or_default() * grip * settings.air_control;
            self.velocity += steered.cap_magnitude(across.norm().max(wish.norm())) - across + pull.total * STEP;
        }
        if let Some(area) = self.area {
            self.velocity = flatten(self.velocity, area.normal());
        }
        self.velocity = self.velocity.cap_magnitude(flight::TOP_SPEED);
    }

    fn leave_ground(&mut self, world: &World) {
        self.velocity += world.velocity_at(self.carrier(), self.feet());
        self.ground = None;
    }

    fn ease_view(&mut self) {
        let lag = (self.rotation * self.eased.inverse()).scaled_axis();
        let turn = Quat::from_scaled_axis((lag * ROLL_EAGERNESS).cap_magnitude(FASTEST_ROLL) * STEP);
        self.eased = Quat::new_normalize((turn * self.eased).into_inner());
    }
}
