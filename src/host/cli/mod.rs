//! Arguments and subcommands.

mod bar;
mod console;
mod doctor;
mod subcommands;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use subcommands::Subcommand;

use crate::editor::Editor;
use crate::editor::project::jobs;
use crate::formats;
use crate::host::script::Runner;
use crate::host::{Headless, desktop};
use crate::jobs::Progress;
use crate::profile::Profile;

/// Open your own models, walk over every side of them under gravity that you design, and paint them.
#[derive(Parser)]
#[command(name = "planetoid", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    verb: Option<Verb>,
    /// Models (.glb, .gltf, .vrm, .fbx, .obj, .stl, .ply), scenes (.toml), projects (.planetoid) or a sky (.hdr, .exr). With none, the welcome scene opens
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    launch: Launch,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Play a level, with no editor
    Play {
        /// A project, a scene or a model
        file: PathBuf,
        #[command(flatten)]
        launch: Launch,
    },
    #[command(flatten)]
    Other(Subcommand),
}

#[derive(clap::Args)]
struct Launch {
    /// Start in an OpenXR headset
    #[arg(long, conflicts_with = "headless")]
    vr: bool,
    /// Run the script with no window, and end with it
    #[arg(long)]
    headless: bool,
    /// A file of JSON steps, one a line; `-` is standard input
    #[arg(long, value_name = "STEPS")]
    script: Option<PathBuf>,
}

/// Runs Planetoid as its command line says. The status is 0, 1 after an error, or 2 for wrong usage.
pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    _ = env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off,planetoid=warn")).try_init();
    let is_app = arguments.verb.is_none() && !arguments.launch.headless && arguments.launch.script.is_none();
    if is_app {
        console::close_if_own();
    }
    match arguments.carry_out() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            if is_app {
                console::show_if_unseen(&error);
            }
            ExitCode::FAILURE
        }
    }
}

/// With no files, the welcome scene.
pub fn open_editor(files: &[PathBuf], progress: &Progress) -> Result<Editor> {
    let welcome = [formats::example_path("welcome")];
    let opened = jobs::open(if files.is_empty() { &welcome } else { files }, progress)?;
    let mut editor = Editor::new(opened);
    if let [file] = files {
        editor.note_file(file);
    }
    Profile::of_user().into_iter().for_each(|profile| editor.use_profile(profile));
    Ok(editor)
}

/// It gets no profile, so that it writes no recovery copy.
fn open_game(file: &Path) -> Result<Editor> {
    let mut editor = Editor::new(bar::with_bar("Opening", |progress| jobs::open(&[file.to_owned()], progress))?);
    editor.begin_game(file.file_stem().unwrap_or_default().to_string_lossy().into());
    Ok(editor)
}

impl Arguments {
    /// Returns whether every step of the script worked.
    fn carry_out(self) -> Result<bool> {
        match (self.verb, formats::level_of_program().filter(|_| self.files.is_empty())) {
            (Some(Verb::Play { file, launch }), _) => launch.run(open_game(&file)?, false),
            (Some(Verb::Other(subcommand)), _) => subcommand.carry_out().map(|()| true),
            (None, Some(level)) => self.launch.run(open_game(&level)?, false),
            (None, None) => {
                let editor = bar::with_bar("Opening", |progress| open_editor(&self.files, progress))?;
                self.launch.run(editor, self.files.is_empty())
            }
        }
    }
}

impl Launch {
    fn run(self, editor: Editor, is_welcoming: bool) -> Result<bool> {
        if !self.headless {
            return desktop::run(editor, self.script.as_deref(), self.vr, is_welcoming);
        }
        let mut headless = Headless::new(editor);
        let Some(path) = self.script else {
            eprintln!("note: with no window and no --script, there is nothing to do but open the files");
            return Ok(true);
        };
        let mut script = Runner::open(&path, || {})?;
        headless.play(&mut script);
        Ok(!script.has_failed)
    }
}
