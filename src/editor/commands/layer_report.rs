//! What the `layers` step answers.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::checked::{Keys, keys, shortened};
use crate::editor::tools::Workbench;
use crate::geometry::Affine;
use crate::paint::{Channel, ChannelId, Content, Layer, PaintStack, Recipe};

pub fn describe(bench: &Workbench) -> Result<Keys> {
    let project = &bench.project;
    let (owner, active) = (project.selected_owner().context("nothing is selected")?, project.active_layer());
    let (stack, to_world) = (&*owner.paint, &bench.layout().placement(owner.id).affine());
    let channel = |Channel { id, name, role, sizes }: &Channel| json!({ "name": name, "sizes": sizes, "layers": list(stack, to_world, stack.layers.top(), Some(*id)), "role": role.name() });
    Ok(keys(json!({
        "channel": project.active.channel_name(owner),
        "layer": active.map(|layer| &layer.name),
        "channels": stack.channels.iter().map(channel).collect::<Value>(),
        "stack": list(stack, to_world, stack.layers.top(), None),
        "editing_mask": active.is_some_and(|layer| project.active.edits_mask_of(layer)),
    })))
}

/// One channel's list, or else the whole stack.
fn list(stack: &PaintStack, to_world: &Affine, layers: &[Layer], channel: Option<ChannelId>) -> Value {
    let one = |layer: &Layer| {
        let mut described = shortened(json!(layer.settings(channel)));
        described["kind"] = match &layer.content {
            Content::Base => "look",
            Content::Pixels => "pixels",
            Content::Fill { .. } if layer.decal.is_some() => "decal",
            Content::Fill { .. } => "fill",
            Content::Folder(_) => "folder",
        }
        .into();
        described["mask"] = layer.mask.is_some().into();
        described["channels"] = stack.channels_in(layer).map(|channel| channel.name.as_str()).collect();
        if let Some(material) = layer.fill() {
            described["fill"] = json!(Recipe::of(material));
        }
        if let Some(decal) = &layer.decal {
            described["decal"] = super::decal::describe(decal, to_world);
        }
        if let Some(generator) = layer.mask.as_ref().and_then(|mask| mask.generator) {
            described["generator"] = shortened(json!(generator));
        }
        if layer.is_folder() {
            described["layers"] = list(stack, to_world, layer.children(), channel);
        }
        described
    };
    layers.iter().filter(|layer| channel.is_none_or(|channel| layer.has(channel))).map(one).collect()
}
