//! The command on a layer's mask.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{LayerName, Outcome, stacking};
use crate::editor::project::Project;
use crate::paint::{self, Mask};
use crate::scene::EditKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MaskStart {
    Black,
    White,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MaskChange {
    pub layer: Option<LayerName>,
    /// Gives the layer a new mask, in place of any that it has.
    pub start: Option<MaskStart>,
    /// Makes the layer the active one, and says whether strokes go into its mask.
    pub edit: Option<bool>,
    pub enabled: Option<bool>,
    pub invert: bool,
    pub apply: bool,
    pub remove: bool,
}

impl MaskChange {
    pub(super) fn run(self, project: &mut Project) -> Result<Outcome> {
        let (layer, owner) = (stacking::named(project, self.layer.as_ref())?, project.selected_owner());
        let (id, owner) = (layer.id, owner.context("nothing is selected")?.id);
        let changes_mask = self.start.is_some() || self.enabled.is_some() || self.invert;
        let has_mask = layer.mask.is_some() || self.start.is_some();
        let needs_mask = changes_mask || self.apply || self.remove || self.edit == Some(true);
        ensure!(has_mask || !needs_mask, "{} has no mask; give it one with `start`", layer.name);
        ensure!(!self.apply || !changes_mask && !self.remove, "`apply` goes with no other change");
        if self.apply {
            let apply = move |stack: &mut _, bases: paint::Bases| {
                paint::apply_mask(stack, id, bases).map(|()| (id, Vec::new()))
            };
            return stacking::rework(project, EditKind::Mask, apply);
        }
        if changes_mask || self.remove {
            stacking::edit(project, EditKind::Mask, None, |stack| {
                stack.layers.check_unlocked(id)?;
                let started = self.start.map(|start| Mask::new(start == MaskStart::White, &stack.finest_sizes()));
                let layer = stack.layers.get_mut(id)?;
                layer.mask = started.or(layer.mask.take()).filter(|_| !self.remove);
                if let Some(mask) = &mut layer.mask {
                    mask.is_enabled = self.enabled.unwrap_or(mask.is_enabled);
                    if self.invert {
                        mask.invert();
                    }
                }
                Ok(())
            })?;
        }
        if let Some(is_on) = self.edit {
            project.active.edit_mask(owner, id, is_on);
        }
        Ok(Outcome::done())
    }
}
