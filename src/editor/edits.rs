//! Commands that change the scene. Each is one undo step, or fails and changes nothing.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::{Editor, ForceKeys, ObjectKeys};
use crate::checked::{self, Keys, keys};
use crate::editor::tools::Selection;
use crate::forces::{Force, ForceType};
use crate::formats;
use crate::geometry::{Bounds, Transform, Vec3, turn_between};
use crate::scene::{Layout, ObjectId, Properties, Scene, UndoGroup};

pub const OPEN: &str = "Open";

/// All else belongs to a model as a whole.
const KEYS_OF_A_NODE: [&str; 7] = ["name", "position", "rotation", "scale", "visible", "light", "start"];

impl Editor {
    pub(super) fn edit<T>(
        &mut self,
        label: &'static str,
        group: Option<UndoGroup>,
        change: impl FnOnce(&mut Scene) -> Result<T>,
    ) -> Result<T> {
        self.document.begin();
        let result = change(&mut self.document.scene).inspect_err(|_| self.document.roll_back())?;
        self.document.scene.refit_shapes();
        self.document.commit(label, group);
        Ok(result)
    }

    /// Undo brings the earlier scene back, so opening a file loses nothing.
    pub(super) fn replace_scene(&mut self, scene: Scene) {
        self.document.begin();
        self.document.scene = scene;
        self.document.commit(OPEN, None);
        self.arrive();
    }

    /// A lone model stands on what the user is looking at, where it cannot be lost inside a planet.
    pub(super) fn import(&mut self, mut other: Scene) -> Result<()> {
        if self.scene().owners().any(|owner| !owner.properties.forces.is_empty()) {
            for id in other.owners().map(|owner| owner.id).collect::<Vec<_>>() {
                other
                    .edit(id)
                    .into_iter()
                    .for_each(|owner| owner.properties.forces.retain(|force| *force != Force::plain_gravity()));
            }
        }
        let lone = Some(other.owners().map(|owner| owner.id).collect::<Vec<_>>())
            .filter(|ids| ids.len() == 1)
            .map(|ids| ids[0]);
        let lone = lone.filter(|&id| {
            other
                .get(id)
                .is_some_and(|owner| owner.source.is_some() && owner.properties.transform() == Transform::default())
        });
        let ground = lone.zip(self.layout.pick(self.scene(), &self.view().pose.ray(), |_| true));
        if let Some((id, ground)) = ground {
            let up = self.world.up_at(ground.point, ground.normal, &self.scene().player);
            let upright = Transform { rotation: turn_between(Vec3::y(), up, Vec3::z()), ..Transform::default() };
            let standing = upright.pinned(other.own_bounds(id).or_unit().at(-Vec3::y()), ground.point);
            other.edit(id).into_iter().for_each(|owner| owner.properties.set_transform(standing));
        }
        self.selection = self.edit("Import", None, |scene| scene.merge(&other))?.into_iter().take(1).collect();
        self.refresh();
        if ground.is_none() {
            self.frame_selection();
        }
        Ok(())
    }

    /// Unless it is told where, it goes onto what the user is looking at, and the camera draws back if it must.
    pub(super) fn add(&mut self, changes: &Keys) -> Result<Keys> {
        let (changes, parent) = split_parent(changes);
        let mut properties: Properties = checked::patched(&Properties::named("Object"), &changes)?;
        let shape = properties.shape.or(properties.forces.iter().find_map(|force| force.shape));
        let own = shape.map(|shape| shape.bounds()).or(properties.side_on.map(|area| area.bounds()));
        let (half_size, is_placed) =
            (own.unwrap_or(Bounds::EMPTY).or_unit().half_size(), changes.contains_key("position") || parent.is_some());
        if !is_placed {
            let lift = match () {
                () if properties.start => Vec3::zeros(),
                () if properties.light.is_some() => Vec3::repeat(2.0),
                () => half_size,
            };
            properties.position = self.spot_for_new_object(lift);
            if properties.start {
                properties.rotation = turn_between(
                    Vec3::y(),
                    self.world.up_at(properties.position, Vec3::y(), &self.scene().player),
                    Vec3::z(),
                );
            }
        }
        let needed = Bounds::around(properties.position, half_size).union(Bounds::of([self.camera.pivot()]));
        let id = self.edit("Add", None, |scene| {
            let id = scene.add(properties, None);
            attach(scene, id, parent)?;
            follow_up(scene, id, &changes);
            check(scene, id).map(|()| id)
        })?;
        if !is_placed && (needed.centre() - self.camera.pose.position).norm() < needed.radius() * 2.5 {
            self.camera.frame(needed, self.aspect);
        }
        self.selection = Selection::of(id);
        Ok(keys(json!({ "name": self.selected().map(|object| object.name()) })))
    }

    fn spot_for_new_object(&self, half_size: Vec3) -> Vec3 {
        let (eye, distance) = (self.view().pose, if self.rig().is_some() { 4.0 } else { self.camera.distance });
        let seen = self.layout.pick(self.scene(), &eye.ray(), |_| true);
        seen.map_or(eye.ray().at(distance), |picked| picked.point + picked.normal * picked.normal.abs().dot(&half_size))
            .map(|metres| (metres * 10.0).round() / 10.0)
    }

    pub(super) fn set(&mut self, change: &ObjectKeys, group: Option<UndoGroup>) -> Result<()> {
        let object = self.scene().find(&change.object)?;
        let (changes, parent) = split_parent(&change.keys);
        let (id, properties): (_, Properties) = (object.id, checked::patched(&object.properties, &changes)?);
        if let Some(key) =
            change.keys.keys().find(|key| object.model.is_some() && !KEYS_OF_A_NODE.contains(&key.as_str()))
        {
            bail!("`{key}` belongs to the model as a whole, not to its node {}", object.name());
        }
        ensure!(properties.shape.is_none() || !object.is_model, "a model cannot also have a `shape`");
        ensure!(
            self.scene().find(&properties.name).ok().is_none_or(|other| other.id == id),
            "another object is named {}",
            properties.name
        );
        self.edit("Change", group, |scene| {
            scene.edit(id).context("the object is gone")?.properties = properties;
            attach(scene, id, parent)?;
            follow_up(scene, id, &changes);
            check(scene, id)
        })
    }

    pub(super) fn delete(&mut self, name: Option<&str>) -> Result<()> {
        let (scene, doomed) = (self.scene(), self.subjects(name)?);
        if let Some(locked) =
            scene.objects().iter().find(|object| scene.is_locked(object.id) && doomed.covers(scene, object.id))
        {
            bail!("{} is locked", locked.name());
        }
        self.edit("Delete", None, |scene| {
            doomed.all().iter().for_each(|&id| scene.remove(id));
            Ok(())
        })
    }

    fn edit_forces(
        &mut self,
        label: &'static str,
        group: Option<UndoGroup>,
        name: &str,
        change: impl FnOnce(&mut Vec<Force>) -> Result<()>,
    ) -> Result<()> {
        let id = self.scene().find(name)?.owner();
        let edited = self.edit(label, group, |scene| {
            change(&mut scene.edit(id).context("the object is gone")?.properties.forces)?;
            check(scene, id)
        });
        edited.with_context(|| name.to_owned())
    }

    pub(super) fn add_force(&mut self, change: &ObjectKeys) -> Result<()> {
        self.edit_forces("Add force", None, &change.object, |forces| {
            forces.push(checked::patched(&Force::default(), &change.keys)?);
            Ok(())
        })
    }

    pub(super) fn change_force(&mut self, change: &ForceKeys, group: Option<UndoGroup>) -> Result<()> {
        self.edit_forces("Change force", group, &change.object, |forces| {
            let force = force_at(forces, change.index)?;
            *force = checked::patched(force, &change.keys)?;
            Ok(())
        })
    }

    pub(super) fn remove_force(&mut self, name: &str, index: usize) -> Result<()> {
        self.edit_forces("Remove force", None, name, |forces| {
            force_at(forces, index)?;
            forces.remove(index);
            Ok(())
        })
    }

    pub(super) fn flip(&mut self, name: &str, index: usize) -> Result<()> {
        self.edit_forces("Flip", None, name, |forces| force_at(forces, index).map(|force| force.invert ^= true))
    }

    pub(super) fn define_type(&mut self, changes: &Keys, group: Option<UndoGroup>) -> Result<()> {
        let name = changes.get("name").and_then(Value::as_str).context("a force type needs a `name`")?;
        self.edit("Force type", group, |scene| {
            let types = Arc::make_mut(&mut scene.force_types);
            let known =
                types.index_of(name).map_or_else(|_| ForceType::named(name), |index| types.all()[index].clone());
            let defined: ForceType = checked::patched(&known, changes)?;
            types.define(defined.clone())?;
            types.check(&defined)
        })
    }

    /// Writes where the simulation has taken things into the scene.
    pub(super) fn keep(&mut self) -> Result<()> {
        let now = Layout::of(self.scene(), |id| self.world.simulated(id, 1.0));
        let moved = self.scene().owners().filter(|owner| self.world.simulated(owner.id, 1.0).is_some());
        let kept = moved.map(|owner| {
            let local = now.parent_of(owner).local(now.placement(owner.id).pose, owner.properties.scale);
            // What was launched, as into an orbit, goes on from here as it was going.
            (owner.id, local, self.world.velocity(owner.id).filter(|_| owner.properties.velocity != Vec3::zeros()))
        });
        let kept: Vec<_> = kept.filter(|_| self.world.has_moved()).collect();
        self.edit("Keep", None, |scene| {
            for (id, local, velocity) in kept {
                let properties = &mut scene.edit(id).context("the object is gone")?.properties;
                properties.set_transform(local);
                properties.velocity = velocity.unwrap_or_default();
            }
            Ok(())
        })
    }
}

fn force_at(forces: &mut [Force], index: usize) -> Result<&mut Force> {
    let count = forces.len();
    forces.get_mut(index).with_context(|| {
        if count == 0 { "it has no force".into() } else { format!("it has no force at index {index}") }
    })
}

/// A parent is named among an object's keys, but is no property of the object alone.
fn split_parent(changes: &Keys) -> (Keys, Option<Value>) {
    let mut changes = changes.clone();
    let parent = changes.remove("parent");
    (changes, parent)
}

fn attach(scene: &mut Scene, id: ObjectId, parent: Option<Value>) -> Result<()> {
    match parent {
        None => Ok(()),
        Some(Value::Null) => scene.set_parent(id, None),
        Some(Value::String(name)) => scene.set_parent(id, Some(scene.find(&name)?.id)),
        Some(_) => bail!("`parent` must be an object's name, or null"),
    }
}

/// What a change to one object means for others.
fn follow_up(scene: &mut Scene, id: ObjectId, changes: &Keys) {
    if changes.get("start") == Some(&Value::Bool(true)) {
        scene.mark_start(id);
    }
    if changes.contains_key("shape") {
        scene.share(id);
    }
}

/// Checks an object as the scene file's reader would, and reads the stand-ins that its forces newly name.
fn check(scene: &mut Scene, id: ObjectId) -> Result<()> {
    let mut properties = scene.get(id).context("the object is gone")?.properties.clone();
    properties.check()?;
    properties.forces.iter().try_for_each(|force| scene.check_force(id, force))?;
    for name in properties.stand_ins() {
        if !scene.stand_ins.contains_key(name) {
            scene.stand_ins.insert(name.clone(), formats::read_stand_in(Path::new(name))?);
        }
    }
    Ok(())
}
