//! Where the user is in their work, as a project keeps it: the mode, the camera, the selection, layers and brushes.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Outcome, Parts, ToolCommand};
use crate::checked::{self, Numbers};
use crate::editor::brushes::BrushesInHand;
use crate::editor::project::{ActiveLayers, LeftOff};
use crate::editor::tools::{Mode, Workbench};
use crate::editor::view::{FreeCamera, ViewOptions};
use crate::geometry::{Pose, looking, unit};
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
        let layers = owner
            .channels
            .iter()
            .filter_map(|channel| Some((channel.name.clone(), active.layer(channel)?.name().into())));
        Self { object: owner.name().into(), channel: active.channel_name(owner).into(), layers: layers.collect() }
    }

    fn take_up(&self, scene: &Scene, active: &mut ActiveLayers) {
        let Ok(owner) = scene.find(&self.object) else { return };
        active.choose_channel(owner.id, &self.channel);
        for layer in self.layers.iter().filter_map(|(channel, layer)| owner.channel(channel)?.find(layer).ok()) {
            active.choose_layer(layer.id);
        }
    }
}

/// As it is now.
pub fn describe(bench: &Workbench) -> Option<String> {
    let (project, scene) = (&bench.project, bench.scene());
    let painted = scene.owners().filter(|owner| !owner.channels.is_empty());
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
    canvases.iter().for_each(|canvas| canvas.take_up(scene, &mut project.active));
    let field_type = view.field_type.clone().filter(|name| scene.force_types.index_of(name).is_ok());
    bench.viewpoint.options = ViewOptions { field_type, ..view };
    bench.viewpoint.camera = camera.free_camera().unwrap_or(bench.viewpoint.camera);
    bench.set_on_foot(false);
    tools.set_mode(bench, if mode == Mode::Paint { mode } else { Mode::Edit });

    let mut warnings = Vec::new();
    bench.brushes.restore(brushes, |name| {
        read_tip(name).inspect_err(|error| warnings.push(format!("The brush is round again: {error:#}"))).ok()
    });
    let answer = outbox.warn(&warnings);
    // Walking has to wait for the colliders.
    Ok(if mode == Mode::Walk { Outcome::Then(ToolCommand::Mode { mode }.into()) } else { Outcome::Done(answer) })
}
