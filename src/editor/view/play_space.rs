//! The user in a headset: where their room lies in the world, and where their head and hands are in it.

use super::{Rig, TeleportArc};
use crate::editor::simulation::Simulation;
use crate::geometry::Pose;
use crate::input::Headset;
use crate::scene::Scene;
use crate::scene::player;

/// Why the play space has yet to be put in its place.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Arrival {
    IntoVr,
    IntoScene,
}

pub struct PlaySpace {
    pub rig: Rig,
    pub headset: Headset,
    /// While the user aims a teleport.
    pub arc: Option<TeleportArc>,
    arrival: Option<Arrival>,
}

impl PlaySpace {
    pub fn new(simulation: &Simulation) -> Self {
        let rig = Rig::new(simulation.walker());
        Self { rig, headset: Headset::default(), arc: None, arrival: Some(Arrival::IntoVr) }
    }

    pub(super) fn enter_scene(&mut self) {
        self.arrival = Some(Arrival::IntoScene);
    }

    /// Takes this frame's poses. On arriving, the user stands at the walker, or has a scene with no start before them.
    pub fn track(&mut self, headset: &Headset, scene: &Scene, simulation: &mut Simulation, seconds: f32) {
        self.headset = *headset;
        if let Some(arrival) = self.arrival.take_if(|_| simulation.world().is_ready()) {
            simulation.settle_walker(scene);
            self.rig = Rig::new(simulation.walker());
            self.rig.track(headset, seconds);
            if arrival == Arrival::IntoScene && player::start(scene).is_none() {
                self.rig.frame(simulation.layout().whole_bounds(scene));
            }
        }
        self.rig.track(headset, seconds);
    }

    /// A hand's pose in the world, while it is tracked.
    pub fn aim(&self, hand: usize) -> Option<Pose> {
        self.headset.hands[hand].map(|hand| self.rig.place.pose(hand.aim))
    }
}
