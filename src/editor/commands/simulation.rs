//! Commands that run the world, steer the walker and ask about the field.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::json;
use strum::VariantNames;

use super::{Outcome, Task};
use crate::checked::{self, Keys, Numbers, json_numbers, keys};
use crate::editor::project::Project;
use crate::editor::simulation::Simulation;
use crate::editor::tools::{Mode, Toolbox, Workbench};
use crate::editor::view::Rig;
use crate::forces::{LayerIndex, Neighbourhood, Receiver};
use crate::geometry::{Vec3, unit};
use crate::physics::{Intent, Jump, STEP};
use crate::scene::{EditKind, Object, ObjectId};

#[derive(Clone, Debug, PartialEq, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum SimulationCommand {
    Walk(Walk),
    Wait {
        #[serde(deserialize_with = "duration")]
        seconds: f32,
    },
    Listen {
        #[serde(deserialize_with = "checked::path")]
        path: PathBuf,
        #[serde(deserialize_with = "checked::within::<0, 600, 1, _>")]
        seconds: f32,
    },
    Simulate {
        on: bool,
    },
    Reset {},
    Keep {},
    Restart {},
    PlayFromHere {
        position: Option<Numbers<3>>,
    },
    PredictJump {
        position: Numbers<3>,
        forward: Numbers<3>,
        #[serde(default)]
        run: bool,
    },
    ReverseGravity {},
    Push {
        object: String,
        vector: Numbers<3>,
        #[serde(rename = "type")]
        type_name: Option<String>,
    },
    Probe {
        point: Numbers<3>,
        #[serde(rename = "type")]
        type_name: Option<String>,
        #[serde(default)]
        layer: LayerIndex,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Walk {
    #[serde(rename = "move")]
    movement: Option<Numbers<2>>,
    #[serde(deserialize_with = "checked::finite")]
    turn: f32,
    #[serde(deserialize_with = "checked::finite")]
    look: f32,
    jump: bool,
    run: bool,
    #[serde(deserialize_with = "duration")]
    seconds: f32,
}

/// An hour at most, so that a slip of the keyboard cannot stall a script for days.
fn duration<'de, D: serde::Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    checked::within::<0, 3600, 1, D>(from)
}

impl SimulationCommand {
    pub(super) fn run(self, bench: &mut Workbench, tools: &mut Toolbox) -> Result<Outcome> {
        let Workbench { project, simulation, .. } = bench;
        match self {
            Self::Walk(keys) => return walk(bench, &keys),
            Self::Wait { seconds } => {
                simulation.clock.script(None, seconds);
                return Ok(Outcome::Started(Task::ScriptedTime));
            }
            Self::Listen { path, seconds } => {
                ensure!(crate::formats::extension_of(&path) == "wav", "{}: `listen` writes a .wav", path.display());
                simulation.clock.script(None, seconds);
                bench.recording = Some(Default::default());
                return Ok(Outcome::Started(Task::Listening(path)));
            }
            Self::Simulate { on } => simulation.is_playing = on,
            Self::Reset {} => simulation.reset(project.scene()),
            Self::Keep {} => keep(project, simulation)?,
            Self::Restart {} => {
                if let Some(game) = &mut bench.game {
                    (game.is_paused, project.document.scene) = (false, game.as_opened.clone());
                }
                simulation.restart(project.scene())
            }
            Self::PlayFromHere { position } => {
                place_walker(bench, position.map(Numbers::vector))?;
                tools.set_mode(bench, Mode::Walk);
            }
            Self::PredictJump { position, forward, run } => {
                return predict_jump(bench, position.vector(), forward.vector(), run).map(Outcome::Done);
            }
            Self::ReverseGravity {} => {
                ensure!(simulation.reverse_gravity(), "gravity can be reversed only in a side-on area")
            }
            Self::Push { object, vector, type_name } => {
                let types = &project.scene().force_types;
                let mode = types.all()[types.index_of(type_name.as_deref().unwrap_or("impulse"))?].mode;
                let body = project.scene().find(&object)?.owner();
                simulation.push(body, vector.vector(), mode).context(object)?;
            }
            Self::Probe { point, type_name, layer } => {
                return probe(bench, point.vector(), type_name.as_deref(), layer).map(Outcome::Done);
            }
        }
        Ok(Outcome::done())
    }
}

pub(super) fn end_listening(bench: &mut Workbench, path: &std::path::Path) -> Result<Outcome> {
    let recorder = bench.recording.take().and_then(|lock| lock.into_inner().ok()).context("the recording is lost")?;
    crate::formats::write_sound(path, &recorder.into_wav()?)?;
    Ok(Outcome::Done(keys(json!({ "path": path.to_string_lossy() }))))
}

fn walk(bench: &mut Workbench, walk: &Walk) -> Result<Outcome> {
    ensure!(bench.simulation.is_on_foot(), "the user is not on foot; switch to `walk` mode first");
    bench.settle_walker();
    let (walker, _) = bench.simulation.walker_mut();
    walker.turn((walk.turn % 360.0).to_radians());
    bench.viewpoint.look_up(walk.look.to_radians());
    let movement = walk.movement.map(Numbers::vector).unwrap_or_default();
    bench.simulation.clock.script(Some(Intent { movement, run: walk.run, jump: walk.jump }), walk.seconds);
    Ok(Outcome::Started(Task::ScriptedTime))
}

/// Without a position, on the surface in the middle of the view. It faces the way that the view does.
fn place_walker(bench: &mut Workbench, position: Option<Vec3>) -> Result<()> {
    let eye = bench.viewpoint.rig().map_or(bench.viewpoint.camera.pose, Rig::head);
    let (feet, up) = match position {
        Some(position) => (position, Vec3::y()),
        None => {
            let seen = bench.layout().pick(bench.scene(), &eye.ray(), |_| true);
            let seen = seen.context("there is nothing to stand on in the middle of the view")?;
            (seen.point, seen.normal)
        }
    };
    // Looking straight down, the top of the view is the way ahead.
    let heading = eye.forward() + eye.up() * eye.forward().dot(&-up);
    bench.simulation.place_walker(bench.project.scene().player, feet, up, heading);
    Ok(())
}

/// Writes where the simulation has taken things into the scene.
fn keep(project: &mut Project, simulation: &Simulation) -> Result<()> {
    let world = simulation.world();
    if !world.has_moved() {
        return Ok(());
    }
    let before = project.scene().clone();
    let now = simulation.stepped_layout(&before);
    project.edit(EditKind::Keep, None, |scene| {
        for body in before.owners().filter(|owner| world.simulated(owner.id, 1.0).is_some()) {
            let properties = &mut scene.edit(body.id).context("the object is gone")?.properties;
            properties.set_transform(now.parent_of(body).local(now.placement(body.id).pose, properties.scale));
            // What was launched, as into an orbit, goes on from here as it was going.
            if properties.velocity != Vec3::zeros() {
                properties.velocity = world.velocity(body.id).unwrap_or_default();
            }
        }
        Ok(())
    })
}

fn predict_jump(bench: &Workbench, feet: Vec3, forward: Vec3, run: bool) -> Result<Keys> {
    let (scene, forward) = (bench.scene(), unit(forward).context("`forward` cannot be zero")?);
    let jump = Jump::predict(bench.simulation.world(), scene.player, feet, Vec3::y(), forward, run);
    Ok(keys(json!({
        "path": Vec::from_iter(jump.path.iter().map(json_numbers)),
        "landing": jump.landing.map(|(feet, _)| json_numbers(&feet)),
        "object": jump.landing.and_then(|(feet, _)| bench.ground_at(feet)).map(Object::name),
    })))
}

fn probe(bench: &Workbench, point: Vec3, type_name: Option<&str>, layer: LayerIndex) -> Result<Keys> {
    let (scene, field) = (bench.scene(), bench.simulation.world().field());
    let near = &mut Neighbourhood::default();
    let receiver = Receiver { layer, ..Receiver::default() };
    let force_type = type_name.map(|name| scene.force_types.index_of(name)).transpose()?;
    let winner = field.winner(point, &receiver, force_type, near).and_then(|winner| scene.get(ObjectId(winner.owner)));
    let mut answer = json!({
        "acceleration": json_numbers(&field.pull(point, &receiver, STEP, near).total),
        "winner": winner.map(Object::name),
    });
    if let Some(force_type) = force_type {
        answer["value"] = json_numbers(&field.value(point, &receiver, force_type, near));
    }
    Ok(keys(answer))
}
