//! Commands that open, save and export, and those that go through the history.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::json;
use strum::VariantNames;

use super::tasks::CommandJob;
use super::{Command, Origin, Outcome, Parts, Request, Severity, arranging, remarks, workspace};
use crate::checked::{self, keys};
use crate::editor::project::{Project, jobs};
use crate::editor::tools::{Mode, Toolbox, Workbench};
use crate::editor::tour::{Goal, Route, Tour};
use crate::formats::{self, EXAMPLES, Engine, Export, ExportPreset, Exported, Opened, example_path};
use crate::geometry::{Bounds, Ray, Vec3};
use crate::scene::{EditKind, Scene};

#[derive(Clone, Debug, PartialEq, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
pub enum FileCommand {
    Open {
        #[serde(deserialize_with = "checked::path")]
        path: PathBuf,
    },
    Resume {},
    New {},
    Example {
        name: String,
    },
    Import {
        #[serde(deserialize_with = "checked::path")]
        path: PathBuf,
        /// A lone model stands on what this ray meets, and is attached to that.
        #[serde(default, deserialize_with = "super::rays::optional")]
        onto: Option<Ray>,
    },
    Save {
        #[serde(default, deserialize_with = "checked::optional_path")]
        path: Option<PathBuf>,
        /// Done only if the save works.
        #[serde(skip)]
        then: Option<Box<Command>>,
    },
    Recover {},
    DeclineRecovery {
        #[serde(default)]
        discard: bool,
    },
    Export {
        #[serde(deserialize_with = "checked::path")]
        path: PathBuf,
        #[serde(default)]
        pack: bool,
        #[serde(default)]
        selection: bool,
        preset: Option<Engine>,
        resolution: Option<u32>,
        #[serde(default)]
        height: bool,
        #[serde(default)]
        game: bool,
    },
    ExportAgain {},
    Undo {},
    Redo {},
}

impl FileCommand {
    /// In the format that the path's extension chooses.
    pub fn export_to(path: PathBuf, pack: bool, selection: bool) -> Self {
        Self::Export { path, pack, selection, preset: None, resolution: None, height: false, game: false }
    }

    pub fn export_game(path: PathBuf) -> Self {
        Self::Export { path, pack: false, selection: false, preset: None, resolution: None, height: false, game: true }
    }

    /// The files that an export with a preset would write.
    pub fn listing(&self, project: &Project) -> Vec<PathBuf> {
        self.export(project).map(|export| export.listing(project.scene())).unwrap_or_default()
    }

    pub(super) fn run(self, parts: &mut Parts, origin: Origin) -> Result<Outcome> {
        let Parts { bench, tools, tour, .. } = parts;
        let project = &mut bench.project;
        match self {
            Self::Open { path } => Ok(open(project, path, origin)),
            Self::Resume {} => workspace::resume(parts),
            Self::New {} => {
                replace_scene(bench, tools, tour, Scene::default())?;
                tools.set_mode(bench, Mode::Edit);
                if matches!(origin, Origin::Person(_)) {
                    let room_to_build = Bounds::around(Vec3::zeros(), Vec3::repeat(2.0));
                    bench.viewpoint.camera.frame(room_to_build, bench.viewpoint.aspect);
                }
                bench.project.belong_to(None, Some(bench.scene().clone()));
                Ok(Outcome::done())
            }
            Self::Example { name } => {
                let names = EXAMPLES.map(|(name, _)| name);
                if !names.contains(&name.as_str()) {
                    bail!(checked::unknown("example", &name, names));
                }
                Ok(open(project, example_path(&name), origin))
            }
            Self::Import { path, .. } if formats::is_sky(&path) => Ok(Outcome::Then(Command::open(path))),
            Self::Import { path, onto } => Ok(read(project, &path, move |parts, scene, _| {
                arranging::import(parts.bench, scene, onto)?;
                let model = parts.bench.project.selected_owner().filter(|_| origin != Origin::Script);
                parts
                    .outbox
                    .notices
                    .extend(model.into_iter().flat_map(|model| remarks::on_units(parts.bench.scene(), model)));
                Ok(None)
            })),
            Self::Save { path, then } => save(bench, path, then),
            Self::Recover {} => recover(project, origin),
            Self::DeclineRecovery { discard } => {
                if let Some(copy) = project.recovery.take_offer().filter(|_| discard) {
                    copy.discard();
                }
                Ok(Outcome::done())
            }
            Self::Export { .. } | Self::ExportAgain {} => {
                let asked = self.export(project)?;
                Ok(export(project, asked))
            }
            Self::Undo {} | Self::Redo {} => {
                let step = if self == (Self::Undo {}) { project.document.undo() } else { project.document.redo() };
                if step == Some(EditKind::Open) {
                    // Save must not write this scene over the other one's file.
                    project.belong_to(None, None);
                    start_over(bench, tools, tour);
                }
                Ok(Outcome::Done(keys(json!({ "step": step.map(EditKind::label) }))))
            }
        }
    }

    /// The files that the scene reads its models from, and that this command would write over.
    pub fn replaced_sources(&self, project: &Project) -> Vec<PathBuf> {
        self.export(project).map(|export| export.replaced_sources(project.scene())).unwrap_or_default()
    }

    fn export(&self, project: &Project) -> Result<Export> {
        match self {
            Self::Export { path, pack, selection, preset, resolution, height, game } => {
                ensure!(
                    !game || preset.is_none() && !selection && !pack,
                    "a `game` is the whole scene, with no other choice"
                );
                ensure!(
                    preset.is_some() || resolution.is_none() && !height,
                    "`resolution` and `height` go with a `preset`"
                );
                let preset =
                    preset.map(|engine| ExportPreset { engine, resolution: *resolution, with_height: *height });
                let only = if *selection { project.named_or_selected(None)?.all().to_vec() } else { Vec::new() };
                let active =
                    project.selected_owner().map(|owner| (owner.id, project.active.channel_name(owner).into()));
                Ok(Export { path: path.clone(), active, pack: *pack, only, preset, is_game: *game })
            }
            Self::ExportAgain {} => project.last_export.clone().context("nothing has been exported yet"),
            _ => bail!("this is no export"),
        }
    }
}

/// Reads a file away from the frame, and then hands its scene and its workspace to `arrive`, which may have a command
/// follow.
fn read(
    project: &Project,
    path: &Path,
    arrive: impl FnOnce(&mut Parts, Scene, Option<String>) -> Result<Option<FileCommand>> + Send + Sync + 'static,
) -> Outcome {
    let words = format!("Opening {}", path.file_name().unwrap_or_default().display());
    let paths = [path.to_owned()];
    let finish = |parts: &mut Parts, Opened { scene, warnings, workspace }| {
        let then = arrive(parts, scene, workspace)?;
        let answer = parts.outbox.warn(&warnings);
        Ok(then.map_or(Outcome::Done(answer), |command| Outcome::Then(command.into())))
    };
    CommandJob::spawn(words, move |progress| jobs::open(&paths, progress), finish).reserving(project).into()
}

fn open(project: &Project, path: PathBuf, origin: Origin) -> Outcome {
    read(project, &path.clone(), move |parts, scene, stored| {
        arrive_from(parts, scene, path)?;
        if origin != Origin::Script {
            parts.outbox.notices.extend(remarks::on_opening(&parts.bench.project));
        }
        Ok(offer_workspace(parts.bench, stored, origin))
    })
}

/// A person takes up their work where they left it. A script has to ask.
fn offer_workspace(bench: &mut Workbench, stored: Option<String>, origin: Origin) -> Option<FileCommand> {
    workspace::note_stored(bench, stored);
    matches!(origin, Origin::Person(_)).then_some(FileCommand::Resume {})
}

pub(super) fn open_tour(project: &Project, route: Route) -> Outcome {
    let path = example_path("welcome");
    read(project, &path.clone(), move |parts, scene, _| {
        arrive_from(parts, scene, path)?;
        parts.tour.begin(route);
        Ok(None)
    })
}

fn arrive_from(parts: &mut Parts, scene: Scene, path: PathBuf) -> Result<()> {
    replace_scene(parts.bench, parts.tools, parts.tour, scene)?;
    let project = &mut parts.bench.project;
    project.belong_to(Some(&path), Some(project.scene().clone()));
    parts.outbox.requests.push(Request::Remember(path));
    Ok(())
}

fn recover(project: &mut Project, origin: Origin) -> Result<Outcome> {
    let copy = project.recovery.take_offer().context("there is no work to recover")?;
    Ok(read(project, &copy.path.clone(), move |parts, scene, stored| {
        replace_scene(parts.bench, parts.tools, parts.tour, scene)?;
        let project = &mut parts.bench.project;
        project.belong_to(copy.project().as_deref(), None);
        project.recovery.adopt(copy, project.document.scene.clone());
        Ok(offer_workspace(parts.bench, stored, origin))
    }))
}

/// Undo brings the earlier scene back, so opening a file loses nothing.
fn replace_scene(bench: &mut Workbench, tools: &mut Toolbox, tour: &mut Tour, scene: Scene) -> Result<()> {
    bench.project.replace_scene(EditKind::Open, scene)?;
    start_over(bench, tools, tour);
    Ok(())
}

fn start_over(bench: &mut Workbench, tools: &mut Toolbox, tour: &mut Tour) {
    tools.start_over(bench);
    bench.project.left_off = Default::default();
    *tour = Tour::default();
}

fn save(bench: &Workbench, path: Option<PathBuf>, then: Option<Box<Command>>) -> Result<Outcome> {
    let (project, left_off) = (&bench.project, workspace::for_saving(bench));
    let path = path.or(project.file().map(Path::to_owned));
    let path = path.context("this scene has no file yet, so `save` needs a `path`")?;
    let scene = project.scene().clone();
    let stored = left_off.stored.clone();
    let write = move |progress: &_| {
        formats::save_with_workspace(&scene, stored.as_deref(), &path, progress).map(|()| (scene, path))
    };
    let finish = |parts: &mut Parts, (scene, path): (Scene, PathBuf)| {
        parts.bench.project.belong_to(Some(&path), Some(scene));
        parts.bench.project.left_off = left_off;
        parts.outbox.tell(Severity::Info, format!("Saved {}", path.display()));
        parts.outbox.requests.push(Request::Remember(path));
        Ok(then.map_or_else(Outcome::done, |command| Outcome::Then(*command)))
    };
    Ok(CommandJob::spawn("Saving", write, finish).saving(project).into())
}

fn export(project: &mut Project, export: Export) -> Outcome {
    project.last_export = Some(export.clone());
    let (scene, replaced) = (project.scene().clone(), export.replaced_sources(project.scene()));
    let finish = move |parts: &mut Parts, Exported { paths, warnings, ranges, .. }| {
        replaced.iter().for_each(|source| parts.bench.project.live_link.accept(source));
        parts.tour.reach(Goal::Export);
        match paths.as_slice() {
            [] => {}
            [only] => parts.outbox.tell(Severity::Info, format!("Exported {}", only.display())),
            [first, rest @ ..] => {
                parts.outbox.tell(Severity::Info, format!("Exported {} and {} more", first.display(), rest.len()))
            }
        }
        let mut answer = keys(json!({ "paths": Vec::from_iter(paths.iter().map(|path| path.to_string_lossy())) }));
        for (path, range @ [low, high]) in &ranges {
            let name = path.file_name().unwrap_or_default().display();
            parts.outbox.tell(Severity::Info, format!("In {name}, black is {low:.5} m and white is {high:.5} m"));
            answer.entry("ranges").or_insert(json!({}))[path.to_string_lossy().as_ref()] = checked::json_numbers(range);
        }
        answer.extend(parts.outbox.warn(&warnings));
        Ok(Outcome::Done(answer))
    };
    CommandJob::spawn("Exporting", move |progress| export.write(&scene, progress), finish).into()
}
