//! Commands on a model as its file gave it: its pose, its units, and reading it again.

use std::f32::consts::FRAC_PI_2;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::json;
use strum::VariantNames;

use super::tasks::CommandJob;
use super::{Notice, Outcome, Parts, Severity};
use crate::checked::{self, keys};
use crate::editor::project::{Project, Selection, jobs};
use crate::editor::tools::Workbench;
use crate::formats::Opened;
use crate::geometry::{Quat, Vec3, turn_about};
use crate::scene::reload::Reloaded;
use crate::scene::{EditKind, Object, ObjectId, Playback, UndoGroup, links};

/// A file that would cost more of the paint than this is not reloaded unasked.
const MOST_LOST_UNASKED: f32 = 0.1;

#[derive(Clone, Debug, PartialEq, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum ModelCommand {
    Animate(Animate),
    /// Sets its scale and its rotation to what its file must have meant.
    Units {
        object: Option<String>,
        unit: Option<Unit>,
        up: Option<UpAxis>,
    },
    Reload {
        object: Option<String>,
        /// From the live link: every model of this file, unless that would lose work.
        #[serde(skip)]
        changed: Option<PathBuf>,
    },
}

/// What is left out stays as it is, but a new clip starts at 0.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Animate {
    pub object: Option<String>,
    /// `Some(None)` is the rest pose.
    #[serde(deserialize_with = "crate::checked::given")]
    pub clip: Option<Option<String>>,
    #[serde(deserialize_with = "checked::optional_not_negative")]
    pub time: Option<f32>,
    pub play: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Unit {
    #[serde(rename = "m")]
    Metres,
    #[serde(rename = "cm")]
    Centimetres,
    #[serde(rename = "mm")]
    Millimetres,
    #[serde(rename = "in")]
    Inches,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UpAxis {
    Y,
    Z,
}

impl Unit {
    pub const ALL: [(Self, &str); 4] =
        [(Self::Metres, "m"), (Self::Centimetres, "cm"), (Self::Millimetres, "mm"), (Self::Inches, "in")];

    pub fn scale(self) -> Vec3 {
        Vec3::repeat(match self {
            Self::Metres => 1.0,
            Self::Centimetres => 0.01,
            Self::Millimetres => 0.001,
            Self::Inches => 0.0254,
        })
    }
}

impl UpAxis {
    pub fn rotation(self) -> Quat {
        if self == Self::Z { turn_about(Vec3::x(), -FRAC_PI_2) } else { Quat::identity() }
    }
}

impl ModelCommand {
    pub const RELOAD_SELECTION: Self = Self::Reload { object: None, changed: None };

    pub(super) fn run(self, parts: &mut Parts, group: Option<UndoGroup>) -> Result<Outcome> {
        let bench = &mut *parts.bench;
        match self {
            Self::Animate(keys) => animate(bench, keys, group),
            Self::Units { object, unit, up } => {
                set_units(bench, model_named(&bench.project, object.as_deref())?.id, unit, up)
            }
            Self::Reload { object, changed: None } => {
                let model = model_named(&bench.project, object.as_deref())?;
                let source = model
                    .source
                    .as_ref()
                    .with_context(|| format!("{} did not come from a model file", model.name()))?;
                Ok(reload(&bench.project, vec![model.id], source.path.clone(), true))
            }
            Self::Reload { changed: Some(path), .. } => {
                let scene = bench.scene();
                let is_of_file = |owner: &&Object| owner.source.as_ref().is_some_and(|source| source.path == path);
                let models = scene.owners().map(|owner| &**owner).filter(is_of_file);
                let (edited, others): (Vec<&Object>, _) = models
                    .filter(|owner| links::earlier_twin(scene, owner).is_none())
                    .partition(|owner| owner.has_edited_nodes);
                parts
                    .outbox
                    .notices
                    .extend(edited.iter().map(|model| offer_reload(model, "undo your changes to its nodes")));
                let ids: Vec<ObjectId> = others.iter().map(|model| model.id).collect();
                Ok(if ids.is_empty() { Outcome::done() } else { reload(&bench.project, ids, path, false) })
            }
        }
    }
}

/// Or else the selected one. For a node, its model.
fn model_named<'a>(project: &'a Project, name: Option<&str>) -> Result<&'a Object> {
    let scene = project.scene();
    project
        .named_or_selected(name)?
        .active()
        .and_then(|id| scene.get(scene.get(id)?.owner()))
        .context("the object is gone")
}

fn animate(
    bench: &mut Workbench,
    Animate { object, clip, time, play }: Animate,
    group: Option<UndoGroup>,
) -> Result<Outcome> {
    let model = model_named(&bench.project, object.as_deref())?;
    let (id, before) = (model.id, model.properties.animation.as_ref());
    let name = match clip {
        Some(name) => name,
        None if time.is_none() && play.is_none() => before.map(|own| own.clip.clone()),
        None => {
            let name = before.map(|own| &own.clip).or(model.clips().first().map(|first| &first.name));
            Some(name.with_context(|| format!("{} has no animation clips", model.name()))?.clone())
        }
    };
    let clip = name.map(|name| model.find_clip(&name)).transpose()?;
    let playback = clip.map(|clip| {
        let now = before.filter(|own| own.clip == clip.name).and_then(|_| bench.layout().stance(id)?.time());
        // A script that names a time wants to see just that.
        let play = play.unwrap_or(time.is_none() && before.is_some_and(|own| own.play));
        Playback { clip: clip.name.clone(), time: time.or(now).unwrap_or(0.0), play }
    });
    let answer = json!({
        "clip": playback.as_ref().map(|own| &own.clip),
        "time": checked::json_number(playback.as_ref().map_or(0.0, |own| own.time)),
        "play": playback.as_ref().is_some_and(|own| own.play),
        "duration": checked::json_number(clip.map_or(0.0, |clip| clip.duration)),
        "clips": Vec::from_iter(model.clips().iter().map(|clip| &clip.name)),
    });
    bench.project.edit(EditKind::Animate, group, |scene| {
        scene.edit(id).context("the object is gone")?.properties.animation = playback;
        Ok(Outcome::Done(keys(answer)))
    })
}

fn set_units(bench: &mut Workbench, id: ObjectId, unit: Option<Unit>, up: Option<UpAxis>) -> Result<Outcome> {
    ensure!(unit.is_some() || up.is_some(), "`units` needs a `unit` or an `up`");
    bench.project.edit(EditKind::Units, None, |scene| {
        let properties = &mut scene.edit(id).context("the object is gone")?.properties;
        properties.scale = unit.map_or(properties.scale, Unit::scale);
        properties.rotation = up.map_or(properties.rotation, UpAxis::rotation);
        Ok(())
    })?;
    bench.project.selection = Selection::of(id);
    bench.refresh();
    bench.frame_selection();
    Ok(Outcome::done())
}

fn offer_reload(model: &Object, harm: &str) -> Notice {
    Notice::new(Severity::Warning, format!("The file of {} has changed, but reloading would {harm}", model.name()))
        .offering("Reload", ModelCommand::Reload { object: Some(model.name().into()), changed: None })
}

fn percent(share: f32) -> String {
    format!("{:.0}%", (share * 100.0).max(1.0))
}

fn reload(project: &Project, models: Vec<ObjectId>, path: PathBuf, is_asked: bool) -> Outcome {
    let (scene, file) = (project.scene().clone(), path.file_name().unwrap_or_default().display().to_string());
    let finish = move |parts: &mut Parts, result: Result<(Opened, Vec<Reloaded>)>| {
        let (Opened { scene, mut warnings, .. }, all) = match result {
            Err(error) if !is_asked => {
                parts.outbox.tell(Severity::Warning, format!("Waiting for the next save: {error:#}"));
                return Ok(Outcome::done());
            }
            result => result?,
        };
        let project = &mut parts.bench.project;
        for (reloaded, model) in all.iter().filter_map(|own| Some((own, project.scene().get(own.successors[0][0])?))) {
            if !is_asked && reloaded.lost > MOST_LOST_UNASKED {
                parts
                    .outbox
                    .notices
                    .push(offer_reload(model, &format!("lose {} of its paint", percent(reloaded.lost))));
                return Ok(Outcome::done());
            } else if reloaded.lost > 0.002 {
                let (name, share) = (model.name(), percent(reloaded.lost));
                warnings.push(format!("{name}: {share} of its paint could not be carried, since that surface is gone"));
            }
        }
        let selected = project.selected().map(Object::owner);
        project.replace_scene(EditKind::Reload, scene)?;
        for (index, &[old, new]) in all.iter().flat_map(|own| &own.successors).enumerate() {
            project.active.hand_over(old, new);
            if if is_asked { index == 0 } else { selected == Some(old) } {
                project.selection = Selection::of(new);
            }
        }
        if !is_asked {
            parts.outbox.tell(Severity::Info, format!("Reloaded {file}"));
        }
        let mut answer = parts.outbox.warn(&warnings);
        answer.insert("lost".into(), checked::json_number(all.iter().map(|own| own.lost).fold(0.0, f32::max)));
        Ok(Outcome::Done(answer))
    };
    let work = move |progress: &_| Ok(jobs::reload(scene, &models, &path, progress));
    CommandJob::spawn("Reloading", work, finish).reserving(project).into()
}
