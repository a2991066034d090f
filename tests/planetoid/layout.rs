//! The tree is as the manual says.

use std::iter::Peekable;
use std::path::{Path, PathBuf};
use std::str::SplitWhitespace;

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

/// The modules that a file of `folder` names, whether by a path, by `super` or in a `use` with braces.
fn modules_used(file: &Path, folder: &[&str]) -> Vec<String> {
    let relative = file.strip_prefix(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap().with_extension("");
    let own: Vec<&str> = relative.iter().map(|part| part.to_str().unwrap()).filter(|part| *part != "mod").collect();
    let text = read(file);
    let (code, tests) = text.split_once("mod tests {").unwrap_or((&text, ""));
    let paths = paths_in(code, &own).into_iter().chain(paths_in(tests, &[own.as_slice(), &["tests"]].concat()));
    let below_folder = |path: Vec<String>| path.get(folder.len()).filter(|_| path[..folder.len()] == *folder).cloned();
    paths.filter_map(below_folder).collect()
}

/// Every path that starts with `crate` or `super`, from the crate's root.
fn paths_in(code: &str, module: &[&str]) -> Vec<Vec<String>> {
    let spaced = ["::", "{", "}", ",", ";", "(", ")", "<", ">", "&"]
        .iter()
        .fold(code.to_owned(), |code, sign| code.replace(sign, &format!(" {sign} ")));
    let (mut words, mut paths) = (spaced.split_whitespace().peekable(), Vec::new());
    while let Some(word) = words.next() {
        match word {
            "crate" => follow_path(Vec::new(), &mut words, &mut paths),
            "super" => follow_path(
                module[..module.len() - 1].iter().map(|part| part.to_string()).collect(),
                &mut words,
                &mut paths,
            ),
            _ => {}
        }
    }
    paths
}

fn follow_path(mut path: Vec<String>, words: &mut Peekable<SplitWhitespace>, paths: &mut Vec<Vec<String>>) {
    while words.next_if_eq(&"::").is_some() {
        match words.next().unwrap() {
            "super" => _ = path.pop(),
            "{" => {
                while let Some(first) = words.next().filter(|word| *word != "}") {
                    follow_path([path.clone(), vec![first.into()]].concat(), words, paths);
                }
            }
            name => path.push(name.into()),
        }
    }
    paths.push(path);
}

#[test]
fn paths_are_found_in_braces_and_through_super() {
    let found = paths_in("use crate::{a, b::{c, d}}; fn f(_: &super::super::e::F) {}", &["x", "y", "z"]);
    let found: Vec<String> = found.iter().map(|path| path.join("/")).collect();
    assert!(["a", "b/c", "b/d", "x/e/F"].iter().all(|path| found.contains(&path.to_string())), "{found:?}");
}

#[test]
fn each_module_uses_only_those_above_it() {
    let page = read("docs/architecture.md");
    for (folder, roots) in [(&[][..], &["lib.rs", "main.rs"]), (&["editor"], &["mod.rs", "tests.rs"])] {
        let name: String = ["src"].iter().chain(folder).map(|part| format!("{part}/")).collect();
        let rows = page.lines().skip_while(|line| !line.starts_with(&format!("| `{name}`"))).skip(2);
        let modules: Vec<&str> =
            rows.take_while(|line| line.starts_with('|')).filter_map(|row| row.split('`').nth(1)).collect();
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
        assert_eq!(modules.len(), source.read_dir().unwrap().count() - roots.len());
        for (place, module) in modules.iter().enumerate() {
            for file in files_of(source.join(module)) {
                // An item of the folder's own root, such as `Editor`, sees every module.
                let is_below = |used: &String| {
                    modules[place + 1..].contains(&used.as_str()) || used.starts_with(char::is_uppercase)
                };
                let below = modules_used(&file, folder).into_iter().find(is_below);
                assert_eq!(below, None, "in {}", file.display());
            }
        }
    }
}

#[test]
fn a_type_has_its_methods_in_its_own_file() {
    let sources = files_of(Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    assert!(sources.len() > 100);
    for file in sources {
        let text = read(&file);
        for line in text.lines().filter(|line| line.starts_with("impl") && !line.contains(" for ")) {
            let line = line.replace("-> ", "");
            let unqualified = line.strip_prefix("impl ").or_else(|| Some(line.split_once("> ")?.1)).unwrap();
            let name: String = unqualified.chars().take_while(|letter| letter.is_alphanumeric()).collect();
            let is_defined_here = ["struct", "enum"].iter().any(|kind| text.contains(&format!("{kind} {name}")));
            assert!(is_defined_here, "{name} in {}", file.display());
        }
    }
}

#[test]
fn the_manual_lists_every_step_and_no_other() {
    let page = read("docs/scripting.md");
    let tables = page.split("\n\n").filter(|table| table.starts_with("| `do`"));
    let cells = tables.flat_map(|table| table.lines().skip(2)).filter_map(|row| row.split('|').nth(1));
    let mut listed: Vec<&str> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let mut app = App::of("");
    for name in &listed {
        assert!(!app.refusal(json!({"do": name, "nonsense": []})).contains("unknown step"), "{name}");
    }
    let groups: String =
        files_of(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/editor/commands")).iter().map(read).collect();
    let enums = groups.split("\npub enum ").skip(1);
    let bodies = enums.filter_map(|item| item.split("\n}").next()?.split_once("Command {\n"));
    let lines = bodies.flat_map(|(_, body)| body.lines());
    let variants =
        lines.filter_map(|line| line.strip_prefix("    ")).filter(|line| line.starts_with(char::is_uppercase));
    listed.sort();
    listed.dedup();
    assert_eq!(listed.len(), variants.count());
}
