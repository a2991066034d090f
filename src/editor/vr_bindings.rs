//! What a headset's buttons, sticks and grips mean in each mode.

use super::throwing::Grip;
use super::tool_routing::{REACH, bench};
use super::{Command, Editor, Mode, Origin, Request};
use crate::editor::tools::{Workbench, under_pointer};
use crate::editor::view::{Rig, Stick, StickUse, TeleportArc};
use crate::geometry::{Pose, Ray, Surface};
use crate::input::{Grasp, Hand, Headset, Modifiers, Pointer};
use crate::jobs::Job;
use crate::paint::BrushKind;
use crate::physics::Intent;
use crate::scene::{ObjectId, Scene};

/// The brush's size doubles this often in a second with the stick pushed right up.
const SIZING_RATE: f32 = 1.5;

pub struct VrBindings {
    pub rig: Rig,
    /// This frame's, and the last one's.
    pub headset: Headset,
    earlier: [Option<Hand>; 2],
    stick: Stick,
    pub arc: Option<TeleportArc>,
    arrival: Option<Arrival>,
    grips_world: bool,
    was_feeling: bool,
    preparing: Option<Job<()>>,
}

/// Why the play space has yet to be put in its place.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Arrival {
    IntoVr,
    IntoScene,
}

impl VrBindings {
    pub fn arrive(&mut self) {
        self.arrival = Some(Arrival::IntoScene);
    }

    /// A hand's touch asks which side of a mesh it is on, and the first answer takes longer than a frame.
    fn prepare_touch(&mut self, scene: &Scene) {
        self.preparing.take_if(|job| job.is_finished());
        let meshes = scene.shown().flat_map(|object| &object.parts).map(|part| &part.mesh);
        let mut waiting = meshes.filter(|mesh| mesh.surface().is_some_and(|surface| !surface.has_sides())).peekable();
        if self.preparing.is_none() && waiting.peek().is_some() {
            let waiting: Vec<_> = waiting.cloned().collect();
            self.preparing = Some(Job::spawn(move |_| {
                waiting.iter().filter_map(|mesh| mesh.surface()).for_each(Surface::prepare_sides);
                Ok(())
            }));
        }
    }

    fn is_new_press(&self, hand: usize, button: fn(&Hand) -> bool) -> bool {
        self.headset.hands[hand].as_ref().is_some_and(button)
            && self.earlier[hand].is_some_and(|earlier| !button(&earlier))
    }

    /// In the world.
    pub fn aim(&self, hand: usize) -> Option<Pose> {
        self.headset.hands[hand].map(|hand| self.rig.place.pose(hand.aim))
    }

    fn grasp(&self, into: impl Fn(Pose) -> Pose) -> Option<Grasp> {
        Grasp::of(self.headset.hands.map(|hand| hand.filter(|hand| hand.grip).map(|hand| into(hand.aim))))
    }

    /// A tracked hand in the world, and what its grip is doing.
    fn grip_of(&self, hand: usize) -> Option<(Pose, Pointer, Grip)> {
        let grip = match self.headset.hands[hand]?.grip {
            true if self.is_new_press(hand, |hand| hand.grip) => Grip::Closing,
            false if self.earlier[hand].is_none_or(|earlier| earlier.grip) => Grip::Opening,
            _ => Grip::Unchanged,
        };
        Some((self.aim(hand)?, self.pointer(hand)?, grip))
    }

    fn pointer(&self, hand: usize) -> Option<Pointer> {
        let (aim, trigger) = (self.aim(hand)?, self.headset.hands[hand]?.trigger);
        let is_free = hand == 1 || self.headset.panel_distance.is_none();
        Some(Pointer {
            ray: is_free.then(|| aim.ray()),
            tip: is_free.then_some(aim.position),
            facing: self.rig.head().rotation,
            handle_angle: Pointer::HEADSET_HANDLE,
            is_pressed: is_free && trigger > 0.0,
            pressure: trigger,
            modifiers: Modifiers {
                straight: self.headset.hands[1].is_some_and(|other| other.stick_click),
                ..Modifiers::default()
            },
            ..Pointer::at(aim.position, REACH * self.rig.scale(), self.rig.head().position)
        })
    }
}

impl Editor {
    /// Takes the state out for as long as it is worked on, so that the rest of the editor can be used beside it.
    fn take_vr_bindings(&mut self) -> VrBindings {
        self.vr_bindings.take().unwrap_or_else(|| VrBindings {
            rig: Rig::new(&self.walker),
            headset: Headset::default(),
            earlier: [None; 2],
            stick: Stick::default(),
            arc: None,
            arrival: Some(Arrival::IntoVr),
            grips_world: false,
            was_feeling: false,
            preparing: None,
        })
    }

    pub(super) fn move_in_headset(&mut self, headset: &Headset, seconds: f32, intent: &mut Intent) {
        let mut held = self.take_vr_bindings();
        held.prepare_touch(self.scene());
        held.earlier = std::mem::replace(&mut held.headset, *headset).hands;
        if let Some(arrival) = held.arrival.take_if(|_| self.world.is_ready()) {
            self.settle_walker();
            held.rig = Rig::new(&self.walker);
            held.rig.track(headset, seconds);
            if arrival == Arrival::IntoScene && self.scene().start().is_none() {
                held.rig.frame(self.layout.bounds(self.scene().shown()));
            }
        }
        held.rig.track(headset, seconds);
        let [tool, other] = headset.hands.map(Option::unwrap_or_default);
        let stick = held.stick.read(if headset.panel_distance.is_some() { Default::default() } else { tool.stick });
        let movement =
            other.stick * ((other.stick.norm() - 0.15) / 0.85).clamp(0.0, 1.0) / other.stick.norm().max(0.15);
        if self.run.is_on_foot {
            intent.movement += held.rig.steer(&mut self.walker, movement, stick, &self.settings, seconds);
            (intent.jump, intent.run) = (intent.jump || tool.lower, intent.run || other.stick_click);
        } else {
            held.rig.fly(movement, stick, &self.settings, seconds);
        }
        let push = if let StickUse::Upright { push } = stick { push } else { 0.0 };
        self.aim_teleport(&mut held, push);
        if self.mode == Mode::Paint && push != 0.0 {
            let kind = self.brush_tool.kind.settings_index();
            let size = &mut self.brush_tool.brushes[kind].size;
            (*size, self.is_sized[kind]) = ((*size * (push * SIZING_RATE * seconds).exp2()).clamp(1e-4, 1e3), true);
        }
        if held.is_new_press(0, |hand| hand.upper || hand.stick_click)
            && !(self.run.is_on_foot && self.walker.reverse_gravity())
        {
            match self.mode {
                Mode::Paint => self.brush_tool.kind = self.brush_tool.kind.other(),
                Mode::Walk => self.launcher.is_on ^= true,
                Mode::Edit => {}
            }
        }
        if self.mode == Mode::Paint && !self.run.is_on_foot && held.is_new_press(0, |hand| hand.lower) {
            self.brush_tool.kind = BrushKind::Eyedropper;
        }
        for (is_pressed, command) in [
            (held.is_new_press(1, |hand| hand.lower), Command::Undo {}),
            (held.is_new_press(1, |hand| hand.upper), Command::Redo {}),
        ] {
            self.queue.extend(is_pressed.then_some((command, Origin::Person(None))));
        }
        self.vr_bindings = Some(held);
    }

    /// The stick pushed up shows the arc, and letting it go takes the leap.
    fn aim_teleport(&mut self, held: &mut VrBindings, push: f32) {
        let aim: Option<Ray> =
            held.aim(0).map(|aim| aim.ray()).filter(|_| self.mode == Mode::Walk && self.walker.area().is_none());
        let last = held.arc.take();
        match aim {
            Some(aim) if push > 0.0 => held.arc = Some(TeleportArc::throw(&self.world, &self.walker, aim)),
            Some(_) => last
                .and_then(|arc| arc.landing)
                .into_iter()
                .for_each(|(feet, normal)| self.walker.teleport(&self.world, feet, normal)),
            None => {}
        }
    }

    pub(super) fn use_hands(&mut self, headset: &Headset, seconds: f32) {
        let mut held = self.take_vr_bindings();
        if (0..2).any(|hand| self.carry.uses(hand) && headset.hands[hand].is_none()) {
            self.carry.cancel(bench!(self));
        }
        self.grip(&mut held);
        let pointer = held.pointer(0).filter(|_| !self.carry.is_active());
        let (was_active, was_feeling) = (self.frame_tool.is_active(), held.was_feeling);
        let grips = [0, 1].map(|hand| held.grip_of(hand));
        let room = (held.rig.place.rotation, held.rig.scale());
        self.vr_bindings = Some(held);
        for (hand, grip) in grips.into_iter().enumerate().filter(|_| self.mode == Mode::Walk).collect::<Vec<_>>() {
            if let Some(((aim, pointer, grip), tracked)) = grip.zip(headset.hands[hand]) {
                self.hands.track(hand, tracked.aim, seconds);
                self.use_grip(hand, aim, &pointer, grip, room);
            }
        }
        self.point(pointer);
        let is_feeling = self.frame_tool.is_hovering() && self.mode == Mode::Edit || self.brush_tool.is_in_contact();
        let strength = match () {
            () if self.frame_tool.is_active() && !was_active => 0.6,
            () if is_feeling && !was_feeling => 0.25,
            () => 0.0,
        };
        self.requests.extend((strength > 0.0).then_some(Request::Pulse { hand: 0, strength }));
        self.vr_bindings.iter_mut().for_each(|held| held.was_feeling = is_feeling);
    }

    fn grip(&mut self, held: &mut VrBindings) {
        let in_world = held.grasp(|aim| held.rig.place.pose(aim));
        let new_hands: Vec<usize> = (0..2).filter(|&hand| held.is_new_press(hand, |hand| hand.grip)).collect();
        if let Some(grasp) = in_world.filter(|_| !new_hands.is_empty() && self.mode != Mode::Walk) {
            self.requests.extend(new_hands.iter().map(|&hand| Request::Pulse { hand, strength: 0.6 }));
            if !held.grips_world && !self.frame_tool.is_active() && !self.carry.is_active() {
                match new_hands.iter().find_map(|&hand| self.within_grasp(&held.pointer(hand)?)) {
                    Some(id) => self.carry.begin(bench!(self), id, grasp),
                    None => {
                        held.grips_world = true;
                        self.set_on_foot(false);
                    }
                }
            }
        }
        self.carry.update(bench!(self), in_world);
        held.grips_world &= in_world.is_some() && self.mode != Mode::Walk;
        held.rig.grip(held.grasp(|aim| aim).filter(|_| held.grips_world), self.mode == Mode::Paint);
    }

    /// What a hand touches, or the selection if the hand points at it. A ray alone would leave no empty space to grip.
    fn within_grasp(&self, pointer: &Pointer) -> Option<ObjectId> {
        (self.mode == Mode::Edit && !self.is_editing_elsewhere() && !self.brush_tool.is_active()).then_some(())?;
        let scene = self.scene();
        let near = Pointer { ray: None, reach: pointer.reach * 2.0, ..*pointer };
        let touched = under_pointer(scene, &self.layout, &near, true, |object| !scene.is_locked(object.id));
        let picked = touched.or_else(|| self.layout.pick(scene, &pointer.ray?, |_| true))?;
        let selected = self.selection.all().iter().copied().find(|&id| scene.is_within(picked.object, id));
        selected.or_else(|| Some(scene.get(touched?.object)?.owner()))
    }
}
