//! Putting a newer version of a model in the place of the one that the scene has.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::{CanvasRequest, Model, Object, ObjectId, PaintUvs, Scene};
use crate::geometry::{Mesh, Surface};
use crate::jobs::Progress;
use crate::paint::{Atlas, PaintStack, Piece, Projection, Raster, Role};
use crate::scene::canvas;
use crate::scene::{links, udim};

pub struct Reloaded {
    /// The old id and the new, of the object and then of its twins.
    pub successors: Vec<[ObjectId; 2]>,
    /// The share of its paint for which the new model has no surface.
    pub lost: f32,
}

/// The object keeps its place, its keys, its layers and what is attached to it, and so do its twins.
pub fn reload(scene: &mut Scene, id: ObjectId, model: &Model, progress: &Progress) -> Result<Reloaded> {
    let before = scene.clone();
    let old = before.get(id).context("the object is gone")?;
    let new = replace_model(scene, old, model);
    let mut reloaded = Reloaded { successors: vec![[id, new]], lost: 0.0 };
    if old.is_painted() && scene.parts_within(new).is_empty() {
        reloaded.lost = 1.0;
    }
    if let Some(channel) = old.paint.channels.first().filter(|_| !scene.parts_within(new).is_empty()) {
        let mut request = CanvasRequest {
            resolution: channel.sizes.iter().flatten().max().copied(),
            ..CanvasRequest::of(&channel.name)
        };
        // UVs that the user chose to replace are replaced again.
        request.uv =
            old.slots.iter().all(|slot| slot.paint_uvs == Some(PaintUvs::New)).then_some(super::UvChoice::Unwrap);
        // So are the tiles that it had, or its one image for them all.
        if old.slots.iter().any(|slot| slot.udim.is_some()) {
            _ = udim::split(scene, new, Some(super::UvChoice::Udim));
        } else {
            request.keeps_slots = true;
        }
        canvas::adopt(scene, &canvas::prepare_canvas(scene, new, &request, progress)?)?;
        let carried;
        (carried, reloaded.lost) =
            carry_paint((&before, old), (scene, scene.get(new).context("the object is gone")?), progress)?;
        scene.edit(new).context("the object is gone")?.paint = Arc::new(carried);
    }
    for old_twin in links::twins(&before, old) {
        let twin = replace_model(scene, old_twin, model);
        reloaded.successors.push([old_twin.id, twin]);
        if scene.get(new).is_some_and(|new| new.slots.iter().any(|slot| slot.udim.is_some())) {
            udim::split(scene, twin, Some(super::UvChoice::Udim))?;
        }
        links::link(scene, twin, new)?;
    }
    Ok(reloaded)
}

fn replace_model(scene: &mut Scene, old: &Object, model: &Model) -> ObjectId {
    let parent = scene.get(old.id).and_then(|now| now.parent);
    let names: HashMap<ObjectId, String> =
        scene.members(old.id).iter().map(|member| (member.id, member.name().into())).collect();
    let place = scene.index_of(old.id);
    scene.objects.retain(|object| object.owner() != old.id);
    let others = scene.objects.len();
    let new = scene.add(old.properties.clone(), Some(Arc::new(model.clone())));
    let added = scene.objects.len() - others;
    scene.objects.move_last_to(added, place.unwrap_or(others));
    let successors: HashMap<String, ObjectId> =
        scene.members(new).iter().map(|member| (member.name().into(), member.id)).collect();
    for object in scene.objects.iter_mut() {
        if let Some(name) = object.parent.and_then(|parent| names.get(&parent)) {
            Arc::make_mut(object).parent = Some(successors.get(name).copied().unwrap_or(new));
        }
    }
    if let Some(object) = scene.edit(new) {
        object.parent = parent;
    }
    new
}

fn has_same_uvs(these: &[Piece], those: &[Piece]) -> bool {
    fn corners(pieces: &[Piece]) -> impl Iterator<Item = Option<&crate::geometry::Vec2>> {
        let meshes = pieces.iter().map(|piece| -> &Mesh { &piece.mesh });
        meshes.flat_map(|mesh| mesh.triangles.iter().flatten().map(|&vertex| mesh.paint_uvs.get(vertex as usize)))
    }
    corners(these).eq(corners(those))
}

/// A material whose UVs are as they were keeps its pixels. Any other takes the paint of the nearest old surface, once the
/// two models are laid over each other. Also returns the share that is lost.
fn carry_paint(
    (before, old): (&Scene, &Object),
    (after, new): (&Scene, &Object),
    progress: &Progress,
) -> Result<(PaintStack, f32)> {
    let texture_sets = |scene: &Scene, owner: &Object| {
        (0..owner.slots.len()).map(|slot| canvas::pieces(scene, owner.id, slot)).collect::<Vec<_>>()
    };
    let (from, mut to) = (texture_sets(before, old), texture_sets(after, new));
    let merged = |sets: &[Vec<Piece>]| Mesh::merged(sets.iter().flatten().map(|piece| (&*piece.mesh, piece.placed)));
    let projection = Projection::new(&from);
    let to_old = projection.fit(&merged(&to));
    to.iter_mut().flatten().for_each(|piece| piece.placed = to_old * piece.placed);
    // For each new material, the old one that it follows.
    let forebear = |slot: usize| {
        let is_namesake = |index: &usize| old.slots.get(*index).is_some_and(|old| old.name() == new.slots[slot].name());
        std::iter::once(slot).chain(0..old.slots.len()).find(is_namesake).unwrap_or(slot.min(old.slots.len() - 1))
    };
    let mut stack = PaintStack::clone(&old.paint);
    let mask_sizes = stack.finest_sizes();
    stack.remake_rasters(|channel, layers| {
        let (role, old_sizes) = channel.as_ref().map_or((Role::Free, &mask_sizes), |own| (own.role, &own.sizes));
        let sizes: Vec<[u32; 2]> = (0..to.len()).map(|slot| old_sizes[forebear(slot)]).collect();
        let mut carried = vec![Vec::new(); layers.len()];
        for (slot, pieces) in to.iter().enumerate() {
            let rasters = if has_same_uvs(&from[forebear(slot)], pieces) {
                layers.iter().map(|rasters| rasters[forebear(slot)].clone()).collect()
            } else {
                let layers: Vec<&[Arc<Raster>]> = layers.iter().map(Vec::as_slice).collect();
                projection.lay(&layers, role, &Atlas::shared(pieces.clone(), sizes[slot]), progress)?
            };
            carried.iter_mut().zip(rasters).for_each(|(layer, raster)| layer.push(raster));
        }
        layers.swap_with_slice(&mut carried);
        channel.into_iter().for_each(|channel| channel.sizes.clone_from(&sizes));
        Ok(())
    })?;
    let to_new = to_old.inverse().unwrap_or_default();
    stack.layers.visit_mut(|layer| {
        if let Some(decal) = &mut layer.decal {
            decal.frame = to_new * decal.frame;
        }
    });

    let (newer, mut areas) = (Surface::new(&merged(&to)), [0.0; 2]);
    let channels = old.paint.channels.iter().filter(|channel| channel.role != Role::Height);
    for (channel, (slot, pieces)) in channels.flat_map(|channel| from.iter().enumerate().map(move |set| (channel, set)))
    {
        let sheets = old.paint.layers.all().filter_map(|layer| layer.sheet(channel.id)?.rasters.get(slot));
        let rasters: Vec<&Raster> = sheets.map(|raster| &**raster).filter(|raster| !raster.is_empty()).collect();
        if !rasters.is_empty() {
            let [lost, all] =
                projection.lost_area(&rasters, &Atlas::shared(pieces.clone(), channel.sizes[slot]), newer.as_ref());
            let is_kept = to.iter().enumerate().any(|(new, own)| forebear(new) == slot && has_same_uvs(pieces, own));
            areas = [areas[0] + if is_kept { 0.0 } else { lost }, areas[1] + all];
        }
    }
    Ok((stack, areas[0] / areas[1].max(f32::MIN_POSITIVE)))
}
