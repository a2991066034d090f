//! The user's own brush presets: a TOML file each, with a PNG beside it if the tip is an image.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Profile;
use crate::formats;
use crate::paint::{BUILT_IN_TIPS, Brush, Preset, Tip};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PresetFile {
    version: u32,
    name: String,
    #[serde(default)]
    brush: Brush,
}

/// A built-in tip by its name, or an image by its path.
pub fn read_tip(name: &str) -> Result<Arc<Tip>> {
    let of_file = || formats::read_image(&crate::checked::typed_path(name)).map(|image| Tip::of_image(&image));
    Tip::built_in(name)
        .map_or_else(of_file, Ok)
        .map(Arc::new)
        .with_context(|| format!("a tip is an image, or one of {}", BUILT_IN_TIPS.join(", ")))
}

pub fn read_preset(path: &Path) -> Result<Preset> {
    let PresetFile { version, name, mut brush } = formats::read_toml(path)?;
    ensure!(version == VERSION, "this is version {version}, and this Planetoid reads version {VERSION}");
    brush
        .tip
        .iter_mut()
        .filter(|tip| !BUILT_IN_TIPS.contains(&tip.as_str()))
        .for_each(|tip| *tip = path.with_file_name(&*tip).to_string_lossy().into());
    Ok(Preset { name, tip: brush.tip.as_deref().map(read_tip).transpose()?, brush, is_own: true })
}

fn file_of(profile: &Profile, name: &str) -> Option<PathBuf> {
    profile.toml_files("presets").into_iter().find(|path| read_preset(path).is_ok_and(|preset| preset.name == name))
}

/// Each preset, or what is wrong with its file. A broken file is left as it is.
pub fn presets(profile: &Profile) -> Vec<Result<Preset>> {
    profile
        .toml_files("presets")
        .iter()
        .map(|path| read_preset(path).with_context(|| format!("the preset {} was skipped", path.display())))
        .collect()
}

/// Replaces the preset of that name, and no other file. Returns it as it will be read at the next start.
pub fn keep_preset(profile: &Profile, preset: &Preset) -> Result<Preset> {
    let is_free = |path: &PathBuf| !path.exists() && !path.with_extension("png").exists();
    let path = file_of(profile, &preset.name)
        .or_else(|| profile.paths_for("presets", &preset.name).find(is_free))
        .unwrap_or_default();
    let mut brush = preset.brush.clone();
    if let Some((name, tip)) =
        brush.tip.as_mut().filter(|name| !BUILT_IN_TIPS.contains(&name.as_str())).zip(preset.tip.as_ref())
    {
        let copy = path.with_extension("png");
        formats::write_png(&copy, &tip.to_image())?;
        *name = copy.file_name().unwrap_or_default().to_string_lossy().into();
    }
    formats::write(
        &path,
        toml::to_string(&PresetFile { version: VERSION, name: preset.name.clone(), brush })?.as_bytes(),
    )?;
    read_preset(&path)
}

/// Its tip's image stays, because a brush may still be using it.
pub fn delete_preset(profile: &Profile, name: &str) -> Result<()> {
    let path = file_of(profile, name).with_context(|| format!("{name} is not one of your own presets"))?;
    std::fs::remove_file(&path).map_err(formats::plain).with_context(|| path.display().to_string())
}
