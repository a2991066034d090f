//! Bakes on Spot, as script steps. Their files are left in a folder, where `scripts/compare.py` has Blender bake the same.

use std::path::Path;

use anyhow::Result;
use planetoid::internals::Mesh;
use serde_json::{Value, json};

use crate::common::*;
use crate::spot;

const RESOLUTION: u32 = 1024;
const SAMPLES: u32 = 64;
const DISTANCE: f32 = 2.0;

/// Dense Spot, with ripples that are worth baking.
fn rippled() -> Result<Mesh> {
    let mut mesh = spot::dense()?;
    for point in &mut mesh.positions {
        *point += (point.yzx() * 60.0).map(f32::sin) * 0.004;
    }
    Ok(mesh)
}

pub fn maps(folder: &Path) -> Result<Value> {
    std::fs::create_dir_all(folder)?;
    for (name, mesh) in [("light.obj", &*spot::plain()?), ("dense.obj", &rippled()?)] {
        std::fs::write(folder.join(name), format!("s 1\n{}", spot::obj_text(mesh)))?;
    }
    let time = |files: &[&str], keys: Value| {
        // A fresh session for each run, so that nothing is left from the last.
        median_of(|| {
            let mut session = open(&[folder.join("light.obj")])?;
            for file in files {
                step(&mut session, json!({"do": "import", "path": folder.join(file)}))?;
                step(&mut session, json!({"do": "set", "object": "dense", "position": [0, 0, 0], "scale": [1, 1, 1]}))?;
            }
            step(&mut session, json!({"do": "wait", "seconds": 0.01}))?;
            seconds(|| step(&mut session, keys.clone()))
        })
    };
    let occlusion = json!({"do": "bake", "object": "light", "map": "occlusion", "resolution": RESOLUTION, "samples": SAMPLES,
        "distance": DISTANCE, "path": folder.join("occlusion.png")});
    let normal = json!({"do": "bake", "object": "light", "from": "dense", "map": "normal", "resolution": RESOLUTION,
        "path": folder.join("normal.png")});
    Ok(json!({
        "resolution": RESOLUTION, "samples": SAMPLES, "distance": DISTANCE,
        "occlusion_s": time(&[], occlusion)?, "normal_s": time(&["dense.obj"], normal)?,
    }))
}
