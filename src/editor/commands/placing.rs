//! Finding a place for what is new: upright on a surface, or in the clear beside other worlds.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::editor::project::{Project, Selection};
use crate::editor::tools::Workbench;
use crate::forces::{Force, ForceKind};
use crate::geometry::{Bounds, Pose, Quat, Ray, Transform, Vec3, tangent, turn_between};
use crate::scene::hierarchy::Holder;
use crate::scene::{BodyKind, EditKind, Layout, Object, ObjectId, Properties, Scene, hierarchy, player};

/// A planet is made at least this many metres across, at its longest.
const PLANET_SIZE: f32 = 20.0;
/// Metres between a new world and its neighbours: a short flight.
const GAP: f32 = 4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Toward {
    #[default]
    Surface,
    Centre,
}

/// Where something can stand.
pub struct Footing {
    point: Vec3,
    normal: Vec3,
    upright: Quat,
    pub holder: Option<Holder>,
}

impl Footing {
    pub fn on_ray(bench: &Workbench, sight: &Ray) -> Option<Self> {
        let scene = bench.scene();
        let ground = bench.layout().pick(scene, sight, |object| scene.can_be_stood_on(object))?;
        let up = bench.simulation.world().up_at(ground.point, ground.normal, &scene.player);
        let (upright, holder) = (turn_between(Vec3::y(), up, Vec3::z()), bench.holder_of(ground.object));
        Some(Self { point: ground.point, normal: ground.normal, upright, holder })
    }

    /// For a box in an object's own space: upright on a floor, and against a wall or a ceiling.
    pub fn place(&self, bounds: Bounds) -> Transform {
        let outward = self.upright.inverse() * self.normal;
        let touching = if outward.y > 0.5 {
            bounds.at(-Vec3::y())
        } else {
            bounds.centre() - outward * outward.abs().dot(&bounds.half_size())
        };
        Transform { rotation: self.upright, ..Transform::default() }.pinned(touching, self.point)
    }
}

fn own_bounds(properties: &Properties) -> Bounds {
    let shape = properties.shape.or(properties.forces.iter().find_map(|force| force.shape));
    let own = shape.map(|shape| shape.bounds()).or(properties.side_on.map(|area| area.bounds()));
    own.unwrap_or(Bounds::EMPTY).or_unit()
}

/// How far from a surface a start or a light goes, whatever else it has.
fn clearance(properties: &Properties) -> Option<Vec3> {
    properties.start.then(Vec3::zeros).or(properties.light.map(|_| Vec3::repeat(2.0)))
}

fn in_the_air(bench: &Workbench, sight: &Ray) -> Vec3 {
    match bench.viewpoint.rig() {
        Some(_) => sight.at(4.0),
        None => {
            let camera = &bench.viewpoint.camera;
            sight.at(sight.meet_plane(camera.pivot(), camera.pose.forward()).unwrap_or(camera.distance))
        }
    }
}

/// Puts a new object against what is in the middle of the view, at a round position. Returns the space that it takes.
pub fn place_in_view(bench: &Workbench, properties: &mut Properties) -> Bounds {
    let half_size = own_bounds(properties).half_size();
    let clearance = clearance(properties).unwrap_or(half_size);
    let sight = bench.eye().ray();
    let position = match bench.layout().pick(bench.scene(), &sight, |_| true) {
        Some(seen) => seen.point + seen.normal * seen.normal.abs().dot(&clearance),
        None => in_the_air(bench, &sight),
    };
    properties.position = position.map(|metres| (metres * 10.0).round() / 10.0);
    if properties.start {
        let up = bench.simulation.world().up_at(properties.position, Vec3::y(), &bench.scene().player);
        properties.rotation = turn_between(Vec3::y(), up, Vec3::z());
    }
    Bounds::around(properties.position, half_size)
}

/// Stands a new object upright on what the ray meets, and returns what it then belongs to. A world of its own goes in
/// the clear instead.
pub fn stand_on_ray(bench: &Workbench, properties: &mut Properties, sight: &Ray) -> Option<Holder> {
    let (bounds, footing) = (own_bounds(properties), Footing::on_ray(bench, sight));
    if properties.is_world() {
        let wanted = footing.map_or(in_the_air(bench, sight), |footing| footing.point);
        let others = neighbours(bench.scene(), bench.layout(), |_| true);
        properties.position = clear_of(&others, Bounds::around(wanted, bounds.half_size()), bench.eye().right());
        return None;
    }
    let Some(footing) = footing else {
        properties.position = in_the_air(bench, sight);
        return None;
    };
    let scaled = Bounds::around(bounds.centre(), bounds.half_size().component_mul(&properties.scale.abs()));
    let placed = footing.place(clearance(properties).map_or(scaled, |room| Bounds::around(Vec3::zeros(), room)));
    properties.position = placed.position;
    if properties.forces.iter().any(|force| force.kind == ForceKind::Global) {
        return None;
    }
    properties.rotation = placed.rotation * properties.rotation;
    footing.holder
}

fn neighbours(scene: &Scene, layout: &Layout, counts: impl Fn(&Object) -> bool) -> Vec<Bounds> {
    let each = scene.shown().filter(|object| counts(object)).map(|object| layout.bounds([object]));
    each.filter(|bounds| !bounds.is_empty()).collect()
}

/// The middle of a box, once it has been moved along `way` until it has a gap all round.
fn clear_of(others: &[Bounds], wanted: Bounds, way: Vec3) -> Vec3 {
    const MOST_STRIDES: u16 = 2000;
    let is_clear = |centre: &Vec3| {
        others.iter().all(|other| {
            let apart = (centre - other.centre()).abs() - wanted.half_size() - other.half_size();
            apart.max() >= GAP
        })
    };
    let furthest = others.iter().copied().fold(wanted, Bounds::union).radius() * 4.0 + GAP;
    let stride = (furthest / f32::from(MOST_STRIDES)).max(0.5);
    let mut places = (0..=MOST_STRIDES).map(|strides| wanted.centre() + way * stride * f32::from(strides));
    places.find(is_clear).unwrap_or(wanted.centre())
}

/// Gives it gravity in place of its own forces, at a size worth walking, and puts the player's start on top.
///
/// With `make_room` it moves clear of its neighbours, what stands on it keeps its size, and the start is attached to it.
pub fn make_planet(project: &mut Project, name: &str, toward: Toward, make_room: bool) -> Result<()> {
    let id = project.scene().find(name)?.owner();
    let bounds = project.scene().own_bounds(id);
    let stretch = Layout::set_placement(project.scene(), id).scale().abs();
    let size = bounds.half_size().component_mul(&stretch).max() * 2.0;
    ensure!(!bounds.is_empty() && size > 0.0, "{name} has no surface to stand on");
    let growth = (PLANET_SIZE / size).max(1.0);
    let reach = size * growth / 2.0;
    project.edit(EditKind::MakePlanet, None, |scene| {
        let properties = &mut scene.edit(id).context("the object is gone")?.properties;
        properties.scale *= growth;
        properties.body = BodyKind::Fixed;
        properties.forces.clear();
        if make_room && growth > 1.0 {
            shrink_props(scene, id, growth)?;
            move_clear(scene, id)?;
        }
        if toward == Toward::Surface {
            let pull = Force { range: reach, falloff: reach, ..Force::default() };
            scene.edit(id).context("the object is gone")?.properties.forces.push(pull);
        } else {
            // A Point pulls to an origin, and a model's own need not be in its middle.
            let range = 3.0 * reach / (stretch.max() * growth);
            let pull = Force { kind: ForceKind::Point, range, falloff: reach, ..Force::default() };
            let core = Properties::named(&format!("{name} core"));
            let core = scene.add(Properties { position: bounds.centre(), forces: vec![pull], ..core }, None);
            scene.set_parent(core, Some(id))?;
        }
        let layout = Layout::of(scene, |_| None);
        let above = layout.placement(id).point(bounds.centre()) + Vec3::y() * reach * 2.0;
        let is_own = |object: &Object| object.owner() == id;
        let below = layout.pick(scene, &Ray::new(above, -Vec3::y()), is_own);
        match below.or_else(|| layout.touch(scene, above, reach * 4.0, false, is_own)) {
            Some(top) if make_room => _ = player::place_start(scene, Pose::new(top.point, Quat::identity()), Some(id))?,
            top => {
                scene.player.position = top.map(|top| top.point.into());
                player::move_start_marker(scene);
            }
        }
        Ok(())
    })?;
    project.selection = Selection::of(id);
    Ok(())
}

/// Back to the size that they had before their parent grew, each with its underside where that now is.
fn shrink_props(scene: &mut Scene, parent: ObjectId, growth: f32) -> Result<()> {
    let props: Vec<ObjectId> =
        scene.owners().filter(|owner| owner.parent == Some(parent)).map(|owner| owner.id).collect();
    for id in props {
        let underside =
            Some(scene.own_bounds(id)).filter(|own| !own.is_empty()).map_or(Vec3::zeros(), |own| own.at(-Vec3::y()));
        let properties = &mut scene.edit(id).context("the object is gone")?.properties;
        let grown = properties.transform();
        properties.set_transform(
            Transform { scale: grown.scale / growth, ..grown }.pinned(underside, grown.point(underside)),
        );
    }
    Ok(())
}

/// It leaves what it stood on, and goes away from the middle of the others.
fn move_clear(scene: &mut Scene, id: ObjectId) -> Result<()> {
    hierarchy::attach(scene, id, None)?;
    let layout = Layout::of(scene, |_| None);
    let others = neighbours(scene, &layout, |object| !scene.is_within(object.id, id));
    let own = layout.bounds_of_members(scene, id);
    let crowd = others.iter().copied().fold(Bounds::EMPTY, Bounds::union).or_unit();
    let away = own.centre() - crowd.centre() + Vec3::x() * 1e-2;
    let centre = clear_of(&others, own, tangent(away, Vec3::y()));
    scene.edit(id).context("the object is gone")?.properties.position += centre - own.centre();
    Ok(())
}
