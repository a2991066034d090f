//! The first-run tour: what the user is to do next, and noticing that they have. The words are in `ui`.

use serde::Serialize;

use super::tools::Workbench;
use crate::forces::{Neighbourhood, Receiver};
use crate::geometry::Vec3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    WalkUnder,
    FlyToTorus,
    Throw,
    PaintStatue,
    PaintWall,
    ClimbWall,
    ResizeMoon,
    Export,
}

impl Goal {
    pub const ALL: [Self; 8] = [
        Self::WalkUnder,
        Self::FlyToTorus,
        Self::Throw,
        Self::PaintStatue,
        Self::PaintWall,
        Self::ClimbWall,
        Self::ResizeMoon,
        Self::Export,
    ];
}

/// How many goals are behind the user, while there is a tour.
#[derive(Default)]
pub struct Tour(Option<usize>);

impl Tour {
    /// The scene must be the welcome scene.
    pub fn begin(&mut self) {
        self.0 = Some(0);
    }

    pub fn goal(&self) -> Option<Goal> {
        Goal::ALL.get(self.0?).copied()
    }

    pub(super) fn reach(&mut self, goal: Goal) {
        if self.goal() == Some(goal) {
            self.0 = self.0.map(|done| done + 1);
        }
    }

    /// Goes on if the present goal is met. Returns whether that was the end of the tour.
    pub(super) fn follow(&mut self, bench: &Workbench) -> bool {
        if let Some(goal) = self.goal().filter(|goal| is_met(*goal, bench)) {
            self.reach(goal);
        }
        self.0.take_if(|done| *done == Goal::ALL.len()).is_some()
    }
}

/// For the goals that are a state of things. The others are reached where they happen.
fn is_met(goal: Goal, bench: &Workbench) -> bool {
    let named = |name: &str| bench.scene().find(name).ok();
    let standing = bench.simulation.on_foot().filter(|walker| walker.is_grounded());
    let stands_on = |name: &str| {
        let Some((walker, object)) = standing.zip(named(name)) else { return false };
        let (field, middle) = (bench.simulation.world().field(), walker.stance(1.0).position);
        let pulling = field.winner(middle, &Receiver::default(), None, &mut Neighbourhood::default());
        pulling.is_some_and(|producer| producer.owner == object.id.0)
    };
    match goal {
        Goal::WalkUnder => stands_on("Home") && bench.simulation.walker().up().y < -0.85,
        Goal::FlyToTorus => stands_on("Torus"),
        Goal::PaintStatue => named("Statue").is_some_and(|statue| statue.is_painted()),
        Goal::PaintWall => {
            named("Tower").is_some_and(|tower| tower.is_painted() && tower.pulling_channels().count() > 0)
        }
        Goal::ClimbWall => standing.is_some_and(|walker| walker.is_held_by_paint()),
        Goal::ResizeMoon => named("Moon").is_some_and(|moon| moon.properties.scale != Vec3::repeat(1.0)),
        Goal::Throw | Goal::Export => false,
    }
}
