//! The first-run tour: what the user is to do next, and noticing that they have. The words are in `ui`.

use serde::{Deserialize, Serialize};

use super::{Editor, Notice, Severity};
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TourAction {
    /// In a fresh welcome scene.
    #[default]
    Start,
    Next,
    End,
}

/// How many goals are behind the user, while there is a tour.
#[derive(Default)]
pub struct Tour(Option<usize>);

impl Tour {
    pub fn goal(&self) -> Option<Goal> {
        Goal::ALL.get(self.0?).copied()
    }

    pub(super) fn reach(&mut self, goal: Goal) {
        if self.goal() == Some(goal) {
            self.0 = self.0.map(|done| done + 1);
        }
    }
}

impl Editor {
    /// The scene must be the welcome scene.
    pub fn begin_tour(&mut self) {
        self.tour = Tour(Some(0));
    }

    pub fn tour_goal(&self) -> Option<Goal> {
        self.tour.goal()
    }

    pub(super) fn follow_tour(&mut self) {
        if let Some(goal) = self.tour.goal().filter(|goal| !self.is_gesturing() && self.has_reached(*goal)) {
            self.tour.reach(goal);
        }
        if self.tour.0.take_if(|done| *done == Goal::ALL.len()).is_some() {
            self.notices.push(Notice::new(
                Severity::Info,
                "That was the tour. Now open a model of your own, or try the examples under File",
            ));
        }
    }

    /// For the goals that are a state of things. The others are reached where they happen.
    fn has_reached(&self, goal: Goal) -> bool {
        let (scene, standing) = (self.scene(), self.walker().filter(|walker| walker.is_grounded()));
        let named = |name: &str| scene.find(name).ok();
        let stands_on = |name: &str| {
            let pulling = standing.and_then(|walker| {
                self.world.field().winner(
                    walker.stance(1.0).position,
                    &Receiver::default(),
                    None,
                    &mut Neighbourhood::default(),
                )
            });
            pulling.zip(named(name)).is_some_and(|(producer, object)| producer.owner == object.id.0)
        };
        match goal {
            Goal::WalkUnder => stands_on("Home") && self.walker.up().y < -0.85,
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
}
