//! Commands on the selection's channels and layers.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use strum::VariantNames;

use super::stacking::{self, LayerName, activate, named};
use super::{DecalKeys, MaskChange, MaterialChoice, NewLayer, Outcome, channels, decal, layer_report};
use crate::checked::Change;
use crate::editor::project::{Project, Selection};
use crate::editor::tools::Workbench;
use crate::paint::{self, ChannelId, Content, Layer, LayerId, LayerSettings, LayerTree, PaintStack, Place, Role};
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
        /// A new channel is the height.
        #[serde(default)]
        height: bool,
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
        layer: LayerName,
    },
    SetLayer(LayerChange),
    DuplicateLayer {
        layer: Option<LayerName>,
    },
    DeleteLayer {
        layer: Option<LayerName>,
    },
    MergeDown {
        layer: Option<LayerName>,
        /// What is below goes by the whole stack, and not by the active channel's list.
        #[serde(default)]
        whole_stack: bool,
    },
    MoveLayer {
        layer: Option<LayerName>,
        to: Way,
        /// For `into`, the folder beside the layer if left out.
        target: Option<LayerName>,
        #[serde(default)]
        whole_stack: bool,
    },
    Mask(MaskChange),
    Layers {},
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct LayerChange {
    pub layer: Option<LayerName>,
    pub fill: Option<MaterialChoice>,
    pub decal: Option<Box<DecalKeys>>,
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
    /// Where this takes a layer, if anywhere: `within` one channel's list, or else in the whole stack.
    pub fn place(
        self,
        tree: &LayerTree,
        id: LayerId,
        within: Option<ChannelId>,
        target: Option<LayerId>,
    ) -> Option<Place> {
        let [above, below] = tree.neighbours(id, within);
        let near_folder = || above.into_iter().chain(below).find(|near| near.is_folder()).map(|folder| folder.id);
        match self {
            Self::Up => above.map(|above| Place::Above(above.id)),
            Self::Down => below.map(|below| Place::Below(below.id)),
            Self::Out => tree.folder_around(id).map(|folder| Place::Above(folder.id)),
            Self::Into => target.or_else(near_folder).map(Place::Into),
            Self::Above => target.map(Place::Above),
            Self::Below => target.map(Place::Below),
        }
    }
}

impl LayerCommand {
    pub(super) fn run(self, bench: &mut Workbench, group: Option<UndoGroup>) -> Result<Outcome> {
        let project = &mut bench.project;
        match self {
            Self::Canvas { object, channel, resolution, uv, height } => {
                let scene = project.scene();
                let chosen = object.as_ref().map(|name| scene.find(name)).transpose()?.or(project.selected());
                let owner = chosen.and_then(|object| scene.get(scene.paintable(object.owner())));
                let owner = owner.context("a canvas needs an `object`, or a selection")?;
                let of_height = owner.paint.channel_of(Role::Height).map_or(Role::Height.name(), |own| &own.name);
                let unnamed = if height { of_height } else { project.active.channel_name(owner) };
                let channel = channel.as_deref().unwrap_or(unnamed);
                let request = CanvasRequest { resolution, uv, is_height: height, ..project.canvas_request(channel) };
                request.check()?;
                let is_in_hand = object.is_none() && chosen.is_some_and(|chosen| chosen.owner() == owner.id);
                let selection = if is_in_hand { project.selection.clone() } else { Selection::of(owner.id) };
                return Ok(channels::make_canvas(project, owner.id, selection, request, None));
            }
            Self::RenameChannel { channel, name } => channels::rename(project, channel.as_deref(), &name)?,
            Self::DeleteChannel { channel } => channels::delete(project, channel.as_deref())?,
            Self::AddLayer(new) => return new.run(bench),
            Self::SelectLayer { layer } => _ = activate(project, named(project, Some(&layer))?.id),
            Self::SetLayer(change) => return set(bench, change, group),
            Self::DuplicateLayer { layer } => return duplicate(project, layer.as_ref()),
            Self::DeleteLayer { layer } => {
                let id = named(project, layer.as_ref())?.id;
                stacking::edit(project, EditKind::DeleteLayer, None, |stack| stack.layers.remove(id))?;
            }
            Self::MergeDown { layer, whole_stack } => return merge_down(project, layer.as_ref(), whole_stack),
            Self::MoveLayer { layer, to, target, whole_stack } => {
                shift(project, layer.as_ref(), to, target.as_ref(), whole_stack)?
            }
            Self::Mask(change) => return change.run(project, group),
            Self::Layers {} => return layer_report::describe(bench).map(Outcome::Done),
        }
        Ok(Outcome::done())
    }
}

/// The channel whose list says what is beside a layer.
fn list_of(project: &Project, layer: &Layer, is_whole_stack: bool) -> Option<ChannelId> {
    stacking::active_channel_id(project).filter(|channel| layer.has(*channel) && !is_whole_stack)
}

fn set(
    bench: &mut Workbench,
    LayerChange { layer, fill, decal, change }: LayerChange,
    group: Option<UndoGroup>,
) -> Result<Outcome> {
    let to_world =
        bench.project.selected_owner().map(|owner| bench.layout().placement(owner.id).affine()).unwrap_or_default();
    let project = &mut bench.project;
    let (layer, channel) = (named(project, layer.as_ref())?, stacking::active_channel_id(project));
    let (before, settings) = (layer.clone(), change.applied_to(&layer.settings(channel))?);
    ensure!(!settings.name.trim().is_empty(), "a layer needs a name");
    let sizes = project.active_channel().map(|(_, channel)| channel.sizes.clone());
    let (active, is_slow) = (
        project.active_layer().map_or(before.id, |layer| layer.id),
        decal.as_ref().is_some_and(|keys| keys.changes_artwork()),
    );
    let apply = move |stack: &mut PaintStack| {
        let is_namesake =
            |other: &Layer| other.name == settings.name && other.id != before.id && other.shares_channel_with(&before);
        ensure!(!stack.layers.all().any(is_namesake), "another layer is named {}", settings.name);
        stack.layers.get_mut(before.id)?.set(channel, settings);
        if fill.is_some() || decal.is_some() {
            stack.layers.check_unlocked(before.id)?;
        }
        let decal = match (decal, &before.decal) {
            (Some(keys), Some(own)) => Some(keys.applied_to(own, &to_world)?),
            (Some(_), None) => bail!("{} is not a decal", before.name),
            (None, own) => own.clone(),
        };
        stack.layers.get_mut(before.id)?.decal.clone_from(&decal);
        match (fill, &before.content) {
            (None, _) => Ok(()),
            (Some(fill), Content::Fill { scale, .. }) => {
                let material = decal.iter().fold(fill.ready()?, |material, decal| decal::showing(decal, material));
                stack.fill(before.id, material, *scale, &sizes.unwrap_or_else(|| stack.finest_sizes()))
            }
            (Some(_), _) => bail!("{} is not a fill layer", before.name),
        }
    };
    if is_slow {
        return stacking::rework(project, EditKind::ChangeLayer, move |stack, _| {
            apply(stack).map(|()| (active, Vec::new()))
        });
    }
    stacking::edit(project, EditKind::ChangeLayer, group, apply).map(|()| Outcome::done())
}

fn duplicate(project: &mut Project, name: Option<&LayerName>) -> Result<Outcome> {
    let original = named(project, name)?;
    let (place, copy) = (Place::Above(original.id), original.duplicate());
    let id = copy.id;
    stacking::edit(project, EditKind::DuplicateLayer, None, |stack| stack.layers.insert(copy, place))?;
    Ok(Outcome::Done(activate(project, id)))
}

fn merge_down(project: &Project, name: Option<&LayerName>, is_whole_stack: bool) -> Result<Outcome> {
    const CHANGED: &str = "The picture changed, because one layer has only one blend mode and one place in the stack. Undo takes this back";
    let layer = named(project, name)?;
    let (id, within) = (layer.id, list_of(project, layer, is_whole_stack));
    stacking::rework(project, EditKind::Merge, move |stack, bases| {
        let before = stack.clone();
        let kept = paint::merge_down(stack, id, within, bases)?;
        Ok((kept, if paint::look_alike(&before, stack, bases) { Vec::new() } else { vec![CHANGED.into()] }))
    })
}

fn shift(
    project: &mut Project,
    name: Option<&LayerName>,
    to: Way,
    target: Option<&LayerName>,
    is_whole_stack: bool,
) -> Result<()> {
    let layer = named(project, name)?;
    let (id, within) = (layer.id, list_of(project, layer, is_whole_stack));
    let target = target.map(|name| named(project, Some(name)).map(|layer| layer.id)).transpose()?;
    stacking::edit(project, EditKind::MoveLayer, None, |stack| match to.place(&stack.layers, id, within, target) {
        Some(place) => stack.layers.shift(id, place),
        None if matches!(to, Way::Up | Way::Down | Way::Out) => bail!("the layer cannot go any further that way"),
        None => bail!("this move needs a `target`"),
    })
}
