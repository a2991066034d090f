//! The world in motion: fixed steps, and keeping the walker in a sensible place.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::{Editor, Mode};
use crate::checked::Numbers;
use crate::editor::view::FootCamera;
use crate::geometry::{Placement, Pose, Quat, Vec3};
use crate::physics::{Intent, STEP, Walker};
use crate::scene::{Layout, ObjectId};

/// A frame that took longer than this many steps slows the world down, or slow frames would breed slower ones.
const MOST_STEPS: f32 = 24.0;
/// Where the steps themselves are slow, a frame leaves off after this long, so that the user can still stop them.
const LONGEST_STEPPING: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Footing {
    /// It has to be put at the start.
    #[default]
    Unplaced,
    AtStart,
    Walked,
    /// The scene has changed around it.
    Unsure,
}

/// A place on an object, which goes with the object when that is moved, turned or scaled.
#[derive(Clone, Copy)]
struct Perch {
    object: ObjectId,
    local: Vec3,
    was: Placement,
}

#[derive(Default)]
pub struct Run {
    pub is_playing: bool,
    pub is_on_foot: bool,
    pub steps: u64,
    /// Seconds that have passed and not been stepped yet.
    lag: f32,
    /// A tap of the jump button waits for a step to see it.
    jump_is_due: bool,
    footing: Footing,
    start: Option<Pose>,
    /// What the start stands on, and what the walker stood on when the user left it.
    start_perch: Option<Perch>,
    left_perch: Option<Perch>,
}

impl Run {
    /// How far through the last step things are drawn.
    pub fn share(&self) -> f32 {
        if self.lag > 0.0 { (self.lag / STEP).min(1.0) } else { 1.0 }
    }

    pub fn restart(&mut self) {
        self.footing = Footing::Unplaced;
    }
}

impl Editor {
    pub fn is_playing(&self) -> bool {
        self.run.is_playing
    }

    pub fn is_running(&self) -> bool {
        self.run.is_playing || self.run.is_on_foot
    }

    /// Whether there is anything for Reset to put back, or for Keep to keep.
    pub fn has_moved(&self) -> bool {
        self.world.has_moved()
    }

    fn perch_at(&self, layout: &Layout, point: Vec3) -> Option<Perch> {
        let object = layout.nearest_object(self.scene(), point, self.scene().player.radius())?;
        let was = layout.placement(object);
        Some(Perch { object, local: was.affine().inverse()?.point(point), was })
    }

    /// Where a perch is now, and how it has turned, if it has moved.
    fn moved(&self, perch: Option<Perch>) -> Option<(Vec3, Quat)> {
        let Perch { object, local, was } = perch.filter(|perch| self.scene().get(perch.object).is_some())?;
        let now = self.layout.placement(object);
        (now != was).then(|| (now.point(local), now.pose.rotation * was.pose.rotation.inverse()))
    }

    /// With `is_new`, the whole scene is.
    pub(super) fn note_change(&mut self, is_new: bool) {
        let start = self.scene().start();
        let has_new_start = std::mem::replace(&mut self.run.start, start) != start || is_new;
        if has_new_start {
            self.run.start_perch =
                start.and_then(|start| self.perch_at(&Layout::of(self.scene(), |_| None), start.position));
        }
        let has_walked =
            self.run.footing != Footing::Unplaced && (self.run.is_on_foot || self.run.footing != Footing::AtStart);
        self.run.footing = if has_walked && !has_new_start { Footing::Unsure } else { Footing::Unplaced };
    }

    pub(super) fn set_on_foot(&mut self, is_on_foot: bool) {
        if std::mem::replace(&mut self.run.is_on_foot, is_on_foot) && !is_on_foot {
            self.run.left_perch = self.perch_at(&self.layout, self.walker.feet());
        }
    }

    /// Finding a place to stand can take a search, so it waits until someone needs the walker.
    pub(super) fn settle_walker(&mut self) {
        if !self.world.is_ready() {
            return;
        }
        let (player, left) = (self.scene().player, self.moved(self.run.left_perch));
        if self.run.footing == Footing::Unplaced {
            let (feet, turn) =
                self.moved(self.run.start_perch).unwrap_or_else(|| (self.world.start(&player), Quat::identity()));
            let facing = self.run.start.unwrap_or_default();
            self.place_walker(Walker::new(&self.world, player, feet, turn * facing.up(), facing.forward()));
            self.run.footing = Footing::AtStart;
        } else if self.run.footing == Footing::Unsure || left.is_some() {
            left.into_iter().for_each(|(feet, turn)| self.walker.teleport(&self.world, feet, turn * self.walker.up()));
            self.walker.dig_out(&self.world);
            self.run.footing = Footing::Walked;
            self.run.left_perch =
                (!self.run.is_on_foot).then(|| self.perch_at(&self.layout, self.walker.feet())).flatten();
        }
        self.run.left_perch.take_if(|_| self.run.is_on_foot);
    }

    fn place_walker(&mut self, walker: Walker) {
        (self.foot_camera, self.walker) = (FootCamera::starting(&self.world, &walker), walker);
        self.run.left_perch = None;
        self.hands = Default::default();
        self.vr_bindings.iter_mut().for_each(|vr_bindings| vr_bindings.rig.leap());
    }

    /// On the surface in the middle of the view, facing the way that the view does.
    pub(super) fn play_from(&mut self, position: Option<Numbers<3>>) -> Result<()> {
        let eye = self.rig().map_or(self.camera.pose, |rig| rig.head());
        let seen = || self.layout.pick(self.scene(), &eye.ray(), |_| true).map(|picked| (picked.point, picked.normal));
        let (feet, up) = position
            .map(|position| (position.vector(), Vec3::y()))
            .or_else(seen)
            .context("there is nothing to stand on in the middle of the view")?;
        let heading = eye.forward() + eye.up() * eye.forward().dot(&-up);
        self.place_walker(Walker::new(&self.world, self.scene().player, feet, up, heading));
        self.run.footing = Footing::Walked;
        self.set_mode(Mode::Walk);
        Ok(())
    }

    pub(super) fn run_world(&mut self, seconds: f32, live: Intent) {
        if self.run.is_on_foot {
            self.settle_walker();
        }
        // What is being dragged must not fall out of the hand.
        let moves = self.is_running() && !self.frame_tool.is_active() && !self.carry.is_active();
        if !self.world.is_ready() || !moves && !self.is_holding_input() && !self.launcher.is_busy(self.run.steps) {
            return self.run.lag = 0.0;
        }
        self.run.jump_is_due |= live.jump;
        self.run.lag = (self.run.lag + seconds).min(MOST_STEPS * STEP);
        let began = Instant::now();
        while self.run.lag >= STEP {
            self.run.lag -= STEP;
            self.run.steps += 1;
            let live = Intent { jump: std::mem::replace(&mut self.run.jump_is_due, false) || live.jump, ..live };
            let (held, is_last) = self.take_held_input();
            if moves {
                self.hands.steer(&mut self.world, &self.walker);
                self.world.step();
            }
            self.fly_paintballs(moves);
            if moves && self.run.is_on_foot {
                self.walker.step(&mut self.world, self.document.scene.player, held.unwrap_or(live));
                self.figure.step(&self.walker);
                self.run.footing = Footing::Walked;
            }
            if is_last {
                self.run.lag = 0.0;
            }
            if began.elapsed() > LONGEST_STEPPING {
                break;
            }
        }
    }

    pub(super) fn follow_walker(&mut self, seconds: f32) {
        if !self.run.is_on_foot {
            return;
        }
        self.settle_walker();
        self.foot_camera.follow(&self.world, &self.walker, self.run.share(), self.options.third_person, seconds);
        if let Some(vr_bindings) = self.vr_bindings.as_mut().filter(|_| self.world.is_ready()) {
            vr_bindings.rig.follow(&self.world, &mut self.walker, self.run.share(), self.settings.comfort, seconds);
        }
    }
}
