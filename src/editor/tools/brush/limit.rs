//! Choosing the islands and faces that strokes are limited to.

use std::sync::Arc;

use super::cursor;
use crate::editor::tools::{ACCENT, Workbench};
use crate::geometry::{Ray, Vec3};
use crate::input::Pointer;
use crate::paint::{Extent, Piece};
use crate::render::Overlay;
use crate::scene::{ObjectId, Picked};

/// Takes in or leaves out what is under the pointer. `is_adding` is settled by the first that a press meets, and returned.
pub fn choose(bench: &mut Workbench, picked: Picked, pointer: &Pointer, is_adding: Option<bool>) -> Option<bool> {
    let (scene, brushes) = (&bench.project.document.scene, &mut bench.brushes);
    // A hand's touch has no triangle, so it becomes a short ray.
    let onto = Ray::new(picked.point + picked.normal * pointer.reach, -picked.normal);
    let by_ray = || bench.simulation.layout().pick(scene, &onto, |object| object.id == picked.object)?.triangle;
    let ((index, triangle), owner) = (picked.triangle.or_else(by_ray)?, scene.get(picked.object)?.owner());
    let (_, part, placed) =
        scene.parts_within(owner).into_iter().filter(|(node, ..)| node.id == picked.object).nth(index)?;
    let (piece, is_flat) = (Piece { mesh: part.mesh.clone(), placed }, brushes.in_hand().fill == Extent::Face);
    let mut region =
        brushes.limit.take().filter(|(own, _)| *own == owner).map(|(_, region)| region).unwrap_or_default();
    let was_chosen = region.has(&piece, triangle);
    let is_adding = is_adding.unwrap_or(!was_chosen);
    if was_chosen != is_adding {
        Arc::make_mut(&mut region).set(&piece, triangle, is_flat, is_adding);
    }
    brushes.limit = (!region.is_empty()).then_some((owner, region));
    Some(is_adding)
}

/// The outline of the limit, and where a clone takes its paint from.
pub fn draw(bench: &Workbench, overlay: &mut Overlay) {
    if let Some((owner, region)) = bench.brushes.limit.as_ref().filter(|(owner, _)| bench.scene().get(*owner).is_some())
    {
        let (placement, posed) = (bench.layout().placement(*owner), posed_vertices(bench, *owner));
        let seen = |end: Vec3| placement.point(*posed.get(&key_of(end)).unwrap_or(&end));
        region.outline.iter().for_each(|ends| overlay.line(ends.map(seen), ACCENT.linear(1.0), 2.0));
    }
    if let Some(source) = bench.brushes.clone_source() {
        let (eye, size) = (bench.eye(), bench.gaze().handle_size(source) * 2.0);
        let near = source + (eye.position - source).cap_magnitude(size * 2.0);
        [eye.right(), eye.up()]
            .into_iter()
            .for_each(|way| cursor::outline(overlay, &[near - way * size, near + way * size]));
    }
}

fn key_of(point: Vec3) -> [u32; 3] {
    point.map(|along| (along + 0.0).to_bits()).into()
}

/// Where each vertex of a model is in its pose, by where it is at rest. Empty if it is at rest.
fn posed_vertices(bench: &Workbench, owner: ObjectId) -> foldhash::HashMap<[u32; 3], Vec3> {
    let mut places = foldhash::HashMap::default();
    let Some(stance) = bench.layout().stance(owner) else { return places };
    for (node, part, at_rest) in bench.scene().parts_within(owner) {
        if let Some((posed, placed)) = stance.surface(node.id, &part.mesh) {
            let pairs = part.mesh.positions.iter().zip(&posed.positions);
            places.extend(pairs.map(|(from, to)| (key_of(at_rest.point(*from)), placed.point(*to))));
        }
    }
    places
}
