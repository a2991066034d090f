//! The peer's stroke, as script steps. A time covers reading the step, the dabs, the gutters, the undo record and
//! the composite, and leaves out the GPU.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use planetoid::Session;
use planetoid::internals::editor_of;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::common::*;
use crate::spot;

#[derive(Deserialize)]
struct Stroke {
    radii: serde_json::Map<String, Value>,
    texture_size: u32,
    direction: [f32; 3],
    origins: Vec<[f32; 3]>,
}

struct Easel {
    session: Session,
    stroke: Stroke,
    /// What is done once for a model: its canvas, and where its texels lie.
    preparing: f64,
}

impl Easel {
    fn new(model: &Path, brush: &str) -> Result<Self> {
        let stroke: Stroke = serde_json::from_slice(&std::fs::read(shared("peer/stroke.json"))?)?;
        let mut easel = Self { session: open(&[model.to_owned()])?, stroke, preparing: 0.0 };
        let name = model.file_stem().map(|stem| stem.to_string_lossy());
        easel.step(json!({"do": "mode", "mode": "paint"}))?;
        easel.step(json!({"do": "brush", "color": "#ff0000", "size": 0.001, "hardness": 0, "spacing": 0}))?;
        easel.preparing = seconds(|| {
            easel.step(json!({"do": "canvas", "object": name, "resolution": easel.stroke.texture_size}))?;
            easel.lay(1)
        })?;
        easel.undo()?;
        // This waits for the collider, which is being built on another thread.
        easel.step(json!({"do": "report"}))?;
        easel.take(brush).map(|()| easel)
    }

    fn step(&mut self, keys: Value) -> Result<f64> {
        seconds(|| step(&mut self.session, keys))
    }

    fn take(&mut self, brush: &str) -> Result<()> {
        let radius = self.stroke.radii[brush].as_f64().context("a radius is a number")?;
        self.step(json!({"do": "brush", "size": radius * 2.0})).map(drop)
    }

    fn lay(&mut self, dabs: usize) -> Result<f64> {
        let rays: Vec<_> =
            self.stroke.origins.iter().take(dabs).map(|at| [*at, self.stroke.direction].concat()).collect();
        self.step(json!({"do": "drag", "rays": rays}))
    }

    fn undo(&mut self) -> Result<f64> {
        self.step(json!({"do": "undo"}))
    }

    /// On a blank layer, over surface that has been painted before.
    fn again(&mut self, dabs: usize) -> Result<f64> {
        median_of(|| self.lay(dabs).and_then(|time| self.undo().map(|_| time)))
    }

    fn changed_texels(&mut self) -> usize {
        let scene = editor_of(&mut self.session).scene();
        let layers = scene.owners().flat_map(|owner| owner.paint.layers.all());
        let tiles = layers.flat_map(|layer| layer.rasters()).flat_map(|raster| raster.tiles()).flatten();
        tiles.flat_map(|tile| tile.iter()).filter(|texel| texel[3] > 0).count()
    }
}

fn measure(model: &Path, brush: &str, dabs: usize) -> Result<Value> {
    let first = median_of(|| Easel::new(model, brush)?.lay(dabs))?;
    let mut easel = Easel::new(model, brush)?;
    easel.lay(dabs)?;
    let (changed, undo) = (easel.changed_texels(), easel.undo()?);
    Ok(
        json!({"first_s": first, "seconds": easel.again(dabs)?, "undo_s": undo, "changed_texels": changed, "prepare_s": easel.preparing}),
    )
}

/// Measures on Spot and on the dense Spot, with the small brush and the large.
fn on_each_model(measure: impl Fn(&Path, &str) -> Result<Value>) -> Result<Value> {
    let (folder, mut report) = (tempfile::tempdir()?, json!({}));
    let dense: PathBuf = folder.path().join("dense.obj");
    std::fs::write(&dense, spot::obj_text(&spot::dense()?))?;
    for (name, model) in [("spot", shared(spot::FILE)), ("dense", dense)] {
        for brush in ["small", "large"] {
            report[name][brush] = measure(&model, brush)?;
        }
    }
    Ok(report)
}

pub fn strokes() -> Result<Value> {
    on_each_model(|model, brush| {
        Ok(json!({"one_dab": measure(model, brush, 1)?, "stroke": measure(model, brush, usize::MAX)?}))
    })
}

/// The same strokes, projected and following the surface.
pub fn on_surface() -> Result<Value> {
    on_each_model(|model, brush| {
        let mut easel = Easel::new(model, brush)?;
        let mut time = |align: &str| {
            easel.step(json!({"do": "brush", "align": align}))?;
            easel.lay(usize::MAX).and_then(|_| easel.undo())?;
            easel.again(usize::MAX)
        };
        let (view, surface) = (time("view")?, time("surface")?);
        Ok(json!({"view_s": view, "surface_s": surface, "ratio": surface / view}))
    })
}

/// Every other layer has the large stroke on it, so all 32 have paint wherever the stroke goes.
pub fn among_layers() -> Result<Value> {
    let (mut alone, mut among) = (Easel::new(&shared(spot::FILE), "large")?, Easel::new(&shared(spot::FILE), "large")?);
    among.step(json!({"do": "brush", "opacity": 0.2}))?;
    for layer in 0..32 {
        among.step(json!({"do": "add_layer", "name": layer.to_string()}))?;
        among.lay(if layer == 16 { 1 } else { usize::MAX })?;
    }
    among.step(json!({"do": "brush", "opacity": 1}))?;
    among.step(json!({"do": "select_layer", "layer": "16"}))?;
    let mut report = json!({});
    for brush in ["large", "small"] {
        alone.take(brush)?;
        among.take(brush)?;
        let first = among.lay(usize::MAX)?;
        among.undo()?;
        report[brush] =
            json!({"one_s": alone.again(usize::MAX)?, "among_s": among.again(usize::MAX)?, "first_among_s": first});
    }
    Ok(report)
}

/// The same strokes with one channel, and with a material of five.
pub fn of_material() -> Result<Value> {
    on_each_model(|model, brush| {
        let mut easel = Easel::new(model, brush)?;
        easel.step(json!({"do": "brush", "align": "surface"}))?;
        let mut time = |material: Value| {
            easel.step(json!({"do": "brush", "material": material}))?;
            easel.step(json!({"do": "add_layer"}))?;
            easel.lay(1)?;
            easel.lay(usize::MAX).and_then(|_| easel.undo())?;
            let time = easel.again(usize::MAX)?;
            easel.step(json!({"do": "delete_layer"})).map(|_| time)
        };
        let one = time(json!({"base_color": "#ff0000"}))?;
        let five = time(
            json!({"base_color": "#ff0000", "roughness": 0.2, "metallic": 1, "emissive": "#402000", "height": 0.002}),
        )?;
        Ok(json!({"one_s": one, "five_s": five, "ratio": five / one}))
    })
}

/// Spot at 4096 with a fill, and over it ten layers that each have the large stroke. The fill is the active layer.
pub fn fill_under_ten_layers() -> Result<Session> {
    let mut easel = Easel::new(&shared(spot::FILE), "large")?;
    easel.step(json!({"do": "add_layer", "fill": {"base_color": "#808080", "roughness": 0.4}}))?;
    easel.step(json!({"do": "brush", "opacity": 0.2}))?;
    for _ in 0..10 {
        easel.step(json!({"do": "add_layer"}))?;
        easel.lay(usize::MAX)?;
    }
    easel.step(json!({"do": "select_layer", "layer": "Fill"})).map(|_| easel.session)
}

pub fn export() -> Result<Value> {
    let (mut easel, folder) = (Easel::new(&shared(spot::FILE), "large")?, tempfile::tempdir()?);
    easel.lay(usize::MAX)?;
    let path = folder.path().join("spot.png");
    let time = median_of(|| easel.step(json!({"do": "export", "path": path})))?;
    Ok(json!({"seconds": time, "bytes": path.metadata()?.len(), "changed_texels": easel.changed_texels()}))
}

/// How fast all cores together read memory that no cache holds.
pub fn bandwidth() -> Value {
    let words = vec![1_u64; 1 << 26];
    let read = || Ok(std::hint::black_box(words.par_chunks(1 << 16).map(|part| part.iter().sum::<u64>()).sum::<u64>()));
    json!({"gigabytes_a_second": median_of(|| seconds(read)).ok().map(|time| size_of_val(words.as_slice()) as f64 / time / 1e9)})
}
