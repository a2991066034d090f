//! Refusing an edit whose result could not be saved and opened again.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Object, ObjectId, Scene};
use crate::limits::{self, Limit};
use crate::scene::size;

/// An object that an edit touched, and what it was before, unless it is new.
struct Change<'a> {
    now: &'a Object,
    was: Option<&'a Object>,
}

/// Checks what has changed since `before`. What was already past a limit may stay so, but a count may not grow.
pub fn check_limits(scene: &Scene, before: &Scene) -> Result<()> {
    if scene.player != before.player && check_keys(&before.player).is_ok() {
        check_keys(&scene.player).context("the player")?;
    }
    if let Some(camera) = scene.camera.filter(|_| scene.camera != before.camera) {
        check_keys(&camera).context("the camera")?;
    }
    if scene.lighting != before.lighting {
        check_keys(&scene.lighting.environment).context("the environment")?;
        check_keys(&scene.lighting.sun).context("the sun")?;
    }
    if scene.lighting.sky != before.lighting.sky {
        check_totals(scene, before).context("the scene has no room for the sky")?;
    }
    let changes = changes_since(scene, before);
    for change in &changes {
        if let Err(error) = check_object(scene, change) {
            // A reloaded model has a new id, and only its name tells what it was.
            let was = change.was.or_else(|| before.find(change.now.name()).ok());
            if was.is_none_or(|was| check_object(before, &Change { now: was, was: None }).is_ok()) {
                return Err(error.context(change.now.name().to_owned()));
            }
        }
    }
    if changes.iter().any(Change::has_new_parent) {
        check_nesting(scene, before)?;
    }
    if let Some(cause) = changes.iter().find(|change| change.may_take_more_room()) {
        let owner = scene.get(cause.now.owner()).unwrap_or(cause.now);
        check_totals(scene, before).with_context(|| format!("the scene has no room for {}", owner.name()))?;
    }
    Ok(())
}

/// For a scene that is being put together from files, each of which is within the limits by itself.
pub fn check_size(scene: &Scene) -> Result<()> {
    check_totals(scene, &Scene::default())?;
    check_nesting(scene, &Scene::default())
}

fn changes_since<'a>(scene: &'a Scene, before: &'a Scene) -> Vec<Change<'a>> {
    let change = |now: &'a Arc<Object>| {
        let was = before.get(now.id);
        was.is_none_or(|was| !std::ptr::eq(was, &**now)).then_some(Change { now, was })
    };
    scene.objects.iter().filter_map(change).collect()
}

fn check_object(scene: &Scene, change: &Change) -> Result<()> {
    let Change { now, was } = *change;
    let own = &now.properties;
    // A model can bring a great many nodes, and most have no numbers but those of their transform.
    let is_plain_node = now.model.is_some() && own.light.is_none() && own.transform().is_sane();
    // So can a scattering, whose copies have the keys of an original that has been checked.
    let is_new_copy =
        was.is_none() && own.scattered && own.transform().is_sane() && crate::geometry::is_finite(&own.shear);
    if !is_plain_node && !is_new_copy && was.is_none_or(|was| was.properties != *own) {
        check_keys(own)?;
        own.check()?;
        own.forces.iter().try_for_each(|force| scene.check_force(now.id, force))?;
    }
    if was.is_none() && now.is_model {
        limits::NODES.check(scene.members(now.id).len() - 1)?;
    }
    if change.has_new_paint() && !is_new_copy {
        now.paint.layers.check_limits()?;
    }
    Ok(())
}

/// Attaching an object takes all below it deeper too, so the whole tree is measured.
fn check_nesting(scene: &Scene, before: &Scene) -> Result<()> {
    let Some((depth, deepest)) = deepest_object(scene) else { return Ok(()) };
    check_growth(&limits::NESTING, depth, || deepest_object(before).map_or(0, |(depth, _)| depth))
        .with_context(|| deepest.name().to_owned())
}

/// The object with the most ancestors, and how many it has.
fn deepest_object(scene: &Scene) -> Option<(u64, &Object)> {
    let mut depths = foldhash::HashMap::<ObjectId, u64>::default();
    let mut unmeasured = Vec::new();
    for object in scene.objects() {
        unmeasured.extend(scene.lineage(object.id).take_while(|above| !depths.contains_key(&above.id)));
        while let Some(object) = unmeasured.pop() {
            let parent_depth = object.parent.and_then(|parent| depths.get(&parent));
            depths.insert(object.id, parent_depth.map_or(0, |depth| depth + 1));
        }
    }
    scene.objects.iter().map(|object| (depths[&object.id], &**object)).max_by_key(|(depth, _)| *depth)
}

fn check_totals(scene: &Scene, before: &Scene) -> Result<()> {
    check_growth(&limits::NODES, scene.owners().count() as u64, || before.owners().count() as u64)?;
    check_growth(&limits::TRIANGLES, scene.triangle_count() as u64, || before.triangle_count() as u64)?;
    let size = size::stored_size(scene);
    check_growth(&limits::PIXELS, size.pixels, || size::stored_size(before).pixels)?;
    check_growth(&limits::CONTENTS_BYTES, size.description_bytes, || size::stored_size(before).description_bytes)?;
    check_growth(&limits::UNPACKED_BYTES, size.bytes, || size::stored_size(before).bytes)
}

impl Change<'_> {
    fn has_new_parent(&self) -> bool {
        self.now.parent.is_some() && self.was.is_none_or(|was| was.parent != self.now.parent)
    }

    fn has_new_paint(&self) -> bool {
        self.was.is_none_or(|was| !Arc::ptr_eq(&was.paint, &self.now.paint))
    }

    fn may_take_more_room(&self) -> bool {
        let Some(was) = self.was else { return true };
        let (old, new) = (&was.properties, &self.now.properties);
        let has_same_lists = old.forces == new.forces && old.collider_shapes == new.collider_shapes;
        self.has_new_paint() || !self.now.has_same_meshes(was) || !has_same_lists || new.name.len() > old.name.len()
    }
}

fn check_growth(limit: &Limit, count: u64, count_before: impl FnOnce() -> u64) -> Result<()> {
    limit.check(count).or_else(|error| if count <= count_before() { Ok(()) } else { Err(error) })
}

/// Reads the value back from its own keys, so that it meets the very checks that a file's reader makes.
fn check_keys<T: Serialize + DeserializeOwned>(value: &T) -> Result<()> {
    // Unlike JSON's, TOML's values can hold numbers that are not finite.
    let read_back = serde_path_to_error::deserialize::<_, T>(toml::Value::try_from(value)?);
    read_back.map(drop).map_err(|error| anyhow!("{}: {}", error.path(), error.inner().message()))
}
