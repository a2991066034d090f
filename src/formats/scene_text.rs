//! A scene as TOML that a person can read and diff: only what differs from the defaults, one key to a line.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{WOULD_NOT_OPEN, files, paths, scene_file, sounds};
use crate::checked::{self, Keys};
use crate::forces::{Force, ForceType, ForceTypes};
use crate::limits;
use crate::scene::{
    Environment, Model, Node, Object, Player, Properties, Scene, SkyName, SunSettings, exposure, links,
};

const ADVICE: &str = "which a .toml scene cannot hold; save a .planetoid project";

/// The functions give the `model` and `part` keys of an object, the `model` key that names a stand-in, and a sound's `path`.
pub fn scene_text(
    scene: &Scene,
    sky: SkyName,
    mut model_of: impl FnMut(&Object) -> Result<(String, Option<usize>)>,
    stand_in: impl Fn(&str) -> Result<String>,
    mut sound: impl FnMut(&str) -> Result<String>,
) -> Result<String> {
    let mut text = String::from("version = 1\n");
    table(&mut text, "[player]", checked::difference(&Player::default(), &scene.player))?;
    table(&mut text, "[camera]", checked::keys(serde_json::to_value(scene.camera)?))?;
    table(&mut text, "[environment]", environment_keys(scene, sky))?;
    table(&mut text, "[sun]", checked::difference(&SunSettings::default(), &scene.lighting.sun))?;
    for force_type in scene.force_types.all().iter().filter(|own| !ForceTypes::default().all().contains(own)) {
        table(&mut text, "[[force_type]]", checked::difference(&ForceType::named(""), force_type))?;
    }
    for owner in scene.owners() {
        let mut keys = Keys::from_iter([("name".into(), owner.name().into())]);
        if let Some(parent) = owner.parent.and_then(|parent| scene.get(parent)) {
            keys.insert("parent".into(), parent.name().into());
        }
        if let Some(twin) = links::earlier_twin(scene, owner) {
            keys.insert("linked_to".into(), twin.name().into());
        }
        if owner.is_model {
            let (model, part) = model_of(owner)?;
            keys.insert("model".into(), model.into());
            keys.extend(part.map(|part| ("part".into(), part.into())));
        }
        keys.extend(owner.only_smart_material().map(|name| ("smart".into(), name.into())));
        let mut properties = owner.properties.clone();
        for name in properties.stand_ins() {
            *name = stand_in(name)?;
        }
        for path in properties.sound_paths() {
            *path = sound(path)?;
        }
        let forces = std::mem::take(&mut properties.forces);
        keys.extend(checked::difference(&Properties::default(), &properties));
        table(&mut text, "[[object]]", keys).with_context(|| owner.name().to_owned())?;
        for force in forces {
            // A force's kind is always written, since a reader could not guess the default.
            let mut keys = Keys::from_iter([("kind".into(), serde_json::to_value(force.kind)?)]);
            keys.extend(checked::difference(&Force::default(), &force));
            table(&mut text, "[[object.force]]", keys).with_context(|| owner.name().to_owned())?;
        }
    }
    Ok(text)
}

/// An exposure of 0 is written only where opening would otherwise choose another.
pub fn environment_keys(scene: &Scene, sky: SkyName) -> Keys {
    let own = &scene.lighting.environment;
    let exposure = own.exposure.or_else(|| (exposure::metered(scene) != 0.0).then_some(0.0));
    checked::difference(&Environment::default(), &Environment { sky, exposure, ..*own })
}

fn table(text: &mut String, header: &str, keys: Keys) -> Result<()> {
    if !keys.is_empty() {
        writeln!(text, "\n{header}")?;
    }
    for (key, value) in keys {
        // JSON has made `null` of such a number, and TOML has no `null`.
        let value =
            toml::Value::try_from(checked::shortened(value)).ok().with_context(|| format!("{key} is not finite"))?;
        writeln!(text, "{key} = {value}")?;
    }
    Ok(())
}

/// For a scene file at `path`, which names its models' own files and so can hold neither paint nor changed nodes.
pub fn scene_file_text(scene: &Scene, path: &Path) -> Result<String> {
    let folder = paths::real_folder_of(path).map_err(files::plain)?;
    for owner in scene.owners() {
        ensure!(!owner.is_painted(), "{} has paint, {ADVICE}", owner.name());
    }
    let model_of = |owner: &Object| {
        let source = owner.source.as_ref().filter(|source| source.is_intact);
        let source =
            source.with_context(|| format!("{} is a model that differs from any file, {ADVICE}", owner.name()))?;
        Ok((relative(&source.path, &folder)?, source.part))
    };
    let stand_in_of = |name: &str| {
        let source = scene.stand_ins.get(name).and_then(|stand_in| stand_in.source.as_ref());
        relative(source.with_context(|| format!("{name} has no file, {ADVICE}"))?, &folder)
    };
    let sky = match scene.lighting.sky.image() {
        Some(image) => SkyName::File(relative(&image.source, &folder)?),
        None => scene.lighting.environment.sky.clone(),
    };
    let sound_of = |name: &str| {
        let file =
            scene.sounds.get(name).and_then(|sample| sample.file.as_ref()).map_or(Path::new(name), |(path, _)| path);
        sounds::check_within(&folder, file).map_err(|error| anyhow::anyhow!("{error}, {ADVICE}"))?;
        Ok(paths::way_from(&folder, &paths::real(file)?).to_string_lossy().replace('\\', "/"))
    };
    let text = scene_text(scene, sky, model_of, stand_in_of, sound_of)?;
    limits::TEXT_BYTES.check(text.len()).and_then(|()| try_reading(scene, path)).context(WOULD_NOT_OPEN)?;
    Ok(text)
}

/// Gives the scene to the scene file's reader. Outlines take the place of its models, whose files are slow to read.
fn try_reading(scene: &Scene, path: &Path) -> Result<()> {
    let mut outlines = HashMap::new();
    let model_of = |owner: &Object| {
        let node = |node: &Arc<Object>| Node { name: node.name().into(), parts: node.parts.clone(), ..Node::default() };
        let nodes = scene.members(owner.id)[1..].iter().map(node).collect();
        let materials = owner.slots.iter().map(|slot| slot.material.clone()).collect();
        let name = outlines.len().to_string();
        outlines.insert(name.clone(), Arc::new(Model { nodes, materials, ..Model::default() }));
        Ok((name, None))
    };
    let text = scene_text(
        scene,
        scene.lighting.environment.sky.clone(),
        model_of,
        |_| Ok("stand-in".into()),
        |path| Ok(path.into()),
    )?;
    let name = Path::new(path.file_name().unwrap_or_default());
    scene_file::parse(
        name,
        &text,
        &mut |name, _| Ok(outlines.get(name).cloned().unwrap_or_default()),
        scene_file::Origin::File,
    )
    .map(drop)
}

fn relative(file: &Path, folder: &Path) -> Result<String> {
    if files::is_built_in(file) {
        return Ok(file.to_string_lossy().replace('\\', "/"));
    }
    ensure!(file.is_file(), "it has a model or a sky whose file {} is gone, {ADVICE}", file.display());
    let way = paths::way_from(folder, &paths::real(file).map_err(files::plain)?);
    Ok(way.to_str().with_context(|| format!("the path {} is not Unicode", file.display()))?.replace('\\', "/"))
}
