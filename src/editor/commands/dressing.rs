//! Commands that dress a world: scattering copies over it, and the shelf of models.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::json;
use strum::VariantNames;

use super::Outcome;
use crate::checked::{self, Change, Keys, keys};
use crate::editor::project::Composites;
use crate::editor::tools::{ScatterBrush, Workbench};
use crate::formats;
use crate::geometry::Vec2;
use crate::paint::Role;
use crate::scene::scatter::{self, Ground, Planting, Spot, Upright};
use crate::scene::{EditKind, Object, Scene};

/// So many places are tried for each copy that is wanted, and so many looked at for each of those that a mask lets by.
const TRIES: usize = 30;
const LOOKS: usize = 100;
const MOST_LOOKS: usize = 4_000_000;

#[derive(Clone, Debug, PartialEq, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum DressingCommand {
    Scatter(Scatter),
    /// Without `object`, the copies of anything; without `on`, wherever they stand.
    Unscatter {
        object: Option<String>,
        on: Option<String>,
    },
    ScatterBrush(Change<ScatterBrush>),
    /// Without a folder, it is put away.
    Shelf {
        #[serde(default, deserialize_with = "checked::optional_path")]
        path: Option<PathBuf>,
    },
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scatter {
    pub object: String,
    pub on: String,
    pub count: usize,
    #[serde(default)]
    pub seed: u64,
    #[serde(default, deserialize_with = "checked::optional_not_negative")]
    pub spacing: Option<f32>,
    #[serde(default = "unscaled", deserialize_with = "checked::sizes")]
    pub scale: [f32; 2],
    pub mask: Option<String>,
    #[serde(default)]
    pub up: Upright,
    #[serde(default)]
    pub solid: bool,
}

fn unscaled() -> [f32; 2] {
    [1.0; 2]
}

impl DressingCommand {
    pub(super) fn run(self, bench: &mut Workbench) -> Result<Outcome> {
        let owner = |name: Option<String>| name.map(|name| bench.scene().find(&name).map(Object::owner)).transpose();
        let answer = match self {
            Self::Scatter(scatter) => scatter.run(bench)?,
            Self::Unscatter { object, on } => {
                let (original, on) = (owner(object)?, owner(on)?);
                let is_on = |scene: &Scene, id, _| on.is_none_or(|on| scene.is_within(id, on));
                let erased = bench
                    .project
                    .edit(EditKind::Unscatter, None, |scene| Ok(scatter::erase(scene, original, is_on)))?;
                keys(json!({ "erased": erased }))
            }
            Self::ScatterBrush(change) => {
                let brush = change.applied_to(&bench.scatter_brush)?;
                owner(brush.object.clone())?;
                bench.scatter_brush = brush;
                Keys::new()
            }
            Self::Shelf { path } => {
                bench.shelf = path
                    .map(|path| models_in(&path).with_context(|| path.display().to_string()))
                    .transpose()?
                    .unwrap_or_default();
                keys(json!({ "models": Vec::from_iter(bench.shelf.iter().map(|path| path.to_string_lossy())) }))
            }
        };
        Ok(Outcome::Done(answer))
    }
}

fn models_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_model = |path: &PathBuf| {
        let extension = formats::extension_of(path);
        formats::OPENABLE.contains(&extension.as_str())
            && !["toml", formats::PROJECT].contains(&extension.as_str())
            && !formats::is_sky(path)
    };
    let entries = std::fs::read_dir(folder).map_err(formats::plain)?.flatten().map(|entry| entry.path());
    let is_hidden = |path: &PathBuf| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let mut models: Vec<PathBuf> = entries.filter(|path| is_model(path) && !is_hidden(path)).collect();
    ensure!(!models.is_empty(), "there is no model in this folder");
    models.sort_by_cached_key(|path| path.to_string_lossy().to_lowercase());
    Ok(models)
}

impl Scatter {
    fn run(self, bench: &mut Workbench) -> Result<Keys> {
        let before = bench.scene().clone();
        let (original, on) = (before.find(&self.object)?, before.find(&self.on)?);
        ensure!(original.model.is_none(), "{} is a node; scatter the whole model", self.object);
        ensure!(self.scale[0] <= self.scale[1], "`scale` is the least and then the most");
        let ground = Ground::of(&before, on.id).with_context(|| format!("{} has no surface to stand on", self.on))?;
        let density = self.density(&before, before.get(on.owner()).unwrap_or(on))?;
        let mut planting = Planting {
            original: original.id,
            spacing: self.spacing,
            scale: self.scale,
            up: self.up,
            is_solid: self.solid,
        };
        let (mut places, mut random) = (fastrand::Rng::with_seed(self.seed), fastrand::Rng::with_seed(!self.seed));
        let world = bench.simulation.world();
        let up_at = |spot: &Spot| world.up_at(spot.point, spot.normal, &before.player);
        // Unless the spacing is given, the copies draw closer until there is room for them all.
        let loosest = planting.spacing_in(&before).min((ground.area() * 0.4 / self.count.max(1) as f32).sqrt());
        let spacings = self.spacing.map_or(vec![loosest, loosest / 2.0, loosest / 8.0, 0.0], |spacing| vec![spacing]);
        let copies = bench.project.edit(EditKind::Scatter, None, |scene| {
            let mut copies = Vec::new();
            for spacing in spacings {
                let wanted = self.count - copies.len();
                if wanted == 0 {
                    break;
                }
                let tries = wanted.saturating_mul(TRIES).saturating_add(300);
                let draw = |_| {
                    let (spot, slot, uv) = ground.draw(&mut places);
                    (places.f32() < density(slot, uv)).then_some(spot)
                };
                let spots = (0..tries.saturating_mul(LOOKS).min(MOST_LOOKS)).filter_map(draw).take(tries);
                planting.spacing = Some(spacing);
                copies.extend(planting.plant(scene, on.owner(), (spots, wanted), up_at, &mut random)?);
            }
            ensure!(
                !copies.is_empty() || self.count == 0,
                "there is no room for a copy on {}: it is too steep, full, or masked",
                self.on
            );
            Ok(copies)
        })?;
        let names = Vec::from_iter(copies.iter().filter_map(|id| bench.scene().get(*id)).map(Object::name));
        let warning =
            (names.len() < self.count).then(|| format!("there was room for {} of {}", names.len(), self.count));
        Ok(keys(json!({ "names": names, "warnings": Vec::from_iter(warning) })))
    }

    /// From 0 to 1, for a material and a place in its paint: how much is painted there, or for a material's channel how
    /// bright it is.
    fn density(&self, scene: &Scene, owner: &Object) -> Result<impl Fn(usize, Vec2) -> f32 + use<>> {
        let channel = |name: &String| {
            owner.paint.channel(name).with_context(|| format!("{} has no channel named {name}", owner.name()))
        };
        let channel = self.mask.as_ref().map(channel).transpose()?;
        ensure!(channel.is_none_or(|channel| channel.role != Role::Height), "height is no mask");
        let images = channel.map(|channel| (Composites::of_channel(scene, owner, channel), channel.role == Role::Free));
        Ok(move |slot: usize, uv: Vec2| {
            let Some((images, is_free)) = &images else { return 1.0 };
            let [red, green, blue, alpha] =
                images.get(slot).map_or([0; 4], |image| image.sample(uv)).map(|value| f32::from(value) / 255.0);
            if *is_free { alpha } else { alpha * red.max(green).max(blue) }
        })
    }
}
