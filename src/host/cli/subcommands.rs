//! The commands that need no window.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::bar::with_bar;
use crate::checked::{LARGEST, MOST_STOPS, json_numbers};
use crate::editor::extract::scene_alone;
use crate::editor::project::{Composites, Generators};
use crate::editor::view::FreeCamera;
use crate::formats::{self, Export, Opened};
use crate::geometry::{Bounds, Vec3};
use crate::jobs::Progress;
use crate::render::{DrawList, Gpu, PICTURE_FORMAT, RenderTarget, Renderer};
use crate::scene::{Layout, Lighting, Playback, Scene, SkyName, exposure};
use crate::sky::Sky;

#[derive(clap::Subcommand)]
pub enum Subcommand {
    /// Count a file's objects and triangles, and list what is wrong with it
    Inspect {
        /// A model, a scene or a project
        file: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Draw the scene alone into a PNG
    Render {
        /// A model, a scene or a project
        file: PathBuf,
        /// Where the picture goes
        #[arg(short, long, value_name = "PICTURE.png")]
        output: PathBuf,
        /// Its width and height, in pixels
        #[arg(long, default_value = "1280x720", value_parser = size)]
        size: [u32; 2],
        /// Where the camera is. Without it, the whole scene is framed
        #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
        eye: Option<Vec3>,
        /// What it looks at. Without it, the middle of the scene
        #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "eye")]
        target: Option<Vec3>,
        /// In place of the scene's own sky and sun: space, studio, day, sunset, or an equirectangular .hdr or .exr
        #[arg(long, value_name = "SKY", value_parser = |text: &str| SkyName::try_from(text.to_owned()))]
        environment: Option<SkyName>,
        /// Each stop doubles the light. Without it, the scene's own, or one that suits its light
        #[arg(long, value_name = "STOPS", value_parser = stops, allow_hyphen_values = true)]
        exposure: Option<f32>,
        /// Pose every model that has a clip of this name
        #[arg(long, value_name = "NAME")]
        clip: Option<String>,
        /// How far into that clip
        #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "clip")]
        time: Option<f32>,
    },
    /// Write a .glb, a .vrm, an .obj, a .png, an .ora, a .planetoid or a folder of PNGs
    Export {
        /// A model, a scene or a project
        file: PathBuf,
        /// What to write. Its extension chooses the format
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
        /// OUT is a folder for the level and a program that plays it
        #[arg(long)]
        game: bool,
    },
    /// Report the graphics adapter, the OpenXR runtime and the headset, and what to do about whatever is missing
    Doctor,
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let sides: Option<Vec<u32>> =
        text.split(['x', 'X']).map(|side| side.trim().parse().ok().filter(|side| *side > 0)).collect();
    sides.and_then(|sides| sides.try_into().ok()).ok_or("write it as WIDTHxHEIGHT, such as 1280x720")
}

fn point(text: &str) -> Result<Vec3, &'static str> {
    let values: Option<Vec<f32>> =
        text.split(',').map(|value| value.trim().parse().ok().filter(|value: &f32| value.abs() <= LARGEST)).collect();
    values
        .and_then(|values| <[f32; 3]>::try_from(values).ok())
        .map(Vec3::from)
        .ok_or("write it as three numbers, such as 0,1.5,-4")
}

fn stops(text: &str) -> Result<f32, String> {
    let stops = text.trim().parse().ok().filter(|stops: &f32| stops.abs() <= MOST_STOPS);
    stops.ok_or_else(|| format!("write it as a number from -{MOST_STOPS} to {MOST_STOPS}"))
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|seconds| (0.0..=LARGEST).contains(seconds))
        .ok_or("write it as seconds, such as 0.5")
}

/// Warnings go to standard error as well.
fn open(file: PathBuf) -> Result<Opened> {
    with_bar("Opening", |progress| formats::open(&[file], progress)).inspect(|opened| warn(&opened.warnings))
}

/// With what its masks' generators make.
fn open_to_show(file: PathBuf) -> Result<Scene> {
    let mut scene = open(file)?.scene;
    with_bar("Generating masks", |progress| Generators::generate(&mut scene, progress))?;
    Ok(scene)
}

fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
}

impl Subcommand {
    pub fn carry_out(self) -> Result<()> {
        let lines = match self {
            Self::Doctor => super::doctor::report(),
            Self::Inspect { file, json } => inspect(&open(file)?, json),
            Self::Render { file, output, size, eye, target, environment, exposure, clip, time } => {
                let mut scene = open_to_show(file.clone())?;
                if let Some(clip) = clip {
                    pose(&mut scene, clip, time.unwrap_or(0.0)).with_context(|| file.display().to_string())?;
                }
                relight(&mut scene, environment, exposure)?;
                return with_bar("Drawing", |progress| render(&scene, &output, size, eye, target, progress));
            }
            Self::Export { file, output, game } => {
                let (export, scene) = (
                    Export { path: output, active: None, pack: false, only: Vec::new(), preset: None, is_game: game },
                    open_to_show(file)?,
                );
                let exported = with_bar("Exporting", |progress| export.write(&scene, progress))?;
                warn(&exported.warnings);
                exported.paths.iter().map(|path| path.display().to_string()).collect()
            }
        };
        // A reader that has seen enough, as `head` does, is no failure.
        lines.iter().for_each(|line| _ = writeln!(std::io::stdout(), "{line}"));
        Ok(())
    }
}

fn inspect(Opened { scene, warnings, .. }: &Opened, as_json: bool) -> Vec<String> {
    let bounds = Some(scene.exact_bounds()).filter(|bounds| !bounds.is_empty()).unwrap_or(Bounds::of([Vec3::zeros()]));
    let (objects, triangles, min, max) =
        (scene.objects().len(), scene.triangle_count(), json_numbers(&bounds.min), json_numbers(&bounds.max));
    let mut seen = std::collections::HashSet::new();
    let clips: Vec<&str> = scene
        .owners()
        .flat_map(|owner| owner.clips())
        .map(|clip| clip.name.as_str())
        .filter(|name| seen.insert(*name))
        .collect();
    if as_json {
        return vec![json!({ "objects": objects, "triangles": triangles, "bounds": { "min": min, "max": max }, "animations": clips, "warnings": warnings }).to_string()];
    }
    let size = bounds.half_size() * 2.0;
    vec![
        format!("objects    {objects}"),
        format!("triangles  {triangles}"),
        format!("size       {:.3} by {:.3} by {:.3} m", size.x, size.y, size.z),
        format!("bounds     {min} to {max}"),
        format!("animations {}", clips.len()),
        format!("warnings   {}", warnings.len()),
    ]
}

fn pose(scene: &mut Scene, clip: String, time: f32) -> Result<()> {
    let rigged = || scene.owners().filter(|owner| !owner.clips().is_empty());
    let having: Vec<_> = rigged().filter(|owner| owner.find_clip(&clip).is_ok()).map(|owner| owner.id).collect();
    if having.is_empty() {
        rigged().next().context("it has no animation clips")?.find_clip(&clip)?;
    }
    for id in having {
        scene.edit(id).context("the object is gone")?.properties.animation =
            Some(Playback { clip: clip.clone(), time, play: false });
    }
    Ok(())
}

fn relight(scene: &mut Scene, sky: Option<SkyName>, stops: Option<f32>) -> Result<()> {
    match sky {
        Some(SkyName::BuiltIn(sky)) => scene.lighting = Lighting::under(Sky::BuiltIn(sky)),
        Some(SkyName::File(path)) => scene.lighting = Lighting::under(Sky::Image(formats::read_sky(path.as_ref())?)),
        None => {}
    }
    scene.lighting.environment.exposure = stops.or(scene.lighting.environment.exposure);
    exposure::choose(scene);
    Ok(())
}

fn render(
    scene: &Scene,
    output: &Path,
    size: [u32; 2],
    eye: Option<Vec3>,
    target: Option<Vec3>,
    progress: &Progress,
) -> Result<()> {
    let (layout, aspect) = (Layout::at_start(scene), size[0] as f32 / size[1] as f32);
    let (bounds, mut camera) = (layout.bounds(scene.shown()).or_unit(), FreeCamera::default());
    match eye.map(|eye| (eye, target.unwrap_or(bounds.centre()))) {
        Some((eye, target)) => {
            ensure!(eye != target, "--eye and --target cannot be the same point");
            camera = FreeCamera::looking_at(eye, target);
        }
        None => camera.frame(bounds, aspect),
    }
    let gpu = Gpu::open(Gpu::new_instance(), None)?;
    let list = DrawList { focus: Some(camera.focus()), ..scene_alone(scene, &layout, &Composites::of(scene)) };
    let views = &[camera.view(aspect, &layout.bounds(scene.shown()))];
    progress.reach(0.2)?;
    let picture = gpu.memory.until_it_fits(|| {
        let texture = &gpu.picture("render", size, 1, PICTURE_FORMAT)?;
        let target = RenderTarget { texture, depth: None, views, pixels_per_point: 1.0, billboards: &[] };
        Renderer::new(&gpu, PICTURE_FORMAT).draw(&list, &target);
        progress.reach(0.5)?;
        gpu.read(texture, 0)
    })?;
    progress.reach(0.9)?;
    formats::write_png(output, &picture)
}
