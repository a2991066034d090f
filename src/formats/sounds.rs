//! Sound files.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{files, paths};
use crate::limits;
use crate::scene::Scene;
use crate::sound::Sample;

pub const SOUNDS: [&str; 4] = ["wav", "ogg", "oga", "mp3"];

pub fn read_sound(path: &Path) -> Result<Arc<Sample>> {
    let read = || Sample::decode(std::path::absolute(path)?, files::read_within(path, &limits::SOUND_BYTES)?.into());
    read().map(Arc::new).with_context(|| format!("the sound {} is left out", path.display()))
}

/// A level from a stranger must not reach the user's other files, also by way of a link.
pub fn check_within(folder: &Path, file: &Path) -> Result<()> {
    let is_within = paths::real(file).is_ok_and(|file| file.starts_with(folder));
    ensure!(is_within, "the sound {} is outside the scene's folder", file.display());
    Ok(())
}

/// Reads those that a scene file names, and gives each the whole path that it has from now on.
pub fn read_named(scene: &mut Scene, holder: &Path, warnings: &mut Vec<String>) -> Result<()> {
    let may_sound = scene.owners().filter(|owner| owner.properties.is_sensor() || owner.properties.sound.is_some());
    for id in Vec::from_iter(may_sound.map(|owner| owner.id)) {
        let folder = paths::real_folder_of(holder).map_err(files::plain)?;
        let mut properties = scene.get(id).context("the object is gone")?.properties.clone();
        for name in properties.sound_paths() {
            let path = folder.join(crate::checked::typed_path(name));
            let is_remote = name.starts_with(r"\\") || name.starts_with("//");
            *name = path.to_string_lossy().into();
            if !scene.sounds.contains_key(name) {
                let read = if is_remote {
                    Err(anyhow::anyhow!("the sound {name} is on another machine"))
                } else {
                    check_within(&folder, &path)
                };
                match read.and_then(|()| read_sound(&path)) {
                    Ok(sample) => _ = scene.sounds.insert(name.clone(), sample),
                    Err(error) => warnings.push(format!("{}: {error:#}", holder.display())),
                }
            }
        }
        scene.edit(id).context("the object is gone")?.properties = properties;
    }
    Ok(())
}

pub fn write_sound(path: &Path, wav: &[u8]) -> Result<()> {
    let mut exported = super::Exported::default();
    exported.put(path, wav)?;
    exported.commit()
}
