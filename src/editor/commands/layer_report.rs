//! What the `layers` step answers.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::checked::{self, Keys, keys};
use crate::editor::project::Project;
use crate::paint::{Channel, ChannelId, Content, Layer, PaintStack, Recipe};

pub fn describe(project: &Project) -> Result<Keys> {
    let (owner, active) = (project.selected_owner().context("nothing is selected")?, project.active_layer());
    let stack = &*owner.paint;
    let channel = |Channel { id, name, role, sizes }: &Channel| json!({ "name": name, "sizes": sizes, "layers": list(stack, stack.layers.top(), Some(*id)), "role": role.name() });
    Ok(keys(json!({
        "channel": project.active.channel_name(owner),
        "layer": active.map(|layer| &layer.name),
        "channels": stack.channels.iter().map(channel).collect::<Value>(),
        "stack": list(stack, stack.layers.top(), None),
        "editing_mask": active.is_some_and(|layer| project.active.edits_mask_of(layer)),
    })))
}

/// One channel's list, or else the whole stack.
fn list(stack: &PaintStack, layers: &[Layer], channel: Option<ChannelId>) -> Value {
    let one = |layer: &Layer| {
        let mut described = json!(layer.settings(channel));
        for number in described.as_object_mut().into_iter().flat_map(|keys| keys.values_mut()) {
            if let Some(wide) = number.as_f64() {
                *number = checked::json_number(wide as f32);
            }
        }
        described["kind"] = match &layer.content {
            Content::Base => "look",
            Content::Pixels => "pixels",
            Content::Fill { .. } => "fill",
            Content::Folder(_) => "folder",
        }
        .into();
        described["mask"] = layer.mask.is_some().into();
        described["channels"] = stack.channels_in(layer).map(|channel| channel.name.as_str()).collect();
        if let Some(material) = layer.fill() {
            described["fill"] = json!(Recipe::of(material));
        }
        if layer.is_folder() {
            described["layers"] = list(stack, layer.children(), channel);
        }
        described
    };
    layers.iter().filter(|layer| channel.is_none_or(|channel| layer.has(channel))).map(one).collect()
}
