//! Arguments and subcommands.

mod bar;
mod doctor;
mod subcommands;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use subcommands::Subcommand;

use crate::formats;
use crate::jobs::Progress;
use crate::platform::{Headless, desktop};
use crate::profile::Profile;
use crate::sandbox::Sandbox;
use crate::script::Runner;

/// Open your own models, walk over every side of them under gravity that you design, and paint them.
#[derive(Parser)]
#[command(name = "planetoid", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    subcommand: Option<Subcommand>,
    /// Models (.glb, .gltf, .obj), scenes (.toml) or projects (.planetoid). With none, the welcome scene opens
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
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
    match arguments.carry_out() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// With no files, the welcome scene.
pub fn open_sandbox(files: &[PathBuf], progress: &Progress) -> Result<Sandbox> {
    let welcome = [formats::example_path("welcome")];
    let opened = formats::open(if files.is_empty() { &welcome } else { files }, progress)?;
    formats::prepare_picking(&opened.scene);
    let mut sandbox = Sandbox::new(opened);
    if let [file] = files {
        sandbox.note_file(file);
    }
    Profile::of_user().into_iter().for_each(|profile| sandbox.use_profile(profile));
    Ok(sandbox)
}

impl Arguments {
    /// Returns whether every step of the script worked.
    fn carry_out(self) -> Result<bool> {
        if let Some(subcommand) = self.subcommand {
            return subcommand.carry_out().map(|()| true);
        }
        let sandbox = bar::with_bar("Opening", |progress| open_sandbox(&self.files, progress))?;
        if !self.headless {
            return desktop::run(sandbox, self.script.as_deref(), self.vr, self.files.is_empty());
        }
        let mut headless = Headless::new(sandbox);
        let Some(path) = self.script else {
            eprintln!("note: with no window and no --script, there is nothing to do but open the files");
            return Ok(true);
        };
        let mut script = Runner::open(&path, || {})?;
        headless.play(&mut script);
        Ok(!script.has_failed)
    }
}
