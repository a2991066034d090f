//! Bringing objects in, copying them, attaching them to others, and making worlds of them.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::json;

use crate::checked::{Keys, keys};
use crate::editor::project::{Project, Selection};
use crate::editor::tools::Workbench;
use crate::forces::{Force, ForceKind};
use crate::geometry::{Ray, Transform, Vec3, is_finite, turn_between};
use crate::scene::links;
use crate::scene::player;
use crate::scene::{BodyKind, EditKind, Layout, Object, ObjectId, Properties, Scene};

/// A planet is made at least this many metres across, at its longest.
const PLANET_SIZE: f32 = 20.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Toward {
    #[default]
    Surface,
    Centre,
}

/// As a step that made an object answers it.
pub fn name_of_selection(project: &Project) -> Keys {
    keys(json!({ "name": project.selected().map(Object::name) }))
}

/// A lone model stands on what the user is looking at, where it cannot be lost inside a planet.
pub fn import(bench: &mut Workbench, mut other: Scene) -> Result<()> {
    let owners: Vec<ObjectId> = other.owners().map(|owner| owner.id).collect();
    // A model is given plain gravity so that it can be walked on alone. This scene has its own.
    if bench.scene().owners().any(|owner| !owner.properties.forces.is_empty()) {
        for &id in &owners {
            let forces = &mut other.edit(id).context("the object is gone")?.properties.forces;
            forces.retain(|force| *force != Force::plain_gravity());
        }
    }
    let is_unplaced_model =
        |owner: &Object| owner.source.is_some() && owner.properties.transform() == Transform::default();
    let lone = match owners[..] {
        [id] if other.get(id).is_some_and(is_unplaced_model) => Some(id),
        _ => None,
    };
    let ground = lone.zip(bench.layout().pick(bench.scene(), &bench.eye().ray(), |_| true));
    if let Some((id, ground)) = ground {
        let up = bench.simulation.world().up_at(ground.point, ground.normal, &bench.scene().player);
        let upright = Transform { rotation: turn_between(Vec3::y(), up, Vec3::z()), ..Transform::default() };
        let underside = other.own_bounds(id).or_unit().at(-Vec3::y());
        other.edit(id).context("the object is gone")?.properties.set_transform(upright.pinned(underside, ground.point));
    }
    let added = bench.project.edit(EditKind::Import, None, |scene| scene.merge(&other))?;
    bench.project.selection = added.into_iter().take(1).collect();
    if ground.is_none() {
        bench.refresh();
        bench.frame_selection();
    }
    Ok(())
}

fn owners_of(project: &Project, name: Option<&str>) -> Result<Selection> {
    let chosen = project.named_or_selected(name)?;
    Ok(chosen.all().iter().filter_map(|&id| project.scene().get(id)).map(Object::owner).collect())
}

/// With all below it. Unless it is linked, the copy shares meshes and paint only until one of the two changes.
pub fn duplicate(project: &mut Project, name: Option<&str>, is_linked: bool) -> Result<Keys> {
    let (scene, chosen) = (project.scene(), owners_of(project, name)?);
    let originals: Vec<_> = scene.objects().iter().filter(|object| chosen.covers(scene, object.id)).cloned().collect();
    let copies = project.edit(EditKind::Duplicate, None, |scene| {
        let copies = scene.add_copies(&originals);
        for (original, &copy) in originals.iter().zip(&copies) {
            if is_linked && original.model.is_none() {
                links::link(scene, copy, original.id)?;
            }
            if original.properties.start {
                scene.edit(copy).context("the object is gone")?.properties.start = false;
            }
        }
        Ok(copies)
    })?;
    let pairs = originals.iter().zip(copies);
    project.selection = pairs.filter(|(original, _)| chosen.contains(original.id)).map(|(_, copy)| copy).collect();
    Ok(name_of_selection(project))
}

pub fn make_unique(project: &mut Project, name: Option<&str>) -> Result<()> {
    let chosen = owners_of(project, name)?;
    project.edit(EditKind::MakeUnique, None, |scene| {
        for &id in chosen.all() {
            scene.edit(id).context("the object is gone")?.link = None;
        }
        Ok(())
    })
}

/// It stays where it is in the world, as far as a scale without shear allows.
pub fn reparent(project: &mut Project, name: &str, parent: Option<&str>) -> Result<()> {
    let scene = project.scene();
    let object = scene.find(name)?;
    let parent = parent.map(|parent| scene.find(parent)).transpose()?.map(|parent| parent.id);
    ensure!(object.model.is_none(), "{name} is a node, and stays in its model");
    let id = object.id;
    let own = Layout::set_placement(scene, id);
    let above = parent.map(|parent| Layout::set_placement(scene, parent)).unwrap_or_default();
    let mut local = above.local(own.pose, Vec3::repeat(1.0));
    local.scale = own.scale().component_div(&above.child(&local).scale());
    ensure!(is_finite(&local.scale), "an object that is scaled to nothing cannot be a parent");
    project.edit(EditKind::Attach, None, |scene| {
        scene.set_parent(id, parent)?;
        scene.edit(id).context("the object is gone")?.properties.set_transform(local);
        Ok(())
    })
}

/// Gives it gravity in place of its own forces, at a size worth walking, and puts the player's start on top.
pub fn make_planet(project: &mut Project, name: &str, toward: Toward) -> Result<()> {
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
        if toward == Toward::Surface {
            properties.forces.push(Force { range: reach, falloff: reach, ..Force::default() });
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
        let top = below.or_else(|| layout.touch(scene, above, reach * 4.0, false, is_own));
        scene.player.position = top.map(|top| top.point.into());
        player::move_start_marker(scene);
        Ok(())
    })?;
    project.selection = Selection::of(id);
    Ok(())
}
