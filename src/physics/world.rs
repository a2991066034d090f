//! The simulation as the rest of the program sees it: its parts, the order in which they act, and what can be asked.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;

use super::bodies::Bodies;
use super::mover::Mount;
use super::obstacles::Obstacles;
use super::sensors::{Sensors, Touch};
use super::solids::Solids;
use super::surroundings::Surroundings;
use super::{Hold, STEP, SideOnArea, producers, spawn};
use crate::forces::{Field, ForceMode, Neighbourhood, Receiver};
use crate::geometry::{Bounds, Hit, Pose, Ray, Vec3, unit};
use crate::paint::Raster;
use crate::scene::player;
use crate::scene::{Layout, Object, ObjectId, Player, Scene, SideOn};

pub struct World {
    /// The scene that all of this was made from.
    followed: Option<Scene>,
    solids: Solids,
    bodies: Bodies,
    obstacles: Obstacles,
    sensors: Sensors,
    field: Field,
    /// Where each object sits on the body that moves it.
    mounts: HashMap<ObjectId, Mount>,
    /// Each with its object's scale.
    areas: Vec<(ObjectId, SideOn, Vec3)>,
    bounds: Bounds,
}

impl Default for World {
    fn default() -> Self {
        Self {
            followed: None,
            solids: Solids::default(),
            bodies: Bodies::default(),
            obstacles: Obstacles::default(),
            sensors: Sensors::default(),
            field: Field::default(),
            mounts: HashMap::new(),
            areas: Vec::new(),
            bounds: Bounds::EMPTY,
        }
    }
}

impl World {
    /// Comes into line with the scene. What did not change keeps its state.
    ///
    /// Returns whether anything changed but paint. When nothing did, this is cheap.
    pub fn follow(&mut self, scene: &Scene) -> bool {
        if !self.solids.has_news()
            && self.followed.as_ref().is_some_and(|followed| followed.is_same_but_paint_and_light(scene))
        {
            return false;
        }
        let set = Layout::of(scene, |_| None);
        let mount_of = |owner: &Object| Mount::on_first_moving(&set, owner, scene.lineage(owner.id));
        self.mounts = scene.notable_owners().map(|owner| (owner.id, mount_of(owner))).collect();
        self.solids.begin();
        let removed = self.bodies.follow(scene, &set);
        self.obstacles.forget_those_on(&removed);
        self.obstacles.follow(scene, &set, &self.mounts, &mut self.solids, &mut self.bodies);
        self.field = producers::field_of(scene, &set, &self.mounts, &mut self.solids, &self.bodies);
        self.sensors = Sensors::of(scene, &set, &self.mounts, &mut self.solids);
        self.solids.end();
        let area = |owner: &Arc<Object>| Some((owner.id, owner.properties.side_on?, set.placement(owner.id).scale()));
        self.areas = scene.notable_owners().filter_map(area).collect();
        self.bounds = set.bounds(scene.notable().map(|object| &**object));
        self.followed = Some(scene.clone());
        true
    }

    /// Hands over, for each object and channel that a force keeps to, the image on each material.
    pub fn repaint(&mut self, images: impl Fn(ObjectId, &str) -> Vec<Arc<Raster>>) {
        if self.field.repaint(|owner, channel| images(ObjectId(owner), channel)) {
            self.bodies.mark_stale();
        }
    }

    /// Whether every solid is built. Until then the world must not be stepped, or things would fall through the ground.
    pub fn is_ready(&self) -> bool {
        !self.solids.is_building()
    }

    /// Puts every body back where the user set it.
    pub fn reset(&mut self, scene: &Scene) {
        *self = Self { solids: std::mem::take(&mut self.solids), ..Self::default() };
        self.follow(scene);
    }

    pub fn field(&self) -> &Field {
        &self.field
    }

    pub(super) fn bodies(&self) -> &Bodies {
        &self.bodies
    }

    /// Of the scene as it was set.
    pub(super) fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn step(&mut self) {
        self.apply_forces();
        self.bodies.steer_held();
        self.move_bodies();
    }

    /// The first half of a step.
    pub fn apply_forces(&mut self) {
        self.bodies.apply_forces(&self.field);
    }

    /// The second half of a step.
    pub fn move_bodies(&mut self) {
        self.bodies.step();
        if self.field.moves() {
            self.field.carry(|owner| self.bodies.pose_on(&self.mounts[&ObjectId(owner)]));
        }
    }

    /// Where a moving body is drawn, `share` of the way through the last step.
    pub fn simulated(&self, id: ObjectId, share: f32) -> Option<Pose> {
        let mover = self.bodies.mover(id)?;
        Some(if share < 1.0 { mover.previous.blend(&mover.pose, share) } else { mover.pose })
    }

    pub fn movers(&self) -> impl Iterator<Item = ObjectId> {
        self.bodies.movers().iter().map(|mover| mover.id)
    }

    /// Whether any body is away from where it was set.
    pub fn has_moved(&self) -> bool {
        self.bodies.has_moved()
    }

    pub fn velocity(&self, id: ObjectId) -> Option<Vec3> {
        self.bodies.mover(id).map(|mover| self.bodies.rigid_body(mover).linvel().into())
    }

    pub fn is_asleep(&self, id: ObjectId) -> bool {
        self.bodies.mover(id).is_some_and(|mover| self.bodies.rigid_body(mover).is_sleeping())
    }

    /// Gives a dynamic body what one step of `vector` in this mode would.
    pub fn push(&mut self, id: ObjectId, vector: Vec3, mode: ForceMode) -> Result<()> {
        self.bodies.push(id, vector, mode)
    }

    /// The pose and the centre of mass of a body that can be picked up.
    pub fn holdable(&self, id: ObjectId) -> Option<(Pose, Vec3)> {
        let mover = self.bodies.dynamic(id)?;
        Some((mover.pose, self.bodies.rigid_body(mover).center_of_mass().into()))
    }

    /// These take the place of all earlier ones. The walker passes through what is held.
    pub fn hold(&mut self, holds: impl Iterator<Item = Hold>) {
        self.bodies.hold(holds);
    }

    pub fn launch(&mut self, id: ObjectId, velocity: Vec3, spin: Vec3) {
        self.bodies.launch(id, velocity, spin);
    }

    /// The sensors that came within `reach` of a walker whose feet went from one pose to the other.
    pub fn touches(&self, way: [Pose; 2], player: &Player, reach: f32) -> Vec<Touch> {
        self.sensors.touches(&self.bodies, way, player, reach)
    }

    /// The place and the velocity of each dynamic body that is awake, and in no hand.
    pub fn loose_bodies(&self) -> impl Iterator<Item = (ObjectId, Vec3, Vec3)> {
        self.bodies.movers().iter().filter(|mover| mover.is_dynamic()).filter_map(|mover| {
            let body = self.bodies.rigid_body(mover);
            let is_loose = !body.is_sleeping() && !self.bodies.is_held(Some(mover.id));
            is_loose.then(|| (mover.id, mover.pose.position, body.linvel().into()))
        })
    }

    pub fn side_on_areas(&self) -> impl Iterator<Item = SideOnArea> {
        self.areas
            .iter()
            .map(|(id, settings, scale)| SideOnArea::new(*id, self.bodies.pose_on(&self.mounts[id]), settings, *scale))
    }

    pub(super) fn obstacle_count(&self) -> usize {
        self.obstacles.count()
    }

    pub(super) fn around(&self, point: Vec3, reach: f32) -> Surroundings<'_> {
        self.obstacles.around(&self.bodies, point, reach)
    }

    /// The first obstacle on a ray of unit direction.
    pub fn cast_ray(&self, ray: &Ray, reach: f32) -> Option<Hit> {
        self.around(ray.at(reach / 2.0), reach / 2.0).cast_ray(ray, reach).map(|(hit, _)| hit)
    }

    /// How far a ball gets along a ray of unit direction, up to `reach`.
    pub fn free_way(&self, ray: &Ray, radius: f32, reach: f32) -> f32 {
        let around = self.around(ray.at(reach / 2.0), reach / 2.0 + radius);
        let by_ray = around.cast_ray(ray, reach).map_or(reach, |(hit, _)| hit.distance - radius);
        around.cast_ball(ray, radius, reach).map_or(by_ray, |(way, ..)| way.min(by_ray)).max(0.0)
    }

    /// The distance to the nearest obstacle, up to `reach`.
    pub fn clearance(&self, point: Vec3, reach: f32) -> f32 {
        self.around(point, reach).contact(point, reach).map_or(reach, |(nearest, _)| nearest.distance)
    }

    pub fn gravity_at(&self, point: Vec3, player: &Player) -> Vec3 {
        self.field.pull(point, &receiver_of(player), STEP, &mut Neighbourhood::default()).gravity
    }

    /// Which way is up for someone whose feet are at `feet`, and who has stood along `guess` so far.
    pub fn up_at(&self, feet: Vec3, guess: Vec3, player: &Player) -> Vec3 {
        let up_near = |point: Vec3| unit(-self.gravity_at(point, player));
        let near_feet = up_near(feet + guess * player.height * 0.02).unwrap_or(guess);
        up_near(feet + near_feet * player.height / 2.0).unwrap_or(near_feet)
    }

    /// Whether someone can stand upright on a spot with this normal.
    pub fn is_standable(&self, feet: Vec3, normal: Vec3, player: &Player) -> bool {
        let up = self.up_at(feet, normal, player);
        let has_room =
            |share: f32| self.clearance(feet + up * player.height * share, player.radius()) > player.radius() * 0.9;
        normal.dot(&up) >= player.slope_limit.to_radians().cos() && has_room(0.5) && has_room(0.8)
    }

    /// The scene's own start; or else a place on the largest floor.
    pub fn start(&self, player: &Player) -> Vec3 {
        if let Some(start) = self.followed.as_ref().and_then(player::start) {
            return start.position;
        }
        let above_all = self.bounds.or_unit().at(Vec3::y());
        spawn::find_floor(self, player).unwrap_or(above_all)
    }

    /// The way to face where the scene does not say.
    pub fn open_heading(&self, feet: Vec3, player: &Player) -> Vec3 {
        spawn::open_heading(self, player, feet)
    }

    /// Where something would come down that sank along the field from here, and how far that is.
    pub fn ground_below(&self, mut point: Vec3, mut down: Vec3, player: &Player) -> Option<(Vec3, f32)> {
        const STRIDES: u8 = 24;
        for stride in 0..STRIDES {
            let ray = Ray::new(point, down);
            if let Some(hit) = self.cast_ray(&ray, player.height) {
                return Some((ray.at(hit.distance), f32::from(stride) * player.height + hit.distance));
            }
            point = ray.at(player.height);
            down = unit(self.gravity_at(point, player)).unwrap_or(down);
        }
        None
    }
}

/// The player, as the field sees it.
pub(super) fn receiver_of(player: &Player) -> Receiver {
    Receiver { layer: player.layer, mass: player.mass, ..Receiver::default() }
}
