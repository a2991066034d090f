//! What the pointer has before a drag begins: a handle, a force handle, an object or nothing.

use std::cell::LazyCell;

use super::drag::{Drag, Lever};
use super::force_handle::{ForceHandle, ForceHandleDrag};
use super::handle::Frame;
use super::marquee::{Marquee, marker_under, start_figure_under};
use super::mover::Mover;
use super::{Grabbable, State};
use crate::editor::project::Selection;
use crate::editor::tools::{Remark, Workbench};
use crate::geometry::Vec3;
use crate::input::Pointer;
use crate::scene::{EditKind, Object, ObjectId, hierarchy, player};

/// How many times its drawn size a handle is to a ray, and how many once it is hovered, so that a trembling hand keeps it.
const GRIP: [f32; 2] = [1.8, 2.6];

/// The frame's handles where they are drawn, but for those that would take a press which is meant for the object.
fn handles_clear_of_body(bench: &Workbench, frame: &Frame, pointer: &Pointer) -> Vec<(Grabbable, Vec3)> {
    let is_touched = |point: Vec3| pointer.tip.is_some_and(|tip| (tip - point).norm() <= pointer.reach * 1.4);
    let is_selected = |object: &Object| bench.project.selection.covers(bench.scene(), object.id);
    let body = LazyCell::new(|| bench.under(&Pointer { tip: None, ..*pointer }, false, is_selected));
    // What lies behind the object is taken only by a pointer that is right on it.
    let is_behind = |point: Vec3| {
        let passing = pointer.miss(point).filter(|(_, miss)| (0.3..=GRIP[1]).contains(miss));
        passing
            .is_some_and(|(along, _)| body.is_some_and(|body| along > body.distance + pointer.handle_size(point) * 2.0))
    };
    let is_clear = |point: Vec3| is_touched(point) || !frame.is_over_middle(point, pointer) && !is_behind(point);
    let clear = frame.handles(pointer).filter(|(_, point)| is_clear(*point));
    clear.map(|(handle, point)| (Grabbable::Handle(handle), point)).collect()
}

/// Handles that stand clear of a small box still answer to a pointer that is dead on their true places.
fn handles_met_exactly(frame: &Frame, pointer: &Pointer) -> Vec<(Grabbable, Vec3)> {
    let misses_by = |point: Vec3| pointer.miss(point).map_or(f32::MAX, |(_, miss)| miss);
    let true_places = frame.handles(pointer).map(|(handle, _)| (Grabbable::Handle(handle), frame.at(handle.0)));
    true_places.filter(|(_, point)| misses_by(*point) < 0.02 && misses_by(frame.at(Vec3::zeros())) > 1.0).collect()
}

fn find_grip(bench: &Workbench, pointer: &Pointer, hovered: Option<Grabbable>) -> Option<(Grabbable, Vec3, Lever)> {
    let (scene, selection) = (bench.scene(), &bench.project.selection);
    let frame = Frame::around(scene, bench.layout(), selection)?;
    let mut grips = handles_clear_of_body(bench, &frame, pointer);
    for mover in Mover::all(bench, &frame, pointer) {
        grips.extend(mover.grips().map(|point| (Grabbable::Mover(mover), point)));
    }
    grips.extend(handles_met_exactly(&frame, pointer));
    for force_handle in ForceHandle::all(scene, bench.simulation.world(), selection) {
        grips.push((Grabbable::ForceHandle(force_handle), force_handle.point()));
    }
    nearest_grip(&frame, &grips, pointer, hovered)
}

/// The grip nearest to a hand's tip; or else the first on the ray, where one that is really met comes before one
/// that is only passed closely.
pub fn nearest_grip(
    frame: &Frame,
    grips: &[(Grabbable, Vec3)],
    pointer: &Pointer,
    hovered: Option<Grabbable>,
) -> Option<(Grabbable, Vec3, Lever)> {
    let is_hovered = |grip: &Grabbable| match (grip, &hovered) {
        (Grabbable::Handle(a), Some(Grabbable::Handle(b))) => a == b,
        (Grabbable::ForceHandle(a), Some(Grabbable::ForceHandle(b))) => a.is_same(b),
        (Grabbable::Mover(a), Some(Grabbable::Mover(b))) => a.constraint == b.constraint,
        _ => false,
    };
    let touch = |&(grip, point): &(Grabbable, Vec3)| {
        let (tip, reach) = (pointer.tip?, pointer.reach.min(frame.room(pointer).max() * 0.4));
        let gap = (point - tip).norm();
        (gap <= reach * if is_hovered(&grip) { 1.4 } else { 1.0 }).then_some(((0, gap), (grip, point, Lever::Tip(tip))))
    };
    let aim = |&(grip, point): &(Grabbable, Vec3)| {
        let (along, miss) = pointer.miss(point).filter(|(_, miss)| *miss <= GRIP[usize::from(is_hovered(&grip))])?;
        Some((if miss <= 1.0 { (1, along) } else { (2, miss) }, (grip, point, Lever::Ray(pointer.ray?))))
    };
    let ranked = grips.iter().filter_map(|grip| touch(grip).or_else(|| aim(grip)));
    ranked.min_by_key(|((class, measure), _)| (*class, measure.to_bits())).map(|(_, found)| found)
}

pub fn hover(bench: &Workbench, pointer: &Pointer, hovered: Option<Grabbable>) -> State {
    let found = find_grip(bench, pointer, hovered).filter(|_| !pointer.modifiers.straight);
    found.map_or(State::Idle, |(grip, ..)| State::Hovering(grip))
}

/// What a hand touches comes before what its ray meets, and a marker before the surface behind it.
fn find_object(bench: &Workbench, pointer: &Pointer) -> Option<(ObjectId, Vec3, Lever)> {
    let scene = bench.scene();
    let find = |pointer: Pointer| {
        let surface = bench.under(&pointer, true, |object: &Object| !scene.is_locked(object.id));
        let is_in_front = |(_, point): &(ObjectId, Vec3)| {
            let margin = pointer.handle_size(*point) * 6.0;
            surface.is_none_or(|surface| (point - pointer.eye).norm() < (surface.point - pointer.eye).norm() + margin)
        };
        marker_under(bench, &pointer).filter(is_in_front).or(surface.map(|picked| (picked.object, picked.point)))
    };
    let touched = find(Pointer { ray: None, ..*pointer }).zip(pointer.tip.map(Lever::Tip));
    let ((id, point), hand) =
        touched.or_else(|| find(Pointer { tip: None, ..*pointer }).zip(pointer.ray.map(Lever::Ray)))?;
    Some((id, point, hand))
}

/// What a click would select: a marker, or a piece of a surface.
pub fn object_under(bench: &Workbench, pointer: &Pointer) -> Option<ObjectId> {
    find_object(bench, pointer).map(|(id, ..)| id)
}

fn hold(
    bench: &Workbench,
    grip: Option<Grabbable>,
    point: Vec3,
    hand: Lever,
    on_click: Option<ObjectId>,
) -> Option<State> {
    let frame = Frame::around(bench.scene(), bench.layout(), &bench.project.selection)?;
    Some(State::Holding { drag: Drag::new(bench, frame, grip, point, hand)?, on_click })
}

/// A start that is no object becomes one when it is taken hold of.
fn mark_start_under(bench: &mut Workbench, pointer: &Pointer) -> Option<()> {
    let start = bench.simulation.unmarked_start(bench.scene()).filter(|_| bench.frame_options.movers)?;
    let along = start_figure_under(start, &bench.scene().player, pointer)?;
    bench.under(pointer, false, |_| true).is_none_or(|surface| surface.distance >= along).then_some(())?;
    let ground = bench.ground_at(start.position).and_then(|ground| hierarchy::holder_of(bench.scene(), ground.id));
    match bench.project.edit(EditKind::MarkStart, None, |scene| player::place_start(scene, start, ground)) {
        Ok(id) => bench.project.selection = Selection::of(id),
        Err(error) => bench.remarks.push(Remark::Refused(error)),
    }
    bench.refresh();
    Some(())
}

/// `None` if the press has nothing more to do.
pub fn press(bench: &mut Workbench, pointer: &Pointer, hovered: Option<Grabbable>) -> Option<State> {
    if hovered.is_none() && !pointer.modifiers.straight && mark_start_under(bench, pointer).is_some() {
        let chest = Frame::around(bench.scene(), bench.layout(), &bench.project.selection)?.at(Vec3::zeros());
        return hold(bench, None, chest, Lever::Ray(pointer.ray?), None);
    }
    let (scene, found) = (&bench.project.document.scene, find_object(bench, pointer));
    let owner = found.and_then(|(id, ..)| scene.get(id)).map(Object::owner);
    if pointer.modifiers.straight {
        let Some(marquee) = Marquee::begin(pointer) else {
            owner.into_iter().for_each(|id| bench.project.selection.toggle(id));
            return None;
        };
        return Some(State::Boxing { marquee, kept: bench.project.selection.clone(), on_click: owner });
    }
    match find_grip(bench, pointer, hovered) {
        Some((Grabbable::ForceHandle(force_handle), _, start)) => {
            let before = scene.get(force_handle.owner)?.properties.forces.get(force_handle.force)?.clone();
            bench.project.document.begin();
            return Some(State::Tuning {
                drag: ForceHandleDrag { force_handle, start, before },
                words: force_handle.words().into(),
            });
        }
        Some((grip, point, hand)) => return hold(bench, Some(grip), point, hand, None),
        None => {}
    }
    let is_selected = found.is_some_and(|(id, ..)| bench.project.selection.covers(scene, id));
    let speck =
        Frame::around(scene, bench.layout(), &bench.project.selection).and_then(|frame| frame.speck_under(pointer));
    if let Some((middle, ray)) = speck.zip(pointer.ray).filter(|_| !is_selected) {
        return hold(bench, None, middle, Lever::Ray(ray), None);
    }
    let Some(((id, point, hand), owner)) = found.zip(owner) else {
        bench.project.selection = Selection::default();
        return Some(State::Boxing { marquee: Marquee::begin(pointer)?, kept: Selection::default(), on_click: None });
    };
    // The first click takes the whole model, the second the node, and the third the model again.
    let is_group = |held: &Object| held.model.is_none() && !held.has_marker() && scene.own_bounds(held.id).is_empty();
    let is_held = |&held: &ObjectId| {
        scene.is_within(id, held)
            && scene.get(held).is_some_and(|held| held.owner() == owner || bench.frame_options.movers && is_group(held))
    };
    let has_pieces =
        scene.members(owner).iter().filter(|member| !member.parts.is_empty() || member.has_marker()).count() > 1;
    let on_click = match bench.project.selection.all() {
        [only] if *only == owner && has_pieces => id,
        _ => owner,
    };
    if !bench.project.selection.all().iter().any(is_held) {
        bench.project.selection = Selection::of(owner);
    }
    hold(bench, None, point, hand, Some(on_click))
}
