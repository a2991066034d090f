//! A scene as TOML that a person can read and diff: only what differs from the defaults, one key to a line.

use std::fmt::Write;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::files;
use crate::checked::{self, Keys};
use crate::forces::{Force, ForceType, ForceTypes};
use crate::scene::{Object, Player, Properties, Scene};

/// The two functions give the `model` and `part` keys of an object, and the `model` key that names a stand-in.
pub fn scene_text(
    scene: &Scene,
    mut model_of: impl FnMut(&Object) -> Result<(String, Option<usize>)>,
    stand_in: impl Fn(&str) -> Result<String>,
) -> Result<String> {
    let mut text = String::from("version = 1\n");
    table(&mut text, "[player]", checked::difference(&Player::default(), &scene.player))?;
    table(&mut text, "[camera]", checked::keys(serde_json::to_value(scene.camera)?))?;
    for force_type in scene.force_types.all().iter().filter(|own| !ForceTypes::default().all().contains(own)) {
        table(&mut text, "[[force_type]]", checked::difference(&ForceType::named(""), force_type))?;
    }
    for owner in scene.owners() {
        let mut keys = Keys::from_iter([("name".into(), owner.name().into())]);
        keys.extend(
            owner.parent.and_then(|parent| scene.get(parent)).map(|parent| ("parent".into(), parent.name().into())),
        );
        keys.extend(
            scene
                .twins(owner)
                .next()
                .filter(|first| first.id < owner.id)
                .map(|first| ("linked_to".into(), first.name().into())),
        );
        if owner.is_model {
            let (model, part) = model_of(owner)?;
            keys.insert("model".into(), model.into());
            keys.extend(part.map(|part| ("part".into(), part.into())));
        }
        let mut properties = owner.properties.clone();
        properties.stand_ins().try_for_each(|name| stand_in(name).map(|written| *name = written))?;
        let forces = std::mem::take(&mut properties.forces);
        keys.extend(checked::difference(&Properties::default(), &properties));
        table(&mut text, "[[object]]", keys)?;
        for force in forces {
            let kind = ("kind".into(), serde_json::to_value(force.kind)?);
            table(
                &mut text,
                "[[object.force]]",
                std::iter::once(kind).chain(checked::difference(&Force::default(), &force)).collect(),
            )?;
        }
    }
    Ok(text)
}

fn table(text: &mut String, header: &str, keys: Keys) -> Result<()> {
    if !keys.is_empty() {
        writeln!(text, "\n{header}")?;
    }
    keys.into_iter()
        .try_for_each(|(key, value)| Ok(writeln!(text, "{key} = {}", toml::Value::try_from(shortened(value))?)?))
}

/// With the digits of the `f32` that each number is.
fn shortened(value: Value) -> Value {
    match value {
        Value::Number(number) if number.is_f64() => checked::json_number(number.as_f64().unwrap_or_default() as f32),
        Value::Array(items) => items.into_iter().map(shortened).collect(),
        Value::Object(keys) => keys.into_iter().map(|(key, value)| (key, shortened(value))).collect(),
        other => other,
    }
}

/// For a scene file at `path`, which names its models' own files and so can hold neither paint nor changed nodes.
pub fn scene_file_text(scene: &Scene, path: &Path) -> Result<String> {
    const ADVICE: &str = "which a .toml scene cannot hold; save a .planetoid project";
    let folder = path.parent().map(absolute).transpose()?.unwrap_or_default();
    for owner in scene.owners() {
        ensure!(!owner.is_painted(), "{} has paint, {ADVICE}", owner.name());
    }
    let model_of = |owner: &Object| {
        let source = owner.source.as_ref().filter(|source| source.is_intact);
        let source =
            source.with_context(|| format!("{} is a model that differs from any file, {ADVICE}", owner.name()))?;
        Ok((relative(&source.path, &folder)?, source.part))
    };
    scene_text(scene, model_of, |name| {
        relative(
            scene
                .stand_ins
                .get(name)
                .and_then(|own| own.source.as_ref())
                .with_context(|| format!("{name} has no file, {ADVICE}"))?,
            &folder,
        )
    })
}

/// Without links or `..`, as far as it exists.
fn absolute(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(Path::new(".").join(path))?;
    Ok(path.canonicalize().unwrap_or(path))
}

fn relative(file: &Path, folder: &Path) -> Result<String> {
    if files::is_built_in(file) {
        return Ok(file.to_string_lossy().replace('\\', "/"));
    }
    let file = absolute(file)?;
    let shared = file.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).filter(|_| shared > 0).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(file.components().skip(shared)).collect();
    Ok(way.to_str().with_context(|| format!("the path {} is not Unicode", file.display()))?.replace('\\', "/"))
}
