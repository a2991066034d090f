//! The tree is as the manual says.

use std::path::{Path, PathBuf};

use crate::common::*;

fn read(name: impl AsRef<Path>) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

fn files_of(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files_of(entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

#[test]
fn each_module_uses_only_those_above_it() {
    let page = read("docs/architecture.md");
    let rows =
        page.lines().skip_while(|line| !line.starts_with("| `src/`")).skip(2).take_while(|line| line.starts_with('|'));
    let modules: Vec<&str> = rows.filter_map(|row| row.split('`').nth(1)).collect();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    assert_eq!(modules.len(), source.read_dir().unwrap().count() - ["lib.rs", "main.rs"].len());
    for (place, module) in modules.iter().enumerate() {
        for file in files_of(source.join(module)) {
            let text = read(&file);
            let below = modules[place + 1..].iter().find(|below| text.contains(&format!("crate::{below}")));
            assert_eq!(below, None, "in {}", file.display());
        }
    }
}

#[test]
fn the_manual_lists_every_step_and_no_other() {
    let (page, source) = (read("docs/scripting.md"), read("src/editor/command.rs"));
    let tables = page.split("\n\n").filter(|table| table.starts_with("| `do`"));
    let cells = tables.flat_map(|table| table.lines().skip(2)).filter_map(|row| row.split('|').nth(1));
    let mut listed: Vec<&str> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let mut app = App::of("");
    for name in &listed {
        assert!(!app.refusal(json!({"do": name, "nonsense": []})).contains("unknown step"), "{name}");
    }
    let body = source.split("pub enum Command {").nth(1).unwrap().split("\n}").next().unwrap();
    let variants =
        body.lines().filter_map(|line| line.strip_prefix("    ")).filter(|line| line.starts_with(char::is_uppercase));
    listed.sort();
    listed.dedup();
    assert_eq!(listed.len(), variants.count());
}
