//! Commands on the library, and the material that a command names.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};
use strum::VariantNames;

use super::tasks::CommandJob;
use super::{Command, LayerName, Outcome, Parts, stacking};
use crate::checked::{self, keys};
use crate::editor::preferences::Preferences;
use crate::editor::tools::Workbench;
use crate::formats;
use crate::paint::{PaintMaterial, Recipe, SmartMaterial};
use crate::profile::{materials, smart_materials};
use crate::scene::canvas;

#[derive(Clone, Debug, PartialEq, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum MaterialCommand {
    Materials {},
    SaveMaterial {
        name: String,
        /// Left out, the brush's.
        material: Option<MaterialChoice>,
    },
    /// From a folder; left out, the active one.
    SaveSmartMaterial {
        name: String,
        layer: Option<LayerName>,
    },
    DeleteMaterial {
        name: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum MaterialChoice {
    /// In the library; or else the path of a folder.
    Named(String),
    Folder(MapFolder),
    Recipe(Recipe),
    /// A command is carried out only with this. Any other is turned into it first.
    Ready(Arc<PaintMaterial>),
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapFolder {
    #[serde(deserialize_with = "checked::path")]
    folder: PathBuf,
    #[serde(default = "MapFolder::usual_size", deserialize_with = "checked::positive")]
    size: f32,
}

impl MapFolder {
    fn usual_size() -> f32 {
        1.0
    }

    pub fn at(folder: PathBuf) -> Self {
        Self { folder, size: Self::usual_size() }
    }
}

impl<'de> Deserialize<'de> for MaterialChoice {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let read = |value: Value| match &value {
            Value::String(name) => Ok(Self::Named(name.clone())),
            Value::Object(keys) if keys.contains_key("folder") => Ok(Self::Folder(MapFolder::deserialize(&value)?)),
            Value::Object(keys) => Recipe::from_keys(keys).map(Self::Recipe),
            _ => bail!("a material is a name, or a table such as {{\"roughness\": 0.5}}"),
        };
        read(Value::deserialize(from)?).map_err(|error| serde::de::Error::custom(format!("{error:#}")))
    }
}

impl MaterialChoice {
    pub(super) fn ready(self) -> Result<Arc<PaintMaterial>> {
        let Self::Ready(material) = self else { bail!("the material has not been read") };
        Ok(material)
    }

    /// What a layer of it is called.
    pub fn name(&self) -> Option<String> {
        let path = match self {
            Self::Named(name) => &checked::typed_path(name),
            Self::Folder(maps) => &maps.folder,
            Self::Recipe(_) | Self::Ready(_) => return None,
        };
        path.file_name().map(|name| name.to_string_lossy().into_owned())
    }
}

/// Makes a command's material ready, away from the frame if it has images to read, and then has the command go on.
pub(super) fn read_for(mut command: Command, bench: &Workbench) -> Result<Outcome> {
    let recipe = match command.unready_material().cloned() {
        Some(MaterialChoice::Recipe(recipe)) => Ok(recipe),
        Some(MaterialChoice::Folder(maps)) => Err(maps),
        Some(MaterialChoice::Named(name)) => match bench.library.find(&name) {
            Ok(recipe) => Ok(recipe.clone()),
            Err(_) if checked::typed_path(&name).is_dir() => Err(MapFolder::at(checked::typed_path(&name))),
            Err(unknown) => return Err(unknown),
        },
        Some(MaterialChoice::Ready(_)) | None => return Ok(Outcome::Then(command)),
    };
    let go_on = move |material: PaintMaterial| {
        if let Some(choice) = command.unready_material() {
            *choice = MaterialChoice::Ready(Arc::new(material));
        }
        Ok(Outcome::Then(command))
    };
    if let Some(material) = recipe.as_ref().ok().and_then(Recipe::ready) {
        return go_on(material);
    }
    let read = move |_: &_| {
        let (recipe, warning) = match recipe {
            Ok(recipe) => (recipe, None),
            Err(MapFolder { folder, size }) => {
                let recipe = formats::recipe_of_folder(&folder, size)?;
                let warning = formats::unused_maps(&folder, &recipe);
                (recipe, warning)
            }
        };
        Ok((formats::read_material(&recipe)?, warning))
    };
    let finish = |parts: &mut Parts, (material, warning): (_, Option<String>)| {
        parts.outbox.warn(warning.as_slice());
        go_on(material)
    };
    Ok(CommandJob::spawn("Reading the material", read, finish).reserving(&bench.project).into())
}

impl MaterialCommand {
    pub(super) fn run(self, bench: &Workbench, preferences: &Preferences) -> Result<Outcome> {
        let job = match self {
            Self::Materials {} => {
                let entries = bench.library.entries().iter();
                let all =
                    entries.map(|entry| json!({ "name": entry.name, "own": entry.is_own, "material": entry.recipe }));
                let smart =
                    bench.library.smart().iter().map(|(smart, is_own)| json!({ "name": smart.name, "own": is_own }));
                return Ok(Outcome::Done(keys(
                    json!({ "materials": all.collect::<Value>(), "smart": smart.collect::<Value>() }),
                )));
            }
            Self::SaveMaterial { name, material } => {
                ensure!(!name.trim().is_empty(), "a material needs a name");
                let material =
                    material.map_or_else(|| Ok(bench.brushes.last_material().clone()), MaterialChoice::ready)?;
                let profile = preferences.preset_folder()?;
                let add = |parts: &mut Parts, kept| {
                    parts.bench.library.add(kept);
                    Ok(Outcome::done())
                };
                CommandJob::spawn("Saving the material", move |_| materials::keep(&profile, &name, &material), add)
            }
            Self::SaveSmartMaterial { name, layer } => {
                ensure!(!name.trim().is_empty(), "a material needs a name");
                let (folder, profile) =
                    (stacking::named(&bench.project, layer.as_ref())?, preferences.preset_folder()?);
                let owner = bench.project.selected_owner().context("nothing is selected")?;
                let (smart, lost) =
                    SmartMaterial::of_folder(&name, &owner.paint, folder, canvas::size_of(bench.scene(), owner.id).1)?;
                let add = move |parts: &mut Parts, kept| {
                    parts.bench.library.add_smart(kept);
                    let warning = (!lost.is_empty())
                        .then(|| format!("{name} has only fills and generators, and leaves out {}", lost.join(", ")));
                    Ok(Outcome::Done(parts.outbox.warn(warning.as_slice())))
                };
                CommandJob::spawn("Saving the material", move |_| smart_materials::keep(&profile, smart), add)
            }
            Self::DeleteMaterial { name } => {
                let profile = preferences.preset_folder()?;
                let delete = move |_: &_| materials::delete(&profile, &name).map(|()| name);
                CommandJob::spawn("Deleting the material", delete, |parts, name| {
                    parts.bench.library.remove_own(&name);
                    Ok(Outcome::done())
                })
            }
        };
        Ok(job.saving(&bench.project).into())
    }
}
