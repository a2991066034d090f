//! Carrying an object in one gripping hand, and scaling it between two.

use super::grabbed::Grabbed;
use super::{Claim, Hint, Mode, Tool, Workbench};
use crate::editor::project::Selection;
use crate::input::{Grasp, GraspChange, Grips, Pointer};
use crate::render::DrawList;
use crate::scene::{EditKind, ObjectId};

#[derive(Default)]
pub struct CarryTool {
    /// With the hands as they were when they took hold, in the world.
    held: Option<(Grabbed, Grasp)>,
}

impl Tool for CarryTool {
    fn claim(&self, _: &Workbench) -> Claim {
        if self.is_in_gesture() { Claim::Holding } else { Claim::None }
    }

    /// It keeps the trigger from the frame, and has no use for it.
    fn point(&mut self, _: &mut Workbench, _: Option<&Pointer>) {}

    fn grip(&mut self, bench: &mut Workbench, grips: Option<&Grips>) {
        let Some(grips) = grips else { return self.cancel(bench) };
        match &self.held {
            Some((_, start)) if (0..2).any(|hand| start.uses(hand) && grips.hands[hand].is_none()) => {
                self.cancel(bench)
            }
            Some(_) => self.follow(bench, grips.grasp()),
            None if bench.mode() == Mode::Edit && bench.project.is_free() => {
                let reached = grips.closing().find_map(|(_, hand)| within_grasp(bench, &hand.pointer));
                if let Some((id, grasp)) = reached.zip(grips.grasp()) {
                    // An object of the selection brings the rest of it along.
                    if !bench.project.selection.contains(id) {
                        bench.project.selection = Selection::of(id);
                    }
                    self.take_hold(bench, grasp);
                }
            }
            None => {}
        }
    }

    fn is_in_gesture(&self) -> bool {
        self.held.is_some()
    }

    fn holds_objects(&self) -> bool {
        self.is_in_gesture()
    }

    fn cancel(&mut self, bench: &mut Workbench) {
        if self.held.take().is_some() {
            bench.project.document.roll_back();
        }
    }

    fn draw(&self, _: &Workbench, _: &mut DrawList) {}

    fn hint(&self, _: &Workbench) -> Hint {
        Hint::new("Let go to put it down", "Both grips: scale it")
    }
}

impl CarryTool {
    fn take_hold(&mut self, bench: &mut Workbench, grasp: Grasp) {
        self.held = Grabbed::new(bench).map(|grabbed| (grabbed, grasp));
        if self.held.is_some() {
            bench.project.document.begin();
        }
    }

    /// A hand can join or let go without ending the gesture.
    fn follow(&mut self, bench: &mut Workbench, grasp: Option<Grasp>) {
        let Some((grabbed, start)) = &self.held else { return };
        let Some(now) = grasp else {
            self.held = None;
            return bench.commit(EditKind::Carry, None);
        };
        match start.change_to(&now) {
            None => self.take_hold(bench, now),
            Some(_) if now == *start => {}
            Some(change) => {
                let whole = grabbed.whole;
                let factor = grabbed.limit(bench, change.factor, None);
                let pose = GraspChange { factor, ..change }.transform().pose(whole.world.pose);
                grabbed.put(bench, whole.parent.local(pose, whole.local.scale * factor));
            }
        }
    }
}

/// What a hand touches, or the selection if the hand points at it. A ray alone would leave no empty space to grip.
fn within_grasp(bench: &Workbench, pointer: &Pointer) -> Option<ObjectId> {
    let scene = bench.scene();
    let near = Pointer { ray: None, reach: pointer.reach * 2.0, ..*pointer };
    let touched = bench.under(&near, true, |object| !scene.is_locked(object.id));
    let picked = touched.or_else(|| bench.under(&Pointer { tip: None, ..*pointer }, false, |_| true))?;
    let selected = bench.project.selection.all().iter().copied().find(|&id| scene.is_within(picked.object, id));
    selected.or_else(|| Some(scene.get(touched?.object)?.owner()))
}
