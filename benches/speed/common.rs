//! Clocks, memory and steps.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use planetoid::Session;
use serde_json::Value;

pub const RUNS: usize = 5;
pub const LEVEL: &str = "models/gltf/Zdm2Level/zdm2.glb";
pub const SPHERES: &str = "models/gltf/MetalRoughSpheresNoTextures/glTF-Binary/MetalRoughSpheresNoTextures.glb";

/// The public models and Blender's side are not part of the project.
pub fn shared(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name)
}

pub fn open(files: &[PathBuf]) -> Result<Session> {
    Session::open(files).map_err(|error| anyhow!(error))
}

pub fn step(session: &mut Session, step: Value) -> Result<Value> {
    let answer: Value = serde_json::from_str(&session.step(&step.to_string()))?;
    ensure!(answer["ok"] == true, "{answer}");
    Ok(answer)
}

pub fn seconds<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    work().map(|_| start.elapsed().as_secs_f64())
}

pub fn percentile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}

pub fn median_of(mut run: impl FnMut() -> Result<f64>) -> Result<f64> {
    Ok(percentile((0..RUNS).map(|_| run()).collect::<Result<_>>()?, 0.5))
}

/// `VmRSS` for now, or `VmHWM` for the most so far, as Linux counts them.
pub fn mebibytes(kind: &str) -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find(|line| line.starts_with(kind)).and_then(|line| line.split_whitespace().nth(1));
    Ok(line.context("Linux does not say how much memory is used")?.parse::<f64>()? / 1024.0)
}

/// The median, by its `seconds`, of a case in a fresh process.
pub fn afresh(arguments: &[&str], runs: usize) -> Result<Value> {
    let run = |_| -> Result<Value> {
        let output = std::process::Command::new(std::env::current_exe()?).args(arguments).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(serde_json::from_slice(&output.stdout)?)
    };
    let mut reports = (0..runs).map(run).collect::<Result<Vec<_>>>()?;
    let time = |report: &Value| report["seconds"].as_f64().unwrap_or_default();
    reports.sort_by(|a, b| time(a).total_cmp(&time(b)));
    Ok(reports.swap_remove(runs / 2))
}
