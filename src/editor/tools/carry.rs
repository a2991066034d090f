//! Carrying an object in one gripping hand, and scaling it between two.

use super::grabbed::Grabbed;
use super::{Selection, Workbench};
use crate::input::{Change, Grasp};
use crate::scene::ObjectId;

#[derive(Default)]
pub struct Carry {
    held: Option<(Grabbed, Grasp)>,
}

impl Carry {
    pub fn is_active(&self) -> bool {
        self.held.is_some()
    }

    /// Whether this hand is one of those that hold the object.
    pub fn uses(&self, wanted: usize) -> bool {
        self.held.as_ref().is_some_and(|(_, grasp)| !matches!(*grasp, Grasp::One { hand, .. } if hand != wanted))
    }

    /// An object of the selection brings the rest of it along.
    pub fn begin(&mut self, bench: &mut Workbench, id: ObjectId, grasp: Grasp) {
        if !bench.selection.contains(id) {
            *bench.selection = Selection::of(id);
        }
        self.take_hold(bench, grasp);
    }

    fn take_hold(&mut self, bench: &mut Workbench, grasp: Grasp) {
        self.held = Grabbed::new(bench).map(|grabbed| (grabbed, grasp));
        if self.is_active() {
            bench.document.begin();
        }
    }

    /// The grasp is in the world. A hand can join or let go without ending the gesture.
    pub fn update(&mut self, bench: &mut Workbench, grasp: Option<Grasp>) {
        let Some((grabbed, start)) = &self.held else { return };
        match grasp.map(|now| (now, start.change_to(&now))) {
            None => {
                self.held = None;
                bench.document.commit("Carry", None);
            }
            Some((now, None)) => self.take_hold(bench, now),
            Some((now, Some(_))) if now == *start => {}
            Some((_, Some(change))) => {
                let (factor, whole) = (grabbed.limit(bench, change.factor, None), grabbed.whole);
                let pose = Change { factor, ..change }.transform().pose(whole.world.pose);
                grabbed.put(bench, whole.parent.local(pose, whole.local.scale * factor));
            }
        }
    }

    pub fn cancel(&mut self, bench: &mut Workbench) {
        if self.held.take().is_some() {
            bench.document.roll_back();
        }
    }
}
