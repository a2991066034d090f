//! MTL files, read as metallic-roughness materials.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::formats::stage::Stage;
use crate::formats::{files, images};
use crate::material::{Alpha, Image, Map, MapKind, Material};

/// The materials of all of a model's MTL files, by name, each with its file.
pub struct Library<'a> {
    materials: HashMap<String, (tobj::Material, PathBuf)>,
    /// By the file that names each, and that name.
    images: HashMap<(PathBuf, String), Arc<Image>>,
    warnings: &'a mut Vec<String>,
}

impl<'a> Library<'a> {
    pub fn new(warnings: &'a mut Vec<String>) -> Self {
        Self { materials: HashMap::new(), images: HashMap::new(), warnings }
    }

    /// `names` is one file's name, which may hold spaces, or several. A file that cannot be read is a warning.
    pub fn load(&mut self, model: &Path, names: &str) {
        let is_list = names.split_whitespace().all(|name| name.to_lowercase().ends_with(".mtl"));
        for name in if is_list { names.split_whitespace().collect() } else { vec![names.trim_matches('"')] } {
            if let Err(error) = files::find_beside(model, name).and_then(|path| self.read(path)) {
                self.warnings.push(format!("its materials are left out: cannot read {name}: {error:#}"));
            }
        }
    }

    fn read(&mut self, path: PathBuf) -> Result<()> {
        // A colour may be one number, for a grey, and tobj panics on any but three.
        let plain = |line: &str| {
            let line = line.split(" #").next().unwrap_or_default();
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [key @ ("Ka" | "Kd" | "Ks" | "Ke"), grey] => format!("{key} {grey} {grey} {grey}\n"),
                ["Ka" | "Kd" | "Ks" | "Ke"] | ["Ka" | "Kd" | "Ks" | "Ke", _, _] => String::new(),
                _ => format!("{line}\n"),
            }
        };
        let (materials, _) = tobj::load_mtl_buf(
            &mut files::read_text(&path)?.split(['\n', '\r']).map(plain).collect::<String>().as_bytes(),
        )?;
        self.materials.extend(materials.into_iter().map(|material| (material.name.clone(), (material, path.clone()))));
        Ok(())
    }

    /// Reads the images of these materials. One that cannot be read is a warning.
    pub fn read_images<'n>(&mut self, names: impl Iterator<Item = &'n str>, stage: Stage) -> Result<()> {
        let mut wanted = BTreeSet::new();
        for (source, holder) in names.filter_map(|name| self.materials.get(name)) {
            let statements = map_statements(source).into_iter().flatten();
            wanted.extend(statements.map(|statement| (holder.clone(), statement.file.to_owned())));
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

    pub fn material(&self, name: Option<&str>) -> Material {
        let mut material = Material { name: name.unwrap_or("material").into(), ..Material::default() };
        let Some((source, path)) = name.and_then(|name| self.materials.get(name)) else { return material };
        let share = |value: f32| if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) };
        let [base, bumps] = map_statements(source).map(|statement| self.map(path, &statement?));
        // Exporters leave any colour at all beside a texture, black included.
        let [red, green, blue] = source.diffuse.filter(|_| base.is_none()).unwrap_or([1.0; 3]).map(share);
        let opacity = share(source.dissolve.unwrap_or(1.0));
        let number = |key: &str| source.unknown_param.get(key)?.parse::<f32>().ok().map(share);
        // The inverse of the mapping that Blender's exporter uses.
        let from_shininess = source.shininess.map(|shininess| 1.0 - share(shininess / 1000.0).sqrt());

        material.factors.base_color = [red, green, blue, opacity];
        material.factors.alpha = if opacity < 1.0 { Alpha::Blend } else { Alpha::Opaque };
        material.factors.roughness = number("Pr").or(from_shininess).unwrap_or(material.factors.roughness);
        material.factors.metallic = number("Pm").unwrap_or(0.0);
        material.emissive = source.emissive.unwrap_or_default().map(|glow| share(glow / 1e3) * 1e3);
        if source.dissolve_texture.is_some() && base.is_some() && opacity == 1.0 {
            material.factors.alpha = Alpha::Mask(0.5);
        }
        material.maps[MapKind::BaseColor as usize] = base;
        // Blender writes a normal map as `map_Bump`, which elsewhere is a grey map of heights.
        material.maps[MapKind::Normal as usize] =
            bumps.filter(|map| map.image.pixels.pixels().step_by(97).any(|pixel| pixel[2].abs_diff(pixel[0]) > 32));
        material
    }

    fn map(&self, holder: &Path, statement: &MapStatement) -> Option<Map> {
        let image = self.images.get(&(holder.to_owned(), statement.file.into()))?;
        let (scale, [right, up]) = (statement.pair("-s", 1.0), statement.pair("-o", 0.0));
        Some(Map { scale: scale.into(), offset: [right, 1.0 - scale[1] - up].into(), ..Map::new(image.clone()) })
    }
}

/// Of the colour and of the normals.
fn map_statements(source: &tobj::Material) -> [Option<MapStatement<'_>>; 2] {
    [source.diffuse_texture.as_ref(), source.unknown_param.get("norm").or(source.normal_texture.as_ref())]
        .map(|text| text.map(|text| MapStatement::parse(text)))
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
