//! One frame of input, whatever it came from.
//!
//! A host fills an [`Input`] and it stays as it is for the frame. Buttons are levels, not events, and what the
//! panels took is already left out. Tools never see it: they get a [`Pointer`], which is in the world and could be a
//! mouse, a controller or a script.

mod buttons;
mod grasp;
mod grips;
mod keymap;
mod skeleton;

pub use buttons::{Chord, Key, NamedKey, PadButton, for_this_keyboard};
pub use grasp::{Grasp, GraspChange};
pub use grips::{Grip, Grips, TrackedHand};
pub use keymap::{Assignment, Keymap};
pub use skeleton::Skeleton;

use crate::geometry::{Pose, Quat, Ray, Vec2, Vec3, looking};

#[derive(Clone, Debug, Default)]
pub struct Input {
    /// Since the last frame.
    pub seconds: f32,
    /// Every place where the mouse was since the last frame, and where it is now, in order.
    pub cursors: Vec<Cursor>,
    pub steering: Steering,
    /// Right, up and forward, each from -1 to 1.
    pub movement: Vec3,
    pub run: bool,
    pub jump: bool,
    /// In Walk mode, the button that picks up, throws and shoots.
    pub is_using: bool,
    pub modifiers: Modifiers,
    /// A pen is held with its eraser end to the tablet.
    pub is_pen_inverted: bool,
    pub headset: Option<Headset>,
}

impl Input {
    /// Whether the user is doing anything more than hover.
    pub fn is_stirring(&self) -> bool {
        let has_clicked = self.cursors.len() > 1 || self.cursors.iter().any(|cursor| cursor.is_pressed);
        has_clicked || self.steering != Steering::default() || self.movement != Vec3::zeros()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cursor {
    /// From (-1, -1) at the bottom left of the view to (1, 1).
    pub place: Vec2,
    pub is_pressed: bool,
    /// A pen's, from 0 to 1. A mouse has 1.
    pub pressure: f32,
}

/// What the mouse did to the view in this frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Steering {
    /// Radians to the right and up.
    pub turn: Vec2,
    /// In heights of the view, to the right and up.
    pub pan: Vec2,
    /// The distance is divided by 2 to this power.
    pub zoom: f32,
    /// Radians by which the sky was dragged to the right. `None` unless it is being held.
    pub sky_turn: Option<f32>,
    /// The button that turns the view is held.
    pub is_turning: bool,
    /// Where in the view the button went down, or the wheel was turned.
    pub grab: Option<Vec2>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub from_centre: bool,
    /// With the brush, this picks a colour.
    pub snap: bool,
    /// With the frame, this adds to the selection.
    pub straight: bool,
}

/// Poses are in the play space: metres, +Y up, with the floor at 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Headset {
    pub head: Pose,
    /// The hand with the tool, then the one with the panels. `None` while it is not tracked or the session has no focus.
    pub hands: [Option<Hand>; 2],
    /// The tool hand points at the panels, this many metres away.
    pub panel_distance: Option<f32>,
    /// The tool hand is nearer to the head than the panels are.
    pub is_hand_before_panels: bool,
    /// The play space has been moved, as by recentring.
    pub is_recentred: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Hand {
    pub aim: Pose,
    /// 0 until it counts as pressed, and then up to 1.
    pub trigger: f32,
    pub grip: bool,
    pub stick: Vec2,
    pub stick_click: bool,
    /// A or X.
    pub lower: bool,
    /// B or Y.
    pub upper: bool,
    /// It is a bare hand.
    pub skeleton: Option<Skeleton>,
}

impl Hand {
    pub fn is_doing_something(&self) -> bool {
        self.trigger > 0.0 || self.grip || self.stick_click || self.lower || self.upper || self.stick.norm() > 0.2
    }

    pub fn is_pointing(&self) -> bool {
        self.skeleton.is_some_and(|skeleton| skeleton.is_pointing)
    }
}

/// What a tool is held with.
#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub ray: Option<Ray>,
    /// Where a hand is, which can touch things. Touch comes before the ray.
    pub tip: Option<Vec3>,
    /// How near the tip must come to touch.
    pub reach: f32,
    /// Handles keep their size as seen from here.
    pub eye: Vec3,
    /// The way that the user looks.
    pub facing: Quat,
    /// The angle, in radians, that half a handle covers.
    pub handle_angle: f32,
    pub is_pressed: bool,
    pub pressure: f32,
    /// Its samples are of a hand's motion, so a stroke joins them by a curve.
    pub is_curved: bool,
    pub modifiers: Modifiers,
}

impl Pointer {
    /// How near, in metres of the room, a hand must come to touch something.
    pub const REACH: f32 = 0.05;
    pub const DESKTOP_HANDLE: f32 = 0.008;
    pub const HEADSET_HANDLE: f32 = 0.012;

    pub fn along(ray: Ray) -> Self {
        Self {
            ray: Some(ray),
            tip: None,
            reach: 0.0,
            eye: ray.origin,
            facing: looking(ray.direction, Vec3::y()),
            handle_angle: Self::DESKTOP_HANDLE,
            is_pressed: false,
            pressure: 1.0,
            is_curved: false,
            modifiers: Modifiers::default(),
        }
    }

    /// Half the width of a handle at this point, which looks the same at any distance.
    pub fn handle_size(&self, point: Vec3) -> f32 {
        (point - self.eye).norm() * self.handle_angle
    }

    /// How far along the ray a point ahead lies, and by how many handles' sizes the ray misses it.
    pub fn miss(&self, point: Vec3) -> Option<(f32, f32)> {
        let ray = self.ray?;
        let along = (point - ray.origin).dot(&ray.direction);
        (along > 0.0).then(|| (along, (point - ray.at(along)).norm() / self.handle_size(point)))
    }

    pub fn at(tip: Vec3, reach: f32, eye: Vec3) -> Self {
        Self { ray: None, tip: Some(tip), reach, ..Self::along(Ray::new(eye, Vec3::zeros())) }
    }
}
