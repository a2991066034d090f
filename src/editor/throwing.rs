//! Hands on foot: by a click, by a controller's grip, and from a script.

use anyhow::{Context, Result, ensure};

use super::tour::Goal;
use super::{Editor, Mode, Request};
use crate::editor::tools::under_pointer;
use crate::geometry::{Pose, Quat, Vec3, vector};
use crate::input::Pointer;
use crate::scene::{Object, ObjectId};

/// In the walker's heights: how far it reaches, and how fast it throws. That puts a crate into orbit round Home.
const REACH: f32 = 2.0;
const THROW_SPEED: f32 = 4.7;

impl Editor {
    /// The walker's own eyes, wherever the camera is.
    pub(super) fn eyes(&self) -> Pose {
        self.rig().map_or_else(|| self.foot_camera.eyes(&self.walker, self.run.share()), |rig| rig.head())
    }

    pub fn held(&self) -> Option<&Object> {
        self.scene().get(self.hands.held(0).or(self.hands.held(1))?)
    }

    /// The dynamic body that a pointer touches, or points at within reach.
    fn graspable(&self, pointer: &Pointer) -> Option<ObjectId> {
        let (scene, height) = (self.scene(), self.walker.settings().height);
        let body_of =
            |id: ObjectId| scene.lineage(id).map(|above| above.id).find(|&id| self.world.holdable(id).is_some());
        let touched = pointer
            .tip
            .and_then(|tip| self.layout.touch(scene, tip, pointer.reach, true, |object| body_of(object.id).is_some()));
        let picked = touched
            .or_else(|| under_pointer(scene, &self.layout, &Pointer { tip: None, ..*pointer }, false, |_| true))?;
        body_of(picked.object).filter(|_| (picked.point - self.eyes().position).norm() <= height * REACH)
    }

    /// What a click would pick up.
    pub fn within_reach(&self) -> Option<&Object> {
        (self.mode == Mode::Walk && !self.launcher.is_on && self.rig().is_none()).then_some(())?;
        self.scene().get(self.graspable(&Pointer::along(self.view().pose.ray()))?)
    }

    /// Half the diagonal of a body.
    fn bulk(&self, id: ObjectId) -> f32 {
        self.scene().own_bounds(id).or_unit().transformed(&self.layout.placement(id).stretch.into()).radius()
    }

    /// Holds it ahead and a little low, so that the way is still in view.
    pub(super) fn pick_up(&mut self, name: Option<&str>) -> Result<()> {
        ensure!(self.mode == Mode::Walk, "things are picked up in `walk` mode");
        self.settle_walker();
        self.follow_walker(0.0);
        let named = name.map(|name| self.scene().find(name)).transpose()?;
        let object = named.or_else(|| self.within_reach()).context("there is nothing within reach to pick up")?;
        let (id, height, eyes) = (object.owner(), self.walker.settings().height, self.eyes());
        let body = self.world.holdable(id).with_context(|| format!("{} is not a dynamic body", object.name()))?;
        let bulk = self.bulk(id);
        ensure!((body.1 - eyes.position).norm() <= height * REACH + bulk, "{} is out of reach", object.name());
        self.hands.take(0, id, body, eyes, Some(vector![0.0, -0.7 * bulk, -height * 0.5 - bulk * 1.3]));
        self.hands.place(0, self.walker.stance(self.run.share()).inverse() * eyes);
        Ok(())
    }

    pub(super) fn turn_held(&mut self, turn: Quat) -> Result<()> {
        self.hands.held(0).context("nothing is held")?;
        self.hands.turn(0, turn);
        Ok(())
    }

    /// The velocity is on top of the walker's own.
    fn let_go(&mut self, hand: usize, velocity: Vec3, spin: Vec3) -> Result<()> {
        let id = self.hands.release(hand).context("nothing is held")?;
        self.world.launch(id, velocity + self.walker.world_velocity(&self.world), spin);
        if velocity.norm() > self.walker.settings().height * 0.5 {
            self.tour.reach(Goal::Throw);
        }
        Ok(())
    }

    /// Without a velocity, the way that the walker looks.
    pub(super) fn throw(&mut self, velocity: Option<Vec3>) -> Result<()> {
        let eyes = self.eyes();
        let plain = eyes.forward() * self.walker.settings().height * THROW_SPEED;
        self.let_go(0, velocity.unwrap_or(plain), if velocity.is_none() { -eyes.right() * 2.0 } else { Vec3::zeros() })
    }

    pub(super) fn drop_all(&mut self) {
        (0..2).for_each(|hand| _ = self.let_go(hand, Vec3::zeros(), Vec3::zeros()));
    }

    /// `is_pressed` is the desk's one button.
    pub(super) fn use_desk_hand(&mut self, is_pressed: bool) {
        let is_new = !std::mem::replace(&mut self.was_using, is_pressed) && is_pressed;
        self.hands.place(0, self.walker.stance(self.run.share()).inverse() * self.eyes());
        // A click on nothing is no error.
        match self.hands.held(0) {
            Some(_) if is_new => _ = self.throw(None),
            None if is_new && !self.launcher.is_on => _ = self.pick_up(None),
            _ => {}
        }
    }

    /// One controller. `aim` and `pointer` are in the world; `room` is the play space's turn and scale.
    pub(super) fn use_grip(&mut self, hand: usize, aim: Pose, pointer: &Pointer, grip: Grip, room: (Quat, f32)) {
        self.hands.place(hand, self.walker.stance(self.run.share()).inverse() * aim);
        if grip == Grip::Opening {
            let (velocity, spin) = self.hands.swing(hand);
            _ = self.let_go(hand, room.0 * velocity * room.1, room.0 * spin);
        } else if grip == Grip::Closing
            && let Some((id, body)) = self.graspable(pointer).and_then(|id| Some((id, self.world.holdable(id)?)))
        {
            let bulk = self.bulk(id);
            let is_touched = (body.1 - aim.position).norm() <= bulk + pointer.reach;
            self.hands.take(hand, id, body, aim, (!is_touched).then_some(-Vec3::z() * bulk));
            self.requests.push(Request::Pulse { hand, strength: 0.6 });
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grip {
    Closing,
    Opening,
    Unchanged,
}
