//! The control frame: click or drag a box to select, and drag a handle, a force's handle or the body.

mod drag;
mod force_handle;
mod handle;
mod marquee;
mod options;
mod press;

use drag::Drag;
use force_handle::{ForceHandle, ForceHandleDrag};
use handle::{Frame, Handle, Role};
use marquee::Marquee;
pub use options::{FrameOptions, Pivot};
use press::{hover, press};

use super::{Selection, Workbench};
use crate::input::Pointer;
use crate::physics::World;
use crate::render::Overlay;
use crate::scene::{Layout, ObjectId, Scene};

/// What can be taken hold of, besides the body.
#[derive(Clone, Copy)]
enum Grip {
    Handle(Handle),
    ForceHandle(ForceHandle),
}

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Hovering(Grip),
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
}

impl FrameTool {
    pub fn is_active(&self) -> bool {
        !matches!(self.state, State::Idle | State::Hovering(_) | State::Spent)
    }

    pub fn is_hovering(&self) -> bool {
        matches!(self.state, State::Hovering(_))
    }

    /// `None` while there is no pointer, which cancels a drag.
    pub fn update(&mut self, bench: &mut Workbench, pointer: Option<&Pointer>) {
        let Some(pointer) = pointer else { return self.cancel(bench) };
        self.state = match (std::mem::take(&mut self.state), pointer.is_pressed) {
            (State::Idle | State::Spent, false) => hover(bench, pointer, None),
            (State::Hovering(grip), false) => hover(bench, pointer, Some(grip)),
            (State::Idle, true) => press(bench, pointer, None).unwrap_or(State::Spent),
            (State::Hovering(grip), true) => press(bench, pointer, Some(grip)).unwrap_or(State::Spent),
            (State::Spent, true) => State::Spent,
            (State::Holding { drag, on_click }, true) if !drag.has_begun(pointer) => State::Holding { drag, on_click },
            (State::Holding { on_click, .. }, false) => {
                on_click.into_iter().for_each(|id| *bench.selection = Selection::of(id));
                State::Idle
            }
            (State::Holding { drag, .. }, true) => follow(bench, pointer, drag, String::new()),
            (State::Dragging { drag, words }, true) => follow(bench, pointer, drag, words),
            (State::Dragging { drag, .. }, false) => commit(bench, label(drag.handle)),
            (State::Tuning { drag, words }, true) => {
                State::Tuning { words: drag.follow(bench, pointer).unwrap_or(words), drag }
            }
            (State::Tuning { .. }, false) => commit(bench, "Change force"),
            (State::Boxing { mut marquee, kept, mut on_click }, true) => {
                marquee.extend(pointer);
                if marquee.is_open(pointer) {
                    let caught = marquee.catch(&bench.document.scene, bench.layout);
                    (*bench.selection, on_click) = (kept.all().iter().copied().chain(caught).collect(), None);
                }
                State::Boxing { marquee, kept, on_click }
            }
            (State::Boxing { on_click, .. }, false) => {
                on_click.into_iter().for_each(|id| bench.selection.toggle(id));
                State::Idle
            }
        };
    }

    pub fn cancel(&mut self, bench: &mut Workbench) {
        match &self.state {
            State::Dragging { .. } | State::Tuning { .. } => bench.document.roll_back(),
            State::Boxing { kept, .. } => bench.selection.clone_from(kept),
            _ => {}
        }
        self.state = if self.is_active() || matches!(self.state, State::Spent) { State::Spent } else { State::Idle };
    }

    /// What a press would do, or what the drag has done.
    pub fn hint(&self, has_selection: bool) -> &str {
        match &self.state {
            State::Dragging { words, .. } | State::Tuning { words, .. } => words,
            State::Hovering(Grip::ForceHandle(force_handle)) => force_handle.words(),
            State::Hovering(Grip::Handle(handle)) => match handle.role() {
                Role::Scale => "Drag the corner to scale",
                Role::Turn { .. } => "Drag the edge to turn",
                Role::Stretch { .. } => "Drag the face to stretch",
            },
            _ if has_selection => "Drag a corner to scale, an edge to turn, a face to stretch, the body to move",
            _ => "Click an object to select it, or drag a box round several",
        }
    }

    fn lit(&self) -> Option<Grip> {
        match &self.state {
            State::Hovering(grip) => Some(*grip),
            State::Holding { drag, .. } | State::Dragging { drag, .. } => drag.handle.map(Grip::Handle),
            State::Tuning { drag, .. } => Some(Grip::ForceHandle(drag.force_handle)),
            State::Idle | State::Boxing { .. } | State::Spent => None,
        }
    }

    /// The object one of whose forces has a force handle in hand or under the pointer.
    pub fn tuned(&self) -> Option<ObjectId> {
        if let Some(Grip::ForceHandle(force_handle)) = self.lit() { Some(force_handle.owner) } else { None }
    }

    pub fn draw(
        &self,
        overlay: &mut Overlay,
        (scene, layout, world): (&Scene, &Layout, &World),
        selection: &Selection,
        pointer: &Pointer,
    ) {
        let (lit, is_held) = (self.lit(), matches!(self.state, State::Dragging { .. } | State::Tuning { .. }));
        if let State::Boxing { marquee, .. } = &self.state {
            marquee.draw(overlay);
        }
        if selection.all().len() > 1 {
            selection
                .all()
                .iter()
                .filter_map(|&id| Frame::of_object(scene, layout, id))
                .for_each(|own| own.outline(overlay, 0.3));
        }
        if let Some(frame) = Frame::around(scene, layout, selection) {
            frame.draw(
                overlay,
                pointer,
                lit.and_then(Grip::handle),
                is_held || matches!(self.state, State::Boxing { .. }),
            );
        }
        for force_handle in ForceHandle::all(scene, world, selection) {
            let is_lit = matches!(lit, Some(Grip::ForceHandle(lit)) if lit.is_same(&force_handle));
            if is_lit || !is_held {
                force_handle.draw(overlay, pointer, is_lit);
            }
        }
    }
}

impl Grip {
    fn handle(self) -> Option<Handle> {
        if let Self::Handle(handle) = self { Some(handle) } else { None }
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

fn commit(bench: &mut Workbench, label: &'static str) -> State {
    bench.document.commit(label, None);
    State::Idle
}

fn follow(bench: &mut Workbench, pointer: &Pointer, drag: Drag, mut words: String) -> State {
    bench.document.begin();
    if let Some((local, new_words)) = drag.result(bench, pointer) {
        drag.grabbed.put(bench, local);
        words = new_words;
    }
    State::Dragging { drag, words }
}
