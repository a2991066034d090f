//! Carrying an object in one gripping hand, and scaling it between two.

use super::Workbench;
use super::grabbed::Grabbed;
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
        self.held.is_some_and(|(_, grasp)| !matches!(grasp, Grasp::One { hand, .. } if hand != wanted))
    }

    pub fn begin(&mut self, bench: &mut Workbench, id: ObjectId, grasp: Grasp) {
        self.held = Grabbed::new(bench, id).map(|grabbed| (grabbed, grasp));
        if self.is_active() {
            *bench.selection = Some(id);
            bench.document.begin();
        }
    }

    /// The grasp is in the world. A hand can join or let go without ending the gesture.
    pub fn update(&mut self, bench: &mut Workbench, grasp: Option<Grasp>) {
        let Some((grabbed, start)) = self.held else { return };
        match grasp.map(|now| (now, start.change_to(&now))) {
            None => {
                self.held = None;
                bench.document.commit("Carry", None);
            }
            Some((now, None)) => self.begin(bench, grabbed.id, now),
            Some((now, Some(_))) if now == start => {}
            Some((_, Some(change))) => {
                let factor = bench.options.limit(change.factor, grabbed.local.scale.amax());
                let pose = Change { factor, ..change }.transform().pose(grabbed.world.pose);
                grabbed.put(bench, grabbed.parent.local(pose, grabbed.local.scale * factor));
            }
        }
    }

    pub fn cancel(&mut self, bench: &mut Workbench) {
        if self.held.take().is_some() {
            bench.document.roll_back();
        }
    }
}
