//! Bringing objects in, copying them, and attaching them to others.

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::placing::Footing;
use crate::checked::{Keys, keys};
use crate::editor::project::{Project, Selection};
use crate::editor::tools::Workbench;
use crate::forces::Force;
use crate::geometry::{Ray, Transform, Vec3};
use crate::scene::hierarchy::{self, Clipping};
use crate::scene::{EditKind, Layout, Object, ObjectId, Properties, Scene, exposure, links};

/// As a step that made an object answers it.
pub fn name_of_selection(project: &Project) -> Keys {
    keys(json!({ "name": project.selected().map(Object::name) }))
}

/// A lone model stands on what the user is looking at, where it cannot be lost inside a planet. Given a ray, it
/// stands on what that meets, and is attached to it.
pub fn import(bench: &mut Workbench, mut other: Scene, onto: Option<Ray>) -> Result<()> {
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
    let on_map = lone.and_then(|id| Some((id, bench.scene().place_on_map(other.get(id)?.belongings.map_origin?)?)));
    if let Some((id, placed)) = on_map {
        other.edit(id).context("the object is gone")?.properties.set_transform(placed);
    }
    let ground = lone.filter(|_| on_map.is_none()).zip(Footing::on_ray(bench, &onto.unwrap_or(bench.eye().ray())));
    if let Some((id, ground)) = &ground {
        let placed = ground.place(other.own_bounds(*id).or_unit());
        other.edit(*id).context("the object is gone")?.properties.set_transform(placed);
    }
    let holder = onto.and(ground.as_ref()).and_then(|(_, ground)| ground.holder);
    let added = bench.project.edit(EditKind::Import, None, |scene| {
        let added = exposure::following(scene, |scene| scene.merge(&other))?;
        if let Some((&first, holder)) = added.first().zip(holder) {
            holder.take(scene, first, &Layout::set_placement(scene, first))?;
        }
        Ok(added)
    })?;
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
    let chosen = owners_of(project, name)?;
    let (originals, copies) = project.edit(EditKind::Duplicate, None, |scene| {
        chosen.all().iter().for_each(|&id| hierarchy::free_number(scene, id));
        let originals: Vec<_> =
            scene.objects().iter().filter(|object| chosen.covers(scene, object.id)).cloned().collect();
        let copies = scene.add_copies(&originals);
        for (original, &copy) in originals.iter().zip(&copies) {
            if is_linked && original.model.is_none() {
                links::link(scene, copy, original.id)?;
            }
            if original.properties.start {
                scene.edit(copy).context("the object is gone")?.properties.start = false;
            }
        }
        Ok((originals, copies))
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

pub fn reparent<'a>(
    project: &mut Project,
    names: impl Iterator<Item = &'a String>,
    parent: Option<&str>,
) -> Result<()> {
    let scene = project.scene();
    let parent = parent.map(|parent| scene.find(parent)).transpose()?.map(|parent| parent.id);
    let movable = |name: &String| {
        let object = scene.find(name)?;
        ensure!(object.model.is_none(), "{name} is a node, and stays in its model");
        Ok(object.id)
    };
    let ids: Vec<ObjectId> = names.map(movable).collect::<Result<_>>()?;
    ensure!(!ids.is_empty(), "`reparent` needs an `object`, or `objects`");
    project.edit(EditKind::Attach, None, |scene| ids.iter().try_for_each(|&id| hierarchy::attach(scene, id, parent)))
}

/// The selected models that no other of them carries along.
fn selected_roots(project: &Project) -> Result<Vec<ObjectId>> {
    Ok(owners_of(project, None)?.roots(project.scene()).collect())
}

pub fn copy(project: &Project) -> Result<Clipping> {
    Ok(Clipping::of(project.scene(), &selected_roots(project)?))
}

pub fn paste(project: &mut Project, clipping: &Clipping) -> Result<Keys> {
    let pasted =
        project.edit(EditKind::Paste, None, |scene| exposure::following(scene, |scene| clipping.paste(scene)))?;
    let names: Vec<&str> = pasted.iter().filter_map(|&id| project.scene().get(id)).map(Object::name).collect();
    let answer = keys(json!({ "names": names }));
    project.selection = pasted.into_iter().collect();
    Ok(answer)
}

/// The new parent lies amid its members, and under their old parent if they all had the same.
pub fn group(project: &mut Project, name: Option<&str>) -> Result<Keys> {
    let (scene, members) = (project.scene(), selected_roots(project)?);
    ensure!(name.is_none_or(|name| !name.trim().is_empty()), "a group needs a name");
    let parent_of = |id: &ObjectId| scene.get(*id).and_then(|member| member.parent);
    let parent =
        members.first().and_then(parent_of).filter(|first| members.iter().all(|id| parent_of(id) == Some(*first)));
    let places = members.iter().map(|&id| Layout::set_placement(scene, id).pose.position);
    let position = places.sum::<Vec3>() / members.len() as f32;
    let id = project.edit(EditKind::Group, None, |scene| {
        let id = scene.add(Properties { position, ..Properties::named(name.unwrap_or("Group")) }, None);
        hierarchy::attach(scene, id, parent)?;
        members.iter().try_for_each(|&member| hierarchy::attach(scene, member, Some(id))).map(|()| id)
    })?;
    project.selection = Selection::of(id);
    Ok(name_of_selection(project))
}
