//! The same work at one size and at ten times that, each in a fresh process.

use anyhow::{Result, bail};
use planetoid::internals::{Mesh, Vec3, editor_of};
use serde_json::{Value, json};

use crate::common::*;
use crate::spot::obj_text;

pub fn all() -> Result<Value> {
    let kinds = [("objects", 2000), ("bodies", 300), ("producers", 300), ("layers", 30), ("triangles", 100_000)];
    let pair = |(kind, count): (&str, u32)| {
        let [small, large] = [count, count * 10].map(|count| afresh(&["scaling", kind, &count.to_string()], 3));
        Ok((kind.to_owned(), json!([small?, large?])))
    };
    kinds.into_iter().map(pair).collect()
}

/// Opens a scene, runs it for a second, paints, undoes, and saves.
pub fn one(kind: &str, count: u32) -> Result<Value> {
    let folder = tempfile::tempdir()?;
    let row = |keys: &str| -> String {
        let object = |index: u32| {
            let position = [index % 100 * 3, 2, index / 100 * 3 + 9];
            format!(
                "[[object]]\nname = '{index}'\nshape = {{ kind = 'box', size = [1, 1, 1] }}\nposition = {position:?}\n{keys}\n"
            )
        };
        (0..count).map(object).collect()
    };
    let (mut ground, mut layers) = ("shape = { kind = 'box', size = [2000, 0.1, 2000] }", 1);
    let objects = match kind {
        "objects" => row(""),
        "bodies" => row("body = 'dynamic'"),
        "producers" => row("force = [{ range = 2 }]"),
        "layers" => {
            layers = count;
            String::new()
        }
        "triangles" => {
            let (mut mesh, side) = (Mesh::default(), (count / 2).isqrt());
            mesh.add_grid(side, side, |uv| (Vec3::new(uv.x - 0.5, 0.0, uv.y - 0.5) * 2000.0, Vec3::y(), uv));
            std::fs::write(folder.path().join("ground.obj"), obj_text(&mesh))?;
            ground = "model = 'ground.obj'";
            String::new()
        }
        _ => bail!("{kind} is not measured"),
    };
    let path = folder.path().join("scene.toml");
    std::fs::write(
        &path,
        format!(
            "version = 1\n[player]\nposition = [0, 1, 0]\n[[object]]\nname = 'Ground'\n{ground}\nforce = [{{ kind = 'global' }}]\n{objects}"
        ),
    )?;
    let before = mebibytes("VmRSS")?;
    let time = seconds(|| {
        let session = &mut open(&[path])?;
        step(session, json!({"do": "mode", "mode": "walk"}))?;
        step(session, json!({"do": "walk", "move": [0, 1], "seconds": 1}))?;
        step(session, json!({"do": "mode", "mode": "paint"}))?;
        step(session, json!({"do": "canvas", "object": "Ground"}))?;
        step(session, json!({"do": "brush", "size": 60}))?;
        for _ in 0..layers {
            step(session, json!({"do": "add_layer"}))?;
            step(session, json!({"do": "drag", "rays": [[-300, 9, -99, 0, -1, 0], [300, 9, -99, 0, -1, 0]]}))?;
        }
        step(session, json!({"do": "undo"}))?;
        editor_of(session).draw_list();
        step(session, json!({"do": "save", "path": folder.path().join("scene.planetoid")}))
    })?;
    Ok(json!({"count": count, "seconds": time, "mebibytes": mebibytes("VmHWM")? - before}))
}
