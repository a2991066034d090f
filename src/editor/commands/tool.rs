//! Commands that choose a tool, or use one as a pointer would.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::json;
use strum::VariantNames;

use super::rays::ray_of;
use super::{Outcome, Task};
use crate::checked::{Change, Keys, Numbers, json_number, json_numbers, keys};
use crate::editor::simulation::Paintballs;
use crate::editor::tools::{BrushTool, FrameOptions, Launcher, Mode, Toolbox, Workbench, hands};
use crate::geometry::{Ray, Vec3, rotation_of};
use crate::input::{Modifiers, Pointer};

#[derive(Clone, Debug, PartialEq, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum ToolCommand {
    Mode {
        mode: Mode,
    },
    FrameOptions(Change<FrameOptions>),
    Drag(Drag),
    UvDrag(UvDrag),
    /// Without `object`, what the walker looks at.
    PickUp {
        object: Option<String>,
    },
    /// Without `object`, what a click would use.
    Use {
        object: Option<String>,
    },
    TurnHeld {
        degrees: Numbers<3>,
    },
    Throw {
        velocity: Option<Numbers<3>>,
    },
    PutDown {},
    Launcher {
        on: bool,
    },
    Shoot {
        from: Numbers<3>,
        velocity: Numbers<3>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Drag {
    rays: Vec<Numbers<6>>,
    points: Vec<Numbers<3>>,
    pressures: Vec<f32>,
    from_centre: bool,
    snap: bool,
    straight: bool,
    curved: bool,
    /// To the selection.
    add: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UvDrag {
    /// From (0, 0) at the image's top left to (1, 1).
    pub points: Vec<Numbers<2>>,
    pub pressures: Vec<f32>,
    pub material: usize,
    pub curved: bool,
    /// The next `UvDrag` goes on with the same stroke.
    #[serde(skip)]
    pub hold: bool,
}

impl ToolCommand {
    pub(super) fn run(self, bench: &mut Workbench, tools: &mut Toolbox) -> Result<Outcome> {
        match self {
            Self::Mode { mode } => tools.set_mode(bench, mode),
            Self::FrameOptions(change) => {
                let options = change.applied_to(&bench.frame_options)?;
                options.check()?;
                bench.frame_options = options;
            }
            Self::Drag(drag) => {
                let pointers = drag.pointers(bench)?;
                tools.play(bench, pointers);
                return Ok(Outcome::Started(Task::Gesture));
            }
            Self::UvDrag(drag) => return drag.run(bench, tools.get_mut()),
            Self::PickUp { object } => hands::pick_up(bench, object.as_deref())?,
            Self::Use { object } => hands::use_object(bench, object.as_deref())?,
            Self::TurnHeld { degrees } => {
                bench.simulation.hands.held(0).context("nothing is held")?;
                bench.simulation.hands.turn(0, rotation_of(degrees.vector()));
            }
            Self::Throw { velocity } => hands::throw(bench, velocity.map(Numbers::vector))?,
            Self::PutDown {} => bench.simulation.drop_all(),
            Self::Launcher { on } => tools.get_mut::<Launcher>().is_on = on,
            Self::Shoot { from, velocity } => {
                return Ok(Outcome::Done(shoot(bench, Ray::new(from.vector(), velocity.vector()))));
            }
        }
        Ok(Outcome::done())
    }
}

impl Drag {
    /// A pointer that comes from nowhere, is pressed through the samples, and leaves.
    fn pointers(&self, bench: &Workbench) -> Result<Vec<Pointer>> {
        ensure!(bench.mode() != Mode::Walk, "there is no tool to drag in walk mode");
        let brush_radius = if bench.mode() == Mode::Paint { bench.brushes.in_hand().size / 2.0 } else { 0.0 };
        let samples: Vec<Pointer> = match (self.rays.as_slice(), self.points.as_slice()) {
            (rays @ [_, ..], []) => rays.iter().map(|&ray| ray_of(ray).map(Pointer::along)).collect::<Result<_>>()?,
            ([], points @ [first, ..]) => {
                let (reach, eye) = (Pointer::REACH.max(brush_radius), first.vector() + Vec3::z() * 0.1);
                points.iter().map(|point| Pointer::at(point.vector(), reach, eye)).collect()
            }
            _ => bail!("a drag needs either `rays` or `points`"),
        };
        let pressures = pressures(&self.pressures, samples.len())?;
        let modifiers =
            Modifiers { from_centre: self.from_centre, snap: self.snap, straight: self.straight || self.add };
        // A box that is dragged has its sides along the camera's, if the rays start there.
        let (view, first) = (bench.eye(), samples[0]);
        let facing = if (first.eye - view.position).norm() < 1e-3 { view.rotation } else { first.facing };
        let press = |(sample, pressure)| Pointer {
            is_pressed: true,
            pressure,
            is_curved: self.curved,
            modifiers,
            facing,
            ..sample
        };
        let away = Pointer { ray: None, tip: None, ..first };
        Ok([away].into_iter().chain(samples.into_iter().zip(pressures).map(press)).chain([away]).collect())
    }
}

impl UvDrag {
    fn run(&self, bench: &mut Workbench, brush: &mut BrushTool) -> Result<Outcome> {
        ensure!(bench.mode() == Mode::Paint, "the UV view is painted in `paint` mode");
        let is_near_image = |point: &Numbers<2>| point.vector().amax() <= 100.0;
        ensure!(self.points.iter().all(is_near_image), "`points` are UVs, which go from 0 to 1");
        let pressures = pressures(&self.pressures, self.points.len())?;
        let points: Vec<_> = self.points.iter().map(|point| point.vector()).zip(pressures).collect();
        brush.drag_in_image(bench, self.material, &points, self.curved, self.hold)?;
        Ok(if self.hold { Outcome::Deferred } else { Outcome::Started(Task::Gesture) })
    }
}

/// One for each sample of a drag: those that are given, or else full.
fn pressures(given: &[f32], samples: usize) -> Result<Vec<f32>> {
    crate::limits::SAMPLES.check(samples)?;
    ensure!(given.is_empty() || given.len() == samples, "`pressures` needs one number for each sample");
    ensure!(given.iter().all(|pressure| (0.0..=1.0).contains(pressure)), "`pressures` go from 0 to 1");
    Ok(if given.is_empty() { vec![1.0; samples] } else { given.to_vec() })
}

/// Answers where the arc says that it will land.
fn shoot(bench: &mut Workbench, shot: Ray) -> Keys {
    let (scene, paint) = (bench.scene(), bench.brushes.paint());
    let landing = bench.simulation.trajectory(scene, shot).landing;
    let hit = landing.and_then(|landing| scene.get(scene.get(landing.object)?.owner()));
    let answer = json!({
        "radius": json_number(Paintballs::radius(&paint)),
        "object": hit.map(|owner| owner.name()),
        "landing": landing.map(|landing| json_numbers(&landing.placed(bench.layout()).0)),
    });
    bench.simulation.shoot(shot, paint);
    keys(answer)
}
