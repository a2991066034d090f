//! The control frame: click to select, and drag a handle or the body.

mod drag;
mod handle;
mod options;

use drag::{Drag, Hand};
use handle::{Frame, Handle, Role};
pub use options::{FrameOptions, Pivot};

use super::grabbed::Grabbed;
use super::{Workbench, under_pointer};
use crate::geometry::Vec3;
use crate::input::Pointer;
use crate::render::Overlay;
use crate::scene::{Layout, ObjectId, Scene};

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Hovering(Handle),
    /// Pressed but not yet moved. A release now is a click, which selects `on_click`.
    Holding {
        drag: Drag,
        on_click: Option<ObjectId>,
    },
    Dragging {
        drag: Drag,
        words: String,
    },
    /// The press has done its work, or was cancelled.
    Spent,
}

#[derive(Default)]
pub struct FrameTool {
    state: State,
}

impl FrameTool {
    pub fn is_active(&self) -> bool {
        matches!(self.state, State::Holding { .. } | State::Dragging { .. })
    }

    pub fn is_hovering(&self) -> bool {
        matches!(self.state, State::Hovering(_))
    }

    /// `None` while there is no pointer, which cancels a drag.
    pub fn update(&mut self, bench: &mut Workbench, pointer: Option<&Pointer>) {
        let Some(pointer) = pointer else { return self.cancel(bench) };
        self.state = match (std::mem::take(&mut self.state), pointer.is_pressed) {
            (State::Idle | State::Spent, false) => hover(bench, pointer, None),
            (State::Hovering(handle), false) => hover(bench, pointer, Some(handle)),
            (State::Idle, true) => press(bench, pointer, None).unwrap_or(State::Spent),
            (State::Hovering(handle), true) => press(bench, pointer, Some(handle)).unwrap_or(State::Spent),
            (State::Spent, true) => State::Spent,
            (State::Holding { drag, on_click }, true) if !drag.has_begun(pointer) => State::Holding { drag, on_click },
            (State::Holding { on_click, .. }, false) => {
                *bench.selection = on_click.or(*bench.selection);
                State::Idle
            }
            (State::Holding { drag, .. }, true) => follow(bench, pointer, drag, String::new()),
            (State::Dragging { drag, words }, true) => follow(bench, pointer, drag, words),
            (State::Dragging { drag, .. }, false) => {
                bench.document.commit(label(drag.handle), None);
                State::Idle
            }
        };
    }

    pub fn cancel(&mut self, bench: &mut Workbench) {
        if matches!(self.state, State::Dragging { .. }) {
            bench.document.roll_back();
        }
        self.state = if self.is_active() || matches!(self.state, State::Spent) { State::Spent } else { State::Idle };
    }

    /// What a press would do, or what the drag has done.
    pub fn hint(&self, has_selection: bool) -> &str {
        match &self.state {
            State::Dragging { words, .. } => words,
            State::Hovering(handle) => match handle.role() {
                Role::Scale => "Drag the corner to scale",
                Role::Turn { .. } => "Drag the edge to turn",
                Role::Stretch { .. } => "Drag the face to stretch",
            },
            _ if has_selection => "Drag a corner to scale, an edge to turn, a face to stretch, the body to move",
            _ => "Click an object to select it",
        }
    }

    pub fn draw(&self, overlay: &mut Overlay, scene: &Scene, layout: &Layout, selection: ObjectId, pointer: &Pointer) {
        let lit = match &self.state {
            State::Hovering(handle) => Some(*handle),
            State::Holding { drag, .. } | State::Dragging { drag, .. } => drag.handle,
            State::Idle | State::Spent => None,
        };
        if let Some(frame) = Frame::around(scene, layout, selection) {
            frame.draw(overlay, pointer, lit, matches!(self.state, State::Dragging { .. }));
        }
    }
}

fn label(handle: Option<Handle>) -> &'static str {
    match handle.map(Handle::role) {
        Some(Role::Scale) => "Scale",
        Some(Role::Turn { .. }) => "Turn",
        Some(Role::Stretch { .. }) => "Stretch",
        None => "Move",
    }
}

fn find_handle(bench: &Workbench, pointer: &Pointer, hovered: Option<Handle>) -> Option<(Frame, Handle, Vec3, Hand)> {
    let frame = Frame::around(&bench.document.scene, bench.layout, (*bench.selection)?)?;
    let touched = frame.touched(pointer, hovered).zip(pointer.tip.map(Hand::Tip));
    let ((handle, point), hand) =
        touched.or_else(|| frame.pointed_at(pointer, hovered).zip(pointer.ray.map(Hand::Ray)))?;
    Some((frame, handle, point, hand))
}

fn hover(bench: &Workbench, pointer: &Pointer, hovered: Option<Handle>) -> State {
    find_handle(bench, pointer, hovered).map_or(State::Idle, |(_, handle, ..)| State::Hovering(handle))
}

fn press(bench: &mut Workbench, pointer: &Pointer, hovered: Option<Handle>) -> Option<State> {
    if let Some((frame, handle, point, hand)) = find_handle(bench, pointer, hovered) {
        let drag = Drag::new(Grabbed::new(bench, (*bench.selection)?)?, frame, Some(handle), point, hand);
        return Some(State::Holding { drag, on_click: None });
    }
    let (scene, selected) = (&bench.document.scene, bench.selection.take());
    let touched = under_pointer(scene, bench.layout, &Pointer { ray: None, ..*pointer }, true, |object| {
        !scene.is_locked(object.id)
    });
    let (picked, hand) = match touched.zip(pointer.tip) {
        Some((picked, tip)) => (picked, Hand::Tip(tip)),
        None => {
            (bench.layout.pick(scene, &pointer.ray?, |object| !scene.is_locked(object.id))?, Hand::Ray(pointer.ray?))
        }
    };
    // The first click takes the whole model, the second the node, and the third the model again.
    let owner = scene.get(picked.object)?.owner();
    let held = selected.filter(|&id| {
        scene.get(id).is_some_and(|object| object.owner() == owner) && scene.is_within(picked.object, id)
    });
    let has_pieces = scene.members(owner).iter().filter(|member| !member.parts.is_empty()).count() > 1;
    let on_click = held.map(|held| if held == owner && has_pieces { picked.object } else { owner });
    let id = *bench.selection.insert(held.unwrap_or(owner));
    let drag = Drag::new(Grabbed::new(bench, id)?, Frame::around(scene, bench.layout, id)?, None, picked.point, hand);
    Some(State::Holding { drag, on_click })
}

fn follow(bench: &mut Workbench, pointer: &Pointer, drag: Drag, mut words: String) -> State {
    bench.document.begin();
    if let Some((local, new_words)) = drag.result(bench, pointer) {
        drag.grabbed.put(bench, local);
        words = new_words;
    }
    State::Dragging { drag, words }
}
