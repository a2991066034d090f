//! Where the user is in their work, as a project keeps it: the mode, the camera, the selection, layers and brushes.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Outcome, Parts, ToolCommand};
use crate::checked::{self, Numbers};
use crate::editor::brushes::BrushesInHand;
use crate::editor::project::{ActiveLayers, LeftOff};
use crate::editor::tools::{Mode, Workbench};
use crate::editor::view::{FreeCamera, ViewOptions};
use crate::formats;
use crate::geometry::{Pose, looking, unit};
use crate::paint::{Channel, Layer};
use crate::profile::read_tip;
use crate::scene::{Object, Scene};

/// Objects and layers go by name. One that is not there any more is passed over.
#[derive(Serialize, Deserialize)]
struct Workspace {
    mode: Mode,
    camera: Camera,
    view: ViewOptions,
    selection: Vec<String>,
    canvases: Vec<Canvas>,
    brushes: BrushesInHand,
}

#[derive(Serialize, Deserialize)]
struct Camera {
    eye: Numbers<3>,
    forward: Numbers<3>,
    up: Numbers<3>,
    #[serde(deserialize_with = "checked::positive")]
    distance: f32,
    orthographic: bool,
}

/// A painted object's active channel, and the active layer of each of its channels.
#[derive(Serialize, Deserialize)]
struct Canvas {
    object: String,
    channel: String,
    layers: Vec<(String, String)>,
    /// The one that is active in the whole stack, named as those are.
    #[serde(default)]
    layer: Option<(String, String)>,
    #[serde(default)]
    edits_mask: bool,
}

impl Camera {
    fn of(camera: &FreeCamera) -> Self {
        Self {
            eye: Numbers(camera.pose.position.into()),
            forward: Numbers(camera.pose.forward().into()),
            up: Numbers(camera.pose.up().into()),
            distance: camera.distance,
            orthographic: camera.is_orthographic,
        }
    }

    fn free_camera(&self) -> Option<FreeCamera> {
        let pose = Pose::new(self.eye.vector(), looking(unit(self.forward.vector())?, unit(self.up.vector())?));
        Some(FreeCamera { pose, distance: self.distance, is_orthographic: self.orthographic })
    }
}

impl Canvas {
    fn of(owner: &Object, active: &ActiveLayers) -> Self {
        let (stack, chosen) = (&owner.paint, active.layer(owner));
        let entry = |(channel, layer): (&Channel, &Layer)| (channel.name.clone(), layer.name.clone());
        let each = stack.channels.iter().filter_map(|channel| Some((channel, active.layer_in(stack, channel)?)));
        let last = chosen.and_then(|layer| Some((stack.channels_in(layer).next()?, layer)));
        Self {
            object: owner.name().into(),
            channel: active.channel_name(owner).into(),
            layers: each.map(entry).collect(),
            layer: last.map(entry),
            edits_mask: chosen.is_some_and(|layer| active.edits_mask_of(layer)),
        }
    }

    fn take_up(&self, scene: &Scene, active: &mut ActiveLayers) {
        let Ok(owner) = scene.find(&self.object) else { return };
        let find = |(channel, layer): &(String, String)| {
            owner.paint.layers.find(layer, Some(owner.paint.channel(channel)?.id)).ok().map(|layer| layer.id)
        };
        self.layers.iter().filter_map(find).for_each(|id| active.choose_layer(owner.id, id));
        active.choose_channel(owner.id, &self.channel);
        match self.layer.as_ref().and_then(find) {
            Some(id) if self.edits_mask => active.edit_mask(owner.id, id, true),
            Some(id) => active.choose_layer(owner.id, id),
            None => {}
        }
    }
}

/// As it is now.
pub fn describe(bench: &Workbench) -> Option<String> {
    let (project, scene) = (&bench.project, bench.scene());
    let painted = scene.owners().filter(|owner| !owner.paint.channels.is_empty());
    let workspace = Workspace {
        mode: bench.mode(),
        camera: Camera::of(&bench.viewpoint.camera),
        view: bench.viewpoint.options.clone(),
        selection: project.selection.all().iter().filter_map(|&id| Some(scene.get(id)?.name().into())).collect(),
        canvases: painted.map(|owner| Canvas::of(owner, &project.active)).collect(),
        brushes: bench.brushes.snapshot(),
    };
    serde_json::to_string(&workspace).ok()
}

/// For a file that has just been opened.
pub fn note_stored(bench: &mut Workbench, stored: Option<String>) {
    bench.project.left_off = LeftOff { stored, untouched: describe(bench) };
}

/// What a save writes. A program that only opens a project and saves it leaves the user's place in it alone.
pub(super) fn for_saving(bench: &Workbench) -> LeftOff {
    let (now, LeftOff { stored, untouched }) = (describe(bench), &bench.project.left_off);
    LeftOff { stored: if now == *untouched { stored.clone() } else { now.clone() }, untouched: now }
}

/// A file that has no workspace has nothing to take up, and that is no error.
pub(super) fn resume(Parts { bench, tools, outbox, .. }: &mut Parts) -> Result<Outcome> {
    let Some(text) = &bench.project.left_off.stored else { return Ok(Outcome::done()) };
    let Workspace { mode, camera, view, selection, canvases, brushes } =
        serde_json::from_str(text).context("where the project was left cannot be read")?;
    let project = &mut bench.project;
    let scene = &project.document.scene;
    project.selection = selection.iter().filter_map(|name| Some(scene.find(name).ok()?.id)).collect();
    // The selection's comes last, and so counts as the latest choice.
    let is_selected = |canvas: &&Canvas| project.selected_owner().is_some_and(|owner| owner.name() == canvas.object);
    let (selected, others): (Vec<_>, Vec<_>) = canvases.iter().partition(is_selected);
    others.into_iter().chain(selected).for_each(|canvas| canvas.take_up(scene, &mut project.active));
    let field_type = view.field_type.clone().filter(|name| scene.force_types.index_of(name).is_ok());
    bench.viewpoint.options = ViewOptions { field_type, ..view };
    bench.viewpoint.camera = camera.free_camera().unwrap_or(bench.viewpoint.camera);
    bench.set_on_foot(false);
    tools.set_mode(bench, if mode == Mode::Paint { mode } else { Mode::Edit });

    let (mut warnings, material) = (Vec::new(), brushes.material.clone());
    bench.brushes.restore(brushes, |name| {
        read_tip(name).inspect_err(|error| warnings.push(format!("The brush is round again: {error:#}"))).ok()
    });
    match material.map(|(recipe, is_held)| (formats::read_material(&recipe), is_held)) {
        Some((Ok(material), is_held)) => {
            bench.brushes.hold(Some(material.into()));
            if !is_held {
                bench.brushes.hold(None);
            }
        }
        Some((Err(error), _)) => warnings.push(format!("The brush has lost its material: {error:#}")),
        None => {}
    }
    let answer = outbox.warn(&warnings);
    // Walking has to wait for the colliders.
    Ok(if mode == Mode::Walk { Outcome::Then(ToolCommand::Mode { mode }.into()) } else { Outcome::Done(answer) })
}
