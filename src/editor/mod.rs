//! [`Editor`]: a handful of parts, and `update`, which calls them in order.
//!
//! A window, a headset, a script and a test all drive it the same way: with a [`Command`], or with a frame's input.

pub mod bindings;
pub mod brushes;
pub mod commands;
pub mod extract;
mod frame_times;
mod preferences;
pub mod project;
pub mod simulation;
pub mod tools;
pub mod tour;
pub mod view;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use bindings::Bindings;
use commands::{
    BrushCommand, Busy, FileCommand, ModelCommand, Outbox, Outcome, Parts, Queue, Readiness, StaleMasks, Tasks,
    ToolCommand, remarks, workspace,
};
pub use commands::{Command, Notice, Origin, Request, Severity};
pub use frame_times::FrameTimes;
use preferences::Preferences;
pub use tools::Mode;
use tools::{BrushTool, FrameOptions, Game, Remark, Tool, Toolbox, WorkSlice, Workbench};
use tour::{Goal, Tour};

use crate::checked::Change;
use crate::formats::Opened;
use crate::input::Input;
use crate::paint::{Align, Brush};
use crate::physics::STEP;
use crate::profile::Profile;
use crate::profile::{materials, presets, smart_materials};
use crate::render::{DrawList, View};
use crate::scene::{Object, Scene};
use crate::sound::Soundscape;

pub struct Editor {
    pub bench: Workbench,
    pub tools: Toolbox,
    pub tour: Tour,
    pub preferences: Preferences,
    pub outbox: Outbox,
    pub frame_times: FrameTimes,
    bindings: Bindings,
    queue: Queue,
    tasks: Tasks,
}

impl Editor {
    pub fn new(Opened { scene, warnings, workspace: stored }: Opened) -> Self {
        let mut outbox = Outbox::default();
        outbox.warn(&warnings);
        let mut bench = Workbench::new(scene);
        workspace::note_stored(&mut bench, stored);
        Self {
            bench,
            tools: Toolbox::default(),
            tour: Tour::default(),
            preferences: Preferences::new(bindings::keys::stock()),
            outbox,
            frame_times: FrameTimes::default(),
            bindings: Bindings::default(),
            queue: Queue::default(),
            tasks: Tasks::default(),
        }
    }

    /// Says where the scene that it started with came from.
    pub fn note_file(&mut self, file: &Path) {
        self.bench.project.belong_to(Some(file), Some(self.scene().clone()));
        self.outbox.requests.push(Request::Remember(file.to_owned()));
    }

    /// Reads the user's own presets and materials, and keeps later ones and recovery copies in the same place.
    pub fn use_profile(&mut self, profile: Profile) {
        for preset in presets::presets(&profile) {
            match preset {
                Ok(preset) => self.bench.brushes.add_preset(preset),
                Err(error) => self.outbox.tell(Severity::Warning, format!("{error:#}")),
            }
        }
        for material in materials::all(&profile) {
            match material {
                Ok(material) => self.bench.library.add(material),
                Err(error) => self.outbox.tell(Severity::Warning, format!("{error:#}")),
            }
        }
        for smart in smart_materials::all(&profile) {
            match smart {
                Ok(smart) => self.bench.library.add_smart(smart),
                Err(error) => self.outbox.tell(Severity::Warning, format!("{error:#}")),
            }
        }
        self.bench.project.recovery.keep_in(profile.clone());
        self.preferences.keep_in(profile);
    }

    /// From now on it is only played.
    pub fn begin_game(&mut self, title: String) {
        self.bench.game = Some(Game { title, is_paused: false, as_opened: self.scene().clone() });
        self.send(ToolCommand::Mode { mode: Mode::Walk }, Origin::Person(None));
    }

    /// Gives it what a person starts with, and a script does not.
    pub fn greet_person(&mut self) {
        if self.bench.game.is_some() {
            self.bench.viewpoint.options.third_person = true;
            return;
        }
        let follow_surface = Change::<Brush>::of(|brush| brush.align = Some(Some(Align::Surface)));
        self.send(BrushCommand::change(follow_surface), Origin::Person(None));
        self.bench.brushes.hold(Some(self.bench.brushes.last_material().clone()));
        self.bench.frame_options = FrameOptions { movers: true, slide: true, ..self.bench.frame_options };
        self.send(FileCommand::Resume {}, Origin::Person(None));
        self.bench.project.recovery.look_for_offer();
        self.outbox.notices.extend(remarks::on_opening(&self.bench.project));
    }

    /// One frame. With `input.seconds` at 0 no time passes, and paint takes as long as it needs.
    pub fn update(&mut self, input: &Input) {
        self.bench.simulation.clock.count_frame(input.seconds);
        self.finish_tasks();
        self.work_off_queue();

        let (intent, commands) =
            self.bindings.steer(input, &mut self.bench, &mut self.tools, &self.preferences.settings);
        for (command, origin) in commands {
            self.send(command, origin);
        }
        if self.bench.simulation.is_on_foot() {
            self.bench.settle_walker();
        }
        let Workbench { project, simulation, game, .. } = &mut self.bench;
        let is_paused = game.as_ref().is_some_and(|game| game.is_paused) && !simulation.clock.is_scripted();
        let (seconds, steps) = (if is_paused { 0.0 } else { input.seconds }, simulation.clock.steps());
        if !is_paused {
            simulation.run(project.scene(), seconds, intent, self.tools.hold_objects());
        }
        // A stroke is laid on the pose in which it began.
        if !self.tools.get::<BrushTool>().is_in_gesture() {
            simulation.play_clips(seconds);
        }
        self.bench.refresh();
        self.follow_walker(input.seconds);
        self.record(self.bench.simulation.clock.steps() - steps);

        self.bindings.point(input, &mut self.bench, &mut self.tools);
        let slice = self.work_slice(input.seconds);
        self.tools.work(&mut self.bench, &slice);
        self.catch_up();
        self.finish_tasks();
        if self.bench.mode() == Mode::Edit {
            let is_watched = input.seconds > 0.0 || self.tools.pointer().is_some();
            let has_time = is_watched && !self.tools.is_in_gesture();
            let Workbench { project, simulation, .. } = &mut self.bench;
            simulation.locate_start(project.scene(), has_time);
        }
    }

    /// Carries a command out as soon as it can be. The result comes through the outbox.
    pub fn send(&mut self, command: impl Into<Command>, origin: Origin) {
        let command = command.into();
        if self.bench.game.is_some() && !command.is_for_players() {
            // A person has only pressed a key that means nothing here.
            let refusal =
                (origin == Origin::Script).then(|| anyhow!("a game has no editor, and this step is the editor's"));
            return refusal.into_iter().for_each(|refusal| self.outbox.conclude(origin, Err(refusal)));
        }
        if matches!(command, Command::Tool(ToolCommand::Mode { .. })) {
            self.tools.let_go_of_objects(&mut self.bench);
        }
        self.queue.push(command, origin);
        self.work_off_queue();
    }

    fn work_off_queue(&mut self) {
        loop {
            let readiness = Readiness {
                is_editing: self.tools.is_in_gesture() || self.bench.project.is_reserved(),
                is_held_in_image: self.tools.get::<BrushTool>().is_held_in_image(),
                is_saving: self.tasks.is_saving(),
                has_world: self.bench.simulation.world().is_ready(),
                stale: self.stale_masks(),
            };
            let Some((command, origin)) = self.queue.take_ready(&readiness) else {
                self.bench.project.generators.is_awaited =
                    !self.queue.is_empty() && !readiness.is_editing && readiness.has_world;
                return;
            };
            self.follow_walker(0.0);
            self.settle(origin, Ok(Outcome::Then(command)));
            self.follow_walker(0.0);
        }
    }

    fn stale_masks(&self) -> StaleMasks {
        let (project, mut stale) = (&self.bench.project, StaleMasks::default());
        for owner in project.generators.stale_owners().filter_map(|id| self.scene().get(id)) {
            let is_same = |selected: &Object| selected.link.unwrap_or(selected.id) == owner.link.unwrap_or(owner.id);
            stale.any = true;
            stale.in_hand |= project.selected_owner().is_some_and(is_same);
            stale.pulling |= owner.pulling_channels().next().is_some();
        }
        stale
    }

    fn finish_tasks(&mut self) {
        while let Some((task, origin)) = self.tasks.take_ready(&self.bench, &self.tools) {
            let outcome = task.finish(&mut self.parts());
            self.settle(origin, outcome);
        }
    }

    fn parts(&mut self) -> Parts<'_> {
        let Self { bench, tools, tour, preferences, tasks, outbox, .. } = self;
        Parts { bench, tools, tour, preferences, tasks, outbox }
    }

    fn settle(&mut self, origin: Origin, outcome: Result<Outcome>) {
        match outcome {
            Ok(Outcome::Then(command)) if command.needs_world() && !self.bench.simulation.world().is_ready() => {
                self.queue.push(command, origin)
            }
            Ok(Outcome::Then(command)) => {
                let outcome = command.run(&mut self.parts(), origin);
                return self.settle(origin, outcome);
            }
            Ok(Outcome::Done(answer)) => self.outbox.conclude(origin, Ok(answer)),
            Ok(Outcome::Started(task)) => self.tasks.add(task, origin),
            Ok(Outcome::Deferred) => {}
            Err(error) => self.outbox.conclude(origin, Err(error)),
        }
        self.catch_up();
    }

    /// Takes in whatever a command or a tool has done.
    fn catch_up(&mut self) {
        for remark in std::mem::take(&mut self.bench.remarks) {
            self.hear(remark);
        }
        self.outbox.warn(&std::mem::take(&mut self.bench.simulation.level.warnings));
        self.bench.refresh();
        self.bench.project.document.limit_to(self.preferences.undo_budget_bytes());
        if !self.tools.is_in_gesture() && self.tour.follow(&self.bench) {
            self.outbox.tell(
                Severity::Info,
                "That was the tour. Now open a model of your own, or try the examples under File",
            );
        }
    }

    fn hear(&mut self, remark: Remark) {
        let name = |id| self.bench.scene().get(id).map(Object::name);
        match remark {
            Remark::Prepared(..) | Remark::UnusableTriangles(_) | Remark::NotSelected(_)
                if self.bench.game.is_some() => {}
            Remark::Prepared(id, findings) => {
                self.outbox.notices.extend(remarks::on_uvs(self.bench.scene(), id, &findings))
            }
            Remark::UnusableTriangles(count) => self.outbox.notices.push(remarks::unusable_triangles(count)),
            Remark::NotSelected(id) => self.outbox.notices.extend(name(id).map(remarks::not_selected)),
            Remark::Refused(error) => self.outbox.conclude(self.tasks.end_gesture(), Err(error)),
            Remark::Threw => self.tour.reach(Goal::Throw),
            Remark::Pulse { hand, strength } => {
                self.outbox.requests.extend(self.bench.viewpoint.rig().map(|_| Request::Pulse { hand, strength }))
            }
        }
    }

    fn follow_walker(&mut self, seconds: f32) {
        if self.bench.simulation.is_on_foot() {
            self.bench.settle_walker();
            let Workbench { simulation, viewpoint, .. } = &mut self.bench;
            viewpoint.follow_walker(simulation, self.preferences.settings.comfort, seconds);
        }
    }

    /// A seventh of a headset's frame, or half of a slow one.
    fn work_slice(&self, seconds: f32) -> WorkSlice {
        let length = Duration::from_secs_f32((seconds / 2.0 - 0.004).clamp(0.0015, 0.1));
        // Commands that waited for a paintball's mark go before the next, or a long burst would shut them out.
        let has_commands = !self.queue.is_empty() && self.bench.simulation.world().is_ready();
        WorkSlice {
            deadline: (seconds > 0.0).then(|| Instant::now() + length),
            may_begin: !has_commands && !self.bench.project.is_reserved(),
        }
    }

    /// Reloads the models whose files have changed. Returns whether there were any. Unless it `must`, it looks at them only
    /// when that is due.
    pub fn follow_files(&mut self, now: Instant, must: bool) -> bool {
        // An export may be writing one of them.
        if self.has_commands() || self.bench.game.is_some() {
            return false;
        }
        let project = &mut self.bench.project;
        let changed = project.live_link.look(&project.document.scene, now, must);
        for path in &changed {
            self.send(ModelCommand::Reload { object: None, changed: Some(path.clone()) }, Origin::Person(None));
        }
        !changed.is_empty()
    }

    /// Keeps the recovery copy up to date. Returns when it next needs to be called, if the scene stays as it is.
    pub fn autosave(&mut self, now: Instant) -> Option<Instant> {
        let workspace = self.bench.project.recovery.is_due(now).then(|| workspace::describe(&self.bench)).flatten();
        if let Err(error) = self.bench.project.autosave(workspace, now) {
            self.outbox.tell(Severity::Warning, format!("Autosave failed: {error:#}"));
        }
        self.bench.project.recovery.next_due(now)
    }

    /// Writes the recovery copy at once. Returns it, if there was unsaved work.
    pub fn rescue(&mut self) -> Result<Option<PathBuf>> {
        self.bench.project.rescue(workspace::describe(&self.bench))
    }

    pub fn scene(&self) -> &Scene {
        self.bench.scene()
    }

    pub fn view(&self) -> View {
        self.bench.viewpoint.view(&self.bench.simulation)
    }

    pub fn draw_list(&self) -> DrawList {
        extract::draw_list(&self.bench, &self.tools, &self.tour)
    }

    pub fn soundscape(&self) -> Soundscape {
        extract::soundscape(&self.bench, self.preferences.settings.volume)
    }

    fn record(&self, steps: u64) {
        if let Some(Ok(mut recorder)) = self.bench.recording.as_ref().filter(|_| steps > 0).map(std::sync::Mutex::lock)
        {
            recorder.record(&self.soundscape(), steps as f64 / f64::from(STEP.recip().round()));
        }
    }

    pub fn busy(&self) -> Option<Busy> {
        let generating = || {
            Some(("Generating masks", self.bench.project.generators.share_done().filter(|_| !self.queue.is_empty())?))
        };
        let other =
            || self.tools.progress().or_else(generating).map(|(words, share)| Busy { words: words.into(), share });
        self.tasks.busy().or_else(other)
    }

    /// Whether paintballs have landed whose marks are not laid yet.
    pub fn is_splashing(&self) -> bool {
        self.tools.get::<BrushTool>().is_splashing(&self.bench)
    }

    pub fn has_commands(&self) -> bool {
        !self.queue.is_empty() || !self.tasks.is_empty()
    }

    /// Whether the next frame may differ even without input.
    pub fn is_restless(&self) -> bool {
        self.bench.simulation.is_restless() && self.bench.game.as_ref().is_none_or(|game| !game.is_paused)
            || self.bench.simulation.clock.is_scripted()
            || self.tools.get::<BrushTool>().is_in_gesture()
            || self.has_commands()
            || self.bench.project.composites.is_behind()
    }
}

#[cfg(test)]
mod tests;
