//! Commands on the selection's channels and layers.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use strum::VariantNames;

use super::tasks::CommandJob;
use super::{Outcome, Parts, channels};
use crate::checked::{self, Change, Keys, keys};
use crate::editor::project::{Project, Selection};
use crate::formats;
use crate::material::Srgb;
use crate::paint::{self, BaseLayer, Channel, Content, Layer, LayerId, LayerSettings, Place, Raster};
use crate::scene::canvas;
use crate::scene::links;
use crate::scene::{CanvasRequest, EditKind, UndoGroup, UvChoice};

/// Without `channel` or `layer`, a command is for the active one.
#[derive(Clone, Debug, PartialEq, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum LayerCommand {
    Canvas {
        object: Option<String>,
        channel: Option<String>,
        resolution: Option<u32>,
        uv: Option<UvChoice>,
    },
    RenameChannel {
        channel: Option<String>,
        name: String,
    },
    DeleteChannel {
        channel: Option<String>,
    },
    AddLayer(NewLayer),
    SelectLayer {
        layer: String,
    },
    SetLayer(LayerChange),
    DuplicateLayer {
        layer: Option<String>,
    },
    DeleteLayer {
        layer: Option<String>,
    },
    MergeDown {
        layer: Option<String>,
    },
    MoveLayer {
        layer: Option<String>,
        to: Way,
        /// For `into`, the folder beside the layer if left out.
        target: Option<String>,
    },
    Layers {},
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct LayerChange {
    pub layer: Option<String>,
    #[serde(flatten)]
    pub change: Change<LayerSettings>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct NewLayer {
    #[serde(default)]
    pub folder: bool,
    /// It is stretched over the image of one material.
    #[serde(default, deserialize_with = "checked::optional_path")]
    pub image: Option<PathBuf>,
    #[serde(default)]
    pub material: usize,
    #[serde(flatten)]
    pub change: Change<LayerSettings>,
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

impl LayerCommand {
    pub(super) fn run(self, project: &mut Project, group: Option<UndoGroup>) -> Result<Outcome> {
        match self {
            Self::Canvas { object, channel, resolution, uv } => {
                let scene = project.scene();
                let chosen = object.as_ref().map(|name| scene.find(name)).transpose()?.or(project.selected());
                let owner = chosen.and_then(|object| scene.get(scene.paintable(object.owner())));
                let owner = owner.context("a canvas needs an `object`, or a selection")?;
                let channel = channel.as_deref().unwrap_or(project.active.channel_name(owner));
                let request = CanvasRequest { resolution, uv, ..project.canvas_request(channel) };
                request.check()?;
                let is_in_hand = object.is_none() && chosen.is_some_and(|chosen| chosen.owner() == owner.id);
                let selection = if is_in_hand { project.selection.clone() } else { Selection::of(owner.id) };
                return Ok(channels::make_canvas(project, owner.id, selection, request, None));
            }
            Self::RenameChannel { channel, name } => channels::rename(project, channel.as_deref(), &name)?,
            Self::DeleteChannel { channel } => channels::delete(project, channel.as_deref())?,
            Self::AddLayer(new) => return add(project, new),
            Self::SelectLayer { layer } => {
                let id = named(project, Some(&layer))?.id;
                project.active.choose_layer(id);
            }
            Self::SetLayer(change) => set(project, &change, group)?,
            Self::DuplicateLayer { layer } => return duplicate(project, layer.as_deref()),
            Self::DeleteLayer { layer } => {
                let id = named(project, layer.as_deref())?.id;
                edit_channel(project, EditKind::DeleteLayer, None, |channel| channel.remove(id))?;
            }
            Self::MergeDown { layer } => return merge_down(project, layer.as_deref()),
            Self::MoveLayer { layer, to, target } => shift(project, layer.as_deref(), to, target.as_deref())?,
            Self::Layers {} => return describe_channels(project).map(Outcome::Done),
        }
        Ok(Outcome::done())
    }
}

fn named<'a>(project: &'a Project, name: Option<&str>) -> Result<&'a Layer> {
    let (_, channel) = project.channel_in_hand()?;
    match name {
        Some(name) => channel.find(name),
        None => project.active_layer().with_context(|| format!("{} has no layer", channel.name)),
    }
}

/// Makes a layer the active one, and answers its name.
fn activate(project: &mut Project, id: LayerId) -> Keys {
    project.active.choose_layer(id);
    keys(json!({ "name": project.active_layer().map(Layer::name) }))
}

fn edit_channel<T>(
    project: &mut Project,
    kind: EditKind,
    group: Option<UndoGroup>,
    change: impl FnOnce(&mut Channel) -> Result<T>,
) -> Result<T> {
    let (owner, channel) = project.channel_in_hand()?;
    let (owner, name) = (owner.id, channel.name.clone());
    project.edit(kind, group, |scene| links::edit_channel(scene, owner, &name, change))
}

/// Does slow work on a copy of the active channel. It returns the layer that is to be active, and any warnings.
fn rework(
    project: &Project,
    kind: EditKind,
    work: impl FnOnce(&mut Channel, &[BaseLayer]) -> Result<(LayerId, Vec<String>)> + Send + 'static,
) -> Result<Outcome> {
    let (owner, before) = project.channel_in_hand()?;
    let bases: Vec<_> =
        (0..owner.slots.len()).map(|slot| canvas::base_layer(project.scene(), owner, before, slot)).collect();
    let (owner, before, mut channel) = (owner.id, before.clone(), Channel::clone(before));
    let work = move |_: &_| work(&mut channel, &bases).map(|(layer, warnings)| (channel, layer, warnings));
    let finish = move |parts: &mut Parts, (after, layer, warnings): (Channel, LayerId, Vec<String>)| {
        let replace = |channels: &mut Vec<Arc<Channel>>| {
            let own = channels.iter_mut().find(|own| Arc::ptr_eq(own, &before));
            *own.context("the channel changed in the meantime")? = Arc::new(after);
            Ok(())
        };
        parts.bench.project.edit(kind, None, |scene| links::edit_paint(scene, owner, replace))?;
        let mut answer = activate(&mut parts.bench.project, layer);
        answer.extend(parts.outbox.warn(&warnings));
        Ok(Outcome::Done(answer))
    };
    Ok(CommandJob::spawn(kind.label(), work, finish).reserving(project).into())
}

/// Above the active layer, or at the top of the active folder. The channel is made first if need be.
fn add(project: &mut Project, new: NewLayer) -> Result<Outcome> {
    let name = match new.image.as_ref().and_then(|path| path.file_stem()) {
        Some(stem) => stem.to_string_lossy().into_owned(),
        None if new.folder => "Folder".into(),
        None => "Layer".into(),
    };
    let settings = new.change.applied_to(&LayerSettings { name, ..LayerSettings::default() })?;
    ensure!(!settings.name.trim().is_empty(), "a layer needs a name");
    ensure!(!new.folder || new.image.is_none(), "a layer is a `folder` or an `image`, not both");
    let owner = project.selected_owner().context("nothing is selected")?;
    ensure!(new.material < owner.slots.len(), "{} has no material at index {}", owner.name(), new.material);
    let Some((_, channel)) = project.active_channel() else {
        let request = project.canvas_request(Channel::BASE_COLOR);
        return Ok(channels::make_canvas(
            project,
            owner.id,
            project.selection.clone(),
            request,
            Some(LayerCommand::AddLayer(new).into()),
        ));
    };
    let place = project.active_layer().map_or(Place::Top, |active| match active.content {
        Content::Folder(_) if !new.folder && channel.check_unlocked(active.id).is_ok() => Place::Into(active.id),
        _ => Place::Above(active.id),
    });
    let content = if new.folder { Content::Folder(Vec::new()) } else { channel.blank() };
    let mut layer = Layer { settings, ..Layer::new("", content) };
    let id = layer.id;
    let Some(path) = new.image else {
        edit_channel(project, EditKind::AddLayer, None, |channel| channel.insert(layer, place))?;
        return Ok(Outcome::Done(activate(project, id)));
    };
    rework(project, EditKind::AddImage, move |channel, _| {
        let mut image = formats::read_image(&path)?;
        for image::Rgba([red, green, blue, _]) in image.pixels_mut() {
            Srgb([*red, *green, *blue]) = channel.role().ink(Srgb([*red, *green, *blue]));
        }
        if let Content::Pixels(rasters) = &mut layer.content {
            rasters[new.material] = Arc::new(Raster::of_image(&image, channel.sizes[new.material]));
        }
        channel.insert(layer, place)?;
        Ok((id, Vec::new()))
    })
}

fn set(project: &mut Project, LayerChange { layer, change }: &LayerChange, group: Option<UndoGroup>) -> Result<()> {
    let layer = named(project, layer.as_deref())?;
    let (id, settings) = (layer.id, change.applied_to(&layer.settings)?);
    ensure!(!settings.name.trim().is_empty(), "a layer needs a name");
    edit_channel(project, EditKind::ChangeLayer, group, |channel| {
        let is_taken = channel.find(&settings.name).is_ok_and(|other| other.id != id);
        ensure!(!is_taken, "another layer is named {}", settings.name);
        channel.get_mut(id)?.settings = settings;
        Ok(())
    })
}

fn duplicate(project: &mut Project, name: Option<&str>) -> Result<Outcome> {
    let original = named(project, name)?;
    let (place, copy) = (Place::Above(original.id), original.duplicate());
    let id = copy.id;
    edit_channel(project, EditKind::DuplicateLayer, None, |channel| channel.insert(copy, place))?;
    Ok(Outcome::Done(activate(project, id)))
}

fn merge_down(project: &Project, name: Option<&str>) -> Result<Outcome> {
    const CHANGED: &str = "The picture changed, because one layer has only one blend mode. Undo takes this back";
    let id = named(project, name)?.id;
    rework(project, EditKind::Merge, move |channel, bases| {
        let before = channel.clone();
        let kept = paint::merge_down(channel, id, bases)?;
        let is_alike = paint::composite_alike(&before, channel, bases);
        Ok((kept, if is_alike { Vec::new() } else { vec![CHANGED.into()] }))
    })
}

fn shift(project: &mut Project, name: Option<&str>, to: Way, target: Option<&str>) -> Result<()> {
    let id = named(project, name)?.id;
    let target = target.map(|name| named(project, Some(name)).map(|layer| layer.id)).transpose()?;
    edit_channel(project, EditKind::MoveLayer, None, |channel| match to.place(channel, id, target) {
        Some(place) => channel.shift(id, place),
        None if matches!(to, Way::Up | Way::Down | Way::Out) => bail!("the layer cannot go any further that way"),
        None => bail!("this move needs a `target`"),
    })
}

fn describe_channels(project: &Project) -> Result<Keys> {
    let owner = project.selected_owner().context("nothing is selected")?;
    let channels = owner.channels.iter();
    let channels = channels
        .map(|channel| json!({ "name": channel.name, "sizes": channel.sizes, "layers": describe(&channel.layers) }));
    Ok(keys(json!({
        "channel": project.active.channel_name(owner),
        "layer": project.active_layer().map(Layer::name),
        "channels": channels.collect::<Value>(),
    })))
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
