//! Commands that take time: those on other threads, those that let the world run, and strokes.

use anyhow::Result;

use super::{Command, Origin, Outbox, Parts};
use crate::checked::Keys;
use crate::editor::project::{Project, Reservation};
use crate::editor::tools::{BrushTool, Toolbox, Workbench};
use crate::jobs::{Cancelled, Job, Progress};

/// What a command came to.
pub enum Outcome {
    /// With a script's answer.
    Done(Keys),
    Started(Task),
    /// This command goes on from here, and gives the answer.
    Then(Command),
    /// The host, or a later command, will conclude it.
    Deferred,
}

impl Outcome {
    pub fn done() -> Self {
        Self::Done(Keys::new())
    }
}

/// What is left to do on the frame's thread, once a job has done the slow part.
type Finish = Box<dyn FnOnce(&mut Parts) -> Result<Outcome> + Send + Sync>;

pub enum Task {
    Job(CommandJob),
    /// The time of a `wait` or a `walk` is passing.
    ScriptedTime,
    /// The same, and what was heard in it goes into this file.
    Listening(std::path::PathBuf),
    /// The gesture of a `drag` is being carried out.
    Gesture,
}

pub struct CommandJob {
    job: Job<Finish>,
    /// Shown beside its progress.
    words: String,
    reservation: Option<Reservation>,
    is_save: bool,
}

impl CommandJob {
    /// `work` runs on another thread, and `finish` is given its result between frames.
    pub fn spawn<T: Send + Sync + 'static>(
        words: impl Into<String>,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
        finish: impl FnOnce(&mut Parts, T) -> Result<Outcome> + Send + Sync + 'static,
    ) -> Self {
        let job = Job::spawn(move |progress| {
            let result = work(progress)?;
            Ok(Box::new(move |parts: &mut Parts| finish(parts, result)) as Finish)
        });
        Self { job, words: words.into(), reservation: None, is_save: false }
    }

    /// Other edits wait until it is finished, and it is not finished in the middle of a gesture.
    pub fn reserving(self, project: &Project) -> Self {
        Self { reservation: Some(project.reserve()), ..self }
    }

    /// Quitting waits for it too.
    pub fn saving(self, project: &Project) -> Self {
        Self { is_save: true, ..self.reserving(project) }
    }
}

impl From<CommandJob> for Outcome {
    fn from(job: CommandJob) -> Self {
        Self::Started(Task::Job(job))
    }
}

impl Task {
    fn job(&self) -> Option<&CommandJob> {
        if let Self::Job(job) = self { Some(job) } else { None }
    }

    fn is_ready(&self, bench: &Workbench, tools: &Toolbox) -> bool {
        match self {
            Self::Job(CommandJob { job, reservation, .. }) => {
                job.is_finished() && (reservation.is_none() || !tools.is_in_gesture())
            }
            Self::ScriptedTime | Self::Listening(_) => {
                !bench.simulation.clock.is_scripted() && !tools.get::<BrushTool>().is_splashing(bench)
            }
            Self::Gesture => !tools.is_in_gesture(),
        }
    }

    pub fn finish(self, parts: &mut Parts) -> Result<Outcome> {
        match self {
            Self::Listening(path) => super::simulation::end_listening(parts.bench, &path),
            Self::Job(CommandJob { job, .. }) => job.wait()?(parts),
            Self::ScriptedTime | Self::Gesture => Ok(Outcome::done()),
        }
    }
}

/// Slow work that the user should see.
pub struct Busy {
    pub words: String,
    pub share: f32,
}

#[derive(Default)]
pub struct Tasks(Vec<(Task, Origin)>);

impl Tasks {
    pub fn add(&mut self, task: Task, origin: Origin) {
        self.0.push((task, origin));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn jobs(&self) -> impl Iterator<Item = &CommandJob> {
        self.0.iter().filter_map(|(task, _)| task.job())
    }

    pub fn is_saving(&self) -> bool {
        self.jobs().any(|job| job.is_save)
    }

    pub fn busy(&self) -> Option<Busy> {
        self.jobs().next().map(|CommandJob { job, words, .. }| Busy { words: words.clone(), share: job.share_done() })
    }

    /// The oldest that can be finished now.
    pub fn take_ready(&mut self, bench: &Workbench, tools: &Toolbox) -> Option<(Task, Origin)> {
        let index = self.0.iter().position(|(task, _)| task.is_ready(bench, tools))?;
        Some(self.0.remove(index))
    }

    /// Ends the task of a gesture that was refused, and says who is to hear of it.
    pub fn end_gesture(&mut self) -> Origin {
        let waiting = self.0.extract_if(.., |(task, _)| matches!(task, Task::Gesture)).next();
        waiting.map_or(Origin::Person(None), |(_, origin)| origin)
    }

    /// A person who cancels needs no word of it, but a script is still owed an answer.
    pub(super) fn cancel_jobs(&mut self, outbox: &mut Outbox) {
        for (_, origin) in self.0.extract_if(.., |(task, _)| task.job().is_some()) {
            if origin == Origin::Script {
                outbox.conclude(origin, Err(Cancelled.into()));
            }
        }
    }
}
