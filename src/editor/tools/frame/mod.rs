//! The control frame: click or drag a box to select, and drag a handle, a force's handle or the body.

mod decal;
mod drag;
mod force_handle;
mod handle;
mod jumps;
mod marquee;
mod mover;
mod options;
mod press;
mod slide;

pub use decal::DecalTool;
use drag::Drag;
use force_handle::{ForceHandle, ForceHandleDrag};
use handle::{Frame, Handle, Role};
use jumps::JumpPreview;
use marquee::Marquee;
use mover::Mover;
pub use options::{FrameOptions, Pivot, Space};
pub use press::object_under;
use press::{hover, press};

use super::{Claim, Hint, Mode, Remark, Tool, Workbench};
use crate::editor::project::Selection;
use crate::input::Pointer;
use crate::render::DrawList;
use crate::scene::{EditKind, ObjectId};

/// What can be taken hold of, besides the body.
#[derive(Clone, Copy)]
pub enum Grabbable {
    Handle(Handle),
    Mover(Mover),
    ForceHandle(ForceHandle),
}

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Hovering(Grabbable),
    /// Pressed but not yet moved. A release now is a click, which selects `on_click` alone.
    Holding {
        drag: Drag,
        on_click: Option<ObjectId>,
    },
    Dragging {
        drag: Drag,
        words: String,
    },
    Tuning {
        drag: ForceHandleDrag,
        words: String,
    },
    /// What the box catches is added to `kept`. While it is closed, a release is a click, which toggles `on_click`.
    Boxing {
        marquee: Marquee,
        kept: Selection,
        on_click: Option<ObjectId>,
    },
    /// The press has done its work, or was cancelled.
    Spent,
}

#[derive(Default)]
pub struct FrameTool {
    state: State,
    jumps: Option<JumpPreview>,
}

impl Tool for FrameTool {
    fn claim(&self, bench: &Workbench) -> Claim {
        if bench.mode() == Mode::Edit { Claim::Mode } else { Claim::None }
    }

    /// Losing the pointer cancels a drag.
    fn point(&mut self, bench: &mut Workbench, pointer: Option<&Pointer>) {
        self.jumps = pointer.and_then(|pointer| JumpPreview::under(bench, pointer, self.jumps.take()));
        let Some(pointer) = pointer else { return self.cancel(bench) };
        let is_pressed = pointer.is_pressed && (self.is_in_gesture() || bench.project.is_free());
        let was_in_gesture = self.is_in_gesture();
        self.state = match (std::mem::take(&mut self.state), is_pressed) {
            (State::Idle | State::Spent, false) => hover(bench, pointer, None),
            (State::Hovering(grip), false) => hover(bench, pointer, Some(grip)),
            (State::Idle, true) => press(bench, pointer, None).unwrap_or(State::Spent),
            (State::Hovering(grip), true) => press(bench, pointer, Some(grip)).unwrap_or(State::Spent),
            (State::Spent, true) => State::Spent,
            (State::Holding { drag, on_click }, true) if !drag.has_begun(pointer) => State::Holding { drag, on_click },
            (State::Holding { on_click, .. }, false) => {
                if let Some(id) = on_click {
                    bench.project.selection = Selection::of(id);
                }
                State::Idle
            }
            (State::Holding { drag, .. }, true) => follow(bench, pointer, drag, String::new()),
            (State::Dragging { drag, words }, true) => follow(bench, pointer, drag, words),
            (State::Dragging { drag, .. }, false) => {
                if let Err(error) = drag.attach_prop(bench) {
                    bench.remarks.push(Remark::Refused(error));
                }
                commit(bench, edit_kind(drag.grip.and_then(Grabbable::handle)))
            }
            (State::Tuning { drag, words }, true) => {
                State::Tuning { words: drag.follow(bench, pointer).unwrap_or(words), drag }
            }
            (State::Tuning { .. }, false) => commit(bench, EditKind::ChangeForce),
            (State::Boxing { mut marquee, kept, mut on_click }, true) => {
                marquee.extend(pointer);
                if marquee.is_open(pointer) {
                    let caught = marquee.catch(bench.scene(), bench.layout());
                    bench.project.selection = kept.all().iter().copied().chain(caught).collect();
                    on_click = None;
                }
                State::Boxing { marquee, kept, on_click }
            }
            (State::Boxing { on_click, .. }, false) => {
                if let Some(id) = on_click {
                    bench.project.selection.toggle(id);
                }
                State::Idle
            }
        };
        bench.frame_options.lock.take_if(|_| was_in_gesture && !self.is_in_gesture());
    }

    fn is_in_gesture(&self) -> bool {
        !matches!(self.state, State::Idle | State::Hovering(_) | State::Spent)
    }

    fn holds_objects(&self) -> bool {
        self.is_in_gesture()
    }

    fn is_touching(&self) -> bool {
        matches!(self.state, State::Hovering(_))
    }

    fn cancel(&mut self, bench: &mut Workbench) {
        bench.frame_options.lock.take_if(|_| self.is_in_gesture());
        match &self.state {
            State::Dragging { .. } | State::Tuning { .. } => bench.project.document.roll_back(),
            State::Boxing { kept, .. } => bench.project.selection.clone_from(kept),
            _ => {}
        }
        self.state = if matches!(self.state, State::Idle | State::Hovering(_)) { State::Idle } else { State::Spent };
    }

    fn draw(&self, bench: &Workbench, list: &mut DrawList) {
        if bench.mode() != Mode::Edit || super::scatter::original(bench).is_some() {
            return;
        }
        let (scene, layout, selection) = (bench.scene(), bench.layout(), &bench.project.selection);
        let (overlay, gaze, lit) = (&mut list.overlay, &bench.gaze(), self.lit());
        let is_held = matches!(self.state, State::Dragging { .. } | State::Tuning { .. });
        let is_boxing = matches!(self.state, State::Boxing { .. });
        if let State::Boxing { marquee, .. } = &self.state {
            marquee.draw(overlay);
        }
        if selection.all().len() > 1 {
            for own in selection.all().iter().filter_map(|&id| Frame::of_object(scene, layout, id)) {
                own.outline(overlay, 0.3);
            }
        }
        if let Some(frame) = Frame::around(scene, layout, selection) {
            frame.draw(overlay, gaze, lit.and_then(Grabbable::handle), is_held || is_boxing);
            for mover in Mover::all(bench, &frame, gaze) {
                let is_lit = lit.and_then(Grabbable::mover).is_some_and(|lit| lit.constraint == mover.constraint);
                if is_lit || !is_held && !is_boxing {
                    mover.draw(overlay, gaze, is_lit);
                }
            }
        }
        self.jumps.iter().for_each(|jumps| jumps.draw(bench, overlay));
        for force_handle in ForceHandle::all(scene, bench.simulation.world(), selection) {
            let is_lit = matches!(lit, Some(Grabbable::ForceHandle(lit)) if lit.is_same(&force_handle));
            if is_lit || !is_held {
                force_handle.draw(overlay, gaze, is_lit);
            }
        }
    }

    fn hint(&self, bench: &Workbench) -> Hint {
        let has_selection = bench.project.selected().is_some();
        let keys = if self.is_in_gesture() {
            "<keep_to_x>, <keep_to_y>, <keep_to_z>: keep to an axis     Alt: from the centre     Ctrl: snap     Esc: cancel"
        } else if has_selection {
            "Shift: select more     Right click: menu     <show_jumps>: jumps"
        } else {
            "Right click: add here     Right drag: orbit     Middle drag: pan     Wheel: zoom     <frame>: frame     <show_jumps>: jumps"
        };
        let action = match &self.state {
            State::Dragging { words, .. } | State::Tuning { words, .. } => return Hint::new(words.clone(), keys),
            State::Hovering(Grabbable::ForceHandle(force_handle)) => force_handle.words(),
            State::Hovering(Grabbable::Mover(mover)) => return Hint::new(mover.words(), keys),
            State::Hovering(Grabbable::Handle(handle)) => match handle.role() {
                Role::Scale => "Drag the corner to scale",
                Role::Turn { .. } => "Drag the edge to turn",
                Role::Stretch { .. } => "Drag the face to stretch",
            },
            _ if let Some(jumps) = &self.jumps => {
                return Hint::new(jumps.words(bench), "Move the pointer the way to jump     <show_jumps>: hide");
            }
            _ if has_selection => "Drag it or an arrow to move, a corner to scale, an edge to turn, a face to stretch",
            _ => "Click an object to select it, or drag a box round several",
        };
        Hint::new(action, keys)
    }
}

impl FrameTool {
    fn lit(&self) -> Option<Grabbable> {
        match &self.state {
            State::Hovering(grip) => Some(*grip),
            State::Holding { drag, .. } | State::Dragging { drag, .. } => drag.grip,
            State::Tuning { drag, .. } => Some(Grabbable::ForceHandle(drag.force_handle)),
            State::Idle | State::Boxing { .. } | State::Spent => None,
        }
    }

    /// The object whose force handle is being dragged, or is under the pointer.
    pub fn tuned(&self) -> Option<ObjectId> {
        if let Some(Grabbable::ForceHandle(force_handle)) = self.lit() { Some(force_handle.owner) } else { None }
    }
}

impl Grabbable {
    fn mover(self) -> Option<Mover> {
        if let Self::Mover(mover) = self { Some(mover) } else { None }
    }

    fn handle(self) -> Option<Handle> {
        if let Self::Handle(handle) = self { Some(handle) } else { None }
    }
}

fn edit_kind(handle: Option<Handle>) -> EditKind {
    match handle.map(Handle::role) {
        Some(Role::Scale) => EditKind::Scale,
        Some(Role::Turn { .. }) => EditKind::Turn,
        Some(Role::Stretch { .. }) => EditKind::Stretch,
        None => EditKind::Move,
    }
}

fn commit(bench: &mut Workbench, kind: EditKind) -> State {
    bench.commit(kind, None);
    State::Idle
}

fn follow(bench: &mut Workbench, pointer: &Pointer, drag: Drag, mut words: String) -> State {
    bench.project.document.begin();
    if let Some((local, new_words)) = drag.result(bench, pointer) {
        drag.grabbed.put(bench, local);
        words = new_words;
    }
    State::Dragging { drag, words }
}
