//! Everything that can be asked of the editor. Panels, keys and script steps all send a [`Command`].
//!
//! Each group has a file with its commands' keys and its handler. Objects and layers are named, as people and scripts
//! name them. A handler finishes at once, or starts a [`Task`] that says how it is to be finished.

mod app;
mod arranging;
mod bake;
mod brush;
mod channels;
mod checking;
mod decal;
mod dressing;
mod file;
mod force;
mod layer;
mod layer_report;
mod light;
mod mask;
mod materials;
mod model;
mod new_layer;
mod outbox;
mod placing;
mod queue;
mod rays;
pub mod remarks;
mod report;
mod scene;
mod simulation;
mod stacking;
mod tasks;
mod tool;
mod view;
pub mod workspace;

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
pub use app::{AppCommand, TourAction};
pub use bake::{BakeCommand, BakeKeys};
pub use brush::BrushCommand;
pub use decal::DecalKeys;
pub use dressing::{DressingCommand, Scatter};
pub use file::FileCommand;
pub use force::{ForceChange, ForceCommand, NewForce, TypeChange};
pub use layer::{LayerChange, LayerCommand, Way};
pub use light::LightCommand;
pub use mask::{MaskChange, MaskStart};
pub use materials::{MapFolder, MaterialChoice, MaterialCommand};
pub use model::{Animate, ModelCommand, Unit, UpAxis};
pub use new_layer::NewLayer;
pub use outbox::{Notice, Origin, Outbox, Request, Severity};
pub use placing::Toward;
pub use queue::{Queue, Readiness, StaleMasks};
pub use scene::SceneCommand;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
pub use simulation::SimulationCommand;
pub use stacking::LayerName;
use strum::VariantNames;
pub use tasks::{Busy, Outcome, Task, Tasks};
pub use tool::{ToolCommand, UvDrag};
pub use view::ViewCommand;

use super::preferences::Preferences;
use super::tools::{Mode, Toolbox, Workbench};
use super::tour::Tour;
use crate::checked::{self, Keys};
use crate::formats;
use crate::scene::SkyName;

/// Makes `Command` of its groups, and finds the group that has a step of some name.
macro_rules! command_groups {
    ($($variant:ident($group:ty)),* $(,)?) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Command {
            $($variant($group)),*
        }

        $(impl From<$group> for Command {
            fn from(command: $group) -> Self {
                Self::$variant(command)
            }
        })*

        const GROUPS: &[(&[&str], fn(&str, Keys) -> Result<Command>)] = &[$((<$group>::VARIANTS, read_step::<$group>)),*];
    };
}

command_groups! {
    Scene(SceneCommand),
    Model(ModelCommand),
    Dressing(DressingCommand),
    Force(ForceCommand),
    Light(LightCommand),
    Layer(LayerCommand),
    Bake(BakeCommand),
    Brush(BrushCommand),
    Material(MaterialCommand),
    Tool(ToolCommand),
    Simulation(SimulationCommand),
    View(ViewCommand),
    File(FileCommand),
    App(AppCommand),
}

/// What a command may reach. Each group's handler is given the parts that it needs.
pub struct Parts<'a> {
    pub bench: &'a mut Workbench,
    pub tools: &'a mut Toolbox,
    pub tour: &'a mut Tour,
    pub preferences: &'a mut Preferences,
    pub tasks: &'a mut Tasks,
    pub outbox: &'a mut Outbox,
}

impl Command {
    /// Reads a script's step: `{"do": "name", ...keys}`.
    pub fn parse(line: &str) -> Result<Self> {
        crate::limits::LINE_BYTES.check(line.len())?;
        let Value::Object(mut keys) = serde_json::from_str(line).context("this is not JSON")? else {
            bail!("a step is a JSON object, such as {{\"do\": \"report\"}}");
        };
        let Some(Value::String(name)) = keys.remove("do") else { bail!("a step needs `do`, with the step's name") };
        match GROUPS.iter().find(|(names, _)| names.contains(&name.as_str())) {
            Some((_, read)) => read(&name, keys),
            None => bail!(checked::unknown("step", &name, GROUPS.iter().flat_map(|(names, _)| names.iter().copied()))),
        }
    }

    pub fn select(name: &str) -> Self {
        SceneCommand::Select { object: Some(name.into()), objects: Vec::new(), toggle: false }.into()
    }

    /// What a file that a person hands over is for: a sky lights the scene, and anything else takes its place.
    pub fn open(path: PathBuf) -> Self {
        if formats::is_sky(&path) {
            LightCommand::use_sky(SkyName::File(path.to_string_lossy().into())).into()
        } else {
            FileCommand::Open { path }.into()
        }
    }

    /// The material that it names, if that is yet to be found or read.
    fn unready_material(&mut self) -> Option<&mut MaterialChoice> {
        let choice = match self {
            Self::Brush(BrushCommand::Brush(change)) => change.material.as_mut()?,
            Self::Layer(
                LayerCommand::AddLayer(NewLayer { fill, .. }) | LayerCommand::SetLayer(LayerChange { fill, .. }),
            ) => fill,
            Self::Material(MaterialCommand::SaveMaterial { material, .. }) => material,
            _ => return None,
        };
        choice.as_mut().filter(|choice| !matches!(choice, MaterialChoice::Ready(_)))
    }

    pub(super) fn run(mut self, parts: &mut Parts, origin: Origin) -> Result<Outcome> {
        match &mut self {
            Self::Layer(LayerCommand::AddLayer(new)) => new.settle_material(parts.bench),
            Self::Layer(LayerCommand::SetLayer(LayerChange { fill: fill @ None, decal: Some(decal), .. })) => {
                *fill = decal.material.take()
            }
            _ => {}
        }
        if self.unready_material().is_some() {
            return materials::read_for(self, parts.bench);
        }
        let group = origin.undo_group();
        match self {
            Self::Scene(command) => command.run(parts.bench, group),
            Self::Model(command) => command.run(parts, group),
            Self::Dressing(command) => command.run(parts.bench),
            Self::Force(command) => command.run(parts.bench, group),
            Self::Light(command) => command.run(&mut parts.bench.project, group),
            Self::Layer(command) => command.run(parts.bench, group),
            Self::Bake(command) => command.run(&parts.bench.project),
            Self::Brush(command) => command.run(parts.bench, parts.preferences),
            Self::Material(command) => command.run(parts.bench, parts.preferences),
            Self::Tool(command) => command.run(parts.bench, parts.tools),
            Self::Simulation(command) => command.run(parts.bench, parts.tools),
            Self::View(command) => command.run(parts.bench),
            Self::File(command) => command.run(parts, origin),
            Self::App(command) => command.run(parts, origin),
        }
    }

    /// Whether a person should be asked first, if there is unsaved work.
    pub fn leaves_scene(&self) -> bool {
        matches!(
            self,
            Self::File(FileCommand::Open { .. } | FileCommand::Example { .. } | FileCommand::New {})
                | Self::App(AppCommand::Tour { action: TourAction::Start, .. } | AppCommand::Quit {})
        )
    }

    /// Whether a player could give it, or it only asks how things are.
    pub(super) fn is_for_players(&self) -> bool {
        use SimulationCommand::{Listen, PredictJump, Probe, Restart, ReverseGravity, Wait, Walk};
        use ToolCommand::{Launcher, PickUp, PutDown, Shoot, Throw, TurnHeld, Use};
        match self {
            Self::Simulation(command) => {
                matches!(
                    command,
                    Walk(_)
                        | Wait { .. }
                        | Listen { .. }
                        | Restart {}
                        | ReverseGravity {}
                        | Probe { .. }
                        | PredictJump { .. }
                )
            }
            Self::Tool(ToolCommand::Mode { mode }) => *mode == Mode::Walk,
            Self::Tool(command) => {
                matches!(
                    command,
                    Use { .. }
                        | PickUp { .. }
                        | TurnHeld { .. }
                        | Throw { .. }
                        | PutDown {}
                        | Launcher { .. }
                        | Shoot { .. }
                )
            }
            Self::View(command) => matches!(command, ViewCommand::View(_)),
            Self::App(command) => !matches!(command, AppCommand::Tour { .. }),
            _ => false,
        }
    }

    /// Whether it can be carried out in the middle of a gesture, or while a job has reserved the project.
    fn is_harmless(&self) -> bool {
        match self {
            Self::App(command) => !matches!(command, AppCommand::Tour { .. }),
            Self::Simulation(command) => {
                matches!(command, SimulationCommand::Probe { .. } | SimulationCommand::Wait { .. })
            }
            Self::Tool(command) => {
                matches!(command, ToolCommand::Launcher { .. } | ToolCommand::PutDown {} | ToolCommand::FrameOptions(_))
            }
            Self::Brush(command) => matches!(command, BrushCommand::Brush { .. }),
            Self::View(command) => matches!(command, ViewCommand::View(_)),
            Self::Scene(_)
            | Self::Model(_)
            | Self::Dressing(_)
            | Self::Force(_)
            | Self::Light(_)
            | Self::Layer(_)
            | Self::Bake(_)
            | Self::Material(_)
            | Self::File(_) => false,
        }
    }

    /// Whether it must wait for generators, because it would read their masks.
    fn would_read(&self, stale: StaleMasks) -> bool {
        match self {
            Self::File(FileCommand::Export { .. } | FileCommand::ExportAgain {})
            | Self::Dressing(DressingCommand::Scatter(Scatter { mask: Some(_), .. }))
            | Self::App(AppCommand::Screenshot { .. }) => stale.any,
            Self::Layer(LayerCommand::MergeDown { .. } | LayerCommand::Mask(MaskChange { apply: true, .. }))
            | Self::Tool(ToolCommand::Drag(_)) => stale.in_hand,
            Self::Simulation(_) => stale.pulling,
            _ => false,
        }
    }

    /// Whether it must wait until every collider and producer is built.
    pub(super) fn needs_world(&self) -> bool {
        use SimulationCommand::{Listen, PlayFromHere, PredictJump, Probe, Push, Wait, Walk};
        matches!(
            self,
            Self::Simulation(
                Probe { .. }
                    | Wait { .. }
                    | Listen { .. }
                    | Walk(_)
                    | Push { .. }
                    | PlayFromHere { .. }
                    | PredictJump { .. }
            ) | Self::Tool(
                ToolCommand::Mode { mode: Mode::Walk }
                    | ToolCommand::PickUp { .. }
                    | ToolCommand::Use { .. }
                    | ToolCommand::Shoot { .. }
            ) | Self::Dressing(DressingCommand::Scatter(_))
                | Self::App(AppCommand::Report {} | AppCommand::Screenshot { .. })
        )
    }
}

fn read_step<Group: DeserializeOwned + Into<Command>>(name: &str, keys: Keys) -> Result<Command> {
    // As `{"name": {...keys}}`, serde knows the variant before it reads a key, and can say which key is wrong.
    let error = match serde_path_to_error::deserialize::<_, Group>(json!({ name: keys })) {
        Ok(command) => return Ok(command.into()),
        Err(error) => error,
    };
    let message = checked::with_suggestion(&error.inner().to_string());
    match error.path().to_string().split_once('.') {
        Some((_, key)) if !message.starts_with("unknown key") => Err(anyhow!("{key}: {message}")),
        _ => Err(anyhow!(message)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_step_is_told_what_is_wrong_with_it() {
        for (line, wanted) in [
            (r#"{"do": "slect"}"#, "unknown step `slect`; did you mean `select`?"),
            (r#"{"do": "wait", "second": 1}"#, "unknown key `second`; did you mean `seconds`?"),
            (r#"{"do": "wait", "seconds": -1}"#, "seconds: -1 is out of range: it must be from 0 to 3600"),
            (r#"{"do": "mode", "mode": "pain"}"#, "mode: unknown name `pain`; did you mean `paint`?"),
            (r#"{"do": "probe", "point": [1, 2]}"#, "point: expected 3 numbers, not 2"),
            (r#"{"do": "probe"}"#, "missing key `point`"),
            (r#"{"mode": "walk"}"#, "a step needs `do`, with the step's name"),
        ] {
            assert_eq!(Command::parse(line).unwrap_err().to_string(), wanted);
        }
    }

    #[test]
    fn no_two_groups_have_a_step_of_one_name() {
        let names: Vec<_> = GROUPS.iter().flat_map(|(names, _)| *names).collect();
        assert_eq!(names.iter().collect::<std::collections::HashSet<_>>().len(), names.len());
    }
}
