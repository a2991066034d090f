//! Commands on the selection's channels and layers.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::tasks::{Outcome, Task};
use super::{Command, Editor};
use crate::checked::{self, Keys, keys};
use crate::formats;
use crate::jobs::Job;
use crate::material::Srgb;
use crate::paint::{self, BaseLayer, Channel, Content, Layer, LayerId, LayerSettings, Place, Raster};
use crate::scene::{Object, UndoGroup};

/// Without `layer`, a command is for the active one.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OfLayer {
    pub layer: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct LayerKeys {
    pub layer: Option<String>,
    #[serde(flatten)]
    pub keys: Keys,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct NewLayer {
    #[serde(default)]
    pub folder: bool,
    /// It is stretched over the image of one material.
    #[serde(default, deserialize_with = "crate::checked::optional_path")]
    pub image: Option<PathBuf>,
    #[serde(default)]
    pub material: usize,
    #[serde(flatten)]
    pub keys: Keys,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    Up,
    Down,
    Out,
    Into,
    Above,
    Below,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MoveLayer {
    pub layer: Option<String>,
    pub to: Way,
    /// For `into`, the folder beside the layer if left out.
    pub target: Option<String>,
}

impl Way {
    /// Where this takes a layer, if anywhere.
    pub fn place(self, channel: &Channel, id: LayerId, target: Option<LayerId>) -> Option<Place> {
        let (siblings, index) = channel.siblings(id)?;
        let (above, below) = (index.checked_sub(1).map(|above| &siblings[above]), siblings.get(index + 1));
        let near_folder = || {
            above
                .into_iter()
                .chain(below)
                .find(|near| matches!(near.content, Content::Folder(_)))
                .map(|folder| folder.id)
        };
        match self {
            Self::Up => above.map(|above| Place::Above(above.id)),
            Self::Down => below.map(|below| Place::Below(below.id)),
            Self::Out => channel.lineage(id).into_iter().rev().nth(1).map(|folder| Place::Above(folder.id)),
            Self::Into => target.or_else(near_folder).map(Place::Into),
            Self::Above => target.map(Place::Above),
            Self::Below => target.map(Place::Below),
        }
    }
}

impl Editor {
    pub fn active_channel(&self) -> Option<(&Object, &Arc<Channel>)> {
        let owner = self.selected_owner()?;
        Some((owner, owner.channel(self.brush_tool.choices.channel_name(owner))?))
    }

    pub fn active_layer(&self) -> Option<&Layer> {
        self.brush_tool.choices.layer(self.active_channel()?.1)
    }

    fn channel_at_hand(&self) -> Result<(&Object, &Arc<Channel>)> {
        let owner = self.selected_owner().context("nothing is selected")?;
        self.active_channel()
            .with_context(|| format!("{} has no channel yet; paint on it, or use `canvas`", owner.name()))
    }

    pub(super) fn layer_named(&self, name: Option<&str>) -> Result<&Layer> {
        let (_, channel) = self.channel_at_hand()?;
        name.map_or_else(
            || self.active_layer().with_context(|| format!("{} has no layer", channel.name)),
            |name| channel.find(name),
        )
    }

    fn edit_channel<T>(
        &mut self,
        label: &'static str,
        group: Option<UndoGroup>,
        change: impl FnOnce(&mut Channel) -> Result<T>,
    ) -> Result<T> {
        let (owner, name) = self.channel_at_hand().map(|(owner, channel)| (owner.id, channel.name.clone()))?;
        self.edit(label, group, |scene| scene.edit_channel(owner, &name, change))
    }

    /// Does slow work on a copy of the active channel. It returns the layer that is to be active, and any warning.
    fn rework(
        &self,
        label: &'static str,
        work: impl FnOnce(&mut Channel, &[BaseLayer]) -> Result<(LayerId, Option<&'static str>)> + Send + 'static,
    ) -> Result<Outcome> {
        let (owner, before) = self.channel_at_hand()?;
        let bases: Vec<BaseLayer> =
            (0..owner.slots.len()).map(|slot| self.scene().base_layer(owner, before, slot)).collect();
        let mut channel = Channel::clone(before);
        let job = Job::spawn(move |_| work(&mut channel, &bases).map(|(layer, warning)| (channel, layer, warning)));
        Ok(Outcome::Started(Task::Rework { job, owner: owner.id, before: before.clone(), label }))
    }

    pub(super) fn activate(&mut self, id: LayerId) -> Keys {
        self.brush_tool.choices.choose_layer(id);
        keys(json!({ "name": self.active_layer().map(Layer::name) }))
    }

    /// Above the active layer, or at the top of the active folder. The channel is made first if need be.
    pub(super) fn add_layer(&mut self, new: NewLayer) -> Result<Outcome> {
        let stem = new.image.as_ref().and_then(|path| path.file_stem()).map(|stem| stem.to_string_lossy());
        let name = stem.unwrap_or(if new.folder { "Folder" } else { "Layer" }.into()).into_owned();
        let settings: LayerSettings = checked::patched(&LayerSettings { name, ..LayerSettings::default() }, &new.keys)?;
        ensure!(!settings.name.trim().is_empty(), "a layer needs a name");
        ensure!(!new.folder || new.image.is_none(), "a layer is a `folder` or an `image`, not both");
        let owner = self.selected_owner().context("nothing is selected")?;
        ensure!(new.material < owner.slots.len(), "{} has no material at index {}", owner.name(), new.material);
        let Some((_, channel)) = self.active_channel() else {
            return Ok(Outcome::Started(self.start_canvas(
                owner.id,
                self.brush_tool.request(Channel::BASE_COLOR),
                Some(Command::AddLayer(new)),
            )));
        };
        let place = self.active_layer().map_or(Place::Top, |active| match active.content {
            Content::Folder(_) if !new.folder && channel.check_unlocked(active.id).is_ok() => Place::Into(active.id),
            _ => Place::Above(active.id),
        });
        let mut layer = Layer {
            settings,
            ..Layer::new("", if new.folder { Content::Folder(Vec::new()) } else { channel.blank() })
        };
        let (id, Some(path)) = (layer.id, new.image) else {
            let id = layer.id;
            self.edit_channel("Add layer", None, |channel| channel.insert(layer, place))?;
            return Ok(Outcome::Done(self.activate(id)));
        };
        self.rework("Add image", move |channel, _| {
            let mut image = formats::read_image(&path)?;
            for image::Rgba([red, green, blue, _]) in image.pixels_mut() {
                Srgb([*red, *green, *blue]) = channel.role().ink(Srgb([*red, *green, *blue]));
            }
            if let Content::Pixels(rasters) = &mut layer.content {
                rasters[new.material] = Arc::new(Raster::of_image(&image, channel.sizes[new.material]));
            }
            channel.insert(layer, place).map(|()| (id, None))
        })
    }

    pub(super) fn set_layer(&mut self, change: &LayerKeys, group: Option<UndoGroup>) -> Result<()> {
        let layer = self.layer_named(change.layer.as_deref())?;
        let (id, settings): (_, LayerSettings) = (layer.id, checked::patched(&layer.settings, &change.keys)?);
        ensure!(!settings.name.trim().is_empty(), "a layer needs a name");
        self.edit_channel("Change layer", group, |channel| {
            ensure!(
                channel.find(&settings.name).ok().is_none_or(|other| other.id == id),
                "another layer is named {}",
                settings.name
            );
            channel.get_mut(id).map(|layer| layer.settings = settings)
        })
    }

    pub(super) fn duplicate_layer(&mut self, of: &OfLayer) -> Result<Keys> {
        let (original, copy) = self.layer_named(of.layer.as_deref()).map(|layer| (layer.id, layer.duplicate()))?;
        let id = copy.id;
        self.edit_channel("Duplicate layer", None, |channel| channel.insert(copy, Place::Above(original)))?;
        Ok(self.activate(id))
    }

    pub(super) fn delete_layer(&mut self, of: &OfLayer) -> Result<()> {
        let id = self.layer_named(of.layer.as_deref())?.id;
        self.edit_channel("Delete layer", None, |channel| channel.remove(id).map(drop))
    }

    pub(super) fn merge_down(&self, of: &OfLayer) -> Result<Outcome> {
        let id = self.layer_named(of.layer.as_deref())?.id;
        self.rework("Merge", move |channel, bases| {
            let before = channel.clone();
            let kept = paint::merge_down(channel, id, bases)?;
            let warning = "The picture changed, because one layer has only one blend mode. Undo takes this back";
            Ok((kept, (!paint::composite_alike(&before, channel, bases)).then_some(warning)))
        })
    }

    pub(super) fn move_layer(&mut self, MoveLayer { layer, to, target }: &MoveLayer) -> Result<()> {
        let id = self.layer_named(layer.as_deref())?.id;
        let target = target.as_deref().map(|name| self.layer_named(Some(name)).map(|layer| layer.id)).transpose()?;
        self.edit_channel("Move layer", None, |channel| match to.place(channel, id, target) {
            Some(place) => channel.shift(id, place),
            None if matches!(to, Way::Up | Way::Down | Way::Out) => bail!("the layer cannot go any further that way"),
            None => bail!("this move needs a `target`"),
        })
    }

    /// Renames a channel of the selection or, with no new name, deletes it. Without `channel`, the active one.
    pub(super) fn replace_channel(&mut self, channel: Option<&str>, name: Option<&str>) -> Result<()> {
        let owner = self.selected_owner().context("nothing is selected")?;
        let (id, old) = (owner.id, channel.unwrap_or(self.brush_tool.choices.channel_name(owner)).to_owned());
        let names = || owner.channels.iter().map(|channel| channel.name.as_str());
        let index = names()
            .position(|known| known == old)
            .ok_or_else(|| anyhow!(checked::unknown("channel", &old, names())))?;
        name.map(Channel::check_name).transpose()?;
        ensure!(name.is_none_or(|name| name == old || owner.channel(name).is_none()), "another channel has that name");
        let was_active = self.brush_tool.choices.channel_name(owner) == old;
        let next = name.or_else(|| names().find(|known| *known != old)).unwrap_or(Channel::BASE_COLOR).to_owned();
        self.edit(if name.is_some() { "Rename channel" } else { "Delete channel" }, None, |scene| {
            scene.edit_paint(id, |channels| {
                match name {
                    Some(name) => Arc::make_mut(&mut channels[index]).name = name.into(),
                    None => _ = channels.remove(index),
                }
                Ok(())
            })
        })?;
        if was_active {
            self.brush_tool.choices.choose_channel(id, &next);
        }
        Ok(())
    }

    pub(super) fn describe_layers(&self) -> Result<Keys> {
        let owner = self.selected_owner().context("nothing is selected")?;
        let describe = |channel: &Arc<Channel>| json!({ "name": channel.name, "sizes": channel.sizes, "layers": describe(&channel.layers) });
        Ok(keys(json!({
            "channel": self.brush_tool.choices.channel_name(owner),
            "layer": self.active_layer().map(Layer::name),
            "channels": owner.channels.iter().map(describe).collect::<Value>(),
        })))
    }
}

fn describe(layers: &[Layer]) -> Value {
    let one = |layer: &Layer| {
        let mut described = json!(layer.settings);
        described["opacity"] = checked::json_number(layer.settings.opacity);
        described["kind"] = match &layer.content {
            Content::Base => "look",
            Content::Pixels(_) => "pixels",
            Content::Folder(_) => "folder",
        }
        .into();
        if let Content::Folder(children) = &layer.content {
            described["layers"] = describe(children);
        }
        described
    };
    layers.iter().map(one).collect()
}
