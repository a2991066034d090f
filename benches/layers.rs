//! What layers cost in memory: `cargo bench --bench layers`. It reads Linux's count of resident memory.

use std::error::Error;

use planetoid::Session;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const LAYERS: u8 = 32;

fn resident_mebibytes() -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")).and_then(|rest| rest.split_whitespace().next());
    Ok(kibibytes.ok_or("there is no VmRSS")?.parse::<f64>()? / 1024.0)
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let scene = folder.path().join("ball.toml");
    std::fs::write(&scene, "version = 1\n[[object]]\nname = 'Ball'\nshape = { kind = 'sphere', radius = 1 }\n")?;
    let mut session = Session::open(&[scene])?;
    let mut step =
        |step: &str| Some(session.step(step)).filter(|answer| !answer.starts_with(r#"{"ok":true"#)).map_or(Ok(()), Err);
    step(r#"{"do": "mode", "mode": "paint"}"#)?;
    step(r#"{"do": "brush", "size": 0.03}"#)?;
    let bare = resident_mebibytes()?;
    step(r#"{"do": "canvas", "object": "Ball", "resolution": 4096}"#)?;
    for layer in 0..LAYERS {
        let (x, y) = (f32::from(layer % 4) * 0.3 - 0.6, f32::from(layer / 4) * 0.15 - 0.55);
        step(r#"{"do": "add_layer"}"#)?;
        step(&format!(r#"{{"do": "drag", "rays": [[{x}, {y}, 3, 0, 0, -1], [{}, {y}, 3, 0, 0, -1]]}}"#, x + 0.2))?;
    }
    println!("{LAYERS} layers at 4096, each with a stroke of 20 by 3 cm, add {:.1} MiB", resident_mebibytes()? - bare);
    Ok(())
}
