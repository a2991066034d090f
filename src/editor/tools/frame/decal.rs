//! The active decal under the control frame: a press on the object puts it there, and the handles turn and scale it.

use super::Grabbable;
use super::drag::Drag;
use super::handle::{Frame, Role};
use super::press::nearest_grip;
use crate::editor::tools::grabbed::Grabbed;
use crate::editor::tools::{Claim, Hint, Mode, Remark, Tool, Workbench};
use crate::geometry::{Transform, Vec3, looking, signed_angle, tangent, turn_about};
use crate::input::Pointer;
use crate::paint::{BrushKind, LayerId};
use crate::render::DrawList;
use crate::scene::{EditKind, ObjectId, Picked, links};

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Hovering(Grabbable),
    Dragging {
        drag: Box<Drag>,
        words: String,
    },
    /// `anchor` is the point of the decal that is held, and `roll` its turn from upright.
    Sliding {
        anchor: Vec3,
        roll: f32,
    },
    Spent,
}

#[derive(Default)]
pub struct DecalTool {
    state: State,
}

/// The decal that is being worked on.
struct InHand {
    owner: ObjectId,
    layer: LayerId,
    /// In the world.
    placed: Transform,
}

impl InHand {
    fn of(bench: &Workbench) -> Option<Self> {
        let (project, owner) =
            (&bench.project, bench.project.selected_owner().filter(|_| bench.mode() == Mode::Paint)?);
        let layer = project.active_layer().filter(|layer| !project.active.edits_mask_of(layer))?;
        let placed = layer.decal.as_ref()?.placed(&bench.layout().placement(owner.id).affine());
        let is_free = !bench.scene().is_locked(owner.id) && owner.paint.layers.check_unlocked(layer.id).is_ok();
        (is_free && bench.brushes.destination().is_none() && bench.brushes.kind != BrushKind::Eyedropper)
            .then_some(Self { owner: owner.id, layer: layer.id, placed })
    }

    fn under(&self, bench: &Workbench, pointer: &Pointer) -> Option<Picked> {
        bench.under(pointer, false, |object| object.owner() == self.owner)
    }

    fn put(&self, bench: &mut Workbench, placed: &Transform) {
        let to_world = bench.layout().placement(self.owner).affine();
        bench.project.document.begin();
        let moved = links::edit_paint(&mut bench.project.document.scene, self.owner, |stack| {
            if let Some(decal) = &mut stack.layers.get_mut(self.layer)?.decal {
                *decal = decal.moved(placed, &to_world)?;
            }
            Ok(())
        });
        bench.remarks.extend(moved.err().map(Remark::Refused));
    }

    fn hover(&self, pointer: &Pointer, hovered: Option<Grabbable>) -> Option<(Grabbable, Vec3, super::drag::Lever)> {
        let frame = Frame::flat(&self.placed);
        let clear = frame.handles(pointer).filter(|(_, point)| !frame.is_over_middle(*point, pointer));
        nearest_grip(
            &frame,
            &Vec::from_iter(clear.map(|(handle, point)| (Grabbable::Handle(handle), point))),
            pointer,
            hovered,
        )
    }

    fn press(&self, bench: &Workbench, pointer: &Pointer, hovered: Option<Grabbable>) -> Option<State> {
        if let Some((grip, point, lever)) = self.hover(pointer, hovered) {
            let drag = Drag::of(Grabbed::loose(self.placed), Frame::flat(&self.placed), grip, point, lever);
            return Some(State::Dragging { drag: Box::new(drag), words: String::new() });
        }
        let held = self.placed.affine().inverse()?.point(self.under(bench, pointer)?.point);
        let is_on_it = held.xy().amax() <= 0.5 && held.z.abs() <= 1.0;
        let [up, outward] = [Vec3::y(), Vec3::z()].map(|axis| self.placed.rotation * axis);
        let roll = signed_angle(tangent(bench.eye().upright_on(outward), outward), up, outward);
        Some(State::Sliding { anchor: if is_on_it { held.xy().push(0.0) } else { Vec3::zeros() }, roll })
    }
}

impl Tool for DecalTool {
    fn claim(&self, bench: &Workbench) -> Claim {
        if InHand::of(bench).is_some() { Claim::Mode } else { Claim::None }
    }

    fn point(&mut self, bench: &mut Workbench, pointer: Option<&Pointer>) {
        let Some((pointer, decal)) = pointer.zip(InHand::of(bench)) else { return self.cancel(bench) };
        if !pointer.is_pressed || !self.is_in_gesture() && !bench.project.is_free() {
            if self.is_in_gesture() {
                bench.commit(EditKind::MoveDecal, None);
            }
            self.state = decal.hover(pointer, self.lit()).map_or(State::Idle, |(grip, ..)| State::Hovering(grip));
            return;
        }
        if matches!(self.state, State::Idle | State::Hovering(_)) {
            self.state = decal.press(bench, pointer, self.lit()).unwrap_or(State::Spent);
        }
        match &mut self.state {
            State::Dragging { drag, words } => {
                if let Some((placed, said)) = drag
                    .result(bench, pointer)
                    .filter(|(placed, _)| placed.scale.abs().min() > 1e-5 && placed.scale.y > 0.0)
                {
                    decal.put(bench, &placed);
                    *words = said;
                }
            }
            State::Sliding { anchor, roll } => {
                if let Some(Picked { point, normal, .. }) = decal.under(bench, pointer) {
                    let rotation = looking(-normal, bench.eye().upright_on(normal)) * turn_about(Vec3::z(), *roll);
                    decal.put(bench, &Transform { rotation, ..decal.placed }.pinned(*anchor, point));
                }
            }
            State::Idle | State::Hovering(_) | State::Spent => {}
        }
    }

    fn is_in_gesture(&self) -> bool {
        matches!(self.state, State::Dragging { .. } | State::Sliding { .. })
    }

    fn is_touching(&self) -> bool {
        matches!(self.state, State::Hovering(_))
    }

    fn cancel(&mut self, bench: &mut Workbench) {
        if self.is_in_gesture() {
            bench.project.document.roll_back();
        }
        self.state = if self.is_in_gesture() { State::Spent } else { State::Idle };
    }

    fn draw(&self, bench: &Workbench, list: &mut DrawList) {
        if let Some(InHand { placed, .. }) = InHand::of(bench) {
            Frame::flat(&placed).draw(
                &mut list.overlay,
                &bench.gaze(),
                self.lit().and_then(Grabbable::handle),
                self.is_in_gesture(),
            );
        }
    }

    fn hint(&self, _: &Workbench) -> Hint {
        let keys = "Alt: from the centre     Ctrl: snap     Esc: cancel     Choose another layer to paint";
        let action = match (&self.state, self.lit().and_then(Grabbable::handle).map(|handle| handle.role())) {
            (State::Dragging { words, .. }, _) => return Hint::new(words.clone(), keys),
            (_, Some(Role::Scale)) => "Drag the corner to scale the decal",
            (_, Some(Role::Turn { .. })) => "Drag the ball to turn the decal",
            (_, Some(Role::Stretch { .. })) => "Drag the side to stretch the decal",
            (_, None) => "Click or drag on the object to place the decal",
        };
        Hint::new(action, keys)
    }
}

impl DecalTool {
    fn lit(&self) -> Option<Grabbable> {
        match &self.state {
            State::Hovering(grip) => Some(*grip),
            State::Dragging { drag, .. } => drag.grip,
            State::Idle | State::Sliding { .. } | State::Spent => None,
        }
    }
}
