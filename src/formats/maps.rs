//! A material's images from files, and a folder of maps, named as texture sites name them, as one material.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use super::{extension_of, files, images};
use crate::paint::{ChannelValue, ImageSource, PaintMaterial, Pattern, Recipe, Role, Tiling};

/// In the order in which they are preferred.
pub const PATTERNS: [&str; 9] = ["png", "tif", "tiff", "tga", "bmp", "jpg", "jpeg", "webp", "exr"];

/// Reads its images, and makes those of the library.
pub fn read_material(Recipe(material): &Recipe) -> Result<PaintMaterial> {
    let mut paths: Vec<&PathBuf> = material
        .images()
        .filter_map(|source| if let ImageSource::File(path) = source { Some(path) } else { None })
        .collect();
    paths.sort();
    paths.dedup();
    let read = |path: &PathBuf| {
        let decode = || {
            let name = std::path::absolute(path)?.to_string_lossy().into_owned();
            images::decode_pattern(name, files::read(path)?.into_owned())
        };
        Ok((path.clone(), Arc::new(decode().with_context(|| path.display().to_string())?)))
    };
    let read: HashMap<PathBuf, Arc<Pattern>> = paths.into_par_iter().map(read).collect::<Result<_>>()?;
    let material = material.with_images(|_, source| match source {
        ImageSource::File(path) => read.get(path).cloned().context("an image was not read"),
        ImageSource::Pattern(pattern) => Ok(pattern.clone()),
    })?;
    Vec::from_iter(material.images()).into_par_iter().for_each(|pattern| _ = pattern.pixels());
    Ok(material)
}

/// What one map is to a material. Of two for one channel, the lower rank is taken.
#[derive(Clone, Copy)]
struct Meaning {
    role: Role,
    component: Option<usize>,
    is_inverted: bool,
    rank: u8,
}

/// `qualifiers` are the words that come after it.
fn meanings_of(word: &str, qualifiers: &[String]) -> Vec<Meaning> {
    let plain = |role| Meaning { role, component: None, is_inverted: false, rank: 0 };
    let inverted = |role| Meaning { is_inverted: true, rank: 1, ..plain(role) };
    let is_direct_x = qualifiers.iter().any(|word| word == "dx" || word == "directx");
    vec![match word {
        "color" | "colour" | "col" | "diff" | "diffuse" | "albedo" | "basecolor" | "basecolour" | "basemap"
        | "albedotransparency" => plain(Role::BaseColor),
        "emission" | "emissive" | "emit" => plain(Role::Emissive),
        "rough" | "roughness" => plain(Role::Roughness),
        "gloss" | "glossiness" | "smoothness" => inverted(Role::Roughness),
        "metal" | "metalness" | "metallic" => plain(Role::Metallic),
        "ao" | "occlusion" | "ambientocclusion" => plain(Role::Occlusion),
        "normaldx" => inverted(Role::Normal),
        "nor" | "nrm" | "normal" if is_direct_x => inverted(Role::Normal),
        "nor" | "nrm" | "normal" | "normalgl" => plain(Role::Normal),
        "disp16" => plain(Role::Height),
        "disp" | "displacement" | "height" => Meaning { rank: 1, ..plain(Role::Height) },
        "bump" => Meaning { rank: 2, ..plain(Role::Height) },
        "maskmap" | "metallicsmoothness" => {
            let packed = [(plain(Role::Metallic), 0), (plain(Role::Occlusion), 1)];
            return packed.map(|(meaning, index)| Meaning { component: Some(index), rank: 2, ..meaning }).into();
        }
        "arm" | "orm" | "occlusionroughnessmetallic" => {
            let packed = [Role::Occlusion, Role::Roughness, Role::Metallic].into_iter().enumerate();
            return packed.map(|(index, role)| Meaning { component: Some(index), rank: 2, ..plain(role) }).collect();
        }
        _ => return Vec::new(),
    }]
}

/// Such as `2k`, `16` or `gl`.
fn is_qualifier(word: &str) -> bool {
    let rest = word.trim_start_matches("var").trim_start_matches(|letter: char| letter.is_ascii_digit());
    ["", "k", "bit", "gl", "ogl", "dx", "opengl", "directx", "map"].contains(&rest)
}

/// The images of a folder, each with the words of its name. Those that all begin or end with are left out, so that
/// `metal_plate_spec` is not taken for metal.
fn worded_images(folder: &Path) -> Result<Vec<(PathBuf, Vec<String>)>> {
    let entries = std::fs::read_dir(folder).map_err(files::plain)?.flatten().map(|entry| entry.path());
    let preference = |path: &PathBuf| PATTERNS.iter().position(|known| *known == extension_of(path));
    let is_hidden = |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
    let mut paths: Vec<PathBuf> = entries.filter(|path| preference(path).is_some() && !is_hidden(path)).collect();
    paths.sort_by_cached_key(|path| (preference(path), path.clone()));
    let words_of = |path: &PathBuf| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        Vec::from_iter(
            stem.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from),
        )
    };
    let mut names: Vec<Vec<String>> = paths.iter().map(words_of).collect();
    let differ = |names: &[Vec<String>]| names.iter().any(|name| *name != names[0]);
    let has_two_meanings = |names: &[Vec<String>]| {
        let meaning = |name: &Vec<String>| name.iter().rfind(|word| !is_qualifier(word)).cloned();
        names.iter().any(|name| meaning(name) != meaning(&names[0]))
    };
    while differ(&names) && names.iter().all(|name| name.first() == names[0].first()) && has_two_meanings(&names) {
        names.iter_mut().for_each(|name| _ = name.remove(0));
    }
    // One site ends every name with its workflow.
    let has_workflow =
        |name: &Vec<String>| name.len() > 1 && ["metalness", "specular"].contains(&&*name[name.len() - 1]);
    if names.iter().filter(|name| has_workflow(name)).count() * 2 > names.len().max(2) {
        names.iter_mut().filter(|name| has_workflow(name)).for_each(|name| _ = name.pop());
    }
    // As in `Emission_Color`.
    for name in &mut names {
        if let [.., before, last] = &name[..]
            && before.starts_with("emis")
            && last.starts_with("col")
        {
            name.pop();
        }
    }
    Ok(paths.into_iter().zip(names).collect())
}

/// Names the images of a folder that a material has not taken, but for copies in another format.
pub fn unused_maps(folder: &Path, Recipe(material): &Recipe) -> Option<String> {
    let used = Vec::from_iter(material.images().filter_map(|source| match source {
        ImageSource::File(path) => path.file_stem(),
        ImageSource::Pattern(_) => None,
    }));
    let paths = std::fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    let is_unused = |path: &PathBuf| {
        PATTERNS.contains(&&*extension_of(path)) && path.file_stem().is_some_and(|stem| !used.contains(&stem))
    };
    let mut names =
        Vec::from_iter(paths.filter(is_unused).filter_map(|path| Some(path.file_name()?.display().to_string())));
    names.sort();
    (!names.is_empty()).then(|| format!("{}: these images are not used: {}", folder.display(), names.join(", ")))
}

/// `size` is the metres after which it repeats.
pub fn recipe_of_folder(folder: &Path, size: f32) -> Result<Recipe> {
    recipe_of(folder, size).with_context(|| folder.display().to_string())
}

fn recipe_of(folder: &Path, size: f32) -> Result<Recipe> {
    let images = worded_images(folder)?;
    let mut chosen: BTreeMap<Role, (Meaning, &PathBuf, &[String])> = BTreeMap::new();
    for (path, words) in &images {
        let Some(last) = words.iter().rposition(|word| !is_qualifier(word)) else { continue };
        for meaning in meanings_of(&words[last], &words[last + 1..]) {
            match chosen.get(&meaning.role) {
                Some((other, other_path, subject)) if other.rank == meaning.rank && **subject != words[..last] => {
                    let [one, other] = [other_path, path].map(|path| path.file_name().unwrap_or_default().display());
                    bail!("{one} and {other} are both for {}; give each material a folder", meaning.role.name());
                }
                Some((other, ..)) if other.rank <= meaning.rank => {}
                _ => _ = chosen.insert(meaning.role, (meaning, path, &words[..last])),
            }
        }
    }
    ensure!(!chosen.is_empty(), "it has no image with a name such as *_Color, *_rough or *_NormalGL");
    let value = |(Meaning { role, component, is_inverted, .. }, path, _): (Meaning, &PathBuf, _)| {
        (
            role,
            ChannelValue::Image(Tiling {
                component,
                is_inverted,
                ..Tiling::new(ImageSource::File(path.clone()), size)
            }),
        )
    };
    let mut material = PaintMaterial::of(chosen.into_values().map(value));
    if material.values.contains_key(&Role::BaseColor) {
        // Sites leave out the map of what is no metal.
        material.values.entry(Role::Metallic).or_insert(ChannelValue::Number(0.0));
    }
    if material.values.contains_key(&Role::Normal) && material.values.contains_key(&Role::Height) {
        // The normal map has the same relief in it, which must not count twice.
        material.switched_off.insert(Role::Height);
    }
    Ok(Recipe(material))
}
