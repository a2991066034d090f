//! A level as a folder that plays it: a copy of this program, and beside that a project of the same name.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};

use super::{Exported, PROJECT, file_stem_for, files, paths, project};
use crate::jobs::Progress;
use crate::scene::Scene;

const OWN_NAME: &str = "planetoid";
const NOTICE: &str = concat!(
    "Start the program in this folder to play. It needs the .planetoid file beside it.\n\n",
    "The game was made with Planetoid, whose program this is. Its licence does not cover the level.\n\n",
    include_str!("../../LICENSE-MIT"),
);

/// `scripts/notices.py` writes it.
const THIRD_PARTY: &str = include_str!("../../assets/THIRD-PARTY.txt");

/// Not set where Planetoid is only a library of some other program, which would not play the level.
static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// Says that the running program is Planetoid. Returns its level, if it is an exported game.
pub fn level_of_program() -> Option<PathBuf> {
    let program = std::env::current_exe().ok()?;
    let name = PROGRAM.get_or_init(|| program.clone()).file_name()?.to_str()?;
    let stem = name.strip_suffix(std::env::consts::EXE_SUFFIX).unwrap_or(name);
    Some(program.with_file_name(format!("{stem}.{PROJECT}"))).filter(|level| stem != OWN_NAME && level.is_file())
}

pub fn write_game(scene: &Scene, folder: &Path, progress: &Progress) -> Result<Exported> {
    let program = PROGRAM.get().context("only the planetoid program can export a game, since that is what plays it")?;
    let name =
        paths::real(folder).map_err(files::plain)?.file_name().map(|name| file_stem_for(&name.to_string_lossy()));
    let name = name.with_context(|| format!("{}: a game needs a folder with a name", folder.display()))?;
    ensure!(!name.eq_ignore_ascii_case(OWN_NAME), "{}: give the game a name of its own", folder.display());
    let (level, copy) = (folder.join(format!("{name}.{PROJECT}")), folder.join(name + std::env::consts::EXE_SUFFIX));
    let mut exported = Exported::default();
    exported.warnings.extend(crate::scene::level::faults(scene));
    exported.put(&copy, &files::read(program).with_context(|| program.display().to_string())?)?;
    exported.put(&folder.join("Read me.txt"), NOTICE.as_bytes())?;
    exported.put(&folder.join("Third-party licences.txt"), THIRD_PARTY.as_bytes())?;
    project::write(&without_sources(scene), None, &level, progress)?;
    exported.commit()?;
    let allowed = program.metadata().and_then(|own| std::fs::set_permissions(&copy, own.permissions()));
    allowed.map_err(files::plain).with_context(|| copy.display().to_string())?;
    exported.paths.push(level);
    Ok(exported)
}

/// The player has no use for where the designer keeps their models.
fn without_sources(scene: &Scene) -> Scene {
    let mut bare = scene.clone();
    for owner in scene.owners().filter(|owner| owner.source.is_some()) {
        bare.edit(owner.id).into_iter().for_each(|owner| owner.source = None);
    }
    bare
}
