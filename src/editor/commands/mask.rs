//! The command on a layer's mask.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{LayerName, Outcome, stacking};
use crate::checked::{self, Change};
use crate::editor::project::Project;
use crate::paint::{self, Generator, Mask};
use crate::scene::{EditKind, UndoGroup};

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
    /// Changes the keys that are given. A layer without a mask gets one.
    #[serde(deserialize_with = "checked::given")]
    pub generator: Option<Option<Change<Generator>>>,
}

impl MaskChange {
    pub(super) fn run(self, project: &mut Project, group: Option<UndoGroup>) -> Result<Outcome> {
        let (layer, owner) = (stacking::named(project, self.layer.as_ref())?, project.selected_owner());
        let (id, owner) = (layer.id, owner.context("nothing is selected")?.id);
        let changes_mask = self.start.is_some() || self.enabled.is_some() || self.invert || self.generator.is_some();
        let has_mask = layer.mask.is_some() || self.start.is_some() || matches!(self.generator, Some(Some(_)));
        let earlier = layer.mask.as_ref().and_then(|mask| mask.generator).filter(|_| self.start.is_none());
        let generator = match &self.generator {
            Some(Some(change)) => {
                let names_kind = change.keys().is_none_or(|keys| keys.contains_key("kind"));
                ensure!(names_kind || earlier.is_some(), "a generator needs a `kind`");
                Some(change.applied_to(&earlier.unwrap_or_default()).context("generator")?)
            }
            Some(None) => None,
            None => earlier,
        };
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
            stacking::edit(project, EditKind::Mask, group, |stack| {
                stack.layers.check_unlocked(id)?;
                let fresh = Mask::new(self.start == Some(MaskStart::White), &stack.finest_sizes());
                let layer = stack.layers.get_mut(id)?;
                layer.mask =
                    layer.mask.take().filter(|_| self.start.is_none()).or(Some(fresh)).filter(|_| !self.remove);
                if let Some(mask) = &mut layer.mask {
                    mask.generator = generator;
                    mask.generated.take_if(|_| generator.is_none());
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
