//! What the commands on layers share: finding a layer, and changing the selection's stack.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::json;

use super::tasks::CommandJob;
use super::{Outcome, Parts};
use crate::checked::{Keys, keys};
use crate::editor::project::Project;
use crate::paint::{Bases, Channel, ChannelId, Layer, LayerId, PaintStack};
use crate::scene::{EditKind, UndoGroup, canvas, links};

/// A step gives a name. A panel shows the whole stack, in which two layers may have the same one.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "String")]
pub enum LayerName {
    Typed(String),
    Row(LayerId),
}

impl From<String> for LayerName {
    fn from(name: String) -> Self {
        Self::Typed(name)
    }
}

pub fn active_channel_id(project: &Project) -> Option<ChannelId> {
    project.active_channel().map(|(_, channel)| channel.id)
}

/// Without a name, the active one. A name is looked up in the active channel first.
pub fn named<'a>(project: &'a Project, name: Option<&LayerName>) -> Result<&'a Layer> {
    let owner = project.selected_owner().context("nothing is selected")?;
    match name {
        Some(LayerName::Row(id)) => owner.paint.layers.get(*id).context("the layer is gone"),
        Some(LayerName::Typed(name)) if !owner.paint.channels.is_empty() => {
            owner.paint.layers.find(name, active_channel_id(project))
        }
        _ => match project.active_layer() {
            Some(active) => Ok(active),
            None => anyhow::bail!("{} has no layer", project.channel_in_hand()?.1.name),
        },
    }
}

/// Makes a layer the active one, and answers its name.
pub fn activate(project: &mut Project, id: LayerId) -> Keys {
    if let Some(owner) = project.selected_owner().map(|owner| owner.id) {
        project.active.choose_layer(owner, id);
    }
    keys(json!({ "name": project.active_layer().map(|layer| &layer.name) }))
}

pub fn edit<T>(
    project: &mut Project,
    kind: EditKind,
    group: Option<UndoGroup>,
    change: impl FnOnce(&mut PaintStack) -> Result<T>,
) -> Result<T> {
    let owner = project.selected_owner().context("nothing is selected")?.id;
    project.edit(kind, group, |scene| links::edit_paint(scene, owner, change))
}

/// Does slow work on a copy of the stack. It returns the layer that is to be active, and any warnings.
pub fn rework(
    project: &Project,
    kind: EditKind,
    work: impl FnOnce(&mut PaintStack, Bases) -> Result<(LayerId, Vec<String>)> + Send + 'static,
) -> Result<Outcome> {
    let (scene, owner) = (project.scene().clone(), project.selected_owner().context("nothing is selected")?.clone());
    let (id, before) = (owner.id, owner.paint.clone());
    let work = move |_: &_| {
        let mut stack = PaintStack::clone(&owner.paint);
        let bases = |channel: &Channel, slot| canvas::base_layer(&scene, &owner, channel, slot);
        work(&mut stack, &bases).map(|(layer, warnings)| (stack, layer, warnings))
    };
    let finish = move |parts: &mut Parts, (after, layer, warnings): (PaintStack, LayerId, Vec<String>)| {
        parts.bench.project.edit(kind, None, |scene| {
            let is_current = scene.get(id).is_some_and(|now| Arc::ptr_eq(&now.paint, &before));
            ensure!(is_current, "the paint changed in the meantime");
            links::edit_paint(scene, id, |stack| {
                *stack = after;
                Ok(())
            })
        })?;
        let mut answer = activate(&mut parts.bench.project, layer);
        answer.extend(parts.outbox.warn(&warnings));
        Ok(Outcome::Done(answer))
    };
    Ok(CommandJob::spawn(kind.label(), work, finish).reserving(project).into())
}
