//! Where the user sees the scene from: the free camera, on foot, or in a headset's play space.

mod boom;
mod foot_camera;
mod free_camera;
mod options;
mod play_space;
mod rig;
mod stick;
mod teleport;

use foot_camera::FootCamera;
pub use free_camera::{Anchor, FreeCamera, Side};
pub use options::{Component, ViewOptions};
pub use play_space::PlaySpace;
pub use rig::Rig;
pub use stick::{Stick, StickUse};
pub use teleport::TeleportArc;

use super::simulation::Simulation;
use crate::geometry::{Bounds, Pose, Quat, Ray, Vec3, turn_between};
use crate::input::Pointer;
use crate::profile::Comfort;
use crate::render::{Focus, View};
use crate::scene::Scene;

pub struct Viewpoint {
    pub camera: FreeCamera,
    /// Of the scene, while the camera is orthographic.
    bounds: Bounds,
    foot_camera: FootCamera,
    /// Which of the simulation's walkers the camera on foot was set up for.
    walker_generation: u32,
    /// It is carried along with the walker's up. The shortest turn from +Y would spin about a planet's south pole.
    upright: Quat,
    /// While the user is in a headset.
    pub play_space: Option<PlaySpace>,
    pub options: ViewOptions,
    /// The view's width over its height.
    pub aspect: f32,
    /// The share of the view's height, from the top, that the scene must fit into.
    pub headroom: f32,
    /// The OpenXR session's state, as the host names it.
    pub xr_state: Option<&'static str>,
    /// The headset can show the user's room behind the scene.
    pub has_passthrough: bool,
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self {
            camera: FreeCamera::default(),
            bounds: Bounds::EMPTY.or_unit(),
            foot_camera: FootCamera::default(),
            walker_generation: 0,
            upright: Quat::identity(),
            play_space: None,
            options: ViewOptions::default(),
            aspect: 16.0 / 9.0,
            headroom: 1.0,
            xr_state: None,
            has_passthrough: false,
        }
    }
}

impl Viewpoint {
    /// While the user is in a headset.
    pub fn rig(&self) -> Option<&Rig> {
        self.play_space.as_ref().map(|play_space| &play_space.rig)
    }

    /// The desktop's view. In a headset, one from between the eyes.
    pub fn view(&self, simulation: &Simulation) -> View {
        match self.rig() {
            Some(rig) => View::symmetric(rig.head(), 1.2, self.aspect, rig.scale() * 0.03),
            None if simulation.is_on_foot() => self.foot_camera.view(self.aspect),
            None => self.camera.view(self.aspect, &self.bounds).squeezed_upwards(self.headroom),
        }
    }

    /// The user's pointer. Handles keep their size as seen from its eye, which for an orthographic view is far off.
    pub fn pointer_along(&self, simulation: &Simulation, ray: Ray) -> Pointer {
        let view = self.view(simulation);
        let pointer = Pointer { facing: view.pose.rotation, ..Pointer::along(ray) };
        match view.orthographic {
            Some(slab) => {
                let far = (slab.behind + slab.ahead) * 20.0;
                let handle_angle = Pointer::DESKTOP_HANDLE * self.camera.distance / far;
                Pointer { eye: ray.at(-far), handle_angle, ..pointer }
            }
            None if self.rig().is_some() => Pointer { handle_angle: Pointer::HEADSET_HANDLE, ..pointer },
            None => pointer,
        }
    }

    pub fn follow_scene(&mut self, scene: &Scene, simulation: &Simulation) {
        if self.camera.is_orthographic {
            self.bounds = simulation.layout().whole_bounds(scene).or_unit();
        }
    }

    /// It draws back if it would be inside the subject. In a headset, the subject is turned and set before the user.
    pub fn look_from(&mut self, side: Side, subject: Bounds) {
        if let Some(play_space) = &mut self.play_space {
            play_space.rig.face(side.rotation());
            return play_space.rig.frame(subject);
        }
        self.camera.look_from(side);
        if subject.contains(self.camera.pose.position) && !self.camera.is_orthographic {
            self.camera.frame(subject, self.aspect);
        }
    }

    /// The walker's own eyes, wherever the camera is.
    pub fn walker_eyes(&self, simulation: &Simulation) -> Pose {
        self.rig().map_or_else(|| self.foot_camera.eyes(simulation.walker(), simulation.clock.share()), Rig::head)
    }

    /// The point that the user attends to, and about how much of the world around it they see.
    pub fn focus(&self, simulation: &Simulation) -> Focus {
        match (simulation.on_foot(), self.rig()) {
            (Some(walker), _) => {
                let height = walker.settings().height;
                Focus { centre: walker.feet(), radius: height * 7.0, contact: height }
            }
            (None, Some(rig)) => Focus { centre: rig.head().position, radius: rig.scale() * 6.0, contact: rig.scale() },
            (None, None) => self.camera.focus(),
        }
    }

    /// The turn from +Y to the walker's up, while the user is on foot.
    pub fn upright(&self, simulation: &Simulation) -> Quat {
        if simulation.is_on_foot() { self.upright } else { Quat::identity() }
    }

    /// For a scene that has taken the place of another: from its own camera, or with all of it in view.
    pub fn start_over(&mut self, scene: &Scene, simulation: &Simulation) {
        self.camera = FreeCamera::default();
        match scene.camera {
            Some(shot) => self.camera = FreeCamera::looking_at(shot.eye.vector(), shot.target.vector()),
            None => self.camera.frame(simulation.layout().whole_bounds(scene), self.aspect),
        }
        if let Some(play_space) = &mut self.play_space {
            play_space.enter_scene();
        }
    }

    pub fn frame(&mut self, bounds: Bounds) {
        match &mut self.play_space {
            Some(play_space) => play_space.rig.frame(bounds),
            None => self.camera.frame(bounds, self.aspect),
        }
    }

    /// Draws the free camera back if a new object would fill its view.
    pub fn make_room_for(&mut self, bounds: Bounds) {
        let needed = bounds.union(Bounds::of([self.camera.pivot()]));
        if (needed.centre() - self.camera.pose.position).norm() < needed.radius() * 2.5 {
            self.camera.frame(needed, self.aspect);
        }
    }

    /// If a new object is not well within the view, frames it together with what the user was looking at.
    pub fn bring_into_view(&mut self, bounds: Bounds) {
        let seen = self.camera.pose.local_point(bounds.or_unit().centre());
        let aside = (seen.x.abs() / self.aspect.max(1.0)).max(seen.y.abs());
        let is_in_view = || (aside + bounds.radius() * 0.5).max(bounds.radius() * 1.3) < -seen.z * 0.55;
        if !bounds.is_empty() && self.play_space.is_none() && !is_in_view() {
            let both = bounds.union(Bounds::around(self.camera.pivot(), bounds.half_size()));
            self.camera.frame(both.grown(bounds.radius() * 0.4), self.aspect);
        }
    }

    pub fn look_up(&mut self, radians: f32) {
        self.foot_camera.look_up(radians);
    }

    /// A new walker is cut to, not glided to.
    pub fn meet_walker(&mut self, simulation: &Simulation) {
        if self.walker_generation != simulation.walker_generation() {
            self.walker_generation = simulation.walker_generation();
            self.upright = Quat::identity();
            self.foot_camera = FootCamera::starting(simulation.world(), simulation.walker());
            if let Some(play_space) = &mut self.play_space {
                play_space.rig.leap();
            }
        }
    }

    /// On foot. It may move the walker too, whose body follows a head that walks about the room.
    pub fn follow_walker(&mut self, simulation: &mut Simulation, comfort: Comfort, seconds: f32) {
        let share = simulation.clock.share();
        let (walker, world) = simulation.walker_mut();
        self.foot_camera.follow(world, walker, share, self.options.third_person, seconds);
        if let Some(play_space) = self.play_space.as_mut().filter(|_| world.is_ready()) {
            play_space.rig.follow(world, walker, share, comfort, seconds);
        }
        // A headset's horizon is that of the room, which comfort may keep from following the walker.
        let up = self.rig().map_or(walker.up(), |rig| rig.place.rotation * Vec3::y());
        self.upright = turn_between(self.upright * Vec3::y(), up, walker.forward()) * self.upright;
        self.upright.renormalize();
    }
}
