//! Commands that take time: those that wait their turn, those on other threads, and those that let the world run.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Error, Result, anyhow};
use serde_json::json;

use super::{Command, Editor, Notice, Origin, Severity};
use crate::checked::{Keys, keys};
use crate::editor::tools::{Remark, Selection};
use crate::formats::{self, Export, Exported, Opened};
use crate::jobs::Job;
use crate::paint::{Channel, LayerId};
use crate::physics::{Intent, STEP};
use crate::profile::RecoveryCopy;
use crate::scene::{CanvasRequest, ObjectId, Prepared, Scene};

pub enum Task {
    Open {
        job: Job<Opened>,
        path: PathBuf,
        arrival: Arrival,
    },
    Save {
        job: Job<Scene>,
        path: PathBuf,
        then: Option<Box<Command>>,
    },
    /// With the channel that is to be active, and a command that was waiting for it.
    Canvas {
        job: Job<Prepared>,
        owner: ObjectId,
        channel: String,
        then: Option<Box<Command>>,
    },
    Rework {
        job: Job<(Channel, LayerId, Option<&'static str>)>,
        owner: ObjectId,
        before: Arc<Channel>,
        label: &'static str,
    },
    Reload(Job<(Opened, ObjectId)>),
    Export(Job<Exported>),
    /// Without an intent, the user's own input goes on.
    Hold {
        intent: Option<Intent>,
        steps: u32,
    },
    Stroke,
}

/// What becomes of a scene that has been read.
pub enum Arrival {
    Added,
    Replacing,
    Touring,
    Recovered(RecoveryCopy),
}

/// What a command came to.
pub enum Outcome {
    Done(Keys),
    Started(Task),
    /// The host will conclude it.
    Requested,
}

/// Slow work that the user should see.
pub struct Busy {
    pub words: String,
    pub share: f32,
}

impl Task {
    pub fn hold(intent: Option<Intent>, seconds: f32) -> Self {
        let steps = (seconds / STEP).round() as u32;
        Self::Hold { intent, steps: steps.max(u32::from(seconds > 0.0)) }
    }

    pub fn open(path: &Path, arrival: Arrival) -> Self {
        let paths = [path.to_owned()];
        let job = Job::spawn(move |progress| {
            formats::open(&paths, progress).inspect(|opened| formats::prepare_picking(&opened.scene))
        });
        Self::Open { job, path: path.to_owned(), arrival }
    }

    fn is_job(&self) -> bool {
        !matches!(self, Self::Hold { .. } | Self::Stroke)
    }
}

impl Editor {
    /// Carries a command out as soon as it can be. A script finds the result in `answers`; a person hears of errors.
    pub fn send(&mut self, command: Command, origin: Origin) {
        if matches!(command, Command::Mode { .. }) {
            self.cancel_gestures();
        }
        self.queue.push_back((command, origin));
        self.work_off_queue();
    }

    pub fn conclude(&mut self, origin: Origin, result: Result<Keys>) {
        match (origin, result) {
            (Origin::Script, result) => self.answers.push_back(result),
            (Origin::Person(_), Err(error)) => self.notices.push(Notice::error(&error)),
            (Origin::Person(_), Ok(_)) => {}
        }
    }

    /// Whether a job is about to change the scene, or which file it belongs to.
    pub(super) fn is_editing_elsewhere(&self) -> bool {
        self.tasks.iter().any(|(task, _)| {
            matches!(
                task,
                Task::Open { .. } | Task::Canvas { .. } | Task::Rework { .. } | Task::Reload(_) | Task::Save { .. }
            )
        })
    }

    pub(super) fn work_off_queue(&mut self) {
        let mut index = 0;
        while let Some((command, _)) = self.queue.get(index) {
            let goes_on = matches!(command, Command::UvDrag(_)) && self.brush_tool.is_held_in_image();
            let is_busy = !goes_on && (index > 0 || self.is_gesturing() || self.is_editing_elsewhere());
            let would_cut_save = matches!(command, Command::Quit {})
                && self.tasks.iter().any(|(task, _)| matches!(task, Task::Save { .. }));
            if is_busy && !command.is_harmless() || would_cut_save || command.needs_world() && !self.world.is_ready() {
                index += 1;
            } else if let Some((command, origin)) = self.queue.remove(index) {
                let outcome = self.execute(command, origin);
                self.settle(origin, outcome);
                self.follow_walker(0.0);
            }
        }
    }

    fn settle(&mut self, origin: Origin, outcome: Result<Outcome>) {
        match outcome {
            Ok(Outcome::Done(keys)) => self.conclude(origin, Ok(keys)),
            Ok(Outcome::Started(task)) => self.tasks.push((task, origin)),
            Ok(Outcome::Requested) => {}
            Err(error) => self.conclude(origin, Err(error)),
        }
        self.refresh();
        self.follow_tour();
    }

    pub(super) fn finish_tasks(&mut self) {
        let is_gesturing = self.is_gesturing();
        let is_finished = |(task, _): &mut (Task, Origin)| match task {
            Task::Open { job, .. } => job.is_finished() && !is_gesturing,
            Task::Canvas { job, .. } => job.is_finished() && !is_gesturing,
            Task::Rework { job, .. } => job.is_finished() && !is_gesturing,
            Task::Save { job, .. } => job.is_finished() && !is_gesturing,
            Task::Reload(job) => job.is_finished() && !is_gesturing,
            Task::Export(job) => job.is_finished(),
            Task::Hold { steps, .. } => *steps == 0 && !self.brush_tool.is_splashing(),
            Task::Stroke => !is_gesturing && self.brush_tool.remarks.is_empty(),
        };
        for (task, origin) in self.tasks.extract_if(.., is_finished).collect::<Vec<_>>() {
            let outcome = self.finish(task, origin);
            self.settle(origin, outcome);
        }
    }

    fn finish(&mut self, task: Task, origin: Origin) -> Result<Outcome> {
        Ok(Outcome::Done(match task {
            Task::Save { job, path, then } => {
                self.note_saved(&job.wait()?, &path);
                return then.map_or(Ok(Outcome::Done(Keys::new())), |command| self.execute(*command, origin));
            }
            Task::Open { job, path, arrival } => {
                let Opened { scene, warnings } = job.wait()?;
                match arrival {
                    Arrival::Added => self.import(scene)?,
                    Arrival::Replacing | Arrival::Touring => {
                        self.replace_scene(scene);
                        self.note_file(&path);
                        if matches!(arrival, Arrival::Touring) {
                            self.begin_tour();
                        }
                    }
                    Arrival::Recovered(copy) => {
                        self.replace_scene(scene);
                        self.note_recovered(copy);
                    }
                }
                self.warn(warnings)
            }
            Task::Canvas { job, owner, channel, then } => {
                let prepared = job.wait()?;
                self.edit("Canvas", None, |scene| scene.adopt(&prepared))?;
                self.selection = Selection::of(owner);
                if channel != Channel::GRAVITY && std::mem::take(&mut self.brush_tool.brushes[0].gravity) {
                    self.follow_gravity_brush(true, self.is_sized[0]);
                }
                self.brush_tool.choices.choose_channel(owner, &channel);
                let notice = Notice::of_remark(self.scene(), Remark::Prepared(owner, prepared.verdicts));
                let answer = keys(json!({ "warnings": Vec::from_iter(notice.iter().map(|notice| &notice.text)) }));
                self.notices.extend(notice);
                return then.map_or(Ok(Outcome::Done(answer)), |command| self.execute(*command, origin));
            }
            Task::Rework { job, owner, before, label } => {
                let (after, layer, warning) = job.wait()?;
                self.edit(label, None, |scene| {
                    scene.edit_paint(owner, |channels| {
                        let own = channels.iter_mut().find(|own| Arc::ptr_eq(own, &before));
                        own.map(|own| *own = Arc::new(after))
                            .ok_or_else(|| anyhow!("the channel changed in the meantime"))
                    })
                })?;
                self.activate(layer)
                    .into_iter()
                    .chain(self.warn(warning.into_iter().map(Into::into).collect()))
                    .collect()
            }
            Task::Reload(job) => {
                let (Opened { scene, warnings }, id) = job.wait()?;
                self.edit("Reload model", None, |present| {
                    *present = scene;
                    Ok(())
                })?;
                self.selection = Selection::of(id);
                self.warn(warnings)
            }
            Task::Export(job) => {
                let Exported { paths, warnings } = job.wait()?;
                self.tour.reach(super::Goal::Export);
                let more = if paths.len() > 1 { format!(" and {} more", paths.len() - 1) } else { String::new() };
                self.notices.extend(
                    paths
                        .first()
                        .map(|first| Notice::new(Severity::Info, format!("Exported {}{more}", first.display()))),
                );
                let paths: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
                keys(json!({ "paths": paths })).into_iter().chain(self.warn(warnings)).collect()
            }
            Task::Hold { .. } | Task::Stroke => Keys::new(),
        }))
    }

    fn warn(&mut self, warnings: Vec<String>) -> Keys {
        self.notices.extend(warnings.iter().map(|warning| Notice::new(Severity::Warning, warning)));
        keys(json!({ "warnings": warnings }))
    }

    pub(super) fn start_canvas(&self, owner: ObjectId, request: CanvasRequest, then: Option<Command>) -> Task {
        let (scene, channel) = (self.scene().clone(), request.channel.clone());
        Task::Canvas {
            job: Job::spawn(move |progress| scene.prepare_canvas(owner, &request, progress)),
            owner,
            channel,
            then: then.map(Box::new),
        }
    }

    pub(super) fn start_reload(&self, name: Option<&str>) -> Result<Task> {
        let chosen = self
            .subjects(name)?
            .active()
            .and_then(|id| self.scene().get(self.scene().get(id)?.owner()))
            .context("the object is gone")?;
        let source =
            chosen.source.clone().with_context(|| format!("{} did not come from a model file", chosen.name()))?;
        let (id, mut opened) = (chosen.id, Opened { scene: self.scene().clone(), warnings: Vec::new() });
        Ok(Task::Reload(Job::spawn(move |progress| {
            let id =
                opened.scene.reload(id, &formats::read_again(&source, &mut opened.warnings, progress)?, progress)?;
            formats::prepare_picking(&opened.scene);
            Ok((opened, id))
        })))
    }

    pub(super) fn start_export(&mut self, export: Export) -> Task {
        let scene = self.scene().clone();
        self.last_export = Some(export.clone());
        Task::Export(Job::spawn(move |progress| export.write(&scene, progress)))
    }

    pub(super) fn cancel_jobs(&mut self) {
        for (_, origin) in self.tasks.extract_if(.., |(task, _)| task.is_job()).collect::<Vec<_>>() {
            self.conclude(origin, if origin == Origin::Script { Err(anyhow!("cancelled")) } else { Ok(Keys::new()) });
        }
    }

    pub(super) fn fail_stroke(&mut self, error: Error) {
        let waiting = self.tasks.extract_if(.., |(task, _)| matches!(task, Task::Stroke)).next();
        self.conclude(waiting.map_or(Origin::Person(None), |(_, origin)| origin), Err(error));
    }

    /// Whether a `wait` or a `walk` is letting time pass.
    pub fn is_holding_input(&self) -> bool {
        self.world.is_ready() && self.tasks.iter().any(|(task, _)| matches!(task, Task::Hold { steps: 1.., .. }))
    }

    /// What a script holds for this step, and whether it is the last one that it holds.
    pub(super) fn take_held_input(&mut self) -> (Option<Intent>, bool) {
        for (task, _) in &mut self.tasks {
            if let Task::Hold { intent, steps: steps @ 1.. } = task {
                *steps -= 1;
                return (*intent, *steps == 0);
            }
        }
        (None, false)
    }

    pub fn busy(&self) -> Option<Busy> {
        let of_task = |(task, _): &(Task, Origin)| match task {
            Task::Open { job, path, .. } => {
                Some((format!("Opening {}", path.file_name()?.display()), job.share_done()))
            }
            Task::Canvas { job, .. } => Some(("Making the canvas".into(), job.share_done())),
            Task::Rework { job, label, .. } => Some(((*label).into(), job.share_done())),
            Task::Save { job, .. } => Some(("Saving".into(), job.share_done())),
            Task::Reload(job) => Some(("Reloading".into(), job.share_done())),
            Task::Export(job) => Some(("Exporting".into(), job.share_done())),
            Task::Hold { .. } | Task::Stroke => None,
        };
        let stroke = || self.brush_tool.preparing().map(|share| ("Getting ready to paint".into(), share));
        self.tasks.iter().find_map(of_task).or_else(stroke).map(|(words, share)| Busy { words, share })
    }
}

#[cfg(feature = "internals")]
impl Editor {
    pub fn is_waiting_for_job(&self) -> bool {
        self.busy().is_some() || !self.world.is_ready()
    }

    pub fn has_commands(&self) -> bool {
        !self.queue.is_empty() || !self.tasks.is_empty()
    }
}
