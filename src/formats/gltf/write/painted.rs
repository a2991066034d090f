//! A material with its paint baked into new maps.

use std::sync::Arc;

use image::RgbaImage;

use crate::formats::baked::{baked, packed, painted};
use crate::geometry::UV_SETS;
use crate::material::{Alpha, Image, Map, MapKind, Material};
use crate::paint::Role;
use crate::scene::{Object, PaintUvs, Scene};

/// What became of one of an object's material slots.
#[derive(Clone, Copy, Default)]
pub struct Written {
    pub material: usize,
    /// The vertex colours are in the base colour map, under the paint.
    pub is_baked: bool,
    /// Where the paint's own UVs go, if it has any.
    pub paint_set: Option<usize>,
    /// How many UV sets its maps need.
    pub uv_sets: usize,
    /// It has the normal map that its meshes' tangents were made for.
    pub keeps_tangents: bool,
}

pub fn painted_material(scene: &Scene, owner: &Object, index: usize) -> (Material, Written) {
    let slot = &owner.slots[index];
    let mut material =
        Material { factors: owner.properties.finish(slot.material.factors), ..Material::clone(&slot.material) };
    let image = |pixels: RgbaImage| Arc::new(Image { pixels, file: None });
    let of_role = |role: Role| painted(owner, role, index).map(|channel| image(baked(scene, owner, channel, index)));
    let together = packed(scene, owner, index).map(image);
    let has = |role: Role| painted(owner, role, index).is_some();
    let images = MapKind::ALL.map(|kind| match kind {
        MapKind::BaseColor => of_role(Role::BaseColor),
        MapKind::MetallicRoughness => together.clone().filter(|_| has(Role::Roughness) || has(Role::Metallic)),
        MapKind::Normal => of_role(Role::Normal),
        MapKind::Occlusion => together.clone().filter(|_| has(Role::Occlusion)),
        MapKind::Emissive => of_role(Role::Emissive),
    });
    // The lowest set that no remaining map needs, because many programs read only the first.
    let kept =
        || material.maps.iter().zip(&images).filter(|(_, image)| image.is_none()).filter_map(|(map, _)| map.as_ref());
    let free_set = (0..UV_SETS).find(|set| kept().all(|map| map.uv_set != *set)).unwrap_or(UV_SETS);
    let paint_set = (slot.paint_uvs == Some(PaintUvs::New) && images.iter().any(Option::is_some)).then_some(free_set);
    let keeps_tangents = slot.material.map(MapKind::Normal).is_some() && images[MapKind::Normal as usize].is_none();
    let is_baked = images[MapKind::BaseColor as usize].is_some();
    for (kind, image) in MapKind::ALL.into_iter().zip(images).filter_map(|(kind, image)| Some((kind, image?))) {
        match kind {
            MapKind::BaseColor
                if material.factors.alpha == Alpha::Opaque && image.pixels.pixels().any(|pixel| pixel[3] < 128) =>
            {
                (material.factors.base_color, material.factors.alpha) = ([1.0; 4], Alpha::Mask(0.5));
            }
            MapKind::BaseColor => material.factors.base_color = [1.0; 4],
            MapKind::MetallicRoughness => (material.factors.metallic, material.factors.roughness) = (1.0, 1.0),
            MapKind::Normal => material.normal_scale = 1.0,
            MapKind::Occlusion => material.occlusion_strength = 1.0,
            MapKind::Emissive => material.emissive = [1.0; 3],
        }
        material.maps[kind as usize] = Some(match (paint_set, slot.material.map(MapKind::BaseColor)) {
            (None, Some(base)) => Map { image, ..base.clone() },
            (set, _) => Map { uv_set: set.unwrap_or(0), ..Map::new(image) },
        });
    }
    let uv_sets = material.maps.iter().flatten().map(|map| map.uv_set + 1).max().unwrap_or(0);
    (material, Written { material: 0, is_baked, paint_set, uv_sets, keeps_tangents })
}
