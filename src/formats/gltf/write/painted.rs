//! A material with its paint baked into new maps.

use std::sync::Arc;

use image::RgbaImage;

use crate::formats::baker::{Baker, PACKED_ROLES};
use crate::geometry::UV_SETS;
use crate::material::{Alpha, Image, Map, MapKind, Material};
use crate::paint::Role;
use crate::scene::PaintUvs;

/// What the meshes of one slot must have, for its material in any variant.
#[derive(Clone, Copy, Default)]
pub struct MeshNeeds {
    /// The vertex colours are in the base colour map, under the paint.
    pub is_baked: bool,
    /// Where the paint's own UVs go, if it has any.
    pub paint_set: Option<usize>,
    /// How many UV sets its maps need.
    pub uv_sets: usize,
    /// It still has what its meshes' tangents were made for.
    pub keeps_tangents: bool,
}

/// In the variant that the owner wears. What it needs is added to `needs`. `color` takes the place of the baked base colour.
pub fn painted_material(baker: &Baker, color: Option<RgbaImage>, needs: &mut MeshNeeds) -> Material {
    let (owner, index) = (baker.owner, baker.slot);
    let (slot, worn) = (&owner.slots[index], owner.material(index));
    let mut material = Material { factors: owner.properties.finish(worn.factors), ..Material::clone(worn) };
    material.name += &slot.ending();
    let image = |pixels: RgbaImage| Arc::new(Image { pixels, file: None });
    let has = |role: Role| baker.painted(role).is_some();
    let color = color.or_else(|| baker.painted(Role::BaseColor).map(|channel| baker.channel(channel))).map(image);
    let together = baker.painted_size(&PACKED_ROLES).map(|size| image(baker.packed(size)));
    let normals = baker.painted_size(&[Role::Normal, Role::Height]).map(|size| {
        // Height is no reason to blur the model's own normal map.
        let own = worn.map(MapKind::Normal).filter(|_| has(Role::Height) && slot.paint_uvs == Some(PaintUvs::Own));
        image(baker.normals(own.map_or(size, |map| size.max(map.image.pixels.dimensions().into()))))
    });
    let emission = baker.painted_size(&[Role::Emissive]).map(|size| baker.emission(size));
    let (glow, strength) = emission.map_or((None, 1.0), |(pixels, strength)| (Some(image(pixels)), strength));
    let images = MapKind::all().map(|kind| match kind {
        MapKind::BaseColor => color.clone(),
        MapKind::MetallicRoughness => together.clone().filter(|_| has(Role::Roughness) || has(Role::Metallic)),
        MapKind::Normal => normals.clone(),
        MapKind::Occlusion => together.clone().filter(|_| has(Role::Occlusion)),
        MapKind::Emissive => glow.clone(),
        _ => None,
    });
    // The lowest set that no remaining map needs, because many programs read only the first.
    let maps = || slot.material.with_variants().flat_map(|material| material.maps.iter().zip(&images));
    let kept = || maps().filter(|(_, image)| image.is_none()).filter_map(|(map, _)| map.as_ref());
    let free_set = (0..UV_SETS).find(|set| kept().all(|map| map.uv_set != *set)).unwrap_or(UV_SETS);
    let paint_set = (slot.paint_uvs == Some(PaintUvs::New) && images.iter().any(Option::is_some)).then_some(free_set);
    needs.paint_set = paint_set;
    needs.is_baked = images[MapKind::BaseColor as usize].is_some();
    // A painted normal map has the axes of the paint's UVs, for which other programs must work out their own.
    needs.keeps_tangents = images[MapKind::Normal as usize].is_none();
    for (kind, image) in MapKind::all().into_iter().zip(images).filter_map(|(kind, image)| Some((kind, image?))) {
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
            MapKind::Emissive => material.emissive = [strength; 3],
            _ => {}
        }
        material.maps[kind as usize] = Some(match (paint_set, slot.material.map(MapKind::BaseColor)) {
            (None, Some(base)) => Map { image, ..base.clone() },
            (set, _) => Map { uv_set: set.unwrap_or(0), ..Map::new(image) },
        });
    }
    needs.uv_sets = material.maps.iter().flatten().map(|map| map.uv_set + 1).fold(needs.uv_sets, usize::max);
    material
}
