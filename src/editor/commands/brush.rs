//! Commands on the brush's settings and presets.

use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::Deserialize;
use strum::VariantNames;

use super::tasks::CommandJob;
use super::{MaterialChoice, Outcome};
use crate::checked::{self, Change, Numbers};
use crate::editor::brushes::{BrushPatch, Brushes};
use crate::editor::preferences::Preferences;
use crate::editor::tools::Workbench;
use crate::paint::{BUILT_IN_TIPS, Brush, BrushKind, PaintMaterial, Tip};
use crate::profile::presets;
use crate::profile::read_tip;

#[derive(Clone, Debug, PartialEq, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum BrushCommand {
    Brush(BrushChange),
    Preset { name: String },
    SavePreset { name: String },
    DeletePreset { name: String },
    ClearLimit {},
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct BrushChange {
    /// Left out, the one in hand.
    tool: Option<BrushKind>,
    /// Left out, it stays as it is.
    #[serde(default, deserialize_with = "checked::given")]
    pub material: Option<Option<MaterialChoice>>,
    /// For a clone. With none, its next press chooses one.
    #[serde(default, deserialize_with = "checked::given")]
    source: Option<Option<Numbers<3>>>,
    #[serde(flatten)]
    change: Change<Brush>,
}

impl BrushCommand {
    pub fn hold(material: Option<MaterialChoice>) -> Self {
        Self::Brush(BrushChange { material: Some(material), ..BrushChange::default() })
    }

    pub fn take_up(tool: BrushKind) -> Self {
        Self::Brush(BrushChange { tool: Some(tool), ..BrushChange::default() })
    }

    pub fn change(change: Change<Brush>) -> Self {
        Self::Brush(BrushChange { change, ..BrushChange::default() })
    }

    pub fn forget_source() -> Self {
        Self::Brush(BrushChange { source: Some(None), ..BrushChange::default() })
    }

    pub(super) fn run(self, bench: &mut Workbench, preferences: &Preferences) -> Result<Outcome> {
        match self {
            Self::Brush(BrushChange { tool, material, source, change }) => {
                let material = material.map(|choice| choice.map(MaterialChoice::ready).transpose()).transpose()?;
                let kind = tool.unwrap_or(bench.brushes.kind);
                let patch = change.patch_for(bench.brushes.of_kind(kind))?;
                bench.brushes.source = source.map_or(bench.brushes.source, |source| source.map(Numbers::vector));
                match patch.tip.clone().flatten() {
                    Some(path) if !BUILT_IN_TIPS.contains(&path.as_str()) => {
                        let finish =
                            move |parts: &mut super::Parts, tip| set(parts.bench, kind, patch, Some(tip), material);
                        Ok(CommandJob::spawn("Reading the tip", move |_| read_tip(&path), finish).into())
                    }
                    built_in => set(bench, kind, patch, built_in.as_deref().map(read_tip).transpose()?, material),
                }
            }
            Self::ClearLimit {} => {
                bench.brushes.limit = None;
                Ok(Outcome::done())
            }
            Self::Preset { name } => {
                alter(bench, |brushes| brushes.apply_preset(&name))?;
                Ok(Outcome::done())
            }
            Self::SavePreset { name } => {
                ensure!(!name.trim().is_empty(), "a preset needs a name");
                let (profile, preset) = (preferences.preset_folder()?, bench.brushes.as_preset(&name));
                let job = CommandJob::spawn(
                    "Saving the preset",
                    move |_| presets::keep_preset(&profile, &preset),
                    move |parts, kept| {
                        parts.bench.brushes.remove_own_preset(&name);
                        parts.bench.brushes.add_preset(kept);
                        Ok(Outcome::done())
                    },
                );
                Ok(job.saving(&bench.project).into())
            }
            Self::DeletePreset { name } => {
                let profile = preferences.preset_folder()?;
                let delete = move |_: &_| presets::delete_preset(&profile, &name).map(|()| name);
                let job = CommandJob::spawn("Deleting the preset", delete, |parts, name| {
                    parts.bench.brushes.remove_own_preset(&name);
                    Ok(Outcome::done())
                });
                Ok(job.saving(&bench.project).into())
            }
        }
    }
}

fn set(
    bench: &mut Workbench,
    kind: BrushKind,
    patch: BrushPatch,
    tip: Option<Arc<Tip>>,
    material: Option<Option<Arc<PaintMaterial>>>,
) -> Result<Outcome> {
    alter(bench, |brushes| {
        // A `color` in the same step is then the brush's alone.
        if material.is_some() {
            brushes.hold(None);
        }
        brushes.change(kind, patch, tip);
        if let Some(Some(material)) = material {
            brushes.hold(Some(material));
            brushes.leave_destination();
        }
    });
    Ok(Outcome::done())
}

/// When the paint's destination changes, objects leave its channel, since colour does not belong there, and the brush
/// finds a size for the new one.
pub(super) fn alter<T>(bench: &mut Workbench, change: impl FnOnce(&mut Brushes) -> T) -> T {
    let before = bench.brushes.destination();
    let result = change(&mut bench.brushes);
    let after = bench.brushes.destination();
    if before != after {
        for destination in before.into_iter().chain(after) {
            bench.project.active.leave_channel(destination.channel);
        }
        bench.fit_brushes();
    }
    result
}
