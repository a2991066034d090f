//! Commands that select, add, change and delete objects. Each edit is one undo step, or fails and changes nothing.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;
use strum::VariantNames;

use super::Outcome;
use super::arranging::{self, name_of_selection};
use super::checking::{check_actions, check_object, with_named_files};
use super::placing::{self, Toward};
use super::tasks::CommandJob;
use crate::checked::{self, Change, Keys, Patchable};
use crate::editor::project::{Project, Selection};
use crate::editor::tools::Workbench;
use crate::formats;
use crate::geometry::Ray;
use crate::scene::{EditKind, ObjectId, Player, Properties, Scene, UndoGroup, exposure};
use crate::scene::{Layout, Model, level, links, player};

/// All else belongs to a model as a whole.
const KEYS_OF_A_NODE: [&str; 7] = ["name", "position", "rotation", "scale", "visible", "light", "start"];

#[derive(Clone, Debug, PartialEq, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum SceneCommand {
    Select {
        object: Option<String>,
        #[serde(default)]
        objects: Vec<String>,
        /// The rest of the selection stays, and each of these joins it or leaves it.
        #[serde(default)]
        toggle: bool,
    },
    /// All that is shown and not locked.
    SelectAll {},
    Add(NewObject),
    Set(ObjectChange),
    /// Without `object`, this and the next two are for the selection.
    Delete {
        object: Option<String>,
    },
    Duplicate {
        object: Option<String>,
        #[serde(default)]
        linked: bool,
    },
    MakeUnique {
        object: Option<String>,
    },
    Copy {},
    Cut {},
    Paste {},
    Group {
        name: Option<String>,
    },
    Reparent {
        object: Option<String>,
        #[serde(default)]
        objects: Vec<String>,
        parent: Option<String>,
    },
    MakePlanet {
        object: String,
        #[serde(default)]
        toward: Toward,
        #[serde(default)]
        make_room: bool,
    },
    Player(PlayerChange),
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct PlayerChange {
    /// The figure's model; or with null, the built-in figure again.
    #[serde(default, deserialize_with = "checked::given")]
    avatar: Option<Option<String>>,
    #[serde(flatten)]
    change: Change<Player>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct NewObject {
    /// It stands upright on what this ray meets, and is attached to that.
    #[serde(default, deserialize_with = "super::rays::optional")]
    onto: Option<Ray>,
    #[serde(default)]
    parent: Parent,
    #[serde(flatten)]
    change: Change<Properties>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct ObjectChange {
    object: String,
    #[serde(default)]
    parent: Parent,
    #[serde(flatten)]
    change: Change<Properties>,
}

/// A parent is given among an object's keys, but is no property of the object alone.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
enum Parent {
    #[default]
    Unchanged,
    None,
    Named(String),
}

impl TryFrom<Value> for Parent {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::Null => Ok(Self::None),
            Value::String(name) => Ok(Self::Named(name)),
            _ => Err("`parent` must be an object's name, or null"),
        }
    }
}

impl SceneCommand {
    pub fn add(properties: Properties, onto: Ray) -> Self {
        Self::Add(NewObject {
            onto: Some(onto),
            parent: Parent::Unchanged,
            change: Change::between(&Properties::default(), properties),
        })
    }

    pub fn set(object: &str, change: Change<Properties>) -> Self {
        Self::Set(ObjectChange { object: object.into(), parent: Parent::Unchanged, change })
    }

    pub fn player(change: Change<Player>) -> Self {
        Self::Player(PlayerChange { avatar: None, change })
    }

    pub fn avatar(path: Option<String>) -> Self {
        Self::Player(PlayerChange { avatar: Some(path), change: Change::default() })
    }

    pub(super) fn run(self, bench: &mut Workbench, group: Option<UndoGroup>) -> Result<Outcome> {
        let project = &mut bench.project;
        match self {
            Self::Select { object, objects, toggle } => {
                select(project, objects.iter().chain(&object), toggle)?;
                bench.fit_brushes();
            }
            Self::SelectAll {} => {
                let free = project
                    .scene()
                    .owners()
                    .filter(|owner| project.scene().is_shown(owner) && !owner.properties.locked);
                project.selection = free.map(|owner| owner.id).collect();
            }
            Self::Copy {} => bench.clipboard = Some(arranging::copy(project)?),
            Self::Cut {} => {
                let (clipping, selection) = (arranging::copy(project)?, project.selection.clone());
                let node = |id| project.scene().get(id).filter(|object| object.model.is_some());
                if let Some(node) = selection.roots(project.scene()).find_map(node) {
                    bail!("{} is a node, and stays in its model; select the whole model to cut it", node.name());
                }
                delete(project, &selection, EditKind::Cut)?;
                bench.clipboard = Some(clipping);
            }
            Self::Paste {} => {
                let clipping = bench.clipboard.as_ref().context("nothing has been copied")?;
                return arranging::paste(project, clipping).map(Outcome::Done);
            }
            Self::Group { name } => return arranging::group(project, name.as_deref()).map(Outcome::Done),
            Self::Add(new) => return add(bench, new),
            Self::Set(change) => return set(bench, change, group),
            Self::Delete { object } => {
                delete(project, &project.named_or_selected(object.as_deref())?, EditKind::Delete)?
            }
            Self::Duplicate { object, linked } => {
                return arranging::duplicate(project, object.as_deref(), linked).map(Outcome::Done);
            }
            Self::MakeUnique { object } => arranging::make_unique(project, object.as_deref())?,
            Self::Reparent { object, objects, parent } => {
                arranging::reparent(project, objects.iter().chain(&object), parent.as_deref())?
            }
            Self::MakePlanet { object, toward, make_room } => {
                placing::make_planet(project, &object, toward, make_room)?;
                bench.refresh();
                bench.frame_selection();
            }
            Self::Player(PlayerChange { avatar: Some(Some(path)), change }) => {
                let read = move |progress: &_| {
                    let mut warnings = Vec::new();
                    Ok((formats::read_avatar(&checked::typed_path(&path), &mut warnings, progress)?, warnings))
                };
                let job = CommandJob::spawn("Reading the avatar", read, move |parts, (avatar, warnings)| {
                    change_player(&mut parts.bench.project, &change, Some(Some(avatar)), group)?;
                    Ok(Outcome::Done(parts.outbox.warn(&warnings)))
                });
                return Ok(job.reserving(project).into());
            }
            Self::Player(PlayerChange { avatar, change }) => {
                change_player(project, &change, avatar.map(|_| None), group)?
            }
        }
        Ok(Outcome::done())
    }
}

/// A model that was only there to be the figure goes when another takes its place.
fn change_player(
    project: &mut Project,
    change: &Change<Player>,
    avatar: Option<Option<(Properties, Arc<Model>)>>,
    group: Option<UndoGroup>,
) -> Result<()> {
    project.edit(EditKind::Player, group, |scene| {
        let patch = change.patch_for(&scene.player)?;
        let is_moved = patch.position.is_some();
        scene.player = scene.player.with_patch(patch);
        if is_moved {
            player::move_start_marker(scene);
        }
        while let Some((id, is_shown)) =
            avatar.as_ref().and(level::avatar(scene)).map(|(own, _)| (own.id, own.properties.visible))
        {
            scene.edit(id).context("the object is gone")?.properties.avatar = None;
            if !is_shown {
                scene.remove(id);
            }
        }
        avatar.flatten().into_iter().for_each(|(properties, model)| _ = scene.add(properties, Some(model)));
        Ok(())
    })
}

fn select<'a>(project: &mut Project, names: impl Iterator<Item = &'a String>, toggle: bool) -> Result<()> {
    let named: Selection = names.map(|name| Ok(project.scene().find(name)?.id)).collect::<Result<_>>()?;
    if toggle {
        named.all().iter().for_each(|&id| project.selection.toggle(id));
    } else {
        project.selection = named;
    }
    Ok(())
}

/// What an edit of one object means for others.
#[derive(Clone, Copy)]
struct Effects {
    takes_start: bool,
    reshapes_twins: bool,
}

impl Effects {
    fn of(patch: &<Properties as Patchable>::Patch) -> Self {
        Self { takes_start: patch.start == Some(true), reshapes_twins: patch.shape.is_some() }
    }

    /// Ends the edit of an object, and checks it.
    fn follow_up(self, scene: &mut Scene, id: ObjectId, parent: &Parent) -> Result<()> {
        match parent {
            Parent::Unchanged => {}
            Parent::None => scene.set_parent(id, None)?,
            Parent::Named(name) => scene.set_parent(id, Some(scene.find(name)?.id))?,
        }
        if self.takes_start {
            player::mark_start(scene, id);
        }
        if self.reshapes_twins {
            links::share(scene, id);
        }
        check_object(scene, id)
    }
}

/// Unless it is told where, it goes onto what the user is looking at, and the camera draws back if it must.
fn add(bench: &mut Workbench, NewObject { onto, parent, change }: NewObject) -> Result<Outcome> {
    let plain = Properties::named("Object");
    let patch = change.patch_for(&plain)?;
    let effects = Effects::of(&patch);
    let is_placed = patch.position.is_some() || parent != Parent::Unchanged;
    let mut properties = plain.with_patch(patch);
    ensure!(properties.variant.is_none(), "only a model has material variants");
    ensure!(properties.animation.is_none(), "only a model has animation clips");
    ensure!(properties.avatar.is_none(), "only a model can be the avatar");
    ensure!(!is_placed || onto.is_none(), "`onto` takes the place of `position` and `parent`");
    let holder = onto.and_then(|sight| placing::stand_on_ray(bench, &mut properties, &sight));
    let to_show = (!is_placed && onto.is_none()).then(|| placing::place_in_view(bench, &mut properties));
    with_named_files(bench, properties, move |bench, properties, files| {
        let id = bench.project.edit(EditKind::Add, None, |scene| {
            files.add_to(scene);
            let id = scene.add(properties, None);
            if let Some(holder) = holder {
                holder.take(scene, id, &Layout::set_placement(scene, id))?;
            }
            check_actions(scene, id, &Properties::default())?;
            effects.follow_up(scene, id, &parent).map(|()| id)
        })?;
        if let Some(bounds) = to_show {
            bench.viewpoint.make_room_for(bounds);
        }
        bench.project.selection = Selection::of(id);
        if onto.is_some() {
            bench.refresh();
            let bounds = bench.layout().bounds(bench.scene().get(id));
            bench.viewpoint.bring_into_view(bounds);
        }
        Ok(name_of_selection(&bench.project))
    })
}

fn set(
    bench: &mut Workbench,
    ObjectChange { object, parent, change }: ObjectChange,
    group: Option<UndoGroup>,
) -> Result<Outcome> {
    let object = bench.scene().find(&object)?;
    let patch = change.patch_for(&object.properties)?;
    let (id, effects) = (object.id, Effects::of(&patch));
    if let Some(Some(variant)) = patch.variant.as_ref().filter(|_| object.model.is_none()) {
        object.check_variant(variant)?;
    }
    if let Some(Some(playback)) = patch.animation.as_ref().filter(|_| object.model.is_none()) {
        object.find_clip(&playback.clip)?;
    }
    if let Some(Some(avatar)) = &patch.avatar {
        avatar.clone().named_mut().into_iter().flatten().try_for_each(|clip| object.find_clip(clip).map(drop))?;
    }
    let properties = object.properties.with_patch(patch);
    if object.model.is_some() {
        let keys = change.keys().into_iter().flat_map(Keys::keys).map(String::as_str);
        let mut keys = keys.chain((parent != Parent::Unchanged).then_some("parent"));
        if let Some(key) = keys.find(|key| !KEYS_OF_A_NODE.contains(key)) {
            bail!("`{key}` belongs to the model as a whole, not to its node {}", object.name());
        }
    }
    ensure!(properties.shape.is_none() || !object.is_model, "a model cannot also have a `shape`");
    let is_taken = bench.scene().find(&properties.name).is_ok_and(|other| other.id != id);
    ensure!(!is_taken, "another object is named {}", properties.name);
    with_named_files(bench, properties, move |bench, properties, files| {
        bench.project.edit(EditKind::Change, group, |scene| {
            files.add_to(scene);
            let object = scene.edit(id).context("the object is gone")?;
            if let Some(identity) = object.identity.as_mut().filter(|_| properties.name != object.properties.name) {
                identity.name.clone_from(&properties.name);
            }
            let (name, before) = (properties.name.clone(), std::mem::replace(&mut object.properties, properties));
            level::follow_renaming(scene, &before.name, &name);
            check_actions(scene, id, &before)?;
            effects.follow_up(scene, id, &parent).map(|()| Keys::new())
        })
    })
}

fn delete(project: &mut Project, doomed: &Selection, kind: EditKind) -> Result<()> {
    let scene = project.scene();
    let mut locked = scene.objects().iter().filter(|object| scene.is_locked(object.id));
    if let Some(locked) = locked.find(|object| doomed.covers(scene, object.id)) {
        bail!("{} is locked", locked.name());
    }
    project.edit(kind, None, |scene| {
        exposure::following(scene, |scene| doomed.all().iter().for_each(|&id| scene.remove(id)));
        Ok(())
    })
}
