//! Using switches on foot, and picking bodies up and throwing them: by a click, by a controller's grip, and from a script.

use anyhow::{Context, Result, ensure};

use super::{Claim, Hint, Mode, Remark, Tool, Workbench};
use crate::geometry::{Pose, Vec3, vector};
use crate::input::{Grip, Grips, Pointer, TrackedHand};
use crate::render::DrawList;
use crate::scene::{Object, ObjectId, Occasion};

/// In the walker's heights.
const REACH: f32 = 2.0;
/// In the walker's heights a second. It puts a crate into orbit round Home.
const THROW_SPEED: f32 = 4.7;
/// Letting go more slowly than this is only putting down.
const SLOWEST_THROW: f32 = 0.5;

#[derive(Default)]
pub struct HandsTool {
    was_pressed: bool,
}

impl Tool for HandsTool {
    fn claim(&self, bench: &Workbench) -> Claim {
        match bench.mode() {
            Mode::Walk if bench.simulation.hands.held(0).is_some() => Claim::Holding,
            Mode::Walk => Claim::Mode,
            Mode::Edit | Mode::Paint => Claim::None,
        }
    }

    /// A pointer with no tip has no grip either, so its one button picks up and throws.
    fn point(&mut self, bench: &mut Workbench, pointer: Option<&Pointer>) {
        let was_pressed = std::mem::replace(&mut self.was_pressed, pointer.is_some_and(|pointer| pointer.is_pressed));
        if let Some(switch) =
            pointer.filter(|_| self.was_pressed && !was_pressed).and_then(|pointer| usable(bench, pointer))
        {
            return set_off(bench, switch.id);
        }
        if pointer.is_none_or(|pointer| pointer.tip.is_some()) {
            return;
        }
        place_hand(bench, 0, bench.viewpoint.walker_eyes(&bench.simulation));
        if self.was_pressed && !was_pressed {
            // A click on nothing is no error.
            _ = if bench.simulation.hands.held(0).is_some() { throw(bench, None) } else { pick_up(bench, None) };
        }
    }

    fn grip(&mut self, bench: &mut Workbench, grips: Option<&Grips>) {
        let Some(grips) = grips else { return bench.simulation.drop_all() };
        if bench.mode() != Mode::Walk {
            return;
        }
        for (index, hand) in grips.tracked() {
            bench.simulation.hands.track(index, hand.in_room, grips.seconds);
            place_hand(bench, index, hand.aim);
            match hand.grip {
                Grip::Closing => take_in_hand(bench, index, hand),
                Grip::Opening => {
                    let (velocity, spin) = bench.simulation.hands.swing(index);
                    let room = grips.room;
                    // An empty hand has nothing to throw.
                    _ = let_go(bench, index, room.rotation * velocity * room.scale.x, room.rotation * spin);
                }
                Grip::Open | Grip::Closed => {}
            }
        }
    }

    /// Holding a body is play, and edits need not wait for it.
    fn is_in_gesture(&self) -> bool {
        false
    }

    fn cancel(&mut self, _: &mut Workbench) {}

    fn draw(&self, _: &Workbench, _: &mut DrawList) {}

    fn hint(&self, bench: &Workbench) -> Hint {
        if held(bench).is_some() {
            Hint::new("Click to throw", "Right drag: turn it     <use>: put it down")
        } else if bench.simulation.walker().area().is_some() {
            Hint::new(
                "<left> and <right> to walk, <reverse_gravity> to reverse gravity",
                "<jump>: jump     Shift: run     <restart>: restart     Esc: free the mouse",
            )
        } else {
            Hint::new(
                "<walking> to walk",
                "<jump>: jump, hold to fly     Shift: run     Click: pick up     <paintballs>: paintballs     <third_person>: third person     <restart>: restart     Esc: free the mouse",
            )
        }
    }
}

pub fn held(bench: &Workbench) -> Option<&Object> {
    let hands = &bench.simulation.hands;
    bench.scene().get(hands.held(0).or(hands.held(1))?)
}

/// What a click would pick up.
pub fn within_reach(bench: &Workbench) -> Option<&Object> {
    if bench.mode() != Mode::Walk || bench.viewpoint.rig().is_some() {
        return None;
    }
    bench.scene().get(graspable(bench, &Pointer::along(bench.eye().ray()))?)
}

/// What the pointer touches or points at within reach, if using it does something; or else such a thing right beside the
/// walker, since a gamepad or a side-on view cannot aim at it.
pub fn usable<'a>(bench: &'a Workbench, pointer: &Pointer) -> Option<&'a Object> {
    let (scene, level) = (bench.scene(), &bench.simulation.level);
    let awaits_use =
        |object: &Object| scene.get(object.owner()).is_some_and(|owner| level.awaits(owner, Occasion::Use));
    if bench.mode() != Mode::Walk || held(bench).is_some() || !scene.notable_owners().any(|owner| awaits_use(owner)) {
        return None;
    }
    let (middle, height) = (bench.simulation.stance().position, walker_height(bench));
    let pointed =
        bench.under(pointer, true, awaits_use).filter(|picked| (picked.point - middle).norm() <= height * REACH);
    let beside = || {
        let touches = bench.simulation.world().touches([bench.simulation.feet(); 2], &scene.player, height * 0.5);
        touches.iter().map(|touch| touch.id).find(|id| scene.get(*id).is_some_and(awaits_use))
    };
    scene.get(scene.get(pointed.map(|picked| picked.object).or_else(beside)?)?.owner())
}

fn set_off(bench: &mut Workbench, id: ObjectId) {
    let scene = bench.project.scene();
    scene.get(id).into_iter().for_each(|object| bench.simulation.set_off(scene, object, Occasion::Use));
    bench.remarks.push(Remark::Pulse { hand: 0, strength: 0.6 });
}

/// Without a name, what a click would use.
pub fn use_object(bench: &mut Workbench, name: Option<&str>) -> Result<()> {
    ensure!(bench.mode() == Mode::Walk, "things are used in `walk` mode");
    let id = match name {
        Some(name) => bench.scene().find(name)?.owner(),
        None => usable(bench, &bench.gaze()).context("there is nothing within reach to use")?.id,
    };
    let distance = (bench.layout().placement(id).pose.position - bench.simulation.stance().position).norm();
    let is_near = name.is_none() || distance <= walker_height(bench) * REACH + bulk(bench, id);
    ensure!(is_near, "{} is out of reach", name.unwrap_or_default());
    set_off(bench, id);
    Ok(())
}

/// Holds it ahead and a little low, so that the way is still in view. Without a name, what the walker looks at.
pub fn pick_up(bench: &mut Workbench, name: Option<&str>) -> Result<()> {
    ensure!(bench.mode() == Mode::Walk, "things are picked up in `walk` mode");
    let switch = name.map_or_else(|| usable(bench, &bench.gaze()), |name| bench.scene().find(name).ok());
    if switch.is_some_and(|switch| bench.simulation.level.awaits(switch, Occasion::Use)) {
        return use_object(bench, name);
    }
    let object = match name {
        Some(name) => bench.scene().find(name)?,
        None => within_reach(bench).context("there is nothing within reach to pick up")?,
    };
    let id = object.owner();
    let body @ (_, centre) =
        bench.simulation.world().holdable(id).with_context(|| format!("{} is not a dynamic body", object.name()))?;
    let eyes = bench.viewpoint.walker_eyes(&bench.simulation);
    let (height, bulk) = (walker_height(bench), bulk(bench, id));
    ensure!((centre - eyes.position).norm() <= height * REACH + bulk, "{} is out of reach", object.name());
    bench.simulation.hands.take(0, id, body, eyes, Some(vector![0.0, -0.7 * bulk, -height * 0.5 - bulk * 1.3]));
    place_hand(bench, 0, eyes);
    Ok(())
}

/// Without a velocity, the way that the walker looks.
pub fn throw(bench: &mut Workbench, velocity: Option<Vec3>) -> Result<()> {
    let eyes = bench.viewpoint.walker_eyes(&bench.simulation);
    match velocity {
        Some(velocity) => let_go(bench, 0, velocity, Vec3::zeros()),
        None => let_go(bench, 0, eyes.forward() * walker_height(bench) * THROW_SPEED, -eyes.right() * 2.0),
    }
}

fn let_go(bench: &mut Workbench, hand: usize, velocity: Vec3, spin: Vec3) -> Result<()> {
    bench.simulation.let_go(hand, velocity, spin)?;
    if velocity.norm() > walker_height(bench) * SLOWEST_THROW {
        bench.remarks.push(Remark::Threw);
    }
    Ok(())
}

/// What the hand touches stays as it lies in the hand. What it only points at is drawn to it.
fn take_in_hand(bench: &mut Workbench, index: usize, hand: &TrackedHand) {
    let Some(id) = graspable(bench, &hand.pointer) else { return };
    let Some(body @ (_, centre)) = bench.simulation.world().holdable(id) else { return };
    let bulk = bulk(bench, id);
    let is_touched = (centre - hand.aim.position).norm() <= bulk + hand.pointer.reach;
    bench.simulation.hands.take(index, id, body, hand.aim, (!is_touched).then_some(-Vec3::z() * bulk));
    bench.remarks.push(Remark::Pulse { hand: index, strength: 0.6 });
}

fn place_hand(bench: &mut Workbench, hand: usize, in_world: Pose) {
    let in_walker = bench.simulation.stance().inverse() * in_world;
    bench.simulation.hands.place(hand, in_walker);
}

/// The dynamic body that a pointer touches, or points at within reach.
fn graspable(bench: &Workbench, pointer: &Pointer) -> Option<ObjectId> {
    let world = bench.simulation.world();
    let body_of =
        |id: ObjectId| bench.scene().lineage(id).map(|above| above.id).find(|&id| world.holdable(id).is_some());
    let touched = bench.under(&Pointer { ray: None, ..*pointer }, true, |object| body_of(object.id).is_some());
    let picked = touched.or_else(|| bench.under(&Pointer { tip: None, ..*pointer }, false, |_| true))?;
    let distance = (picked.point - bench.viewpoint.walker_eyes(&bench.simulation).position).norm();
    body_of(picked.object).filter(|_| distance <= walker_height(bench) * REACH)
}

/// Half the diagonal of a body.
fn bulk(bench: &Workbench, id: ObjectId) -> f32 {
    let stretch = bench.layout().placement(id).stretch;
    bench.scene().own_bounds(id).or_unit().transformed(&stretch.into()).radius()
}

fn walker_height(bench: &Workbench) -> f32 {
    bench.simulation.walker().settings().height
}
