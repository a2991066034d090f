//! The user's own smart materials: a TOML file each, with copies of its images beside it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Profile, materials};
use crate::formats;
use crate::paint::SmartMaterial;

const VERSION: u32 = 1;
const FOLDER: &str = "smart";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SmartFile {
    version: u32,
    smart: SmartMaterial,
}

fn read(path: &Path) -> Result<SmartMaterial> {
    let SmartFile { version, mut smart } = formats::read_toml(path)?;
    ensure!(version == VERSION, "this is version {version}, and this Planetoid reads version {VERSION}");
    smart.visit_mut(|layer| {
        layer.fill = layer.fill.as_ref().map(|recipe| materials::beside(path, recipe));
        Ok(())
    })?;
    Ok(smart)
}

pub fn file_of(profile: &Profile, name: &str) -> Option<PathBuf> {
    profile.toml_files(FOLDER).into_iter().find(|path| read(path).is_ok_and(|own| own.name == name))
}

/// Each one, or what is wrong with its file. A broken file is left as it is.
pub fn all(profile: &Profile) -> Vec<Result<SmartMaterial>> {
    let smart =
        |path: &PathBuf| read(path).with_context(|| format!("the smart material {} was skipped", path.display()));
    profile.toml_files(FOLDER).iter().map(smart).collect()
}

/// Replaces the one of that name, and no other file. Returns it as it will be read at the next start.
pub fn keep(profile: &Profile, mut smart: SmartMaterial) -> Result<SmartMaterial> {
    let free = || profile.paths_for(FOLDER, &smart.name).find(|path| !path.exists());
    let (path, mut count) = (file_of(profile, &smart.name).or_else(free).unwrap_or_default(), 0);
    smart.visit_mut(|layer| {
        count += 1;
        let copied = |recipe| materials::with_copies(&formats::read_material(recipe)?, &path, &format!("{count}."));
        layer.fill = layer.fill.as_ref().map(copied).transpose()?;
        Ok(())
    })?;
    formats::write(&path, toml::to_string(&SmartFile { version: VERSION, smart })?.as_bytes())?;
    read(&path)
}
