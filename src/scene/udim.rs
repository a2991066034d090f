//! UDIM: a material whose UVs lie in several unit squares becomes a texture set for each.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::{ObjectId, Part, Scene, Slot, UvChoice};
use crate::geometry::{Mesh, Vec2};
use crate::material::MapKind;

/// A triangle may reach this far out of its tile.
const LEEWAY: f32 = 1e-3;

/// The tile of each triangle, numbered from 1001 in rows of ten; `None` unless each keeps to one.
fn tiles_of(mesh: &Mesh, slot: &Slot) -> Option<Vec<u16>> {
    let uvs = slot.material.map(MapKind::BaseColor).map_or_else(|| mesh.uvs[0].clone(), |base| base.uvs_on(mesh));
    let tile = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| uvs.get(vertex as usize));
        let corners = [*a?, *b?, *c?];
        let first = (corners.iter().sum::<Vec2>() / 3.0).map(f32::floor);
        let is_within = |uv: &Vec2| (uv - first).iter().all(|along| (-LEEWAY..=1.0 + LEEWAY).contains(along));
        // V runs down an image, and the rows run up.
        let is_numbered = (0.0..10.0).contains(&first.x) && (-99.0..=0.0).contains(&first.y);
        (is_numbered && corners.iter().all(is_within)).then_some((1001.0 + first.x - first.y * 10.0) as u16)
    };
    mesh.triangles.iter().map(tile).collect()
}

/// For each part with this material, its triangles' tiles. `None` unless there are several.
fn tiles_in_slot(scene: &Scene, owner: ObjectId, index: usize, slot: &Slot) -> Option<Vec<Vec<u16>>> {
    let parts = scene.parts_within(owner).into_iter().filter(|(_, part, _)| part.slot == index);
    let tiles: Vec<Vec<u16>> = parts.map(|(_, part, _)| tiles_of(&part.mesh, slot)).collect::<Option<_>>()?;
    let first = *tiles.iter().flatten().next()?;
    tiles.iter().flatten().any(|tile| *tile != first).then_some(tiles)
}

/// Unasked, it splits only a material that has neither paint nor maps. One image that serves several squares means that its
/// islands were moved out of each other's way, and share their texels on purpose.
pub fn split(scene: &mut Scene, owner: ObjectId, choice: Option<UvChoice>) -> Result<()> {
    let slots = scene.get(owner).filter(|root| root.is_model).map(|root| root.slots.clone()).unwrap_or_default();
    for (index, slot) in slots.iter().enumerate() {
        let is_wanted = match choice {
            Some(UvChoice::Udim) => true,
            Some(UvChoice::Unwrap) => false,
            _ => slot.paint_uvs.is_none() && slot.material.images().next().is_none(),
        };
        if let Some(tiles) = is_wanted.then(|| tiles_in_slot(scene, owner, index, slot)).flatten() {
            split_slot(scene, owner, index, tiles)?;
        }
    }
    let has_tiles = scene.get(owner).is_some_and(|root| root.slots.iter().any(|slot| slot.udim.is_some()));
    if choice == Some(UvChoice::Udim) && !has_tiles {
        bail!("its UVs do not lie in several UDIM tiles");
    }
    Ok(())
}

/// Not with `edit`, because this does not make a model differ from its file.
fn split_slot(scene: &mut Scene, owner: ObjectId, index: usize, tiles: Vec<Vec<u16>>) -> Result<()> {
    let (first, count) = (scene.index_of(owner).context("the object is gone")?, scene.members(owner).len());
    let root = Arc::make_mut(&mut scene.objects[first]);
    let mut slots: BTreeMap<u16, usize> = tiles.iter().flatten().map(|tile| (*tile, index)).collect();
    for (tile, slot) in slots.iter_mut().skip(1) {
        *slot = root.slots.len();
        root.slots.push(Slot { udim: Some(*tile), ..root.slots[index].clone() });
        Arc::make_mut(&mut root.paint).copy_texture_set(index)?;
    }
    root.slots[index].udim = slots.keys().next().copied();
    let mut tiles = tiles.into_iter();
    for member in &mut scene.objects[first..first + count] {
        let pieces = |part: &Part| {
            let Some(tiles) = (part.slot == index).then(|| tiles.next()).flatten() else { return vec![part.clone()] };
            let in_tile = |(tile, &slot): (&u16, &usize)| {
                let triangles = part.mesh.triangles.iter().zip(&tiles).filter(|(_, own)| *own == tile);
                let mesh = part.mesh.with_only(triangles.map(|(triangle, _)| *triangle));
                mesh.surface().is_some().then(|| Part { mesh: Arc::new(mesh), slot })
            };
            slots.iter().filter_map(in_tile).collect()
        };
        Arc::make_mut(member).parts = member.parts.iter().flat_map(pieces).collect();
    }
    Ok(())
}
