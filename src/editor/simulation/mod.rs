//! The world in motion: bodies, the walker, its hands and paintballs, in fixed steps. None of it edits the scene.

mod changes;
mod clock;
mod gait;
mod hands;
mod level;
mod noises;
mod paintballs;
mod pawn;
mod playheads;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clock::Clock;
pub use gait::Gait;
use hands::Hands;
use level::Effect;
pub use level::Level;
use noises::Noises;
use paintballs::Targets;
pub use paintballs::{Paintballs, Splash, Trajectory};
use pawn::Pawn;
use playheads::Playheads;

use crate::editor::brushes::Paint;
use crate::forces::ForceMode;
use crate::geometry::{Pose, Ray, Vec3};
use crate::paint::Raster;
use crate::physics::{Intent, Walker, World};
use crate::scene::{BodyKind, Layout, Object, ObjectId, Occasion, Player, Scene, player};
use crate::sound::BuiltIn;

/// Where the steps themselves are slow, a frame leaves off after this long, so that the user can still stop them.
const LONGEST_STEPPING: Duration = Duration::from_millis(100);
/// Triggers that still set each other off after this many rounds in one step would go on for ever.
const MOST_ROUNDS: usize = 32;

pub struct Simulation {
    world: World,
    layout: Layout,
    /// The scene that `layout` is of.
    laid_out: Scene,
    pawn: Pawn,
    playheads: Playheads,
    pub level: Level,
    pub noises: Noises,
    pub clock: Clock,
    pub hands: Hands,
    pub paintballs: Paintballs,
    /// Bodies move even though the user is not on foot.
    pub is_playing: bool,
}

impl Simulation {
    pub fn new(player: Player) -> Self {
        let world = World::default();
        Self {
            pawn: Pawn::new(&world, player),
            world,
            layout: Layout::default(),
            laid_out: Scene::default(),
            playheads: Playheads::default(),
            level: Level::default(),
            noises: Noises::default(),
            clock: Clock::default(),
            hands: Hands::default(),
            paintballs: Paintballs::default(),
            is_playing: false,
        }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// Where everything is drawn.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Where everything is at the end of the last step.
    pub fn stepped_layout(&self, scene: &Scene) -> Layout {
        self.layout_at(scene, 1.0)
    }

    /// This far through the last step.
    fn layout_at(&self, scene: &Scene, share: f32) -> Layout {
        let mut layout = Layout::posed(scene, |id| self.world.simulated(id, share), self.layout.stances().clone());
        layout.presence = self.level.changes.presence.clone();
        layout
    }

    pub fn walker(&self) -> &Walker {
        &self.pawn.walker
    }

    /// With the world that it needs in order to move.
    pub fn walker_mut(&mut self) -> (&mut Walker, &World) {
        (&mut self.pawn.walker, &self.world)
    }

    /// The walker, while the user is on foot.
    pub fn on_foot(&self) -> Option<&Walker> {
        self.is_on_foot().then_some(self.walker())
    }

    pub fn is_on_foot(&self) -> bool {
        self.pawn.is_on_foot()
    }

    /// Where the walker's middle is drawn.
    pub fn stance(&self) -> Pose {
        self.walker().stance(self.clock.share())
    }

    pub fn gait(&self) -> &Gait {
        &self.pawn.gait
    }

    /// Changes whenever the walker is a new one, which a camera must not glide to.
    pub fn walker_generation(&self) -> u32 {
        self.pawn.generation()
    }

    pub fn is_running(&self) -> bool {
        self.is_playing || self.is_on_foot()
    }

    /// Whether the next frame may differ even without input.
    pub fn is_restless(&self) -> bool {
        self.is_running()
            || self.paintballs.need_time(self.clock.steps())
            || self.paintballs.has_splashes()
            || self.playheads.is_playing()
            || !self.world.is_ready()
    }

    /// Whether a script's `wait` or `walk` is letting time pass.
    pub fn is_scripted(&self) -> bool {
        self.world.is_ready() && self.clock.is_scripted()
    }

    /// For a scene that has taken the place of another.
    pub fn start_over(&mut self, scene: &Scene) {
        self.is_playing = false;
        self.hands = Hands::default();
        self.paintballs = Paintballs::default();
        self.pawn.start_over(scene);
        self.reset(scene);
        self.follow(scene);
    }

    /// Puts the bodies back where the user set them, and takes back all that the level's rules have done.
    pub fn reset(&mut self, scene: &Scene) {
        (self.level, self.noises) = Default::default();
        self.world.reset(self.level.changes.applied_to(scene));
        self.playheads = Playheads::default();
    }

    /// The same, and the walker too.
    pub fn restart(&mut self, scene: &Scene) {
        self.paintballs = Paintballs::default();
        self.reset(scene);
        self.pawn.restart();
    }

    /// Takes on any edit of the scene, and works out where everything is drawn.
    pub fn follow(&mut self, scene: &Scene) {
        let is_edited = self.world.follow(self.level.changes.applied_to(scene));
        if is_edited {
            self.pawn.note_edit(scene);
        }
        let (stances, share) = (self.playheads.stances(scene, self.layout.stances()), self.clock.share());
        let has_moved = |id| self.world.simulated(id, share) != Some(self.layout.placement(id).pose);
        if is_edited
            || !self.laid_out.shares_objects_with(scene)
            || !self.layout.has_stances(&stances)
            || self.world.movers().any(has_moved)
        {
            self.layout = Layout::posed(scene, |id| self.world.simulated(id, share), stances);
            self.laid_out = scene.clone();
        }
        self.layout.presence = self.level.changes.presence.clone();
    }

    /// Clips play whether or not the bodies move.
    pub fn play_clips(&mut self, seconds: f32) {
        self.playheads.advance(seconds);
    }

    /// `images` gives an object's channel, for the forces that keep to one.
    pub fn repaint(&mut self, images: impl Fn(ObjectId, &str) -> Vec<Arc<Raster>>) {
        self.world.repaint(images);
    }

    /// The designer gets the level back as they made it.
    pub fn set_on_foot(&mut self, scene: &Scene, is_on_foot: bool) {
        if self.is_on_foot() && !is_on_foot {
            (self.level, self.noises) = Default::default();
        }
        self.pawn.set_on_foot(scene, &self.layout, is_on_foot);
    }

    /// Finding a place to stand can take a search, so it waits until someone needs the walker.
    pub fn settle_walker(&mut self, scene: &Scene) {
        let generation = self.pawn.generation();
        if self.world.is_ready() {
            self.pawn.settle(scene, &self.layout, &self.world);
        }
        if self.pawn.generation() != generation {
            self.hands = Hands::default();
        }
    }

    /// Where the walker would start, if no object marks that.
    pub fn unmarked_start(&self, scene: &Scene) -> Option<Pose> {
        self.pawn.shown_start().filter(|_| !player::is_start_marked(scene))
    }

    /// Brings that up to date, if it is quick to or it `has_time`.
    pub fn locate_start(&mut self, scene: &Scene, has_time: bool) {
        if self.world.is_ready() && !player::is_start_marked(scene) {
            self.pawn.locate_start(scene, &self.layout, &self.world, has_time);
        }
    }

    pub fn place_walker(&mut self, player: Player, feet: Vec3, up: Vec3, heading: Vec3) {
        self.pawn.replace(Walker::new(&self.world, player, feet, up, heading));
        self.hands = Hands::default();
    }

    /// Returns whether it could, which is only in a side-on area.
    pub fn reverse_gravity(&mut self) -> bool {
        self.is_on_foot() && self.pawn.walker.reverse_gravity()
    }

    pub fn push(&mut self, body: ObjectId, vector: Vec3, mode: ForceMode) -> Result<()> {
        self.world.push(body, vector, mode)
    }

    /// The velocity is on top of the walker's own.
    pub fn let_go(&mut self, hand: usize, velocity: Vec3, spin: Vec3) -> Result<()> {
        let body = self.hands.release(hand).context("nothing is held")?;
        let carried = self.pawn.walker.world_velocity(&self.world);
        self.world.launch(body, velocity + carried, spin);
        Ok(())
    }

    pub fn drop_all(&mut self) {
        for hand in 0..2 {
            // An empty hand has nothing to drop.
            _ = self.let_go(hand, Vec3::zeros(), Vec3::zeros());
        }
    }

    pub fn shoot(&mut self, shot: Ray, paint: Paint) {
        self.paintballs.shoot(shot, paint, self.clock.steps());
        self.noises.play_at(BuiltIn::Paintball, shot.origin, 0.45);
    }

    /// Sets off an object's triggers for an occasion other than the walker's touch.
    pub fn set_off(&mut self, scene: &Scene, object: &Object, occasion: Occasion) {
        if self.level.awaits(object, occasion) {
            self.level.set_off(scene, object, occasion);
            self.carry_out_effects(scene);
        }
    }

    /// Where a paintball would go. The ray's direction is its velocity.
    pub fn trajectory(&self, scene: &Scene, shot: Ray) -> Trajectory {
        Trajectory::of(shot, self.world.field(), &Targets::new(scene, [&self.layout; 2]))
    }

    /// Takes the steps that are due. While bodies `are_held` by a tool, only paintballs move.
    pub fn run(&mut self, scene: &Scene, seconds: f32, live: Intent, are_held: bool) {
        let bodies_move = self.is_running() && !are_held;
        let needs_steps = bodies_move || self.clock.is_scripted() || self.paintballs.need_time(self.clock.steps());
        if !needs_steps || !self.world.is_ready() {
            return self.clock.stand_still();
        }
        self.clock.advance(seconds, live);
        let began = Instant::now();
        while let Some(intent) = self.clock.take_step(live) {
            if bodies_move {
                self.hands.steer(&mut self.world, &self.pawn.walker);
                self.world.step();
                self.noises.hear_bodies(&self.world);
            }
            self.noises.tick();
            self.fly_paintballs(scene, bodies_move);
            if bodies_move && self.is_on_foot() {
                self.walk(scene, intent);
            }
            // The next step needs the world as the level's rules have left it.
            if began.elapsed() > LONGEST_STEPPING || self.level.changes.are_news() {
                break;
            }
        }
    }

    pub fn feet(&self) -> Pose {
        Pose::new(self.walker().feet(), self.walker().rotation())
    }

    fn walk(&mut self, scene: &Scene, intent: Intent) {
        let (from, leaps) = (self.feet(), self.walker().leaps());
        self.pawn.step(&mut self.world, scene.player, intent);
        self.noises.hear_walker(&self.pawn.walker, self.pawn.generation(), &self.pawn.gait);
        self.level.tick();
        let (mut from, mut runaways) = (Some(from).filter(|_| self.walker().leaps() == leaps), BTreeSet::new());
        for round in 0..MOST_ROUNDS {
            let way = [from.take().unwrap_or(self.feet()), self.feet()];
            let touches = self.world.touches(way, &scene.player, scene.player.radius() * level::CLEAR);
            let acted = self.level.meet(scene, &touches, self.pawn.walker.forward());
            self.carry_out_effects(scene);
            if acted.is_empty() {
                return;
            }
            runaways.extend(acted.into_iter().filter(|_| round > MOST_ROUNDS / 2));
        }
        self.level.stop_runaways(scene, &runaways);
    }

    fn carry_out_effects(&mut self, scene: &Scene) {
        for effect in std::mem::take(&mut self.level.effects) {
            match effect {
                Effect::Sound(sound, source) => {
                    let place = (!sound.music).then(|| (self.layout.placement(source).pose.position, sound.range));
                    scene
                        .sample_of(&sound)
                        .into_iter()
                        .for_each(|sample| self.noises.play(sample, place, sound.volume, 1.0));
                }
                Effect::Teleport(id, heading) => {
                    let (placed, bounds) = (self.stepped_layout(scene).placement(id), scene.own_bounds(id));
                    let is_solid =
                        !bounds.is_empty() && scene.get(id).is_some_and(|own| own.properties.body != BodyKind::None);
                    let feet = placed.point(if is_solid { bounds.at(Vec3::y()) } else { Vec3::zeros() });
                    self.place_walker(scene.player, feet, placed.pose.up(), heading.unwrap_or(placed.pose.forward()));
                }
                Effect::BackToStart => {
                    self.pawn.restart();
                    self.settle_walker(scene);
                }
            }
        }
    }

    fn fly_paintballs(&mut self, scene: &Scene, bodies_moved: bool) {
        if self.paintballs.count() == 0 {
            return;
        }
        let start_of_step = if bodies_moved { 0.0 } else { 1.0 };
        let before = self.layout_at(scene, start_of_step);
        let after = self.stepped_layout(scene);
        for landing in self.paintballs.step(self.world.field(), &Targets::new(scene, [&before, &after])) {
            self.noises.play_at(BuiltIn::Splat, landing.placed(&after).0, 0.7);
            if let Some(owner) = scene.get(landing.object).and_then(|hit| scene.get(hit.owner())) {
                self.set_off(scene, owner, Occasion::Paintball);
            }
        }
    }
}
