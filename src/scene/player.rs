//! The scene's settings for whoever enters it.

use std::sync::Arc;

use anyhow::{Context, Result};
use macro_rules_attribute::macro_rules_derive;
use serde::{Deserialize, Serialize};

use super::{Layout, Object, ObjectId, Perch, Properties, Scene, hierarchy};
use crate::checked::{self, Numbers, Patchable};
use crate::forces::LayerIndex;
use crate::geometry::{Bounds, Pose, Quat, Transform, vector};

#[macro_rules_derive(Patchable!)]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Player {
    /// Of the feet. Left out, the walker finds a place to stand.
    pub position: Option<Numbers<3>>,
    #[serde(deserialize_with = "checked::within::<1, 10_000, 100, _>")]
    pub height: f32,
    #[serde(deserialize_with = "checked::positive")]
    pub mass: f32,
    #[serde(deserialize_with = "checked::within::<0, 100, 1, _>")]
    pub walk_speed: f32,
    #[serde(deserialize_with = "checked::within::<0, 100, 1, _>")]
    pub run_speed: f32,
    #[serde(deserialize_with = "checked::within::<0, 1000, 1, _>")]
    pub jump_height: f32,
    /// The share of its grip on the ground that it keeps in the air.
    #[serde(deserialize_with = "checked::share")]
    pub air_control: f32,
    /// Degrees.
    #[serde(deserialize_with = "checked::within::<1, 89, 1, _>")]
    pub slope_limit: f32,
    pub jetpack: bool,
    /// Seconds of flight.
    #[serde(deserialize_with = "checked::positive")]
    pub fuel: f32,
    pub layer: LayerIndex,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            position: None,
            height: 1.8,
            mass: 70.0,
            walk_speed: 3.0,
            run_speed: 6.0,
            jump_height: 1.2,
            air_control: 0.25,
            slope_limit: 50.0,
            jetpack: true,
            fuel: 3.0,
            layer: LayerIndex::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shot {
    pub eye: Numbers<3>,
    pub target: Numbers<3>,
}

impl Player {
    pub fn radius(&self) -> f32 {
        self.height / 6.0
    }

    /// With its feet at the origin.
    pub fn bounds(&self) -> Bounds {
        Bounds {
            min: vector![-self.radius(), 0.0, -self.radius()],
            max: vector![self.radius(), self.height, self.radius()],
        }
    }
}

fn start_marker(scene: &Scene) -> Option<ObjectId> {
    scene.objects.iter().find(|object| object.properties.start).map(|object| object.id)
}

/// Where the walker's feet start, if the scene says: at the player's `position`, or else at the object marked `start`.
pub fn start(scene: &Scene) -> Option<Pose> {
    let marked = || start_marker(scene).map(|id| Layout::set_placement(scene, id).pose);
    scene.player.position.map(|position| Pose::new(position.vector(), Quat::identity())).or_else(marked)
}

/// Takes a `position` along with what it stood on `before` an edit, unless the edit set it.
pub(super) fn carry_start(scene: &mut Scene, before: &Scene) {
    let Some(position) = before.player.position.filter(|position| scene.player.position == Some(*position)) else {
        return;
    };
    let has_moved = |was: &Arc<Object>| {
        scene.get(was.id).is_some_and(|now| now.properties.transform() != was.properties.transform())
    };
    if before.objects().iter().any(has_moved)
        && let Some(perch) = Perch::at(before, &Layout::of(before, |_| None), position.vector())
        && let Some((feet, _)) = perch.moved(scene, &Layout::of(scene, |_| None))
        && feet.amax() <= checked::LARGEST
    {
        scene.player.position = Some(feet.into());
    }
}

/// Whether the walker starts at an object.
pub fn is_start_marked(scene: &Scene) -> bool {
    scene.player.position.is_none() && start_marker(scene).is_some()
}

/// Puts the start's marker here and attaches it to `ground`, adding a marker if there is none that can be moved.
pub fn place_start(scene: &mut Scene, pose: Pose, ground: Option<ObjectId>) -> Result<ObjectId> {
    let is_bare = |id: &ObjectId| {
        scene.get(*id).is_some_and(|marker| marker.model.is_none())
            && scene.own_bounds(*id).is_empty()
            && ground.is_none_or(|ground| !scene.is_within(ground, *id))
    };
    let id = match start_marker(scene).filter(is_bare) {
        Some(id) => id,
        None => scene.add(Properties { start: true, ..Properties::named("Player's start") }, None),
    };
    mark_start(scene, id);
    scene.set_parent(id, None)?;
    scene.edit(id).context("the object is gone")?.properties.set_transform(Transform::even(pose, 1.0));
    hierarchy::attach(scene, id, ground).map(|()| id)
}

/// Makes this object the one start.
pub fn mark_start(scene: &mut Scene, id: ObjectId) {
    let others: Vec<ObjectId> =
        scene.objects.iter().filter(|other| other.properties.start && other.id != id).map(|other| other.id).collect();
    for other in others {
        scene.edit(other).into_iter().for_each(|other| other.properties.start = false);
    }
    scene.player.position = None;
}

/// Where an object marks the start, a new `position` moves that object, so that the two never disagree.
pub fn move_start_marker(scene: &mut Scene) {
    let Some((position, marker)) = scene.player.position.zip(start_marker(scene).and_then(|id| scene.get(id))) else {
        return;
    };
    let (id, parent) =
        (marker.id, marker.parent.map(|parent| Layout::set_placement(scene, parent)).unwrap_or_default());
    let local = parent.local(Pose::new(position.vector(), Quat::identity()), marker.properties.scale).position;
    scene.edit(id).into_iter().for_each(|marker| marker.properties.position = local);
    scene.player.position = None;
}
