//! The user's own materials: a TOML file each, with copies of its images beside it.

use std::convert::Infallible;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Profile;
use crate::formats;
use crate::paint::{ImageSource, PaintMaterial, Recipe};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MaterialFile {
    version: u32,
    name: String,
    material: Recipe,
}

/// Its name and its recipe. The images are read when it is used.
pub type OwnMaterial = (String, Recipe);

fn read(path: &Path) -> Result<OwnMaterial> {
    let MaterialFile { version, name, material } = formats::read_toml(path)?;
    ensure!(version == VERSION, "this is version {version}, and this Planetoid reads version {VERSION}");
    Ok((name, beside(path, &material)))
}

/// With its images' paths taken from the folder of this file.
pub(super) fn beside(path: &Path, Recipe(material): &Recipe) -> Recipe {
    let Ok(found) = material.with_images(|_, source| {
        Ok::<_, Infallible>(match source {
            ImageSource::File(image) => ImageSource::File(path.with_file_name(image)),
            other => other.clone(),
        })
    });
    Recipe(found)
}

/// Copies its images to beside this file, each named after that, `prefix` and its channel.
pub(super) fn with_copies(material: &PaintMaterial, path: &Path, prefix: &str) -> Result<Recipe> {
    let copied = material.with_images(|role, pattern| {
        if pattern.file.is_none() {
            return Ok(ImageSource::Pattern(pattern.clone()));
        }
        let (bytes, extension) = formats::encode_pattern(pattern)?;
        let copy = path.with_extension(format!("{prefix}{}.{extension}", role.name()));
        formats::write(&copy, &bytes)?;
        anyhow::Ok(ImageSource::File(copy.file_name().unwrap_or_default().into()))
    });
    copied.map(Recipe)
}

fn file_of(profile: &Profile, name: &str) -> Option<PathBuf> {
    profile.toml_files("materials").into_iter().find(|path| read(path).is_ok_and(|(own, _)| own == name))
}

/// Each material, or what is wrong with its file. A broken file is left as it is.
pub fn all(profile: &Profile) -> Vec<Result<OwnMaterial>> {
    let material = |path: &PathBuf| read(path).with_context(|| format!("the material {} was skipped", path.display()));
    profile.toml_files("materials").iter().map(material).collect()
}

/// Replaces the material of that name, and no other file. Returns it as it will be read at the next start.
pub fn keep(profile: &Profile, name: &str, material: &PaintMaterial) -> Result<OwnMaterial> {
    let free = || profile.paths_for("materials", name).find(|path| !path.exists());
    let path = file_of(profile, name).or_else(free).unwrap_or_default();
    let file = MaterialFile { version: VERSION, name: name.into(), material: with_copies(material, &path, "")? };
    formats::write(&path, toml::to_string(&file)?.as_bytes())?;
    read(&path)
}

/// A plain one, or else a smart one. Its images stay, because a project's brush may still name them.
pub fn delete(profile: &Profile, name: &str) -> Result<()> {
    let path = file_of(profile, name).or_else(|| super::smart_materials::file_of(profile, name));
    let path = path.with_context(|| format!("{name} is not one of your own materials"))?;
    std::fs::remove_file(&path).map_err(formats::plain).with_context(|| path.display().to_string())
}
