//! The first-run tour: what the user is to do next, and noticing that they have. The words are in `ui`.

use serde::Serialize;

use super::simulation::Level;
use super::tools::Workbench;
use crate::forces::{Neighbourhood, Receiver};
use crate::geometry::{Bounds, Vec3};
use crate::paint::Content;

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
    AddPlanet,
    Weather,
    AddPickup,
    Collect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// What a person gets: gravity, paint, a material and a level.
    Whole,
    Basics,
    /// The basics, and a new planet.
    Building,
}

impl Route {
    fn goals(self) -> &'static [Goal] {
        use Goal::*;
        const BUILDING: &[Goal] =
            &[WalkUnder, FlyToTorus, Throw, PaintStatue, PaintWall, ClimbWall, ResizeMoon, Export, AddPlanet];
        match self {
            Self::Whole => {
                &[WalkUnder, FlyToTorus, PaintStatue, Weather, Export, PaintWall, ClimbWall, AddPickup, Collect]
            }
            Self::Basics => &BUILDING[..BUILDING.len() - 1],
            Self::Building => BUILDING,
        }
    }
}

impl Goal {
    /// The object of the welcome scene that it is about.
    fn target(self) -> Option<&'static str> {
        match self {
            Self::WalkUnder | Self::AddPlanet | Self::AddPickup => None,
            Self::Collect => Some("Pickup"),
            Self::FlyToTorus => Some("Torus"),
            Self::Throw => Some("Crate"),
            Self::PaintStatue | Self::Weather | Self::Export => Some("Statue"),
            Self::PaintWall | Self::ClimbWall => Some("Tower"),
            Self::ResizeMoon => Some("Moon"),
        }
    }
}

#[derive(Default)]
pub struct Tour {
    /// None while there is no tour.
    goals: &'static [Goal],
    done: usize,
    /// How many worlds the scene had before the present goal.
    worlds: usize,
}

impl Tour {
    /// The scene must be the welcome scene.
    pub fn begin(&mut self, route: Route) {
        *self = Self { goals: route.goals(), ..Self::default() };
    }

    pub fn goal(&self) -> Option<Goal> {
        self.goals.get(self.done).copied()
    }

    /// The present goal's number, from 1, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        (self.done + 1, self.goals.len())
    }

    /// Where the user has to look.
    pub fn target(&self, bench: &Workbench) -> Option<Bounds> {
        let owner = bench.scene().find(self.goal()?.target()?).ok()?.owner();
        Some(bench.layout().bounds_of_members(bench.scene(), owner)).filter(|bounds| !bounds.is_empty())
    }

    pub(super) fn reach(&mut self, goal: Goal) {
        self.done += usize::from(self.goal() == Some(goal));
    }

    /// Goes on if the present goal is met. Returns whether that was the end of the tour.
    pub(super) fn follow(&mut self, bench: &Workbench) -> bool {
        if let Some(goal) = self.goal() {
            let worlds = bench.scene().owners().filter(|owner| owner.properties.is_world()).count();
            if is_met(goal, bench) || goal == Goal::AddPlanet && worlds > self.worlds {
                self.reach(goal);
            }
            self.worlds = worlds;
        }
        let has_ended = self.goal().is_none() && !self.goals.is_empty();
        if has_ended {
            *self = Self::default();
        }
        has_ended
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
        Goal::Weather => named("Statue")
            .is_some_and(|statue| statue.paint.layers.all().any(|layer| matches!(layer.content, Content::Fill { .. }))),
        Goal::AddPickup => Level::total(bench.scene()) > 0,
        Goal::Collect => bench.simulation.level.collected() > 0,
        Goal::Throw | Goal::Export | Goal::AddPlanet => false,
    }
}
