//! Paintballs: they curve through the field, and hand the brush a mark for whatever they hit.
//!
//! A ball is a point that is swept against what is drawn, in each object's own moving frame, so none tunnels. The arc
//! is the same flight worked out ahead.

use std::collections::VecDeque;

use crate::editor::brushes::Paint;
use crate::forces::{Field, Neighbourhood, Receiver};
use crate::geometry::{Affine, Bounds, Ray, Vec3, unit};
use crate::material::Srgb;
use crate::paint::BrushKind;
use crate::physics::STEP;
use crate::scene::{BodyKind, Layout, Object, ObjectId, Scene, UndoGroup};

/// In steps: how long a ball lasts, the pause between shots, and the longest pause within a burst.
const LIFE: u32 = 8 * 90;
const RELOAD: u64 = 12;
const BURST_PAUSE: u64 = 45;
const MOST_BALLS: usize = 128;
/// While an object is being made ready for paint, splashes beyond these are lost.
const MOST_SPLASHES: usize = 256;

/// What a ball can hit, as it was at the start of a step and is at its end.
pub struct Targets<'a> {
    scene: &'a Scene,
    layout: &'a Layout,
    /// Each with all the space that it passes through, and the way into its own space before and after.
    objects: Vec<(&'a Object, Bounds, [Affine; 2])>,
}

#[derive(Clone, Copy)]
pub struct Landing {
    pub object: ObjectId,
    /// In the object's own space, so that a mark that has to wait goes along with it.
    point: Vec3,
    normal: Vec3,
    /// How far through the step it was met.
    share: f32,
}

impl Landing {
    /// The point and the normal, in the world.
    pub fn placed(&self, layout: &Layout) -> (Vec3, Vec3) {
        let placed = layout.placement(self.object).affine();
        (placed.point(self.point), unit(placed.normal_matrix() * self.normal).unwrap_or(Vec3::y()))
    }
}

impl<'a> Targets<'a> {
    /// What is see-through and has no body, such as the haze that shows a zone, is left out.
    pub fn new(scene: &'a Scene, layouts: [&'a Layout; 2]) -> Self {
        let is_haze = |owner: &Object| owner.properties.body == BodyKind::None && owner.properties.opacity < 1.0;
        let entry = |object: &'a Object| {
            let [before, after] = layouts.map(|layout| layout.placement(object.id).affine().inverse());
            let swept = layouts[0].bounds([object]).union(layouts[1].bounds([object]));
            Some((object, swept.grown(1e-3), [before?, after?]))
                .filter(|_| !scene.get(object.owner()).is_some_and(is_haze))
        };
        Self { scene, layout: layouts[1], objects: layouts[1].shown(scene).filter_map(entry).collect() }
    }

    fn first_between(&self, from: Vec3, to: Vec3) -> Option<Landing> {
        let path = Bounds::of([from, to]);
        let near = self.objects.iter().filter(|(_, swept, _)| swept.overlaps(&path));
        let landings = near.flat_map(|&(object, _, [before, after])| {
            let ray = Ray::new(before.point(from), after.point(to) - before.point(from));
            object.parts.iter().filter_map(move |part| {
                let has_back = self.scene.material_of(object, part).double_sided;
                // A little further than the step, so that rounding leaves no gap before the next.
                let hit = self.layout.mesh(object, part).surface()?.cast_ray(&ray, 1.01, |_| has_back)?;
                let normal = hit.normal * -hit.normal.dot(&ray.direction).signum();
                Some(Landing { object: object.id, point: ray.at(hit.distance), normal, share: hit.distance })
            })
        });
        landings.min_by(|a, b| a.share.total_cmp(&b.share))
    }
}

struct Flight {
    previous: Vec3,
    position: Vec3,
    velocity: Vec3,
    age: u32,
    near: Neighbourhood,
}

impl Flight {
    /// The ray's direction is the velocity.
    fn new(shot: Ray) -> Self {
        Self {
            previous: shot.origin,
            position: shot.origin,
            velocity: shot.direction,
            age: 0,
            near: Neighbourhood::default(),
        }
    }

    /// Half a drift, a kick and half a drift, which is exact in a uniform field and keeps an orbit's energy.
    fn advance(&mut self, field: &Field, targets: &Targets) -> Option<Landing> {
        let middle = self.position + self.velocity * STEP / 2.0;
        self.velocity += field.pull(middle, &Receiver::default(), STEP, &mut self.near).total * STEP;
        (self.previous, self.position, self.age) = (self.position, middle + self.velocity * STEP / 2.0, self.age + 1);
        targets.first_between(self.previous, self.position)
    }
}

/// Where a shot will go, if nothing moves.
pub struct Trajectory {
    /// A step apart.
    pub points: Vec<Vec3>,
    pub landing: Option<Landing>,
}

impl Trajectory {
    pub fn of(shot: Ray, field: &Field, targets: &Targets) -> Self {
        let (mut flight, mut path) = (Flight::new(shot), Self { points: Vec::new(), landing: None });
        while flight.age < LIFE && path.landing.is_none() {
            path.points.push(flight.position);
            path.landing = flight.advance(field, targets);
        }
        path
    }
}

struct Ball {
    flight: Flight,
    paint: Paint,
    burst: UndoGroup,
}

/// Where a ball has landed, until the brush has laid its mark.
pub struct Splash {
    pub landing: Landing,
    pub paint: Paint,
    /// Shots in quick succession make one undo step.
    pub burst: UndoGroup,
}

#[derive(Default)]
pub struct Paintballs {
    balls: VecDeque<Ball>,
    splashes: VecDeque<Splash>,
    /// The step of the last shot, and its burst.
    last_shot: Option<(u64, UndoGroup)>,
}

impl Paintballs {
    /// How many are in flight.
    pub fn count(&self) -> usize {
        self.balls.len()
    }

    pub fn is_loaded(&self, step: u64) -> bool {
        self.last_shot.is_none_or(|(last, _)| step >= last + RELOAD)
    }

    /// The burst that a shot at this step would belong to.
    fn burst_at(&self, step: u64) -> Option<UndoGroup> {
        self.last_shot.filter(|(last, _)| step <= last + BURST_PAUSE).map(|(_, burst)| burst)
    }

    pub fn need_time(&self, step: u64) -> bool {
        !self.balls.is_empty() || self.burst_at(step).is_some()
    }

    pub(super) fn shoot(&mut self, shot: Ray, mut paint: Paint, step: u64) {
        let burst = self.burst_at(step).unwrap_or_else(UndoGroup::fresh);
        let ink = &mut paint.ink;
        if !matches!(ink.kind, BrushKind::Eraser | BrushKind::Fill) {
            ink.kind = BrushKind::Brush;
        }
        // One mark has no stroke to vary along, so its tip is turned by the golden angle for each step of time.
        ink.brush.tip_rotation += ink.brush.jitter_tip_rotation * (step % 360) as f32 * 137.5;
        if self.balls.len() == MOST_BALLS {
            self.balls.pop_front();
        }
        self.balls.push_back(Ball { flight: Flight::new(shot), paint, burst });
        self.last_shot = Some((step, burst));
    }

    /// Returns where those landed that did.
    pub(super) fn step(&mut self, field: &Field, targets: &Targets) -> Vec<Landing> {
        let mut landings = Vec::new();
        self.balls.retain_mut(|Ball { flight, paint, burst }| {
            let Some(landing) = flight.advance(field, targets) else { return flight.age < LIFE };
            if self.splashes.len() < MOST_SPLASHES {
                self.splashes.push_back(Splash { landing, paint: paint.clone(), burst: *burst });
            }
            landings.push(landing);
            false
        });
        landings
    }

    pub fn has_splashes(&self) -> bool {
        !self.splashes.is_empty()
    }

    pub fn take_splash(&mut self) -> Option<Splash> {
        self.splashes.pop_front()
    }

    pub fn forget_splashes(&mut self) {
        self.splashes.clear();
    }

    /// Where each is, `share` of the way through the last step, with its radius and its colour.
    pub fn in_flight(&self, share: f32) -> impl Iterator<Item = (Vec3, f32, Srgb)> {
        self.balls.iter().map(move |Ball { flight, paint, .. }| {
            // It swells as it leaves, or it would fill the view at the muzzle.
            let grown = (flight.age as f32 / 25.0).clamp(0.15, 1.0);
            (flight.previous.lerp(&flight.position, share), Self::radius(paint) * grown, paint.shown_color())
        })
    }

    pub fn radius(paint: &Paint) -> f32 {
        paint.ink.brush.size / 4.0
    }
}
