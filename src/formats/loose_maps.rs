//! A map for each property, as OBJ and FBX have them, packed as glTF's materials want them.

use std::collections::HashMap;
use std::sync::Arc;

use image::RgbaImage;
use image::imageops::{FilterType, resize};

use crate::material::{Alpha, Image, Map, MapKind, Material};

#[derive(Default)]
pub struct LooseMaps {
    pub color: Option<Map>,
    pub opacity: Option<Map>,
    pub roughness: Option<Map>,
    pub metallic: Option<Map>,
    pub normal: Option<Map>,
    pub emission: Option<Map>,
    pub occlusion: Option<Map>,
}

/// Materials that have the same maps share what is made of them.
#[derive(Default)]
pub struct Packer {
    packed: HashMap<(usize, [Option<*const Image>; 2]), Arc<Image>>,
}

fn has_alpha(image: &Image) -> bool {
    image.pixels.pixels().any(|pixel| pixel[3] < u8::MAX)
}

impl Packer {
    /// The caller keeps the loose images alive.
    pub fn dress(&mut self, material: &mut Material, maps: LooseMaps) {
        let LooseMaps { mut color, opacity, roughness, metallic, normal, emission, occlusion } = maps;
        let factors = &mut material.factors;
        if color.is_some() {
            // Exporters leave any colour at all beside a texture, black included.
            factors.base_color[..3].fill(1.0);
        }
        if let Some(opacity) = &opacity {
            if color.as_ref().is_none_or(|color| !Arc::ptr_eq(&color.image, &opacity.image)) {
                let part = if has_alpha(&opacity.image) { 3 } else { 0 };
                let join = |[red, green, blue, _]: [u8; 4], other: [u8; 4]| [red, green, blue, other[part]];
                color = self.pack(MapKind::BaseColor, [color.as_ref(), Some(opacity)], join);
            }
            let pixels = || color.iter().flat_map(|map| map.image.pixels.pixels());
            let is_soft = pixels().filter(|pixel| (16..240).contains(&pixel[3])).count() * 4 > pixels().count();
            if factors.alpha == Alpha::Opaque && pixels().any(|pixel| pixel[3] < u8::MAX) {
                factors.alpha = if is_soft { Alpha::Blend } else { Alpha::Mask(0.5) };
            }
        }
        for (factor, map) in [(&mut factors.roughness, &roughness), (&mut factors.metallic, &metallic)] {
            *factor = map.as_ref().map_or(*factor, |_| 1.0);
        }
        if emission.is_some() && material.emissive == [0.0; 3] {
            material.emissive = [1.0; 3];
        }
        let join = |rough: [u8; 4], metal: [u8; 4]| [u8::MAX, rough[1], metal[2], u8::MAX];
        let both = self.pack(MapKind::MetallicRoughness, [roughness.as_ref(), metallic.as_ref()], join);
        // Blender writes a normal map as a bump map, which elsewhere is a grey map of heights.
        let is_colored =
            |map: &Map| map.image.pixels.pixels().step_by(97).any(|pixel| pixel[2].abs_diff(pixel[0]) > 32);
        for (kind, map) in MapKind::CORE.into_iter().zip([color, both, normal.filter(is_colored), occlusion, emission])
        {
            material.maps[kind as usize] = map;
        }
    }

    /// At the larger of the two sizes, and laid as the first is. One that is missing is white.
    fn pack(
        &mut self,
        kind: MapKind,
        maps: [Option<&Map>; 2],
        join: impl Fn([u8; 4], [u8; 4]) -> [u8; 4],
    ) -> Option<Map> {
        let (width, height) = maps.iter().flatten().map(|map| map.image.pixels.dimensions()).max()?;
        let make = || {
            let [first, second] =
                maps.map(|map| map.map(|map| resize(&map.image.pixels, width, height, FilterType::Triangle)));
            let at = |image: &Option<RgbaImage>, x, y| image.as_ref().map_or([u8::MAX; 4], |image| image[(x, y)].0);
            let pixels = RgbaImage::from_fn(width, height, |x, y| join(at(&first, x, y), at(&second, x, y)).into());
            Arc::new(Image { pixels, file: None })
        };
        let key = (kind as usize, maps.map(|map| map.map(|map| Arc::as_ptr(&map.image))));
        Some(Map { image: self.packed.entry(key).or_insert_with(make).clone(), ..maps[0].or(maps[1])?.clone() })
    }
}
