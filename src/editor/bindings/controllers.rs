//! What a headset's buttons, sticks and grips mean in each mode.

use super::actions::{self, Action, Binding, Situation, send};
use crate::editor::commands::{BrushCommand, Command, FileCommand};
use crate::editor::simulation::Simulation;
use crate::editor::tools::{Mode, Remark, Toolbox, Workbench};
use crate::editor::view::{PlaySpace, Stick, StickUse, TeleportArc};
use crate::geometry::{Surface, Vec2};
use crate::input::{Grip, Grips, Hand, Headset, Modifiers, Pointer, TrackedHand};
use crate::jobs::Job;
use crate::paint::BrushKind;
use crate::physics::Intent;
use crate::profile::Settings;
use crate::scene::Scene;

const TOOL_HAND: usize = 0;
const OTHER_HAND: usize = 1;
/// The brush's size doubles this often in a second with the stick pushed right up.
const SIZING_RATE: f32 = 1.5;
const STICK_DEAD_ZONE: f32 = 0.15;

type Button = fn(&Hand) -> bool;

const BUTTONS: [(usize, Button, Binding); 4] = [
    (
        TOOL_HAND,
        |hand| hand.upper || hand.stick_click,
        |now| {
            actions::reverse_gravity(now)
                .or_else(|| actions::toggle_eraser(now))
                .or_else(|| actions::toggle_launcher(now).filter(|_| now.bench.mode() == Mode::Walk))
        },
    ),
    // On foot, this one jumps.
    (
        TOOL_HAND,
        |hand| hand.lower,
        |now| {
            now.in_mode(Mode::Paint, BrushCommand::take_up(BrushKind::Eyedropper))
                .filter(|_| !now.bench.simulation.is_on_foot())
        },
    ),
    (OTHER_HAND, |hand| hand.lower, |_| send(FileCommand::Undo {})),
    (OTHER_HAND, |hand| hand.upper, |now| actions::toggle_pause(now).or_else(|| send(FileCommand::Redo {}))),
];

#[derive(Default)]
pub struct Controllers {
    hands: [Option<Hand>; 2],
    /// In the last frame.
    earlier: [Option<Hand>; 2],
    stick: Stick,
    grips_world: bool,
    was_touching: bool,
    preparing: Option<Job<()>>,
}

impl Controllers {
    pub fn track(&mut self, headset: &Headset, bench: &mut Workbench, seconds: f32) {
        let Workbench { project, simulation, viewpoint, .. } = bench;
        self.earlier = std::mem::replace(&mut self.hands, headset.hands);
        self.prepare_touch(project.scene());
        let play_space = viewpoint.play_space.get_or_insert_with(|| PlaySpace::new(simulation));
        play_space.track(headset, project.scene(), simulation, seconds);
    }

    /// A hand's touch asks which side of a mesh it is on, and the first answer takes longer than a frame.
    fn prepare_touch(&mut self, scene: &Scene) {
        if self.preparing.as_ref().is_some_and(|job| !job.is_finished()) {
            return;
        }
        let meshes = scene
            .notable()
            .filter(|object| scene.is_shown(object))
            .flat_map(|object| &object.parts)
            .map(|part| &part.mesh);
        let unprepared: Vec<_> =
            meshes.filter(|mesh| mesh.surface().is_some_and(|surface| !surface.has_sides())).cloned().collect();
        self.preparing = (!unprepared.is_empty()).then(|| {
            Job::spawn(move |_| {
                unprepared.iter().filter_map(|mesh| mesh.surface()).for_each(Surface::prepare_sides);
                Ok(())
            })
        });
    }

    /// A button that was already down when its hand came into sight is no press.
    fn is_new_press(&self, hand: usize, button: Button) -> bool {
        self.hands[hand].as_ref().is_some_and(button) && self.earlier[hand].is_some_and(|earlier| !button(&earlier))
    }

    pub fn commands(&self, now: Situation) -> Vec<Command> {
        let pressed = BUTTONS.iter().filter(|(hand, button, _)| self.is_new_press(*hand, *button));
        pressed.filter_map(|(.., binding)| binding(now).and_then(Action::into_command)).collect()
    }

    /// The other hand's stick walks or flies. The tool hand's turns; and up and down, teleports or sizes the brush.
    pub fn steer(&mut self, bench: &mut Workbench, settings: &Settings, seconds: f32, intent: &mut Intent) {
        let mode = bench.mode();
        let Workbench { simulation, viewpoint, brushes, .. } = bench;
        let Some(play_space) = &mut viewpoint.play_space else { return };
        let [tool, other] = self.hands.map(Option::unwrap_or_default);
        // Pointed at the panels, it scrolls them.
        let stick =
            self.stick.read(if play_space.headset.panel_distance.is_some() { Vec2::zeros() } else { tool.stick });
        let movement = beyond_dead_zone(other.stick);
        if simulation.is_on_foot() {
            let (walker, _) = simulation.walker_mut();
            intent.movement += play_space.rig.steer(walker, movement, stick, settings, seconds);
            intent.jump |= tool.lower;
            intent.run |= other.stick_click;
        } else {
            play_space.rig.fly(movement, stick, settings, seconds);
        }
        let push = if let StickUse::Upright { push } = stick { push } else { 0.0 };
        aim_teleport(play_space, simulation, (mode == Mode::Walk).then_some(push));
        if mode == Mode::Paint && push != 0.0 {
            brushes.scale_size((push * SIZING_RATE * seconds).exp2());
        }
    }

    pub fn point(&mut self, bench: &mut Workbench, tools: &mut Toolbox, seconds: f32) {
        let Some(play_space) = &bench.viewpoint.play_space else { return };
        let hands = [TOOL_HAND, OTHER_HAND].map(|hand| self.in_world(play_space, hand));
        self.grip(bench, tools, &Grips { hands, room: play_space.rig.place, seconds });

        // Gripping the world has moved the play space.
        let tool_hand = bench.viewpoint.play_space.as_ref().and_then(|play_space| self.in_world(play_space, TOOL_HAND));
        let was_holding = tools.hold_objects();
        let is_finger_painting =
            bench.mode() == Mode::Paint && self.hands[TOOL_HAND].is_some_and(|hand| hand.is_pointing());
        let pointer =
            tool_hand.map(|hand| if is_finger_painting { by_touch(bench, hand.pointer) } else { hand.pointer });
        tools.point(bench, pointer);
        let was_touching = std::mem::replace(&mut self.was_touching, tools.is_touching());
        if tools.hold_objects() && !was_holding {
            bench.remarks.push(Remark::Pulse { hand: TOOL_HAND, strength: 0.6 });
        } else if self.was_touching && !was_touching {
            bench.remarks.push(Remark::Pulse { hand: TOOL_HAND, strength: 0.25 });
        }
    }

    /// A grip that no tool takes holds the world, to drag, turn and scale it. In Walk mode, grips are only for bodies.
    fn grip(&mut self, bench: &mut Workbench, tools: &mut Toolbox, grips: &Grips) {
        let mode = bench.mode();
        self.grips_world &= mode != Mode::Walk && grips.grasp().is_some();
        if !self.grips_world {
            tools.grip(bench, Some(grips));
        }
        for (hand, _) in grips.closing().filter(|_| mode != Mode::Walk) {
            bench.remarks.push(Remark::Pulse { hand, strength: 0.6 });
            if !tools.hold_objects() {
                self.grips_world = true;
                bench.set_on_foot(false);
            }
        }
        if let Some(play_space) = &mut bench.viewpoint.play_space {
            play_space.rig.grip(grips.grasp_in_room().filter(|_| self.grips_world), mode == Mode::Paint);
        }
    }

    fn in_world(&self, play_space: &PlaySpace, index: usize) -> Option<TrackedHand> {
        let (hand, aim, head) = (self.hands[index]?, play_space.aim(index)?, play_space.rig.head());
        let grip = match (self.earlier[index].map(|earlier| earlier.grip), hand.grip) {
            (Some(false), true) => Grip::Closing,
            (Some(true) | None, true) => Grip::Closed,
            (Some(true) | None, false) => Grip::Opening,
            (Some(false), false) => Grip::Open,
        };
        let is_free = index == OTHER_HAND || play_space.headset.panel_distance.is_none();
        let straight = self.hands[OTHER_HAND].is_some_and(|other| other.stick_click);
        let pointer = Pointer {
            ray: is_free.then(|| aim.ray()),
            tip: is_free.then_some(aim.position),
            facing: head.rotation,
            handle_angle: Pointer::HEADSET_HANDLE,
            is_pressed: is_free && hand.trigger > 0.0,
            pressure: hand.trigger,
            is_curved: true,
            modifiers: Modifiers { straight, ..Modifiers::default() },
            ..Pointer::at(aim.position, Pointer::REACH * play_space.rig.scale(), head.position)
        };
        Some(TrackedHand { aim, in_room: hand.aim, pointer, grip })
    }
}

/// A fingertip has no trigger, and presses for as long as it is on a surface.
fn by_touch(bench: &Workbench, pointer: Pointer) -> Pointer {
    let tip = Pointer { ray: None, ..pointer };
    Pointer { is_pressed: bench.under(&tip, false, |_| true).is_some(), pressure: 1.0, ..tip }
}

fn beyond_dead_zone(stick: Vec2) -> Vec2 {
    let push = ((stick.norm() - STICK_DEAD_ZONE) / (1.0 - STICK_DEAD_ZONE)).clamp(0.0, 1.0);
    stick * push / stick.norm().max(STICK_DEAD_ZONE)
}

/// The stick pushed up shows the arc, and letting it go takes the leap. `push` is `None` where there is no teleporting.
fn aim_teleport(play_space: &mut PlaySpace, simulation: &mut Simulation, push: Option<f32>) {
    let aimed = play_space.arc.take();
    let (walker, world) = simulation.walker_mut();
    let Some((aim, push)) = play_space.aim(TOOL_HAND).zip(push).filter(|_| walker.area().is_none()) else { return };
    if push > 0.0 {
        play_space.arc = Some(TeleportArc::throw(world, walker, aim.ray()));
    } else if let Some((feet, normal)) = aimed.and_then(|arc| arc.landing) {
        walker.teleport(world, feet, normal);
    }
}
