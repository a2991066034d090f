//! The walker as the user's stand-in: keeping it in a sensible place while the scene is edited around it.

use super::Gait;
use crate::geometry::{Pose, Quat, Vec3};
use crate::physics::{Intent, Walker, World};
use crate::scene::player;
use crate::scene::{Layout, Perch, Player, Scene};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Footing {
    /// It has to be put at the start.
    Unplaced,
    AtStart,
    Walked,
    /// The scene has changed around it.
    Unsure,
}

/// Whether the start that is shown is where the walker would start now.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Freshness {
    Fresh,
    /// The scene was edited in this frame, and may be again in the next.
    Changing,
    Stale,
}

pub struct Pawn {
    pub walker: Walker,
    pub gait: Gait,
    is_on_foot: bool,
    footing: Footing,
    /// How often the walker has been replaced by a new one.
    generation: u32,
    start: Option<Pose>,
    /// Where the walker would start, as that was last worked out.
    shown_start: Option<Pose>,
    freshness: Freshness,
    /// What the start stands on.
    start_perch: Option<Perch>,
    /// What the walker stood on when the user left it.
    left_perch: Option<Perch>,
}

impl Pawn {
    pub fn new(world: &World, player: Player) -> Self {
        Self {
            walker: Walker::new(world, player, Vec3::zeros(), Vec3::y(), -Vec3::z()),
            gait: Gait::default(),
            is_on_foot: false,
            footing: Footing::Unplaced,
            generation: 0,
            start: None,
            shown_start: None,
            freshness: Freshness::Stale,
            start_perch: None,
            left_perch: None,
        }
    }

    pub fn is_on_foot(&self) -> bool {
        self.is_on_foot
    }

    pub fn generation(&self) -> u32 {
        self.generation
    }

    pub fn set_on_foot(&mut self, scene: &Scene, layout: &Layout, is_on_foot: bool) {
        if self.is_on_foot && !is_on_foot {
            self.left_perch = Perch::at(scene, layout, self.walker.feet());
        }
        self.is_on_foot = is_on_foot;
    }

    pub fn restart(&mut self) {
        self.footing = Footing::Unplaced;
    }

    /// For a scene that has taken the place of another.
    pub fn start_over(&mut self, scene: &Scene) {
        self.is_on_foot = false;
        (self.shown_start, self.freshness) = (None, Freshness::Stale);
        self.adopt_start(scene);
        self.restart();
    }

    pub fn note_edit(&mut self, scene: &Scene) {
        self.freshness = Freshness::Changing;
        let has_walked = match self.footing {
            Footing::Unplaced => false,
            Footing::AtStart => self.is_on_foot,
            Footing::Walked | Footing::Unsure => true,
        };
        self.footing = if has_walked { Footing::Unsure } else { Footing::Unplaced };
        if player::start(scene) != self.start {
            self.adopt_start(scene);
        }
    }

    /// A start that has only gone along with its ground is no reason to begin again.
    fn adopt_start(&mut self, scene: &Scene) {
        let (start, layout) = (player::start(scene), Layout::of(scene, |_| None));
        let carried = self.start_perch.and_then(|perch| perch.moved(scene, &layout)).zip(start);
        if !carried.is_some_and(|((feet, _), start)| (feet - start.position).norm() < scene.player.radius() * 0.1) {
            self.footing = Footing::Unplaced;
        }
        self.start = start;
        self.start_perch = start.and_then(|start| Perch::at(scene, &layout, start.position));
    }

    fn walker_at_start(&self, scene: &Scene, layout: &Layout, world: &World) -> Walker {
        let carried = self.start_perch.and_then(|perch| perch.moved(scene, layout));
        let (feet, turn) = carried.unwrap_or_else(|| (world.start(&scene.player), Quat::identity()));
        let heading = self.start.map_or_else(|| world.open_heading(feet, &scene.player), |start| start.forward());
        Walker::new(world, scene.player, feet, turn * self.start.unwrap_or_default().up(), heading)
    }

    pub fn shown_start(&self) -> Option<Pose> {
        self.shown_start
    }

    /// Where the scene has no start it takes a search, which waits until it `has_time` and the edits have paused.
    pub fn locate_start(&mut self, scene: &Scene, layout: &Layout, world: &World, has_time: bool) {
        let has_paused = self.freshness == Freshness::Stale || self.shown_start.is_none();
        if self.freshness == Freshness::Fresh {
            return;
        }
        self.freshness = Freshness::Stale;
        if self.start.is_none() && scene.triangle_count() == 0 {
            self.shown_start = None;
        } else if self.start.is_some() || has_time && has_paused {
            let walker = self.walker_at_start(scene, layout, world);
            (self.shown_start, self.freshness) = (Some(Pose::new(walker.feet(), walker.rotation())), Freshness::Fresh);
        }
    }

    /// Puts the walker at the start, or takes it along with what it stood on and out of what has grown over it.
    pub fn settle(&mut self, scene: &Scene, layout: &Layout, world: &World) {
        let carried = self.left_perch.and_then(|perch| perch.moved(scene, layout));
        if self.footing == Footing::Unplaced {
            self.replace(self.walker_at_start(scene, layout, world));
            self.footing = Footing::AtStart;
        } else if self.footing == Footing::Unsure || carried.is_some() {
            if let Some((feet, turn)) = carried {
                self.walker.teleport(world, feet, turn * self.walker.up());
            }
            self.walker.dig_out(world);
            self.footing = Footing::Walked;
            self.left_perch = if self.is_on_foot { None } else { Perch::at(scene, layout, self.walker.feet()) };
        }
        if self.is_on_foot {
            self.left_perch = None;
        }
    }

    pub fn replace(&mut self, walker: Walker) {
        self.walker = walker;
        self.generation += 1;
        self.footing = Footing::Walked;
        self.left_perch = None;
    }

    pub fn step(&mut self, world: &mut World, player: Player, intent: Intent) {
        self.walker.step(world, player, intent);
        self.gait.step(&self.walker);
        self.footing = Footing::Walked;
    }
}
