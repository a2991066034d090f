//! MTL files, read as metallic-roughness materials.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::parse::{file_in, name_in};
use crate::formats::loose_maps::{LooseMaps, Packer};
use crate::formats::stage::Stage;
use crate::formats::{files, images};
use crate::material::{Alpha, Image, Map, Material};

const NUMBERS: [&str; 7] = ["kd", "ke", "d", "tr", "ns", "pr", "pm"];
/// The keys that each map may have, in the order of [`LooseMaps`].
const MAPS: [&[&str]; 7] = [
    &["map_kd"],
    &["map_d"],
    // Without its PBR extensions, Blender writes these two maps under the older keys.
    &["map_pr", "map_ns"],
    &["map_pm", "map_refl"],
    &["norm", "map_bump", "bump"],
    &["map_ke"],
    &["map_ao"],
];

/// One material's statements, by their keys in lower case.
#[derive(Default)]
struct Entry {
    holder: PathBuf,
    /// One number stands for a grey.
    numbers: HashMap<String, [f32; 3]>,
    maps: HashMap<String, String>,
}

/// The materials of all of a model's MTL files, by name.
pub struct Library<'a> {
    entries: HashMap<String, Entry>,
    /// By the file that names each, and that name.
    images: HashMap<(PathBuf, String), Arc<Image>>,
    packer: Packer,
    warnings: &'a mut Vec<String>,
}

impl Entry {
    /// Returns what is wrong with it, if anything.
    fn take(&mut self, key: String, rest: &str) -> Option<&'static str> {
        if NUMBERS.contains(&key.as_str()) {
            let words = rest.split('#').next().unwrap_or_default().split_whitespace();
            match words.map_while(|word| word.parse().ok()).collect::<Vec<f32>>()[..] {
                [grey] => self.numbers.insert(key, [grey; 3]),
                [red, green, blue, ..] => self.numbers.insert(key, [red, green, blue]),
                _ => return Some("lacks its numbers"),
            };
        } else if MAPS.concat().contains(&key.as_str()) {
            if file_in(rest).is_empty() {
                return Some("names no file");
            }
            self.maps.insert(key, file_in(rest).into());
        }
        None
    }

    fn statements(&self) -> [Option<MapStatement<'_>>; 7] {
        MAPS.map(|keys| keys.iter().find_map(|key| self.maps.get(*key)).map(|text| MapStatement::parse(text)))
    }
}

impl<'a> Library<'a> {
    pub fn new(warnings: &'a mut Vec<String>) -> Self {
        Self { entries: HashMap::new(), images: HashMap::new(), packer: Packer::default(), warnings }
    }

    /// `names` is one file's name, which may hold spaces, or several. A file that cannot be read is a warning.
    pub fn load(&mut self, model: &Path, names: &str) {
        let is_list = names.split_whitespace().all(|name| name.to_lowercase().ends_with(".mtl"));
        for name in if is_list { names.split_whitespace().collect() } else { vec![names.trim_matches('"')] } {
            if let Err(error) = files::find_beside(model, name).and_then(|path| self.read(path, name)) {
                self.warnings.push(format!("its materials are left out: cannot read {name}: {error:#}"));
            }
        }
    }

    /// A bad line costs only itself.
    fn read(&mut self, path: PathBuf, name: &str) -> Result<()> {
        let (bytes, mut entry) = (files::read_within(&path, &crate::limits::TEXT_BYTES)?, None);
        for (line, number) in files::lines(&files::names_text(&bytes)).zip(1_u64..) {
            let (key, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
            if key.eq_ignore_ascii_case("newmtl") {
                let fresh = Entry { holder: path.clone(), ..Entry::default() };
                entry = Some(self.entries.entry(name_in(rest).into()).insert_entry(fresh).into_mut());
            } else if let Some(fault) = entry.as_mut().and_then(|entry| entry.take(key.to_lowercase(), rest)) {
                self.warnings.push(format!("{name}, line {number}: `{key}` {fault}, and is left out"));
            }
        }
        Ok(())
    }

    /// One of the two files may have a comment after the name.
    fn entry(&self, name: &str) -> Option<&Entry> {
        let before_comment =
            |name: &'_ str| Some(name.rsplit_once(" #").filter(|(_, end)| end.parse::<u32>().is_err())?.0.to_owned());
        let with_comment = || {
            self.entries
                .iter()
                .filter(|(own, _)| before_comment(own).is_some_and(|own| own == name))
                .min_by_key(|(own, _)| *own)
        };
        let without = || self.entries.get(&before_comment(name)?);
        self.entries.get(name).or_else(without).or_else(|| Some(with_comment()?.1))
    }

    /// Reads the images of these materials. One that cannot be read is a warning.
    pub fn read_images<'n>(&mut self, names: impl Iterator<Item = &'n str>, stage: Stage) -> Result<()> {
        let mut wanted = BTreeSet::new();
        for entry in BTreeSet::from_iter(names).into_iter().filter_map(|name| self.entry(name)) {
            let statements = entry.statements().into_iter().flatten();
            wanted.extend(statements.map(|statement| (entry.holder.clone(), statement.file.to_owned())));
        }
        let read = |(holder, name): &(PathBuf, String)| files::read(&files::find_beside(holder, name)?);
        let decoded = images::decode_all(wanted.iter().map(read), stage)?;
        for (key, image) in wanted.into_iter().zip(decoded) {
            match image {
                Ok(image) => _ = self.images.insert(key, image),
                Err(error) => self.warnings.push(format!("a texture is left out: {}: {error:#}", key.1)),
            }
        }
        Ok(())
    }

    pub fn material(&mut self, name: Option<&str>) -> Material {
        let mut material = Material { name: name.unwrap_or("material").into(), ..Material::default() };
        let Some(entry) = name.and_then(|name| self.entry(name)) else { return material };
        let share = |value: f32| if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) };
        let (color, number) =
            (|key: &str| entry.numbers.get(key).copied(), |key: &str| Some(entry.numbers.get(key)?[0]));
        let [red, green, blue] = color("kd").unwrap_or([1.0; 3]).map(share);
        // Some programs write `Tr 1` for what is opaque, and nobody exports what cannot be seen.
        let from_clearness = number("tr").filter(|clearness| *clearness < 1.0).map(|clearness| 1.0 - clearness);
        let opacity = number("d").or(from_clearness).map_or(1.0, share);
        // The inverse of the mapping that Blender's exporter uses.
        let from_shininess = number("ns").map(|shininess| 1.0 - share(shininess / 1000.0).sqrt());

        material.factors.base_color = [red, green, blue, opacity];
        material.factors.alpha = if opacity < 1.0 { Alpha::Blend } else { Alpha::Opaque };
        material.factors.roughness = number("pr").or(from_shininess).map_or(material.factors.roughness, share);
        material.factors.metallic = number("pm").map_or(0.0, share);
        material.emissive = color("ke").unwrap_or_default().map(|glow| share(glow / 1e3) * 1e3);
        let [color, opacity, roughness, metallic, normal, emission, occlusion] =
            entry.statements().map(|statement| self.map(&entry.holder, &statement?));
        self.packer
            .dress(&mut material, LooseMaps { color, opacity, roughness, metallic, normal, emission, occlusion });
        material
    }

    fn map(&self, holder: &Path, statement: &MapStatement) -> Option<Map> {
        let image = self.images.get(&(holder.to_owned(), statement.file.into()))?;
        let (scale, [right, up]) = (statement.pair("-s", 1.0), statement.pair("-o", 0.0));
        Some(Map { scale: scale.into(), offset: [right, 1.0 - scale[1] - up].into(), ..Map::new(image.clone()) })
    }
}

/// Options, each a dash and its values, and then a file name that may hold spaces.
struct MapStatement<'a> {
    options: Vec<(&'a str, Vec<f32>)>,
    file: &'a str,
}

impl<'a> MapStatement<'a> {
    fn parse(text: &'a str) -> Self {
        let (mut options, mut file) = (Vec::<(&str, Vec<f32>)>::new(), text.trim());
        while let Some((word, rest)) = file.split_once(char::is_whitespace) {
            match (word.parse::<f32>(), options.last_mut()) {
                (Ok(value), Some((_, values))) => values.push(if value.abs() < 1e6 { value } else { 1.0 }),
                (_, Some(_)) if matches!(word, "on" | "off") => {}
                (_, Some(("-imfchan" | "-type", values))) if values.is_empty() => values.push(0.0),
                _ if word.starts_with('-') => options.push((word, Vec::new())),
                _ => break,
            }
            file = rest.trim_start();
        }
        Self { options, file: file.trim_matches('"') }
    }

    fn pair(&self, key: &str, default: f32) -> [f32; 2] {
        let values = self.options.iter().find(|(option, _)| *option == key).map(|(_, values)| values);
        [0, 1].map(|axis| values.and_then(|values| values.get(axis).copied()).unwrap_or(default))
    }
}
