//! MTL files, read as metallic-roughness materials.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::formats::files;
use crate::material::{Alpha, Image, Map, MapKind, Material};

/// The materials of all of a model's MTL files, in the order that tobj numbers them.
pub struct Library<'a> {
    materials: Vec<(tobj::Material, PathBuf)>,
    images: HashMap<PathBuf, Option<Arc<Image>>>,
    warnings: &'a mut Vec<String>,
}

impl<'a> Library<'a> {
    pub fn new(warnings: &'a mut Vec<String>) -> Self {
        Self { materials: Vec::new(), images: HashMap::new(), warnings }
    }

    /// A file that cannot be read is a warning, and has no materials.
    pub fn load(&mut self, path: &Path) -> (Vec<tobj::Material>, HashMap<String, usize>) {
        let parse = |text: String| {
            let uncommented = |line: &'_ str| line.split(" #").next().unwrap_or_default().to_owned() + "\n";
            Ok(tobj::load_mtl_buf(&mut text.lines().map(uncommented).collect::<String>().as_bytes())?)
        };
        let loaded = files::read_text(path).and_then(parse).unwrap_or_else(|error| {
            self.warnings.push(format!("its materials are left out: cannot read {}: {error:#}", path.display()));
            Default::default()
        });
        self.materials.extend(loaded.0.iter().map(|material| (material.clone(), path.to_owned())));
        loaded
    }

    pub fn material(&mut self, index: Option<usize>) -> Material {
        let mut material = Material::default();
        let Some((source, path)) = index.and_then(|index| self.materials.get(index)).cloned() else { return material };
        let base = source.diffuse_texture.and_then(|statement| self.map(&path, &statement));
        // Exporters leave any colour at all beside a texture, black included.
        let [red, green, blue] = source.diffuse.filter(|_| base.is_none()).unwrap_or([1.0; 3]);
        let opacity = source.dissolve.unwrap_or(1.0).clamp(0.0, 1.0);
        let number = |key: &str| source.unknown_param.get(key)?.parse::<f32>().ok();
        // The inverse of the mapping that Blender's exporter uses.
        let from_shininess = source.shininess.map(|shininess| 1.0 - (shininess.clamp(0.0, 1000.0) / 1000.0).sqrt());
        material.name = source.name.clone();
        material.factors.base_color = [red, green, blue, opacity];
        material.factors.alpha = if opacity < 1.0 { Alpha::Blend } else { Alpha::Opaque };
        material.factors.roughness = number("Pr").or(from_shininess).unwrap_or(material.factors.roughness);
        material.factors.metallic = number("Pm").unwrap_or(0.0);
        material.emissive = source.emissive.unwrap_or_default();
        material.maps[MapKind::BaseColor as usize] = base;
        material
    }

    /// A statement is options, each a dash and its values, and then a file name that may hold spaces.
    fn map(&mut self, holder: &Path, statement: &str) -> Option<Map> {
        let mut name = statement.trim();
        let mut options: Vec<(&str, Vec<f32>)> = Vec::new();
        while let Some((word, rest)) = name.split_once(char::is_whitespace) {
            match (word.parse::<f32>(), options.last_mut()) {
                (Ok(value), Some((_, values))) => values.push(value),
                (_, Some(_)) if matches!(word, "on" | "off") => {}
                _ if word.starts_with('-') => options.push((word, Vec::new())),
                _ => break,
            }
            name = rest.trim_start();
        }
        let image = self.images.entry(files::beside(holder, name.trim_matches('"'))).or_insert_with_key(|path| {
            let image = files::read(path).and_then(|bytes| files::decode_image(&bytes));
            image
                .map_err(|error| self.warnings.push(format!("a texture is left out: {name}: {error:#}")))
                .ok()
                .map(Arc::new)
        });
        let pair = |key: &str, default: f32| {
            let values = options.iter().find(|(option, _)| *option == key).map(|(_, values)| values);
            [0, 1].map(|axis| values.and_then(|values| values.get(axis).copied()).unwrap_or(default))
        };
        let (scale, [right, up]) = (pair("-s", 1.0), pair("-o", 0.0));
        Some(Map { scale: scale.into(), offset: [right, 1.0 - scale[1] - up].into(), ..Map::new(image.clone()?) })
    }
}
