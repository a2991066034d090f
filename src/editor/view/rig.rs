//! Where a headset's play space lies in the world, and how it moves without making anyone ill.
//!
//! The head is never smoothed: only the play space under it moves, and it always turns about the user.

use super::StickUse;
use crate::geometry::{
    Bounds, Pose, Quat, Ray, Transform, Vec2, Vec3, flatten, looking, signed_angle, smoothstep, tangent, turn_about,
    turn_between, unit, vector,
};
use crate::input::{Grasp, GraspChange, Headset};
use crate::physics::{Walker, World};
use crate::profile::{Comfort, Settings, Turning};
use crate::render::Veil;
use crate::scene::{ObjectId, Player};

const SNAP_TURN: f32 = 30.0 * std::f32::consts::PI / 180.0;
/// Radians a second.
const SMOOTH_TURN: f32 = 1.6;
/// With blinks, the horizon may be this many radians out while walking, and `SETTLED_TILT` after stopping.
const BLINK_TILT: f32 = 0.4;
const SETTLED_TILT: f32 = 0.03;
/// A larger change of up than this is blinked through in every style.
const LARGE_FLIP: f32 = 1.0;
const BLINK_SECONDS: f32 = 0.16;

/// From where someone on foot sees the world.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Vantage {
    Eyes,
    Outside,
    SideOn(ObjectId),
}

pub struct Rig {
    /// From the play space to the world. Its scale is even.
    pub place: Transform,
    head: Pose,
    /// The spot of the room's floor that stands for the walker's feet; from outside, where the head was at first.
    anchor: Vec3,
    /// `None` while not on foot. With how often the walker had been put somewhere.
    vantage: Option<(Vantage, u32)>,
    /// The play space and the hands when the world was gripped.
    hold: Option<(Transform, Grasp)>,
    blink: f32,
    in_wall: f32,
    vignette: f32,
}

impl Rig {
    /// With its floor at the walker's feet, facing its way.
    pub fn new(walker: &Walker) -> Self {
        let place = Transform::even(Pose::new(walker.feet(), walker.rotation()), Self::scale_for(walker.settings()));
        Self {
            place,
            head: Pose::default(),
            anchor: Vec3::zeros(),
            vantage: None,
            hold: None,
            blink: 0.0,
            in_wall: 0.0,
            vignette: 0.0,
        }
    }

    fn scale_for(player: &Player) -> f32 {
        player.height / Player::default().height
    }

    /// Metres of the world to one of the room.
    pub fn scale(&self) -> f32 {
        self.place.scale.x
    }

    pub fn head(&self) -> Pose {
        self.place.pose(self.head)
    }

    pub fn shows_figure(&self) -> bool {
        self.vantage.is_some_and(|(vantage, _)| vantage != Vantage::Eyes)
    }

    pub fn veil(&self) -> Veil {
        Veil { fade: smoothstep(self.blink).max(self.in_wall), vignette: self.vignette }
    }

    pub fn track(&mut self, headset: &Headset, seconds: f32) {
        self.head = headset.head;
        self.blink = (self.blink - seconds / BLINK_SECONDS).max(0.0);
        self.vignette = (self.vignette - seconds * 2.0).max(0.0);
        if headset.is_recentred {
            (self.vantage, self.hold) = (None, None);
        }
    }

    /// The walker is a new one, so the view blinks to it.
    pub fn leap(&mut self) {
        self.vantage = None;
    }

    fn narrow(&mut self, seconds: f32) {
        self.vignette = (self.vignette + seconds * 8.0).min(1.0);
    }

    /// The radians to the left that the stick asks for.
    fn turning(&mut self, stick: StickUse, settings: &Settings, seconds: f32) -> f32 {
        match (stick, settings.turning) {
            (StickUse::Sideways { push, is_new: true }, Turning::Snap) => -push.signum() * SNAP_TURN,
            (StickUse::Sideways { push, .. }, Turning::Smooth) => {
                self.narrow(seconds);
                -push * SMOOTH_TURN * seconds
            }
            _ => 0.0,
        }
    }

    fn turn_about_head(&mut self, radians: f32) {
        let rotation = self.place.rotation * turn_about(Vec3::y(), radians);
        self.place = Transform { rotation, ..self.place }.pinned(self.head.position, self.head().position);
    }

    /// Off foot: the sticks fly and turn.
    pub fn fly(&mut self, movement: Vec2, stick: StickUse, settings: &Settings, seconds: f32) {
        (self.vantage, self.in_wall) = (None, 0.0);
        if self.hold.is_none() {
            let turn = self.turning(stick, settings, seconds);
            self.turn_about_head(turn);
            self.place.position +=
                self.head().rotation * vector![movement.x, 0.0, -movement.y] * 2.0 * self.scale() * seconds;
            if movement != Vec2::zeros() {
                self.narrow(seconds);
            }
        }
    }

    /// Keeps the world in the hands that grip it, given in the play space. Unless it may `tumble`, it stays level.
    pub fn grip(&mut self, grasp: Option<Grasp>, tumble: bool) {
        let Some(((start, _), change)) =
            self.hold.zip(grasp).and_then(|(hold, now)| Some((hold, now.change_to(&hold.1)?)))
        else {
            return self.hold = grasp.map(|grasp| (self.place, grasp));
        };
        let turn = match grasp {
            _ if tumble => change.turn,
            Some(Grasp::Two([a, b])) => turn_about(
                Vec3::y(),
                signed_angle(flatten(b - a, Vec3::y()), flatten(change.turn * (b - a), Vec3::y()), Vec3::y()),
            ),
            _ => Quat::identity(),
        };
        let scale = (start.scale.x * change.factor).clamp(1e-3, 1e4);
        let within = GraspChange { turn, factor: scale / start.scale.x, ..change }.transform();
        self.place = Transform::even(start.pose(Pose::new(within.position, within.rotation)), scale);
    }

    /// Turns the play space so that someone who looks straight ahead in it has this rotation.
    pub fn face(&mut self, rotation: Quat) {
        self.place.rotation = rotation * looking(tangent(self.head.forward(), Vec3::y()), Vec3::y()).inverse();
    }

    /// Brings a box in front of the user, at the size of a thing on a table.
    pub fn frame(&mut self, bounds: Bounds) {
        let (bounds, ahead) = (bounds.or_unit(), tangent(self.head.forward(), Vec3::y()));
        self.place.scale = Vec3::repeat((bounds.radius() / 0.5).clamp(1e-3, 1e4));
        self.place = self.place.pinned(self.head.position + ahead * 0.9 - Vec3::y() * 0.3, bounds.centre());
        self.blink = 1.0;
    }

    /// Turns the walker as the stick asks, and returns the other stick's push in the walker's own axes.
    pub fn steer(
        &mut self,
        walker: &mut Walker,
        movement: Vec2,
        stick: StickUse,
        settings: &Settings,
        seconds: f32,
    ) -> Vec2 {
        if walker.area().is_some() {
            return vector![movement.x, 0.0];
        }
        let turn = self.turning(stick, settings, seconds);
        if self.shows_figure() {
            self.turn_about_head(turn)
        } else {
            walker.turn(turn)
        }
        let right = tangent(self.head().right(), walker.up());
        let way = walker.rotation().inverse() * (right * movement.x + walker.up().cross(&right) * movement.y);
        vector![way.x, -way.z]
    }

    /// On foot, after the steps of a frame.
    pub fn follow(&mut self, world: &World, walker: &mut Walker, share: f32, comfort: Comfort, seconds: f32) {
        let vantage = match walker.area() {
            Some(area) => Vantage::SideOn(area.id),
            None if comfort == Comfort::Outside => Vantage::Outside,
            None => Vantage::Eyes,
        };
        let is_new = self.vantage.replace((vantage, walker.leaps())) != Some((vantage, walker.leaps()));
        self.place.scale = Vec3::repeat(Self::scale_for(walker.settings()));
        (self.hold, self.in_wall) = (None, 0.0);
        if is_new {
            (self.blink, self.anchor) = (1.0, self.head.position);
        }
        let height = walker.settings().height;
        let faced = turn_about(Vec3::y(), signed_angle(tangent(self.head.forward(), Vec3::y()), -Vec3::z(), Vec3::y()));
        match walker.area() {
            Some(area) if is_new => {
                self.place.rotation = looking(-area.normal(), area.pose.up()) * faced;
                self.place = self.place.pinned(self.anchor, area.eye);
            }
            Some(area) => self.place = self.place.pinned(self.anchor, area.eye),
            None if vantage == Vantage::Outside => {
                if is_new {
                    self.place.rotation = looking(tangent(walker.forward(), Vec3::y()), Vec3::y()) * faced;
                }
                let stance = walker.stance(share);
                let away = unit(stance.up() + self.place.rotation * Vec3::z() * 0.9).unwrap_or(stance.up());
                let distance = world.free_way(&Ray::new(stance.position, away), height * 0.15, height * 2.5);
                self.place = self.place.pinned(self.anchor, stance.position + away * distance);
            }
            None => self.embody(world, walker, share, (!is_new).then_some(comfort), seconds),
        }
    }

    /// Without a `comfort`, the play space takes the walker's up at once.
    fn embody(&mut self, world: &World, walker: &mut Walker, share: f32, comfort: Option<Comfort>, seconds: f32) {
        let shown = self.place.rotation * Vec3::y();
        let tilt = shown.cross(&walker.up()).norm().atan2(shown.dot(&walker.up()));
        let is_settled = walker.is_grounded() && walker.velocity().norm() < 0.05;
        let up = match comfort {
            Some(Comfort::Smooth) if tilt < LARGE_FLIP => {
                if tilt > 0.02 || !is_settled {
                    self.narrow(seconds);
                }
                shown.lerp(&walker.up(), (seconds * 6.0).min(1.0)).normalize()
            }
            Some(Comfort::Blink) if tilt < if is_settled { SETTLED_TILT } else { BLINK_TILT } => shown,
            _ => {
                self.blink = 1.0;
                walker.up()
            }
        };
        self.place.rotation = turn_between(walker.up(), up, walker.forward()) * walker.rotation();

        // The body follows the head through the room until a wall stops it. The head goes on, into the dark.
        let (level, scale) = (|point: Vec3| flatten(point, Vec3::y()), self.scale());
        let taken = walker.stride(world, walker.rotation() * level(self.head.position - self.anchor) * scale);
        self.anchor = level(self.anchor + walker.rotation().inverse() * taken / scale);
        let middle = walker.smooth_stance(share).position;
        self.place = self.place.pinned(self.anchor + Vec3::y() * walker.settings().height / 2.0 / scale, middle);
        let (head, margin) = (self.head().position, 0.12 * scale);
        let is_beyond = unit(head - middle)
            .is_some_and(|way| world.cast_ray(&Ray::new(middle, way), (head - middle).norm()).is_some());
        self.in_wall =
            if is_beyond { 1.0 } else { (1.3 * (1.0 - world.clearance(head, margin) / margin)).clamp(0.0, 1.0) };
    }
}
